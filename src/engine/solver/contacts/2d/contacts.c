// Contacts, in substeps: a soft pass pushes overlaps apart, the bodies move, and a rigid pass with
// friction takes back the speed that the push gave them.
#include "engine/collision/convex/2d/manifold_record.h"
#include "engine/solver/kernels/2d/rows.h"

typedef struct {
  Ints flags;
  Places bodies_a, bodies_b;
  Quads mass_a, mass_b, radii, velocity_a, velocity_b;
  Reading reading;
  Mask stale;
} Survey;

LANES_INLINE void survey(const Solver *solver, const Places *contacts, Survey *out) {
  const char *manifolds = solver->contacts, *states = (const char *)solver->states;
  Quads head = gather(manifolds + MANIFOLD_BODIES, contacts);
  out->flags = as_ints(head.y);
  out->bodies_a = body_places(head.z);
  out->bodies_b = body_places(head.w);
  out->mass_a = gather(states + BODY_MASS, &out->bodies_a);
  out->mass_b = gather(states + BODY_MASS, &out->bodies_b);
  out->radii = gather(manifolds + MANIFOLD_RADII, contacts);
  out->reading =
      read_manifolds(gather(manifolds + MANIFOLD_PLANE, contacts), gather(manifolds + MANIFOLD_POINTS, contacts),
                     out->radii.x + out->radii.y, has_bits(out->flags, MANIFOLD_CORNERS),
                     gather(states + BODY_POSE, &out->bodies_a), gather(states + BODY_POSE, &out->bodies_b));
  Lanes turned = lanes_abs(out->mass_b.x - out->mass_a.x - out->radii.z);
  out->stale = less(head.x, lanes_abs(out->reading.slide)) | less(splat(1), turned * out->radii.w);
}

// Those that have gone stale are made again, once. The loop keeps `survey` from being inlined twice.
LANES_INLINE void survey_afresh(const Solver *solver, const Places *contacts, const Id *ids, int count, Survey *found) {
  for (int attempt = 0; attempt < 2; attempt++) {
    survey(solver, contacts, found);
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

// A push that acted all step as it began would lag a body that rocks, and rock it ever higher. So a
// lasting contact acts as it will on average: these are how far things will have gone by then.
typedef struct {
  Lanes turn_a, turn_b, turn_normal, slide;
} Foresight;

LANES_INLINE Foresight foresee(const Solver *solver, const Survey *found) {
  const Reading *reading = &found->reading;
  Quads a = found->velocity_a, b = found->velocity_b;
  Lanes lag = only(has_bits(found->flags, MANIFOLD_TOUCHING), splat(solver->lag)), most = splat(MOST_TURN_AHEAD);
  Foresight ahead = {lanes_within(a.z * lag, most), lanes_within(b.z * lag, most), splat(0),
                     lag * vecs_cross(reading->normal, vecs_sub(first_half(b), first_half(a)))};
  ahead.turn_normal = ahead.turn_a;
  Mask corners = has_bits(found->flags, MANIFOLD_CORNERS);
  if (any(corners)) {
    Lanes across = ahead.slide + ahead.turn_b * vecs_dot(reading->points[0], reading->normal) -
                   ahead.turn_a * vecs_dot(reading->anchor, reading->normal);
    Lanes apart = lanes_max(found->radii.x + found->radii.y, splat(NEAR * solver->meter));
    ahead.turn_normal = choose(corners, lanes_within(across / apart, most), ahead.turn_a);
  }
  ahead.slide = lanes_within(ahead.slide, splat(NEAR * solver->meter));
  return ahead;
}

LANES_INLINE void shape_row(const Solver *solver, ContactRow *row, const Survey *found, Mask live, Mask second) {
  const Reading *reading = &found->reading;
  row->a = side_of(found->mass_a);
  row->b = side_of(found->mass_b);
  Foresight ahead = foresee(solver, found);
  row->normal = vecs_rotate(reading->normal, (Vecs){splat(1), ahead.turn_normal});
  // A swept contact acts where the bodies will meet, not beside where the second is now.
  Lanes shift =
      vecs_cross(reading->between, reading->normal) + only(has_bits(found->flags, MANIFOLD_SWEPT), reading->slide);
  Lanes anchor_height = vecs_dot(reading->anchor, reading->normal);
  Lanes face_drift = ahead.turn_a * vecs_dot(reading->between, reading->normal) - ahead.slide;
  for (int i = 0; i <= row->has_pairs; i++) {
    PointRow *point = &row->points[i];
    Lanes arm = vecs_cross(reading->points[i], reading->normal);
    Lanes drift = (ahead.turn_normal - ahead.turn_b) * vecs_dot(reading->points[i], reading->normal);
    point->arm_b = arm + drift;
    point->arm_a = arm + shift +
                   choose(has_bits(found->flags, MANIFOLD_CORNERS), (ahead.turn_normal - ahead.turn_a) * anchor_height,
                          drift + face_drift);
    point->mass = row_mass(row, point->arm_a, point->arm_b, i ? second : live);
    point->start_gap = point->gap = reading->gaps[i];
  }
  const PointRow *p = &row->points[0], *q = &row->points[row->has_pairs];
  row->coupling =
      row->a.mass + row->b.mass + row->a.inertia * p->arm_a * q->arm_a + row->b.inertia * p->arm_b * q->arm_b;
  Vecs deepest = vecs_choose(second & less(reading->gaps[1], reading->gaps[0]), reading->points[1], reading->points[0]);
  row->rub_arm_a = anchor_height + found->radii.x;
  row->rub_arm_b = vecs_dot(deepest, reading->normal) - found->radii.y;
  row->rub_mass = row_mass(row, row->rub_arm_a, row->rub_arm_b, live);
}

static uint16_t find_struck(const Solver *solver, const ContactRow *row, const Survey *found) {
  Quads a = found->velocity_a, b = found->velocity_b;
  Lanes linear = along_normal(row, a, b), fastest = rate_at(&row->points[0], linear, a.z, b.z);
  if (row->has_pairs) fastest = lanes_min(fastest, rate_at(&row->points[1], linear, a.z, b.z));
  return struck_bits(solver, fastest);
}

LANES_INLINE void warm_start(const Solver *solver, const ContactRow *row, int worker) {
  Lanes push = row->points[0].impulse, rub = row->rub_impulse;
  Lanes on_a = row->points[0].arm_a * push + row->rub_arm_a * rub,
        on_b = row->points[0].arm_b * push + row->rub_arm_b * rub;
  if (row->has_pairs) {
    const PointRow *second = &row->points[1];
    push += second->impulse;
    on_a += second->arm_a * second->impulse;
    on_b += second->arm_b * second->impulse;
  }
  if (row->has_extras) {
    on_a += row->rolling_impulse;
    on_b += row->rolling_impulse;
  }
  Quads a = gather(solver->velocities, &row->a.slots), b = gather(solver->velocities, &row->b.slots);
  exchange(&row->a, &row->b, &a, &b, vecs_rotate(row->normal, (Vecs){push, rub}), on_a, on_b);
  put_velocities(solver, &row->a, a, worker);
  put_velocities(solver, &row->b, b, worker);
}

static void prepare_row(const Solver *solver, ContactRow *row, const Id *ids, int count, int worker) {
  Places contacts = list_places(ids, solver->contact_size);
  Survey found;
  survey_afresh(solver, &contacts, ids, count, &found);

  Mask live = ~has_bits(found.flags, MANIFOLD_INERT), second = live & has_bits(found.flags, MANIFOLD_PAIR);
  row->has_pairs = any(has_bits(found.flags, MANIFOLD_PAIR));
  row->has_extras = any(has_bits(found.flags, MANIFOLD_EXTRAS));
  row->bits = contact_bits(found.flags);
  found.velocity_a = gather((const char *)solver->states + BODY_VELOCITY, &found.bodies_a);
  found.velocity_b = gather((const char *)solver->states + BODY_VELOCITY, &found.bodies_b);
  shape_row(solver, row, &found, live, second);
  row->bits.struck = solver->wants_impacts ? find_struck(solver, row, &found) : 0;

  Quads impulses = gather(solver->contacts + MANIFOLD_IMPULSES, &contacts),
        material = gather(solver->contacts + MANIFOLD_MATERIAL, &contacts);
  Lanes warmth = only(live, splat(solver->warmth));
  row->points[0].impulse = impulses.x * warmth;
  if (row->has_pairs) row->points[1].impulse = impulses.y * warmth;
  row->rub_impulse = impulses.z * warmth;
  row->total_impulse = splat(0);
  row->friction = material.x;
  if (row->has_extras) {
    row->surface_speed = material.y;
    row->rolling = material.z;
    row->rolling_impulse = material.w * warmth;
  }
  warm_start(solver, row, worker);
}

void contacts_warm(const Solver *solver, const Batch *batch, int32_t begin, int32_t end, int worker) {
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
  Lanes closing, push;
} Duel;

LANES_INLINE Duel begin_duel(const Solver *solver, const ContactRow *row) {
  Duel duel = {gather(solver->velocities, &row->a.slots), gather(solver->velocities, &row->b.slots), splat(0),
               splat(0)};
  duel.closing = along_normal(row, duel.a, duel.b);
  return duel;
}

LANES_INLINE void add_impulse(const ContactRow *row, PointRow *point, Duel *duel, Lanes change) {
  point->impulse += change;
  duel->push += change;
  duel->a.z -= row->a.inertia * point->arm_a * change;
  duel->b.z += row->b.inertia * point->arm_b * change;
}

LANES_INLINE void meet_one(ContactRow *row, Duel *duel, Demand only_point) {
  add_impulse(row, &row->points[0], duel, lanes_max(only_point.change, -row->points[0].impulse));
}

LANES_INLINE void meet_both(ContactRow *row, Duel *duel, Demand first, Demand second) {
  PointRow *p = &row->points[0], *q = &row->points[1];
  meet_demands(&first, &second, p->impulse, q->impulse, row->coupling);
  add_impulse(row, p, duel, first.change);
  add_impulse(row, q, duel, second.change);
}

LANES_INLINE void end_duel(const Solver *solver, const ContactRow *row, Duel *duel, Vecs linear, int worker) {
  put_velocities(solver, &row->a,
                 (Quads){duel->a.x - row->a.mass * linear.x, duel->a.y - row->a.mass * linear.y, duel->a.z, duel->a.w},
                 worker);
  put_velocities(solver, &row->b,
                 (Quads){duel->b.x + row->b.mass * linear.x, duel->b.y + row->b.mass * linear.y, duel->b.z, duel->b.w},
                 worker);
}

LANES_INLINE Demand push_point(const Solver *solver, const PointRow *point, const Duel *duel, const Softnesses *soft) {
  return push_demand(solver, point->gap, point->mass, point->impulse,
                     rate_at(point, duel->closing, duel->a.z, duel->b.z), soft);
}

void contacts_push(const Solver *shared, const Batch *batch, int32_t begin, int32_t end, int worker) {
  const Solver solver = *shared; // a copy that no store through a vector can alias
  ContactRow *row = (ContactRow *)batch->rows + begin / LANES;
  for (int32_t i = begin; i < end; i += LANES, row++) {
    Duel duel = begin_duel(&solver, row);
    prefetch_upcoming(solver.upcoming_contacts, solver.contacts, solver.contact_size);
    Softnesses soft = contact_softnesses(&solver, row->a.mass, row->b.mass);
    Demand first = push_point(&solver, &row->points[0], &duel, &soft);
    if (row->has_pairs) {
      meet_both(row, &duel, first, push_point(&solver, &row->points[1], &duel, &soft));
    } else {
      meet_one(row, &duel, first);
    }
    end_duel(&solver, row, &duel, vecs_scale(row->normal, duel.push), worker);
  }
}

LANES_INLINE Demand relax_point(const Solver *solver, PointRow *point, const Duel *duel, Lanes moved_by) {
  point->gap = point->start_gap + moved_by;
  return relax_demand(solver, point->gap, point->mass, rate_at(point, duel->closing, duel->a.z, duel->b.z));
}

LANES_INLINE void resist_rolling(ContactRow *row, Duel *duel, Lanes load) {
  Lanes mass = lanes_inverse_or_zero(row->a.inertia + row->b.inertia);
  Lanes impulse = lanes_within(row->rolling_impulse - mass * (duel->b.z - duel->a.z), row->rolling * load);
  duel->a.z -= row->a.inertia * (impulse - row->rolling_impulse);
  duel->b.z += row->b.inertia * (impulse - row->rolling_impulse);
  row->rolling_impulse = impulse;
}

// Returns the change in the friction impulse.
LANES_INLINE Lanes rub(ContactRow *row, Duel *duel, Lanes load) {
  Lanes slip = vecs_cross(row->normal, vecs_sub(first_half(duel->b), first_half(duel->a)));
  if (row->has_extras) {
    resist_rolling(row, duel, load);
    slip += row->surface_speed;
  }
  slip += row->rub_arm_b * duel->b.z - row->rub_arm_a * duel->a.z;
  Lanes impulse = lanes_within(row->rub_impulse - row->rub_mass * slip, row->friction * load),
        change = impulse - row->rub_impulse;
  row->rub_impulse = impulse;
  duel->a.z -= row->a.inertia * row->rub_arm_a * change;
  duel->b.z += row->b.inertia * row->rub_arm_b * change;
  return change;
}

static void finish_row(const Solver *solver, const ContactRow *row, const Id *ids, int count, uint8_t *news) {
  const PointRow *first = &row->points[0], *last = &row->points[row->has_pairs];
  Places contacts = list_places(ids, solver->contact_size);
  Mask sane = is_sane_impulse(row->total_impulse, row->a.mass + row->b.mass);
  Quads impulses = {kept_impulse(solver, sane, first->impulse),
                    row->has_pairs ? kept_impulse(solver, sane, last->impulse) : splat(0),
                    kept_impulse(solver, sane, row->rub_impulse), only(sane, row->total_impulse)};
  scatter_first(solver->contacts + MANIFOLD_IMPULSES, &contacts, impulses, count);
  if (row->has_extras) {
    scatter_first(
        solver->contacts + MANIFOLD_MATERIAL, &contacts,
        (Quads){row->friction, row->surface_speed, row->rolling, kept_impulse(solver, sane, row->rolling_impulse)},
        count);
  }
  Lanes start_gap = lanes_min(first->start_gap, last->start_gap), gap = lanes_min(first->gap, last->gap);
  tell_of_contacts(solver, row->bits, row->total_impulse, start_gap, gap, count, news);
  tell_of_sinking(solver, row->bits, lanes_min(start_gap, gap), lanes_min(row->a.mass, row->b.mass), count, news);
  Lanes load = first->impulse;
  if (row->has_pairs) load += last->impulse;
  tell_of_strain(solver, row->bits, gap, load * (row->a.mass + row->b.mass), count, news);
}

void contacts_relax(const Solver *shared, const Batch *batch, int32_t begin, int32_t end, int worker) {
  const Solver solver = *shared;
  ContactRow *row = (ContactRow *)batch->rows + begin / LANES;
  for (int32_t i = begin; i < end; i += LANES, row++) {
    Quads move_a = gather(solver.moves, &row->a.slots), move_b = gather(solver.moves, &row->b.slots);
    prefetch_upcoming(solver.upcoming_bodies, solver.states, sizeof(BodyState));
    Lanes moved = along_normal(row, move_a, move_b);
    Duel duel = begin_duel(&solver, row);
    PointRow *p = &row->points[0], *q = &row->points[1];
    Demand first = relax_point(&solver, p, &duel, rate_at(p, moved, move_a.z, move_b.z));
    Lanes load;
    if (row->has_pairs) {
      meet_both(row, &duel, first, relax_point(&solver, q, &duel, rate_at(q, moved, move_a.z, move_b.z)));
      load = p->impulse + q->impulse;
    } else {
      meet_one(row, &duel, first);
      load = p->impulse;
    }
    row->total_impulse += load;
    Lanes friction = rub(row, &duel, load);
    end_duel(&solver, row, &duel, vecs_rotate(row->normal, (Vecs){duel.push, friction}), worker);
    if (solver.is_last_substep) finish_row(shared, row, batch->ids + i, batch->count - i, batch->news + i);
  }
}
