// A contact manifold. Each 16-byte line is gathered into SIMD lanes as one, and the offsets name those lines.
#pragma once

#include "base/memory.h"
#include "engine/collision/convex/manifold_flags.h"

enum { MAX_CONTACT_POINTS = 4 };

enum {
  MANIFOLD_SECOND = 1 << MANIFOLD_SHARED_BITS, // it has a second point, and so on
  MANIFOLD_THIRD = MANIFOLD_SECOND << 1,
  MANIFOLD_FOURTH = MANIFOLD_SECOND << 2,
  MANIFOLD_CURVED = MANIFOLD_SECOND << 3, // its points move over a cylinder as that rolls
  MANIFOLD_COUNT = MANIFOLD_SECOND | MANIFOLD_THIRD | MANIFOLD_FOURTH,
  MANIFOLD_FIRST_FREE_BIT = MANIFOLD_SHARED_BITS + 4,
};

// Up to four points of one body against a plane or a corner of another, each in its body's frame
// about its centre. So it gives exact distances in any pose, until other features come nearest.
// The points go round their patch in order, and the first two are its deepest side.
typedef struct {
  _Alignas(16) uint32_t flags;
  Id body_a, body_b;
  float friction;

  Vec normal;
  union {
    float radius_a;
    float clearance; // of an empty manifold that is kept: how far its shapes may still move
  };

  Vec anchor;
  float radius_b;

  Vec first_point;
  float max_slide; // stale once the first point has slid farther than this

  // b's rotation relative to a's when it was made, scaled so that it is stale once the change has a vector part over 1.
  Rot relative_rotation;

  float impulses[4]; // of the last substep

  Vec friction_impulse; // on b, in the world's axes
  float twist_impulse;

  float total_impulse; // along the normal, over the last step
  float sinking;       // of a fast-turning pair: the speed at which curvature closes the gap, for a base substep
  float unused[2];

  struct {
    Vec at;
    float unused;
  } more_points[3];

  Spin surface_speed;
  float rolling;

  Spin rolling_impulse;

  _Alignas(16) int32_t facet; // of a mesh, from 1; or 0
} Manifold;

enum {
  MANIFOLD_BODIES = offsetof(Manifold, flags),
  MANIFOLD_NORMAL = offsetof(Manifold, normal),
  MANIFOLD_ANCHOR = offsetof(Manifold, anchor),
  MANIFOLD_FIRST_POINT = offsetof(Manifold, first_point),
  MANIFOLD_RELATIVE_ROTATION = offsetof(Manifold, relative_rotation),
  MANIFOLD_IMPULSES = offsetof(Manifold, impulses),
  MANIFOLD_FRICTION = offsetof(Manifold, friction_impulse),
  MANIFOLD_TOTAL = offsetof(Manifold, total_impulse),
  MANIFOLD_MORE_POINTS = offsetof(Manifold, more_points),
  MANIFOLD_SURFACE = offsetof(Manifold, surface_speed),
  MANIFOLD_ROLLING = offsetof(Manifold, rolling_impulse),
};
