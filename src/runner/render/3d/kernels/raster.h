// Fills a strip of samples with the inverse depth and the id of the nearest surface.
#pragma once

#include "runner/render/3d/kernels/wide.h"

// A surface is twice its region's id, plus 1 for the flat end of a rod.
static inline Id surface_region(int32_t surface) { return surface >> 1; }
static inline bool surface_is_end(int32_t surface) { return surface & 1; }

// Blocks side by side, each with four layers of lanes. A layer's blocks are together in memory.
typedef struct {
  Lanes x[SAMPLES], y[SAMPLES]; // of the first block
  Lanes *inverse_depth;         // 1 / z, or 0 for nothing
  Ints *surfaces;               // may be NULL
  int stride;                   // from one layer to the next
  int top, bottom, left, right; // the rows and columns that it may fill
} Strip;

// A surface shows if it is nearer when multiplied by this, so that the later of two in one place wins.
static const float DEPTH_TIE_BIAS = 1.00002F;

LANES_INLINE void keep_nearer(Lanes *kept, Ints *surfaces, Mask hit, Lanes inverse_depth, int32_t surface) {
  Mask nearer = hit & less(*kept, inverse_depth * (surfaces ? DEPTH_TIE_BIAS : 1));
  *kept = choose(nearer, inverse_depth, *kept);
  if (surfaces) *surfaces = choose_ints(nearer, surface, *surfaces);
}

// The intervals in which rays are inside a shape, as ray parameters.
typedef struct {
  Lanes enters, leaves;
  Mask is_hit, is_end;
} RayInterval;

// For a sphere at the origin. It works from the rays' closest points, which loses no precision however far they start.
LANES_INLINE RayInterval intersect_sphere(Wide from, Wide ray, float radius) {
  Lanes per_length = 1 / (wide_dot(ray, ray) + 1e-12F), middle = -wide_dot(from, ray) * per_length;
  Wide nearest = wide_add_scaled(from, ray, middle);
  Lanes room = square(radius) - wide_dot(nearest, nearest), half = lanes_root(room * per_length);
  return (RayInterval){middle - half, middle + half, positive(room)};
}

// Rays start at `from`, relative to the rod's start.
LANES_INLINE RayInterval intersect_rod(Wide from, Wide ray, const Rod *rod) {
  Wide axis = wide(rod->axis);
  Lanes height = wide_dot(from, axis), climb = wide_dot(ray, axis);
  RayInterval tube =
      intersect_sphere(wide_add_scaled(from, axis, -height), wide_add_scaled(ray, axis, -climb), rod->radius);
  if (!any(tube.is_hit)) return tube;
  if (!rod->has_flat_ends) {
    Lanes nearest = lanes_clamp(height + climb * tube.enters, 0, rod->length);
    return intersect_sphere(wide_add_scaled(from, axis, -nearest), ray, rod->radius);
  }
  Lanes per_climb = 1 / choose(less(lanes_abs(climb), splat(1e-12F)), splat(1e-12F), climb);
  Lanes at_start = -height * per_climb, at_end = (rod->length - height) * per_climb;
  Lanes between = lanes_min(at_start, at_end), enters = lanes_max(tube.enters, between);
  Lanes leaves = lanes_min(tube.leaves, lanes_max(at_start, at_end));
  return (RayInterval){enters, leaves, tube.is_hit & less(enters, leaves), less(tube.enters, between)};
}

// Narrows a range of columns to where a region may be between two rows.
LANES_INLINE void narrow_columns(const ScreenEdge *edges, int count, int top, int bottom, float *left, float *right) {
  for (const ScreenEdge *edge = edges; edge < edges + count; edge++) {
    float above = edge->x + edge->slope * ((float)top - edge->y);
    float below = edge->x + edge->slope * ((float)bottom - edge->y);
    if (edge->inward.x > 0) *left = max_of(min_of(above, below) - 1, *left);
    if (edge->inward.x < 0) *right = min_of(max_of(above, below) + 1, *right);
  }
}

LANES_INLINE void fill_face(const Strip *strip, int layer, int first, int end, int step, const Region *region,
                            const ScreenEdge *edges, int32_t surface) {
  Lanes y = strip->y[layer], low = splat((float)region->left);
  Lanes high =
      only(less(splat((float)region->top), y) & less(y, splat((float)region->bottom)), splat((float)region->right));
  for (const ScreenEdge *edge = edges; edge < edges + region->edge_count; edge++) {
    Lanes x = edge->x + edge->slope * (y - edge->y);
    if (edge->inward.x > 0) low = lanes_max(x, low);
    if (edge->inward.x < 0) high = lanes_min(x, high);
  }
  Lanes start = region->inverse_depth.y * y + region->inverse_depth.z, x = strip->x[layer] + (float)(first * step);
  Lanes *kept = strip->inverse_depth + layer * strip->stride;
  Ints *surfaces = strip->surfaces ? strip->surfaces + layer * strip->stride : NULL;
  float per_column = region->inverse_depth.x;
  for (int block = first; block < end; block++, x += (float)step)
    keep_nearer(kept + block, surfaces ? surfaces + block : NULL, at_most(low, x) & less(x, high),
                start + per_column * x, surface);
}

LANES_INLINE void fill_rod(const Strip *strip, int layer, int first, int end, int step, const Camera *camera, Rod rod,
                           int32_t surface) {
  float per_column = 1 / camera->focal.x;
  Wide from = wide(glms_vec3_negate(rod.start));
  Wide ray = {.y = (strip->y[layer] - camera->middle.y) * (1 / camera->focal.y), .z = splat(1)};
  for (int block = first; block < end; block++) {
    ray.x = (strip->x[layer] + (float)(block * step) - camera->middle.x) * per_column;
    RayInterval interval = rod.length > 0 ? intersect_rod(from, ray, &rod) : intersect_sphere(from, ray, rod.radius);
    Mask hit = interval.is_hit & less(splat(camera->nearest), interval.enters);
    if (!any(hit)) continue;
    Lanes *kept = strip->inverse_depth + layer * strip->stride + block, inverse_depth = 1 / interval.enters;
    Ints *surfaces = strip->surfaces ? strip->surfaces + layer * strip->stride + block : NULL;
    keep_nearer(kept, surfaces, hit & (Mask)~interval.is_end, inverse_depth, surface);
    if (rod.has_flat_ends) keep_nearer(kept, surfaces, hit & interval.is_end, inverse_depth, surface + 1);
  }
}

// A block is `step` columns wide.
LANES_INLINE void raster_region(const Strip *strip, int step, const TriangleBins *bins, Id id) {
  const Region *region = &bins->regions.at[id];
  const ScreenEdge *edges = bins->edges.at + region->first_edge;
  int top = max_int(region->top, strip->top), bottom = min_int(region->bottom, strip->bottom);
  if (top >= bottom) return;
  float left = (float)max_int(region->left, strip->left), right = (float)min_int(region->right, strip->right);
  narrow_columns(edges, region->edge_count, top, bottom, &left, &right);
  if (!(left < right)) return;
  int first = (int)left / step, end = ((int)right + step - 1) / step;
  for (int layer = 0; layer < SAMPLES; layer++) {
    if (region->is_rod) fill_rod(strip, layer, first, end, step, &bins->camera, region->rod, 2 * id);
    else fill_face(strip, layer, first, end, step, region, edges, 2 * id);
  }
}
