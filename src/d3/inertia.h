// Rotates and inverts inertia tensors.
#pragma once

#include "d3/records.h"

// The inertia tensor after a rotation: R I Rᵀ.
INTERNAL Inertia inertia_turned(Inertia inertia, Rot rotation);
// A body cannot be turned about an axis that has no inertia, such as the line through two point masses.
INTERNAL void state_set_inertia(BodyState *state, Inertia inertia);
// Integrates a body's torque-free rotation over a span of time, which may be negative.
INTERNAL void state_spin_freely(const BodyState *state, float span, Angle *angle, Spin *spin);
// The single rotation that best approximates a body's torque-free motion over a span of time.
INTERNAL Spin state_turn_ahead(const BodyState *state, float span);
