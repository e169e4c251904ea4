// What each dimension supplies to the binding: its shapes, its names, and how its angles and spins cross to Lua.
// Its dim.h adds the properties that only it has, and what is best inlined.
#pragma once

// forms.c, here: the parts of that work which both dimensions share.

INTERNAL ValueReader read_form_value, read_angle_value;
INTERNAL ValuePusher push_form_value;
INTERNAL Vec read_ball_size(lua_State *lua, int index, const Where *where);
// Gives the form its size, and a blob that has `spare` bytes after the points.
INTERNAL void read_form_points(const Self *self, int index, const Where *where, Form *form, int count);
// Each fails unless a body of that type can have the form, or the forms of a part and all under it.
INTERNAL void check_scenery(const Self *self, const Form *form, BodyType type, const Where *where);
INTERNAL void check_scenery_under(const Self *self, Id top, BodyType type, const Where *where);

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

// The dimension's forms.c

// NULL for no shape.
INTERNAL const char *form_name(FormKind kind);
// The form has its kind already.
INTERNAL void read_form(const Self *self, int index, const Where *where, Form *form);
// A ball's radius, or the size of the box that holds any other form.
INTERNAL void push_form_size(lua_State *lua, const Form *form);
// For a form that is made of points.
INTERNAL void push_form_points(const Self *self, const Form *form);
INTERNAL Angle read_angle(lua_State *lua, int index, const Where *where);

// Each ends with NULL. The second is in the order of the engine's inputs, and may go on to name the whole angle
// and the whole spin.
INTERNAL const char *const *joint_type_names(void);
INTERNAL const char *const *field_input_names(void);

// The dimension's draw.c

INTERNAL int part_vertices(lua_State *lua);
INTERNAL int world_draw(lua_State *lua);

#include BIND_DIM_HEADER
