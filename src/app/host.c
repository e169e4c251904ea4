#include "app/host.h"

#include <lauxlib.h>

#include "app/bodies.h"
#include "app/display.h"
#include "app/embedded.h"
#include "topple.h"

static const char DISPLAY[] = "topple.Display";

enum { FEW_COORDINATES = 128 };

typedef struct {
  Display display;
  View view;
} Handle;

static Handle *check_handle(lua_State *lua) {
  Handle *handle = luaL_checkudata(lua, 1, DISPLAY);
  if (!handle->display.canvas.renderer) luaL_error(lua, "the display is closed");
  return handle;
}

static SDL_Color check_color(lua_State *lua, int first) {
  float channels[4];
  for (int i = 0; i < 4; i++) channels[i] = (float)luaL_checknumber(lua, first + i);
  return paint_color(channels);
}

// Arguments 2 and 3: flat points and a radius. Points that do not fit in `few` go on top of the Lua stack.
static Figure check_figure(lua_State *lua, float few[FEW_COORDINATES]) {
  luaL_checktype(lua, 2, LUA_TTABLE);
  float radius = (float)luaL_checknumber(lua, 3);
  size_t length = lua_rawlen(lua, 2);
  luaL_argcheck(lua, length >= 2 && length % 2 == 0 && length <= SDL_MAX_SINT32, 2, "expected pairs of coordinates");
  float *points = length <= FEW_COORDINATES ? few : lua_newuserdatauv(lua, length * sizeof *points, 0);
  for (size_t i = 0; i < length; i++) {
    lua_rawgeti(lua, 2, (lua_Integer)i + 1);
    points[i] = (float)lua_tonumber(lua, -1);
    lua_pop(lua, 1);
  }
  return (Figure){points, (int)(length / 2), radius};
}

static int push_sdl_failure(lua_State *lua) {
  luaL_pushfail(lua);
  lua_pushstring(lua, SDL_GetError());
  return 2;
}

static int begin_frame(lua_State *lua) {
  Display *display = &check_handle(lua)->display;
  display_begin(display, check_color(lua, 2));
  lua_pushnumber(lua, display->canvas.width / display->canvas.density);
  lua_pushnumber(lua, display->canvas.height / display->canvas.density);
  return 2;
}

static int look(lua_State *lua) {
  Handle *handle = check_handle(lua);
  double density = handle->display.canvas.density;
  handle->view = (View){{luaL_checknumber(lua, 2), luaL_checknumber(lua, 3)},
                        {luaL_checknumber(lua, 4) * density, luaL_checknumber(lua, 5) * density}};
  return 0;
}

static int bodies(lua_State *lua) {
  Handle *handle = check_handle(lua);
  paint_bodies(&handle->display.canvas, &handle->view, lua, 2, (float)luaL_checknumber(lua, 3));
  return 0;
}

static int fill(lua_State *lua) {
  Handle *handle = check_handle(lua);
  Edge edge = lua_toboolean(lua, 4) ? EDGE_SEAMLESS : EDGE_PLAIN;
  SDL_Color color = check_color(lua, 5);
  float few[FEW_COORDINATES];
  paint_fill(&handle->display.canvas, &handle->view, check_figure(lua, few), color, edge);
  return 0;
}

static int stroke(lua_State *lua) {
  Handle *handle = check_handle(lua);
  double width = luaL_checknumber(lua, 4);
  SDL_Color color = check_color(lua, 5);
  float few[FEW_COORDINATES];
  paint_stroke(&handle->display.canvas, &handle->view, check_figure(lua, few), color, width);
  return 0;
}

static int save(lua_State *lua) {
  Handle *handle = check_handle(lua);
  if (!display_save(&handle->display, luaL_checkstring(lua, 2))) return push_sdl_failure(lua);
  lua_pushboolean(lua, true);
  return 1;
}

static int present(lua_State *lua) {
  display_present(&check_handle(lua)->display);
  return 0;
}

static int set_title(lua_State *lua) {
  Handle *handle = check_handle(lua);
  SDL_SetWindowTitle(handle->display.window, luaL_checkstring(lua, 2));
  return 0;
}

static int close_display(lua_State *lua) {
  Handle *handle = luaL_checkudata(lua, 1, DISPLAY);
  display_close(&handle->display);
  return 0;
}

static int open_display(lua_State *lua, bool (*open)(Display *, int, int)) {
  int width = (int)luaL_checkinteger(lua, 1), height = (int)luaL_checkinteger(lua, 2);
  Handle *handle = lua_newuserdatauv(lua, sizeof *handle, 0);
  SDL_zerop(handle);
  luaL_setmetatable(lua, DISPLAY);
  return open(&handle->display, width, height) ? 1 : push_sdl_failure(lua);
}

static int open_window(lua_State *lua) { return open_display(lua, display_open_window); }

static int open_picture(lua_State *lua) { return open_display(lua, display_open_picture); }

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
  lua_pushnumber(lua, display_seconds());
  return 1;
}

static void register_display(lua_State *lua) {
  static const luaL_Reg methods[] = {
      {"begin", begin_frame},     {"look", look},          {"bodies", bodies},   {"fill", fill},
      {"stroke", stroke},         {"save", save},          {"present", present}, {"set_title", set_title},
      {"__close", close_display}, {"__gc", close_display}, {NULL, NULL},
  };
  luaL_newmetatable(lua, DISPLAY);
  luaL_setfuncs(lua, methods, 0);
  lua_pushvalue(lua, -1);
  lua_setfield(lua, -2, "__index");
  lua_pop(lua, 1);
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
      {"open_picture", open_picture},
      {"next_event", next_event},
      {"seconds", seconds},
      {NULL, NULL},
  };
  register_display(lua);
  lua_newtable(lua);
  luaL_setfuncs(lua, functions, 0);
  lua_pushliteral(lua, TOPPLE_VERSION);
  lua_setfield(lua, -2, "version");
  push_demos(lua);
  lua_setfield(lua, -2, "demos");
}
