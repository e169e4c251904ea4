#include "runner/render/images/quantize.h"

#include <stdlib.h>

enum { SLOT_BITS = 16, SLOTS = 1 << SLOT_BITS, MOST_BINS = SLOTS / 2, FAR = 1 << 24 };

typedef struct {
  Pixel color;
  Uint32 count, distance; // to the nearest colour chosen so far
  Uint8 nearest;
} ColorBin;

typedef struct {
  Uint16 slots[SLOTS]; // an open hash table of indices into `bins`, plus one
  ColorBin bins[MOST_BINS];
  int count;
  Pixel mask; // the bits that select a bin
} Histogram;

// NULL if the histogram is full.
static ColorBin *bin_of(Histogram *histogram, Pixel pixel) {
  for (Uint32 i = (pixel & histogram->mask) * 0x9E3779B1U >> (32 - SLOT_BITS);; i++) {
    Uint16 *slot = &histogram->slots[i % SLOTS];
    if (!*slot) {
      if (histogram->count == MOST_BINS) return NULL;
      histogram->bins[histogram->count++] = (ColorBin){pixel, 0, FAR, 0};
      *slot = (Uint16)histogram->count;
    }
    ColorBin *bin = &histogram->bins[*slot - 1];
    if (((bin->color ^ pixel) & histogram->mask) == 0) return bin;
  }
}

static bool fill_histogram(Histogram *histogram, const Pixel *pixels, size_t count) {
  SDL_zeroa(histogram->slots);
  histogram->count = 0;
  for (size_t i = 0; i < count; i++) {
    if (!pixels[i]) continue;
    ColorBin *bin = bin_of(histogram, pixels[i]);
    if (!bin) return false;
    bin->count++;
  }
  return true;
}

static Uint32 distance_between(Pixel a, Pixel b) {
  int red = (int)(a >> 16 & 255) - (int)(b >> 16 & 255), green = (int)(a >> 8 & 255) - (int)(b >> 8 & 255);
  int blue = (int)(a & 255) - (int)(b & 255);
  return (Uint32)(3 * red * red + 4 * green * green + 2 * blue * blue);
}

// Greedy: each new colour is the bin with the largest error under the palette so far.
static void choose_colors(Histogram *histogram, Pixel palette[QUANTIZED_COLORS]) {
  ColorBin *end = histogram->bins + histogram->count;
  for (int chosen = 0; chosen < QUANTIZED_COLORS; chosen++) {
    Uint64 worst = 0;
    palette[chosen] = 0;
    for (const ColorBin *bin = histogram->bins; bin < end; bin++) {
      Uint64 error = (Uint64)bin->count * bin->distance;
      if (error > worst) worst = error, palette[chosen] = bin->color;
    }
    for (ColorBin *bin = histogram->bins; worst && bin < end; bin++) {
      Uint32 distance = distance_between(bin->color, palette[chosen]);
      if (distance < bin->distance) bin->distance = distance, bin->nearest = (Uint8)chosen;
    }
  }
}

bool quantize(const Pixel *pixels, size_t count, Pixel palette[QUANTIZED_COLORS], Uint8 *indices) {
  Histogram *histogram = malloc(sizeof *histogram);
  if (!histogram) return false;
  // With five bits of each channel, every picture fits.
  for (histogram->mask = 0xFFFFFF; !fill_histogram(histogram, pixels, count);)
    histogram->mask &= histogram->mask << 1 & 0xFEFEFE;
  choose_colors(histogram, palette);
  for (size_t i = 0; i < count; i++) {
    const ColorBin *bin = pixels[i] ? bin_of(histogram, pixels[i]) : NULL;
    indices[i] = bin ? bin->nearest : QUANTIZED_COLORS;
  }
  free(histogram);
  return true;
}
