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

LANES_INLINE Doubles operate(Op op, Doubles a, Doubles b, Doubles c) {
  switch (op) {
  case OP_ADD: return a + b;
  case OP_SUBTRACT: return a - b;
  case OP_MULTIPLY: return a * b;
  case OP_DIVIDE: return a / b;
  case OP_POW: return doubles_pow(a, b);
  case OP_NEGATE: return -a;
  case OP_SQRT: return doubles_sqrt(a);
  case OP_ABS: return doubles_abs(a);
  case OP_MIN: return doubles_min(a, b);
  case OP_MAX: return doubles_max(a, b);
  case OP_CLAMP: return doubles_min(doubles_max(a, b), c);
  case OP_SIN: return doubles_sine(a, 0);
  case OP_COS: return doubles_sine(a, 1);
  case OP_ATAN: return doubles_atan2(a, b);
  case OP_EXP: return doubles_exp(a);
  case OP_LOG: return doubles_log(a);
  case OP_LESS: return pick(WHERE(a < b), doubles(1), doubles(0));
  case OP_SELECT: return pick(WHERE(a != 0.0), b, c);
  default: return a;
  }
}
