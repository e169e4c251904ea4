// What pin joints and line joints share: loading, warm-starting and storing a constraint.
#pragma once

#include "engine/solver/joints/joint_drive.h"
#include "engine/solver/kernels/2d/rows.h"

// A coordinate's effective mass while another is held: the inverse Schur complement, with a floor against cancellation.
LANES_INLINE Lanes schur_mass(Lanes alone, Lanes relieved) {
  return lanes_inverse_or_zero(lanes_max(alone - relieved, 1e-4F * alone));
}

// Returns the base's rotation.
LANES_INLINE Vecs load_joint(const Solver *solver, JointRow *row, const Places *constraints) {
  const char *states = (const char *)solver->states;
  Quads head = gather(solver->joints + JOINT_BODIES, constraints),
        anchors = gather(solver->joints + JOINT_ANCHORS, constraints),
        held = gather(solver->joints + JOINT_HELD, constraints);
  Places bases = body_places(head.x), tips = body_places(head.y);
  Quads base = gather(states + BODY_POSE, &bases), base_mass = gather(states + BODY_MASS, &bases);
  Quads tip = gather(states + BODY_POSE, &tips), tip_mass = gather(states + BODY_MASS, &tips);
  row->flags = as_ints(head.z);
  row->any_flags = 0;
#pragma GCC unroll 8
  for (int flag = JOINT_LIMITS; flag <= JOINT_NO_TURN; flag <<= 1)
    row->any_flags |= any(has_bits(row->flags, flag)) ? (uint32_t)flag : 0;
  row->base = side_of(base_mass);
  row->tip = side_of(tip_mass);
  row->start_base_arm = row->base_arm = vecs_rotate(second_half(base), first_half(anchors));
  row->start_tip_arm = row->tip_arm = vecs_rotate(second_half(tip), second_half(anchors));
  row->start_between = vecs_sub(first_half(tip), first_half(base));
  row->start_angle = held.w + lanes_wrap_angle(tip_mass.x - base_mass.x - head.w - held.w);
  row->held_impulse = vecs_scale(first_half(held), splat(solver->warm_start_scale));
  row->total_force.x = row->total_force.y = row->total_torque = splat(0);
  if (row->any_flags) {
    row->drive.spring_impulse = held.z * solver->warm_start_scale;
    load_drive(solver, row, constraints);
  }
  return second_half(base);
}

// How the bodies have moved in this step so far.
typedef struct {
  Vecs between, base_turn;
  Lanes angle;
} Progress;

LANES_INLINE Progress follow_bodies(const Solver *solver, JointRow *row) {
  Quads base = gather(solver->moves, &row->base.slots), tip = gather(solver->moves, &row->tip.slots);
  Progress progress = {.between = vecs_add(row->start_between, vecs_sub(first_half(tip), first_half(base))),
                       .angle = row->start_angle + (tip.z - base.z)};
  Vecs tip_turn;
  lanes_cos_sin_of_turn(base.z, &progress.base_turn.x, &progress.base_turn.y);
  lanes_cos_sin_of_turn(tip.z, &tip_turn.x, &tip_turn.y);
  row->base_arm = vecs_rotate(progress.base_turn, row->start_base_arm);
  row->tip_arm = vecs_rotate(tip_turn, row->start_tip_arm);
  return progress;
}

LANES_INLINE void store_joint(const Solver *solver, const JointRow *row, const Id *ids, int count, Lanes angle) {
  Places constraints = list_places(ids, solver->joint_size);
  const Drive *drive = &row->drive;
  Mask sane =
      is_sane_impulse(lanes_abs(row->total_force.x) + lanes_abs(row->total_force.y) + lanes_abs(row->total_torque),
                      row->base.mass + row->tip.mass);
  Lanes spring = splat(0), rate = splat(1 / solver->dt);
  if (row->any_flags) spring = cached_impulse(solver, sane, drive->spring_impulse);
  scatter_first(solver->joints + JOINT_HELD, &constraints,
                (Quads){cached_impulse(solver, sane, row->held_impulse.x),
                        cached_impulse(solver, sane, row->held_impulse.y), spring, angle},
                count);
  if (row->any_flags) {
    Quads driven = {cached_impulse(solver, sane, drive->motor_impulse),
                    cached_impulse(solver, sane, drive->low_impulse), cached_impulse(solver, sane, drive->high_impulse),
                    splat(0)};
    scatter_first(solver->joints + JOINT_DRIVE_IMPULSES, &constraints, driven, count);
  }
  Quads load = {only(sane, row->total_force.x * rate), only(sane, row->total_force.y * rate),
                only(sane, row->total_torque * rate), splat(0)};
  scatter_first(solver->joints + JOINT_LOAD, &constraints, load, count);
}

LANES_INLINE void warm_start_joint(const Solver *solver, JointRow *row, Vecs linear, Lanes on_base, Lanes on_tip,
                                   int worker) {
  row->warm_correction_base = row->warm_correction_tip = splat(0);
  Quads base = gather(solver->velocities, &row->base.slots), tip = gather(solver->velocities, &row->tip.slots);
  apply_impulse(&row->base, &row->tip, &base, &tip, linear, on_base, on_tip);
  put_velocities(solver, &row->base, base, worker);
  put_velocities(solver, &row->tip, tip, worker);
}
