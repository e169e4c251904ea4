// Effort by island. Each island takes the substeps that its loads need, as a multiple of the world's own.
//
// A soft constraint under a load F gives by F / (m w^2), where w is in proportion to the rate of substeps. So the
// multiple is the square root of what the world's own substep would give, over the tolerance. Two things are held to
// it: the worst constraint, and the mean sag of the island's mass, which is the sum of F times its give over the
// weight. Mechanisms state their own need. A level rises at once, falls one at a time, and has a ceiling.
#include "sim/sim.h"

enum { REVIEW_STEPS = 8, CROWD_REVIEW_STEPS = 64, MOST_SUBSTEPS = 128 };

#define SQUASH_SHARE 0.02F    // of a body's extent: the tolerance of one that is too small for SQUASH
#define FALL_MARGIN 1.15F     // a level is kept until the one below would do with this much to spare
#define RISE_MARGIN 1.1F      // a mechanism may need this much more than it has before it raises an alarm
#define BLOW_TOLERANCES 2.0F  // that a blow may squash a contact by, for a moment
#define WORK_CEILING 12000.0F // an island's size times its multiple

static void set_level(World *world, Bytes *levels, Id id, int level) {
  if (id >= levels->count) array_resize(&world->memory, *levels, id + 1);
  levels->at[id] = (uint8_t)level;
}

void effort_raise_alarm(World *world, Id id) {
  Body *body = body_at(world, id);
  if (body->is_alarmed || body->is_crowded || !state_at(world, id)->slot) return;
  body->is_alarmed = true;
  array_push(&world->memory, world->state.efforts.alarms, id);
}

void effort_report_strain(World *world, Manifold *manifold) {
  Id id = state_at(world, manifold->body_a)->slot ? manifold->body_a : manifold->body_b;
  if (body_at(world, id)->is_muted) {
    manifold->flags |= MANIFOLD_MUTED;
  } else {
    effort_raise_alarm(world, id);
  }
}

void effort_admit(World *world, Id id) {
  Efforts *efforts = &world->state.efforts;
  Body *body = body_at(world, id);
  body->is_muted = body->is_crowded = false;
  set_level(world, &efforts->of_bodies, id, body->effort_level);
  if (body->effort_level) efforts->is_raised = true;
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
    for (int side = 0; side < 2; side++) {
      Body *body = side ? b : a;
      body->is_crowded &= state_at(world, side ? id_a : id_b)->slot != 0;
      effort_raise_alarm(world, side ? id_b : id_a);
    }
  } else if (!a->is_muted && !b->is_muted && (is_heavy_on(a, b) || is_heavy_on(b, a))) {
    effort_raise_alarm(world, a->mass > b->mass ? id_a : id_b);
  }
}

// An island, whose members are in the scratch lists. A squash is in tolerances, at the world's own substep.
typedef struct {
  World *world;
  float least_substep, per_stiffness;
  uint32_t mark;
  bool is_whole; // the walk goes on through crowded bodies
  bool is_crowded;
  int level;
  int64_t size, direct_cost; // bodies and constraints; and what solving joints directly adds, in contacts
  float most_mass, most_load, most_squash, needed_rate;
  double mass, squash_work; // the second is the sum of each load times its squash
} Review;

static void reach_body(Review *review, Id id) {
  World *world = review->world;
  Body *body = body_at(world, id);
  if (body->visit == review->mark || !state_at(world, id)->slot) return;
  if (!review->is_whole && body->is_crowded) {
    review->is_crowded = true;
    return;
  }
  body->visit = review->mark;
  body->is_alarmed = false;
  review->level = max_int(review->level, body->effort_level);
  review->most_mass = max_of(review->most_mass, body_acting_mass(body));
  array_push(&world->memory, world->scratch.island, id);
}

// A constraint is listed from its first side, or from its second if the walk does not take in the first.
static void reach_across(Review *review, Ids *constraints, Id edge, Id other) {
  reach_body(review, other);
  if (edge_side(edge) == 0 || body_at(review->world, other)->visit != review->mark)
    array_push(&review->world->memory, *constraints, edge_owner(edge));
}

static void walk_island(Review *review, Id first) {
  World *world = review->world;
  Scratch *scratch = &world->scratch;
  scratch->island.count = scratch->island_contacts.count = scratch->island_joints.count = 0;
  reach_body(review, first);
  for (int32_t i = 0; i < scratch->island.count; i++) {
    Id body = scratch->island.at[i];
    FOR_SHAPES_OF_BODY(shape, world, body) {
      FOR_CONTACTS_OF_SHAPE(edge, world, shape) {
        const Contact *contact = contact_at(world, edge_owner(edge));
        if (contact_is_solved(contact))
          reach_across(review, &scratch->island_contacts, edge,
                       contact->manifold.body_a ^ contact->manifold.body_b ^ body);
      }
    }
    FOR_JOINTS_OF_BODY(edge, world, body) {
      if (joint_at(world, edge_owner(edge))->group != GROUP_NONE)
        reach_across(review, &scratch->island_joints, edge, body_beyond(world, edge));
    }
  }
  review->size = (int64_t)scratch->island.count + scratch->island_contacts.count + scratch->island_joints.count;
}

// Sums are of whole numbers in doubles, so that where the walk began cannot round them differently.
static double in_units(const Review *review, float value) {
  return (double)(int64_t)min_of(value / review->most_mass * (1 << 20), 1e15F);
}

static float per_tolerance(const World *world, const BodyState *body) {
  if (body->inverse_mass == 0) return 0;
  return 1 / clamp_to(SQUASH_SHARE * body->extent, metres(world, SMALL_SQUASH), metres(world, SQUASH));
}

static void add_load(Review *review, float load, float squash) {
  review->most_squash = max_of(review->most_squash, squash);
  review->most_load = max_of(review->most_load, load);
  review->squash_work += in_units(review, load * squash);
}

// A heavy body that has not yet pushed will put its weight on the light one, if that is under it, and will squash it by
// its speed over the frequency at which it would swing on it.
static void foresee_load(Review *review, Id heavy_id, Id light_id) {
  const World *world = review->world;
  const BodyState *heavy = state_at(world, heavy_id), *light = state_at(world, light_id);
  if (heavy->inverse_mass == 0 || light->inverse_mass <= HEAVY_RATIO * heavy->inverse_mass ||
      body_at(world, light_id)->linked < 2)
    return;
  Vec toward = vec_unit(vec_sub(light->center, heavy->center));
  float give = light->inverse_mass / heavy->inverse_mass * review->per_stiffness;
  float scale = per_tolerance(world, light), own_speed = vec_dot(heavy->velocity.linear, toward);
  float speed = max_of(min_of(own_speed, own_speed - vec_dot(light->velocity.linear, toward)), 0);
  float weight = vec_dot(world->state.settings.gravity, toward) * heavy->force.gravity * give * scale;
  review->most_squash = max_of(review->most_squash, max_of(weight, square(speed * scale / BLOW_TOLERANCES) * give));
}

static float overlap_of(const Manifold *manifold, const BodyState *a, const BodyState *b) {
  Touch touch = manifold_read(manifold, body_pose_at(a, 1), body_pose_at(b, 1));
  float overlap = 0;
  for (int i = 0; i < touch.count; i++) overlap = max_of(overlap, -touch.points[i].gap);
  return overlap;
}

static void weigh_contact(Review *review, const Manifold *manifold) {
  const World *world = review->world;
  const BodyState *a = state_at(world, manifold->body_a), *b = state_at(world, manifold->body_b);
  if (!(manifold->flags & MANIFOLD_TOUCHING)) {
    foresee_load(review, manifold->body_a, manifold->body_b);
    foresee_load(review, manifold->body_b, manifold->body_a);
    return;
  }
  // A blow in the last substep is in the first of these, and one before that in the second. A load is in both.
  float load = min_of(manifold_load(manifold) / review->least_substep, manifold->total_impulse / world->dt);
  float scale = max_of(per_tolerance(world, a), per_tolerance(world, b)),
        stiffening = square((float)effort_multiple(review->level));
  float squash = load * (a->inverse_mass + b->inverse_mass) * review->per_stiffness * scale;
  if (a->inverse_mass == 0 || b->inverse_mass == 0) squash *= square(CONTACT_CYCLES / FIXED_CONTACT_CYCLES);
  // A blow that was stopped in time has squashed nothing.
  if (squash > stiffening / 4)
    squash = min_of(squash, max_of(2 * overlap_of(manifold, a, b) * scale, 0.25F) * stiffening);
  add_load(review, load, squash);
}

// What a joint is sure to need, before it has been solved at all.
static float foreseen_rate(const Review *review, const Rig *rig) {
  float rate = 0, omega = 2 * PI_F * rig->hertz;
  if (rig_is_sprung(rig->flags) && omega * review->least_substep < UNSEEN_SWING)
    rate = omega / max_of(RESOLVED_SWING, 2 * rig->damping);
  for (int end = 0; end < 2; end++) {
    Vec arm = end ? rig->tip_anchor : rig->base_anchor;
    const BodyState *body = state_at(review->world, end ? rig->tip : rig->base);
    if (SPIN_SIZE == 1 && vec_length(arm) <= metres(review->world, TOUCH)) continue;
    Spin spin = body->velocity.angular;
    rate = max_of(rate, spin_size(spin) / EASY_TURN);
    if (!vec_is_zero(rig->load.linear)) continue;
    // Swung about its anchor at a speed v, it has a geometric stiffness of m v^2.
    Vec swing = spin_cross(spin, rot_apply(body->rotation, arm));
    float per_inertia =
        spin_size(inertia_apply(body->inverse_inertia, body->rotation, spin)) * inverse_or_zero(spin_size(spin));
    rate = max_of(rate, vec_length(swing) * sqrtf(per_inertia * inverse_or_zero(body->inverse_mass) / EASY_TENSION));
  }
  return rate;
}

static void weigh_joint(Review *review, const Joint *joint) {
  const World *world = review->world;
  const Rig *rig = &joint->rig;
  if (joint->group == GROUP_DIRECT) {
    review->needed_rate = max_of(review->needed_rate, max_of(rig->load.needed_rate, foreseen_rate(review, rig)));
    review->direct_cost += joint->direct_cost;
  } else if (!rig_is_sprung(rig->flags) || !(rig->flags & (RIG_RADIAL | RIG_SOFT_PIN))) {
    const BodyState *a = state_at(world, rig->base), *b = state_at(world, rig->tip);
    float load = vec_length(rig->load.linear), give = review->per_stiffness * square(CONTACT_CYCLES / JOINT_CYCLES);
    add_load(review, load,
             load * (a->inverse_mass + b->inverse_mass) * give *
                 max_of(per_tolerance(world, a), per_tolerance(world, b)));
  }
}

// The highest level at which something of that cost stays under the ceiling.
static int ceiling_level(const Review *review, int64_t cost) {
  float most = min_of(WORK_CEILING / (float)cost, (float)MOST_SUBSTEPS / (float)review->world->state.settings.substeps);
  int level = 0;
  while (level < EFFORT_LEVELS - 1 && (float)effort_multiple(level + 1) <= most) level++;
  return level;
}

// The lowest level with that multiple, or one past the highest.
static int level_for(float multiple) {
  int level = 0;
  while (level < EFFORT_LEVELS && (float)effort_multiple(level) < multiple) level++;
  return level;
}

static float multiple_for_loads(Review *review) {
  const World *world = review->world;
  const Scratch *scratch = &world->scratch;
  for (int32_t i = 0; i < scratch->island_joints.count; i++)
    weigh_joint(review, joint_at(world, scratch->island_joints.at[i]));
  for (int32_t i = 0; i < scratch->island_contacts.count; i++)
    weigh_contact(review, &contact_at(world, scratch->island_contacts.at[i])->manifold);
  for (int32_t i = 0; i < scratch->island.count; i++)
    review->mass += in_units(review, inverse_or_zero(state_at(world, scratch->island.at[i])->inverse_mass));
  double weight = fmax(review->mass * vec_length(world->state.settings.gravity), in_units(review, review->most_load));
  float sag = weight > 0 ? (float)(review->squash_work / weight) : 0;
  return sqrtf(max_of(review->most_squash, sag));
}

static void set_island_level(World *world, int level, bool is_muted, bool is_crowded) {
  Efforts *efforts = &world->state.efforts;
  Scratch *scratch = &world->scratch;
  for (const Id *id = scratch->island.at; id < scratch->island.at + scratch->island.count; id++) {
    Body *body = body_at(world, *id);
    scratch->is_arranged &= body->effort_level == level;
    body->effort_level = efforts->of_bodies.at[*id] = (uint8_t)level;
    body->is_muted = is_muted;
    body->is_crowded = is_crowded;
  }
  for (int32_t i = 0; i < scratch->island_contacts.count; i++) {
    uint32_t *flags = &contact_at(world, scratch->island_contacts.at[i])->manifold.flags;
    efforts->of_contacts.at[scratch->island_contacts.at[i]] = (uint8_t)level;
    *flags = (*flags & ~(uint32_t)MANIFOLD_MUTED) | (is_muted ? MANIFOLD_MUTED : 0);
  }
  for (int32_t i = 0; i < scratch->island_joints.count; i++)
    efforts->of_joints.at[scratch->island_joints.at[i]] = (uint8_t)level;
  efforts->is_raised |= level > 0;
  efforts->is_muted |= is_muted && !is_crowded;
  efforts->is_crowded |= is_crowded;
}

static void review_island(Review review, Id body, bool may_fall) {
  walk_island(&review, body);
  int ceiling = ceiling_level(&review, review.size);
  if (review.is_crowded || ceiling == 0) {
    set_island_level(review.world, 0, true, true);
    return;
  }
  // A mechanism may have what it needs for itself. The contacts round it must count the cost of solving it again.
  float loads = multiple_for_loads(&review), joints = review.needed_rate * review.least_substep;
  int load_ceiling = ceiling_level(&review, review.size + review.direct_cost);
  int least = max_int(min_int(level_for(loads), load_ceiling), level_for(joints));
  int kept = max_int(min_int(level_for(loads * FALL_MARGIN), load_ceiling), level_for(joints * FALL_MARGIN));
  int level = min_int(max_int(least, review.level - (may_fall && kept < review.level)), ceiling);
  set_island_level(review.world, level, level >= load_ceiling && level_for(loads) > level, false);
}

static void hear_mechanisms(World *world, float least_substep) {
  const Mechanisms *mechanisms = &world->scratch.mechanisms;
  for (int32_t i = 0; i < mechanisms->all.count; i++) {
    const Mechanism *mechanism = &mechanisms->all.at[i];
    float rate = joint_at(world, mechanisms->joints.at[mechanism->first_joint])->rig.load.needed_rate;
    if (rate * least_substep > RISE_MARGIN * (float)effort_multiple(world->state.efforts.of_bodies.at[mechanism->body]))
      effort_raise_alarm(world, mechanism->body);
  }
}

// Raised islands are reviewed at intervals, to let them fall. So are nets, which raise no alarms.
static void review_in_turn(Review review) {
  World *world = review.world;
  State *state = &world->state;
  Efforts *efforts = &state->efforts;
  bool reads_bodies = state->iterative_joints > 0 || efforts->is_muted || (review.is_whole && efforts->is_crowded);
  if (!efforts->is_raised && !reads_bodies) return;
  efforts->is_raised = efforts->is_muted = false;
  efforts->is_crowded &= !review.is_whole;
  for (int32_t i = 1; i < state->awake.count; i++) {
    Id id = state->awake.at[i];
    if (efforts->of_bodies.at[id] == 0 && !reads_bodies) continue;
    const Body *body = body_at(world, id);
    bool is_due = body->is_crowded ? review.is_whole : body->effort_level > 0 || body->is_muted || body->joint_colors;
    if (is_due && body->visit != review.mark) review_island(review, id, true);
  }
}

void effort_review(World *world) {
  State *state = &world->state;
  float least_substep = max_of(world->dt, (float)state->settings.dt) / (float)state->settings.substeps;
  Review review = {world, least_substep, square(least_substep / (2 * PI_F * CONTACT_CYCLES)), ++state->visit,
                   .is_whole = state->steps % CROWD_REVIEW_STEPS == 0};
  hear_mechanisms(world, least_substep);
  if (state->steps % REVIEW_STEPS == 0) review_in_turn(review);
  for (int32_t i = 0; i < state->efforts.alarms.count; i++) {
    Id id = state->efforts.alarms.at[i];
    if (body_at(world, id)->is_alarmed) review_island(review, id, false);
    body_at(world, id)->is_alarmed = false;
  }
  state->efforts.alarms.count = 0;
}
