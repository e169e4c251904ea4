// Premultiplied pixels in memory, and their copy on the GPU once a frame has needed them.
#pragma once

#include "runner/render/pixels.h"

// What is shown beyond an edge.
typedef enum { WRAP_CLAMP, WRAP_REPEAT, WRAP_MIRROR } Wrap;

typedef struct {
  Wrap u, v;
} Wraps;

typedef struct {
  Pixel *pixels;
  int width, height;
  Wraps wraps;
  bool has_mipmaps;      // an atlas has none
  bool has_white_corner; // so plain triangles can share a batch with it
  bool is_opaque;        // known only of one with mipmaps
  Rect changed;          // since it was last uploaded
  unsigned uploaded;     // its GL name, or 0
} Texture;

// Transparent, or NULL if there is no memory.
Texture *texture_new(int width, int height);
void texture_free(Texture *texture);
void texture_mark_changed(Texture *texture, Rect area);
// Uploads what has changed, and binds it to texture unit 0. NULL binds a white one.
void texture_bind(Texture *texture);
