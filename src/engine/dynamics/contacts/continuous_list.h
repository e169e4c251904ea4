// Lists the bodies that need continuous collision after the solver.
#pragma once

#include "engine/dynamics/bodies/body.h"
#include "engine/dynamics/contacts/meshes.h"
#include "engine/dynamics/parallel.h"

#define ENCLOSING_SIZE 2.0F // the least ratio of two bodies' extents
static inline bool may_be_hollow(const World *world, Id body) {
  return body_has_many_shapes(world, body) || body_at(world, body)->joints ||
         shape_is_mesh(shape_at(world, body_at(world, body)->shapes.first));
}

static inline bool could_enclose(const World *world, Id host, Id body) {
  return state_at(world, host)->extent >= ENCLOSING_SIZE * state_at(world, body)->extent && may_be_hollow(world, host);
}

// For bodies that may meet in this step. If one could enclose the other, the smaller one's path is checked. Safe on any
// worker.
static inline void enclosure_note_pair(World *world, Id a, Id b, int worker) {
  bool a_is_larger = state_at(world, a)->extent > state_at(world, b)->extent;
  Id host = a_is_larger ? a : b, body = a_is_larger ? b : a;
  if (state_at(world, body)->inverse_mass > 0 && could_enclose(world, host, body) &&
      (state_at(world, a)->slot || state_at(world, b)->slot) && world->state.settings.continuous)
    worker_push(world, world->scratch.workers[worker].enclosed, body);
}

// Adds a body to the list for continuous collision, unless it is there already.
static inline void continuous_add_body(World *world, Id id, Ids *fast_bodies) {
  uint8_t *marks = &world->state.body_marks.at[id];
  if (*marks & MARK_CONTINUOUS || !world->state.settings.continuous) return;
  *marks |= MARK_CONTINUOUS;
  array_push(&world->memory, *fast_bodies, id);
}
