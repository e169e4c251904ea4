#include "runner/render/3d/module.h"

#include "runner/platform/display.h"
#include "runner/render/3d/material.h"
#include "runner/render/3d/render.h"
#include "runner/render/draw_methods.h"

static const float LINK_RADIUS = 0.015F;                   // metres
static const float THINNEST_LINK = 0.6F;                   // its radius, in window pixels
static const float RIM_WIDTH = 0.8F, OUTLINE_WIDTH = 1.1F; // window pixels on each side of an edge

// Above this, a high-DPI frame is rendered at the window's size and stretched.
static const double MOST_WINDOW_PIXELS = 2560 * 1440;

typedef struct {
  Memory memory;
  RenderScene scene;
  Renderer renderer;
  ThreadPool *thread_pool;
  Styling styling;
  ARRAY(float) numbers;
  // Of the call in progress.
  lua_State *lua;
  TextureCache *texture_cache;
} Painter;

// The first argument is a `g`, for its images.
enum { WORLD = 2, VIEW, BLEND, OPTIONS, SELECTED, LINKS };

static vec3s vec_at(const float *numbers) { return (vec3s){{numbers[0], numbers[1], numbers[2]}}; }

static Id add_mapping(Painter *painter, const DrawSolid *solid) {
  const DrawTexture *texture = &solid->texture;
  const Image *image = texture_cache_find(painter->texture_cache, texture->path, texture->path_length);
  SDL_Rect area = {0};
  if (image)
    area = image_area(image, (double[]){texture->rect[0], texture->rect[1], texture->rect[2], texture->rect[3]});
  if (area.w < 1 || area.h < 1) return 0;
  int stride = image->texture->width;
  TextureSource source = {image->texture->pixels + area.y * stride + area.x, image->serial, stride, area.w, area.h};
  vec3s x = vec_at(solid->x_axis), y = vec_at(solid->y_axis);
  TextureMapping mapping = {mip_textures_find(&painter->scene.textures, &painter->memory, &source),
                            vec_at(texture->center),
                            vec_at(texture->extents),
                            {.col = {x, y, glms_vec3_cross(x, y)}},
                            {{texture->size[0], texture->size[1]}}};
  array_push(&painter->memory, painter->scene.mappings, mapping);
  return painter->scene.mappings.count;
}

static void add_solid(void *context, const DrawSolid *solid) {
  Painter *painter = context;
  Material material;
  if (!material_of(solid, painter->styling, &material)) return;
  if (solid->texture.path && !painter->styling.is_dimmed) material.mapping = add_mapping(painter, solid);
  if (solid->kind == DRAW_POLYHEDRON) {
    Polyhedron polyhedron = {
        (const vec3s *)solid->points, solid->count, solid->corners, solid->ends, solid->face_count, solid->radius};
    scene_add_polyhedron(&painter->scene, &polyhedron, &material);
    return;
  }
  Rod rod = rod_between(vec_at(solid->points), vec_at(solid->points + 3), solid->radius, vec_at(solid->y_axis));
  rod.has_flat_ends = solid->kind == DRAW_CYLINDER;
  scene_add_rod(&painter->scene, rod, vec_at(solid->x_axis), &material);
}

static float number_field(lua_State *lua, int index, const char *name) {
  lua_getfield(lua, index, name);
  float number = (float)lua_tonumber(lua, -1);
  lua_pop(lua, 1);
  if (!isfinite(number)) luaL_error(lua, "cannot draw: %s is not finite", name);
  return number;
}

static bool flag_field(lua_State *lua, int index, const char *name) {
  lua_getfield(lua, index, name);
  bool flag = lua_toboolean(lua, -1);
  lua_pop(lua, 1);
  return flag;
}

static vec3s pop_vec(lua_State *lua) {
  vec3s vector = {{number_field(lua, -1, "x"), number_field(lua, -1, "y"), number_field(lua, -1, "z")}};
  lua_pop(lua, 1);
  return vector;
}

static vec3s vec_field(lua_State *lua, int index, const char *name) {
  lua_getfield(lua, index, name);
  return pop_vec(lua);
}

static void add_links(lua_State *lua, Painter *painter, const Viewpoint *viewpoint) {
  float per_pixel = 1 / number_field(lua, VIEW, "focal");
  int link = lua_gettop(lua) + 1;
  for (lua_Integer i = 1; lua_geti(lua, LINKS, i) == LUA_TTABLE; i++, lua_settop(lua, link - 1)) {
    Material material = material_of_link(flag_field(lua, link, "is_rope"), painter->styling);
    vec3s from = {0};
    for (lua_Integer j = 1; lua_geti(lua, link, j) != LUA_TNIL; j++) {
      vec3s to = pop_vec(lua);
      float thinnest = THINNEST_LINK * per_pixel * glms_vec3_distance(to, viewpoint->eye);
      Rod rod = rod_between(from, to, fmaxf(LINK_RADIUS * viewpoint->meter, thinnest), GLMS_YUP);
      if (j > 1) scene_add_rod(&painter->scene, rod, GLMS_XUP, &material);
      from = to;
    }
  }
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

static Painter *open_painter(lua_State *lua) {
  Painter *painter = lua_touserdata(lua, lua_upvalueindex(1));
  if (!painter->thread_pool || display_canvas()->width < 1) luaL_error(lua, "there is no window or picture to draw on");
  painter->lua = lua;
  return painter;
}

static int paint(lua_State *lua) {
  Painter *painter = open_painter(lua);
  MethodCall call = begin_method_call(lua, WHERE_AT(NULL, "paint"));
  lua_getfield(lua, OPTIONS, "selected");
  lua_replace(lua, SELECTED);
  lua_getfield(lua, OPTIONS, "links");
  lua_replace(lua, LINKS);
  Viewpoint viewpoint = check_viewpoint(lua);
  const Canvas *canvas = display_canvas();
  painter->texture_cache = call.draw.texture_cache;
  painter->styling = (Styling){flag_field(lua, OPTIONS, "dim"), flag_field(lua, OPTIONS, "outlines"),
                               flag_field(lua, OPTIONS, "sleep")};
  // Loading an image runs Lua, which a visitor must not. So if any were missing, load them and visit again.
  do {
    scene_clear(&painter->scene);
    topple_visit_solids(lua, WORLD, SELECTED, (float)luaL_checknumber(lua, BLEND), add_solid, painter);
  } while (texture_cache_load_queued(lua, call.texture_cache));
  add_links(lua, painter, &viewpoint);

  bool is_reduced = canvas->density > 1 && (double)canvas->width * canvas->height > MOST_WINDOW_PIXELS;
  double shrink = is_reduced ? canvas->density : 1;
  int width = (int)ceil(canvas->width / shrink), height = (int)ceil(canvas->height / shrink);
  viewpoint.rim_width = (painter->styling.has_outlines ? OUTLINE_WIDTH : RIM_WIDTH) * (float)(canvas->density / shrink);
  Pixel *pixels = display_layer(width, height);
  if (!pixels) memory_fail(&painter->memory);
  render_scene(&painter->renderer, &painter->scene, &viewpoint, painter->thread_pool, pixels, width, height);
  return 0;
}

static void add_contact(void *context, const float *point, const float *normal, float size) {
  Painter *painter = context;
  const float numbers[] = {point[0], point[1], point[2], normal[0], normal[1], normal[2], size};
  for (int i = 0; i < COUNT_OF(numbers); i++) array_push(&painter->memory, painter->numbers, numbers[i]);
}

static int list_contacts(lua_State *lua) {
  Painter *painter = open_painter(lua);
  painter->numbers.count = 0;
  topple_visit_contacts_3d(lua, 1, add_contact, painter);
  lua_createtable(lua, painter->numbers.count, 0);
  for (int32_t i = 0; i < painter->numbers.count; i++) {
    lua_pushnumber(lua, painter->numbers.at[i]);
    lua_rawseti(lua, -2, i + 1);
  }
  return 1;
}

static void run_out_of_memory(void *context) {
  Painter *painter = context;
  thread_pool_end_section(painter->thread_pool);
  luaL_error(painter->lua, "there is too much in this frame to hold in memory");
}

static int close_painter(lua_State *lua) {
  Painter *painter = lua_touserdata(lua, 1);
  if (painter->thread_pool) thread_pool_destroy(painter->thread_pool);
  painter->thread_pool = NULL;
  memory_free_all(&painter->memory);
  return 0;
}

int luaopen_solids(lua_State *lua) {
  lua_newtable(lua);
  Painter *painter = lua_newuserdatauv(lua, sizeof *painter, 0);
  *painter = (Painter){.memory = {.fail = run_out_of_memory, .context = painter}, .scene.memory = &painter->memory};
  lua_newtable(lua);
  lua_pushcfunction(lua, close_painter);
  lua_setfield(lua, -2, "__gc");
  lua_setmetatable(lua, -2);
  painter->renderer.simd = cpu_simd();
  painter->thread_pool = thread_pool_create();
  if (!painter->thread_pool) return luaL_error(lua, "out of memory");
  luaL_setfuncs(lua, (const luaL_Reg[]){{"paint", paint}, {"contacts", list_contacts}, {0}}, 1);
  return 1;
}
