// The table of options that ends each call of `g`.
#pragma once

#include "binding/common.h"
#include "runner/render/fonts/text.h"
#include "runner/render/images/image.h"

typedef enum {
  OPTION_COLOR = 1 << 0,
  OPTION_ALPHA = 1 << 1,
  OPTION_WIDTH = 1 << 2,
  OPTION_FILL = 1 << 3,
  OPTION_ANGLE = 1 << 4,
  OPTION_ROUND = 1 << 5,
  OPTION_PIXELS = 1 << 6,
  OPTION_SIZE = 1 << 7,
  OPTION_ALIGN = 1 << 8,
  OPTION_VALIGN = 1 << 9,
  OPTION_FONT = 1 << 10,
  OPTION_WRAP = 1 << 11,
  OPTION_SHADOW = 1 << 12,
  OPTION_RECT = 1 << 13,
  OPTION_FLIP = 1 << 14,
  OPTION_SMOOTH = 1 << 15,
  OPTION_TRANSPARENT = 1 << 16,
  OPTION_OFFSET = 1 << 17,
  OPTION_BLEND = 1 << 18,
  OPTION_IMAGE = 1 << 19, // the method reads these four itself
  OPTION_UVS = 1 << 20,
  OPTION_COLORS = 1 << 21,
  OPTION_TRIANGLES = 1 << 22,
} Option;

// What was not given is zero, apart from the first three.
typedef struct {
  Color color, inside, shadow;
  double width, alpha;
  unsigned given;             // of Options
  bool fills, has_fill_color; // with `inside`; and that is a colour of its own
  bool is_in_pixels, is_additive, flips[2];
  double angle, round, wrap, align;
  double size[2]; // a single number is the second
  double rect[4], offset[2];
  Anchor anchor;
  BuiltInFont font;
  bool has_font_file; // in its place
  ImageOptions image_options;
} Style;

// The options at `index` may be absent. Any that is not `allowed`, or shared by all calls, is an error.
// `alpha` is applied to each colour.
Style read_style(lua_State *lua, int index, const Where *where, unsigned allowed);

double read_length(lua_State *lua, int index, const Where *where);
Color read_rgba(lua_State *lua, int index, const Where *where);
