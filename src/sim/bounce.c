// The solver stops an impact dead; this gives back the share that restitution asks for. The speed to
// leave at balances energy, since reflecting the speed from before the step would lose the rest of the fall.
#include "sim/sim.h"

enum { MAX_BOUNCE_PASSES = 16 };

// Gravity counts only for a body that nothing else holds up.
static Vec free_acceleration(const World *world, Id id) {
  const Body *body = body_at(world, id);
  bool has_one_contact = (body->contact_colors & (body->contact_colors - 1)) == 0;
  if (body->def.type != BODY_DYNAMIC || body->joints || !(has_one_contact || body->visit == world->state.visit))
    return vec_all(0);
  return vec_scale(world->state.settings.gravity, state_at(world, id)->force.gravity);
}

static float leaving_speed(float restitution, float closing, float gap_before, float gap_after, float pull,
                           float substep) {
  float half_gain = pull * substep / 2;
  float energy = square(restitution) * (square(closing + half_gain) + 2 * pull * gap_before) - 2 * pull * gap_after;
  return max_of(sqrtf(max_of(energy, 0)) + half_gain, 0);
}

static float opening(Vec normal, const Motion *a, Vec arm_a, const Motion *b, Vec arm_b) {
  return vec_dot(normal, vec_sub(motion_at(b, arm_b), motion_at(a, arm_a)));
}

static void list_bounces(World *world, Id id) {
  const Contact *contact = contact_at(world, id);
  const Manifold *manifold = &contact->manifold;
  const BodyState *a = state_at(world, manifold->body_a), *b = state_at(world, manifold->body_b);
  Touch touch = manifold_read(manifold, body_pose_at(a, 0), body_pose_at(b, 0));
  Vec normal = touch.normal;
  float pull =
      vec_dot(normal, vec_sub(free_acceleration(world, manifold->body_a), free_acceleration(world, manifold->body_b)));
  float nearest = FLT_MAX;
  for (int i = 0; i < touch.count; i++) nearest = min_of(nearest, touch.points[i].gap);
  for (int i = 0; i < touch.count; i++) {
    Vec arm_a = touch.points[i].arm_a, arm_b = touch.points[i].arm_b;
    float closing = -opening(normal, &a->start_velocity, arm_a, &b->start_velocity, arm_b), gap = touch.points[i].gap;
    float gap_after = gap + opening(normal, &a->move, arm_a, &b->move, arm_b);
    // The solver takes two points in turn, and may leave one of a level pair a little short.
    bool has_arrived = min_of(gap_after, gap - nearest) <= metres(world, SLOP);
    if (closing <= metres(world, IMPACT_SPEED) || !has_arrived) continue;
    Bounce bounce = {.bodies = {manifold->body_a, manifold->body_b},
                     .normal = normal,
                     .arms = {vec_cross(arm_a, normal), vec_cross(arm_b, normal)},
                     .contact = id};
    bounce.yields[0] = inertia_apply(a->inverse_inertia, a->rotation, bounce.arms[0]);
    bounce.yields[1] = inertia_apply(b->inverse_inertia, b->rotation, bounce.arms[1]);
    bounce.mass = inverse_or_zero(a->inverse_mass + b->inverse_mass + spin_dot(bounce.arms[0], bounce.yields[0]) +
                                  spin_dot(bounce.arms[1], bounce.yields[1]));
    bounce.target = leaving_speed(contact->restitution, closing, gap, gap_after, pull, world->state.last_substep);
    array_push(&world->memory, world->scratch.bounces, bounce);
  }
}

// Returns whether it still had much to change.
static bool apply_bounce(World *world, Bounce *bounce) {
  BodyState *a = state_at(world, bounce->bodies[0]), *b = state_at(world, bounce->bodies[1]);
  float speed = vec_dot(bounce->normal, vec_sub(b->velocity.linear, a->velocity.linear)) +
                spin_dot(bounce->arms[1], b->velocity.angular) - spin_dot(bounce->arms[0], a->velocity.angular);
  float change = max_of(bounce->mass * (bounce->target - speed), -bounce->impulse);
  bounce->impulse += change;
  a->velocity.linear = vec_along(a->velocity.linear, bounce->normal, -change * a->inverse_mass);
  a->velocity.angular = spin_add(a->velocity.angular, spin_scale(bounce->yields[0], -change));
  b->velocity.linear = vec_along(b->velocity.linear, bounce->normal, change * b->inverse_mass);
  b->velocity.angular = spin_add(b->velocity.angular, spin_scale(bounce->yields[1], change));
  return fabsf(change) > 1e-4F * bounce->impulse;
}

// A body that lands on several points at once was falling freely all the same.
static void mark_landers(World *world) {
  const Ids *struck = &world->scratch.struck;
  uint32_t mark = ++world->state.visit;
  for (int32_t i = 0; i < struck->count; i++) {
    const Manifold *manifold = &contact_at(world, struck->at[i])->manifold;
    if (!(manifold->flags & MANIFOLD_BOUNCY)) continue; // whether others are listed depends on listeners and lanes
    if (state_at(world, manifold->body_a)->inverse_mass == 0) body_at(world, manifold->body_b)->visit = mark;
    if (state_at(world, manifold->body_b)->inverse_mass == 0) body_at(world, manifold->body_a)->visit = mark;
  }
}

void bounce_struck(World *world) {
  Scratch *scratch = &world->scratch;
  if (scratch->struck.count == 0) return;
  scratch->bounces.count = 0;
  mark_landers(world);
  for (int32_t i = 0; i < scratch->struck.count; i++) {
    if (contact_is(contact_at(world, scratch->struck.at[i]), MANIFOLD_BOUNCY))
      list_bounces(world, scratch->struck.at[i]);
  }
  bool is_changing = true;
  for (int pass = 0; pass < MAX_BOUNCE_PASSES && is_changing; pass++) {
    is_changing = false;
    for (int32_t i = 0; i < scratch->bounces.count; i++) is_changing |= apply_bounce(world, &scratch->bounces.at[i]);
  }
  for (int32_t i = 0; i < scratch->bounces.count; i++) {
    const Bounce *bounce = &scratch->bounces.at[i];
    Manifold *manifold = &contact_at(world, bounce->contact)->manifold;
    manifold->total_impulse += bounce->impulse;
    manifold_forget_impulses(manifold);
    for (int side = 0; side < 2; side++) {
      BodyState *state = state_at(world, bounce->bodies[side]);
      if (state->inverse_mass == 0) continue;
      float spin = spin_size(state->velocity.angular), most = MAX_TURN / world->state.last_substep;
      state->velocity =
          (Motion){.linear = vec_limit(state->velocity.linear, min_of(state->max_speed, metres(world, MAX_SPEED))),
                   .angular = spin_scale(state->velocity.angular, spin > most ? most / spin : 1)};
      broad_check_leash(world, bounce->bodies[side]);
    }
  }
}
