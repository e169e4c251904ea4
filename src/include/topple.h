// Opens Topple's Lua modules. The engine's own API is in topple/2d.h and topple/3d.h.
#ifndef TOPPLE_H
#define TOPPLE_H

#include "topple/common.h"

TOPPLE_BEGIN_C

struct lua_State;

// Opens the module `topple`, as `require` or `luaL_requiref` would.
TOPPLE_API int luaopen_topple(struct lua_State *lua);

// Opens `topple_io`, which saved worlds and Tiled maps require. It is there if TOPPLE_HAS_IO is defined.
TOPPLE_API int luaopen_topple_io(struct lua_State *lua);

TOPPLE_END_C

#endif
