#include "bind/world/bind.h"

// What has no id comes after all that has one.
static HandleRank rank_world(const void *object) {
  return (HandleRank){{UINT64_MAX, ((const Owner *)object)->number, 0}};
}

static HandleRank rank_handle(const void *object) {
  const Handle *handle = object;
  return (HandleRank){{handle->public_id ? handle->public_id : UINT64_MAX, handle->owner->number, handle->ref.serial}};
}

static const Kind WORLD_KIND = {"world", DIM, rank_world}, PART_KIND = {"part", DIM, rank_handle},
                  JOINT_KIND = {"joint", DIM, rank_handle}, HOOK_KIND = {"hook", DIM, rank_handle};

const Kind *world_kind(void) { return &WORLD_KIND; }
const Kind *part_kind(void) { return &PART_KIND; }
const Kind *joint_kind(void) { return &JOINT_KIND; }
const Kind *hook_kind(void) { return &HOOK_KIND; }

World *enter_world(lua_State *lua, Owner *owner) {
  if (!owner->world) fail(lua, NULL, "the world is closed");
  owner->caller = lua;
  owner->entries++;
  return owner->world;
}

void check_writable(const Self *self) {
  if (self->owner->is_read_only)
    fail(self->lua, self->where, "the world is read-only inside a presolve handler or a field");
}

Self self_world(lua_State *lua, const Where *where) {
  Owner *owner = check_kind(lua, 1, &WORLD_KIND, where);
  return (Self){lua, owner, enter_world(lua, owner), 0, 0, where};
}

bool handle_is_alive(Handle *handle) {
  const World *world = handle->owner->world;
  if (handle->edition == handle->owner->edition) return true;
  if (!world) return false;
  if (handle->kind != &PART_KIND)
    return (handle->kind == &JOINT_KIND ? joint_is_live : hook_is_live)(world, handle->ref);
  if (!part_is_live(world, handle->ref)) return false;
  handle->edition = handle->owner->edition;
  handle->body = part_at(world, handle->ref.id)->body;
  handle->is_root = !part_at(world, handle->ref.id)->parent;
  return true;
}

static _Noreturn void fail_removed(lua_State *lua, const Handle *handle, int index, const Where *where) {
  const char *kind = handle->kind == &PART_KIND && handle->is_root ? "body" : handle->kind->name;
  if (handle->kind != &HOOK_KIND && lua_getiuservalue(lua, index, HANDLE_NAME) == LUA_TSTRING)
    kind = lua_pushfstring(lua, "%s '%s'", kind, lua_tostring(lua, -1));
  fail(lua, index == 1 ? NULL : where, "%s was removed (check .alive first)", kind);
}

Self self_of(lua_State *lua, Handle *handle, int index, const Where *where) {
  World *world = enter_world(lua, handle->owner);
  if (!handle_is_alive(handle)) fail_removed(lua, handle, index, where);
  return (Self){lua, handle->owner, world, handle->ref.id, handle->body, where};
}

Self self_part(lua_State *lua, const Where *where) {
  Handle *handle = as_kind(lua, 1, &PART_KIND);
  return self_of(lua, handle ? handle : check_kind(lua, 1, &PART_KIND, where), 1, where);
}

Self self_body(lua_State *lua, const Where *where) {
  Self self = self_part(lua, where);
  if (part_at(self.world, self.id)->parent)
    fail(lua, where, "only a body has this, and %s is a child part (use its .body)", describe(lua, 1));
  return self;
}

Id read_part(const Self *self, int index, const Where *where) {
  Handle *handle = as_kind(self->lua, index, &PART_KIND);
  if (!handle) {
    refuse_other_dimension(self->lua, index, &PART_KIND, where);
    fail_expected(self->lua, where, "a body or a part", index);
  }
  if (handle->owner != self->owner) fail(self->lua, where, "%s belongs to another world", describe(self->lua, index));
  return self_of(self->lua, handle, lua_absindex(self->lua, index), where).id;
}

void push_own_world(lua_State *lua) {
  if (*(const Kind **)lua_touserdata(lua, 1) == &WORLD_KIND) {
    lua_pushvalue(lua, 1);
  } else {
    lua_getiuservalue(lua, 1, HANDLE_WORLD);
  }
}

int push_world_value(lua_State *lua, int which) {
  if (*(const Kind **)lua_touserdata(lua, 1) == &WORLD_KIND) return lua_getiuservalue(lua, 1, which);
  lua_getiuservalue(lua, 1, HANDLE_WORLD);
  int type = lua_getiuservalue(lua, -1, which);
  lua_replace(lua, -2);
  return type;
}

void push_handle(lua_State *lua, int table, Id id) {
  push_world_value(lua, table);
  lua_rawgeti(lua, -1, id);
  lua_replace(lua, -2);
}

Handle *new_handle(lua_State *lua, Owner *owner, const Kind *kind, int user_values) {
  Handle *handle = new_object(lua, kind, sizeof *handle, user_values);
  handle->owner = owner;
  push_own_world(lua);
  lua_setiuservalue(lua, -2, HANDLE_WORLD);
  return handle;
}

void new_edition(Owner *owner) { owner->edition = ++owner->editions; }

void reserve_handles(lua_State *lua, int table, int32_t end) {
  push_world_value(lua, table);
  for (lua_Integer id = (lua_Integer)lua_rawlen(lua, -1) + 1; id < end; id++) {
    lua_pushboolean(lua, false);
    lua_rawseti(lua, -2, id);
  }
  lua_pop(lua, 1);
}

void bind_handle(const Self *self, int index, int table, Ref ref) {
  lua_State *lua = self->lua;
  Handle *handle = lua_touserdata(lua, index);
  handle->ref = ref;
  if (table == WORLD_PARTS) handle->public_id = part_at(self->world, ref.id)->public_id;
  if (table == WORLD_JOINTS) handle->public_id = joint_at(self->world, ref.id)->public_id;
  id_index_add(self->owner, handle);
  new_edition(self->owner);
  lua_pushvalue(lua, index);
  push_world_value(lua, table);
  lua_rotate(lua, -2, 1);
  lua_rawseti(lua, -2, ref.id);
  lua_pop(lua, 1);
}

void remember_part(const Self *self, Id id, int parts_table) {
  Handle *handle = lua_touserdata(self->lua, -1);
  const Part *part = part_at(self->world, id);
  if (!handle) return;
  handle->edition = 0; // what it knew may be of an edition that a restore brings back
  handle->is_root = !part->parent;
  handle->last_layers = part->def.traits.layers;
  handle->last_position = part->parent ? part->def.local.position : state_at(self->world, part->body)->origin;
  handle->last_world_position = part_to_world(self->world, id, vec_all(0));
  handle->last_angle = part->parent ? part->def.local.angle : state_at(self->world, part->body)->angle;
  lua_rawgeti(self->lua, parts_table, body_at(self->world, part->body)->root);
  lua_setiuservalue(self->lua, -2, HANDLE_BODY);
}

// False and not nil, so that the table stays an array.
static void drop_handles(const Self *self, int table, Ids *ended) {
  if (ended->count == 0) return;
  new_edition(self->owner);
  push_world_value(self->lua, table);
  for (int32_t i = 0; i < ended->count; i++) {
    if (lua_rawgeti(self->lua, -1, ended->at[i]) == LUA_TUSERDATA)
      id_index_remove(self->owner, lua_touserdata(self->lua, -1));
    lua_pop(self->lua, 1);
    lua_pushboolean(self->lua, false);
    lua_rawseti(self->lua, -2, ended->at[i]);
  }
  lua_pop(self->lua, 1);
  ended->count = 0;
}

void drop_ended_handles(const Self *self) {
  drop_handles(self, WORLD_PARTS, &self->world->scratch.ended_parts);
  drop_handles(self, WORLD_JOINTS, &self->world->scratch.ended_joints);
  drop_handles(self, WORLD_HOOKS, &self->world->scratch.ended_hooks);
}

void report_memory(const Self *self) {
  enum { WORTH_TELLING = 32 * 1024 };
  size_t bytes = self->owner->world ? world_bytes(self->world) : 0, told = self->owner->bytes_told;
  if (bytes < told + WORTH_TELLING) return;
  self->owner->bytes_told = bytes;
  step_collector(self->lua, bytes - told);
}

void step_collector(lua_State *lua, size_t bytes) {
  size_t kilobytes = bytes / 1024;
  if (kilobytes > 0 && lua_gc(lua, LUA_GCISRUNNING) == 1)
    lua_gc(lua, LUA_GCSTEP, (int)(kilobytes < INT32_MAX / 1024 ? kilobytes : INT32_MAX / 1024));
}

void *stash(const Self *self, const RawArray *array, size_t item_size, int slots_per_item) {
  uint64_t entries = self->owner->entries;
  size_t size = (size_t)array->count * item_size;
  lua_createtable(self->lua, array->count * slots_per_item, 0);
  void *copy = lua_newuserdatauv(self->lua, size, 0);
  bool is_intact = self->owner->entries == entries;
  enter_world(self->lua, self->owner);
  if (is_intact) return size ? memcpy(copy, array->at, size) : copy;
  lua_pop(self->lua, 2);
  return NULL;
}

void push_handle_list(const Self *self, int table, void (*fill)(const Self *self, void *context), void *context) {
  lua_State *lua = self->lua;
  lua_newtable(lua);
  enter_world(lua, self->owner);
  if (self->id) self_of(lua, lua_touserdata(lua, 1), 1, self->where);
  Ids *ids = &self->world->scratch.targets;
  ids->count = 0;
  fill(self, context);
  // Filling a table runs no finaliser.
  push_world_value(lua, table);
  for (int32_t i = 0; i < ids->count; i++) {
    lua_rawgeti(lua, -1, ids->at[i]);
    lua_rawseti(lua, -3, i + 1);
  }
  lua_pop(lua, 1);
}

int push_handle_text(lua_State *lua, const char *kind) {
  Handle *handle = lua_touserdata(lua, 1);
  const char *state = handle_is_alive(handle) ? "" : " (removed)";
  if (handle->kind != &HOOK_KIND && lua_getfield(lua, 1, "name") == LUA_TSTRING) {
    lua_pushfstring(lua, "%s '%s'%s", kind, lua_tostring(lua, -1), state);
  } else {
    uint64_t number = handle->kind == &HOOK_KIND ? handle->ref.serial : handle->public_id;
    lua_pushfstring(lua, "%s #%I%s", kind, (lua_Integer)number, state);
  }
  return 1;
}
