// Rays against convex pieces, in the piece's own axes.
#include "engine/collision/mesh/mesh.h"

// The interval of a ray that is inside all the bounds tried so far.
typedef struct {
  Vec from, delta;
  float enters, leaves;
  Vec normal;
} RayInterval;

static bool enter_at(RayInterval *interval, float fraction, Vec normal) {
  if (fraction > interval->enters) {
    interval->enters = fraction;
    interval->normal = normal;
  }
  return interval->enters <= interval->leaves;
}

static bool clip_ray_to_plane(RayInterval *interval, Vec normal, float height) {
  float descent = -vec_dot(interval->delta, normal);
  if (height >= 0) return descent > 0 && enter_at(interval, height / descent, normal);
  if (descent < 0) interval->leaves = min_of(interval->leaves, height / descent);
  return interval->enters <= interval->leaves;
}

// Clips to a ball, or to a tube if `start` and `delta` have been projected along its axis. Measured from the ray's
// nearest point to the centre, which keeps a long ray accurate.
static bool clip_ray_to_ball(RayInterval *interval, Vec start, Vec delta, float radius) {
  float inverse_square = inverse_or_zero(vec_dot(delta, delta)), nearest = -vec_dot(start, delta) * inverse_square;
  bool is_inside = vec_dot(start, start) < radius * radius;
  if (inverse_square == 0) return is_inside;
  Vec miss = vec_along(start, delta, nearest);
  float half_chord_squared = radius * radius - vec_dot(miss, miss);
  if (!is_inside && (half_chord_squared < 0 || nearest <= 0)) return false;
  float back = sqrtf(max_of(half_chord_squared, 0) * inverse_square);
  interval->leaves = min_of(interval->leaves, nearest + back);
  return enter_at(interval, is_inside ? -1 : max_of(nearest - back, 0), vec_unit(vec_along(miss, delta, -back)));
}

static bool clip_ray_to_tube(RayInterval *interval, Vec from, Vec to, float radius) {
  Vec axis = vec_unit(vec_sub(to, from)), start = vec_sub(interval->from, from);
  return clip_ray_to_plane(interval, axis, vec_dot(vec_sub(interval->from, to), axis)) &&
         clip_ray_to_plane(interval, vec_neg(axis), -vec_dot(start, axis)) &&
         clip_ray_to_ball(interval, vec_flatten(start, axis), vec_flatten(interval->delta, axis), radius);
}

static RayResult interval_result(const RayInterval *interval, bool is_kept, RayHit *hit) {
  if (!is_kept) return RAY_MISSES;
  if (interval->enters < 0) return RAY_STARTS_INSIDE;
  hit->fraction = interval->enters;
  hit->normal = interval->normal;
  return RAY_HITS;
}

// The entry and exit faces are chosen as if they were moved out by the rounding error. Otherwise a ray that is nearly
// parallel to a join could leave one piece before it enters the next.
static RayResult ray_at_planes(const Core *core, RayInterval interval, float rounding, RayHit *hit) {
  float latest = -FLT_MAX;
  bool is_inside = true;
  for (int face = 0; face < core->face_count; face++) {
    const Plane *plane = &core->planes[face];
    float height = plane_height(plane, interval.from), descent = -vec_dot(interval.delta, plane->normal);
    is_inside &= height < 0;
    if (height >= 0 && max_of(height, fabsf(descent)) <= rounding) {
      hit->grazed = vec_add(hit->grazed, plane->normal);
    } else if (descent <= 0) {
      if (height > rounding) return RAY_MISSES;
      if (descent < 0) interval.leaves = min_of(interval.leaves, (height - rounding) / descent);
    } else if (height >= 0 && (height - rounding) / descent > latest) {
      latest = (height - rounding) / descent;
      interval.enters = height / descent;
      interval.normal = plane->normal;
    }
    if (latest > interval.leaves) return RAY_MISSES;
  }
  RayResult result =
      interval_result(&interval, is_inside || (interval.enters >= 0 && interval.enters <= interval.leaves), hit);
  return result == RAY_HITS && !vec_is_zero(hit->grazed) ? RAY_GRAZES : result;
}

// The leeway is so that no ray slips between two triangles.
static RayResult ray_at_triangle(const Core *core, RayInterval interval, float rounding, RayHit *hit) {
  float height = plane_height(&core->planes[0], interval.from);
  const Plane *plane =
      &core->planes[height < 0 || (height == 0 && vec_dot(interval.delta, core->planes[0].normal) > 0)];
  if (!clip_ray_to_plane(&interval, plane->normal, fabsf(height))) return RAY_MISSES;
  Vec point = vec_along(interval.from, interval.delta, interval.enters);
  bool is_inside = true;
  for (int side = 2; side < 5; side++)
    is_inside &= plane_height(&core->planes[side], point) <= rounding + 4 * FLT_EPSILON * core->hull->outer;
  return interval_result(&interval, is_inside, hit);
}

// A rounded shape is the union of a ball at each point, a tube round each edge, and for a box, three longer boxes.
static RayResult ray_at_rounded(const Core *core, RayInterval whole, RayHit *hit) {
  float radius = core->hull->radius;
  if (core_nearest(core, whole.from).distance < radius) return RAY_STARTS_INSIDE;
  RayResult result = RAY_MISSES;
  for (int i = 0; i < core->point_count + core->edge_count + core->face_count / 2; i++) {
    RayInterval interval = whole;
    interval.leaves = hit->fraction;
    int edge = i - core->point_count, axis = edge - core->edge_count;
    bool is_kept = true;
    if (edge < 0) {
      is_kept = clip_ray_to_ball(&interval, vec_sub(interval.from, core->points[i]), interval.delta, radius);
    } else if (axis < 0) {
      is_kept =
          clip_ray_to_tube(&interval, core->points[core->edges[edge].from], core->points[core->edges[edge].to], radius);
    }
    for (int face = 0; axis >= 0 && is_kept && face < core->face_count; face++) {
      const Plane *plane = &core->planes[face];
      is_kept = clip_ray_to_plane(&interval, plane->normal,
                                  plane_height(plane, interval.from) - (face / 2 == axis ? radius : 0));
    }
    if (interval_result(&interval, is_kept, hit) == RAY_HITS) result = RAY_HITS;
  }
  return result;
}

RayResult convex_raycast(const Convex *convex, Vec from, Vec delta, float limit, RayHit *hit) {
  const Hull *hull = convex->hull;
  if (hull_is_mesh(hull)) return mesh_raycast(convex, from, delta, limit, hit);
  Frame frame = core_frame(convex);
  *hit = (RayHit){.fraction = limit};
  RayInterval interval = {from, delta, -1, limit, vec_all(0)};
  if (hull->kind == HULL_POINT)
    return interval_result(&interval, clip_ray_to_ball(&interval, vec_sub(from, frame.origin), delta, hull->radius),
                           hit);
  Core core;
  core_init(&core, convex);
  interval.from = frame_undo(frame, from);
  interval.delta = rot_undo(frame.rotation, delta);
  float rounding = 4 * FLT_EPSILON * vec_largest(vec_add(vec_abs(frame.origin), vec_abs(interval.from)));
  RayResult result;
  if (hull->kind == HULL_CYLINDER) {
    result = interval_result(&interval, clip_ray_to_tube(&interval, core.points[0], core.points[1], hull->half.x), hit);
  } else if (hull->radius > 0) {
    result = ray_at_rounded(&core, interval, hit);
  } else {
    result = (hull->kind == HULL_TRIANGLE ? ray_at_triangle : ray_at_planes)(&core, interval, rounding, hit);
  }
  hit->normal = rot_apply(frame.rotation, hit->normal);
  hit->grazed = rot_apply(frame.rotation, hit->grazed);
  return result;
}
