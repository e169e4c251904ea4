// A body's pose and motion. Each 16-byte line is gathered into SIMD lanes as one, and the offsets name those lines.
#pragma once

#include "engine/math/space.h"

// A velocity, a force, or a movement, with one number to spare.
typedef struct {
  _Alignas(16) Vec linear;
  Spin angular;
  union {
    float sweep;          // of a movement: how far its turn can have carried a corner
    float still_for;      // of a body's velocity: seconds since it last moved
    float gravity;        // of a force: the body's gravity scale
    float needed_rate;    // of the load of a mechanism's first joint: the substeps a second that it needs
    uint32_t source_hash; // of a standing force: a hash of which forces were summed into it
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

  Box fat_aabb; // for the centre: while that stays inside, the broad phase's boxes contain the body

  Spin fat_aabb_turn;        // the rotation since the fat AABB was set
  float reach;               // from the centre to the farthest corner; round parts do not count
  float core;                // a move longer than this is swept; infinite if there is nothing to hit
  float fat_aabb_min_travel; // if it moves less than this in a step, its fat AABB is shrunk

  Motion standing; // the sum of the forces written in Lua

  Vec remainder, unused; // the part of its movement that rounding left out of the centre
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
  BODY_FAT_AABB = offsetof(BodyState, fat_aabb),
  BODY_REACH = offsetof(BodyState, fat_aabb_turn),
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

// The single rotation that best approximates a free body's over a span of time.
static inline Spin state_turn_ahead(const BodyState *state, float span) { return state->velocity.angular * span; }
