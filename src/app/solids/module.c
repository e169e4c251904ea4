#include "app/solids/module.h"

#include <lauxlib.h>

#include "app/display.h"
#include "app/solids/material.h"
#include "app/solids/render.h"

static const float RIM_WIDTH = 0.8F, OUTLINE_WIDTH = 1.1F; // window pixels on each side of an edge

// The display of a dense screen gets no more than this, stretched.
static const double MOST_WINDOW_PIXELS = 2560 * 1440;

typedef struct {
  Memory memory;
  Stage stage;
  Renderer renderer;
  Crew *crew;
  Styling styling;
  lua_State *lua; // of the call in progress
} Painter;

enum { WORLD = 1, VIEW, BLEND, OUTLINES, SLEEP, SELECTED };

static vec3s vec_at(const float *numbers) { return (vec3s){{numbers[0], numbers[1], numbers[2]}}; }

static void add_solid(void *context, const HostSolid *solid) {
  Painter *painter = context;
  Material material;
  if (!material_of(solid, painter->styling, &material)) return;
  if (solid->kind == HOST_POLYHEDRON) {
    Polyhedron polyhedron = {
        (const vec3s *)solid->points, solid->count, solid->corners, solid->ends, solid->face_count, solid->radius};
    stage_add_polyhedron(&painter->stage, &polyhedron, &material);
    return;
  }
  Rod rod = rod_between(vec_at(solid->points), vec_at(solid->points + 3), solid->radius, vec_at(solid->y_axis));
  rod.has_flat_ends = solid->kind == HOST_CYLINDER;
  stage_add_rod(&painter->stage, rod, vec_at(solid->x_axis), &material);
}

static float number_field(lua_State *lua, int index, const char *name) {
  lua_getfield(lua, index, name);
  float number = (float)lua_tonumber(lua, -1);
  lua_pop(lua, 1);
  if (!isfinite(number)) luaL_error(lua, "the view's %s is not finite", name);
  return number;
}

static vec3s vec_field(lua_State *lua, int index, const char *name) {
  lua_getfield(lua, index, name);
  vec3s vector = {{number_field(lua, -1, "x"), number_field(lua, -1, "y"), number_field(lua, -1, "z")}};
  lua_pop(lua, 1);
  return vector;
}

static Viewpoint check_viewpoint(lua_State *lua) {
  luaL_checktype(lua, VIEW, LUA_TTABLE);
  return (Viewpoint){.eye = vec_field(lua, VIEW, "eye"),
                     .forward = vec_field(lua, VIEW, "forward"),
                     .up = vec_field(lua, VIEW, "up"),
                     .focus = number_field(lua, VIEW, "distance"),
                     .fov = number_field(lua, VIEW, "fov"),
                     .meter = number_field(lua, VIEW, "meter"),
                     .sky = number_field(lua, VIEW, "sky")};
}

static int paint(lua_State *lua) {
  Painter *painter = lua_touserdata(lua, lua_upvalueindex(1));
  lua_settop(lua, SELECTED);
  Viewpoint viewpoint = check_viewpoint(lua);
  const Canvas *canvas = display_canvas();
  if (!painter->crew || canvas->width < 1) return luaL_error(lua, "the display is closed");
  painter->lua = lua;
  painter->styling = (Styling){lua_toboolean(lua, OUTLINES), lua_toboolean(lua, SLEEP)};
  stage_clear(&painter->stage);
  topple_visit_solids(lua, WORLD, SELECTED, (float)luaL_checknumber(lua, BLEND), add_solid, painter);

  bool is_reduced = canvas->density > 1 && (double)canvas->width * canvas->height > MOST_WINDOW_PIXELS;
  double shrink = is_reduced ? canvas->density : 1;
  int width = (int)ceil(canvas->width / shrink), height = (int)ceil(canvas->height / shrink);
  viewpoint.rim_width = (painter->styling.has_outlines ? OUTLINE_WIDTH : RIM_WIDTH) * (float)(canvas->density / shrink);
  Pixel *pixels = display_layer(width, height);
  if (!pixels) memory_fail(&painter->memory);
  render_stage(&painter->renderer, &painter->stage, &viewpoint, painter->crew, pixels, width, height);
  return 0;
}

static void run_out_of_memory(void *context) {
  Painter *painter = context;
  crew_end_shift(painter->crew);
  luaL_error(painter->lua, "there is too much in this frame to hold in memory");
}

static int close_painter(lua_State *lua) {
  Painter *painter = lua_touserdata(lua, 1);
  if (painter->crew) crew_destroy(painter->crew);
  painter->crew = NULL;
  memory_free_all(&painter->memory);
  return 0;
}

int luaopen_solids(lua_State *lua) {
  lua_newtable(lua);
  Painter *painter = lua_newuserdatauv(lua, sizeof *painter, 0);
  *painter = (Painter){.memory = {.fail = run_out_of_memory, .context = painter}, .stage.memory = &painter->memory};
  lua_newtable(lua);
  lua_pushcfunction(lua, close_painter);
  lua_setfield(lua, -2, "__gc");
  lua_setmetatable(lua, -2);
  painter->renderer.simd = cpu_simd();
  painter->crew = crew_create();
  if (!painter->crew) return luaL_error(lua, "out of memory");
  lua_pushcclosure(lua, paint, 1);
  lua_setfield(lua, -2, "paint");
  return 1;
}
