// A facet of a mesh: a triangle in 3D, and a segment of a chain in 2D.
#pragma once

#include "engine/math/space.h"

typedef struct {
  Vec corners[DIM];
} Facet;

static inline Vec facet_middle(const Facet *facet) {
  Vec sum = facet->corners[0];
  for (int i = 1; i < DIM; i++) sum = vec_add(sum, facet->corners[i]);
  return vec_scale(sum, 1.0F / DIM);
}

static inline Box facet_bounds(const Facet *facet) {
  Box bounds = box_at(facet->corners[0]);
  for (int i = 1; i < DIM; i++) bounds = box_union(bounds, box_at(facet->corners[i]));
  return bounds;
}

// How far it extends along a direction, from the origin.
static inline float facet_extent(const Facet *facet, Vec direction) {
  float extent = vec_dot(facet->corners[0], direction);
#pragma GCC unroll 2
  for (int i = 1; i < DIM; i++) extent = max_of(extent, vec_dot(facet->corners[i], direction));
  return extent;
}

// Flips its normal.
static inline void facet_reverse(Facet *facet) {
  Vec last = facet->corners[DIM - 1];
  facet->corners[DIM - 1] = facet->corners[DIM - 2];
  facet->corners[DIM - 2] = last;
}
