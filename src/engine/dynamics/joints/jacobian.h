// The Jacobian of one coordinate of a joint, in lanes, for any dimension.
#pragma once

#include "base/gather.h"
#include "engine/dynamics/kernel_types.h"

#define UNROLLED _Pragma("GCC unroll 6")
#define FOR_AXES(i) UNROLLED for (int i = 0; (i) < DIM; (i)++)
#define FOR_SPINS(i) UNROLLED for (int i = 0; (i) < SPIN_SIZE; (i)++)
#define FOR_ENDS(end) UNROLLED for (int end = 0; (end) < 2; (end)++)

typedef struct {
  Lanes linear[DIM], angular[SPIN_SIZE];
} Velocities;

LANES_INLINE Velocities velocities_add(const Velocities *a, const Velocities *b) {
  Velocities sum;
  FOR_AXES(i) sum.linear[i] = a->linear[i] + b->linear[i];
  FOR_SPINS(i) sum.angular[i] = a->angular[i] + b->angular[i];
  return sum;
}

LANES_INLINE Velocities velocities_sub(const Velocities *a, const Velocities *b) {
  Velocities difference;
  FOR_AXES(i) difference.linear[i] = a->linear[i] - b->linear[i];
  FOR_SPINS(i) difference.angular[i] = a->angular[i] - b->angular[i];
  return difference;
}

LANES_INLINE Velocities velocities_choose(Mask mask, const Velocities *yes, const Velocities *no) {
  Velocities chosen;
  FOR_AXES(i) chosen.linear[i] = choose(mask, yes->linear[i], no->linear[i]);
  FOR_SPINS(i) chosen.angular[i] = choose(mask, yes->angular[i], no->angular[i]);
  return chosen;
}

// J v = linear . (v_tip - v_base) + angular[1] . w_tip - angular[0] . w_base.
typedef struct {
  Lanes linear[DIM], angular[2][SPIN_SIZE];
} Jacobians;

typedef struct {
  Jacobians jacobian;
  Lanes value;
} Coordinates;

// Every coordinate that a joint's rows may use, and the arms from its bodies' centres to where its force acts.
typedef struct {
  Coordinates at[JOINT_COORDINATES];
  Lanes arms[2][DIM];
} JointGeometry;

LANES_INLINE Lanes jacobians_rate(const Jacobians *jacobian, const Velocities *base, const Velocities *tip) {
  Lanes rate = splat(0);
  FOR_AXES(i) rate += jacobian->linear[i] * (tip->linear[i] - base->linear[i]);
  FOR_SPINS(i) rate += jacobian->angular[1][i] * tip->angular[i] - jacobian->angular[0][i] * base->angular[i];
  return rate;
}

// Field by field, since a compiler copies a whole record in narrower pieces, which the next load must wait for.
LANES_INLINE void coordinates_copy(Coordinates *to, const Coordinates *from) {
  FOR_AXES(i) to->jacobian.linear[i] = from->jacobian.linear[i];
  FOR_ENDS(end) FOR_SPINS(i) to->jacobian.angular[end][i] = from->jacobian.angular[end][i];
  to->value = from->value;
}

LANES_INLINE void coordinates_subtract(Coordinates *from, const Coordinates *other, Lanes factor) {
  FOR_AXES(i) from->jacobian.linear[i] -= factor * other->jacobian.linear[i];
  FOR_ENDS(end) FOR_SPINS(i) from->jacobian.angular[end][i] -= factor * other->jacobian.angular[end][i];
  from->value -= factor * other->value;
}
