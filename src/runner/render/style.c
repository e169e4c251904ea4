#include "runner/render/style.h"

#include <float.h>

#include "runner/render/palette.h"

static const char *const OPTION_NAMES[] = {"color",  "alpha", "width", "fill",   "angle",       "round",
                                           "pixels", "size",  "align", "valign", "font",        "wrap",
                                           "shadow", "rect",  "flip",  "smooth", "transparent", "offset",
                                           "blend",  "image", "uvs",   "colors", "triangles"};
static const char *const ALIGNS[] = {"left", "center", "right", NULL};
static const char *const ANCHORS[] = {"top", "middle", "baseline", "bottom", NULL};
static const char *const FONTS[] = {"regular", "bold", "mono", NULL};
static const char *const BLENDS[] = {"alpha", "add", NULL};
static const char *const FLIPS[] = {"x", "y", "xy", NULL};

// Every call takes these, whether or not it has a use for them, so that one table can style several.
enum {
  SHARED_OPTIONS = OPTION_COLOR | OPTION_ALPHA | OPTION_FILL | OPTION_WIDTH | OPTION_SIZE | OPTION_ANGLE |
                   OPTION_ALIGN | OPTION_BLEND
};

static const Color DEFAULT_COLOR = {0xe8, 0xec, 0xf4, 0xff}, UNTINTED = {0xff, 0xff, 0xff, 0xff},
                   SHADOW = {0, 0, 0, 0xa0};
static const double DEFAULT_WIDTH = 2;

static bool is_number_from(lua_State *lua, int index, double least) {
  return lua_type(lua, index) == LUA_TNUMBER && lua_tonumber(lua, index) >= least &&
         lua_tonumber(lua, index) <= FLT_MAX;
}

double read_length(lua_State *lua, int index, const Where *where) {
  if (!is_number_from(lua, index, 0)) fail_expected(lua, where, "a number, 0 or more", index);
  return lua_tonumber(lua, index);
}

static double read_positive(lua_State *lua, int index, const Where *where) {
  if (!is_number_from(lua, index, DBL_MIN)) fail_expected(lua, where, "a positive number", index);
  return lua_tonumber(lua, index);
}

Color read_rgba(lua_State *lua, int index, const Where *where) {
  float channels[4];
  read_color(lua, index, where, channels);
  return color_from(channels);
}

static void read_size(lua_State *lua, int index, const Where *where, unsigned allowed, double size[2]) {
  if (lua_type(lua, index) == LUA_TNUMBER || allowed & OPTION_FONT) {
    size[1] = read_length(lua, index, where);
    return;
  }
  read_numbers(lua, index, where, size, 2);
  if (size[0] < 0 || size[1] < 0) fail_expected(lua, where, "a size of 0 or more", index);
  if (size[0] == 0) size[1] = 0;
}

static void read_rect(lua_State *lua, int index, const Where *where, double rect[4]) {
  static const char EXPECTED[] = "{x, y, width, height}";
  if (read_list(lua, index, where, EXPECTED) != 4) fail_expected(lua, where, EXPECTED, index);
  for (int i = 0; i < 4; i++) {
    lua_rawgeti(lua, index, i + 1);
    rect[i] = (i < 2 ? read_length : read_positive)(lua, lua_gettop(lua), WHERE_INDEX(where, i + 1));
    lua_pop(lua, 1);
  }
}

static void read_option(lua_State *lua, const Where *where, Option option, unsigned allowed, Style *style) {
  int value = lua_gettop(lua);
  bool is_boolean = lua_isboolean(lua, value), is_true = lua_toboolean(lua, value);
  switch (option) {
  case OPTION_COLOR: style->color = read_rgba(lua, value, where); break;
  case OPTION_ALPHA: style->alpha = fmin(fmax(read_number(lua, value, where), 0), 1); break;
  case OPTION_WIDTH: style->width = read_positive(lua, value, where); break;
  case OPTION_FILL:
    style->fills = is_true;
    style->has_fill_color = !is_boolean;
    if (!is_boolean) style->inside = read_rgba(lua, value, where);
    break;
  case OPTION_ANGLE: style->angle = read_number(lua, value, where); break;
  case OPTION_ROUND: style->round = read_length(lua, value, where); break;
  case OPTION_PIXELS: style->is_in_pixels = read_boolean(lua, value, where); break;
  case OPTION_SIZE: read_size(lua, value, where, allowed, style->size); break;
  case OPTION_ALIGN: style->align = read_choice(lua, value, where, "alignment", ALIGNS) / 2.0; break;
  case OPTION_VALIGN: style->anchor = (Anchor)read_choice(lua, value, where, "alignment", ANCHORS); break;
  case OPTION_FONT:
    style->has_font_file = lua_type(lua, value) == LUA_TSTRING && strchr(lua_tostring(lua, value), '.');
    if (!style->has_font_file) style->font = (BuiltInFont)read_choice(lua, value, where, "font", FONTS);
    break;
  case OPTION_WRAP: style->wrap = read_positive(lua, value, where); break;
  case OPTION_SHADOW:
    if (is_true) style->shadow = is_boolean ? SHADOW : read_rgba(lua, value, where);
    break;
  case OPTION_RECT: read_rect(lua, value, where, style->rect); break;
  case OPTION_FLIP: {
    int axes = is_boolean ? is_true : read_choice(lua, value, where, "flip", FLIPS) + 1;
    style->flips[0] = axes & 1;
    style->flips[1] = axes & 2;
    break;
  }
  case OPTION_SMOOTH: style->image_options.is_smooth = read_boolean(lua, value, where); break;
  case OPTION_TRANSPARENT: style->image_options.key = pixel_of(read_rgba(lua, value, where)) | 0xFF000000; break;
  case OPTION_OFFSET: read_numbers(lua, value, where, style->offset, 2); break;
  case OPTION_BLEND: style->is_additive = read_choice(lua, value, where, "blend", BLENDS); break;
  case OPTION_IMAGE:
  case OPTION_UVS:
  case OPTION_COLORS:
  case OPTION_TRIANGLES: break;
  }
}

// The place in OPTION_NAMES of the key at `index`.
static int find_option(lua_State *lua, int index, const Where *where, unsigned allowed) {
  const char *names[COUNT_OF(OPTION_NAMES) + 1];
  int places[COUNT_OF(OPTION_NAMES)] = {0}, count = 0;
  for (unsigned left = allowed; left; left &= left - 1) {
    places[count] = __builtin_ctz(left);
    names[count] = OPTION_NAMES[places[count]];
    count++;
  }
  names[count] = NULL;
  return places[read_choice(lua, index, where, "option", names)];
}

Style read_style(lua_State *lua, int index, const Where *where, unsigned allowed) {
  Style style = {.color = allowed & OPTION_SMOOTH ? UNTINTED : DEFAULT_COLOR, .width = DEFAULT_WIDTH, .alpha = 1};
  if (!lua_isnoneornil(lua, index)) {
    read_table(lua, index, where);
    for (lua_pushnil(lua); lua_next(lua, index); lua_pop(lua, 1)) {
      int place = find_option(lua, -2, where, allowed | SHARED_OPTIONS);
      read_option(lua, WHERE_AT(where, OPTION_NAMES[place]), (Option)(1 << place), allowed, &style);
      style.given |= 1U << place;
    }
  }
  if (!(style.given & OPTION_COLOR) && style.given & (OPTION_IMAGE | OPTION_COLORS)) style.color = UNTINTED;
  style.inside = color_faded(style.has_fill_color ? style.inside : style.color, style.alpha);
  style.image_options.tint = style.color = color_faded(style.color, style.alpha);
  style.shadow = color_faded(style.shadow, style.color.a / 255.0);
  return style;
}
