// What the sun sees, in nested maps that are finest about the camera's target.
#pragma once

#include "app/solids/sheet.h"
#include "app/solids/wide.h"
#include "base/crew.h"

enum { MOST_SHADOW_MAPS = 3 };

typedef struct {
  Lens lens;
  ARRAY(Lanes) nearness;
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
                  int size, Crew *crew);

// How much of the sun reaches points in the camera's space. `slant` is the sine between the sun and their normals.
Lanes shadows_sunlight(const Shadows *shadows, const Wide *points, const Wide *normals, Lanes slant, Mask wanted);
