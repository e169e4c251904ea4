// What drawing a world shares between the dimensions.
#pragma once

#include "bind/host.h"
#include "bind/world/bind.h"

// Leaves in scratch.ranking the parts with shapes in enabled bodies, by `order` and then oldest first.
INTERNAL void rank_parts_for_drawing(World *world, bool with_invisible);
// Visits each point at which a contact touches.
INTERNAL void show_contact(World *world, Id id, HostContactVisitor *visit, void *context);
// During world:draw. The method's first `arguments` are on top of the stack.
INTERNAL void call_pen(lua_State *lua, const char *method, int arguments);
// Each dimension has its own. It draws the live part whose handle is at `index`.
INTERNAL void draw_part(lua_State *lua, int index, const Where *where);
