// Lua 5.4's C API, under LuaJIT too. Every difference between the two is here.
//
// LuaJIT's build uses only the API of Lua 5.1, under lua-compat-5.3, since those are the headers that LuaRocks gives.
#pragma once

#include <lauxlib.h>
#include <lua.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>

#if LUA_VERSION_NUM >= 504

#define USERDATA_PREFIX

// Any 64-bit integer. `to_int64` is false for a value that is not a whole number.
static inline void push_int64(lua_State *lua, int64_t whole) { lua_pushinteger(lua, whole); }

static inline bool to_int64(lua_State *lua, int index, int64_t *whole) {
  int is_whole;
  *whole = lua_tointegerx(lua, index, &is_whole);
  return is_whole && lua_type(lua, index) == LUA_TNUMBER;
}

// Calls `function` with `context` as its one argument, leaves its result or its error, and returns the status. It
// raises no error itself.
static inline int call_protected(lua_State *lua, lua_CFunction function, void *context) {
  lua_pushcfunction(lua, function);
  lua_pushlightuserdata(lua, context);
  return lua_pcall(lua, 1, 1, 0);
}

// Whether the function at `index` could see that many arguments. It may allocate.
static inline bool takes_arguments(lua_State *lua, int index, int count) {
  lua_Debug about;
  lua_pushvalue(lua, index);
  lua_getinfo(lua, ">u", &about);
  return about.nparams >= count || about.isvararg;
}

// The metatable is on top of the stack, and its __index has a table of members as its first upvalue.
static inline void shorten_method_lookup(lua_State *lua) { (void)lua; }

#else

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

// lua-compat-5.3 follows each get with a call of this, which the compiler may then drop where its result is not used.
LUA_API int(lua_type)(lua_State *lua, int index) __attribute__((pure));

#include <compat-5.3.h>

#define LUA_PRELOAD_TABLE "_PRELOAD"
#define LUA_GCISRUNNING 9
#define lua_gc(...) COLLECT_WITH(__VA_ARGS__, 0, 0)
#define COLLECT_WITH(lua, what, data, ...) (lua_gc)(lua, what, data)

// The first member of each userdata that a script can hold. Unless that is null, LÖVE takes the userdata for one of its
// own objects, and crashes when it is sent through a channel or as an event.
#define USERDATA_PREFIX void *love_type;

// A userdata's user values are the items of its environment.
static inline void *lua_newuserdatauv(lua_State *lua, size_t size, int user_values) {
  void *block = lua_newuserdata(lua, size);
  if (user_values == 0) return block;
  lua_createtable(lua, user_values, 0);
  lua_setfenv(lua, -2);
  return block;
}

static inline int lua_getiuservalue(lua_State *lua, int index, int which) {
  lua_getfenv(lua, index);
  (lua_rawgeti)(lua, -1, which);
  lua_replace(lua, -2);
  return lua_type(lua, -1);
}

static inline int lua_setiuservalue(lua_State *lua, int index, int which) {
  lua_getfenv(lua, index);
  lua_insert(lua, -2);
  lua_rawseti(lua, -2, which);
  lua_pop(lua, 1);
  return 1;
}

// Lua 5.1 allocates for each push. This does so only for a function's first.
static inline void push_kept_function(lua_State *lua, lua_CFunction function) {
  if (lua_rawgetp(lua, LUA_REGISTRYINDEX, (void *)function) != LUA_TNIL) return;
  lua_pop(lua, 1);
  lua_pushcclosure(lua, function, 0);
  lua_pushvalue(lua, -1);
  lua_rawsetp(lua, LUA_REGISTRYINDEX, (void *)function);
}
#undef lua_pushcfunction
#define lua_pushcfunction push_kept_function

// All numbers are doubles. Those count as integers that are whole and at most 2^53, other than -0. A larger integer is
// an interned userdata, which has no arithmetic but passes whole from a saved world to the next.
#define MAX_EXACT_INTEGER (INT64_C(1) << 53)
#define WIDE_INTEGER "topple.integer"

typedef struct {
  USERDATA_PREFIX
  int64_t value;
} WideInteger;

static inline int is_exact_integer(lua_State *lua, int index) {
  if (lua_type(lua, index) != LUA_TNUMBER) return false;
  double number = lua_tonumber(lua, index);
  return fabs(number) <= MAX_EXACT_INTEGER && number == (double)(int64_t)number && (number != 0 || !signbit(number));
}
#undef lua_isinteger
#define lua_isinteger is_exact_integer

static inline lua_Integer to_integer(lua_State *lua, int index, int *is_whole) {
  double number = lua_tonumber(lua, index);
  lua_Integer whole = number >= (double)PTRDIFF_MIN && number < -(double)PTRDIFF_MIN ? (lua_Integer)number : 0;
  bool is_same = (double)whole == number;
  if (is_whole) *is_whole = is_same && lua_isnumber(lua, index);
  return is_same ? whole : 0;
}
#undef lua_tointegerx
#define lua_tointegerx to_integer

static inline bool to_int64(lua_State *lua, int index, int64_t *whole) {
  if (lua_type(lua, index) == LUA_TNUMBER) {
    double number = lua_tonumber(lua, index);
    *whole = number >= -0x1p63 && number < 0x1p63 ? (int64_t)number : 0;
    return (double)*whole == number;
  }
  const WideInteger *wide = lua_type(lua, index) == LUA_TUSERDATA ? luaL_testudata(lua, index, WIDE_INTEGER) : NULL;
  *whole = wide ? wide->value : 0;
  return wide;
}

static inline void push_digits(lua_State *lua, int64_t whole) {
  char digits[24];
  (void)snprintf(digits, sizeof digits, "%" PRId64, whole);
  lua_pushstring(lua, digits);
}

static inline int wide_integer_text(lua_State *lua) {
  push_digits(lua, ((const WideInteger *)luaL_checkudata(lua, 1, WIDE_INTEGER))->value);
  return 1;
}

// Their metatable also interns them, by their digits.
static inline void push_wide_metatable(lua_State *lua) {
  if (lua_getfield(lua, LUA_REGISTRYINDEX, WIDE_INTEGER) != LUA_TNIL) return;
  lua_pop(lua, 1);
  lua_newtable(lua);
  lua_pushcfunction(lua, wide_integer_text);
  lua_setfield(lua, -2, "__tostring");
  lua_pushliteral(lua, WIDE_INTEGER);
  lua_setfield(lua, -2, "__metatable");
  lua_newtable(lua);
  lua_pushliteral(lua, "v");
  lua_setfield(lua, -2, "__mode");
  lua_setmetatable(lua, -2);
  lua_pushvalue(lua, -1);
  lua_setfield(lua, LUA_REGISTRYINDEX, WIDE_INTEGER);
}

static inline void push_int64(lua_State *lua, int64_t whole) {
  if (whole >= -MAX_EXACT_INTEGER && whole <= MAX_EXACT_INTEGER) {
    lua_pushnumber(lua, (double)whole);
    return;
  }
  int metatable = lua_gettop(lua) + 1, digits = metatable + 1;
  push_wide_metatable(lua);
  push_digits(lua, whole);
  if (lua_getfield(lua, metatable, lua_tostring(lua, digits)) == LUA_TNIL) {
    *(WideInteger *)lua_newuserdata(lua, sizeof(WideInteger)) = (WideInteger){.value = whole};
    lua_pushvalue(lua, metatable);
    lua_setmetatable(lua, -2);
    lua_pushvalue(lua, -1);
    lua_setfield(lua, metatable, lua_tostring(lua, digits));
  }
  lua_replace(lua, metatable);
  lua_settop(lua, metatable);
}

// Lua 5.1 has no %I, and its %f leaves out the ".0" of a whole number.
static inline const char *push_formatted(lua_State *lua, const char *format, va_list arguments) {
  luaL_checkstack(lua, 4, NULL);
  lua_pushliteral(lua, "");
  for (const char *mark; (mark = strchr(format, '%')); format = mark + 2) {
    lua_pushlstring(lua, format, (size_t)(mark - format));
    if (mark[1] == 'I') {
      push_digits(lua, va_arg(arguments, lua_Integer));
    } else if (mark[1] == 'f') {
      double number = va_arg(arguments, double);
      (lua_pushfstring)(lua, number == floor(number) && fabs(number) < 1e14 ? "%f.0" : "%f", number);
    } else if (mark[1] == 's' || mark[1] == 'p') {
      (lua_pushfstring)(lua, mark[1] == 's' ? "%s" : "%p", va_arg(arguments, const char *));
    } else if (mark[1] == 'd' || mark[1] == 'c') {
      (lua_pushfstring)(lua, mark[1] == 'd' ? "%d" : "%c", va_arg(arguments, int));
    } else {
      lua_pushliteral(lua, "%");
    }
    lua_concat(lua, 3);
  }
  lua_pushstring(lua, format);
  lua_concat(lua, 2);
  return lua_tostring(lua, -1);
}
#define lua_pushvfstring push_formatted

static inline const char *push_format(lua_State *lua, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const char *text = push_formatted(lua, format, arguments);
  va_end(arguments);
  return text;
}
#define lua_pushfstring push_format

typedef struct {
  lua_CFunction function;
  void *context;
} ProtectedCall;

// lua_cpcall drops results, so this one waits in the registry.
static inline int call_and_keep(lua_State *lua) {
  ProtectedCall *call = lua_touserdata(lua, 1);
  lua_pushlightuserdata(lua, call->context);
  lua_replace(lua, 1);
  if (call->function(lua) == 0) lua_pushnil(lua);
  lua_rawsetp(lua, LUA_REGISTRYINDEX, call);
  return 0;
}

static inline int call_protected(lua_State *lua, lua_CFunction function, void *context) {
  ProtectedCall call = {function, context};
  int status = lua_cpcall(lua, call_and_keep, &call);
  if (status != LUA_OK || lua_rawgetp(lua, LUA_REGISTRYINDEX, &call) == LUA_TNIL) return status;
  lua_pushnil(lua);
  lua_rawsetp(lua, LUA_REGISTRYINDEX, &call);
  return status;
}

// Only LuaJIT's debug library tells, and a host may have left that out.
static inline bool takes_arguments(lua_State *lua, int index, int count) {
  int top = lua_gettop(lua);
  bool could = true;
  index = lua_absindex(lua, index);
  if (lua_getfield(lua, LUA_REGISTRYINDEX, "_LOADED") == LUA_TTABLE && lua_getfield(lua, -1, "debug") == LUA_TTABLE &&
      lua_getfield(lua, -1, "getinfo") == LUA_TFUNCTION) {
    lua_pushvalue(lua, index);
    lua_pushliteral(lua, "u");
    lua_call(lua, 2, 1);
    lua_getfield(lua, -1, "isvararg");
    could = lua_getfield(lua, -2, "nparams") != LUA_TNUMBER || lua_tonumber(lua, -1) >= count || lua_toboolean(lua, -2);
  }
  lua_settop(lua, top);
  return could;
}

// LuaJIT compiles a lookup in Lua away, but leaves compiled code for every call into C.
static inline void shorten_method_lookup(lua_State *lua) {
  static const char INDEX[] = "local index, members, type = ...\n"
                              "return function(object, key)\n"
                              "  local member = members[key]\n"
                              "  if type(member) == 'function' then return member end\n"
                              "  return index(object, key)\n"
                              "end";
  if (luaL_loadbuffer(lua, INDEX, sizeof INDEX - 1, "=topple") != LUA_OK) lua_error(lua);
  lua_getfield(lua, -2, "__index");
  lua_getupvalue(lua, -1, 1);
  bool has_type = lua_getglobal(lua, "type") == LUA_TFUNCTION;
  lua_call(lua, 3, 1);
  if (has_type) lua_setfield(lua, -2, "__index");
  else lua_pop(lua, 1);
}

#endif
