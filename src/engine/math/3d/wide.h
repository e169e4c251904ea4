// Vectors of doubles, for the few sums that floats are too coarse for.
#pragma once

#include "engine/math/3d/space.h"

typedef struct {
  double x, y, z;
} Wide;

static inline Wide wide_of(Vec v) { return (Wide){v.x, v.y, v.z}; }
static inline Vec wide_narrow(Wide v) { return vec_xyz((float)v.x, (float)v.y, (float)v.z); }
static inline Wide wide_add(Wide a, Wide b) { return (Wide){a.x + b.x, a.y + b.y, a.z + b.z}; }
static inline Wide wide_sub(Wide a, Wide b) { return (Wide){a.x - b.x, a.y - b.y, a.z - b.z}; }
static inline Wide wide_scale(Wide v, double factor) { return (Wide){v.x * factor, v.y * factor, v.z * factor}; }
static inline Wide wide_along(Wide from, Wide direction, double distance) {
  return wide_add(from, wide_scale(direction, distance));
}
static inline double wide_dot(Wide a, Wide b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
static inline Wide wide_cross(Wide a, Wide b) {
  return (Wide){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
static inline double wide_length(Wide v) { return sqrt(wide_dot(v, v)); }
static inline Wide wide_unit(Wide v) {
  double length = wide_length(v);
  return wide_scale(v, length > DBL_MIN ? 1 / length : 0);
}
