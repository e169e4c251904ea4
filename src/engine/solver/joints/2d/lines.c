// Sliders, wheels, distances, ropes and springs: a drive along an axis, and perhaps rows that hold
// the tip on that axis and keep it from turning.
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
  return choose(has_bits(joint->flags, RIG_NO_TURN), joint->held_impulse.y, motor_impulse(joint));
}

LANES_INLINE Wrench present_wrench(const LineRow *row) {
  const JointRow *joint = &row->joint;
  Lanes along = spring_and_limit_impulse(joint) + only(has_bits(joint->flags, RIG_NO_TURN), motor_impulse(joint));
  return wrench_of(row, along, joint->held_impulse.x, line_torque(joint));
}

LANES_INLINE Lanes line_mass(const JointRow *joint, Lanes base_arm, Lanes tip_arm) {
  return lanes_inverse_or_zero(joint->base.mass + joint->tip.mass + joint->base.inertia * base_arm * base_arm +
                               joint->tip.inertia * tip_arm * tip_arm);
}

static void shape_line(LineRow *row, Vecs between, Vecs axis, Lanes angle) {
  JointRow *joint = &row->joint;
  Vecs base_arm = vecs_add(between, joint->tip_arm), apart = vecs_sub(base_arm, joint->base_arm);
  Mask radial = has_bits(joint->flags, RIG_RADIAL);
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
  row->turn_mass = mass_while_held(joint->base.inertia + joint->tip.inertia, pull * row->coupling);
  joint->drive.value = vecs_dot(apart, axis);
  joint->drive.mass = line_mass(joint, row->along_base, row->along_tip);
}

LANES_INLINE void warm_start_line(const Solver *solver, LineRow *row, int worker) {
  row->owed = (Vecs){splat(0), splat(0)};
  Wrench wrench = present_wrench(row);
  warm_start_joint(solver, &row->joint, wrench.linear, wrench.on_base, wrench.on_tip, worker);
}

void lines_warm(const Solver *solver, const Batch *batch, int32_t begin, int32_t end, int worker) {
  for (int32_t i = begin; i < end; i += LANES) warm_start_line(solver, (LineRow *)batch->rows + i / LANES, worker);
}

void lines_prepare(const Solver *solver, const Batch *batch, int32_t begin, int32_t end, int worker) {
  for (int32_t i = begin; i < end; i += LANES) {
    LineRow *row = (LineRow *)batch->rows + i / LANES;
    Places rigs = list_places(batch->ids + i, solver->joint_size);
    Vecs base_rotation = load_joint(solver, &row->joint, &rigs);
    row->start_axis = vecs_rotate(base_rotation, first_half(gather(solver->joints + RIG_AXIS, &rigs)));
    shape_line(row, row->joint.start_between, row->start_axis, row->joint.start_angle);
    warm_start_line(solver, row, worker);
  }
}

LANES_INLINE void apply_wrench(const JointRow *joint, Quads *base, Quads *tip, Wrench wrench) {
  exchange(&joint->base, &joint->tip, base, tip, wrench.linear, wrench.on_base, wrench.on_tip);
}

LANES_INLINE void solve_line(const Solver *solver, LineRow *row, Pass pass, int worker) {
  JointRow *joint = &row->joint;
  Quads base = gather(solver->velocities, &joint->base.slots), tip = gather(solver->velocities, &joint->tip.slots);
  bool pushes = pass != PASS_RELAX;
  if (pass == PASS_PUSH) apply_wrench(joint, &base, &tip, (Wrench){row->owed, joint->owed_base, joint->owed_tip});
  Mask no_turn = has_bits(joint->flags, RIG_NO_TURN), has_motor = has_bits(joint->flags, RIG_MOTOR);
  Softnesses soft = holding(solver, pushes);

  Lanes speed = vecs_dot(row->axis, vecs_sub(first_half(tip), first_half(base))) +
                (row->along_tip * tip.z - row->along_base * base.z);
  apply_wrench(joint, &base, &tip,
               wrench_of(row, run_drive(solver, joint, has_motor & no_turn, speed, pushes), splat(0), splat(0)));

  speed = vecs_cross(row->axis, vecs_sub(first_half(tip), first_half(base))) +
          (row->across_tip * tip.z - row->across_base * base.z);
  Lanes across = soft_change(soft, row->across_mass, speed, row->offset, joint->held_impulse.x);
  speed = (tip.z + joint->tip.inertia * row->across_tip * across) -
          (base.z - joint->base.inertia * row->across_base * across);
  Lanes torque = only(no_turn, soft_change(soft, row->turn_mass, speed, row->angle, joint->held_impulse.y));
  joint->held_impulse.y += torque;
  if (joint->any_flags & RIG_MOTOR)
    torque += run_motor(&joint->drive, has_motor & ~no_turn, row->turn_mass, joint->drive.motor_speed, speed);
  across -= row->coupling * torque;
  joint->held_impulse.x += across;
  apply_wrench(joint, &base, &tip, wrench_of(row, splat(0), across, torque));
  put_velocities(solver, &joint->base, base, worker);
  put_velocities(solver, &joint->tip, tip, worker);
}

void lines_push(const Solver *solver, const Batch *batch, int32_t begin, int32_t end, int worker) {
  for (int32_t i = begin; i < end; i += LANES)
    solve_line(solver, (LineRow *)batch->rows + i / LANES, PASS_PUSH, worker);
}

void lines_relax(const Solver *solver, const Batch *batch, int32_t begin, int32_t end, int worker) {
  for (int32_t i = begin; i < end; i += LANES) {
    LineRow *row = (LineRow *)batch->rows + i / LANES;
    JointRow *joint = &row->joint;
    Wrench before = present_wrench(row);
    Progress progress = follow_bodies(solver, joint);
    shape_line(row, progress.between, vecs_rotate(progress.base_turn, row->start_axis), progress.angle);
    Wrench after = present_wrench(row);
    row->owed = vecs_sub(after.linear, before.linear);
    joint->owed_base = after.on_base - before.on_base;
    joint->owed_tip = after.on_tip - before.on_tip;
    solve_line(solver, row, PASS_RELAX, worker);
    joint->total_force = vecs_add(joint->total_force, present_wrench(row).linear);
    joint->total_torque += line_torque(joint);
    if (solver->is_last_substep) store_joint(solver, joint, batch->ids + i, batch->count - i, progress.angle);
  }
}
