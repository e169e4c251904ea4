// A node of the AABB tree, and the SIMD kernels that search it.
#pragma once

#include "base/memory.h"
#include "engine/math/space.h"

enum { TREE_WIDTH = 16 };

// The bounds of a node's children, side by side. Unused places hold an empty box.
typedef struct {
  _Alignas(64) float min[DIM][TREE_WIDTH];
  float max[DIM][TREE_WIDTH];
  Id children[TREE_WIDTH]; // in a leaf, the items
  int32_t count;
  int32_t place; // in its parent: the parent's id times TREE_WIDTH, plus the index
  bool is_leaf;
  bool is_listed;     // among those to be refitted
  bool is_summarised; // set by the tree's user, and cleared by any change to what is under it
} TreeNode;

// A box of half-size `half` moving from `from` by a delta, of which this holds the inverse.
typedef struct {
  Vec from, half, inverse;
} TreeRay;

typedef struct {
  // Counts the items that overlap the box, until that passes `room`. Writes them all if TREE_WIDTH places are to spare.
  int32_t (*collect)(const TreeNode *nodes, Id root, Box box, Id *items, int32_t room);
  // The children that a ray reaches within `limit`, as bits, and the fraction for each.
  uint32_t (*raycast)(const TreeNode *node, const TreeRay *ray, float limit, float *fractions);
  // The leaf that is best to hold a box.
  Id (*choose)(const TreeNode *nodes, Id root, Box box);
} TreeKernels;
