// What the sun sees, in nested maps that are finest about the camera's target.
#pragma once

#include "base/crew.h"
#include "runner/render/3d/sheet.h"

enum { MOST_SHADOW_MAPS = 3, CELL = BAND_ROWS, CROWDED = -1 };

typedef struct {
  int32_t left, right;
} Columns;

typedef struct {
  Lens lens;
  // A convex prop cannot shade itself, so texels are filled and read only in the squares that several props reach.
  Ids cells;             // 0, or one more than the index of the only prop there, or CROWDED
  ARRAY(Columns) needed; // for each row of cells
  ARRAY(float) nearness;
  float texel; // its width in the world
  // From the camera's space to the sun's.
  mat3s turn;
  vec3s shift;
} ShadowMap;

typedef struct {
  ShadowMap maps[MOST_SHADOW_MAPS];
  int count;
  Sheet sheet;
} Shadows;

// `sun` points towards it, and `span` is how much the camera sees at `center`, from top to bottom.
// The finest map has about `size` texels a side.
void shadows_cast(Shadows *shadows, const Stage *stage, const Lens *camera, vec3s sun, vec3s center, float span,
                  int size, Crew *crew, ToppleJob *fill);
