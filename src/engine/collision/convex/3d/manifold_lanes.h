// Reads manifolds in given poses, at the width of the including file.
#pragma once

#include "engine/math/3d/vectors.h"

// Everything is in the world's axes.
typedef struct {
  Vecs normal, between; // `between` is from a's centre to b's
  Vecs anchor;          // from a's centre
  Vecs point;           // the first, from b's centre
  Lanes height;         // of that above the anchor
  Vecs slide;           // and along the face, since the manifold was made
} WorldManifolds;

LANES_INLINE WorldManifolds read_manifolds(Vecs normal, Vecs anchor, Vecs point, Mask corners, Vecs between,
                                           Quads rotation_a, Quads rotation_b) {
  WorldManifolds posed = {vecs_rotate(rotation_a, normal), between, vecs_rotate(rotation_a, anchor),
                          vecs_rotate(rotation_b, point)};
  Vecs apart = vecs_add(vecs_sub(between, posed.anchor), posed.point);
  if (any(corners)) {
    Lanes inverse_length = lanes_inverse_or_zero(vecs_length(apart));
    posed.normal = vecs_choose(corners & positive(inverse_length), vecs_scale(apart, inverse_length), posed.normal);
  }
  posed.height = vecs_dot(posed.normal, apart);
  posed.slide = vecs_along(apart, posed.normal, -posed.height);
  return posed;
}
