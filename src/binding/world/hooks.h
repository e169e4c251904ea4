// Adds handlers, timers and forces, and is their handles.
#pragma once

#include "binding/world/owner.h"

INTERNAL void open_hooks(lua_State *lua);

// These serve a world or a part.
INTERNAL int add_handler(lua_State *lua);
INTERNAL int add_timer_once(lua_State *lua);
INTERNAL int add_timer_repeating(lua_State *lua);

INTERNAL int world_add_force(lua_State *lua);
INTERNAL int world_add_field(lua_State *lua);
