#include "app/solids/render.h"

#include "app/solids/raster.h"
#include "app/solids/shade.h"

// A pixel's samples are in four rows, and no two in one column, which smooths edges of any slope.
static const Lanes SAMPLE_OFFSETS = {0.375F, 0.875F, 0.125F, 0.625F};
static const float LATER_WINS = 1.00002F;
static const float NEAREST = 0.001F; // of a metre, or of a shorter focus
static const vec3s TO_SUN = {{-0.43F, 0.80F, 0.42F}};

enum { SAMPLES = 4, BAND_PIXELS = BAND_ROWS / SAMPLES, PLANES = 3, MOST_WORKERS = 8 };
enum { FEWEST_TEXELS = 256, MOST_TEXELS = 2048 };

typedef struct {
  Lighting lighting;
  Lanes *bands;
  uint32_t *pixels;
  int width, height, groups;
} Picture;

// The samples of four pixels in a row.
typedef struct {
  Ints surfaces[SAMPLES];
  Lanes nearness[SAMPLES];
  Lanes x;
  float y;
} Samples;

LANES_INLINE void add_tint(Tint *sum, Tint tint, Mask mask, Lanes share) {
  sum->color.x += only(mask, tint.color.x * share);
  sum->color.y += only(mask, tint.color.y * share);
  sum->color.z += only(mask, tint.color.z * share);
  sum->opacity += only(mask, tint.opacity * share);
}

// Shades a surface where it covers the pixels, and strikes it from their samples.
static void take_surface(const Lighting *lighting, Samples *samples, int32_t surface, Tint *sum) {
  Lanes count = {0}, x = {0}, y = {0}, nearness = {0};
#pragma GCC unroll 4
  for (int i = 0; i < SAMPLES; i++) {
    Mask is_its = samples->surfaces[i] == surface;
    samples->surfaces[i] &= ~is_its;
    count += only(is_its, splat(1));
    x += only(is_its, splat(SAMPLE_OFFSETS[i]));
    y += only(is_its, splat((float)i + 0.5F));
    nearness += only(is_its, samples->nearness[i]);
  }
  Mask is_covered = positive(count);
  Lanes share = 1 / lanes_max(count, splat(1));
  Spots spots = {samples->x + x * share, samples->y + y * share, choose(is_covered, nearness * share, splat(1)),
                 is_covered};
  add_tint(sum, shade_surface(lighting, surface, &spots), is_covered, count / SAMPLES);
}

LANES_INLINE Tint resolve(const Lighting *lighting, Samples *samples) {
  const Ints *surfaces = samples->surfaces;
  int32_t first = surfaces[0][0];
  if (!any((surfaces[0] != first) | (surfaces[1] != first) | (surfaces[2] != first) | (surfaces[3] != first))) {
    const Lanes *nearness = samples->nearness;
    Spots spots = {samples->x + 0.5F, splat(samples->y + SAMPLES / 2.0F),
                   (nearness[0] + nearness[1] + nearness[2] + nearness[3]) / SAMPLES, every_lane()};
    return shade_surface(lighting, first, &spots);
  }
  Tint sum = {0};
  for (int i = 0; i < SAMPLES; i++)
    for (uint32_t left; (left = mask_bits(surfaces[i] != 0));)
      take_surface(lighting, samples, surfaces[i][__builtin_ctz(left)], &sum);
  return sum;
}

LANES_INLINE Offsets channel_over(Lanes value, Lanes opacity, Offsets under, int shift) {
  Lanes behind = lanes_of_ints((Ints)(under >> shift & 255)) * (1 - opacity);
  return (Offsets)lanes_truncate(255 * lanes_min(lanes_max(value, splat(0)), opacity) + behind + 0.49F) << shift;
}

LANES_INLINE void lay_over(uint32_t *pixels, int count, Tint tint) {
  Offsets under = {0};
  if (count == GROUP) memcpy(&under, pixels, sizeof under);
  else memcpy(&under, pixels, (size_t)count * sizeof *pixels);
  Lanes opacity = lanes_clamp(tint.opacity, 0, 1);
  Offsets over = channel_over(opacity, opacity, under, 24) | channel_over(tint.color.x, opacity, under, 16) |
                 channel_over(tint.color.y, opacity, under, 8) | channel_over(tint.color.z, opacity, under, 0);
  if (count == GROUP) memcpy(pixels, &over, sizeof over);
  else memcpy(pixels, &over, (size_t)count * sizeof *pixels);
}

// Lays the band's surfaces over its pixels, in a range of groups, and clears them.
static void paint_band(const Picture *picture, const Band *band, int first, int end) {
  for (int row = 0; row < BAND_PIXELS && band->top / SAMPLES + row < picture->height; row++) {
    uint32_t *pixels = picture->pixels + (size_t)(band->top / SAMPLES + row) * (size_t)picture->width;
    for (int group = first; group < end; group++) {
      Samples samples;
      Ints used = {0};
#pragma GCC unroll 4
      for (int i = 0; i < SAMPLES; i++) {
        int at = (row * SAMPLES + i) * band->groups + group;
        used |= samples.surfaces[i] = band->surfaces[at];
        samples.nearness[i] = band->nearness[at];
        band->surfaces[at] = (Ints){0};
      }
      if (!any(used != 0)) continue;
      samples.x = (float)(group * GROUP) + LANE_NUMBERS;
      samples.y = (float)(band->top + row * SAMPLES);
      lay_over(pixels + group * GROUP, min_int(picture->width - group * GROUP, GROUP),
               resolve(&picture->lighting, &samples));
    }
  }
}

// A translucent prop is tested against the opaque ones alone, in a copy of their depths. Returns the next prop's ids.
static const Id *paint_translucent(const Picture *picture, const Band *opaque, const Id *ids, const Id *end) {
  const Sheet *sheet = picture->lighting.sheet;
  int32_t prop = sheet->patches.at[*ids].prop, left = INT32_MAX, right = 0;
  const Id *next = ids;
  for (; next < end && sheet->patches.at[*next].prop == prop; next++) {
    left = min_int(left, sheet->patches.at[*next].left / GROUP);
    right = max_int(right, (sheet->patches.at[*next].right + GROUP - 1) / GROUP);
  }
  Band band = *opaque;
  band.nearness += 2 * BAND_ROWS * band.groups;
  for (int at = left; at < BAND_ROWS * band.groups; at += band.groups)
    memcpy(band.nearness + at, opaque->nearness + at, (size_t)(right - left) * sizeof(Lanes));
  for (; ids < next; ids++) raster_patch(&band, sheet, *ids);
  paint_band(picture, &band, left, right);
  return next;
}

static void render_bands(void *context, int32_t begin, int32_t end, int worker) {
  const Picture *picture = context;
  const Sheet *sheet = picture->lighting.sheet;
  const Prop *props = picture->lighting.stage->props.at;
  size_t plane = (size_t)BAND_ROWS * (size_t)picture->groups;
  Lanes *memory = picture->bands + (size_t)worker * PLANES * plane;
  memset(memory + plane, 0, plane * sizeof *memory);
  for (int32_t i = begin; i < end; i++) {
    size_t rows = (size_t)min_int(BAND_PIXELS, picture->height - i * BAND_PIXELS), width = (size_t)picture->width;
    memset(picture->pixels + (size_t)i * BAND_PIXELS * width, 0, rows * width * sizeof *picture->pixels);
    const Id *id = sheet_band_start(sheet, i), *last = sheet_band_end(sheet, i);
    if (id == last) continue;

    Band band = {memory, (Ints *)(memory + plane), picture->groups, i * BAND_ROWS, SAMPLE_OFFSETS, LATER_WINS};
    memset(memory, 0, plane * sizeof *memory);
    for (; id < last && prop_is_opaque(&props[sheet->patches.at[*id].prop]); id++) raster_patch(&band, sheet, *id);
    paint_band(picture, &band, 0, picture->groups);
    while (id < last) id = paint_translucent(picture, &band, id, last);
  }
}

// Where a coordinate lies in a pattern that repeats every two squares.
static float tile_phase(float coordinate, float tile) { return (float)fmod((double)coordinate / tile, 2); }

// With y down, the whole lighting turns half round the x axis, as the camera does.
vec3s render_sun(float sky) { return glms_vec3_normalize((vec3s){{TO_SUN.x, sky * TO_SUN.y, sky * TO_SUN.z}}); }

void render_stage(Renderer *renderer, const Stage *stage, const Viewpoint *viewpoint, Crew *crew, uint32_t *pixels,
                  int width, int height) {
  vec3s eye = viewpoint->eye, center = glms_vec3_add(eye, glms_vec3_scale(viewpoint->forward, viewpoint->focus));
  float focus = viewpoint->focus, focal = (float)height / 2 / tanf(viewpoint->fov / 2);
  Lens lens = lens_make(eye, viewpoint->forward, viewpoint->up, width, SAMPLES * height,
                        (vec2s){{focal, SAMPLES * focal}}, NEAREST * min_of(focus, viewpoint->meter));
  vec3s sun = render_sun(viewpoint->sky);
  sheet_project(&renderer->sheet, stage, &lens, true);

  int groups = (width + GROUP - 1) / GROUP, texels = min_int(max_int(3 * height / 2, FEWEST_TEXELS), MOST_TEXELS);
  array_resize(stage->memory, renderer->bands, (int64_t)MOST_WORKERS * PLANES * BAND_ROWS * groups);
  crew_begin_shift(crew, MOST_WORKERS);
  shadows_cast(&renderer->shadows, stage, &lens, sun, center, focus * (float)height / focal, texels, crew);

  Lighting lighting = {
      .stage = stage,
      .sheet = &renderer->sheet,
      .shadows = &renderer->shadows,
      .sun = lens_direction(&lens, sun),
      .up = lens_direction(&lens, (vec3s){{0, viewpoint->sky, 0}}),
      .east = lens_direction(&lens, (vec3s){{1, 0, 0}}),
      .south = lens_direction(&lens, (vec3s){{0, 0, 1}}),
      .tile = viewpoint->meter,
      .tile_origin = {{tile_phase(eye.x, viewpoint->meter), tile_phase(eye.z, viewpoint->meter)}},
      .rim_width = viewpoint->rim_width,
  };
  Picture picture = {lighting, renderer->bands.at, pixels, width, height, groups};
  crew_run(crew, render_bands, &picture, sheet_band_count(&renderer->sheet), 2);
  crew_end_shift(crew);
}
