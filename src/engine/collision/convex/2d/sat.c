#include "engine/collision/convex/2d/sat.h"

#include "engine/collision/mesh/mesh.h"

#include "base/quad.h"

#define MOST_LEAD 2.0F // inner radii, so that on a long face the anchor stays near

enum { WALK_FROM = 1024 }; // faces times corners

typedef struct {
  float distance;
  int face;
} Axis;

static inline Axis best_lane(Quad distances) {
  float most = quad_largest(distances);
  return (Axis){most, __builtin_ctz(quad_bits(distances == most) | 8)};
}

static inline Axis better_axis(Axis best, Quad distances, int first_face) {
  Axis axis = best_lane(distances);
  axis.face += first_face;
  if (first_face == 0) return axis;
  return (Axis){max_of(axis.distance, best.distance), axis.distance > best.distance ? axis.face : best.face};
}

// As the face goes round one shape, the deepest corner goes round the other: linear, not quadratic.
static Axis best_axis_by_walking(const Convex *a, const Convex *b, Frame b_in_a) {
  Axis best = {-FLT_MAX, 0};
  int count = b->hull->count, deepest = 0;
  for (int face = 0; face < a->hull->count; face++) {
    Vec normal = rot_undo(b_in_a.rotation, normal_at(a, face));
    for (int i = 0; face == 0 && i < count; i++) {
      if (vec_dot(normal, corner_at(b, i)) < vec_dot(normal, corner_at(b, deepest))) deepest = i;
    }
    for (int steps = 0; steps < count && vec_dot(normal, vec_sub(corner_after(b, deepest), corner_at(b, deepest))) <= 0;
         steps++) {
      deepest = index_after(deepest, count);
    }
    float distance =
        vec_dot(normal_at(a, face), vec_sub(frame_apply(b_in_a, corner_at(b, deepest)), corner_at(a, face)));
    if (distance > best.distance) best = (Axis){distance, face};
  }
  return best;
}

// The face of `a` that `b` is farthest in front of, four faces at a time.
LANES_INLINE Axis best_axis(const Convex *a, const Convex *b, Frame b_in_a) {
  if (a->hull->count * b->hull->count >= WALK_FROM && min_int(a->hull->count, b->hull->count) > 8)
    return best_axis_by_walking(a, b, b_in_a);
  Axis best = {-FLT_MAX, 0};
  Rot r = b_in_a.rotation;
  for (int face = 0; face < a->hull->count; face += 4) {
    const Corners *faces = &a->corners[face >> 2];
    Quad lowest = {FLT_MAX, FLT_MAX, FLT_MAX, FLT_MAX};
    for (int corner = 0; corner < b->hull->count; corner += 4) {
      const Corners *group = &b->corners[corner >> 2];
      Quad x = r.cos * group->x - r.sin * group->y + b_in_a.origin.x,
           y = r.sin * group->x + r.cos * group->y + b_in_a.origin.y;
#pragma GCC unroll 4
      for (int k = 0; k < 4; k++)
        lowest = quad_min(lowest, faces->normal_x * (x[k] - faces->x) + faces->normal_y * (y[k] - faces->y));
    }
    best = better_axis(best, lowest, face);
  }
  return best;
}

LANES_INLINE int face_along(const Convex *convex, Vec direction) {
  Axis best = {-FLT_MAX, 0};
  for (int face = 0; face < convex->hull->count; face += 4) {
    const Corners *faces = &convex->corners[face >> 2];
    best = better_axis(best, faces->normal_x * direction.x + faces->normal_y * direction.y, face);
  }
  return best.face;
}

static inline void face_corners(Facing *facing, Vec corner, Vec other_corner) {
  Vec between = vec_sub(other_corner, corner);
  float distance = vec_length(between);
  if (distance > LEAST_LENGTH) facing->normal = vec_scale(between, 1 / distance);
  facing->is_corner = true;
  facing->count = 1;
  facing->anchor = corner;
  facing->points[0] = other_corner;
  facing->distance = facing->heights[0] = distance;
  facing->free_slide = 0;
}

// A face, and the ends of the other core's edge that lies against it, measured along that face.
typedef struct {
  Vec start, end, points[2];
  float length, along[2], heights[2];
} Overlay;

LANES_INLINE Overlay overlay_on(const Convex *reference, int face, const Convex *other, Facing *facing) {
  Vec normal = facing->normal = normal_at(reference, face), tangent = vec_perp(normal);
  Overlay overlay = {.start = corner_at(reference, face), .end = corner_after(reference, face)};
  overlay.length = vec_dot(vec_sub(overlay.end, overlay.start), tangent);
  int edge = other->hull->count > 1 ? face_along(other, vec_neg(rot_undo(facing->other.rotation, normal))) : 0;
  overlay.points[0] = frame_apply(facing->other, corner_after(other, edge));
  overlay.points[1] = frame_apply(facing->other, corner_at(other, edge));
  for (int i = 0; i < 2; i++) {
    Vec offset = vec_sub(overlay.points[i], overlay.start);
    overlay.along[i] = vec_dot(offset, tangent);
    overlay.heights[i] = vec_dot(offset, normal);
  }
  return overlay;
}

LANES_INLINE void clip_to_face(const Overlay *overlay, Facing *facing) {
  const float *along = overlay->along, *heights = overlay->heights;
  facing->distance = min_of(heights[0], heights[1]);
  if (along[1] < 0 || along[0] > overlay->length) return;
  float span = along[1] - along[0], inverse_span = inverse_or_zero(span);
  float cuts[2] = {max_of(-along[0], 0) * inverse_span, -max_of(along[1] - overlay->length, 0) * inverse_span};
  Vec edge = vec_sub(overlay->points[1], overlay->points[0]);
  for (int i = 0; i < 2; i++) {
    facing->points[i] = vec_along(overlay->points[i], edge, cuts[i]);
    facing->heights[i] = heights[i] + cuts[i] * (heights[1] - heights[0]);
  }
  facing->count = span > 0 && cuts[0] - cuts[1] < 0.9999F ? 2 : 1;
  facing->anchor = vec_along(facing->points[0], facing->normal, -facing->heights[0]);
  facing->free_slide = max_of(min_of(along[0], overlay->length - along[1]), 0);
}

// Called when the deepest point is beside the face and not over it.
static inline void look_past_face(const Overlay *overlay, int deepest, float tie, Facing *facing) {
  Vec point = overlay->points[deepest];
  if (facing->distance > tie) {
    Vec corner = overlay->along[deepest] <= 0 ? overlay->start : overlay->end;
    if (facing->count == 0 || vec_distance(corner, point) + tie < min_of(facing->heights[0], facing->heights[1]))
      face_corners(facing, corner, point);
  } else if (facing->count == 0) {
    facing->count = 1;
    facing->points[0] = point;
    facing->heights[0] = facing->distance;
    facing->anchor = vec_along(point, facing->normal, -facing->distance);
  }
}

LANES_INLINE Axis axis_to_point(const Convex *convex, Vec point) {
  Axis best = {-FLT_MAX, 0};
  for (int face = 0; face < convex->hull->count; face += 4) {
    const Corners *faces = &convex->corners[face >> 2];
    best = better_axis(best, faces->normal_x * (point.x - faces->x) + faces->normal_y * (point.y - faces->y), face);
  }
  return best;
}

static inline void face_ball(const Convex *reference, Vec center, Facing *facing) {
  Axis best = axis_to_point(reference, center);
  Vec start = corner_at(reference, best.face), end = corner_after(reference, best.face);
  facing->normal = normal_at(reference, best.face);
  float from_start = vec_cross(facing->normal, vec_sub(center, start)),
        to_end = vec_cross(facing->normal, vec_sub(end, center));
  if (best.distance > 0 && min_of(from_start, to_end) <= 0) {
    face_corners(facing, from_start <= 0 ? start : end, center);
    return;
  }
  facing->count = 1;
  facing->points[0] = center;
  facing->distance = facing->heights[0] = best.distance;
  facing->anchor = vec_along(center, facing->normal, -best.distance);
  facing->free_slide = max_of(min_of(from_start, to_end), 0);
  float most = MOST_LEAD * reference->hull->inner;
  facing->lead = best.distance > 0 ? clamp_to((to_end - from_start) / 2, -most, most) : 0;
}

Facing sat_facing(const Convex *a, const Convex *b, float tie) {
  Facing facing = {.normal = vec_xy(0, 1)};
  if (a->hull->count == 1 || b->hull->count == 1) {
    facing.flipped = b->hull->count > 1;
    const Convex *reference = facing.flipped ? b : a, *ball = facing.flipped ? a : b;
    facing.other = frame_relative(reference->frame, ball->frame);
    Vec center = frame_apply(facing.other, ball->hull->center);
    if (reference->hull->count == 1) {
      face_corners(&facing, reference->hull->center, center);
    } else {
      face_ball(reference, center, &facing);
    }
    return facing;
  }

  Frame b_in_a = frame_relative(a->frame, b->frame), a_in_b = frame_relative(b->frame, a->frame);
  Axis of_a = best_axis(a, b, b_in_a), of_b = best_axis(b, a, a_in_b);
  facing.flipped = of_b.distance > of_a.distance + tie;
  facing.other = facing.flipped ? a_in_b : b_in_a;
  Overlay overlay =
      overlay_on(facing.flipped ? b : a, facing.flipped ? of_b.face : of_a.face, facing.flipped ? a : b, &facing);
  clip_to_face(&overlay, &facing);
  int deepest = overlay.heights[1] < overlay.heights[0];
  if (facing.count == 0) { // an edge wholly beside the face meets it with its nearer end, however level it lies
    Vec corner = overlay.along[1] < 0 ? overlay.start : overlay.end;
    deepest = vec_distance(corner, overlay.points[1]) < vec_distance(corner, overlay.points[0]);
  }
  if (facing.count == 0 || overlay.along[deepest] < 0 || overlay.along[deepest] > overlay.length)
    look_past_face(&overlay, deepest, tie, &facing);
  return facing;
}

Facing sat_facing_from(const Convex *reference, int face, const Convex *other) {
  Facing facing = {.other = frame_relative(reference->frame, other->frame)};
  Overlay overlay = overlay_on(reference, face, other, &facing);
  clip_to_face(&overlay, &facing);
  return facing;
}

Gap convex_gap(const Convex *a, const Convex *b) {
  if (hull_is_mesh(a->hull) || hull_is_mesh(b->hull)) return mesh_gap(a, b, FLT_MAX);
  Facing facing = sat_facing(a, b, 0);
  const Convex *reference = facing.flipped ? b : a, *other = facing.flipped ? a : b;
  int deepest = facing.count == 2 && facing.heights[1] < facing.heights[0];
  Vec point = facing.points[deepest];
  // An edge lying flat has no deepest end.
  if (facing.count == 2 &&
      fabsf(facing.heights[0] - facing.heights[1]) <= 1e-3F * vec_distance(facing.points[0], facing.points[1])) {
    point = vec_scale(vec_add(facing.points[0], facing.points[1]), 0.5F);
  }
  point =
      vec_along(point, facing.normal, (reference->hull->radius - other->hull->radius - facing.heights[deepest]) / 2);
  Vec normal = rot_apply(reference->frame.rotation, facing.normal);
  return (Gap){facing.distance - a->hull->radius - b->hull->radius, facing.flipped ? vec_neg(normal) : normal,
               frame_apply(reference->frame, point)};
}

Gap convex_gap_within(const Convex *a, const Convex *b, float enough) { return (void)enough, convex_gap(a, b); }
Gap convex_parting(const Convex *a, const Convex *b) { return convex_gap(a, b); }

// Each test is dearer and tighter than the one before: two balls, the larger shape's faces, the smaller's.
LANES_INLINE float bound_gap(const Convex *a, const Convex *b, float enough, Vec *normal) {
  float radii = a->hull->radius + b->hull->radius;
  Vec center_a = frame_apply(a->frame, a->hull->center), center_b = frame_apply(b->frame, b->hull->center);
  Vec between = vec_sub(center_b, center_a);
  float length = vec_length(between), clearance = length - (a->hull->outer + b->hull->outer + radii);
  *normal = length > LEAST_LENGTH ? vec_scale(between, 1 / length) : vec_xy(0, 1);
  bool a_is_larger = a->hull->outer >= b->hull->outer;
  const Convex *large = a_is_larger ? a : b, *small = a_is_larger ? b : a;
  if (clearance > enough || large->hull->count == 1) return clearance;

  Frame small_in_large = frame_relative(large->frame, small->frame);
  Axis axis = best_axis(large, small, small_in_large);
  if (axis.distance - radii <= enough && small->hull->count > 1) {
    Axis other = best_axis(small, large, frame_relative(small->frame, large->frame));
    bool is_better = other.distance > axis.distance;
    axis = is_better ? other : axis;
    large = is_better ? small : large;
  }
  *normal = vec_scale(rot_apply(large->frame.rotation, normal_at(large, axis.face)), large == a ? 1.0F : -1.0F);
  return axis.distance - radii;
}

Clearance convex_clearance(const Convex *a, const Convex *b, float enough, float close) {
  (void)close;
  if (hull_is_mesh(a->hull) || hull_is_mesh(b->hull)) return MESH_CLEARANCE;
  Clearance clearance;
  clearance.distance = bound_gap(a, b, enough, &clearance.normal);
  // Sharp shapes that no face parts do overlap.
  clearance.is_exact = (clearance.distance <= 0 && a->hull->radius + b->hull->radius == 0) ||
                       (hull_is_ball(a->hull) && hull_is_ball(b->hull));
  return clearance;
}
