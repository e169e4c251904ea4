#include "binding/world/handle.h"
#include "binding/world/methods.h"
#include "topple/lua.h"

// What has no id comes after all that has one.
static HandleRank rank_handle(const void *object) {
  const Handle *handle = object;
  return (HandleRank){
      {handle->public_id ? (uint64_t)handle->public_id : UINT64_MAX, handle->owner->number, handle->id.serial}};
}

static const Kind PART_KIND = {"part", DIM, rank_handle}, JOINT_KIND = {"joint", DIM, rank_handle},
                  HOOK_KIND = {"hook", DIM, rank_handle}, LIQUID_KIND = {"liquid", DIM, rank_handle};

const Kind *part_kind(void) { return &PART_KIND; }
const Kind *joint_kind(void) { return &JOINT_KIND; }
const Kind *hook_kind(void) { return &HOOK_KIND; }
const Kind *liquid_kind(void) { return &LIQUID_KIND; }

ToppleId topple_to_id(lua_State *lua, int index, const ToppleWorld *world) {
  const Handle *handle = as_kind(lua, index, &PART_KIND);
  if (!handle) handle = as_kind(lua, index, &JOINT_KIND);
  if (!handle) handle = as_kind(lua, index, &LIQUID_KIND);
  return handle && world && handle->owner->world == world ? handle->id : TOPPLE_NO_ID;
}

bool handle_is_alive(Handle *handle) {
  ToppleKind kind = topple_kind(handle->owner->world, handle->id);
  if (kind != TOPPLE_NOTHING) handle->is_root = kind == TOPPLE_BODY;
  return kind != TOPPLE_NOTHING;
}

static _Noreturn void fail_removed(const Self *self, const Handle *handle, int index, const Where *where) {
  lua_State *lua = self->lua;
  get_field(self, TOPPLE_NO_ID, TOPPLE_WORLD_STEPPING); // fails if it is the world that has gone
  const char *kind = handle->object.kind == &PART_KIND && handle->is_root ? "body" : handle->object.kind->name;
  if (handle->object.kind != &HOOK_KIND && lua_getiuservalue(lua, index, HANDLE_NAME) == LUA_TSTRING)
    kind = lua_pushfstring(lua, "%s '%s'", kind, lua_tostring(lua, -1));
  fail(lua, where, "%s was removed (check .alive first)", kind);
}

Self self_world(lua_State *lua, const Where *where) {
  Self self = {lua, check_kind(lua, 1, world_kind(), where), .where = where};
  sync_handles(&self);
  enter_world(lua, self.owner);
  return self;
}

Self self_of(lua_State *lua, Handle *handle, const Where *where) {
  Self self = {lua, handle->owner, handle->id, where};
  sync_handles(&self);
  enter_world(lua, self.owner);
  if (!handle_is_alive(handle)) fail_removed(&self, handle, 1, NULL);
  return self;
}

Self self_part(lua_State *lua, const Where *where) {
  return self_of(lua, check_kind(lua, 1, &PART_KIND, where), where);
}

Self self_body(lua_State *lua, const Where *where) {
  Handle *handle = check_kind(lua, 1, &PART_KIND, where);
  Self self = self_of(lua, handle, where);
  if (handle->is_root) return self;
  fail(lua, where, "only a body has this, and %s is a child part (use its .body)", describe(lua, 1));
}

static ToppleId read_live(const Self *self, int index, const Where *where, const Kind *kind, const char *expected) {
  Handle *handle = as_kind(self->lua, index, kind);
  if (!handle) {
    refuse_other_dimension(self->lua, index, kind, where);
    fail_expected(self->lua, where, expected, index);
  }
  if (handle->owner != self->owner) fail(self->lua, where, "%s belongs to another world", describe(self->lua, index));
  if (!handle_is_alive(handle)) fail_removed(self, handle, index, where);
  return handle->id;
}

ToppleId read_part(const Self *self, int index, const Where *where) {
  return read_live(self, index, where, &PART_KIND, "a body or a part");
}

ToppleId read_joint(const Self *self, int index, const Where *where) {
  return read_live(self, index, where, &JOINT_KIND, "a joint");
}

ToppleId read_liquid(const Self *self, int index, const Where *where) {
  return read_live(self, index, where, &LIQUID_KIND, "a liquid");
}

ToppleId read_body(const Self *self, int index, const Where *where) {
  ToppleId id = read_part(self, index, where);
  if (!((const Handle *)lua_touserdata(self->lua, index))->is_root) fail_expected(self->lua, where, "a body", index);
  return id;
}

void push_handle(lua_State *lua, int table, int32_t slot) {
  push_world_value(lua, table);
  lua_rawgeti(lua, -1, slot);
  lua_replace(lua, -2);
}

void append_handles(lua_State *lua, int table, ToppleIds ids) {
  lua_Integer length = (lua_Integer)lua_rawlen(lua, -1);
  push_world_value(lua, table);
  for (int32_t i = 0; i < ids.count; i++) {
    lua_rawgeti(lua, -1, ids.at[i].slot);
    lua_rawseti(lua, -3, ++length);
  }
  lua_pop(lua, 1);
}

void push_handle_list(const Self *self, int table, ToppleField field) {
  lua_newtable(self->lua);
  if (self->id.serial) self_of(self->lua, lua_touserdata(self->lua, 1), self->where);
  enter_world(self->lua, self->owner);
  append_handles(self->lua, table, get_field(self, self->id, field).ids);
}

int remove_object(lua_State *lua, const Kind *kind, const Where *where) {
  Handle *handle = check_kind(lua, 1, kind, where);
  Self self = {lua, handle->owner, handle->id, where};
  sync_handles(&self);
  if (!world_of(&self)) return 0;
  enter_world(lua, self.owner);
  check(&self, topple_remove(world_of(&self), self.id));
  sync_handles(&self);
  return 0;
}

int push_handle_text(lua_State *lua, const char *kind) {
  Handle *handle = lua_touserdata(lua, 1);
  const char *state = handle_is_alive(handle) ? "" : " (removed)";
  if (handle->object.kind != &HOOK_KIND && lua_getfield(lua, 1, "name") == LUA_TSTRING) {
    lua_pushfstring(lua, "%s '%s'%s", kind, lua_tostring(lua, -1), state);
  } else {
    lua_Integer number = handle->object.kind == &HOOK_KIND ? (lua_Integer)handle->id.serial : handle->public_id;
    lua_pushfstring(lua, "%s #%I%s", kind, number, state);
  }
  return 1;
}

Handle *new_handle(lua_State *lua, Owner *owner, const Kind *kind, int user_values) {
  Handle *handle = new_object(lua, kind, sizeof *handle, user_values);
  handle->owner = owner;
  push_own_world(lua);
  lua_setiuservalue(lua, -2, HANDLE_WORLD);
  return handle;
}

void reserve_handles(const Self *self, int table, int32_t more) {
  lua_State *lua = self->lua;
  int32_t end =
      get_field(self, TOPPLE_NO_ID, (ToppleField)(TOPPLE_WORLD_PART_SLOTS + table - WORLD_PARTS)).integer + more;
  push_world_value(lua, table);
  for (lua_Integer slot = (lua_Integer)lua_rawlen(lua, -1) + 1; slot < end; slot++) {
    lua_pushboolean(lua, false);
    lua_rawseti(lua, -2, slot);
  }
  lua_pop(lua, 1);
}

void bind_handle(const Self *self, int index, int table, ToppleId id) {
  lua_State *lua = self->lua;
  Handle *handle = lua_touserdata(lua, index);
  handle->id = id;
  if (table != WORLD_HOOKS) handle->public_id = get_field(self, id, id_field_of(table)).count;
  if (table == WORLD_JOINTS) handle->joint_type = (uint8_t)get_field(self, id, TOPPLE_JOINT_TYPE).integer;
  id_index_add(self->owner, table, handle->public_id, id.slot);
  self->owner->edition = ++self->owner->editions;
  lua_pushvalue(lua, index);
  push_world_value(lua, table);
  lua_rotate(lua, -2, 1);
  lua_rawseti(lua, -2, id.slot);
  lua_pop(lua, 1);
}
