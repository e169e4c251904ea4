// Drives a joint's free coordinate in the iterative solver, over the JointRow of any dimension's rows.h.
#pragma once

#if TOPPLE_DIMENSIONS == 2
#include "engine/solver/kernels/2d/rows.h"
#else
#include "engine/solver/kernels/3d/rows.h"
#endif

LANES_INLINE Softnesses rigid(void) { return (Softnesses){splat(0), splat(1), splat(0)}; }

LANES_INLINE Softnesses softnesses_choose(Mask mask, Softnesses yes, Softnesses no) {
  return (Softnesses){choose(mask, yes.rate, no.rate), choose(mask, yes.share, no.share),
                      choose(mask, yes.decay, no.decay)};
}

// What holds a joint together is soft while it pushes errors out, and rigid while it relaxes.
LANES_INLINE Softnesses holding(const Solver *solver, bool pushes) {
  Softness soft = solver->joint;
  return pushes ? (Softnesses){splat(soft.rate), splat(soft.share), splat(soft.decay)} : rigid();
}

LANES_INLINE Lanes soft_change(Softnesses soft, Lanes mass, Lanes speed, Lanes error, Lanes impulse) {
  return -(soft.share * mass * (speed + soft.rate * error) + soft.decay * impulse);
}

LANES_INLINE void load_drive(const Solver *solver, JointRow *row, const Places *rigs) {
  Drive *drive = &row->drive;
  Quads driven = gather(solver->joints + RIG_DRIVEN, rigs), range = gather(solver->joints + RIG_RANGE, rigs);
  drive->motor_impulse = driven.x * solver->warmth;
  drive->low_impulse = driven.y * solver->warmth;
  drive->high_impulse = driven.z * solver->warmth;
  drive->low = range.x;
  drive->high = range.y;
  drive->motor_speed = range.z;
  drive->motor_limit = range.w * solver->substep;
  if (!(row->any_flags & (RIG_SPRING | RIG_SOFT_PIN))) return;
  Quads spring = gather(solver->joints + RIG_SOFTNESS, rigs);
  Lanes omega = 2 * PI_F * spring.y, damped = 2.0F * spring.z + solver->substep * omega,
        stiffness = solver->substep * omega * damped;
  Lanes decay = 1.0F / (1.0F + stiffness);
  drive->rest = spring.x;
  drive->spring = (Softnesses){omega * lanes_inverse_or_zero(damped), stiffness * decay, decay};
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
LANES_INLINE Lanes run_motor(Drive *drive, Mask on, Lanes mass, Lanes wanted, Lanes speed) {
  Lanes change =
      only(on, lanes_within(drive->motor_impulse + mass * (wanted - speed), drive->motor_limit) - drive->motor_impulse);
  drive->motor_impulse += change;
  return change;
}

LANES_INLINE Lanes hold_limit(const Solver *solver, Mask on, Lanes mass, Lanes room, Lanes speed, Lanes *impulse,
                              bool pushes) {
  Softnesses soft = softnesses_choose(positive(room), (Softnesses){splat(solver->inverse_substep), splat(1), splat(0)},
                                      holding(solver, pushes));
  Lanes change = only(on, lanes_max(soft_change(soft, mass, speed, room, *impulse), -*impulse));
  *impulse += change;
  return change;
}

LANES_INLINE Lanes run_drive(const Solver *solver, JointRow *row, Mask has_motor, Lanes speed, bool pushes) {
  Drive *drive = &row->drive;
  Lanes total = splat(0), yield = lanes_inverse_or_zero(drive->mass);
  if (row->any_flags & RIG_SPRING) {
    Mask locked = has_bits(row->flags, RIG_LOCKED);
    Lanes change = soft_change(softnesses_choose(locked, holding(solver, pushes), drive->spring), drive->mass, speed,
                               drive->value - drive->rest, drive->spring_impulse);
    // A true spring acts once a substep, before the bodies move.
    total = only(has_bits(row->flags, pushes ? RIG_SPRING : RIG_LOCKED), change);
    drive->spring_impulse += total;
  }
  if (row->any_flags & RIG_MOTOR) {
    // A motor eases off at a limit, which is soft and would give way to a strong one.
    Lanes least = lanes_min(drive->low - drive->value, splat(0)) * solver->inverse_substep;
    Lanes most = lanes_max(drive->high - drive->value, splat(0)) * solver->inverse_substep;
    Lanes wanted = choose(has_bits(row->flags, RIG_LIMITS), lanes_min(lanes_max(drive->motor_speed, least), most),
                          drive->motor_speed);
    total += run_motor(drive, has_motor, drive->mass, wanted, speed + total * yield);
  }
  if (row->any_flags & RIG_LIMITS) {
    Mask on = has_bits(row->flags, RIG_LIMITS);
    total += hold_limit(solver, on, drive->mass, drive->value - drive->low, speed + total * yield, &drive->low_impulse,
                        pushes);
    total -= hold_limit(solver, on, drive->mass, drive->high - drive->value, -(speed + total * yield),
                        &drive->high_impulse, pushes);
  }
  return total;
}
