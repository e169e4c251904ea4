// A fuzzer whose target is a Lua script. Define SCRIPT, the path of a file that returns a function of the input, and
// include this. An error in the function is a finding.
#pragma once

#include <lauxlib.h>
#include <lualib.h>

#include "input.h"
#include "topple.h"

enum { COUNTERS = 1 << 16 };

// The compiler cannot instrument Lua, so libFuzzer is told here which line followed which.
static uint8_t line_counters[COUNTERS] __attribute__((section("__libfuzzer_extra_counters")));
static unsigned last_line;

static void count_line(lua_State *lua, lua_Debug *frame) {
  lua_getinfo(lua, "S", frame);
  unsigned line = (unsigned)frame->currentline + 521 * (unsigned)frame->srclen + 8191 * (unsigned)frame->linedefined;
  uint8_t *counter = &line_counters[(line + 31 * last_line) % COUNTERS];
  *counter += *counter < UINT8_MAX;
  last_line = line;
}

static int add_traceback(lua_State *lua) {
  luaL_traceback(lua, lua, luaL_tolstring(lua, 1, NULL), 1);
  return 1;
}

static void require_success(lua_State *lua, int status) {
  if (status != LUA_OK) broken(lua_tostring(lua, -1), SCRIPT, 0);
}

// Leaves the handler of errors and the script's function on the stack.
static lua_State *open_script(void) {
  lua_State *lua = luaL_newstate();
  REQUIRE(lua);
  luaL_openlibs(lua);
  luaL_requiref(lua, "topple", luaopen_topple, false);
  luaL_requiref(lua, "topple_io", luaopen_topple_io, false);
  lua_settop(lua, 0);
  lua_pushcfunction(lua, add_traceback);
  require_success(lua, luaL_loadfile(lua, SCRIPT));
  require_success(lua, lua_pcall(lua, 0, 1, 1));
  lua_sethook(lua, count_line, LUA_MASKLINE, 0);
  return lua;
}

int LLVMFuzzerInitialize(int *count, char ***words);

// Lua's garbage outlasts an input, so libFuzzer would look for leaks after each. LeakSanitizer still looks at the end.
int LLVMFuzzerInitialize(int *count, char ***words) {
  static char **longer, flag[] = "-detect_leaks=0";
  longer = (char **)calloc((size_t)*count + 2, sizeof *longer);
  REQUIRE(longer);
  for (int i = 0; i < *count; i++) longer[i] = (*words)[i];
  longer[(*count)++] = flag;
  *words = longer;
  return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  static lua_State *lua;
  if (!lua) lua = open_script();
  last_line = 0;
  lua_pushvalue(lua, 2);
  lua_pushlstring(lua, (const char *)data, size);
  require_success(lua, lua_pcall(lua, 1, 0, 1));
  return 0;
}
