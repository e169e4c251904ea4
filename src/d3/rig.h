// Joints as users describe them, and the rows that they become in space.
#pragma once

#include "d3/records.h"

typedef enum {
  JOINT_HINGE,
  JOINT_SLIDER,
  JOINT_DISTANCE,
  JOINT_ROPE,
  JOINT_SPRING,
  JOINT_WELD,
  JOINT_WHEEL,
  JOINT_TARGET,
  JOINT_BALL,
  JOINT_TYPES
} JointType;

typedef struct {
  JointType type;
  bool has_limits, has_motor, has_cone; // a ball's limits are its twist
  float low, high, motor_speed;
  float motor_force; // negative: ample for the bodies' masses
  float rest, length, hertz, damping;
  float cone, friction;
} JointTuning;

#include "generic/rig.h"

static inline RigFamily rig_family(JointType type) {
  (void)type;
  return RIG_FRAME;
}

// Hinges and wheels turn about z, as they do in the plane.
static inline Vec joint_default_axle(void) { return vec_xyz(0, 0, 1); }
static inline Vec joint_default_axis(JointType type, Vec up) {
  return type == JOINT_WHEEL || type == JOINT_BALL ? up : type == JOINT_HINGE ? joint_default_axle() : vec_xyz(1, 0, 0);
}

// The angle between the two ends' axes, which a cone limits.
INTERNAL float rig_swing(const Rig *rig, const BodyState *states);

static inline float rig_upper_limit(const Rig *rig, RowDef row) { return row.kind == ROW_CONE ? rig->cone : rig->high; }
