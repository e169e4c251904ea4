// Convex shapes in doubles, measured by brute force: the oracle for the engine's geometry.
#pragma once

#include "support.h"

enum { MAX_FIGURE_POINTS = 64 };

typedef struct {
  double x, y;
} Point;

// A core of points in world space, grown by a radius.
typedef struct {
  int count;
  double radius;
  Point points[MAX_FIGURE_POINTS];
} Figure;

static inline Point point_of(Vec v) { return (Point){v.x, v.y}; }
double distance_to_edge(Point point, Point from, Point to);

Figure figure_of(const Convex *convex);
// The distance from a point to the nearest edge of the core, from either side.
double figure_outline_distance(const Figure *figure, Point point);
// How far `b` begins beyond the end of `a`, along a direction.
double figures_separation(const Figure *a, const Figure *b, Point direction);
// Negative for an overlap: then it is the shortest way to part them.
double figures_distance(const Figure *a, const Figure *b);
double figure_point_distance(const Figure *figure, Vec point);

// A circle, capsule, segment or polygon, sharp or rounded, about `size` from its middle to its edge.
// It replaces what `hull` held.
void random_hull(Hull *hull, float size);
void set_hull(Hull *hull, const Vec *points, int count, float radius);
const Heap *hull_heap(void);
Frame random_frame(float reach);
