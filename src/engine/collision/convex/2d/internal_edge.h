// Internal edges. Where two pieces of one surface join, each has a face or a corner that the other hides. SAT sees one
// piece at a time and may pick such a feature, and a shape that slides over the join would catch (a ghost collision).
#pragma once

#include "engine/collision/convex/2d/sat.h"
#include "engine/collision/convex/neighbours.h"

// If the normal of `clip` comes from a hidden feature of `piece`, clips against the nearest exposed face instead, or
// drops all the points, and returns true.
INTERNAL bool fix_internal_edge(ClipResult *clip, const Convex *piece, const Convex *other, bool piece_is_second,
                                const Neighbours *neighbours);
