// Copies of images that can be laid on any surface: each is a texture of its own, with mipmaps.
#pragma once

#include "runner/render/images/image.h"

// It lasts until the next frame begins. NULL if the area is empty, or there is no memory.
Texture *surface_texture_wrapped(const Image *image, Rect area, Wraps wraps);

static inline Texture *surface_texture(const Image *image, Rect area, bool repeats) {
  Wrap wrap = repeats ? WRAP_REPEAT : WRAP_CLAMP;
  return surface_texture_wrapped(image, area, (Wraps){wrap, wrap});
}

// Call between frames. Frees those that the last frame did not use, once they are many.
void surface_textures_evict(void);
void surface_textures_clear(void);
