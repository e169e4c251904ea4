// Sleep. An island is found by a search when it is needed, and is not stored.
#pragma once

#include "engine/dynamics/world.h"

#define SLEEP_AFTER 0.5F // seconds of stillness

// These add a body to the awake bodies or to the movers, and remove it.
INTERNAL void body_activate(World *world, Id body);
INTERNAL void body_deactivate(World *world, Id body);
// These give and take only the solver slot, which a mover has only while the solver needs it.
INTERNAL void body_take_slot(World *world, Id body);
INTERNAL void body_release_slot(World *world, Id body);
INTERNAL void body_wake(World *world, Id body);
// Also wakes what is on or joined to a body that does not sleep itself.
INTERNAL void body_wake_with_neighbours(World *world, Id body);
INTERNAL void body_put_to_sleep(World *world, Id body);
INTERNAL void islands_sleep(World *world);
