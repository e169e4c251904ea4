// Internal edges. Where two pieces of one surface join, each has a face, an edge or a corner that the other hides. SAT
// sees one piece at a time and may pick such a feature, and a shape that slides over the join would catch (a ghost
// collision).
#pragma once

#include "engine/collision/convex/3d/clipping.h"
#include "engine/collision/convex/neighbours.h"

// If the normal of `clip` comes from a hidden feature of the piece on `side`, clips against the nearest exposed face
// instead, or drops all the points, and returns true. `body` is the frame of the piece's body.
INTERNAL bool fix_internal_edge(ClipResult *clip, const Pair *pair, int side, Frame body, const Neighbours *neighbours,
                                float resolution);
