// Pictures from files, and drawing them.
#pragma once

#include "runner/render/canvas.h"

typedef struct {
  Texture *texture; // never uploaded: what is drawn is a copy in the atlas, at about the size that it is seen
  uint32_t serial;
} Image;

typedef struct {
  Color tint;
  bool is_smooth; // an enlargement blends its pixels
  Pixel key;      // an opaque colour to leave out, or 0
  // If not NULL, all that is drawn: x and y for each corner, from 0 at the top left to 1.
  const float *triangles;
  int corner_count;
} ImageOptions;

// Leaves the reason for a failure in platform_error().
bool image_load(Image *image, const char *name, const char *bytes, size_t size);
void image_free(Image *image);

// Fills all of `to` with an area of `from`, averaging where it shrinks.
void image_resample(const Texture *from, Rect area, Texture *to);

// The whole pixels of `rect` that lie in the image, or all of it for a width of 0. They may be none.
Rect image_area(const Image *image, const double rect[4]);
void image_paint(Canvas *canvas, const Image *image, Rect area, const Quadrangle *quad,
                 const ImageOptions *image_options);
