// A snapshot holds the engine's state, the world's handles, and the state of its hooks.
#pragma once

#include "binding/world/owner.h"

INTERNAL void open_snapshots(lua_State *lua);
INTERNAL int world_snapshot(lua_State *lua);
INTERNAL int world_restore(lua_State *lua);
