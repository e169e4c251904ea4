// What is drawn of a world and in what order, and world:draw, which hands it to a pen that is written in Lua.
#include "bind/world/pen.h"

void rank_parts_for_drawing(World *world, bool with_invisible) {
  Ranking *order = &world->scratch.ranking;
  order->count = 0;
  for (Id id = 1; id < world->state.parts.count; id++) {
    const Part *part = part_at(world, id);
    if (!part->serial || part->shape_count == 0 || !body_at(world, part->body)->def.enabled) continue;
    if (part->def.traits.visible || with_invisible) array_push(&world->memory, *order, (Ranked){part->public_id, id});
  }
  ranking_sort(&world->memory, order);
  for (int32_t i = 0; i < order->count; i++)
    order->at[i].key = float_rank(part_at(world, order->at[i].id)->def.traits.order + 0);
  ranking_sort(&world->memory, order);
}

void show_contact(World *world, Id id, HostContactVisitor *visit, void *context) {
  const Contact *contact = contact_at(world, id);
  const Manifold *manifold = &contact->manifold;
  const Shape *a = contact_shape(world, contact, 0), *b = contact_shape(world, contact, 1);
  if (!contact_is(contact, MANIFOLD_TOUCHING) || (a->flags | b->flags) & SHAPE_SENSOR) return;
  float size = 2 * min_of(a->hull.outer + a->hull.radius, b->hull.outer + b->hull.radius);
  if (contact_is(contact, CONTACT_WATCH | MANIFOLD_EMPTY) || manifold_is_expired(manifold)) {
    Gap gap = shapes_gap(world, a, b);
    if (gap.distance <= metres(world, NEAR)) visit(context, gap.point.raw, gap.normal.raw, size);
    return;
  }
  Pose pose = body_pose_at(state_at(world, manifold->body_a), 1);
  Touch touch = manifold_read(manifold, pose, body_pose_at(state_at(world, manifold->body_b), 1));
  // Away from what cannot move, so that the ground's normals all point out of it.
  Vec normal = state_at(world, manifold->body_b)->inverse_mass == 0 ? vec_neg(touch.normal) : touch.normal;
  for (int i = 0; i < touch.count; i++) {
    Vec point = vec_add(pose.center, touch.points[i].arm_a);
    if (touch.points[i].gap <= metres(world, NEAR)) visit(context, point.raw, normal.raw, size);
  }
}

static void list_drawn_parts(const Self *self, void *context) {
  (void)context;
  World *world = self->world;
  rank_parts_for_drawing(world, false);
  for (int32_t i = 0; i < world->scratch.ranking.count; i++)
    array_push(&world->memory, world->scratch.targets, world->scratch.ranking.at[i].id);
}

enum { PEN = 2, DRAWN_PARTS, DRAWN_PART, DRAWN_OPTIONS };

void call_pen(lua_State *lua, const char *method, int arguments) {
  if (lua_getfield(lua, PEN, method) == LUA_TNIL)
    fail(lua, WHERE_AT(NULL, "draw"), "the pen has no method '%s'", method);
  lua_pushvalue(lua, PEN);
  lua_rotate(lua, -arguments - 2, 2);
  lua_pushvalue(lua, DRAWN_OPTIONS);
  lua_call(lua, arguments + 2, 0);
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
    draw_part(lua, DRAWN_PART, self.where);
  }
  return 0;
}
