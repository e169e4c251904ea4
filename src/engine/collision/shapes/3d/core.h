// A hull's core (the shape without its radius) as points, planes and edges, in its own axes about its centre.
#pragma once

#include "engine/collision/shapes/3d/hull.h"

typedef struct {
  uint8_t from, to;
  uint16_t left, right; // the faces in which it runs forwards and backwards
  float arc_secant;     // the secant of half the angle between their normals
} Edge;

// Four points, or four planes. The last group is padded with copies.
typedef struct {
  Quad x, y, z;
} FourPoints;

static inline void set_in_four(FourPoints *four, int i, Vec v) {
  four->x[i] = v.x;
  four->y[i] = v.y;
  four->z[i] = v.z;
}

static inline Quad four_dots(const FourPoints *points, Vec v) {
  return points->x * v.x + points->y * v.y + points->z * v.z;
}

typedef struct {
  FourPoints normals;
  Quad offsets;
} FourPlanes;

// The header of a polytope's blob. Its planes and points follow in groups of four, and then its planes, points, edges,
// face starts, each face's flat (see flats.h), and corners. In the planes, starts and corners, flats come after faces.
typedef struct {
  _Alignas(16) int32_t point_count;
  int32_t face_count, edge_count, flat_count;
} Polytope;

// A triangle has a front, a back and three sides with two corners each. A cylinder's planes are its caps, and
// its points the ends of its axis. It points into itself, and so cannot be copied.
typedef struct {
  const Hull *hull;
  HullKind kind;
  int point_count, face_count, edge_count;
  const FourPlanes *four_planes; // of a polytope
  const FourPoints *four_points;
  const Vec *points;
  const Plane *planes;
  const Edge *edges;
  const uint16_t *starts; // of each face's corners, and one past the last
  const uint8_t *corners;
  const uint16_t *flats; // of a polytope's faces; NULL to use the true faces
  Vec own_points[8];
  Plane own_planes[6];
} Core;

enum { NO_FACE = -1, MAX_FACES = 2 * MAX_HULL_POINTS + 2 };

// The signed distance of a point from each face's plane.
typedef union {
  Quad fours[MAX_FACES / 4];
  float at[MAX_FACES];
} Heights;

static inline int in_fours(int count) { return (count + 3) >> 2; }

// The distance from the axis of a segment or a cylinder.
static inline float off_axis(Vec v) { return sqrtf(v.x * v.x + v.z * v.z); }

// Where a core is nearest to a point. The distance is negative inside.
typedef struct {
  float distance;
  Vec normal;
  int face; // if the nearest point is in one
} Nearest;

static inline bool hull_has_own_axes(const Hull *hull) {
  return hull->kind != HULL_TRIANGLE && !angle_is_zero(hull->rotation);
}

// From the core's own axes to its body's, and back.
static inline Vec hull_outwards(const Hull *hull, Vec v) {
  return hull_has_own_axes(hull) ? rot_apply(hull->rotation, v) : v;
}

static inline Vec hull_inwards(const Hull *hull, Vec v) {
  return hull_has_own_axes(hull) ? rot_undo(hull->rotation, v) : v;
}

static inline Vec hull_center_in(const Convex *convex) {
  return vec_is_zero(convex->hull->center) ? convex->frame.origin : frame_apply(convex->frame, convex->hull->center);
}

// Where the core's own axes are in the world.
LANES_INLINE Frame core_frame(const Convex *convex) {
  const Hull *hull = convex->hull;
  Frame frame = {hull_center_in(convex), convex->frame.rotation};
  if (hull_has_own_axes(hull)) frame.rotation = angle_product(frame.rotation, hull->rotation);
  return frame;
}

static inline int face_size(const Core *core, int face) { return core->starts[face + 1] - core->starts[face]; }
static inline Vec face_corner(const Core *core, int face, int i) {
  return core->points[core->corners[core->starts[face] + i]];
}
// The flat that a face is in, or else the face itself.
static inline int face_flat(const Core *core, int face) {
  return core->kind == HULL_POLYTOPE && core->flats ? core->flats[face] : face;
}
static inline bool face_has_area(const Core *core, int face) { return core->kind != HULL_TRIANGLE || face < 2; }

// Whether a cylinder's supporting feature in a direction is its cap, or else its side. The threshold favours the cap
// for a short cylinder and the side for a long one, since that is how each comes to rest.
static inline bool core_supports_on_cap(const Core *core, Vec direction) {
  return fabsf(direction.y) >= clamp_to(core->hull->half.y / core->hull->outer, 0.3F, 0.9F);
}

// A normal impulse on a cylinder's side must pass through its axis, or it would spin it. This moves the point so that
// it does.
static inline Vec core_in_line(const Core *core, Vec normal, Vec point) {
  if (core->kind != HULL_CYLINDER || core_supports_on_cap(core, normal)) return point;
  return vec_flatten(point, vec_unit(vec_xyz(-normal.z, 0, normal.x)));
}

INTERNAL void core_init(Core *core, const Convex *convex);
// Returns the face that the point is highest above. The core must have faces.
INTERNAL int core_heights(const Core *core, Vec point, Heights *heights);
// For a triangle or a polytope: the index of its farthest point along a direction, and how far that is.
INTERNAL int core_farthest_corner(const Core *core, float x, float y, float z);
INTERNAL float core_corner_extent(const Core *core, float x, float y, float z);

// The support point. These are inlined since a Vec that is passed in a call goes through memory.
LANES_INLINE Vec core_support(const Core *core, Vec direction) {
  if (core->kind > HULL_BOX) return core->points[core_farthest_corner(core, direction.x, direction.y, direction.z)];
  Vec half = core->hull->half;
  if (core->kind != HULL_CYLINDER)
    return vec_xyz(copysignf(half.x, direction.x), copysignf(half.y, direction.y), copysignf(half.z, direction.z));
  float factor = half.x * inverse_or_zero(off_axis(direction));
  return vec_xyz(direction.x * factor, copysignf(half.y, direction.y), direction.z * factor);
}

LANES_INLINE float core_extent(const Core *core, Vec direction) {
  if (core->kind > HULL_BOX) return core_corner_extent(core, direction.x, direction.y, direction.z);
  Vec half = core->hull->half;
  if (core->kind == HULL_CYLINDER) return half.x * off_axis(direction) + half.y * fabsf(direction.y);
  return half.x * fabsf(direction.x) + half.y * fabsf(direction.y) + half.z * fabsf(direction.z);
}

// The face with an area whose normal is nearest to a direction, or NO_FACE.
INTERNAL int core_aligned_face(const Core *core, Vec direction);
// How far inside a face's outline a point is, seen along its normal.
INTERNAL float core_margin(const Core *core, int face, Vec point);
INTERNAL Nearest core_nearest(const Core *core, Vec point);

// The fraction of the way from `from` to `from + along` that is nearest to a point.
static inline float segment_share(Vec from, Vec along, Vec point) {
  return clamp_to(vec_dot(vec_sub(point, from), along) * inverse_or_zero(vec_dot(along, along)), 0, 1);
}
