// Polyhedra under construction, and the scratch arrays for building shapes.
#pragma once

#include "base/memory.h"
#include "engine/collision/mesh/mesh_tree.h"
#include "engine/math/3d/wide.h"

enum { MAX_HULL_POINTS = 255 };

typedef ARRAY(Vec) Points;

// Each face runs anticlockwise as seen from outside.
typedef struct {
  Points points;
  Ids corners; // indices of points, face after face
  Ids ends;    // for each face, where its corners end
} Polyhedron;

// A triangle of the hull that Quickhull is building.
typedef struct {
  int32_t corners[3], beside[3]; // beside[i] shares the edge from corner i
  int32_t outside, farthest;     // a list of the points above it, and the farthest of them; or -1
  int32_t face;
  bool is_gone;
  int64_t normal[3];
  double area; // the length of the normal
} HullFacet;

// A point snapped to an integer grid, where the test of which side of a facet it lies on is exact.
typedef struct {
  int32_t at[3];
  int32_t next, mark;
} GridPoint;

// The convex piece from the last split of a shape, before it is made a hull.
typedef struct {
  int32_t kind, count; // a HullKind, and how many pieces
  float radius;
  Vec half;
  Frame frame;
} Primitive;

// Scratch for making shapes. Nothing in it outlasts a call into the engine.
typedef struct {
  Memory *memory;
  Polyhedron surface, spare, clipper;
  Primitive primitive;
  Points given;
  ARRAY(HullFacet) facets;
  ARRAY(GridPoint) grid;
  ARRAY(MeshLeaf) leaves;
  Ids stack;
} ShapeScratch;

static inline int face_start(const Polyhedron *shape, int face) { return face > 0 ? shape->ends.at[face - 1] : 0; }
static inline void polyhedron_clear(Polyhedron *shape) {
  shape->points.count = shape->corners.count = shape->ends.count = 0;
}

static inline void polyhedron_add_corner(Memory *memory, Polyhedron *shape, Vec point) {
  array_push(memory, shape->corners, shape->points.count);
  array_push(memory, shape->points, point);
}

static inline void polyhedron_end_face(Memory *memory, Polyhedron *shape) {
  array_push(memory, shape->ends, shape->corners.count);
}

static inline Vec polyhedron_corner(const Polyhedron *shape, int index) {
  return shape->points.at[shape->corners.at[index]];
}

// Twice the face's area, along its normal.
INTERNAL Wide polyhedron_face_area(const Polyhedron *shape, int face);
INTERNAL MassData polyhedron_mass_data(const Polyhedron *shape);
// Scales the points, and keeps the faces outwards if that mirrors them.
INTERNAL void polyhedron_scale(Polyhedron *shape, Vec scale);
// Makes the scratch's surface the convex hull of its `given` points, with coplanar faces merged and at most
// MAX_HULL_POINTS corners. Returns false if they lie in one plane.
INTERNAL bool polyhedron_quickhull(ShapeScratch *scratch);
