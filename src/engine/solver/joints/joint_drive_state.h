// The state of a joint's drive, in lanes, for any dimension.
#pragma once

#include "engine/solver/kernels/kernels.h"

// The motor, spring and limits of a joint's free coordinate.
typedef struct {
  Lanes value, mass; // the coordinate, and its effective mass
  Lanes low, high, low_impulse, high_impulse;
  Lanes motor_speed, motor_limit, motor_impulse;
  Lanes rest, spring_impulse;
  Softnesses spring;
} Drive;
