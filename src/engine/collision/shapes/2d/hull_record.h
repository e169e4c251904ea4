// A convex piece: a core of points, grown by a radius. One point makes a circle. Two make a capsule
// or a segment, kept as a four-sided polygon whose ends have no length, so that SAT tries their axis too.
#pragma once

#include "base/heap.h"
#include "engine/math/2d/space.h"

// Four corners, and the outward normals of the edges that start at them. The last group is padded.
typedef struct {
  Quad x, y, normal_x, normal_y;
} Corners;

typedef struct {
  int32_t count;
  float radius;
  Vec center;
  Vec half; // of a box about the centre that holds the core, in its own axes
  Rot axes;
  float inner, outer; // radii about the centre: the first fits inside, the second holds the core
  Blob many;          // all the corners, if there are more than four
  Corners few;
} Hull;
