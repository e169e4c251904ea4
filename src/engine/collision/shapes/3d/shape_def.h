// A part's shape as the user gave it, and the convex pieces that it becomes.
#pragma once

#include "engine/collision/shapes/3d/hull.h"

typedef struct {
  Blob points; // of a hull; or the Mesh of a mesh or a height field
  ToppleShapeType kind;
  Vec size; // of the box that holds it. A capsule or a cylinder lies along y, and has x = z.
} ShapeDef;

// Properties that modify a shape without replacing it.
typedef struct {
  float round; // of a box's edges
} ShapeOptions;

// Each returns an error message, or NULL. The first is the costly one, and does not depend on scale.
INTERNAL const char *shape_def_check(ShapeScratch *scratch, const Heap *heap, const ShapeDef *def,
                                     ShapeOptions options);
INTERNAL const char *shape_def_check_scale(const ShapeDef *def, ShapeOptions options, Vec scale, float meter);

// Splits a checked shape into convex pieces in its body's frame, and returns its mass data there.
INTERNAL MassData shape_def_split(ShapeScratch *scratch, const Heap *heap, const ShapeDef *def, ShapeOptions options,
                                  const Placement *placement);
static inline int shape_def_piece_count(const ShapeScratch *scratch) { return scratch->primitive.count; }
// Makes a hull from one piece of the last split.
INTERNAL void shape_def_piece(ShapeScratch *scratch, int index, Heap *heap, Hull *hull);
// Makes one mesh hull of the shape, in place of pieces.
INTERNAL void shape_def_mesh(ShapeScratch *scratch, Heap *heap, const ShapeDef *def, ShapeOptions options,
                             const Placement *placement, Hull *hull);

// The surface in its own frame and unscaled, with curves tessellated. It lasts until the scratch is next used.
INTERNAL Polyhedron *shape_def_surface(ShapeScratch *scratch, const Heap *heap, const ShapeDef *def,
                                       ShapeOptions options);
// The same for a piece, in the world.
INTERNAL Polyhedron *hull_surface(ShapeScratch *scratch, const Convex *convex);
// The volume and centroid of the intersection of two shapes.
INTERNAL MassData convex_intersection(ShapeScratch *scratch, const Convex *a, const Convex *b);
// Whether the shape is barred from dynamic bodies.
static inline bool shape_def_is_static_only(const ShapeDef *def) {
  return def->kind == TOPPLE_MESH_SHAPE || def->kind == TOPPLE_HEIGHTFIELD_SHAPE;
}
// It has no inside, and so no mass.
static inline bool shape_def_is_hollow(const ShapeDef *def) { return shape_def_is_static_only(def); }
static inline bool shape_def_is_mesh(const ShapeDef *def, bool is_static_geometry) {
  return (void)is_static_geometry, shape_def_is_static_only(def);
}
