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

// One end of a joint, in its body's frame about its centre.
typedef struct {
  Id body;
  Vec anchor, axis;
  Angle angle; // the two ends' orientations agree in the world when the joint is at zero
  Vec axle;    // that a wheel turns about
} JointEnd;

static inline RigFamily rig_family(JointType type) {
  (void)type;
  return RIG_FRAME;
}
static inline bool rig_motor_turns(JointType type) { return type == JOINT_HINGE || type == JOINT_WHEEL; }

static inline bool joint_has_two_anchors(JointType type) {
  return type == JOINT_DISTANCE || type == JOINT_ROPE || type == JOINT_SPRING;
}

// Hinges and wheels turn about z, as they do in the plane.
static inline Vec joint_default_axle(void) { return vec_xyz(0, 0, 1); }
static inline Vec joint_default_axis(JointType type, Vec up) {
  return type == JOINT_WHEEL || type == JOINT_BALL ? up : type == JOINT_HINGE ? joint_default_axle() : vec_xyz(1, 0, 0);
}

INTERNAL JointTuning tuning_default(JointType type);
// Keeps the impulses of rows that stay.
INTERNAL void rig_build(Rig *rig, const JointTuning *tuning, const JointEnd *base, const JointEnd *tip,
                        float motor_force);
// The twist about the axis.
INTERNAL float rig_angle(const Rig *rig, const BodyState *states);
// The angle between the two ends' axes, which a cone limits.
INTERNAL float rig_swing(const Rig *rig, const BodyState *states);
INTERNAL float rig_translation(const Rig *rig, const BodyState *states);
// The rate of the coordinate that the motor drives.
INTERNAL float rig_speed(const Rig *rig, const BodyState *states);
