// Turns the samples of each band into pixels, shading a surface once for each pixel that it touches.
#include "app/solids/kernels/shade.h"

// A pixel's samples are in four rows, and no two in one column, which smooths edges of any slope.
static const float SAMPLE_OFFSETS[SAMPLES] = {0.375F, 0.875F, 0.125F, 0.625F};

typedef struct {
  Ints surfaces[SAMPLES];
  Lanes nearness[SAMPLES];
  Lanes x, y; // of each pixel's corner
} Block;

// Returns where a surface covers the pixels and how many samples, and strikes it from them.
LANES_INLINE Spots take_surface(Block *block, int32_t surface, Lanes *count) {
  Lanes x = {0}, y = {0}, nearness = {0};
  *count = splat(0);
#pragma GCC unroll 4
  for (int i = 0; i < SAMPLES; i++) {
    Mask is_its = (Mask)~differs(block->surfaces[i], surface);
    block->surfaces[i] = choose_ints(is_its, 0, block->surfaces[i]);
    *count += only(is_its, splat(1));
    x += only(is_its, splat(SAMPLE_OFFSETS[i]));
    y += only(is_its, splat((float)i + 0.5F));
    nearness += only(is_its, block->nearness[i]);
  }
  Mask is_covered = positive(*count);
  Lanes share = 1 / lanes_max(*count, splat(1));
  return (Spots){block->x + x * share, block->y + y * share, choose(is_covered, nearness * share, splat(1)),
                 is_covered};
}

// The last to be drawn, so that a pixel adds its surfaces in the same order whatever else is in its block.
LANES_INLINE int32_t last_surface(const Block *block) {
  Ints most = block->surfaces[0];
  for (int i = 1; i < SAMPLES; i++) most ^= (most ^ block->surfaces[i]) & (most < block->surfaces[i]);
  int32_t last = 0;
  for (int lane = 0; lane < LANES; lane++) last = max_int(last, most[lane]);
  return last;
}

LANES_INLINE Tint resolve(const Lighting *lighting, Block *block) {
  const Ints *all = block->surfaces;
  const Lanes *nearness = block->nearness;
  int32_t surface = all[0][0];
  bool is_plain = !any(differs((all[0] ^ surface) | (all[1] ^ surface) | (all[2] ^ surface) | (all[3] ^ surface), 0));
  Tint sum = {0};
  while (is_plain || (surface = last_surface(block))) {
    Lanes count = splat(SAMPLES);
    Spots spots = is_plain ? (Spots){block->x + 0.5F, block->y + SAMPLES / 2.0F,
                                     (nearness[0] + nearness[1] + nearness[2] + nearness[3]) / SAMPLES, every_lane()}
                           : take_surface(block, surface, &count);
    Tint tint = shade_surface(lighting, surface, &spots);
    if (is_plain) return tint;
    count /= SAMPLES;
    sum.color.x += only(spots.is_covered, tint.color.x * count);
    sum.color.y += only(spots.is_covered, tint.color.y * count);
    sum.color.z += only(spots.is_covered, tint.color.z * count);
    sum.opacity += only(spots.is_covered, tint.opacity * count);
  }
  return sum;
}

LANES_INLINE Offsets channel_over(Lanes value, Lanes opacity, Offsets under, int shift) {
  Lanes behind = lanes_of_ints((Ints)(under >> shift & 255)) * (1 - opacity);
  return (Offsets)lanes_truncate(255 * lanes_min(lanes_max(value, splat(0)), opacity) + behind + 0.49F) << shift;
}

LANES_INLINE Offsets tint_over(Tint tint, Offsets under) {
  Lanes opacity = lanes_clamp(tint.opacity, 0, 1);
  return channel_over(opacity, opacity, under, 24) | channel_over(tint.color.x, opacity, under, 16) |
         channel_over(tint.color.y, opacity, under, 8) | channel_over(tint.color.z, opacity, under, 0);
}

// Copies between a block and its place in the picture, which may end within it.
LANES_INLINE void move_pixels(const Picture *picture, int x, int y, uint32_t *block, bool is_to_picture) {
  bool is_whole = x + BLOCK_WIDTH <= picture->width;
#pragma GCC unroll 4
  for (int row = 0; row < BLOCK_HEIGHT; row++) {
    if (y + row >= picture->height) break;
    uint32_t *there = picture->pixels + (size_t)(y + row) * (size_t)picture->width + x,
             *here = block + row * BLOCK_WIDTH;
    uint32_t *to = is_to_picture ? there : here, *from = is_to_picture ? here : there;
    if (is_whole) memcpy(to, from, BLOCK_WIDTH * sizeof *to);
    else memcpy(to, from, (size_t)(picture->width - x) * sizeof *to);
  }
}

// Paints the strip's surfaces, in place of its pixels or over them, and clears them.
static void paint_strip(const Picture *picture, const Strip *strip, bool is_over) {
  for (int at = strip->left / BLOCK_WIDTH; at * BLOCK_WIDTH < strip->right; at++) {
    Block block;
    Ints used = {0};
#pragma GCC unroll 4
    for (int i = 0; i < SAMPLES; i++) {
      used |= block.surfaces[i] = strip->surfaces[i * strip->stride + at];
      block.nearness[i] = strip->nearness[i * strip->stride + at];
      strip->surfaces[i * strip->stride + at] = (Ints){0};
    }
    union {
      Offsets lanes;
      uint32_t each[LANES];
    } pixels = {0};
    int x = at * BLOCK_WIDTH, y = strip->top / SAMPLES;
    if (any(differs(used, 0))) {
      block.x = strip->x[0] + ((float)x - SAMPLE_OFFSETS[0]);
      block.y = strip->y[0] - 0.5F;
      if (is_over) move_pixels(picture, x, y, pixels.each, false);
      pixels.lanes = tint_over(resolve(&picture->lighting, &block), pixels.lanes);
    } else if (is_over) {
      continue;
    }
    move_pixels(picture, x, y, pixels.each, true);
  }
}

static void raster_regions(const Strip *strip, const Sheet *sheet, const Id *ids, const Id *end) {
  for (; ids < end; ids++) raster_region(strip, BLOCK_WIDTH, sheet, *ids);
}

// A translucent prop is tested against the opaque ones alone, in a copy of their depths. Returns the next prop's ids.
static const Id *paint_translucent(const Picture *picture, const Strip *opaque, const Id *ids, const Id *end) {
  const Sheet *sheet = picture->lighting.sheet;
  Strip strip = *opaque;
  strip.nearness += 2 * SAMPLES * strip.stride;
  strip.left = INT32_MAX, strip.right = 0;
  const Id *next = ids;
  for (int32_t prop = sheet->regions.at[*ids].prop; next < end && sheet->regions.at[*next].prop == prop; next++) {
    strip.left = min_int(strip.left, sheet->regions.at[*next].left);
    strip.right = max_int(strip.right, sheet->regions.at[*next].right);
  }
  int first = strip.left / BLOCK_WIDTH, count = (strip.right + BLOCK_WIDTH - 1) / BLOCK_WIDTH - first;
  for (int at = first; at < SAMPLES * strip.stride; at += strip.stride)
    memcpy(strip.nearness + at, opaque->nearness + at, (size_t)count * sizeof(Lanes));
  raster_regions(&strip, sheet, ids, next);
  paint_strip(picture, &strip, true);
  return next;
}

static void paint_picture(void *context, int32_t begin, int32_t end, int worker) {
  const Picture *picture = context;
  const Sheet *sheet = picture->lighting.sheet;
  Strip strip = {.nearness = (Lanes *)(picture->scratch + (size_t)worker * scratch_size(picture->width)),
                 .stride = (picture->width + BLOCK_WIDTH - 1) / BLOCK_WIDTH,
                 .right = picture->width};
  size_t size = sizeof(Lanes) * SAMPLES * (size_t)strip.stride;
  strip.surfaces = memset(strip.nearness + SAMPLES * strip.stride, 0, size);
  for (int y = begin * BAND_PIXELS; y < min_int(end * BAND_PIXELS, picture->height); y += BLOCK_HEIGHT) {
    strip.top = y * SAMPLES;
    strip.bottom = (y + BLOCK_HEIGHT) * SAMPLES;
    for (int i = 0; i < SAMPLES; i++) {
      strip.x[i] = lanes_of_ints(lane_numbers() % BLOCK_WIDTH) + SAMPLE_OFFSETS[i];
      strip.y[i] = lanes_of_ints(lane_numbers() / BLOCK_WIDTH * SAMPLES + strip.top + i) + 0.5F;
    }
    memset(strip.nearness, 0, size);
    const Id *first = sheet_band_start(sheet, y / BAND_PIXELS), *last = sheet_band_end(sheet, y / BAND_PIXELS),
             *id = last;
    while (id > first && id[-1] >= sheet->first_translucent) id--;
    raster_regions(&strip, sheet, first, id);
    paint_strip(picture, &strip, false);
    while (id < last) id = paint_translucent(picture, &strip, id, last);
  }
}

const SolidKernels KERNELS = {fill_shadow_map, paint_picture};
