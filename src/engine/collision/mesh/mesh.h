// The mesh functions that a dimension's geometry calls.
#pragma once

#include "engine/collision/shapes/convex.h"
#if TOPPLE_DIMENSIONS == 2
#include "engine/collision/mesh/2d/mesh.h"
#else
#include "engine/collision/mesh/3d/mesh.h"
#endif

INTERNAL int32_t mesh_count_nodes(int32_t leaves);
// Builds the tree and the bounds, once the rest is filled in.
INTERNAL void mesh_build(ShapeScratch *scratch, Mesh *mesh);

// The queries of convex.h, for a mesh.
INTERNAL Box mesh_bounds(const Convex *mesh);
INTERNAL float mesh_extent(const Convex *mesh, Vec from, Vec direction);
INTERNAL float mesh_reach(const Convex *mesh, Vec from);
INTERNAL RayResult mesh_raycast(const Convex *mesh, Vec from, Vec delta, float limit, RayHit *hit);
// One or both are meshes. Past `enough`, the gap is only a distance of at least that.
INTERNAL Gap mesh_gap(const Convex *a, const Convex *b, float enough);

// A mesh is not convex, so no single axis bounds its distance.
#define MESH_CLEARANCE ((Clearance){-FLT_MAX})
