// What joints share in every dimension. That dimension's rig.h includes it after its JointTuning.
#pragma once

#if TOPPLE_DIMENSIONS == 2
#include "engine/dynamics/joints/2d/rig.h"
#else
#include "engine/dynamics/joints/3d/rig.h"
#endif

// One end of a joint, in its body's frame about its centre.
typedef struct {
  Id body;
  Vec anchor, axis;
  Angle angle; // the two ends' orientations agree in the world when the joint is at zero
  Vec axle;    // that a wheel turns about; unused in the plane
} JointEnd;

static inline bool rig_motor_turns(ToppleJointType type) {
  return type == TOPPLE_HINGE_JOINT || type == TOPPLE_WHEEL_JOINT;
}

static inline bool joint_has_two_anchors(ToppleJointType type) {
  return type == TOPPLE_DISTANCE_JOINT || type == TOPPLE_ROPE_JOINT || type == TOPPLE_SPRING_JOINT;
}

// Call it once the rig has its flags.
static inline void rig_set_drive(Rig *rig, const JointTuning *tuning, float motor_force) {
  bool is_rope = tuning->type == TOPPLE_ROPE_JOINT;
  rig->low = is_rope ? -tuning->length - 1 : tuning->low;
  rig->high = is_rope ? tuning->length : tuning->high;
  rig->rest = rig->flags & RIG_RADIAL ? tuning->length : tuning->rest;
  rig->motor_speed = tuning->motor_speed;
  rig->motor_force = motor_force;
  rig->hertz = tuning->hertz;
  rig->damping = tuning->damping;
  if (!(rig->flags & RIG_SPRING)) rig->spring_impulse = 0;
  if (!(rig->flags & RIG_MOTOR)) rig->motor_impulse = 0;
  if (!(rig->flags & RIG_LIMITS)) rig->low_impulse = rig->high_impulse = 0;
}

// Appends the rows of a joint's drive. The motor may be on another coordinate, as a wheel's is.
static inline RowDef *add_drive_rows(RowDef *row, uint32_t flags, int driven, int motor) {
  if (flags & RIG_SPRING) *row++ = (RowDef){flags & RIG_LOCKED ? ROW_HOLD : ROW_SPRING, (uint8_t)driven, true};
  if (flags & RIG_MOTOR) *row++ = (RowDef){ROW_MOTOR, (uint8_t)motor, motor == driven};
  if (flags & RIG_LIMITS) *row++ = (RowDef){ROW_LIMIT, (uint8_t)driven, true};
  return row;
}

static inline RowDef *add_rows(RowDef *row, RowKind kind, int first, int count, bool is_capped) {
  for (int i = 0; i < count; i++) *row++ = (RowDef){(uint8_t)kind, (uint8_t)(first + i), false, is_capped};
  return row;
}

// Lists a joint's rows, and returns how many there are. Held rows come before springs; capped rows and dampers are
// last.
INTERNAL int rig_rows(uint32_t flags, RowDef rows[MAX_ROWS]);
INTERNAL JointTuning tuning_default(ToppleJointType type);
// Keeps the impulses of rows that stay.
INTERNAL void rig_build(Rig *rig, const JointTuning *tuning, const JointEnd *base, const JointEnd *tip,
                        float motor_force);
// In 3D, the twist about the axis.
INTERNAL float rig_angle(const Rig *rig, const BodyState *states);
INTERNAL float rig_translation(const Rig *rig, const BodyState *states);
// The rate of the coordinate that the motor drives.
INTERNAL float rig_speed(const Rig *rig, const BodyState *states);
