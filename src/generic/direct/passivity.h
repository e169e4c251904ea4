// Keeps held rows from making energy. In smooth motion the biased pass puts back what the rigid pass before it took out
// by turning the velocities. Near a singular pose, as when a chain snaps taut, the curvature and the bias can ask for
// far more. The links then move by the excess as a pseudo velocity, which they do not keep (a split impulse).
#pragma once

#include "generic/direct/rows.h"

#define ENERGY_GROWTH 1.3F // the most that may be put back, over what was taken out

LANES_INLINE bool row_is_rigid(RowDef def) { return (def.kind == ROW_HOLD && !def.is_capped) || row_is_one_sided(def); }

// Rates are taken from that of a winch, whose work is its own.
LANES_INLINE Lanes winch_rate_of(const Mechanisms *all, int32_t k) {
  return all->joints[all->system.pattern->rows[k].joint].winch_rate;
}

static void note_start_rates(const Mechanisms *all) {
  const System *system = &all->system;
  for (int32_t k = 0; k < system->pattern->row_count; k++) {
    if (row_is_rigid(system->pattern->rows[k].def))
      system->rows[k].start_rate = row_rate(system, k) - winch_rate_of(all, k);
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

// The lanes in which a limit has done work by pulling. An active limit asks for the speed that closes its gap, so it
// does that if it finds itself with room, as when a twist passes half a turn and is then at its other limit.
static Mask find_working_limits(const Mechanisms *all) {
  const System *system = &all->system;
  Mask working = ~every_lane();
  for (int32_t k = 0; k < system->pattern->row_count; k++) {
    if (!row_is_one_sided(system->pattern->rows[k].def)) continue;
    const Row *row = &system->rows[k];
    Mask pulls = less(row->side * row->impulse, splat(0));
    if (!any(pulls)) continue;
    Lanes end_rate = row_rate(system, k) - winch_rate_of(all, k);
    working |= pulls & positive(row->impulse * (row->start_rate + end_rate));
  }
  return working;
}

// The rate that its bias asks for. A limit with room left only ever takes energy out.
LANES_INLINE Lanes row_bias(const Mechanisms *all, int32_t k) {
  const Row *row = &all->system.rows[k];
  RowDef def = all->system.pattern->rows[k].def;
  Lanes goal = choose(positive(row->side), row->low, row->high) - winch_rate_of(all, k);
  if (row_is_one_sided(def)) return only(row->is_active & positive(goal * row->side), goal);
  return goal;
}

// Scales the curvatures and biases down to what the energy allows, and returns the lanes in which it had to. A bias
// may always do the work that would move the whole mechanism at its rate.
static Mask limit_work(const Mechanisms *all, Mask lanes) {
  const System *system = &all->system;
  const Summary *summary = all->summary;
  Lanes spare = 2 * ENERGY_GROWTH * summary->projected_energy, wanted = splat(0); // both are twice an energy
  for (int32_t k = 0; k < system->pattern->row_count; k++) {
    RowDef def = system->pattern->rows[k].def;
    const Row *row = &system->rows[k];
    if (!row_is_rigid(def)) continue;
    Lanes bias = row_bias(all, k), mass = *(def.coordinate < DIM ? &summary->mass : &summary->inertia);
    spare += mass * bias * bias - row->impulse * (row->start_rate - row->compliance * row->impulse);
    wanted += row->impulse * (bias - row->curvature);
  }
  Mask is_over = lanes & positive(wanted) & less(spare, wanted);
  if (!any(is_over)) return is_over;
  Lanes cut = only(is_over, 1.0F - lanes_max(spare, splat(0)) * lanes_inverse_or_zero(wanted));
  for (int32_t k = 0; k < system->pattern->row_count; k++) {
    RowDef def = system->pattern->rows[k].def;
    Row *row = &system->rows[k];
    if (!row_is_rigid(def)) continue;
    Lanes bias = row_bias(all, k);
    row->curvature -= cut * row->curvature;
    row->low -= cut * bias;
    row->high -= cut * bias;
  }
  return is_over;
}

// Solves again within the energy, where that is needed. A lane whose curvature did not settle has no solution worth
// moving by.
static void split_excess_work(const Mechanisms *all, Mask unsettled) {
  const System *system = &all->system;
  // A new mechanism has had no rigid pass to take energy out.
  Mask limited = limit_work(all, unsettled | positive(all->summary->projected_energy));
  if (!(all->summary->has_pseudo = any(limited))) return;
  for (int32_t i = 0; i < system->pattern->dynamic_count; i++) system->links[i].pseudo = system->links[i].velocity;
  solve_active_set(system, limited, all->solver);
  for (Link *link = system->links; link < system->links + system->pattern->dynamic_count; link++) {
    Velocities moving = velocities_choose(unsettled, &link->velocity, &link->pseudo);
    link->pseudo = velocities_sub(&moving, &link->velocity);
    link->velocity = moving;
  }
}

static void drop_pseudo_velocities(const Mechanisms *all) {
  const System *system = &all->system;
  for (int32_t i = 0; i < system->pattern->dynamic_count && all->summary->has_pseudo; i++)
    system->links[i].velocity = velocities_sub(&system->links[i].velocity, &system->links[i].pseudo);
}
