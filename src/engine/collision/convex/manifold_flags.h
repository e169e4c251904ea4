// The manifold flags that both dimensions share. Each dimension's manifold_record.h adds flags for its points.
#pragma once

#include "engine/math/space.h"

enum {
  MANIFOLD_CORNERS = 1 << 0,  // the normal runs from the anchor to the point
  MANIFOLD_FLIPPED = 1 << 1,  // body `a` is the contact's second
  MANIFOLD_SWEPT = 1 << 2,    // made where the shapes will meet, later in this step
  MANIFOLD_EMPTY = 1 << 3,    // the shapes are near, but have no contact points
  MANIFOLD_PASSING = 1 << 4,  // going through a one-way part
  MANIFOLD_SKIPPED = 1 << 5,  // by a presolve handler, for this step
  MANIFOLD_TOUCHING = 1 << 6, // as reported by events
  MANIFOLD_BOUNCY = 1 << 7,
  MANIFOLD_EXTRAS = 1 << 8, // it has rolling resistance or a surface speed
  MANIFOLD_SMALL = 1 << 9,  // one of its dynamic shapes is small
  MANIFOLD_MUTED = 1 << 10, // its island's strain is known, and needs no report
  MANIFOLD_IDLE = 1 << 11,  // the impact solver has dealt with it for this step
  MANIFOLD_INERT = MANIFOLD_EMPTY | MANIFOLD_PASSING | MANIFOLD_SKIPPED | MANIFOLD_IDLE,
  MANIFOLD_SHARED_BITS = 12,
};

// A contact part of the way through a step.
typedef struct {
  Rot turns[2]; // of its bodies `a` and `b`, since the step began
  Spin spin;    // of b, less a's
  Vec normal;   // as it last was
  float substep;
} Turning;
