// A snapshot holds the engine's state, the world's handles, the state of its hooks, and its list of maps.
#pragma once

#include "binding/world/owner.h"

INTERNAL void open_snapshots(lua_State *lua);
INTERNAL int world_snapshot(lua_State *lua);
INTERNAL int world_restore(lua_State *lua);

// The tables of handles. `list` is the snapshot's, and the world is at index 1.
INTERNAL void prepare_handle_pages(lua_State *lua);
// Returns false if a finaliser used the world meanwhile: then it must be called again.
INTERNAL bool save_handles(const Self *self, int list);
// While the world still has its own edition and state.
INTERNAL void restore_handles(const Self *self, int list);

INTERNAL int get_maps(lua_State *lua);
INTERNAL int set_maps(lua_State *lua);

// The tables that hooks' functions keep their state in.
INTERNAL int keep_hook_state(lua_State *lua);
INTERNAL void save_hook_states(lua_State *lua, int list);
INTERNAL void restore_hook_states(lua_State *lua, int list);
