// Geometry built on a dimension's Vec, Rot and Frame.
#pragma once

#include "topple/types.h"
#if TOPPLE_DIMENSIONS == 2
#include "engine/math/2d/space.h"
#else
#include "engine/math/3d/space.h"
#endif

typedef struct {
  Vec min, max;
} Box;

typedef struct {
  Vec normal;
  float offset;
} Plane;

// A part's transform in its body: scale, then rotation, then translation.
typedef struct {
  Vec position, scale;
  Angle angle;
} Placement;

// A shape's measure (area or volume), its centroid, and its inertia about that per unit of mass.
typedef struct {
  float measure;
  Vec center;
  Inertia unit_inertia;
} MassData;

// Lengths that the engine treats as small, in metres.
#define TOUCH 1e-4F // an overlap of less may be rounding between shapes that abut
#define SLOP 0.005F
#define NEAR (4 * SLOP)      // shapes this close have a contact, which acts only if they would meet
#define WELD_DISTANCE 0.002F // surfaces this near each other count as one

#define IMPACT_SPEED 1.0F // metres a second; a slower collision fires no impact event

// How far a load may compress a contact before its island needs more substeps, in metres. The second is for small
// shapes.
#define COMPRESSION_TOLERANCE SLOP
#define SMALL_COMPRESSION_TOLERANCE (SLOP / 10)

#define MAX_ROUND_SPIN 1e6F // radians a second, for a body that looks the same however it is turned
#define ROUND_REACH 0.01F   // such a body's core is within this fraction of its extent

#define MIN_SIZE 1e-4
#define MAX_SIZE 1e5

static inline Vec vec_along(Vec from, Vec direction, float distance) {
  return vec_add(from, vec_scale(direction, distance));
}
static inline float plane_height(const Plane *plane, Vec point) {
  return vec_dot(plane->normal, point) - plane->offset;
}

static inline Vec vec_axis(int axis) {
  Vec unit = vec_all(0);
  unit.raw[axis] = 1;
  return unit;
}

static inline float vec_length(Vec v) { return sqrtf(vec_dot(v, v)); }
static inline float vec_distance(Vec a, Vec b) { return vec_length(vec_sub(a, b)); }
static inline Vec vec_unit(Vec v) { return vec_scale(v, inverse_or_zero(vec_length(v))); }
static inline Vec vec_abs(Vec v) { return vec_max(v, vec_neg(v)); }
// `v` without its component along a unit normal.
static inline Vec vec_flatten(Vec v, Vec normal) { return vec_along(v, normal, -vec_dot(v, normal)); }

static inline Vec vec_limit(Vec v, float length) {
  return vec_dot(v, v) > length * length ? vec_scale(v, length / vec_length(v)) : v;
}

static inline float vec_largest(Vec v) {
  float largest = v.raw[0];
  for (int axis = 1; axis < DIM; axis++) largest = max_of(largest, v.raw[axis]);
  return largest;
}

static inline int vec_largest_axis(Vec v) {
  int largest = 0;
  for (int axis = 1; axis < DIM; axis++) largest = v.raw[axis] > v.raw[largest] ? axis : largest;
  return largest;
}

static inline float vec_smallest(Vec v) { return -vec_largest(vec_neg(v)); }
static inline bool vec_is_zero(Vec v) { return vec_largest(vec_abs(v)) == 0; }
static inline bool scale_is_even(Vec scale) {
  return vec_largest(vec_abs(scale)) <= 1.00001F * vec_smallest(vec_abs(scale));
}

static inline Vec frame_apply(Frame frame, Vec point) {
  return vec_add(frame.origin, rot_apply(frame.rotation, point));
}
static inline Vec frame_undo(Frame frame, Vec point) { return rot_undo(frame.rotation, vec_sub(point, frame.origin)); }
// `b` as seen from `a`.
static inline Frame frame_relative(Frame a, Frame b) {
  return (Frame){frame_undo(a, b.origin), rot_relative(a.rotation, b.rotation)};
}

static inline Vec placement_apply(const Placement *placement, Vec point) {
  return vec_add(placement->position, rot_apply(rot_of(placement->angle), vec_mul(placement->scale, point)));
}

static inline Vec placement_undo(const Placement *placement, Vec point) {
  return vec_div(rot_undo(rot_of(placement->angle), vec_sub(point, placement->position)), placement->scale);
}

static inline Placement placement_compose(const Placement *outer, const Placement *inner) {
  return (Placement){placement_apply(outer, inner->position), vec_mul(outer->scale, inner->scale),
                     angle_compose(outer->angle, angle_mirrored(inner->angle, outer->scale))};
}

static inline Box box_at(Vec point) { return (Box){point, point}; }
static inline Box box_union(Box a, Box b) { return (Box){vec_min(a.min, b.min), vec_max(a.max, b.max)}; }
static inline Box box_grown(Box box, float margin) {
  return (Box){vec_sub(box.min, vec_all(margin)), vec_add(box.max, vec_all(margin))};
}
static inline Box box_moved(Box box, Vec shift) { return (Box){vec_add(box.min, shift), vec_add(box.max, shift)}; }
static inline Box box_swept(Box box, Vec shift) { return box_union(box, box_moved(box, shift)); }
static inline Vec box_size(Box box) { return vec_sub(box.max, box.min); }
static inline Vec box_middle(Box box) { return vec_scale(vec_add(box.min, box.max), 0.5F); }
static inline bool box_holds(Box outer, Box inner) {
  return vec_largest(vec_max(vec_sub(outer.min, inner.min), vec_sub(inner.max, outer.max))) <= 0;
}
static inline bool box_overlaps(Box a, Box b) {
  return vec_largest(vec_max(vec_sub(a.min, b.max), vec_sub(b.min, a.max))) <= 0;
}
