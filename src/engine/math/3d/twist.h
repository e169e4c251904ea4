// Splits the turn of one end of a joint from the other into a twist about x and a swing of x, in lanes.
#pragma once

#include "engine/math/3d/vectors.h"

typedef struct {
  Lanes twist, swing;
  Vecs axis;     // the tip's, as the base sees it
  Lanes lean[2]; // the unit direction of the swing, about y and z
} Twisting;

// The twist is the one nearest to `last_twist`, and so counts whole turns.
LANES_INLINE Twisting split_turn(Quads base_axes, Quads tip_axes, Lanes last_twist) {
  Quads turn = rotations_product(rotations_inverse(base_axes), tip_axes);
  Vecs axis = bases_of(turn).axes[0];
  Lanes sine = lanes_sqrt(axis.y * axis.y + axis.z * axis.z), per_sine = lanes_inverse_or_zero(sine);
  Lanes twist = 2.0F * lanes_atan2(choose(less(turn.w, splat(0)), -turn.x, turn.x), lanes_abs(turn.w));
  Lanes turns = ((last_twist - twist) * (0.5F / PI_F) + FLOAT_ROUNDER) - FLOAT_ROUNDER;
  return (Twisting){
      twist + turns * (2 * PI_F), lanes_atan2(sine, axis.x), axis, {-axis.z * per_sine, axis.y * per_sine}};
}
