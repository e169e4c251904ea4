// Reads manifolds in given poses, at the width of the including file.
#pragma once

#include "base/gather.h"

typedef struct {
  Lanes x, y;
} Vecs;

LANES_INLINE Vecs vecs_add(Vecs a, Vecs b) { return (Vecs){a.x + b.x, a.y + b.y}; }
LANES_INLINE Vecs vecs_sub(Vecs a, Vecs b) { return (Vecs){a.x - b.x, a.y - b.y}; }
LANES_INLINE Vecs vecs_scale(Vecs v, Lanes factor) { return (Vecs){v.x * factor, v.y * factor}; }
LANES_INLINE Lanes vecs_dot(Vecs a, Vecs b) { return a.x * b.x + a.y * b.y; }
LANES_INLINE Lanes vecs_cross(Vecs a, Vecs b) { return a.x * b.y - a.y * b.x; }
LANES_INLINE Vecs vecs_choose(Mask mask, Vecs yes, Vecs no) {
  return (Vecs){choose(mask, yes.x, no.x), choose(mask, yes.y, no.y)};
}
LANES_INLINE Vecs first_half(Quads quads) { return (Vecs){quads.x, quads.y}; }
LANES_INLINE Vecs second_half(Quads quads) { return (Vecs){quads.z, quads.w}; }
// `rotation` is a cosine and a sine.
LANES_INLINE Vecs vecs_rotate(Vecs rotation, Vecs v) {
  return (Vecs){rotation.x * v.x - rotation.y * v.y, rotation.y * v.x + rotation.x * v.y};
}

// Everything is in the world's axes.
typedef struct {
  Vecs normal, between; // `between` is from a's centre to b's
  Vecs anchor;          // from a's centre
  Vecs points[2];       // from b's centre
  Lanes gaps[2];
  Lanes slide; // of the first point along the face, since the manifold was made
} WorldManifolds;

// A pose is a centre and a rotation.
LANES_INLINE WorldManifolds read_manifolds(Quads plane, Quads points, Lanes radii, Mask corners, Quads pose_a,
                                           Quads pose_b) {
  WorldManifolds posed;
  posed.between = vecs_sub(first_half(pose_b), first_half(pose_a));
  posed.normal = vecs_rotate(second_half(pose_a), first_half(plane));
  posed.anchor = vecs_rotate(second_half(pose_a), second_half(plane));
  posed.points[0] = vecs_rotate(second_half(pose_b), first_half(points));
  posed.points[1] = vecs_rotate(second_half(pose_b), second_half(points));
  Vecs to_b = vecs_sub(posed.between, posed.anchor), first = vecs_add(to_b, posed.points[0]);
  posed.slide = vecs_cross(posed.normal, first);
  if (any(corners)) {
    Lanes inverse_length = lanes_inverse_or_zero(lanes_sqrt(vecs_dot(first, first)));
    posed.normal = vecs_choose(corners & positive(inverse_length), vecs_scale(first, inverse_length), posed.normal);
  }
  posed.gaps[0] = vecs_dot(posed.normal, first) - radii;
  posed.gaps[1] = vecs_dot(posed.normal, vecs_add(to_b, posed.points[1])) - radii;
  return posed;
}
