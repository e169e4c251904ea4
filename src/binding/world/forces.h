// Calls the functions of forces and fields, and gives the engine what they return.
#pragma once

#include "binding/world/owner.h"

INTERNAL void open_forces(lua_State *lua);
// Makes what a field's function is given. The world is at index 1.
INTERNAL void prepare_for_fields(const Self *self);
// `function` is the top of the stack, and stays so. `parts` is the index of the table of parts' handles.
INTERNAL void call_force(const Self *self, const ToppleEvent *event, double dt, int function, int parts);
