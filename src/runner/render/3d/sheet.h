// A stage as one lens sees it: culled, clipped, projected, and sorted into bands of rows.
#pragma once

#include "runner/render/3d/lens.h"
#include "runner/render/3d/stage.h"

// A line through a point, in columns and rows.
typedef struct {
  float x, y;
  float slope;  // columns to a row
  vec2s inward; // how the distance inside it, in columns, grows with each column and row
} Border;

// A convex region of samples, in which a face is seen or a rod may be.
typedef struct {
  int32_t prop;
  int32_t top, bottom, left, right; // the last of each pair is just outside
  int32_t first_border, border_count;
  bool is_rod;
  union { // in the lens's space
    Rod rod;
    struct {
      vec3s normal;
      vec3s nearness; // 1 / z, as so much a column, so much a row, and a constant
    };
  };
} Region;

typedef struct {
  double at[3];
} Corner;

typedef struct {
  Lens lens;
  ARRAY(Region) regions; // the opaque ones, and then the others from the farthest prop to the nearest
  Id first_translucent;
  ARRAY(Border) borders;
  Ids band_ends, banded; // the regions that touch each band, in order
  ARRAY(Corner) corners, clipped;
  Keys translucent;
} Sheet;

void sheet_project(Sheet *sheet, const Stage *stage, const Lens *lens);

static inline int sheet_band_count(const Sheet *sheet) { return sheet->band_ends.count; }
static inline const Id *sheet_band_start(const Sheet *sheet, int band) {
  return sheet->banded.at + (band > 0 ? sheet->band_ends.at[band - 1] : 0);
}
static inline const Id *sheet_band_end(const Sheet *sheet, int band) {
  return sheet->banded.at + sheet->band_ends.at[band];
}
