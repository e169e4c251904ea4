// Access to a manifold's points and relative rotation, for the code that builds one.
#pragma once

#include "engine/collision/convex/3d/manifold_record.h"

static inline int point_count(uint32_t flags) {
  return 1 + !!(flags & MANIFOLD_SECOND) + !!(flags & MANIFOLD_THIRD) + !!(flags & MANIFOLD_FOURTH);
}

static inline uint32_t flags_of_count(int count) { return MANIFOLD_SECOND * ((1U << (count - 1)) - 1); }

static inline Vec *point_at(Manifold *manifold, int i) {
  return i ? &manifold->more_points[i - 1].at : &manifold->first_point;
}

static inline void manifold_set_rotation(Manifold *manifold, Rot turn, float per_turn) {
  manifold->relative_rotation = (Rot){turn.x * per_turn, turn.y * per_turn, turn.z * per_turn, turn.w * per_turn};
}
