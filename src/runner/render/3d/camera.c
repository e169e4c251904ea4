#include "runner/render/3d/camera.h"

// Faces are cut this many samples outside the grid, so that the cut never shows as an edge.
static const float MARGIN = 16;

static vec4s side_plane(float x, float y, float slope) {
  return glms_vec4(glms_vec3_normalize((vec3s){{x, y, slope}}), 0);
}

Camera camera_make(vec3s eye, vec3s forward, vec3s up, int columns, int rows, vec2s focal, float nearest) {
  // OpenGL's view has y up and z behind: half a turn about x from ours.
  mat3s half_turn = {{{1, 0, 0}, {0, -1, 0}, {0, 0, -1}}};
  mat3s turn = glms_mat3_mul(half_turn, glms_mat4_pick3(glms_look((vec3s){0}, forward, up)));
  vec2s middle = {{(float)columns / 2, (float)rows / 2}};
  float wide = (middle.x + MARGIN) / focal.x, high = (middle.y + MARGIN) / focal.y;
  return (Camera){
      .eye = eye,
      .turn = turn,
      .columns = columns,
      .rows = rows,
      .focal = focal,
      .middle = middle,
      .nearest = nearest,
      .planes = {{{0, 0, 1, -nearest}},
                 side_plane(1, 0, wide),
                 side_plane(-1, 0, wide),
                 side_plane(0, 1, high),
                 side_plane(0, -1, high)},
  };
}
