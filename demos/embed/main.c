// A host with its own SDL2 loop and its own Lua state. It runs a script, steps the world that the script
// returns, passes clicks on to it, and draws it through world:draw.
#include <SDL.h>
#include <lauxlib.h>
#include <lualib.h>
#include <math.h>
#include <topple.h>

enum { WIDTH = 640, HEIGHT = 480, PIXELS_PER_METRE = 40, CIRCLE_SIDES = 32 };

static SDL_Window *window;
static SDL_Renderer *renderer;

// The origin is in the middle of the window, and +y points up.
static void draw_line(double x1, double y1, double x2, double y2) {
  SDL_RenderDrawLineF(renderer, WIDTH / 2.0 + x1 * PIXELS_PER_METRE, HEIGHT / 2.0 - y1 * PIXELS_PER_METRE,
                      WIDTH / 2.0 + x2 * PIXELS_PER_METRE, HEIGHT / 2.0 - y2 * PIXELS_PER_METRE);
}

static SDL_FPoint to_point(lua_State *lua, int index) {
  index = lua_absindex(lua, index);
  lua_getfield(lua, index, "x");
  lua_getfield(lua, index, "y");
  SDL_FPoint point = {lua_tonumber(lua, -2), lua_tonumber(lua, -1)};
  lua_pop(lua, 2);
  return point;
}

// A pen's last argument is the style. topple.color turns any way of writing a colour into four numbers.
static void use_style(lua_State *lua) {
  int style = lua_gettop(lua);
  lua_getfield(lua, lua_upvalueindex(1), "color");
  if (lua_getfield(lua, style, "color") == LUA_TNIL) {
    lua_pop(lua, 1);
    lua_pushliteral(lua, "white");
  }
  lua_call(lua, 1, 3);
  SDL_SetRenderDrawColor(renderer, lround(255 * lua_tonumber(lua, -3)), lround(255 * lua_tonumber(lua, -2)),
                         lround(255 * lua_tonumber(lua, -1)), SDL_ALPHA_OPAQUE);
}

static int pen_line(lua_State *lua) {
  use_style(lua);
  SDL_FPoint from = to_point(lua, 2), to = to_point(lua, 3);
  draw_line(from.x, from.y, to.x, to.y);
  return 0;
}

static int pen_polygon(lua_State *lua) {
  use_style(lua);
  for (lua_Integer i = 1, count = luaL_len(lua, 2); i <= count; i++) {
    lua_geti(lua, 2, i);
    lua_geti(lua, 2, i % count + 1);
    SDL_FPoint from = to_point(lua, -2), to = to_point(lua, -1);
    draw_line(from.x, from.y, to.x, to.y);
    lua_pop(lua, 2);
  }
  return 0;
}

static int pen_circle(lua_State *lua) {
  use_style(lua);
  SDL_FPoint center = to_point(lua, 2);
  double radius = luaL_checknumber(lua, 3), turn = 2 * M_PI / CIRCLE_SIDES;
  for (int i = 0; i < CIRCLE_SIDES; i++) {
    draw_line(center.x + radius * cos(i * turn), center.y + radius * sin(i * turn),
              center.x + radius * cos((i + 1) * turn), center.y + radius * sin((i + 1) * turn));
  }
  return 0;
}

// The function that this host gives to its scripts.
static int set_title(lua_State *lua) {
  SDL_SetWindowTitle(window, luaL_checkstring(lua, 1));
  return 0;
}

// Where `play` keeps things on its stack.
enum { SCRIPT_PATH = 1, TOPPLE, PEN, WORLD, ON_CLICK };

static void call_world(lua_State *lua, const char *method) {
  lua_getfield(lua, WORLD, method);
  lua_pushvalue(lua, WORLD);
  lua_rotate(lua, -3, 2); // its one argument was on top
  lua_call(lua, 2, 0);
}

// Returns whether to go on.
static int handle_events(lua_State *lua) {
  for (SDL_Event event; SDL_PollEvent(&event);) {
    if (event.type == SDL_QUIT || (event.type == SDL_KEYDOWN && event.key.keysym.sym == SDLK_ESCAPE)) return 0;
    if (event.type != SDL_MOUSEBUTTONDOWN || lua_isnil(lua, ON_CLICK)) continue;
    lua_pushvalue(lua, ON_CLICK);
    lua_pushnumber(lua, (event.button.x - WIDTH / 2.0) / PIXELS_PER_METRE);
    lua_pushnumber(lua, (HEIGHT / 2.0 - event.button.y) / PIXELS_PER_METRE);
    lua_call(lua, 2, 0);
  }
  return 1;
}

// All of this runs under one lua_pcall, so an error anywhere comes back to main.
static int play(lua_State *lua) {
  static const luaL_Reg pen[] = {{"line", pen_line}, {"polygon", pen_polygon}, {"circle", pen_circle}, {NULL, NULL}};
  luaL_openlibs(lua);
  lua_register(lua, "set_title", set_title);

  // topple.forces and the other modules written in Lua are files, in the folder that pkg-config calls luadir.
  lua_getglobal(lua, "package");
  lua_pushliteral(lua, TOPPLE_LUA_DIR "/?.lua;" TOPPLE_LUA_DIR "/?/init.lua");
  lua_setfield(lua, -2, "path");
  lua_pop(lua, 1);

  luaL_requiref(lua, "topple", luaopen_topple, 0);
  luaL_newlibtable(lua, pen);
  lua_pushvalue(lua, TOPPLE);
  luaL_setfuncs(lua, pen, 1);

  if (luaL_loadfile(lua, lua_tostring(lua, SCRIPT_PATH)) != LUA_OK) return lua_error(lua);
  lua_call(lua, 0, 2);
  if (!lua_isuserdata(lua, WORLD)) return luaL_error(lua, "the script should return a world");

  for (Uint64 before = SDL_GetTicks64(), now; handle_events(lua); before = now) {
    now = SDL_GetTicks64();
    lua_pushnumber(lua, (now - before) / 1000.0);
    call_world(lua, "advance");
    SDL_SetRenderDrawColor(renderer, 32, 36, 48, SDL_ALPHA_OPAQUE);
    SDL_RenderClear(renderer);
    lua_pushvalue(lua, PEN);
    call_world(lua, "draw");
    SDL_RenderPresent(renderer);
    SDL_Delay(10);
  }
  return 0;
}

int main(int argc, char **argv) {
  if (argc != 2) {
    (void)fprintf(stderr, "usage: %s SCRIPT\n", argv[0]);
    return 2;
  }
  if (SDL_Init(SDL_INIT_VIDEO) != 0 || SDL_CreateWindowAndRenderer(WIDTH, HEIGHT, 0, &window, &renderer) != 0) {
    (void)fprintf(stderr, "cannot open a window: %s\n", SDL_GetError());
    return 1;
  }
  lua_State *lua = luaL_newstate();
  if (!lua) return 1;
  lua_pushcfunction(lua, play);
  lua_pushstring(lua, argv[1]);
  int status = lua_pcall(lua, 1, 0, 0);
  if (status != LUA_OK) (void)fprintf(stderr, "%s\n", luaL_tolstring(lua, -1, NULL));
  lua_close(lua); // frees every world, and joins Topple's threads
  SDL_DestroyRenderer(renderer);
  SDL_DestroyWindow(window);
  SDL_Quit();
  return status != LUA_OK;
}
