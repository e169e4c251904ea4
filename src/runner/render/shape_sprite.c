#include "runner/render/shape_sprite.h"

#include "base/scalar.h"
#include "runner/render/palette.h"

enum { TEXELS_TO_A_PIXEL = 2 };

// Anything thinner is drawn this thick, and fainter.
static const float THINNEST_HALF = 0.5F;

static float coverage(float distance) { return min_of(max_of(0.5F - distance, 0), 1); }

// White, with its rim and spot in grey, so that one region serves every colour.
static Pixel texel_at(const ShapeSprite *sprite, float rim, float x, float y) {
  float dx = fabsf(x) - sprite->half_length + sprite->radius, dy = fabsf(y) - sprite->half_width + sprite->radius;
  float distance = hypotf(max_of(dx, 0), max_of(dy, 0)) + min_of(max_of(dx, dy), 0) - sprite->radius;
  float alpha = sprite->radius > 0 ? coverage(distance) : coverage(dx) * coverage(dy);
  float bright = sprite->has_rim ? coverage(distance + rim) : alpha;
  if (sprite->has_spot)
    bright *= 1 - coverage(hypotf(x - SPOT_OFFSET * sprite->radius, y) - SPOT_RADIUS * sprite->radius);
  Uint8 grey = (Uint8)(255 * (SHADE * alpha + (1 - SHADE) * min_of(bright, alpha)) + 0.5F);
  return pixel_of((SDL_Color){grey, grey, grey, (Uint8)(255 * alpha + 0.5F)});
}

// The region's origin is half its size, as a multiple of the sprite's half sizes.
static const AtlasRegion *make_region(const AtlasKey *key, const ShapeSprite *sprite, float rim) {
  int width = 2 * (int)ceilf(TEXELS_TO_A_PIXEL * (sprite->half_length + 0.5F) + 0.5F);
  int height = 2 * (int)ceilf(TEXELS_TO_A_PIXEL * (sprite->half_width + 0.5F) + 0.5F);
  AtlasRegion *region = atlas_add(key, width + 2, height + 2);
  if (!region) return NULL;
  for (int row = 0; row < height; row++) {
    for (int column = 0; column < width; column++) {
      region_row(region, row + 1)[column + 1] =
          texel_at(sprite, rim, (float)(2 * column + 1 - width) / (2 * TEXELS_TO_A_PIXEL),
                   (float)(2 * row + 1 - height) / (2 * TEXELS_TO_A_PIXEL));
    }
  }
  region_trim(region, 1);
  region->origin = (SDL_FPoint){(float)width / (2 * TEXELS_TO_A_PIXEL) / sprite->half_length,
                                (float)height / (2 * TEXELS_TO_A_PIXEL) / sprite->half_width};
  return region;
}

static const AtlasRegion *region_for(const Canvas *canvas, const ShapeSprite *sprite, float half_length,
                                     float half_width) {
  float rim = RIM_WIDTH * (float)canvas->density;
  Uint32 length = size_step(half_length), width = size_step(half_width);
  Uint32 radius = sprite->radius > 0.25F ? size_step(sprite->radius) : 0;
  AtlasKey key = {ATLAS_SHAPE,
                  size_step(rim) << 2 | (Uint32)sprite->has_rim << 1 | sprite->has_spot,
                  {(Uint64)length << 32 | width, radius}};
  const AtlasRegion *region = atlas_find(&key);
  if (region) return region;
  ShapeSprite rounded = *sprite;
  rounded.half_length = size_of_step(length);
  rounded.half_width = size_of_step(width);
  rounded.radius = size_of_step(radius);
  return make_region(&key, &rounded, rim);
}

void shape_sprite_paint(Canvas *canvas, const ShapeSprite *sprite, SDL_Color color) {
  float half_length = max_of(sprite->half_length, THINNEST_HALF),
        half_width = max_of(sprite->half_width, THINNEST_HALF);
  float reach = half_length + half_width + 1;
  if (!(sprite->x > -reach && sprite->y > -reach && sprite->x < (float)canvas->width + reach &&
        sprite->y < (float)canvas->height + reach))
    return;
  if (sprite->half_width < THINNEST_HALF || sprite->half_length < THINNEST_HALF)
    color = color_faded(color, max_of(min_of(sprite->half_width, sprite->half_length) / THINNEST_HALF, 0.4F));

  const AtlasRegion *region = region_for(canvas, sprite, half_length, half_width);
  if (!region) canvas->is_full = true;
  if (!region || !canvas_reserve(canvas, region->texture, 4, 6)) return;

  float along = half_length * region->origin.x, across = half_width * region->origin.y;
  SDL_FPoint a = {sprite->axis_x * along, sprite->axis_y * along},
             b = {-sprite->axis_y * across, sprite->axis_x * across};
  float x = sprite->x, y = sprite->y, u = region->uv.x, v = region->uv.y, far_u = u + region->uv.w,
        far_v = v + region->uv.h;
  color = premultiplied(color);
  int first = (int)canvas->vertices.count;
  SDL_Vertex *corners = canvas->vertices.at + first;
  corners[0] = (SDL_Vertex){{x - a.x - b.x, y - a.y - b.y}, color, {u, v}};
  corners[1] = (SDL_Vertex){{x + a.x - b.x, y + a.y - b.y}, color, {far_u, v}};
  corners[2] = (SDL_Vertex){{x + a.x + b.x, y + a.y + b.y}, color, {far_u, far_v}};
  corners[3] = (SDL_Vertex){{x - a.x + b.x, y - a.y + b.y}, color, {u, far_v}};
  canvas->vertices.count += 4;
  canvas_add_triangle(canvas, first, first + 1, first + 2);
  canvas_add_triangle(canvas, first, first + 2, first + 3);
}
