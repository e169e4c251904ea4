// Contact manifolds between two convex pieces.
#pragma once

#if TOPPLE_DIMENSIONS == 2
#include "engine/collision/convex/2d/manifold.h"
#else
#include "engine/collision/convex/3d/manifold.h"
#endif
