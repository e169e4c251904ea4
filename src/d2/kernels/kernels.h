// What the kernels of one instruction set share.
#pragma once

#include "d2/manifold_lanes.h"

INTERNAL BodyKernel bodies_begin, bodies_accelerate, bodies_move, bodies_end;
INTERNAL BatchKernel contacts_prepare, contacts_push, contacts_relax;
INTERNAL BatchKernel pins_prepare, pins_push, pins_tighten, pins_relax, lines_prepare, lines_push, lines_tighten,
    lines_relax;

enum { QUARTER_ROW = (LANES + 3) / 4 };

LANES_INLINE Places list_places(const Id *ids, size_t record_size) {
  Places places = places_of(as_ints(load_lanes(ids)), record_size);
  spill(&places);
  return places;
}

LANES_INLINE Places body_places(Lanes ids) {
  Places places = places_of(as_ints(ids), sizeof(BodyState));
  spill(&places);
  return places;
}

// One of the two bodies of each constraint in a row.
typedef struct {
  Places slots;
  Lanes mass, inertia; // inverses
} Side;

// From a body's BODY_MASS line.
LANES_INLINE Side side_of(Quads mass) { return (Side){places_of(as_ints(mass.y), sizeof(Motion)), mass.z, mass.w}; }

// A body that nothing moves may be in many lanes and threads at once, so it must not be written.
LANES_INLINE void put_velocities(const Solver *solver, const Side *side, Quads velocities, int worker) {
  uint32_t sink = (uint32_t)(solver->first_sink + SINK_SPACING * worker) * (uint32_t)sizeof(Motion);
  Places places = {.all = (Offsets)as_ints(choose(positive(side->mass), as_lanes((Ints)side->slots.all),
                                                  as_lanes((Ints){0} + (int32_t)sink)))};
  spill(&places);
  scatter(solver->velocities, &places, velocities);
}

// Adds a linear impulse and each body's own angular one to `b`, and takes them from `a`.
LANES_INLINE void exchange(const Side *side_a, const Side *side_b, Quads *a, Quads *b, Vecs linear, Lanes on_a,
                           Lanes on_b) {
  a->x -= side_a->mass * linear.x;
  a->y -= side_a->mass * linear.y;
  a->z -= side_a->inertia * on_a;
  b->x += side_b->mass * linear.x;
  b->y += side_b->mass * linear.y;
  b->z += side_b->inertia * on_b;
}

LANES_INLINE void tell(uint8_t *news, uint32_t lanes, uint8_t what) { FOR_EACH_BIT(lane, lanes) news[lane] |= what; }

LANES_INLINE void prefetch_upcoming(Upcoming *upcoming, const void *base, size_t record_size) {
  if (!upcoming || upcoming->next >= upcoming->end) return;
  for (int i = 0; i < QUARTER_ROW; i++) {
    const char *record = (const char *)base + (size_t)*upcoming->next++ * record_size;
    for (size_t offset = 0; offset < record_size; offset += 64) __builtin_prefetch(record + offset, 0, 2);
  }
}

// Asks for a record before it is gathered.
LANES_INLINE void prefetch_records(const void *base, const Id *ids, size_t record_size, size_t lines) {
  for (int lane = 0; lane < LANES; lane++) prefetch((const char *)base + (size_t)ids[lane] * record_size, 64 * lines);
}
