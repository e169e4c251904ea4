// Joints' coordinates and Jacobians, in SIMD lanes.
#pragma once

#if TOPPLE_DIMENSIONS == 2
#include "engine/dynamics/joints/2d/joint_lanes.h"
#else
#include "engine/dynamics/joints/3d/joint_lanes.h"
#endif
