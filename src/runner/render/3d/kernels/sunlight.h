// Fills shadow maps, and looks points up in them.
#pragma once

#include "base/gather.h"
#include "runner/render/3d/kernels/raster.h"

// A point is looked up this many texels off its surface, so that the texels about it do not shade it.
static const float NORMAL_BIAS = 0.6F, SLOPE_BIAS = 2.2F;

enum { TAPS = 4 };

typedef int32_t QuadInts __attribute__((vector_size(16)));

// Each block is one row of texels, so that the map lies row after row.
static void fill_shadow_map(void *context, int32_t begin, int32_t end, int worker) {
  (void)worker;
  const Shadows *shadows = context;
  const ShadowMap *map = &shadows->maps[shadows->count - 1];
  const TriangleBins *bins = &shadows->bins;
  int side = map->camera.columns;
  for (int top = begin * BAND_ROWS; top < end * BAND_ROWS; top += SAMPLES) {
    int band = top / BAND_ROWS;
    Columns needed = map->needed.at[band];
    if (needed.left >= needed.right) continue;
    Strip strip = {.inverse_depth = (Lanes *)(map->inverse_depth.at + top * side),
                   .stride = side / LANES,
                   .top = top,
                   .bottom = top + SAMPLES,
                   .left = needed.left,
                   .right = needed.right};
    for (int layer = 0; layer < SAMPLES; layer++) {
      strip.x[layer] = lanes_of_ints(lane_numbers()) + 0.5F;
      strip.y[layer] = splat((float)(top + layer) + 0.5F);
      memset(map->inverse_depth.at + (top + layer) * side + needed.left, 0,
             sizeof(float) * (size_t)(needed.right - needed.left));
    }
    for (const Id *id = bins_band_start(bins, band); id < bins_band_end(bins, band); id++)
      if (*id < bins->first_translucent) raster_region(&strip, LANES, bins, *id);
  }
}

// A box three texels wide, which overlaps four each way. Returns the sum of each column, from the row at `texels`.
LANES_INLINE Quad lit_columns(const float *texels, int stride, float down, float inverse_depth) {
  const float weights[TAPS] = {1 - down, 1, 1, down};
  Quad sums = {0};
#pragma GCC unroll 4
  for (int i = 0; i < TAPS; i++) {
    Quad row;
    memcpy(&row, texels + i * stride, sizeof row);
    sums += (Quad)((row < inverse_depth) & (QuadInts)(weights[i] - (Quad){0}));
  }
  return sums;
}

// `x` and `y` are those of each box's first texel.
static void filter_texels(const ShadowMap *map, const Wide *places, Mask wanted, Lanes *light) {
  Ints column = lanes_truncate(places->x), row = lanes_truncate(places->y), first = row * map->camera.columns + column;
  Lanes right = places->x - lanes_of_ints(column), down = places->y - lanes_of_ints(row);
  Quad sums[LANES] = {0};
  FOR_EACH_BIT(lane, mask_bits(wanted))
  sums[lane] = lit_columns(map->inverse_depth.at + first[lane], map->camera.columns, down[lane], places->z[lane]);
  Quads columns = gather(sums, side_by_side());
  *light = choose(wanted, (columns.x * (1 - right) + columns.y + columns.z + columns.w * right) * (1.0F / 9), *light);
}

LANES_INLINE Lanes row_of(const ShadowMap *map, int row, Wide point) {
  const mat3s *turn = &map->turn;
  return turn->raw[0][row] * point.x + turn->raw[1][row] * point.y + turn->raw[2][row] * point.z + map->shift.raw[row];
}

LANES_INLINE Mask is_in_shared_cell(const ShadowMap *map, Lanes x, Lanes y, Mask wanted) {
  Ints column = lanes_truncate(only(wanted, x) * (1.0F / CELL)), row = lanes_truncate(only(wanted, y) * (1.0F / CELL));
  Ints cells = row * (map->camera.columns / CELL) + column;
  Mask crowded = {0};
  while (any(wanted)) {
    int32_t cell = first_of(wanted, cells);
    Mask elsewhere = differs(cells, cell);
    if (map->cells.at[cell] == SHARED_CELL) crowded |= wanted & (Mask)~elsewhere;
    wanted &= elsewhere;
  }
  return crowded;
}

// How much of the sun reaches points in the camera's space. `slant` is the sine between the sun and their normals.
LANES_INLINE Lanes sunlight_at(const Shadows *shadows, Wide points, Wide normals, Lanes slant, Mask wanted) {
  Lanes light = splat(1);
  for (const ShadowMap *map = shadows->maps; map < shadows->maps + shadows->count && any(wanted); map++) {
    const Camera *camera = &map->camera;
    Wide point = wide_add_scaled(points, normals, map->texel * (NORMAL_BIAS + SLOPE_BIAS * slant));
    Lanes inverse_depth = 1 / row_of(map, 2, point), last = splat((float)(camera->columns - TAPS));
    Lanes x = camera->middle.x - 1.5F + camera->focal.x * row_of(map, 0, point) * inverse_depth;
    Lanes y = camera->middle.y - 1.5F + camera->focal.y * row_of(map, 1, point) * inverse_depth;
    Mask inside = wanted & positive(x) & positive(y) & less(x, last) & less(y, last) & positive(inverse_depth);
    wanted &= (Mask)~inside;
    inside = is_in_shared_cell(map, x, y, inside);
    if (any(inside)) filter_texels(map, &(Wide){only(inside, x), only(inside, y), inverse_depth}, inside, &light);
  }
  return light;
}
