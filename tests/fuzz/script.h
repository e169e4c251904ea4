// A fuzzer whose target is a Lua script. Define SCRIPT, the path of a file that returns a function of the input, and
// include this. An error in the function is a finding. Define BINARY_INPUT too if the input is not text: it is then
// mutated byte by byte, and only the coverage of C counts.
#pragma once

#include <lauxlib.h>
#include <lualib.h>

#include "input.h"
#include "topple.h"

#ifndef BINARY_INPUT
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
#endif

static int add_traceback(lua_State *lua) {
  luaL_traceback(lua, lua, luaL_tolstring(lua, 1, NULL), 1);
  return 1;
}

static void require_success(lua_State *lua, int status) {
  if (status != LUA_OK) broken(lua_tostring(lua, -1), SCRIPT, 0);
}

enum { HANDLER = 1, TARGET, MUTATOR }; // the functions that stay on the stack

static lua_State *script_state(void) {
  static lua_State *lua;
  if (lua) return lua;
  lua = luaL_newstate();
  REQUIRE(lua);
  luaL_openlibs(lua);
  luaL_requiref(lua, "topple", luaopen_topple, false);
  luaL_requiref(lua, "topple_io", luaopen_topple_io, false);
  lua_settop(lua, 0);
  lua_pushcfunction(lua, add_traceback);
  require_success(lua, luaL_loadfile(lua, SCRIPT));
  require_success(lua, lua_pcall(lua, 0, 1, HANDLER));
#ifndef BINARY_INPUT
  require_success(lua, luaL_dostring(lua, "return dofile 'tests/fuzz/mutate.lua' '" SCRIPT "'"));
#endif
  return lua;
}

int LLVMFuzzerInitialize(int *count, char ***words);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t most);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed);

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

#ifndef BINARY_INPUT
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed) {
  if (seed % 5 == 0) return LLVMFuzzerMutate(data, size, most);
  lua_State *lua = script_state();
  lua_sethook(lua, NULL, 0, 0);
  lua_pushvalue(lua, MUTATOR);
  lua_pushlstring(lua, (const char *)data, size);
  lua_pushinteger(lua, seed);
  require_success(lua, lua_pcall(lua, 2, 1, HANDLER));
  const char *text = lua_tolstring(lua, -1, &size);
  if (size > most) size = most;
  memcpy(data, text, size);
  lua_pop(lua, 1);
  return size;
}
#endif

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  lua_State *lua = script_state();
#ifndef BINARY_INPUT
  lua_sethook(lua, count_line, LUA_MASKLINE, 0);
  last_line = 0;
#endif
  lua_pushvalue(lua, TARGET);
  lua_pushlstring(lua, (const char *)data, size);
  require_success(lua, lua_pcall(lua, 1, 0, HANDLER));
  return 0;
}
