#include "runner/render/3d/skins.h"

#include "base/scalar.h"

enum { MOST_IDLE_TEXELS = 1 << 22 };

static uint32_t mean_of_square(const uint32_t *texels, SkinLevel level, int x, int y) {
  uint32_t even = 0x00020002, odd = 0x00020002;
  for (int i = 0; i < 4; i++) {
    int column = min_int(x + i % 2, level.width - 1), row = min_int(y + i / 2, level.height - 1);
    uint32_t texel = texels[level.first + row * level.width + column];
    even += texel & 0x00FF00FF;
    odd += texel >> 8 & 0x00FF00FF;
  }
  return (even >> 2 & 0x00FF00FF) | (odd << 6 & 0xFF00FF00);
}

static SkinLevel add_level(Skins *skins, Memory *memory, int width, int height) {
  SkinLevel level = {skins->texels.count, width, height};
  array_resize(memory, skins->texels, level.first + (int64_t)width * height);
  return level;
}

static Skin make_skin(Skins *skins, Memory *memory, const SkinSource *source) {
  Skin skin = {*source, {add_level(skins, memory, source->width, source->height)}, 1};
  SkinLevel last = skin.levels[0];
  for (int y = 0; y < last.height; y++)
    memcpy(skins->texels.at + last.first + y * last.width, source->pixels + y * source->stride,
           sizeof(uint32_t) * (size_t)last.width);
  while (last.width * last.height > 1 && skin.level_count < MOST_SKIN_LEVELS) {
    SkinLevel next = add_level(skins, memory, (last.width + 1) / 2, (last.height + 1) / 2);
    for (int i = 0; i < next.width * next.height; i++)
      skins->texels.at[next.first + i] =
          mean_of_square(skins->texels.at, last, 2 * (i % next.width), 2 * (i / next.width));
    last = skin.levels[skin.level_count++] = next;
  }
  return skin;
}

static bool is_same(const SkinSource *a, const SkinSource *b) {
  return a->serial == b->serial && a->pixels == b->pixels && a->width == b->width && a->height == b->height;
}

int32_t skins_find(Skins *skins, Memory *memory, const SkinSource *source) {
  int32_t index = 0;
  while (index < skins->all.count && !is_same(&skins->all.at[index].source, source)) index++;
  if (index == skins->all.count) array_push(memory, skins->all, make_skin(skins, memory, source));
  skins->all.at[index].was_used = true;
  return index;
}

void skins_tidy(Skins *skins) {
  int64_t idle = 0;
  for (int32_t i = 0; i < skins->all.count; i++) {
    Skin *skin = &skins->all.at[i];
    if (!skin->was_used) idle += (int64_t)skin->source.width * skin->source.height + (int64_t)sizeof *skin;
    skin->was_used = false;
  }
  if (idle > MOST_IDLE_TEXELS) skins->all.count = skins->texels.count = 0;
}
