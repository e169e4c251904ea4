// Shapes for a Lua pen to draw.
#include "bind/world/bind.h"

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

static bool is_drawn(const World *world, const Part *part) {
  return part->def.traits.visible && part->shape_count > 0 && body_at(world, part->body)->def.enabled;
}

// By `order`, and then oldest first.
static void sort_for_drawing(World *world, Ranking *order) {
  for (int by_order = 0; by_order < 2; by_order++) {
    for (int32_t i = 0; i < order->count; i++) {
      const Part *part = part_at(world, order->at[i].id);
      order->at[i].key = by_order ? float_rank(part->def.traits.order + 0) : part->serial;
    }
    ranking_sort(&world->memory, order);
  }
}

static void list_drawn_parts(const Self *self, void *context) {
  (void)context;
  World *world = self->world;
  Ranking *order = &world->scratch.ranking;
  order->count = 0;
  for (Id id = 1; id < world->state.parts.count; id++) {
    if (part_at(world, id)->serial && is_drawn(world, part_at(world, id)))
      array_push(&world->memory, *order, (Ranked){0, id});
  }
  sort_for_drawing(world, order);
  for (int32_t i = 0; i < order->count; i++) array_push(&world->memory, world->scratch.targets, order->at[i].id);
}

enum { PEN = 2, DRAWN_PARTS, DRAWN_PART, DRAWN_OPTIONS, DRAWN_OUTLINE };

// The method's first `arguments` are on top of the stack.
static void call_pen(lua_State *lua, const char *method, int arguments) {
  if (lua_getfield(lua, PEN, method) == LUA_TNIL)
    fail(lua, WHERE_AT(NULL, "draw"), "the pen has no method '%s'", method);
  lua_pushvalue(lua, PEN);
  lua_rotate(lua, -arguments - 2, 2);
  lua_pushvalue(lua, DRAWN_OPTIONS);
  lua_call(lua, arguments + 2, 0);
}

static void draw_part(lua_State *lua, const Where *where) {
  Self self = self_of(lua, lua_touserdata(lua, DRAWN_PART), DRAWN_PART, where);
  const Part part = *part_at(self.world, self.id);
  if (part.def.form.kind == FORM_CIRCLE) {
    push_vec(lua, part_to_world(self.world, self.id, vec_all(0)));
    lua_pushnumber(lua, part.def.form.size.x / 2 * fabsf(part.placed.scale.x));
    call_pen(lua, "circle", 2);
    return;
  }
  push_outline(lua, DRAWN_PART, where);
  if (!form_is_line(&part.def.form)) {
    call_pen(lua, "polygon", 1);
    return;
  }
  lua_Integer count = (lua_Integer)lua_rawlen(lua, DRAWN_OUTLINE);
  for (lua_Integer i = 1; i < count + (part.def.finish.loop && count > 2); i++) {
    lua_rawgeti(lua, DRAWN_OUTLINE, i);
    lua_rawgeti(lua, DRAWN_OUTLINE, i % count + 1);
    call_pen(lua, "line", 2);
  }
}

int world_draw(lua_State *lua) {
  Self self = self_world(lua, WHERE_AT(NULL, "draw"));
  if (!lua_istable(lua, PEN) && lua_type(lua, PEN) != LUA_TUSERDATA)
    fail_expected(lua, self.where, "a pen with the methods polygon, circle and line", PEN);
  lua_settop(lua, PEN);
  push_handle_list(&self, WORLD_PARTS, list_drawn_parts, NULL);
  for (lua_Integer i = 1; lua_rawgeti(lua, DRAWN_PARTS, i) == LUA_TUSERDATA; i++, lua_settop(lua, DRAWN_PARTS)) {
    lua_createtable(lua, 0, 1);
    if (!handle_is_alive(lua_touserdata(lua, DRAWN_PART))) continue;
    lua_getfield(lua, DRAWN_PART, "color");
    lua_setfield(lua, DRAWN_OPTIONS, "color");
    draw_part(lua, self.where);
  }
  return 0;
}
