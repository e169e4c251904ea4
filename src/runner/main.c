// The runner starts Lua and hands over to `topple.runner`. That ends with an exit status, or with a table for a fresh
// Lua state to go on from: this is how a scene is reloaded or rewound with nothing left of the run before.
#include <stdio.h>
#include <stdlib.h>

#include "runner/platform/shell.h"
#include "runner/render/images/gif.h"

typedef struct {
  int count;
  char **words;
  lua_State *previous; // with its table on top
} Launch;

static void close_previous(Launch *launch) {
  if (launch->previous) lua_close(launch->previous);
  launch->previous = NULL;
}

static int run(lua_State *lua) {
  Launch *launch = lua_touserdata(lua, 1);
  state_open_libraries(lua);
  lua_getglobal(lua, "require");
  lua_pushliteral(lua, "topple.runner");
  lua_call(lua, 1, 1);
  lua_getfield(lua, -1, "main");

  lua_newtable(lua);
  for (int i = 0; i < launch->count; i++) {
    lua_pushstring(lua, launch->words[i]);
    lua_rawseti(lua, -2, i);
  }
  if (launch->previous) state_copy_value(lua, launch->previous);
  else lua_pushnil(lua);
  close_previous(launch);
  lua_call(lua, 2, 1);
  return 1;
}

// Leaves the state in `previous`. Returns whether another is to follow it.
static bool run_state(Launch *launch, int *status) {
  lua_State *lua = luaL_newstate();
  if (!lua) {
    fputs("topple: out of memory\n", stderr);
    return false;
  }
  lua_pushcfunction(lua, run);
  lua_pushlightuserdata(lua, launch);
  bool ended_well = lua_pcall(lua, 1, 1, 0) == LUA_OK;
  close_previous(launch);
  launch->previous = lua;
  if (!ended_well) fprintf(stderr, "topple: %s\n", lua_isstring(lua, -1) ? lua_tostring(lua, -1) : "unknown error");
  else if (lua_isinteger(lua, -1)) *status = (int)lua_tointeger(lua, -1);
  return ended_well && lua_istable(lua, -1);
}

// A script may call os.exit.
static void end_animation(void) {
  if (!gif_abandon()) fprintf(stderr, "topple: cannot write the animation: %s\n", SDL_GetError());
}

int main(int argc, char **argv) {
  SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1"); // the watchdog has its own
  atexit(end_animation);
  Launch launch = {argc, argv, NULL};
  int status = EXIT_FAILURE;
  while (run_state(&launch, &status)) continue;
  close_previous(&launch);
  watchdog_stop();
  window_close();
  SDL_Quit();
  return status;
}
