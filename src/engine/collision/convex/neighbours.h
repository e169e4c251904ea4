// What sim/ tells a dimension about a surface of many pieces. That dimension's seam.h includes it.
#pragma once

#include "engine/math/space.h"

// The other pieces of the surface that a shape belongs to.
typedef struct Neighbours {
  // Whether a piece extends past `point` along `normal`, and either comes within `tolerance` of it
  // or stands between it and the viewpoint.
  bool (*hide)(const struct Neighbours *self, Vec point, Vec normal);
  float tolerance;
  Vec viewpoint;  // the other shape's centre before any sweep, in the piece's frame
  bool is_viewed; // false if the other shape is scenery, whose centre says nothing about where they meet
  bool is_lifted; // the viewpoint is above the centre, which may be behind the piece however shallow the overlap
  Vec up;         // the way out for a shape that is buried with no open face near
} Neighbours;
