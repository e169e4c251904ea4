// Keeps curvature from making energy. In smooth motion the biased pass puts back what the rigid pass before it took out
// by turning the velocities. Where a mechanism snaps taut within a substep, meeting the curvature can take far more.
#pragma once

#include "generic/direct/rows.h"

#define ENERGY_GROWTH 1.3F // the most that may be put back, over what was taken out

LANES_INLINE bool row_is_rigid(RowDef def) { return (def.kind == ROW_HOLD && !def.is_capped) || row_is_one_sided(def); }

static void note_start_rates(const System *system) {
  for (int32_t k = 0; k < system->pattern->row_count; k++) {
    if (row_is_rigid(system->pattern->rows[k].def)) system->rows[k].start_rate = row_rate(system, k);
  }
}

// An impulse does work at the mean of its row's rates before and after. After the rigid pass that rate is zero.
static void note_projected_energy(const Mechanisms *all) {
  const System *system = &all->system;
  Lanes work = splat(0);
  for (int32_t k = 0; k < system->pattern->row_count; k++) {
    const Row *row = &system->rows[k];
    if (row_is_rigid(system->pattern->rows[k].def)) work += (row->impulse - row->reference) * row->start_rate;
  }
  all->summary->projected_energy = lanes_max(-0.5F * work, splat(0));
}

// Scales the curvatures down to what the energy allows, and returns the lanes in which it had to.
static Mask limit_curvatures(const Mechanisms *all) {
  const System *system = &all->system;
  Lanes spare = 2 * ENERGY_GROWTH * all->summary->projected_energy, wanted = splat(0);
  for (int32_t k = 0; k < system->pattern->row_count; k++) {
    const Row *row = &system->rows[k];
    if (!row_is_rigid(system->pattern->rows[k].def)) continue;
    spare -= row->impulse * row->start_rate;
    wanted -= row->impulse * row->curvature;
  }
  Mask is_over = positive(wanted) & less(spare, wanted);
  if (!any(is_over)) return is_over;
  Lanes share = choose(is_over, lanes_max(spare, splat(0)) * lanes_inverse_or_zero(wanted), splat(1));
  for (int32_t k = 0; k < system->pattern->row_count; k++) system->rows[k].curvature *= share;
  return is_over;
}
