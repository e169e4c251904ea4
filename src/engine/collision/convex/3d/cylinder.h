// The axis of a pair that has a cylinder in it. `enough` and `bias` are as for axis_find.
#pragma once

#include "engine/collision/convex/3d/axis.h"

INTERNAL Axis axis_of_cylinders(const Pair *pair, float enough, float bias);
// Against a segment or a core with faces, given the best axis of a face and the edges that might beat it.
INTERNAL Axis axis_of_cylinder(const Pair *pair, const Axis *face, const uint16_t *edges, int count, float enough,
                               float bias);
