// What the binding learns of the plane.
#pragma once

#define DIM_PART_PROPERTIES                                                                                            \
  AXIS_PROPERTIES("x", "vx", x), AXIS_PROPERTIES("y", "vy", y),                                                        \
      {"angle", VALUE_TYPE("number", read_angle_value, push_float_value), IN_PART(local.angle),                        \
       IS_POSE | IS_MEASURED | OUTLIVES_IT, .detail = FIELD_ANGLE},                                                    \
      {"angular_velocity", FLOAT_TYPE, IN_STATE(velocity.angular), IS_OF_BODY | IS_MEASURED, ANY_NUMBER},              \
      FORM_PROPERTY("box", "vector", FORM_BOX), FORM_PROPERTY("circle", "number", FORM_CIRCLE),                        \
      FORM_PROPERTY("capsule", "vector", FORM_CAPSULE), FORM_PROPERTY("polygon", "points", FORM_POLYGON),              \
      FORM_PROPERTY("segment", "points", FORM_SEGMENT), FORM_PROPERTY("chain", "points", FORM_CHAIN),                  \
      {"round", FLOAT_TYPE, IN_PART(finish.round), IS_LENGTH, 0, MAX_SIZE, .detail = FIELD_FINISH}, {                  \
    "loop", BOOLEAN_TYPE, IN_PART(finish.loop), .detail = FIELD_FINISH                                                 \
  }

#define DIM_JOINT_PROPERTIES

#define ANGLE_NAME "angle"
#define AXLE_NAME NULL
#define SPIN_TYPE_NAME "number"

enum { JOINTS_WITH_AXIS = 1 << JOINT_SLIDER | 1 << JOINT_WHEEL, BALL_JOINTS = 0 };

static inline Spin read_spin_argument(lua_State *lua, int *index, const Where *where) {
  return (float)read_number(lua, (*index)++, where);
}
static inline void push_angle(lua_State *lua, Angle angle) { lua_pushnumber(lua, angle); }
static inline void push_spin(lua_State *lua, Spin spin) { lua_pushnumber(lua, spin); }
static inline void push_inertia(lua_State *lua, Inertia inertia) { lua_pushnumber(lua, inertia); }

static inline int push_pose(lua_State *lua, Vec origin, Angle angle) {
  lua_pushnumber(lua, origin.x);
  lua_pushnumber(lua, origin.y);
  lua_pushnumber(lua, angle);
  return 3;
}

// Adds `geometry` to the module, which is on top of the stack.
INTERNAL void open_geometry(lua_State *lua);
