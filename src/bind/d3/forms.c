// The shapes, rotations and names of space, as Lua sees them.
#include "bind/world/bind.h"

const char *form_name(FormKind kind) {
  static const char *const NAMES[FORM_KINDS] = {NULL,       "box",  "sphere", "capsule",
                                                "cylinder", "hull", "mesh",   "heightfield"};
  return NAMES[kind];
}

const char *const *joint_type_names(void) {
  static const char *const NAMES[JOINT_TYPES + 1] = {"hinge", "slider", "distance", "rope", "spring",
                                                     "weld",  "wheel",  "target",   "ball", NULL};
  return NAMES;
}

const char *const *field_input_names(void) {
  static const char *const NAMES[INPUT_COUNT + 3] = {"x",  "y",  "z",  "vx", "vy", "vz", "mass",     "qx",
                                                     "qy", "qz", "qw", "wx", "wy", "wz", "rotation", "angular_velocity",
                                                     NULL};
  return NAMES;
}

Angle read_angle(lua_State *lua, int index, const Where *where) {
  double q[4];
  read_quat(lua, index, where, q);
  return angle_wrap((Angle){(float)q[0], (float)q[1], (float)q[2], (float)q[3]});
}

void push_rotation_value(const Self *self, const Property *property, const void *from) {
  (void)property;
  push_angle(self->lua, *(const Angle *)from);
}

void push_tensor_value(const Self *self, const Property *property, const void *from) {
  (void)property, (void)from;
  Inertia of = body_at(self->world, self->body)->inertia;
  const float rows[DIM][DIM] = {{of.xx, of.xy, of.xz}, {of.xy, of.yy, of.yz}, {of.xz, of.yz, of.zz}};
  lua_createtable(self->lua, DIM, 0);
  for (int row = 0; row < DIM; row++) {
    lua_createtable(self->lua, DIM, 0);
    for (int column = 0; column < DIM; column++) {
      lua_pushnumber(self->lua, rows[row][column] + 0);
      lua_rawseti(self->lua, -2, column + 1);
    }
    lua_rawseti(self->lua, -2, row + 1);
  }
}

static Vec read_upright_size(lua_State *lua, int index, const Where *where, FormKind kind) {
  double size[2];
  read_numbers(lua, index, where, size, 2);
  Vec box = vec_xyz((float)size[0], (float)size[1], (float)size[0]);
  if (!(vec_smallest(box) > 0)) fail_expected(lua, where, "a positive width and height", index);
  if (kind == FORM_CAPSULE && box.x > box.y)
    fail_expected(lua, where, "a height of at least the width (it stands along y, so turn it to lay it down)", index);
  return box;
}

void read_form(const Self *self, int index, const Where *where, Form *form) {
  lua_State *lua = self->lua;
  switch (form->kind) {
  case FORM_BOX:
    form->size = read_vec(lua, index, where);
    if (!(vec_smallest(form->size) > 0)) fail_expected(lua, where, "a positive width, height and depth", index);
    break;
  case FORM_SPHERE: form->size = read_ball_size(lua, index, where); break;
  case FORM_HULL:
    read_form_points(self, index, where, form, count_points(lua, index, where, 4, MAX_GIVEN_HULL_POINTS));
    break;
  case FORM_MESH: read_mesh(self, index, where, form); break;
  case FORM_HEIGHTFIELD: read_heightfield(self, index, where, form); break;
  default: form->size = read_upright_size(lua, index, where, form->kind);
  }
}

void push_form_size(lua_State *lua, const Form *form) {
  const double size[DIM] = {as_written(form->size.x), as_written(form->size.y), as_written(form->size.z)};
  if (form->kind == FORM_SPHERE) {
    lua_pushnumber(lua, as_written(form->size.x / 2));
  } else {
    push_numbers_as_vec(lua, size, form->kind == FORM_CAPSULE || form->kind == FORM_CYLINDER ? 2 : DIM);
  }
}

void push_form_points(const Self *self, const Form *form) {
  const void *points = copy_blob(self, &form->points);
  if (form_is_scenery(form)) {
    push_mesh(self->lua, points);
  } else {
    push_points(self->lua, points, form->points.size / (int)sizeof(Vec));
  }
}

void topple_open_3d(lua_State *lua) {
  open_worlds(lua);
  lua_setfield(lua, -2, "world3d");
}
