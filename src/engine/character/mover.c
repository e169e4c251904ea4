// A mover's step: it is carried by its ground, freed from overlaps, swept along its way, and set down again.
#include "engine/character/mover.h"
#include "engine/character/slide.h"
#include "engine/dynamics/bodies/body.h"
#include "engine/dynamics/bodies/mass.h"
#include "engine/dynamics/bodies/mover_body.h"
#include "engine/dynamics/bodies/pose.h"
#include "engine/dynamics/broad_phase/broad.h"
#include "engine/dynamics/islands/island.h"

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
  double slowing = (double)state->drag * world->dt, kept = formula_apply(TOPPLE_OP_EXP, -slowing, 0, 0);
  Vec gain = vec_scale(acceleration, (float)(world->dt * (slowing > 1e-9 ? (1 - kept) / slowing : 1)));
  gain = vec_min(vec_max(gain, vec_all(-1e15F)), vec_all(1e15F));
  return vec_limit(vec_along(gain, state->velocity.linear, (float)kept), state->max_speed);
}

static void plan_stride(World *world, Stride *stride) {
  Id id = stride->body;
  BodyState *state = body_state(world, id);
  Footing *footing = mover_footing(world, id);
  state->start_velocity = state->velocity;
  state->move = (Motion){0};
  stride->standing = state->standing;
  stride->stood = part_is_live(world, footing->ground) && !vec_is_zero(mover_up(world, id));
  stride->yields = mover_yields(body_at(world, id));
  correct_for_change(world, id);
  stride->before = state->velocity.linear;
  stride->velocity = accelerate(world, id);
  if (stride->stood) {
    footing->ground_velocity = ride_ground_velocity(world, id, footing);
  } else {
    stride->before = vec_add(stride->before, footing->ground_velocity);
    stride->velocity = vec_add(stride->velocity, footing->ground_velocity);
    footing->ground_velocity = vec_all(0);
  }
  // The mean of the two velocities makes a jump an exact parabola.
  stride->delta = vec_scale(vec_add(stride->before, stride->velocity), world->dt / 2);
}

void movers_begin(World *world) {
  ride_list_movers(world);
  FOR_ITEMS(stride, world->scratch.strides) plan_stride(world, stride);
  FOR_ITEMS(stride, world->scratch.strides) coupling_begin(world, stride);
}

static bool has_pushed(const Slide *slide) {
  for (const Bump *bump = slide->bumps; bump < slide->bumps + slide->count; bump++) {
    if (!bump->is_ground && shape_at(slide->world, bump->other)->flags & SHAPE_DYNAMIC) return true;
  }
  return false;
}

// A crate that is being pushed keeps just ahead, and would be lost and met again in turn.
static void keep_pushing(Slide *slide, Vec delta) {
  if (!mover_footing(slide->world, slide->body)->is_pushing || has_pushed(slide)) return;
  Slide trial = *slide;
  const Bump *bump = slide_cast(&trial, vec_scale(vec_unit(delta), metres(slide->world, SLOP)));
  if (!bump || bump->is_ground || !(shape_at(slide->world, bump->other)->flags & SHAPE_DYNAMIC)) return;
  trial.origin = slide->origin;
  *slide = trial;
}

// Returns whether it is still on the ground.
static bool walk(Slide *slide, Vec delta, Footing *footing) {
  slide_along(slide, delta, true);
  keep_pushing(slide, delta);
  float snap = mover_snap(slide->world, slide->body) + metres(slide->world, SLOP);
  return ground_find(slide, snap, footing) || ground_find_wedge(slide, snap, footing);
}

// Returns whether it came down on the ground, by the bumps from `first` on.
static bool land(Slide *slide, int first, Vec velocity, Footing *footing) {
  World *world = slide->world;
  bool met_ground = false, met_slope = false;
  for (const Bump *bump = slide->bumps + first; bump < slide->bumps + slide->count; bump++) {
    float lift = vec_dot(ride_velocity_at(world, bump_body(world, bump), bump->point), slide->up);
    if (vec_dot(velocity, slide->up) > max_of(lift, 0)) continue;
    met_ground |= bump->is_ground;
    met_slope |= vec_dot(bump->normal, slide->up) > 1e-4F;
  }
  return (met_ground && ground_find(slide, mover_snap(world, slide->body) + metres(world, SLOP), footing)) ||
         (met_slope && ground_find_wedge(slide, 0, footing));
}

// On landing, only the part of the ground's speed that the mover shares stops being its own.
static Vec velocity_on_landing(Vec velocity, Vec ground_velocity, Vec up) {
  Vec level = vec_flatten(ground_velocity, up);
  return vec_flatten(
      vec_along(velocity, level, -clamp_to(vec_dot(velocity, level) * inverse_or_zero(vec_dot(level, level)), 0, 1)),
      up);
}

static void arrive(World *world, const Slide *slide) {
  Id id = slide->body;
  BodyState *state = state_at(world, id);
  Motion move = state->move;
  move.linear = vec_add(move.linear, vec_sub(slide->origin, state->origin));
  if (vec_length(move.linear) + move.sweep > metres(world, 4 * TOUCH)) body_disturb(world, id);
  body_place(world, id, slide->origin, state->angle);
  state->move = move;
  broad_check_leash(world, id);
  if (!box_holds(world->state.settings.bounds, box_at(state->origin)))
    array_push(&world->memory, world->scratch.escaped, id);
}

// Returns false if it is crushed. What it is pushed by counts towards its own move, if that goes the same way.
static bool make_room(Slide *slide, Stride *stride) {
  Vec start = slide->origin;
  bool keeps_ahead = slide->world->state.awake_kinematics == 0 || slide_give_way(slide, stride->ridden);
  bool is_free = slide_free(slide);
  Vec pushed = vec_sub(slide->origin, start), direction = vec_unit(pushed);
  stride->delta =
      vec_along(stride->delta, direction, -clamp_to(vec_dot(stride->delta, direction), 0, vec_length(pushed)));
  return is_free && keeps_ahead;
}

static void step_mover(World *world, Stride *stride) {
  Id id = stride->body;
  broad_settle(world);
  Slide slide = slide_begin(world, id);
  BodyState *state = state_at(world, id);
  Vec velocity = stride->velocity, carried = mover_footing(world, id)->ground_velocity;
  bool stays_down = stride->stood && vec_dot(stride->delta, slide.up) <= 0;
  if (stride->yields && vec_length(stride->delta) > body_at(world, id)->thinnest / 2) slide.shoved = stride->delta;
  slide.carries_riders = true;
  if (stride->stood) ride_on(&slide, stride);
  Footing footing = {.crushed = !make_room(&slide, stride)};

  bool stands = stays_down && walk(&slide, vec_flatten(stride->delta, slide.up), &footing);
  if (!stands) {
    int first = stays_down ? slide.count : 0;
    Vec delta = stays_down ? vec_scale(slide.up, vec_dot(stride->delta, slide.up)) : stride->delta;
    slide.carries_riders = false;
    slide_along(&slide, delta, false);
    keep_pushing(&slide, delta);
    stands = land(&slide, first, vec_add(velocity, carried), &footing);
  }
  footing.is_pushing = has_pushed(&slide);
  Hits *hits = &world->scratch.hits;
  velocity = stays_down ? bumps_apply(&slide, velocity, carried, true, world->dt, hits)
                        : bumps_apply(&slide, vec_add(velocity, carried), vec_all(0), false, world->dt, hits);
  arrive(world, &slide);
  if (stands) {
    footing.ground_velocity = ride_ground_velocity(world, id, &footing);
    velocity =
        stays_down ? vec_flatten(velocity, slide.up) : velocity_on_landing(velocity, footing.ground_velocity, slide.up);
    footing.load = ride_weigh_on_ground(world, id, &footing);
  } else if (stays_down) {
    velocity = vec_add(velocity, carried);
  }
  footing.velocity = state->velocity.linear = vec_limit(velocity, state->max_speed);
  *mover_footing(world, id) = footing;
  world->state.last_standing.at[id] = stride->standing;
}

// All ride before any walks, so that those who share a platform are not in each other's way.
void movers_step(World *world) {
  coupling_resume_contacts(world);
  FOR_ITEMS(stride, world->scratch.strides) coupling_end(world, stride);
  FOR_ITEMS(stride, world->scratch.strides) ride_ground(world, stride);
  FOR_ITEMS(stride, world->scratch.strides) step_mover(world, stride);
}

static void set_down(Slide *slide, float distance, Footing *footing) {
  if (ground_find(slide, distance, footing) || ground_find_wedge(slide, distance, footing))
    footing->ground_velocity = ride_ground_velocity(slide->world, slide->body, footing);
}

void mover_stand(World *world, Id id) {
  broad_settle(world);
  Slide slide = slide_begin(world, id);
  if (!vec_is_zero(slide.up)) set_down(&slide, metres(world, SKIN / LEAST_RISE), mover_footing(world, id));
  mover_footing(world, id)->velocity = state_at(world, id)->velocity.linear;
}

void body_move(World *world, Id id, Vec delta, Hits *hits) {
  broad_settle(world);
  Slide slide = slide_begin(world, id);
  Footing footing = {.crushed = !slide_free(&slide)};
  slide_along(&slide, delta, false);
  body_teleport(world, id, slide.origin, state_at(world, id)->angle);
  Vec velocity = bumps_apply(&slide, state_at(world, id)->velocity.linear, vec_all(0), false,
                             (float)world->state.settings.dt, hits);
  body_set_velocity(world, id, velocity, state_at(world, id)->velocity.angular);
  if (body_at(world, id)->def.type != TOPPLE_MOVER_BODY) return;
  bool is_down = slide.ground;
  for (int i = 0; i < slide.count; i++) is_down |= slide.bumps[i].is_ground;
  // One that stood keeps its footing as it would in a step, unless it was lifted.
  bool was_lifted = vec_dot(delta, slide.up) > metres(world, SLOP);
  if (is_down) set_down(&slide, metres(world, SLOP) + (was_lifted ? 0 : mover_snap(world, id)), &footing);
  footing.velocity = velocity;
  *mover_footing(world, id) = footing;
}
