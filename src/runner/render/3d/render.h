// Draws a stage into pixels: a depth buffer of four samples to a pixel, shaded once for each surface in a pixel.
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

// Starts zeroed. Its arrays belong to the stage's Memory.
typedef struct {
  Sheet sheet;
  Shadows shadows;
  ARRAY(float) scratch;
  Simd simd; // the CPU must have it
} Renderer;

// The unit vector towards the sun.
vec3s render_sun(float sky);

// Sets every pixel, as 0xAARRGGBB with the colour multiplied by the opacity.
void render_stage(Renderer *renderer, const Stage *stage, const Viewpoint *viewpoint, Crew *crew, uint32_t *pixels,
                  int width, int height);
