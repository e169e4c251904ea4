#include "app/host.h"

#include <lauxlib.h>

#include "app/display.h"
#include "app/embedded.h"
#include "topple.h"

static SDL_Window *window;

static int open_window(lua_State *lua) {
  int width = (int)luaL_checkinteger(lua, 1), height = (int)luaL_checkinteger(lua, 2);
  SDL_SetError("there is no display");
  if ((SDL_getenv("DISPLAY") || SDL_getenv("WAYLAND_DISPLAY") || SDL_getenv("SDL_VIDEODRIVER")) && !SDL_Init(SDL_INIT_VIDEO))
    window = SDL_CreateWindow("Topple", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, width, height,
                              SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI);
  lua_pushboolean(lua, window && display_attach(window));
  lua_pushstring(lua, SDL_GetError());
  return 2;
}

static int set_title(lua_State *lua) {
  SDL_SetWindowTitle(window, luaL_checkstring(lua, 1));
  return 0;
}

static int next_event(lua_State *lua) {
  for (SDL_Event event; SDL_PollEvent(&event);) {
    if (event.type == SDL_QUIT) {
      lua_pushliteral(lua, "quit");
      return 1;
    }
    if ((event.type == SDL_KEYDOWN || event.type == SDL_KEYUP) && !event.key.repeat) {
      lua_pushliteral(lua, "key");
      lua_pushstring(lua, SDL_GetScancodeName(event.key.keysym.scancode));
      lua_pushboolean(lua, event.type == SDL_KEYDOWN);
      return 3;
    }
  }
  return 0;
}

static int seconds(lua_State *lua) {
  lua_pushnumber(lua, (double)SDL_GetPerformanceCounter() / (double)SDL_GetPerformanceFrequency());
  return 1;
}

static void push_demos(lua_State *lua) {
  lua_newtable(lua);
  for (const Embedded *demo = EMBEDDED_DEMOS; demo->name; demo++) {
    lua_pushlstring(lua, demo->source, demo->size);
    lua_setfield(lua, -2, demo->name);
  }
}

void push_host(lua_State *lua) {
  static const luaL_Reg functions[] = {
      {"open_window", open_window},
      {"set_title", set_title},
      {"next_event", next_event},
      {"seconds", seconds},
      {NULL, NULL},
  };
  lua_newtable(lua);
  luaL_setfuncs(lua, functions, 0);
  lua_pushliteral(lua, TOPPLE_VERSION);
  lua_setfield(lua, -2, "version");
  push_demos(lua);
  lua_setfield(lua, -2, "demos");
}
