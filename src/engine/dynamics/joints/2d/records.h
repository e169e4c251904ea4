// The records that the kernels share with sim/. Each line of a record is 16 bytes, which a kernel
// gathers into lanes as one; the offsets name those lines.
#pragma once

#include <stddef.h>

#include "base/memory.h"
#include "d2/space.h"
#include "generic/manifold_flags.h"

// A velocity, a force, or a movement, with one number to spare.
typedef struct {
  _Alignas(16) Vec linear;
  Spin angular;
  union {
    float sweep;       // of a movement: how far its turn can have carried a corner
    float still_for;   // of a body's velocity: seconds since it last moved
    float gravity;     // of a force: the body's gravity scale
    float needed_rate; // of the load of a mechanism's first joint: the substeps a second that it needs
    uint32_t makers;   // of a standing force: a hash of the forces in it
  };
} Motion;

typedef struct {
  // Read by contacts and joints.
  Vec center;
  Rot rotation;

  Angle angle;
  int32_t slot; // in the solver's arrays during a step; 0 unless awake
  float inverse_mass;
  Inertia inverse_inertia;

  Motion velocity;
  Motion move; // in the last step

  Vec origin, local_center;

  Motion force; // for the next step

  float drag, angular_drag, max_speed;
  float extent; // from the centre to the farthest point

  Motion start_velocity; // of the last step

  Box leash; // while the centre stays inside, the broad phase's boxes hold the body

  Spin leash_turn;  // since the leash was set
  float reach;      // from the centre to the farthest corner; round parts do not count
  float core;       // a move longer than this is swept; infinite if there is nothing to hit
  float leash_pace; // slower than this in a step, it is due a shorter leash

  Motion standing; // the sum of the forces written in Lua

  Vec remainder, unused; // of its movements, which the centre was too coarse to take
} BodyState;

_Static_assert(sizeof(BodyState) == 192, "three cache lines");

enum {
  BODY_POSE = offsetof(BodyState, center),
  BODY_MASS = offsetof(BodyState, angle),
  BODY_VELOCITY = offsetof(BodyState, velocity),
  BODY_MOVE = offsetof(BodyState, move),
  BODY_ORIGIN = offsetof(BodyState, origin),
  BODY_FORCE = offsetof(BodyState, force),
  BODY_DRAG = offsetof(BodyState, drag),
  BODY_START = offsetof(BodyState, start_velocity),
  BODY_LEASH = offsetof(BodyState, leash),
  BODY_REACH = offsetof(BodyState, leash_turn),
  BODY_STANDING = offsetof(BodyState, standing),
  BODY_REMAINDER = offsetof(BodyState, remainder),
};

// For a body that cannot be turned, the inertia is zero.
static inline void state_set_inertia(BodyState *state, Inertia inertia) {
  state->inverse_inertia = inertia_inverse(inertia);
}

// Turns a body that nothing acts on through a span of time, which may be negative.
static inline void state_spin_freely(const BodyState *state, float span, Angle *angle, const Spin *spin) {
  (void)state;
  *angle = angle_turned(*angle, *spin * span);
}

// The one turn that keeps nearest to a free body's way over a span of time.
static inline Spin state_turn_ahead(const BodyState *state, float span) { return state->velocity.angular * span; }

enum {
  MANIFOLD_PAIR = 1 << MANIFOLD_SHARED_BITS, // it has two points
  MANIFOLD_COUNT = MANIFOLD_PAIR,
  MANIFOLD_FIRST_FREE_BIT = MANIFOLD_SHARED_BITS + 1,
};

// Up to two points of one body against a plane or a corner of another, each in its body's frame
// about its centre. So it gives exact distances in any pose, until other features come nearest.
typedef struct {
  Vec normal, anchor;

  Vec points[2];

  union {
    float radius_a;
    float clearance; // of one that is empty and held: how far its shapes may yet move
  };
  float radius_b;
  float angle;    // of b to a when it was made
  float per_turn; // stale once the change in that angle, times this, is over 1

  float max_slide; // stale once the first point has slid farther than this
  uint32_t flags;
  Id body_a, body_b;

  float impulses[2], friction_impulse; // of the last substep
  float total_impulse;                 // along the normal, over the last step

  float friction, surface_speed, rolling, rolling_impulse;
} Manifold;

enum {
  MANIFOLD_PLANE = offsetof(Manifold, normal),
  MANIFOLD_POINTS = offsetof(Manifold, points),
  MANIFOLD_RADII = offsetof(Manifold, radius_a),
  MANIFOLD_BODIES = offsetof(Manifold, max_slide),
  MANIFOLD_IMPULSES = offsetof(Manifold, impulses),
  MANIFOLD_MATERIAL = offsetof(Manifold, friction),
};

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

#include "generic/joint_rows.h"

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

#include "generic/solver.h"
