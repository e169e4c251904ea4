#include "sim/slide.h"

#define EARTH_GRAVITY 9.81F

enum { MAX_ROW = 8 };

Footing *mover_footing(World *world, Id body) {
  while (world->state.footings.count <= body) array_push(&world->memory, world->state.footings, (Footing){0});
  return &world->state.footings.at[body];
}

float mover_snap(World *world, Id id) {
  const Body *body = body_at(world, id);
  if (body->def.mover.snap >= 0) return body->def.mover.snap;
  Vec up = world->state.settings.up, origin = state_at(world, id)->origin;
  float above = -FLT_MAX, below = -FLT_MAX;
  FOR_SHAPES_OF_BODY(shape, world, id) {
    if (shape_at(world, shape)->flags & (SHAPE_SENSOR | SHAPE_HIDDEN)) continue;
    Convex convex = shape_convex(world, shape_at(world, shape));
    above = max_of(above, convex_extent(&convex, origin, up));
    below = max_of(below, convex_extent(&convex, origin, vec_neg(up)));
  }
  return above > -FLT_MAX ? (above + below) / 4 : 0;
}

float mover_push_force(World *world, Id id) {
  const Body *body = body_at(world, id);
  body_state(world, id);
  return body->def.mover.push_force >= 0 ? body->def.mover.push_force
                                         : 2 * body_acting_mass(body) * metres(world, EARTH_GRAVITY);
}

static Vec surface_velocity(const World *world, Id part_id, Vec point, Vec normal) {
  const Part *part = part_at(world, part_id);
  const BodyState *state = state_at(world, part->body);
  Spin belt = part_belt(world, part_id);
  return vec_add(motion_at(&state->velocity, vec_sub(point, state->center)), belt_velocity(belt, normal));
}

// The dynamic body that `body` leans on squarely in a direction, or 0.
static Id next_in_row(const World *world, Id body, Vec direction) {
  FOR_SHAPES_OF_BODY(id, world, body) {
    FOR_CONTACTS_OF_SHAPE(edge, world, id) {
      const Contact *contact = contact_at(world, edge_owner(edge));
      const Shape *other = contact_shape(world, contact, !edge_side(edge));
      if (other->flags & SHAPE_DYNAMIC && contact_is(contact, MANIFOLD_TOUCHING) &&
          !contact_is(contact, CONTACT_WATCH) &&
          vec_dot(shapes_gap(world, shape_at(world, id), other).normal, direction) > 0.95F)
        return other->body;
    }
  }
  return 0;
}

// The impulse against the bump's normal that would bring a body to `velocity`, at an arm from its centre.
static float impulse_to_match(World *world, Id body, const Bump *bump, Vec arm, Vec velocity) {
  const BodyState *state = body_state(world, body);
  Spin lever = vec_cross(arm, bump->normal);
  float closing = vec_dot(vec_sub(motion_at(&state->velocity, arm), velocity), bump->normal);
  return max_of(closing, 0) *
         inverse_or_zero(state->inverse_mass +
                         spin_dot(lever, inertia_apply(state->inverse_inertia, state->rotation, lever)));
}

// Gives a dynamic body as much of the mover's speed as its strength allows. Those in a row behind it get
// their share too, or a light crate in front would limit the push on a heavy one.
static void push_aside(World *world, const Bump *bump, Vec velocity, float *strength) {
  Id row[MAX_ROW], body = shape_at(world, bump->other)->body;
  Vec arm = vec_sub(bump->point, body_state(world, body)->center), direction = vec_neg(bump->normal);
  float impulses[MAX_ROW], sum = 0;
  int count = 0;
  for (; body && count < MAX_ROW; body = next_in_row(world, body, direction), count++) {
    row[count] = body;
    sum += impulses[count] = impulse_to_match(world, body, bump, count ? vec_all(0) : arm, velocity);
  }
  float share = sum > *strength ? *strength / sum : 1;
  *strength = max_of(*strength - sum, 0);
  for (int i = 0; i < count; i++) {
    Vec impulse = vec_scale(direction, share * impulses[i]);
    if (!vec_is_zero(impulse)) body_apply_impulse(world, row[i], impulse, i ? SPIN_ZERO : vec_cross(arm, impulse));
  }
}

// A surface that is moving away takes only the speed at which the body would catch it up.
static Vec lose_velocity(const Slide *slide, const Bump *bump, Vec velocity, Vec carried, bool on_foot) {
  const BodyState *other = state_at(slide->world, shape_at(slide->world, bump->other)->body);
  if (bump->is_ground)
    return vec_dot(velocity, bump->normal) < 0 && vec_dot(velocity, slide->up) < 0 ? vec_flatten(velocity, slide->up)
                                                                                   : velocity;
  float retreat = min_of(
      vec_dot(vec_sub(motion_at(&other->velocity, vec_sub(bump->point, other->center)), carried), bump->normal), 0);
  return vec_along(slide_deflect(slide, bump, vec_along(velocity, bump->normal, -retreat), on_foot), bump->normal,
                   retreat);
}

// Sliding off one wall of a crease may lead into the other. Only the way along the crease is left.
static Vec lose_in_crease(const Slide *slide, const Bump *last, Vec wish, Vec velocity) {
  for (const Bump *bump = slide->bumps; bump < last && !last->is_ground; bump++) {
    bool are_fixed =
        shape_at(slide->world, bump->other)->flags & shape_at(slide->world, last->other)->flags & SHAPE_STATIC;
    float bluntness = vec_dot(bump->normal, last->normal);
    bool leads_back =
        !bump->is_ground && bluntness < 0 && vec_dot(velocity, bump->normal) < -1e-4F * vec_length(velocity);
    if (are_fixed && (leads_back || (bluntness <= 0.9999F && slide_is_cornered(slide, bump, last, wish))))
      velocity = vec_flatten(vec_flatten(velocity, last->normal), vec_unit(vec_flatten(bump->normal, last->normal)));
  }
  return velocity;
}

static Hit hit_of_bump(const World *world, const Bump *bump, Vec velocity) {
  const Shape *other = shape_at(world, bump->other);
  const BodyState *state = state_at(world, other->body);
  Hit hit = hit_between(world, shape_at(world, bump->shape), other,
                        (Gap){-bump->depth, vec_sub(vec_all(0), bump->normal), bump->point});
  hit.time = bump->time;
  hit.speed = max_of(
      vec_dot(vec_sub(velocity, motion_at(&state->velocity, vec_sub(bump->point, state->center))), hit.normal), 0);
  return hit;
}

static void report_bump(World *world, const Bump *bump, Hit hit) {
  Id id = contact_between(world, bump->shape, bump->other);
  if (!id) id = contact_create(world, bump->shape, bump->other);
  if (!id) return;
  Contact *contact = contact_at(world, id);
  if (contact->shapes[0] != bump->shape) hit = hit_flipped(hit);
  if (contact_is(contact, CONTACT_WATCH)) contact->manifold.flags |= CONTACT_FRESH;
  if (!contact_is(contact, MANIFOLD_TOUCHING)) touch_begin(world, id, &hit);
  if (hit.speed > metres(world, IMPACT_SPEED)) touch_report(world, id, EVENT_IMPACT, &hit);
}

// Applies the bumps to the velocity and to what was bumped, and lists one hit for each pair of parts.
static Vec take_bumps(const Slide *slide, Vec velocity, Vec carried, bool on_foot, float dt) {
  World *world = slide->world;
  Scratch *scratch = &world->scratch;
  bool is_mover = body_at(world, slide->body)->def.type == BODY_MOVER;
  float strength = is_mover ? mover_push_force(world, slide->body) * dt : 0,
        mass = body_acting_mass(body_at(world, slide->body));
  Vec wish = velocity;
  scratch->hits.count = 0;
  for (const Bump *bump = slide->bumps; bump < slide->bumps + slide->count; bump++) {
    Hit hit = hit_of_bump(world, bump, bump->is_ground && on_foot ? carried : vec_add(velocity, carried));
    if (shape_at(world, bump->other)->flags & SHAPE_DYNAMIC && !bump->is_ground)
      push_aside(world, bump, vec_add(velocity, carried), &strength);
    Vec after = lose_in_crease(slide, bump, wish, lose_velocity(slide, bump, velocity, carried, on_foot));
    hit.impulse = mass * max_of(vec_dot(vec_sub(after, velocity), bump->normal), 0);
    velocity = after;
    if (is_mover) report_bump(world, bump, hit);
    bool is_new = true;
    for (int32_t i = 0; i < scratch->hits.count; i++)
      is_new &= scratch->hits.at[i].parts[0] != hit.parts[0] || scratch->hits.at[i].parts[1] != hit.parts[1];
    if (is_new) array_push(&world->memory, scratch->hits, hit);
  }
  return velocity;
}

static const Bump *last_ground(const Slide *slide, int from) {
  for (int i = slide->count - 1; i >= from; i--) {
    if (slide->bumps[i].is_ground) return &slide->bumps[i];
  }
  return NULL;
}

static void stand_on(const Slide *slide, Footing *footing, const Bump *ground) {
  const World *world = slide->world;
  Id part = shape_at(world, ground->other)->part;
  footing->ground = part_ref(world, part);
  footing->normal = slide_ground_normal(slide, ground);
  footing->point = ground->point;
  footing->ground_velocity = surface_velocity(world, part, ground->point, footing->normal);
}

// Follows the ground down, if it is within `distance`. A round foot may first have to slip off an edge.
static const Bump *find_ground(Slide *slide, float distance) {
  Slide trial = *slide;
  const Bump *bump = slide_cast(&trial, vec_scale(slide->up, -distance));
  float radius = bump ? shape_at(slide->world, bump->shape)->hull.radius : 0;
  if (bump && radius > 0 && !bump->is_ground) {
    Vec outward = vec_flatten(bump->normal, slide->up);
    float left = distance * (1 - trial.travelled);
    slide_cast(&trial,
               vec_scale(vec_unit(outward), radius * (1 - vec_length(outward)) + metres(slide->world, SLOP / 5)));
    trial.count = slide->count;
    bump = slide_cast(&trial, vec_scale(slide->up, -left));
  }
  if (!bump || !bump->is_ground) return NULL;
  *slide = trial;
  return &slide->bumps[slide->count - 1];
}

// A crate that is being pushed keeps just ahead, and would be lost and met again in turn.
static void keep_pushing(Slide *slide, Vec delta) {
  Slide trial = *slide;
  const Bump *bump = slide_cast(&trial, vec_scale(vec_unit(delta), metres(slide->world, SLOP)));
  if (!bump || bump->is_ground || !(shape_at(slide->world, bump->other)->flags & SHAPE_DYNAMIC)) return;
  trial.origin = slide->origin;
  *slide = trial;
}

static bool has_pushed(const Slide *slide) {
  for (const Bump *bump = slide->bumps; bump < slide->bumps + slide->count; bump++) {
    if (!bump->is_ground && shape_at(slide->world, bump->other)->flags & SHAPE_DYNAMIC) return true;
  }
  return false;
}

// Carried by how the ground really moved under its feet, and by its belt.
static void ride(Slide *slide, const Footing *footing) {
  const World *world = slide->world;
  const Part *part = part_at(world, footing->ground.id);
  const BodyState *ground = state_at(world, part->body);
  Pose before = body_pose_at(ground, 0);
  Vec arm = vec_sub(footing->point, before.center);
  Vec shift = vec_add(ground->move.linear, vec_sub(rot_apply(ground->rotation, rot_undo(before.rotation, arm)), arm));
  if (spin_size(ground->move.angular) == 0) shift = ground->move.linear;
  Spin belt = part_belt(world, footing->ground.id);
  slide->unseen = part->body;
  slide_along(slide, shift, false);
  slide->unseen = 0;
  if (spin_size(belt) != 0) slide_along(slide, vec_scale(belt_velocity(belt, footing->normal), world->dt), true);
  slide->progress = 0;
}

// The last step took a force written in Lua to be constant, and it has turned out to change. Making up for that
// keeps the energy of a spring.
static void correct_for_change(World *world, Id id) {
  BodyState *state = state_at(world, id);
  const Motion *last = &world->state.last_standing.at[id];
  if (!state->standing.makers || state->standing.makers != last->makers) return;
  Vec change = vec_sub(state->standing.linear, last->linear);
  change = vec_scale(change, world->dt / 2 / body_acting_mass(body_at(world, id)));
  change = vec_min(vec_max(change, vec_all(-1e15F)), vec_all(1e15F));
  state->velocity.linear = vec_limit(vec_add(state->velocity.linear, change), state->max_speed);
}

static Vec accelerate(World *world, Id id) {
  BodyState *state = state_at(world, id);
  Vec force = vec_add(state->force.linear, state->standing.linear);
  Vec acceleration = vec_along(vec_scale(force, 1 / body_acting_mass(body_at(world, id))),
                               world->state.settings.gravity, state->force.gravity);
  state->force = (Motion){.gravity = state->force.gravity};
  state->standing = (Motion){0};
  double slowing = (double)state->drag * world->dt, kept = formula_apply(OP_EXP, -slowing, 0, 0);
  Vec gain = vec_scale(acceleration, (float)(world->dt * (slowing > 1e-9 ? (1 - kept) / slowing : 1)));
  gain = vec_min(vec_max(gain, vec_all(-1e15F)), vec_all(1e15F));
  return vec_limit(vec_along(gain, state->velocity.linear, (float)kept), state->max_speed);
}

// On landing, only the part of the ground's speed that the mover shares stops being its own.
static Vec velocity_on_landing(Vec velocity, Vec ground_velocity, Vec up) {
  Vec level = vec_flatten(ground_velocity, up);
  return vec_flatten(
      vec_along(velocity, level, -clamp_to(vec_dot(velocity, level) * inverse_or_zero(vec_dot(level, level)), 0, 1)),
      up);
}

static void lean_on_ground(World *world, Id id, const Footing *footing) {
  Id ground = part_at(world, footing->ground.id)->body;
  BodyState *state = state_at(world, ground);
  if (!state->slot || state->inverse_mass == 0) return;
  Vec weight = vec_scale(world->state.settings.gravity,
                         state_at(world, id)->force.gravity * body_acting_mass(body_at(world, id)));
  weight = vec_limit(weight, mover_push_force(world, id));
  state->force.linear = vec_add(state->force.linear, weight);
  state->force.angular = spin_add(state->force.angular, vec_cross(vec_sub(footing->point, state->center), weight));
}

static void arrive(World *world, const Slide *slide) {
  BodyState *state = state_at(world, slide->body);
  Vec shift = vec_sub(slide->origin, state->origin);
  if (vec_length(shift) > metres(world, 4 * TOUCH)) body_disturb(world, slide->body);
  body_place(world, slide->body, slide->origin, state->angle);
  state->move.linear = shift;
  broad_check_leash(world, slide->body);
  if (!box_holds(world->state.settings.bounds, box_at(state->origin)))
    array_push(&world->memory, world->scratch.escaped, slide->body);
}

static void step_mover(World *world, Id id) {
  broad_settle(world);
  Slide slide = slide_begin(world, id);
  BodyState *state = state_at(world, id);
  Footing footing = *mover_footing(world, id);
  Motion standing = state->standing;
  correct_for_change(world, id);
  Vec before = state->velocity.linear, velocity = accelerate(world, id), carried = footing.ground_velocity;
  bool stood = part_is_live(world, footing.ground) && !vec_is_zero(slide.up);
  bool stays_down = stood && vec_dot(vec_add(before, velocity), slide.up) <= 0;
  if (stays_down) {
    ride(&slide, &footing);
  } else {
    before = vec_add(before, carried);
    velocity = vec_add(velocity, carried);
    carried = vec_all(0);
  }
  slide.unseen = stays_down ? part_at(world, footing.ground.id)->body : 0;
  bool was_pushing = footing.is_pushing, keeps_ahead = world->state.awake_kinematics == 0 || slide_give_way(&slide);
  slide.unseen = 0;
  footing = (Footing){.crushed = !slide_free(&slide) || !keeps_ahead};

  // The mean of the two velocities makes a jump an exact parabola.
  Vec delta = vec_scale(vec_add(before, velocity), world->dt / 2);
  const Bump *ground = NULL;
  if (stays_down) {
    slide_along(&slide, vec_flatten(delta, slide.up), true);
    if (was_pushing && !has_pushed(&slide)) keep_pushing(&slide, vec_flatten(delta, slide.up));
    ground = find_ground(&slide, mover_snap(world, id) + metres(world, SLOP));
    delta = vec_scale(slide.up, vec_dot(delta, slide.up));
  }
  if (!ground) {
    int from = stays_down ? slide.count : 0;
    slide_along(&slide, delta, false);
    if (was_pushing && !has_pushed(&slide)) keep_pushing(&slide, delta);
    if (last_ground(&slide, from) && vec_dot(velocity, slide.up) <= 0)
      ground = find_ground(&slide, mover_snap(world, id) + metres(world, SLOP));
  }
  footing.is_pushing = has_pushed(&slide);
  velocity = take_bumps(&slide, velocity, carried, stays_down, world->dt);
  if (ground) {
    stand_on(&slide, &footing, ground);
    velocity =
        stays_down ? vec_flatten(velocity, slide.up) : velocity_on_landing(velocity, footing.ground_velocity, slide.up);
    lean_on_ground(world, id, &footing);
  } else {
    velocity = vec_add(velocity, carried);
  }
  *mover_footing(world, id) = footing;
  state->velocity.linear = vec_limit(velocity, state->max_speed);
  arrive(world, &slide);
  world->state.last_standing.at[id] = standing;
}

void movers_begin(World *world) {
  for (int32_t i = 0; i < world->state.movers.count; i++) {
    BodyState *state = state_at(world, world->state.movers.at[i]);
    state->start_velocity = state->velocity;
    state->move = (Motion){0};
  }
}

void movers_step(World *world) {
  for (int32_t i = 0; i < world->state.movers.count; i++) step_mover(world, world->state.movers.at[i]);
}

void body_move(World *world, Id id, Vec delta) {
  broad_settle(world);
  Slide slide = slide_begin(world, id);
  bool stood = body_at(world, id)->def.type == BODY_MOVER && part_is_live(world, mover_footing(world, id)->ground);
  bool is_free = slide_free(&slide);
  slide_along(&slide, delta, false);
  body_teleport(world, id, slide.origin, state_at(world, id)->angle);
  Vec velocity =
      take_bumps(&slide, state_at(world, id)->velocity.linear, vec_all(0), false, (float)world->state.settings.dt);
  body_set_velocity(world, id, velocity, state_at(world, id)->velocity.angular);
  if (body_at(world, id)->def.type != BODY_MOVER) return;
  Footing *footing = mover_footing(world, id);
  const Bump *ground = last_ground(&slide, 0);
  // One that stood keeps its footing as it would in a step, unless it was lifted.
  bool was_lifted = vec_dot(delta, slide.up) > metres(world, SLOP);
  if (ground || stood) ground = find_ground(&slide, metres(world, SLOP) + (was_lifted ? 0 : mover_snap(world, id)));
  *footing = (Footing){.crushed = !is_free};
  if (ground) stand_on(&slide, footing, ground);
}
