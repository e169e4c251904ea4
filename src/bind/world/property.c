#include "bind/world/bind.h"

void read_float_value(const Self *self, const Property *property, int index, const Where *where, void *to) {
  double unit = property->flags & IS_LENGTH ? self->world->state.settings.meter : 1;
  bool is_absent = property->flags & IS_OPTIONAL && lua_isnil(self->lua, index);
  double high = property->high < FLT_MAX ? property->high * unit : FLT_MAX,
         low = property->low > -FLT_MAX ? property->low * unit : -FLT_MAX;
  double fallback = property->fallback < 0 ? property->fallback : property->fallback * unit; // a negative one is a sign
  double number = is_absent ? fallback : read_number(self->lua, index, where);
  // A limit that was assigned reads back as a float, which may be just past it.
  bool is_at_limit = (float)number == (float)low || (float)number == (float)high;
  *(float *)to =
      (float)(is_absent || (is_at_limit && (float)number != 0) ? number
                                                               : read_number_in(self->lua, index, where, low, high));
}

void push_float_value(const Self *self, const Property *property, const void *from) {
  float value = *(const float *)from;
  double unit = property->flags & IS_LENGTH ? self->world->state.settings.meter : 1;
  if (property->flags & IS_OPTIONAL && value == (float)(property->fallback * unit)) {
    lua_pushnil(self->lua);
  } else {
    lua_pushnumber(self->lua, property->flags & IS_MEASURED ? value : as_written(value));
  }
}

double as_written(float value) {
  double scale = 1;
  for (int digits = 0; digits <= 9 && fabsf(value) < 1e7F; digits++) {
    double rounded = rint(value * scale) / scale;
    if ((float)rounded == value) return rounded;
    scale *= 10;
  }
  return value;
}

void read_boolean_value(const Self *self, const Property *property, int index, const Where *where, void *to) {
  (void)property;
  *(bool *)to = read_boolean(self->lua, index, where);
}

void push_boolean_value(const Self *self, const Property *property, const void *from) {
  (void)property;
  lua_pushboolean(self->lua, *(const bool *)from);
}

void read_vec_value(const Self *self, const Property *property, int index, const Where *where, void *to) {
  Vec v = read_vec(self->lua, index, where);
  // A part that was attached inside a small scale is far away in its parent's units. Its true place is checked later.
  *(Vec *)to = property->flags & IS_LENGTH && !self->owner->is_loading ? check_point(self, v, where) : v;
}

void push_vec_value(const Self *self, const Property *property, const void *from) {
  (void)property;
  push_vec(self->lua, *(const Vec *)from);
}

// With its final zero, so that an empty name is still a name.
void read_name_value(const Self *self, const Property *property, int index, const Where *where, void *to) {
  (void)property;
  if (!lua_isnil(self->lua, index) && lua_type(self->lua, index) != LUA_TSTRING)
    fail_expected(self->lua, where, "a string", index);
  size_t length;
  const char *text = lua_tolstring(self->lua, index, &length);
  *(Blob *)to = text ? draft_blob(self, text, length + 1) : (Blob){0};
}

void push_name_value(const Self *self, const Property *property, const void *from) {
  (void)property;
  if (!from) {
    lua_getiuservalue(self->lua, 1, HANDLE_NAME);
  } else if (((const Blob *)from)->size == 0) {
    lua_pushnil(self->lua);
  } else {
    push_blob_text(self, (Blob){((const Blob *)from)->at, ((const Blob *)from)->size - 1}, 0);
  }
}

void read_data_value(const Self *self, const Property *property, int index, const Where *where, void *to) {
  (void)property, (void)to;
  if (!lua_isnil(self->lua, index)) read_table(self->lua, index, where);
}

void push_data_value(const Self *self, const Property *property, const void *from) {
  (void)from;
  if (lua_getiuservalue(self->lua, 1, property->which) != LUA_TNIL) return;
  lua_newtable(self->lua);
  lua_pushvalue(self->lua, -1);
  lua_setiuservalue(self->lua, 1, property->which);
}

void push_alive_value(const Self *self, const Property *property, const void *from) {
  (void)property, (void)from;
  lua_pushboolean(self->lua, handle_is_alive(lua_touserdata(self->lua, 1)));
}

void push_id_value(const Self *self, const Property *property, const void *from) {
  (void)property, (void)from;
  lua_pushinteger(self->lua, (lua_Integer)((const Handle *)lua_touserdata(self->lua, 1))->public_id);
}

void push_own_world_value(const Self *self, const Property *property, const void *from) {
  (void)property, (void)from;
  push_own_world(self->lua);
}

bool has_data_value(const Self *self, const Property *property) {
  bool has_one = lua_getiuservalue(self->lua, 1, property->which) != LUA_TNIL;
  lua_pop(self->lua, 1);
  return has_one;
}

void keep_lua_value(lua_State *lua, const Property *property, int value, int holder) {
  if (property->type->read != read_data_value && property->type->read != read_name_value) return;
  lua_pushvalue(lua, value);
  lua_setiuservalue(lua, holder, property->which);
}

void define_members(lua_State *lua, const Class *class) {
  lua_createtable(lua, 0, 4 * class->count); // sparse, for few collisions
  luaL_setfuncs(lua, class->methods(), 0);
  for (int i = 0; i < class->count; i++) {
    lua_pushlightuserdata(lua, (void *)&class->properties[i]);
    lua_setfield(lua, -2, class->properties[i].name);
  }
  lua_pushvalue(lua, -1);
  lua_rawsetp(lua, LUA_REGISTRYINDEX, class);
}

static const char DATA_ADVICE[] = "; keep your own fields in .data";

const Property *find_member(lua_State *lua, const char *kind, bool has_data) {
  lua_pushvalue(lua, 2);
  int type = lua_rawget(lua, lua_upvalueindex(1));
  if (type == LUA_TFUNCTION) return NULL;
  if (type == LUA_TNIL)
    fail_unknown(lua, WHERE_AT(NULL, kind), "property", 2, lua_upvalueindex(1), has_data ? DATA_ADVICE : NULL);
  return lua_touserdata(lua, -1);
}

const Property *find_assignable(lua_State *lua, const char *kind, bool has_data) {
  const Property *property = find_member(lua, kind, has_data);
  const Where *where = WHERE_AT(WHERE_AT(NULL, kind), lua_tostring(lua, 2));
  if (!property) fail(lua, where, "is a method, and cannot be assigned");
  if (property->flags & IS_FIXED) fail(lua, where, "is fixed: only the constructor sets it");
  if (!property->type->read) fail(lua, where, "is read-only");
  return property;
}

static _Noreturn void fail_unknown_field(lua_State *lua, const Where *where, const Class *class, int key) {
  lua_newtable(lua);
  for (int i = 0; i < class->count; i++) {
    if (!class->properties[i].type->read && !(class->properties[i].flags & IS_FIXED)) continue;
    lua_pushboolean(lua, true);
    lua_setfield(lua, -2, class->properties[i].name);
  }
  fail_unknown(lua, where, "field", key, -1, class->has_data ? DATA_ADVICE : NULL);
}

void spread_spec(lua_State *lua, int index, const Where *where, const Class *class, Spec *spec) {
  read_table(lua, index, where);
  index = lua_absindex(lua, index);
  luaL_checkstack(lua, MAX_PROPERTIES + LUA_MINSTACK, NULL);
  lua_rawgetp(lua, LUA_REGISTRYINDEX, class);
  int members = lua_gettop(lua);
  spec->count = 0;
  for (lua_pushnil(lua); lua_next(lua, index);) {
    lua_pushvalue(lua, -2);
    lua_rawget(lua, members);
    const Property *property = lua_touserdata(lua, -1);
    int key = lua_gettop(lua) - 2;
    if (!property) fail_unknown_field(lua, where, class, key);
    if (!property->type->read && !(property->flags & IS_FIXED))
      fail(lua, WHERE_AT(where, property->name), "is read-only");
    // The value stays on the stack, with a copy of the key above it for lua_next.
    lua_copy(lua, key, -1);
    lua_remove(lua, key);
    int at = spec->count++;
    for (; at > 0 && spec->fields[at - 1].property > property; at--) spec->fields[at] = spec->fields[at - 1];
    spec->fields[at] = (Given){property, key};
  }
}

int spec_value(const Spec *spec, const char *name) {
  for (int i = 0; i < spec->count; i++) {
    if (strcmp(spec->fields[i].property->name, name) == 0) return spec->fields[i].index;
  }
  return 0;
}
