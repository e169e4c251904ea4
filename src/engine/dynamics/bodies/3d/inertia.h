// A body's inertia tensor, and its free rotation.
#pragma once

#include "engine/dynamics/bodies/3d/body_state.h"

// A body cannot be turned about an axis that has no inertia, such as the line through two point masses.
INTERNAL void state_set_inertia(BodyState *state, Inertia inertia);
// Integrates a body's torque-free rotation over a span of time, which may be negative.
INTERNAL void state_spin_freely(const BodyState *state, float span, Angle *angle, Spin *spin);
// The single rotation that best approximates a body's torque-free motion over a span of time.
INTERNAL Spin state_turn_ahead(const BodyState *state, float span);
