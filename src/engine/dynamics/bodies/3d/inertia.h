// Turns and inverts inertia tensors.
#pragma once

#include "d3/records.h"

// The inertia of the same solid once it is turned.
INTERNAL Inertia inertia_turned(Inertia inertia, Rot rotation);
// A body cannot be turned about an axis that has no inertia, such as the line through two point masses.
INTERNAL void state_set_inertia(BodyState *state, Inertia inertia);
// Turns a body that nothing acts on through a span of time, which may be negative.
INTERNAL void state_spin_freely(const BodyState *state, float span, Angle *angle, Spin *spin);
// The one turn that keeps nearest to a free body's way over a span of time.
INTERNAL Spin state_turn_ahead(const BodyState *state, float span);
