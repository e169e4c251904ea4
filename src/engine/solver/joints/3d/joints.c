// Every joint: what it holds is solved as one block, and each drive is solved together with that block's answer
// to it, so a long light limb is as firm as any.
#include "engine/solver/joints/3d/coordinates.h"

enum { ANY_DRIVE = RIG_LIMITS | RIG_MOTOR | RIG_SPRING | RIG_CONE | RIG_FRICTION };

static void load_turning(const Solver *solver, JointRow *row, const Places *rigs, Quads base, Quads tip) {
  Lanes warmth = splat(solver->warmth);
  Quads torque = gather(solver->joints + RIG_HELD_TORQUE, rigs), swung = gather(solver->joints + RIG_SWUNG, rigs);
  set_three(row->held + TWIST, vecs_scale(vecs_in(torque), warmth));
  row->cone_impulse = torque.w * warmth;
  row->swing_impulses[0] = swung.x * warmth;
  row->swing_impulses[1] = swung.y * warmth;
  row->friction_impulse = vecs_scale(gather_vecs(solver->joints + RIG_RUBBED, rigs), warmth);
  row->start_base_axes = rotations_product(base, gather(solver->joints + RIG_BASE_AXES, rigs));
  row->start_tip_axes = rotations_product(tip, gather(solver->joints + RIG_TIP_AXES, rigs));
  row->start_line_axes = rotations_product(base, gather(solver->joints + RIG_LINE_AXES, rigs));
}

LANES_INLINE void load_joint(const Solver *solver, JointRow *row, const Places *rigs) {
  const char *states = (const char *)solver->states;
  Quads head = gather(solver->joints + RIG_BODIES, rigs), force = gather(solver->joints + RIG_HELD_FORCE, rigs);
  Quads base_anchor = gather(solver->joints + RIG_BASE_ANCHOR, rigs),
        tip_anchor = gather(solver->joints + RIG_TIP_ANCHOR, rigs);
  Places bases = body_places(head.x), tips = body_places(head.y);
  Quads base = gather(states + BODY_ROTATION, &bases), tip = gather(states + BODY_ROTATION, &tips);
  row->flags = as_ints(head.z);
  row->any_flags = 0;
  if (any(has_bits(row->flags, -1))) {
    for (int flag = RIG_LIMITS; flag <= RIG_TURNS; flag <<= 1)
      row->any_flags |= any(has_bits(row->flags, flag)) ? (uint32_t)flag : 0;
    row->twist = head.w;
    row->cone = base_anchor.w;
    row->friction = tip_anchor.w * solver->substep;
    row->drive.spring_impulse = force.w * solver->warmth;
    load_drive(solver, row, rigs);
    if (!row_is_plain(row)) load_turning(solver, row, rigs, base, tip);
  }
  load_side(solver, &bases, &row->base);
  load_side(solver, &tips, &row->tip);
  row->start_base_arm = vecs_rotate(base, vecs_in(base_anchor));
  row->start_tip_arm = vecs_rotate(tip, vecs_in(tip_anchor));
  row->start_between = vecs_sub(gather_vecs(states + BODY_CENTER, &tips), gather_vecs(states + BODY_CENTER, &bases));
  set_three(row->held, vecs_scale(vecs_in(force), splat(solver->warmth)));
  row->owed = (Wrench){0};
  row->total_force = row->total_torque = vecs_zero();
}

LANES_INLINE Wrench present_wrench(const JointRow *row, bool is_plain) {
  Lanes impulses[COORDINATES];
  sum_impulses(row, impulses, is_plain);
  return joint_wrench(row, impulses, is_plain);
}

LANES_INLINE Wrench begin_joint(JointRow *row, bool is_plain) {
  shape_joint(row, NULL, is_plain);
  return present_wrench(row, is_plain);
}

void joints_warm(const Solver *solver, const Batch *batch, int32_t begin, int32_t end, int worker) {
  for (int32_t i = begin; i < end; i += LANES) {
    JointRow *row = (JointRow *)batch->rows + i / LANES;
    Wrench wrench = row_is_plain(row) ? present_wrench(row, true) : present_wrench(row, false);
    row->owed = (Wrench){0};
    warm_start(solver, &row->base, &row->tip, &wrench, worker);
  }
}

void joints_prepare(const Solver *solver, const Batch *batch, int32_t begin, int32_t end, int worker) {
  for (int32_t i = begin; i < end; i += LANES) {
    if (i + LANES < end) prefetch_records(solver->joints, batch->ids + i + LANES, solver->joint_size, 2);
    JointRow *row = (JointRow *)batch->rows + i / LANES;
    Places rigs = list_places(batch->ids + i, solver->joint_size);
    load_joint(solver, row, &rigs);
    Wrench wrench = row_is_plain(row) ? begin_joint(row, true) : begin_joint(row, false);
    warm_start(solver, &row->base, &row->tip, &wrench, worker);
  }
}

LANES_INLINE void cap_targets(const JointRow *row, Lanes *changes) {
  Vecs sum = vecs_add(vecs_at(row->held), vecs_at(changes));
  Vecs capped = vecs_sub(vecs_limit(sum, row->drive.motor_limit), vecs_at(row->held));
  set_three(changes, vecs_choose(has_bits(row->flags, RIG_TARGET), capped, vecs_at(changes)));
}

LANES_INLINE void apply_changes(JointRow *row, const Lanes *changes, Motions *base, Motions *tip, bool is_plain) {
  Wrench wrench = joint_wrench(row, changes, is_plain);
  exchange(&row->base, &row->tip, base, tip, &wrench);
}

LANES_INLINE void hold(const Solver *solver, JointRow *row, bool pushes, Motions *base, Motions *tip, bool is_plain) {
  Softnesses soft = holding(solver, pushes), idle = {splat(0), splat(0), splat(0)};
  if (row->any_flags & RIG_SOFT_PIN)
    soft = softnesses_choose(has_bits(row->flags, RIG_SOFT_PIN), pushes ? row->drive.spring : idle, soft);
  Lanes speeds[COORDINATES], changes[COORDINATES];
  read_speeds(row, base, tip, speeds, is_plain);
  FOR_COORDINATES(k, is_plain) {
    speeds[k] = soft.share * (speeds[k] + soft.rate * row->errors[k]);
    if (!is_plain) speeds[k] = only(is_held(row, k), speeds[k]);
  }
  FOR_COORDINATES(i, is_plain) {
    changes[i] = -soft.decay * row->held[i];
    FOR_COORDINATES(j, is_plain) changes[i] += row->swept[entry(i, j)] * speeds[j];
  }
  if (row->any_flags & RIG_TARGET) cap_targets(row, changes);
  FOR_COORDINATES(k, is_plain) {
    changes[k] = only(is_held(row, k), changes[k]);
    row->held[k] += changes[k];
  }
  apply_changes(row, changes, base, tip, is_plain);
}

// The free coordinates while they are driven.
typedef struct {
  Lanes speeds[COORDINATES], changes[COORDINATES];
} Driving;

LANES_INLINE void nudge(const JointRow *row, Driving *driving, int k, Lanes change) {
  driving->changes[k] += change;
  FOR_COORDINATES(i, false) driving->speeds[i] += row->swept[entry(i, k)] * change;
}

LANES_INLINE Lanes free_mass(const JointRow *row, int k) { return lanes_inverse_or_zero(row->swept[entry(k, k)]); }

LANES_INLINE void spring_swing(JointRow *row, Driving *driving, Mask on) {
  for (int i = 0; i < 2; i++) {
    int k = SWING + i;
    Lanes change = only(on, soft_change(row->drive.spring, free_mass(row, k), driving->speeds[k], row->errors[k],
                                        row->swing_impulses[i]));
    row->swing_impulses[i] += change;
    nudge(row, driving, k, change);
  }
}

// As for a contact, sticking takes the true masses, and slipping one mass for every axis.
LANES_INLINE void rub_ball(JointRow *row, Driving *driving, Mask on) {
  Driving trial = *driving;
  Lanes wanted[3], yield = splat(0);
  for (int i = 0; i < 3; i++) {
    wanted[i] = -free_mass(row, TWIST + i) * trial.speeds[TWIST + i];
    nudge(row, &trial, TWIST + i, wanted[i]);
    yield += row->swept[entry(TWIST + i, TWIST + i)];
  }
  Vecs sticking =
      vecs_add(row->friction_impulse, vecs_along((Vecs){splat(0), wanted[1], wanted[2]}, row->skew, wanted[0]));
  Vecs spin = vecs_at(driving->speeds + TWIST);
  spin.x -= row->skew.y * spin.y + row->skew.z * spin.z;
  Vecs slipping = vecs_limit(vecs_along(row->friction_impulse, spin, -lanes_inverse_or_zero(yield)), row->friction);
  Vecs impulse = vecs_choose(less(row->friction, vecs_length(sticking)), slipping, sticking);
  Vecs change = vecs_only(on, vecs_sub(impulse, row->friction_impulse));
  row->friction_impulse = vecs_add(row->friction_impulse, change);
  set_three(wanted, torque_by_angles(row, change));
  for (int i = 0; i < 3; i++) nudge(row, driving, TWIST + i, wanted[i]);
}

LANES_INLINE void hold_cone(const Solver *solver, JointRow *row, Driving *driving, Mask on, bool pushes) {
  Lanes y = row->lean[0], z = row->lean[1], *swept = row->swept;
  Lanes yield = y * y * swept[entry(SWING, SWING)] + z * z * swept[entry(SWING + 1, SWING + 1)] +
                2.0F * y * z * swept[entry(SWING, SWING + 1)];
  Lanes speed = -(y * driving->speeds[SWING] + z * driving->speeds[SWING + 1]);
  Lanes change =
      hold_limit(solver, on, lanes_inverse_or_zero(yield), row->cone - row->swing, speed, &row->cone_impulse, pushes);
  nudge(row, driving, SWING, -y * change);
  nudge(row, driving, SWING + 1, -z * change);
}

static void drive_free(const Solver *solver, JointRow *row, bool pushes, Motions *base, Motions *tip) {
  Driving driving = {0};
  read_speeds(row, base, tip, driving.speeds, false);
  if (pushes && row->any_flags & RIG_SWING_SPRING) spring_swing(row, &driving, has_bits(row->flags, RIG_SWING_SPRING));
  if (row->any_flags & RIG_FRICTION) rub_ball(row, &driving, has_bits(row->flags, RIG_FRICTION));
  Mask on_line = has_bits(row->flags, RIG_ON_LINE), has_motor = has_bits(row->flags, RIG_MOTOR);
  Mask is_wheel = on_line & has_bits(row->flags, RIG_MOTOR_TURNS);
  if (any(has_motor & is_wheel))
    nudge(row, &driving, TWIST,
          run_motor(&row->drive, has_motor & is_wheel, free_mass(row, TWIST), row->drive.motor_speed,
                    driving.speeds[TWIST]));
  Lanes change = run_drive(solver, row, has_motor & ~is_wheel,
                           choose(on_line, driving.speeds[ALONG], driving.speeds[TWIST]), pushes);
  nudge(row, &driving, ALONG, only(on_line, change));
  nudge(row, &driving, TWIST, only(~on_line, change));
  if (row->any_flags & RIG_CONE) hold_cone(solver, row, &driving, has_bits(row->flags, RIG_CONE), pushes);

  Lanes changes[COORDINATES];
  FOR_COORDINATES(i, false) {
    Lanes answer = splat(0);
    FOR_COORDINATES(j, false) answer -= row->swept[entry(i, j)] * driving.changes[j];
    row->held[i] += only(is_held(row, i), answer);
    changes[i] = choose(is_held(row, i), answer, driving.changes[i]);
  }
  apply_changes(row, changes, base, tip, false);
}

LANES_INLINE void solve_joint(const Solver *solver, JointRow *row, Pass pass, int worker, bool is_plain) {
  Motions base = gather_motions(solver->velocities, &row->base.slots),
          tip = gather_motions(solver->velocities, &row->tip.slots);
  if (pass == PASS_PUSH) exchange(&row->base, &row->tip, &base, &tip, &row->owed);
  hold(solver, row, pass != PASS_RELAX, &base, &tip, is_plain);
  if (!is_plain && row->any_flags & ANY_DRIVE) drive_free(solver, row, pass != PASS_RELAX, &base, &tip);
  put_velocities(solver, &row->base, &base, worker);
  put_velocities(solver, &row->tip, &tip, worker);
}

static void solve_full_joint(const Solver *solver, JointRow *row, Pass pass, int worker) {
  solve_joint(solver, row, pass, worker, false);
}

LANES_INLINE void solve_row(const Solver *solver, JointRow *row, Pass pass, int worker) {
  if (row_is_plain(row)) {
    solve_joint(solver, row, pass, worker, true);
  } else {
    solve_full_joint(solver, row, pass, worker);
  }
}

void joints_push(const Solver *shared, const Batch *batch, int32_t begin, int32_t end, int worker) {
  const Solver solver = *shared;
  for (int32_t i = begin; i < end; i += LANES)
    solve_row(&solver, (JointRow *)batch->rows + i / LANES, PASS_PUSH, worker);
}

static void store_joint(const Solver *solver, const JointRow *row, const Id *ids, int count) {
  Places rigs = list_places(ids, solver->joint_size);
  const Drive *drive = &row->drive;
  char *records = solver->joints;
  Mask sane =
      is_sane_impulse(vecs_bulk(row->total_force) + vecs_bulk(row->total_torque), row->base.mass + row->tip.mass);
  Lanes zero = splat(0), rate = splat(1 / solver->dt);
  Lanes spring = zero;
  if (row->any_flags) spring = kept_impulse(solver, sane, drive->spring_impulse);
  put_vecs(records + RIG_HELD_FORCE, &rigs, kept_impulses(solver, sane, vecs_at(row->held)), spring, count);
  put_vecs(records + RIG_LOAD, &rigs, vecs_only(sane, vecs_scale(row->total_force, rate)), zero, count);
  put_vecs(records + RIG_LOAD + LINE, &rigs, vecs_only(sane, vecs_scale(row->total_torque, rate)), zero, count);
  if (row_is_plain(row)) return;
  Quads head = gather(records + RIG_BODIES, &rigs);
  put_vecs(records + RIG_BODIES, &rigs, vecs_in(head),
           choose(sane & has_bits(row->flags, RIG_TURNS), row->twist, head.w), count);
  put_vecs(records + RIG_HELD_TORQUE, &rigs, kept_impulses(solver, sane, vecs_at(row->held + TWIST)),
           kept_impulse(solver, sane, row->cone_impulse), count);
  put_vecs(records + RIG_DRIVEN, &rigs,
           kept_impulses(solver, sane, (Vecs){drive->motor_impulse, drive->low_impulse, drive->high_impulse}), zero,
           count);
  put_vecs(records + RIG_RUBBED, &rigs, kept_impulses(solver, sane, row->friction_impulse), zero, count);
  put_vecs(records + RIG_SWUNG, &rigs,
           kept_impulses(solver, sane, (Vecs){row->swing_impulses[0], row->swing_impulses[1], zero}), zero, count);
}

LANES_INLINE void relax_joint(const Solver *solver, JointRow *row, int worker, bool is_plain) {
  Wrench before = present_wrench(row, is_plain);
  shape_joint(row, solver, is_plain);
  Wrench after = present_wrench(row, is_plain);
  row->owed = (Wrench){vecs_sub(after.linear, before.linear), vecs_sub(after.on_a, before.on_a),
                       vecs_sub(after.on_b, before.on_b)};
  if (is_plain) {
    solve_joint(solver, row, PASS_RELAX, worker, true);
  } else {
    solve_full_joint(solver, row, PASS_RELAX, worker);
  }
  Lanes impulses[COORDINATES];
  sum_impulses(row, impulses, is_plain);
  row->total_force = vecs_add(row->total_force, joint_wrench(row, impulses, is_plain).linear);
  if (!is_plain) row->total_torque = vecs_add(row->total_torque, torque_of(row, impulses));
}

void joints_relax(const Solver *shared, const Batch *batch, int32_t begin, int32_t end, int worker) {
  const Solver solver = *shared;
  for (int32_t i = begin; i < end; i += LANES) {
    JointRow *row = (JointRow *)batch->rows + i / LANES;
    if (row_is_plain(row)) {
      relax_joint(&solver, row, worker, true);
    } else {
      relax_joint(&solver, row, worker, false);
    }
    if (solver.is_last_substep) store_joint(&solver, row, batch->ids + i, batch->count - i);
  }
}
