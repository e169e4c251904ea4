#include "runner/render/3d/model_surface.h"

#include "runner/render/3d/tessellate.h"
#include "runner/render/images/texture_cache.h"
#include "runner/render/palette.h"

static const Kind SURFACE_KIND = {"surface", 0};

// The arguments, and then the fields of the first.
enum { LISTS = 1, TEXTURE_CACHE, POINTS, TRIANGLES, NORMALS, UVS, COLORS, COLOR, IMAGE, WRAP_U, WRAP_V, CUTOUT };
static const char *const FIELDS[] = {"points", "triangles", "normals", "uvs",    "colors", "color",
                                     "image",  "wrap_u",    "wrap_v",  "cutout", NULL};

void model_surface_define(lua_State *lua) { define_kind(lua, &SURFACE_KIND, (luaL_Reg[]){{0}}, 0); }

ModelSurface *model_surface_check(lua_State *lua, int index) { return check_kind(lua, index, &SURFACE_KIND, NULL); }

static uint32_t *indices_of(ModelSurface *surface) { return (uint32_t *)(surface->vertices + surface->vertex_count); }

// Leaves `to` as it is if there is no such list.
static void read_item(lua_State *lua, int list, size_t item, float *to, int width) {
  for (int i = 0; i < width && lua_istable(lua, list); i++) {
    lua_rawgeti(lua, list, (lua_Integer)item * width + i + 1);
    double number = lua_tonumber(lua, -1);
    to[i] = fabs(number) < 1e15 ? (float)number : 0;
    lua_pop(lua, 1);
  }
}

static MeshVertex read_vertex(lua_State *lua, size_t point) {
  MeshVertex vertex = {0};
  float color[4] = {1, 1, 1, 1};
  read_item(lua, POINTS, point, vertex.position.raw, 3);
  read_item(lua, NORMALS, point, vertex.normal.raw, 3);
  read_item(lua, UVS, point, vertex.uv.raw, 2);
  read_item(lua, COLORS, point, color, 4);
  for (int i = 0; i < 4; i++) color[i] = clamp_to(color[i], 0, 1);
  vertex.color = color_from(color);
  vertex.normal = glms_vec3_normalize(vertex.normal);
  return vertex;
}

static size_t read_corner(lua_State *lua, size_t corner, size_t point_count) {
  lua_rawgeti(lua, TRIANGLES, (lua_Integer)corner + 1);
  lua_Integer point = lua_tointeger(lua, -1);
  lua_pop(lua, 1);
  if (point < 1 || (size_t)point > point_count) luaL_error(lua, "a corner is out of range");
  return (size_t)point - 1;
}

// With no normals it is shaded flat, so each triangle has vertices of its own.
static void read_triangles(lua_State *lua, ModelSurface *surface, size_t point_count, bool is_flat) {
  uint32_t *indices = indices_of(surface);
  for (size_t i = 0; i < surface->index_count; i++) indices[i] = (uint32_t)read_corner(lua, i, point_count);
  for (size_t i = 0; i < surface->vertex_count; i++) {
    surface->vertices[i] = read_vertex(lua, is_flat ? indices[i] : i);
    surface->is_translucent |= surface->vertices[i].color.a < OPAQUE_ALPHA;
    if (is_flat) indices[i] = (uint32_t)i;
  }
  MeshData data = {.vertices = {surface->vertices, surface->vertex_count}, .indices = {indices, surface->index_count}};
  surface->center = center_mesh(&data);
  if (is_flat) smooth_normals(&data);
}

static Wrap read_wrap(lua_State *lua, int index) {
  static const char *const NAMES[] = {"clamp", "repeat", "mirror", NULL};
  return (Wrap)luaL_checkoption(lua, index, "repeat", NAMES);
}

int model_surface_new(lua_State *lua) {
  lua_settop(lua, TEXTURE_CACHE);
  read_options(lua, LISTS, WHERE_AT(NULL, "surface"), FIELDS);
  luaL_checktype(lua, POINTS, LUA_TTABLE);
  luaL_checktype(lua, TRIANGLES, LUA_TTABLE);
  const Image *image = lua_isstring(lua, IMAGE) ? texture_cache_load(lua, TEXTURE_CACHE, IMAGE) : NULL;
  if (lua_isstring(lua, IMAGE) && !image) return lua_error(lua);

  bool is_flat = !lua_istable(lua, NORMALS);
  size_t points = lua_rawlen(lua, POINTS) / 3, corners = lua_rawlen(lua, TRIANGLES) / 3 * 3;
  luaL_argcheck(lua, points <= 1 << 24 && corners <= 1 << 24, LISTS, "too large");
  size_t vertices = is_flat ? corners : points;
  size_t size = sizeof(ModelSurface) + vertices * sizeof(MeshVertex) + corners * sizeof(uint32_t);
  ModelSurface *surface = new_object(lua, &SURFACE_KIND, size, 1);
  lua_pushvalue(lua, TEXTURE_CACHE); // which owns the image
  lua_setiuservalue(lua, -2, 1);
  surface->image = image;
  surface->has_color = lua_istable(lua, COLOR);
  surface->wraps = (Wraps){read_wrap(lua, WRAP_U), read_wrap(lua, WRAP_V)};
  surface->is_cutout = lua_toboolean(lua, CUTOUT);
  surface->vertex_count = vertices;
  surface->index_count = corners;
  read_item(lua, COLOR, 0, surface->color, 4);
  for (int i = 0; i < 4; i++) surface->color[i] = clamp_to(surface->color[i], 0, 1);
  read_triangles(lua, surface, points, is_flat);
  return 1;
}

Mesh *model_surface_mesh(ModelSurface *surface) {
  Mesh *mesh = surface->key ? mesh_find(surface->key) : NULL;
  if (mesh) return mesh;
  MeshData data = {.surface = surface->is_cutout ? SURFACE_CUTOUT : SURFACE_MAPPED,
                   .is_two_sided = true,
                   .is_translucent = surface->is_translucent};
  data.is_full =
      !list_has_room(data.vertices, surface->vertex_count) || !list_has_room(data.indices, surface->index_count);
  for (size_t i = 0; i < surface->vertex_count && !data.is_full; i++)
    data.vertices.at[data.vertices.count++] = surface->vertices[i];
  for (size_t i = 0; i < surface->index_count && !data.is_full; i++)
    data.indices.at[data.indices.count++] = indices_of(surface)[i];
  mesh = finished_mesh(&data);
  surface->key = mesh ? mesh->key : 0;
  return mesh;
}
