// A point of view, and the grid of samples that it sees: the camera's, or the sun's.
#pragma once

#include <cglm/struct.h>

// Samples are filled in bands of rows.
enum { BAND_ROWS = 16, LENS_PLANES = 5 };

// In a lens's own space, x is to the right, y is down and z is ahead.
typedef struct {
  vec3s eye;
  mat3s turn; // from the world's directions to its own
  int columns, rows;
  vec2s focal, middle; // the point (x, y, z) falls at middle + focal * (x, y) / z
  float nearest;
  vec4s planes[LENS_PLANES]; // unit normals that point into what it sees, and offsets
} Lens;

// `forward` and `up` must not be parallel.
Lens lens_make(vec3s eye, vec3s forward, vec3s up, int columns, int rows, vec2s focal, float nearest);

static inline vec3s lens_direction(const Lens *lens, vec3s direction) { return glms_mat3_mulv(lens->turn, direction); }
static inline vec3s lens_point(const Lens *lens, vec3s point) {
  return lens_direction(lens, glms_vec3_sub(point, lens->eye));
}

// Of a point in the lens's space.
static inline float lens_clearance(const Lens *lens, int plane, vec3s point) {
  return glms_vec3_dot(glms_vec3(lens->planes[plane]), point) + lens->planes[plane].w;
}
