// Parts and bodies: their properties are in part_fields.c, their constructors in part_make.c, and their methods in
// part_calls.c.
#pragma once

#include "binding/world/property.h"

INTERNAL const Class *part_class(void);
INTERNAL const luaL_Reg *part_methods(void);
INTERNAL void open_parts(lua_State *lua);

static inline bool is_body_field(ToppleField field) { return field >= TOPPLE_BODY_TYPE && field < TOPPLE_JOINT_ANCHOR; }

// A child's `mass` is its own.
static inline ToppleField field_of_part(const Property *property, bool is_root) {
  return property->field == TOPPLE_BODY_MASS && !is_root ? TOPPLE_PART_MASS : property->field;
}

INTERNAL int world_make_body(lua_State *lua);
INTERNAL int part_add(lua_State *lua);
// Reads a shape and its pose for a query.
INTERNAL TopplePartDef read_query_shape(const Self *self, int index, const Where *where);
// Finds the part, under this one or in this world, whose name is at index 2.
INTERNAL int push_named_part(const Self *self);
