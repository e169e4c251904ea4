// Finds the triangles of a mesh that is placed in the world.
#pragma once

#include "d3/core.h"
#include "d3/mesh.h"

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
  Cells cells; // of a height field's leaf that is under way
  int32_t column, row, half;
} MeshWalk;

// Goes through the triangles that may meet a box as it moves by `delta`. Both are in the world.
INTERNAL void mesh_walk_begin(MeshWalk *walk, const Convex *mesh, Box box, Vec delta);
// Gives the next as a hull of the same body, and returns its number, from 1; or 0 at the end.
INTERNAL int32_t mesh_walk_next_hull(MeshWalk *walk, Hull *triangle);

// The box and the triangles of these two are in the mesh's own axes, scaled. The second returns an index, or -1.
INTERNAL void mesh_walk_begin_within(MeshWalk *walk, const Convex *mesh, Box box, Vec delta);
INTERNAL int32_t mesh_walk_next(MeshWalk *walk, Triangle *triangle);

// What convex.h asks of any hull.
INTERNAL Box mesh_bounds(const Convex *mesh);
INTERNAL float mesh_extent(const Convex *mesh, Vec from, Vec direction);
INTERNAL float mesh_reach(const Convex *mesh, Vec from);
INTERNAL RayResult mesh_raycast(const Convex *mesh, Vec from, Vec delta, float limit, RayHit *hit);
// One or both are meshes. Past `enough`, the gap is only a distance of at least that.
INTERNAL Gap mesh_gap(const Convex *a, const Convex *b, float enough);
