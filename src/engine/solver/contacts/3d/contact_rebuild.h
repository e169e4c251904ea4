// A contact's Jacobian and effective mass are built once a step, which is too seldom for two kinds of body. A slender
// one has so little inertia about its length that a stale arm or tensor sets it spinning and adds energy. And a
// cylinder's lowest point moves round its rim. So their rows are rebuilt after every move while
//
//   slender  (I_max / I_min) (|w| dt)^2 > ENERGY_ERROR
//   rim      radius (|w| dt)^2 / 2 > RIM_ERROR
#pragma once

#include "engine/solver/contacts/3d/contact_patch.h"

#define SLENDER 12.0F           // a body's largest moment of inertia over its least
#define ENERGY_ERROR 0.2F       // that ratio times the square of its turn in a step
#define RIM_ERROR 2e-4F         // metres by which a rim may dip into the ground in a step
#define DYNAMIC_RIM_ERROR 0.01F // and into a body that moves

// Roughly the ratio of its moments, from the first two invariants of its tensor.
LANES_INLINE Lanes slenderness(const Tensors *a) {
  Lanes unit = lanes_inverse_or_zero(a->xx + a->yy + a->zz);
  Tensors t = {a->xx * unit, a->yy * unit, a->zz * unit, a->xy * unit, a->xz * unit, a->yz * unit};
  Lanes minors = (t.xx * t.yy - t.xy * t.xy) + (t.xx * t.zz - t.xz * t.xz) + (t.yy * t.zz - t.yz * t.yz);
  return only(positive(unit), 2.0F / lanes_max(minors, splat(1e-6F)));
}

// The square of a body's spin, times one of these factors, is over 1 if it turns too quickly for its row.
LANES_INLINE Lanes slender_factor(const Solver *solver, const Side *side) {
  Lanes ratio = slenderness(&side->inertia);
  return only(less(splat(SLENDER), ratio), ratio * (square(solver->dt) / ENERGY_ERROR));
}

// A rim dips by half the square of the rotation, times its effective radius: its own, over the sine of its cap's tilt.
// `rise` is from the cap's lowest point to its highest, or 0 for a side.
LANES_INLINE Lanes rim_factor(const Solver *solver, const ContactRow *row, Vecs arm, Lanes rise) {
  Lanes radius = vecs_length(arm), both_move = lanes_min(row->a.mass, row->b.mass);
  Lanes error = choose(positive(both_move), splat(DYNAMIC_RIM_ERROR * solver->meter), splat(RIM_ERROR * solver->meter));
  radius *= choose(less(4.0F * error, rise), 2.0F * radius / lanes_max(rise, error), splat(1));
  return radius * (0.5F * square(solver->dt)) / error;
}

LANES_INLINE Mask is_turning(const ContactRow *row) { return less(splat(1), row->turning); }

// Once true, it stays true for the rest of the step.
LANES_INLINE Mask needs_rebuild(ContactRow *row, const Motions *a, const Motions *b) {
  Lanes excess = lanes_max(row->turning_factors[0] * vecs_dot(a->angular, a->angular),
                           row->turning_factors[1] * vecs_dot(b->angular, b->angular));
  row->turning = lanes_max(row->turning, excess);
  return is_turning(row);
}

// Clamps friction to the present normal impulse. Otherwise the warm start would repeat an impact's friction through the
// next move, though its normal impulse has been removed.
LANES_INLINE void limit_friction(ContactRow *row, Motions *a, Motions *b) {
  Lanes *impulses = row->tangent_impulses,
        max_friction = row->friction * (row->has_patches ? load_of(row) : row->point.impulse);
  Lanes size = lanes_sqrt(impulses[0] * impulses[0] + impulses[1] * impulses[1]);
  Mask is_over = is_turning(row) & less(max_friction, size);
  Lanes share = only(is_over, max_friction * lanes_inverse_or_zero(size) - 1.0F);
  Wrench wrench = contact_wrench(row, along_tangents(row, impulses[0] * share, impulses[1] * share), vecs_zero());
  for (int i = 0; i < 2; i++) impulses[i] += impulses[i] * share;
  apply_impulse(&row->a, &row->b, a, b, &wrench);
}

// Rebuilds a row for bodies that have turned by `turns` and moved apart by `shift` since the step began.
INTERNAL void contacts_rebuild(const Solver *solver, ContactRow *row, const Id *ids, const Quads turns[2], Vecs shift);
// Brings some lanes up to the present pose.
INTERNAL void contacts_follow_turns(const Solver *solver, ContactRow *row, const Id *ids, Mask lanes);

LANES_INLINE void follow_turns(const Solver *solver, ContactRow *row, const Id *ids) {
  Motions a = gather_motions(solver->velocities, &row->a.slots), b = gather_motions(solver->velocities, &row->b.slots);
  Mask lanes = needs_rebuild(row, &a, &b);
  if (any(lanes)) contacts_follow_turns(solver, row, ids, lanes);
}
