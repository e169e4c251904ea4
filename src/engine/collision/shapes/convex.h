// Geometric queries on convex pieces, which each dimension implements.
#pragma once

#if TOPPLE_DIMENSIONS == 2
#include "engine/collision/shapes/2d/hull.h"
#else
#include "engine/collision/shapes/3d/hull.h"
#endif

typedef struct {
  float distance; // negative for an overlap
  Vec normal;     // from the first shape to the second
  Vec point;      // midway between their nearest, or deepest, points
  int32_t facet;  // of a mesh, from 1; or 0
} Gap;

typedef struct {
  float fraction;
  Vec normal;
  Vec grazed; // the normal of the face that it runs along
  int32_t facet;
} RayHit;

// A grazing ray runs along a face, within rounding of its surface.
typedef enum { RAY_MISSES, RAY_GRAZES, RAY_HITS, RAY_STARTS_INSIDE } RayResult;

typedef struct {
  float distance;
  Vec normal;
  bool is_exact; // the distance is the true gap, or else proves an overlap
} Clearance;

INTERNAL Box convex_bounds(const Convex *convex);
// How far the shape extends along a unit direction, from a point.
INTERNAL float convex_extent(const Convex *convex, Vec from, Vec direction);
// The distance from a point of the hull's own frame to the farthest corner of the core.
INTERNAL float convex_reach(const Convex *convex, Vec from);
INTERNAL Gap convex_gap(const Convex *a, const Convex *b);
// The same, but past `enough` it may be only a lower bound along its normal, with no point.
INTERNAL Gap convex_gap_within(const Convex *a, const Convex *b, float enough);
// The gap, with no point.
INTERNAL Gap convex_separation(const Convex *a, const Convex *b);
// A quick lower bound on the gap. It stops early once that is over `enough`, and may be refined under `close`.
INTERNAL Clearance convex_clearance(const Convex *a, const Convex *b, float enough, float close);
INTERNAL Gap convex_gap_to_point(const Convex *convex, Vec point);
// Only a hit at a fraction of at most `limit` counts.
INTERNAL RayResult convex_raycast(const Convex *convex, Vec from, Vec delta, float limit, RayHit *hit);
