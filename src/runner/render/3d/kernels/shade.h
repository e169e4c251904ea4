// The colour of a surface, for blocks of pixels.
#pragma once

#include "runner/render/3d/kernels/skin.h"
#include "runner/render/3d/kernels/sunlight.h"

enum { LONGEST_RUN = 32 };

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

// What a rod is like at those spots, in the camera's space.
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
LANES_INLINE Lanes tile_brightness(const Lighting *lighting, Wide point, float per_column, vec3s nearness) {
  float per_tile = 1 / lighting->tile;
  Lanes recession = (fabsf(nearness.x) + SAMPLES * fabsf(nearness.y)) * point.z, waves = splat(TILE_CONTRAST);
#pragma GCC unroll 2
  for (int i = 0; i < 2; i++) {
    Lanes along = wide_dot(point, wide(glms_vec3_scale(i == 0 ? lighting->east : lighting->south, per_tile)));
    Lanes width = point.z * (per_column * per_tile) + lanes_abs(along) * recession;
    waves *= square_wave(along + lighting->tile_origin.raw[i], width) * lanes_clamp(1.3F - 4 * width, 0, 1);
  }
  return 1 + waves;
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
                             Wide point, Wide normal, Mask wanted) {
  Wide color = wide(prop->material.color);
  Lanes facing = lanes_abs(wide_dot(normal, point)) / lanes_sqrt(wide_dot(point, point));
  bool is_round = prop->face_count == 0 && !surface_is_end(surface);
  // Between the width of a slanting pixel and its length, which would blur it.
  Lanes pixel = point.z / lighting->sheet->lens.focal.x / lanes_sqrt(facing + 1e-4F);
  const Wrapping *wrapping = &lighting->stage->wrappings.at[prop->material.wrapping - 1];
  wear_skin(lighting, wrapping, is_round ? &region->rod : NULL, &point, &normal, pixel, wanted, &color);
  return color;
}

LANES_INLINE Wide ray_through(const Lens *lens, const Spots *spots) {
  return (Wide){(spots->x - lens->middle.x) * (1 / lens->focal.x), (spots->y - lens->middle.y) * (1 / lens->focal.y),
                splat(1)};
}

LANES_INLINE Wide light_on(const Lighting *lighting, Wide normal, Lanes sunlight) {
  Lanes fill = FROM_ABOVE * wide_dot(normal, wide(lighting->up)) - FROM_CAMERA * normal.z;
  return wide_add_scaled((Wide){SKY.x + fill, SKY.y + fill, SKY.z + fill}, wide(SUN), sunlight);
}

// `inside` is the pixels to the nearest edge.
LANES_INLINE Tint with_rim(const Lighting *lighting, const Material *material, Tint tint, Lanes inside) {
  Lanes rim = material->rim * lanes_clamp(lighting->rim_width + 0.5F - inside, 0, 1);
  return (Tint){wide_mix(tint.color, wide(material->rim_color), rim), tint.opacity + (1 - tint.opacity) * rim};
}

static Tint shade_rod(const Lighting *lighting, const Region *region, int32_t surface, const Spots *spots) {
  const Lens *lens = &lighting->sheet->lens;
  const Prop *prop = &lighting->stage->props.at[region->prop];
  const Material *material = &prop->material;
  Lanes z = 1 / spots->nearness;
  Wide ray = ray_through(lens, spots), to_eye = wide_scale(ray, -1 / lanes_sqrt(wide_dot(ray, ray)));
  Look look = {.point = wide_scale(ray, z), .pixel = z * (1 / lens->focal.x), .brightness = splat(1)};
  look_at_rod(lighting, prop, &region->rod, surface_is_end(surface), to_eye, &look);

  Lanes sunward = wide_dot(look.normal, wide(lighting->sun)), slant = lanes_root(1 - sunward * sunward);
  Mask is_lit = spots->is_covered & positive(sunward);
  Lanes sunlight = only(is_lit, sunlight_at(lighting->shadows, look.point, look.normal, slant, is_lit));
  Wide color = wide(material->color);
  if (material->wrapping)
    color = skin_color(lighting, prop, region, surface, look.point, look.normal, spots->is_covered);
  color = wide_mul(color, wide_scale(light_on(lighting, look.normal, sunlight * sunward), look.brightness));
  if (prop->face_count == 0 && !surface_is_end(surface))
    color = wide_add_scaled(color, wide(GLMS_VEC3_ONE),
                            sunlight * gleam(look.normal, to_eye, wide(lighting->sun), sunward));
  Lanes opacity = splat(material->opacity);
  return with_rim(lighting, material, (Tint){wide_scale(color, opacity), opacity}, look.rim);
}

LANES_INLINE Lanes inside_border(const Border *border, const Spots *spots) {
  return border->inward.x * (spots->x - border->x) + border->inward.y * (spots->y - border->y);
}

// A border that is far from both ends of a run is far from all of it.
LANES_INLINE void rim_face(const Lighting *lighting, const Region *region, const Material *material, const Spots *spots,
                           int count, Tint *tints) {
  const Border *borders = lighting->sheet->borders.at + region->first_border;
  Lanes inside[LONGEST_RUN];
  bool is_near = false;
  for (const Border *border = borders; border < borders + region->border_count; border++) {
    Lanes nearest = lanes_min(inside_border(border, spots), inside_border(border, spots + count - 1));
    if (!any(less(nearest, splat(lighting->rim_width + 1)))) continue;
    for (int i = 0; i < count; i++)
      inside[i] = lanes_min(inside_border(border, spots + i), is_near ? inside[i] : splat(FLT_MAX));
    is_near = true;
  }
  for (int i = 0; is_near && i < count; i++) tints[i] = with_rim(lighting, material, tints[i], inside[i]);
}

// A run of blocks side by side, in several short loops: one long one would leave the processor waiting on its sums.
static void shade_face(const Lighting *lighting, const Region *region, const Spots *spots, int count, Tint *tints) {
  const Lens lens = lighting->sheet->lens;
  const Prop *prop = &lighting->stage->props.at[region->prop];
  const Material *material = &prop->material;
  Wide points[LONGEST_RUN], normal = wide(region->normal);
  Lanes sunlight[LONGEST_RUN];
  for (int i = 0; i < count; i++) points[i] = wide_scale(ray_through(&lens, spots + i), 1 / spots[i].nearness);

  float sunward = max_of(glms_vec3_dot(region->normal, lighting->sun), 0);
  Mask is_lit = positive(splat(sunward));
  Lanes slant = lanes_root(splat(1 - sunward * sunward));
  for (int i = 0; i < count; i++)
    sunlight[i] = sunward * sunlight_at(lighting->shadows, points[i], normal, slant, spots[i].is_covered & is_lit);

  Wide ambient = light_on(lighting, normal, splat(0)), color = wide(material->color);
  Lanes opacity = splat(material->opacity);
  for (int i = 0; i < count; i++) {
    if (material->wrapping) color = skin_color(lighting, prop, region, 0, points[i], normal, spots[i].is_covered);
    tints[i] = (Tint){wide_mul(wide_scale(color, opacity), wide_add_scaled(ambient, wide(SUN), sunlight[i])), opacity};
  }
  if (material->is_tiled && glms_vec3_dot(region->normal, lighting->up) > 0.7F) {
    const Lighting held = *lighting;
    vec3s nearness = region->nearness;
    for (int i = 0; i < count; i++)
      tints[i].color = wide_scale(tints[i].color, tile_brightness(&held, points[i], 1 / lens.focal.x, nearness));
  }
  if (material->rim > 0) rim_face(lighting, region, material, spots, count, tints);
}

LANES_INLINE void shade_surface(const Lighting *lighting, int32_t surface, const Spots *spots, int count, Tint *tints) {
  const Region *region = &lighting->sheet->regions.at[surface_region(surface)];
  if (!region->is_rod) shade_face(lighting, region, spots, count, tints);
  else
    for (int i = 0; i < count; i++) tints[i] = shade_rod(lighting, region, surface, spots + i);
}
