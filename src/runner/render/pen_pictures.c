// The methods of `g` that draw text and images.
#include <math.h>

#include "runner/render/pen.h"

enum {
  PLACING_OPTIONS = OPTION_SIZE | OPTION_PIXELS | OPTION_ANGLE | OPTION_ALIGN | OPTION_VALIGN,
  TEXT_OPTIONS = OPTION_COLOR | OPTION_ALPHA | PLACING_OPTIONS | OPTION_FONT | OPTION_WRAP | OPTION_SHADOW,
  FINISHING_OPTIONS = OPTION_COLOR | OPTION_ALPHA | OPTION_SMOOTH | OPTION_TRANSPARENT,
  SPRITE_NUMBERS = 10,
};

static const double USUAL_TEXT_SIZE = 18; // window pixels
static const double SHADOW_DROP = 0.06;   // ems

// Canvas pixels to one of the style's lengths.
static double magnification(const Stroke *stroke, const Style *style) {
  return unit_of(stroke, style) * fabs(stroke->easel.view->scale.x);
}

// On the canvas.
static Point direction_of(const View *view, double angle) {
  return (Point){cos(angle), view->scale.y < 0 ? -sin(angle) : sin(angle)};
}

static void take_text(lua_State *lua, Stroke *stroke) {
  int index = stroke->next++, type = lua_type(lua, index);
  bool has_text = type == LUA_TSTRING || type == LUA_TNUMBER || type == LUA_TBOOLEAN;
  if (!has_text && luaL_getmetafield(lua, index, "__tostring") == LUA_TNIL)
    fail_expected(lua, WHERE_AT(stroke->where, "text"), "a string or a number", index);
  luaL_tolstring(lua, index, NULL);
  lua_replace(lua, index);
}

// Its bytes are the first argument's.
static Text text_in(lua_State *lua, const Stroke *stroke, const Style *style) {
  if (!text_open()) fail(lua, stroke->where, "cannot open the font: %s", SDL_GetError());
  double scale = magnification(stroke, style);
  Text text = {.font = style->font,
               .size = style->given & OPTION_SIZE ? style->size[1] * scale
                                                  : USUAL_TEXT_SIZE * stroke->easel.canvas->density,
               .wrap = style->given & OPTION_WRAP ? style->wrap * scale : INFINITY,
               .align = style->align,
               .anchor = style->anchor};
  text.bytes = lua_tolstring(lua, 2, &text.length);
  return text;
}

static int draw_text(lua_State *lua) {
  Stroke stroke = start_stroke(lua, WHERE_AT(NULL, "g:text"));
  take_text(lua, &stroke);
  Point at = take_point(lua, &stroke, "position");
  Style style = read_style(lua, stroke.next, stroke.where, TEXT_OPTIONS);
  Text text = text_in(lua, &stroke, &style);
  if (!(text.size > 0)) return 0;
  Canvas *canvas = stroke.easel.canvas;
  Point direction = direction_of(stroke.easel.view, style.angle);
  at = view_pixel(stroke.easel.view, at.x, at.y);
  double drop = round(fmax(SHADOW_DROP * text.size, canvas->density));
  if (style.shadow.a) text_paint(canvas, &text, point_along(at, (Point){0.5, 1}, drop), direction, style.shadow);
  text_paint(canvas, &text, at, direction, style.color);
  return 0;
}

static int measure_text(lua_State *lua) {
  Stroke stroke = start_stroke(lua, WHERE_AT(NULL, "g:measure"));
  take_text(lua, &stroke);
  Style style = read_style(lua, stroke.next, stroke.where, TEXT_OPTIONS);
  Text text = text_in(lua, &stroke, &style);
  Point size = text_measure(&text);
  lua_pushnumber(lua, size.x / magnification(&stroke, &style));
  lua_pushnumber(lua, size.y / magnification(&stroke, &style));
  return 2;
}

// On failure it pushes the reason.
static const Image *try_image(lua_State *lua, Stroke *stroke) {
  if (lua_type(lua, stroke->next) != LUA_TSTRING)
    fail_expected(lua, WHERE_AT(stroke->where, "path"), "a string", stroke->next);
  return album_read(lua, stroke->album, stroke->next++);
}

static const Image *take_image(lua_State *lua, Stroke *stroke) {
  const Image *image = try_image(lua, stroke);
  if (!image) fail(lua, stroke->where, "%s", lua_tostring(lua, -1));
  return image;
}

static int measure_image(lua_State *lua) {
  Stroke stroke = start_stroke(lua, WHERE_AT(NULL, "g:image_size"));
  const Image *image = try_image(lua, &stroke);
  if (image) {
    lua_pushinteger(lua, image->texture->width);
    lua_pushinteger(lua, image->texture->height);
  } else {
    luaL_pushfail(lua);
    lua_insert(lua, -2);
  }
  return 2;
}

// In the style's lengths.
static Point size_of_image(const Stroke *stroke, const Style *style, SDL_Rect area) {
  if (!(style->given & OPTION_SIZE)) return natural_size(area, style->is_in_pixels ? INFINITY : stroke->easel.meter);
  return (Point){style->size[0] > 0 ? style->size[0] : style->size[1] * area.w / SDL_max(area.h, 1), style->size[1]};
}

static int draw_image(lua_State *lua) {
  static const double DROPS[] = {[ANCHOR_TOP] = 0, [ANCHOR_MIDDLE] = 0.5, [ANCHOR_BASELINE] = 1, [ANCHOR_BOTTOM] = 1};
  Stroke stroke = start_stroke(lua, WHERE_AT(NULL, "g:image"));
  const Image *image = take_image(lua, &stroke);
  Point at = take_point(lua, &stroke, "position"), none = {0, 0};
  Style style =
      read_style(lua, stroke.next, stroke.where, FINISHING_OPTIONS | PLACING_OPTIONS | OPTION_RECT | OPTION_FLIP);
  SDL_Rect area = image_area(image, style.rect);
  Point size = point_along(none, size_of_image(&stroke, &style, area), magnification(&stroke, &style));
  Point direction = direction_of(stroke.easel.view, style.angle);
  Quadrangle quad = {view_pixel(stroke.easel.view, at.x, at.y), point_along(none, direction, size.x),
                     point_along(none, (Point){-direction.y, direction.x}, size.y)};
  quad.corner =
      point_along(quad.corner, quad.across, style.flips[0] - (style.given & OPTION_ALIGN ? style.align : 0.5));
  quad.corner =
      point_along(quad.corner, quad.down, style.flips[1] - (style.given & OPTION_VALIGN ? DROPS[style.anchor] : 0.5));
  if (style.flips[0]) quad.across = point_along(none, quad.across, -1);
  if (style.flips[1]) quad.down = point_along(none, quad.down, -1);
  image_paint(stroke.easel.canvas, image, area, &quad, &style.finishing);
  return 0;
}

// From the list at `index`, or if there are `packed` floats, from those.
static void read_sprite(lua_State *lua, int index, const Where *where, const char *packed, size_t first,
                        double numbers[SPRITE_NUMBERS]) {
  for (size_t i = 0; i < SPRITE_NUMBERS; i++) {
    if (packed) {
      float number;
      memcpy(&number, packed + (first + i) * sizeof number, sizeof number);
      numbers[i] = number;
    } else {
      lua_Integer place = (lua_Integer)(first + i) + 1;
      lua_rawgeti(lua, index, place);
      numbers[i] = read_number(lua, -1, WHERE_INDEX(where, place));
      lua_pop(lua, 1);
    }
  }
}

static int draw_sprites(lua_State *lua) {
  Stroke stroke = start_stroke(lua, WHERE_AT(NULL, "g:sprites"));
  const Image *image = take_image(lua, &stroke);
  const Where *where = WHERE_AT(stroke.where, "sprites");
  int list = stroke.next++;
  const char *packed = lua_type(lua, list) == LUA_TSTRING ? lua_tostring(lua, list) : NULL;
  if (!packed) read_table(lua, list, where);
  size_t length = lua_rawlen(lua, list), unit = packed ? sizeof(float) : 1;
  if (length % (SPRITE_NUMBERS * unit)) fail(lua, where, "expected %d numbers for each sprite", SPRITE_NUMBERS);
  Style style = read_style(lua, stroke.next, stroke.where, FINISHING_OPTIONS | OPTION_OFFSET);
  const View *view = stroke.easel.view;
  for (size_t first = 0; first < length / unit; first += SPRITE_NUMBERS) {
    double numbers[SPRITE_NUMBERS];
    read_sprite(lua, list, where, packed, first, numbers);
    Quadrangle quad = {view_pixel(view, numbers[0] + style.offset[0], numbers[1] + style.offset[1]),
                       {numbers[2] * view->scale.x, numbers[3] * view->scale.y},
                       {numbers[4] * view->scale.x, numbers[5] * view->scale.y}};
    image_paint(stroke.easel.canvas, image, image_area(image, numbers + 6), &quad, &style.finishing);
  }
  return 0;
}

const luaL_Reg PEN_PICTURES[] = {
    {"text", draw_text},           {"measure", measure_text}, {"image", draw_image},
    {"image_size", measure_image}, {"sprites", draw_sprites}, {0},
};
