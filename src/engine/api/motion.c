// Reads where bodies are, and pushes or moves them.
#include "engine/api/value.h"
#include "engine/character/mover.h"
#include "engine/dynamics/bodies/body.h"

static inline TopplePose blended_pose(const BodyState *state, float blend) {
  if (blend == 1) return (TopplePose){vec_out(state->origin), rotation_out(state->angle)};
  Pose pose = body_pose_at(state, blend);
  bool is_still = vec_is_zero(state->move.linear) && spin_size(state->move.angular) == 0;
  return (TopplePose){vec_out(is_still ? state->origin : pose_frame(pose, state->local_center).origin),
                      rotation_out(pose.angle)};
}

ToppleError topple_body_poses(const ToppleWorld *self, const ToppleId *bodies, int32_t count, float blend,
                              TopplePose *poses) {
  TRY(check_blend(blend));
  for (int32_t i = 0; i < count; i++) {
    Id body;
    ToppleError error = find_body(self, bodies[i], &body);
    if (error.code) return error_at(error, TOPPLE_NO_FIELD, i);
    poses[i] = blended_pose(state_at(&self->engine, body), blend);
  }
  return check_open(self);
}

ToppleError topple_body_velocity_at(const ToppleWorld *self, ToppleId id, ToppleVec point, ToppleVec *velocity) {
  Id body;
  TRY(find_body(self, id, &body));
  TRY(check_point(self, point));
  const BodyState *state = state_at(&self->engine, body);
  *velocity = vec_out(motion_at(&state->velocity, vec_sub(vec_in(point), state->center)));
  return SUCCESS;
}

typedef void Application(World *world, Id body, Vec linear, Spin angular);

static ToppleError apply_to_body(ToppleWorld *self, ToppleId id, Application *apply, Vec linear, Spin angular,
                                 const ToppleVec *point) {
  Id body;
  TRY(check_writable(self));
  TRY(find_body(self, id, &body));
  if (!are_finite(&linear, sizeof linear) || !are_finite(&angular, sizeof angular)) return EXPECTED("finite numbers");
  if (point) {
    TRY(check_point(self, *point));
    Vec arm = vec_sub(vec_in(*point), state_at(&self->engine, body)->center);
    angular = vec_cross(arm, vec_min(vec_max(linear, vec_all(-1e25F)), vec_all(1e25F)));
  }
  CATCH_FAILURE(self);
  apply(&self->engine, body, linear, angular);
  return SUCCESS;
}

ToppleError topple_body_apply_force(ToppleWorld *self, ToppleId body, ToppleVec force, const ToppleVec *point) {
  return apply_to_body(self, body, body_apply_force, vec_in(force), SPIN_ZERO, point);
}

ToppleError topple_body_apply_impulse(ToppleWorld *self, ToppleId body, ToppleVec impulse, const ToppleVec *point) {
  return apply_to_body(self, body, body_apply_impulse, vec_in(impulse), SPIN_ZERO, point);
}

ToppleError topple_body_apply_torque(ToppleWorld *self, ToppleId body, ToppleSpin torque) {
  return apply_to_body(self, body, body_apply_force, vec_all(0), spin_in(torque), NULL);
}

ToppleError topple_body_apply_angular_impulse(ToppleWorld *self, ToppleId body, ToppleSpin impulse) {
  return apply_to_body(self, body, body_apply_impulse, vec_all(0), spin_in(impulse), NULL);
}

ToppleError topple_body_move_to(ToppleWorld *self, ToppleId id, TopplePose pose) {
  Id body;
  TRY(check_writable(self));
  TRY(find_body(self, id, &body));
  TRY(check_point(self, pose.position));
  TRY(check_rotation(pose.rotation));
  World *world = &self->engine;
  if (body_at(world, body)->def.type == TOPPLE_STATIC_BODY)
    return FAILURE(TOPPLE_NOT_ALLOWED, "a static body has no velocity: make it kinematic, or assign its position");
  CATCH_FAILURE(self);
  const BodyState *state = state_at(world, body);
  Angle angle = rotation_in(pose.rotation);
  float rate = inverse_or_zero(world->is_stepping ? world->dt : (float)world->state.settings.dt);
  Vec center = frame_apply((Frame){vec_in(pose.position), rot_of(angle)}, state->local_center);
  body_set_velocity(world, body, vec_scale(vec_sub(center, state->center), rate),
                    spin_scale(angle_between(state->angle, angle), rate));
  return SUCCESS;
}

static OUT_OF_LINE ToppleHits move_body(ToppleWorld *self, Id body, Vec delta) {
  body_move(&self->engine, body, delta, &self->engine.scratch.hits);
  return hits_out(self, &self->engine.scratch.hits);
}

ToppleError topple_body_move(ToppleWorld *self, ToppleId id, ToppleVec delta, ToppleHits *hits) {
  Id body;
  TRY(check_writable(self));
  TRY(find_body(self, id, &body));
  TRY(check_point(self, vec_out(vec_add(state_at(&self->engine, body)->origin, vec_in(delta)))));
  if (!body_at(&self->engine, body)->def.enabled)
    return FAILURE(TOPPLE_NOT_ALLOWED, "a disabled body takes no part in anything");
  CATCH_FAILURE(self);
  *hits = move_body(self, body, vec_in(delta));
  return SUCCESS;
}
