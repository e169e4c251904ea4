// The colour of a surface, for a block of pixels.
#pragma once

#include "app/solids/kernels/skin.h"
#include "app/solids/kernels/sunlight.h"

// The middle of what a surface covers in each pixel.
typedef struct {
  Lanes x, y, nearness;
  Mask is_covered;
} Spots;

// Red, green and blue, times the opacity.
typedef struct {
  Wide color;
  Lanes opacity;
} Tint;

// A face that is level and in the sun has about its own colour. Shade is cooler than sunlight.
static const vec3s SKY = {{0.50F, 0.53F, 0.62F}}, SUN = {{0.50F, 0.47F, 0.37F}};
static const float FROM_ABOVE = 0.07F, FROM_CAMERA = 0.10F, GLOSS = 0.22F, TILE_CONTRAST = 0.045F;

// What a surface is like at those spots, in the camera's space.
typedef struct {
  Wide point, normal;
  Lanes pixel;      // how wide one is there
  Lanes rim;        // pixels to the nearest edge
  Lanes brightness; // of its pattern
} Look;

// From -1 to 1 as `value` goes through zero, over about `width`.
LANES_INLINE Lanes soft_sign(Lanes value, Lanes width) { return lanes_clamp(value / width, -1, 1); }

LANES_INLINE Lanes square_wave(Lanes place, Lanes width) {
  Lanes half = (place - 0.5F) * 0.5F, off = lanes_abs(half - ((half + FLOAT_ROUNDER) - FLOAT_ROUNDER));
  return soft_sign(1 - 4 * off, width);
}

// Squares fade out before they become too small to draw.
LANES_INLINE Lanes tile_brightness(const Lighting *lighting, const Look *look, vec3s nearness, Lanes z) {
  float per_tile = 1 / lighting->tile;
  Wide point = wide_scale(look->point, splat(per_tile));
  Lanes recession = (fabsf(nearness.x) + SAMPLES * fabsf(nearness.y)) * z, waves = splat(TILE_CONTRAST);
  for (int i = 0; i < 2; i++) {
    Lanes along = wide_dot(point, wide(i == 0 ? lighting->east : lighting->south));
    Lanes width = look->pixel * per_tile + lanes_abs(along) * recession;
    waves *= square_wave(along + lighting->tile_origin.raw[i], width) * lanes_clamp(1.5F - 3 * width, 0, 1);
  }
  return 1 + waves;
}

LANES_INLINE void look_at_face(const Lighting *lighting, const Region *region, const Material *material,
                               const Spots *spots, Look *look) {
  look->normal = wide(region->normal);
  const Border *borders = lighting->sheet->borders.at + region->first_border;
  for (int i = 0; material->rim > 0 && i < region->border_count; i++) {
    Lanes inside = borders[i].inward.x * (spots->x - borders[i].x) + borders[i].inward.y * (spots->y - borders[i].y);
    look->rim = lanes_min(look->rim, inside);
  }
  if (material->is_tiled && glms_vec3_dot(region->normal, lighting->up) > 0.7F)
    look->brightness = tile_brightness(lighting, look, region->nearness, look->point.z);
}

// Quarters of two shades about the axis; on a ball, they swap at its equator.
LANES_INLINE Lanes stripe_brightness(const Lighting *lighting, const Prop *prop, const Rod *rod, Wide offset,
                                     Lanes pixel) {
  vec3s across = lens_direction(&lighting->sheet->lens, prop->across);
  Lanes sign = soft_sign(wide_dot(offset, wide(across)), pixel) *
               soft_sign(wide_dot(offset, wide(glms_vec3_cross(across, rod->axis))), pixel);
  if (rod->length == 0) sign *= soft_sign(wide_dot(offset, wide(rod->axis)), pixel);
  return 1 - prop->material.stripes * (0.5F + 0.5F * sign);
}

LANES_INLINE void look_at_rod(const Lighting *lighting, const Prop *prop, const Rod *rod, bool is_end, Wide to_eye,
                              Look *look) {
  Wide axis = wide(rod->axis), offset = wide_sub(look->point, wide(rod->start));
  Lanes height = wide_dot(offset, axis);
  offset = wide_add_scaled(offset, axis, -(rod->has_flat_ends ? height : lanes_clamp(height, 0, rod->length)));
  Lanes distance = lanes_sqrt(wide_dot(offset, offset) + FLT_MIN), inside;
  if (is_end) {
    look->normal = wide_scale(axis, choose(less(height, splat(rod->length / 2)), splat(-1), splat(1)));
    inside = (rod->radius - distance) * wide_dot(look->normal, to_eye);
  } else {
    look->normal = wide_scale(offset, 1 / distance);
    Lanes facing = wide_dot(look->normal, to_eye);
    inside = rod->radius * (1 - lanes_root(1 - facing * facing));
    if (rod->has_flat_ends) inside = lanes_min(inside, lanes_min(height, rod->length - height));
  }
  look->rim = inside / look->pixel;
  if (prop->material.stripes > 0) look->brightness = stripe_brightness(lighting, prop, rod, offset, 0.7F * look->pixel);
}

LANES_INLINE Lanes gleam(Wide normal, Wide to_eye, Wide sun, Lanes sunward) {
  Lanes mirrored =
      lanes_max(wide_dot(wide_add_scaled(sun, normal, -2 * sunward), wide_scale(to_eye, splat(-1))), splat(0));
  for (int i = 0; i < 4; i++) mirrored = only(less(splat(0.01F), mirrored), mirrored * mirrored);
  return GLOSS * mirrored;
}

LANES_INLINE Wide skin_color(const Lighting *lighting, const Prop *prop, const Region *region, int32_t surface,
                             const Look *look, Mask wanted) {
  Wide point = look->point, normal = look->normal, color = wide(prop->material.color);
  Lanes facing = lanes_abs(wide_dot(normal, point)) / lanes_sqrt(wide_dot(point, point));
  bool is_round = prop->face_count == 0 && !surface_is_end(surface);
  // Between the width of a slanting pixel and its length, which would blur it.
  Lanes pixel = look->pixel / lanes_sqrt(facing + 1e-4F);
  const Wrapping *wrapping = &lighting->stage->wrappings.at[prop->material.wrapping - 1];
  wear_skin(lighting, wrapping, is_round ? &region->rod : NULL, &point, &normal, pixel, wanted, &color);
  return color;
}

LANES_INLINE Tint shade_surface(const Lighting *lighting, int32_t surface, const Spots *spots) {
  const Lens *lens = &lighting->sheet->lens;
  const Region *region = &lighting->sheet->regions.at[surface_region(surface)];
  const Prop *prop = &lighting->stage->props.at[region->prop];
  const Material *material = &prop->material;

  Lanes z = 1 / spots->nearness;
  float per_column = 1 / lens->focal.x, per_row = 1 / lens->focal.y;
  Wide ray = {(spots->x - lens->middle.x) * per_column, (spots->y - lens->middle.y) * per_row, splat(1)}, to_eye = {0};
  Look look = {.point = wide_scale(ray, z), .pixel = z * per_column, .rim = splat(FLT_MAX), .brightness = splat(1)};
  if (region->is_rod) {
    to_eye = wide_scale(ray, -1 / lanes_sqrt(wide_dot(ray, ray)));
    look_at_rod(lighting, prop, &region->rod, surface_is_end(surface), to_eye, &look);
  } else {
    look_at_face(lighting, region, material, spots, &look);
  }

  Lanes sunward = wide_dot(look.normal, wide(lighting->sun)), sunlight = splat(0);
  Mask is_lit = spots->is_covered & positive(sunward);
  if (any(is_lit)) {
    Lanes slant = lanes_root(1 - sunward * sunward);
    sunlight = only(is_lit, sunlight_at(lighting->shadows, look.point, look.normal, slant, is_lit));
  }
  Lanes fill = FROM_ABOVE * wide_dot(look.normal, wide(lighting->up)) - FROM_CAMERA * look.normal.z;
  Wide light = wide_add_scaled((Wide){SKY.x + fill, SKY.y + fill, SKY.z + fill}, wide(SUN), sunlight * sunward);
  light = wide_scale(light, look.brightness);
  Wide color = wide(material->color);
  if (material->wrapping) color = skin_color(lighting, prop, region, surface, &look, spots->is_covered);
  color = (Wide){light.x * color.x, light.y * color.y, light.z * color.z};
  if (region->is_rod && prop->face_count == 0 && !surface_is_end(surface))
    color = wide_add_scaled(color, wide(GLMS_VEC3_ONE),
                            sunlight * gleam(look.normal, to_eye, wide(lighting->sun), sunward));

  Lanes rim = material->rim * lanes_clamp(lighting->rim_width + 0.5F - look.rim, 0, 1);
  color = wide_mix(wide_scale(color, splat(material->opacity)), wide(material->rim_color), rim);
  return (Tint){color, material->opacity + (1 - material->opacity) * rim};
}
