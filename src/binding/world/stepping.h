// Steps a world, and calls the Lua function of each event.
#pragma once

#include "binding/world/owner.h"

INTERNAL int world_step(lua_State *lua);
INTERNAL int world_advance(lua_State *lua);
INTERNAL int world_run(lua_State *lua);
