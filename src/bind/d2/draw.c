// Shapes for a Lua pen to draw.
#include "bind/world/pen.h"

// Pushes the outline of the part whose handle is at `index`.
static void push_outline(lua_State *lua, int index, const Where *where) {
  const Vec *points = NULL;
  int count = 0;
  while (!points) {
    Self self = self_of(lua, lua_touserdata(lua, index), index, where);
    const Part *part = part_at(self.world, self.id);
    Points *outline = &self.world->workshop.outline;
    form_outline(&self.world->workshop, &self.world->state.heap, &part->def.form, part->def.finish);
    count = outline->count;
    for (int i = 0; i < count; i++) outline->at[i] = part_to_world(self.world, self.id, outline->at[i]);
    if (!form_is_line(&part->def.form) && part->placed.scale.x * part->placed.scale.y < 0)
      polygon_reverse(outline->at, count);
    points = stash(&self, &outline->raw, sizeof(Vec), 0);
  }
  push_points(lua, points, count);
  lua_replace(lua, -3);
  lua_pop(lua, 1);
}

int part_vertices(lua_State *lua) {
  const Where *where = WHERE_AT(NULL, "part:vertices");
  self_part(lua, where);
  push_outline(lua, 1, where);
  return 1;
}

void draw_part(lua_State *lua, int index, const Where *where) {
  Self self = self_of(lua, lua_touserdata(lua, index), index, where);
  const Part part = *part_at(self.world, self.id);
  if (part.def.form.kind == FORM_CIRCLE) {
    push_vec(lua, part_to_world(self.world, self.id, vec_all(0)));
    lua_pushnumber(lua, part.def.form.size.x / 2 * fabsf(part.placed.scale.x));
    call_pen(lua, "circle", 2);
    return;
  }
  push_outline(lua, index, where);
  if (!form_is_line(&part.def.form)) {
    call_pen(lua, "polygon", 1);
    return;
  }
  int outline = lua_gettop(lua);
  lua_Integer count = (lua_Integer)lua_rawlen(lua, outline);
  for (lua_Integer i = 1; i < count + (part.def.finish.loop && count > 2); i++) {
    lua_rawgeti(lua, outline, i);
    lua_rawgeti(lua, outline, i % count + 1);
    call_pen(lua, "line", 2);
  }
}
