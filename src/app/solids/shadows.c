#include "app/solids/shadows.h"

#include "app/solids/raster.h"

// The sun is a lens this many half-widths of its map away, so that its rays are all but parallel.
static const float SUN_DISTANCE = 400;
// Half-widths of the maps, in spans.
static const float SPREADS[MOST_SHADOW_MAPS] = {0.9F, 3.5F, 20};
// A point is looked up this many texels off its surface, so that the texels about it do not shade it.
static const float LIFT = 0.6F, SLANT_LIFT = 2.2F;

enum { TAPS = 4 };

typedef struct {
  const Sheet *sheet;
  ShadowMap *map;
} Filling;

static void fill_bands(void *context, int32_t begin, int32_t end, int worker) {
  (void)worker;
  const Filling *filling = context;
  int groups = filling->map->lens.columns / GROUP;
  for (int32_t i = begin; i < end; i++) {
    Band band = {filling->map->nearness.at + i * BAND_ROWS * groups, NULL, groups, i * BAND_ROWS, splat(0.5F), 1};
    memset(band.nearness, 0, sizeof(Lanes) * BAND_ROWS * (size_t)groups);
    for (const Id *id = sheet_band_start(filling->sheet, i); id < sheet_band_end(filling->sheet, i); id++)
      raster_patch(&band, filling->sheet, *id);
  }
}

// The map moves by whole texels, or shadows would crawl as the camera does.
static void aim_map(ShadowMap *map, const Lens *camera, vec3s sun, vec3s center, float half, int size) {
  float distance = SUN_DISTANCE * half, focal = SUN_DISTANCE * (float)size / 2;
  map->texel = 2 * half / (float)size;
  Lens *lens = &map->lens;
  *lens = lens_make((vec3s){0}, glms_vec3_negate(sun), (vec3s){{0, 0, 1}}, size, size, (vec2s){{focal, focal}},
                    distance / 2);
  vec3s place = lens_direction(lens, center);
  for (int axis = 0; axis < 2; axis++) place.raw[axis] = roundf(place.raw[axis] / map->texel) * map->texel;
  place.z -= distance;
  lens->eye = glms_mat3_mulv(glms_mat3_transpose(lens->turn), place);
  map->turn = glms_mat3_mul(lens->turn, glms_mat3_transpose(camera->turn));
  map->shift = lens_point(lens, camera->eye);
}

// How far from a line through `center` towards the sun a shadow may fall. The largest prop is taken for the
// ground, which receives shadows farther out than any are cast.
static float shadow_reach(const Stage *stage, vec3s center, vec3s sun) {
  float farthest = 0, second = 0;
  for (const Prop *prop = stage->props.at; prop < stage->props.at + stage->props.count; prop++) {
    if (!prop_is_opaque(prop)) continue;
    float reach = glms_vec3_norm(glms_vec3_cross(glms_vec3_sub(prop->center, center), sun)) + prop->reach;
    second = max_of(second, min_of(reach, farthest));
    farthest = max_of(farthest, reach);
  }
  return second;
}

// Up to the next third of an octave, so that a map keeps its size while the scene moves.
static float steadied(float length) { return exp2f(ceilf(3 * log2f(length)) / 3); }

void shadows_cast(Shadows *shadows, const Stage *stage, const Lens *camera, vec3s sun, vec3s center, float span,
                  int size, Crew *crew) {
  float reach = 1.05F * shadow_reach(stage, center, sun), covered = 0;
  for (shadows->count = 0; shadows->count < MOST_SHADOW_MAPS && covered < reach; shadows->count++) {
    ShadowMap *map = &shadows->maps[shadows->count];
    int side = (size / (shadows->count > 0 ? 2 : 1) / BAND_ROWS + 1) * BAND_ROWS;
    covered = steadied(SPREADS[shadows->count] * span);
    aim_map(map, camera, sun, center, covered, side);
    sheet_project(&shadows->sheet, stage, &map->lens, false);
    array_resize(stage->memory, map->nearness, side * side / GROUP);
    crew_run(crew, fill_bands, &(Filling){&shadows->sheet, map}, side / BAND_ROWS, 4);
  }
}

// A box three texels wide, which overlaps four each way. `x` and `y` are those of its first.
LANES_INLINE float lit_share(const ShadowMap *map, float x, float y, float nearness) {
  int column = (int)x, row = (int)y, stride = map->lens.columns;
  const float *texels = (const float *)map->nearness.at + row * stride + column;
  Mask lit[TAPS];
#pragma GCC unroll 4
  for (int i = 0; i < TAPS; i++) lit[i] = less(load_lanes(texels + i * stride), splat(nearness));
  if (!any(~(lit[0] & lit[1] & lit[2] & lit[3]))) return 1;

  float right = x - (float)column, down = y - (float)row;
  Lanes sums =
      only(lit[0], splat(1 - down)) + only(lit[1], splat(1)) + only(lit[2], splat(1)) + only(lit[3], splat(down));
  return (sums[0] * (1 - right) + sums[1] + sums[2] + sums[3] * right) / 9;
}

LANES_INLINE Lanes row_of(const ShadowMap *map, int row, Wide point) {
  const mat3s *turn = &map->turn;
  return turn->raw[0][row] * point.x + turn->raw[1][row] * point.y + turn->raw[2][row] * point.z + map->shift.raw[row];
}

Lanes shadows_sunlight(const Shadows *shadows, const Wide *points, const Wide *normals, Lanes slant, Mask wanted) {
  Lanes light = splat(1);
  for (const ShadowMap *map = shadows->maps; map < shadows->maps + shadows->count && any(wanted); map++) {
    const Lens *lens = &map->lens;
    Wide point = wide_add_scaled(*points, *normals, map->texel * (LIFT + SLANT_LIFT * slant));
    Lanes nearness = 1 / row_of(map, 2, point), last = splat((float)(lens->columns - TAPS));
    Lanes x = lens->middle.x - 1.5F + lens->focal.x * row_of(map, 0, point) * nearness;
    Lanes y = lens->middle.y - 1.5F + lens->focal.y * row_of(map, 1, point) * nearness;
    Mask inside = wanted & positive(x) & positive(y) & less(x, last) & less(y, last) & positive(nearness);
    wanted &= ~inside;
    uint32_t lanes = mask_bits(inside);
    // Far from any shadow's edge, the outer two speak for all four.
    if (lanes == 15) {
      float first = lit_share(map, x[0], y[0], nearness[0]), fourth = lit_share(map, x[3], y[3], nearness[3]);
      if (first == fourth && (first == 0 || first == 1)) return splat(first);
      return (Lanes){first, lit_share(map, x[1], y[1], nearness[1]), lit_share(map, x[2], y[2], nearness[2]), fourth};
    }
    FOR_EACH_BIT(lane, lanes) light[lane] = lit_share(map, x[lane], y[lane], nearness[lane]);
  }
  return light;
}
