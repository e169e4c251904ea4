// Mipmapped textures for the 3D rasteriser.
#pragma once

#include "base/memory.h"

enum { MOST_MIP_LEVELS = 16 };

// Part of an image, whose pixels are 0xAARRGGBB with the colour multiplied by the opacity.
typedef struct {
  const uint32_t *pixels; // its first
  uint32_t serial;        // of the image
  int stride, width, height;
} TextureSource;

typedef struct {
  int32_t first, width, height;
} MipLevel;

typedef struct {
  TextureSource source; // only used as a key
  MipLevel levels[MOST_MIP_LEVELS];
  int level_count;
  bool was_used;
} MipTexture;

typedef struct {
  ARRAY(MipTexture) all;
  ARRAY(uint32_t) texels;
} MipTextures;

// Returns its index, which holds until the next `mip_textures_evict`. The source must not be empty.
int32_t mip_textures_find(MipTextures *textures, Memory *memory, const TextureSource *source);
// Between frames.
void mip_textures_evict(MipTextures *textures);
