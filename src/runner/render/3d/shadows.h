// Cascaded shadow maps, which are finest around the camera's target.
#pragma once

#include "base/thread_pool.h"
#include "runner/render/3d/bins.h"

enum { MOST_SHADOW_MAPS = 3, CELL = BAND_ROWS, SHARED_CELL = -1 };

typedef struct {
  int32_t left, right;
} Columns;

typedef struct {
  Camera camera;
  // A convex drawable cannot shade itself, so texels are filled and read only in the squares that several drawables
  // reach.
  Ids cells;             // 0, or one more than the index of the only drawable there, or CROWDED
  ARRAY(Columns) needed; // for each row of cells
  ARRAY(float) inverse_depth;
  float texel; // its width in the world
  // From the camera's space to the sun's.
  mat3s turn;
  vec3s shift;
} ShadowMap;

typedef struct {
  ShadowMap maps[MOST_SHADOW_MAPS];
  int count;
  TriangleBins bins;
} Shadows;

// `sun` points towards it, and `span` is how much the camera sees at `center`, from top to bottom.
// The finest map has about `size` texels a side.
void shadows_cast(Shadows *shadows, const RenderScene *scene, const Camera *main_camera, vec3s sun, vec3s center,
                  float span, int size, ThreadPool *thread_pool, ToppleJob *fill);
