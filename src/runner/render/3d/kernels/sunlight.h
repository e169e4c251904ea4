// Fills shadow maps, and looks points up in them.
#pragma once

#include "base/gather.h"
#include "runner/render/3d/kernels/raster.h"

// A point is looked up this many texels off its surface, so that the texels about it do not shade it.
static const float LIFT = 0.6F, SLANT_LIFT = 2.2F;

enum { TAPS = 4 };

typedef int32_t QuadInts __attribute__((vector_size(16)));

// Each block is one row of texels, so that the map lies row after row.
static void fill_shadow_map(void *context, int32_t begin, int32_t end, int worker) {
  (void)worker;
  const Shadows *shadows = context;
  const ShadowMap *map = &shadows->maps[shadows->count - 1];
  const Sheet *sheet = &shadows->sheet;
  int side = map->lens.columns;
  for (int top = begin * BAND_ROWS; top < end * BAND_ROWS; top += SAMPLES) {
    int band = top / BAND_ROWS;
    Columns needed = map->needed.at[band];
    if (needed.left >= needed.right) continue;
    Strip strip = {.nearness = (Lanes *)(map->nearness.at + top * side),
                   .stride = side / LANES,
                   .top = top,
                   .bottom = top + SAMPLES,
                   .left = needed.left,
                   .right = needed.right};
    for (int layer = 0; layer < SAMPLES; layer++) {
      strip.x[layer] = lanes_of_ints(lane_numbers()) + 0.5F;
      strip.y[layer] = splat((float)(top + layer) + 0.5F);
      memset(map->nearness.at + (top + layer) * side + needed.left, 0,
             sizeof(float) * (size_t)(needed.right - needed.left));
    }
    for (const Id *id = sheet_band_start(sheet, band); id < sheet_band_end(sheet, band); id++)
      if (*id < sheet->first_translucent) raster_region(&strip, LANES, sheet, *id);
  }
}

// A box three texels wide, which overlaps four each way. Returns the sum of each column, from the row at `texels`.
LANES_INLINE Quad lit_columns(const float *texels, int stride, float down, float nearness) {
  const float weights[TAPS] = {1 - down, 1, 1, down};
  Quad sums = {0};
#pragma GCC unroll 4
  for (int i = 0; i < TAPS; i++) {
    Quad row;
    memcpy(&row, texels + i * stride, sizeof row);
    sums += (Quad)((row < nearness) & (QuadInts)(weights[i] - (Quad){0}));
  }
  return sums;
}

// `x` and `y` are those of each box's first texel.
static void filter_texels(const ShadowMap *map, const Wide *places, Mask wanted, Lanes *light) {
  Ints column = lanes_truncate(places->x), row = lanes_truncate(places->y), first = row * map->lens.columns + column;
  Lanes right = places->x - lanes_of_ints(column), down = places->y - lanes_of_ints(row);
  Quad sums[LANES] = {0};
  FOR_EACH_BIT(lane, mask_bits(wanted))
  sums[lane] = lit_columns(map->nearness.at + first[lane], map->lens.columns, down[lane], places->z[lane]);
  Quads columns = gather(sums, side_by_side());
  *light = choose(wanted, (columns.x * (1 - right) + columns.y + columns.z + columns.w * right) * (1.0F / 9), *light);
}

LANES_INLINE Lanes row_of(const ShadowMap *map, int row, Wide point) {
  const mat3s *turn = &map->turn;
  return turn->raw[0][row] * point.x + turn->raw[1][row] * point.y + turn->raw[2][row] * point.z + map->shift.raw[row];
}

LANES_INLINE Mask is_crowded(const ShadowMap *map, Lanes x, Lanes y, Mask wanted) {
  Ints column = lanes_truncate(only(wanted, x) * (1.0F / CELL)), row = lanes_truncate(only(wanted, y) * (1.0F / CELL));
  Ints cells = row * (map->lens.columns / CELL) + column;
  Mask crowded = {0};
  while (any(wanted)) {
    int32_t cell = first_of(wanted, cells);
    Mask elsewhere = differs(cells, cell);
    if (map->cells.at[cell] == CROWDED) crowded |= wanted & (Mask)~elsewhere;
    wanted &= elsewhere;
  }
  return crowded;
}

// How much of the sun reaches points in the camera's space. `slant` is the sine between the sun and their normals.
LANES_INLINE Lanes sunlight_at(const Shadows *shadows, Wide points, Wide normals, Lanes slant, Mask wanted) {
  Lanes light = splat(1);
  for (const ShadowMap *map = shadows->maps; map < shadows->maps + shadows->count && any(wanted); map++) {
    const Lens *lens = &map->lens;
    Wide point = wide_add_scaled(points, normals, map->texel * (LIFT + SLANT_LIFT * slant));
    Lanes nearness = 1 / row_of(map, 2, point), last = splat((float)(lens->columns - TAPS));
    Lanes x = lens->middle.x - 1.5F + lens->focal.x * row_of(map, 0, point) * nearness;
    Lanes y = lens->middle.y - 1.5F + lens->focal.y * row_of(map, 1, point) * nearness;
    Mask inside = wanted & positive(x) & positive(y) & less(x, last) & less(y, last) & positive(nearness);
    wanted &= (Mask)~inside;
    inside = is_crowded(map, x, y, inside);
    if (any(inside)) filter_texels(map, &(Wide){only(inside, x), only(inside, y), nearness}, inside, &light);
  }
  return light;
}
