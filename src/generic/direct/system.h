// The linear system of a mechanism: (J M^-1 J^T + G) x = r, where G holds each row's compliance. It is factored as
// L D L^T in doubles, since a mass ratio of 10^4 on a long lever leaves a float no digits.
#pragma once

#include "base/wides.h"

// A body of a mechanism.
typedef struct {
  Velocities velocity, given; // the second is as this pass found it
  Velocities warm_start;      // what its joints did to it in the last substep, which is being done again
  Wides impulse[DOF];         // summed here, because the large impulses at a light link's two ends nearly cancel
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
  Wides diagonal, inverse_pivot, unknown;
  Mask is_active;
} Row;

typedef struct {
  Wides coupling, factor; // of J M^-1 J^T, and of L
} Entry;

typedef struct {
  const Pattern *pattern;
  Link *links;
  Row *rows;
  Entry *entries;
} System;

LANES_INLINE Lanes row_rate(const System *system, int32_t k) {
  const int32_t *ends = system->pattern->rows[k].ends;
  return jacobians_rate(&system->rows[k].coordinate.jacobian, &system->links[ends[0]].velocity,
                        &system->links[ends[1]].velocity);
}

// How far the row's rate is over the one that it asks for.
LANES_INLINE Lanes row_excess(const System *system, int32_t k) {
  const Row *row = &system->rows[k];
  return (row_rate(system, k) + row->curvature - choose(positive(row->side), row->low, row->high)) +
         row->compliance * (row->impulse - row->reference);
}

// M^-1 J^T for one end of a row. Returns what that adds to the row's own rate.
LANES_INLINE Wides find_response(const Link *link, const Lanes *linear, const Lanes *angular, Wides response[DOF]) {
  Wides own = wides_zero(), inverse_mass = widen(link->inverse_mass), scale = widen(link->spin_scale), lever[SPIN_SIZE];
  FOR_AXES(i) {
    response[i] = wides_mul(inverse_mass, widen(linear[i]));
    own = plus_product(own, response[i], widen(linear[i]));
  }
  FOR_SPINS(i) lever[i] = widen(angular[i]);
  FOR_SPINS(i) {
    Wides sum = wides_mul(widen(link->inverse_inertia[i][0]), lever[0]);
    FOR_SPINS(j) sum = j ? plus_product(sum, widen(link->inverse_inertia[i][j]), lever[j]) : sum;
    response[DIM + i] = wides_mul(sum, scale);
    own = plus_product(own, response[DIM + i], lever[i]);
  }
  return own;
}

static void system_assemble(const System *system) {
  const Pattern *pattern = system->pattern;
  for (int32_t k = 0; k < pattern->row_count; k++) {
    const PatternRow *shape = &pattern->rows[k];
    Row *row = &system->rows[k];
    const Jacobians *jacobian = &row->coordinate.jacobian;
    Wides response[2][DOF], diagonal = wides_zero();
    FOR_ENDS(end) {
      diagonal = wides_add(diagonal, find_response(&system->links[shape->ends[end]], jacobian->linear,
                                                   jacobian->angular[end], response[end]));
    }
    row->diagonal = diagonal;
    row->yield = narrow(diagonal);
    for (int32_t e = shape->first_entry; e < shape->first_entry + shape->entry_count; e++) {
      const Jacobians *other = &system->rows[pattern->entries[e].column].coordinate.jacobian;
      Wides coupling = wides_zero();
      FOR_EACH_BIT(pair, pattern->entries[e].shared) {
        const Wides *own = response[pair >> 1];
        Wides sum = wides_mul(own[DIM], widen(other->angular[pair & 1][0]));
        FOR_AXES(i) sum = plus_product(sum, own[i], widen(other->linear[i]));
        FOR_SPINS(i) sum = i ? plus_product(sum, own[DIM + i], widen(other->angular[pair & 1][i])) : sum;
        coupling = pair >> 1 == (pair & 1) ? wides_add(coupling, sum) : wides_sub(coupling, sum);
      }
      system->entries[e].coupling = coupling;
    }
  }
}

#define LEAST_COMPLIANCE 1e-12F // of a row's diagonal, so that redundant rows never give a pivot of zero

// Rows before `first` keep their factors. An inactive row gets an inverse pivot of zero, which takes it out of the
// system. Between calls every `unknown` is zero, so they serve as the dense row being eliminated.
static void system_factor(const System *system, int32_t first) {
  const Pattern *pattern = system->pattern;
  const PatternEntry *places = pattern->entries;
  Row *rows = system->rows;
  Entry *entries = system->entries;
  for (int32_t k = first; k < pattern->row_count; k++) {
    int32_t begin = pattern->rows[k].first_entry, end = begin + pattern->rows[k].entry_count;
    Wides pivot = wides_add(rows[k].diagonal, widen(rows[k].compliance + (LEAST_COMPLIANCE * rows[k].yield + FLT_MIN)));
    for (int32_t e = begin; e < end; e++) {
      int32_t j = places[e].column;
      Wides value = entries[e].coupling;
      for (int32_t f = pattern->rows[j].first_entry, last = f + pattern->rows[j].entry_count; f < last; f++)
        value = less_product(value, entries[f].factor, rows[places[f].column].unknown);
      rows[j].unknown = value;
      Wides factor = entries[e].factor = wides_mul(value, rows[j].inverse_pivot);
      pivot = less_product(pivot, value, factor);
    }
    for (int32_t e = begin; e < end; e++) rows[places[e].column].unknown = wides_zero();
    rows[k].inverse_pivot = wides_div(widen(only(rows[k].is_active, splat(1))), pivot);
  }
}

LANES_INLINE void link_take_impulse(Link *link) {
  FOR_AXES(i) link->velocity.linear[i] += link->inverse_mass * narrow(link->impulse[i]);
  FOR_SPINS(i) {
    Wides sum = wides_zero();
    FOR_SPINS(j) sum = plus_product(sum, widen(link->inverse_inertia[i][j]), link->impulse[DIM + j]);
    link->velocity.angular[i] += link->spin_scale * narrow(sum);
  }
  UNROLLED for (int i = 0; i < DOF; i++) link->impulse[i] = wides_zero();
}

// Adds a row's `unknown` to its impulse and to its links' sums, and clears it.
LANES_INLINE void row_give_impulse(const System *system, int32_t k) {
  Row *row = &system->rows[k];
  const int32_t *ends = system->pattern->rows[k].ends;
  Wides change = row->unknown, *base = system->links[ends[0]].impulse, *tip = system->links[ends[1]].impulse;
  FOR_AXES(i) {
    Wides linear = wides_mul(change, widen(row->coordinate.jacobian.linear[i]));
    base[i] = wides_sub(base[i], linear);
    tip[i] = wides_add(tip[i], linear);
  }
  FOR_SPINS(i) {
    base[DIM + i] = less_product(base[DIM + i], change, widen(row->coordinate.jacobian.angular[0][i]));
    tip[DIM + i] = plus_product(tip[DIM + i], change, widen(row->coordinate.jacobian.angular[1][i]));
  }
  row->impulse += narrow(change);
  row->unknown = wides_zero();
}

static void row_set_impulse(const System *system, int32_t k, Lanes impulse) {
  Row *row = &system->rows[k];
  row->unknown = wides_sub(widen(impulse), widen(row->impulse));
  row_give_impulse(system, k);
  row->impulse = impulse;
  FOR_ENDS(end) link_take_impulse(&system->links[system->pattern->rows[k].ends[end]]);
}

// Meets every active row, in the given lanes. The others do not change by a bit.
static void system_solve(const System *system, Mask lanes) {
  const Pattern *pattern = system->pattern;
  const PatternEntry *places = pattern->entries;
  Row *rows = system->rows;
  for (int32_t k = 0; k < pattern->row_count; k++) {
    if (!any(rows[k].is_active)) continue;
    Wides value = widen(only(lanes & rows[k].is_active, -row_excess(system, k)));
    for (int32_t e = pattern->rows[k].first_entry, end = e + pattern->rows[k].entry_count; e < end; e++)
      value = less_product(value, system->entries[e].factor, rows[places[e].column].unknown);
    rows[k].unknown = value;
  }
  for (int32_t k = 0; k < pattern->row_count; k++) rows[k].unknown = wides_mul(rows[k].unknown, rows[k].inverse_pivot);
  for (int32_t k = pattern->row_count - 1; k >= 0; k--) {
    if (!any(rows[k].is_active)) continue;
    Wides value = rows[k].unknown;
    for (int32_t e = pattern->rows[k].first_entry, end = e + pattern->rows[k].entry_count; e < end; e++)
      rows[places[e].column].unknown = less_product(rows[places[e].column].unknown, system->entries[e].factor, value);
    row_give_impulse(system, k);
  }
  for (int32_t i = 0; i < pattern->dynamic_count; i++) link_take_impulse(&system->links[i]);
}
