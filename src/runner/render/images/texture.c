#include "runner/render/images/texture.h"

#include <stdlib.h>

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
  if (texture->uploaded) SDL_DestroyTexture(texture->uploaded);
  free(texture->pixels);
  free(texture);
}

void texture_mark_changed(Texture *texture, SDL_Rect area) {
  SDL_UnionRect(&texture->changed, &area, &texture->changed);
}

SDL_BlendMode premultiplied_blending(void) {
  return SDL_ComposeCustomBlendMode(SDL_BLENDFACTOR_ONE, SDL_BLENDFACTOR_ONE_MINUS_SRC_ALPHA, SDL_BLENDOPERATION_ADD,
                                    SDL_BLENDFACTOR_ONE, SDL_BLENDFACTOR_ONE_MINUS_SRC_ALPHA, SDL_BLENDOPERATION_ADD);
}

SDL_Texture *texture_upload(Texture *texture, SDL_Renderer *renderer) {
  if (!texture->uploaded) {
    texture->uploaded = SDL_CreateTexture(renderer, SDL_PIXELFORMAT_ARGB8888, SDL_TEXTUREACCESS_STATIC, texture->width,
                                          texture->height);
    if (!texture->uploaded) return NULL;
    SDL_SetTextureBlendMode(texture->uploaded, premultiplied_blending());
    SDL_SetTextureScaleMode(texture->uploaded, SDL_ScaleModeLinear);
  }
  const SDL_Rect *area = &texture->changed;
  if (!SDL_RectEmpty(area)) {
    const Pixel *first = texture->pixels + (size_t)area->y * (size_t)texture->width + area->x;
    SDL_UpdateTexture(texture->uploaded, area, first, texture->width * (int)sizeof(Pixel));
    texture->changed = (SDL_Rect){0};
  }
  return texture->uploaded;
}
