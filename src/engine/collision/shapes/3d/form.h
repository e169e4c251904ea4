// A part's shape as the user gave it, and the convex pieces that it becomes.
#pragma once

#include "engine/collision/shapes/3d/hull.h"
#include "topple/types.h"

typedef struct {
  Blob points; // of a hull; or the Mesh of a mesh or a height field
  ToppleShapeType kind;
  Vec size; // of the box that holds it. A capsule or a cylinder lies along y, and has x = z.
} Form;

// What changes a form without replacing it.
typedef struct {
  float round; // of a box's edges
} Finish;

// Each returns what is wrong, or NULL. The first is the costly one, and does not depend on scale.
INTERNAL const char *form_check(Workshop *shop, const Heap *heap, const Form *form, Finish finish);
INTERNAL const char *form_check_scale(const Form *form, Finish finish, Vec scale, float meter);

// Cuts a checked form into pieces in its body's frame, and returns what it measures there.
INTERNAL Solid form_cut(Workshop *shop, const Heap *heap, const Form *form, Finish finish, const Placement *placement);
static inline int form_piece_count(const Workshop *shop) { return shop->blank.count; }
// Makes one of the pieces that were last cut into a hull.
INTERNAL void form_piece(Workshop *shop, int index, Heap *heap, Hull *hull);
// Makes a form into one hull of many facets, in place of pieces.
INTERNAL void form_mesh(Workshop *shop, Heap *heap, const Form *form, Finish finish, const Placement *placement,
                        Hull *hull);

// The surface in its own frame and unscaled, with curves as many faces. It lasts until the scratch is next used.
INTERNAL Polyhedron *form_surface(Workshop *shop, const Heap *heap, const Form *form, Finish finish);
// The same for a piece, in the world.
INTERNAL Polyhedron *hull_surface(Workshop *shop, const Convex *convex);
// The measure and centre of what lies inside both shapes.
INTERNAL Solid convex_intersection(Workshop *shop, const Convex *a, const Convex *b);
// It cannot be part of a dynamic body.
static inline bool form_is_scenery(const Form *form) {
  return form->kind == TOPPLE_MESH_SHAPE || form->kind == TOPPLE_HEIGHTFIELD_SHAPE;
}
// It has no inside, and so no mass.
static inline bool form_is_line(const Form *form) { return form_is_scenery(form); }
static inline bool form_is_mesh(const Form *form, bool is_scenery) { return (void)is_scenery, form_is_scenery(form); }
