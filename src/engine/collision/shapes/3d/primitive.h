// Primitives: boxes, spheres, capsules and cylinders, which need no list of points.
#pragma once

#include "engine/collision/shapes/3d/hull.h"

// In its own axes.
INTERNAL MassData primitive_mass_data(const Primitive *primitive);
// Tessellates it into the scratch's surface, in its own axes.
INTERNAL void primitive_surface(ShapeScratch *scratch, const Primitive *primitive);
