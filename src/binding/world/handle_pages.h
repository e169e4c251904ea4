// A snapshot's copy of the tables of handles. `list` is the snapshot's, and the world is at index 1.
#pragma once

#include "binding/world/owner.h"

INTERNAL void prepare_handle_pages(lua_State *lua);
// Returns false if a finaliser used the world meanwhile: then it must be called again.
INTERNAL bool save_handles(const Self *self, int list);
// While the world still has its own edition and state.
INTERNAL void restore_handles(const Self *self, int list);
