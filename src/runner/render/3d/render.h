// Draws a scene into pixels: a depth buffer of four samples to a pixel, shaded once for each surface in a pixel.
#pragma once

#include "base/cpu.h"
#include "runner/render/3d/shadows.h"

typedef struct {
  vec3s eye, forward, up; // the last two are unit vectors
  float focus;            // the distance at which shadows are finest
  float fov;              // from top to bottom
  float meter;            // the side of a square on the ground
  float sky;              // 1 if +y is up, or -1
  float rim_width;        // in pixels
} Viewpoint;

// Starts zeroed. Its arrays belong to the scene's Memory.
typedef struct {
  TriangleBins bins;
  Shadows shadows;
  ARRAY(float) scratch;
  Simd simd; // the CPU must have it
} Renderer;

// The unit vector towards the sun.
vec3s render_sun(float sky);

// Sets every pixel, as 0xAARRGGBB with the colour multiplied by the opacity.
void render_scene(Renderer *renderer, const RenderScene *scene, const Viewpoint *viewpoint, ThreadPool *thread_pool,
                  uint32_t *pixels, int width, int height);
