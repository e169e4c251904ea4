// The tree of boxes in a mesh's blob. It is included after a dimension's space.h.
#pragma once

#include "base/quad.h"

typedef struct {
  Quad min[DIM], max[DIM];
} FourBoxes;

// A child is a node, or the complement of a leaf, or 0 for none.
typedef struct {
  FourBoxes boxes;
  int32_t children[4];
} MeshNode;

// A leaf while the tree is being built.
typedef struct {
  Vec center;
  int32_t index;
} MeshLeaf;

#define NO_BOX ((Box){vec_all(FLT_MAX), vec_all(-FLT_MAX)})
