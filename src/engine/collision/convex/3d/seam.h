// Where two pieces of one surface join, each has a face, an edge or a corner that the other hides. SAT sees
// one piece at a time and may pick such a feature, and then whatever slides over the join would catch.
#pragma once

#include "engine/collision/convex/3d/facing.h"
#include "engine/collision/convex/neighbours.h"

// If `facing` pushes from a hidden feature of the piece on `side`, makes it push from the nearest open face
// instead, or not at all, and returns true. `body` is the frame of the piece's body.
INTERNAL bool seam_mend(Facing *facing, const Pair *pair, int side, Frame body, const Neighbours *neighbours,
                        float grain);
