// A mover's size, settings and ground state. engine/character moves it.
#include "engine/dynamics/bodies/body.h"

#define EARTH_GRAVITY 9.81F

GroundState *mover_ground_state(World *world, Id body) {
  while (world->state.ground_states.count <= body)
    array_push(&world->memory, world->state.ground_states, (GroundState){0});
  return &world->state.ground_states.at[body];
}

Vec mover_up(const World *world, Id id) {
  return vec_unit(vec_scale(world->state.settings.gravity, -state_at(world, id)->force.gravity));
}

float mover_extent(const World *world, Id id, Vec direction) {
  float extent = -FLT_MAX;
  Vec origin = state_at(world, id)->origin;
  FOR_SHAPES_OF_BODY(shape, world, id) {
    if (shape_at(world, shape)->flags & (SHAPE_SENSOR | SHAPE_HIDDEN)) continue;
    Convex convex = shape_convex(world, shape_at(world, shape));
    extent = max_of(extent, convex_extent(&convex, origin, direction));
  }
  return extent > -FLT_MAX ? extent : 0;
}

float mover_snap(World *world, Id id) {
  float snap = body_at(world, id)->def.mover.snap;
  Vec up = world->state.settings.up;
  return snap >= 0 ? snap : (mover_extent(world, id, up) + mover_extent(world, id, vec_neg(up))) / 4;
}

float mover_push_force(World *world, Id id) {
  const Body *body = body_at(world, id);
  return body->def.mover.push_force >= 0 ? body->def.mover.push_force
                                         : 2 * body_acting_mass(body) * metres(world, EARTH_GRAVITY);
}

Vec body_velocity_with_ground(const World *world, Id body, Vec point) {
  const BodyState *state = state_at(world, body);
  Vec velocity = motion_at(&state->velocity, vec_sub(point, state->center));
  bool is_mover = body_at(world, body)->def.type == TOPPLE_MOVER_BODY && body_is_active(world, body);
  return is_mover ? vec_add(velocity, world->state.ground_states.at[body].ground_velocity) : velocity;
}
