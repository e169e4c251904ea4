// A scene as one camera sees it: culled, clipped, projected, and sorted into bands of rows.
#pragma once

#include "runner/render/3d/camera.h"
#include "runner/render/3d/scene.h"

// A line through a point, in columns and rows.
typedef struct {
  float x, y;
  float slope;  // columns to a row
  vec2s inward; // how the distance inside it, in columns, grows with each column and row
} ScreenEdge;

// A convex region of samples, in which a face is seen or a rod may be.
typedef struct {
  int32_t drawable;
  int32_t top, bottom, left, right; // the last of each pair is just outside
  int32_t first_edge, edge_count;
  bool is_rod;
  union { // in the camera's space
    Rod rod;
    struct {
      vec3s normal;
      vec3s inverse_depth; // 1 / z, as so much a column, so much a row, and a constant
    };
  };
} Region;

typedef struct {
  double at[3];
} Corner;

typedef struct {
  Camera camera;
  ARRAY(Region) regions; // the opaque ones, and then the others from the farthest drawable to the nearest
  Id first_translucent;
  ARRAY(ScreenEdge) edges;
  Ids band_ends, banded; // the regions that touch each band, in order
  ARRAY(Corner) corners, clipped;
  Keys translucent;
} TriangleBins;

void bins_project(TriangleBins *bins, const RenderScene *scene, const Camera *camera);

static inline int bins_band_count(const TriangleBins *bins) { return bins->band_ends.count; }
static inline const Id *bins_band_start(const TriangleBins *bins, int band) {
  return bins->banded.at + (band > 0 ? bins->band_ends.at[band - 1] : 0);
}
static inline const Id *bins_band_end(const TriangleBins *bins, int band) {
  return bins->banded.at + bins->band_ends.at[band];
}
