// One table of properties for each kind of object gives the engine's fields their Lua names and types. It drives the
// constructor, reading, assigning, listing and "did you mean". The limits are the engine's.
#pragma once

#include "binding/world/handle.h"

typedef struct Property Property;

// What a value points to is in the draft, or in the Lua value.
typedef void ValueReader(const Self *self, const Property *property, int index, const Where *where, ToppleValue *value);
// Leaves the value on top of the stack. `value` is NULL for a property with no field, or of a removed object.
typedef void ValuePusher(const Self *self, const Property *property, const ToppleValue *value);

typedef struct {
  const char *name; // as topple.properties gives it
  ValueReader *read;
  ValuePusher *push;
  const char *const *choices; // ending with NULL
} ValueType;

enum {
  IS_FIXED = 1 << 0,          // only a constructor sets it
  IS_NIL_UNLESS_SET = 1 << 1, // and not its default
  IS_AXIS = 1 << 2,           // one number of a vector
  OUTLIVES_IT = 1 << 3,       // a removed object still answers
  IS_MEASURED = 1 << 4,       // it is read as it is, and not as a short decimal
  IS_ALIAS = 1 << 5,          // another way to what other properties hold, so it is not saved
  IS_IN_FRAMES = 1 << 6,      // it is saved as a part of its joint's frames
};

struct Property {
  const char *name;
  const ValueType *type;
  ToppleField field; // or TOPPLE_NO_FIELD
  uint32_t flags;
  int which; // an axis, a type of shape or a user value, for a type that serves several properties
};

enum { MAX_PROPERTIES = 80 };

// Every object of one kind.
typedef struct {
  const Property *properties;
  int count;
  const luaL_Reg *(*methods)(void);
  bool has_data;
  // Whether this object has a property, and whether the value is its own and not a default or its parent's.
  bool (*has)(const Self *self, const Property *property);
  bool (*is_own)(const Self *self, const Property *property);
} Class;

INTERNAL ValueReader read_number_value, read_flag_value, read_vec_value, read_layers_value, read_name_value,
    read_data_value;
INTERNAL ValuePusher push_number_value, push_flag_value, push_vec_value, push_spin_value, push_part_value,
    push_layers_value, push_name_value, push_data_value, push_alive_value, push_id_value, push_own_world_value;

#define VALUE_TYPE(name, ...) (&(const ValueType){name, __VA_ARGS__})
#define READ_ONLY(name, push) VALUE_TYPE(name, NULL, push)
#define NUMBER_TYPE VALUE_TYPE("number", read_number_value, push_number_value)
#define BOOLEAN_TYPE VALUE_TYPE("boolean", read_flag_value, push_flag_value)
#define VEC_TYPE VALUE_TYPE("vector", read_vec_value, push_vec_value)
#define LAYERS_TYPE VALUE_TYPE("layers", read_layers_value, push_layers_value)
#define NAME_TYPE VALUE_TYPE("string", read_name_value, push_name_value)
#define DATA_TYPE VALUE_TYPE("table", read_data_value, push_data_value)
#if TOPPLE_DIMENSIONS == 2
#define SPIN_TYPE_NAME "number"
#else
#define SPIN_TYPE_NAME "vector"
#endif

// The properties that every part and joint has.
#define HANDLE_PROPERTIES                                                                                              \
  {"id", READ_ONLY("integer", push_id_value), TOPPLE_NO_FIELD, OUTLIVES_IT},                                           \
      {"alive", READ_ONLY("boolean", push_alive_value), TOPPLE_NO_FIELD, OUTLIVES_IT}, {                               \
    "world", READ_ONLY("world", push_own_world_value), TOPPLE_NO_FIELD, OUTLIVES_IT                                    \
  }

// What the limits of a field are to be multiplied by.
INTERNAL double property_unit(const Self *self, const ToppleFieldInfo *info);
INTERNAL bool property_is_own(const Self *self, const Property *property);

// In these three, `field` is the property's, or the one that stands for it in this object.
INTERNAL void push_property(const Self *self, const Property *property, ToppleField field);
// Reads a constructor's value into a definition.
INTERNAL void define_property(const Self *self, const Property *property, ToppleField field, int index,
                              const Where *where, void *def);
// Raises any error but TOPPLE_BAD_SHAPE, which it returns, with what it read in `value`.
INTERNAL ToppleError assign_property(const Self *self, const Property *property, ToppleField field, int index,
                                     const Where *where, ToppleValue *value);
// Copies a name or data, at `value`, to the handle at `holder`, if the property is one of those.
INTERNAL void keep_lua_value(lua_State *lua, const Property *property, int value, int holder);

// Pushes, and records for spread_spec, a table from names to properties and methods.
INTERNAL void define_members(lua_State *lua, const Class *class);
// For __index and __newindex, whose upvalue is that table. Returns NULL, having pushed it, for a method.
INTERNAL const Property *find_member(lua_State *lua, const char *kind, bool has_data);
INTERNAL const Property *find_assignable(lua_State *lua, const char *kind, bool has_data);

typedef struct {
  const Property *property;
  int index; // of its value on the stack
} Given;

// A constructor's fields in the order of their class's table, and not in the order of `pairs`.
typedef struct {
  Given fields[MAX_PROPERTIES];
  int count;
} Spec;

// Pushes the values of a constructor's table.
INTERNAL void spread_spec(lua_State *lua, int index, const Where *where, const Class *class, Spec *spec);
// Returns 0 for a field that was not given.
INTERNAL int spec_value(const Spec *spec, const char *name);
