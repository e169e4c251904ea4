// Finds parts and joints by their public ids. A world that never asks has no index to keep up.
#include "bind/world/bind.h"

#define MAX_PUBLIC_ID 1e15

static Id entry_of(const Handle *handle) { return handle->kind == part_kind() ? handle->ref.id : -handle->ref.id; }

void id_index_add(Owner *owner, const Handle *handle) {
  if (owner->has_id_index && handle->public_id)
    map_add(&owner->world->memory, &owner->id_index, handle->public_id, entry_of(handle));
}

void id_index_remove(Owner *owner, const Handle *handle) {
  if (owner->has_id_index && map_get(&owner->id_index, handle->public_id))
    map_remove(&owner->id_index, handle->public_id);
}

void id_index_clear(Owner *owner) { owner->has_id_index = false; }

static void build_id_index(Owner *owner) {
  World *world = owner->world;
  Map *index = &owner->id_index;
  if (index->used) memset(index->entries.at, 0, (size_t)index->entries.count * sizeof(MapEntry));
  index->used = 0;
  for (Id id = 1; id < world->state.parts.count; id++) {
    if (part_at(world, id)->serial) map_add(&world->memory, index, part_at(world, id)->public_id, id);
  }
  for (Id id = 1; id < world->state.joints.count; id++) {
    if (joint_at(world, id)->serial) map_add(&world->memory, index, joint_at(world, id)->public_id, -id);
  }
  owner->has_id_index = true;
}

int world_get(lua_State *lua) {
  Self self = self_world(lua, WHERE_AT(NULL, "get"));
  int is_integer;
  uint64_t id = (uint64_t)lua_tointegerx(lua, 2, &is_integer);
  if (!is_integer || lua_type(lua, 2) != LUA_TNUMBER) fail_expected(lua, self.where, "an id", 2);
  if (!self.owner->has_id_index) build_id_index(self.owner);
  Id entry = map_get(&self.owner->id_index, id);
  push_handle(lua, entry < 0 ? WORLD_JOINTS : WORLD_PARTS, entry < 0 ? -entry : entry);
  // A removed part keeps its slot until its exits have been told.
  Handle *handle = lua_touserdata(lua, -1);
  if (!handle || handle->public_id != id || !handle_is_alive(handle)) lua_pushnil(lua);
  return 1;
}

uint64_t read_public_id(lua_State *lua, int index, const Where *where, int least) {
  double id = read_number_in(lua, index, where, least, MAX_PUBLIC_ID);
  if (id != floor(id)) fail_expected(lua, where, "a whole number", index);
  return (uint64_t)id;
}

int set_id(lua_State *lua) {
  const Where *where = WHERE_AT(NULL, "id");
  Handle *joint = as_kind(lua, 1, joint_kind());
  Handle *handle = joint ? joint : check_kind(lua, 1, part_kind(), where);
  Self self = self_of(lua, handle, 1, where);
  handle->public_id = read_public_id(lua, 2, where, 1);
  *(joint ? &joint_at(self.world, self.id)->public_id : &part_at(self.world, self.id)->public_id) = handle->public_id;
  id_index_clear(self.owner);
  return 0;
}

int get_last_id(lua_State *lua) {
  lua_pushinteger(lua, (lua_Integer)self_world(lua, NULL).world->state.last_public_id);
  return 1;
}

int set_last_id(lua_State *lua) {
  World *world = self_world(lua, NULL).world;
  world->state.last_public_id = read_public_id(lua, 2, WHERE_AT(NULL, "last_id"), 0);
  return 0;
}
