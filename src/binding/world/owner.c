#include "binding/world/owner.h"

#include <stdlib.h>

#include "compat/table_array.h"
#include "topple/lua.h"

// What has no id comes after all that has one.
static HandleRank rank_world(const void *object) {
  return (HandleRank){{UINT64_MAX, ((const Owner *)object)->number, 0}};
}

static const Kind WORLD_KIND = {"world", DIM, rank_world};
const Kind *world_kind(void) { return &WORLD_KIND; }

ToppleWorld *topple_to_world(lua_State *lua, int index) {
  Owner *owner = as_kind(lua, index, &WORLD_KIND);
  if (owner) owner->entries++;
  return owner ? owner->world : NULL;
}

static void free_draft(Owner *owner) {
  while (owner->draft_blocks.count > 0) free(owner->draft_blocks.at[--owner->draft_blocks.count]);
  owner->draft_used = 0;
}

void close_now(Owner *owner) {
  topple_world_destroy(owner->world);
  owner->world = NULL;
  free_draft(owner);
  memory_free_all(&owner->memory);
  owner->has_changes = owner->has_id_index = false;
  owner->tape.call = 0;
  owner->entries++;
  owner->edition = ++owner->editions;
}

// Half a change cannot be undone, so the world goes, and the error says so.
static _Noreturn void close_for_want_of_memory(void *context) {
  Owner *owner = context;
  close_now(owner);
  fail(owner->caller, NULL, "not enough memory: the world has been closed");
}

Owner *new_owner(lua_State *lua) {
  Owner *owner = new_object(lua, &WORLD_KIND, sizeof(Owner), WORLD_VALUES);
  for (int table = WORLD_PARTS; table <= WORLD_LAYERS; table++) {
    lua_newtable(lua);
    lua_setiuservalue(lua, -2, table);
  }
  owner->knows_tables = check_layout(lua);
  owner->edition = ++owner->editions;
  owner->number = next_world_number();
  owner->memory.fail = close_for_want_of_memory;
  owner->memory.context = owner;
  owner->tape = (Tape){.memory = &owner->memory, .caller = &owner->caller};
  return owner;
}

void open_owner(const Self *self, ToppleWorldDef *def) {
  Owner *owner = self->owner;
  def->jobs = shared_jobs(self->lua);
  owner->meter = def->meter;
  owner->y_down = def->y_down;
  owner->caller = self->lua;
  ToppleError error = topple_world_create(def, &owner->world);
  if (error.code == TOPPLE_OUT_OF_MEMORY) close_for_want_of_memory(owner);
  if (error.code) fail(self->lua, NULL, "%s", error.message);
}

void check_writable(const Self *self) {
  if (self->owner->is_read_only)
    fail(self->lua, self->where, "the world is read-only inside a presolve handler or a field");
}

void check_not_stepping(const Self *self) {
  if (get_field(self, TOPPLE_NO_ID, TOPPLE_WORLD_STEPPING).flag)
    fail(self->lua, self->where, "cannot be called during a step");
}

void fail_with(const Self *self, const Where *where, ToppleError error) {
  ToppleWorld *world = enter_world(self->lua, self->owner);
  ToppleError failure = topple_get(world, TOPPLE_NO_ID, TOPPLE_WORLD_STEPPING, &(ToppleValue){0});
  if (failure.code == TOPPLE_OUT_OF_MEMORY) close_for_want_of_memory(self->owner);
  if (!failure.code) fail(self->lua, where, "%s", error.message);
  close_now(self->owner);
  fail(self->lua, NULL, "it is damaged: the check of %s fails", failure.message);
}

void fail_with_value(const Self *self, const Where *where, ToppleError error, int index) {
  if (error.code == TOPPLE_BAD_VALUE) fail(self->lua, where, "%s, got %s", error.message, describe(self->lua, index));
  if (error.code == TOPPLE_OVER_LIMIT) fail(self->lua, where, "%s %s", describe(self->lua, index), error.message);
  fail_with(self, where, error);
}

ToppleValue get_field(const Self *self, ToppleId id, ToppleField field) {
  ToppleValue value;
  check(self, topple_get(world_of(self), id, field, &value));
  return value;
}

void set_field(const Self *self, ToppleId id, ToppleField field, ToppleValue value) {
  check(self, topple_set(world_of(self), id, field, &value));
}

// A handle's first user value is its world.
void push_own_world(lua_State *lua) {
  if (((const Object *)lua_touserdata(lua, 1))->kind == &WORLD_KIND) lua_pushvalue(lua, 1);
  else lua_getiuservalue(lua, 1, 1);
}

int push_world_value(lua_State *lua, int which) {
  if (((const Object *)lua_touserdata(lua, 1))->kind == &WORLD_KIND) return lua_getiuservalue(lua, 1, which);
  lua_getiuservalue(lua, 1, 1);
  int type = lua_getiuservalue(lua, -1, which);
  lua_replace(lua, -2);
  return type;
}

void report_memory(const Self *self) {
  enum { WORTH_TELLING = 32 * 1024 };
  ToppleValue bytes;
  size_t told = self->owner->bytes_told;
  topple_get(world_of(self), TOPPLE_NO_ID, TOPPLE_WORLD_BYTES, &bytes);
  if ((size_t)bytes.count < told + WORTH_TELLING) return;
  self->owner->bytes_told = (size_t)bytes.count;
  step_collector(self->lua, (size_t)bytes.count - told);
}

void step_collector(lua_State *lua, size_t bytes) {
  size_t kilobytes = bytes / 1024;
  if (kilobytes > 0 && lua_gc(lua, LUA_GCISRUNNING) == 1)
    lua_gc(lua, LUA_GCSTEP, (int)(kilobytes < INT32_MAX / 1024 ? kilobytes : INT32_MAX / 1024));
}

void *stash(const Self *self, const void *items, size_t size) {
  uint64_t entries = self->owner->entries;
  void *copy = lua_newuserdatauv(self->lua, size, 0);
  bool is_intact = self->owner->entries == entries;
  enter_world(self->lua, self->owner);
  if (is_intact) return size ? memcpy(copy, items, size) : copy;
  lua_pop(self->lua, 1);
  return NULL;
}

void draft_begin(const Self *self) {
  free_draft(self->owner);
  self->owner->drafted_layers = self->owner->layer_count;
}

void *draft_take(const Self *self, size_t size) {
  Owner *owner = self->owner;
  size = (size + 7) / 8 * 8;
  if (size <= DRAFT_BYTES - owner->draft_used) {
    owner->draft_used += size;
    return owner->draft + owner->draft_used - size;
  }
  array_reserve(&owner->memory, owner->draft_blocks, owner->draft_blocks.count + 1);
  void *block = malloc(size);
  if (!block) close_for_want_of_memory(owner);
  return owner->draft_blocks.at[owner->draft_blocks.count++] = block;
}

void draft_commit(const Self *self) {
  free_draft(self->owner);
  self->owner->layer_count = self->owner->drafted_layers;
}
