// A part's shape as the user gave it, and the convex pieces that it becomes.
#pragma once

#include "engine/collision/shapes/2d/hull.h"
#include "engine/collision/shapes/2d/polygon.h"
#include "topple/types.h"

typedef struct {
  Blob points; // of a polygon, segment or chain
  ToppleShapeType kind;
  Vec size; // of the box that holds it
} Form;

// Properties that modify a shape without replacing it.
typedef struct {
  float round;
  bool loop;
} Finish;

// Each returns an error message, or NULL. The first is the costly one, and does not depend on scale.
INTERNAL const char *form_check(Workshop *scratch, const Heap *heap, const Form *def, Finish options);
INTERNAL const char *form_check_scale(const Form *def, Finish options, Vec scale, float meter);

// Splits a checked shape into convex pieces in its body's frame, and returns its mass data there.
INTERNAL Solid form_cut(Workshop *scratch, const Heap *heap, const Form *def, Finish options,
                        const Placement *placement);
static inline int form_piece_count(const Workshop *scratch) { return scratch->pieces.ends.count; }
// Makes a hull from one piece of the last split.
INTERNAL void form_piece(Workshop *scratch, int index, Heap *heap, Hull *hull);
// Makes one mesh hull of the shape, in place of pieces.
INTERNAL void form_mesh(Workshop *scratch, Heap *heap, const Form *def, Finish options, const Placement *placement,
                        Hull *hull);
static inline bool form_is_mesh(const Form *def, bool is_static_geometry) {
  return is_static_geometry && def->kind == TOPPLE_CHAIN_SHAPE;
}

// The outline in its own frame, with curves tessellated. It lasts until the scratch is next used.
INTERNAL Points *form_outline(Workshop *scratch, const Heap *heap, const Form *def, Finish options);
// Grows the scratch's outline by its radius, with curves tessellated.
INTERNAL void outline_round(Workshop *scratch);
// The area and centroid of the intersection of two shapes.
INTERNAL Solid convex_intersection(Workshop *scratch, const Convex *a, const Convex *b);
static inline bool form_is_line(const Form *def) {
  return def->kind == TOPPLE_SEGMENT_SHAPE || def->kind == TOPPLE_CHAIN_SHAPE;
}
// Whether the shape is barred from dynamic bodies.
static inline bool form_is_scenery(const Form *def) {
  (void)def;
  return false;
}
