// Vectors, quaternions and tensors in lanes, at the width of the including file.
#pragma once

#include "base/gather.h"

typedef struct {
  Lanes x, y, z;
} Vecs;

typedef struct {
  Lanes xx, yy, zz, xy, xz, yz;
} Tensors;

typedef struct {
  Vecs axes[3];
} Bases;

LANES_INLINE Vecs vecs_splat(float x, float y, float z) { return (Vecs){splat(x), splat(y), splat(z)}; }
LANES_INLINE Vecs vecs_zero(void) { return vecs_splat(0, 0, 0); }
LANES_INLINE Vecs vecs_in(Quads quads) { return (Vecs){quads.x, quads.y, quads.z}; }
LANES_INLINE Quads vecs_with(Vecs v, Lanes w) { return (Quads){v.x, v.y, v.z, w}; }
LANES_INLINE Vecs vecs_add(Vecs a, Vecs b) { return (Vecs){a.x + b.x, a.y + b.y, a.z + b.z}; }
LANES_INLINE Vecs vecs_sub(Vecs a, Vecs b) { return (Vecs){a.x - b.x, a.y - b.y, a.z - b.z}; }
LANES_INLINE Vecs vecs_scale(Vecs v, Lanes factor) { return (Vecs){v.x * factor, v.y * factor, v.z * factor}; }
LANES_INLINE Vecs vecs_along(Vecs from, Vecs direction, Lanes distance) {
  return vecs_add(from, vecs_scale(direction, distance));
}
LANES_INLINE Lanes vecs_dot(Vecs a, Vecs b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
LANES_INLINE Lanes vecs_length(Vecs v) { return lanes_sqrt(vecs_dot(v, v)); }
// An upper bound on the length that needs no square root.
LANES_INLINE Lanes vecs_l1_norm(Vecs v) { return lanes_abs(v.x) + lanes_abs(v.y) + lanes_abs(v.z); }
LANES_INLINE Vecs vecs_cross(Vecs a, Vecs b) {
  return (Vecs){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
LANES_INLINE Vecs vecs_choose(Mask mask, Vecs yes, Vecs no) {
  return (Vecs){choose(mask, yes.x, no.x), choose(mask, yes.y, no.y), choose(mask, yes.z, no.z)};
}
LANES_INLINE Vecs vecs_only(Mask mask, Vecs v) { return vecs_choose(mask, v, vecs_zero()); }
LANES_INLINE Vecs vecs_within(Vecs v, Lanes limit) {
  return (Vecs){lanes_within(v.x, limit), lanes_within(v.y, limit), lanes_within(v.z, limit)};
}

// Shortened to a length, if it is longer.
LANES_INLINE Vecs vecs_limit(Vecs v, Lanes length) {
  Lanes squared = vecs_dot(v, v);
  Mask over = less(length * length, squared);
  if (!any(over)) return v;
  return vecs_scale(v, choose(over, length * lanes_inverse_or_zero(lanes_sqrt(squared)), splat(1)));
}

LANES_INLINE Vecs vecs_rotate(Quads rotation, Vecs v) {
  Vecs once = vecs_cross(vecs_in(rotation), v), twice = vecs_add(once, once);
  return vecs_add(v, vecs_add(vecs_scale(twice, rotation.w), vecs_cross(vecs_in(rotation), twice)));
}

LANES_INLINE Quads rotations_inverse(Quads q) { return (Quads){-q.x, -q.y, -q.z, q.w}; }

LANES_INLINE Quads rotations_product(Quads a, Quads b) {
  Vecs part = vecs_add(vecs_along(vecs_scale(vecs_in(b), a.w), vecs_in(a), b.w), vecs_cross(vecs_in(a), vecs_in(b)));
  return vecs_with(part, a.w * b.w - vecs_dot(vecs_in(a), vecs_in(b)));
}

LANES_INLINE Quads rotations_choose(Mask mask, Quads yes, Quads no) {
  return vecs_with(vecs_choose(mask, vecs_in(yes), vecs_in(no)), choose(mask, yes.w, no.w));
}

// For a quaternion that is of unit length but for rounding.
LANES_INLINE Quads rotations_renormalized(Quads q) {
  Lanes factor = 1.5F - 0.5F * (vecs_dot(vecs_in(q), vecs_in(q)) + q.w * q.w);
  return vecs_with(vecs_scale(vecs_in(q), factor), q.w * factor);
}

// The quaternion of a rotation vector. Most rotations are small, and need only a short series.
LANES_INLINE Quads rotations_of_turn(Vecs turn) {
  Lanes squared = vecs_dot(turn, turn);
  Lanes factor = 0.5F + squared * (-1.0F / 48 + squared * (1.0F / 3840));
  Lanes cosine = 1.0F + squared * (-1.0F / 8 + squared * (1.0F / 384));
  Mask large = less(splat(0.09F), squared);
  if (any(large)) {
    Lanes size = lanes_sqrt(squared), large_cosine, sine;
    lanes_cos_sin(0.5F * size, &large_cosine, &sine);
    factor = choose(large, sine * lanes_inverse_or_zero(size), factor);
    cosine = choose(large, large_cosine, cosine);
  }
  return vecs_with(vecs_scale(turn, factor), cosine);
}

LANES_INLINE Bases bases_of(Quads r) {
  Lanes x = r.x + r.x, y = r.y + r.y, z = r.z + r.z;
  Lanes xx = r.x * x, yy = r.y * y, zz = r.z * z, xy = r.x * y, xz = r.x * z, yz = r.y * z;
  Lanes wx = r.w * x, wy = r.w * y, wz = r.w * z;
  return (Bases){{{1.0F - (yy + zz), xy + wz, xz - wy},
                  {xy - wz, 1.0F - (xx + zz), yz + wx},
                  {xz + wy, yz - wx, 1.0F - (xx + yy)}}};
}

LANES_INLINE Vecs bases_apply(const Bases *bases, Vecs v) {
  return vecs_along(vecs_along(vecs_scale(bases->axes[0], v.x), bases->axes[1], v.y), bases->axes[2], v.z);
}

LANES_INLINE Vecs bases_undo(const Bases *bases, Vecs v) {
  return (Vecs){vecs_dot(bases->axes[0], v), vecs_dot(bases->axes[1], v), vecs_dot(bases->axes[2], v)};
}

LANES_INLINE Vecs tensors_times(const Tensors *a, Vecs v) {
  return (Vecs){a->xx * v.x + a->xy * v.y + a->xz * v.z, a->xy * v.x + a->yy * v.y + a->yz * v.z,
                a->xz * v.x + a->yz * v.y + a->zz * v.z};
}

// From the last two floats of one line, and all of the next.
LANES_INLINE Tensors tensors_in(Quads first, Quads second) {
  return (Tensors){first.z, first.w, second.x, second.y, second.z, second.w};
}

LANES_INLINE Tensors turn_tensors(const Tensors *own, Quads rotation) {
  Bases back = bases_of(rotations_inverse(rotation));
  const Vecs *rows = back.axes;
  Vecs x = tensors_times(own, rows[0]), y = tensors_times(own, rows[1]), z = tensors_times(own, rows[2]);
  return (Tensors){vecs_dot(rows[0], x), vecs_dot(rows[1], y), vecs_dot(rows[2], z),
                   vecs_dot(rows[0], y), vecs_dot(rows[0], z), vecs_dot(rows[1], z)};
}

LANES_INLINE Vecs vecs_at(const Lanes *three) { return (Vecs){three[0], three[1], three[2]}; }
LANES_INLINE void set_three(Lanes *three, Vecs v) {
  three[0] = v.x;
  three[1] = v.y;
  three[2] = v.z;
}

LANES_INLINE Vecs world_axis(int k) { return vecs_splat(k == 0, k == 1, k == 2); }

// Some unit vector across a unit vector (Duff and others, "Building an orthonormal basis, revisited").
LANES_INLINE Vecs tangent_of(Vecs normal) {
  Lanes sign = choose(less(normal.z, splat(0)), splat(-1), splat(1)), factor = -normal.x / (sign + normal.z);
  return (Vecs){1.0F + sign * normal.x * factor, sign * normal.y * factor, -sign * normal.x};
}
