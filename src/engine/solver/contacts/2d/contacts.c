// 2D contacts. In each substep a soft, biased solve pushes overlaps apart, the bodies move, and a rigid relax pass with
// friction removes the speed that the bias gave them. For each point, with the normal n from A to B:
//
//   C = gap >= 0
//   J = [-n, -cross(rA, n), n, cross(rB, n)]
//   m = 1 / (mA + mB + iA cross(rA, n)^2 + iB cross(rB, n)^2)
//   biased, C <= 0  d = -m (mass_scale J v + max(mass_scale bias_rate C, -MAX_PUSH_SPEED)) - (1 - mass_scale) p
//   otherwise       d = -m (J v + max(C, 0) / h)
//   p = max(p + d, 0), for both points together (solve_two_points)
//
// Friction has the same J and m with the tangent for n. With P the sum of the points' impulses:
//
//   friction  p = clamp(p - m (J v + surface_speed), -friction P, friction P)
//   rolling   p = clamp(p - (wB - wA) / (iA + iB), -rolling P, rolling P)
#include "engine/collision/convex/2d/manifold_record.h"
#include "engine/solver/kernels/2d/rows.h"

typedef struct {
  Ints flags;
  Places bodies_a, bodies_b;
  Quads mass_a, mass_b, radii, velocity_a, velocity_b;
  WorldManifolds posed;
  Mask stale;
} ContactInputs;

LANES_INLINE void load_contacts(const Solver *solver, const Places *contacts, ContactInputs *out) {
  const char *manifolds = solver->contacts, *states = (const char *)solver->states;
  Quads head = gather(manifolds + MANIFOLD_BODIES, contacts);
  out->flags = as_ints(head.y);
  out->bodies_a = body_places(head.z);
  out->bodies_b = body_places(head.w);
  out->mass_a = gather(states + BODY_MASS, &out->bodies_a);
  out->mass_b = gather(states + BODY_MASS, &out->bodies_b);
  out->radii = gather(manifolds + MANIFOLD_RADII, contacts);
  out->posed =
      read_manifolds(gather(manifolds + MANIFOLD_PLANE, contacts), gather(manifolds + MANIFOLD_POINTS, contacts),
                     out->radii.x + out->radii.y, has_bits(out->flags, MANIFOLD_CORNERS),
                     gather(states + BODY_POSE, &out->bodies_a), gather(states + BODY_POSE, &out->bodies_b));
  Lanes turned = lanes_abs(out->mass_b.x - out->mass_a.x - out->radii.z);
  out->stale = less(head.x, lanes_abs(out->posed.slide)) | less(splat(1), turned * out->radii.w);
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

LANES_INLINE Lanes row_mass(const ContactRow *row, Lanes arm_a, Lanes arm_b, Mask live) {
  return only(live, lanes_inverse_or_zero(row->a.mass + row->b.mass + row->a.inertia * arm_a * arm_a +
                                          row->b.inertia * arm_b * arm_b));
}

LANES_INLINE Lanes rate_at(const PointRow *point, Lanes linear, Lanes spin_a, Lanes spin_b) {
  return linear + (point->arm_b * spin_b - point->arm_a * spin_a);
}

LANES_INLINE Lanes along_normal(const ContactRow *row, Quads a, Quads b) {
  return vecs_dot(row->normal, vecs_sub(first_half(b), first_half(a)));
}

// A Jacobian from the start of the step would lag a rocking body and add energy to it. So a persistent contact uses its
// mean pose over the step. These are the rotations and the slide from the start to that pose.
typedef struct {
  Lanes turn_a, turn_b, turn_normal, slide;
} MidStepMotion;

LANES_INLINE MidStepMotion predict_mid_step(const Solver *solver, const ContactInputs *found) {
  const WorldManifolds *posed = &found->posed;
  Quads a = found->velocity_a, b = found->velocity_b;
  Lanes lag = only(has_bits(found->flags, MANIFOLD_TOUCHING), splat(solver->lag)), most = splat(MAX_TURN_AHEAD);
  MidStepMotion ahead = {lanes_within(a.z * lag, most), lanes_within(b.z * lag, most), splat(0),
                         lag * vecs_cross(posed->normal, vecs_sub(first_half(b), first_half(a)))};
  ahead.turn_normal = ahead.turn_a;
  Mask corners = has_bits(found->flags, MANIFOLD_CORNERS);
  if (any(corners)) {
    Lanes across = ahead.slide + ahead.turn_b * vecs_dot(posed->points[0], posed->normal) -
                   ahead.turn_a * vecs_dot(posed->anchor, posed->normal);
    Lanes apart = lanes_max(found->radii.x + found->radii.y, splat(NEAR * solver->meter));
    ahead.turn_normal = choose(corners, lanes_within(across / apart, most), ahead.turn_a);
  }
  ahead.slide = lanes_within(ahead.slide, splat(NEAR * solver->meter));
  return ahead;
}

LANES_INLINE void build_row(const Solver *solver, ContactRow *row, const ContactInputs *found, Mask live, Mask second) {
  const WorldManifolds *posed = &found->posed;
  row->a = side_of(found->mass_a);
  row->b = side_of(found->mass_b);
  MidStepMotion ahead = predict_mid_step(solver, found);
  row->normal = vecs_rotate(posed->normal, (Vecs){splat(1), ahead.turn_normal});
  // A swept contact acts where the bodies will meet, not beside where the second is now.
  Lanes shift = vecs_cross(posed->between, posed->normal) + only(has_bits(found->flags, MANIFOLD_SWEPT), posed->slide);
  Lanes anchor_height = vecs_dot(posed->anchor, posed->normal);
  Lanes face_drift = ahead.turn_a * vecs_dot(posed->between, posed->normal) - ahead.slide;
  for (int i = 0; i <= row->has_pairs; i++) {
    PointRow *point = &row->points[i];
    Lanes arm = vecs_cross(posed->points[i], posed->normal);
    Lanes drift = (ahead.turn_normal - ahead.turn_b) * vecs_dot(posed->points[i], posed->normal);
    point->arm_b = arm + drift;
    point->arm_a = arm + shift +
                   choose(has_bits(found->flags, MANIFOLD_CORNERS), (ahead.turn_normal - ahead.turn_a) * anchor_height,
                          drift + face_drift);
    point->mass = row_mass(row, point->arm_a, point->arm_b, i ? second : live);
    point->start_gap = point->gap = posed->gaps[i];
  }
  const PointRow *p = &row->points[0], *q = &row->points[row->has_pairs];
  row->coupling =
      row->a.mass + row->b.mass + row->a.inertia * p->arm_a * q->arm_a + row->b.inertia * p->arm_b * q->arm_b;
  Vecs deepest = vecs_choose(second & less(posed->gaps[1], posed->gaps[0]), posed->points[1], posed->points[0]);
  row->tangent_arm_a = anchor_height + found->radii.x;
  row->tangent_arm_b = vecs_dot(deepest, posed->normal) - found->radii.y;
  row->tangent_mass = row_mass(row, row->tangent_arm_a, row->tangent_arm_b, live);
}

static uint16_t find_hits(const Solver *solver, const ContactRow *row, const ContactInputs *found) {
  Quads a = found->velocity_a, b = found->velocity_b;
  Lanes linear = along_normal(row, a, b), fastest = rate_at(&row->points[0], linear, a.z, b.z);
  if (row->has_pairs) fastest = lanes_min(fastest, rate_at(&row->points[1], linear, a.z, b.z));
  return hit_bits(solver, fastest);
}

LANES_INLINE void warm_start(const Solver *solver, const ContactRow *row, int worker) {
  Lanes normal_impulse = row->points[0].impulse, tangent_impulse = row->tangent_impulse;
  Lanes on_a = row->points[0].arm_a * normal_impulse + row->tangent_arm_a * tangent_impulse,
        on_b = row->points[0].arm_b * normal_impulse + row->tangent_arm_b * tangent_impulse;
  if (row->has_pairs) {
    const PointRow *second = &row->points[1];
    normal_impulse += second->impulse;
    on_a += second->arm_a * second->impulse;
    on_b += second->arm_b * second->impulse;
  }
  if (row->has_extras) {
    on_a += row->rolling_impulse;
    on_b += row->rolling_impulse;
  }
  Quads a = gather(solver->velocities, &row->a.slots), b = gather(solver->velocities, &row->b.slots);
  apply_impulse(&row->a, &row->b, &a, &b, vecs_rotate(row->normal, (Vecs){normal_impulse, tangent_impulse}), on_a,
                on_b);
  put_velocities(solver, &row->a, a, worker);
  put_velocities(solver, &row->b, b, worker);
}

static void prepare_row(const Solver *solver, ContactRow *row, const Id *ids, int count, int worker) {
  Places contacts = list_places(ids, solver->contact_size);
  ContactInputs found;
  load_fresh_contacts(solver, &contacts, ids, count, &found);

  Mask live = ~has_bits(found.flags, MANIFOLD_INERT), second = live & has_bits(found.flags, MANIFOLD_PAIR);
  row->has_pairs = any(has_bits(found.flags, MANIFOLD_PAIR));
  row->has_extras = any(has_bits(found.flags, MANIFOLD_EXTRAS));
  row->bits = contact_bits(found.flags);
  found.velocity_a = gather((const char *)solver->states + BODY_VELOCITY, &found.bodies_a);
  found.velocity_b = gather((const char *)solver->states + BODY_VELOCITY, &found.bodies_b);
  build_row(solver, row, &found, live, second);
  row->bits.hit = solver->wants_impacts ? find_hits(solver, row, &found) : 0;

  Quads impulses = gather(solver->contacts + MANIFOLD_IMPULSES, &contacts),
        material = gather(solver->contacts + MANIFOLD_MATERIAL, &contacts);
  Lanes warm_scale = only(live, splat(solver->warm_start_scale));
  row->points[0].impulse = impulses.x * warm_scale;
  if (row->has_pairs) row->points[1].impulse = impulses.y * warm_scale;
  row->tangent_impulse = impulses.z * warm_scale;
  row->total_impulse = splat(0);
  row->friction = material.x;
  if (row->has_extras) {
    row->surface_speed = material.y;
    row->rolling = material.z;
    row->rolling_impulse = material.w * warm_scale;
  }
  warm_start(solver, row, worker);
}

void contacts_warm_start(const Solver *solver, const Batch *batch, int32_t begin, int32_t end, int worker) {
  for (int32_t i = begin; i < end; i += LANES) warm_start(solver, (ContactRow *)batch->rows + i / LANES, worker);
}

void contacts_prepare(const Solver *solver, const Batch *batch, int32_t begin, int32_t end, int worker) {
  for (int32_t i = begin; i < end; i += LANES) {
    if (i + LANES < end) prefetch_records(solver->contacts, batch->ids + i + LANES, solver->contact_size, 2);
    prepare_row(solver, (ContactRow *)batch->rows + i / LANES, batch->ids + i, batch->count - i, worker);
  }
}

// The two bodies of a row while it is solved. Linear impulses are summed and applied at the end.
typedef struct {
  Quads a, b;
  Lanes closing, normal_impulse;
} BodyPair;

LANES_INLINE BodyPair load_body_pair(const Solver *solver, const ContactRow *row) {
  BodyPair pair = {gather(solver->velocities, &row->a.slots), gather(solver->velocities, &row->b.slots), splat(0),
                   splat(0)};
  pair.closing = along_normal(row, pair.a, pair.b);
  return pair;
}

LANES_INLINE void add_impulse(const ContactRow *row, PointRow *point, BodyPair *pair, Lanes change) {
  point->impulse += change;
  pair->normal_impulse += change;
  pair->a.z -= row->a.inertia * point->arm_a * change;
  pair->b.z += row->b.inertia * point->arm_b * change;
}

LANES_INLINE void apply_one_point(ContactRow *row, BodyPair *pair, PointImpulse only_point) {
  add_impulse(row, &row->points[0], pair, lanes_max(only_point.change, -row->points[0].impulse));
}

LANES_INLINE void apply_both_points(ContactRow *row, BodyPair *pair, PointImpulse first, PointImpulse second) {
  PointRow *p = &row->points[0], *q = &row->points[1];
  solve_two_points(&first, &second, p->impulse, q->impulse, row->coupling);
  add_impulse(row, p, pair, first.change);
  add_impulse(row, q, pair, second.change);
}

LANES_INLINE void store_body_pair(const Solver *solver, const ContactRow *row, BodyPair *pair, Vecs linear,
                                  int worker) {
  put_velocities(solver, &row->a,
                 (Quads){pair->a.x - row->a.mass * linear.x, pair->a.y - row->a.mass * linear.y, pair->a.z, pair->a.w},
                 worker);
  put_velocities(solver, &row->b,
                 (Quads){pair->b.x + row->b.mass * linear.x, pair->b.y + row->b.mass * linear.y, pair->b.z, pair->b.w},
                 worker);
}

LANES_INLINE PointImpulse biased_point(const Solver *solver, const PointRow *point, const BodyPair *pair,
                                       const Softnesses *soft) {
  return biased_impulse(solver, point->gap, point->mass, point->impulse,
                        rate_at(point, pair->closing, pair->a.z, pair->b.z), soft);
}

void contacts_solve_biased(const Solver *shared, const Batch *batch, int32_t begin, int32_t end, int worker) {
  const Solver solver = *shared; // a copy that no store through a vector can alias
  ContactRow *row = (ContactRow *)batch->rows + begin / LANES;
  for (int32_t i = begin; i < end; i += LANES, row++) {
    BodyPair pair = load_body_pair(&solver, row);
    prefetch_upcoming(solver.upcoming_contacts, solver.contacts, solver.contact_size);
    Softnesses soft = contact_softnesses(&solver, row->a.mass, row->b.mass);
    PointImpulse first = biased_point(&solver, &row->points[0], &pair, &soft);
    if (row->has_pairs) apply_both_points(row, &pair, first, biased_point(&solver, &row->points[1], &pair, &soft));
    else apply_one_point(row, &pair, first);
    store_body_pair(&solver, row, &pair, vecs_scale(row->normal, pair.normal_impulse), worker);
  }
}

LANES_INLINE PointImpulse relax_point(const Solver *solver, PointRow *point, const BodyPair *pair, Lanes moved_by) {
  point->gap = point->start_gap + moved_by;
  return relax_impulse(solver, point->gap, point->mass, rate_at(point, pair->closing, pair->a.z, pair->b.z));
}

LANES_INLINE void solve_rolling_resistance(ContactRow *row, BodyPair *pair, Lanes load) {
  Lanes mass = lanes_inverse_or_zero(row->a.inertia + row->b.inertia);
  Lanes impulse = lanes_within(row->rolling_impulse - mass * (pair->b.z - pair->a.z), row->rolling * load);
  pair->a.z -= row->a.inertia * (impulse - row->rolling_impulse);
  pair->b.z += row->b.inertia * (impulse - row->rolling_impulse);
  row->rolling_impulse = impulse;
}

// Returns the change in the friction impulse.
LANES_INLINE Lanes solve_friction(ContactRow *row, BodyPair *pair, Lanes load) {
  Lanes slip = vecs_cross(row->normal, vecs_sub(first_half(pair->b), first_half(pair->a)));
  if (row->has_extras) {
    solve_rolling_resistance(row, pair, load);
    slip += row->surface_speed;
  }
  slip += row->tangent_arm_b * pair->b.z - row->tangent_arm_a * pair->a.z;
  Lanes impulse = lanes_within(row->tangent_impulse - row->tangent_mass * slip, row->friction * load),
        change = impulse - row->tangent_impulse;
  row->tangent_impulse = impulse;
  pair->a.z -= row->a.inertia * row->tangent_arm_a * change;
  pair->b.z += row->b.inertia * row->tangent_arm_b * change;
  return change;
}

static void finish_row(const Solver *solver, const ContactRow *row, const Id *ids, int count, uint8_t *solver_flags) {
  const PointRow *first = &row->points[0], *last = &row->points[row->has_pairs];
  Places contacts = list_places(ids, solver->contact_size);
  Mask sane = is_sane_impulse(row->total_impulse, row->a.mass + row->b.mass);
  Quads impulses = {cached_impulse(solver, sane, first->impulse),
                    row->has_pairs ? cached_impulse(solver, sane, last->impulse) : splat(0),
                    cached_impulse(solver, sane, row->tangent_impulse), only(sane, row->total_impulse)};
  scatter_first(solver->contacts + MANIFOLD_IMPULSES, &contacts, impulses, count);
  if (row->has_extras) {
    scatter_first(
        solver->contacts + MANIFOLD_MATERIAL, &contacts,
        (Quads){row->friction, row->surface_speed, row->rolling, cached_impulse(solver, sane, row->rolling_impulse)},
        count);
  }
  Lanes start_gap = lanes_min(first->start_gap, last->start_gap), gap = lanes_min(first->gap, last->gap);
  flag_touch_changes(solver, row->bits, row->total_impulse, start_gap, gap, count, solver_flags);
  flag_penetration(solver, row->bits, lanes_min(start_gap, gap), lanes_min(row->a.mass, row->b.mass), count,
                   solver_flags);
  Lanes load = first->impulse;
  if (row->has_pairs) load += last->impulse;
  flag_strain(solver, row->bits, gap, load * (row->a.mass + row->b.mass), count, solver_flags);
}

void contacts_relax(const Solver *shared, const Batch *batch, int32_t begin, int32_t end, int worker) {
  const Solver solver = *shared;
  ContactRow *row = (ContactRow *)batch->rows + begin / LANES;
  for (int32_t i = begin; i < end; i += LANES, row++) {
    Quads move_a = gather(solver.moves, &row->a.slots), move_b = gather(solver.moves, &row->b.slots);
    prefetch_upcoming(solver.upcoming_bodies, solver.states, sizeof(BodyState));
    Lanes moved = along_normal(row, move_a, move_b);
    BodyPair pair = load_body_pair(&solver, row);
    PointRow *p = &row->points[0], *q = &row->points[1];
    PointImpulse first = relax_point(&solver, p, &pair, rate_at(p, moved, move_a.z, move_b.z));
    Lanes load;
    if (row->has_pairs) {
      apply_both_points(row, &pair, first, relax_point(&solver, q, &pair, rate_at(q, moved, move_a.z, move_b.z)));
      load = p->impulse + q->impulse;
    } else {
      apply_one_point(row, &pair, first);
      load = p->impulse;
    }
    row->total_impulse += load;
    Lanes friction = solve_friction(row, &pair, load);
    store_body_pair(&solver, row, &pair, vecs_rotate(row->normal, (Vecs){pair.normal_impulse, friction}), worker);
    if (solver.is_last_substep) finish_row(shared, row, batch->ids + i, batch->count - i, batch->solver_flags + i);
  }
}
