// What the binding learns of space.
#pragma once

INTERNAL ValuePusher push_rotation_value, push_tensor_value;

#define DIM_PART_PROPERTIES                                                                                            \
  AXIS_PROPERTIES("x", "vx", x), AXIS_PROPERTIES("y", "vy", y), AXIS_PROPERTIES("z", "vz", z),                         \
      {"rotation", VALUE_TYPE("rotation", read_angle_value, push_rotation_value), IN_PART(local.angle),                \
       IS_POSE | OUTLIVES_IT, .detail = FIELD_ANGLE},                                                                  \
      {"angular_velocity", VEC_TYPE, IN_STATE(velocity.angular), IS_OF_BODY},                                          \
      FORM_PROPERTY("box", "vector", FORM_BOX), FORM_PROPERTY("sphere", "number", FORM_SPHERE),                        \
      FORM_PROPERTY("capsule", "vector", FORM_CAPSULE), FORM_PROPERTY("cylinder", "vector", FORM_CYLINDER),            \
      FORM_PROPERTY("hull", "points", FORM_HULL), FORM_PROPERTY("mesh", "mesh", FORM_MESH),                            \
      FORM_PROPERTY("heightfield", "heightfield", FORM_HEIGHTFIELD),                                                   \
      {"round", FLOAT_TYPE, IN_PART(finish.round), IS_LENGTH, 0, MAX_SIZE, .detail = FIELD_FINISH}, {                  \
    "inertia_tensor", READ_ONLY("tensor", push_tensor_value), NOWHERE, IS_OF_BODY                                      \
  }

// mesh.c
INTERNAL void read_mesh(const Self *self, int index, const Where *where, Form *form);
INTERNAL void read_heightfield(const Self *self, int index, const Where *where, Form *form);
// Either kind, from a copy of the form's blob.
INTERNAL void push_mesh(lua_State *lua, const Mesh *mesh);

enum {
  BALL_JOINTS = 1 << JOINT_BALL,
  JOINTS_WITH_AXIS = 1 << JOINT_HINGE | 1 << JOINT_SLIDER | 1 << JOINT_WHEEL | BALL_JOINTS
};

// joints.c. Each is given a whole JointDef.
INTERNAL ValueReader read_axle_value, read_cone_value;
INTERNAL ValuePusher push_axle_value, push_cone_value, push_swing_value;

#define DIM_JOINT_PROPERTIES                                                                                           \
  {"axle", VALUE_TYPE("vector", read_axle_value, push_axle_value), HOME_JOINT, .flags = IS_IN_FRAMES,                  \
   .detail = 1 << JOINT_WHEEL},                                                                                        \
      {"cone", VALUE_TYPE("number", read_cone_value, push_cone_value), HOME_JOINT, .high = PI_F,                       \
       .detail = BALL_JOINTS},                                                                                         \
      OF_THE_JOINT("twist", JOINT_VALUE("range"), BALL_JOINTS, OF_LIMITS),                                             \
      {"friction", FLOAT_TYPE, IN_JOINT(tuning.friction), .high = 1e30, .detail = BALL_JOINTS},                        \
      {"swing", READ_ONLY("number", push_swing_value), HOME_JOINT, .detail = BALL_JOINTS},

#define ANGLE_NAME "rotation"
#define AXLE_NAME "axle"
#define SPIN_TYPE_NAME "vector"

static inline Spin read_spin_argument(lua_State *lua, int *index, const Where *where) {
  return read_vec_argument(lua, index, where);
}
static inline void push_angle(lua_State *lua, Angle angle) {
  push_numbers_as_quat(lua, (double[]){angle.x, angle.y, angle.z, angle.w});
}
static inline void push_spin(lua_State *lua, Spin spin) { push_vec(lua, spin); }
static inline void push_inertia(lua_State *lua, Inertia inertia) {
  push_vec(lua, vec_xyz(inertia.xx, inertia.yy, inertia.zz));
}

static inline int push_pose(lua_State *lua, Vec origin, Angle angle) {
  const float numbers[] = {origin.x, origin.y, origin.z, angle.x, angle.y, angle.z, angle.w};
  for (int i = 0; i < DIM + ANGLE_SIZE; i++) lua_pushnumber(lua, numbers[i]);
  return DIM + ANGLE_SIZE;
}
