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

int read_memory(lua_State *lua) {
  Codec codec = begin_reading(lua, luaL_checkinteger(lua, 3));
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
  for (lua_Integer i = 1; lua_rawgeti(lua, 2, i) != LUA_TNIL; i++, lua_pop(lua, 1)) {
    Id body = part_at(self.world, read_part(&self, -1, NULL))->body;
    array_push(&self.world->memory, *resting, body);
  }
  self.world->crew = shared_crew(lua);
  world_warm_up(self.world, resting);
  drop_ended_handles(&self);
  report_memory(&self);
  return 0;
}

// Whether a contact or a joint may be holding the body up.
int is_supported(lua_State *lua) {
  Self self = self_body(lua, NULL);
  bool is_held = body_at(self.world, self.body)->joints;
  FOR_SHAPES_OF_BODY(shape, self.world, self.body) {
    FOR_CONTACTS_OF_SHAPE(edge, self.world, shape) {
      const Contact *contact = contact_at(self.world, edge_owner(edge));
      is_held |= contact_is(contact, MANIFOLD_TOUCHING) && !contact_is(contact, CONTACT_WATCH);
    }
  }
  lua_pushboolean(lua, is_held);
  return 1;
}
