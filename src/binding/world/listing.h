// Shows Lua the property tables: for inspectors, and for saving.
#pragma once

#include "binding/world/property.h"

// Each takes a world, a part or a joint. The second lists the names of what a saved world must hold of it.
INTERNAL int list_properties(lua_State *lua);
INTERNAL int list_own_fields(lua_State *lua);
// Pushes a table from each property's name to its type's.
INTERNAL void push_field_types(lua_State *lua, const Class *class);
