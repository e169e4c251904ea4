// A mover's size, settings and ground state. engine/character moves it.
#pragma once

#include "engine/dynamics/world.h"

// The direction against its gravity, or zero if it has none.
INTERNAL Vec mover_up(const World *world, Id body);
// How far its solid shapes extend from its origin.
INTERNAL float mover_extent(const World *world, Id body, Vec direction);
INTERNAL float mover_snap(World *world, Id body);
INTERNAL float mover_push_force(World *world, Id body);
INTERNAL GroundState *mover_ground_state(World *world, Id body);

// The velocity in the world of a point of a body, which for a mover includes its ground's.
INTERNAL Vec ride_velocity_at(const World *world, Id body, Vec point);
