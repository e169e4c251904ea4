// A convex piece: a core, grown by a radius. A sphere's core is a point, and a capsule's a segment.
#pragma once

#include "base/heap.h"
#include "d3/polyhedron.h"

// Those from HULL_BOX on have faces.
typedef enum { HULL_POINT, HULL_SEGMENT, HULL_CYLINDER, HULL_BOX, HULL_TRIANGLE, HULL_POLYTOPE } HullKind;

typedef struct {
  HullKind kind;
  float radius;
  Vec center;
  float inner, outer; // radii about the centre: the first fits inside, the second holds the core
  Blob many;          // of a polytope
  union {
    struct {
      Vec half; // of the core's box, in its own axes. Segments and cylinders lie along y.
      Rot rotation;
    };
    Vec corners[3]; // of a triangle, about the centre
  };
} Hull;

// A hull in a place. It is valid until the heap next grows.
typedef struct {
  const Hull *hull;
  const void *many;
  Frame frame;
} Convex;

#include "generic/convex.h"

static inline Convex convex_of(const Heap *heap, const Hull *hull, Frame frame) {
  return (Convex){hull, blob_data(heap, hull->many), frame};
}

static inline Hull hull_of_ball(Vec center, float radius) {
  return (Hull){.kind = HULL_POINT, .radius = radius, .center = center, .inner = radius, .rotation = {0, 0, 0, 1}};
}
static inline bool hull_is_ball(const Hull *hull) { return hull->kind == HULL_POINT; }

// The hull must be zeroed, or one that was set before.
INTERNAL void hull_set_blank(Heap *heap, Hull *hull, const Blank *blank);
INTERNAL void hull_set_triangle(Heap *heap, Hull *hull, const Vec corners[3]);
// From the workshop's surface, which is convex, placed by its blank's frame.
INTERNAL void hull_set_polytope(Workshop *shop, Heap *heap, Hull *hull);
static inline void hull_free(Heap *heap, Hull *hull) { heap_give(heap, &hull->many); }
