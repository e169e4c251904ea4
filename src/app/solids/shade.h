// The colour of a surface, for four pixels at a time.
#pragma once

#include "app/solids/shadows.h"

typedef struct {
  const Stage *stage;
  const Sheet *sheet;
  const Shadows *shadows;
  // In the camera's space.
  vec3s sun, up, east, south;
  float tile;        // the side of a square of the ground's pattern
  vec2s tile_origin; // where the eye is in that pattern, in squares
  float rim_width;   // in pixels
} Lighting;

// The middle of what a surface covers in each pixel.
typedef struct {
  Lanes x, y, nearness;
  Mask is_covered;
} Spots;

// Red, green and blue, times the opacity.
typedef struct {
  Wide color;
  Lanes opacity;
} Tint;

Tint shade_surface(const Lighting *lighting, int32_t surface, const Spots *spots);
