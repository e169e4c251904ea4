// How a world's bodies look.
#pragma once

#include <lua.h>

#include "app/paint.h"

// Paints the world at `index` on the Lua stack, posed as by `body:pose(blend)`.
void paint_bodies(Canvas *canvas, const View *view, lua_State *lua, int index, float blend);
