// Outlines for Lua: part:vertices, and world:draw, which hands them to a pen.
#pragma once

#include "binding/world/owner.h"

INTERNAL int part_vertices(lua_State *lua);
INTERNAL int world_draw(lua_State *lua);
