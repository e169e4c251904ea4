// The first and last passes over awake bodies. A dimension's bodies.c defines the functions declared here.
#pragma once

#include "engine/solver/kernels/kernels.h"

// Each dimension's bodies.c defines these.
static void prefetch_bodies(const Solver *solver, int32_t slot, int32_t end);
static void begin_lanes(const Solver *solver, int32_t slot);
static void end_lanes(const Solver *solver, int32_t slot);

enum { CACHED_BODIES = 1024 }; // up to this many are still cached at the end of the step, and need no prefetch

void bodies_begin(const Solver *solver, int32_t begin, int32_t end) {
  for (int32_t slot = begin; slot < end; slot += LANES) {
    prefetch_bodies(solver, slot, end);
    begin_lanes(solver, slot);
  }
}

void bodies_end(const Solver *solver, int32_t begin, int32_t end) {
  for (int32_t slot = begin; slot < end; slot += LANES) {
    if (solver->slots.count > CACHED_BODIES) prefetch_bodies(solver, slot, end);
    // Contact passes prefetch the next region's bodies. This does it for regions that have no contacts.
    for (int quarter = 0; quarter < 4; quarter++)
      prefetch_upcoming(solver->upcoming_bodies, solver->states, sizeof(BodyState));
    end_lanes(solver, slot);
  }
}
