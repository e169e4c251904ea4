// The world's properties and methods.
#pragma once

#include "binding/world/property.h"

INTERNAL const Class *world_class(void);
INTERNAL void open_worlds(lua_State *lua);
// The constructor.
INTERNAL int new_world(lua_State *lua);
