// A mesh's four-wide bounding volume hierarchy, stored in its blob. It is included after a dimension's space.h.
#pragma once

#include "base/quad.h"
#include "engine/math/space.h"

typedef struct {
  Quad min[DIM], max[DIM];
} FourBoxes;

// A child is a node, or the complement of a leaf, or 0 for none.
typedef struct {
  FourBoxes boxes;
  int32_t children[4];
} MeshNode;

enum { CACHED_NODES = 7 };

// The nodes that have a leaf overlapping `box`, in traversal order. It changes no result, and is empty when zeroed.
typedef struct {
  Box box; // unscaled
  int32_t count, nodes[CACHED_NODES];
} MeshCache;

// A leaf while the tree is being built.
typedef struct {
  Vec center;
  int32_t index;
} MeshLeaf;

#define NO_BOX ((Box){vec_all(FLT_MAX), vec_all(-FLT_MAX)})
