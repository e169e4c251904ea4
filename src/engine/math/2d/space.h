// Vectors, rotations and inertia in 2D. cglm does the plain arithmetic. Its trigonometry is libm's, whose results vary
// by platform, so rotations come from base/lanes.h.
#pragma once

#include <cglm/struct/vec2.h>

#include "base/lanes.h"
#include "base/linkage.h"

enum { DIM = 2, ANGLE_SIZE = 1, SPIN_SIZE = 1 }; // how many floats make a Vec, an Angle and a Spin

typedef vec2s Vec;
typedef float Angle;   // an orientation, as users give it
typedef float Spin;    // angular velocity, torque, or a small turn
typedef float Inertia; // also its inverse

// An orientation, ready to apply.
typedef struct {
  float cos, sin;
} Rot;

typedef struct {
  Vec origin;
  Rot rotation;
} Frame;

#define ANGLE_ZERO 0.0F
#define SPIN_ZERO 0.0F
#define INERTIA_ZERO 0.0F
#define FRAME_IDENTITY ((Frame){.rotation = {1, 0}})

static inline Vec vec_xy(float x, float y) { return (Vec){{x, y}}; }
static inline Vec vec_all(float value) { return vec_xy(value, value); }
static inline Vec vec_add(Vec a, Vec b) { return glms_vec2_add(a, b); }
static inline Vec vec_sub(Vec a, Vec b) { return glms_vec2_sub(a, b); }
static inline Vec vec_mul(Vec a, Vec b) { return glms_vec2_mul(a, b); }
static inline Vec vec_div(Vec a, Vec b) { return glms_vec2_div(a, b); }
static inline Vec vec_scale(Vec v, float factor) { return glms_vec2_scale(v, factor); }
static inline Vec vec_neg(Vec v) { return glms_vec2_negate(v); }
static inline float vec_dot(Vec a, Vec b) { return glms_vec2_dot(a, b); }
static inline Spin vec_cross(Vec a, Vec b) { return glms_vec2_cross(a, b); }
static inline Vec vec_min(Vec a, Vec b) { return vec_xy(min_of(a.x, b.x), min_of(a.y, b.y)); }
static inline Vec vec_max(Vec a, Vec b) { return vec_xy(max_of(a.x, b.x), max_of(a.y, b.y)); }
// A quarter turn from +x towards +y.
static inline Vec vec_perp(Vec v) { return vec_xy(-v.y, v.x); }
// The unit vectors perpendicular to a unit vector.
static inline void vec_tangents(Vec unit, Vec tangents[1]) { tangents[0] = vec_perp(unit); }

static inline Spin spin_add(Spin a, Spin b) { return a + b; }
static inline Spin spin_scale(Spin spin, float factor) { return spin * factor; }
static inline float spin_dot(Spin a, Spin b) { return a * b; }
static inline float spin_size(Spin spin) { return fabsf(spin); }
// The velocity that a spin gives to the end of an arm.
static inline Vec spin_cross(Spin spin, Vec arm) { return vec_scale(vec_perp(arm), spin); }

static inline Angle angle_wrap(Angle angle) {
  return fabsf(angle) <= PI_F ? angle : first_lane(lanes_wrap_angle(splat(angle)));
}
static inline Angle angle_turned(Angle angle, Spin turn) { return angle_wrap(angle + turn); }
static inline Angle angle_compose(Angle outer, Angle inner) { return angle_wrap(outer + inner); }
static inline Angle angle_inverse(Angle angle) { return -angle; }
// The shortest turn from one orientation to another.
static inline Spin angle_between(Angle from, Angle to) { return angle_wrap(to - from); }
static inline bool angle_is_zero(Angle angle) { return angle == 0; }
// A turn as it appears through a scale that may mirror.
static inline Angle angle_mirrored(Angle angle, Vec scale) { return scale.x * scale.y < 0 ? -angle : angle; }

static inline Rot rot_of(Angle angle) {
  Lanes cosine = splat(1), sine = splat(0);
  if (angle != 0) lanes_cos_sin(splat(angle), &cosine, &sine);
  return (Rot){first_lane(cosine), first_lane(sine)};
}

static inline bool rot_is_identity(Rot r) { return r.sin == 0 && r.cos > 0; }
static inline Rot rot_inverse(Rot r) { return (Rot){r.cos, -r.sin}; }
static inline bool rot_is_unit(Rot r) { return fabsf(r.cos * r.cos + r.sin * r.sin - 1) < 1e-4F; }
static inline Vec rot_apply(Rot r, Vec v) { return vec_xy(r.cos * v.x - r.sin * v.y, r.sin * v.x + r.cos * v.y); }
static inline Vec rot_undo(Rot r, Vec v) { return vec_xy(r.cos * v.x + r.sin * v.y, r.cos * v.y - r.sin * v.x); }
// `b` as seen from `a`.
static inline Rot rot_relative(Rot a, Rot b) {
  return (Rot){a.cos * b.cos + a.sin * b.sin, a.cos * b.sin - a.sin * b.cos};
}

static inline Spin spin_turned(Spin spin, Rot rotation) {
  (void)rotation;
  return spin;
}

static inline float inertia_trace(Inertia inertia) { return inertia; }
static inline Inertia inertia_add(Inertia a, Inertia b) { return a + b; }
static inline Inertia inertia_scale(Inertia inertia, float factor) { return inertia * factor; }
static inline Inertia inertia_of_point(float mass, Vec arm) { return mass * vec_dot(arm, arm); }
// From the second moments of a mass about its centre.
static inline Inertia inertia_of_spread(const Vec rows[DIM]) { return rows[0].x + rows[1].y; }
static inline Inertia inertia_inverse(Inertia inertia) { return inverse_or_zero(inertia); }

// A body-frame inertia, or its inverse, applied to a spin in the world's frame.
static inline Spin inertia_apply(Inertia inertia, Rot rotation, Spin spin) {
  (void)rotation;
  return inertia * spin;
}
