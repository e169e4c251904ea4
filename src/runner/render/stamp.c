#include "runner/render/stamp.h"

#include <math.h>

#include "base/scalar.h"
#include "runner/render/palette.h"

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

// The patch's origin is half its size, as a multiple of the stamp's half sizes.
static const Patch *make_patch(const PatchKey *key, const Stamp *stamp, float rim) {
  int width = 2 * (int)ceilf(TEXELS_TO_A_PIXEL * (stamp->half_length + 0.5F) + 0.5F);
  int height = 2 * (int)ceilf(TEXELS_TO_A_PIXEL * (stamp->half_width + 0.5F) + 0.5F);
  Patch *patch = atlas_add(key, width + 2, height + 2);
  if (!patch) return NULL;
  for (int row = 0; row < height; row++) {
    for (int column = 0; column < width; column++) {
      patch_row(patch, row + 1)[column + 1] =
          texel_at(stamp, rim, (float)(2 * column + 1 - width) / (2 * TEXELS_TO_A_PIXEL),
                   (float)(2 * row + 1 - height) / (2 * TEXELS_TO_A_PIXEL));
    }
  }
  patch_trim(patch, 1);
  patch->origin = (SDL_FPoint){(float)width / (2 * TEXELS_TO_A_PIXEL) / stamp->half_length,
                               (float)height / (2 * TEXELS_TO_A_PIXEL) / stamp->half_width};
  return patch;
}

static const Patch *patch_for(const Canvas *canvas, const Stamp *stamp, float half_length, float half_width) {
  float rim = RIM_WIDTH * (float)canvas->density;
  Uint32 length = size_step(half_length), width = size_step(half_width);
  Uint32 radius = stamp->radius > 0.25F ? size_step(stamp->radius) : 0;
  PatchKey key = {PATCH_STAMP,
                  size_step(rim) << 2 | (Uint32)stamp->has_rim << 1 | stamp->has_spot,
                  {(Uint64)length << 32 | width, radius}};
  const Patch *patch = atlas_find(&key);
  if (patch) return patch;
  Stamp rounded = *stamp;
  rounded.half_length = size_of_step(length);
  rounded.half_width = size_of_step(width);
  rounded.radius = size_of_step(radius);
  return make_patch(&key, &rounded, rim);
}

void stamp_paint(Canvas *canvas, const Stamp *stamp, SDL_Color color) {
  float half_length = max_of(stamp->half_length, THINNEST_HALF), half_width = max_of(stamp->half_width, THINNEST_HALF);
  float reach = half_length + half_width + 1;
  if (!(stamp->x > -reach && stamp->y > -reach && stamp->x < (float)canvas->width + reach &&
        stamp->y < (float)canvas->height + reach))
    return;
  if (stamp->half_width < THINNEST_HALF || stamp->half_length < THINNEST_HALF)
    color = color_faded(color, max_of(min_of(stamp->half_width, stamp->half_length) / THINNEST_HALF, 0.4F));

  const Patch *patch = patch_for(canvas, stamp, half_length, half_width);
  if (!patch) canvas->is_full = true;
  if (!patch || !canvas_reserve(canvas, patch->texture, 4, 6)) return;

  float along = half_length * patch->origin.x, across = half_width * patch->origin.y;
  SDL_FPoint a = {stamp->axis_x * along, stamp->axis_y * along}, b = {-stamp->axis_y * across, stamp->axis_x * across};
  float x = stamp->x, y = stamp->y, u = patch->uv.x, v = patch->uv.y, far_u = u + patch->uv.w, far_v = v + patch->uv.h;
  color = premultiplied(color);
  int first = (int)canvas->vertices.count;
  SDL_Vertex *corners = canvas->vertices.at + first;
  corners[0] = (SDL_Vertex){{x - a.x - b.x, y - a.y - b.y}, color, {u, v}};
  corners[1] = (SDL_Vertex){{x + a.x - b.x, y + a.y - b.y}, color, {far_u, v}};
  corners[2] = (SDL_Vertex){{x + a.x + b.x, y + a.y + b.y}, color, {far_u, far_v}};
  corners[3] = (SDL_Vertex){{x - a.x + b.x, y - a.y + b.y}, color, {u, far_v}};
  canvas->vertices.count += 4;
  canvas_join(canvas, first, first + 1, first + 2);
  canvas_join(canvas, first, first + 2, first + 3);
}
