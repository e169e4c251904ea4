// Every type of 3D joint, in the iterative solver. A joint is six coordinates, each held (H) or free (F). With
// e = (xB + rB) - (xA + rA), for three linear axes u and three angular axes a:
//
//   linear   C = e . u                        J = [-u, -(rA x u), u, rB x u], with rA + e for rA if u is not fixed
//   angular  C = the twist, the swing vector  J = [0, -a, 0, a]
//   K = J M^-1 J^T, which is 6 x 6
//   held     d_H = -(mass_scale K_HH^-1 (J v + bias_rate C)_H + impulse_scale p_H)
//   free     m = 1 / S_kk for coordinate k, where S = K_FF - K_FH K_HH^-1 K_HF
//
// Springs, motors, limits, the cone and friction act on free coordinates. Their impulses d_F bring the reaction
// d_H = -K_HH^-1 K_HF d_F with them, or they would converge slowly on a long light body.
#include "engine/solver/joints/3d/joint_coordinates.h"

enum { ANY_DRIVE = JOINT_LIMITS | JOINT_MOTOR | JOINT_SPRING | JOINT_CONE | JOINT_FRICTION };

static void load_turning(const Solver *solver, JointRow *row, const Places *constraints, Quads base, Quads tip) {
  Lanes warm_scale = splat(solver->warm_start_scale);
  Quads torque = gather(solver->joints + JOINT_HELD_TORQUE, constraints),
        swing_impulses = gather(solver->joints + JOINT_SWING_IMPULSES, constraints);
  set_three(row->held + TWIST, vecs_scale(vecs_in(torque), warm_scale));
  row->cone_impulse = torque.w * warm_scale;
  row->swing_impulses[0] = swing_impulses.x * warm_scale;
  row->swing_impulses[1] = swing_impulses.y * warm_scale;
  row->friction_impulse = vecs_scale(gather_vecs(solver->joints + JOINT_FRICTION_IMPULSE, constraints), warm_scale);
  row->start_base_axes = rotations_product(base, gather(solver->joints + JOINT_BASE_AXES, constraints));
  row->start_tip_axes = rotations_product(tip, gather(solver->joints + JOINT_TIP_AXES, constraints));
  row->start_line_axes = rotations_product(base, gather(solver->joints + JOINT_LINE_AXES, constraints));
}

LANES_INLINE void load_joint(const Solver *solver, JointRow *row, const Places *constraints) {
  const char *states = (const char *)solver->states;
  Quads head = gather(solver->joints + JOINT_BODIES, constraints),
        force = gather(solver->joints + JOINT_HELD_FORCE, constraints);
  Quads base_anchor = gather(solver->joints + JOINT_BASE_ANCHOR, constraints),
        tip_anchor = gather(solver->joints + JOINT_TIP_ANCHOR, constraints);
  Places bases = body_places(head.x), tips = body_places(head.y);
  Quads base = gather(states + BODY_ROTATION, &bases), tip = gather(states + BODY_ROTATION, &tips);
  row->flags = as_ints(head.z);
  row->any_flags = 0;
  if (any(has_bits(row->flags, -1))) {
    for (int flag = JOINT_LIMITS; flag <= JOINT_ANGULAR; flag <<= 1)
      row->any_flags |= any(has_bits(row->flags, flag)) ? (uint32_t)flag : 0;
    row->twist = head.w;
    row->cone = base_anchor.w;
    row->friction = tip_anchor.w * solver->substep;
    row->drive.spring_impulse = force.w * solver->warm_start_scale;
    load_drive(solver, row, constraints);
    if (!row_is_plain(row)) load_turning(solver, row, constraints, base, tip);
  }
  load_side(solver, &bases, &row->base);
  load_side(solver, &tips, &row->tip);
  row->start_base_arm = vecs_rotate(base, vecs_in(base_anchor));
  row->start_tip_arm = vecs_rotate(tip, vecs_in(tip_anchor));
  row->start_between = vecs_sub(gather_vecs(states + BODY_CENTER, &tips), gather_vecs(states + BODY_CENTER, &bases));
  set_three(row->held, vecs_scale(vecs_in(force), splat(solver->warm_start_scale)));
  row->warm_correction = (Wrench){0};
  row->total_force = row->total_torque = vecs_zero();
}

LANES_INLINE Wrench present_wrench(const JointRow *row, bool is_plain) {
  Lanes impulses[COORDINATES];
  sum_impulses(row, impulses, is_plain);
  return joint_wrench(row, impulses, is_plain);
}

LANES_INLINE Wrench begin_joint(JointRow *row, bool is_plain) {
  build_joint(row, NULL, is_plain);
  return present_wrench(row, is_plain);
}

void joints_warm_start(const Solver *solver, const Batch *batch, int32_t begin, int32_t end, int worker) {
  for (int32_t i = begin; i < end; i += LANES) {
    JointRow *row = (JointRow *)batch->rows + i / LANES;
    Wrench wrench = row_is_plain(row) ? present_wrench(row, true) : present_wrench(row, false);
    row->warm_correction = (Wrench){0};
    warm_start(solver, &row->base, &row->tip, &wrench, worker);
  }
}

void joints_prepare(const Solver *solver, const Batch *batch, int32_t begin, int32_t end, int worker) {
  for (int32_t i = begin; i < end; i += LANES) {
    if (i + LANES < end) prefetch_records(solver->joints, batch->ids + i + LANES, solver->joint_size, 2);
    JointRow *row = (JointRow *)batch->rows + i / LANES;
    Places constraints = list_places(batch->ids + i, solver->joint_size);
    load_joint(solver, row, &constraints);
    Wrench wrench = row_is_plain(row) ? begin_joint(row, true) : begin_joint(row, false);
    warm_start(solver, &row->base, &row->tip, &wrench, worker);
  }
}

LANES_INLINE void cap_targets(const JointRow *row, Lanes *changes) {
  Vecs sum = vecs_add(vecs_at(row->held), vecs_at(changes));
  Vecs capped = vecs_sub(vecs_limit(sum, row->drive.motor_limit), vecs_at(row->held));
  set_three(changes, vecs_choose(has_bits(row->flags, JOINT_TARGET), capped, vecs_at(changes)));
}

LANES_INLINE void apply_changes(JointRow *row, const Lanes *changes, Motions *base, Motions *tip, bool is_plain) {
  Wrench wrench = joint_wrench(row, changes, is_plain);
  apply_impulse(&row->base, &row->tip, base, tip, &wrench);
}

LANES_INLINE void solve_held(const Solver *solver, JointRow *row, bool use_bias, Motions *base, Motions *tip,
                             bool is_plain) {
  Softnesses soft = joint_softness(solver, use_bias), idle = {splat(0), splat(0), splat(0)};
  if (row->any_flags & JOINT_SOFT_PIN)
    soft = softnesses_choose(has_bits(row->flags, JOINT_SOFT_PIN), use_bias ? row->drive.spring : idle, soft);
  Lanes speeds[COORDINATES], changes[COORDINATES];
  read_speeds(row, base, tip, speeds, is_plain);
  FOR_COORDINATES(k, is_plain) {
    speeds[k] = soft.mass_scale * (speeds[k] + soft.bias_rate * row->errors[k]);
    if (!is_plain) speeds[k] = only(is_held(row, k), speeds[k]);
  }
  FOR_COORDINATES(i, is_plain) {
    changes[i] = -soft.impulse_scale * row->held[i];
    FOR_COORDINATES(j, is_plain) changes[i] += row->swept[entry(i, j)] * speeds[j];
  }
  if (row->any_flags & JOINT_TARGET) cap_targets(row, changes);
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

LANES_INLINE void add_drive_impulse(const JointRow *row, Driving *driving, int k, Lanes change) {
  driving->changes[k] += change;
  FOR_COORDINATES(i, false) driving->speeds[i] += row->swept[entry(i, k)] * change;
}

LANES_INLINE Lanes free_mass(const JointRow *row, int k) { return lanes_inverse_or_zero(row->swept[entry(k, k)]); }

LANES_INLINE void solve_swing_spring(JointRow *row, Driving *driving, Mask on) {
  for (int i = 0; i < 2; i++) {
    int k = SWING + i;
    Lanes change = only(on, soft_impulse(row->drive.spring, free_mass(row, k), driving->speeds[k], row->errors[k],
                                         row->swing_impulses[i]));
    row->swing_impulses[i] += change;
    add_drive_impulse(row, driving, k, change);
  }
}

// As for a contact, sticking uses the true effective masses, and slipping uses one mass for every axis.
LANES_INLINE void solve_ball_friction(JointRow *row, Driving *driving, Mask on) {
  Driving trial = *driving;
  Lanes wanted[3], inverse_effective_mass = splat(0);
  for (int i = 0; i < 3; i++) {
    wanted[i] = -free_mass(row, TWIST + i) * trial.speeds[TWIST + i];
    add_drive_impulse(row, &trial, TWIST + i, wanted[i]);
    inverse_effective_mass += row->swept[entry(TWIST + i, TWIST + i)];
  }
  Vecs sticking =
      vecs_add(row->friction_impulse, vecs_along((Vecs){splat(0), wanted[1], wanted[2]}, row->skew, wanted[0]));
  Vecs spin = vecs_at(driving->speeds + TWIST);
  spin.x -= row->skew.y * spin.y + row->skew.z * spin.z;
  Vecs slipping = vecs_limit(vecs_along(row->friction_impulse, spin, -lanes_inverse_or_zero(inverse_effective_mass)),
                             row->friction);
  Vecs impulse = vecs_choose(less(row->friction, vecs_length(sticking)), slipping, sticking);
  Vecs change = vecs_only(on, vecs_sub(impulse, row->friction_impulse));
  row->friction_impulse = vecs_add(row->friction_impulse, change);
  set_three(wanted, torque_by_angles(row, change));
  for (int i = 0; i < 3; i++) add_drive_impulse(row, driving, TWIST + i, wanted[i]);
}

LANES_INLINE void solve_cone(const Solver *solver, JointRow *row, Driving *driving, Mask on, bool use_bias) {
  Lanes y = row->swing_axis[0], z = row->swing_axis[1], *swept = row->swept;
  Lanes inverse_effective_mass = y * y * swept[entry(SWING, SWING)] + z * z * swept[entry(SWING + 1, SWING + 1)] +
                                 2.0F * y * z * swept[entry(SWING, SWING + 1)];
  Lanes speed = -(y * driving->speeds[SWING] + z * driving->speeds[SWING + 1]);
  Lanes change = solve_limit(solver, on, lanes_inverse_or_zero(inverse_effective_mass), row->cone - row->swing, speed,
                             &row->cone_impulse, use_bias);
  add_drive_impulse(row, driving, SWING, -y * change);
  add_drive_impulse(row, driving, SWING + 1, -z * change);
}

static void solve_free_coordinates(const Solver *solver, JointRow *row, bool use_bias, Motions *base, Motions *tip) {
  Driving driving = {0};
  read_speeds(row, base, tip, driving.speeds, false);
  if (use_bias && row->any_flags & JOINT_SWING_SPRING)
    solve_swing_spring(row, &driving, has_bits(row->flags, JOINT_SWING_SPRING));
  if (row->any_flags & JOINT_FRICTION) solve_ball_friction(row, &driving, has_bits(row->flags, JOINT_FRICTION));
  Mask on_line = has_bits(row->flags, JOINT_ON_LINE), has_motor = has_bits(row->flags, JOINT_MOTOR);
  Mask is_wheel = on_line & has_bits(row->flags, JOINT_MOTOR_TURNS);
  if (any(has_motor & is_wheel))
    add_drive_impulse(row, &driving, TWIST,
                      solve_motor(&row->drive, has_motor & is_wheel, free_mass(row, TWIST), row->drive.motor_speed,
                                  driving.speeds[TWIST]));
  Lanes change = solve_drive(solver, row, has_motor & ~is_wheel,
                             choose(on_line, driving.speeds[ALONG], driving.speeds[TWIST]), use_bias);
  add_drive_impulse(row, &driving, ALONG, only(on_line, change));
  add_drive_impulse(row, &driving, TWIST, only(~on_line, change));
  if (row->any_flags & JOINT_CONE) solve_cone(solver, row, &driving, has_bits(row->flags, JOINT_CONE), use_bias);

  Lanes changes[COORDINATES];
  FOR_COORDINATES(i, false) {
    Lanes reaction = splat(0);
    FOR_COORDINATES(j, false) reaction -= row->swept[entry(i, j)] * driving.changes[j];
    row->held[i] += only(is_held(row, i), reaction);
    changes[i] = choose(is_held(row, i), reaction, driving.changes[i]);
  }
  apply_changes(row, changes, base, tip, false);
}

LANES_INLINE void solve_joint(const Solver *solver, JointRow *row, Pass pass, int worker, bool is_plain) {
  Motions base = gather_motions(solver->velocities, &row->base.slots),
          tip = gather_motions(solver->velocities, &row->tip.slots);
  if (pass == PASS_BIASED) apply_impulse(&row->base, &row->tip, &base, &tip, &row->warm_correction);
  solve_held(solver, row, pass != PASS_RELAX, &base, &tip, is_plain);
  if (!is_plain && row->any_flags & ANY_DRIVE) solve_free_coordinates(solver, row, pass != PASS_RELAX, &base, &tip);
  put_velocities(solver, &row->base, &base, worker);
  put_velocities(solver, &row->tip, &tip, worker);
}

static void solve_full_joint(const Solver *solver, JointRow *row, Pass pass, int worker) {
  solve_joint(solver, row, pass, worker, false);
}

LANES_INLINE void solve_row(const Solver *solver, JointRow *row, Pass pass, int worker) {
  if (row_is_plain(row)) solve_joint(solver, row, pass, worker, true);
  else solve_full_joint(solver, row, pass, worker);
}

void joints_solve_biased(const Solver *shared, const Batch *batch, int32_t begin, int32_t end, int worker) {
  const Solver solver = *shared;
  for (int32_t i = begin; i < end; i += LANES)
    solve_row(&solver, (JointRow *)batch->rows + i / LANES, PASS_BIASED, worker);
}

static void store_joint(const Solver *solver, const JointRow *row, const Id *ids, int count) {
  Places constraints = list_places(ids, solver->joint_size);
  const Drive *drive = &row->drive;
  char *records = solver->joints;
  Mask sane =
      is_sane_impulse(vecs_l1_norm(row->total_force) + vecs_l1_norm(row->total_torque), row->base.mass + row->tip.mass);
  Lanes zero = splat(0), rate = splat(1 / solver->dt);
  Lanes spring = zero;
  if (row->any_flags) spring = cached_impulse(solver, sane, drive->spring_impulse);
  put_vecs(records + JOINT_HELD_FORCE, &constraints, cached_impulses(solver, sane, vecs_at(row->held)), spring, count);
  put_vecs(records + JOINT_LOAD, &constraints, vecs_only(sane, vecs_scale(row->total_force, rate)), zero, count);
  put_vecs(records + JOINT_LOAD + LINE, &constraints, vecs_only(sane, vecs_scale(row->total_torque, rate)), zero,
           count);
  if (row_is_plain(row)) return;
  Quads head = gather(records + JOINT_BODIES, &constraints);
  put_vecs(records + JOINT_BODIES, &constraints, vecs_in(head),
           choose(sane & has_bits(row->flags, JOINT_ANGULAR), row->twist, head.w), count);
  put_vecs(records + JOINT_HELD_TORQUE, &constraints, cached_impulses(solver, sane, vecs_at(row->held + TWIST)),
           cached_impulse(solver, sane, row->cone_impulse), count);
  put_vecs(records + JOINT_DRIVE_IMPULSES, &constraints,
           cached_impulses(solver, sane, (Vecs){drive->motor_impulse, drive->low_impulse, drive->high_impulse}), zero,
           count);
  put_vecs(records + JOINT_FRICTION_IMPULSE, &constraints, cached_impulses(solver, sane, row->friction_impulse), zero,
           count);
  put_vecs(records + JOINT_SWING_IMPULSES, &constraints,
           cached_impulses(solver, sane, (Vecs){row->swing_impulses[0], row->swing_impulses[1], zero}), zero, count);
}

LANES_INLINE void relax_joint(const Solver *solver, JointRow *row, int worker, bool is_plain) {
  Wrench before = present_wrench(row, is_plain);
  build_joint(row, solver, is_plain);
  Wrench after = present_wrench(row, is_plain);
  row->warm_correction = (Wrench){vecs_sub(after.linear, before.linear), vecs_sub(after.on_a, before.on_a),
                                  vecs_sub(after.on_b, before.on_b)};
  if (is_plain) solve_joint(solver, row, PASS_RELAX, worker, true);
  else solve_full_joint(solver, row, PASS_RELAX, worker);
  Lanes impulses[COORDINATES];
  sum_impulses(row, impulses, is_plain);
  row->total_force = vecs_add(row->total_force, joint_wrench(row, impulses, is_plain).linear);
  if (!is_plain) row->total_torque = vecs_add(row->total_torque, torque_of(row, impulses));
}

void joints_relax(const Solver *shared, const Batch *batch, int32_t begin, int32_t end, int worker) {
  const Solver solver = *shared;
  for (int32_t i = begin; i < end; i += LANES) {
    JointRow *row = (JointRow *)batch->rows + i / LANES;
    if (row_is_plain(row)) relax_joint(&solver, row, worker, true);
    else relax_joint(&solver, row, worker, false);
    if (solver.is_last_substep) store_joint(&solver, row, batch->ids + i, batch->count - i);
  }
}
