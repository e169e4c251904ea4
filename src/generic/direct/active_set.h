// Limits, motors and friction make the system a complementarity problem, which block principal pivoting solves: solve
// for the active rows, switch every row that is then wrong, and solve again.
#pragma once

#include "generic/direct/system.h"

// A row that is wrong by less than this in a substep waits until the system is next factored anyway.
#define LINEAR_LEEWAY TOUCH // metres
#define ANGULAR_LEEWAY 4e-3F
#define STRENGTH_LEEWAY 1e-3F // of a bound

// Switching rows together can cycle, so later rounds switch one at a time (Murty's rule). That can be slow, so the last
// only release limits and only activate motors, which must end.
enum { BLOCK_ROUNDS = 6, FREE_ROUNDS = 20, MAX_ROUNDS = 32 };

LANES_INLINE bool row_is_one_sided(RowDef def) { return def.kind == ROW_LIMIT || def.kind == ROW_CONE; }
LANES_INLINE bool row_is_bounded(RowDef def) { return def.kind == ROW_MOTOR || def.is_capped; }
LANES_INLINE Lanes sign_of(Lanes value) { return choose(less(value, splat(0)), splat(-1), splat(1)); }

// Returns the lanes in which the row should be activated, and gives it the side for that.
LANES_INLINE Mask row_is_needed(const System *system, int32_t k, Mask idle, Lanes tolerance) {
  Row *row = &system->rows[k];
  if (!row_is_one_sided(system->pattern->rows[k].def))
    return idle & positive(row->bound) & less(tolerance, row->side * row_excess(system, k));
  Lanes rate = row_rate(system, k) + row->curvature;
  Mask under = idle & less(rate, row->low - tolerance), over = idle & less(row->high + tolerance, rate);
  row->side = choose(under, splat(1), choose(over, splat(-1), row->side));
  return under | over;
}

LANES_INLINE Mask row_is_overdrawn(const Row *row, RowDef def, Lanes tolerance) {
  if (row_is_one_sided(def)) return less(row->side * row->impulse * row->yield, -tolerance);
  return less(row->bound * (1 + STRENGTH_LEEWAY), lanes_abs(row->impulse));
}

// Returns the lanes in which a row was switched. The tolerances are rates,
// along an axis and about one.
static Mask switch_rows(const System *system, Mask lanes, int round, const float tolerances[2]) {
  const Pattern *pattern = system->pattern;
  Mask switched = ~every_lane();
  bool is_free = round < FREE_ROUNDS;
  for (int32_t k = pattern->row_count - 1; k >= 0; k--) {
    RowDef def = pattern->rows[k].def;
    Row *row = &system->rows[k];
    row->is_switched = false;
    if (!row_is_one_sided(def) && !row_is_bounded(def)) continue;
    Lanes tolerance = splat(tolerances[def.coordinate >= DIM]);
    Mask idle = lanes & ~row->is_active, flips = ~every_lane();
    if (is_free || row_is_one_sided(def)) flips = lanes & row->is_active & row_is_overdrawn(row, def, tolerance);
    if (row_is_bounded(def)) row->side = choose(flips, sign_of(row->impulse), row->side);
    if (any(idle) && (is_free || row_is_bounded(def))) flips |= row_is_needed(system, k, idle, tolerance);
    row->is_active ^= flips;
    switched |= flips;
    row->is_switched = any(flips);
    if (is_free && round >= BLOCK_ROUNDS) lanes &= ~flips;
  }
  return switched;
}

// Gives each inactive row the impulse that goes with that.
static void apply_inactive_rows(const System *system, Mask lanes) {
  for (int32_t k = 0; k < system->pattern->row_count; k++) {
    RowDef def = system->pattern->rows[k].def;
    if (!row_is_one_sided(def) && !row_is_bounded(def)) continue;
    Row *row = &system->rows[k];
    Lanes impulse = choose(lanes & ~row->is_active, row->side * row->bound, row->impulse);
    if (any(positive(lanes_abs(impulse - row->impulse)))) row_set_impulse(system, k, impulse);
  }
}

static void save_start(const System *system) {
  for (int32_t i = 0; i < system->pattern->dynamic_count; i++) system->links[i].saved = system->links[i].velocity;
  for (int32_t k = 0; k < system->pattern->row_count; k++) system->rows[k].saved = system->rows[k].impulse;
}

static void restore_start(const System *system, Mask lanes) {
  for (Link *link = system->links; link < system->links + system->pattern->dynamic_count; link++)
    link->velocity = velocities_choose(lanes, &link->saved, &link->velocity);
  for (Row *row = system->rows; row < system->rows + system->pattern->row_count; row++)
    row->impulse = choose(lanes, row->saved, row->impulse);
}

// The system must be factored for its active rows, and is left so. Wrong rows may contradict each other with impulses
// so large that undoing them would leave only rounding, so each round starts again, unless no rows can be redundant.
static void solve_active_set(const System *system, Mask lanes, const Solver *solver) {
  const float tolerances[2] = {LINEAR_LEEWAY * solver->meter / solver->least_substep,
                               ANGULAR_LEEWAY / solver->least_substep};
  bool restarts = !system->pattern->is_well_conditioned;
  if (restarts) save_start(system);
  for (int round = 0;; round++) {
    system_solve(system, lanes);
    if (round == MAX_ROUNDS) return;
    lanes = switch_rows(system, lanes, round, tolerances);
    if (!any(lanes)) return;
    if (restarts) restore_start(system, lanes);
    apply_inactive_rows(system, lanes);
    system_refactor(system);
  }
}
