// The separating axis test (SAT), and the clipping that turns its axis into contact points.
#pragma once

#include "engine/collision/shapes/2d/hull.h"

// The contact points of two cores, in the frame of the reference: the one that gives the normal.
typedef struct {
  bool flipped;   // the second shape is the reference
  bool is_corner; // two corners are nearest, and the normal runs between them
  int count;
  Frame other; // the other shape's frame
  Vec normal;
  Vec anchor;       // on the reference core, under the first point
  Vec points[2];    // on the other core, in order along the face
  float heights[2]; // of those points above the anchor
  float distance;   // between the cores; negative for an overlap
  float free_slide; // how far the points could move along the face and still be over it
  float lead;       // how far the anchor can move towards the face's middle, to gain that much free slide
} ClipResult;

// The first shape stays the reference unless the second's best axis is better by `tie`.
INTERNAL ClipResult sat_clip(const Convex *a, const Convex *b, float tie);
// The same with the face given. The count is 0 if nothing of `other` is over that face.
INTERNAL ClipResult sat_clip_from_face(const Convex *reference, int face, const Convex *other);
