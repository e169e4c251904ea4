// Joints: their properties and their constructor.
#pragma once

#include "binding/world/property.h"

INTERNAL const Class *joint_class(void);
INTERNAL void open_joints(lua_State *lua);
INTERNAL int world_make_joint(lua_State *lua);
