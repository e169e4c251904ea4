// Vectors, rotations and inertia in 3D. cglm does the plain arithmetic. Its quaternions sum in an order that depends on
// the instruction set, and its trigonometry is libm's, so those are written here.
#pragma once

#include <cglm/struct/vec3.h>

#include "base/lanes.h"
#include "base/linkage.h"

enum { LINE = 16 }; // bytes of a record that a kernel gathers as one

enum { DIM = 3, ANGLE_SIZE = 4, SPIN_SIZE = 3 }; // how many floats make a Vec, an Angle and a Spin

typedef vec3s Vec;
typedef Vec Spin; // angular velocity, torque, or a small turn

// An orientation: a unit quaternion.
typedef struct {
  float x, y, z, w;
} Angle;
typedef Angle Rot;

// A symmetric tensor; also its inverse.
typedef struct {
  float xx, yy, zz, xy, xz, yz;
} Inertia;

typedef struct {
  Vec origin;
  Rot rotation;
} Frame;

// A rotation matrix, by columns, which is quicker for many points.
typedef struct {
  Vec axes[3];
} Basis;

#define ANGLE_ZERO ((Angle){0, 0, 0, 1})
#define SPIN_ZERO ((Spin){{0, 0, 0}})
#define INERTIA_ZERO ((Inertia){0})
#define FRAME_IDENTITY ((Frame){.rotation = {0, 0, 0, 1}})

static inline Vec vec_xyz(float x, float y, float z) { return (Vec){{x, y, z}}; }
static inline Vec vec_all(float value) { return vec_xyz(value, value, value); }
static inline Vec vec_add(Vec a, Vec b) { return glms_vec3_add(a, b); }
static inline Vec vec_sub(Vec a, Vec b) { return glms_vec3_sub(a, b); }
static inline Vec vec_mul(Vec a, Vec b) { return glms_vec3_mul(a, b); }
static inline Vec vec_div(Vec a, Vec b) { return glms_vec3_div(a, b); }
static inline Vec vec_scale(Vec v, float factor) { return glms_vec3_scale(v, factor); }
static inline Vec vec_neg(Vec v) { return glms_vec3_negate(v); }
static inline float vec_dot(Vec a, Vec b) { return glms_vec3_dot(a, b); }
static inline Spin vec_cross(Vec a, Vec b) { return glms_vec3_cross(a, b); }
static inline Vec vec_min(Vec a, Vec b) { return vec_xyz(min_of(a.x, b.x), min_of(a.y, b.y), min_of(a.z, b.z)); }
static inline Vec vec_max(Vec a, Vec b) { return vec_xyz(max_of(a.x, b.x), max_of(a.y, b.y), max_of(a.z, b.z)); }

// Some unit vector at right angles to a unit vector.
static inline Vec vec_across(Vec unit) {
  Vec across = fabsf(unit.x) > 0.6F ? vec_xyz(unit.y, -unit.x, 0) : vec_xyz(0, unit.z, -unit.y);
  return vec_scale(across, inverse_or_zero(sqrtf(vec_dot(across, across))));
}

static inline void vec_tangents(Vec unit, Vec tangents[2]) {
  tangents[0] = vec_across(unit);
  tangents[1] = vec_cross(unit, tangents[0]);
}

static inline Spin spin_add(Spin a, Spin b) { return vec_add(a, b); }
static inline Spin spin_scale(Spin spin, float factor) { return vec_scale(spin, factor); }
static inline float spin_dot(Spin a, Spin b) { return vec_dot(a, b); }
static inline float spin_size(Spin spin) { return sqrtf(vec_dot(spin, spin)); }
// The velocity that a spin gives to the end of an arm.
static inline Vec spin_cross(Spin spin, Vec arm) { return vec_cross(spin, arm); }

static inline Vec angle_vector(Angle angle) { return vec_xyz(angle.x, angle.y, angle.z); }
static inline Angle angle_inverse(Angle angle) { return (Angle){-angle.x, -angle.y, -angle.z, angle.w}; }
static inline bool angle_is_zero(Angle angle) { return angle.x == 0 && angle.y == 0 && angle.z == 0; }

static inline Angle angle_product(Angle a, Angle b) {
  return (Angle){(a.w * b.x + a.x * b.w) + (a.y * b.z - a.z * b.y), (a.w * b.y + a.y * b.w) + (a.z * b.x - a.x * b.z),
                 (a.w * b.z + a.z * b.w) + (a.x * b.y - a.y * b.x), a.w * b.w - (a.x * b.x + a.y * b.y + a.z * b.z)};
}

// Normalises a quaternion. One that is of unit length to within rounding is returned unchanged.
static inline Angle angle_wrap(Angle q) {
  float squared = (q.x * q.x + q.y * q.y) + (q.z * q.z + q.w * q.w);
  if (fabsf(squared - 1) <= 4 * FLT_EPSILON) return q;
  float factor = inverse_or_zero(sqrtf(squared));
  return factor > 0 ? (Angle){q.x * factor, q.y * factor, q.z * factor, q.w * factor} : ANGLE_ZERO;
}

static inline Angle angle_compose(Angle outer, Angle inner) { return angle_wrap(angle_product(outer, inner)); }

static inline Angle angle_turned(Angle angle, Spin turn) {
  float size = spin_size(turn);
  if (size < 1e-18F) return angle;
  Lanes cosine, sine;
  lanes_cos_sin(splat(size / 2), &cosine, &sine);
  Vec part = vec_scale(turn, first_lane(sine) / size);
  return angle_compose((Angle){part.x, part.y, part.z, first_lane(cosine)}, angle);
}

// The shortest turn from one orientation to another.
static inline Spin angle_between(Angle from, Angle to) {
  Angle change = angle_product(to, angle_inverse(from));
  float sine = spin_size(angle_vector(change));
  float half = first_lane(lanes_atan2(splat(sine), splat(fabsf(change.w))));
  return vec_scale(angle_vector(change), (change.w < 0 ? -2 : 2) * half * inverse_or_zero(sine));
}

// A turn as it appears through a scale that may mirror.
static inline Angle angle_mirrored(Angle angle, Vec scale) {
  return (Angle){scale.y * scale.z < 0 ? -angle.x : angle.x, scale.x * scale.z < 0 ? -angle.y : angle.y,
                 scale.x * scale.y < 0 ? -angle.z : angle.z, angle.w};
}

static inline Rot rot_of(Angle angle) { return angle; }
static inline bool rot_is_identity(Rot r) { return angle_is_zero(r); }
static inline Rot rot_inverse(Rot r) { return angle_inverse(r); }
static inline bool rot_is_unit(Rot r) { return fabsf((r.x * r.x + r.y * r.y) + (r.z * r.z + r.w * r.w) - 1) < 1e-4F; }

static inline Vec rot_apply(Rot r, Vec v) {
  Vec twice = vec_scale(vec_cross(angle_vector(r), v), 2);
  return vec_add(v, vec_add(vec_scale(twice, r.w), vec_cross(angle_vector(r), twice)));
}
static inline Vec rot_undo(Rot r, Vec v) { return rot_apply(angle_inverse(r), v); }
static inline Spin spin_turned(Spin spin, Rot rotation) { return rot_apply(rotation, spin); }
// `b` as seen from `a`.
static inline Rot rot_relative(Rot a, Rot b) { return angle_product(angle_inverse(a), b); }

static inline Basis basis_of(Rot r) {
  float x = 2 * r.x, y = 2 * r.y, z = 2 * r.z;
  float xx = r.x * x, yy = r.y * y, zz = r.z * z, xy = r.x * y, xz = r.x * z, yz = r.y * z;
  float wx = r.w * x, wy = r.w * y, wz = r.w * z;
  return (Basis){{vec_xyz(1 - (yy + zz), xy + wz, xz - wy), vec_xyz(xy - wz, 1 - (xx + zz), yz + wx),
                  vec_xyz(xz + wy, yz - wx, 1 - (xx + yy))}};
}

static inline Vec basis_apply(const Basis *basis, Vec v) {
  return vec_add(vec_add(vec_scale(basis->axes[0], v.x), vec_scale(basis->axes[1], v.y)),
                 vec_scale(basis->axes[2], v.z));
}

static inline Vec basis_undo(const Basis *basis, Vec v) {
  return vec_xyz(vec_dot(basis->axes[0], v), vec_dot(basis->axes[1], v), vec_dot(basis->axes[2], v));
}

static inline float inertia_trace(Inertia a) { return a.xx + a.yy + a.zz; }

static inline Inertia inertia_add(Inertia a, Inertia b) {
  return (Inertia){a.xx + b.xx, a.yy + b.yy, a.zz + b.zz, a.xy + b.xy, a.xz + b.xz, a.yz + b.yz};
}

static inline Inertia inertia_scale(Inertia a, float factor) {
  return (Inertia){a.xx * factor, a.yy * factor, a.zz * factor, a.xy * factor, a.xz * factor, a.yz * factor};
}

static inline Inertia inertia_of_point(float mass, Vec arm) {
  float xx = arm.x * arm.x, yy = arm.y * arm.y, zz = arm.z * arm.z;
  return inertia_scale((Inertia){yy + zz, xx + zz, xx + yy, -arm.x * arm.y, -arm.x * arm.z, -arm.y * arm.z}, mass);
}

// From the second moments of a mass about its centre.
static inline Inertia inertia_of_spread(const Vec rows[DIM]) {
  float xx = rows[0].x, yy = rows[1].y, zz = rows[2].z;
  return (Inertia){yy + zz, xx + zz, xx + yy, -rows[0].y, -rows[0].z, -rows[1].z};
}

static inline Vec inertia_times(Inertia a, Vec v) {
  return vec_xyz(a.xx * v.x + a.xy * v.y + a.xz * v.z, a.xy * v.x + a.yy * v.y + a.yz * v.z,
                 a.xz * v.x + a.yz * v.y + a.zz * v.z);
}

// A body-frame inertia, or its inverse, applied to a spin in the world's frame.
static inline Spin inertia_apply(Inertia inertia, Rot rotation, Spin spin) {
  return rot_apply(rotation, inertia_times(inertia, rot_undo(rotation, spin)));
}

// The inertia tensor after a rotation: R I Rᵀ.
static inline Inertia inertia_turned(Inertia inertia, Rot rotation) {
  bool is_even =
      inertia.xx == inertia.yy && inertia.yy == inertia.zz && inertia.xy == 0 && inertia.xz == 0 && inertia.yz == 0;
  if (is_even || angle_is_zero(rotation)) return inertia;
  Basis back = basis_of(angle_inverse(rotation));
  const Vec *rows = back.axes;
  Vec x = inertia_times(inertia, rows[0]), y = inertia_times(inertia, rows[1]), z = inertia_times(inertia, rows[2]);
  return (Inertia){vec_dot(rows[0], x), vec_dot(rows[1], y), vec_dot(rows[2], z),
                   vec_dot(rows[0], y), vec_dot(rows[0], z), vec_dot(rows[1], z)};
}
