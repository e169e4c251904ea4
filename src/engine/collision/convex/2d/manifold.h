// Builds a manifold from two hulls, and evaluates one in a pose.
#pragma once

#include "engine/collision/convex/2d/internal_edge.h"
#include "engine/collision/convex/contact.h"

// Keeps the manifold from being rebuilt for one step, however the bodies have moved.
static inline void manifold_hold(Manifold *manifold) {
  manifold->max_slide = FLT_MAX;
  manifold->per_turn = 0;
}

// Only 3D manifolds have points on a curve.
static inline bool manifold_is_on_rim(const Manifold *manifold, const Hull *a, const Hull *b) {
  return (void)manifold, (void)a, (void)b, false;
}
static inline void manifold_fix_points(Manifold *manifold) { (void)manifold; }
static inline void manifold_roll(Manifold *manifold, const ContactSide sides[2], const Turning *turning) {
  (void)manifold, (void)sides, (void)turning;
}

static inline void manifold_forget_impulses(Manifold *manifold) {
  manifold->impulses[0] = manifold->impulses[1] = manifold->friction_impulse = manifold->rolling_impulse = 0;
}

static inline int32_t manifold_facet(const Manifold *manifold) { return (void)manifold, 0; }

// The impulse along its normal in the last substep, scaled to the world's own substep.
static inline float manifold_load(const Manifold *manifold) { return manifold->impulses[0] + manifold->impulses[1]; }
