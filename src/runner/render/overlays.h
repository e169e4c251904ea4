// Debug overlays: the engine's state, drawn over a scene.
#pragma once

#include "runner/render/bodies.h"

// In drawing order.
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

// Draws an overlay of the world at `index`.
void paint_overlay(DrawContext *draw, lua_State *lua, int index, Overlay overlay);
