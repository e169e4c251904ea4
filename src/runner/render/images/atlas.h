// A cache of small pictures (glyphs, sprites, stamps) that share textures, so that they are drawn in one batch.
#pragma once

#include <string.h>

#include "runner/render/images/texture.h"

typedef enum { PATCH_STAMP = 1, PATCH_GLYPH, PATCH_SPRITE } PatchKind;

typedef struct {
  Uint32 kind, owner;
  Uint64 details[2];
} PatchKey;

// A pointer to one lasts until the next is added. Its pixels last until the next frame begins.
typedef struct {
  PatchKey key;
  Texture *texture;
  SDL_Rect area;
  SDL_FRect uv;      // the area, as fractions of the texture
  SDL_FPoint origin; // for its maker to use
} Patch;

Patch *atlas_find(const PatchKey *key);
// Transparent, for the caller to paint. NULL if there is no memory.
Patch *atlas_add(const PatchKey *key, int width, int height);

static inline Pixel *patch_row(const Patch *patch, int row) {
  return patch->texture->pixels + (size_t)(patch->area.y + row) * (size_t)patch->texture->width + patch->area.x;
}

// Takes a border out of its uv, so that filtering never reaches a neighbour.
void patch_trim(Patch *patch, float texels);

// Between frames: starts afresh once it holds far more than a frame needs.
void atlas_tidy(void);
void atlas_clear(void);

// Rounds to one of 16 steps in each doubling, so that a size that keeps changing needs few patches.
static inline Uint32 size_step(float size) {
  Uint32 bits;
  memcpy(&bits, &size, sizeof bits);
  return (bits + (1U << 18)) >> 19;
}

static inline float size_of_step(Uint32 step) {
  float size;
  step <<= 19;
  memcpy(&size, &step, sizeof size);
  return size;
}
