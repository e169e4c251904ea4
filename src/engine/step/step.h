// A step, in the pieces between which the host gets its events.
#pragma once

#include "engine/dynamics/world.h"

INTERNAL void step_begin(World *world, double dt);
INTERNAL void step_collide(World *world);
INTERNAL void step_solve(World *world, PendingEvents *events);
INTERNAL void step_end(World *world);
