// The linear system of a mechanism: (J M^-1 J^T + G) x = r, where G holds each row's compliance. It is factored as
// L D L^T in doubles, since a mass ratio of 10^4 on a long lever leaves a float no digits.
#pragma once

#if LANES == 1
typedef double Wides;
#define widen(lanes) ((double)(lanes))
#define narrow(wides) ((float)(wides))
#else
typedef double Wides __attribute__((vector_size(8 * LANES), aligned(4 * LANES), may_alias));
#define widen(lanes) __builtin_convertvector(lanes, Wides)
#define narrow(wides) __builtin_convertvector(wides, Lanes)
#endif

// A body of a mechanism.
typedef struct {
  Velocities velocity;
  Wides impulse[DOF]; // summed here, because the large impulses at a light link's two ends nearly cancel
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

static void system_assemble(const System *system) {
  const Pattern *pattern = system->pattern;
  for (int32_t k = 0; k < pattern->row_count; k++) {
    const PatternRow *shape = &pattern->rows[k];
    const Jacobians *jacobian = &system->rows[k].coordinate.jacobian;
    Wides response[2][DOF], diagonal = widen(splat(0));
    FOR_ENDS(end) {
      const Link *link = &system->links[shape->ends[end]];
      FOR_AXES(i) {
        response[end][i] = widen(link->inverse_mass) * widen(jacobian->linear[i]);
        diagonal += response[end][i] * widen(jacobian->linear[i]);
      }
      FOR_SPINS(i) {
        Wides sum = widen(splat(0));
        FOR_SPINS(j) sum += widen(link->inverse_inertia[i][j]) * widen(jacobian->angular[end][j]);
        response[end][DIM + i] = sum * widen(link->spin_scale);
        diagonal += response[end][DIM + i] * widen(jacobian->angular[end][i]);
      }
    }
    system->rows[k].diagonal = diagonal;
    for (int32_t e = shape->first_entry; e < shape->first_entry + shape->entry_count; e++) {
      const Jacobians *other = &system->rows[pattern->entries[e].column].coordinate.jacobian;
      Wides coupling = widen(splat(0));
      FOR_EACH_BIT(pair, pattern->entries[e].shared) {
        const Wides *own = response[pair >> 1];
        Wides sum = widen(splat(0));
        FOR_AXES(i) sum += own[i] * widen(other->linear[i]);
        FOR_SPINS(i) sum += own[DIM + i] * widen(other->angular[pair & 1][i]);
        coupling += pair >> 1 == (pair & 1) ? sum : -sum;
      }
      system->entries[e].coupling = coupling;
    }
  }
}

#define LEAST_COMPLIANCE 1e-12 // of a row's diagonal, so that redundant rows never give a pivot of zero

// Rows before `first` keep their factors. An inactive row gets an inverse pivot of zero, which takes it out of the
// system. Between calls every `unknown` is zero, so they serve as the dense row being eliminated.
static void system_factor(const System *system, int32_t first) {
  const Pattern *pattern = system->pattern;
  const PatternEntry *places = pattern->entries;
  Row *rows = system->rows;
  Entry *entries = system->entries;
  for (int32_t k = first; k < pattern->row_count; k++) {
    int32_t begin = pattern->rows[k].first_entry, end = begin + pattern->rows[k].entry_count;
    Wides pivot = rows[k].diagonal * (1 + LEAST_COMPLIANCE) + widen(rows[k].compliance);
    for (int32_t e = begin; e < end; e++) {
      int32_t j = places[e].column;
      Wides value = entries[e].coupling;
      for (int32_t f = pattern->rows[j].first_entry, last = f + pattern->rows[j].entry_count; f < last; f++)
        value -= entries[f].factor * rows[places[f].column].unknown;
      rows[j].unknown = value;
      entries[e].factor = value * rows[j].inverse_pivot;
      pivot -= value * entries[e].factor;
    }
    for (int32_t e = begin; e < end; e++) rows[places[e].column].unknown = widen(splat(0));
    rows[k].inverse_pivot = widen(only(rows[k].is_active, splat(1))) / (pivot + DBL_MIN);
  }
}

LANES_INLINE void link_take_impulse(Link *link) {
  FOR_AXES(i) link->velocity.linear[i] += link->inverse_mass * narrow(link->impulse[i]);
  FOR_SPINS(i) {
    Wides sum = widen(splat(0));
    FOR_SPINS(j) sum += widen(link->inverse_inertia[i][j]) * link->impulse[DIM + j];
    link->velocity.angular[i] += link->spin_scale * narrow(sum);
  }
  UNROLLED for (int i = 0; i < DOF; i++) link->impulse[i] = widen(splat(0));
}

// Adds a row's `unknown` to its impulse and to its links' sums, and clears it.
LANES_INLINE void row_give_impulse(const System *system, int32_t k) {
  Row *row = &system->rows[k];
  const int32_t *ends = system->pattern->rows[k].ends;
  Wides change = row->unknown, *base = system->links[ends[0]].impulse, *tip = system->links[ends[1]].impulse;
  FOR_AXES(i) {
    Wides linear = change * widen(row->coordinate.jacobian.linear[i]);
    base[i] -= linear;
    tip[i] += linear;
  }
  FOR_SPINS(i) {
    base[DIM + i] -= change * widen(row->coordinate.jacobian.angular[0][i]);
    tip[DIM + i] += change * widen(row->coordinate.jacobian.angular[1][i]);
  }
  row->impulse += narrow(change);
  row->unknown = widen(splat(0));
}

static void row_set_impulse(const System *system, int32_t k, Lanes impulse) {
  Row *row = &system->rows[k];
  row->unknown = widen(impulse) - widen(row->impulse);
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
      value -= system->entries[e].factor * rows[places[e].column].unknown;
    rows[k].unknown = value;
  }
  for (int32_t k = 0; k < pattern->row_count; k++) rows[k].unknown *= rows[k].inverse_pivot;
  for (int32_t k = pattern->row_count - 1; k >= 0; k--) {
    if (!any(rows[k].is_active)) continue;
    Wides value = rows[k].unknown;
    for (int32_t e = pattern->rows[k].first_entry, end = e + pattern->rows[k].entry_count; e < end; e++)
      rows[places[e].column].unknown -= system->entries[e].factor * value;
    row_give_impulse(system, k);
  }
  for (int32_t i = 0; i < pattern->dynamic_count; i++) link_take_impulse(&system->links[i]);
}
