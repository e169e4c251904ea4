// The part of the module `topple` that is written in C.
#include "binding/common.h"

static const Kind POOL_KIND = {"thread pool"};
static const char POOL_KEY = 0;

// One for each Lua state. Its finaliser joins the threads.
typedef struct {
  Object object;
  ToppleJobSystem jobs;
} PoolHolder;

static int destroy_pool(lua_State *lua) {
  topple_thread_pool_destroy(&((PoolHolder *)check_kind(lua, 1, &POOL_KIND, NULL))->jobs);
  return 0;
}

// Without the memory for it, worlds use one thread.
static void create_pool(lua_State *lua) {
  if (lua_rawgetp(lua, LUA_REGISTRYINDEX, &POOL_KEY) == LUA_TNIL) {
    define_kind(lua, &POOL_KIND, (const luaL_Reg[]){{"__gc", destroy_pool}, {0}}, 0);
    PoolHolder *holder = new_object(lua, &POOL_KIND, sizeof *holder, 0);
    topple_thread_pool_create(&holder->jobs);
    lua_rawsetp(lua, LUA_REGISTRYINDEX, &POOL_KEY);
  }
  lua_pop(lua, 1);
}

const ToppleJobSystem *shared_jobs(lua_State *lua) {
  lua_rawgetp(lua, LUA_REGISTRYINDEX, &POOL_KEY);
  const PoolHolder *holder = lua_touserdata(lua, -1);
  lua_pop(lua, 1);
  return &holder->jobs;
}

uint64_t next_world_number(void) {
  static _Atomic uint64_t last;
  return ++last;
}

static int module_suggest(lua_State *lua) {
  const Where *where = WHERE_AT(NULL, "suggest");
  lua_Integer count = read_list(lua, 2, where, "a list of names");
  if (lua_type(lua, 1) != LUA_TSTRING) return 0;
  lua_newtable(lua);
  for (lua_Integer i = 1; i <= count; i++) {
    if (lua_rawgeti(lua, 2, i) != LUA_TSTRING) fail_expected(lua, WHERE_INDEX(where, i), "a name", -1);
    lua_pushboolean(lua, true);
    lua_rawset(lua, -3);
  }
  push_nearest(lua, lua_tostring(lua, 1), -1);
  return 1;
}

static int module_color(lua_State *lua) {
  float rgba[4];
  read_color(lua, 1, WHERE_AT(NULL, "color"), rgba);
  for (int i = 0; i < 4; i++) lua_pushnumber(lua, rgba[i]);
  return 4;
}

// A kind's `__topple` is its name, or a function that tells it.
static int module_type(lua_State *lua) {
  lua_settop(lua, 1);
  int type = lua_type(lua, 1) == LUA_TUSERDATA ? luaL_getmetafield(lua, 1, "__topple") : LUA_TNIL;
  if (type == LUA_TNIL) lua_pushnil(lua);
  if (type == LUA_TFUNCTION) {
    lua_pushvalue(lua, 1);
    lua_call(lua, 1, 1);
  }
  return 1;
}

void push_insides(lua_State *lua) {
  static const char KEY = 0;
  if (lua_rawgetp(lua, LUA_REGISTRYINDEX, &KEY) != LUA_TNIL) return;
  lua_pop(lua, 1);
  lua_newtable(lua);
  lua_pushvalue(lua, -1);
  lua_rawsetp(lua, LUA_REGISTRYINDEX, &KEY);
}

static int module_properties(lua_State *lua) {
  const Kind *kind = kind_of(lua, 1);
  if (!kind || !kind->dimensions || !strstr("world part joint liquid", kind->name))
    fail_expected(lua, WHERE_AT(NULL, "properties"), "a world, a body, a part, a joint or a liquid", 1);
  push_insides(lua);
  lua_rawgeti(lua, -1, kind->dimensions);
  lua_getfield(lua, -1, "properties");
  return lua_tocfunction(lua, -1)(lua);
}

// Arithmetic can leave numbers in a vector that its constructor refuses.
static int unchecked_vec(lua_State *lua) {
  double numbers[3];
  int size = lua_gettop(lua) > 2 ? 3 : 2;
  for (int i = 0; i < size; i++) numbers[i] = luaL_checknumber(lua, i + 1);
  push_numbers_as_vec(lua, numbers, size);
  return 1;
}

// The module's own Lua code gets its insides with `require "topple.insides"`.
static int open_module_insides(lua_State *lua) {
  static const luaL_Reg functions[] = {{"checksum", checksum},
                                       {"pack_integer", pack_integer},
                                       {"unpack_integer", unpack_integer},
                                       {"sorted_keys", sorted_keys},
                                       {"pairs", ordered_pairs},
                                       {"unchecked_vec", unchecked_vec},
                                       {0}};
  push_insides(lua);
  luaL_setfuncs(lua, functions, 0);
  return 1;
}

void open_binding(lua_State *lua, const luaL_Reg *more_methods) {
  static const luaL_Reg functions[] = {{"suggest", module_suggest},
                                       {"color", module_color},
                                       {"type", module_type},
                                       {"properties", module_properties},
                                       {0}};
  create_pool(lua);
  luaL_newlib(lua, functions);
  lua_pushliteral(lua, TOPPLE_VERSION);
  lua_setfield(lua, -2, "version");
  open_vec(lua);
  open_quat(lua);
  open_math(lua);
  topple2_open(lua, more_methods);
  topple3_open(lua, more_methods);
  open_geometry(lua);
  luaL_getsubtable(lua, LUA_REGISTRYINDEX, LUA_PRELOAD_TABLE);
  lua_pushcfunction(lua, open_module_insides);
  lua_setfield(lua, -2, "topple.insides");
  lua_pop(lua, 1);
}
