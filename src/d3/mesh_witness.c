// Where a core and one triangle are nearest, or deepest. Spheres, capsules and boxes have closed forms.
#include "d3/mesh_collide.h"

#define LEAST_SKEW 1e-6F // the squared sine below which two edges give no axis of their own

static Witness witness_of_offset(const NearTriangle *triangle, Vec on_core, Vec offset, float radius) {
  float distance = vec_length(offset);
  return (Witness){distance > 1e-9F ? vec_scale(offset, 1 / distance) : triangle->plane.normal,
                   vec_sub(on_core, offset), distance - radius};
}

// The shares of two lines at which they are nearest. Returns false if either is off its segment.
static bool cross_within(Vec from_a, Vec along_a, Vec from_b, Vec along_b, Vec across, float shares[2]) {
  Vec between = vec_scale(vec_cross(vec_sub(from_b, from_a), across), -1 / vec_dot(across, across));
  shares[0] = vec_dot(between, along_b);
  shares[1] = vec_dot(between, along_a);
  return min_of(shares[0], shares[1]) >= 0 && max_of(shares[0], shares[1]) <= 1;
}

// Returns false if the core crosses the triangle, or comes too near to give a direction.
static bool witness_of_segment(const MeshScene *scene, const CorePose *pose, const NearTriangle *triangle,
                               Witness *witness) {
  Vec normal = triangle->plane.normal, along = vec_scale(pose->turn.axes[1], 2 * scene->core.hull->half.y);
  Vec ends[2] = {vec_along(pose->center, along, -0.5F), vec_along(pose->center, along, 0.5F)};
  float heights[2] = {plane_height(&triangle->plane, ends[0]), plane_height(&triangle->plane, ends[1])};
  if (heights[0] * heights[1] < 0 &&
      triangle_margin(&triangle->at, normal, vec_along(ends[0], along, heights[0] / (heights[0] - heights[1]))) >= 0)
    return false;
  Vec on_core = ends[0], best = triangle_offset(&triangle->at, normal, ends[0]);
  for (int feature = 0; feature < 7; feature++) {
    Vec corner = triangle->at.corners[feature % 3], at = ends[1], offset;
    if (feature < 3) {
      at = vec_along(ends[0], along, segment_share(ends[0], along, corner));
      offset = vec_sub(at, corner);
    } else if (feature < 6) {
      Vec edge = triangle_edge(&triangle->at, feature % 3), across = vec_cross(along, edge);
      float shares[2], squared = vec_dot(across, across);
      if (squared <= LEAST_SKEW * vec_dot(along, along) * vec_dot(edge, edge) ||
          !cross_within(ends[0], along, corner, edge, across, shares))
        continue;
      at = vec_along(ends[0], along, shares[0]);
      offset = vec_scale(across, vec_dot(vec_sub(at, corner), across) / squared);
    } else {
      offset = triangle_offset(&triangle->at, normal, at);
    }
    if (vec_dot(offset, offset) >= vec_dot(best, best)) continue;
    on_core = at;
    best = offset;
  }
  *witness = witness_of_offset(triangle, on_core, best, scene->radius);
  return witness->gap + scene->radius > 0.01F * scene->radius;
}

// A direction from a triangle to a box, in the box's axes.
typedef struct {
  Vec normal;
  float distance;
  int axis, edge; // of the box and of the triangle, or -1
} BoxAxis;

static void try_box_axis(const Triangle *triangle, Vec half, BoxAxis axis, BoxAxis *best) {
  float extent = vec_dot(vec_abs(axis.normal), half);
  float forwards = -triangle_extent(triangle, axis.normal), backwards = -triangle_extent(triangle, vec_neg(axis.normal));
  axis.distance = max_of(forwards, backwards) - extent;
  if (axis.distance <= best->distance) return;
  if (backwards > forwards) axis.normal = vec_neg(axis.normal);
  *best = axis;
}

// SAT. Returns false unless the axis proves a gap over `enough`, or the features that give it meet.
static bool witness_of_box(const MeshScene *scene, const CorePose *pose, const NearTriangle *near, float enough,
                           Witness *witness) {
  Vec half = scene->core.hull->half;
  Triangle triangle;
  for (int i = 0; i < 3; i++) triangle.corners[i] = basis_undo(&pose->turn, vec_sub(near->at.corners[i], pose->center));
  BoxAxis best = {.distance = -FLT_MAX};
  try_box_axis(&triangle, half, (BoxAxis){basis_undo(&pose->turn, near->plane.normal), 0, -1, -1}, &best);
#pragma GCC unroll 3
  for (int axis = 0; axis < 3; axis++) {
    Vec own = vec_xyz(axis == 0, axis == 1, axis == 2);
    try_box_axis(&triangle, half, (BoxAxis){own, 0, axis, -1}, &best);
    for (int i = 0; i < 3; i++) {
      Vec edge = triangle_edge(&triangle, i), across = vec_cross(own, edge);
      if (vec_dot(across, across) > LEAST_SKEW * vec_dot(edge, edge))
        try_box_axis(&triangle, half, (BoxAxis){vec_unit(across), 0, axis, i}, &best);
    }
  }
  Vec point = core_support(&scene->core, vec_neg(best.normal));
  bool meets = false;
  if (best.edge >= 0) {
    Vec along = vec_all(0), from = triangle.corners[best.edge], edge = triangle_edge(&triangle, best.edge);
    along.raw[best.axis] = -2 * point.raw[best.axis];
    float shares[2];
    meets = cross_within(point, along, from, edge, vec_cross(along, edge), shares) &&
            vec_dot(from, best.normal) >= triangle_extent(&triangle, best.normal) - scene->rounding;
    point = vec_along(from, edge, shares[1]);
  } else if (best.axis >= 0) {
    point = triangle.corners[0];
    for (int i = 1; i < 3; i++)
      point = vec_dot(triangle.corners[i], best.normal) > vec_dot(point, best.normal) ? triangle.corners[i] : point;
    meets = vec_largest(vec_sub(vec_abs(vec_flatten(point, best.normal)), half)) <= 0;
  }
  *witness = (Witness){basis_apply(&pose->turn, best.normal), vec_add(pose->center, basis_apply(&pose->turn, point)),
                       best.distance - scene->radius};
  return meets || witness->gap > enough;
}

Witness mesh_witness(const MeshScene *scene, const CorePose *pose, const NearTriangle *triangle, float enough) {
  Witness witness;
  if (scene->core.kind == HULL_SEGMENT && witness_of_segment(scene, pose, triangle, &witness)) return witness;
  if (scene->core.kind == HULL_BOX && witness_of_box(scene, pose, triangle, enough, &witness)) return witness;
  witness = witness_of_offset(triangle, pose->center, triangle_offset(&triangle->at, triangle->plane.normal, pose->center), 0);
  witness.gap -= posed_extent(scene, pose, vec_neg(witness.normal));
  if (scene->core.kind == HULL_POINT || witness.gap > enough) return witness;
  const Convex *convex = &scene->query->convex.convex;
  Hull flat = hull_of_triangle(triangle->at.corners), own = *convex->hull;
  own.center = vec_all(0);
  if (own.kind != HULL_TRIANGLE) own.rotation = ANGLE_ZERO;
  Gap gap = convex_gap(&(Convex){&flat, NULL, FRAME_IDENTITY}, &(Convex){&own, convex->many, {pose->center, pose->rotation}});
  return (Witness){gap.normal, vec_along(gap.point, gap.normal, -gap.distance / 2), gap.distance};
}
