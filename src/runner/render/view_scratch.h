// Scratch memory for reading a world through the C API. Each Lua state has one.
#pragma once

#include <lua.h>

#include "base/sort.h"

typedef struct {
  const void *kind;
  lua_State *lua;
  Memory memory;
  Ranking order;
  ARRAY(float) points;
} ViewScratch;

// It may run the collector, so it comes before the world is looked up.
ViewScratch *view_scratch(lua_State *lua);
void sort_for_drawing(ViewScratch *scratch);

// For a value at `index` that is not an open world of the wanted dimension.
_Noreturn void fail_not_world(lua_State *lua, int index, int dimensions);
void check_view_call(lua_State *lua, ToppleError error);
