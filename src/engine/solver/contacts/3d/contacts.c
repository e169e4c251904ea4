// 3D contacts. In each substep a soft, biased solve pushes overlaps apart, the bodies move, and a rigid relax pass with
// friction removes the speed that the bias gave them. For one point, with the normal n from A to B:
//
//   C = gap >= 0
//   J = [-n, -(rA x n), n, rB x n]
//   m = 1 / (mA + mB + (rA x n) . iA (rA x n) + (rB x n) . iB (rB x n))
//   biased, C <= 0  d = -m (mass_scale J v + max(mass_scale bias_rate C, -MAX_PUSH_SPEED)) - (1 - mass_scale) p
//   otherwise       d = -m (J v + max(C, 0) / h)
//   p = max(p + d, 0); several points are solved together by solve_patch
//
// Friction acts at the centre of pressure, with a row of J for each tangent. With P the sum of the points' impulses:
//
//   friction  p = p - K^-1 J v if that is within friction P; or else p - slip_mass J v, shortened to friction P
//   twist     p = p - twist_mass n . (wB - wA), clamped to friction P twist_radius
//   rolling   p = p - rolling_mass (wB - wA), shortened to rolling P
#include "engine/collision/convex/3d/manifold_record.h"
#include "engine/solver/contacts/3d/contact_rebuild.h"

LANES_INLINE Motions gather_first(const Motion *motions, const ContactRow *row) {
  return row->is_grounded ? (Motions){vecs_zero(), vecs_zero()} : gather_motions(motions, &row->a.slots);
}

// Solves the normal impulses and applies their angular part. Returns the linear part, for the caller to apply.
LANES_INLINE Vecs solve_normal(const Solver *solver, ContactRow *row, Motions *a, Motions *b, const Softnesses *soft,
                               bool has_patches) {
  Vecs rates = patch_rates(row, a, b, has_patches);
  if (soft && row->may_turn) rates.x -= row->sinking;
  Wrench wrench;
  if (has_patches) {
    Vecs normal_impulse = solve_patch(solver, row, rates, soft);
    wrench = contact_wrench(row, vecs_scale(row->normal, normal_impulse.x),
                            along_tangents(row, normal_impulse.y, normal_impulse.z));
  } else {
    Lanes change = lanes_max(point_impulse(solver, &row->point, rates.x, soft).change, -row->point.impulse);
    row->point.impulse += change;
    Vecs linear = vecs_scale(row->normal, change);
    wrench = (Wrench){linear, vecs_cross(row->arm_a, linear), vecs_cross(row->arm_b, linear)};
  }
  apply_angular_impulse(&row->a, &row->b, a, b, wrench.on_a, wrench.on_b);
  return wrench.linear;
}

LANES_INLINE void solve_row_biased(const Solver *solver, ContactRow *row, bool has_patches, int worker) {
  Motions a = gather_first(solver->velocities, row), b = gather_motions(solver->velocities, &row->b.slots);
  Softnesses soft = contact_softnesses(solver, row->a.mass, row->b.mass);
  apply_linear_impulse(&row->a, &row->b, &a, &b, solve_normal(solver, row, &a, &b, &soft, has_patches));
  if (row->may_turn && any(is_turning(row))) limit_friction(row, &a, &b);
  if (!row->is_grounded) put_velocities(solver, &row->a, &a, worker);
  put_velocities(solver, &row->b, &b, worker);
}

void contacts_solve_biased(const Solver *shared, const Batch *batch, int32_t begin, int32_t end, int worker) {
  const Solver solver = *shared; // a copy that no store through a vector can alias
  ContactRow *row = (ContactRow *)batch->rows + begin / LANES;
  for (int32_t i = begin; i < end; i += LANES, row++) {
    prefetch_upcoming(solver.upcoming_contacts, solver.contacts, solver.contact_size);
    if (row->has_patches) solve_row_biased(&solver, row, true, worker);
    else solve_row_biased(&solver, row, false, worker);
  }
}

LANES_INLINE void solve_rolling_resistance(ContactRow *row, Motions *a, Motions *b, Lanes load) {
  Vecs wanted = vecs_along(row->rolling_impulse, vecs_sub(a->angular, b->angular), row->rolling_mass);
  Vecs impulse = vecs_limit(wanted, row->rolling * load), change = vecs_sub(impulse, row->rolling_impulse);
  row->rolling_impulse = impulse;
  apply_angular_impulse(&row->a, &row->b, a, b, change, change);
}

// Returns the change in the torque.
LANES_INLINE Vecs solve_twist_friction(ContactRow *row, const Motions *a, const Motions *b, Lanes max_friction) {
  PatchRow *patch = &row->patch;
  Lanes spin = vecs_dot(row->normal, vecs_sub(b->angular, a->angular)), before = patch->twist_impulse;
  patch->twist_impulse = lanes_within(before - patch->twist_mass * spin, max_friction * patch->twist_radius);
  return vecs_scale(row->normal, patch->twist_impulse - before);
}

// Sticking uses the 2 x 2 effective mass. Slipping uses one mass for all directions, since only then does the impulse
// converge to oppose the slip. Returns the change in the impulse.
LANES_INLINE Vecs solve_friction(ContactRow *row, Vecs slip, Lanes max_friction) {
  Lanes *impulses = row->tangent_impulses, x = vecs_dot(slip, row->tangent),
        y = vecs_dot(slip, vecs_cross(row->normal, row->tangent));
  Lanes first = impulses[0] - (row->tangent_masses[0] * x + row->tangent_masses[2] * y);
  Lanes second = impulses[1] - (row->tangent_masses[2] * x + row->tangent_masses[1] * y);
  Mask slips = less(max_friction * max_friction, first * first + second * second);
  if (any(slips)) {
    x = impulses[0] - row->slip_mass * x;
    y = impulses[1] - row->slip_mass * y;
    Lanes share = lanes_min(max_friction / lanes_max(lanes_sqrt(x * x + y * y), splat(FLT_MIN)), splat(1));
    first = choose(slips, x * share, first);
    second = choose(slips, y * share, second);
  }
  Vecs change = along_tangents(row, first - impulses[0], second - impulses[1]);
  impulses[0] = first;
  impulses[1] = second;
  return change;
}

LANES_INLINE void follow_gaps(const Solver *solver, ContactRow *row, bool has_patches) {
  Motions a = gather_first(solver->moves, row), b = gather_motions(solver->moves, &row->b.slots);
  Vecs moved = patch_rates(row, &a, &b, has_patches);
  if (!has_patches) {
    row->point.gap = row->point.start_gap + moved.x;
    return;
  }
#pragma GCC unroll 4
  for (int i = 0; i < 4; i++) point_of(row, i)->gap = point_of(row, i)->start_gap + rate_at(&row->patch, i, moved);
}

LANES_INLINE void relax_row(const Solver *solver, ContactRow *row, bool has_patches, int worker) {
  Motions a = gather_first(solver->velocities, row), b = gather_motions(solver->velocities, &row->b.slots);
  Vecs linear = solve_normal(solver, row, &a, &b, NULL, has_patches);
  Lanes load = row->point.impulse;
  if (has_patches) load = load_of(row);
  row->total_impulse += load;
  if (row->has_extras) solve_rolling_resistance(row, &a, &b, load);
  if (has_patches) {
    Vecs twist = solve_twist_friction(row, &a, &b, row->friction * load);
    apply_angular_impulse(&row->a, &row->b, &a, &b, twist, twist);
  }
  Vecs slip = relative_motion(&a, row->arm_a, &b, row->arm_b);
  Vecs friction = solve_friction(row, row->has_extras ? vecs_add(slip, row->belt) : slip, row->friction * load);
  Wrench wrench = {vecs_add(linear, friction), vecs_cross(row->arm_a, friction), vecs_cross(row->arm_b, friction)};
  apply_impulse(&row->a, &row->b, &a, &b, &wrench);
  if (!row->is_grounded) put_velocities(solver, &row->a, &a, worker);
  put_velocities(solver, &row->b, &b, worker);
}

static void finish_row(const Solver *solver, const ContactRow *row, const Id *ids, int count, uint8_t *solver_flags) {
  Places contacts = list_places(ids, solver->contact_size);
  const PointRow *more = row->patch.points;
  Mask sane = is_sane_impulse(row->total_impulse, row->a.mass + row->b.mass);
  Lanes zero = splat(0), twist = zero, gap = row->point.gap;
  Quads normal_impulses = {cached_impulse(solver, sane, row->point.impulse), zero, zero, zero};
  if (row->has_patches) {
    normal_impulses =
        (Quads){normal_impulses.x, cached_impulse(solver, sane, more[0].impulse),
                cached_impulse(solver, sane, more[1].impulse), cached_impulse(solver, sane, more[2].impulse)};
    twist = cached_impulse(solver, sane, row->patch.twist_impulse);
    gap = least_gap(row);
  }
  scatter_first(solver->contacts + MANIFOLD_IMPULSES, &contacts, normal_impulses, count);
  put_vecs(solver->contacts + MANIFOLD_FRICTION, &contacts,
           cached_impulses(solver, sane, along_tangents(row, row->tangent_impulses[0], row->tangent_impulses[1])),
           twist, count);
  scatter_first(solver->contacts + MANIFOLD_TOTAL, &contacts,
                (Quads){only(sane, row->total_impulse), only(sane, row->sinking * solver->effort), zero, zero}, count);
  if (row->has_extras)
    put_vecs(solver->contacts + MANIFOLD_ROLLING, &contacts, cached_impulses(solver, sane, row->rolling_impulse), zero,
             count);
  flag_touch_changes(solver, row->bits, row->total_impulse, row->first_gap, gap, count, solver_flags);
  flag_penetration(solver, row->bits, lanes_min(row->first_gap, gap), lanes_min(row->a.mass, row->b.mass), count,
                   solver_flags);
  Lanes load = row->point.impulse;
  if (row->has_patches) load = load_of(row);
  flag_strain(solver, row->bits, gap, load * (row->a.mass + row->b.mass), count, solver_flags);
}

void contacts_relax(const Solver *shared, const Batch *batch, int32_t begin, int32_t end, int worker) {
  const Solver solver = *shared;
  ContactRow *row = (ContactRow *)batch->rows + begin / LANES;
  for (int32_t i = begin; i < end; i += LANES, row++) {
    prefetch_upcoming(solver.upcoming_bodies, solver.states, sizeof(BodyState));
    follow_gaps(&solver, row, row->has_patches);
    if (row->may_turn) follow_turns(shared, row, batch->ids + i);
    if (row->has_patches) relax_row(&solver, row, true, worker);
    else relax_row(&solver, row, false, worker);
    if (solver.is_last_substep) finish_row(shared, row, batch->ids + i, batch->count - i, batch->solver_flags + i);
  }
}
