// What the runner, which links the module in, may read of a world without going through Lua.
#pragma once

#include <lua.h>
#include <stdbool.h>
#include <stdint.h>

typedef enum { HOST_DYNAMIC, HOST_STATIC, HOST_KINEMATIC, HOST_MOVER } HostBodyType;

// One convex piece of a visible part, in world space: its points, grown by its radius. One point is
// a circle, two are a capsule or a segment, and more are a polygon that turns from +x towards +y.
typedef struct {
  const float *points; // x, y, x, y, ...
  int count;
  float radius;
  float cos, sin; // of its body's angle
  float color[4];
  bool has_color, is_sensor, is_awake;
  bool is_whole; // false for a piece of a concave polygon or of a chain
  HostBodyType type;
  uint64_t body; // the same for all of one body, and never used for another
} HostShape;

// It must not call Lua.
typedef void HostVisitor(void *context, const HostShape *shape);

// Visits the shapes of the 2D world at `index` that may be in `view` (min x, min y, max x, max y),
// from the lowest `order` up, posed as by `body:pose(blend)`. Raises a Lua error for anything but an open world.
void topple_visit_shapes_2d(lua_State *lua, int index, const float view[4], float blend, HostVisitor *visit,
                            void *context);
