// Arithmetic recorded as a list of terms, and then run over many numbers at once.
#pragma once

#include "base/memory.h"
#include "topple/formula.h"

enum { TILE_SIZE = 64 };

// One term's values for a run of bodies.
typedef struct {
  _Alignas(64) double at[TILE_SIZE];
} Tile;

// One operation on plain numbers, with the bits that it has on a tile.
double formula_apply(ToppleOp op, double a, double b, double c);
