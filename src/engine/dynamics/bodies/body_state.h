// A body's pose and motion, laid out for the solver's kernels.
#pragma once

#if TOPPLE_DIMENSIONS == 2
#include "engine/dynamics/bodies/2d/body_state.h"
#else
#include "engine/dynamics/bodies/3d/body_state.h"
#include "engine/dynamics/bodies/3d/inertia.h"
#endif
