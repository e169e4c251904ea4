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

typedef struct {
  float distance; // negative for an overlap
  Vec normal;     // from the first shape to the second
  Vec point;      // midway between their nearest, or deepest, points
} Gap;

typedef struct {
  float fraction;
  Vec normal;
  Vec grazed; // the normal of the face that it runs along
} RayHit;

// A ray that grazes would hit if it were the least bit farther in.
typedef enum { RAY_MISSES, RAY_GRAZES, RAY_HITS, RAY_STARTS_INSIDE } RayResult;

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

INTERNAL Box convex_bounds(const Convex *convex);
// How far the shape extends along a unit direction, from a point.
INTERNAL float convex_extent(const Convex *convex, Vec from, Vec direction);
// The distance from a point of the hull's own frame to the farthest corner of the core.
INTERNAL float convex_reach(const Convex *convex, Vec from);
INTERNAL Gap convex_gap(const Convex *a, const Convex *b);
// A quick lower bound on the gap, along `normal`. It stops trying once that is over `enough`.
INTERNAL float convex_clearance(const Convex *a, const Convex *b, float enough, Vec *normal);
// Whether a clearance of zero or less proves that the two overlap.
static inline bool clearance_is_exact(const Hull *a, const Hull *b) {
  return a->kind >= HULL_BOX && b->kind >= HULL_BOX && a->radius + b->radius == 0;
}
INTERNAL Gap convex_gap_to_point(const Convex *convex, Vec point);
// Only a hit at a fraction of at most `limit` counts.
INTERNAL RayResult convex_raycast(const Convex *convex, Vec from, Vec delta, float limit, RayHit *hit);
