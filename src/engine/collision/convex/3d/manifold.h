// Builds a manifold from two hulls, and evaluates one in a pose.
#pragma once

#include "engine/collision/convex/3d/internal_edge.h"
#include "engine/collision/convex/contact.h"

// Keeps the manifold from being rebuilt for one step, however the bodies have moved.
static inline void manifold_hold(Manifold *manifold) {
  manifold->max_slide = FLT_MAX;
  Rot turn = manifold->relative_rotation;
  float scale = 0.5F * inverse_or_zero(sqrtf(vec_dot(angle_vector(turn), angle_vector(turn)) + square(turn.w)));
  manifold->relative_rotation = (Rot){turn.x * scale, turn.y * scale, turn.z * scale, turn.w * scale};
}

// Takes the spin of round shapes about their own axes out of a manifold. `sides` are its bodies `a` and `b`, as the
// step began.
INTERNAL void manifold_roll(Manifold *manifold, const ContactSide sides[2], const Turning *turning);

// Whether either hull is a cylinder that touches with its rim, and not with its side or its cap.
INTERNAL bool manifold_is_on_rim(const Manifold *manifold, const Hull *a, const Hull *b);
// Makes the solver treat its points as fixed in their bodies, even if they are on a curve.
static inline void manifold_fix_points(Manifold *manifold) { manifold->flags &= ~(uint32_t)MANIFOLD_CURVED; }

static inline void manifold_forget_impulses(Manifold *manifold) {
  memset(manifold->impulses, 0, sizeof manifold->impulses);
  manifold->friction_impulse = manifold->rolling_impulse = vec_all(0);
  manifold->twist_impulse = 0;
}

static inline int32_t manifold_facet(const Manifold *manifold) { return manifold->facet; }

// The impulse along its normal in the last substep, scaled to the world's own substep.
static inline float manifold_load(const Manifold *manifold) {
  return (manifold->impulses[0] + manifold->impulses[1]) + (manifold->impulses[2] + manifold->impulses[3]);
}
