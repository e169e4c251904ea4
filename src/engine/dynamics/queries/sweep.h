// Time of impact: when two moving shapes meet.
#pragma once

#include "engine/dynamics/world.h"

// A hull on a body that moves and turns steadily, from time 0 to time 1.
typedef struct {
  const Hull *hull;
  Pose start;
  Vec local_center, shift;
  Spin turn;
  float reach;
} Path;

// How a shape is about to move, or how it moved in this step.
INTERNAL Path path_ahead(const World *world, const Shape *shape);
INTERNAL Path path_behind(const World *world, const Shape *shape);
// The fraction of this step at which a body's path bent, or 1; and a straight stretch of that path.
INTERNAL float path_bend(const World *world, Id body);
INTERNAL Path path_between(const World *world, const Shape *shape, float from, float to);
// How far along that path a body had moved by some fraction of the step.
INTERNAL Vec path_shift_by(const World *world, Id body, float time);
INTERNAL Path path_still(const World *world, const Shape *shape);
INTERNAL Path path_straight(const Hull *hull, Pose start, Vec local_center, Vec shift);
INTERNAL Pose path_pose(const Path *path, float time);
// Whether a long shape turns so far by `time` that the solver's linear model is wrong for its tips.
INTERNAL bool path_spins_fast(const Path *path, float time);
// The time from which it does, or 1.
INTERNAL float path_fast_spin_time(const Path *path);
// A box that, as it moves by `delta`, holds the other path's shape as the first path's body sees it at time 0.
INTERNAL Box path_seen_from(const Heap *heap, const Path *viewer, const Path *other, Vec *delta);
INTERNAL Convex path_convex(const Heap *heap, const Path *path, float time);

// The second path's movement as the first sees it, and a bound on what turning adds to that.
typedef struct {
  Vec shift;
  float spin;
} Approach;

INTERNAL Approach paths_approach(const Path *a, const Path *b);

typedef struct {
  float distance, tolerance; // they meet at this distance, or up to `tolerance` more
  float slack;               // a hit may be missed if they could get no more than this much nearer after it
  float time;
  bool skips_point;
  Gap gap; // at that time; the caller gives the one at time 0
} Sweep;

INTERNAL bool sweep_paths(const Heap *heap, const Path *a, const Path *b, Sweep *sweep);
// A sweep, from time 0, that finds a true overlap, so that shapes that only graze do not meet.
INTERNAL Sweep sweep_for_overlap(const World *world, const Path *a, const Path *b);
// The same, but its gap has no point.
INTERNAL Sweep sweep_for_time(const World *world, const Path *a, const Path *b);
