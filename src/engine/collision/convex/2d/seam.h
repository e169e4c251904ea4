// Where two pieces of one surface join, each has a face or a corner that the other hides. SAT sees one
// piece at a time and may pick such a feature, and then whatever slides over the join would catch.
#pragma once

#include "engine/collision/convex/2d/sat.h"
#include "engine/collision/convex/neighbours.h"

// If `facing` pushes from a hidden feature of `piece`, makes it push from the nearest open face
// instead, or not at all, and returns true.
INTERNAL bool seam_mend(Facing *facing, const Convex *piece, const Convex *other, bool piece_is_second,
                        const Neighbours *neighbours);
