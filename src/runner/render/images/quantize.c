#include "runner/render/images/quantize.h"

#include <stdlib.h>

enum { SLOT_BITS = 16, SLOTS = 1 << SLOT_BITS, MOST_SHADES = SLOTS / 2, FAR = 1 << 24 };

typedef struct {
  Pixel color;
  Uint32 count, distance; // to the nearest colour chosen so far
  Uint8 nearest;
} Shade;

typedef struct {
  Uint16 slots[SLOTS]; // an open hash table of places in `shades`, plus one
  Shade shades[MOST_SHADES];
  int count;
  Pixel mask; // the bits that tell shades apart
} Census;

// NULL if the census is full.
static Shade *shade_of(Census *census, Pixel pixel) {
  for (Uint32 i = (pixel & census->mask) * 0x9E3779B1U >> (32 - SLOT_BITS);; i++) {
    Uint16 *slot = &census->slots[i % SLOTS];
    if (!*slot) {
      if (census->count == MOST_SHADES) return NULL;
      census->shades[census->count++] = (Shade){pixel, 0, FAR, 0};
      *slot = (Uint16)census->count;
    }
    Shade *shade = &census->shades[*slot - 1];
    if (((shade->color ^ pixel) & census->mask) == 0) return shade;
  }
}

static bool count_shades(Census *census, const Pixel *pixels, size_t count) {
  SDL_zeroa(census->slots);
  census->count = 0;
  for (size_t i = 0; i < count; i++) {
    if (!pixels[i]) continue;
    Shade *shade = shade_of(census, pixels[i]);
    if (!shade) return false;
    shade->count++;
  }
  return true;
}

static Uint32 distance_between(Pixel a, Pixel b) {
  int red = (int)(a >> 16 & 255) - (int)(b >> 16 & 255), green = (int)(a >> 8 & 255) - (int)(b >> 8 & 255);
  int blue = (int)(a & 255) - (int)(b & 255);
  return (Uint32)(3 * red * red + 4 * green * green + 2 * blue * blue);
}

// Each colour in turn is the shade that the palette so far serves worst.
static void choose_colors(Census *census, Pixel palette[QUANTIZED_COLORS]) {
  Shade *end = census->shades + census->count;
  for (int chosen = 0; chosen < QUANTIZED_COLORS; chosen++) {
    Uint64 worst = 0;
    palette[chosen] = 0;
    for (const Shade *shade = census->shades; shade < end; shade++) {
      Uint64 error = (Uint64)shade->count * shade->distance;
      if (error > worst) worst = error, palette[chosen] = shade->color;
    }
    for (Shade *shade = census->shades; worst && shade < end; shade++) {
      Uint32 distance = distance_between(shade->color, palette[chosen]);
      if (distance < shade->distance) shade->distance = distance, shade->nearest = (Uint8)chosen;
    }
  }
}

bool quantize(const Pixel *pixels, size_t count, Pixel palette[QUANTIZED_COLORS], Uint8 *indices) {
  Census *census = malloc(sizeof *census);
  if (!census) return false;
  // With five bits of each channel, every picture fits.
  for (census->mask = 0xFFFFFF; !count_shades(census, pixels, count);) census->mask &= census->mask << 1 & 0xFEFEFE;
  choose_colors(census, palette);
  for (size_t i = 0; i < count; i++) {
    const Shade *shade = pixels[i] ? shade_of(census, pixels[i]) : NULL;
    indices[i] = shade ? shade->nearest : QUANTIZED_COLORS;
  }
  free(census);
  return true;
}
