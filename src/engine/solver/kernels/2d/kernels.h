// What the kernels of one instruction set share.
#pragma once

#include "engine/collision/convex/2d/manifold_lanes.h"
#include "engine/solver/kernels/kernels.h"

INTERNAL BatchKernel pins_prepare, pins_warm_start, pins_solve_biased, pins_relax, lines_prepare, lines_warm_start,
    lines_solve_biased, lines_relax;

// One of the two bodies of each constraint in a row.
typedef struct {
  Places slots;
  Lanes mass, inertia; // inverses
} Side;

// From a body's BODY_MASS line.
LANES_INLINE Side side_of(Quads mass) { return (Side){places_of(as_ints(mass.y), sizeof(Motion)), mass.z, mass.w}; }

LANES_INLINE void put_velocities(const Solver *solver, const Side *side, Quads velocities, int worker) {
  Places places = writable_places(solver, &side->slots, side->mass, worker);
  scatter(solver->velocities, &places, (Quads){velocities.x, velocities.y, velocities.z, splat(0)});
}

// Adds a linear impulse and each body's own angular one to `b`, and takes them from `a`.
LANES_INLINE void apply_impulse(const Side *side_a, const Side *side_b, Quads *a, Quads *b, Vecs linear, Lanes on_a,
                                Lanes on_b) {
  a->x -= side_a->mass * linear.x;
  a->y -= side_a->mass * linear.y;
  a->z -= side_a->inertia * on_a;
  b->x += side_b->mass * linear.x;
  b->y += side_b->mass * linear.y;
  b->z += side_b->inertia * on_b;
}
