// The normal impulses of a contact patch: up to four points in one plane. With the tangents t1 and t2:
//
//   s     = (the normal speed at the centre of pressure, t1 . (wB - wA), t2 . (wB - wA))
//   J_i v = a_i . s for point i, where a_i = (1, levers[i][0], levers[i][1])
//   K_ij  = a_i^T W a_j, where W is the 3 x 3 inverse effective mass of s
//   d     = K^-1 (the wanted changes in J_i v), over the first three points
//
// With four points K has a null vector, along which the impulses are shifted to keep them all positive. If one is still
// negative, the points are solved two at a time instead.
#pragma once

#include "engine/solver/kernels/3d/rows.h"

#define MIN_DETERMINANT 1e-5F // of K, scaled by its diagonal
#define ROUNDING_PULL 2e-4F   // a negative impulse within this fraction of the load is rounding
#define PATCH_STIFFNESS 2.5F  // times a single point's

LANES_INLINE PointRow *point_of(ContactRow *row, int i) { return i ? &row->patch.points[i - 1] : &row->point; }
LANES_INLINE Vecs point_jacobian(const PatchRow *patch, int i) {
  return (Vecs){splat(1), patch->levers[i][0], patch->levers[i][1]};
}

// `rates` are the patch's closing and its two tilts.
LANES_INLINE Lanes rate_at(const PatchRow *patch, int i, Vecs rates) {
  return rates.x + (patch->levers[i][0] * rates.y + patch->levers[i][1] * rates.z);
}

// Adds one point's impulse to the patch's normal impulse and two torques.
LANES_INLINE Vecs add_point_impulse(const PatchRow *patch, int i, Vecs sum, Lanes impulse) {
  return (Vecs){sum.x + impulse, sum.y + patch->levers[i][0] * impulse, sum.z + patch->levers[i][1] * impulse};
}

LANES_INLINE Lanes triangle_area(const PatchRow *patch, int a, int b, int c) {
  const Lanes(*at)[2] = patch->levers;
  return lanes_abs((at[b][0] - at[a][0]) * (at[c][1] - at[a][1]) - (at[b][1] - at[a][1]) * (at[c][0] - at[a][0]));
}

// Four points are one more than a plane needs: load can pass from one diagonal to the other.
LANES_INLINE void find_null_vector(PatchRow *patch, Mask has_fourth) {
  Lanes areas[4] = {triangle_area(patch, 1, 2, 3), triangle_area(patch, 0, 2, 3), triangle_area(patch, 0, 1, 3),
                    triangle_area(patch, 0, 1, 2)};
  Lanes per_area = only(has_fourth, lanes_inverse_or_zero(areas[0] + areas[2])), squared = splat(0);
  for (int i = 0; i < 4; i++) {
    areas[i] *= per_area;
    squared += areas[i] * areas[i];
  }
  Lanes scale = lanes_inverse_or_zero(lanes_sqrt(squared));
  for (int i = 0; i < 4; i++) {
    patch->null_vector[i] = areas[i] * (i & 1 ? -scale : scale);
    patch->inverse_null_vector[i] = only(has_fourth, 1.0F / lanes_max(areas[i] * scale, splat(1e-3F)));
  }
}

// Needs the levers and the inverse effective mass. `present` says which points each lane has.
LANES_INLINE void compute_patch_masses(ContactRow *row, const Mask present[4]) {
  PatchRow *patch = &row->patch;
  Vecs responses[4];
  Lanes own[4];
  for (int i = 0; i < 4; i++) {
    responses[i] = tensors_times(&patch->inverse_effective_mass, point_jacobian(patch, i));
    own[i] = rate_at(patch, i, responses[i]);
    point_of(row, i)->mass = only(present[i], lanes_inverse_or_zero(own[i]));
  }
  patch->couplings[0] = rate_at(patch, 0, responses[1]);
  patch->couplings[1] = rate_at(patch, 2, responses[3]);
  if (!row->has_triangles) return;

  Lanes unit = row->point.mass, yy = own[1] * unit, zz = own[2] * unit, xy = patch->couplings[0] * unit;
  Lanes xz = rate_at(patch, 0, responses[2]) * unit, yz = rate_at(patch, 1, responses[2]) * unit;
  Lanes minor_y = yy - xy * xy, minor_z = zz - xz * xz, shared = yz - xy * xz,
        determinant = minor_y * minor_z - shared * shared;
  Mask stands = present[2] & less(MIN_DETERMINANT * yy * zz, determinant) & positive(minor_y);
  Lanes scale = only(stands, unit * lanes_inverse_or_zero(determinant));
  Tensors *mass = &patch->triangle_mass;
  *mass = (Tensors){.yy = minor_z * scale, .zz = minor_y * scale, .yz = -shared * scale};
  mass->xy = -(xy * mass->yy + xz * mass->yz);
  mass->xz = -(xy * mass->yz + xz * mass->zz);
  mass->xx = only(stands, unit) - (xy * mass->xy + xz * mass->xz);
  find_null_vector(patch, present[3]);
}

LANES_INLINE Lanes load_of(const ContactRow *row) {
  const PointRow *more = row->patch.points;
  return (row->point.impulse + more[0].impulse) + (more[1].impulse + more[2].impulse);
}

// Solves all the points at once, which is exact if no impulse is then negative. Returns the lanes where that is so.
// `wanted` is the change in each point's speed, and `kept` is the mass scale: the fraction of its impulse that stays.
LANES_INLINE Mask solve_all_points(ContactRow *row, const Lanes wanted[4], Lanes kept, Lanes impulses[4]) {
  const PatchRow *patch = &row->patch;
  const Lanes *null_vector = patch->null_vector, *inverse = patch->inverse_null_vector;
  Lanes warp = (null_vector[0] * wanted[0] + null_vector[1] * wanted[1]) +
               (null_vector[2] * wanted[2] + null_vector[3] * wanted[3]);
  Vecs change =
      tensors_times(&patch->triangle_mass, (Vecs){wanted[0] - null_vector[0] * warp, wanted[1] - null_vector[1] * warp,
                                                  wanted[2] - null_vector[2] * warp});
  impulses[0] = kept * row->point.impulse + change.x;
  impulses[1] = kept * patch->points[0].impulse + change.y;
  impulses[2] = kept * patch->points[1].impulse + change.z;
  impulses[3] = kept * patch->points[2].impulse;
  Lanes shift = 0.5F * (lanes_min(impulses[1] * inverse[1], impulses[3] * inverse[3]) -
                        lanes_min(impulses[0] * inverse[0], impulses[2] * inverse[2]));
#pragma GCC unroll 4
  for (int i = 0; i < 4; i++) impulses[i] += null_vector[i] * shift;
  Lanes least = lanes_min(lanes_min(impulses[0], impulses[1]), lanes_min(impulses[2], impulses[3]));
#pragma GCC unroll 4
  for (int i = 0; i < 4; i++) impulses[i] = lanes_max(impulses[i], splat(0));
  return positive(patch->triangle_mass.xx) & at_most(-ROUNDING_PULL * load_of(row), least);
}

// The lanes in which no point needs an impulse. Releasing them one after another would leave the body spinning.
LANES_INLINE Mask all_points_separate(ContactRow *row, const Lanes wanted[4], Lanes kept) {
  const PatchRow *patch = &row->patch;
  Vecs sum = vecs_zero();
#pragma GCC unroll 4
  for (int i = 0; i < 4; i++) sum = add_point_impulse(patch, i, sum, point_of(row, i)->impulse);
  Vecs held = tensors_times(&patch->inverse_effective_mass, vecs_scale(sum, kept));
  Lanes most = splat(-FLT_MAX);
#pragma GCC unroll 4
  for (int i = 0; i < 4; i++) most = lanes_max(most, wanted[i] + rate_at(patch, i, held));
  return positive(patch->triangle_mass.xx) & at_most(most, splat(0));
}

LANES_INLINE PointImpulse point_impulse(const Solver *solver, const PointRow *point, Lanes rate,
                                        const Softnesses *soft) {
  return soft ? biased_impulse(solver, point->gap, point->mass, point->impulse, rate, soft)
              : relax_impulse(solver, point->gap, point->mass, rate);
}

// Solves points i and i + 1. Returns the change in the normal impulse and the two torques.
LANES_INLINE Vecs solve_patch_side(const Solver *solver, ContactRow *row, int i, Vecs rates, const Softnesses *soft,
                                   Lanes changes[2]) {
  const PatchRow *patch = &row->patch;
  const PointRow *p = point_of(row, i), *q = point_of(row, i + 1);
  PointImpulse first = point_impulse(solver, p, rate_at(patch, i, rates), soft),
               second = point_impulse(solver, q, rate_at(patch, i + 1, rates), soft);
  solve_two_points(&first, &second, p->impulse, q->impulse, patch->couplings[i / 2]);
  changes[0] = first.change;
  changes[1] = second.change;
  return add_point_impulse(patch, i + 1, add_point_impulse(patch, i, vecs_zero(), first.change), second.change);
}

// The deepest side, and then the other two points.
LANES_INLINE void solve_by_sides(const Solver *solver, ContactRow *row, Vecs rates, const Softnesses *soft,
                                 Lanes changes[4]) {
  Vecs sum = solve_patch_side(solver, row, 0, rates, soft, changes);
  solve_patch_side(solver, row, 2, vecs_add(rates, tensors_times(&row->patch.inverse_effective_mass, sum)), soft,
                   changes + 2);
}

LANES_INLINE Lanes least_gap(const ContactRow *row) {
  const PointRow *more = row->patch.points;
  return lanes_min(lanes_min(row->point.gap, more[0].gap), lanes_min(more[1].gap, more[2].gap));
}

// Returns the change in the normal impulse and the two torques. It is rigid if `soft` is NULL.
LANES_INLINE Vecs solve_patch(const Solver *solver, ContactRow *row, Vecs rates, const Softnesses *soft) {
  const PatchRow *patch = &row->patch;
  Lanes wanted[4], changes[4], kept = splat(1);
  if (!row->has_triangles) {
    Vecs sum = solve_patch_side(solver, row, 0, rates, soft, changes);
    row->point.impulse += changes[0];
    row->patch.points[0].impulse += changes[1];
    return sum;
  }
  if (soft) kept = choose(positive(least_gap(row)), kept, 1.0F - (1.0F - soft->mass_scale) * (1 / PATCH_STIFFNESS));
#pragma GCC unroll 4
  for (int i = 0; i < 4; i++) {
    Lanes gap = point_of(row, i)->gap, rate = rate_at(patch, i, rates);
    wanted[i] = soft ? -(contact_bias(solver, gap, soft) + kept * rate)
                     : -(lanes_max(gap, splat(0)) * solver->inverse_substep + rate);
  }
  Mask is_solved = solve_all_points(row, wanted, kept, changes);
#pragma GCC unroll 4
  for (int i = 0; i < 4; i++) changes[i] = only(is_solved, changes[i] - point_of(row, i)->impulse);
  if (mask_bits(~is_solved) & row->bits.live) {
    Lanes by_sides[4];
    solve_by_sides(solver, row, rates, soft, by_sides);
    Mask is_free = all_points_separate(row, wanted, kept);
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++)
      changes[i] = choose(is_solved, changes[i], choose(is_free, -point_of(row, i)->impulse, by_sides[i]));
  }
  Vecs sum = vecs_zero();
#pragma GCC unroll 4
  for (int i = 0; i < 4; i++) {
    point_of(row, i)->impulse += changes[i];
    sum = add_point_impulse(patch, i, sum, changes[i]);
  }
  return sum;
}

// The vector s for given velocities, or its integral for given movements.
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

// The sum of a row's impulses.
LANES_INLINE Wrench held_wrench(ContactRow *row) {
  Vecs normal_impulse = {row->point.impulse, splat(0), splat(0)}, torque = vecs_zero();
  if (row->has_patches) {
    normal_impulse = vecs_zero();
    for (int i = 0; i < 4; i++)
      normal_impulse = add_point_impulse(&row->patch, i, normal_impulse, point_of(row, i)->impulse);
    torque = vecs_along(along_tangents(row, normal_impulse.y, normal_impulse.z), row->normal, row->patch.twist_impulse);
  }
  if (row->has_extras) torque = vecs_add(torque, row->rolling_impulse);
  Vecs linear = vecs_along(along_tangents(row, row->tangent_impulses[0], row->tangent_impulses[1]), row->normal,
                           normal_impulse.x);
  return contact_wrench(row, linear, torque);
}
