// Rays against convex pieces, in the piece's own axes.
#include "engine/collision/mesh/mesh.h"

// The stretch of a ray that is inside all the bounds tried so far.
typedef struct {
  Vec from, delta;
  float enters, leaves;
  Vec normal;
} Chord;

static bool enter_at(Chord *chord, float fraction, Vec normal) {
  if (fraction > chord->enters) {
    chord->enters = fraction;
    chord->normal = normal;
  }
  return chord->enters <= chord->leaves;
}

static bool keep_under(Chord *chord, Vec normal, float height) {
  float descent = -vec_dot(chord->delta, normal);
  if (height >= 0) return descent > 0 && enter_at(chord, height / descent, normal);
  if (descent < 0) chord->leaves = min_of(chord->leaves, height / descent);
  return chord->enters <= chord->leaves;
}

// Inside a ball, or a tube if `start` and `delta` have been flattened along its axis. Measured from the ray's
// nearest point to the centre, which keeps a long ray accurate.
static bool keep_within(Chord *chord, Vec start, Vec delta, float radius) {
  float inverse_square = inverse_or_zero(vec_dot(delta, delta)), nearest = -vec_dot(start, delta) * inverse_square;
  bool is_inside = vec_dot(start, start) < radius * radius;
  if (inverse_square == 0) return is_inside;
  Vec miss = vec_along(start, delta, nearest);
  float half_chord_squared = radius * radius - vec_dot(miss, miss);
  if (!is_inside && (half_chord_squared < 0 || nearest <= 0)) return false;
  float back = sqrtf(max_of(half_chord_squared, 0) * inverse_square);
  chord->leaves = min_of(chord->leaves, nearest + back);
  return enter_at(chord, is_inside ? -1 : max_of(nearest - back, 0), vec_unit(vec_along(miss, delta, -back)));
}

static bool keep_in_tube(Chord *chord, Vec from, Vec to, float radius) {
  Vec axis = vec_unit(vec_sub(to, from)), start = vec_sub(chord->from, from);
  return keep_under(chord, axis, vec_dot(vec_sub(chord->from, to), axis)) &&
         keep_under(chord, vec_neg(axis), -vec_dot(start, axis)) &&
         keep_within(chord, vec_flatten(start, axis), vec_flatten(chord->delta, axis), radius);
}

static RayResult end_chord(const Chord *chord, bool is_kept, RayHit *hit) {
  if (!is_kept) return RAY_MISSES;
  if (chord->enters < 0) return RAY_STARTS_INSIDE;
  hit->fraction = chord->enters;
  hit->normal = chord->normal;
  return RAY_HITS;
}

// The faces by which the ray enters and leaves are chosen as if they stood farther out by the rounding. Otherwise a ray
// that is nearly parallel to a join could leave one piece before it enters the next.
static RayResult ray_at_planes(const Core *core, Chord chord, float rounding, RayHit *hit) {
  float latest = -FLT_MAX;
  bool is_inside = true;
  for (int face = 0; face < core->face_count; face++) {
    const Plane *plane = &core->planes[face];
    float height = plane_height(plane, chord.from), descent = -vec_dot(chord.delta, plane->normal);
    is_inside &= height < 0;
    if (height >= 0 && max_of(height, fabsf(descent)) <= rounding) {
      hit->grazed = vec_add(hit->grazed, plane->normal);
    } else if (descent <= 0) {
      if (height > rounding) return RAY_MISSES;
      if (descent < 0) chord.leaves = min_of(chord.leaves, (height - rounding) / descent);
    } else if (height >= 0 && (height - rounding) / descent > latest) {
      latest = (height - rounding) / descent;
      chord.enters = height / descent;
      chord.normal = plane->normal;
    }
    if (latest > chord.leaves) return RAY_MISSES;
  }
  RayResult result = end_chord(&chord, is_inside || (chord.enters >= 0 && chord.enters <= chord.leaves), hit);
  return result == RAY_HITS && !vec_is_zero(hit->grazed) ? RAY_GRAZES : result;
}

// The leeway is so that no ray slips between two triangles.
static RayResult ray_at_triangle(const Core *core, Chord chord, float rounding, RayHit *hit) {
  float height = plane_height(&core->planes[0], chord.from);
  const Plane *plane = &core->planes[height < 0 || (height == 0 && vec_dot(chord.delta, core->planes[0].normal) > 0)];
  if (!keep_under(&chord, plane->normal, fabsf(height))) return RAY_MISSES;
  Vec point = vec_along(chord.from, chord.delta, chord.enters);
  bool is_inside = true;
  for (int side = 2; side < 5; side++)
    is_inside &= plane_height(&core->planes[side], point) <= rounding + 4 * FLT_EPSILON * core->hull->outer;
  return end_chord(&chord, is_inside, hit);
}

// A grown core is a ball at each point, a tube round each edge, and for a box, three longer boxes.
static RayResult ray_at_grown(const Core *core, Chord whole, RayHit *hit) {
  float radius = core->hull->radius;
  if (core_nearest(core, whole.from).distance < radius) return RAY_STARTS_INSIDE;
  RayResult result = RAY_MISSES;
  for (int i = 0; i < core->point_count + core->edge_count + core->face_count / 2; i++) {
    Chord chord = whole;
    chord.leaves = hit->fraction;
    int edge = i - core->point_count, axis = edge - core->edge_count;
    bool is_kept = true;
    if (edge < 0) {
      is_kept = keep_within(&chord, vec_sub(chord.from, core->points[i]), chord.delta, radius);
    } else if (axis < 0) {
      is_kept = keep_in_tube(&chord, core->points[core->edges[edge].from], core->points[core->edges[edge].to], radius);
    }
    for (int face = 0; axis >= 0 && is_kept && face < core->face_count; face++) {
      const Plane *plane = &core->planes[face];
      is_kept = keep_under(&chord, plane->normal, plane_height(plane, chord.from) - (face / 2 == axis ? radius : 0));
    }
    if (end_chord(&chord, is_kept, hit) == RAY_HITS) result = RAY_HITS;
  }
  return result;
}

RayResult convex_raycast(const Convex *convex, Vec from, Vec delta, float limit, RayHit *hit) {
  const Hull *hull = convex->hull;
  if (hull_is_mesh(hull)) return mesh_raycast(convex, from, delta, limit, hit);
  Frame frame = core_frame(convex);
  *hit = (RayHit){.fraction = limit};
  Chord chord = {from, delta, -1, limit, vec_all(0)};
  if (hull->kind == HULL_POINT)
    return end_chord(&chord, keep_within(&chord, vec_sub(from, frame.origin), delta, hull->radius), hit);
  Core core;
  core_open(&core, convex);
  chord.from = frame_undo(frame, from);
  chord.delta = rot_undo(frame.rotation, delta);
  float rounding = 4 * FLT_EPSILON * vec_largest(vec_add(vec_abs(frame.origin), vec_abs(chord.from)));
  RayResult result;
  if (hull->kind == HULL_CYLINDER) {
    result = end_chord(&chord, keep_in_tube(&chord, core.points[0], core.points[1], hull->half.x), hit);
  } else if (hull->radius > 0) {
    result = ray_at_grown(&core, chord, hit);
  } else {
    result = (hull->kind == HULL_TRIANGLE ? ray_at_triangle : ray_at_planes)(&core, chord, rounding, hit);
  }
  hit->normal = rot_apply(frame.rotation, hit->normal);
  hit->grazed = rot_apply(frame.rotation, hit->grazed);
  return result;
}
