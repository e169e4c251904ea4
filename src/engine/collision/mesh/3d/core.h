// A convex shape's core, turned into a mesh's axes.
#pragma once

#include "engine/collision/shapes/3d/core.h"

typedef Basis Turn;

static inline Turn turn_of(Rot rotation) { return basis_of(rotation); }
static inline Vec turn_apply(const Turn *turn, Vec v) { return basis_apply(turn, v); }
static inline Vec turn_undo(const Turn *turn, Vec v) { return basis_undo(turn, v); }

// Whether contact points move over its surface as it rolls.
static inline bool hull_is_curved(const Hull *hull) { return hull->kind == HULL_CYLINDER; }
static inline bool hull_is_symmetric(const Hull *hull) { return hull->kind <= HULL_BOX; }

// The half extents of a box that fits its core tightly, in its own axes; or zero.
static inline Vec hull_tight_half(const Hull *hull) { return hull->kind <= HULL_BOX ? hull->half : vec_all(0); }

// The rotation of the hull's body, given that of its own axes.
static inline Rot hull_body_rotation(const Hull *hull, Rot own) {
  return hull_has_own_axes(hull) ? angle_product(own, angle_inverse(hull->rotation)) : own;
}
