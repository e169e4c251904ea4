// What `require "topple"` returns.
#include "base/map.h"
#include "bind/common.h"
#include "topple.h"

static const Kind CREW_KIND = {"crew"};
static const char CREW_KEY = 0;

// One for each Lua state. Its finaliser joins the threads.
typedef struct {
  const Kind *kind;
  Crew *crew;
} CrewHolder;

static int dismiss_crew(lua_State *lua) {
  CrewHolder *holder = check_kind(lua, 1, &CREW_KIND, NULL);
  if (holder->crew) crew_destroy(holder->crew);
  holder->crew = NULL;
  return 0;
}

static void hire_crew(lua_State *lua) {
  if (lua_rawgetp(lua, LUA_REGISTRYINDEX, &CREW_KEY) == LUA_TNIL) {
    define_kind(lua, &CREW_KIND, (const luaL_Reg[]){{"__gc", dismiss_crew}, {0}}, 0);
    CrewHolder *holder = new_object(lua, &CREW_KIND, sizeof *holder, 0);
    holder->crew = crew_create();
    lua_rawsetp(lua, LUA_REGISTRYINDEX, &CREW_KEY);
  }
  lua_pop(lua, 1);
}

Crew *shared_crew(lua_State *lua) {
  lua_rawgetp(lua, LUA_REGISTRYINDEX, &CREW_KEY);
  const CrewHolder *holder = lua_touserdata(lua, -1);
  lua_pop(lua, 1);
  return holder->crew;
}

uint64_t next_world_number(void) {
  static _Atomic uint64_t last;
  return ++last;
}

static void push_module(lua_State *lua, const char *name) {
  lua_getglobal(lua, "require");
  lua_pushstring(lua, name);
  lua_call(lua, 1, 1);
}

static int module_scene(lua_State *lua) {
  lua_settop(lua, 1);
  push_module(lua, "topple.scene");
  lua_getfield(lua, -1, "new");
  lua_pushvalue(lua, 1);
  lua_call(lua, 1, 1);
  return 1;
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

const char *read_path(lua_State *lua, int index, const char *verb) {
  const char *path = lua_type(lua, index) == LUA_TSTRING ? lua_tostring(lua, index) : NULL;
  if (!path || strlen(path) != lua_rawlen(lua, index)) fail_expected(lua, WHERE_AT(NULL, verb), "a path", index);
  return path;
}

int call_archivist(lua_State *lua, const char *verb, const char *module, int arguments, const char *subject) {
  lua_settop(lua, arguments);
  push_module(lua, module);
  lua_getfield(lua, -1, verb);
  for (int i = 1; i <= arguments; i++) lua_pushvalue(lua, i);
  lua_call(lua, arguments, 2);
  if (!lua_toboolean(lua, -2)) fail(lua, NULL, "cannot %s %s: %s", verb, subject, lua_tostring(lua, -1));
  lua_pop(lua, 1);
  return 1;
}

static int module_load(lua_State *lua) {
  return call_archivist(lua, "load", "topple.save.reader", 1, read_path(lua, 1, "load"));
}

static int module_decode(lua_State *lua) {
  if (lua_type(lua, 1) != LUA_TSTRING) fail_expected(lua, WHERE_AT(NULL, "decode"), "a string from world:encode", 1);
  return call_archivist(lua, "decode", "topple.save.reader", 1, "the world");
}

static int checksum(lua_State *lua) {
  size_t size;
  const char *bytes = luaL_checklstring(lua, 1, &size);
  lua_pushinteger(lua, (lua_Integer)hash_bytes(HASH_SEED, bytes, size));
  return 1;
}

static int module_properties(lua_State *lua) {
  const Kind *kind = kind_of(lua, 1);
  if (!kind || !kind->dimensions || !strstr("world part joint", kind->name))
    fail_expected(lua, WHERE_AT(NULL, "properties"), "a world, a body, a part or a joint", 1);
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
                                       {"sorted_keys", sorted_keys},
                                       {"pairs", ordered_pairs},
                                       {"unchecked_vec", unchecked_vec},
                                       {0}};
  push_insides(lua);
  luaL_setfuncs(lua, functions, 0);
  return 1;
}

int luaopen_topple(lua_State *lua) {
  static const luaL_Reg functions[] = {
      {"scene", module_scene},           {"suggest", module_suggest}, {"color", module_color},   {"type", module_type},
      {"properties", module_properties}, {"load", module_load},       {"decode", module_decode}, {0}};
  hire_crew(lua);
  luaL_newlib(lua, functions);
  lua_pushliteral(lua, TOPPLE_VERSION);
  lua_setfield(lua, -2, "version");
  open_vec(lua);
  open_quat(lua);
  open_math(lua);
  topple_open_2d(lua);
  topple_open_3d(lua);
  luaL_getsubtable(lua, LUA_REGISTRYINDEX, LUA_PRELOAD_TABLE);
  lua_pushcfunction(lua, open_module_insides);
  lua_setfield(lua, -2, "topple.insides");
  lua_pop(lua, 1);
  return 1;
}
