// What lua/topple/save/ needs of a world beyond the manual. Its format.lua says what each function takes.
#pragma once

#include "binding/world/owner.h"

// Each adds its functions to the table on top of the stack.
INTERNAL void add_saving_functions(lua_State *lua);
INTERNAL void add_frame_functions(lua_State *lua);
INTERNAL void add_removed_functions(lua_State *lua);
INTERNAL void add_memory_functions(lua_State *lua);

INTERNAL int64_t read_count_field(lua_State *lua, int index, const Where *where, ToppleField field);
