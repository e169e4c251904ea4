// Where bodies and their parts are.
#pragma once

#include "engine/dynamics/world.h"

INTERNAL int part_depth(const World *world, Id part);
INTERNAL Vec part_to_world(const World *world, Id part, Vec point);
INTERNAL Vec part_to_local(const World *world, Id part, Vec point);
INTERNAL Angle part_world_angle(const World *world, Id part);
// Sets the pose alone.
INTERNAL void body_place(World *world, Id body, Vec origin, Angle angle);
INTERNAL Vec body_world_center(const World *world, Id body);
// The pose a fraction of the way through the last step.
INTERNAL Pose body_pose_at(const BodyState *state, float fraction);

static inline Vec motion_at(const Motion *motion, Vec arm) {
  return vec_add(motion->linear, spin_cross(motion->angular, arm));
}

// The turn from one orientation to another, with as many whole turns as bring it nearest to `about`.
static inline Spin turn_near(Angle from, Angle to, Spin about) {
  Spin turn = angle_between(from, to);
  float size = spin_size(turn);
  if (size < 1e-4F) return spin_size(about) < PI_F ? turn : about;
  float laps = floorf((spin_dot(about, turn) / size - size) / (2 * PI_F) + 0.5F);
  return spin_scale(turn, 1 + 2 * PI_F * laps / size);
}

static inline Frame pose_frame(Pose pose, Vec local_center) {
  return (Frame){vec_sub(pose.center, rot_apply(pose.rotation, local_center)), pose.rotation};
}
