#include "binding/common.h"
#include "module/open_lua.h"
#include "topple.h"

int luaopen_topple(lua_State *lua) {
  open_binding(lua);
  if (luaL_loadbuffer(lua, OPEN_LUA, sizeof OPEN_LUA - 1, "=topple") != LUA_OK) return lua_error(lua);
  lua_pushvalue(lua, -2);
  push_insides(lua);
  lua_call(lua, 2, 0);
  return 1;
}
