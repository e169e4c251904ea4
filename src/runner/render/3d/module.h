// The Lua module `topple.runner.solids.native`, which paints a 3D world's bodies into the frame.
#pragma once

#include <lua.h>

int luaopen_solids(lua_State *lua);
