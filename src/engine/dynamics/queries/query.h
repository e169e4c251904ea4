// Ray casts, shape casts and overlap tests. Each gives one result for each part.
#pragma once

#include "engine/dynamics/world.h"

typedef struct {
  Layers layers;
  Blob ignored;
  bool sensors, inside;
  bool nearest_only;
} QueryFilter;

INTERNAL void query_ray(World *world, Vec from, Vec to, const QueryFilter *filter, QueryResults *results);
// Prepares `query` for one call of either function below, which frees its hulls. A shape of no kind is a point.
INTERNAL void query_set_shape(World *world, const ShapeDef *form, ShapeOptions finish, const Placement *placement,
                              QueryShape *query);
INTERNAL void query_cast(World *world, QueryShape *query, Vec delta, const QueryFilter *filter, QueryResults *results);
INTERNAL void query_overlap(World *world, QueryShape *query, const QueryFilter *filter, QueryResults *results);
// These two cover a part and all under it, and return false if none of that has a shape.
INTERNAL bool part_bounds(const World *world, Id top, Box *bounds);
INTERNAL bool part_nearest(const World *world, Id top, bool is_alone, Vec to, Vec *point, float *distance);
// The measure and centre of the overlap between a part's solid shapes and a region's shapes.
INTERNAL MassData part_intersection(World *world, Id top, Id region);
