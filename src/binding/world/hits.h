// A hit is a userdata and not a table, so that its vectors are made only if they are read.
#pragma once

#include "binding/world/owner.h"

typedef struct {
  Object object;
  ToppleHit hit;
  TopplePresolve presolve;
  bool y_down;
  bool has_presolve, is_open; // in a presolve handler, and while that runs
} HitObject;

enum { HANDLES_PER_HIT = 3 };

INTERNAL void open_hits(lua_State *lua);
// Its two parts and the second body are the three values on top of the stack, which it replaces.
INTERNAL HitObject *push_hit(const Self *self, const ToppleHit *hit);
// Pushes a list of hits, which must not be the engine's, and returns 1. It works in the empty table at `spare`.
INTERNAL int push_hits(const Self *self, ToppleHits hits, int spare);
// Returns how many values it pushed: none for a hit that is not on a mesh.
INTERNAL int push_triangle(lua_State *lua, int32_t triangle);

// A kind with plain named fields. In its metamethods, find_record_field gives the key's place, from 1.
INTERNAL void define_record(lua_State *lua, const Kind *kind, const char *const *names, const luaL_Reg *metamethods);
INTERNAL int find_record_field(lua_State *lua, const char *kind);
