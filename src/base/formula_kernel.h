// Runs a formula over one tile, at the width of the including file.
#pragma once

#include "base/formula_ops.h"

enum { TILE_RUNS = TILE_SIZE / DOUBLE_LANES };

// A loop of its own for each operation, so that the choice is made once a tile.
#define RUN_OP(op)                                                                                                     \
  case op:                                                                                                             \
    for (int i = 0; i < TILE_RUNS; i++) out[i] = operate(op, a[i], b[i], c[i]);                                        \
    break

static void run_power(const ToppleTerm *power, const Doubles *bases, const Doubles *powers, Doubles *out) {
  for (int i = 0; i < TILE_RUNS; i++) {
    out[i] =
        power->op == TOPPLE_OP_CONSTANT ? fixed_power(bases[i], power->constant) : doubles_pow(bases[i], powers[i]);
  }
}

static void formula_run_lanes(const ToppleTerm *terms, int32_t count, Tile *tiles) {
  for (int32_t index = 0; index < count; index++) {
    const ToppleTerm *term = &terms[index];
    if (term->op <= TOPPLE_OP_INPUT) continue;
    Doubles *out = (Doubles *)tiles[index].at;
    const Doubles *a = (Doubles *)tiles[term->operands[0]].at, *b = (Doubles *)tiles[term->operands[1]].at,
                  *c = (Doubles *)tiles[term->operands[2]].at;
    switch (term->op) {
      RUN_OP(TOPPLE_OP_ADD);
      RUN_OP(TOPPLE_OP_SUBTRACT);
      RUN_OP(TOPPLE_OP_MULTIPLY);
      RUN_OP(TOPPLE_OP_DIVIDE);
      RUN_OP(TOPPLE_OP_NEGATE);
      RUN_OP(TOPPLE_OP_SQRT);
      RUN_OP(TOPPLE_OP_ABS);
      RUN_OP(TOPPLE_OP_MIN);
      RUN_OP(TOPPLE_OP_MAX);
      RUN_OP(TOPPLE_OP_CLAMP);
      RUN_OP(TOPPLE_OP_SIN);
      RUN_OP(TOPPLE_OP_COS);
      RUN_OP(TOPPLE_OP_ATAN);
      RUN_OP(TOPPLE_OP_EXP);
      RUN_OP(TOPPLE_OP_LOG);
      RUN_OP(TOPPLE_OP_LESS);
      RUN_OP(TOPPLE_OP_SELECT);
    default: run_power(&terms[term->operands[1]], a, b, out);
    }
  }
}
