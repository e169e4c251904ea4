// Ray casts, shape casts and overlap queries.
#pragma once

#include "binding/world/owner.h"

INTERNAL void open_queries(lua_State *lua);
INTERNAL int world_raycast(lua_State *lua);
INTERNAL int world_raycast_all(lua_State *lua);
INTERNAL int world_shapecast(lua_State *lua);
INTERNAL int world_query(lua_State *lua);
