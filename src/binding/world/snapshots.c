#include "binding/world/snapshots.h"
#include "binding/world/handle.h"

static const Kind SNAPSHOT_KIND = {"snapshot", DIM};

enum { SNAPSHOT_WORLD = 1, SNAPSHOT_HANDLES, SNAPSHOT_HOOK_STATES, SNAPSHOT_MAPS };

typedef struct {
  Object object;
  const Owner *owner; // NULL once it has been collected
  uint64_t edition;   // of its handles; 0 while they are being written
  bool is_whole;
  ToppleSnapshot *engine;
} SnapshotObject;

static SnapshotObject *read_snapshot(const Self *self, int index) {
  SnapshotObject *snapshot = check_kind(self->lua, index, &SNAPSHOT_KIND, self->where);
  if (!snapshot->owner) fail(self->lua, self->where, "that snapshot has been collected");
  if (snapshot->owner != self->owner) fail(self->lua, self->where, "that snapshot is of another world");
  return snapshot;
}

static void push_empty_snapshot(const Self *self) {
  lua_State *lua = self->lua;
  SnapshotObject *snapshot = new_object(lua, &SNAPSHOT_KIND, sizeof *snapshot, SNAPSHOT_MAPS);
  lua_pushvalue(lua, 1);
  lua_setiuservalue(lua, -2, SNAPSHOT_WORLD);
  snapshot->owner = self->owner;
  for (int list = SNAPSHOT_HANDLES; list <= SNAPSHOT_HOOK_STATES; list++) {
    lua_newtable(lua);
    lua_setiuservalue(lua, -2, list);
  }
}

// Of all the world's snapshots, or 0 once it is closed.
static size_t snapshot_bytes(const Self *self) {
  ToppleValue bytes;
  topple_get(world_of(self), TOPPLE_NO_ID, TOPPLE_WORLD_SNAPSHOT_BYTES, &bytes);
  return (size_t)bytes.count;
}

// The collector does not see the engine's memory, and in generational mode it frees an old snapshot only once Lua's own
// has doubled. So it is also run in full when the snapshots have doubled, and have outgrown Lua's memory.
static void pace_collector(const Self *self, size_t bytes_before) {
  enum { LEAST_GROWTH = 4 << 20 };
  Owner *owner = self->owner;
  size_t bytes = snapshot_bytes(self);
  if (bytes_before < owner->snapshot_bytes_kept) owner->snapshot_bytes_kept = bytes_before;
  if (bytes <= bytes_before || lua_gc(self->lua, LUA_GCISRUNNING) != 1) return;
  size_t lua_bytes = (size_t)lua_gc(self->lua, LUA_GCCOUNT) * 1024;
  if (bytes > 2 * owner->snapshot_bytes_kept + lua_bytes + LEAST_GROWTH) {
    lua_gc(self->lua, LUA_GCCOLLECT);
    owner->snapshot_bytes_kept = snapshot_bytes(self);
  } else {
    step_collector(self->lua, bytes - bytes_before);
  }
}

int world_snapshot(lua_State *lua) {
  Self self = self_world(lua, WHERE_AT(NULL, "snapshot"));
  Owner *owner = self.owner;
  check_not_stepping(&self);
  bool is_new = lua_isnoneornil(lua, 2);
  lua_settop(lua, is_new ? 1 : 2);
  prepare_handle_pages(lua);
  if (is_new) push_empty_snapshot(&self);
  lua_settop(lua, 2);
  SnapshotObject *snapshot = read_snapshot(&self, 2);
  lua_getiuservalue(lua, 2, SNAPSHOT_HANDLES);
  lua_getiuservalue(lua, 2, SNAPSHOT_HOOK_STATES);
  for (;;) {
    self_world(lua, self.where);
    snapshot->is_whole = false;
    if (snapshot->edition == owner->edition) break;
    snapshot->edition = 0;
    if (save_handles(&self, 3)) snapshot->edition = owner->edition;
  }
  save_hook_states(lua, 4);
  lua_getiuservalue(lua, 1, WORLD_MAPS);
  lua_setiuservalue(lua, 2, SNAPSHOT_MAPS);
  size_t bytes_before = snapshot_bytes(&self);
  check(&self, topple_snapshot_write(world_of(&self), &snapshot->engine));
  snapshot->is_whole = true;
  pace_collector(&self, bytes_before);
  lua_settop(lua, 2);
  return 1;
}

int world_restore(lua_State *lua) {
  Self self = self_world(lua, WHERE_AT(NULL, "restore"));
  SnapshotObject *snapshot = read_snapshot(&self, 2);
  if (!snapshot->is_whole) fail(lua, self.where, "that snapshot was only partly written");
  check_not_stepping(&self);
  lua_settop(lua, 2);
  lua_getiuservalue(lua, 2, SNAPSHOT_HANDLES);
  lua_getiuservalue(lua, 2, SNAPSHOT_HOOK_STATES);
  if (snapshot->edition != self.owner->edition) restore_handles(&self, 3);
  self.owner->edition = snapshot->edition;
  self.owner->is_binding = true;
  ToppleError error = topple_snapshot_restore(world_of(&self), snapshot->engine);
  self.owner->is_binding = false;
  check(&self, error);
  lua_getiuservalue(lua, 2, SNAPSHOT_MAPS);
  lua_setiuservalue(lua, 1, WORLD_MAPS);
  restore_hook_states(lua, 4);
  return 0;
}

int get_maps(lua_State *lua) {
  if (!as_kind(lua, 1, world_kind())) return 0;
  lua_getiuservalue(lua, 1, WORLD_MAPS);
  return 1;
}

int set_maps(lua_State *lua) {
  check_kind(lua, 1, world_kind(), NULL);
  luaL_checktype(lua, 2, LUA_TTABLE);
  lua_settop(lua, 2);
  lua_setiuservalue(lua, 1, WORLD_MAPS);
  return 0;
}

static int snapshot_text(lua_State *lua) {
  const SnapshotObject *snapshot = check_kind(lua, 1, &SNAPSHOT_KIND, NULL);
  lua_pushfstring(lua, "snapshot of %I bytes", (lua_Integer)topple_snapshot_size(snapshot->engine));
  return 1;
}

static int snapshot_collect(lua_State *lua) {
  SnapshotObject *snapshot = check_kind(lua, 1, &SNAPSHOT_KIND, NULL);
  topple_snapshot_destroy(snapshot->engine);
  snapshot->engine = NULL;
  snapshot->owner = NULL;
  return 0;
}

void open_snapshots(lua_State *lua) {
  define_kind(lua, &SNAPSHOT_KIND, (const luaL_Reg[]){{"__tostring", snapshot_text}, {"__gc", snapshot_collect}, {0}},
              0);
}
