// 2D slider, wheel, distance, rope and spring joints, in the iterative solver. Let e = (xB + rB) - (xA + rA) and
// sA = rA + e. The axis u turns with the base, or is e / |e| for a radial joint (distance, rope, spring).
//
//   along   C = dot(e, u)    J = [-u, -cross(sA, u), u, cross(rB, u)]    driven by solve_drive
//   across  the same with t = perp(u) for u                              held, unless the joint is radial
//   angle   C = aB - aA - zero_angle    J = [0, -1, 0, 1]                held by a slider; a wheel's motor drives it
//   m = 1 / (mA + mB + iA cross(sA, u)^2 + iB cross(rB, u)^2), and likewise across
//   held    d = -(mass_scale m (J v + bias_rate C) + impulse_scale p)
//
// The angle is solved with `across` held. With k = iA cross(sA, t) + iB cross(rB, t), its effective mass is
// 1 / (iA + iB - k^2 m_across), and its impulse d changes the one across by -k m_across d.
#include "engine/solver/joints/2d/joints.h"

// A line's impulses as they act on its bodies.
typedef struct {
  Vecs linear;
  Lanes on_base, on_tip;
} Wrench;

LANES_INLINE Wrench wrench_of(const LineRow *row, Lanes along, Lanes across, Lanes torque) {
  return (Wrench){vecs_rotate(row->axis, (Vecs){along, across}),
                  row->along_base * along + row->across_base * across + torque,
                  row->along_tip * along + row->across_tip * across + torque};
}

LANES_INLINE Lanes line_torque(const JointRow *joint) {
  return choose(has_bits(joint->flags, JOINT_NO_TURN), joint->held_impulse.y, motor_impulse(joint));
}

LANES_INLINE Wrench present_wrench(const LineRow *row) {
  const JointRow *joint = &row->joint;
  Lanes along = spring_and_limit_impulse(joint) + only(has_bits(joint->flags, JOINT_NO_TURN), motor_impulse(joint));
  return wrench_of(row, along, joint->held_impulse.x, line_torque(joint));
}

LANES_INLINE Lanes line_mass(const JointRow *joint, Lanes base_arm, Lanes tip_arm) {
  return lanes_inverse_or_zero(joint->base.mass + joint->tip.mass + joint->base.inertia * base_arm * base_arm +
                               joint->tip.inertia * tip_arm * tip_arm);
}

static void build_line(LineRow *row, Vecs between, Vecs axis, Lanes angle) {
  JointRow *joint = &row->joint;
  Vecs base_arm = vecs_add(between, joint->tip_arm), apart = vecs_sub(base_arm, joint->base_arm);
  Mask radial = has_bits(joint->flags, JOINT_RADIAL);
  Lanes inverse_length = lanes_inverse_or_zero(lanes_sqrt(vecs_dot(apart, apart)));
  row->axis = axis = vecs_choose(radial & positive(inverse_length), vecs_scale(apart, inverse_length), axis);
  row->along_base = vecs_cross(base_arm, axis);
  row->along_tip = vecs_cross(joint->tip_arm, axis);
  row->across_base = vecs_dot(base_arm, axis);
  row->across_tip = vecs_dot(joint->tip_arm, axis);
  row->across_mass = only(~radial, line_mass(joint, row->across_base, row->across_tip));
  row->offset = vecs_cross(axis, apart);
  row->angle = angle;
  Lanes pull = joint->base.inertia * row->across_base + joint->tip.inertia * row->across_tip;
  row->coupling = pull * row->across_mass;
  row->turn_mass = schur_mass(joint->base.inertia + joint->tip.inertia, pull * row->coupling);
  joint->drive.value = vecs_dot(apart, axis);
  joint->drive.mass = line_mass(joint, row->along_base, row->along_tip);
}

LANES_INLINE void warm_start_line(const Solver *solver, LineRow *row, int worker) {
  row->warm_correction = (Vecs){splat(0), splat(0)};
  Wrench wrench = present_wrench(row);
  warm_start_joint(solver, &row->joint, wrench.linear, wrench.on_base, wrench.on_tip, worker);
}

void lines_warm_start(const Solver *solver, const Batch *batch, int32_t begin, int32_t end, int worker) {
  for (int32_t i = begin; i < end; i += LANES) warm_start_line(solver, (LineRow *)batch->rows + i / LANES, worker);
}

void lines_prepare(const Solver *solver, const Batch *batch, int32_t begin, int32_t end, int worker) {
  for (int32_t i = begin; i < end; i += LANES) {
    LineRow *row = (LineRow *)batch->rows + i / LANES;
    Places constraints = list_places(batch->ids + i, solver->joint_size);
    Vecs base_rotation = load_joint(solver, &row->joint, &constraints);
    row->start_axis = vecs_rotate(base_rotation, first_half(gather(solver->joints + JOINT_AXIS, &constraints)));
    build_line(row, row->joint.start_between, row->start_axis, row->joint.start_angle);
    warm_start_line(solver, row, worker);
  }
}

LANES_INLINE void apply_wrench(const JointRow *joint, Quads *base, Quads *tip, Wrench wrench) {
  apply_impulse(&joint->base, &joint->tip, base, tip, wrench.linear, wrench.on_base, wrench.on_tip);
}

LANES_INLINE void solve_line(const Solver *solver, LineRow *row, Pass pass, int worker) {
  JointRow *joint = &row->joint;
  Quads base = gather(solver->velocities, &joint->base.slots), tip = gather(solver->velocities, &joint->tip.slots);
  bool use_bias = pass != PASS_RELAX;
  if (pass == PASS_BIASED)
    apply_wrench(joint, &base, &tip,
                 (Wrench){row->warm_correction, joint->warm_correction_base, joint->warm_correction_tip});
  Mask no_turn = has_bits(joint->flags, JOINT_NO_TURN), has_motor = has_bits(joint->flags, JOINT_MOTOR);
  Softnesses soft = joint_softness(solver, use_bias);

  Lanes speed = vecs_dot(row->axis, vecs_sub(first_half(tip), first_half(base))) +
                (row->along_tip * tip.z - row->along_base * base.z);
  apply_wrench(joint, &base, &tip,
               wrench_of(row, solve_drive(solver, joint, has_motor & no_turn, speed, use_bias), splat(0), splat(0)));

  speed = vecs_cross(row->axis, vecs_sub(first_half(tip), first_half(base))) +
          (row->across_tip * tip.z - row->across_base * base.z);
  Lanes across = soft_impulse(soft, row->across_mass, speed, row->offset, joint->held_impulse.x);
  speed = (tip.z + joint->tip.inertia * row->across_tip * across) -
          (base.z - joint->base.inertia * row->across_base * across);
  Lanes torque = only(no_turn, soft_impulse(soft, row->turn_mass, speed, row->angle, joint->held_impulse.y));
  joint->held_impulse.y += torque;
  if (joint->any_flags & JOINT_MOTOR)
    torque += solve_motor(&joint->drive, has_motor & ~no_turn, row->turn_mass, joint->drive.motor_speed, speed);
  across -= row->coupling * torque;
  joint->held_impulse.x += across;
  apply_wrench(joint, &base, &tip, wrench_of(row, splat(0), across, torque));
  put_velocities(solver, &joint->base, base, worker);
  put_velocities(solver, &joint->tip, tip, worker);
}

void lines_solve_biased(const Solver *solver, const Batch *batch, int32_t begin, int32_t end, int worker) {
  for (int32_t i = begin; i < end; i += LANES)
    solve_line(solver, (LineRow *)batch->rows + i / LANES, PASS_BIASED, worker);
}

void lines_relax(const Solver *solver, const Batch *batch, int32_t begin, int32_t end, int worker) {
  for (int32_t i = begin; i < end; i += LANES) {
    LineRow *row = (LineRow *)batch->rows + i / LANES;
    JointRow *joint = &row->joint;
    Wrench before = present_wrench(row);
    Progress progress = follow_bodies(solver, joint);
    build_line(row, progress.between, vecs_rotate(progress.base_turn, row->start_axis), progress.angle);
    Wrench after = present_wrench(row);
    row->warm_correction = vecs_sub(after.linear, before.linear);
    joint->warm_correction_base = after.on_base - before.on_base;
    joint->warm_correction_tip = after.on_tip - before.on_tip;
    solve_line(solver, row, PASS_RELAX, worker);
    joint->total_force = vecs_add(joint->total_force, present_wrench(row).linear);
    joint->total_torque += line_torque(joint);
    if (solver->is_last_substep) store_joint(solver, joint, batch->ids + i, batch->count - i, progress.angle);
  }
}
