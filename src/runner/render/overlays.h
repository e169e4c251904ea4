// What the engine sees, drawn over a scene.
#pragma once

#include "runner/render/bodies.h"

// From the bottom up.
typedef enum {
  OVERLAY_SLEEP,
  OVERLAY_BOUNDS,
  OVERLAY_OUTLINES,
  OVERLAY_JOINTS,
  OVERLAY_VELOCITIES,
  OVERLAY_CONTACTS,
  OVERLAY_CENTERS,
} Overlay;

// Ends with NULL.
extern const char *const OVERLAY_NAMES[];

// Of the world at `index`.
void paint_overlay(Easel *easel, lua_State *lua, int index, Overlay overlay);
