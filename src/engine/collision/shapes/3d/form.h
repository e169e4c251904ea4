// A part's shape as the user gave it, and the convex pieces that it becomes.
#pragma once

#include "engine/collision/shapes/3d/hull.h"
#include "topple/types.h"

typedef struct {
  Blob points; // of a hull; or the Mesh of a mesh or a height field
  ToppleShapeType kind;
  Vec size; // of the box that holds it. A capsule or a cylinder lies along y, and has x = z.
} Form;

// Properties that modify a shape without replacing it.
typedef struct {
  float round; // of a box's edges
} Finish;

// Each returns an error message, or NULL. The first is the costly one, and does not depend on scale.
INTERNAL const char *form_check(Workshop *scratch, const Heap *heap, const Form *def, Finish options);
INTERNAL const char *form_check_scale(const Form *def, Finish options, Vec scale, float meter);

// Splits a checked shape into convex pieces in its body's frame, and returns its mass data there.
INTERNAL Solid form_cut(Workshop *scratch, const Heap *heap, const Form *def, Finish options,
                        const Placement *placement);
static inline int form_piece_count(const Workshop *scratch) { return scratch->primitive.count; }
// Makes a hull from one piece of the last split.
INTERNAL void form_piece(Workshop *scratch, int index, Heap *heap, Hull *hull);
// Makes one mesh hull of the shape, in place of pieces.
INTERNAL void form_mesh(Workshop *scratch, Heap *heap, const Form *def, Finish options, const Placement *placement,
                        Hull *hull);

// The surface in its own frame and unscaled, with curves tessellated. It lasts until the scratch is next used.
INTERNAL Polyhedron *form_surface(Workshop *scratch, const Heap *heap, const Form *def, Finish options);
// The same for a piece, in the world.
INTERNAL Polyhedron *hull_surface(Workshop *scratch, const Convex *convex);
// The volume and centroid of the intersection of two shapes.
INTERNAL Solid convex_intersection(Workshop *scratch, const Convex *a, const Convex *b);
// Whether the shape is barred from dynamic bodies.
static inline bool form_is_scenery(const Form *def) {
  return def->kind == TOPPLE_MESH_SHAPE || def->kind == TOPPLE_HEIGHTFIELD_SHAPE;
}
// It has no inside, and so no mass.
static inline bool form_is_line(const Form *def) { return form_is_scenery(def); }
static inline bool form_is_mesh(const Form *def, bool is_static_geometry) {
  return (void)is_static_geometry, form_is_scenery(def);
}
