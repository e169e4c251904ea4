// The fields of the 2D records, for the tables that save a world.
#pragma once

#include "engine/state/state_field.h"

// A Motion, less its spare number.
#define MOTION_FIELDS(member, KIND, ...) KIND(member.linear, ##__VA_ARGS__), KIND(member.angular, ##__VA_ARGS__)

#define DIM_BODY_STATE_FIELDS DESCRIBED_FLOATS(rotation), REBUILT(unused)

#define DIM_FINISH_FIELDS DESCRIBED_FLOATS(def.finish.round), DESCRIBED(def.finish.loop)

#define DIM_MANIFOLD_FIELDS                                                                                            \
  FLOATS(manifold.points, MOST_LENGTH), FLOATS(manifold.angle, 4 * PI_F), SIZES(manifold.per_turn, MOST_RATE)

#define DIM_JOINT_FIELDS                                                                                               \
  LOADS(rig.held_impulse), REBUILT(rig.zero_angle), REBUILT(rig.axis), REBUILT(rig.unused), REBUILT(rig.unused_again)
