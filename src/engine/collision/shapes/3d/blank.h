// Boxes, spheres, capsules and cylinders, which need no list of points.
#pragma once

#include "engine/collision/shapes/3d/hull.h"

// In its own axes.
INTERNAL Solid blank_solid(const Blank *blank);
// Leaves it in the workshop's surface, in its own axes, with curves as many faces.
INTERNAL void blank_surface(Workshop *shop, const Blank *blank);
