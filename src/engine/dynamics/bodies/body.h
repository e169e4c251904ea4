// Making, changing and pushing bodies.
#pragma once

#include "engine/dynamics/bodies/mass.h"
#include "engine/dynamics/bodies/pose.h"

INTERNAL BodyDef body_def_default(void);
// A body needs a root part before anything else is done with it.
INTERNAL Id body_create(World *world, const BodyDef *def, Vec origin, Angle angle, bool awake);
INTERNAL void body_destroy(World *world, Id body);
INTERNAL void body_set_def(World *world, Id body, const BodyDef *def);
INTERNAL void body_teleport(World *world, Id body, Vec origin, Angle angle);
INTERNAL void body_set_velocity(World *world, Id body, Vec linear, Spin angular);
INTERNAL void body_apply_force(World *world, Id body, Vec force, Spin torque);
INTERNAL void body_apply_impulse(World *world, Id body, Vec impulse, Spin angular);
static inline bool body_has_many_shapes(const World *world, Id body) {
  const List *shapes = &body_at(world, body)->shapes;
  return shapes->first != shapes->last;
}

// For a loop over bodies that reads each one's first shape.
static inline void prefetch_shapes_ahead(const World *world, const Ids *bodies, int32_t index) {
  if (index + 8 >= bodies->count) return;
  prefetch(body_at(world, bodies->at[index + 8]), sizeof(Body));
  prefetch(state_at(world, bodies->at[index + 4]), sizeof(BodyState));
  prefetch(shape_at(world, body_at(world, bodies->at[index + 4])->shapes.first), offsetof(Shape, hull));
}

// Movers never sleep, with a slot or without.
static inline bool body_is_active(const World *world, Id body) {
  return state_at(world, body)->slot ||
         (body_at(world, body)->def.type == TOPPLE_MOVER_BODY && body_at(world, body)->def.enabled);
}

// Whether neither body is active. Such a pair is dropped, and is found again when one of them wakes.
static inline bool pair_is_dormant(const World *world, const Id bodies[2]) {
  return !(state_at(world, bodies[0])->slot | state_at(world, bodies[1])->slot) && !body_is_active(world, bodies[0]) &&
         !body_is_active(world, bodies[1]);
}

// The direction against its gravity, or zero if it has none.
INTERNAL Vec mover_up(const World *world, Id body);
// How far its solid shapes extend from its origin.
INTERNAL float mover_extent(const World *world, Id body, Vec direction);
INTERNAL float mover_snap(World *world, Id body);
INTERNAL float mover_push_force(World *world, Id body);
INTERNAL GroundState *mover_ground_state(World *world, Id body);

// The velocity in the world of a point of a body, which for a mover includes its ground's.
INTERNAL Vec body_velocity_with_ground(const World *world, Id body, Vec point);
