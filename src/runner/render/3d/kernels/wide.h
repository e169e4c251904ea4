// Vectors, one in each lane.
#pragma once

#include "base/lanes.h"
#include "runner/render/3d/kernels.h"

typedef struct {
  Lanes x, y, z;
} Wide;

enum { BLOCK_HEIGHT = LANES / BLOCK_WIDTH };

LANES_INLINE Ints lane_numbers(void) {
  static const int32_t NUMBERS[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
  return as_ints(load_lanes(NUMBERS));
}

LANES_INLINE Mask differs(Ints a, int32_t b) { return has_bits(a ^ b, -1); }
LANES_INLINE Ints choose_ints(Mask mask, int32_t yes, Ints no) {
  return as_ints(choose(mask, as_lanes(yes + (Ints){0}), as_lanes(no)));
}
LANES_INLINE int32_t first_of(Mask mask, Ints ints) { return ints[__builtin_ctz(mask_bits(mask))]; }

LANES_INLINE Wide wide(vec3s v) { return (Wide){splat(v.x), splat(v.y), splat(v.z)}; }
LANES_INLINE Wide wide_sub(Wide a, Wide b) { return (Wide){a.x - b.x, a.y - b.y, a.z - b.z}; }
LANES_INLINE Wide wide_mul(Wide a, Wide b) { return (Wide){a.x * b.x, a.y * b.y, a.z * b.z}; }
LANES_INLINE Wide wide_scale(Wide a, Lanes s) { return (Wide){a.x * s, a.y * s, a.z * s}; }
LANES_INLINE Lanes wide_dot(Wide a, Wide b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
LANES_INLINE Wide wide_add_scaled(Wide a, Wide b, Lanes s) {
  return (Wide){a.x + b.x * s, a.y + b.y * s, a.z + b.z * s};
}
LANES_INLINE Wide wide_mix(Wide a, Wide b, Lanes share) { return wide_add_scaled(a, wide_sub(b, a), share); }

LANES_INLINE Lanes lanes_clamp(Lanes a, float low, float high) {
  return lanes_min(lanes_max(a, splat(low)), splat(high));
}
LANES_INLINE Lanes lanes_root(Lanes a) { return lanes_sqrt(lanes_max(a, splat(0))); }
LANES_INLINE Ints lanes_truncate(Lanes a) { return __builtin_convertvector(a, Ints); }
