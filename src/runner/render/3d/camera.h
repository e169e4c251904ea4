// A perspective camera and its grid of samples, for the main view or for a shadow map.
#pragma once

#include <cglm/struct.h>

// Samples are filled in bands of rows.
enum { BAND_ROWS = 16, CAMERA_PLANES = 5 };

// In camera space, x is to the right, y is down and z is ahead.
typedef struct {
  vec3s eye;
  mat3s turn; // from world space to camera space
  int columns, rows;
  vec2s focal, middle; // the point (x, y, z) falls at middle + focal * (x, y) / z
  float nearest;
  vec4s planes[CAMERA_PLANES]; // of the frustum: inward unit normals, and offsets
} Camera;

// `forward` and `up` must not be parallel.
Camera camera_make(vec3s eye, vec3s forward, vec3s up, int columns, int rows, vec2s focal, float nearest);

static inline vec3s to_camera_direction(const Camera *camera, vec3s direction) {
  return glms_mat3_mulv(camera->turn, direction);
}
static inline vec3s to_camera_point(const Camera *camera, vec3s point) {
  return to_camera_direction(camera, glms_vec3_sub(point, camera->eye));
}

// The signed distance from a frustum plane to a point in camera space.
static inline float camera_plane_distance(const Camera *camera, int plane, vec3s point) {
  return glms_vec3_dot(glms_vec3(camera->planes[plane]), point) + camera->planes[plane].w;
}
