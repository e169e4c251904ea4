// Prepares 3D contacts at the start of each step: from each manifold, the arms rA and rB to the centre of pressure, the
// gaps C and the effective masses (J M^-1 J^T)^-1, and then the warm start. contacts.c has the equations.
#include "engine/collision/convex/3d/manifold_record.h"
#include "engine/solver/contacts/3d/contact_rebuild.h"

typedef struct {
  Ints flags;
  Places bodies_a, bodies_b;
  Quads rotation_a, rotation_b;
  Vecs normal, anchor; // in a's frame
  Vecs first_point;    // in b's
  Lanes friction, radius_a, radius_b;
  WorldManifolds posed;
  Mask stale, present[4];
} ContactInputs;

LANES_INLINE void load_contacts(const Solver *solver, const Places *contacts, ContactInputs *out) {
  const char *manifolds = solver->contacts, *states = (const char *)solver->states;
  Quads head = gather(manifolds + MANIFOLD_BODIES, contacts), normal = gather(manifolds + MANIFOLD_NORMAL, contacts);
  Quads anchor = gather(manifolds + MANIFOLD_ANCHOR, contacts),
        point = gather(manifolds + MANIFOLD_FIRST_POINT, contacts);
  out->flags = as_ints(head.x);
  out->bodies_a = body_places(head.y);
  out->bodies_b = body_places(head.z);
  out->friction = head.w;
  out->radius_a = normal.w;
  out->radius_b = anchor.w;
  out->first_point = vecs_in(point);
  out->normal = vecs_in(normal);
  out->anchor = vecs_in(anchor);
  Quads rotation_a = out->rotation_a = gather(states + BODY_ROTATION, &out->bodies_a);
  out->rotation_b = gather(states + BODY_ROTATION, &out->bodies_b);
  Vecs between =
      vecs_sub(gather_vecs(states + BODY_CENTER, &out->bodies_b), gather_vecs(states + BODY_CENTER, &out->bodies_a));
  out->posed = read_manifolds(vecs_in(normal), vecs_in(anchor), out->first_point,
                              has_bits(out->flags, MANIFOLD_CORNERS), between, rotation_a, out->rotation_b);
  Quads expected = rotations_product(rotation_a, gather(manifolds + MANIFOLD_RELATIVE_ROTATION, contacts));
  Vecs turned = vecs_in(rotations_product(rotations_inverse(expected), out->rotation_b));
  out->stale = less(point.w, vecs_length(out->posed.slide)) | less(splat(1), vecs_dot(turned, turned));
}

// Stale manifolds are remade once. The loop keeps load_contacts from being inlined twice.
LANES_INLINE void load_fresh_contacts(const Solver *solver, const Places *contacts, const Id *ids, int count,
                                      ContactInputs *found) {
  for (int attempt = 0; attempt < 2; attempt++) {
    load_contacts(solver, contacts, found);
    uint32_t stale = mask_bits(found->stale) & first_lanes(count);
    if (!stale || attempt > 0) break;
    solver->collide(solver->context, ids, stale);
  }
}

// A Jacobian from the start of the step would lag a rocking body and add energy to it. So a persistent contact uses its
// mean pose over the step, which is `lag` seconds ahead. `point` is on b's core, from its centre, and `height` is how
// far that is from a's core.
LANES_INLINE void place_arms(const Solver *solver, ContactRow *row, const ContactInputs *found, const Motions *a,
                             const Motions *b, Mask lags, Vecs point, Lanes height) {
  const WorldManifolds *posed = &found->posed;
  Mask corners = has_bits(found->flags, MANIFOLD_CORNERS);
  Lanes lag = only(lags, splat(solver->lag)), most = splat(MAX_TURN_AHEAD);
  Vecs turn_a = vecs_limit(vecs_scale(a->angular, lag), most), slide = vecs_scale(vecs_sub(b->linear, a->linear), lag);
  Vecs turn_b = vecs_limit(vecs_scale(b->angular, lag), most), tilt = vecs_cross(turn_a, posed->normal);
  Vecs drift = vecs_cross(turn_b, point), anchor = posed->anchor;
  slide = vecs_along(slide, posed->normal, -vecs_dot(slide, posed->normal));
  if (any(corners)) {
    Vecs anchor_drift = vecs_cross(turn_a, anchor), across = vecs_add(slide, vecs_sub(drift, anchor_drift));
    Lanes apart = lanes_max(found->radius_a + found->radius_b, splat(NEAR * solver->meter));
    across = vecs_along(across, posed->normal, -vecs_dot(across, posed->normal));
    tilt = vecs_choose(corners, vecs_limit(vecs_scale(across, 1.0F / apart), most), tilt);
    anchor = vecs_add(anchor, anchor_drift);
  }
  Mask flat = ~has_bits(found->flags, MANIFOLD_CURVED);
  tilt = vecs_only(flat, tilt);
  row->normal = vecs_scale(vecs_add(posed->normal, tilt), 1.0F - 0.5F * vecs_dot(tilt, tilt));
  point = vecs_add(point, vecs_only(flat, drift));
  // A swept contact acts where the bodies will meet, not beside where the second is now.
  Vecs shift = vecs_choose(has_bits(found->flags, MANIFOLD_SWEPT), vecs_scale(posed->slide, splat(-1)),
                           vecs_only(flat, vecs_limit(slide, splat(NEAR * solver->meter))));
  Vecs on_face = vecs_along(vecs_add(vecs_add(posed->between, shift), point), row->normal, -height);
  row->arm_a = vecs_along(vecs_choose(corners, anchor, on_face), row->normal, found->radius_a);
  row->arm_b = vecs_along(point, row->normal, -found->radius_b);
  row->tangent = tangent_of(row->normal);
}

// Sets the gaps and the points' offsets from the centre of pressure, and returns that centre relative to the first
// point. With no impulses yet, points are weighted by how nearly they are the deepest.
LANES_INLINE Vecs find_center_of_pressure(const Solver *solver, ContactRow *row, const ContactInputs *found,
                                          const Places *contacts, Vecs offsets[4], Lanes weights[4]) {
  Bases turn = bases_of(found->rotation_b);
  offsets[0] = vecs_zero();
  for (int i = 1; i < 4; i++) {
    Vecs point = gather_vecs(solver->contacts + MANIFOLD_MORE_POINTS + (ptrdiff_t)(i - 1) * LINE, contacts);
    offsets[i] = vecs_only(found->present[i], bases_apply(&turn, vecs_sub(point, found->first_point)));
    point_of(row, i)->start_gap = point_of(row, i)->gap = row->point.gap + vecs_dot(offsets[i], found->posed.normal);
  }
  Lanes deepest = least_gap(row), load = load_of(row), total = splat(0);
  for (int i = 0; i < 4; i++) {
    Lanes nearness = lanes_max(1.0F - (point_of(row, i)->gap - deepest) * (1 / (SLOP * solver->meter)), splat(0));
    weights[i] = choose(less(splat(FLT_MIN), load), point_of(row, i)->impulse, only(found->present[i], nearness));
    total += weights[i];
  }
  Lanes per_total = lanes_inverse_or_zero(total);
  Vecs center = vecs_zero();
  for (int i = 0; i < 4; i++) {
    weights[i] *= per_total;
    center = vecs_along(center, offsets[i], weights[i]);
  }
  for (int i = 0; i < 4; i++) offsets[i] = vecs_sub(offsets[i], center);
  return center;
}

// For a unit impulse along a direction: r x direction on each body, and the spin that it gives that body.
typedef struct {
  Vecs levers[2], spins[2];
} AngularTerms;

LANES_INLINE AngularTerms angular_terms(const ContactRow *row, Vecs direction) {
  Vecs on_a = vecs_cross(row->arm_a, direction), on_b = vecs_cross(row->arm_b, direction);
  return (AngularTerms){{on_a, on_b}, {tensors_times(&row->a.inertia, on_a), tensors_times(&row->b.inertia, on_b)}};
}

LANES_INLINE Lanes angular_response(const AngularTerms *first, const AngularTerms *second) {
  return vecs_dot(first->levers[0], second->spins[0]) + vecs_dot(first->levers[1], second->spins[1]);
}

LANES_INLINE Tensors both_inertias(const ContactRow *row) {
  const Tensors *a = &row->a.inertia, *b = &row->b.inertia;
  return (Tensors){a->xx + b->xx, a->yy + b->yy, a->zz + b->zz, a->xy + b->xy, a->xz + b->xz, a->yz + b->yz};
}

LANES_INLINE void compute_friction_masses(ContactRow *row, Mask live) {
  AngularTerms first = angular_terms(row, row->tangent),
               second = angular_terms(row, vecs_cross(row->normal, row->tangent));
  Lanes linear = row->a.mass + row->b.mass, xy = angular_response(&first, &second);
  Lanes xx = linear + angular_response(&first, &first), yy = linear + angular_response(&second, &second);
  Lanes unit = only(live, lanes_inverse_or_zero(xx + yy));
  xx *= unit;
  yy *= unit;
  xy *= unit;
  Lanes determinant = lanes_max(xx * yy - xy * xy, splat(1e-6F)), scale = unit / determinant;
  row->tangent_masses[0] = yy * scale;
  row->tangent_masses[1] = xx * scale;
  row->tangent_masses[2] = -xy * scale;
  row->slip_mass = unit / (0.5F + lanes_sqrt(lanes_max(0.25F - determinant, splat(0)))); // the least, of any direction
}

LANES_INLINE void build_patch(ContactRow *row, const ContactInputs *found, const Vecs offsets[4],
                              const Lanes weights[4], const AngularTerms *normal_terms, Lanes inverse_effective_mass) {
  PatchRow *patch = &row->patch;
  Vecs first = row->tangent, second = vecs_cross(row->normal, first),
       spins = vecs_add(normal_terms->spins[0], normal_terms->spins[1]);
  patch->twist_radius = splat(0);
  for (int i = 0; i < 4; i++) {
    Lanes u = patch->levers[i][0] = vecs_dot(offsets[i], second),
          v = patch->levers[i][1] = -vecs_dot(offsets[i], first);
    patch->twist_radius += weights[i] * lanes_sqrt(u * u + v * v);
  }
  Tensors both = both_inertias(row);
  Vecs about_first = tensors_times(&both, first);
  patch->inverse_effective_mass =
      (Tensors){inverse_effective_mass, vecs_dot(first, about_first), vecs_dot(second, tensors_times(&both, second)),
                vecs_dot(first, spins), vecs_dot(second, spins),      vecs_dot(second, about_first)};
  patch->twist_mass = lanes_inverse_or_zero(vecs_dot(row->normal, tensors_times(&both, row->normal)));
  compute_patch_masses(row, found->present);
}

LANES_INLINE void build_row(const Solver *solver, ContactRow *row, const ContactInputs *found, const Places *contacts,
                            const Motions *a, const Motions *b, Mask lags) {
  const WorldManifolds *posed = &found->posed;
  row->point.start_gap = row->point.gap = posed->height - (found->radius_a + found->radius_b);
  Vecs offsets[4] = {0}, center = vecs_zero();
  Lanes weights[4] = {0};
  if (row->has_patches) center = find_center_of_pressure(solver, row, found, contacts, offsets, weights);
  place_arms(solver, row, found, a, b, lags, vecs_add(posed->point, center),
             posed->height + vecs_dot(center, posed->normal));
  AngularTerms normal_terms = angular_terms(row, row->normal);
  Lanes inverse_effective_mass = (row->a.mass + row->b.mass) + angular_response(&normal_terms, &normal_terms);
  if (row->has_patches) build_patch(row, found, offsets, weights, &normal_terms, inverse_effective_mass);
  else row->point.mass = only(found->present[0], lanes_inverse_or_zero(inverse_effective_mass));
  compute_friction_masses(row, found->present[0]);
}

LANES_INLINE void find_present(ContactInputs *found) {
  found->present[0] = ~has_bits(found->flags, MANIFOLD_INERT);
  for (int i = 1; i < 4; i++)
    found->present[i] = has_bits(found->flags, MANIFOLD_SECOND << (i - 1)) & found->present[0];
}

void contacts_rebuild(const Solver *solver, ContactRow *row, const Id *ids, const Quads turns[2], Vecs shift) {
  Places contacts = list_places(ids, solver->contact_size);
  ContactInputs found;
  load_contacts(solver, &contacts, &found);
  find_present(&found);
  found.rotation_b = rotations_product(turns[1], found.rotation_b);
  found.posed = read_manifolds(found.normal, found.anchor, found.first_point, has_bits(found.flags, MANIFOLD_CORNERS),
                               vecs_add(found.posed.between, shift), rotations_product(turns[0], found.rotation_a),
                               found.rotation_b);
  load_side(solver, &found.bodies_a, &row->a);
  load_side(solver, &found.bodies_b, &row->b);
  row->a.inertia = turn_tensors(&row->a.inertia, turns[0]);
  row->b.inertia = turn_tensors(&row->b.inertia, turns[1]);
  const Motions still = {0};
  build_row(solver, row, &found, &contacts, &still, &still, ~every_lane());
}

LANES_INLINE void add_rim_factors(const Solver *solver, ContactRow *row, const ContactInputs *found) {
  Mask is_curved = has_bits(found->flags, MANIFOLD_CURVED) & found->present[0];
  if (!any(is_curved)) return;
  Lanes rise = splat(0), *factors = row->turning_factors;
  for (int i = 1; i < 4 && row->has_patches; i++) rise = lanes_max(rise, point_of(row, i)->gap - row->first_gap);
  factors[0] = lanes_max(factors[0], only(is_curved, rim_factor(solver, row, row->arm_a, splat(0))));
  factors[1] =
      lanes_max(factors[1], only(is_curved, rim_factor(solver, row, row->arm_b, only(found->present[2], rise))));
}

LANES_INLINE void build_row_at_start(const Solver *solver, ContactRow *row, const ContactInputs *found,
                                     const Places *contacts, const Motions *a, const Motions *b) {
  load_side(solver, &found->bodies_a, &row->a);
  load_side(solver, &found->bodies_b, &row->b);
  row->is_grounded = !any(has_bits((Ints)row->a.slots.all, -1));
  row->turning_factors[0] = only(found->present[0], slender_factor(solver, &row->a));
  row->turning_factors[1] = only(found->present[0], slender_factor(solver, &row->b));
  row->turning = row->sinking = splat(0);
  build_row(solver, row, found, contacts, a, b, has_bits(found->flags, MANIFOLD_TOUCHING) & ~needs_rebuild(row, a, b));
  row->first_gap = row->has_patches ? least_gap(row) : row->point.gap;
  add_rim_factors(solver, row, found);
  row->may_turn = any(positive(row->turning_factors[0] + row->turning_factors[1]));
  Mask turning = needs_rebuild(row, a, b);
  if (any(turning))
    row->sinking = only(turning, gather(solver->contacts + MANIFOLD_TOTAL, contacts).y / solver->effort);
}

LANES_INLINE void find_hits(const Solver *solver, ContactRow *row, const Motions *a, const Motions *b) {
  Vecs rates = patch_rates(row, a, b, row->has_patches);
  Lanes least = row->has_patches ? splat(FLT_MAX) : rates.x;
  for (int i = 0; i < 4 && row->has_patches; i++) least = lanes_min(least, rate_at(&row->patch, i, rates));
  row->bits.hit = hit_bits(solver, least);
}

static void load_extras(const Solver *solver, ContactRow *row, const Places *contacts, Lanes warm_scale) {
  Quads surface = gather(solver->contacts + MANIFOLD_SURFACE, contacts);
  Tensors both = both_inertias(row);
  row->belt = vecs_cross(vecs_in(surface), row->normal);
  row->rolling = surface.w;
  // One mass for every axis, so that the torque is against the spin. It is no more than any of the true ones.
  Vecs sums = {both.xx + lanes_abs(both.xy) + lanes_abs(both.xz), both.yy + lanes_abs(both.xy) + lanes_abs(both.yz),
               both.zz + lanes_abs(both.xz) + lanes_abs(both.yz)};
  row->rolling_mass = lanes_inverse_or_zero(lanes_max(sums.x, lanes_max(sums.y, sums.z)));
  row->rolling_impulse = vecs_scale(gather_vecs(solver->contacts + MANIFOLD_ROLLING, contacts), warm_scale);
}

LANES_INLINE void warm_start_row(const Solver *solver, ContactRow *row, int worker) {
  Wrench wrench = held_wrench(row);
  warm_start(solver, &row->a, &row->b, &wrench, worker);
}

static void prepare_row(const Solver *solver, ContactRow *row, const Id *ids, int count, int worker) {
  Places contacts = list_places(ids, solver->contact_size);
  ContactInputs found;
  load_fresh_contacts(solver, &contacts, ids, count, &found);
  find_present(&found);
  row->has_patches = any(has_bits(found.flags, MANIFOLD_SECOND));
  row->has_triangles = any(has_bits(found.flags, MANIFOLD_THIRD));
  row->has_extras = any(has_bits(found.flags, MANIFOLD_EXTRAS));
  row->bits = contact_bits(found.flags);
  row->friction = found.friction;
  row->total_impulse = splat(0);

  Quads normal_impulses = gather(solver->contacts + MANIFOLD_IMPULSES, &contacts),
        friction = gather(solver->contacts + MANIFOLD_FRICTION, &contacts);
  Lanes warm_scale = only(found.present[0], splat(solver->warm_start_scale));
  row->point.impulse = normal_impulses.x * warm_scale;
  if (row->has_patches) {
    row->patch.points[0].impulse = normal_impulses.y * warm_scale;
    row->patch.points[1].impulse = normal_impulses.z * warm_scale;
    row->patch.points[2].impulse = normal_impulses.w * warm_scale;
    row->patch.twist_impulse = only(found.present[1], friction.w * warm_scale);
  }
  const char *velocities = (const char *)solver->states + BODY_VELOCITY;
  Motions a = gather_motions(velocities, &found.bodies_a), b = gather_motions(velocities, &found.bodies_b);
  build_row_at_start(solver, row, &found, &contacts, &a, &b);
  if (solver->wants_impacts) find_hits(solver, row, &a, &b);
  row->tangent_impulses[0] = vecs_dot(vecs_in(friction), row->tangent) * warm_scale;
  row->tangent_impulses[1] = vecs_dot(vecs_in(friction), vecs_cross(row->normal, row->tangent)) * warm_scale;
  if (row->has_extras) load_extras(solver, row, &contacts, warm_scale);
  warm_start_row(solver, row, worker);
}

void contacts_warm_start(const Solver *solver, const Batch *batch, int32_t begin, int32_t end, int worker) {
  for (int32_t i = begin; i < end; i += LANES) warm_start_row(solver, (ContactRow *)batch->rows + i / LANES, worker);
}

void contacts_prepare(const Solver *solver, const Batch *batch, int32_t begin, int32_t end, int worker) {
  for (int32_t i = begin; i < end; i += LANES) {
    if (i + LANES < end) prefetch_records(solver->contacts, batch->ids + i + LANES, solver->contact_size, 3);
    prepare_row(solver, (ContactRow *)batch->rows + i / LANES, batch->ids + i, batch->count - i, worker);
  }
}
