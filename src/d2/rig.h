// Joints as users describe them, and the rows that they become in the plane.
#pragma once

#include "d2/records.h"

typedef enum {
  JOINT_HINGE,
  JOINT_SLIDER,
  JOINT_DISTANCE,
  JOINT_ROPE,
  JOINT_SPRING,
  JOINT_WELD,
  JOINT_WHEEL,
  JOINT_TARGET,
  JOINT_TYPES
} JointType;

typedef struct {
  JointType type;
  bool has_limits, has_motor;
  float low, high, motor_speed;
  float motor_force; // negative: ample for the bodies' masses
  float rest, length, hertz, damping;
} JointTuning;

#include "generic/rig.h"

static inline RigFamily rig_family(JointType type) {
  return type == JOINT_HINGE || type == JOINT_WELD || type == JOINT_TARGET ? RIG_PIN : RIG_LINE;
}

static inline Vec joint_default_axle(void) { return vec_all(0); }
static inline Vec joint_default_axis(JointType type, Vec up) { return type == JOINT_WHEEL ? up : vec_xy(1, 0); }

static inline float rig_upper_limit(const Rig *rig, RowDef row) {
  (void)row;
  return rig->high;
}
