// Closed forms for a triangle against a capsule or a box.
#include "engine/collision/mesh/scene.h"

#define LEAST_SKEW 1e-6F // the squared sine below which two edges give no axis of their own

// The fractions along two segments at which their lines are nearest. Returns false if either is off its segment.
static bool cross_within(Vec from_a, Vec along_a, Vec from_b, Vec along_b, Vec across, float shares[2]) {
  Vec between = vec_scale(vec_cross(vec_sub(from_b, from_a), across), -1 / vec_dot(across, across));
  shares[0] = vec_dot(between, along_b);
  shares[1] = vec_dot(between, along_a);
  return min_of(shares[0], shares[1]) >= 0 && max_of(shares[0], shares[1]) <= 1;
}

// Returns false if the core crosses the triangle, or comes too near to give a direction.
static bool witness_of_segment(const MeshScene *scene, const CorePose *pose, const NearFacet *triangle,
                               Witness *witness) {
  Vec normal = triangle->plane.normal, along = vec_scale(pose->turn.axes[1], 2 * scene->core.hull->half.y);
  Vec ends[2] = {vec_along(pose->center, along, -0.5F), vec_along(pose->center, along, 0.5F)};
  float heights[2] = {plane_height(&triangle->plane, ends[0]), plane_height(&triangle->plane, ends[1])};
  if (heights[0] * heights[1] < 0 &&
      facet_margin(&triangle->at, normal, vec_along(ends[0], along, heights[0] / (heights[0] - heights[1]))) >= 0)
    return false;
  Vec on_core = ends[0], best = facet_offset(&triangle->at, normal, ends[0]);
  for (int feature = 0; feature < 7; feature++) {
    Vec corner = triangle->at.corners[feature % 3], at = ends[1], offset;
    if (feature < 3) {
      at = vec_along(ends[0], along, segment_share(ends[0], along, corner));
      offset = vec_sub(at, corner);
    } else if (feature < 6) {
      Vec edge = facet_edge(&triangle->at, feature % 3), across = vec_cross(along, edge);
      float shares[2], squared = vec_dot(across, across);
      if (squared <= LEAST_SKEW * vec_dot(along, along) * vec_dot(edge, edge) ||
          !cross_within(ends[0], along, corner, edge, across, shares))
        continue;
      at = vec_along(ends[0], along, shares[0]);
      offset = vec_scale(across, vec_dot(vec_sub(at, corner), across) / squared);
    } else {
      offset = facet_offset(&triangle->at, normal, at);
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

static inline void try_box_axis(const Facet *triangle, Vec half, BoxAxis axis, BoxAxis *best) {
  float extent = vec_dot(vec_abs(axis.normal), half);
  float forwards = -facet_extent(triangle, axis.normal), backwards = -facet_extent(triangle, vec_neg(axis.normal));
  axis.distance = max_of(forwards, backwards) - extent;
  if (axis.distance <= best->distance) return;
  if (backwards > forwards) axis.normal = vec_neg(axis.normal);
  *best = axis;
}

// SAT. Returns false unless the axis proves a gap over `enough`, or the features that give it meet.
static bool witness_of_box(const MeshScene *scene, const CorePose *pose, const NearFacet *near, float enough,
                           Witness *witness) {
  Vec half = scene->core.hull->half;
  Facet triangle;
  for (int i = 0; i < 3; i++) triangle.corners[i] = basis_undo(&pose->turn, vec_sub(near->at.corners[i], pose->center));
  BoxAxis best = {.distance = -FLT_MAX};
  try_box_axis(&triangle, half, (BoxAxis){basis_undo(&pose->turn, near->plane.normal), 0, -1, -1}, &best);
#pragma GCC unroll 3
  for (int axis = 0; axis < 3; axis++) try_box_axis(&triangle, half, (BoxAxis){vec_axis(axis), 0, axis, -1}, &best);
  for (int i = 0; i < 3 && best.distance - scene->radius <= enough; i++) {
    Vec edge = facet_edge(&triangle, i);
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
      Vec across = vec_cross(vec_axis(axis), edge);
      if (vec_dot(across, across) > LEAST_SKEW * vec_dot(edge, edge))
        try_box_axis(&triangle, half, (BoxAxis){vec_unit(across), 0, axis, i}, &best);
    }
  }
  Vec point = core_support(&scene->core, vec_neg(best.normal));
  bool meets = false;
  if (best.edge >= 0) {
    Vec along = vec_all(0), from = triangle.corners[best.edge], edge = facet_edge(&triangle, best.edge);
    along.raw[best.axis] = -2 * point.raw[best.axis];
    float shares[2];
    meets = cross_within(point, along, from, edge, vec_cross(along, edge), shares) &&
            vec_dot(from, best.normal) >= facet_extent(&triangle, best.normal) - scene->rounding;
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

bool closed_form_witness(const MeshScene *scene, const CorePose *pose, const NearFacet *facet, float enough,
                         Witness *witness) {
  if (scene->core.kind == HULL_SEGMENT) return witness_of_segment(scene, pose, facet, witness);
  return scene->core.kind == HULL_BOX && witness_of_box(scene, pose, facet, enough, witness);
}
