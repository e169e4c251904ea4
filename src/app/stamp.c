#include "app/stamp.h"

#include <math.h>

#include "app/palette.h"
#include "base/scalar.h"

enum { TEXELS_TO_A_PIXEL = 2 };

// Anything thinner is drawn this thick, and fainter.
static const float THINNEST_HALF = 0.5F;

static float coverage(float distance) { return min_of(max_of(0.5F - distance, 0), 1); }

// White, with its rim and spot in grey, so that one patch serves every colour.
static Pixel texel_at(const Stamp *stamp, float rim, float x, float y) {
  float dx = fabsf(x) - stamp->half_length + stamp->radius, dy = fabsf(y) - stamp->half_width + stamp->radius;
  float distance = hypotf(max_of(dx, 0), max_of(dy, 0)) + min_of(max_of(dx, dy), 0) - stamp->radius;
  float alpha = stamp->radius > 0 ? coverage(distance) : coverage(dx) * coverage(dy);
  float bright = stamp->has_rim ? coverage(distance + rim) : alpha;
  if (stamp->has_spot) bright *= 1 - coverage(hypotf(x - SPOT_OFFSET * stamp->radius, y) - SPOT_RADIUS * stamp->radius);
  Uint8 grey = (Uint8)(255 * (SHADE * alpha + (1 - SHADE) * min_of(bright, alpha)) + 0.5F);
  return pixel_of((SDL_Color){grey, grey, grey, (Uint8)(255 * alpha + 0.5F)});
}

// The patch's origin is its size, as a multiple of the stamp's half sizes.
static const Patch *make_patch(const PatchKey *key, const Stamp *stamp, float rim) {
  int width = 2 * (int)ceilf(TEXELS_TO_A_PIXEL * (stamp->half_length + 0.5F) + 0.5F);
  int height = 2 * (int)ceilf(TEXELS_TO_A_PIXEL * (stamp->half_width + 0.5F) + 0.5F);
  Patch *patch = atlas_add(key, width + 2, height + 2);
  if (!patch) return NULL;
  for (int row = 0; row < height; row++) {
    for (int column = 0; column < width; column++) {
      patch_row(patch, row + 1)[column + 1] = texel_at(stamp, rim, (float)(2 * column + 1 - width) / (2 * TEXELS_TO_A_PIXEL),
                                                       (float)(2 * row + 1 - height) / (2 * TEXELS_TO_A_PIXEL));
    }
  }
  patch_trim(patch, 1);
  patch->origin = (SDL_FPoint){(float)width / TEXELS_TO_A_PIXEL / stamp->half_length,
                               (float)height / TEXELS_TO_A_PIXEL / stamp->half_width};
  return patch;
}

void stamp_paint(Canvas *canvas, const Stamp *stamp, SDL_Color color) {
  float half_length = max_of(stamp->half_length, THINNEST_HALF), half_width = max_of(stamp->half_width, THINNEST_HALF);
  float reach = half_length + half_width + 1;
  if (!(stamp->x > -reach && stamp->y > -reach && stamp->x < (float)canvas->width + reach &&
        stamp->y < (float)canvas->height + reach))
    return;
  if (stamp->half_width < THINNEST_HALF || stamp->half_length < THINNEST_HALF)
    color = color_faded(color, max_of(min_of(stamp->half_width, stamp->half_length) / THINNEST_HALF, 0.4F));

  float rim = RIM_WIDTH * (float)canvas->density;
  Uint32 length = size_step(half_length), width = size_step(half_width);
  Uint32 radius = stamp->radius > 0.25F ? size_step(stamp->radius) : 0;
  PatchKey key = {PATCH_STAMP,
                  size_step(rim) << 2 | (Uint32)stamp->has_rim << 1 | stamp->has_spot,
                  {(Uint64)length << 32 | width, radius}};
  const Patch *patch = atlas_find(&key);
  if (!patch) {
    Stamp rounded = *stamp;
    rounded.half_length = size_of_step(length);
    rounded.half_width = size_of_step(width);
    rounded.radius = size_of_step(radius);
    patch = make_patch(&key, &rounded, rim);
    canvas->is_full |= !patch;
  }
  if (!patch || !canvas_reserve(canvas, patch->texture, 4, 6)) return;

  float across = half_length * patch->origin.x, down = half_width * patch->origin.y;
  Quadrangle quad = {.across = {stamp->axis_x * across, stamp->axis_y * across},
                     .down = {-stamp->axis_y * down, stamp->axis_x * down}};
  quad.corner = point_along(point_along((Point){stamp->x, stamp->y}, quad.across, -0.5), quad.down, -0.5);
  canvas_add_quad(canvas, &quad, &patch->uv, premultiplied(color));
}
