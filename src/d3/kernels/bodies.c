// The passes over awake bodies.
#include "d3/kernels/gyroscope.h"

enum { IS_SLOWED = 1, IS_TUMBLING = 2 }; // what a run of slots has any of

// Several lines of records, whatever they hold.
#if LANES < 4
typedef Quad Run;
LANES_INLINE Run run_within(Run a, Run limit) {
  return (Run){lanes_within(a[0], limit[0]), lanes_within(a[1], limit[1]), lanes_within(a[2], limit[2]), 0};
}
#else
typedef Lanes Run;
#define run_within lanes_within
#endif

enum { RUNS_PER_PAIR = 2 * sizeof(Motion) / sizeof(Run), RUNS_PER_ROW = LANES * sizeof(Motion) / sizeof(Run) };

// The places of consecutive motions.
LANES_INLINE const Places *motion_by_motion(void) {
  static const union {
    uint32_t at[16];
    Places places;
  } run = {{0, 32, 64, 96, 128, 160, 192, 224, 256, 288, 320, 352, 384, 416, 448, 480}};
  return &run.places;
}

LANES_INLINE Tensors turn_tensors(const Tensors *own, Quads rotation) {
  Bases back = bases_of(rotations_inverse(rotation));
  const Vecs *rows = back.axes;
  Vecs x = tensors_times(own, rows[0]), y = tensors_times(own, rows[1]), z = tensors_times(own, rows[2]);
  return (Tensors){vecs_dot(rows[0], x), vecs_dot(rows[1], y), vecs_dot(rows[2], z),
                   vecs_dot(rows[0], y), vecs_dot(rows[0], z), vecs_dot(rows[1], z)};
}

LANES_INLINE Tensors tensors_choose(Mask mask, Tensors yes, Tensors no) {
  return (Tensors){choose(mask, yes.xx, no.xx), choose(mask, yes.yy, no.yy), choose(mask, yes.zz, no.zz),
                   choose(mask, yes.xy, no.xy), choose(mask, yes.xz, no.xz), choose(mask, yes.yz, no.yz)};
}

// A force sampled once a step is late on average, which pumps energy into springs and orbits.
// While the same forces act, an impulse in proportion to their change makes up for that.
static void add_standing_forces(const Solver *solver, const Places *places, int count, Lanes mass,
                                const Tensors *inverse, Motions *force, Motions *velocity) {
  char *states = (char *)solver->states;
  Quads now = gather(states + BODY_STANDING, places), before = gather(states + BODY_LAST_STANDING, places);
  Vecs torque = gather_vecs(states + BODY_STANDING + LINE, places);
  Vecs torque_change = vecs_sub(torque, gather_vecs(states + BODY_LAST_STANDING + LINE, places));
  scatter_first(states + BODY_LAST_STANDING, places, now, count);
  put_vecs(states + BODY_LAST_STANDING + LINE, places, torque, splat(0), count);
  put_vecs(states + BODY_STANDING, places, vecs_zero(), splat(0), count);
  put_vecs(states + BODY_STANDING + LINE, places, vecs_zero(), splat(0), count);
  Lanes lag = only(~has_bits(as_ints(now.w) ^ as_ints(before.w), -1), splat(solver->lag));
  Vecs impulse = vecs_scale(vecs_sub(vecs_in(now), vecs_in(before)), lag);
  velocity->linear = vecs_add(velocity->linear, vecs_within(vecs_scale(impulse, mass), splat(solver->max_speed)));
  velocity->angular = vecs_add(
      velocity->angular, vecs_within(tensors_times(inverse, vecs_scale(torque_change, lag)), splat(solver->max_spin)));
  *force = (Motions){vecs_add(force->linear, vecs_in(now)), vecs_add(force->angular, torque)};
}

// A decay is what is kept of the velocity, of the spin, and the speed limit.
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
  Lanes is_uneven = gather(states + BODY_INERTIA, &places).x, h = splat(solver->substep);
  Tensors own_inverse = tensors_in(drag, gather(states + BODY_DRAG + LINE, &places)), inverse = own_inverse;
  if (any(positive(is_uneven))) {
    inverse = tensors_choose(positive(is_uneven), turn_tensors(&own_inverse, rotation), own_inverse);
    scatter_first(states + BODY_MASS, &places, (Quads){mass.x, mass.y, inverse.xx, inverse.yy}, count);
    scatter_first(states + BODY_MASS + LINE, &places, (Quads){inverse.zz, inverse.xy, inverse.xz, inverse.yz}, count);
  }
  Motions force = {vecs_in(pull), gather_vecs(states + BODY_FORCE + LINE, &places)};
  if (any(positive(vecs_bulk(force.linear) + vecs_bulk(force.angular)))) {
    put_vecs(states + BODY_FORCE, &places, vecs_zero(), pull.w, count);
    put_vecs(states + BODY_FORCE + LINE, &places, vecs_zero(), splat(0), count);
  }
  if (solver->has_standing_forces) add_standing_forces(solver, &places, count, mass.y, &inverse, &force, &velocity);
  velocity.angular = vecs_limit(velocity.angular, splat(solver->max_spin));

  Mask dynamic = positive(mass.y), tumbling = is_tumbling(solver, is_uneven, velocity.angular);
  Vecs gravity = vecs_splat(solver->gravity.x, solver->gravity.y, solver->gravity.z);
  Motions gain = {
      vecs_within(vecs_scale(vecs_along(vecs_scale(force.linear, mass.y), gravity, only(dynamic, pull.w)), h),
                  splat(2 * solver->max_speed)),
      vecs_within(vecs_scale(tensors_times(&inverse, force.angular), h), splat(2 * solver->max_spin))};
  if (any(tumbling)) {
    Vecs change = gyroscope_begin(solver, &places, count, tumbling, &own_inverse, rotation, velocity.angular);
    gain.angular = vecs_along(gain.angular, change, h / solver->dt);
  }

  Lanes max_speed = gather(states + BODY_LOCAL_CENTER, &places).w;
  Vecs decay = vecs_splat(1, 1, INFINITY);
  bool is_slowed = any(positive(drag.x + drag.y) | less(max_speed, splat(solver->max_speed)));
  if (is_slowed) {
    decay = apply_drag(solver, dynamic, drag, max_speed, &gain);
    scatter(slots->decays + slot, motion_by_motion(), vecs_with(decay, splat(0)));
  }
  slots->slowed[slot / LANES] = (is_slowed ? IS_SLOWED : 0) | (any(tumbling) ? IS_TUMBLING : 0);

  velocity = accelerated(&velocity, &gain, decay);
  scatter_motions(slots->gains + slot, motion_by_motion(), &gain);
  scatter_motions(slots->velocities + slot, motion_by_motion(), &velocity);
  memcpy(slots->unforced + slot, slots->velocities + slot, LANES * sizeof(Motion));
  memset(slots->moves + slot, 0, LANES * sizeof(Motion));
}

static void prefetch_bodies(const Solver *solver, int32_t slot, int32_t end) {
  if (slot + WIDEST < end) prefetch_records(solver->states, solver->slots.bodies + slot + WIDEST, sizeof(BodyState), 6);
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

// What the constraints did to a body in the last substep is its velocity less its unforced velocity.
// Doing that again warm-starts them all, with no pass over the constraints themselves.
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

void bodies_move(const Solver *solver, int32_t begin, int32_t end) {
  const Slots slots = solver->slots;
  Motion limit = {.linear = vec_all(solver->max_speed), .angular = vec_all(solver->max_spin)};
  Run limits[RUNS_PER_PAIR];
  memcpy(limits, (Motion[]){limit, limit}, sizeof limits);
  float h = solver->substep;
  for (int32_t slot = begin; slot < end; slot += 2) {
    for (int i = 0; i < RUNS_PER_PAIR; i++)
      ((Run *)(slots.moves + slot))[i] += h * run_within(((const Run *)(slots.velocities + slot))[i], limits[i]);
  }
}

LANES_INLINE Vecs settle_all(Vecs v, float limit) {
  return (Vecs){settle(v.x, limit), settle(v.y, limit), settle(v.z, limit)};
}

LANES_INLINE Mask outside(Vecs low, Vecs high, Vecs min, Vecs max) {
  return less(low.x, min.x) | less(low.y, min.y) | less(low.z, min.z) | less(max.x, high.x) | less(max.y, high.y) |
         less(max.z, high.z);
}

// What a step has done to some bodies, and what the next one will.
typedef struct {
  Vecs center, position, turn, ahead, turn_ahead;
  Lanes distance, pace;
} Outcome;

// The leash must hold for the next step too, whose sweeps look for what is in their way.
LANES_INLINE void check_leashes(const Solver *solver, const Places *places, int32_t slot, const Outcome *step,
                                Quads leash_end) {
  char *states = (char *)solver->states;
  int count = solver->slots.count - slot;
  Quads leash = gather(states + BODY_LEASH, places), since = gather(states + BODY_LEASH_TURN, places);
  Vecs turned = vecs_add(vecs_in(since), step->turn), will_turn = vecs_add(turned, step->turn_ahead);
  put_vecs(states + BODY_LEASH_TURN, places, turned, since.w, count);
  Lanes reach = leash_end.z, core = leash_end.w, zero = splat(0);
  Lanes swing =
      lanes_sqrt(lanes_min(lanes_max(vecs_dot(turned, turned), vecs_dot(will_turn, will_turn)), splat(4))) * reach;
  Vecs ahead = step->ahead;
  Vecs low = vecs_add(step->center, (Vecs){lanes_min(ahead.x, zero) - swing, lanes_min(ahead.y, zero) - swing,
                                           lanes_min(ahead.z, zero) - swing});
  Vecs high = vecs_add(step->center, (Vecs){lanes_max(ahead.x, zero) + swing, lanes_max(ahead.y, zero) + swing,
                                            lanes_max(ahead.z, zero) + swing});
  Box bounds = solver->bounds;
  uint32_t real = first_lanes(count);
  uint8_t *news = solver->slots.news + slot;
  Mask is_off = outside(low, high, vecs_in(leash), (Vecs){leash.w, leash_end.x, leash_end.y});
  tell(news, real & mask_bits(less(step->pace, since.w) | is_off), NEWS_OFF_LEASH);
  tell(news, real & mask_bits(less(core, step->distance)), NEWS_FAST);
  tell(news,
       real & mask_bits(outside(step->position, step->position, vecs_splat(bounds.min.x, bounds.min.y, bounds.min.z),
                                vecs_splat(bounds.max.x, bounds.max.y, bounds.max.z))),
       NEWS_OUT_OF_BOUNDS);
}

static void end_lanes(const Solver *solver, int32_t slot) {
  const Slots *slots = &solver->slots;
  char *states = (char *)solver->states;
  int count = slots->count - slot;
  Places places = list_places(slots->bodies + slot, sizeof(BodyState));
  Motions move = gather_motions(slots->moves + slot, motion_by_motion());
  Motions velocity = gather_motions(slots->velocities + slot, motion_by_motion());
  Quads first = gather(states + BODY_ROTATION, &places), local = gather(states + BODY_LOCAL_CENTER, &places);
  Quads leash_end = gather(states + BODY_LEASH + LINE, &places);
  Vecs start = gather_vecs(states + BODY_CENTER, &places);
  Lanes extent = gather(states + BODY_ORIGIN, &places).w;

  move.angular = settle_all(move.angular, FLT_MAX);
  Quads turn = rotations_of_turn(move.angular), rotation = rotations_product(turn, first);
  Lanes angle = vecs_length(move.angular);
  if (slots->slowed[slot / LANES] & IS_TUMBLING) {
    Mask tumbled = gyroscope_end(solver, &places, count, first, turn, &rotation, &velocity.angular);
    move.angular = turn_taken(tumbled, first, rotation, move.angular);
  }
  rotation = rotations_renormalized(rotation);
  rotation =
      rotations_choose(positive(angle), vecs_with(settle_all(vecs_in(rotation), 1), settle(rotation.w, 1)), first);
  velocity.linear = vecs_limit(settle_all(velocity.linear, solver->max_speed), local.w);
  velocity.angular = vecs_limit(settle_all(velocity.angular, 2 * solver->max_spin), splat(solver->max_spin));

  Outcome step = {.center = vecs_add(start, move.linear),
                  .turn = move.angular,
                  .ahead = vecs_scale(velocity.linear, splat(solver->dt)),
                  .turn_ahead = vecs_scale(velocity.angular, splat(solver->dt))};
  step.position = vecs_sub(step.center, vecs_rotate(rotation, vecs_in(local)));
  Vecs shift = vecs_sub(step.center, start);
  Lanes distance = vecs_length(shift), sweep = angle * leash_end.z;
  step.distance = distance + sweep;
  step.pace =
      lanes_max(vecs_length(step.ahead) + vecs_length(step.turn_ahead) * extent, 0.5F * (distance + angle * extent));
  Lanes still_pace =
      only(positive(gather(states + BODY_MASS, &places).y), splat(STILL_SPEED * solver->meter * solver->dt));
  Lanes still_for = only(at_most(step.pace, still_pace), gather(states + BODY_VELOCITY, &places).w + solver->dt);

  put_vecs(states + BODY_CENTER, &places, step.center, splat(0), count);
  scatter_first(states + BODY_ROTATION, &places, rotation, count);
  put_vecs(states + BODY_VELOCITY, &places, velocity.linear, still_for, count);
  put_vecs(states + BODY_VELOCITY + LINE, &places, velocity.angular, splat(0), count);
  put_vecs(states + BODY_MOVE, &places, shift, sweep, count);
  put_vecs(states + BODY_MOVE + LINE, &places, move.angular, splat(0), count);
  put_vecs(states + BODY_ORIGIN, &places, step.position, extent, count);
  check_leashes(solver, &places, slot, &step, leash_end);
}

#include "generic/body_passes.h"
