#include "engine/collision/shapes/3d/core.h"

#define RIGHT_ANGLE_SECANT 1.4142136F // the arc secant of a right angle

// A box's point i is on the positive side of axis k if bit k is set. Its faces are +x, -x, +y, -y, +z, -z.
static const uint16_t BOX_STARTS[] = {0, 4, 8, 12, 16, 20, 24};
static const uint8_t BOX_LOOPS[] = {1, 3, 7, 5, 0, 4, 6, 2, 2, 6, 7, 3, 0, 1, 5, 4, 4, 5, 7, 6, 0, 2, 3, 1};
static const Edge BOX_EDGES[] = {
    {1, 3, 0, 5, RIGHT_ANGLE_SECANT}, {3, 7, 0, 2, RIGHT_ANGLE_SECANT}, {7, 5, 0, 4, RIGHT_ANGLE_SECANT},
    {5, 1, 0, 3, RIGHT_ANGLE_SECANT}, {0, 4, 1, 3, RIGHT_ANGLE_SECANT}, {4, 6, 1, 4, RIGHT_ANGLE_SECANT},
    {6, 2, 1, 2, RIGHT_ANGLE_SECANT}, {2, 0, 1, 5, RIGHT_ANGLE_SECANT}, {6, 7, 2, 4, RIGHT_ANGLE_SECANT},
    {3, 2, 2, 5, RIGHT_ANGLE_SECANT}, {0, 1, 3, 5, RIGHT_ANGLE_SECANT}, {5, 4, 3, 4, RIGHT_ANGLE_SECANT}};

static const uint16_t TRIANGLE_STARTS[] = {0, 3, 6, 8, 10, 12};
static const uint8_t TRIANGLE_LOOPS[] = {0, 1, 2, 2, 1, 0, 1, 0, 2, 1, 0, 2};
static const Edge TRIANGLE_EDGES[] = {{0, 1, 0, 2, RIGHT_ANGLE_SECANT}, {1, 2, 0, 3, RIGHT_ANGLE_SECANT},
                                      {2, 0, 0, 4, RIGHT_ANGLE_SECANT}, {1, 0, 1, 2, RIGHT_ANGLE_SECANT},
                                      {2, 1, 1, 3, RIGHT_ANGLE_SECANT}, {0, 2, 1, 4, RIGHT_ANGLE_SECANT}};

static const Edge AXIS_EDGE = {0, 1, 0, 0, RIGHT_ANGLE_SECANT};

static void set_counts(Core *core, int points, int faces, int edges) {
  core->point_count = points;
  core->face_count = faces;
  core->edge_count = edges;
}

static void init_box_core(Core *core, Vec half) {
  set_counts(core, 8, 6, 12);
  core->edges = BOX_EDGES;
  core->starts = BOX_STARTS;
  core->corners = BOX_LOOPS;
#pragma GCC unroll 8
  for (int i = 0; i < 8; i++)
    core->own_points[i] = vec_xyz(i & 1 ? half.x : -half.x, i & 2 ? half.y : -half.y, i & 4 ? half.z : -half.z);
#pragma GCC unroll 6
  for (int i = 0; i < 6; i++) {
    core->own_planes[i] = (Plane){.offset = half.raw[i / 2]};
    core->own_planes[i].normal.raw[i / 2] = i & 1 ? -1 : 1;
  }
}

static void init_triangle_core(Core *core, const Vec corners[3]) {
  set_counts(core, 3, 5, 6);
  core->points = corners;
  core->edges = TRIANGLE_EDGES;
  core->starts = TRIANGLE_STARTS;
  core->corners = TRIANGLE_LOOPS;
  Vec normal = vec_unit(vec_cross(vec_sub(corners[1], corners[0]), vec_sub(corners[2], corners[0])));
  core->own_planes[0] = (Plane){normal, vec_dot(normal, corners[0])};
  core->own_planes[1] = (Plane){vec_neg(normal), -core->own_planes[0].offset};
  for (int i = 0; i < 3; i++) {
    Vec side = vec_unit(vec_cross(vec_sub(corners[i == 2 ? 0 : i + 1], corners[i]), normal));
    core->own_planes[2 + i] = (Plane){side, vec_dot(side, corners[i])};
  }
}

static void init_polytope_core(Core *core, const Polytope *head) {
  set_counts(core, head->point_count, head->face_count, head->edge_count);
  core->four_planes = (const FourPlanes *)(head + 1);
  core->four_points = (const FourPoints *)(core->four_planes + in_fours(head->face_count));
  core->planes = (const Plane *)(core->four_points + in_fours(head->point_count));
  core->points = (const Vec *)(core->planes + head->face_count + head->flat_count);
  core->edges = (const Edge *)(core->points + head->point_count);
  core->starts = (const uint16_t *)(core->edges + head->edge_count);
  core->flats = core->starts + head->face_count + head->flat_count + 1;
  core->corners = (const uint8_t *)(core->flats + head->face_count);
}

static void init_round_core(Core *core, float half_length) {
  bool has_axis = core->kind != HULL_POINT;
  set_counts(core, 1 + has_axis, core->kind == HULL_CYLINDER ? 2 : 0, has_axis);
  core->edges = &AXIS_EDGE;
  core->starts = BOX_STARTS; // never read, since no face of these has corners
  core->corners = BOX_LOOPS;
  for (int end = 0; end < 2; end++) {
    core->own_points[end] = vec_xyz(0, end ? -half_length : half_length, 0);
    core->own_planes[end] = (Plane){vec_xyz(0, end ? -1 : 1, 0), half_length};
  }
}

void core_init(Core *core, const Convex *convex) {
  const Hull *hull = convex->hull;
  core->hull = hull;
  core->kind = hull->kind;
  core->points = core->own_points;
  core->planes = core->own_planes;
  switch (hull->kind) {
  case HULL_BOX: init_box_core(core, hull->half); break;
  case HULL_TRIANGLE: init_triangle_core(core, hull->corners); break;
  case HULL_POLYTOPE: init_polytope_core(core, convex->many); break;
  default: init_round_core(core, hull->half.y);
  }
}

int core_heights(const Core *core, Vec point, Heights *heights) {
  int groups = in_fours(core->face_count);
  if (core->kind == HULL_POLYTOPE) {
    for (int i = 0; i < groups; i++)
      heights->fours[i] = four_dots(&core->four_planes[i].normals, point) - core->four_planes[i].offsets;
    return quads_first_largest(heights->fours, groups);
  }
  int highest = 0;
  heights->fours[0] = heights->fours[1] = (Quad){-FLT_MAX, -FLT_MAX, -FLT_MAX, -FLT_MAX};
  for (int face = 0; face < core->face_count; face++) {
    heights->at[face] = plane_height(&core->planes[face], point);
    highest = heights->at[face] > heights->at[highest] ? face : highest;
  }
  return highest;
}

static Quad triangle_dots(const Core *core, Vec v) {
  float last = vec_dot(core->points[2], v);
  return (Quad){vec_dot(core->points[0], v), vec_dot(core->points[1], v), last, last};
}

int core_farthest_corner(const Core *core, float x, float y, float z) {
  Vec direction = vec_xyz(x, y, z);
  Quad dots[(MAX_HULL_POINTS + 3) / 4];
  dots[0] = core->kind == HULL_TRIANGLE ? triangle_dots(core, direction) : four_dots(core->four_points, direction);
  for (int i = 1; i < in_fours(core->point_count); i++) dots[i] = four_dots(&core->four_points[i], direction);
  return quads_first_largest(dots, in_fours(core->point_count));
}

float core_corner_extent(const Core *core, float x, float y, float z) {
  Vec direction = vec_xyz(x, y, z);
  Quad most = core->kind == HULL_TRIANGLE ? triangle_dots(core, direction) : four_dots(core->four_points, direction);
  for (int i = 1; i < in_fours(core->point_count); i++)
    most = quad_max(most, four_dots(&core->four_points[i], direction));
  return quad_largest(most);
}

int core_aligned_face(const Core *core, Vec direction) {
  if (core->kind == HULL_BOX) {
    int axis = vec_largest_axis(vec_abs(direction));
    return 2 * axis + (direction.raw[axis] < 0);
  }
  if (core->kind != HULL_POLYTOPE) return core->face_count ? vec_dot(core->planes[0].normal, direction) < 0 : NO_FACE;
  Heights leans;
  leans.fours[0] = four_dots(&core->four_planes->normals, direction);
  for (int i = 1; i < in_fours(core->face_count); i++)
    leans.fours[i] = four_dots(&core->four_planes[i].normals, direction);
  return quads_first_largest(leans.fours, in_fours(core->face_count));
}

float core_margin(const Core *core, int face, Vec point) {
  Vec half = core->hull->half;
  if (core->kind == HULL_CYLINDER) return half.x - off_axis(point);
  if (core->kind == HULL_BOX) {
    Vec room = vec_sub(half, vec_abs(point));
    room.raw[face / 2] = FLT_MAX;
    return vec_smallest(room);
  }
  if (!face_has_area(core, face)) return -FLT_MAX;
  int size = face_size(core, face);
  float least = FLT_MAX;
  Vec from = face_corner(core, face, size - 1);
  for (int i = 0; i < size; i++) {
    Vec to = face_corner(core, face, i), inwards = vec_unit(vec_cross(core->planes[face].normal, vec_sub(to, from)));
    least = min_of(least, vec_dot(inwards, vec_sub(point, from)));
    from = to;
  }
  return least;
}

static Nearest nearest_by(Vec away, Vec otherwise) {
  float distance = vec_length(away);
  return (Nearest){distance, distance > 1e-18F ? vec_scale(away, 1 / distance) : otherwise, NO_FACE};
}

static Nearest nearest_face(const Core *core, int face, Vec point) {
  return (Nearest){plane_height(&core->planes[face], point), core->planes[face].normal, face};
}

static Nearest nearest_on_box(const Core *core, Vec point) {
  Vec half = core->hull->half, over = vec_sub(vec_abs(point), half);
  int axis = vec_largest_axis(over);
  Nearest face = nearest_face(core, 2 * axis + (point.raw[axis] < 0), point);
  if ((over.x > 0) + (over.y > 0) + (over.z > 0) < 2) return face;
  return nearest_by(vec_sub(point, vec_min(vec_max(point, vec_neg(half)), half)), face.normal);
}

static Nearest nearest_on_cylinder(const Core *core, Vec point) {
  Nearest cap = nearest_face(core, point.y < 0, point),
          side = nearest_by(vec_xyz(point.x, 0, point.z), vec_xyz(1, 0, 0));
  side.distance -= core->hull->half.x;
  if (min_of(cap.distance, side.distance) <= 0) return cap.distance >= side.distance ? cap : side;
  return nearest_by(vec_along(vec_scale(cap.normal, cap.distance), side.normal, side.distance), cap.normal);
}

// If the nearest point is inside a face, that is the face that the point is highest above.
static Nearest nearest_on_faces(const Core *core, Vec point) {
  Heights heights;
  Nearest highest = nearest_face(core, core_heights(core, point, &heights), point);
  if (highest.distance <= 0 || core_margin(core, highest.face, point) >= 0) return highest;
  Vec best = vec_all(0);
  float least = FLT_MAX;
  for (int i = 0; i < (core->kind == HULL_TRIANGLE ? 3 : core->edge_count); i++) {
    Vec from = core->points[core->edges[i].from], along = vec_sub(core->points[core->edges[i].to], from);
    float share = segment_share(from, along, point);
    Vec away = vec_along(vec_sub(point, from), along, -share);
    if (vec_dot(away, away) >= least) continue;
    least = vec_dot(away, away);
    // Rounding in the fraction along a long edge would tilt the normal towards that edge.
    best = share > 0 && share < 1 ? vec_flatten(away, vec_unit(along)) : away;
  }
  return nearest_by(best, highest.normal);
}

Nearest core_nearest(const Core *core, Vec point) {
  float half_length = core->hull->half.y;
  switch (core->kind) {
  case HULL_POINT: return nearest_by(point, vec_xyz(0, 1, 0));
  case HULL_SEGMENT:
    return nearest_by(vec_xyz(point.x, point.y - clamp_to(point.y, -half_length, half_length), point.z),
                      vec_xyz(1, 0, 0));
  case HULL_CYLINDER: return nearest_on_cylinder(core, point);
  case HULL_BOX: return nearest_on_box(core, point);
  default: return nearest_on_faces(core, point);
  }
}
