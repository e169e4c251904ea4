#include "engine/dynamics/joints/rig.h"

JointTuning tuning_default(ToppleJointType type) {
  static const float HERTZ[TOPPLE_JOINT_TYPES] = {
      [TOPPLE_SPRING_JOINT] = 2, [TOPPLE_WHEEL_JOINT] = 4, [TOPPLE_TARGET_JOINT] = 5};
  return (JointTuning){
      .type = type, .motor_force = -1, .hertz = HERTZ[type], .damping = type == TOPPLE_SPRING_JOINT ? 0.3F : 0.7F};
}

static uint32_t rig_flags(const JointTuning *tuning) {
  bool is_soft = tuning->hertz > 0;
  uint32_t drive =
      (tuning->has_limits ? RIG_LIMITS : 0) | (tuning->has_motor ? RIG_MOTOR : 0) | (is_soft ? RIG_SPRING : 0);
  switch (tuning->type) {
  case TOPPLE_SLIDER_JOINT: return drive | RIG_NO_TURN;
  case TOPPLE_DISTANCE_JOINT: return RIG_RADIAL | RIG_SPRING | RIG_LOCKED;
  case TOPPLE_ROPE_JOINT: return RIG_RADIAL | RIG_LIMITS;
  case TOPPLE_SPRING_JOINT: return RIG_RADIAL | drive;
  case TOPPLE_WELD_JOINT: return RIG_SPRING | (is_soft ? RIG_SOFT_PIN : RIG_LOCKED);
  case TOPPLE_WHEEL_JOINT: return drive | (is_soft ? 0 : RIG_SPRING | RIG_LOCKED);
  case TOPPLE_TARGET_JOINT: return RIG_TARGET | (is_soft ? RIG_SOFT_PIN : 0);
  default: return drive;
  }
}

int rig_rows(uint32_t flags, RowDef rows[MAX_ROWS]) {
  RowDef *row = rows;
  if (flags & RIG_RADIAL) {
    row = add_rows(add_drive_rows(row, flags, ALONG, ALONG), ROW_DAMPER, ALONG + 1, 1, false);
  } else if (flags & RIG_ON_LINE) {
    row = add_rows(row, ROW_HOLD, ALONG + 1, flags & RIG_NO_TURN ? 2 : 1, false);
    row = add_drive_rows(row, flags, ALONG, flags & RIG_NO_TURN ? ALONG : TWIST);
  } else {
    row = add_rows(row, flags & RIG_SOFT_PIN ? ROW_SPRING : ROW_HOLD, ALONG, 2, flags & RIG_TARGET);
    row = add_drive_rows(row, flags, TWIST, TWIST);
  }
  return (int)(row - rows);
}

void rig_build(Rig *rig, const JointTuning *tuning, const JointEnd *base, const JointEnd *tip, float motor_force) {
  rig->base = base->body;
  rig->tip = tip->body;
  rig->base_anchor = base->anchor;
  rig->tip_anchor = tip->anchor;
  rig->axis = base->axis;
  rig->zero_angle = base->angle - tip->angle;
  rig->flags = rig_flags(tuning) | (rig_family(tuning->type) == RIG_LINE ? RIG_ON_LINE : 0);
  rig_set_drive(rig, tuning, motor_force);
}

float rig_angle(const Rig *rig, const BodyState *states) {
  return rig->angle + lanes_wrap_angle(states[rig->tip].angle - states[rig->base].angle - rig->zero_angle - rig->angle);
}

static Vec anchor_offset(const Rig *rig, const BodyState *base, const BodyState *tip) {
  return vec_add(vec_sub(tip->center, base->center),
                 vec_sub(rot_apply(tip->rotation, rig->tip_anchor), rot_apply(base->rotation, rig->base_anchor)));
}

float rig_translation(const Rig *rig, const BodyState *states) {
  const BodyState *base = &states[rig->base], *tip = &states[rig->tip];
  return vec_dot(anchor_offset(rig, base, tip), rot_apply(base->rotation, rig->axis));
}

float rig_speed(const Rig *rig, const BodyState *states) {
  const BodyState *base = &states[rig->base], *tip = &states[rig->tip];
  if (!(rig->flags & RIG_NO_TURN)) return tip->velocity.angular - base->velocity.angular;
  Vec tip_arm = rot_apply(tip->rotation, rig->tip_anchor),
      base_arm = vec_add(vec_sub(tip->center, base->center), tip_arm);
  Vec relative = vec_sub(vec_add(tip->velocity.linear, spin_cross(tip->velocity.angular, tip_arm)),
                         vec_add(base->velocity.linear, spin_cross(base->velocity.angular, base_arm)));
  return vec_dot(relative, rot_apply(base->rotation, rig->axis));
}
