// The engine's SAT, sweeps and decomposition on bare polygons, in 2D. They use a world only for its memory, and their
// results last until the next call on it. Where there are two polygons, an error's index says which.
#pragma once

#include "draw.h"

#if TOPPLE_DIMENSIONS == 2
TOPPLE_BEGIN

#define TOPPLE_MAX_POLYGON_COORDINATE 1e15F // so that squares fit floats

typedef struct {
  bool is_hit;
  float depth, fraction;
  ToppleVec normal, point; // the normal points from the first to the second
} TopplePolygonHit;

TOPPLE_API bool topple_polygon_contains(TopplePoints polygon, ToppleVec point);
TOPPLE_API ToppleError topple_polygon_measure(ToppleWorld *world, TopplePoints polygon, double *area,
                                              ToppleVec *center);
TOPPLE_API ToppleError topple_polygon_hull(ToppleWorld *world, TopplePoints points, TopplePoints *hull);
// Each face of the result is a convex piece.
TOPPLE_API ToppleError topple_polygon_decompose(ToppleWorld *world, TopplePoints polygon, ToppleGeometry *pieces);

// These two take convex polygons.
TOPPLE_API ToppleError topple_polygon_overlap(ToppleWorld *world, TopplePoints a, TopplePoints b,
                                              TopplePolygonHit *hit);
TOPPLE_API ToppleError topple_polygon_sweep(ToppleWorld *world, TopplePoints a, ToppleVec delta, TopplePoints b,
                                            TopplePolygonHit *hit);

TOPPLE_END
#endif
