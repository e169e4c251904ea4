// Fills a band of samples with how near the nearest surface is, and which it is.
#pragma once

#include "app/solids/sheet.h"
#include "app/solids/wide.h"

// A surface is twice its patch's id, plus 1 for the flat end of a rod.
static inline Id surface_patch(int32_t surface) { return surface >> 1; }
static inline bool surface_is_end(int32_t surface) { return surface & 1; }

typedef struct {
  Lanes *nearness; // 1 / z, or 0 for nothing
  Ints *surfaces;  // may be NULL
  int groups;      // in a row
  int top;         // its first row
  Lanes offsets;   // where in their columns the samples of each of four rows lie
  float favour;    // a surface shows if it is nearer when multiplied by this, so that later ones win ties
} Band;

void raster_patch(const Band *band, const Sheet *sheet, Id id);
