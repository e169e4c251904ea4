// Effort by island. Each island takes the substeps that its loads need, as a multiple of the world's own.
//
// A soft constraint under a load F gives by F / (m w^2), where w is in proportion to the rate of substeps. So the
// multiple is the square root of what the world's own substep would give, over the tolerance. Two things are held to
// it: the worst constraint, and the mean sag of the island's mass, which is the sum of F times its give over the
// weight. Mechanisms state their own need. A level rises at once, falls one at a time, and has a ceiling.
#include "sim/sim.h"

enum { REVIEW_STEPS = 8, MOST_SUBSTEPS = 128 };

#define SQUASH_SHARE 0.02F    // of a body's extent: the tolerance of one that is too small for SQUASH
#define FALL_MARGIN 1.15F     // a level is kept until the one below would do with this much to spare
#define RISE_MARGIN 1.1F      // a mechanism may need this much more than it has before it raises an alarm
#define HEAVY_RATIO 16.0F     // of masses, from which a new contact is judged by the load that it is about to have
#define BLOW_TOLERANCES 2.0F  // that a blow may squash a contact by, for a moment
#define WORK_CEILING 12000.0F // an island's size times its multiple

static void set_level(World *world, Bytes *levels, Id id, int level) {
  if (id >= levels->count) array_resize(&world->memory, *levels, id + 1);
  levels->at[id] = (uint8_t)level;
}

void effort_alarm(World *world, Id id) {
  Body *body = body_at(world, id);
  if (body->is_alarmed || body->is_muted || !state_at(world, id)->slot) return;
  body->is_alarmed = true;
  array_push(&world->memory, world->state.efforts.alarms, id);
}

void effort_admit(World *world, Id id) {
  Efforts *efforts = &world->state.efforts;
  Body *body = body_at(world, id);
  body->is_muted = false;
  set_level(world, &efforts->of_bodies, id, body->effort_level);
  if (body->effort_level) efforts->is_raised = efforts->is_watched = true;
}

static bool is_solved(const Body *body) { return body->def.type == BODY_DYNAMIC || body->def.type == BODY_KINEMATIC; }

static bool is_heavy_on(const Body *heavy, const Body *light) {
  return heavy->def.type == BODY_DYNAMIC && light->def.type == BODY_DYNAMIC && light->linked > 0 &&
         heavy->mass > HEAVY_RATIO * body_acting_mass(light);
}

void effort_join(World *world, Bytes *of_constraints, Id constraint, Id id_a, Id id_b) {
  Body *a = body_at(world, id_a), *b = body_at(world, id_b);
  set_level(world, of_constraints, constraint, (is_solved(a) ? a : b)->effort_level);
  if (is_solved(a) && is_solved(b) && a->effort_level != b->effort_level) {
    // Two islands have become one, which must have one level before it is solved.
    a->is_muted = b->is_muted = false;
  } else if (!is_heavy_on(a, b) && !is_heavy_on(b, a)) {
    return;
  }
  effort_alarm(world, id_a);
  effort_alarm(world, id_b);
}

typedef struct {
  World *world;
  Id *leaders; // by body; 0 for one that is not awake
  BodyStrain *bodies;
  float least_substep, per_stiffness;
} Review;

static void unite(const Review *review, Id a, Id b) {
  if (review->leaders[a] && review->leaders[b]) ids_unite(review->leaders, a, b);
}

static IslandStrain *island_of(const Review *review, Id a, Id b) {
  return &review->world->scratch.strains.at[review->bodies[review->leaders[a] ? a : b].island];
}

#define FOR_SOLVED_CONTACTS(id, world)                                                                                 \
  for (const Ids *id##_list = (world)->state.contact_groups + GROUP_OVERFLOW;                                          \
       id##_list < (world)->state.contact_groups + GROUP_WATCH; id##_list++)                                           \
    for (Id id##_at = 0, id; id##_at < id##_list->count && ((id) = id##_list->at[id##_at], 1); id##_at++)

#define FOR_ITERATIVE_JOINTS(id, world)                                                                                \
  for (int id##_list = 0; id##_list < RIG_FAMILIES * JOINT_GROUPS; id##_list++)                                        \
    for (Id id##_at = 0, id; id##_at < iterative_joints(world, id##_list)->count &&                                    \
                             ((id) = iterative_joints(world, id##_list)->at[id##_at], 1);                              \
         id##_at++)

static void find_islands_by_body(const Review *review) {
  World *world = review->world;
  const State *state = &world->state;
  for (int32_t i = 1; i < state->awake.count; i++) review->leaders[state->awake.at[i]] = state->awake.at[i];
  FOR_SOLVED_CONTACTS(id, world)
  unite(review, contact_at(world, id)->manifold.body_a, contact_at(world, id)->manifold.body_b);
  FOR_ITERATIVE_JOINTS(id, world) unite(review, joint_at(world, id)->rig.base, joint_at(world, id)->rig.tip);
  for (int32_t i = 0; i < state->direct_joints.count; i++) {
    const Rig *rig = &joint_at(world, state->direct_joints.at[i])->rig;
    unite(review, rig->base, rig->tip);
  }
  world->scratch.strains.count = 0;
  for (int32_t i = 1; i < state->awake.count; i++) {
    Id id = state->awake.at[i];
    if (review->leaders[id] != id) continue;
    review->bodies[id].island = world->scratch.strains.count;
    array_push(&world->memory, world->scratch.strains, (IslandStrain){0});
  }
}

// Sums are of whole numbers in doubles, so that the order of the solver's lists cannot round them differently.
static double in_units(float value, float unit) { return (double)(int64_t)min_of(value / unit, 1e15F); }

static void weigh_bodies(const Review *review, bool is_periodic) {
  World *world = review->world;
  const State *state = &world->state;
  for (int32_t i = 1; i < state->awake.count; i++) {
    Id id = state->awake.at[i];
    const BodyState *body = state_at(world, id);
    float tolerance = clamp_to(SQUASH_SHARE * body->extent, metres(world, SMALL_SQUASH), metres(world, SQUASH));
    review->bodies[id] = (BodyStrain){body->inverse_mass, body->inverse_mass > 0 ? 1 / tolerance : 0,
                                      review->bodies[ids_find_leader(review->leaders, id)].island};
    IslandStrain *island = island_of(review, id, id);
    island->size++;
    island->level = (uint8_t)max_int(island->level, state->efforts.of_bodies.at[id]);
    island->is_due = is_periodic;
    island->most_mass = max_of(island->most_mass, inverse_or_zero(body->inverse_mass));
  }
  for (int32_t i = 1; i < state->awake.count; i++) {
    Id id = state->awake.at[i];
    IslandStrain *island = island_of(review, id, id);
    island->mass += in_units(inverse_or_zero(review->bodies[id].inverse_mass), island_unit(island));
  }
  for (int32_t i = 0; i < state->efforts.alarms.count; i++) {
    Id id = state->efforts.alarms.at[i];
    body_at(world, id)->is_alarmed = false;
    if (review->leaders[id]) island_of(review, id, id)->is_due = true;
  }
}

static BodyStrain strain_of(const Review *review, Id body) {
  return review->leaders[body] ? review->bodies[body] : (BodyStrain){0};
}

// `give` is how far the constraint would yield for each unit of acceleration of its two bodies.
static void add_load(const Review *review, Id id_a, Id id_b, float load, float give) {
  IslandStrain *island = island_of(review, id_a, id_b);
  BodyStrain a = strain_of(review, id_a), b = strain_of(review, id_b);
  float squash = load * (a.inverse_mass + b.inverse_mass) * give * max_of(a.per_tolerance, b.per_tolerance);
  island->size++;
  island->most_squash = max_of(island->most_squash, squash);
  island->most_load = max_of(island->most_load, load);
  island->squash_work += in_units(load * squash, island_unit(island));
}

// A heavy body that has not yet pushed will put its weight on the light one, if that is under it, and will squash it by
// its speed over the frequency at which it would swing on it.
static void foresee_load(const Review *review, Id heavy_id, Id light_id) {
  World *world = review->world;
  const BodyState *heavy = state_at(world, heavy_id), *light = state_at(world, light_id);
  IslandStrain *island = island_of(review, heavy_id, light_id);
  Vec toward = vec_unit(vec_sub(light->center, heavy->center));
  float give = light->inverse_mass / heavy->inverse_mass * review->per_stiffness;
  float per_tolerance = review->bodies[light_id].per_tolerance, own_speed = vec_dot(heavy->velocity.linear, toward);
  float speed = max_of(min_of(own_speed, own_speed - vec_dot(light->velocity.linear, toward)), 0);
  float weight = vec_dot(world->state.settings.gravity, toward) * heavy->force.gravity * give * per_tolerance;
  island->most_squash =
      max_of(island->most_squash, max_of(weight, square(speed * per_tolerance / BLOW_TOLERANCES) * give));
}

static void weigh_contacts(const Review *review) {
  World *world = review->world;
  float fixed_share = square(CONTACT_CYCLES / FIXED_CONTACT_CYCLES);
  FOR_SOLVED_CONTACTS(id, world) {
    const Manifold *manifold = &contact_at(world, id)->manifold;
    Id a = manifold->body_a, b = manifold->body_b;
    if (!island_of(review, a, b)->is_due) continue;
    float mass_a = strain_of(review, a).inverse_mass, mass_b = strain_of(review, b).inverse_mass;
    bool both_move = mass_a > 0 && mass_b > 0;
    // A blow in the last substep is in the first of these, and one before that in the second. A load is in both.
    float load = min_of(manifold_load(manifold) / review->least_substep, manifold->total_impulse / world->dt);
    add_load(review, a, b, load, review->per_stiffness * (both_move ? 1 : fixed_share));
    if (!both_move || manifold->flags & MANIFOLD_TOUCHING) continue;
    if (mass_b > HEAVY_RATIO * mass_a && body_at(world, b)->linked > 1) foresee_load(review, a, b);
    if (mass_a > HEAVY_RATIO * mass_b && body_at(world, a)->linked > 1) foresee_load(review, b, a);
  }
}

static float needed_rate(const World *world, const Mechanism *mechanism) {
  return joint_at(world, world->scratch.mechanisms.joints.at[mechanism->first_joint])->rig.load.needed_rate;
}

static void weigh_joints(const Review *review) {
  World *world = review->world;
  const Mechanisms *mechanisms = &world->scratch.mechanisms;
  FOR_ITERATIVE_JOINTS(id, world) {
    const Rig *rig = &joint_at(world, id)->rig;
    float load =
        rig_is_sprung(rig->flags) && rig->flags & (RIG_RADIAL | RIG_SOFT_PIN) ? 0 : vec_length(rig->load.linear);
    add_load(review, rig->base, rig->tip, load, review->per_stiffness * square(CONTACT_CYCLES / JOINT_CYCLES));
  }
  for (const Mechanism *mechanism = mechanisms->all.at; mechanism < mechanisms->all.at + mechanisms->all.count;
       mechanism++) {
    IslandStrain *island = island_of(review, mechanism->body, mechanism->body);
    island->size += (int64_t)mechanisms->patterns.at[mechanism->pattern].cost;
    island->needed_rate = max_of(island->needed_rate, needed_rate(world, mechanism));
  }
}

static void choose_level(const Review *review, IslandStrain *island, bool is_periodic) {
  const Settings *settings = &review->world->state.settings;
  double weight = fmax(island->mass * vec_length(settings->gravity), island->most_load / island_unit(island));
  float sag = weight > 0 ? (float)(island->squash_work / weight) : 0;
  float wanted = max_of(sqrtf(max_of(island->most_squash, sag)), island->needed_rate * review->least_substep);
  float ceiling = min_of(WORK_CEILING / (float)island->size, (float)MOST_SUBSTEPS / (float)settings->substeps);
  int level = island->level;
  if (is_periodic && level > 0 && wanted * FALL_MARGIN <= (float)effort_multiple(level - 1)) level--;
  while (level < EFFORT_LEVELS - 1 && (float)effort_multiple(level) < wanted) level++;
  while (level > 0 && (float)effort_multiple(level) > ceiling) level--;
  island->level = (uint8_t)level;
  island->is_muted = level == EFFORT_LEVELS - 1
                         ? wanted > (float)effort_multiple(level)
                         : (float)effort_multiple(level + 1) > ceiling && wanted > (float)effort_multiple(level);
}

static void apply_levels(const Review *review) {
  World *world = review->world;
  Efforts *efforts = &world->state.efforts;
  efforts->is_raised = efforts->is_watched = false;
  for (int32_t i = 1; i < world->state.awake.count; i++) {
    Id id = world->state.awake.at[i];
    const IslandStrain *island = island_of(review, id, id);
    Body *body = body_at(world, id);
    if (island->is_due) {
      body->effort_level = efforts->of_bodies.at[id] = island->level;
      body->is_muted = island->is_muted;
    }
    efforts->is_raised |= island->level > 0;
    efforts->is_watched |= island->level > 0 || body->is_muted;
  }
  FOR_SOLVED_CONTACTS(id, world) {
    Manifold *manifold = &contact_at(world, id)->manifold;
    const IslandStrain *island = island_of(review, manifold->body_a, manifold->body_b);
    if (!island->is_due) continue;
    efforts->of_contacts.at[id] = island->level;
    manifold->flags = (manifold->flags & ~(uint32_t)MANIFOLD_MUTED) | (island->is_muted ? MANIFOLD_MUTED : 0);
  }
  FOR_ITERATIVE_JOINTS(id, world)
  efforts->of_joints.at[id] = island_of(review, joint_at(world, id)->rig.base, joint_at(world, id)->rig.tip)->level;
  world->scratch.is_arranged = false;
}

static void hear_mechanisms(World *world, float least_substep) {
  const Mechanisms *mechanisms = &world->scratch.mechanisms;
  for (const Mechanism *mechanism = mechanisms->all.at; mechanism < mechanisms->all.at + mechanisms->all.count;
       mechanism++) {
    int multiple = effort_multiple(world->state.efforts.of_bodies.at[mechanism->body]);
    if (needed_rate(world, mechanism) * least_substep > RISE_MARGIN * (float)multiple)
      effort_alarm(world, mechanism->body);
  }
}

void effort_review(World *world) {
  State *state = &world->state;
  Scratch *scratch = &world->scratch;
  float least_substep = max_of(world->dt, (float)state->settings.dt) / (float)state->settings.substeps;
  hear_mechanisms(world, least_substep);
  bool is_periodic = state->steps % REVIEW_STEPS == 0 && (state->efforts.is_watched || state->iterative_joints > 0);
  if (!is_periodic && state->efforts.alarms.count == 0) return;

  ids_grow_zeroed(&world->memory, &scratch->leaders, state->bodies.count);
  array_resize(&world->memory, scratch->body_strains, state->bodies.count);
  Review review = {world, scratch->leaders.at, scratch->body_strains.at, least_substep,
                   square(least_substep / (2 * PI_F * CONTACT_CYCLES))};
  find_islands_by_body(&review);
  weigh_bodies(&review, is_periodic);
  weigh_contacts(&review);
  weigh_joints(&review);
  for (int32_t i = 0; i < scratch->strains.count; i++) {
    if (scratch->strains.at[i].is_due) choose_level(&review, &scratch->strains.at[i], is_periodic);
  }
  apply_levels(&review);
  state->efforts.alarms.count = 0;
  for (int32_t i = 1; i < state->awake.count; i++) review.leaders[state->awake.at[i]] = 0;
}
