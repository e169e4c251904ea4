// What the kernels of one instruction set share.
#pragma once

#include "engine/collision/convex/3d/manifold_lanes.h"
#include "engine/solver/kernels/kernels.h"

INTERNAL BatchKernel joints_prepare, joints_warm_start, joints_solve_biased, joints_relax;

typedef struct {
  Vecs linear, angular;
} Motions;

LANES_INLINE Vecs gather_vecs(const void *base, const Places *places) { return vecs_in(gather(base, places)); }

LANES_INLINE Motions gather_motions(const void *base, const Places *places) {
  return (Motions){gather_vecs(base, places), gather_vecs((const char *)base + LINE, places)};
}

LANES_INLINE void scatter_motions(void *base, const Places *places, const Motions *motions) {
  scatter(base, places, vecs_with(motions->linear, splat(0)));
  scatter((char *)base + LINE, places, vecs_with(motions->angular, splat(0)));
}

LANES_INLINE void put_vecs(void *base, const Places *places, Vecs v, Lanes w, int count) {
  scatter_first(base, places, vecs_with(v, w), count);
}

LANES_INLINE Vecs cached_impulses(const Solver *solver, Mask sane, Vecs impulse) {
  return vecs_only(sane, vecs_scale(impulse, splat(solver->effort)));
}

// One of the two bodies of each constraint in a row.
typedef struct {
  Places slots;
  Lanes mass; // these are inverses, in the world's axes
  Tensors inertia;
} Side;

LANES_INLINE void load_side(const Solver *solver, const Places *bodies, Side *side) {
  const char *mass = (const char *)solver->states + BODY_MASS;
  Quads first = gather(mass, bodies);
  side->slots = places_of(as_ints(first.x), sizeof(Motion));
  side->mass = first.y;
  side->inertia = tensors_in(first, gather(mass + LINE, bodies));
}

LANES_INLINE void put_velocities(const Solver *solver, const Side *side, const Motions *velocities, int worker) {
  Places places = writable_places(solver, &side->slots, side->mass, worker);
  scatter_motions(solver->velocities, &places, velocities);
}

// An impulse on a second body, and its opposite on a first, with the moment of each about that body's centre.
typedef struct {
  Vecs linear, on_a, on_b;
} Wrench;

LANES_INLINE void apply_angular_impulse(const Side *side_a, const Side *side_b, Motions *a, Motions *b, Vecs on_a,
                                        Vecs on_b) {
  a->angular = vecs_sub(a->angular, tensors_times(&side_a->inertia, on_a));
  b->angular = vecs_add(b->angular, tensors_times(&side_b->inertia, on_b));
}

LANES_INLINE void apply_linear_impulse(const Side *side_a, const Side *side_b, Motions *a, Motions *b, Vecs linear) {
  a->linear = vecs_sub(a->linear, vecs_scale(linear, side_a->mass));
  b->linear = vecs_add(b->linear, vecs_scale(linear, side_b->mass));
}

LANES_INLINE void apply_impulse(const Side *side_a, const Side *side_b, Motions *a, Motions *b, const Wrench *wrench) {
  apply_linear_impulse(side_a, side_b, a, b, wrench->linear);
  apply_angular_impulse(side_a, side_b, a, b, wrench->on_a, wrench->on_b);
}

LANES_INLINE void warm_start(const Solver *solver, const Side *side_a, const Side *side_b, const Wrench *wrench,
                             int worker) {
  Motions a = gather_motions(solver->velocities, &side_a->slots),
          b = gather_motions(solver->velocities, &side_b->slots);
  apply_impulse(side_a, side_b, &a, &b, wrench);
  put_velocities(solver, side_a, &a, worker);
  put_velocities(solver, side_b, &b, worker);
}

// The velocity of the end of b's arm relative to the end of a's.
LANES_INLINE Vecs relative_motion(const Motions *a, Vecs arm_a, const Motions *b, Vecs arm_b) {
  return vecs_add(vecs_sub(b->linear, a->linear),
                  vecs_sub(vecs_cross(b->angular, arm_b), vecs_cross(a->angular, arm_a)));
}
