// Turns the samples of each band into pixels, shading a surface once for each pixel that it touches.
#include "runner/render/3d/kernels/shade.h"

// A pixel's samples are in four rows, and no two in one column, which smooths edges of any slope.
static const float SAMPLE_OFFSETS[SAMPLES] = {0.375F, 0.875F, 0.125F, 0.625F};

typedef struct {
  Ints surfaces[SAMPLES];
  Lanes inverse_depth[SAMPLES];
  Lanes x, y; // of each pixel's corner
} Block;

// Returns where a surface covers the pixels and how many samples, and removes it from the block.
LANES_INLINE Fragments take_surface(Block *block, int32_t surface, Lanes *count) {
  Lanes x = {0}, y = {0}, inverse_depth = {0};
  *count = splat(0);
#pragma GCC unroll 4
  for (int i = 0; i < SAMPLES; i++) {
    Mask is_its = (Mask)~differs(block->surfaces[i], surface);
    block->surfaces[i] = choose_ints(is_its, 0, block->surfaces[i]);
    *count += only(is_its, splat(1));
    x += only(is_its, splat(SAMPLE_OFFSETS[i]));
    y += only(is_its, splat((float)i + 0.5F));
    inverse_depth += only(is_its, block->inverse_depth[i]);
  }
  Mask is_covered = positive(*count);
  Lanes share = 1 / lanes_max(*count, splat(1));
  return (Fragments){block->x + x * share, block->y + y * share, choose(is_covered, inverse_depth * share, splat(1)),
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

LANES_INLINE Lanes corner_x(const Strip *strip, int at) {
  return strip->x[0] + ((float)(at * BLOCK_WIDTH) - SAMPLE_OFFSETS[0]);
}
LANES_INLINE Lanes corner_y(const Strip *strip) { return strip->y[0] - 0.5F; }

static Rgba shade_mixed_block(const Lighting *lighting, const Strip *strip, int at) {
  Block block = {.x = corner_x(strip, at), .y = corner_y(strip)};
  for (int i = 0; i < SAMPLES; i++) {
    block.surfaces[i] = strip->surfaces[i * strip->stride + at];
    block.inverse_depth[i] = strip->inverse_depth[i * strip->stride + at];
  }
  Rgba sum = {0}, rgba;
  for (int32_t surface; (surface = last_surface(&block));) {
    Lanes count;
    Fragments fragments = take_surface(&block, surface, &count);
    shade_surface(lighting, surface, &fragments, 1, &rgba);
    count /= SAMPLES;
    sum.color.x += only(fragments.is_covered, rgba.color.x * count);
    sum.color.y += only(fragments.is_covered, rgba.color.y * count);
    sum.color.z += only(fragments.is_covered, rgba.color.z * count);
    sum.opacity += only(fragments.is_covered, rgba.opacity * count);
  }
  return sum;
}

// How many blocks from `at` on show one surface alone, and their fragments.
LANES_INLINE int find_run(const Strip *strip, int at, int end, int32_t surface, Fragments *fragments) {
  int count = 0, stride = strip->stride;
  for (; count < LONGEST_RUN && at < end; count++, at++) {
    const Ints *all = strip->surfaces + at;
    const Lanes *inverse_depth = strip->inverse_depth + at;
    if (any(differs((all[0] ^ surface) | (all[stride] ^ surface) | (all[2 * stride] ^ surface) |
                        (all[3 * stride] ^ surface),
                    0)))
      break;
    Lanes sum = inverse_depth[0] + inverse_depth[stride] + inverse_depth[2 * stride] + inverse_depth[3 * stride];
    fragments[count] =
        (Fragments){corner_x(strip, at) + 0.5F, corner_y(strip) + SAMPLES / 2.0F, sum / SAMPLES, every_lane()};
  }
  return count;
}

LANES_INLINE Offsets channel_of(Lanes value, Lanes opacity, int shift) {
  return (Offsets)lanes_truncate(255 * lanes_min(lanes_max(value, splat(0)), opacity) + 0.49F) << shift;
}

LANES_INLINE Offsets pack_rgba(Rgba rgba) {
  Lanes opacity = lanes_clamp(rgba.opacity, 0, 1);
  return channel_of(opacity, opacity, 24) | channel_of(rgba.color.x, opacity, 16) |
         channel_of(rgba.color.y, opacity, 8) | channel_of(rgba.color.z, opacity, 0);
}

LANES_INLINE Lanes channel_in(Offsets pixels, int shift) { return lanes_of_ints((Ints)(pixels >> shift & 255)); }

LANES_INLINE Offsets blend_over(Rgba rgba, Offsets under) {
  Lanes share = (1 - rgba.opacity) * (1.0F / 255);
  Wide behind = {channel_in(under, 16), channel_in(under, 8), channel_in(under, 0)};
  return pack_rgba((Rgba){wide_add_scaled(rgba.color, behind, share), rgba.opacity + channel_in(under, 24) * share});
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

// With no tints, the pixels are clear.
LANES_INLINE void put_blocks(const Picture *picture, int x, int y, const Rgba *rgbas, int count, bool is_over) {
  for (int i = 0; i < count; i++, x += BLOCK_WIDTH) {
    union {
      Offsets lanes;
      uint32_t each[LANES];
    } pixels = {0};
    if (is_over) move_pixels(picture, x, y, pixels.each, false);
    if (rgbas) pixels.lanes = is_over ? blend_over(rgbas[i], pixels.lanes) : pack_rgba(rgbas[i]);
    move_pixels(picture, x, y, pixels.each, true);
  }
}

// Paints the strip's surfaces, in place of its pixels or over them, and clears them.
static void paint_strip(const Picture *picture, const Strip *strip, bool is_over) {
  const Picture copy = *picture;
  int first = strip->left / BLOCK_WIDTH, end = (strip->right + BLOCK_WIDTH - 1) / BLOCK_WIDTH;
  Fragments fragments[LONGEST_RUN];
  Rgba rgbas[LONGEST_RUN];
  for (int at = first, count; at < end; at += count) {
    int32_t surface = strip->surfaces[at][0];
    count = find_run(strip, at, end, surface, fragments);
    bool is_clear = count > 0 && surface == 0;
    if (count == 0) rgbas[count++] = shade_mixed_block(&picture->lighting, strip, at);
    else if (surface) shade_surface(&picture->lighting, surface, fragments, count, rgbas);
    if (!(is_clear && is_over))
      put_blocks(&copy, at * BLOCK_WIDTH, strip->top / SAMPLES, is_clear ? NULL : rgbas, count, is_over);
  }
  for (int i = 0; i < SAMPLES; i++)
    memset(strip->surfaces + i * strip->stride + first, 0, (size_t)(end - first) * sizeof(Ints));
}

static void raster_regions(const Strip *strip, const TriangleBins *bins, const Id *ids, const Id *end) {
  for (; ids < end; ids++) raster_region(strip, BLOCK_WIDTH, bins, *ids);
}

// A translucent drawable is tested against the opaque ones alone, in a copy of their depths. Returns the next
// drawable's ids.
static const Id *paint_translucent(const Picture *picture, const Strip *opaque, const Id *ids, const Id *end) {
  const TriangleBins *bins = picture->lighting.bins;
  Strip strip = *opaque;
  strip.inverse_depth += 2 * SAMPLES * strip.stride;
  strip.left = INT32_MAX, strip.right = 0;
  const Id *next = ids;
  for (int32_t drawable = bins->regions.at[*ids].drawable; next < end && bins->regions.at[*next].drawable == drawable;
       next++) {
    strip.left = min_int(strip.left, bins->regions.at[*next].left);
    strip.right = max_int(strip.right, bins->regions.at[*next].right);
  }
  int first = strip.left / BLOCK_WIDTH, count = (strip.right + BLOCK_WIDTH - 1) / BLOCK_WIDTH - first;
  for (int at = first; at < SAMPLES * strip.stride; at += strip.stride)
    memcpy(strip.inverse_depth + at, opaque->inverse_depth + at, (size_t)count * sizeof(Lanes));
  raster_regions(&strip, bins, ids, next);
  paint_strip(picture, &strip, true);
  return next;
}

static void paint_picture(void *context, int32_t begin, int32_t end, int worker) {
  const Picture *picture = context;
  const TriangleBins *bins = picture->lighting.bins;
  Strip strip = {.inverse_depth = (Lanes *)(picture->scratch + (size_t)worker * scratch_size(picture->width)),
                 .stride = (picture->width + BLOCK_WIDTH - 1) / BLOCK_WIDTH,
                 .right = picture->width};
  size_t size = sizeof(Lanes) * SAMPLES * (size_t)strip.stride;
  strip.surfaces = memset(strip.inverse_depth + SAMPLES * strip.stride, 0, size);
  for (int y = begin * BAND_PIXELS; y < min_int(end * BAND_PIXELS, picture->height); y += BLOCK_HEIGHT) {
    strip.top = y * SAMPLES;
    strip.bottom = (y + BLOCK_HEIGHT) * SAMPLES;
    for (int i = 0; i < SAMPLES; i++) {
      strip.x[i] = lanes_of_ints(lane_numbers() % BLOCK_WIDTH) + SAMPLE_OFFSETS[i];
      strip.y[i] = lanes_of_ints(lane_numbers() / BLOCK_WIDTH * SAMPLES + strip.top + i) + 0.5F;
    }
    memset(strip.inverse_depth, 0, size);
    const Id *first = bins_band_start(bins, y / BAND_PIXELS), *last = bins_band_end(bins, y / BAND_PIXELS), *id = last;
    while (id > first && id[-1] >= bins->first_translucent) id--;
    raster_regions(&strip, bins, first, id);
    paint_strip(picture, &strip, false);
    while (id < last) id = paint_translucent(picture, &strip, id, last);
  }
}

const SolidKernels KERNELS = {fill_shadow_map, paint_picture};
