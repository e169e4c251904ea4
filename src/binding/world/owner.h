// The Lua side of a world. Like the engine, all in this folder is compiled once for each dimension.
//
// Any Lua allocation can run a finaliser, which can change or close a world. So a function here allocates what it will
// return, then reads its arguments, and only then calls the engine.
#pragma once

#include "base/linkage.h"
#include "base/map.h"
#include "base/sort.h"
#include "binding/common.h"
#include "topple/api.h"

enum { DIM = TOPPLE_DIMENSIONS, SPIN_SIZE = TOPPLE_FORCE_SIZE - TOPPLE_DIMENSIONS };

// A world's user values.
enum {
  WORLD_PARTS = 1, // this and the next three are tables of handles, by slot
  WORLD_JOINTS,
  WORLD_HOOKS,
  WORLD_LIQUIDS,
  WORLD_LAYERS,
  WORLD_DATA,
  WORLD_ERROR,
  WORLD_COLUMNS,
  WORLD_FIELD_BODIES,
  WORLD_LATEST_PAGES,
  WORLD_SPARE_PAGES,
  WORLD_HOOK_STATES,
  WORLD_MAPS, // a list that lua/topple/tiled/records.lua replaces, and never changes
  WORLD_VALUES = WORLD_MAPS
};

// What a removed part still answers.
typedef struct {
  ToppleLayers layers;
  ToppleVec position, world_position;
  ToppleRotation rotation;
  int32_t body; // its root's slot
} LastState;

// What the engine has reported, and the tables of handles do not yet show.
typedef struct {
  ToppleChange type;
  ToppleId id;
  LastState last;
} Change;

// Whether the world may be in pixels, though it was given no `meter`.
typedef enum { METER_SETTLED, METER_MISSING, METER_CHECK_DUE } MeterDoubt;

enum { DRAFT_BYTES = 4096 };

typedef struct {
  Object object;
  ToppleWorld *world; // NULL once closed
  lua_State *caller;  // for an error if memory runs out; stale between calls
  float meter;
  MeterDoubt meter_doubt;
  bool y_down;
  bool knows_tables;          // their layout, for compat/table_array.h
  uint64_t edition, editions; // of the tables of handles. A restore brings an old edition back.
  uint64_t number;            // in order of creation
  uint64_t entries;           // into the engine
  size_t bytes_told;
  size_t snapshot_bytes_kept; // the least since the last full collection that they caused
  int layer_count, drafted_layers;
  bool has_declared_layers, has_own_threads, is_read_only, wants_to_close;

  Memory memory;
  ARRAY(Change) changes;
  int32_t changes_done;
  bool has_changes, has_lost_track;
  bool is_binding; // the call in hand enters its own objects in the tables
  // From an `id` to its part's slot, or to its joint's negated. Liquids are not in it. Kept only from the first
  // world:get on.
  Map id_index;
  bool has_id_index;
  ARRAY(ToppleId) listed;
  ARRAY(ToppleId) posed; // by the last world:poses
  ARRAY(TopplePose) poses;
  ARRAY(float) figures;
  Ids lingering_slots; // of a world that is being loaded
  Ranking ranking;
  Tape tape;

  // What the definitions of the call in hand point to.
  ARRAY(void *) draft_blocks;
  size_t draft_used;
  _Alignas(8) char draft[DRAFT_BYTES];
} Owner;

// An object whose property or method is in use. It is at index 1 of the stack.
typedef struct {
  lua_State *lua;
  Owner *owner;
  ToppleId id; // none for a world
  const Where *where;
} Self;

INTERNAL const Kind *world_kind(void);

// Pushes a closed world, which `open_owner` opens.
INTERNAL Owner *new_owner(lua_State *lua);
INTERNAL void open_owner(const Self *self, ToppleWorldDef *def);
INTERNAL void close_now(Owner *owner);

// Fails if the world is closed.
static inline ToppleWorld *enter_world(lua_State *lua, Owner *owner) {
  if (!owner->world) fail(lua, NULL, "the world is closed");
  owner->caller = lua;
  owner->entries++;
  return owner->world;
}

// NULL if a finaliser has closed it, which the engine's calls refuse.
static inline ToppleWorld *world_of(const Self *self) { return self->owner->world; }

INTERNAL void check_writable(const Self *self);
INTERNAL void check_not_stepping(const Self *self);

// Raises the engine's error. A world that ran out of memory is closed.
INTERNAL _Noreturn void fail_with(const Self *self, const Where *where, ToppleError error);
// The same, for an error about the value at `index`.
INTERNAL _Noreturn void fail_with_value(const Self *self, const Where *where, ToppleError error, int index);

static inline void check(const Self *self, ToppleError error) {
  if (error.code) fail_with(self, self->where, error);
}

INTERNAL ToppleValue get_field(const Self *self, ToppleId id, ToppleField field);
INTERNAL void set_field(const Self *self, ToppleId id, ToppleField field, ToppleValue value);

// Pushes the world of the world or handle at index 1, or one of that world's user values.
INTERNAL void push_own_world(lua_State *lua);
INTERNAL int push_world_value(lua_State *lua, int which);

// Tells the collector of memory that the engine has taken.
INTERNAL void report_memory(const Self *self);
INTERNAL void step_collector(lua_State *lua, size_t bytes);

// Pushes a copy of one of the engine's results, which no finaliser can change. Returns NULL, having pushed nothing, if
// one used the world meanwhile: then the result must be asked for again.
INTERNAL void *stash(const Self *self, const void *items, size_t size);

// Memory and layers that a call takes belong to its draft. The layers are kept only if it is committed.
INTERNAL void draft_begin(const Self *self);
INTERNAL void *draft_take(const Self *self, size_t size);
// After the engine has taken the call's definitions.
INTERNAL void draft_commit(const Self *self);
