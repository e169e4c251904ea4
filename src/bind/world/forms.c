// Shapes, as far as they are alike in every dimension.
#include "bind/world/bind.h"

void read_angle_value(const Self *self, const Property *property, int index, const Where *where, void *to) {
  (void)property;
  *(Angle *)to = read_angle(self->lua, index, where);
}

Vec read_ball_size(lua_State *lua, int index, const Where *where) {
  float radius = (float)fmin(read_number(lua, index, where), 1e30);
  if (!(radius > 0)) fail_expected(lua, where, "a positive radius", index);
  return vec_all(2 * radius);
}

void read_form_points(const Self *self, int index, const Where *where, Form *form, int count) {
  size_t size = (size_t)count * sizeof(Vec);
  form->points = form_is_mesh(form, true) ? draft_shared_blob(self, size) : draft_blob(self, NULL, size);
  Vec *points = blob_data(&self->world->state.heap, form->points);
  read_points(self->lua, index, where, points, count);
  Box bounds = box_at(points[0]);
  for (int i = 1; i < count; i++) bounds = (Box){vec_min(bounds.min, points[i]), vec_max(bounds.max, points[i])};
  check_point(self, bounds.min, where);
  check_point(self, bounds.max, where);
  form->size = box_size(bounds);
}

void read_form_value(const Self *self, const Property *property, int index, const Where *where, void *to) {
  Form *form = to;
  FormKind kind = (FormKind)property->which;
  if (!lua_isnil(self->lua, index)) {
    *form = (Form){.kind = kind};
    read_form(self, index, where, form);
  } else if (form->kind == kind) {
    *form = (Form){0};
  }
}

void push_form_value(const Self *self, const Property *property, const void *from) {
  Form form = *(const Form *)from;
  if (form.kind != (FormKind)property->which) {
    lua_pushnil(self->lua);
  } else if (form.points.size == 0) {
    push_form_size(self->lua, &form);
  } else {
    push_form_points(self, &form);
  }
}

void check_scenery(const Self *self, const Form *form, BodyType type, const Where *where) {
  if (form_is_scenery(form) && (type == BODY_DYNAMIC || type == BODY_MOVER))
    fail(self->lua, where, "a %s is only for a static or kinematic body, and not for a %s", form_name(form->kind),
         type == BODY_MOVER ? "mover" : "dynamic one");
}

void check_scenery_under(const Self *self, Id top, BodyType type, const Where *where) {
  FOR_PARTS_UNDER(id, self->world, top) check_scenery(self, &part_at(self->world, id)->def.form, type, where);
}
