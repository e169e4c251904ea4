// What the test for internal edges needs to know about a surface of many pieces.
#pragma once

#include "engine/math/space.h"

// The other pieces of the surface that a shape belongs to.
typedef struct Neighbours {
  // Whether any of them hides `point`: it extends past the point along `normal`, and either comes within `tolerance` of
  // it or lies between it and the viewpoint.
  bool (*hide)(const struct Neighbours *self, Vec point, Vec normal);
  float tolerance;
  Vec viewpoint;  // the other shape's centre before any sweep, in the piece's frame
  bool is_viewed; // false if the other shape is static geometry, whose centre may be far from the contact
  bool is_lifted; // the viewpoint is above the centre, which may be behind the piece however shallow the overlap
  Vec up;         // where to push a shape that is deep inside, with no exposed face near
} Neighbours;
