#include "engine/dynamics/bodies/pose.h"

void body_place(World *world, Id body, Vec origin, Angle angle) {
  BodyState *state = state_at(world, body);
  state->origin = origin;
  state->angle = angle;
  state->rotation = rot_of(angle);
  state->center = frame_apply(body_frame(world, body), state->local_center);
  state->move = (Motion){0};
  state->remainder = vec_all(0);
  world->state.last_standing.at[body] = (Motion){0};
}

Vec body_world_center(const World *world, Id id) {
  return frame_apply(body_frame(world, id), body_at(world, id)->center_of_mass);
}

Pose body_pose_at(const BodyState *state, float fraction) {
  Pose pose = {vec_along(state->center, state->move.linear, fraction - 1), state->rotation, state->angle};
  if (fraction != 1 && spin_size(state->move.angular) != 0) {
    pose.angle = angle_turned(state->angle, spin_scale(state->move.angular, fraction - 1));
    pose.rotation = rot_of(pose.angle);
  }
  return pose;
}

int part_depth(const World *world, Id id) {
  int depth = 0;
  for (; id; id = part_at(world, id)->parent) depth++;
  return depth;
}

Vec part_to_world(const World *world, Id id, Vec point) {
  const Part *part = part_at(world, id);
  return frame_apply(body_frame(world, part->body), placement_apply(&part->placed, point));
}

Vec part_to_local(const World *world, Id id, Vec point) {
  const Part *part = part_at(world, id);
  return placement_undo(&part->placed, frame_undo(body_frame(world, part->body), point));
}

Angle part_world_angle(const World *world, Id id) {
  return angle_compose(state_at(world, part_at(world, id)->body)->angle, part_at(world, id)->placed.angle);
}
