// A joint as the solver sees it. Each 16-byte line is gathered into SIMD lanes as one, and the offsets name those
// lines.
#pragma once

#include "engine/dynamics/bodies/2d/body_state.h"
#include "engine/dynamics/joints/joint_rows.h"

// Which kernel solves a joint. A pin holds two points together and frees the angle; a line frees one direction.
typedef enum { JOINT_FAMILY_PIN, JOINT_FAMILY_LINE, JOINT_FAMILIES } JointFamily;

enum {
  JOINT_LIMITS = 1 << 0,
  JOINT_MOTOR = 1 << 1,
  JOINT_SPRING = 1 << 2,   // a spring pulls the driven coordinate towards `rest`
  JOINT_LOCKED = 1 << 3,   // that spring is rigid
  JOINT_SOFT_PIN = 1 << 4, // the points are joined by the spring
  JOINT_TARGET = 1 << 5,   // the pin's force is capped at the motor's
  JOINT_RADIAL = 1 << 6,   // the line runs between the anchors, and may swing
  JOINT_NO_TURN = 1 << 7,  // on a line, the angle is held; without this, any motor acts on the angle
  JOINT_ON_LINE = 1 << 8,  // set for every joint of the line family
};

enum { ALONG, TWIST = 2, JOINT_COORDINATES, MAX_ROWS = 8 };

// A joint as the solver sees it. Its coordinates are those of its second body (tip) relative to its first (base).
typedef struct {
  Vec base_anchor, tip_anchor; // about each body's centre

  Id base, tip;
  uint32_t flags;
  float zero_angle;

  Vec held_impulse; // of a pin, x and y; of a line, across it and on the angle
  float spring_impulse;
  float angle; // counts whole turns

  float motor_impulse, low_impulse, high_impulse, unused;

  float low, high, motor_speed, motor_force;

  float rest, hertz, damping;
  float winch_rate; // at which a rod's or a rope's length is changing, through the next step

  Vec axis, unused_again; // in the base's frame

  Motion load; // the mean force on the tip over the last step, and the torque about its anchor

  // For the direct solver, in place of the impulses above.
  _Alignas(16) float row_impulses[MAX_ROWS];
  SpringMass spring_mass;
  _Alignas(16) float projected_energy; // of a mechanism's first joint: what the last relax pass removed
} JointConstraint;

enum {
  JOINT_ANCHORS = offsetof(JointConstraint, base_anchor),
  JOINT_BODIES = offsetof(JointConstraint, base),
  JOINT_HELD = offsetof(JointConstraint, held_impulse),
  JOINT_DRIVE_IMPULSES = offsetof(JointConstraint, motor_impulse),
  JOINT_RANGE = offsetof(JointConstraint, low),
  JOINT_SOFTNESS = offsetof(JointConstraint, rest),
  JOINT_AXIS = offsetof(JointConstraint, axis),
  JOINT_LOAD = offsetof(JointConstraint, load),
};

static inline bool constraint_is_sprung(uint32_t flags) {
  return flags & JOINT_SOFT_PIN || (flags & (JOINT_SPRING | JOINT_LOCKED)) == JOINT_SPRING;
}

// Whether its offset is measured along axes that turn with the base.
static inline bool constraint_has_base_axes(uint32_t flags) {
  return (flags & (JOINT_ON_LINE | JOINT_RADIAL)) == JOINT_ON_LINE ||
         (flags & (JOINT_SOFT_PIN | JOINT_TARGET)) == JOINT_SOFT_PIN;
}
