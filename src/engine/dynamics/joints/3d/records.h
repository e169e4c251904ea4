// The records that the kernels share with sim/. Each line of a record is 16 bytes, which a kernel
// gathers into lanes as one; the offsets name those lines.
#pragma once

#include <stddef.h>

#include "base/memory.h"
#include "d3/space.h"
#include "generic/manifold_flags.h"

// A velocity, a force, or a movement, with numbers to spare.
typedef struct {
  _Alignas(16) Vec linear;
  union {
    float sweep;       // of a movement: how far its turn can have carried a corner
    float still_for;   // of a body's velocity: seconds since it last moved
    float gravity;     // of a force: the body's gravity scale
    float needed_rate; // of the load of a mechanism's first joint: the substeps a second that it needs
    uint32_t makers;   // of a standing force: a hash of the forces in it
  };
  Spin angular;
  float unused;
} Motion;

typedef struct {
  // Read by contacts and joints.
  _Alignas(64) Vec center;
  float unused;
  union {
    Rot rotation;
    Angle angle;
  };
  int32_t slot; // in the solver's arrays during a step; 0 unless awake
  float inverse_mass;
  Inertia turned_inverse; // the inverse inertia in the world's axes, during a step

  Motion velocity;
  Motion move; // in the last step

  Vec origin;
  float extent; // from the centre to the farthest point
  Vec local_center;
  float max_speed;
  float drag, angular_drag;
  Inertia inverse_inertia;

  Motion force;          // for the next step
  Motion start_velocity; // of the last step

  Box leash;        // while the centre stays inside, the broad phase's boxes hold the body
  float reach;      // from the centre to the farthest corner; round parts do not count
  float core;       // a move longer than this is swept; infinite if there is nothing to hit
  Spin leash_turn;  // since the leash was set
  float leash_pace; // slower than this in a step, it is due a shorter leash

  Vec moments;     // the principal ones, as shares of the largest
  float is_uneven; // 1 if it can turn and its inertia differs by axis; or 0
  Rot principal_axes;

  Vec remainder; // of its movements, which the centre was too coarse to take
  float unused_too;

  Motion standing; // the sum of the forces written in Lua
} BodyState;

_Static_assert(sizeof(BodyState) == 384, "six cache lines");

enum {
  LINE = 16,
  BODY_CENTER = offsetof(BodyState, center),
  BODY_ROTATION = offsetof(BodyState, rotation),
  BODY_MASS = offsetof(BodyState, slot),
  BODY_VELOCITY = offsetof(BodyState, velocity),
  BODY_MOVE = offsetof(BodyState, move),
  BODY_ORIGIN = offsetof(BodyState, origin),
  BODY_LOCAL_CENTER = offsetof(BodyState, local_center),
  BODY_DRAG = offsetof(BodyState, drag),
  BODY_FORCE = offsetof(BodyState, force),
  BODY_START = offsetof(BodyState, start_velocity),
  BODY_LEASH = offsetof(BodyState, leash),
  BODY_LEASH_TURN = offsetof(BodyState, leash_turn),
  BODY_MOMENTS = offsetof(BodyState, moments),
  BODY_PRINCIPAL_AXES = offsetof(BodyState, principal_axes),
  BODY_STANDING = offsetof(BodyState, standing),
  BODY_REMAINDER = offsetof(BodyState, remainder),
};

enum {
  MANIFOLD_SECOND = 1 << MANIFOLD_SHARED_BITS, // it has a second point, and so on
  MANIFOLD_THIRD = MANIFOLD_SECOND << 1,
  MANIFOLD_FOURTH = MANIFOLD_SECOND << 2,
  MANIFOLD_CURVED = MANIFOLD_SECOND << 3, // its points move over a cylinder as that rolls
  MANIFOLD_COUNT = MANIFOLD_SECOND | MANIFOLD_THIRD | MANIFOLD_FOURTH,
  MANIFOLD_FIRST_FREE_BIT = MANIFOLD_SHARED_BITS + 4,
};

// Up to four points of one body against a plane or a corner of another, each in its body's frame
// about its centre. So it gives exact distances in any pose, until other features come nearest.
// The points go round their patch in order, and the first two are its deepest side.
typedef struct {
  _Alignas(16) uint32_t flags;
  Id body_a, body_b;
  float friction;

  Vec normal;
  union {
    float radius_a;
    float clearance; // of one that is empty and held: how far its shapes may yet move
  };

  Vec anchor;
  float radius_b;

  Vec first_point;
  float max_slide; // stale once the first point has slid farther than this

  // The turn of b from a when it was made, scaled so that it is stale once the change has a vector part over 1.
  Rot bearing;

  float impulses[4]; // of the last substep

  Vec friction_impulse; // on b, in the world's axes
  float twist_impulse;

  float total_impulse; // along the normal, over the last step
  float sinking;       // of a quickly turning pair: the speed at which curvature closes it, in the world's own substep
  float unused[2];

  struct {
    Vec at;
    float unused;
  } more_points[3];

  Spin surface_speed;
  float rolling;

  Spin rolling_impulse;

  _Alignas(16) int32_t facet; // of a mesh, from 1; or 0
} Manifold;

enum {
  MANIFOLD_BODIES = offsetof(Manifold, flags),
  MANIFOLD_NORMAL = offsetof(Manifold, normal),
  MANIFOLD_ANCHOR = offsetof(Manifold, anchor),
  MANIFOLD_FIRST_POINT = offsetof(Manifold, first_point),
  MANIFOLD_BEARING = offsetof(Manifold, bearing),
  MANIFOLD_IMPULSES = offsetof(Manifold, impulses),
  MANIFOLD_FRICTION = offsetof(Manifold, friction_impulse),
  MANIFOLD_TOTAL = offsetof(Manifold, total_impulse),
  MANIFOLD_MORE_POINTS = offsetof(Manifold, more_points),
  MANIFOLD_SURFACE = offsetof(Manifold, surface_speed),
  MANIFOLD_ROLLING = offsetof(Manifold, rolling_impulse),
};

// Every joint is six coordinates of its tip as seen from its base: three along axes, and three about them.
// Each is held, or else free; the first of either three may be driven.
typedef enum { RIG_FRAME, RIG_FAMILIES } RigFamily;

enum {
  RIG_LIMITS = 1 << 0,
  RIG_MOTOR = 1 << 1,
  RIG_SPRING = 1 << 2,   // the driven coordinate is drawn towards `rest`
  RIG_LOCKED = 1 << 3,   // and held there as firmly as can be
  RIG_SOFT_PIN = 1 << 4, // all that is held is held by the spring
  RIG_TARGET = 1 << 5,   // with no more than the motor's force
  RIG_CONE = 1 << 6,
  RIG_FRICTION = 1 << 7,
  RIG_SWING_SPRING = 1 << 8,
  RIG_ON_LINE = 1 << 9, // the first axis is the base's, and the drive acts along it
  RIG_RADIAL = 1 << 10, // it runs between the anchors, and nothing is held across it
  RIG_HOLDS_SWING = 1 << 11,
  RIG_HOLDS_TWIST = 1 << 12,
  RIG_MOTOR_TURNS = 1 << 13,
  RIG_TURNS = 1 << 14, // it has some row about an axis
};

enum {
  ALONG,
  TWIST = 3,
  SWING,
  CONE = 6,
  ABOUT_WORLD,
  ROTATION = 10,
  ROTATION_SINE = 13,
  BALL_TWIST = 16,
  JOINT_COORDINATES,
  MAX_ROWS = 12
};

#include "generic/joint_rows.h"

typedef struct {
  Id base, tip;
  uint32_t flags;
  float angle; // the twist, which counts whole turns

  Vec base_anchor; // about each body's centre
  float cone;

  Vec tip_anchor;
  float friction;

  Vec held_force; // these are impulses, by coordinate
  float spring_impulse;

  Motion load; // the mean force on the tip over the last step, and the torque about its anchor

  Vec held_torque;
  float cone_impulse;

  float motor_impulse, low_impulse, high_impulse, unused;

  Vec friction_impulse;
  float unused_too;

  float swing_impulses[2], unused_again[2];

  float low, high, motor_speed, motor_force;

  float rest, hertz, damping;
  float winch_rate; // at which a rod's or a rope's length is changing, through the next step

  Rot base_axes, tip_axes; // in each body; their x is the axis of the twist
  Rot line_axes;           // in the base; its x is the line

  // For the direct solver, in place of the impulses above.
  _Alignas(16) float row_impulses[MAX_ROWS];
  SpringMass spring_mass;
  _Alignas(16) float projected_energy; // of a mechanism's first joint: what the last rigid pass took out
} Rig;

enum {
  RIG_BODIES = offsetof(Rig, base),
  RIG_BASE_ANCHOR = offsetof(Rig, base_anchor),
  RIG_TIP_ANCHOR = offsetof(Rig, tip_anchor),
  RIG_HELD_FORCE = offsetof(Rig, held_force),
  RIG_LOAD = offsetof(Rig, load),
  RIG_HELD_TORQUE = offsetof(Rig, held_torque),
  RIG_DRIVEN = offsetof(Rig, motor_impulse),
  RIG_RUBBED = offsetof(Rig, friction_impulse),
  RIG_SWUNG = offsetof(Rig, swing_impulses),
  RIG_RANGE = offsetof(Rig, low),
  RIG_SOFTNESS = offsetof(Rig, rest),
  RIG_BASE_AXES = offsetof(Rig, base_axes),
  RIG_TIP_AXES = offsetof(Rig, tip_axes),
  RIG_LINE_AXES = offsetof(Rig, line_axes),
};

static inline bool rig_is_sprung(uint32_t flags) {
  return flags & RIG_SOFT_PIN || (flags & (RIG_SPRING | RIG_LOCKED)) == RIG_SPRING;
}

static inline bool rig_springs_every_turn(uint32_t flags) {
  return flags & RIG_SWING_SPRING || (flags & RIG_SOFT_PIN && flags & RIG_TURNS);
}

static inline bool rig_limits_ball_twist(uint32_t flags) {
  return (flags & (RIG_LIMITS | RIG_ON_LINE | RIG_HOLDS_SWING)) == RIG_LIMITS;
}

// Whether its offset is measured along axes that turn with the base.
static inline bool rig_has_base_axes(uint32_t flags) {
  return (flags & (RIG_ON_LINE | RIG_RADIAL)) == RIG_ON_LINE || (flags & (RIG_SOFT_PIN | RIG_TARGET)) == RIG_SOFT_PIN;
}

#include "generic/solver.h"
