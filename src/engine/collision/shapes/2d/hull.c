#include "engine/collision/shapes/2d/hull.h"

#include "engine/collision/mesh/mesh.h"

static void set_corner(Corners *corners, int i, Vec point, Vec normal) {
  Corners *group = &corners[i >> 2];
  group->x[i & 3] = point.x;
  group->y[i & 3] = point.y;
  group->normal_x[i & 3] = normal.x;
  group->normal_y[i & 3] = normal.y;
}

static Vec direction_of(Vec v) { return vec_length(v) > LEAST_LENGTH ? vec_unit(v) : vec_all(0); }

static void set_segment(Hull *hull, Vec p, Vec q) {
  Vec axis = direction_of(vec_sub(q, p)), side = vec_neg(vec_perp(axis));
  if (vec_is_zero(axis)) return;
  hull->count = 4;
  hull->outer = hull->half.x = vec_distance(p, q) / 2;
  hull->axes = (Rot){axis.x, axis.y};
  set_corner(&hull->few, 0, p, side);
  set_corner(&hull->few, 1, q, axis);
  set_corner(&hull->few, 2, q, vec_neg(side));
  set_corner(&hull->few, 3, p, vec_neg(axis));
}

// The smallest oriented box that is aligned with one of the first few faces.
static void fit_box(Hull *hull, const Convex *convex) {
  enum { FACES_TRIED = 4 };
  for (int face = 0; face < min_int(hull->count, FACES_TRIED); face++) {
    Rot axes = {normal_at(convex, face).x, normal_at(convex, face).y};
    Vec half = vec_all(0);
    for (int i = 0; i < hull->count; i++)
      half = vec_max(half, vec_abs(rot_undo(axes, vec_sub(corner_at(convex, i), hull->center))));
    if (face > 0 && half.x * half.y >= hull->half.x * hull->half.y) continue;
    hull->half = half;
    hull->axes = axes;
  }
}

static void set_polygon(Memory *memory, Heap *heap, Hull *hull, const Vec *points, int count) {
  int padded = (count + 3) & ~3;
  if (count > 4) hull->many = heap_take(memory, heap, (size_t)padded / 4 * sizeof(Corners));
  Corners *corners = count > 4 ? blob_data(heap, hull->many) : &hull->few;
  float inner = FLT_MAX;
  for (int i = 0; i < padded; i++) {
    int from = min_int(i, count - 1);
    Vec spoke = vec_sub(points[from], hull->center),
        normal = direction_of(vec_perp(vec_sub(points[from], points[index_after(from, count)])));
    // Far from the origin, rounding can collapse a short edge.
    if (vec_is_zero(normal)) normal = direction_of(spoke);
    if (vec_is_zero(normal)) normal = vec_xy(1, 0);
    set_corner(corners, i, points[from], normal);
    inner = min_of(inner, vec_dot(spoke, normal));
    hull->outer = max_of(hull->outer, vec_length(spoke));
  }
  hull->count = count;
  hull->inner += max_of(inner, 0);
  fit_box(hull, &(Convex){hull, corners});
}

void hull_set(Memory *memory, Heap *heap, Hull *hull, const Vec *points, int count, float radius) {
  hull_free(heap, hull);
  Vec center = count == 2 ? vec_scale(vec_add(points[0], points[1]), 0.5F) : polygon_mass_data(points, count, 0).center;
  *hull = hull_of_ball(center, radius);
  if (count == 2) set_segment(hull, points[0], points[1]);
  if (count > 2) set_polygon(memory, heap, hull, points, count);
}

Hull hull_of_facet(const Vec ends[2]) {
  Hull hull = hull_of_ball(vec_scale(vec_add(ends[0], ends[1]), 0.5F), 0);
  set_segment(&hull, ends[0], ends[1]);
  return hull;
}

Box convex_bounds(const Convex *convex) {
  const Hull *hull = convex->hull;
  if (hull_is_mesh(hull)) return mesh_bounds(convex);
  Box bounds = box_at(rot_apply(convex->frame.rotation, corner_at(convex, 0)));
  for (int i = 1; i < hull->count; i++)
    bounds = box_union(bounds, box_at(rot_apply(convex->frame.rotation, corner_at(convex, i))));
  return box_moved(box_grown(bounds, hull->radius), convex->frame.origin);
}

float convex_extent(const Convex *convex, Vec from, Vec direction) {
  if (hull_is_mesh(convex->hull)) return mesh_extent(convex, from, direction);
  Vec local_from = frame_undo(convex->frame, from), local_direction = rot_undo(convex->frame.rotation, direction);
  float extent = -FLT_MAX;
  for (int i = 0; i < convex->hull->count; i++)
    extent = max_of(extent, vec_dot(vec_sub(corner_at(convex, i), local_from), local_direction));
  return extent + convex->hull->radius;
}

float convex_reach(const Convex *convex, Vec from) {
  if (hull_is_mesh(convex->hull)) return mesh_reach(convex, from);
  float farthest = 0;
  for (int i = 0; i < convex->hull->count; i++) {
    Vec arm = vec_sub(corner_at(convex, i), from);
    farthest = max_of(farthest, vec_dot(arm, arm));
  }
  return sqrtf(farthest);
}

Gap convex_gap_to_point(const Convex *convex, Vec point) {
  Hull dot = hull_of_ball(vec_all(0), 0);
  return convex_gap(convex, &(Convex){&dot, &dot.few, {point, {1, 0}}});
}

// Measured from the ray's nearest point to the centre, which keeps a long ray accurate.
static bool ray_meets_ball(Vec center, float radius, Vec from, Vec delta, RayHit *hit) {
  float inverse_square = inverse_or_zero(vec_dot(delta, delta));
  Vec start = vec_sub(from, center);
  float nearest = -vec_dot(start, delta) * inverse_square;
  Vec miss = vec_along(start, delta, nearest);
  float half_chord_squared = radius * radius - vec_dot(miss, miss);
  if (nearest <= 0 || half_chord_squared < 0) return false;
  float back = sqrtf(half_chord_squared * inverse_square), fraction = max_of(nearest - back, 0);
  if (fraction > hit->fraction) return false;
  *hit = (RayHit){fraction, vec_unit(vec_along(miss, delta, -back))};
  return true;
}

static bool ray_meets_edge(const Convex *convex, int edge, Vec from, Vec delta, RayHit *hit) {
  Vec normal = normal_at(convex, edge), start = vec_sub(from, corner_at(convex, edge)), along = vec_perp(normal);
  float height = vec_dot(start, normal) - convex->hull->radius, descent = -vec_dot(delta, normal);
  if (height < 0 || descent <= 0 || height > hit->fraction * descent) return false;
  float fraction = height / descent, at = vec_dot(vec_along(start, delta, fraction), along);
  float length = vec_dot(vec_sub(corner_after(convex, edge), corner_at(convex, edge)), along);
  float leeway = 4 * FLT_EPSILON * (length + vec_largest(vec_abs(start))); // so that no ray slips between two links
  if (at < -leeway || at > length + leeway) return false;
  *hit = (RayHit){min_of(fraction, hit->fraction), normal};
  return true;
}

static RayResult raycast_by_features(const Convex *convex, Vec from, Vec delta, RayHit *hit) {
  bool hits = false;
  for (int i = 0; i < convex->hull->count; i++) {
    hits |= ray_meets_edge(convex, i, from, delta, hit);
    if (convex->hull->radius > 0) hits |= ray_meets_ball(corner_at(convex, i), convex->hull->radius, from, delta, hit);
  }
  return hits ? RAY_HITS : RAY_MISSES;
}

// The entry and exit faces are chosen as if they were moved out by the rounding error. Otherwise a ray that is nearly
// parallel to a join could leave one piece before it enters the next.
static RayResult raycast_by_clipping(const Convex *convex, Vec from, Vec delta, RayHit *hit) {
  float rounding = 4 * FLT_EPSILON * vec_largest(vec_add(vec_abs(convex->frame.origin), vec_abs(from)));
  float enters = -1, latest = -FLT_MAX, leaves = hit->fraction;
  bool inside = true;
  for (int i = 0; i < convex->hull->count; i++) {
    Vec normal = normal_at(convex, i);
    float height = vec_dot(vec_sub(from, corner_at(convex, i)), normal), descent = -vec_dot(delta, normal);
    inside &= height < 0;
    if (height >= 0 && max_of(height, fabsf(descent)) <= rounding) {
      hit->grazed = normal;
    } else if (descent <= 0) {
      if (height > rounding) return RAY_MISSES;
      if (descent < 0) leaves = min_of(leaves, (height - rounding) / descent);
    } else if (height >= 0 && (height - rounding) / descent > latest) {
      latest = (height - rounding) / descent;
      enters = height / descent;
      hit->normal = normal;
    }
  }
  if (inside) return RAY_STARTS_INSIDE;
  if (enters < 0 || enters > leaves) return RAY_MISSES;
  hit->fraction = enters;
  return vec_is_zero(hit->grazed) ? RAY_HITS : RAY_GRAZES;
}

RayResult convex_raycast(const Convex *convex, Vec from, Vec delta, float limit, RayHit *hit) {
  const Hull *hull = convex->hull;
  if (hull_is_mesh(hull)) return mesh_raycast(convex, from, delta, limit, hit);
  *hit = (RayHit){.fraction = limit};
  if (hull->count == 1) {
    Vec center = frame_apply(convex->frame, hull->center), start = vec_sub(from, center);
    if (vec_dot(start, start) < square(hull->radius)) return RAY_STARTS_INSIDE;
    return ray_meets_ball(center, hull->radius, from, delta, hit) ? RAY_HITS : RAY_MISSES;
  }
  if (hull->radius > 0 && convex_gap_to_point(convex, from).distance < 0) return RAY_STARTS_INSIDE;
  from = frame_undo(convex->frame, from);
  delta = rot_undo(convex->frame.rotation, delta);
  bool is_sharp_polygon = hull->radius == 0 && hull->inner > 0;
  RayResult result =
      is_sharp_polygon ? raycast_by_clipping(convex, from, delta, hit) : raycast_by_features(convex, from, delta, hit);
  hit->normal = rot_apply(convex->frame.rotation, hit->normal);
  if (result == RAY_GRAZES) hit->grazed = rot_apply(convex->frame.rotation, hit->grazed);
  return result;
}
