// The fields of the 3D records, for the tables that save a world.
#pragma once

#include "engine/state/state_field.h"

// A Motion, less its spare number.
#define MOTION_FIELDS(member, KIND, ...)                                                                               \
  KIND(member.linear, ##__VA_ARGS__), KIND(member.angular, ##__VA_ARGS__), REBUILT(member.unused)

#define DIM_BODY_STATE_FIELDS                                                                                          \
  REBUILT(turned_inverse), REBUILT(moments), REBUILT(is_uneven), REBUILT(principal_axes), REBUILT(unused),             \
      REBUILT(unused_too)

#define DIM_FINISH_FIELDS DESCRIBED_FLOATS(def.finish.round)

#define MORE_POINT_FIELDS(i) FLOATS(manifold.more_points[i].at, MOST_LENGTH), REBUILT(manifold.more_points[i].unused)

#define DIM_MANIFOLD_FIELDS                                                                                            \
  FLOATS(manifold.first_point, MOST_LENGTH), MORE_POINT_FIELDS(0), MORE_POINT_FIELDS(1), MORE_POINT_FIELDS(2),         \
      FLOATS(manifold.bearing, MOST_RATE), LOADS(manifold.twist_impulse), FLOATS(manifold.sinking, MOST_RATE),         \
      WHOLE(manifold.facet, 0x1p30F), REBUILT(manifold.unused)

#define DIM_JOINT_FIELDS                                                                                               \
  DESCRIBED(def.tuning.has_cone), DESCRIBED_FLOATS(def.tuning.cone), DESCRIBED_FLOATS(def.tuning.friction),            \
      LOADS(rig.held_force), LOADS(rig.held_torque), LOADS(rig.cone_impulse), LOADS(rig.friction_impulse),             \
      LOADS(rig.swing_impulses), REBUILT(rig.cone), REBUILT(rig.friction), REBUILT(rig.base_axes),                     \
      REBUILT(rig.tip_axes), REBUILT(rig.line_axes), REBUILT(rig.unused), REBUILT(rig.unused_too),                     \
      REBUILT(rig.unused_again)
