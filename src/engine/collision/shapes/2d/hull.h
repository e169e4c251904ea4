// Making and reading convex pieces.
#pragma once

#include "engine/collision/shapes/2d/hull_record.h"
#include "engine/math/space.h"

// A hull with a transform. It is valid until the heap next grows.
typedef struct {
  const Hull *hull;
  const Corners *corners;
  Frame frame;
} Convex;

static inline Convex convex_of(const Heap *heap, const Hull *hull, Frame frame) {
  return (Convex){hull, hull->many.size ? blob_data(heap, hull->many) : &hull->few, frame};
}

static inline Vec corner_at(const Convex *convex, int i) {
  return vec_xy(convex->corners[i >> 2].x[i & 3], convex->corners[i >> 2].y[i & 3]);
}

static inline Vec normal_at(const Convex *convex, int i) {
  return vec_xy(convex->corners[i >> 2].normal_x[i & 3], convex->corners[i >> 2].normal_y[i & 3]);
}

static inline Vec corner_after(const Convex *convex, int i) {
  return corner_at(convex, i + 1 < convex->hull->count ? i + 1 : 0);
}
static inline void convex_set_hull(Convex *convex, const Heap *heap, const Hull *hull) {
  convex->hull = hull;
  convex->corners = convex_of(heap, hull, FRAME_IDENTITY).corners;
}

static inline Hull hull_of_ball(Vec center, float radius) {
  return (Hull){.count = 1,
                .radius = radius,
                .center = center,
                .axes = {1, 0},
                .inner = radius,
                .few = {.x = {center.x, center.x, center.x, center.x}, .y = {center.y, center.y, center.y, center.y}}};
}
static inline bool hull_is_ball(const Hull *hull) { return hull->count == 1; }

// The normal of a segment with no radius; zero for any other hull.
static inline Vec convex_flat_normal(const Convex *convex) {
  bool is_flat = convex->hull->count == 4 && convex->hull->inner == 0;
  return is_flat ? rot_apply(convex->frame.rotation, normal_at(convex, 0)) : vec_all(0);
}

// In 2D only a circle has rotational symmetry, and its reach is zero, so no turn needs to be left out.
static inline Spin hull_visible_turn(const Hull *hull, Rot rotation, Vec pivot, Spin turn) {
  return (void)hull, (void)rotation, (void)pivot, turn;
}
static inline Spin hull_swing_between(const Hull *hull, Rot from, Rot to) {
  return (void)hull, (void)from, (void)to, 0;
}

// A mesh hull is not convex: it stands for all the links of a chain.
static inline bool hull_is_mesh(const Hull *hull) { return hull->many.at < 0; }
INTERNAL Hull hull_of_facet(const Vec ends[2]);
static inline Convex convex_of_facet(const Hull *link, Frame frame) { return (Convex){link, &link->few, frame}; }

// In 2D a hull has no rotation of its own in its body.
static inline Vec hull_outwards(const Hull *hull, Vec v) { return (void)hull, v; }
static inline Vec hull_inwards(const Hull *hull, Vec v) { return (void)hull, v; }
static inline Vec hull_center_in(const Convex *convex) { return frame_apply(convex->frame, convex->hull->center); }
static inline Frame core_frame(const Convex *convex) { return (Frame){hull_center_in(convex), convex->frame.rotation}; }

// `points` are convex, with a positive area. The hull must be zeroed, or one that was set before.
INTERNAL void hull_set(Memory *memory, Heap *heap, Hull *hull, const Vec *points, int count, float radius);
static inline void hull_free(Heap *heap, Hull *hull) { heap_give(heap, &hull->many); }
