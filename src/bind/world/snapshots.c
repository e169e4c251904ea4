// A snapshot holds the engine's bytes and copies of the world's tables of handles. While no object is
// made or removed, those copies are shared between snapshots, and a restore leaves the tables alone.
#include "bind/world/bind.h"

static const Kind SNAPSHOT_KIND = {"snapshot", DIM};

enum { SNAPSHOT_WORLD = 1, SNAPSHOT_HANDLES };

typedef struct {
  const Kind *kind;
  const Owner *owner; // NULL once it has been collected
  uint64_t edition;
  char bytes[];
} Snapshot;

// Fills the table at `to` from the one at `from`, which runs no finaliser.
static void copy_handles(lua_State *lua, int from, int to) {
  for (lua_Integer id = (lua_Integer)lua_rawlen(lua, to), count = (lua_Integer)lua_rawlen(lua, from); id > count;
       id--) {
    lua_pushboolean(lua, false);
    lua_rawseti(lua, to, id);
  }
  for (lua_Integer id = 1, count = (lua_Integer)lua_rawlen(lua, from); id <= count; id++) {
    lua_rawgeti(lua, from, id);
    lua_rawseti(lua, to, id);
  }
}

static void push_empty_copies(lua_State *lua) {
  lua_createtable(lua, WORLD_HOOKS, 0);
  for (int table = WORLD_PARTS; table <= WORLD_HOOKS; table++) {
    lua_getiuservalue(lua, 1, table);
    lua_createtable(lua, (int)lua_rawlen(lua, -1), 0);
    lua_rawseti(lua, -3, table);
    lua_pop(lua, 1);
  }
}

static void copy_all_handles(lua_State *lua, int copies, bool to_world) {
  for (int table = WORLD_PARTS; table <= WORLD_HOOKS; table++) {
    lua_getiuservalue(lua, 1, table);
    lua_rawgeti(lua, copies, table);
    int top = lua_gettop(lua);
    copy_handles(lua, top - !to_world, top - to_world);
    lua_pop(lua, 2);
  }
}

int world_snapshot(lua_State *lua) {
  Self self = self_world(lua, WHERE_AT(NULL, "snapshot"));
  Owner *owner = self.owner;
  check_not_stepping(&self);
  Snapshot *snapshot;
  uint64_t entries;
  do {
    lua_settop(lua, 1);
    enter_world(lua, owner);
    draft_begin(&self);
    entries = owner->entries;
    snapshot = lua_newuserdatauv(lua, sizeof *snapshot + snapshot_size(self.world), SNAPSHOT_HANDLES);
    if (owner->saved_edition != owner->edition) push_empty_copies(lua);
  } while (owner->entries != entries);

  if (owner->saved_edition != owner->edition) {
    copy_all_handles(lua, 3, false);
    lua_setiuservalue(lua, 1, WORLD_SAVED_HANDLES);
    owner->saved_edition = owner->edition;
  }
  *snapshot = (Snapshot){&SNAPSHOT_KIND, owner, owner->edition};
  snapshot_write(self.world, snapshot->bytes);
  lua_rawgetp(lua, LUA_REGISTRYINDEX, &SNAPSHOT_KIND);
  lua_setmetatable(lua, 2);
  lua_pushvalue(lua, 1);
  lua_setiuservalue(lua, 2, SNAPSHOT_WORLD);
  lua_getiuservalue(lua, 1, WORLD_SAVED_HANDLES);
  lua_setiuservalue(lua, 2, SNAPSHOT_HANDLES);
  return 1;
}

// Parts that the snapshot does not have are about to be removed.
static void remember_newcomers(const Self *self, int copies) {
  lua_State *lua = self->lua;
  lua_getiuservalue(lua, 1, WORLD_PARTS);
  lua_rawgeti(lua, copies, WORLD_PARTS);
  int then = lua_gettop(lua), now = then - 1;
  for (Id id = 1; id < self->world->state.parts.count; id++, lua_settop(lua, then)) {
    lua_rawgeti(lua, then, id);
    lua_rawgeti(lua, now, id);
    if (!lua_rawequal(lua, -1, -2) && part_at(self->world, id)->serial) remember_part(self, id, now);
  }
  lua_pop(lua, 2);
}

int world_restore(lua_State *lua) {
  Self self = self_world(lua, WHERE_AT(NULL, "restore"));
  const Snapshot *snapshot = check_kind(lua, 2, &SNAPSHOT_KIND, self.where);
  if (!snapshot->owner) fail(lua, self.where, "that snapshot has been collected");
  if (snapshot->owner != self.owner) fail(lua, self.where, "that snapshot is of another world");
  check_not_stepping(&self);
  draft_begin(&self);
  if (snapshot->edition != self.owner->edition) {
    lua_getiuservalue(lua, 2, SNAPSHOT_HANDLES);
    remember_newcomers(&self, lua_gettop(lua));
    copy_all_handles(lua, lua_gettop(lua), true);
    lua_setiuservalue(lua, 1, WORLD_SAVED_HANDLES);
    id_index_clear(self.owner);
    self.owner->edition = self.owner->saved_edition = snapshot->edition;
  }
  snapshot_read(self.world, snapshot->bytes);
  return 0;
}

static int snapshot_text(lua_State *lua) {
  check_kind(lua, 1, &SNAPSHOT_KIND, NULL);
  lua_pushfstring(lua, "snapshot of %I bytes", (lua_Integer)lua_rawlen(lua, 1));
  return 1;
}

static int snapshot_collect(lua_State *lua) {
  Snapshot *snapshot = check_kind(lua, 1, &SNAPSHOT_KIND, NULL);
  if (snapshot->owner) snapshot_release(snapshot->bytes);
  snapshot->owner = NULL;
  return 0;
}

void open_snapshots(lua_State *lua) {
  define_kind(lua, &SNAPSHOT_KIND, (const luaL_Reg[]){{"__tostring", snapshot_text}, {"__gc", snapshot_collect}, {0}},
              0);
}
