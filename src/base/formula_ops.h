// What each operation of a formula computes, at the width of the including file.
#pragma once

#include "base/elementary.h"
#include "base/formula.h"

enum { MAX_MULTIPLIED_POWER = 64 };

// Small whole powers are products, and so exact where the result is representable.
LANES_INLINE bool is_small_whole(double power) { return fabs(power) <= MAX_MULTIPLIED_POWER && power == (int)power; }

LANES_INLINE Doubles whole_power(Doubles base, int power) {
  Doubles result = doubles(1);
  for (int rest = power < 0 ? -power : power; rest; rest >>= 1) {
    if (rest & 1) result *= base;
    base *= base;
  }
  if (power < 0) result = 1.0 / result;
  return result;
}

// A power that is the same in every lane.
LANES_INLINE Doubles fixed_power(Doubles base, double power) {
  if (is_small_whole(power)) return whole_power(base, (int)power);
  return power == 0.5 ? doubles_sqrt(base) : doubles_pow(base, doubles(power));
}

LANES_INLINE Doubles operate(ToppleOp op, Doubles a, Doubles b, Doubles c) {
  switch (op) {
  case TOPPLE_OP_ADD: return a + b;
  case TOPPLE_OP_SUBTRACT: return a - b;
  case TOPPLE_OP_MULTIPLY: return a * b;
  case TOPPLE_OP_DIVIDE: return a / b;
  case TOPPLE_OP_POW: return doubles_pow(a, b);
  case TOPPLE_OP_NEGATE: return -a;
  case TOPPLE_OP_SQRT: return doubles_sqrt(a);
  case TOPPLE_OP_ABS: return doubles_abs(a);
  case TOPPLE_OP_MIN: return doubles_min(a, b);
  case TOPPLE_OP_MAX: return doubles_max(a, b);
  case TOPPLE_OP_CLAMP: return doubles_min(doubles_max(a, b), c);
  case TOPPLE_OP_SIN: return doubles_sine(a, 0);
  case TOPPLE_OP_COS: return doubles_sine(a, 1);
  case TOPPLE_OP_ATAN: return doubles_atan2(a, b);
  case TOPPLE_OP_EXP: return doubles_exp(a);
  case TOPPLE_OP_LOG: return doubles_log(a);
  case TOPPLE_OP_LESS: return pick(WHERE(a < b), doubles(1), doubles(0));
  case TOPPLE_OP_SELECT: return pick(WHERE(a != 0.0), b, c);
  default: return a;
  }
}
