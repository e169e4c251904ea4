#include "runner/render/3d/mip_textures.h"

#include "base/scalar.h"

enum { MOST_IDLE_TEXELS = 1 << 22 };

static uint32_t mean_of_square(const uint32_t *texels, MipLevel level, int x, int y) {
  uint32_t even = 0x00020002, odd = 0x00020002;
  for (int i = 0; i < 4; i++) {
    int column = min_int(x + i % 2, level.width - 1), row = min_int(y + i / 2, level.height - 1);
    uint32_t texel = texels[level.first + row * level.width + column];
    even += texel & 0x00FF00FF;
    odd += texel >> 8 & 0x00FF00FF;
  }
  return (even >> 2 & 0x00FF00FF) | (odd << 6 & 0xFF00FF00);
}

static MipLevel add_level(MipTextures *textures, Memory *memory, int width, int height) {
  MipLevel level = {textures->texels.count, width, height};
  array_resize(memory, textures->texels, level.first + (int64_t)width * height);
  return level;
}

static MipTexture make_texture(MipTextures *textures, Memory *memory, const TextureSource *source) {
  MipTexture texture = {*source, {add_level(textures, memory, source->width, source->height)}, 1};
  MipLevel last = texture.levels[0];
  for (int y = 0; y < last.height; y++)
    memcpy(textures->texels.at + last.first + y * last.width, source->pixels + y * source->stride,
           sizeof(uint32_t) * (size_t)last.width);
  while (last.width * last.height > 1 && texture.level_count < MOST_MIP_LEVELS) {
    MipLevel next = add_level(textures, memory, (last.width + 1) / 2, (last.height + 1) / 2);
    for (int i = 0; i < next.width * next.height; i++)
      textures->texels.at[next.first + i] =
          mean_of_square(textures->texels.at, last, 2 * (i % next.width), 2 * (i / next.width));
    last = texture.levels[texture.level_count++] = next;
  }
  return texture;
}

static bool is_same(const TextureSource *a, const TextureSource *b) {
  return a->serial == b->serial && a->pixels == b->pixels && a->width == b->width && a->height == b->height;
}

int32_t mip_textures_find(MipTextures *textures, Memory *memory, const TextureSource *source) {
  int32_t index = 0;
  while (index < textures->all.count && !is_same(&textures->all.at[index].source, source)) index++;
  if (index == textures->all.count) array_push(memory, textures->all, make_texture(textures, memory, source));
  textures->all.at[index].was_used = true;
  return index;
}

void mip_textures_evict(MipTextures *textures) {
  int64_t idle = 0;
  for (int32_t i = 0; i < textures->all.count; i++) {
    MipTexture *texture = &textures->all.at[i];
    if (!texture->was_used) idle += (int64_t)texture->source.width * texture->source.height + (int64_t)sizeof *texture;
    texture->was_used = false;
  }
  if (idle > MOST_IDLE_TEXELS) textures->all.count = textures->texels.count = 0;
}
