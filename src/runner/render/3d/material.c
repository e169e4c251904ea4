#include "runner/render/3d/material.h"

#include "runner/render/palette.h"

static const float MOVING_RIM = 0.7F, STATIC_RIM = 0.35F, STRIPES = 0.2F;
static const float GROUND_GAIN = 1.45F; // over the grey of 2D, on which a shadow would hardly show
static const float DIM_SHARE = 0.6F, SLEEP_TINT = 0.7F, DECORATION_OPACITY = 0.25F, SELECTION_GLOW = 0.25F;

static const SDL_Color DIM_COLOR = {0x2a, 0x30, 0x42}, SELECTED = {0xff, 0xff, 0xff}, LINK = {0xc5, 0xd0, 0xe6};
static const SDL_Color STATIC = {0x8d, 0x99, 0xb8}, SENSOR = {0x7f, 0xd6, 0xe8};
static const SDL_Color AWAKE = {0x6f, 0xe3, 0x9a}, ASLEEP = {0x5b, 0x8d, 0xef};

static vec3s rgb_of(SDL_Color color) { return glms_vec3_divs((vec3s){{color.r, color.g, color.b}}, 255); }

static Material plain_material(const DrawSolid *solid) {
  SDL_Color color =
      solid->has_color ? color_from(solid->color) : palette_color(solid->type, solid->is_sensor, solid->body);
  bool is_static = solid->type == DRAW_STATIC,
       is_unstyled = !solid->has_color && !solid->is_sensor && !solid->texture.path;
  Material material = {
      .color = glms_vec3_scale(rgb_of(color), is_static && is_unstyled ? GROUND_GAIN : 1),
      .opacity = solid->is_visible ? (float)color.a / 255 : 0,
      .stripes = is_unstyled && !is_static && solid->kind != DRAW_POLYHEDRON ? STRIPES : 0,
      .is_tiled = is_unstyled && is_static,
  };
  // Rims tell neighbours of one colour apart. A mesh or a rounded shape would show its internal edges.
  bool has_seams = solid->kind == DRAW_POLYHEDRON && (solid->face_count == 1 || solid->radius > 0);
  material.rim = has_seams || color.a == 0 ? 0 : is_static || solid->texture.path ? STATIC_RIM : MOVING_RIM;
  material.rim_color = glms_vec3_scale(material.color, color.a < 255 ? 1 : SHADE * SHADE);
  return material;
}

static SDL_Color state_color(const DrawSolid *solid) {
  if (solid->is_sensor) return SENSOR;
  if (solid->type == DRAW_STATIC) return STATIC;
  return solid->is_awake ? AWAKE : ASLEEP;
}

static vec3s dimmed(vec3s color, Styling styling) {
  return glms_vec3_lerp(color, rgb_of(DIM_COLOR), styling.is_dimmed ? DIM_SHARE : 0);
}

Material material_of_link(bool is_rope, Styling styling) {
  return (Material){.color = dimmed(rgb_of(is_rope ? PALETTE_ROPE : LINK), styling), .opacity = 1};
}

bool material_of(const DrawSolid *solid, Styling styling, Material *material) {
  bool is_outlined = styling.has_outlines && solid->collides;
  if (!solid->is_visible && !is_outlined && !solid->is_selected) return false;
  *material = plain_material(solid);
  material->color = dimmed(material->color, styling);
  material->rim_color = dimmed(material->rim_color, styling);
  if (styling.has_outlines) {
    material->rim = is_outlined;
    material->rim_color = rgb_of(state_color(solid));
    if (!is_outlined) material->opacity *= DECORATION_OPACITY;
  }
  if (styling.shows_sleep && solid->type != DRAW_STATIC && !solid->is_sensor)
    material->color = glms_vec3_lerp(material->color, rgb_of(state_color(solid)), SLEEP_TINT);
  if (solid->is_selected) {
    material->color = glms_vec3_lerp(material->color, rgb_of(SELECTED), SELECTION_GLOW);
    material->rim = 1;
    material->rim_color = rgb_of(SELECTED);
  }
  return material->opacity > 0 || material->rim > 0;
}
