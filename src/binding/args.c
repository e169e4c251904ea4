#include <ctype.h>
#include <stdarg.h>
#include <stdlib.h>

#include "base/scalar.h"
#include "binding/common.h"

enum { LONGEST_WORD = 40, ERROR_STACK = 12, PATH_SHOWN = 24 };

// Appends to the string on top of the stack.
static void add_path(lua_State *lua, const Where *where, int depth) {
  if (where->outer && depth < PATH_SHOWN) add_path(lua, where->outer, depth + 1);
  if (where->name) lua_pushfstring(lua, where->outer ? ".%s" : "%s", where->name);
  else lua_pushfstring(lua, "[%I]", where->index);
  lua_concat(lua, 2);
}

// The nearest line of the user's own code, and not of the library's Lua modules.
static void push_caller(lua_State *lua) {
  lua_Debug call;
  for (int level = 1; lua_getstack(lua, level, &call) && lua_getinfo(lua, "Sl", &call); level++) {
    if (call.currentline <= 0) break;
    if (strstr(call.source, "topple/forces.lua") || strstr(call.source, "topple/force_options.lua") ||
        strstr(call.source, "topple/character.lua"))
      continue;
    luaL_where(lua, level);
    return;
  }
  lua_pushliteral(lua, "");
}

void fail(lua_State *lua, const Where *where, const char *format, ...) {
  luaL_checkstack(lua, ERROR_STACK, NULL);
  push_caller(lua);
  if (where) add_path(lua, where, 0);
  lua_pushstring(lua, where ? ": " : "");
  va_list arguments;
  va_start(arguments, format);
  lua_pushvfstring(lua, format, arguments);
  va_end(arguments);
  lua_concat(lua, 3);
  lua_error(lua);
  abort();
}

static const char *describe_plain(lua_State *lua, int index) {
  switch (lua_type(lua, index)) {
  case LUA_TNONE:
  case LUA_TNIL: return lua_pushstring(lua, "nil");
  case LUA_TBOOLEAN: return lua_pushstring(lua, lua_toboolean(lua, index) ? "true" : "false");
  case LUA_TNUMBER:
    if (lua_isinteger(lua, index)) return lua_pushfstring(lua, "%I", lua_tointeger(lua, index));
    return isnan(lua_tonumber(lua, index)) ? lua_pushstring(lua, "nan")
                                           : lua_pushfstring(lua, "%f", lua_tonumber(lua, index));
  case LUA_TSTRING:
    return lua_rawlen(lua, index) > 200 ? lua_pushstring(lua, "a long string")
                                        : lua_pushfstring(lua, "'%s'", lua_tostring(lua, index));
  case LUA_TUSERDATA:
    if (luaL_getmetafield(lua, index, "__topple") == LUA_TNIL) break;
    lua_pop(lua, 1);
    return luaL_tolstring(lua, index, NULL);
  default: break;
  }
  return lua_pushfstring(lua, "a %s", luaL_typename(lua, index));
}

const char *describe(lua_State *lua, int index) {
  enum { ITEMS_SHOWN = 4 };
  index = lua_absindex(lua, index);
  luaL_checkstack(lua, ERROR_STACK + 2 * ITEMS_SHOWN, NULL);
  int length = lua_istable(lua, index)
                   ? (int)(lua_rawlen(lua, index) > ITEMS_SHOWN ? ITEMS_SHOWN + 1 : lua_rawlen(lua, index))
                   : 0;
  if (length == 0) return describe_plain(lua, index);
  int shown = min_int(length, ITEMS_SHOWN);
  for (int i = 1; i <= shown; i++) {
    lua_pushstring(lua, i == 1 ? "{" : ", ");
    lua_rawgeti(lua, index, i);
    describe_plain(lua, lua_gettop(lua));
    lua_remove(lua, -2);
  }
  lua_pushstring(lua, length > shown ? ", ...}" : "}");
  lua_concat(lua, 2 * shown + 1);
  return lua_tostring(lua, -1);
}

void fail_expected(lua_State *lua, const Where *where, const char *expected, int index) {
  fail(lua, where, "expected %s, got %s", expected, describe(lua, index));
}

// Edits between two words, where swapping neighbours is one and case is none.
static int edit_distance(const char *a, const char *b) {
  int a_length = (int)strlen(a), b_length = (int)strlen(b), table[LONGEST_WORD + 1][LONGEST_WORD + 1];
  if (a_length > LONGEST_WORD || b_length > LONGEST_WORD) return INT16_MAX;
  for (int i = 0; i <= a_length; i++) {
    for (int j = 0; j <= b_length; j++) {
      int *cell = &table[i][j];
      *cell = i + j;
      if (i == 0 || j == 0) continue;
      *cell = min_int(min_int(table[i - 1][j], table[i][j - 1]) + 1,
                      table[i - 1][j - 1] + (tolower((unsigned char)a[i - 1]) != tolower((unsigned char)b[j - 1])));
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
        *cell = min_int(*cell, table[i - 2][j - 2] + 1);
    }
  }
  return table[a_length][b_length];
}

// Lower is nearer. A name that holds the word, or is held in it, is offered when no slip explains it.
static int remoteness(const char *word, const char *name) {
  int distance = edit_distance(word, name), length = (int)strlen(word);
  if (distance <= (length + 1) / 3 + (length == 4) && distance < length) return distance;
  bool is_inside = (length > 2 && strstr(name, word)) || (strlen(name) > 2 && strstr(word, name));
  return is_inside && distance < INT16_MAX ? LONGEST_WORD + distance : INT16_MAX;
}

void push_nearest(lua_State *lua, const char *word, int names) {
  names = lua_absindex(lua, names);
  int best = INT16_MAX;
  lua_pushnil(lua);
  for (lua_pushnil(lua); lua_next(lua, names); lua_pop(lua, 1)) {
    if (lua_type(lua, -2) != LUA_TSTRING) continue;
    const char *name = lua_tostring(lua, -2);
    int score = remoteness(word, name);
    if (score > best || score == INT16_MAX || (score == best && strcmp(name, lua_tostring(lua, -3)) > 0)) continue;
    best = score;
    lua_copy(lua, -2, -3);
  }
}

// A name that only one dimension has. It is explained when `witness` is among the names that were open.
typedef struct {
  const char *name;
  int dimensions;
  const char *witness;
  bool is_replacement;
} OneSided;

static const OneSided ONE_SIDED[] = {
    {"circle", 2, "sphere", true},
    {"polygon", 2, "hull", true},
    {"chain", 2, "mesh", true},
    {"segment", 2, "mesh", true},
    {"loop", 2, "mesh"},
    {"angle", 2, "rotation", true},
    {"sphere", 3, "circle", true},
    {"hull", 3, "polygon", true},
    {"mesh", 3, "chain", true},
    {"cylinder", 3, "circle"},
    {"rotation", 3, "angle", true},
    {"inertia_tensor", 3, "inertia", true},
    {"z", 3, "y"},
    {"vz", 3, "vy"},
    {"ball", 3, "hinge", true},
    {"cone", 3, "limits", true},
    {"twist", 3, "limits", true},
    {"axle", 3, "axis"},
    {"swing", 3, "limits"},
    {"friction", 3, "motor_force"},
};

// Pushes and returns a hint, which may be empty.
static const char *push_hint(lua_State *lua, const char *word, int names, bool is_ours) {
  for (const OneSided *entry = ONE_SIDED; is_ours && entry < ONE_SIDED + COUNT_OF(ONE_SIDED); entry++) {
    if (strcmp(word, entry->name) != 0 || push_raw_field(lua, names, entry->witness) == LUA_TNIL) continue;
    const char *home = entry->dimensions == 2 ? "2D worlds, from topple.world" : "3D worlds, from topple.world3d";
    return lua_pushfstring(lua, entry->is_replacement ? " (that is for %s; did you mean '%s'?)" : " (that is for %s)",
                           home, entry->witness);
  }
  push_nearest(lua, word, names);
  return lua_isnil(lua, -1) ? "" : lua_pushfstring(lua, " (did you mean '%s'?)", lua_tostring(lua, -1));
}

void fail_unknown(lua_State *lua, const Where *where, const char *kind, int index, int names, const char *advice) {
  index = lua_absindex(lua, index);
  names = lua_absindex(lua, names);
  const char *key = describe(lua, index), *hint = "";
  if (lua_type(lua, index) == LUA_TSTRING)
    hint = push_hint(lua, lua_tostring(lua, index), names, strcmp(kind, "layer") != 0);
  fail(lua, where, "unknown %s %s%s%s", kind, key, hint, advice ? advice : "");
}

const Kind *kind_of(lua_State *lua, int index) {
  if (lua_type(lua, index) != LUA_TUSERDATA || luaL_getmetafield(lua, index, "__topple") == LUA_TNIL) return NULL;
  lua_pop(lua, 1);
  return ((const Object *)lua_touserdata(lua, index))->kind;
}

void refuse_other_dimension(lua_State *lua, int index, const Kind *kind, const Where *where) {
  const Kind *given = kind_of(lua, index);
  if (given && given != kind && strcmp(given->name, kind->name) == 0)
    fail(lua, where, "%s belongs to another world, which is %dD and not %dD", describe(lua, index), given->dimensions,
         kind->dimensions);
}

void fail_kind(lua_State *lua, int index, const Kind *kind, const Where *where) {
  refuse_other_dimension(lua, index, kind, where);
  const char *got = describe(lua, index);
  fail(lua, where, "expected a %s, got %s%s", kind->name, got, index == 1 ? " (call methods with ':')" : "");
}

void *new_object(lua_State *lua, const Kind *kind, size_t size, int user_values) {
  Object *object = memset(lua_newuserdatauv(lua, size, user_values), 0, size);
  object->kind = kind;
  lua_rawgetp(lua, LUA_REGISTRYINDEX, kind);
  lua_setmetatable(lua, -2);
  return object;
}

void push_weak_table(lua_State *lua, const char *mode) {
  lua_newtable(lua);
  lua_createtable(lua, 0, 1);
  lua_pushstring(lua, mode);
  lua_setfield(lua, -2, "__mode");
  lua_setmetatable(lua, -2);
}

void define_kind(lua_State *lua, const Kind *kind, const luaL_Reg *metamethods, int upvalues) {
  lua_newtable(lua);
  lua_insert(lua, -upvalues - 1);
  luaL_setfuncs(lua, metamethods, upvalues);
  lua_pushstring(lua, kind->name);
  lua_setfield(lua, -2, "__topple");
  lua_pushfstring(lua, "topple.%s", kind->name);
  lua_pushvalue(lua, -1);
  lua_setfield(lua, -3, "__name");
  lua_setfield(lua, -2, "__metatable");
  lua_rawsetp(lua, LUA_REGISTRYINDEX, kind);
}

double read_number(lua_State *lua, int index, const Where *where) {
  if (lua_type(lua, index) != LUA_TNUMBER) fail_expected(lua, where, "a number", index);
  double number = lua_tonumber(lua, index);
  if (!(fabs(number) <= FLT_MAX)) fail_expected(lua, where, "a finite number that fits a 32-bit float", index);
  return number;
}

double read_number_in(lua_State *lua, int index, const Where *where, double low, double high) {
  double number = read_number(lua, index, where);
  if (number >= low && number <= high) return number;
  const char *got = describe(lua, index);
  if (high >= FLT_MAX) fail(lua, where, "expected a number of at least %f, got %s", low, got);
  fail(lua, where, "expected a number within the limits of %f to %f, got %s", low, high, got);
}

bool read_boolean(lua_State *lua, int index, const Where *where) {
  if (!lua_isboolean(lua, index)) fail_expected(lua, where, "true or false", index);
  return lua_toboolean(lua, index);
}

void read_table(lua_State *lua, int index, const Where *where) {
  if (!lua_istable(lua, index)) fail_expected(lua, where, "a table", index);
}

// lua_getfield would run a metamethod, and pushing the key could run the collector.
int push_raw_field(lua_State *lua, int table, const char *name) {
  for (lua_pushnil(lua); lua_next(lua, table); lua_pop(lua, 1)) {
    if (lua_type(lua, -2) != LUA_TSTRING || strcmp(lua_tostring(lua, -2), name) != 0) continue;
    lua_remove(lua, -2);
    return lua_type(lua, -1);
  }
  lua_pushnil(lua);
  return LUA_TNIL;
}

lua_Integer read_list(lua_State *lua, int index, const Where *where, const char *expected) {
  if (!lua_istable(lua, index)) fail_expected(lua, where, expected, index);
  index = lua_absindex(lua, index);
  lua_Integer length = (lua_Integer)lua_rawlen(lua, index), keys = 0;
  for (lua_pushnil(lua); lua_next(lua, index); lua_pop(lua, 1)) keys++;
  if (keys != length) fail(lua, where, "expected %s, got a table with holes or named fields", expected);
  return length;
}

static int find_name(lua_State *lua, int index, const char *const *names) {
  size_t length = 0;
  const char *word = lua_type(lua, index) == LUA_TSTRING ? lua_tolstring(lua, index, &length) : NULL;
  for (int i = 0; word && names[i]; i++) {
    if (strcmp(word, names[i]) == 0 && length == strlen(word)) return i;
  }
  return -1;
}

int read_choice(lua_State *lua, int index, const Where *where, const char *kind, const char *const *names) {
  int choice = find_name(lua, index, names);
  if (choice >= 0) return choice;
  index = lua_absindex(lua, index);
  luaL_checkstack(lua, ERROR_STACK, NULL);
  if (index > lua_gettop(lua)) lua_settop(lua, index);
  lua_newtable(lua);
  int table = lua_gettop(lua);
  lua_pushliteral(lua, "; expected one of: ");
  for (int i = 0; names[i]; i++) {
    lua_pushboolean(lua, true);
    lua_setfield(lua, table, names[i]);
    lua_pushfstring(lua, i ? ", %s" : "%s", names[i]);
    lua_concat(lua, 2);
  }
  fail_unknown(lua, where, kind, index, table, lua_tostring(lua, -1));
}

int read_options(lua_State *lua, int index, const Where *where, const char *const *names) {
  bool is_given = !lua_isnoneornil(lua, index);
  if (is_given) read_table(lua, index, where);
  int first = lua_gettop(lua) + 1, count = 0;
  while (names[count]) count++;
  luaL_checkstack(lua, count + LUA_MINSTACK, NULL);
  lua_settop(lua, first + count - 1);
  if (!is_given) return first;
  for (lua_pushnil(lua); lua_next(lua, index);) lua_replace(lua, first + read_choice(lua, -2, where, "option", names));
  return first;
}

int spread_tuple(lua_State *lua, int index, const Where *where, const char *const *names) {
  int first = lua_gettop(lua) + 1, count = 0;
  while (names[count]) count++;
  luaL_checkstack(lua, count + LUA_MINSTACK, NULL);
  lua_settop(lua, first + count - 1);
  for (lua_pushnil(lua); lua_next(lua, index);) {
    lua_Integer place = lua_isinteger(lua, -2) ? lua_tointeger(lua, -2) : 0;
    lua_replace(lua,
                first + (place >= 1 && place <= count ? (int)place - 1 : read_choice(lua, -2, where, "field", names)));
  }
  return first;
}
