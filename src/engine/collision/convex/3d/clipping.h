// Clipping: finds the contact points of one core against a face, an edge or a corner of the other.
#pragma once

#include "engine/collision/convex/3d/axis.h"

enum { MAX_PATCH = 2 * MAX_HULL_POINTS + 2 };

// A convex outline, a line or a point.
typedef struct {
  int count;
  Vec at[MAX_PATCH];
} Patch;

// A core's supporting feature in `direction`, in its own axes. Returns whether that is a flat (see flats.h).
INTERNAL bool core_feature(const Core *core, Vec direction, Patch *patch);
// Keeps what is behind the plane, in one of the two patches, and returns which.
INTERNAL Patch *clip_patch(Patch *patch, Patch *spare, Plane plane, float *room);

// All of it is in the pair's axes.
typedef struct {
  int side, face;     // the reference core, and the face of it that gives the normal, or NO_FACE
  Vec normal, anchor; // out of the reference, and a point of its core
  int count;
  Vec points[4];     // of the other core, round the patch in order, and the deepest side first
  float heights[4];  // above the anchor
  float distance;    // the least of them
  float free_slide;  // how far the points are from the face's edges
  bool is_flattened; // its points are those of a polytope's flat
} ClipResult;

// Points nearer to each other than `resolution` count as one.
INTERNAL ClipResult clip_along_axis(const Pair *pair, const Axis *axis, float resolution);
// Has no points if none of the other core is over the face.
INTERNAL ClipResult clip_from_face(const Pair *pair, int side, int face, float resolution);
// Just the axis's own point.
INTERNAL ClipResult clip_single_point(const Axis *axis);
