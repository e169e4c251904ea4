// Reads a 3D world for drawing, through the C API.
#pragma once

#include "runner/render/world_view.h"

typedef enum {
  DRAW_ROUND,     // the two ends of a capsule's core, which coincide in a sphere
  DRAW_CYLINDER,  // the centres of its two ends
  DRAW_POLYHEDRON // convex, or one triangle of a mesh
} DrawSolidKind;

typedef struct {
  const char *path; // with no terminator; NULL for a part with no image
  size_t path_length;
  const float *rect, *size;    // each with a width of 0 if it was not given
  float center[3], extents[3]; // of the part's bounding box, along its axes
} DrawTexture;

// One convex piece of a part, in world space: its points, grown by its radius.
typedef struct {
  DrawSolidKind kind;
  const float *points; // x, y, z, x, y, z, ...
  int count;
  float radius;
  const int32_t *corners; // indices of points, face after face, anticlockwise from outside
  const int32_t *ends;    // for each face, where its corners end
  int face_count;
  float x_axis[3], y_axis[3]; // of its part
  DrawTexture texture;
  float color[4];
  bool has_color, is_visible, collides, is_sensor, is_awake, is_selected;
  DrawBodyType type;
  uint64_t body; // the same for all of one body, and never used for another
} DrawSolid;

// It must not call Lua, but it may raise an error.
typedef void DrawSolidVisitor(void *context, const DrawSolid *solid);

// Visits the shapes of the enabled bodies of the 3D world at `index`, from the lowest `order` up, posed as by
// `body:pose(blend)`. The part at `selected`, if there is one, is marked with all under it.
// Raises a Lua error for anything but an open world.
void topple_visit_solids(lua_State *lua, int index, int selected, float blend, DrawSolidVisitor *visit, void *context);
// Its contact points, as of the last step.
void topple_visit_contacts_3d(lua_State *lua, int index, DrawContactVisitor *visit, void *context);
