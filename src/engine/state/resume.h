// Brings a loaded world back into motion: its hooks, its unsent events and its contacts.
#pragma once

#include "engine/dynamics/world.h"

// Returns whether the new hook has taken over from a saved one.
INTERNAL bool hook_resume(World *world, Id hook);
// If a handler saved the world before all events were sent, this re-enters that step and lists the rest in
// `events`. Returns whether it did. step_end must then follow.
INTERNAL bool step_resume(World *world, PendingEvents *events);

// Finds the contacts and loads of a world that was saved in motion, and built again without the solver's memory.
// Those of `resting` that nothing supports are left awake. A net that was saved before islands had levels
// `may_be_slack`, and is not broken by the jerk of being stiffened.
INTERNAL void world_warm_up(World *world, const Ids *resting, bool may_be_slack);
