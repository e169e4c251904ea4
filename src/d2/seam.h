// Where two pieces of one surface join, each has a face or a corner that the other hides. SAT sees one
// piece at a time and may pick such a feature, and then whatever slides over the join would catch.
#pragma once

#include "d2/sat.h"

// The other pieces of the surface that a shape belongs to.
typedef struct Neighbours {
  // Whether a piece extends past `point` along `normal`, and either comes within `tolerance` of it
  // or stands between it and the viewpoint.
  bool (*hide)(const struct Neighbours *self, Vec point, Vec normal);
  float tolerance;
  Vec viewpoint;  // the other shape's centre before any sweep, in the piece's frame
  bool is_viewed; // false if the other shape is scenery, whose centre says nothing about where they meet
  Vec up;         // the way out for a shape that is buried with no open face near
} Neighbours;

// If `facing` pushes from a hidden feature of `piece`, makes it push from the nearest open face
// instead, or not at all, and returns true.
INTERNAL bool seam_mend(Facing *facing, const Convex *piece, const Convex *other, bool piece_is_second,
                        const Neighbours *neighbours);
