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

void read_angle_value(const Self *self, const Property *property, int index, const Where *where, void *to) {
  (void)property;
  *(Angle *)to = read_angle(self->lua, index, where);
}

static void read_form_points(const Self *self, int index, const Where *where, Form *form) {
  int most = form->kind == FORM_POLYGON ? MAX_POLYGON_POINTS : form->kind == FORM_CHAIN ? MAX_CHAIN_POINTS : 2;
  int count = count_points(self->lua, index, where, form->kind == FORM_POLYGON ? 3 : 2, most);
  form->points = draft_blob(self, NULL, (size_t)count * sizeof(Vec));
  Vec *points = blob_data(&self->world->state.heap, form->points);
  read_points(self->lua, index, where, points, count);
  Box bounds = polygon_bounds(points, count);
  check_point(self, bounds.min, where);
  check_point(self, bounds.max, where);
  form->size = box_size(bounds);
}

void read_form_value(const Self *self, const Property *property, int index, const Where *where, void *to) {
  lua_State *lua = self->lua;
  Form *form = to;
  FormKind kind = (FormKind)property->which;
  if (lua_isnil(lua, index)) {
    if (form->kind == kind) *form = (Form){0};
    return;
  }
  *form = (Form){.kind = kind};
  if (kind == FORM_CIRCLE) {
    form->size = vec_all(2 * (float)fmin(read_number(lua, index, where), 1e30));
    if (!(form->size.x > 0)) fail_expected(lua, where, "a positive radius", index);
  } else if (kind == FORM_BOX || kind == FORM_CAPSULE) {
    form->size = read_vec(lua, index, where);
    if (!(vec_smallest(form->size) > 0)) fail_expected(lua, where, "a positive width and height", index);
  } else {
    read_form_points(self, index, where, form);
  }
}

void push_form_size(lua_State *lua, const Form *form) {
  if (form->kind == FORM_CIRCLE) {
    lua_pushnumber(lua, as_written(form->size.x / 2));
  } else {
    push_numbers_as_vec(lua, (double[]){as_written(form->size.x), as_written(form->size.y)}, DIM);
  }
}

void push_form_value(const Self *self, const Property *property, const void *from) {
  Form form = *(const Form *)from;
  if (form.kind != (FormKind)property->which) {
    lua_pushnil(self->lua);
  } else if (form.points.size == 0) {
    push_form_size(self->lua, &form);
  } else {
    push_points(self->lua, copy_blob(self, &form.points), form.points.size / (int)sizeof(Vec));
  }
}

void topple_open_2d(lua_State *lua) {
  open_worlds(lua);
  lua_setfield(lua, -2, "world");
  open_geometry(lua);
}
