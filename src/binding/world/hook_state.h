// Tables that a hook's function keeps its state in, which a restore brings back with the hook.
#pragma once

#include "binding/world/owner.h"

INTERNAL int keep_hook_state(lua_State *lua);
// `list` is the snapshot's, and the world is at index 1.
INTERNAL void save_hook_states(lua_State *lua, int list);
INTERNAL void restore_hook_states(lua_State *lua, int list);
