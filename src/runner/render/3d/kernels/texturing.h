// Texture mapping: flat on each side of a part, or wrapped round a rod.
#pragma once

#include "base/gather.h"
#include "runner/render/3d/kernels/wide.h"

// In copies of the image, from its top left.
typedef struct {
  Lanes across, down;
  Lanes width, height; // of one copy, in the world
} TextureCoords;

LANES_INLINE Wide wide_in_axes(Wide a, mat3s axes) {
  return (Wide){wide_dot(a, wide(axes.col[0])), wide_dot(a, wide(axes.col[1])), wide_dot(a, wide(axes.col[2]))};
}

LANES_INLINE Lanes signed_as(Lanes value, Lanes sign) { return choose(less(sign, splat(0)), -value, value); }

// `local` and `normal` are in the part's axes. The side that the normal is nearest to is seen upright from outside.
LANES_INLINE TextureCoords place_on_side(const TextureMapping *mapping, Wide local, Wide normal) {
  Mask is_level = at_most(lanes_max(lanes_abs(normal.x), lanes_abs(normal.z)), lanes_abs(normal.y));
  Mask is_aside = less(lanes_abs(normal.z), lanes_abs(normal.x)) & (Mask)~is_level;
  Lanes across =
      choose(is_aside, signed_as(-local.z, normal.x), choose(is_level, local.x, signed_as(local.x, normal.z)));
  Lanes down = choose(is_level, signed_as(local.z, normal.y), -local.y);
  Wide size = wide(mapping->size);
  Lanes width = choose(is_aside, size.z, size.x), height = choose(is_level, size.z, size.y);
  TextureCoords place = {across + width / 2, down + height / 2, width, height};
  if (mapping->repeat.x > 0) place.width = splat(mapping->repeat.x), place.height = splat(mapping->repeat.y);
  place.across /= place.width;
  place.down /= place.height;
  return place;
}

// The image's middle faces +z. On a ball it runs from pole to pole.
LANES_INLINE TextureCoords place_round_rod(const TextureMapping *mapping, Wide local, const Rod *rod) {
  vec2s whole = {{2 * PI_F * rod->radius, rod->length == 0 ? PI_F * rod->radius : mapping->size.y}};
  vec2s size = mapping->repeat.x > 0 ? mapping->repeat : whole;
  Lanes height = local.y;
  if (rod->length == 0) height = rod->radius * lanes_atan2(local.y, lanes_sqrt(local.x * local.x + local.z * local.z));
  return (TextureCoords){(lanes_atan2(local.x, local.z) + PI_F) * (rod->radius / size.x),
                         (whole.y / 2 - height) / size.y, splat(size.x), splat(size.y)};
}

static inline Quad texel_channels(uint32_t texel) {
  return (Quad){(float)(texel >> 16 & 255), (float)(texel >> 8 & 255), (float)(texel & 255), (float)(texel >> 24)};
}

// Returns the share of the second of two texels. An enlarged texel keeps its edges, one pixel wide.
static inline float find_texels(float place, int count, float footprint, bool repeats, int texels[2]) {
  float at = clamp_to(repeats ? place - floorf(place) : place, 0, 1) * (float)count + 0.5F;
  int second = (int)at;
  texels[0] = second > 0 ? second - 1 : repeats ? count - 1 : 0;
  texels[1] = second < count ? second : repeats ? 0 : count - 1;
  return clamp_to((at - (float)second - 0.5F) / min_of(footprint, 1) + 0.5F, 0, 1);
}

// `footprint` is a pixel's width in texels of the first level.
static Quad sample_texture(const MipTextures *textures, const TextureMapping *mapping, float across, float down,
                           float footprint) {
  const MipTexture *texture = &textures->all.at[mapping->texture];
  const MipLevel *level = texture->levels;
  for (; footprint > 1.5F && level + 1 < texture->levels + texture->level_count; level++) footprint /= 2;
  int columns[2], rows[2];
  bool repeats = mapping->repeat.x > 0;
  float right = find_texels(across, level->width, footprint, repeats, columns);
  float lower = find_texels(down, level->height, footprint, repeats, rows);
  Quad mixed[2];
  for (int i = 0; i < 2; i++) {
    const uint32_t *row = textures->texels.at + level->first + rows[i] * level->width;
    mixed[i] = texel_channels(row[columns[0]]) * (1 - right) + texel_channels(row[columns[1]]) * right;
  }
  return (mixed[0] * (1 - lower) + mixed[1] * lower) * (1.0F / 255);
}

// The colour with the image over it. `pixel` is how much of the surface one covers, and `rod` is NULL on a side.
static void apply_texture(const Lighting *lighting, const TextureMapping *mapping, const Rod *rod, const Wide *point,
                          const Wide *normal, Lanes pixel, Mask wanted, Wide *color) {
  const Camera *camera = &lighting->bins->camera;
  mat3s axes = glms_mat3_mul(camera->turn, mapping->axes);
  Wide offset = wide_sub(*point, wide(to_camera_point(camera, mapping->center)));
  Wide local = wide_in_axes(offset, axes);
  Wide facing = wide_in_axes(*normal, axes);
  TextureCoords place = rod ? place_round_rod(mapping, local, rod) : place_on_side(mapping, local, facing);
  const MipLevel *whole = lighting->scene->textures.all.at[mapping->texture].levels;
  Lanes footprint = pixel * lanes_max((float)whole->width / place.width, (float)whole->height / place.height);
  Quad texels[LANES] = {0};
  FOR_EACH_BIT(lane, mask_bits(wanted))
  texels[lane] =
      sample_texture(&lighting->scene->textures, mapping, place.across[lane], place.down[lane], footprint[lane]);
  Quads over = gather(texels, side_by_side());
  *color = wide_add_scaled((Wide){over.x, over.y, over.z}, *color, 1 - over.w);
}
