// Pictures from files, and drawing them.
#pragma once

#include "runner/render/canvas.h"

enum { LARGEST_IMAGE = 16384, MOST_PIXELS = 1 << 26 }; // a side; in all

typedef struct {
  Texture *texture; // never uploaded: what is drawn is a copy in the atlas, at about the size that it is seen
  Uint32 serial;
} Image;

typedef struct {
  SDL_Color tint;
  bool is_smooth; // an enlargement blends its pixels
  Pixel key;      // an opaque colour to leave out, or 0
} ImageOptions;

// Each leaves the reason for a failure in SDL_GetError().
bool image_check_size(int width, int height);
bool image_decode(Image *image, const char *name, const char *bytes, size_t size);
bool image_resize(Image *image, const Texture *source, int width, int height);
bool image_save(const Texture *picture, const char *path);

void image_free(Image *image);

// The whole pixels of `rect` that lie in the image, or all of it for a width of 0. They may be none.
SDL_Rect image_area(const Image *image, const double rect[4]);
void image_paint(Canvas *canvas, const Image *image, SDL_Rect area, const Quadrangle *quad,
                 const ImageOptions *image_options);
