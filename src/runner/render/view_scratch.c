#include "runner/render/view_scratch.h"

#include "binding/common.h"

static const Kind SCRATCH_KIND = {"view scratch"};
static const char SCRATCH_KEY = 0;

static void scratch_out_of_memory(void *scratch) { fail(((ViewScratch *)scratch)->lua, NULL, "not enough memory"); }

static int free_scratch(lua_State *lua) {
  memory_free_all(&((ViewScratch *)check_kind(lua, 1, &SCRATCH_KIND, NULL))->memory);
  return 0;
}

ViewScratch *view_scratch(lua_State *lua) {
  lua_rawgetp(lua, LUA_REGISTRYINDEX, &SCRATCH_KEY);
  ViewScratch *scratch = lua_touserdata(lua, -1);
  lua_pop(lua, 1);
  if (!scratch) {
    define_kind(lua, &SCRATCH_KIND, (const luaL_Reg[]){{"__gc", free_scratch}, {0}}, 0);
    scratch = new_object(lua, &SCRATCH_KIND, sizeof *scratch, 0);
    scratch->memory.fail = scratch_out_of_memory;
    scratch->memory.context = scratch;
    lua_rawsetp(lua, LUA_REGISTRYINDEX, &SCRATCH_KEY);
  }
  scratch->lua = lua;
  scratch->order.count = 0;
  return scratch;
}

void sort_for_drawing(ViewScratch *scratch) {
  const Ranking *order = &scratch->order;
  int32_t sorted = 1;
  while (sorted < order->count && order->at[sorted].key >= order->at[sorted - 1].key) sorted++;
  if (sorted < order->count) ranking_sort(&scratch->memory, &scratch->order);
}

void fail_not_world(lua_State *lua, int index, int dimensions) {
  const Kind *kind = kind_of(lua, index);
  if (kind && kind->dimensions == dimensions && strcmp(kind->name, "world") == 0)
    fail(lua, NULL, "the world is closed");
  fail_expected(lua, WHERE_AT(NULL, "draw"), dimensions == 2 ? "a 2D world" : "a 3D world", index);
}

void check_view_call(lua_State *lua, ToppleError error) {
  if (error.code) fail(lua, WHERE_AT(NULL, "draw"), "%s", error.message);
}
