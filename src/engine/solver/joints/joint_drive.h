// The spring, motor and limits on a joint's free coordinate x, in the iterative solver of any dimension. The caller
// gives the effective mass m and the speed J v, and applies the change d in the impulse p:
//
//   spring  C = x - rest               d = -(mass_scale m (J v + bias_rate C) + impulse_scale p)
//   motor   J v = motor_speed          p = clamp(p + m (motor_speed - J v), -h motor_force, h motor_force)
//   limits  C = x - low, high - x      d as for a spring if C <= 0, or else -m (J v + C / h);  p = max(p + d, 0)
//
// For a spring of angular frequency w and damping ratio z, let a = h w (2 z + h w). Then bias_rate = w / (2 z + h w),
// mass_scale = a / (1 + a) and impulse_scale = 1 / (1 + a). Limits use joint_softness.
#pragma once

#if TOPPLE_DIMENSIONS == 2
#include "engine/solver/kernels/2d/rows.h"
#else
#include "engine/solver/kernels/3d/rows.h"
#endif

LANES_INLINE Softnesses rigid(void) { return (Softnesses){splat(0), splat(1), splat(0)}; }

LANES_INLINE Softnesses softnesses_choose(Mask mask, Softnesses yes, Softnesses no) {
  return (Softnesses){choose(mask, yes.bias_rate, no.bias_rate), choose(mask, yes.mass_scale, no.mass_scale),
                      choose(mask, yes.impulse_scale, no.impulse_scale)};
}

// A joint is soft in the biased solve, and rigid in the relax pass.
LANES_INLINE Softnesses joint_softness(const Solver *solver, bool use_bias) {
  Softness soft = solver->joint;
  return use_bias ? (Softnesses){splat(soft.bias_rate), splat(soft.mass_scale), splat(soft.impulse_scale)} : rigid();
}

LANES_INLINE Lanes soft_impulse(Softnesses soft, Lanes mass, Lanes speed, Lanes error, Lanes impulse) {
  return -(soft.mass_scale * mass * (speed + soft.bias_rate * error) + soft.impulse_scale * impulse);
}

LANES_INLINE void load_drive(const Solver *solver, JointRow *row, const Places *constraints) {
  Drive *drive = &row->drive;
  Quads driven = gather(solver->joints + JOINT_DRIVE_IMPULSES, constraints),
        range = gather(solver->joints + JOINT_RANGE, constraints);
  drive->motor_impulse = driven.x * solver->warm_start_scale;
  drive->low_impulse = driven.y * solver->warm_start_scale;
  drive->high_impulse = driven.z * solver->warm_start_scale;
  drive->low = range.x;
  drive->high = range.y;
  drive->motor_speed = range.z;
  drive->motor_limit = range.w * solver->substep;
  if (!(row->any_flags & (JOINT_SPRING | JOINT_SOFT_PIN))) return;
  Quads spring = gather(solver->joints + JOINT_SOFTNESS, constraints);
  Lanes omega = 2 * PI_F * spring.y, damped = 2.0F * spring.z + solver->substep * omega,
        stiffness = solver->substep * omega * damped;
  Lanes impulse_scale = 1.0F / (1.0F + stiffness);
  drive->rest = spring.x;
  drive->spring = (Softnesses){omega * lanes_inverse_or_zero(damped), stiffness * impulse_scale, impulse_scale};
}

LANES_INLINE Lanes spring_and_limit_impulse(const JointRow *row) {
  if (!row->any_flags) return splat(0);
  return row->drive.spring_impulse + (row->drive.low_impulse - row->drive.high_impulse);
}

LANES_INLINE Lanes motor_impulse(const JointRow *row) {
  if (!row->any_flags) return splat(0);
  return row->drive.motor_impulse;
}

// Each returns the change in its impulse, for a coordinate that is changing at `speed`.
LANES_INLINE Lanes solve_motor(Drive *drive, Mask on, Lanes mass, Lanes wanted, Lanes speed) {
  Lanes change =
      only(on, lanes_within(drive->motor_impulse + mass * (wanted - speed), drive->motor_limit) - drive->motor_impulse);
  drive->motor_impulse += change;
  return change;
}

LANES_INLINE Lanes solve_limit(const Solver *solver, Mask on, Lanes mass, Lanes room, Lanes speed, Lanes *impulse,
                               bool use_bias) {
  Softnesses soft = softnesses_choose(positive(room), (Softnesses){splat(solver->inverse_substep), splat(1), splat(0)},
                                      joint_softness(solver, use_bias));
  Lanes change = only(on, lanes_max(soft_impulse(soft, mass, speed, room, *impulse), -*impulse));
  *impulse += change;
  return change;
}

LANES_INLINE Lanes solve_drive(const Solver *solver, JointRow *row, Mask has_motor, Lanes speed, bool use_bias) {
  Drive *drive = &row->drive;
  Lanes total = splat(0), inverse_effective_mass = lanes_inverse_or_zero(drive->mass);
  if (row->any_flags & JOINT_SPRING) {
    Mask locked = has_bits(row->flags, JOINT_LOCKED);
    Lanes change = soft_impulse(softnesses_choose(locked, joint_softness(solver, use_bias), drive->spring), drive->mass,
                                speed, drive->value - drive->rest, drive->spring_impulse);
    // A true spring acts once a substep, before the bodies move.
    total = only(has_bits(row->flags, use_bias ? JOINT_SPRING : JOINT_LOCKED), change);
    drive->spring_impulse += total;
  }
  if (row->any_flags & JOINT_MOTOR) {
    // A motor slows to a stop at a limit. The limit is soft, so a strong motor would drive through it.
    Lanes least = lanes_min(drive->low - drive->value, splat(0)) * solver->inverse_substep;
    Lanes most = lanes_max(drive->high - drive->value, splat(0)) * solver->inverse_substep;
    Lanes wanted = choose(has_bits(row->flags, JOINT_LIMITS), lanes_min(lanes_max(drive->motor_speed, least), most),
                          drive->motor_speed);
    total += solve_motor(drive, has_motor, drive->mass, wanted, speed + total * inverse_effective_mass);
  }
  if (row->any_flags & JOINT_LIMITS) {
    Mask on = has_bits(row->flags, JOINT_LIMITS);
    total += solve_limit(solver, on, drive->mass, drive->value - drive->low, speed + total * inverse_effective_mass,
                         &drive->low_impulse, use_bias);
    total -= solve_limit(solver, on, drive->mass, drive->high - drive->value, -(speed + total * inverse_effective_mass),
                         &drive->high_impulse, use_bias);
  }
  return total;
}
