// The runner starts Lua, with the module and its own Lua built in, and hands over to `topple.runner`.
#include <SDL.h>
#include <lauxlib.h>
#include <lualib.h>
#include <stdio.h>
#include <stdlib.h>

#include "app/embedded.h"
#include "app/host.h"
#include "app/display.h"
#include "app/module.h"
#include "topple.h"

static int load_embedded(lua_State *lua) {
  const Embedded *module = &EMBEDDED_MODULES[lua_tointeger(lua, lua_upvalueindex(1))];
  if (luaL_loadbufferx(lua, module->source, module->size, module->chunk, "t") != LUA_OK) return lua_error(lua);
  lua_pushstring(lua, module->name);
  lua_call(lua, 1, 1);
  return 1;
}

static void preload_modules(lua_State *lua) {
  luaL_getsubtable(lua, LUA_REGISTRYINDEX, LUA_PRELOAD_TABLE);
  lua_pushcfunction(lua, luaopen_topple);
  lua_setfield(lua, -2, "topple");
  lua_pushcfunction(lua, luaopen_topple_display);
  lua_setfield(lua, -2, "topple.runner.display");
  for (int i = 0; EMBEDDED_MODULES[i].name; i++) {
    lua_pushinteger(lua, i);
    lua_pushcclosure(lua, load_embedded, 1);
    lua_setfield(lua, -2, EMBEDDED_MODULES[i].name);
  }
  lua_pop(lua, 1);
}

// Takes argc and argv, and returns the exit status.
static int run(lua_State *lua) {
  int count = (int)lua_tointeger(lua, 1);
  char **words = lua_touserdata(lua, 2);
  luaL_openlibs(lua);
  preload_modules(lua);

  lua_getglobal(lua, "require");
  lua_pushliteral(lua, "topple.runner");
  lua_call(lua, 1, 1);
  lua_getfield(lua, -1, "main");
  push_host(lua);
  lua_newtable(lua);
  for (int i = 1; i < count; i++) {
    lua_pushstring(lua, words[i]);
    lua_rawseti(lua, -2, i);
  }
  lua_call(lua, 2, 1);
  return 1;
}

int main(int argc, char **argv) {
  lua_State *lua = luaL_newstate();
  if (!lua) {
    fputs("topple: out of memory\n", stderr);
    return EXIT_FAILURE;
  }
  lua_pushcfunction(lua, run);
  lua_pushinteger(lua, argc);
  lua_pushlightuserdata(lua, argv);
  int status = EXIT_FAILURE;
  if (lua_pcall(lua, 2, 1, 0) == LUA_OK) status = (int)lua_tointeger(lua, -1);
  else fprintf(stderr, "topple: %s\n", lua_isstring(lua, -1) ? lua_tostring(lua, -1) : "unknown error");
  lua_close(lua);
  display_close();
  SDL_Quit();
  return status;
}
