// The methods of `g` that draw text and images.

#include "runner/render/draw_methods.h"

enum {
  PLACING_OPTIONS = OPTION_SIZE | OPTION_PIXELS | OPTION_ANGLE | OPTION_ALIGN | OPTION_VALIGN,
  TEXT_OPTIONS = OPTION_COLOR | OPTION_ALPHA | PLACING_OPTIONS | OPTION_FONT | OPTION_WRAP | OPTION_SHADOW,
  IMAGE_OPTIONS = OPTION_COLOR | OPTION_ALPHA | OPTION_SMOOTH | OPTION_TRANSPARENT,
  SPRITE_NUMBERS = 10,
};

static const double DEFAULT_TEXT_SIZE = 18; // window pixels
static const double SHADOW_DROP = 0.06;     // ems

// Canvas pixels per unit of length in the style.
static double magnification(const MethodCall *call, const Style *style) {
  return unit_of(call, style) * call->draw.view->zoom;
}

// Where text or an image begins on the canvas, and the ways that its top and left edges run for each pixel of its size.
static Quadrangle upright_frame(const View *view, Point at, double angle) {
  View turned = view_within(view, at, angle, (Point){1 / view->zoom, view->down / view->zoom});
  return (Quadrangle){turned.middle, turned.axes[0], turned.axes[1]};
}

static void take_text(lua_State *lua, MethodCall *call) {
  int index = call->next++, type = lua_type(lua, index);
  bool has_text = type == LUA_TSTRING || type == LUA_TNUMBER || type == LUA_TBOOLEAN;
  if (!has_text && luaL_getmetafield(lua, index, "__tostring") == LUA_TNIL)
    fail_expected(lua, WHERE_AT(call->where, "text"), "a string or a number", index);
  luaL_tolstring(lua, index, NULL);
  lua_replace(lua, index);
}

static Font *font_in(lua_State *lua, const MethodCall *call, const Style *style) {
  if (!style->has_font_file) {
    Font *font = text_built_in_font(style->font);
    if (!font) fail(lua, call->where, "cannot open the font: %s", platform_error());
    return font;
  }
  push_raw_field(lua, call->next, "font");
  Font *font = texture_cache_load_font(lua, call->texture_cache, lua_gettop(lua));
  if (!font) fail(lua, call->where, "%s", lua_tostring(lua, -1));
  return font;
}

// The result points into the string that is the method's first argument.
static Text text_in(lua_State *lua, const MethodCall *call, const Style *style) {
  double pixel = call->draw.canvas->density * (style->is_in_pixels ? 1 : call->state->magnification);
  double scale = magnification(call, style);
  Text text = {.font = font_in(lua, call, style),
               .size = style->given & OPTION_SIZE ? style->size[1] * scale : DEFAULT_TEXT_SIZE * pixel,
               .wrap = style->given & OPTION_WRAP ? style->wrap * scale : INFINITY,
               .align = style->align,
               .anchor = style->anchor};
  text.bytes = lua_tolstring(lua, 2, &text.length);
  return text;
}

static int draw_text(lua_State *lua) {
  MethodCall call = begin_method_call(lua, WHERE_AT(NULL, "g:text"));
  take_text(lua, &call);
  Point at = take_point(lua, &call, "position");
  Style style = read_style(lua, call.next, call.where, TEXT_OPTIONS);
  Text text = text_in(lua, &call, &style);
  if (!(text.size > 0)) return 0;
  Canvas *canvas = call.draw.canvas;
  Quadrangle frame = upright_frame(call.draw.view, at, style.angle), shadow = frame;
  shadow.corner = point_along(frame.corner, (Point){0.5, 1}, round(fmax(SHADOW_DROP * text.size, canvas->density)));
  if (style.shadow.a) text_paint(canvas, &text, &shadow, style.shadow);
  text_paint(canvas, &text, &frame, style.color);
  return end_method_call(&call, &style);
}

static int measure_text(lua_State *lua) {
  MethodCall call = begin_method_call(lua, WHERE_AT(NULL, "g:measure"));
  take_text(lua, &call);
  Style style = read_style(lua, call.next, call.where, TEXT_OPTIONS);
  Text text = text_in(lua, &call, &style);
  Point size = text_measure(&text);
  lua_pushnumber(lua, size.x / magnification(&call, &style));
  lua_pushnumber(lua, size.y / magnification(&call, &style));
  return 2;
}

// On failure it pushes the reason.
static const Image *try_image(lua_State *lua, MethodCall *call) {
  if (lua_type(lua, call->next) != LUA_TSTRING)
    fail_expected(lua, WHERE_AT(call->where, "path"), "a string", call->next);
  return texture_cache_load(lua, call->texture_cache, call->next++);
}

static const Image *take_image(lua_State *lua, MethodCall *call) {
  const Image *image = try_image(lua, call);
  if (!image) fail(lua, call->where, "%s", lua_tostring(lua, -1));
  return image;
}

static int measure_image(lua_State *lua) {
  MethodCall call = begin_method_call(lua, WHERE_AT(NULL, "g:image_size"));
  const Image *image = try_image(lua, &call);
  if (image) {
    lua_pushinteger(lua, image->texture->width);
    lua_pushinteger(lua, image->texture->height);
  } else {
    luaL_pushfail(lua);
    lua_insert(lua, -2);
  }
  return 2;
}

// In the style's unit of length.
static Point size_of_image(const MethodCall *call, const Style *style, Rect area) {
  if (!(style->given & OPTION_SIZE)) return natural_size(area, style->is_in_pixels ? INFINITY : call->draw.meter);
  return (Point){style->size[0] > 0 ? style->size[0] : style->size[1] * area.w / max_int(area.h, 1), style->size[1]};
}

static int draw_image(lua_State *lua) {
  static const double DROPS[] = {[ANCHOR_TOP] = 0, [ANCHOR_MIDDLE] = 0.5, [ANCHOR_BASELINE] = 1, [ANCHOR_BOTTOM] = 1};
  MethodCall call = begin_method_call(lua, WHERE_AT(NULL, "g:image"));
  const Image *image = take_image(lua, &call);
  Point at = take_point(lua, &call, "position"), none = {0, 0};
  Style style = read_style(lua, call.next, call.where, IMAGE_OPTIONS | PLACING_OPTIONS | OPTION_RECT | OPTION_FLIP);
  Rect area = image_area(image, style.rect);
  Point size = point_along(none, size_of_image(&call, &style, area), magnification(&call, &style));
  Quadrangle quad = upright_frame(call.draw.view, at, style.angle);
  quad.across = point_scaled(quad.across, size.x);
  quad.down = point_scaled(quad.down, size.y);
  quad.corner =
      point_along(quad.corner, quad.across, style.flips[0] - (style.given & OPTION_ALIGN ? style.align : 0.5));
  quad.corner =
      point_along(quad.corner, quad.down, style.flips[1] - (style.given & OPTION_VALIGN ? DROPS[style.anchor] : 0.5));
  if (style.flips[0]) quad.across = point_along(none, quad.across, -1);
  if (style.flips[1]) quad.down = point_along(none, quad.down, -1);
  image_paint(call.draw.canvas, image, area, &quad, &style.image_options);
  return end_method_call(&call, &style);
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

static void read_triangles(lua_State *lua, const MethodCall *call, ImageOptions *options) {
  const Where *where = WHERE_AT(call->where, "triangles");
  push_raw_field(lua, call->next, "triangles");
  options->triangles = read_points(lua, lua_gettop(lua), where, 2, NULL, &options->corner_count);
  if (options->corner_count % 3) fail(lua, where, "expected corners in threes, got %d", options->corner_count);
}

static int draw_sprites(lua_State *lua) {
  MethodCall call = begin_method_call(lua, WHERE_AT(NULL, "g:sprites"));
  const Image *image = take_image(lua, &call);
  const Where *where = WHERE_AT(call.where, "sprites");
  int list = call.next++;
  const char *packed = lua_type(lua, list) == LUA_TSTRING ? lua_tostring(lua, list) : NULL;
  if (!packed) read_table(lua, list, where);
  size_t length = lua_rawlen(lua, list), unit = packed ? sizeof(float) : 1;
  if (length % (SPRITE_NUMBERS * unit)) fail(lua, where, "expected %d numbers for each sprite", SPRITE_NUMBERS);
  Style style = read_style(lua, call.next, call.where, IMAGE_OPTIONS | OPTION_OFFSET | OPTION_TRIANGLES);
  if (style.given & OPTION_TRIANGLES) read_triangles(lua, &call, &style.image_options);
  const View *view = call.draw.view;
  for (size_t first = 0; first < length / unit; first += SPRITE_NUMBERS) {
    double numbers[SPRITE_NUMBERS];
    read_sprite(lua, list, where, packed, first, numbers);
    Quadrangle quad = {view_pixel(view, numbers[0] + style.offset[0], numbers[1] + style.offset[1]),
                       view_vector(view, numbers[2], numbers[3]), view_vector(view, numbers[4], numbers[5])};
    image_paint(call.draw.canvas, image, image_area(image, numbers + 6), &quad, &style.image_options);
  }
  return end_method_call(&call, &style);
}

const luaL_Reg TEXT_AND_IMAGE_METHODS[] = {
    {"text", draw_text},           {"measure", measure_text}, {"image", draw_image},
    {"image_size", measure_image}, {"sprites", draw_sprites}, {0},
};
