// What movers work with during a step.
#pragma once

#include "engine/dynamics/types.h"

// A convex piece that a moving body might meet, in its own body's frame. One shape may give several.
typedef struct {
  Id shape;
  int32_t facet; // of a mesh, from 1; or 0
  Hull hull;
} Obstacle;

typedef ARRAY(Obstacle) Obstacles;

// How a mover was given to the solver.
typedef struct {
  Vec origin;
  float gravity_scale, drag, max_speed; // its own, to be put back
  Vec velocity, acceleration;           // what it would do there if nothing acted on it
  Vec load;                             // the direction in which it is expected to be pushed or pulled
  Vec allowed_move;                     // what static geometry leaves of a unit move in that direction
  float inverse_mass_scale;             // of its inverse mass that the solver sees
} Coupling;

// One mover's step.
typedef struct {
  Id body;
  Vec before, velocity;     // its own, at the start and at the end
  Vec delta;                // the move that it is to try
  Vec ridden, ground_shift; // how far its ground has carried it so far, and had itself moved by then
  Motion standing;          // the forces written in Lua
  bool was_grounded;
  bool is_pushable; // to dynamic bodies and joints
  Coupling coupling;
} MoverStep;
