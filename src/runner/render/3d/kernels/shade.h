// The colour of a surface, for blocks of pixels.
#pragma once

#include "runner/render/3d/kernels/sunlight.h"
#include "runner/render/3d/kernels/texturing.h"

enum { LONGEST_RUN = 32 };

// The centroid of the samples that a surface covers in each pixel.
typedef struct {
  Lanes x, y, inverse_depth;
  Mask is_covered;
} Fragments;

// Red, green and blue, times the opacity.
typedef struct {
  Wide color;
  Lanes opacity;
} Rgba;

// A face that is level and in the sun has about its own colour. Shade is cooler than sunlight.
static const vec3s SKY = {{0.50F, 0.53F, 0.62F}}, SUN = {{0.50F, 0.47F, 0.37F}};
static const float FROM_ABOVE = 0.07F, FROM_CAMERA = 0.10F, GLOSS = 0.22F, TILE_CONTRAST = 0.045F;

// A rod's surface at those fragments, in the camera's space.
typedef struct {
  Wide point, normal;
  Lanes pixel;      // how wide one is there
  Lanes rim;        // pixels to the nearest edge
  Lanes brightness; // of its pattern
} RodSurface;

// From -1 to 1 as `value` goes through zero, over about `width`.
LANES_INLINE Lanes soft_sign(Lanes value, Lanes width) { return lanes_clamp(value / width, -1, 1); }

LANES_INLINE Lanes square_wave(Lanes place, Lanes width) {
  Lanes half = (place - 0.5F) * 0.5F, off = lanes_abs(half - ((half + FLOAT_ROUNDER) - FLOAT_ROUNDER));
  return soft_sign(1 - 4 * off, width);
}

// Squares fade out before they become too small to draw.
LANES_INLINE Lanes tile_brightness(const Lighting *lighting, Wide point, float per_column, vec3s inverse_depth) {
  float per_tile = 1 / lighting->tile;
  Lanes recession = (fabsf(inverse_depth.x) + SAMPLES * fabsf(inverse_depth.y)) * point.z, waves = splat(TILE_CONTRAST);
#pragma GCC unroll 2
  for (int i = 0; i < 2; i++) {
    Lanes along = wide_dot(point, wide(glms_vec3_scale(i == 0 ? lighting->east : lighting->south, per_tile)));
    Lanes width = point.z * (per_column * per_tile) + lanes_abs(along) * recession;
    waves *= square_wave(along + lighting->tile_origin.raw[i], width) * lanes_clamp(1.3F - 4 * width, 0, 1);
  }
  return 1 + waves;
}

// Quarters of two shades about the axis; on a ball, they swap at its equator.
LANES_INLINE Lanes stripe_brightness(const Lighting *lighting, const Drawable *drawable, const Rod *rod, Wide offset,
                                     Lanes pixel) {
  vec3s across = to_camera_direction(&lighting->bins->camera, drawable->across);
  Lanes sign = soft_sign(wide_dot(offset, wide(across)), pixel) *
               soft_sign(wide_dot(offset, wide(glms_vec3_cross(across, rod->axis))), pixel);
  if (rod->length == 0) sign *= soft_sign(wide_dot(offset, wide(rod->axis)), pixel);
  return 1 - drawable->material.stripes * (0.5F + 0.5F * sign);
}

LANES_INLINE void find_rod_surface(const Lighting *lighting, const Drawable *drawable, const Rod *rod, bool is_end,
                                   Wide to_eye, RodSurface *shading) {
  Wide axis = wide(rod->axis), offset = wide_sub(shading->point, wide(rod->start));
  Lanes height = wide_dot(offset, axis);
  offset = wide_add_scaled(offset, axis, -(rod->has_flat_ends ? height : lanes_clamp(height, 0, rod->length)));
  Lanes distance = lanes_sqrt(wide_dot(offset, offset) + FLT_MIN), inside;
  if (is_end) {
    shading->normal = wide_scale(axis, choose(less(height, splat(rod->length / 2)), splat(-1), splat(1)));
    inside = (rod->radius - distance) * wide_dot(shading->normal, to_eye);
  } else {
    shading->normal = wide_scale(offset, 1 / distance);
    Lanes facing = wide_dot(shading->normal, to_eye);
    inside = rod->radius * (1 - lanes_root(1 - facing * facing));
    if (rod->has_flat_ends) inside = lanes_min(inside, lanes_min(height, rod->length - height));
  }
  shading->rim = inside / shading->pixel;
  if (drawable->material.stripes > 0)
    shading->brightness = stripe_brightness(lighting, drawable, rod, offset, 0.7F * shading->pixel);
}

LANES_INLINE Lanes specular(Wide normal, Wide to_eye, Wide sun, Lanes sunward) {
  Lanes mirrored =
      lanes_max(wide_dot(wide_add_scaled(sun, normal, -2 * sunward), wide_scale(to_eye, splat(-1))), splat(0));
  for (int i = 0; i < 4; i++) mirrored = only(less(splat(0.01F), mirrored), mirrored * mirrored);
  return GLOSS * mirrored;
}

LANES_INLINE Wide texture_color(const Lighting *lighting, const Drawable *drawable, const Region *region,
                                int32_t surface, Wide point, Wide normal, Mask wanted) {
  Wide color = wide(drawable->material.color);
  Lanes facing = lanes_abs(wide_dot(normal, point)) / lanes_sqrt(wide_dot(point, point));
  bool is_round = drawable->face_count == 0 && !surface_is_end(surface);
  // Between the width of a slanting pixel and its length, which would blur it.
  Lanes pixel = point.z / lighting->bins->camera.focal.x / lanes_sqrt(facing + 1e-4F);
  const TextureMapping *mapping = &lighting->scene->mappings.at[drawable->material.mapping - 1];
  apply_texture(lighting, mapping, is_round ? &region->rod : NULL, &point, &normal, pixel, wanted, &color);
  return color;
}

LANES_INLINE Wide ray_through(const Camera *camera, const Fragments *fragments) {
  return (Wide){(fragments->x - camera->middle.x) * (1 / camera->focal.x),
                (fragments->y - camera->middle.y) * (1 / camera->focal.y), splat(1)};
}

LANES_INLINE Wide light_on(const Lighting *lighting, Wide normal, Lanes sunlight) {
  Lanes fill = FROM_ABOVE * wide_dot(normal, wide(lighting->up)) - FROM_CAMERA * normal.z;
  return wide_add_scaled((Wide){SKY.x + fill, SKY.y + fill, SKY.z + fill}, wide(SUN), sunlight);
}

// `inside` is the pixels to the nearest edge.
LANES_INLINE Rgba with_rim(const Lighting *lighting, const Material *material, Rgba rgba, Lanes inside) {
  Lanes rim = material->rim * lanes_clamp(lighting->rim_width + 0.5F - inside, 0, 1);
  return (Rgba){wide_mix(rgba.color, wide(material->rim_color), rim), rgba.opacity + (1 - rgba.opacity) * rim};
}

static Rgba shade_rod(const Lighting *lighting, const Region *region, int32_t surface, const Fragments *fragments) {
  const Camera *camera = &lighting->bins->camera;
  const Drawable *drawable = &lighting->scene->drawables.at[region->drawable];
  const Material *material = &drawable->material;
  Lanes z = 1 / fragments->inverse_depth;
  Wide ray = ray_through(camera, fragments), to_eye = wide_scale(ray, -1 / lanes_sqrt(wide_dot(ray, ray)));
  RodSurface shading = {.point = wide_scale(ray, z), .pixel = z * (1 / camera->focal.x), .brightness = splat(1)};
  find_rod_surface(lighting, drawable, &region->rod, surface_is_end(surface), to_eye, &shading);

  Lanes sunward = wide_dot(shading.normal, wide(lighting->sun)), slant = lanes_root(1 - sunward * sunward);
  Mask is_lit = fragments->is_covered & positive(sunward);
  Lanes sunlight = only(is_lit, sunlight_at(lighting->shadows, shading.point, shading.normal, slant, is_lit));
  Wide color = wide(material->color);
  if (material->mapping)
    color = texture_color(lighting, drawable, region, surface, shading.point, shading.normal, fragments->is_covered);
  color = wide_mul(color, wide_scale(light_on(lighting, shading.normal, sunlight * sunward), shading.brightness));
  if (drawable->face_count == 0 && !surface_is_end(surface))
    color = wide_add_scaled(color, wide(GLMS_VEC3_ONE),
                            sunlight * specular(shading.normal, to_eye, wide(lighting->sun), sunward));
  Lanes opacity = splat(material->opacity);
  return with_rim(lighting, material, (Rgba){wide_scale(color, opacity), opacity}, shading.rim);
}

LANES_INLINE Lanes inside_edge(const ScreenEdge *edge, const Fragments *fragments) {
  return edge->inward.x * (fragments->x - edge->x) + edge->inward.y * (fragments->y - edge->y);
}

// An edge that is far from both ends of a run is far from all of it.
LANES_INLINE void rim_face(const Lighting *lighting, const Region *region, const Material *material,
                           const Fragments *fragments, int count, Rgba *rgbas) {
  const ScreenEdge *edges = lighting->bins->edges.at + region->first_edge;
  Lanes inside[LONGEST_RUN];
  bool is_near = false;
  for (const ScreenEdge *edge = edges; edge < edges + region->edge_count; edge++) {
    Lanes nearest = lanes_min(inside_edge(edge, fragments), inside_edge(edge, fragments + count - 1));
    if (!any(less(nearest, splat(lighting->rim_width + 1)))) continue;
    for (int i = 0; i < count; i++)
      inside[i] = lanes_min(inside_edge(edge, fragments + i), is_near ? inside[i] : splat(FLT_MAX));
    is_near = true;
  }
  for (int i = 0; is_near && i < count; i++) rgbas[i] = with_rim(lighting, material, rgbas[i], inside[i]);
}

// A run of blocks side by side, in several short loops: one long one would stall on its chains of dependent operations.
static void shade_face(const Lighting *lighting, const Region *region, const Fragments *fragments, int count,
                       Rgba *rgbas) {
  const Camera camera = lighting->bins->camera;
  const Drawable *drawable = &lighting->scene->drawables.at[region->drawable];
  const Material *material = &drawable->material;
  Wide points[LONGEST_RUN], normal = wide(region->normal);
  Lanes sunlight[LONGEST_RUN];
  for (int i = 0; i < count; i++)
    points[i] = wide_scale(ray_through(&camera, fragments + i), 1 / fragments[i].inverse_depth);

  float sunward = max_of(glms_vec3_dot(region->normal, lighting->sun), 0);
  Mask is_lit = positive(splat(sunward));
  Lanes slant = lanes_root(splat(1 - sunward * sunward));
  for (int i = 0; i < count; i++)
    sunlight[i] = sunward * sunlight_at(lighting->shadows, points[i], normal, slant, fragments[i].is_covered & is_lit);

  Wide ambient = light_on(lighting, normal, splat(0)), color = wide(material->color);
  Lanes opacity = splat(material->opacity);
  for (int i = 0; i < count; i++) {
    if (material->mapping)
      color = texture_color(lighting, drawable, region, 0, points[i], normal, fragments[i].is_covered);
    rgbas[i] = (Rgba){wide_mul(wide_scale(color, opacity), wide_add_scaled(ambient, wide(SUN), sunlight[i])), opacity};
  }
  if (material->is_tiled && glms_vec3_dot(region->normal, lighting->up) > 0.7F) {
    const Lighting copy = *lighting;
    vec3s inverse_depth = region->inverse_depth;
    for (int i = 0; i < count; i++)
      rgbas[i].color = wide_scale(rgbas[i].color, tile_brightness(&copy, points[i], 1 / camera.focal.x, inverse_depth));
  }
  if (material->rim > 0) rim_face(lighting, region, material, fragments, count, rgbas);
}

LANES_INLINE void shade_surface(const Lighting *lighting, int32_t surface, const Fragments *fragments, int count,
                                Rgba *rgbas) {
  const Region *region = &lighting->bins->regions.at[surface_region(surface)];
  if (!region->is_rod) shade_face(lighting, region, fragments, count, rgbas);
  else
    for (int i = 0; i < count; i++) rgbas[i] = shade_rod(lighting, region, surface, fragments + i);
}
