// Moves characters. slide.h has the pieces that this is made of.
#pragma once

#include "engine/dynamics/world.h"

// The first comes before the solver, and the second moves them after it.
INTERNAL void movers_begin(World *world);
INTERNAL void movers_step(World *world);
// Slides a body by `delta`, and fills `hits` with what it met.
INTERNAL void body_move(World *world, Id body, Vec delta, Hits *hits);
// Gives a mover the ground that it is on, without moving it.
INTERNAL void mover_stand(World *world, Id body);
