// Arithmetic as a list of terms, which a force field runs on all its bodies in SIMD lanes.
#pragma once

#include <stdint.h>

enum { TOPPLE_MAX_TERMS = 20000 };

typedef enum {
  TOPPLE_OP_CONSTANT,
  TOPPLE_OP_INPUT, // its first operand is a ToppleInput
  TOPPLE_OP_ADD,
  TOPPLE_OP_SUBTRACT,
  TOPPLE_OP_MULTIPLY,
  TOPPLE_OP_DIVIDE,
  TOPPLE_OP_POW,
  TOPPLE_OP_NEGATE,
  TOPPLE_OP_SQRT,
  TOPPLE_OP_ABS,
  TOPPLE_OP_MIN,
  TOPPLE_OP_MAX,
  TOPPLE_OP_CLAMP, // value, low, high
  TOPPLE_OP_SIN,
  TOPPLE_OP_COS,
  TOPPLE_OP_ATAN, // y, x
  TOPPLE_OP_EXP,
  TOPPLE_OP_LOG,
  TOPPLE_OP_LESS,   // gives 1 or 0
  TOPPLE_OP_SELECT, // the second operand if the first is not 0, and else the third
} ToppleOp;

typedef struct {
  ToppleOp op;
  int32_t operands[3]; // indices of earlier terms; 0 where it takes fewer
  double constant;
} ToppleTerm;
