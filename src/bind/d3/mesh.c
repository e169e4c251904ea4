// A mesh as Lua sees it: {points, triangles}, with indices from 1.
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

void read_mesh(const Self *self, int index, const Where *where, Form *form) {
  static const char *const NAMES[] = {"points", "triangles", NULL};
  lua_State *lua = self->lua;
  if (!lua_istable(lua, index)) fail_expected(lua, where, "{points, triangles}", index);
  int points = spread_tuple(lua, lua_absindex(lua, index), where, NAMES), triangles = points + 1;
  const Where *of_points = WHERE_AT(where, NAMES[0]), *of_triangles = WHERE_AT(where, NAMES[1]);
  int count = count_triangles(lua, triangles, of_triangles);
  form->point_count = count_points(lua, points, of_points, TRIANGLE_CORNERS, TRIANGLE_CORNERS * MAX_MESH_TRIANGLES);
  read_form_points(self, points, of_points, form, form->point_count,
                   (size_t)count * TRIANGLE_CORNERS * sizeof(int32_t));
  Vec *after_points = (Vec *)blob_data(&self->world->state.heap, form->points) + form->point_count;
  read_triangles(lua, triangles, of_triangles, (int32_t *)after_points, count, form->point_count);
  lua_settop(lua, points - 1);
}

void push_mesh(lua_State *lua, const Form *form, const Vec *points) {
  const int32_t *corners = (const int32_t *)(points + form->point_count);
  int count = (form->points.size - form->point_count * (int)sizeof(Vec)) / (int)(TRIANGLE_CORNERS * sizeof(int32_t));
  lua_createtable(lua, 2, 0);
  push_points(lua, points, form->point_count);
  lua_rawseti(lua, -2, 1);
  lua_createtable(lua, count, 0);
  for (int i = 0; i < count; i++) {
    lua_createtable(lua, TRIANGLE_CORNERS, 0);
    for (int k = 0; k < TRIANGLE_CORNERS; k++) {
      lua_pushinteger(lua, corners[TRIANGLE_CORNERS * i + k] + 1);
      lua_rawseti(lua, -2, k + 1);
    }
    lua_rawseti(lua, -2, i + 1);
  }
  lua_rawseti(lua, -2, 2);
}
