// Pixels in memory, and their copy on the GPU once a window has needed them.
#pragma once

#include <SDL.h>
#include <stdbool.h>

// 0xAARRGGBB, with the colour already multiplied by the alpha.
typedef Uint32 Pixel;

typedef struct {
  Pixel *pixels;
  int width, height;
  bool has_white_corner; // so plain triangles can share a batch with it
  SDL_Rect changed;      // since it was last uploaded
  SDL_Texture *uploaded;
} Texture;

// Transparent, or NULL if there is no memory.
Texture *texture_new(int width, int height);
void texture_free(Texture *texture);
void texture_mark_changed(Texture *texture, SDL_Rect area);
// NULL if the renderer cannot hold it.
SDL_Texture *texture_upload(Texture *texture, SDL_Renderer *renderer);

SDL_BlendMode premultiplied_blending(void);

static inline Uint8 scaled_byte(unsigned value, unsigned factor) { return (Uint8)((value * factor + 127) / 255); }

static inline SDL_Color premultiplied(SDL_Color color) {
  if (color.a == SDL_ALPHA_OPAQUE) return color;
  return (SDL_Color){scaled_byte(color.r, color.a), scaled_byte(color.g, color.a), scaled_byte(color.b, color.a),
                     color.a};
}

static inline Pixel pixel_of(SDL_Color color) {
  return (Pixel)color.a << 24 | (Pixel)color.r << 16 | (Pixel)color.g << 8 | color.b;
}
