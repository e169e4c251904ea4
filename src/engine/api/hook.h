// The fields of hooks.
#pragma once

#include "engine/api/entry.h"

// The first is for fields that are not stored as they are read. The second takes a checked value.
INTERNAL ToppleValue get_hook_field(ToppleWorld *self, Id hook, ToppleField field);
INTERNAL ToppleError set_hook_field(ToppleWorld *self, Id hook, ToppleField field, const ToppleValue *value);
