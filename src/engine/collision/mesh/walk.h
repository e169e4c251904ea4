// Finds the facets of a mesh that is placed in the world.
#pragma once

#include "engine/collision/mesh/mesh.h"

enum {
  MESH_STACK = 48, // three for each level of the deepest tree
  MESH_BATCH = 32
};

// A box on a straight path, for tests against four others.
typedef struct {
  Box box, swept;
  Vec inverse_delta;
  bool is_long; // so that much of the swept box is off its path
} MovingBox;

typedef struct {
  const Hull *hull;
  const Mesh *mesh;
  MovingBox probe; // in the mesh's unscaled axes
  int32_t stack[MESH_STACK], leaves[MESH_BATCH];
  int depth, leaf_count;
  LeafWalk leaf;
} MeshWalk;

// Goes through the facets that may meet a box as it moves by `delta`. Both are in the world.
INTERNAL void mesh_walk_begin(MeshWalk *walk, const Convex *mesh, Box box, Vec delta);
// Gives the next facet as a hull of the same body, and returns its number, from 1; or 0 at the end.
INTERNAL int32_t mesh_walk_next_hull(MeshWalk *walk, Hull *facet);

// The box and the facets of these two are in the mesh's own axes, scaled. The second returns an index, or -1.
INTERNAL void mesh_walk_begin_within(MeshWalk *walk, const Convex *mesh, Box box, Vec delta);
INTERNAL int32_t mesh_walk_next(MeshWalk *walk, Facet *facet);
// Makes a walk that has just begun use a cache, which is refilled if it does not cover the path.
INTERNAL void mesh_walk_use_cache(MeshWalk *walk, MeshCache *cache);

// For search.c.

// A box in the world, as a box in a frame.
INTERNAL Box box_within(Frame frame, Box box);
INTERNAL MovingBox moving_box(Box box, Vec delta, Vec scale);
// A facet in the mesh's own axes, as a hull of its body. Returns false if rounding has left it no normal.
INTERNAL bool mesh_hull_of(const Hull *mesh, const Facet *facet, Hull *hull);

// When it reaches each box, or FLT_MAX.
static inline Quad entry_times(const MovingBox *probe, const FourBoxes *boxes) {
  QuadMask meets = {-1, -1, -1, -1};
  Quad enters = {0}, leaves = {1, 1, 1, 1}, never = {FLT_MAX, FLT_MAX, FLT_MAX, FLT_MAX};
#pragma GCC unroll 3
  for (int axis = 0; axis < DIM; axis++)
    meets &= (boxes->min[axis] <= probe->swept.max.raw[axis]) & (boxes->max[axis] >= probe->swept.min.raw[axis]);
  for (int axis = 0; axis < DIM && probe->is_long; axis++) {
    Quad first = (boxes->min[axis] - probe->box.max.raw[axis]) * probe->inverse_delta.raw[axis];
    Quad second = (boxes->max[axis] - probe->box.min.raw[axis]) * probe->inverse_delta.raw[axis];
    enters = quad_max(enters, quad_min(first, second));
    leaves = quad_min(leaves, quad_max(first, second));
  }
  meets &= enters <= leaves;
  return (Quad)(((QuadMask)enters & meets) | ((QuadMask)never & ~meets));
}
