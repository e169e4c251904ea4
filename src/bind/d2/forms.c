// The plane's shapes, angles and names, as Lua sees them.
#include "bind/world/bind.h"

enum { MAX_CHAIN_POINTS = 1000000 };

const char *form_name(FormKind kind) {
  static const char *const NAMES[FORM_KINDS] = {NULL, "box", "circle", "capsule", "polygon", "segment", "chain"};
  return NAMES[kind];
}

const char *const *joint_type_names(void) {
  static const char *const NAMES[JOINT_TYPES + 1] = {"hinge", "slider", "distance", "rope", "spring",
                                                     "weld",  "wheel",  "target",   NULL};
  return NAMES;
}

const char *const *field_input_names(void) {
  static const char *const NAMES[INPUT_COUNT + 1] = {"x", "y", "vx", "vy", "mass", "angle", "angular_velocity", NULL};
  return NAMES;
}

// The remainder is exact, and so the same everywhere.
Angle read_angle(lua_State *lua, int index, const Where *where) {
  double angle = read_number(lua, index, where);
  return (float)(fabsf((float)angle) <= PI_F ? angle : remainder(angle, 2 * PI));
}

void read_form(const Self *self, int index, const Where *where, Form *form) {
  lua_State *lua = self->lua;
  if (form->kind == FORM_CIRCLE) {
    form->size = read_ball_size(lua, index, where);
  } else if (form->kind == FORM_BOX || form->kind == FORM_CAPSULE) {
    form->size = read_vec(lua, index, where);
    if (!(vec_smallest(form->size) > 0)) fail_expected(lua, where, "a positive width and height", index);
  } else {
    int most = form->kind == FORM_POLYGON ? MAX_POLYGON_POINTS : form->kind == FORM_CHAIN ? MAX_CHAIN_POINTS : 2;
    read_form_points(self, index, where, form,
                     count_points(lua, index, where, form->kind == FORM_POLYGON ? 3 : 2, most));
  }
}

void push_form_size(lua_State *lua, const Form *form) {
  if (form->kind == FORM_CIRCLE) {
    lua_pushnumber(lua, as_written(form->size.x / 2));
  } else {
    push_numbers_as_vec(lua, (double[]){as_written(form->size.x), as_written(form->size.y)}, DIM);
  }
}

void push_form_points(const Self *self, const Form *form) {
  push_points(self->lua, copy_blob(self, &form->points), form->points.size / (int)sizeof(Vec));
}

void topple_open_2d(lua_State *lua) {
  open_worlds(lua);
  lua_setfield(lua, -2, "world");
  open_geometry(lua);
}
