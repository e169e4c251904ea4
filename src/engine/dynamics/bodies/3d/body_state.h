// A body's pose and motion. Each 16-byte line is gathered into SIMD lanes as one, and the offsets name those lines.
#pragma once

#include "engine/math/space.h"

// A velocity, a force, or a movement, with numbers to spare.
typedef struct {
  _Alignas(16) Vec linear;
  union {
    float sweep;          // of a movement: how far its turn can have carried a corner
    float still_for;      // of a body's velocity: seconds since it last moved
    float gravity;        // of a force: the body's gravity scale
    float needed_rate;    // of the load of a mechanism's first joint: the substeps a second that it needs
    uint32_t source_hash; // of a standing force: a hash of which forces were summed into it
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

  Box fat_aabb;              // for the centre: while that stays inside, the broad phase's boxes contain the body
  float reach;               // from the centre to the farthest corner; round parts do not count
  float core;                // a move longer than this is swept; infinite if there is nothing to hit
  Spin fat_aabb_turn;        // the rotation since the fat AABB was set
  float fat_aabb_min_travel; // if it moves less than this in a step, its fat AABB is shrunk

  Vec moments;     // the principal moments of inertia, as fractions of the largest
  float is_uneven; // 1 if it can turn and its inertia differs by axis; or 0
  Rot principal_axes;

  Vec remainder; // the part of its movement that rounding left out of the centre
  float unused_too;

  Motion standing; // the sum of the forces written in Lua
} BodyState;

_Static_assert(sizeof(BodyState) == 384, "six cache lines");

enum {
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
  BODY_FAT_AABB = offsetof(BodyState, fat_aabb),
  BODY_FAT_AABB_TURN = offsetof(BodyState, fat_aabb_turn),
  BODY_MOMENTS = offsetof(BodyState, moments),
  BODY_PRINCIPAL_AXES = offsetof(BodyState, principal_axes),
  BODY_STANDING = offsetof(BodyState, standing),
  BODY_REMAINDER = offsetof(BodyState, remainder),
};
