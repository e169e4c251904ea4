// The linear system of a mechanism: (J M^-1 J^T + G) x = r, where G holds each row's compliance. It is factored as
// L D L^T in doubles, since a mass ratio of 10^4 on a long lever leaves a float no digits. A mechanism that is well
// conditioned has floats, which are over twice as fast.
#pragma once

#include "base/wides.h"

// A body of a mechanism.
typedef struct {
  Velocities velocity, given; // the second is as this pass found it
  Velocities warm_start;      // what its joints did to it in the last substep, which is being done again
  Velocities pseudo;          // what it moves by in this substep, and does not keep
  Velocities saved;           // while pivoting
  Lanes inverse_mass, inverse_inertia[SPIN_SIZE][SPIN_SIZE];
  Lanes spin_scale; // below 1 while its inertia is raised
  Lanes tension;    // its geometric stiffness over its inertia, times the substep squared
  Lanes lever;      // its longest arm to a joint
  Places slots;
  LinkFrames frames;
  Poses pose, midway;
  Velocities midway_velocity;
} Link;

// While a row is active, its impulse is whatever makes  rate + curvature + compliance (impulse - reference)  equal to
// `low`, or to `high` if its side is negative. While it is not, its impulse is its side times its bound.
typedef struct {
  Coordinates coordinate;
  Lanes impulse, reference, compliance, curvature, low, high, side, bound;
  Lanes start_rate; // as this pass found it
  Lanes yield;      // its diagonal entry, roughly
  Lanes saved;      // its impulse, while pivoting
  Mask is_active;
  bool is_switched; // in some lane, or so is a row that its factors depend on
} Row;

typedef struct {
  const Pattern *pattern;
  Link *links;
  Row *rows;
  void *reals; // the matrices and vectors of ldl.h
} System;

LANES_INLINE Lanes row_rate(const System *system, int32_t k) {
  const PatternRow *shape = &system->pattern->rows[k];
  const Jacobians *jacobian = &system->rows[k].coordinate.jacobian;
  const Velocities *base = &system->links[shape->ends[0]].velocity, *tip = &system->links[shape->ends[1]].velocity;
  if (shape->axis == ANY_AXIS) return jacobians_rate(jacobian, base, tip);
  Lanes rate = splat(0);
  if (shape->axis != NO_AXIS) rate = tip->linear[shape->axis] - base->linear[shape->axis];
  FOR_SPINS(i) rate += jacobian->angular[1][i] * tip->angular[i] - jacobian->angular[0][i] * base->angular[i];
  return rate;
}

// How far the row's rate is over the one that it asks for.
LANES_INLINE Lanes row_excess(const System *system, int32_t k) {
  const Row *row = &system->rows[k];
  return (row_rate(system, k) + row->curvature - choose(positive(row->side), row->low, row->high)) +
         row->compliance * (row->impulse - row->reference);
}

#define Real Lanes
#define OF_REAL(name) lanes_##name
#define LEAST_COMPLIANCE 1e-7F
#include "generic/direct/ldl.h"

#define Real Wides
#define OF_REAL(name) wides_##name
#define LEAST_COMPLIANCE 1e-12F
#include "generic/direct/ldl.h"

#define IN_PRECISION(name, pattern) ((pattern)->is_well_conditioned ? lanes_##name : wides_##name)

static size_t system_reals_size(const Pattern *pattern) { return IN_PRECISION(size, pattern)(pattern); }
static void system_clear(const System *system) { IN_PRECISION(clear, system->pattern)(system); }
static void system_assemble(const System *system) { IN_PRECISION(assemble, system->pattern)(system); }

static void system_factor(const System *system) { IN_PRECISION(factor, system->pattern)(system, true); }

// Only the rows that were switched, and their ancestors in the elimination tree.
static void system_refactor(const System *system) { IN_PRECISION(factor, system->pattern)(system, false); }

// Meets every active row, in the given lanes. The others do not change by a bit.
static void system_solve(const System *system, Mask lanes) { IN_PRECISION(solve, system->pattern)(system, lanes); }

// Changes the links' velocities to match.
static void row_set_impulse(const System *system, int32_t k, Lanes impulse) {
  IN_PRECISION(set_impulse, system->pattern)(system, k, impulse);
}

// Adds the rows' present impulses to the links' velocities.
static void system_warm_start(const System *system) { IN_PRECISION(warm_start, system->pattern)(system); }
