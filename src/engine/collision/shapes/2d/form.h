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

// What changes a form without replacing it.
typedef struct {
  float round;
  bool loop;
} Finish;

// Each returns what is wrong, or NULL. The first is the costly one, and does not depend on scale.
INTERNAL const char *form_check(Workshop *shop, const Heap *heap, const Form *form, Finish finish);
INTERNAL const char *form_check_scale(const Form *form, Finish finish, Vec scale, float meter);

// Cuts a checked form into pieces in its body's frame, and returns what it measures there.
INTERNAL Solid form_cut(Workshop *shop, const Heap *heap, const Form *form, Finish finish, const Placement *placement);
static inline int form_piece_count(const Workshop *shop) { return shop->pieces.ends.count; }
// Makes one of the pieces that were last cut into a hull.
INTERNAL void form_piece(Workshop *shop, int index, Heap *heap, Hull *hull);
// Makes a form into one hull of many facets, in place of pieces.
INTERNAL void form_mesh(Workshop *shop, Heap *heap, const Form *form, Finish finish, const Placement *placement,
                        Hull *hull);
static inline bool form_is_mesh(const Form *form, bool is_scenery) {
  return is_scenery && form->kind == TOPPLE_CHAIN_SHAPE;
}

// The outline in its own frame, with curves as many points. It lasts until the scratch is next used.
INTERNAL Points *form_outline(Workshop *shop, const Heap *heap, const Form *form, Finish finish);
// Grows the workshop's outline by its radius, with curves as many points.
INTERNAL void outline_round(Workshop *shop);
// The measure and centre of what lies inside both shapes.
INTERNAL Solid convex_intersection(Workshop *shop, const Convex *a, const Convex *b);
static inline bool form_is_line(const Form *form) {
  return form->kind == TOPPLE_SEGMENT_SHAPE || form->kind == TOPPLE_CHAIN_SHAPE;
}
// It cannot be part of a dynamic body.
static inline bool form_is_scenery(const Form *form) {
  (void)form;
  return false;
}
