// Reaches the C world behind a Lua one. Include it after topple/2d.h or topple/3d.h, or define TOPPLE_DIMENSIONS.
//
// What the host makes or removes, Lua sees. A Lua world is stepped and closed from Lua, since that is what calls its
// handlers. The Lua module keeps a part's `color`, `visible` and `order` in its tags, and its `image` in its user data.
#pragma once

#include "types.h"

TOPPLE_BEGIN_C
struct lua_State;
TOPPLE_END_C

TOPPLE_BEGIN

// NULL unless the value is an open world of this dimension. It lasts until that is closed or collected.
TOPPLE_API ToppleWorld *topple_to_world(struct lua_State *lua, int index);
// TOPPLE_NO_ID unless the value is a body, a part or a joint of that world.
TOPPLE_API ToppleId topple_to_id(struct lua_State *lua, int index, const ToppleWorld *world);

TOPPLE_END
