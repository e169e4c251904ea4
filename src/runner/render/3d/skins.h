// Images as the rasteriser reads them: each with copies of half the size and less, for when it is seen small.
#pragma once

#include "base/memory.h"

enum { MOST_SKIN_LEVELS = 16 };

// Part of an image, whose pixels are 0xAARRGGBB with the colour multiplied by the opacity.
typedef struct {
  const uint32_t *pixels; // its first
  uint32_t serial;        // of the image
  int stride, width, height;
} SkinSource;

typedef struct {
  int32_t first, width, height;
} SkinLevel;

typedef struct {
  SkinSource source; // only to know it by
  SkinLevel levels[MOST_SKIN_LEVELS];
  int level_count;
  bool was_used;
} Skin;

typedef struct {
  ARRAY(Skin) all;
  ARRAY(uint32_t) texels;
} Skins;

// Returns its index, which holds until the next `skins_tidy`. The source must not be empty.
int32_t skins_find(Skins *skins, Memory *memory, const SkinSource *source);
// Between frames.
void skins_tidy(Skins *skins);
