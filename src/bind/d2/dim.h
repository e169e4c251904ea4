// What the binding learns of the plane.
#pragma once

INTERNAL ValueReader read_form_value, read_angle_value;
INTERNAL ValuePusher push_form_value;

#define AXIS_PROPERTIES(position_name, velocity_name, axis)                                                            \
  {position_name,                                                                                                      \
   FLOAT_TYPE,                                                                                                         \
   IN_PART(local.position.axis),                                                                                       \
   IS_POSE | IS_LENGTH | IS_MEASURED | OUTLIVES_IT | IS_ALIAS,                                                         \
   -MAX_COORDINATE,                                                                                                    \
   MAX_COORDINATE,                                                                                                     \
   .detail = FIELD_POSITION},                                                                                          \
  {                                                                                                                    \
    velocity_name, FLOAT_TYPE, IN_STATE(velocity.linear.axis), IS_OF_BODY | IS_MEASURED | IS_ALIAS, ANY_NUMBER         \
  }

#define FORM_PROPERTY(name, type, kind)                                                                                \
  { name, VALUE_TYPE(type, read_form_value, push_form_value), IN_PART(form), .detail = FIELD_FORM, .which = kind }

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

#define ANGLE_NAME "angle"
#define SPIN_TYPE_NAME "number"

enum { JOINTS_WITH_AXIS = 1 << JOINT_SLIDER | 1 << JOINT_WHEEL };

// NULL for no shape.
INTERNAL const char *form_name(FormKind kind);
// A circle's radius, or the size of the box that holds any other form.
INTERNAL void push_form_size(lua_State *lua, const Form *form);
// Each ends with NULL. The second is in the order of the engine's inputs.
INTERNAL const char *const *joint_type_names(void);
INTERNAL const char *const *field_input_names(void);

INTERNAL Angle read_angle(lua_State *lua, int index, const Where *where);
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

INTERNAL int part_vertices(lua_State *lua);
INTERNAL int world_draw(lua_State *lua);
// Adds `geometry` to the module, which is on top of the stack.
INTERNAL void open_geometry(lua_State *lua);
