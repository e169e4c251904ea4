// What the peers' bindings share. They hardly check their arguments, so that a peer's time is its own.
// The comment above a function lists its arguments and results, where "(3)" is three numbers. A process has one world.
#pragma once

#ifdef __cplusplus
#include <lua.hpp>
#else
#include <lauxlib.h>
#include <lua.h>
#endif

#define BODY_TYPE "peer.body"

// The kinds of shape in space, as api_3d.lua names them.
typedef enum { SPHERE, BOX, CAPSULE, CYLINDER, HULL, MESH } ShapeKind;

static inline ShapeKind shape_kind(lua_State *L, int index) {
  static const char *const names[] = {"sphere", "box", "capsule", "cylinder", "hull", "mesh", NULL};
  return (ShapeKind)luaL_checkoption(L, index, NULL, names);
}

static inline float number(lua_State *L, int index) { return (float)lua_tonumber(L, index); }

static inline int integer(lua_State *L, int index) { return (int)lua_tointeger(L, index); }

static inline int length(lua_State *L, int list) { return (int)lua_rawlen(L, list); }

// A number in a list, counting from 0.
static inline float item(lua_State *L, int list, int i) {
  lua_rawgeti(L, list, i + 1);
  float value = number(L, -1);
  lua_pop(L, 1);
  return value;
}

// Pushes a new body, and returns the room in it for the peer's handle.
static inline void *push_body(lua_State *L, size_t size) {
  void *handle = lua_newuserdatauv(L, size, 0);
  luaL_setmetatable(L, BODY_TYPE);
  return handle;
}

// Gives bodies their methods, and pushes the module's table.
static inline int open_binding(lua_State *L, const luaL_Reg *functions, const luaL_Reg *methods) {
  luaL_newmetatable(L, BODY_TYPE);
  lua_newtable(L);
  luaL_setfuncs(L, methods, 0);
  lua_setfield(L, -2, "__index");
  lua_newtable(L);
  luaL_setfuncs(L, functions, 0);
  return 1;
}
