// The shapes of space. The indices of a mesh count from 1 in Lua.
#include "binding/world/shapes.h"

#include "base/scalar.h"
#include "binding/world/values.h"

enum { TRIANGLE_CORNERS = 3 };

static int count_triangles(lua_State *lua, int index, const Where *where) {
  lua_Integer count = read_list(lua, index, where, "a list of triangles");
  if (is_flat_list(lua, index)) {
    if (count % TRIANGLE_CORNERS != 0) fail(lua, where, "expected 3 indices for each triangle, got %I in all", count);
    count /= TRIANGLE_CORNERS;
  }
  if (count == 0) fail(lua, where, "expected at least one triangle");
  if (count > TOPPLE_MAX_TRIANGLES)
    fail(lua, where, "has %I triangles, over the limit of %d", count, (int)TOPPLE_MAX_TRIANGLES);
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

static void read_mesh(const Self *self, int index, const Where *where, ToppleShapeDef *shape) {
  static const char *const NAMES[] = {"points", "triangles", NULL};
  lua_State *lua = self->lua;
  if (!lua_istable(lua, index)) fail_expected(lua, where, "{points, triangles}", index);
  int points = spread_tuple(lua, lua_absindex(lua, index), where, NAMES), triangles = points + 1;
  const Where *of_points = WHERE_AT(where, NAMES[0]), *of_triangles = WHERE_AT(where, NAMES[1]);
  int count = shape->triangle_count = count_triangles(lua, triangles, of_triangles);
  int point_count = count_points(lua, points, of_points, TRIANGLE_CORNERS, TRIANGLE_CORNERS * TOPPLE_MAX_TRIANGLES);
  read_shape_points(self, points, of_points, shape, point_count);
  int32_t *corners = draft_take(self, (size_t)count * TRIANGLE_CORNERS * sizeof *corners);
  read_triangles(lua, triangles, of_triangles, corners, count, point_count);
  shape->triangles = corners;
  lua_settop(lua, points - 1);
}

static int32_t read_columns(lua_State *lua, int index, const Where *where, lua_Integer heights) {
  double columns = read_number(lua, index, where);
  if (columns != floor(columns) || columns < 2 || columns > TOPPLE_MAX_HEIGHTS)
    fail_expected(lua, where, "a whole number of at least 2", index);
  if (heights % (lua_Integer)columns != 0 || heights < 2 * (lua_Integer)columns)
    fail(lua, where, "%I heights do not make two or more whole rows of %d", heights, (int)columns);
  return (int32_t)columns;
}

static void read_heightfield(const Self *self, int index, const Where *where, ToppleShapeDef *shape) {
  static const char *const NAMES[] = {"heights", "columns", "size", NULL};
  lua_State *lua = self->lua;
  if (!lua_istable(lua, index)) fail_expected(lua, where, "{heights, columns = n, size = {width, depth}}", index);
  int heights = spread_tuple(lua, lua_absindex(lua, index), where, NAMES);
  const Where *of_heights = WHERE_AT(where, NAMES[0]), *of_size = WHERE_AT(where, NAMES[2]);
  lua_Integer count = read_list(lua, heights, of_heights, "a flat list of heights");
  if (count > TOPPLE_MAX_HEIGHTS)
    fail(lua, of_heights, "has %I heights, over the limit of %d", count, (int)TOPPLE_MAX_HEIGHTS);
  shape->columns = read_columns(lua, heights + 1, WHERE_AT(where, NAMES[1]), count);
  double size[2];
  read_numbers(lua, heights + 2, of_size, size, 2);
  if (!((float)size[0] > 0 && (float)size[1] > 0) || fmax(size[0], size[1]) > 1e20)
    fail_expected(lua, of_size, "a positive width and depth", heights + 2);
  float *numbers = draft_take(self, (size_t)count * sizeof *numbers), low = FLT_MAX, high = -FLT_MAX;
  for (int i = 0; i < count; i++) {
    lua_rawgeti(lua, heights, i + 1);
    numbers[i] = (float)read_number(lua, -1, WHERE_INDEX(of_heights, i + 1));
    low = min_of(low, numbers[i]);
    high = max_of(high, numbers[i]);
    lua_pop(lua, 1);
  }
  shape->heights = numbers;
  shape->height_count = (int32_t)count;
  shape->size = (ToppleVec){(float)size[0], high - low, (float)size[1]};
  check_point(self, (ToppleVec){-shape->size.x / 2, low, -shape->size.z / 2}, where);
  check_point(self, (ToppleVec){shape->size.x / 2, high, shape->size.z / 2}, where);
  lua_settop(lua, heights - 1);
}

const char *shape_name(ToppleShapeType type) {
  static const char *const NAMES[TOPPLE_SHAPE_TYPES] = {NULL,       "box",  "sphere", "capsule",
                                                        "cylinder", "hull", "mesh",   "heightfield"};
  return NAMES[type];
}

void read_shape(const Self *self, int index, const Where *where, ToppleShapeDef *shape) {
  lua_State *lua = self->lua;
  double size[2];
  switch (shape->type) {
  case TOPPLE_BOX_SHAPE: shape->size = read_vec(lua, index, where); break;
  case TOPPLE_SPHERE_SHAPE: shape->radius = (float)read_number(lua, index, where); break;
  case TOPPLE_HULL_SHAPE:
    read_shape_points(self, index, where, shape, count_points(lua, index, where, 4, TOPPLE_MAX_HULL_POINTS));
    break;
  case TOPPLE_MESH_SHAPE: read_mesh(self, index, where, shape); break;
  case TOPPLE_HEIGHTFIELD_SHAPE: read_heightfield(self, index, where, shape); break;
  default:
    read_numbers(lua, index, where, size, 2);
    shape->size = (ToppleVec){(float)size[0], (float)size[1], (float)size[0]};
  }
}

void push_shape_size(lua_State *lua, const ToppleShapeDef *shape) {
  const double size[DIM] = {as_written(shape->size.x), as_written(shape->size.y), as_written(shape->size.z)};
  if (shape->type == TOPPLE_SPHERE_SHAPE) {
    lua_pushnumber(lua, as_written(shape->radius));
  } else {
    push_numbers_as_vec(lua, size,
                        shape->type == TOPPLE_CAPSULE_SHAPE || shape->type == TOPPLE_CYLINDER_SHAPE ? 2 : DIM);
  }
}

static void push_heightfield(lua_State *lua, const ToppleShapeDef *shape) {
  lua_createtable(lua, 0, 3);
  lua_createtable(lua, shape->height_count, 0);
  for (int i = 0; i < shape->height_count; i++) {
    lua_pushnumber(lua, shape->heights[i]);
    lua_rawseti(lua, -2, i + 1);
  }
  lua_setfield(lua, -2, "heights");
  lua_pushinteger(lua, shape->columns);
  lua_setfield(lua, -2, "columns");
  push_numbers_as_vec(lua, (double[]){as_written(shape->size.x), as_written(shape->size.z)}, 2);
  lua_setfield(lua, -2, "size");
}

static void push_triangles(lua_State *lua, const ToppleShapeDef *shape) {
  lua_createtable(lua, 2, 0);
  push_points(lua, shape->points);
  lua_rawseti(lua, -2, 1);
  lua_createtable(lua, shape->triangle_count, 0);
  for (int i = 0; i < shape->triangle_count; i++) {
    lua_createtable(lua, TRIANGLE_CORNERS, 0);
    for (int k = 0; k < TRIANGLE_CORNERS; k++) {
      lua_pushinteger(lua, shape->triangles[TRIANGLE_CORNERS * i + k] + 1);
      lua_rawseti(lua, -2, k + 1);
    }
    lua_rawseti(lua, -2, i + 1);
  }
  lua_rawseti(lua, -2, 2);
}

bool push_shape(const Self *self, ToppleShapeDef shape) {
  if (shape.points.count + shape.height_count == 0) return push_shape_size(self->lua, &shape), true;
  if (!(shape.points.at = stash(self, shape.points.at, (size_t)shape.points.count * sizeof(ToppleVec))) ||
      !(shape.triangles =
            stash(self, shape.triangles, (size_t)shape.triangle_count * TRIANGLE_CORNERS * sizeof(int32_t))) ||
      !(shape.heights = stash(self, shape.heights, (size_t)shape.height_count * sizeof(float))))
    return false;
  if (shape.type == TOPPLE_HULL_SHAPE) push_points(self->lua, shape.points);
  else (shape.type == TOPPLE_MESH_SHAPE ? push_triangles : push_heightfield)(self->lua, &shape);
  return true;
}
