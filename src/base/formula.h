// Arithmetic recorded as a list of terms, and then run over many numbers at once.
#pragma once

#include "base/memory.h"

typedef enum {
  OP_CONSTANT,
  OP_INPUT,
  OP_ADD,
  OP_SUBTRACT,
  OP_MULTIPLY,
  OP_DIVIDE,
  OP_POW,
  OP_NEGATE,
  OP_SQRT,
  OP_ABS,
  OP_MIN,
  OP_MAX,
  OP_CLAMP,
  OP_SIN,
  OP_COS,
  OP_ATAN,
  OP_EXP,
  OP_LOG,
  OP_LESS,
  OP_SELECT,
} Op;

// Operands are earlier terms. An input's first operand is its number, and the caller fills its tile.
typedef struct {
  Op op;
  int32_t operands[3];
  double constant;
} Term;

typedef ARRAY(Term) Terms;

enum { TILE_SIZE = 64 };

// One term's values for a run of bodies.
typedef struct {
  _Alignas(64) double at[TILE_SIZE];
} Tile;

// One operation on plain numbers, with the bits that it has on a tile.
double formula_apply(Op op, double a, double b, double c);
