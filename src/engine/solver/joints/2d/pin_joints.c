// 2D hinge, weld and target joints, in the iterative solver: a pin (a point-to-point constraint) and a drive on the
// angle. With perp(r) = (-r.y, r.x):
//
//   pin    C = (xB + rB) - (xA + rA)    J = [-1, -perp(rA), 1, perp(rB)]
//          K = (mA + mB) 1 + iA perp(rA) perp(rA)^T + iB perp(rB) perp(rB)^T
//          d = -(mass_scale K^-1 (J v + bias_rate C) + impulse_scale p); a target caps |p| at h motor_force
//   angle  C = aB - aA - zero_angle     J = [0, -1, 0, 1], driven by solve_drive
//
// The angle is solved with the pin held. With k = iA perp(rA) + iB perp(rB), its effective mass is
// 1 / (iA + iB - k^T K^-1 k), and its impulse d changes the pin's by -K^-1 k d.
#include "engine/solver/joints/2d/joints.h"

enum { PIN_DRIVES = JOINT_LIMITS | JOINT_MOTOR | JOINT_SPRING };

LANES_INLINE Vecs pin_mass_times(const PinRow *row, Vecs v) {
  return (Vecs){row->mass_xx * v.x + row->mass_xy * v.y, row->mass_xy * v.x + row->mass_yy * v.y};
}

LANES_INLINE void build_pin(PinRow *row, Vecs between, Lanes angle) {
  JointRow *joint = &row->joint;
  Vecs a = joint->base_arm, b = joint->tip_arm;
  row->error = vecs_add(between, vecs_sub(b, a));
  // Scaled by the mass, so that the determinant neither overflows nor cancels.
  Lanes mass = lanes_inverse_or_zero(joint->base.mass + joint->tip.mass), ia = joint->base.inertia * mass,
        ib = joint->tip.inertia * mass;
  Lanes xx = ia * a.y * a.y + ib * b.y * b.y, yy = ia * a.x * a.x + ib * b.x * b.x,
        xy = ia * a.x * a.y + ib * b.x * b.y, spread = vecs_cross(a, b);
  Lanes scale = mass / (1.0F + xx + yy + (ia * spread) * (ib * spread));
  row->mass_xx = scale * (1.0F + yy);
  row->mass_xy = scale * xy;
  row->mass_yy = scale * (1.0F + xx);
  if (!(joint->any_flags & PIN_DRIVES)) return;

  // The angle is solved together with the pin's reaction, or the drive would converge slowly on a long light body.
  Vecs pull = {-(joint->base.inertia * a.y + joint->tip.inertia * b.y),
               joint->base.inertia * a.x + joint->tip.inertia * b.x};
  row->coupling = pin_mass_times(row, pull);
  joint->drive.mass = schur_mass(joint->base.inertia + joint->tip.inertia, vecs_dot(pull, row->coupling));
  joint->drive.value = angle;
}

LANES_INLINE void warm_start_pin(const Solver *solver, PinRow *row, int worker) {
  JointRow *joint = &row->joint;
  Lanes torque = spring_and_limit_impulse(joint) + motor_impulse(joint);
  warm_start_joint(solver, joint, joint->held_impulse, vecs_cross(joint->base_arm, joint->held_impulse) + torque,
                   vecs_cross(joint->tip_arm, joint->held_impulse) + torque, worker);
}

void pins_warm_start(const Solver *solver, const Batch *batch, int32_t begin, int32_t end, int worker) {
  for (int32_t i = begin; i < end; i += LANES) warm_start_pin(solver, (PinRow *)batch->rows + i / LANES, worker);
}

void pins_prepare(const Solver *solver, const Batch *batch, int32_t begin, int32_t end, int worker) {
  for (int32_t i = begin; i < end; i += LANES) {
    if (i + LANES < end) prefetch_records(solver->joints, batch->ids + i + LANES, solver->joint_size, 2);
    PinRow *row = (PinRow *)batch->rows + i / LANES;
    JointRow *joint = &row->joint;
    Places constraints = list_places(batch->ids + i, solver->joint_size);
    load_joint(solver, joint, &constraints);
    build_pin(row, joint->start_between, joint->start_angle);
    warm_start_pin(solver, row, worker);
  }
}

LANES_INLINE Vecs pin_change(const Solver *solver, const PinRow *row, Quads base, Quads tip, bool use_bias) {
  const JointRow *joint = &row->joint;
  Vecs speed = {(tip.x - tip.z * joint->tip_arm.y) - (base.x - base.z * joint->base_arm.y),
                (tip.y + tip.z * joint->tip_arm.x) - (base.y + base.z * joint->base_arm.x)};
  Softnesses soft = joint_softness(solver, use_bias);
  if (joint->any_flags & JOINT_SOFT_PIN) {
    Softnesses idle = {splat(0), splat(0), splat(0)};
    soft = softnesses_choose(has_bits(joint->flags, JOINT_SOFT_PIN), use_bias ? joint->drive.spring : idle, soft);
  }
  Vecs needed = pin_mass_times(row, vecs_add(speed, vecs_scale(row->error, soft.bias_rate)));
  Vecs change = vecs_sub(vecs_scale(needed, -soft.mass_scale), vecs_scale(joint->held_impulse, soft.impulse_scale));
  if (joint->any_flags & JOINT_TARGET) {
    Vecs sum = vecs_add(joint->held_impulse, change);
    Lanes size = lanes_sqrt(vecs_dot(sum, sum));
    Vecs capped =
        vecs_sub(vecs_scale(sum, joint->drive.motor_limit * lanes_inverse_or_zero(size)), joint->held_impulse);
    change = vecs_choose(has_bits(joint->flags, JOINT_TARGET) & less(joint->drive.motor_limit, size), capped, change);
  }
  return change;
}

LANES_INLINE Lanes turning_after(const JointRow *joint, Quads base, Quads tip, Vecs impulse) {
  return (tip.z + joint->tip.inertia * vecs_cross(joint->tip_arm, impulse)) -
         (base.z - joint->base.inertia * vecs_cross(joint->base_arm, impulse));
}

LANES_INLINE void solve_pin(const Solver *solver, PinRow *row, Pass pass, int worker) {
  JointRow *joint = &row->joint;
  Quads base = gather(solver->velocities, &joint->base.slots), tip = gather(solver->velocities, &joint->tip.slots);
  bool use_bias = pass != PASS_RELAX;
  if (pass == PASS_BIASED) {
    base.z -= joint->base.inertia * joint->warm_correction_base;
    tip.z += joint->tip.inertia * joint->warm_correction_tip;
  }
  Vecs change = pin_change(solver, row, base, tip, use_bias);
  Lanes torque = splat(0);
  if (joint->any_flags & PIN_DRIVES) {
    // A weld is one soft 3 x 3 block: pin and angle each react to the other's correction, but not to its decay.
    Softnesses soft = joint_softness(solver, use_bias);
    Lanes impulse_scale =
        only(~has_bits(joint->flags, JOINT_SOFT_PIN) & has_bits(joint->flags, JOINT_LOCKED), soft.impulse_scale);
    Vecs correction =
        vecs_scale(vecs_add(change, vecs_scale(joint->held_impulse, impulse_scale)), 1.0F / (1.0F - impulse_scale));
    Lanes decayed = impulse_scale * joint->drive.spring_impulse;
    torque = solve_drive(solver, joint, has_bits(joint->flags, JOINT_MOTOR),
                         turning_after(joint, base, tip, correction), use_bias);
    change = vecs_sub(change, vecs_scale(row->coupling, torque + decayed));
  }
  joint->held_impulse = vecs_add(joint->held_impulse, change);
  apply_impulse(&joint->base, &joint->tip, &base, &tip, change, vecs_cross(joint->base_arm, change) + torque,
                vecs_cross(joint->tip_arm, change) + torque);
  put_velocities(solver, &joint->base, base, worker);
  put_velocities(solver, &joint->tip, tip, worker);
}

void pins_solve_biased(const Solver *shared, const Batch *batch, int32_t begin, int32_t end, int worker) {
  const Solver solver = *shared;
  for (int32_t i = begin; i < end; i += LANES)
    solve_pin(&solver, (PinRow *)batch->rows + i / LANES, PASS_BIASED, worker);
}

void pins_relax(const Solver *shared, const Batch *batch, int32_t begin, int32_t end, int worker) {
  const Solver solver = *shared;
  for (int32_t i = begin; i < end; i += LANES) {
    PinRow *row = (PinRow *)batch->rows + i / LANES;
    JointRow *joint = &row->joint;
    Vecs old_base_arm = joint->base_arm, old_tip_arm = joint->tip_arm;
    Progress progress = follow_bodies(&solver, joint);
    joint->warm_correction_base = vecs_cross(vecs_sub(joint->base_arm, old_base_arm), joint->held_impulse);
    joint->warm_correction_tip = vecs_cross(vecs_sub(joint->tip_arm, old_tip_arm), joint->held_impulse);
    build_pin(row, progress.between, progress.angle);
    solve_pin(&solver, row, PASS_RELAX, worker);
    joint->total_force = vecs_add(joint->total_force, joint->held_impulse);
    if (joint->any_flags) joint->total_torque += spring_and_limit_impulse(joint) + motor_impulse(joint);
    if (solver.is_last_substep) store_joint(&solver, joint, batch->ids + i, batch->count - i, progress.angle);
  }
}
