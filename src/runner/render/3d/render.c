#include "runner/render/3d/render.h"

#include "base/scalar.h"
#include "runner/render/3d/kernels.h"

static const float NEAREST = 0.001F; // of a metre, or of a shorter focus
static const vec3s TO_SUN = {{-0.43F, 0.80F, 0.42F}};

enum { MOST_WORKERS = 8, FEWEST_TEXELS = 256, MOST_TEXELS = 2048 };

static const SolidKernels *kernels_for(Simd simd) {
#ifdef __x86_64__
  if (simd == SIMD_AVX512) return &solid_kernels_avx512;
  if (simd == SIMD_AVX2) return &solid_kernels_avx2;
#endif
  (void)simd;
  return &solid_kernels_baseline;
}

// Where a coordinate lies in a pattern that repeats every two squares.
static float tile_phase(float coordinate, float tile) { return (float)fmod((double)coordinate / tile, 2); }

// With y down, the whole lighting turns half round the x axis, as the camera does.
vec3s render_sun(float sky) { return glms_vec3_normalize((vec3s){{TO_SUN.x, sky * TO_SUN.y, sky * TO_SUN.z}}); }

// The camera's target may be much nearer or farther than the scene, so clamp the focus to the scene's depths.
static float shadow_focus(const RenderScene *scene, const Viewpoint *viewpoint) {
  float nearest = FLT_MAX, farthest = 0;
  for (int32_t i = 0; i < scene->drawables.count; i++) {
    const Drawable *drawable = &scene->drawables.at[i];
    float ahead = glms_vec3_dot(glms_vec3_sub(drawable->center, viewpoint->eye), viewpoint->forward);
    if (ahead > drawable->reach) nearest = min_of(nearest, ahead), farthest = max_of(farthest, ahead);
  }
  return farthest > 0 ? clamp_to(viewpoint->focus, nearest, farthest) : viewpoint->focus;
}

void render_scene(Renderer *renderer, const RenderScene *scene, const Viewpoint *viewpoint, ThreadPool *thread_pool,
                  uint32_t *pixels, int width, int height) {
  float focus = shadow_focus(scene, viewpoint), focal = (float)height / 2 / tanf(viewpoint->fov / 2);
  vec3s eye = viewpoint->eye, center = glms_vec3_add(eye, glms_vec3_scale(viewpoint->forward, focus));
  Camera camera = camera_make(eye, viewpoint->forward, viewpoint->up, width, SAMPLES * height,
                              (vec2s){{focal, SAMPLES * focal}}, NEAREST * min_of(viewpoint->focus, viewpoint->meter));
  vec3s sun = render_sun(viewpoint->sky);
  bins_project(&renderer->bins, scene, &camera);

  const SolidKernels *kernels = kernels_for(renderer->simd);
  int texels = min_int(max_int(2 * height, FEWEST_TEXELS), MOST_TEXELS);
  array_resize(scene->memory, renderer->scratch, (int64_t)(MOST_WORKERS * scratch_size(width)));
  thread_pool_begin_section(thread_pool, MOST_WORKERS);
  shadows_cast(&renderer->shadows, scene, &camera, sun, center, focus * (float)height / focal, texels, thread_pool,
               kernels->fill_shadow_map);

  Lighting lighting = {
      .scene = scene,
      .bins = &renderer->bins,
      .shadows = &renderer->shadows,
      .sun = to_camera_direction(&camera, sun),
      .up = to_camera_direction(&camera, (vec3s){{0, viewpoint->sky, 0}}),
      .east = to_camera_direction(&camera, (vec3s){{1, 0, 0}}),
      .south = to_camera_direction(&camera, (vec3s){{0, 0, 1}}),
      .tile = viewpoint->meter,
      .tile_origin = {{tile_phase(eye.x, viewpoint->meter), tile_phase(eye.z, viewpoint->meter)}},
      .rim_width = viewpoint->rim_width,
  };
  Picture picture = {lighting, renderer->scratch.at, pixels, width, height};
  thread_pool_run(thread_pool, kernels->paint_picture, &picture, bins_band_count(&renderer->bins), 2);
  thread_pool_end_section(thread_pool);
}
