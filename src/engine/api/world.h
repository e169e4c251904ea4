// The fields of worlds.
#pragma once

#include "engine/api/entry.h"

// The first is for fields that are not stored as they are read. The second takes a checked value.
INTERNAL ToppleValue get_world_field(ToppleWorld *self, ToppleField field);
INTERNAL ToppleError set_world_field(ToppleWorld *self, ToppleField field, const ToppleValue *value);
INTERNAL bool world_has_own_bounds(const World *world);
