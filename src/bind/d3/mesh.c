// Meshes and height fields as Lua sees them. Indices count from 1.
#include "bind/world/bind.h"

enum { TRIANGLE_CORNERS = 3 };

static int count_triangles(lua_State *lua, int index, const Where *where) {
  lua_Integer count = read_list(lua, index, where, "a list of triangles");
  if (is_flat_list(lua, index)) {
    if (count % TRIANGLE_CORNERS != 0) fail(lua, where, "expected 3 indices for each triangle, got %I in all", count);
    count /= TRIANGLE_CORNERS;
  }
  if (count == 0) fail(lua, where, "expected at least one triangle");
  if (count > MAX_MESH_TRIANGLES)
    fail(lua, where, "has %I triangles, over the limit of %d", count, (int)MAX_MESH_TRIANGLES);
  return (int)count;
}

static int32_t read_corner(lua_State *lua, int list, int place, const Where *where, int point_count) {
  lua_Integer number = lua_rawgeti(lua, list, place) == LUA_TNUMBER ? lua_tointeger(lua, -1) : 0;
  if (number < 1 || number > point_count) {
    int given = lua_gettop(lua);
    fail_expected(lua, WHERE_INDEX(where, place),
                  lua_pushfstring(lua, "the index of a point, from 1 to %d", point_count), given);
  }
  lua_pop(lua, 1);
  return (int32_t)number - 1;
}

static void read_triangles(lua_State *lua, int index, const Where *where, int32_t *corners, int count,
                           int point_count) {
  if (is_flat_list(lua, index)) {
    for (int i = 0; i < TRIANGLE_CORNERS * count; i++) corners[i] = read_corner(lua, index, i + 1, where, point_count);
    return;
  }
  for (int i = 0; i < count; i++) {
    const Where *triangle = WHERE_INDEX(where, i + 1);
    if (lua_rawgeti(lua, index, i + 1) != LUA_TTABLE || lua_rawlen(lua, -1) != TRIANGLE_CORNERS)
      fail_expected(lua, triangle, "the indices of 3 points", -1);
    for (int k = 0; k < TRIANGLE_CORNERS; k++)
      corners[TRIANGLE_CORNERS * i + k] = read_corner(lua, -1, k + 1, triangle, point_count);
    lua_pop(lua, 1);
  }
}

static Mesh *draft_mesh(const Self *self, Form *form, Mesh head) {
  form->points = draft_shared_blob(self, mesh_size(&head));
  Mesh *mesh = blob_data(&self->world->state.heap, form->points);
  *mesh = head;
  return mesh;
}

static void finish_mesh(const Self *self, const Where *where, Form *form, Mesh *mesh) {
  Box given = box_at(mesh_point(mesh, 0));
  for (int32_t i = 1; i < mesh->point_count; i++) given = box_union(given, box_at(mesh_point(mesh, i)));
  check_point(self, given.min, where);
  check_point(self, given.max, where);
  form->size = box_size(given);
  mesh_build(&self->world->workshop, mesh);
}

void read_mesh(const Self *self, int index, const Where *where, Form *form) {
  static const char *const NAMES[] = {"points", "triangles", NULL};
  lua_State *lua = self->lua;
  if (!lua_istable(lua, index)) fail_expected(lua, where, "{points, triangles}", index);
  int points = spread_tuple(lua, lua_absindex(lua, index), where, NAMES), triangles = points + 1;
  const Where *of_points = WHERE_AT(where, NAMES[0]), *of_triangles = WHERE_AT(where, NAMES[1]);
  int count = count_triangles(lua, triangles, of_triangles);
  int point_count = count_points(lua, points, of_points, TRIANGLE_CORNERS, TRIANGLE_CORNERS * MAX_MESH_TRIANGLES);
  Mesh *mesh = draft_mesh(self, form, mesh_head(point_count, count));
  read_points(lua, points, of_points, mesh_points(mesh), point_count);
  read_triangles(lua, triangles, of_triangles, mesh_indices(mesh), count, point_count);
  finish_mesh(self, of_points, form, mesh);
  lua_settop(lua, points - 1);
}

static int32_t read_columns(lua_State *lua, int index, const Where *where, lua_Integer heights) {
  double columns = read_number(lua, index, where);
  if (columns != floor(columns) || columns < 2 || columns > MAX_HEIGHTS)
    fail_expected(lua, where, "a whole number of at least 2", index);
  if (heights % (lua_Integer)columns != 0 || heights < 2 * (lua_Integer)columns)
    fail(lua, where, "%I heights do not make two or more whole rows of %d", heights, (int)columns);
  return (int32_t)columns;
}

void read_heightfield(const Self *self, int index, const Where *where, Form *form) {
  static const char *const NAMES[] = {"heights", "columns", "size", NULL};
  lua_State *lua = self->lua;
  if (!lua_istable(lua, index)) fail_expected(lua, where, "{heights, columns = n, size = {width, depth}}", index);
  int heights = spread_tuple(lua, lua_absindex(lua, index), where, NAMES);
  const Where *of_heights = WHERE_AT(where, NAMES[0]), *of_size = WHERE_AT(where, NAMES[2]);
  lua_Integer count = read_list(lua, heights, of_heights, "a flat list of heights");
  if (count > MAX_HEIGHTS) fail(lua, of_heights, "has %I heights, over the limit of %d", count, (int)MAX_HEIGHTS);
  int32_t columns = read_columns(lua, heights + 1, WHERE_AT(where, NAMES[1]), count);
  double size[2];
  read_numbers(lua, heights + 2, of_size, size, 2);
  if (!((float)size[0] > 0 && (float)size[1] > 0) || fmax(size[0], size[1]) > 1e20)
    fail_expected(lua, of_size, "a positive width and depth", heights + 2);
  Mesh *mesh = draft_mesh(self, form, heightfield_head((int32_t)count, columns, (float)size[0], (float)size[1]));
  for (int i = 0; i < count; i++) {
    lua_rawgeti(lua, heights, i + 1);
    mesh_heights(mesh)[i] = (float)read_number(lua, -1, WHERE_INDEX(of_heights, i + 1)) + 0;
    lua_pop(lua, 1);
  }
  finish_mesh(self, where, form, mesh);
  lua_settop(lua, heights - 1);
}

static void push_heightfield(lua_State *lua, const Mesh *mesh) {
  lua_createtable(lua, 0, 3);
  lua_createtable(lua, mesh->point_count, 0);
  for (int i = 0; i < mesh->point_count; i++) {
    lua_pushnumber(lua, mesh_heights(mesh)[i]);
    lua_rawseti(lua, -2, i + 1);
  }
  lua_setfield(lua, -2, "heights");
  lua_pushinteger(lua, mesh->columns);
  lua_setfield(lua, -2, "columns");
  push_numbers_as_vec(lua, (double[]){as_written(mesh->width), as_written(mesh->depth)}, 2);
  lua_setfield(lua, -2, "size");
}

static void push_triangles(lua_State *lua, const Mesh *mesh) {
  lua_createtable(lua, 2, 0);
  push_points(lua, mesh_points(mesh), mesh->point_count);
  lua_rawseti(lua, -2, 1);
  lua_createtable(lua, mesh->triangle_count, 0);
  for (int i = 0; i < mesh->triangle_count; i++) {
    lua_createtable(lua, TRIANGLE_CORNERS, 0);
    for (int k = 0; k < TRIANGLE_CORNERS; k++) {
      lua_pushinteger(lua, mesh_indices(mesh)[TRIANGLE_CORNERS * i + k] + 1);
      lua_rawseti(lua, -2, k + 1);
    }
    lua_rawseti(lua, -2, i + 1);
  }
  lua_rawseti(lua, -2, 2);
}

void push_mesh(lua_State *lua, const Mesh *mesh) { (mesh->columns ? push_heightfield : push_triangles)(lua, mesh); }
