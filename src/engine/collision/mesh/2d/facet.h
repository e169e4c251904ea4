// One link of a chain.
#pragma once

#include "engine/collision/mesh/facet.h"
#include "engine/math/2d/space.h"

static inline Vec facet_edge(const Facet *link) { return vec_sub(link->corners[1], link->corners[0]); }
// Zero if it has no length.
static inline Vec facet_normal(const Facet *link) { return vec_unit(vec_perp(facet_edge(link))); }
static inline float facet_width(const Facet *link) { return vec_length(facet_edge(link)); }

// How far inside its ends a point's projection is; negative outside.
static inline float facet_margin(const Facet *link, Vec normal, Vec point) {
  return min_of(vec_cross(vec_sub(point, link->corners[0]), normal),
                vec_cross(vec_sub(link->corners[1], point), normal));
}

// The vector from its nearest point to `point`. `normal` is the link's own.
static inline Vec facet_offset(const Facet *link, Vec normal, Vec point) {
  Vec from_start = vec_sub(point, link->corners[0]), from_end = vec_sub(point, link->corners[1]);
  if (vec_cross(from_start, normal) < 0) return from_start;
  return vec_cross(from_end, normal) > 0 ? from_end : vec_scale(normal, vec_dot(normal, from_start));
}

static inline bool facet_covers(const Facet *link, Vec normal, Vec point, float least) {
  return facet_margin(link, normal, point) >= least;
}
