#include "engine/collision/convex/2d/sat.h"

#include "engine/collision/mesh/mesh.h"

#include "base/quad.h"

#define MAX_LEAD 2.0F // inner radii, so that on a long face the anchor stays near the contact

enum { CALIPERS_FROM = 1024 }; // faces times corners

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

// Rotating calipers: as the face advances round one shape, so does the deepest corner round the other, in linear time.
static Axis best_axis_by_calipers(const Convex *a, const Convex *b, Frame b_in_a) {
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
  if (a->hull->count * b->hull->count >= CALIPERS_FROM && min_int(a->hull->count, b->hull->count) > 8)
    return best_axis_by_calipers(a, b, b_in_a);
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

static inline void set_corner_contact(ClipResult *clip, Vec corner, Vec other_corner) {
  Vec between = vec_sub(other_corner, corner);
  float distance = vec_length(between);
  if (distance > LEAST_LENGTH) clip->normal = vec_scale(between, 1 / distance);
  clip->is_corner = true;
  clip->count = 1;
  clip->anchor = corner;
  clip->points[0] = other_corner;
  clip->distance = clip->heights[0] = distance;
  clip->free_slide = 0;
}

// The reference face, and the ends of the incident edge, measured along that face.
typedef struct {
  Vec start, end, points[2];
  float length, along[2], heights[2];
} IncidentEdge;

LANES_INLINE IncidentEdge find_incident_edge(const Convex *reference, int face, const Convex *other, ClipResult *clip) {
  Vec normal = clip->normal = normal_at(reference, face), tangent = vec_perp(normal);
  IncidentEdge incident = {.start = corner_at(reference, face), .end = corner_after(reference, face)};
  incident.length = vec_dot(vec_sub(incident.end, incident.start), tangent);
  int edge = other->hull->count > 1 ? face_along(other, vec_neg(rot_undo(clip->other.rotation, normal))) : 0;
  incident.points[0] = frame_apply(clip->other, corner_after(other, edge));
  incident.points[1] = frame_apply(clip->other, corner_at(other, edge));
  for (int i = 0; i < 2; i++) {
    Vec offset = vec_sub(incident.points[i], incident.start);
    incident.along[i] = vec_dot(offset, tangent);
    incident.heights[i] = vec_dot(offset, normal);
  }
  return incident;
}

LANES_INLINE void clip_to_face(const IncidentEdge *incident, ClipResult *clip) {
  const float *along = incident->along, *heights = incident->heights;
  clip->distance = min_of(heights[0], heights[1]);
  if (along[1] < 0 || along[0] > incident->length) return;
  float span = along[1] - along[0], inverse_span = inverse_or_zero(span);
  float cuts[2] = {max_of(-along[0], 0) * inverse_span, -max_of(along[1] - incident->length, 0) * inverse_span};
  Vec edge = vec_sub(incident->points[1], incident->points[0]);
  for (int i = 0; i < 2; i++) {
    clip->points[i] = vec_along(incident->points[i], edge, cuts[i]);
    clip->heights[i] = heights[i] + cuts[i] * (heights[1] - heights[0]);
  }
  clip->count = span > 0 && cuts[0] - cuts[1] < 0.9999F ? 2 : 1;
  clip->anchor = vec_along(clip->points[0], clip->normal, -clip->heights[0]);
  clip->free_slide = max_of(min_of(along[0], incident->length - along[1]), 0);
}

// Called when the deepest point is beside the face and not over it.
static inline void set_contact_beside_face(const IncidentEdge *incident, int deepest, float tie, ClipResult *clip) {
  Vec point = incident->points[deepest];
  if (clip->distance > tie) {
    Vec corner = incident->along[deepest] <= 0 ? incident->start : incident->end;
    if (clip->count == 0 || vec_distance(corner, point) + tie < min_of(clip->heights[0], clip->heights[1]))
      set_corner_contact(clip, corner, point);
  } else if (clip->count == 0) {
    clip->count = 1;
    clip->points[0] = point;
    clip->heights[0] = clip->distance;
    clip->anchor = vec_along(point, clip->normal, -clip->distance);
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

static inline void set_circle_contact(const Convex *reference, Vec center, ClipResult *clip) {
  Axis best = axis_to_point(reference, center);
  Vec start = corner_at(reference, best.face), end = corner_after(reference, best.face);
  clip->normal = normal_at(reference, best.face);
  float from_start = vec_cross(clip->normal, vec_sub(center, start)),
        to_end = vec_cross(clip->normal, vec_sub(end, center));
  if (best.distance > 0 && min_of(from_start, to_end) <= 0) {
    set_corner_contact(clip, from_start <= 0 ? start : end, center);
    return;
  }
  clip->count = 1;
  clip->points[0] = center;
  clip->distance = clip->heights[0] = best.distance;
  clip->anchor = vec_along(center, clip->normal, -best.distance);
  clip->free_slide = max_of(min_of(from_start, to_end), 0);
  float most = MAX_LEAD * reference->hull->inner;
  clip->lead = best.distance > 0 ? clamp_to((to_end - from_start) / 2, -most, most) : 0;
}

ClipResult sat_clip(const Convex *a, const Convex *b, float tie) {
  ClipResult clip = {.normal = vec_xy(0, 1)};
  if (a->hull->count == 1 || b->hull->count == 1) {
    clip.flipped = b->hull->count > 1;
    const Convex *reference = clip.flipped ? b : a, *ball = clip.flipped ? a : b;
    clip.other = frame_relative(reference->frame, ball->frame);
    Vec center = frame_apply(clip.other, ball->hull->center);
    if (reference->hull->count == 1) set_corner_contact(&clip, reference->hull->center, center);
    else set_circle_contact(reference, center, &clip);
    return clip;
  }

  Frame b_in_a = frame_relative(a->frame, b->frame), a_in_b = frame_relative(b->frame, a->frame);
  Axis of_a = best_axis(a, b, b_in_a), of_b = best_axis(b, a, a_in_b);
  clip.flipped = of_b.distance > of_a.distance + tie;
  clip.other = clip.flipped ? a_in_b : b_in_a;
  IncidentEdge incident =
      find_incident_edge(clip.flipped ? b : a, clip.flipped ? of_b.face : of_a.face, clip.flipped ? a : b, &clip);
  clip_to_face(&incident, &clip);
  int deepest = incident.heights[1] < incident.heights[0];
  if (clip.count == 0) { // an edge that is wholly beside the face touches with its nearer end, whatever its tilt
    Vec corner = incident.along[1] < 0 ? incident.start : incident.end;
    deepest = vec_distance(corner, incident.points[1]) < vec_distance(corner, incident.points[0]);
  }
  if (clip.count == 0 || incident.along[deepest] < 0 || incident.along[deepest] > incident.length)
    set_contact_beside_face(&incident, deepest, tie, &clip);
  return clip;
}

ClipResult sat_clip_from_face(const Convex *reference, int face, const Convex *other) {
  ClipResult clip = {.other = frame_relative(reference->frame, other->frame)};
  IncidentEdge incident = find_incident_edge(reference, face, other, &clip);
  clip_to_face(&incident, &clip);
  return clip;
}

Gap convex_gap(const Convex *a, const Convex *b) {
  if (hull_is_mesh(a->hull) || hull_is_mesh(b->hull)) return mesh_gap(a, b, FLT_MAX);
  ClipResult clip = sat_clip(a, b, 0);
  const Convex *reference = clip.flipped ? b : a, *other = clip.flipped ? a : b;
  int deepest = clip.count == 2 && clip.heights[1] < clip.heights[0];
  Vec point = clip.points[deepest];
  // An edge lying flat has no deepest end.
  if (clip.count == 2 &&
      fabsf(clip.heights[0] - clip.heights[1]) <= 1e-3F * vec_distance(clip.points[0], clip.points[1])) {
    point = vec_scale(vec_add(clip.points[0], clip.points[1]), 0.5F);
  }
  point = vec_along(point, clip.normal, (reference->hull->radius - other->hull->radius - clip.heights[deepest]) / 2);
  Vec normal = rot_apply(reference->frame.rotation, clip.normal);
  return (Gap){clip.distance - a->hull->radius - b->hull->radius, clip.flipped ? vec_neg(normal) : normal,
               frame_apply(reference->frame, point)};
}

Gap convex_gap_within(const Convex *a, const Convex *b, float enough) { return (void)enough, convex_gap(a, b); }
Gap convex_separation(const Convex *a, const Convex *b) { return convex_gap(a, b); }

// Each test is costlier and tighter than the last: bounding circles, the larger shape's faces, the smaller's.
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
  // Shapes with no radius overlap if no face separates them.
  clearance.is_exact = (clearance.distance <= 0 && a->hull->radius + b->hull->radius == 0) ||
                       (hull_is_ball(a->hull) && hull_is_ball(b->hull));
  return clearance;
}
