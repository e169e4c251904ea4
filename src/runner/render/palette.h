// Default colours.
#pragma once

#include <SDL.h>

#include "runner/render/world_view.h"

// From red, green, blue and alpha in 0..1.
static inline SDL_Color color_from(const float channels[4]) {
  Uint8 bytes[4];
  for (int i = 0; i < 4; i++) bytes[i] = (Uint8)(255 * channels[i] + 0.5F);
  return (SDL_Color){bytes[0], bytes[1], bytes[2], bytes[3]};
}

static inline SDL_Color color_faded(SDL_Color color, double opacity) {
  color.a = (Uint8)(color.a * opacity + 0.5);
  return color;
}

#define PALETTE_LINE ((SDL_Color){0x8d, 0x99, 0xb8, 0xff})
#define PALETTE_ROPE ((SDL_Color){0xc9, 0xa8, 0x7c, 0xff})
#define PALETTE_PIN ((SDL_Color){0x1b, 0x1f, 0x2b, 0xc0})

// Of a rim or a spot, as a share of the colour that it is on.
#define SHADE 0.68F

static inline SDL_Color color_shaded(SDL_Color color) {
  return (SDL_Color){(Uint8)(color.r * SHADE), (Uint8)(color.g * SHADE), (Uint8)(color.b * SHADE), color.a};
}

static inline SDL_Color palette_color(DrawBodyType type, bool is_sensor, uint64_t id) {
  static const SDL_Color MOVING[] = {
      {0xf0, 0x7c, 0x6c, 0xff}, {0x5c, 0xc8, 0xb8, 0xff}, {0xf6, 0xc8, 0x5f, 0xff}, {0x6c, 0xa6, 0xf0, 0xff},
      {0xf4, 0xa2, 0x61, 0xff}, {0xb4, 0x92, 0xe6, 0xff}, {0x9c, 0xd0, 0x74, 0xff},
  };
  if (is_sensor) return (SDL_Color){0x7f, 0xd6, 0xe8, 0x30};
  if (type == DRAW_STATIC) return (SDL_Color){0x4a, 0x53, 0x6b, 0xff};
  if (type == DRAW_KINEMATIC) return (SDL_Color){0x82, 0x8f, 0xb0, 0xff};
  return MOVING[id % SDL_arraysize(MOVING)];
}
