// What the guard against static parts and the guard against moving bodies share.
#pragma once

#include "sim/sim.h"

#define CORE_SHARE 0.6F // of the largest ball that fits in a shape: the one that is swept

// A straight stretch of a body's way, as it is seen by walls that stand where they ended the step.
typedef struct {
  Id body, host; // the walls are the host's shapes, or with no host the static ones
  Pose start, end;
  Spin turn;
} Leg;

// Holds all of a body, all along its way.
static inline Box body_travel(const BodyState *state) {
  return box_grown(box_swept(box_at(state->center), vec_neg(state->move.linear)), state->extent);
}

// guard.c

// The body's whole way.
INTERNAL Leg leg_against_scenery(const World *world, Id body);
// Safe on any worker.
INTERNAL Stop leg_find_stop(World *world, const Leg *leg, int worker);
// Ends a leg at a stop, or before it, where every shape's centre is still on its own side of the walls.
INTERNAL Leg leg_cut(World *world, Leg leg, float time);
// Ends the body's step where a leg ends. `turn` is how far that has turned it in all.
INTERNAL void guard_stop_body(World *world, const Leg *leg, Spin turn, Stop stop);

// enclosure.c

// Replaces `found` with the host's shapes that may overlap a box, and perhaps some shapes of other bodies.
INTERNAL void host_collect(World *world, Id host, Box box, Ids *found);
INTERNAL void enclosures_guard(World *world);
