// Checks the engine's invariants, for tests.
#pragma once

#include "engine/dynamics/world.h"

// Returns the first of the engine's invariants that does not hold, or NULL.
INTERNAL const char *world_audit(World *world);
// One invariant: each pair that may meet, and whose paired boxes overlap, has one candidate or else a contact.
INTERNAL const char *audit_pairs(World *world);
