// Handles: the userdata that stand for parts, joints, hooks and liquids. A world's tables hold one for each of its
// objects.
#pragma once

#include "binding/world/owner.h"

// A handle's user values.
enum { HANDLE_WORLD = 1, HANDLE_DATA, HANDLE_NAME, HANDLE_BODY, HOOK_FUNCTION = HANDLE_DATA };

typedef struct {
  Object object;
  Owner *owner;
  ToppleId id;
  int64_t public_id; // its `id` in Lua; 0 for a hook
  uint8_t joint_type;
  bool is_root;   // when it was last seen alive
  bool wants_hit; // of a hook: whether its function could see a third argument
  LastState last;
} Handle;

INTERNAL const Kind *part_kind(void);
INTERNAL const Kind *joint_kind(void);
INTERNAL const Kind *hook_kind(void);
INTERNAL const Kind *liquid_kind(void);

// The field of a part, a joint or a liquid, by its table of handles.
static inline ToppleField id_field_of(int table) {
  return table == WORLD_PARTS ? TOPPLE_PART_ID : table == WORLD_JOINTS ? TOPPLE_JOINT_ID : TOPPLE_LIQUID_ID;
}

INTERNAL bool handle_is_alive(Handle *handle);

// These are for the value at index 1, and fail if it was closed or removed.
INTERNAL Self self_world(lua_State *lua, const Where *where);
INTERNAL Self self_of(lua_State *lua, Handle *handle, const Where *where);
INTERNAL Self self_part(lua_State *lua, const Where *where);
INTERNAL Self self_body(lua_State *lua, const Where *where);

// A live part, body, joint or liquid of the same world.
INTERNAL ToppleId read_part(const Self *self, int index, const Where *where);
INTERNAL ToppleId read_body(const Self *self, int index, const Where *where);
INTERNAL ToppleId read_joint(const Self *self, int index, const Where *where);
INTERNAL ToppleId read_liquid(const Self *self, int index, const Where *where);

// Pushes what one of a world's tables has for a slot: nil for slot 0.
INTERNAL void push_handle(lua_State *lua, int table, int32_t slot);
// Adds the handles to the end of the list on top of the stack. Filling a table runs no finaliser.
INTERNAL void append_handles(lua_State *lua, int table, ToppleIds ids);
// Pushes a list of the handles of a field's ids.
INTERNAL void push_handle_list(const Self *self, int table, ToppleField field);
// The method `remove` of the handle at index 1.
INTERNAL int remove_object(lua_State *lua, const Kind *kind, const Where *where);
// For the __tostring of the handle at index 1.
INTERNAL int push_handle_text(lua_State *lua, const char *kind);

INTERNAL Handle *new_handle(lua_State *lua, Owner *owner, const Kind *kind, int user_values);
// Makes room in one of the world's tables for that many more objects, so that binding their handles cannot fail.
INTERNAL void reserve_handles(const Self *self, int table, int32_t more);
// Gives the handle at `index` its object, and enters it in one of the world's tables.
INTERNAL void bind_handle(const Self *self, int index, int table, ToppleId id);

// The world's observer. It has no Lua state, so it only records each change.
INTERNAL void note_change(void *owner, ToppleChange type, ToppleId id);
// Makes the tables show those changes. It allocates only for objects that a C host has made.
INTERNAL void apply_changes(const Self *self);
// Gives the handle on top of the stack what it is to answer once its live part has been removed.
INTERNAL void remember_part(const Self *self, int parts_table);

static inline void sync_handles(const Self *self) {
  if (self->owner->has_changes) apply_changes(self);
}
