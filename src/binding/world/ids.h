// Finds parts and joints by their `id`. A world that never asks has no index to keep up.
#pragma once

#include "binding/world/owner.h"

INTERNAL int world_get(lua_State *lua);

// `table` is the object's table of handles.
INTERNAL void id_index_add(Owner *owner, int table, int64_t public_id, int32_t slot);
INTERNAL void id_index_remove(Owner *owner, int64_t public_id);
// The next world:get builds it again.
INTERNAL void id_index_clear(Owner *owner);
