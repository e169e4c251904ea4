// Swing-twist decomposition, in lanes: splits a joint's relative rotation into a twist about x and a swing of x.
#pragma once

#include "engine/math/3d/vectors.h"

typedef struct {
  Lanes twist, swing;
  Vecs axis;           // the tip's x axis, in the base's axes
  Lanes swing_axis[2]; // y and z of the unit axis of the swing
} SwingTwist;

// The twist is the one nearest to `last_twist`, and so counts whole turns.
LANES_INLINE SwingTwist swing_twist_of(Quads base_axes, Quads tip_axes, Lanes last_twist) {
  Quads turn = rotations_product(rotations_inverse(base_axes), tip_axes);
  Vecs axis = bases_of(turn).axes[0];
  Lanes sine = lanes_sqrt(axis.y * axis.y + axis.z * axis.z), per_sine = lanes_inverse_or_zero(sine);
  Lanes twist = 2.0F * lanes_atan2(choose(less(turn.w, splat(0)), -turn.x, turn.x), lanes_abs(turn.w));
  Lanes turns = ((last_twist - twist) * (0.5F / PI_F) + FLOAT_ROUNDER) - FLOAT_ROUNDER;
  return (SwingTwist){
      twist + turns * (2 * PI_F), lanes_atan2(sine, axis.x), axis, {-axis.z * per_sine, axis.y * per_sine}};
}
