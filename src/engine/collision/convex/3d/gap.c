// Distances between convex pieces.
#include "engine/collision/convex/3d/clipping.h"
#include "engine/collision/mesh/mesh.h"

// The middle of the points that are deepest: a face lying flat has no deepest corner.
static Vec middle_of_deepest(const ClipResult *clip) {
  Vec sum = vec_all(0);
  float count = 0;
  for (int i = 0; i < clip->count; i++) {
    if (clip->heights[i] - clip->distance > 1e-3F * vec_distance(clip->points[i], clip->points[0])) continue;
    sum = vec_add(sum, clip->points[i]);
    count++;
  }
  return vec_along(vec_scale(sum, inverse_or_zero(count)), clip->normal, -clip->distance / 2);
}

static Axis axis_within(Pair *pair, const Convex *a, const Convex *b, float enough) {
  pair_init(pair, a, b);
  float bias = 1e-5F * min_of(a->hull->outer, b->hull->outer);
  enough += a->hull->radius + b->hull->radius;
  Axis axis = axis_find(pair, enough, bias);
  if (axis.distance <= enough) axis_refine(pair, &axis, bias);
  return axis;
}

static Gap gap_of_axis(const Pair *pair, const Axis *axis) {
  return (Gap){axis->distance - (pair->cores[0].hull->radius + pair->cores[1].hull->radius),
               rot_apply(pair->frame.rotation, axis->normal)};
}

Gap convex_separation(const Convex *a, const Convex *b) {
  if (hull_is_mesh(a->hull) || hull_is_mesh(b->hull)) return mesh_gap(a, b, FLT_MAX);
  Pair pair;
  Axis axis = axis_within(&pair, a, b, FLT_MAX);
  return gap_of_axis(&pair, &axis);
}

Gap convex_gap(const Convex *a, const Convex *b) { return convex_gap_within(a, b, FLT_MAX); }

Gap convex_gap_within(const Convex *a, const Convex *b, float enough) {
  if (hull_is_mesh(a->hull) || hull_is_mesh(b->hull)) return mesh_gap(a, b, enough);
  Pair pair;
  Axis axis = axis_within(&pair, a, b, enough);
  Gap gap = gap_of_axis(&pair, &axis);
  if (gap.distance > enough) return gap;
  float size = min_of(a->hull->outer, b->hull->outer);
  Vec point = vec_along(axis.point, axis.normal, -axis.distance / 2);
  // The point of a face's axis may be far beside the face.
  bool is_beside = !axis.is_exact || (axis.face != NO_FACE && pair_has_cylinder(&pair) && !face_is_exact(&pair, &axis));
  if (size > 0 && (is_beside || gap.distance < 0.02F * size)) {
    pair.margin = 1e-2F * size;
    pair.cores[0].flats = pair.cores[1].flats = NULL;
    ClipResult clip = clip_along_axis(&pair, &axis, 1e-4F * size);
    point = middle_of_deepest(&clip);
  }
  point = vec_along(point, axis.normal, (a->hull->radius - b->hull->radius) / 2);
  gap.point = frame_apply(pair.frame, point);
  return gap;
}

// Bounding spheres are tried first, and then SAT.
Clearance convex_clearance(const Convex *a, const Convex *b, float enough, float close) {
  if (hull_is_mesh(a->hull) || hull_is_mesh(b->hull)) return MESH_CLEARANCE;
  float radii = a->hull->radius + b->hull->radius;
  Vec between = vec_sub(hull_center_in(b), hull_center_in(a));
  float length = vec_length(between);
  Clearance rough = {length - (a->hull->outer + b->hull->outer + radii),
                     length > 1e-18F ? vec_scale(between, 1 / length) : vec_xyz(0, 1, 0),
                     hull_is_ball(a->hull) && hull_is_ball(b->hull)};
  if (rough.distance > enough || rough.is_exact) return rough;
  Pair pair;
  pair_init(&pair, a, b);
  // SAT is costly for these, so any bound that rules out a contact in this step will do.
  if (a->hull->kind == HULL_POLYTOPE || b->hull->kind == HULL_POLYTOPE || pair_has_cylinder(&pair)) {
    rough.distance = pair_separation(&pair, rot_undo(pair.frame.rotation, rough.normal)) - radii;
    if (rough.distance > close) return rough;
    enough = close;
  }
  Axis axis = axis_find(&pair, enough + radii, 0);
  bool is_close = axis.distance - radii < close;
  if (is_close) axis_refine(&pair, &axis, 0);
  if (axis.distance - radii < rough.distance && !is_close) return rough;
  return (Clearance){axis.distance - radii, rot_apply(pair.frame.rotation, axis.normal), is_close || axis.is_exact};
}

Gap convex_gap_to_point(const Convex *convex, Vec point) {
  if (hull_is_mesh(convex->hull)) {
    Hull dot = hull_of_ball(vec_all(0), 0);
    return mesh_gap(convex, &(Convex){&dot, NULL, {point, ANGLE_ZERO}}, FLT_MAX);
  }
  Core core;
  core_init(&core, convex);
  Frame frame = core_frame(convex);
  Nearest nearest = core_nearest(&core, frame_undo(frame, point));
  float distance = nearest.distance - convex->hull->radius;
  Vec normal = rot_apply(frame.rotation, nearest.normal);
  return (Gap){distance, normal, vec_along(point, normal, -distance / 2)};
}
