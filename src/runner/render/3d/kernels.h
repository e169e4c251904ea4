// The loops over samples. They are built once for each instruction set, and all give the same pixels.
#pragma once

#include "runner/render/3d/shadows.h"

// A pixel has four samples. Pixels are filled in blocks four wide, and as high as the lanes allow.
enum { SAMPLES = 4, BLOCK_WIDTH = 4, BAND_PIXELS = BAND_ROWS / SAMPLES };

typedef struct {
  const RenderScene *scene;
  const TriangleBins *bins;
  const Shadows *shadows;
  // In the camera's space.
  vec3s sun, up, east, south;
  float tile;        // the side of a square of the ground's pattern
  vec2s tile_origin; // where the eye is in that pattern, in squares
  float rim_width;   // in pixels
} Lighting;

typedef struct {
  Lighting lighting;
  float *scratch; // so much for each worker
  uint32_t *pixels;
  int width, height;
} Picture;

// In floats: for each sample of a band, its surface and two depths.
static inline size_t scratch_size(int width) {
  return (size_t)3 * BAND_ROWS * BLOCK_WIDTH * (size_t)((width + BLOCK_WIDTH - 1) / BLOCK_WIDTH);
}

// Each is a loop over bands.
typedef struct {
  ToppleJob *fill_shadow_map; // takes Shadows, and fills the last map from the bins
  ToppleJob *paint_picture;   // takes a Picture
} SolidKernels;

extern const SolidKernels solid_kernels_baseline, solid_kernels_avx2, solid_kernels_avx512;
