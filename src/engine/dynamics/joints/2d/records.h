// A joint as the solver sees it. Each 16-byte line is gathered into SIMD lanes as one, and the offsets name those
// lines.
#pragma once

#include <stddef.h>

#include "engine/dynamics/bodies/2d/body_state.h"
#include "engine/dynamics/joints/joint_rows.h"

// A joint's rows. A pin holds two points together and frees the angle; a line frees one direction.
typedef enum { RIG_PIN, RIG_LINE, RIG_FAMILIES } RigFamily;

enum {
  RIG_LIMITS = 1 << 0,
  RIG_MOTOR = 1 << 1,
  RIG_SPRING = 1 << 2,   // the free coordinate is drawn towards `rest`
  RIG_LOCKED = 1 << 3,   // and held there as firmly as can be
  RIG_SOFT_PIN = 1 << 4, // the points are joined by the spring
  RIG_TARGET = 1 << 5,   // with no more than the motor's force
  RIG_RADIAL = 1 << 6,   // the line runs between the anchors, and may swing
  RIG_NO_TURN = 1 << 7,  // the bodies on a line keep their angle; if not, the motor turns them
  RIG_ON_LINE = 1 << 8,
};

enum { ALONG, TWIST = 2, JOINT_COORDINATES, MAX_ROWS = 8 };

// The free coordinate is the tip's, as seen from the base.
typedef struct {
  Vec base_anchor, tip_anchor; // about each body's centre

  Id base, tip;
  uint32_t flags;
  float zero_angle;

  Vec held_impulse; // a pin's, or across a line and against turning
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
  _Alignas(16) float projected_energy; // of a mechanism's first joint: what the last rigid pass took out
} Rig;

enum {
  RIG_ANCHORS = offsetof(Rig, base_anchor),
  RIG_BODIES = offsetof(Rig, base),
  RIG_HELD = offsetof(Rig, held_impulse),
  RIG_DRIVEN = offsetof(Rig, motor_impulse),
  RIG_RANGE = offsetof(Rig, low),
  RIG_SOFTNESS = offsetof(Rig, rest),
  RIG_AXIS = offsetof(Rig, axis),
  RIG_LOAD = offsetof(Rig, load),
};

static inline bool rig_is_sprung(uint32_t flags) {
  return flags & RIG_SOFT_PIN || (flags & (RIG_SPRING | RIG_LOCKED)) == RIG_SPRING;
}

// Whether its offset is measured along axes that turn with the base.
static inline bool rig_has_base_axes(uint32_t flags) {
  return (flags & (RIG_ON_LINE | RIG_RADIAL)) == RIG_ON_LINE || (flags & (RIG_SOFT_PIN | RIG_TARGET)) == RIG_SOFT_PIN;
}
