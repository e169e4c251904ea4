// The solver's memory as a Lua string, for lua/topple/save/. A world that refuses one must be closed.
#include "bind/world/bind.h"
#include "sim/codec.h"

int write_memory(lua_State *lua) {
  World *world = self_world(lua, NULL).world;
  Codec codec = {.world = world};
  world->scratch.coded.count = 0;
  code_engine(&codec);
  code_slots(&codec);
  code_memory(&codec);
  lua_pushlstring(lua, (const char *)world->scratch.coded.at, (size_t)world->scratch.coded.count);
  return 1;
}

static void refuse_memory(void *lua, const char *what) {
  close_now(lua_touserdata(lua, 1));
  fail(lua, NULL, "it is damaged: the check of %s fails", what);
}

// The bytes are at index 2.
static Codec begin_reading(lua_State *lua, lua_Integer skipped) {
  size_t size;
  const uint8_t *bytes = (const uint8_t *)luaL_checklstring(lua, 2, &size);
  luaL_argcheck(lua, (lua_Unsigned)skipped <= size, 3, "past the end");
  return (Codec){self_world(lua, NULL).world, true, bytes + skipped, bytes + size, refuse_memory, lua};
}

int read_slots(lua_State *lua) {
  Codec codec = begin_reading(lua, 0);
  const uint8_t *first = codec.next;
  if (!code_engine(&codec)) return 0;
  code_slots(&codec);
  reserve_handles(lua, WORLD_PARTS, codec.world->state.parts.count);
  lua_pushinteger(lua, codec.next - first);
  return 1;
}

static void list_removed_parts(const Self *self, void *context) {
  (void)context;
  State *state = &self->world->state;
  if (!self->world->is_stepping && state->hook_counts[EVENT_EXIT] == 0 && state->saved_hooks.all.count == 0) return;
  FOR_ITEMS(id, state->removed_parts) array_push(&self->world->memory, self->world->scratch.targets, *id);
}

int list_lingering(lua_State *lua) {
  Self self = self_world(lua, NULL);
  push_handle_list(&self, WORLD_PARTS, list_removed_parts, NULL);
  // A world that was loaded without their handles has false in their place.
  for (lua_Integer i = 1; lua_rawgeti(lua, -1, i) == LUA_TUSERDATA; i++) lua_pop(lua, 1);
  if (lua_isnil(lua, -1)) {
    lua_pop(lua, 1);
  } else {
    lua_newtable(lua);
  }
  return 1;
}

// Returns whether the list at index 4 has a handle for each.
static bool enter_lingering(lua_State *lua, const Ids *removed) {
  luaL_checktype(lua, 4, LUA_TTABLE);
  new_edition(lua_touserdata(lua, 1));
  push_world_value(lua, WORLD_PARTS);
  for (int32_t i = 0; i < removed->count; i++) {
    lua_rawgeti(lua, 4, i + 1);
    Handle *handle = as_kind(lua, -1, part_kind());
    if (!handle || handle_is_alive(handle)) return false;
    lua_rawseti(lua, -2, removed->at[i]);
  }
  return true;
}

int read_memory(lua_State *lua) {
  Codec codec = begin_reading(lua, luaL_checkinteger(lua, 3));
  codec.has_removed_handles = enter_lingering(lua, &codec.world->state.removed_parts);
  code_memory(&codec);
  Self self = self_world(lua, NULL);
  drop_ended_handles(&self);
  report_memory(&self);
  return 0;
}

int get_fingerprint(lua_State *lua) {
  lua_pushinteger(lua, (lua_Integer)world_fingerprint(self_world(lua, NULL).world));
  return 1;
}

int warm_up(lua_State *lua) {
  Self self = self_world(lua, NULL);
  Ids *resting = &self.owner->force_targets;
  resting->count = 0;
  if (self.world->state.steps == 0) return 0; // it has no contacts or impulses to lose
  for (lua_pushnil(lua); lua_next(lua, 3); lua_pop(lua, 1)) {
    Body *body = body_at(self.world, part_at(self.world, read_part(&self, -2, NULL))->body);
    double multiple = lua_tonumber(lua, -1);
    while (body->effort_level < EFFORT_LEVELS - 1 && effort_multiple(body->effort_level) < multiple)
      body->effort_level++;
  }
  for (lua_Integer i = 1; lua_rawgeti(lua, 2, i) != LUA_TNIL; i++, lua_pop(lua, 1)) {
    Id body = part_at(self.world, read_part(&self, -1, NULL))->body;
    array_push(&self.world->memory, *resting, body);
  }
  self.world->crew = shared_crew(lua);
  world_warm_up(self.world, resting, lua_toboolean(lua, 4));
  drop_ended_handles(&self);
  report_memory(&self);
  return 0;
}

int get_bearing(lua_State *lua) {
  Self self = self_body(lua, NULL);
  const Body *body = body_at(self.world, self.body);
  bool is_asleep = body->def.type == BODY_DYNAMIC && body->def.enabled && !body_is_active(self.world, self.body);
  bool is_held = body->joints;
  for (Id shape = body->shapes.first; shape && is_asleep; shape = shape_at(self.world, shape)->in_body.next) {
    FOR_CONTACTS_OF_SHAPE(edge, self.world, shape) {
      const Contact *contact = contact_at(self.world, edge_owner(edge));
      is_held |= contact_is(contact, MANIFOLD_TOUCHING) && !contact_is(contact, CONTACT_WATCH);
    }
  }
  lua_pushboolean(lua, is_asleep && is_held);
  lua_pushinteger(lua, effort_multiple(body->effort_level));
  return 2;
}
