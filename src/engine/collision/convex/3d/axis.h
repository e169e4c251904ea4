// The axis along which two cores are farthest apart, or overlap least.
#pragma once

#include "engine/collision/shapes/3d/core.h"

// Two cores, seen in the first one's axes.
typedef struct {
  Core cores[2];
  Frame frame;  // of the first, in the world
  Basis turn;   // the second's axes
  Vec offset;   // and its centre
  float margin; // contact points that are this much higher than the deepest are dropped
} Pair;

typedef struct {
  float distance; // between the cores
  Vec normal;     // from the first to the second
  Vec point;      // of the second core, where it is nearest or deepest; only roughly, for a face
  int side, face; // whose face gives the normal, or NO_FACE
  bool is_exact;  // if not, the cores may be farther apart than `distance`, but only if that is positive
} Axis;

INTERNAL void pair_init(Pair *pair, const Convex *a, const Convex *b);

// From one side's own axes to the pair's, and back.
LANES_INLINE Vec pair_direction(const Pair *pair, int side, Vec v) { return side ? basis_apply(&pair->turn, v) : v; }
LANES_INLINE Vec own_direction(const Pair *pair, int side, Vec v) { return side ? basis_undo(&pair->turn, v) : v; }
LANES_INLINE Vec pair_point(const Pair *pair, int side, Vec point) {
  return side ? vec_add(pair->offset, basis_apply(&pair->turn, point)) : point;
}
LANES_INLINE Vec own_point(const Pair *pair, int side, Vec point) {
  return side ? basis_undo(&pair->turn, vec_sub(point, pair->offset)) : point;
}

// From the other side's own axes to this one's.
LANES_INLINE Vec direction_across(const Pair *pair, int side, Vec v) {
  return side ? basis_undo(&pair->turn, v) : basis_apply(&pair->turn, v);
}
LANES_INLINE Vec point_across(const Pair *pair, int side, Vec point) {
  return side ? own_point(pair, 1, point) : pair_point(pair, 1, point);
}

static inline bool pair_has_cylinder(const Pair *pair) {
  return pair->cores[0].kind == HULL_CYLINDER || pair->cores[1].kind == HULL_CYLINDER;
}

LANES_INLINE Vec pair_support(const Pair *pair, int side, Vec direction) {
  return pair_point(pair, side, core_support(&pair->cores[side], own_direction(pair, side, direction)));
}

LANES_INLINE float pair_separation(const Pair *pair, Vec normal) {
  return vec_dot(normal, pair->offset) - core_extent(&pair->cores[0], normal) -
         core_extent(&pair->cores[1], own_direction(pair, 1, vec_neg(normal)));
}

// The point of segment b that is nearest to line a.
LANES_INLINE Vec crossing_point(Vec from_a, Vec along_a, Vec from_b, Vec along_b) {
  Vec across = vec_cross(vec_cross(along_a, along_b), along_a);
  float share = vec_dot(vec_sub(from_a, from_b), across) * inverse_or_zero(vec_dot(along_b, across));
  return vec_along(from_b, along_b, clamp_to(share, 0, 1));
}

// The axis of one face.
INTERNAL Axis axis_of_face(const Pair *pair, int side, int face);
// Whether no other axis can beat a face's.
INTERNAL bool face_is_exact(const Pair *pair, const Axis *axis);
// Uses SAT where both cores have faces, and stops early once the distance is over `enough`. A face is preferred to any
// other axis, and the larger core's face to the other's, unless it is worse by more than `bias`.
INTERNAL Axis axis_find(const Pair *pair, float enough, float bias);
INTERNAL Axis axis_of_boxes(const Pair *pair, float enough, float bias);
// Makes the axis of cores that are apart exact, if that gains more than `bias`.
INTERNAL void axis_refine(const Pair *pair, Axis *axis, float bias);

// The nearest points of two cores, by GJK, with the second moved by `shift`. Returns false if they overlap.
INTERNAL bool gjk_nearest(const Pair *pair, Vec shift, Axis *axis);
