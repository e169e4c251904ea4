// Joints as users describe them, and the rows that they become in the plane.
#pragma once

#include "engine/dynamics/joints/2d/records.h"
#include "topple/joint.h"

typedef struct {
  ToppleJointType type;
  bool has_limits, has_motor;
  float low, high, motor_speed;
  float motor_force; // negative: ample for the bodies' masses
  float rest, length, hertz, damping;
} JointTuning;

static inline RigFamily rig_family(ToppleJointType type) {
  return type == TOPPLE_HINGE_JOINT || type == TOPPLE_WELD_JOINT || type == TOPPLE_TARGET_JOINT ? RIG_PIN : RIG_LINE;
}

static inline Vec joint_default_axle(void) { return vec_all(0); }
static inline Vec joint_default_axis(ToppleJointType type, Vec up) {
  return type == TOPPLE_WHEEL_JOINT ? up : vec_xy(1, 0);
}

static inline float rig_upper_limit(const Rig *rig, RowDef row) {
  (void)row;
  return rig->high;
}
