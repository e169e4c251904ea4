// What the runner's Lua gets from C. lua/topple/runner/host.d.lua describes it.
#pragma once

#include <lua.h>

void push_host(lua_State *lua);
