#include "runner/render/3d/shadows.h"

#include "base/scalar.h"

// The sun is a camera this many half-widths of its map away, so that its rays are nearly parallel.
static const float SUN_DISTANCE = 400;
// Half-widths of the maps, in spans.
static const float SPREADS[MOST_SHADOW_MAPS] = {1.2F, 4, 20};

// How far from its own drawable a point may be looked up, or from a drawable that shades it, in texels.
enum { LOOKUP_REACH = 7 };

// The map moves by whole texels, or shadows would crawl as the camera does.
static void aim_map(ShadowMap *map, const Camera *main_camera, vec3s sun, vec3s center, float half, int size) {
  float distance = SUN_DISTANCE * half, focal = SUN_DISTANCE * (float)size / 2;
  map->texel = 2 * half / (float)size;
  Camera *camera = &map->camera;
  *camera = camera_make((vec3s){0}, glms_vec3_negate(sun), (vec3s){{0, 0, 1}}, size, size, (vec2s){{focal, focal}},
                        distance / 2);
  vec3s place = to_camera_direction(camera, center);
  for (int axis = 0; axis < 2; axis++) place.raw[axis] = roundf(place.raw[axis] / map->texel) * map->texel;
  place.z -= distance;
  camera->eye = glms_mat3_mulv(glms_mat3_transpose(camera->turn), place);
  map->turn = glms_mat3_mul(camera->turn, glms_mat3_transpose(main_camera->turn));
  map->shift = to_camera_point(camera, main_camera->eye);
}

// How far from a line through `center` towards the sun a shadow may fall. The largest drawable is taken for the ground,
// which receives shadows farther out than any are cast.
static float shadow_reach(const RenderScene *scene, vec3s center, vec3s sun) {
  float farthest = 0, second = 0;
  for (int32_t i = 0; i < scene->drawables.count; i++) {
    const Drawable *drawable = &scene->drawables.at[i];
    if (!drawable_is_opaque(drawable)) continue;
    float reach = glms_vec3_norm(glms_vec3_cross(glms_vec3_sub(drawable->center, center), sun)) + drawable->reach;
    second = max_of(second, min_of(reach, farthest));
    farthest = max_of(farthest, reach);
  }
  return second;
}

// Up to the next third of an octave, so that a map keeps its size while the scene moves.
static float quantize_extent(float length) { return exp2f(ceilf(3 * log2f(length)) / 3); }

static void mark_cells(ShadowMap *map, const TriangleBins *bins, Memory *memory) {
  int side = map->camera.columns / CELL;
  array_resize(memory, map->cells, side * side);
  memset(map->cells.at, 0, sizeof(Id) * (size_t)map->cells.count);
  for (const Region *region = bins->regions.at + 1; region < bins->regions.at + bins->regions.count; region++) {
    int left = max_int(region->left - LOOKUP_REACH, 0) / CELL,
        right = min_int((region->right + LOOKUP_REACH) / CELL + 1, side);
    int top = max_int(region->top - LOOKUP_REACH, 0) / CELL,
        bottom = min_int((region->bottom + LOOKUP_REACH) / CELL + 1, side);
    for (int row = top; row < bottom; row++)
      for (Id *cell = map->cells.at + row * side + left; cell < map->cells.at + row * side + right; cell++)
        *cell = *cell == 0 || *cell == region->drawable + 1 ? region->drawable + 1 : SHARED_CELL;
  }
}

// A look-up reads a few texels to the right and down, so it may reach into the next cell.
static void find_needed_columns(ShadowMap *map, Memory *memory) {
  int side = map->camera.columns / CELL;
  array_resize(memory, map->needed, side);
  for (int row = 0; row < side; row++) map->needed.at[row] = (Columns){INT32_MAX, 0};
  for (int i = 0; i < side * side; i++) {
    for (int row = i / side; map->cells.at[i] == SHARED_CELL && row < min_int(i / side + 2, side); row++) {
      Columns *needed = &map->needed.at[row];
      *needed =
          (Columns){min_int(needed->left, i % side * CELL), max_int(needed->right, min_int(i % side + 2, side) * CELL)};
    }
  }
}

void shadows_cast(Shadows *shadows, const RenderScene *scene, const Camera *main_camera, vec3s sun, vec3s center,
                  float span, int size, ThreadPool *thread_pool, ToppleJob *fill) {
  float reach = 1.05F * shadow_reach(scene, center, sun), covered = 0;
  for (shadows->count = 0; shadows->count < MOST_SHADOW_MAPS && covered < reach;) {
    int level = shadows->count++, side = (size * 2 / (level + 2) / CELL + 1) * CELL;
    ShadowMap *map = &shadows->maps[level];
    covered = quantize_extent(SPREADS[level] * span);
    aim_map(map, main_camera, sun, center, covered, side);
    bins_project(&shadows->bins, scene, &map->camera);
    mark_cells(map, &shadows->bins, scene->memory);
    find_needed_columns(map, scene->memory);
    array_resize(scene->memory, map->inverse_depth, side * side);
    thread_pool_run(thread_pool, fill, shadows, side / BAND_ROWS, 2);
  }
}
