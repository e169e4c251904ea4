// Outlines for Lua: part:vertices, and world:draw, which hands them to a pen.
#include "binding/look.h"
#include "binding/world/methods.h"

// The pen's stack: the world, and then these.
enum { PEN = 2, DRAWN_PARTS, DRAWN_PART, DRAWN_OPTIONS };

// Gives a copy of a part's outline in the world, which is on the stack. Returns false if the part has gone.
static bool stash_outline(const Self *self, ToppleId part, ToppleGeometry *outline) {
  for (int top = lua_gettop(self->lua); topple_kind(enter_world(self->lua, self->owner), part) != TOPPLE_NOTHING;
       lua_settop(self->lua, top)) {
    check(self, topple_part_outline(world_of(self), part, true, outline));
    size_t faces = (size_t)outline->face_count, corners = faces ? (size_t)outline->ends[faces - 1] : 0;
    if ((outline->points.at = stash(self, outline->points.at, (size_t)outline->points.count * sizeof(ToppleVec))) &&
        stash_holes(self, &outline->holes) &&
        (faces == 0 || ((outline->corners = stash(self, outline->corners, corners * sizeof(int32_t))) &&
                        (outline->ends = stash(self, outline->ends, faces * sizeof(int32_t))))))
      return true;
  }
  return false;
}

int part_vertices(lua_State *lua) {
  const Where *where = WHERE_AT(NULL, "part:vertices");
  for (ToppleGeometry outline;;) {
    Self self = self_part(lua, where);
    if (stash_outline(&self, self.id, &outline)) return push_outline(lua, outline.points, outline.holes), 1;
  }
}

int part_faces(lua_State *lua) {
  ToppleGeometry surface;
  for (bool is_copied = false; !is_copied;) {
    Self self = self_part(lua, NULL);
    is_copied = stash_outline(&self, self.id, &surface);
  }
  lua_createtable(lua, surface.face_count, 0);
  for (int32_t face = 0; face < surface.face_count; face++) {
    push_face(lua, &surface, face);
    lua_rawseti(lua, -2, face + 1);
  }
  return 1;
}

// The method's first `arguments` are on top of the stack.
static void call_pen(lua_State *lua, const char *method, int arguments) {
  if (lua_getfield(lua, PEN, method) == LUA_TNIL)
    fail(lua, WHERE_AT(NULL, "draw"), "the pen has no method '%s'", method);
  lua_pushvalue(lua, PEN);
  lua_rotate(lua, -arguments - 2, 2);
  lua_pushvalue(lua, DRAWN_OPTIONS);
  lua_call(lua, arguments + 2, 0);
}

// Its scale is even, and is the product of its own and those above it.
static void draw_ball(const Self *self, ToppleId part, float radius) {
  float scale = 1;
  for (ToppleId id = part; id.slot; id = get_field(self, id, TOPPLE_PART_PARENT).id)
    scale *= get_field(self, id, TOPPLE_PART_SCALE).vec.x;
  push_vec(self->lua, get_field(self, part, TOPPLE_PART_WORLD_POSITION).vec);
  lua_pushnumber(self->lua, radius * fabsf(scale));
  call_pen(self->lua, "circle", 2);
}

#if TOPPLE_DIMENSIONS == 2
static void draw_part(const Self *self, ToppleId part) {
  lua_State *lua = self->lua;
  ToppleShapeDef shape = get_field(self, part, TOPPLE_PART_SHAPE).shape;
  bool is_loop = get_field(self, part, TOPPLE_PART_LOOP).flag;
  bool is_thick = get_field(self, part, TOPPLE_PART_ROUND).number > 0;
  ToppleGeometry outline;
  if (shape.type == TOPPLE_CIRCLE_SHAPE) draw_ball(self, part, shape.radius);
  if (shape.type == TOPPLE_CIRCLE_SHAPE || !stash_outline(self, part, &outline)) return;
  if (is_thick || (shape.type != TOPPLE_SEGMENT_SHAPE && shape.type != TOPPLE_CHAIN_SHAPE)) {
    push_outline(lua, outline.points, outline.holes);
    call_pen(lua, "polygon", 1);
    return;
  }
  int32_t count = outline.points.count;
  for (int32_t i = 1; i < count + (is_loop && count > 2); i++) {
    push_vec(lua, outline.points.at[i - 1]);
    push_vec(lua, outline.points.at[i % count]);
    call_pen(lua, "line", 2);
  }
}
#else
static void draw_part(const Self *self, ToppleId part) {
  lua_State *lua = self->lua;
  ToppleShapeDef shape = get_field(self, part, TOPPLE_PART_SHAPE).shape;
  ToppleGeometry surface;
  if (shape.type == TOPPLE_SPHERE_SHAPE) draw_ball(self, part, shape.radius);
  if (shape.type == TOPPLE_SPHERE_SHAPE || !stash_outline(self, part, &surface)) return;
  for (int32_t face = 0; face < surface.face_count; face++) {
    push_face(lua, &surface, face);
    call_pen(lua, "polygon", 1);
  }
}
#endif

// Fills the list on top of the stack with the visible parts that have shapes, in the order of drawing.
static void list_drawn_parts(const Self *self) {
  Owner *owner = self->owner;
  ToppleShapes shapes;
  check(self, topple_world_shapes(enter_world(self->lua, owner), NULL, 1, &shapes));
  owner->ranking.count = 0;
  for (const ToppleShape *shape = shapes.at; shapes.count > 0 && shape < shapes.at + shapes.count; shape++) {
    if (shape->tags[HIDDEN_TAG]) continue;
    array_push(&owner->memory, owner->ranking,
               (Ranked){drawing_rank(order_in_tag(shape->tags[ORDER_TAG]), shape->part_id), shape->part.slot});
  }
  ranking_sort(&owner->memory, &owner->ranking);
  for (int32_t i = 0, length = 0; i < owner->ranking.count; i++) {
    if (i > 0 && owner->ranking.at[i].id == owner->ranking.at[i - 1].id) continue;
    push_handle(self->lua, WORLD_PARTS, owner->ranking.at[i].id);
    lua_rawseti(self->lua, -2, ++length);
  }
}

// Each drop is a circle.
static void draw_liquid(const Self *self) {
  lua_State *lua = self->lua;
  Handle *liquid = lua_touserdata(lua, DRAWN_PART);
  for (int32_t i = 0; handle_is_alive(liquid); i++) {
    enter_world(lua, self->owner);
    if (get_field(self, liquid->id, TOPPLE_LIQUID_TAG_0 + HIDDEN_TAG).bytes.size > 0 ||
        i >= get_field(self, liquid->id, TOPPLE_LIQUID_DROPS).integer)
      return;
    ToppleVec position;
    check(self, topple_liquid_read(world_of(self), liquid->id, i, 1, 1, &position, NULL));
    float radius = get_field(self, liquid->id, TOPPLE_LIQUID_SPACING).number / 2;
    push_vec(lua, position);
    lua_pushnumber(lua, radius);
    call_pen(lua, "circle", 2);
  }
}

int world_draw(lua_State *lua) {
  Self self = self_world(lua, WHERE_AT(NULL, "draw"));
  if (!lua_istable(lua, PEN) && lua_type(lua, PEN) != LUA_TUSERDATA)
    fail_expected(lua, self.where, "a pen with the methods polygon, circle and line", PEN);
  lua_settop(lua, PEN);
  lua_newtable(lua);
  list_drawn_parts(&self);
  append_handles(lua, WORLD_LIQUIDS, get_field(&self, TOPPLE_NO_ID, TOPPLE_WORLD_LIQUIDS).ids);
  for (lua_Integer i = 1; lua_rawgeti(lua, DRAWN_PARTS, i) == LUA_TUSERDATA; i++, lua_settop(lua, DRAWN_PARTS)) {
    Handle *part = lua_touserdata(lua, DRAWN_PART);
    lua_createtable(lua, 0, 1);
    if (!handle_is_alive(part)) continue;
    lua_getfield(lua, DRAWN_PART, "color");
    lua_setfield(lua, DRAWN_OPTIONS, "color");
    if (part->object.kind == liquid_kind()) draw_liquid(&self);
    else if (handle_is_alive(part)) enter_world(lua, self.owner), draw_part(&self, part->id);
  }
  return 0;
}
