// One triangle of a mesh.
#pragma once

#include "engine/collision/mesh/facet.h"
#include "engine/math/3d/space.h"

// Zero if it has no area.
static inline Vec facet_normal(const Facet *triangle) {
  const Vec *at = triangle->corners;
  return vec_unit(vec_cross(vec_sub(at[1], at[0]), vec_sub(at[2], at[0])));
}

// The edge that begins at a corner.
static inline Vec facet_edge(const Facet *triangle, int corner) {
  return vec_sub(triangle->corners[corner == 2 ? 0 : corner + 1], triangle->corners[corner]);
}

// Its least altitude.
static inline float facet_width(const Facet *triangle) {
  Vec first = facet_edge(triangle, 0), second = facet_edge(triangle, 1), third = facet_edge(triangle, 2);
  float longest = max_of(vec_dot(first, first), max_of(vec_dot(second, second), vec_dot(third, third)));
  return vec_length(vec_cross(first, second)) * inverse_or_zero(sqrtf(longest));
}

// How far inside its outline a point is, seen along its normal, about which it must run anticlockwise.
static inline float facet_margin(const Facet *triangle, Vec normal, Vec point) {
  float least = FLT_MAX;
#pragma GCC unroll 3
  for (int i = 0; i < 3; i++) {
    Vec edge = facet_edge(triangle, i);
    least = min_of(least, vec_dot(vec_cross(normal, edge), vec_sub(point, triangle->corners[i])) / vec_length(edge));
  }
  return least;
}

// Whether that margin is at least `least`. It needs no square root.
LANES_INLINE bool facet_covers(const Facet *triangle, Vec normal, Vec point, float least) {
  float limit = least * fabsf(least);
#pragma GCC unroll 3
  for (int i = 0; i < 3; i++) {
    Vec edge = facet_edge(triangle, i);
    float inside = vec_dot(vec_cross(normal, edge), vec_sub(point, triangle->corners[i]));
    if (inside * fabsf(inside) < limit * vec_dot(edge, edge)) return false;
  }
  return true;
}

// The vector from its nearest point to `point`. The normal is as for the margin.
LANES_INLINE Vec facet_offset(const Facet *triangle, Vec normal, Vec point) {
  Vec best = vec_scale(normal, vec_dot(normal, vec_sub(point, triangle->corners[0])));
  float least = FLT_MAX;
#pragma GCC unroll 3
  for (int i = 0; i < 3; i++) {
    Vec edge = facet_edge(triangle, i), away = vec_sub(point, triangle->corners[i]);
    if (vec_dot(vec_cross(normal, edge), away) >= 0) continue;
    float per_square = 1 / vec_dot(edge, edge), share = vec_dot(away, edge) * per_square;
    away = vec_along(away, edge, -clamp_to(share, 0, 1));
    // Rounding in the fraction along a long edge would tilt the offset towards that edge.
    if (share > 0 && share < 1) away = vec_along(away, edge, -vec_dot(away, edge) * per_square);
    if (vec_dot(away, away) >= least) continue;
    least = vec_dot(away, away);
    best = away;
  }
  return best;
}
