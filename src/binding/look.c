#include "binding/look.h"

#include <float.h>

const char *const IMAGE_FITS[] = {"clip", "tile", NULL};

static void read_image_rect(lua_State *lua, int index, const Where *where, float rect[4]) {
  static const char EXPECTED[] = "{x, y, width, height}";
  if (read_list(lua, index, where, EXPECTED) != 4) fail_expected(lua, where, EXPECTED, index);
  for (int i = 0; i < 4; i++) {
    lua_rawgeti(lua, index, i + 1);
    rect[i] = (float)read_number_in(lua, -1, WHERE_INDEX(where, i + 1), i < 2 ? 0 : FLT_MIN, FLT_MAX);
    lua_pop(lua, 1);
  }
}

static void read_image_size(lua_State *lua, int index, const Where *where, float size[2]) {
  double numbers[2];
  read_numbers(lua, index, where, numbers, 2);
  for (int i = 0; i < 2; i++) size[i] = (float)numbers[i];
  if (!(size[0] > 0 && size[1] > 0)) fail_expected(lua, where, "a positive size", index);
}

static void read_image_box(lua_State *lua, int index, const Where *where, int dimensions, float box[2][3]) {
  if (read_list(lua, index, where, "{min, max}") != 2) fail_expected(lua, where, "{min, max}", index);
  for (int end = 0; end < 2; end++) {
    double numbers[3];
    lua_rawgeti(lua, index, end + 1);
    read_numbers(lua, lua_gettop(lua), WHERE_INDEX(where, end + 1), numbers, dimensions);
    lua_pop(lua, 1);
    for (int axis = 0; axis < dimensions; axis++) box[end][axis] = (float)numbers[axis];
  }
  for (int axis = 0; axis < dimensions; axis++)
    if (box[0][axis] > box[1][axis]) fail(lua, where, "expected min below max");
}

int read_part_image(lua_State *lua, int index, const Where *where, int dimensions, PartImage *image) {
  enum { RECT = 1, SIZE, FIT, BOX };
  static const char *const NAMES[] = {"path", "rect", "size", "fit", "box", NULL};
  memset(image, 0, sizeof *image);
  int path = lua_istable(lua, index) ? spread_tuple(lua, index, where, NAMES) : index;
  if (path != index && !lua_isnil(lua, path) && lua_type(lua, path) != LUA_TSTRING)
    fail_expected(lua, WHERE_AT(where, "path"), "the path of a file", path);
  if (lua_type(lua, path) != LUA_TSTRING) fail_expected(lua, where, "a path or {path, rect, size}", index);
  if (path == index) return path;
  if (!lua_isnil(lua, path + RECT)) read_image_rect(lua, path + RECT, WHERE_AT(where, "rect"), image->rect);
  if (!lua_isnil(lua, path + SIZE)) read_image_size(lua, path + SIZE, WHERE_AT(where, "size"), image->size);
  if (!lua_isnil(lua, path + FIT))
    image->fit = (uint16_t)(FIT_CLIP + read_choice(lua, path + FIT, WHERE_AT(where, "fit"), "fit", IMAGE_FITS));
  image->has_box = !lua_isnil(lua, path + BOX);
  if (image->has_box) read_image_box(lua, path + BOX, WHERE_AT(where, "box"), dimensions, image->box);
  return path;
}
