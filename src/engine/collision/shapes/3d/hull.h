// Making and reading convex pieces.
#pragma once

#include "engine/collision/shapes/3d/hull_record.h"
#include "engine/collision/shapes/3d/polyhedron.h"

// A hull with a transform. It is valid until the heap next grows.
typedef struct {
  const Hull *hull;
  const void *many;
  Frame frame;
} Convex;

static inline Convex convex_of(const Heap *heap, const Hull *hull, Frame frame) {
  return (Convex){hull, blob_data(heap, hull->many), frame};
}

static inline void convex_set_hull(Convex *convex, const Heap *heap, const Hull *hull) {
  convex->hull = hull;
  convex->many = blob_data(heap, hull->many);
}

static inline Hull hull_of_ball(Vec center, float radius) {
  return (Hull){.kind = HULL_POINT, .radius = radius, .center = center, .inner = radius, .rotation = {0, 0, 0, 1}};
}
static inline bool hull_is_ball(const Hull *hull) { return hull->kind == HULL_POINT; }
static inline bool hull_is_mesh(const Hull *hull) { return hull->kind == HULL_MESH; }

// The normal of a triangle; zero for any other hull.
static inline Vec convex_flat_normal(const Convex *convex) {
  const Vec *at = convex->hull->corners;
  if (convex->hull->kind != HULL_TRIANGLE) return vec_all(0);
  return rot_apply(convex->frame.rotation, vec_unit(vec_cross(vec_sub(at[1], at[0]), vec_sub(at[2], at[0]))));
}

// A turn of the hull's body about a local pivot, less any spin about the hull's axis of symmetry.
static inline Spin hull_visible_turn(const Hull *hull, Rot rotation, Vec pivot, Spin turn) {
  if (hull->kind != HULL_SEGMENT && hull->kind != HULL_CYLINDER) return turn;
  Vec axis = rot_apply(hull->rotation, vec_xyz(0, 1, 0)), aside = vec_flatten(vec_sub(pivot, hull->center), axis);
  return vec_length(aside) < 1e-3F * hull->inner ? vec_flatten(turn, rot_apply(rotation, axis)) : turn;
}

// The shortest turn that moves such a hull's axis as its body's change of rotation does.
static inline Spin hull_swing_between(const Hull *hull, Rot from, Rot to) {
  Vec axis = rot_apply(hull->rotation, vec_xyz(0, 1, 0)), first = rot_apply(from, axis), second = rot_apply(to, axis);
  Vec across = vec_cross(first, second);
  return angle_between(ANGLE_ZERO, angle_wrap((Angle){across.x, across.y, across.z, 1 + vec_dot(first, second)}));
}

INTERNAL Hull hull_of_facet(const Vec corners[3]);
static inline Convex convex_of_facet(const Hull *triangle, Frame frame) { return (Convex){triangle, NULL, frame}; }

// The hull must be zeroed, or one that was set before.
INTERNAL void hull_set_primitive(Heap *heap, Hull *hull, const Primitive *primitive);
// From the scratch's surface, which is convex, placed by the frame of the scratch's primitive.
INTERNAL void hull_set_polytope(ShapeScratch *scratch, Heap *heap, Hull *hull);
static inline void hull_free(Heap *heap, Hull *hull) { heap_give(heap, &hull->many); }
