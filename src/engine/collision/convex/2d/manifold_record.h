// A contact manifold. Each 16-byte line is gathered into SIMD lanes as one, and the offsets name those lines.
#pragma once

#include "base/memory.h"
#include "engine/collision/convex/manifold_flags.h"

enum { MAX_CONTACT_POINTS = 2 };

enum {
  MANIFOLD_PAIR = 1 << MANIFOLD_SHARED_BITS, // it has two points
  MANIFOLD_COUNT = MANIFOLD_PAIR,
  MANIFOLD_FIRST_FREE_BIT = MANIFOLD_SHARED_BITS + 1,
};

// Up to two points of one body against a plane or a corner of another, each in its body's frame
// about its centre. So it gives exact distances in any pose, until other features come nearest.
typedef struct {
  Vec normal, anchor;

  Vec points[2];

  union {
    float radius_a;
    float clearance; // of an empty manifold that is kept: how far its shapes may still move
  };
  float radius_b;
  float angle;    // of b to a when it was made
  float per_turn; // stale once the change in that angle, times this, is over 1

  float max_slide; // stale once the first point has slid farther than this
  uint32_t flags;
  Id body_a, body_b;

  float impulses[2], friction_impulse; // of the last substep
  float total_impulse;                 // along the normal, over the last step

  float friction, surface_speed, rolling, rolling_impulse;
} Manifold;

enum {
  MANIFOLD_PLANE = offsetof(Manifold, normal),
  MANIFOLD_POINTS = offsetof(Manifold, points),
  MANIFOLD_RADII = offsetof(Manifold, radius_a),
  MANIFOLD_BODIES = offsetof(Manifold, max_slide),
  MANIFOLD_IMPULSES = offsetof(Manifold, impulses),
  MANIFOLD_MATERIAL = offsetof(Manifold, friction),
};
