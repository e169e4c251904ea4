// Shape definitions, and the convex pieces that they become.
#pragma once

#if TOPPLE_DIMENSIONS == 2
#include "engine/collision/shapes/2d/shape_def.h"
#else
#include "engine/collision/shapes/3d/shape_def.h"
#endif
