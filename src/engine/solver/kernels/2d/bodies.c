// Integrates awake bodies by semi-implicit Euler, with exact linear drag. In each substep, with k = drag h:
//
//   accelerate  v = e^-k v + h (mass^-1 force + gravity_scale gravity) (1 - e^-k) / k
//               w = e^-k w + h inertia^-1 torque (1 - e^-k) / k, with the angular drag in k
//   move        move += h (v, w), each clamped to its limit
//
// bodies_begin loads the solver's slots and accelerates for the first substep. bodies_end adds `move` to the pose.
#include "engine/solver/kernels/2d/kernels.h"
#include "engine/solver/kernels/body_passes.h"

enum { QUADS_PER_RUN = LANES < 4 ? 1 : LANES / 4 };

#if LANES < 4
typedef Quad Run;
LANES_INLINE Run run_within(Run a, Run limit) {
  return (Run){lanes_within(a[0], limit[0]), lanes_within(a[1], limit[1]), lanes_within(a[2], limit[2]), 0};
}
#else
typedef Lanes Run; // several whole records
#define run_within lanes_within
#endif

LANES_INLINE Quads limit_speed(Quads velocity, Lanes limit) {
  Lanes squared = velocity.x * velocity.x + velocity.y * velocity.y;
  Mask over = less(limit * limit, squared);
  if (!any(over)) return velocity;
  Lanes factor = choose(over, limit * lanes_inverse_or_zero(lanes_sqrt(squared)), splat(1));
  return (Quads){velocity.x * factor, velocity.y * factor, velocity.z, velocity.w};
}

// A force that is sampled once a step lags on average, which adds energy to springs and orbits. While the same forces
// act, an impulse of `lag` times their change corrects that.
static void add_standing_forces(const Solver *solver, const Places *places, int32_t slot, Quads mass, Quads *force,
                                Quads *velocity) {
  int count = solver->slots.count - slot;
  Places lasts = list_places(solver->slots.bodies + slot, sizeof(Motion));
  char *states = (char *)solver->states;
  Quads now = gather(states + BODY_STANDING, places), before = gather(solver->last_standing, &lasts);
  scatter_first(solver->last_standing, &lasts, now, count);
  scatter_first(states + BODY_STANDING, places, (Quads){splat(0), splat(0), splat(0), splat(0)}, count);
  Lanes lag = only(~has_bits(as_ints(now.w) ^ as_ints(before.w), -1), splat(solver->lag)),
        most = splat(solver->max_speed);
  velocity->x += lanes_within(mass.z * (lag * (now.x - before.x)), most);
  velocity->y += lanes_within(mass.z * (lag * (now.y - before.y)), most);
  velocity->z += lanes_within(mass.w * (lag * (now.z - before.z)), splat(solver->max_spin));
  *force = (Quads){force->x + now.x, force->y + now.y, force->z + now.z, force->w};
}

static void begin_lanes(const Solver *solver, int32_t slot) {
  const Slots *slots = &solver->slots;
  char *states = (char *)solver->states;
  int count = slots->count - slot;
  Places places = list_places(slots->bodies + slot, sizeof(BodyState));
  Quads mass = gather(states + BODY_MASS, &places), force = gather(states + BODY_FORCE, &places);
  Quads velocity = gather(states + BODY_VELOCITY, &places), drag = gather(states + BODY_DRAG, &places);
  scatter_first(states + BODY_START, &places, velocity, count);
  for (int lane = 0; lane < min_int(count, LANES); lane++)
    ((BodyState *)(states + places.at[lane]))->slot = FIRST_SLOT + slot + lane;
  if (any(positive(lanes_abs(force.x) + lanes_abs(force.y) + lanes_abs(force.z)))) {
    scatter_first(states + BODY_FORCE, &places, (Quads){splat(0), splat(0), splat(0), force.w}, count);
  }
  if (solver->has_standing_forces) add_standing_forces(solver, &places, slot, mass, &force, &velocity);

  Lanes max_spin = spin_limit(solver, gather(states + BODY_REACH, &places).y, drag.w);
  Mask dynamic = positive(mass.z);
  Lanes h = splat(solver->substep), weight = only(dynamic, force.w), most = splat(2 * solver->max_speed);
  Quads gain = {lanes_within(h * (mass.z * force.x + weight * solver->gravity.x), most),
                lanes_within(h * (mass.z * force.y + weight * solver->gravity.y), most),
                lanes_within(h * (mass.w * force.z), 2.0F * max_spin), splat(0)};

  Quads decay = {splat(1), splat(1), splat(1), drag.z};
  bool is_slowed = any(positive(drag.x + drag.y) | less(drag.z, splat(solver->max_speed)));
  if (is_slowed) {
    Lanes linear = only(dynamic, drag.x * h), angular = only(dynamic, drag.y * h);
    Lanes linear_mean = mean_decay(linear), angular_mean = mean_decay(angular);
    decay.x = decay.y = lanes_max(1.0F - linear * linear_mean, splat(0));
    decay.z = lanes_max(1.0F - angular * angular_mean, splat(0));
    gain = (Quads){gain.x * linear_mean, gain.y * linear_mean, gain.z * angular_mean, gain.w};
    decay.w = choose(less(drag.z, splat(solver->max_speed)), drag.z, splat(INFINITY));
    scatter(slots->decays + slot, side_by_side(), decay);
  }
  slots->slowed[slot / LANES] = is_slowed;

  velocity =
      (Quads){velocity.x * decay.x + gain.x, velocity.y * decay.y + gain.y, velocity.z * decay.z + gain.z, splat(0)};
  if (is_slowed) velocity = limit_speed(velocity, decay.w);
  scatter(slots->gains + slot, side_by_side(), gain);
  scatter(slots->velocities + slot, side_by_side(), velocity);
  memcpy(slots->unforced + slot, slots->velocities + slot, LANES * sizeof(Motion));
  scatter(slots->moves + slot, side_by_side(), gather(states + BODY_REMAINDER, &places));
  most = splat(solver->max_speed);
  scatter(slots->limits + slot, side_by_side(), (Quads){most, most, max_spin, splat(0)});
}

static void prefetch_bodies(const Solver *solver, int32_t slot, int32_t end) {
  if (slot + 2 * MAX_LANES < end)
    prefetch_records(solver->states, solver->slots.bodies + slot + 2 * MAX_LANES, sizeof(BodyState), 3);
}

static void accelerate_slowed(const Slots *slots, int32_t slot) {
  const Places *run = side_by_side();
  Quads v = gather(slots->velocities + slot, run), before = gather(slots->unforced + slot, run);
  Quads decay = gather(slots->decays + slot, run), gain = gather(slots->gains + slot, run);
  Quads next =
      limit_speed((Quads){v.x * decay.x + gain.x, v.y * decay.y + gain.y, v.z * decay.z + gain.z, splat(0)}, decay.w);
  scatter(slots->unforced + slot, run, next);
  scatter(slots->velocities + slot, run,
          (Quads){next.x + (v.x - before.x), next.y + (v.y - before.y), next.z + (v.z - before.z), next.w});
}

// A body's velocity less its unforced velocity is the change that constraints made in the last substep. Adding that
// again warm-starts them all, with no pass over the constraints themselves.
void bodies_accelerate(const Solver *solver, int32_t begin, int32_t end) {
  const Slots slots = solver->slots;
  for (int32_t slot = begin; slot < end; slot += LANES) {
    if (slots.slowed[slot / LANES]) {
      accelerate_slowed(&slots, slot);
      continue;
    }
    for (int32_t i = slot; i < slot + LANES; i += QUADS_PER_RUN) {
      Run *velocity = (Run *)(slots.velocities + i), *unforced = (Run *)(slots.unforced + i);
      Run next = *velocity + *(const Run *)(slots.gains + i);
      *velocity = next + (*velocity - *unforced);
      *unforced = next;
    }
  }
}

void bodies_move(const Solver *solver, int32_t begin, int32_t end) {
  const Slots slots = solver->slots;
  float h = solver->substep;
  for (int32_t i = begin; i < end; i += QUADS_PER_RUN)
    *(Run *)(slots.moves + i) += h * run_within(*(const Run *)(slots.velocities + i), *(const Run *)(slots.limits + i));
}

LANES_INLINE Mask outside(Vecs low, Vecs high, Vecs min, Vecs max) {
  return less(low.x, min.x) | less(low.y, min.y) | less(max.x, high.x) | less(max.y, high.y);
}

static void end_lanes(const Solver *solver, int32_t slot) {
  const Slots *slots = &solver->slots;
  char *states = (char *)solver->states;
  int count = slots->count - slot;
  Places places = list_places(slots->bodies + slot, sizeof(BodyState));
  Quads move = gather(slots->moves + slot, side_by_side()), velocity = gather(slots->velocities + slot, side_by_side());
  Quads pose = gather(states + BODY_POSE, &places), mass = gather(states + BODY_MASS, &places);
  Quads origin = gather(states + BODY_ORIGIN, &places), drag = gather(states + BODY_DRAG, &places);
  Quads reach = gather(states + BODY_REACH, &places), fat_aabb = gather(states + BODY_FAT_AABB, &places);

  Vecs center = vecs_add(first_half(pose), first_half(move)), shift = vecs_sub(center, first_half(pose)), rotation;
  mass.x = choose(less(splat(PI_F), lanes_abs(mass.x + move.z)), lanes_wrap_angle(mass.x + move.z), mass.x + move.z);
  lanes_cos_sin(mass.x, &rotation.x, &rotation.y);
  Vecs position = vecs_sub(center, vecs_rotate(rotation, second_half(origin)));
  Lanes turn = lanes_abs(move.z), distance = lanes_sqrt(vecs_dot(shift, shift));
  reach.x += move.z;

  velocity = (Quads){clamp_and_flush(velocity.x, splat(solver->max_speed)),
                     clamp_and_flush(velocity.y, splat(solver->max_speed)),
                     clamp_and_flush(velocity.z, spin_limit(solver, reach.y, drag.w)), splat(0)};
  velocity = limit_speed(velocity, drag.z);
  Vecs ahead = vecs_scale(first_half(velocity), splat(solver->dt));
  Lanes turn_ahead = velocity.z * solver->dt;
  Lanes travel =
      lanes_max(lanes_sqrt(vecs_dot(ahead, ahead)) + lanes_abs(turn_ahead) * drag.w, 0.5F * (distance + turn * drag.w));
  Lanes still_travel = only(positive(mass.z), splat(STILL_SPEED * solver->meter * solver->dt));
  velocity.w = only(at_most(travel, still_travel), gather(states + BODY_VELOCITY, &places).w + solver->dt);

  scatter_first(states + BODY_POSE, &places, (Quads){center.x, center.y, rotation.x, rotation.y}, count);
  scatter_first(states + BODY_MASS, &places, mass, count);
  scatter_first(states + BODY_VELOCITY, &places, velocity, count);
  scatter_first(states + BODY_MOVE, &places, (Quads){shift.x, shift.y, move.z, turn * reach.y}, count);
  scatter_first(states + BODY_ORIGIN, &places, (Quads){position.x, position.y, origin.z, origin.w}, count);
  scatter_first(states + BODY_REACH, &places, reach, count);
  Lanes any_size = splat(FLT_MAX);
  scatter_first(states + BODY_REMAINDER, &places,
                (Quads){clamp_and_flush(move.x - shift.x, any_size), clamp_and_flush(move.y - shift.y, any_size),
                        splat(0), splat(0)},
                count);

  // The fat AABB must cover the next step's motion too, since that step's sweeps rely on the broad phase.
  Lanes swing = lanes_min(lanes_max(lanes_abs(reach.x), lanes_abs(reach.x + turn_ahead)), splat(2)) * reach.y;
  Vecs low = {center.x + lanes_min(ahead.x, splat(0)) - swing, center.y + lanes_min(ahead.y, splat(0)) - swing};
  Vecs high = {center.x + lanes_max(ahead.x, splat(0)) + swing, center.y + lanes_max(ahead.y, splat(0)) + swing};
  Vecs min = {splat(solver->bounds.min.x), splat(solver->bounds.min.y)},
       max = {splat(solver->bounds.max.x), splat(solver->bounds.max.y)};
  uint32_t real = first_lanes(count);
  Mask has_slowed = less(travel, reach.w);
  raise_flag(slots->solver_flags + slot,
             real & mask_bits(has_slowed | outside(low, high, first_half(fat_aabb), second_half(fat_aabb))),
             SOLVER_LEFT_FAT_AABB);
  Quads began = gather(states + BODY_START, &places);
  Lanes expected = (lanes_sqrt(began.x * began.x + began.y * began.y) + lanes_abs(began.z) * reach.y) * solver->dt;
  raise_flag(slots->solver_flags + slot,
             real & mask_bits(less(reach.z, lanes_max(distance + turn * reach.y, expected))), SOLVER_FAST);
  raise_flag(slots->solver_flags + slot, real & mask_bits(outside(position, position, min, max)), SOLVER_OUT_OF_BOUNDS);
}
