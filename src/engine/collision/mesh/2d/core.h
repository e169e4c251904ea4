// A convex shape's core, turned into a mesh's axes. It is about its own centre.
#pragma once

#include "engine/collision/shapes/2d/hull.h"

typedef Rot Turn;
typedef Convex Core;

static inline Turn turn_of(Rot rotation) { return rotation; }
static inline Vec turn_apply(const Turn *turn, Vec v) { return rot_apply(*turn, v); }
static inline Vec turn_undo(const Turn *turn, Vec v) { return rot_undo(*turn, v); }

static inline bool hull_is_curved(const Hull *hull) { return (void)hull, false; }
static inline bool hull_is_symmetric(const Hull *hull) { return hull_is_ball(hull); }
static inline Rot hull_body_rotation(const Hull *hull, Rot own) { return (void)hull, own; }

static inline void core_init(Core *core, const Convex *convex) { *core = *convex; }
static inline Vec core_corner(const Core *core, int i) { return vec_sub(corner_at(core, i), core->hull->center); }

static inline int core_farthest(const Core *core, Vec direction) {
  int best = 0;
  for (int i = 1; i < core->hull->count; i++)
    best = vec_dot(vec_sub(corner_at(core, i), corner_at(core, best)), direction) > 0 ? i : best;
  return best;
}

static inline Vec core_support(const Core *core, Vec direction) {
  return core_corner(core, core_farthest(core, direction));
}
static inline float core_extent(const Core *core, Vec direction) {
  return vec_dot(core_support(core, direction), direction);
}
static inline Vec core_in_line(const Core *core, Vec normal, Vec point) { return (void)core, (void)normal, point; }

// Zero, since a 2D hull's oriented box is not aligned with its own axes.
static inline Vec hull_tight_half(const Hull *hull) { return (void)hull, vec_all(0); }
