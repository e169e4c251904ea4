// Collision filtering: layers, groups, ignored parts and joints.
#pragma once

#include "engine/dynamics/world.h"

// These read the blob of an `ignore`. The second iterates over its live parts: start `index` at 0; it ends with 0.
INTERNAL Layers layers_in_ignore(const World *world, Blob ignored);
INTERNAL Id ignored_next_part(const World *world, Blob ignored, size_t *index);
INTERNAL bool part_is_ignored(const World *world, Blob ignored, Id part);

// Whether two shapes may collide. The second also checks the joints between their bodies.
INTERNAL bool shapes_pass_filters(const World *world, const Shape *a, const Shape *b);
INTERNAL bool shapes_may_meet(const World *world, const Shape *a, const Shape *b);

INTERNAL bool joints_forbid_contact(const World *world, Id body_a, Id body_b);

static inline bool ignores(const World *world, const Shape *a, const Shape *b) {
  return (a->flags & SHAPE_IGNORES) && part_is_ignored(world, part_at(world, a->part)->def.traits.ignore, b->part);
}

static inline bool filters_allow(const World *world, const Shape *a, const Shape *b) {
  if (a->body == b->body || !(a->collides_with & b->layers) || !(b->collides_with & a->layers)) return false;
  if ((a->flags & b->flags & (SHAPE_STATIC | SHAPE_ENABLED)) != SHAPE_ENABLED) return false;
  if (a->group && a->group == b->group) return false;
  return !((a->flags | b->flags) & SHAPE_IGNORES) || !(ignores(world, a, b) || ignores(world, b, a));
}
