#include "engine/dynamics/joints/3d/rig.h"

#include "engine/dynamics/joints/rig.h"
#include "engine/math/3d/twist.h"

JointTuning tuning_default(ToppleJointType type) {
  static const float HERTZ[TOPPLE_JOINT_TYPES] = {
      [TOPPLE_SPRING_JOINT] = 2, [TOPPLE_WHEEL_JOINT] = 4, [TOPPLE_TARGET_JOINT] = 5};
  return (JointTuning){
      .type = type, .motor_force = -1, .hertz = HERTZ[type], .damping = type == TOPPLE_SPRING_JOINT ? 0.3F : 0.7F};
}

static uint32_t ball_flags(const JointTuning *tuning) {
  uint32_t flags = (tuning->has_limits ? RIG_LIMITS : 0) | (tuning->has_cone ? RIG_CONE : 0) |
                   (tuning->friction > 0 ? RIG_FRICTION : 0) | (tuning->hertz > 0 ? RIG_SPRING | RIG_SWING_SPRING : 0);
  return flags ? flags | RIG_TURNS : 0;
}

static uint32_t rig_flags(const JointTuning *tuning) {
  enum {
    ROD = RIG_ON_LINE | RIG_RADIAL,
    AXLE = RIG_TURNS | RIG_HOLDS_SWING | RIG_MOTOR_TURNS,
    NO_TURN = RIG_TURNS | RIG_HOLDS_SWING | RIG_HOLDS_TWIST
  };
  bool is_soft = tuning->hertz > 0;
  uint32_t drive =
      (tuning->has_limits ? RIG_LIMITS : 0) | (tuning->has_motor ? RIG_MOTOR : 0) | (is_soft ? RIG_SPRING : 0);
  switch (tuning->type) {
  case TOPPLE_SLIDER_JOINT: return RIG_ON_LINE | NO_TURN | drive;
  case TOPPLE_DISTANCE_JOINT: return ROD | RIG_SPRING | RIG_LOCKED;
  case TOPPLE_ROPE_JOINT: return ROD | RIG_LIMITS;
  case TOPPLE_SPRING_JOINT: return ROD | drive;
  case TOPPLE_WELD_JOINT: return NO_TURN | (is_soft ? RIG_SOFT_PIN : 0);
  case TOPPLE_WHEEL_JOINT: return RIG_ON_LINE | AXLE | drive | (is_soft ? 0 : RIG_SPRING | RIG_LOCKED);
  case TOPPLE_TARGET_JOINT: return RIG_TARGET | (is_soft ? RIG_SOFT_PIN : 0);
  case TOPPLE_BALL_JOINT: return ball_flags(tuning);
  default: return AXLE | drive;
  }
}

int rig_rows(uint32_t flags, RowDef rows[MAX_ROWS]) {
  RowDef *row = rows;
  RowKind held = flags & RIG_SOFT_PIN ? ROW_SPRING : ROW_HOLD;
  int on_line = (flags & RIG_ON_LINE) != 0, driven = on_line ? ALONG : TWIST;
  bool turns_on_springs = rig_springs_every_turn(flags);
  if (turns_on_springs && held == ROW_SPRING) row = add_rows(row, ROW_SPRING, ROTATION, 3, false);
  if (!(flags & RIG_RADIAL)) row = add_rows(row, held, ALONG + on_line, 3 - on_line, flags & RIG_TARGET);
  if (turns_on_springs) {
    if (held == ROW_HOLD) row = add_rows(row, ROW_SPRING, ROTATION, 3, false);
    flags &= ~(uint32_t)(RIG_HOLDS_TWIST | RIG_HOLDS_SWING | RIG_SPRING);
  }
  if (flags & RIG_HOLDS_TWIST) row = add_rows(row, ROW_HOLD, TWIST, 1, false);
  if (flags & RIG_HOLDS_SWING) row = add_rows(row, ROW_HOLD, SWING, 2, false);
  row = add_drive_rows(row, flags, driven, flags & RIG_MOTOR_TURNS ? TWIST : driven);
  if (rig_limits_ball_twist(flags)) row[-1].coordinate = BALL_TWIST;
  if (flags & RIG_CONE) row = add_rows(row, ROW_CONE, CONE, 1, false);
  if (flags & RIG_FRICTION) row = add_rows(row, ROW_FRICTION, ABOUT_WORLD, 3, true);
  if (flags & RIG_RADIAL) row = add_rows(row, ROW_DAMPER, ALONG + 1, 2, false);
  return (int)(row - rows);
}

// The same axes, turned as little as will point their x along a unit direction.
static Rot aimed(Rot axes, Vec direction) {
  Vec to = rot_undo(axes, direction);
  float across = to.y * to.y + to.z * to.z, cosine_plus_one = to.x > 0 ? 1 + to.x : across / (1 - to.x);
  return angle_compose(axes, to.x < 0 && across < 1e-12F ? (Rot){0, 1, 0, 0}
                                                         : angle_wrap((Rot){0, -to.z, to.y, cosine_plus_one}));
}

void rig_build(Rig *rig, const JointTuning *tuning, const JointEnd *base, const JointEnd *tip, float motor_force) {
  bool is_wheel = tuning->type == TOPPLE_WHEEL_JOINT;
  rig->base = base->body;
  rig->tip = tip->body;
  rig->base_anchor = base->anchor;
  rig->tip_anchor = tip->anchor;
  rig->flags = rig_flags(tuning);
  rig->line_axes = aimed(base->angle, base->axis);
  rig->base_axes = is_wheel ? aimed(base->angle, base->axle) : rig->line_axes;
  rig->tip_axes = angle_compose(tip->angle, rot_relative(base->angle, rig->base_axes));
  if (!(rig->flags & RIG_HOLDS_TWIST)) rig->tip_axes = aimed(rig->tip_axes, is_wheel ? tip->axle : tip->axis);
  rig_set_drive(rig, tuning, motor_force);
  rig->cone = tuning->cone;
  rig->friction = tuning->friction;
  if (!(rig->flags & RIG_SPRING)) rig->swing_impulses[0] = rig->swing_impulses[1] = 0;
  if (!(rig->flags & RIG_CONE)) rig->cone_impulse = 0;
  if (!(rig->flags & RIG_FRICTION)) rig->friction_impulse = vec_all(0);
}

static Twisting present_twisting(const Rig *rig, const BodyState *states) {
  Rot base = angle_product(states[rig->base].rotation, rig->base_axes),
      tip = angle_product(states[rig->tip].rotation, rig->tip_axes);
  return split_turn((Quads){base.x, base.y, base.z, base.w}, (Quads){tip.x, tip.y, tip.z, tip.w}, rig->angle);
}

// A ball joint within limits less than a turn apart has made no whole turn, even if it has been round the pole.
float rig_angle(const Rig *rig, const BodyState *states) {
  float twist = present_twisting(rig, states).twist, middle = 0.5F * rig->low + 0.5F * rig->high;
  if (!rig_limits_ball_twist(rig->flags) || rig->high - rig->low >= 2 * PI_F) return twist;
  return middle + lanes_wrap_angle(twist - middle);
}

float rig_swing(const Rig *rig, const BodyState *states) { return present_twisting(rig, states).swing; }

static Vec first_axis(const BodyState *body, Rot axes) {
  return rot_apply(body->rotation, rot_apply(axes, vec_xyz(1, 0, 0)));
}

float rig_translation(const Rig *rig, const BodyState *states) {
  const BodyState *base = &states[rig->base], *tip = &states[rig->tip];
  Vec arms = vec_sub(rot_apply(tip->rotation, rig->tip_anchor), rot_apply(base->rotation, rig->base_anchor));
  return vec_dot(vec_add(vec_sub(tip->center, base->center), arms), first_axis(base, rig->line_axes));
}

float rig_speed(const Rig *rig, const BodyState *states) {
  const BodyState *base = &states[rig->base], *tip = &states[rig->tip];
  if (!(rig->flags & RIG_ON_LINE) || rig->flags & RIG_MOTOR_TURNS)
    return vec_dot(vec_sub(tip->velocity.angular, base->velocity.angular), first_axis(base, rig->base_axes));
  Vec tip_arm = rot_apply(tip->rotation, rig->tip_anchor),
      base_arm = vec_add(vec_sub(tip->center, base->center), tip_arm);
  Vec relative = vec_sub(vec_add(tip->velocity.linear, spin_cross(tip->velocity.angular, tip_arm)),
                         vec_add(base->velocity.linear, spin_cross(base->velocity.angular, base_arm)));
  return vec_dot(relative, first_axis(base, rig->line_axes));
}
