// Moving one body through the world by sweeps, outside the solver.
#pragma once

#include "sim/sim.h"

// Something that a body ran into, or was pushed out of.
typedef struct {
  Id shape, other;
  Vec normal; // out of the obstacle
  Vec point;
  float time, depth;
  bool is_ground;
} Bump;

// A move under way. It changes nothing in the world, so a copy can try a way and be thrown out.
typedef struct {
  World *world;
  Id body;
  Id unseen; // a body that it goes through
  bool statics_only;
  Vec origin;
  Vec up;         // zero if nothing is ground
  float min_rise; // the least that ground's normal rises
  float step_height;
  float progress, travelled; // the shares done of the whole move, and of the last cast
  int count;
  Bump bumps[MAX_BUMPS];
} Slide;

INTERNAL Slide slide_begin(World *world, Id body);
// Pushes the body out of what it overlaps. Returns false if it could not get free.
INTERNAL bool slide_free(Slide *slide);
// Is carried ahead of the kinematic bodies that would have gone through it in this step. Returns false if
// it could not keep ahead.
INTERNAL bool slide_give_way(Slide *slide);
// The normal of the ground under a bump, which at an edge is not the bump's own.
INTERNAL Vec slide_ground_normal(const Slide *slide, const Bump *bump);
// Goes straight until something is in the way. Returns that, or NULL.
INTERNAL const Bump *slide_cast(Slide *slide, Vec delta);
// Goes as far as it can, along what it meets. On its feet, it keeps its pace up slopes and climbs steps.
INTERNAL void slide_along(Slide *slide, Vec delta, bool on_foot);
// Whether a move or a velocity, as it was before either bump, heads into the corner between two static parts. If that
// is blunt, sliding off one wall and then the other would lead out of it again.
INTERNAL bool slide_is_cornered(const Slide *slide, const Bump *earlier, const Bump *last, Vec wish);
// What is left of a velocity or a move that runs into a surface.
INTERNAL Vec slide_deflect(const Slide *slide, const Bump *bump, Vec v, bool on_foot);
