#include "runner/render/images/texture.h"

#include <stdlib.h>

#include "runner/render/gpu.h"

Texture *texture_new(int width, int height) {
  Texture *texture = calloc(1, sizeof *texture);
  Pixel *pixels = calloc((size_t)width * (size_t)height, sizeof *pixels);
  if (!texture || !pixels) {
    free(texture);
    free(pixels);
    return NULL;
  }
  *texture = (Texture){.pixels = pixels, .width = width, .height = height};
  return texture;
}

void texture_free(Texture *texture) {
  if (!texture) return;
  if (texture->uploaded) gl.DeleteTextures(1, &texture->uploaded);
  free(texture->pixels);
  free(texture);
}

void texture_mark_changed(Texture *texture, Rect area) { texture->changed = rect_union(texture->changed, area); }

static void upload_whole(Texture *texture) {
  static const GLenum MODES[] = {GL_CLAMP_TO_EDGE, GL_REPEAT, GL_MIRRORED_REPEAT};
  gl.GenTextures(1, &texture->uploaded);
  gl.BindTexture(GL_TEXTURE_2D, texture->uploaded);
  gl.TexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, texture->width, texture->height, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                texture->pixels);
  gpu_set_sampling(texture->has_mipmaps ? GL_LINEAR_MIPMAP_LINEAR : GL_LINEAR, MODES[texture->wraps.u],
                   MODES[texture->wraps.v]);
  if (texture->has_mipmaps) gl.GenerateMipmap(GL_TEXTURE_2D);
}

static void upload_changes(const Texture *texture) {
  Rect area = texture->changed;
  gl.BindTexture(GL_TEXTURE_2D, texture->uploaded);
  if (rect_is_empty(area)) return;
  // Whole rows, which lie together in memory.
  gl.TexSubImage2D(GL_TEXTURE_2D, 0, 0, area.y, texture->width, area.h, GL_RGBA, GL_UNSIGNED_BYTE,
                   texture->pixels + (size_t)area.y * (size_t)texture->width);
}

void texture_bind(Texture *texture) {
  if (!texture) {
    gl.BindTexture(GL_TEXTURE_2D, gpu_white_texture());
    return;
  }
  if (texture->uploaded) upload_changes(texture);
  else upload_whole(texture);
  texture->changed = (Rect){0};
}
