// How many substeps an island's loads need.
//
// A soft constraint under a load F gives by F / (m w^2), where w is in proportion to the rate of substeps. So the
// multiple is the square root of what the world's own substep would give, over the tolerance. Two things are held to
// it: the worst constraint, and the mean sag of the island's mass, which is the sum of F times its give over the
// weight. Mechanisms state their own need.
#include "engine/collision/convex/manifold.h"
#include "engine/dynamics/bodies/mass.h"
#include "engine/dynamics/bodies/pose.h"
#include "engine/dynamics/islands/grouping.h"
#include "engine/solver/effort.h"

#define SQUASH_SHARE 0.02F   // of a body's extent: the tolerance of one that is too small for SQUASH
#define BLOW_TOLERANCES 2.0F // that a blow may squash a contact by, for a moment
#define SETTLED_AFTER 0.25F  // seconds of stillness, by which a stack that is overloaded has raised its alarm
#define STRUCK_SHARE 0.5F    // of an island's weight: a harder blow accounts for its mechanisms' tension

// A squash is in tolerances, at the world's own substep.
typedef struct {
  float most_load, most_squash;
  double squash_work; // the sum of each load times its squash
} Loads;

typedef struct {
  const World *world;
  const Island *island;
  int level;
  float least_substep, per_stiffness, most_mass, least_mass, spring_rate, needed_rate;
  int64_t direct_cost;
  double weight;
  bool is_settled;
  float blow;         // the most of any contact's load that can be due to stopping bodies
  Loads all, lasting; // the second leaves the blow out
} Gauge;

// Sums are of whole numbers in doubles, so that where the walk began cannot round them differently.
static double in_units(const Gauge *gauge, float value) {
  return (double)(int64_t)min_of(value / gauge->most_mass * (1 << 20), 1e15F);
}

static float per_tolerance(const World *world, const BodyState *body) {
  if (body->inverse_mass == 0) return 0;
  return 1 / clamp_to(SQUASH_SHARE * body->extent, metres(world, SMALL_SQUASH), metres(world, SQUASH));
}

static void add_load(const Gauge *gauge, Loads *loads, float load, float squash) {
  loads->most_squash = max_of(loads->most_squash, squash);
  loads->most_load = max_of(loads->most_load, load);
  loads->squash_work += in_units(gauge, load * squash);
}

static void foresee_squash(Gauge *gauge, float squash) {
  add_load(gauge, &gauge->all, 0, squash);
  add_load(gauge, &gauge->lasting, 0, squash);
}

// A heavy body that has not yet pushed will put its weight on the light one, if that is under it, and will squash it by
// its speed over the frequency at which it would swing on it.
static void foresee_load(Gauge *gauge, Id heavy_id, Id light_id) {
  const World *world = gauge->world;
  const BodyState *heavy = state_at(world, heavy_id), *light = state_at(world, light_id);
  if (heavy->inverse_mass == 0 || light->inverse_mass <= HEAVY_RATIO * heavy->inverse_mass ||
      body_at(world, light_id)->linked < 2)
    return;
  Vec toward = vec_unit(vec_sub(light->center, heavy->center));
  float give = light->inverse_mass / heavy->inverse_mass * gauge->per_stiffness;
  float scale = per_tolerance(world, light), own_speed = vec_dot(heavy->velocity.linear, toward);
  float speed = max_of(min_of(own_speed, own_speed - vec_dot(light->velocity.linear, toward)), 0);
  float weight = vec_dot(world->state.settings.gravity, toward) * heavy->force.gravity * give * scale;
  foresee_squash(gauge, max_of(weight, square(speed * scale / BLOW_TOLERANCES) * give));
}

static float overlap_of(const Manifold *manifold, const BodyState *a, const BodyState *b) {
  Touch touch = manifold_read(manifold, body_pose_at(a, 1), body_pose_at(b, 1));
  float overlap = 0;
  for (int i = 0; i < touch.count; i++) overlap = max_of(overlap, -touch.points[i].gap);
  return overlap;
}

// The squash of a constraint that has that many cycles at the least effort, from that of a contact under its load.
static float stiffer_squash(float squash, float cycles) {
  float eased = squash * square(CONTACT_CYCLES / cycles);
  return min_of(squash, eased * max_of(eased, 1));
}

// A link that touches something may have to bear the heaviest in its mechanism.
static void foresee_carried_load(Gauge *gauge, Id link, Id other) {
  const World *world = gauge->world;
  const BodyState *state = state_at(world, link);
  if (!body_carries_much(body_at(world, link)) || state_at(world, other)->inverse_mass > 0) return;
  foresee_squash(gauge, body_at(world, link)->heaviest_link * vec_length(world->state.settings.gravity) *
                            state->inverse_mass * gauge->per_stiffness * per_tolerance(world, state));
}

static void weigh_contact(Gauge *gauge, const Manifold *manifold) {
  const World *world = gauge->world;
  const BodyState *a = state_at(world, manifold->body_a), *b = state_at(world, manifold->body_b);
  if (!(manifold->flags & MANIFOLD_TOUCHING)) {
    foresee_load(gauge, manifold->body_a, manifold->body_b);
    foresee_load(gauge, manifold->body_b, manifold->body_a);
    foresee_carried_load(gauge, manifold->body_a, manifold->body_b);
    foresee_carried_load(gauge, manifold->body_b, manifold->body_a);
    return;
  }
  // A blow in the last substep is in the first of these, and one before that in the second. A load is in both.
  float load = min_of(manifold_load(manifold) / gauge->least_substep, manifold->total_impulse / world->dt);
  float scale = max_of(per_tolerance(world, a), per_tolerance(world, b)),
        stiffening = square((float)effort_multiple(gauge->level));
  float per_load = (a->inverse_mass + b->inverse_mass) * gauge->per_stiffness * scale;
  float cycles = a->inverse_mass == 0 || b->inverse_mass == 0 ? FIXED_CONTACT_CYCLES : CONTACT_CYCLES;
  float squash = stiffer_squash(load * per_load, cycles), lasting = max_of(load - gauge->blow, 0);
  // A blow that was stopped in time has squashed nothing.
  if (squash > stiffening / 4)
    squash = min_of(squash, max_of(2 * overlap_of(manifold, a, b) * scale, 0.25F) * stiffening);
  add_load(gauge, &gauge->all, load, squash);
  add_load(gauge, &gauge->lasting, lasting, min_of(squash, stiffer_squash(lasting * per_load, cycles)));
}

static float spring_rate(const Gauge *gauge, const Rig *rig) {
  float omega = 2 * PI_F * rig->hertz;
  if (!rig_is_sprung(rig->flags) || omega * gauge->least_substep >= UNSEEN_SWING) return 0;
  return omega / max_of(RESOLVED_SWING, 2 * rig->damping);
}

// How fast a rod or a taut rope is swinging, in radians a second.
static float rod_swing(const World *world, const Rig *rig) {
  const BodyState *base = state_at(world, rig->base), *tip = state_at(world, rig->tip);
  Vec base_arm = rot_apply(base->rotation, rig->base_anchor), tip_arm = rot_apply(tip->rotation, rig->tip_anchor);
  Vec apart = vec_add(vec_sub(tip->center, base->center), vec_sub(tip_arm, base_arm));
  Vec relative = vec_sub(motion_at(&tip->velocity, tip_arm), motion_at(&base->velocity, base_arm));
  return vec_length(vec_flatten(relative, vec_unit(apart))) / max_of(rig->rest, metres(world, SLOP));
}

// What a joint is sure to need, before it has been solved at all.
static float foreseen_rate(const Gauge *gauge, const Rig *rig) {
  float rate = rig->flags & RIG_RADIAL && !rig_is_sprung(rig->flags) ? rod_swing(gauge->world, rig) / EASY_TURN : 0;
  for (int end = 0; end < 2; end++) {
    Vec arm = end ? rig->tip_anchor : rig->base_anchor;
    const BodyState *body = state_at(gauge->world, end ? rig->tip : rig->base);
    if (SPIN_SIZE == 1 && vec_length(arm) <= metres(gauge->world, TOUCH)) continue;
    Spin spin = body->velocity.angular;
    rate = max_of(rate, spin_size(spin) / EASY_TURN);
    // Swung about its anchor at a speed v, it has a geometric stiffness of m v^2.
    Vec swing = spin_cross(spin, rot_apply(body->rotation, arm));
    float per_inertia =
        spin_size(inertia_apply(body->inverse_inertia, body->rotation, spin)) * inverse_or_zero(spin_size(spin));
    rate = max_of(rate, vec_length(swing) * sqrtf(per_inertia * inverse_or_zero(body->inverse_mass) / EASY_TENSION));
  }
  return rate;
}

static void weigh_joint(Gauge *gauge, const Joint *joint) {
  const World *world = gauge->world;
  const Rig *rig = &joint->rig;
  if (joint->group == GROUP_DIRECT) {
    gauge->needed_rate = max_of(gauge->needed_rate, rig->load.needed_rate);
    if (vec_is_zero(rig->load.linear)) gauge->needed_rate = max_of(gauge->needed_rate, foreseen_rate(gauge, rig));
    gauge->spring_rate = max_of(gauge->spring_rate, spring_rate(gauge, rig));
    gauge->direct_cost += joint->direct_cost;
  } else if (!rig_is_sprung(rig->flags) || !(rig->flags & (RIG_RADIAL | RIG_SOFT_PIN))) {
    const BodyState *a = state_at(world, rig->base), *b = state_at(world, rig->tip);
    float load = vec_length(rig->load.linear);
    // Before it has been solved, it is taken to bear its heavier body.
    if (load == 0)
      load = vec_length(world->state.settings.gravity) *
             max_of(inverse_or_zero(a->inverse_mass), inverse_or_zero(b->inverse_mass));
    float squash = stiffer_squash(load * (a->inverse_mass + b->inverse_mass) * gauge->per_stiffness *
                                      max_of(per_tolerance(world, a), per_tolerance(world, b)),
                                  JOINT_CYCLES);
    add_load(gauge, &gauge->all, load, squash);
    add_load(gauge, &gauge->lasting, load, squash);
  }
}

// The force that changed the bodies' velocities in the last step, other than by falling. Between very unequal masses a
// blow crushes, so there it counts as a load.
static float find_blow(const Gauge *gauge) {
  const World *world = gauge->world;
  const Island *island = gauge->island;
  if (gauge->most_mass > HEAVY_RATIO * gauge->least_mass) return 0;
  Vec down = vec_unit(world->state.settings.gravity);
  double stopping = 0, pushing = 0;
  for (int32_t i = 0; i < island->bodies->count; i++) {
    const BodyState *state = state_at(world, island->bodies->at[i]);
    Vec change = vec_sub(state->velocity.linear, state->start_velocity.linear);
    change = vec_along(change, down, -max_of(vec_dot(change, down), 0));
    stopping += in_units(gauge, vec_length(change) * inverse_or_zero(state->inverse_mass * world->dt));
  }
  for (int32_t i = 0; i < island->contacts->count; i++)
    pushing += in_units(gauge, contact_at(world, island->contacts->at[i])->manifold.total_impulse / world->dt);
  return (float)(fmin(stopping, 2 * pushing) / (1 << 20)) * gauge->most_mass;
}

static float multiple_for(const Gauge *gauge, const Loads *loads) {
  double weight = fmax(gauge->weight, in_units(gauge, loads->most_load));
  float sag = weight > 0 ? (float)(loads->squash_work / weight) : 0;
  return sqrtf(max_of(loads->most_squash, sag));
}

static void weigh_bodies(Gauge *gauge) {
  const World *world = gauge->world;
  const Ids *bodies = gauge->island->bodies;
  gauge->least_mass = FLT_MAX;
  gauge->is_settled = true;
  for (int32_t i = 0; i < bodies->count; i++) {
    const Body *body = body_at(world, bodies->at[i]);
    gauge->most_mass = max_of(gauge->most_mass, body_acting_mass(body));
    if (body->def.type == TOPPLE_DYNAMIC_BODY) gauge->least_mass = min_of(gauge->least_mass, body_acting_mass(body));
  }
  for (int32_t i = 0; i < bodies->count; i++) {
    const BodyState *state = state_at(world, bodies->at[i]);
    gauge->weight += in_units(gauge, inverse_or_zero(state->inverse_mass));
    gauge->is_settled &= state->velocity.still_for >= SETTLED_AFTER;
  }
  gauge->weight *= vec_length(world->state.settings.gravity);
}

Strain strain_measure(const World *world, const Island *island, int level) {
  float substep = least_substep(world);
  Gauge gauge = {world, island, level, substep, square(substep / (2 * PI_F * CONTACT_CYCLES))};
  weigh_bodies(&gauge);
  gauge.blow = find_blow(&gauge);
  for (int32_t i = 0; i < island->joints->count; i++) weigh_joint(&gauge, joint_at(world, island->joints->at[i]));
  for (int32_t i = 0; i < island->contacts->count; i++)
    weigh_contact(&gauge, &contact_at(world, island->contacts->at[i])->manifold);
  gauge.needed_rate = max_of(gauge.needed_rate, gauge.spring_rate);
  bool is_struck = in_units(&gauge, gauge.blow) > STRUCK_SHARE * gauge.weight;
  return (Strain){{multiple_for(&gauge, &gauge.all), gauge.needed_rate * substep},
                  {multiple_for(&gauge, &gauge.lasting), (is_struck ? gauge.spring_rate : gauge.needed_rate) * substep},
                  sqrtf(gauge.all.most_squash),
                  gauge.is_settled,
                  gauge.direct_cost};
}
