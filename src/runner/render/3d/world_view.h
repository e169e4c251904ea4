// What the runner, which links the module in, may read of a 3D world without going through Lua.
#pragma once

#include "runner/render/world_view.h"

typedef enum {
  HOST_ROUND,     // the two ends of a capsule's core, which coincide in a sphere
  HOST_CYLINDER,  // the centres of its two ends
  HOST_POLYHEDRON // convex, or one triangle of a mesh
} HostSolidKind;

typedef struct {
  const char *path; // with no terminator; NULL for a part with no image
  size_t path_length;
  const float *rect, *size;    // each with a width of 0 if it was not given
  float center[3], extents[3]; // of the box that holds the part, along its axes
} HostSkin;

// One convex piece of a part, in world space: its points, grown by its radius.
typedef struct {
  HostSolidKind kind;
  const float *points; // x, y, z, x, y, z, ...
  int count;
  float radius;
  const int32_t *corners; // indices of points, face after face, anticlockwise from outside
  const int32_t *ends;    // for each face, where its corners end
  int face_count;
  float x_axis[3], y_axis[3]; // of its part
  HostSkin skin;
  float color[4];
  bool has_color, is_visible, collides, is_sensor, is_awake, is_selected;
  HostBodyType type;
  uint64_t body; // the same for all of one body, and never used for another
} HostSolid;

// It must not call Lua, but it may raise an error.
typedef void HostSolidVisitor(void *context, const HostSolid *solid);

// Visits the shapes of the enabled bodies of the 3D world at `index`, from the lowest `order` up, posed as by
// `body:pose(blend)`. The part at `selected`, if there is one, is marked with all under it.
// Raises a Lua error for anything but an open world.
void topple_visit_solids(lua_State *lua, int index, int selected, float blend, HostSolidVisitor *visit, void *context);
// Its contact points, as of the last step.
void topple_visit_contacts_3d(lua_State *lua, int index, HostContactVisitor *visit, void *context);
