// Integrates awake bodies by semi-implicit Euler, with exact linear drag. In each substep, with k = drag h:
//
//   accelerate  v = e^-k v + h (mass^-1 force + gravity_scale gravity) (1 - e^-k) / k
//               w = e^-k w + h inertia^-1 torque (1 - e^-k) / k, with the angular drag in k
//   move        move += h (v, w), each clamped to its limit;  turn = quaternion(h w) turn
//
// A body whose principal moments differ is turned by `tumble`, which adds the gyroscopic term. bodies_begin loads the
// solver's slots and accelerates for the first substep. bodies_end applies `move` and `turn` to the pose.
#include "engine/math/3d/gyroscopic.h"
#include "engine/solver/kernels/3d/kernels.h"
#include "engine/solver/kernels/body_passes.h"

enum { IS_SLOWED = 1, IS_UNEVEN = 2 }; // set if any body in a run of slots is so

#define FAR_OVER 1024.0F // times its limit: a spin within this keeps its direction when it is clamped

// Several lines of records, whatever they hold.
#if LANES < 4
typedef Quad Run;
#else
typedef Lanes Run;
#endif

enum { RUNS_PER_ROW = LANES * sizeof(Motion) / sizeof(Run) };

// The places of consecutive motions.
LANES_INLINE const Places *motion_by_motion(void) {
  static const union {
    uint32_t at[16];
    Places places;
  } run = {{0, 32, 64, 96, 128, 160, 192, 224, 256, 288, 320, 352, 384, 416, 448, 480}};
  return &run.places;
}

LANES_INLINE Tensors tensors_choose(Mask mask, Tensors yes, Tensors no) {
  return (Tensors){choose(mask, yes.xx, no.xx), choose(mask, yes.yy, no.yy), choose(mask, yes.zz, no.zz),
                   choose(mask, yes.xy, no.xy), choose(mask, yes.xz, no.xz), choose(mask, yes.yz, no.yz)};
}

// A force that is sampled once a step lags on average, which adds energy to springs and orbits. While the same forces
// act, an impulse of `lag` times their change corrects that.
static void add_standing_forces(const Solver *solver, const Places *places, int32_t slot, Lanes mass,
                                const Tensors *inverse, Motions *force, Motions *velocity) {
  char *states = (char *)solver->states, *last = (char *)solver->last_standing;
  int count = solver->slots.count - slot;
  Places lasts = list_places(solver->slots.bodies + slot, sizeof(Motion));
  Quads now = gather(states + BODY_STANDING, places), before = gather(last, &lasts);
  Vecs torque = gather_vecs(states + BODY_STANDING + LINE, places);
  Vecs torque_change = vecs_sub(torque, gather_vecs(last + LINE, &lasts));
  scatter_first(last, &lasts, now, count);
  put_vecs(last + LINE, &lasts, torque, splat(0), count);
  put_vecs(states + BODY_STANDING, places, vecs_zero(), splat(0), count);
  put_vecs(states + BODY_STANDING + LINE, places, vecs_zero(), splat(0), count);
  Lanes lag = only(~has_bits(as_ints(now.w) ^ as_ints(before.w), -1), splat(solver->lag));
  Vecs impulse = vecs_scale(vecs_sub(vecs_in(now), vecs_in(before)), lag);
  velocity->linear = vecs_add(velocity->linear, vecs_within(vecs_scale(impulse, mass), splat(solver->max_speed)));
  velocity->angular = vecs_add(
      velocity->angular, vecs_within(tensors_times(inverse, vecs_scale(torque_change, lag)), splat(solver->max_spin)));
  *force = (Motions){vecs_add(force->linear, vecs_in(now)), vecs_add(force->angular, torque)};
}

// `decay` holds the fractions of the velocity and of the spin that drag leaves, and then the speed limit.
LANES_INLINE Motions accelerated(const Motions *velocity, const Motions *gain, Vecs decay) {
  return (Motions){vecs_limit(vecs_along(gain->linear, velocity->linear, decay.x), decay.z),
                   vecs_along(gain->angular, velocity->angular, decay.y)};
}

LANES_INLINE Vecs apply_drag(const Solver *solver, Mask dynamic, Quads drag, Lanes max_speed, Motions *gain) {
  Lanes linear = only(dynamic, drag.x * solver->substep), angular = only(dynamic, drag.y * solver->substep);
  Lanes linear_mean = mean_decay(linear), angular_mean = mean_decay(angular);
  *gain = (Motions){vecs_scale(gain->linear, linear_mean), vecs_scale(gain->angular, angular_mean)};
  return (Vecs){lanes_max(1.0F - linear * linear_mean, splat(0)), lanes_max(1.0F - angular * angular_mean, splat(0)),
                choose(less(max_speed, splat(solver->max_speed)), max_speed, splat(INFINITY))};
}

// A run of slots has its limits side by side, as lanes.
LANES_INLINE void store_spin_limits(const Slots *slots, int32_t slot, Lanes limits) {
  memcpy(slots->limits + slot, &limits, sizeof limits);
}

static void begin_lanes(const Solver *solver, int32_t slot) {
  const Slots *slots = &solver->slots;
  char *states = (char *)solver->states;
  int count = slots->count - slot;
  Places places = list_places(slots->bodies + slot, sizeof(BodyState));
  for (int lane = 0; lane < min_int(count, LANES); lane++) {
    BodyState *state = (BodyState *)(states + places.at[lane]);
    state->slot = FIRST_SLOT + slot + lane;
    state->start_velocity = state->velocity;
  }
  Motions velocity = gather_motions(states + BODY_VELOCITY, &places);
  Quads mass = gather(states + BODY_MASS, &places), pull = gather(states + BODY_FORCE, &places);
  Quads drag = gather(states + BODY_DRAG, &places), rotation = gather(states + BODY_ROTATION, &places);
  Quads moments = gather(states + BODY_MOMENTS, &places);
  Lanes is_uneven = moments.w, h = splat(solver->substep);
  Tensors own_inverse = tensors_in(drag, gather(states + BODY_DRAG + LINE, &places)), inverse = own_inverse;
  if (any(positive(is_uneven))) {
    inverse = tensors_choose(positive(is_uneven), turn_tensors(&own_inverse, rotation), own_inverse);
    scatter_first(states + BODY_MASS, &places, (Quads){mass.x, mass.y, inverse.xx, inverse.yy}, count);
    scatter_first(states + BODY_MASS + LINE, &places, (Quads){inverse.zz, inverse.xy, inverse.xz, inverse.yz}, count);
    scatter(slots->inertias + slot, motion_by_motion(),
            rotations_product(rotation, gather(states + BODY_PRINCIPAL_AXES, &places)));
    scatter((char *)(slots->inertias + slot) + LINE, motion_by_motion(), moments);
  }
  Motions force = {vecs_in(pull), gather_vecs(states + BODY_FORCE + LINE, &places)};
  if (any(positive(vecs_l1_norm(force.linear) + vecs_l1_norm(force.angular)))) {
    put_vecs(states + BODY_FORCE, &places, vecs_zero(), pull.w, count);
    put_vecs(states + BODY_FORCE + LINE, &places, vecs_zero(), splat(0), count);
  }
  if (solver->has_standing_forces) add_standing_forces(solver, &places, slot, mass.y, &inverse, &force, &velocity);
  Lanes max_spin = choose(
      positive(is_uneven), splat(solver->max_spin),
      spin_limit(solver, gather(states + BODY_FAT_AABB + LINE, &places).z, gather(states + BODY_ORIGIN, &places).w));
  velocity.angular = vecs_limit(velocity.angular, max_spin);

  Mask dynamic = positive(mass.y);
  Vecs gravity = vecs_splat(solver->gravity.x, solver->gravity.y, solver->gravity.z);
  Motions gain = {
      vecs_within(vecs_scale(vecs_along(vecs_scale(force.linear, mass.y), gravity, only(dynamic, pull.w)), h),
                  splat(2 * solver->max_speed)),
      vecs_within(vecs_scale(tensors_times(&inverse, force.angular), h), 2.0F * max_spin)};

  Lanes max_speed = gather(states + BODY_LOCAL_CENTER, &places).w;
  Vecs decay = vecs_splat(1, 1, INFINITY);
  bool is_slowed = any(positive(drag.x + drag.y) | less(max_speed, splat(solver->max_speed)));
  if (is_slowed) {
    decay = apply_drag(solver, dynamic, drag, max_speed, &gain);
    scatter(slots->decays + slot, motion_by_motion(), vecs_with(decay, splat(0)));
  }
  slots->slowed[slot / LANES] = (is_slowed ? IS_SLOWED : 0) | (any(positive(is_uneven)) ? IS_UNEVEN : 0);

  velocity = accelerated(&velocity, &gain, decay);
  scatter_motions(slots->gains + slot, motion_by_motion(), &gain);
  scatter_motions(slots->velocities + slot, motion_by_motion(), &velocity);
  memcpy(slots->unforced + slot, slots->velocities + slot, LANES * sizeof(Motion));
  scatter_motions(slots->moves + slot, motion_by_motion(),
                  &(Motions){gather_vecs(states + BODY_REMAINDER, &places), vecs_zero()});
  scatter(slots->turns + slot, motion_by_motion(), vecs_with(vecs_zero(), splat(1)));
  store_spin_limits(slots, slot, max_spin);
}

static void prefetch_bodies(const Solver *solver, int32_t slot, int32_t end) {
  if (slot + MAX_LANES < end)
    prefetch_records(solver->states, solver->slots.bodies + slot + MAX_LANES, sizeof(BodyState), 6);
}

static void accelerate_slowed(const Slots *slots, int32_t slot) {
  const Places *run = motion_by_motion();
  Motions velocity = gather_motions(slots->velocities + slot, run),
          before = gather_motions(slots->unforced + slot, run);
  Motions gain = gather_motions(slots->gains + slot, run);
  Motions next = accelerated(&velocity, &gain, gather_vecs(slots->decays + slot, run));
  scatter_motions(slots->unforced + slot, run, &next);
  velocity = (Motions){vecs_add(next.linear, vecs_sub(velocity.linear, before.linear)),
                       vecs_add(next.angular, vecs_sub(velocity.angular, before.angular))};
  scatter_motions(slots->velocities + slot, run, &velocity);
}

// A body's velocity less its unforced velocity is the change that constraints made in the last substep. Adding that
// again warm-starts them all, with no pass over the constraints themselves.
void bodies_accelerate(const Solver *solver, int32_t begin, int32_t end) {
  const Slots slots = solver->slots;
  for (int32_t slot = begin; slot < end; slot += LANES) {
    if (slots.slowed[slot / LANES] & IS_SLOWED) {
      accelerate_slowed(&slots, slot);
      continue;
    }
    Run *velocity = (Run *)(slots.velocities + slot), *unforced = (Run *)(slots.unforced + slot);
    for (int i = 0; i < RUNS_PER_ROW; i++) {
      Run next = velocity[i] + ((const Run *)(slots.gains + slot))[i];
      velocity[i] = next + (velocity[i] - unforced[i]);
      unforced[i] = next;
    }
  }
}

// Applies the gyroscopic term. The change of spin goes into the unforced spin too, so that the warm start does not
// repeat it. Returns the mean spin over the substep.
static Vecs tumble_slots(const Solver *solver, int32_t slot, Vecs spin, Quads before, Quads *turn) {
  const Slots *slots = &solver->slots;
  const Places *run = motion_by_motion();
  Quads moments = gather((const char *)(slots->inertias + slot) + LINE, run);
  Mask tumbling = positive(moments.w) & less(splat(square(MIN_TUMBLE_SPIN)), vecs_dot(spin, spin));
  if (!any(tumbling)) return spin;
  Vecs after = tumble(gather(slots->inertias + slot, run), vecs_in(moments), tumbling, solver->substep, spin, &before);
  Vecs change = vecs_only(tumbling, vecs_sub(after, spin));
  // Spin in excess of the limit must rotate with the rest, or a rod's spin about its length would turn it end over end.
  Vecs unlimited = gather_vecs((char *)(slots->velocities + slot) + LINE, run);
  Lanes excess =
      lanes_sqrt(lanes_max(vecs_dot(unlimited, unlimited) * lanes_inverse_or_zero(vecs_dot(spin, spin)), splat(1)));
  Vecs whole = vecs_scale(change, excess);
  *turn = rotations_choose(tumbling, before, *turn);
  char *spins[2] = {(char *)(slots->velocities + slot) + LINE, (char *)(slots->unforced + slot) + LINE};
  for (int i = 0; i < 2; i++) scatter(spins[i], run, vecs_with(vecs_add(gather_vecs(spins[i], run), whole), splat(0)));
  return vecs_along(spin, change, splat(0.5F));
}

void bodies_move(const Solver *solver, int32_t begin, int32_t end) {
  const Slots slots = solver->slots;
  const Places *run = motion_by_motion();
  Lanes h = splat(solver->substep);
  for (int32_t slot = begin; slot < end; slot += LANES) {
    Motions velocity = gather_motions(slots.velocities + slot, run), move = gather_motions(slots.moves + slot, run);
    Lanes limit = load_lanes(slots.limits + slot);
    Vecs spin = vecs_limit(vecs_within(velocity.angular, FAR_OVER * limit), limit);
    Quads before = gather(slots.turns + slot, run);
    Quads turn = rotations_product(rotations_of_turn(vecs_scale(spin, h)), before);
    if (slots.slowed[slot / LANES] & IS_UNEVEN) spin = tumble_slots(solver, slot, spin, before, &turn);
    scatter(slots.turns + slot, run, turn);
    move.linear = vecs_along(move.linear, vecs_within(velocity.linear, splat(solver->max_speed)), h);
    move.angular = vecs_along(move.angular, spin, h);
    scatter_motions(slots.moves + slot, run, &move);
  }
}

LANES_INLINE Vecs clamp_and_flush_all(Vecs v, Lanes limit) {
  return (Vecs){clamp_and_flush(v.x, limit), clamp_and_flush(v.y, limit), clamp_and_flush(v.z, limit)};
}

#define MIN_TUMBLE_TURN 0.05F // radians in a step

// Sweeps rewind a step by undoing one rotation vector, but a fast tumble ends far from where its summed spins point.
// This is the rotation vector of `change`, with as many whole turns as bring it nearest to that sum.
LANES_INLINE Vecs turn_taken(Quads change, Vecs summed) {
  Mask is_fast = less(splat(square(MIN_TUMBLE_TURN)), vecs_dot(summed, summed));
  if (!any(is_fast)) return summed;
  Lanes sine = vecs_length(vecs_in(change)), angle = 2.0F * lanes_atan2(sine, change.w);
  Vecs axis = vecs_scale(vecs_in(change), lanes_inverse_or_zero(sine));
  Lanes whole_turns = ((vecs_dot(summed, axis) - angle) * (0.5F / PI_F) + FLOAT_ROUNDER) - FLOAT_ROUNDER;
  return vecs_choose(is_fast & less(splat(1e-4F), sine), vecs_scale(axis, angle + 2 * PI_F * whole_turns), summed);
}

LANES_INLINE Mask outside(Vecs low, Vecs high, Vecs min, Vecs max) {
  return less(low.x, min.x) | less(low.y, min.y) | less(low.z, min.z) | less(max.x, high.x) | less(max.y, high.y) |
         less(max.z, high.z);
}

// The bodies' motion in this step, and as predicted for the next.
typedef struct {
  Vecs center, position, turn, ahead, turn_ahead;
  Lanes distance, travel;
} StepMotion;

// The fat AABB must cover the next step's motion too, since that step's sweeps rely on the broad phase.
LANES_INLINE void flag_bodies(const Solver *solver, const Places *places, int32_t slot, const StepMotion *step,
                              Quads fat_aabb_end) {
  char *states = (char *)solver->states;
  int count = solver->slots.count - slot;
  Quads fat_aabb = gather(states + BODY_FAT_AABB, places), since = gather(states + BODY_FAT_AABB_TURN, places);
  Vecs turned = vecs_add(vecs_in(since), step->turn), will_turn = vecs_add(turned, step->turn_ahead);
  put_vecs(states + BODY_FAT_AABB_TURN, places, turned, since.w, count);
  Lanes reach = fat_aabb_end.z, core = fat_aabb_end.w, zero = splat(0);
  Lanes swing =
      lanes_sqrt(lanes_min(lanes_max(vecs_dot(turned, turned), vecs_dot(will_turn, will_turn)), splat(4))) * reach;
  Vecs ahead = step->ahead;
  Vecs low = vecs_add(step->center, (Vecs){lanes_min(ahead.x, zero) - swing, lanes_min(ahead.y, zero) - swing,
                                           lanes_min(ahead.z, zero) - swing});
  Vecs high = vecs_add(step->center, (Vecs){lanes_max(ahead.x, zero) + swing, lanes_max(ahead.y, zero) + swing,
                                            lanes_max(ahead.z, zero) + swing});
  Box bounds = solver->bounds;
  uint32_t real = first_lanes(count);
  uint8_t *solver_flags = solver->slots.solver_flags + slot;
  Mask is_off = outside(low, high, vecs_in(fat_aabb), (Vecs){fat_aabb.w, fat_aabb_end.x, fat_aabb_end.y});
  raise_flag(solver_flags, real & mask_bits(less(step->travel, since.w) | is_off), SOLVER_LEFT_FAT_AABB);
  raise_flag(solver_flags, real & mask_bits(less(core, step->distance)), SOLVER_FAST);
  raise_flag(solver_flags,
             real &
                 mask_bits(outside(step->position, step->position, vecs_splat(bounds.min.x, bounds.min.y, bounds.min.z),
                                   vecs_splat(bounds.max.x, bounds.max.y, bounds.max.z))),
             SOLVER_OUT_OF_BOUNDS);
}

static void end_lanes(const Solver *solver, int32_t slot) {
  const Slots *slots = &solver->slots;
  char *states = (char *)solver->states;
  int count = slots->count - slot;
  Places places = list_places(slots->bodies + slot, sizeof(BodyState));
  Motions move = gather_motions(slots->moves + slot, motion_by_motion());
  Motions velocity = gather_motions(slots->velocities + slot, motion_by_motion());
  Quads first = gather(states + BODY_ROTATION, &places), local = gather(states + BODY_LOCAL_CENTER, &places);
  Quads fat_aabb_end = gather(states + BODY_FAT_AABB + LINE, &places);
  Vecs start = gather_vecs(states + BODY_CENTER, &places);
  Lanes extent = gather(states + BODY_ORIGIN, &places).w;

  Lanes one = splat(1), any_size = splat(FLT_MAX), max_spin = load_lanes(slots->limits + slot);
  Quads turn = gather(slots->turns + slot, motion_by_motion());
  Quads rotation = rotations_renormalized(rotations_product(turn, first));
  move.angular = turn_taken(turn, clamp_and_flush_all(move.angular, any_size));
  Lanes angle = vecs_length(move.angular);
  rotation = rotations_choose(
      positive(angle), vecs_with(clamp_and_flush_all(vecs_in(rotation), one), clamp_and_flush(rotation.w, one)), first);
  velocity.linear = vecs_limit(clamp_and_flush_all(velocity.linear, splat(solver->max_speed)), local.w);
  velocity.angular = vecs_limit(clamp_and_flush_all(velocity.angular, 2.0F * max_spin), max_spin);

  StepMotion step = {.center = vecs_add(start, move.linear),
                     .turn = move.angular,
                     .ahead = vecs_scale(velocity.linear, splat(solver->dt)),
                     .turn_ahead = vecs_scale(velocity.angular, splat(solver->dt))};
  step.position = vecs_sub(step.center, vecs_rotate(rotation, vecs_in(local)));
  Vecs shift = vecs_sub(step.center, start);
  Lanes distance = vecs_length(shift), sweep = angle * fat_aabb_end.z;
  Motions began = gather_motions(states + BODY_START, &places);
  step.distance = lanes_max(distance + sweep,
                            (vecs_length(began.linear) + vecs_length(began.angular) * fat_aabb_end.z) * solver->dt);
  step.travel =
      lanes_max(vecs_length(step.ahead) + vecs_length(step.turn_ahead) * extent, 0.5F * (distance + angle * extent));
  Lanes still_travel =
      only(positive(gather(states + BODY_MASS, &places).y), splat(STILL_SPEED * solver->meter * solver->dt));
  Lanes still_for = only(at_most(step.travel, still_travel), gather(states + BODY_VELOCITY, &places).w + solver->dt);

  put_vecs(states + BODY_CENTER, &places, step.center, splat(0), count);
  scatter_first(states + BODY_ROTATION, &places, rotation, count);
  put_vecs(states + BODY_VELOCITY, &places, velocity.linear, still_for, count);
  put_vecs(states + BODY_VELOCITY + LINE, &places, velocity.angular, splat(0), count);
  put_vecs(states + BODY_MOVE, &places, shift, sweep, count);
  put_vecs(states + BODY_MOVE + LINE, &places, move.angular, splat(0), count);
  put_vecs(states + BODY_ORIGIN, &places, step.position, extent, count);
  put_vecs(states + BODY_REMAINDER, &places, clamp_and_flush_all(vecs_sub(move.linear, shift), any_size), splat(0),
           count);
  flag_bodies(solver, &places, slot, &step, fat_aabb_end);
}
