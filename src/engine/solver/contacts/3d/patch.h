// The pushes of up to four points in one plane.
#pragma once

#include "engine/solver/kernels/3d/rows.h"

#define LEAST_TRIPOD 1e-5F   // a determinant, of the points' responses as shares of the first's
#define ROUNDING_PULL 2e-4F  // of the load
#define PATCH_STIFFNESS 2.5F // times a single point's

LANES_INLINE PointRow *point_of(ContactRow *row, int i) { return i ? &row->patch.points[i - 1] : &row->point; }
LANES_INLINE Vecs mix_of(const PatchRow *patch, int i) {
  return (Vecs){splat(1), patch->levers[i][0], patch->levers[i][1]};
}

// `rates` are the patch's closing and its two tilts.
LANES_INLINE Lanes rate_at(const PatchRow *patch, int i, Vecs rates) {
  return rates.x + (patch->levers[i][0] * rates.y + patch->levers[i][1] * rates.z);
}

// Adds one point's impulse to the patch's push and two torques.
LANES_INLINE Vecs with_push(const PatchRow *patch, int i, Vecs sum, Lanes impulse) {
  return (Vecs){sum.x + impulse, sum.y + patch->levers[i][0] * impulse, sum.z + patch->levers[i][1] * impulse};
}

LANES_INLINE Lanes triangle_area(const PatchRow *patch, int a, int b, int c) {
  const Lanes(*at)[2] = patch->levers;
  return lanes_abs((at[b][0] - at[a][0]) * (at[c][1] - at[a][1]) - (at[b][1] - at[a][1]) * (at[c][0] - at[a][0]));
}

// Four points are one more than a plane needs: load can pass from one diagonal to the other.
LANES_INLINE void find_slack(PatchRow *patch, Mask has_fourth) {
  Lanes areas[4] = {triangle_area(patch, 1, 2, 3), triangle_area(patch, 0, 2, 3), triangle_area(patch, 0, 1, 3),
                    triangle_area(patch, 0, 1, 2)};
  Lanes per_area = only(has_fourth, lanes_inverse_or_zero(areas[0] + areas[2])), squared = splat(0);
  for (int i = 0; i < 4; i++) {
    areas[i] *= per_area;
    squared += areas[i] * areas[i];
  }
  Lanes scale = lanes_inverse_or_zero(lanes_sqrt(squared));
  for (int i = 0; i < 4; i++) {
    patch->slack[i] = areas[i] * (i & 1 ? -scale : scale);
    patch->inverse_slack[i] = only(has_fourth, 1.0F / lanes_max(areas[i] * scale, splat(1e-3F)));
  }
}

// Needs the levers and the yield. `present` says which points each lane has.
LANES_INLINE void weigh_patch(ContactRow *row, const Mask present[4]) {
  PatchRow *patch = &row->patch;
  Vecs yields[4];
  Lanes own[4];
  for (int i = 0; i < 4; i++) {
    yields[i] = tensors_times(&patch->yield, mix_of(patch, i));
    own[i] = rate_at(patch, i, yields[i]);
    point_of(row, i)->mass = only(present[i], lanes_inverse_or_zero(own[i]));
  }
  patch->couplings[0] = rate_at(patch, 0, yields[1]);
  patch->couplings[1] = rate_at(patch, 2, yields[3]);
  if (!row->has_tripods) return;

  Lanes unit = row->point.mass, yy = own[1] * unit, zz = own[2] * unit, xy = patch->couplings[0] * unit;
  Lanes xz = rate_at(patch, 0, yields[2]) * unit, yz = rate_at(patch, 1, yields[2]) * unit;
  Lanes minor_y = yy - xy * xy, minor_z = zz - xz * xz, shared = yz - xy * xz,
        determinant = minor_y * minor_z - shared * shared;
  Mask stands = present[2] & less(LEAST_TRIPOD * yy * zz, determinant) & positive(minor_y);
  Lanes scale = only(stands, unit * lanes_inverse_or_zero(determinant));
  Tensors *mass = &patch->tripod;
  *mass = (Tensors){.yy = minor_z * scale, .zz = minor_y * scale, .yz = -shared * scale};
  mass->xy = -(xy * mass->yy + xz * mass->yz);
  mass->xz = -(xy * mass->yz + xz * mass->zz);
  mass->xx = only(stands, unit) - (xy * mass->xy + xz * mass->xz);
  find_slack(patch, present[3]);
}

LANES_INLINE Lanes load_of(const ContactRow *row) {
  const PointRow *more = row->patch.points;
  return (row->point.impulse + more[0].impulse) + (more[1].impulse + more[2].impulse);
}

// Tries all the points at once, which is exact if none of them then pulls. Returns where that is so.
// `wanted` is the change in each point's rate, and `kept` the share of its impulse that stays.
LANES_INLINE Mask meet_whole(ContactRow *row, const Lanes wanted[4], Lanes kept, Lanes impulses[4]) {
  const PatchRow *patch = &row->patch;
  const Lanes *slack = patch->slack, *inverse = patch->inverse_slack;
  Lanes warp = (slack[0] * wanted[0] + slack[1] * wanted[1]) + (slack[2] * wanted[2] + slack[3] * wanted[3]);
  Vecs change = tensors_times(
      &patch->tripod, (Vecs){wanted[0] - slack[0] * warp, wanted[1] - slack[1] * warp, wanted[2] - slack[2] * warp});
  impulses[0] = kept * row->point.impulse + change.x;
  impulses[1] = kept * patch->points[0].impulse + change.y;
  impulses[2] = kept * patch->points[1].impulse + change.z;
  impulses[3] = kept * patch->points[2].impulse;
  Lanes shift = 0.5F * (lanes_min(impulses[1] * inverse[1], impulses[3] * inverse[3]) -
                        lanes_min(impulses[0] * inverse[0], impulses[2] * inverse[2]));
#pragma GCC unroll 4
  for (int i = 0; i < 4; i++) impulses[i] += slack[i] * shift;
  Lanes least = lanes_min(lanes_min(impulses[0], impulses[1]), lanes_min(impulses[2], impulses[3]));
#pragma GCC unroll 4
  for (int i = 0; i < 4; i++) impulses[i] = lanes_max(impulses[i], splat(0));
  return positive(patch->tripod.xx) & at_most(-ROUNDING_PULL * load_of(row), least);
}

// Where every point would do with no push at all. Points that let go in turn would leave the body spinning.
LANES_INLINE Mask lets_go(ContactRow *row, const Lanes wanted[4], Lanes kept) {
  const PatchRow *patch = &row->patch;
  Vecs sum = vecs_zero();
#pragma GCC unroll 4
  for (int i = 0; i < 4; i++) sum = with_push(patch, i, sum, point_of(row, i)->impulse);
  Vecs held = tensors_times(&patch->yield, vecs_scale(sum, kept));
  Lanes most = splat(-FLT_MAX);
#pragma GCC unroll 4
  for (int i = 0; i < 4; i++) most = lanes_max(most, wanted[i] + rate_at(patch, i, held));
  return positive(patch->tripod.xx) & at_most(most, splat(0));
}

LANES_INLINE Demand demand_of(const Solver *solver, const PointRow *point, Lanes rate, const Softnesses *soft) {
  return soft ? push_demand(solver, point->gap, point->mass, point->impulse, rate, soft)
              : relax_demand(solver, point->gap, point->mass, rate);
}

// The side that begins at point i. Returns the change in the push and the two torques.
LANES_INLINE Vecs meet_side(const Solver *solver, ContactRow *row, int i, Vecs rates, const Softnesses *soft,
                            Lanes changes[2]) {
  const PatchRow *patch = &row->patch;
  const PointRow *p = point_of(row, i), *q = point_of(row, i + 1);
  Demand first = demand_of(solver, p, rate_at(patch, i, rates), soft),
         second = demand_of(solver, q, rate_at(patch, i + 1, rates), soft);
  meet_demands(&first, &second, p->impulse, q->impulse, patch->couplings[i / 2]);
  changes[0] = first.change;
  changes[1] = second.change;
  return with_push(patch, i + 1, with_push(patch, i, vecs_zero(), first.change), second.change);
}

// The deepest side, and then the other two points.
LANES_INLINE void meet_by_sides(const Solver *solver, ContactRow *row, Vecs rates, const Softnesses *soft,
                                Lanes changes[4]) {
  Vecs sum = meet_side(solver, row, 0, rates, soft, changes);
  meet_side(solver, row, 2, vecs_add(rates, tensors_times(&row->patch.yield, sum)), soft, changes + 2);
}

LANES_INLINE Lanes least_gap(const ContactRow *row) {
  const PointRow *more = row->patch.points;
  return lanes_min(lanes_min(row->point.gap, more[0].gap), lanes_min(more[1].gap, more[2].gap));
}

// Returns the change in the push and the two torques. It is rigid if `soft` is NULL.
LANES_INLINE Vecs meet_patch(const Solver *solver, ContactRow *row, Vecs rates, const Softnesses *soft) {
  const PatchRow *patch = &row->patch;
  Lanes wanted[4], changes[4], kept = splat(1);
  if (!row->has_tripods) {
    Vecs sum = meet_side(solver, row, 0, rates, soft, changes);
    row->point.impulse += changes[0];
    row->patch.points[0].impulse += changes[1];
    return sum;
  }
  if (soft) kept = choose(positive(least_gap(row)), kept, 1.0F - (1.0F - soft->share) * (1 / PATCH_STIFFNESS));
#pragma GCC unroll 4
  for (int i = 0; i < 4; i++) {
    Lanes gap = point_of(row, i)->gap, rate = rate_at(patch, i, rates);
    wanted[i] = soft ? -(push_bias(solver, gap, soft) + kept * rate)
                     : -(lanes_max(gap, splat(0)) * solver->inverse_substep + rate);
  }
  Mask is_met = meet_whole(row, wanted, kept, changes);
#pragma GCC unroll 4
  for (int i = 0; i < 4; i++) changes[i] = only(is_met, changes[i] - point_of(row, i)->impulse);
  if (mask_bits(~is_met) & row->bits.live) {
    Lanes by_sides[4];
    meet_by_sides(solver, row, rates, soft, by_sides);
    Mask is_free = lets_go(row, wanted, kept);
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++)
      changes[i] = choose(is_met, changes[i], choose(is_free, -point_of(row, i)->impulse, by_sides[i]));
  }
  Vecs sum = vecs_zero();
#pragma GCC unroll 4
  for (int i = 0; i < 4; i++) {
    point_of(row, i)->impulse += changes[i];
    sum = with_push(patch, i, sum, changes[i]);
  }
  return sum;
}

// The rates that some motion of its bodies gives to a row's patch.
LANES_INLINE Vecs patch_rates(const ContactRow *row, const Motions *a, const Motions *b, bool has_patches) {
  Lanes closing = vecs_dot(row->normal, relative_motion(a, row->arm_a, b, row->arm_b));
  if (!has_patches) return (Vecs){closing, splat(0), splat(0)};
  Vecs spin = vecs_sub(b->angular, a->angular);
  return (Vecs){closing, vecs_dot(spin, row->tangent), vecs_dot(spin, vecs_cross(row->normal, row->tangent))};
}

LANES_INLINE Vecs along_tangents(const ContactRow *row, Lanes first, Lanes second) {
  return vecs_along(vecs_scale(row->tangent, first), vecs_cross(row->normal, row->tangent), second);
}

LANES_INLINE Wrench contact_wrench(const ContactRow *row, Vecs linear, Vecs torque) {
  return (Wrench){linear, vecs_add(vecs_cross(row->arm_a, linear), torque),
                  vecs_add(vecs_cross(row->arm_b, linear), torque)};
}

// What all of a row's impulses come to.
LANES_INLINE Wrench held_wrench(ContactRow *row) {
  Vecs push = {row->point.impulse, splat(0), splat(0)}, torque = vecs_zero();
  if (row->has_patches) {
    push = vecs_zero();
    for (int i = 0; i < 4; i++) push = with_push(&row->patch, i, push, point_of(row, i)->impulse);
    torque = vecs_along(along_tangents(row, push.y, push.z), row->normal, row->patch.twist_impulse);
  }
  if (row->has_extras) torque = vecs_add(torque, row->rolling_impulse);
  Vecs linear = vecs_along(along_tangents(row, row->rub_impulses[0], row->rub_impulses[1]), row->normal, push.x);
  return contact_wrench(row, linear, torque);
}
