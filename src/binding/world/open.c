// Adds this dimension to the module.
#include "binding/world/forces.h"
#include "binding/world/hits.h"
#include "binding/world/methods.h"
#include "binding/world/part.h"
#include "binding/world/saving.h"
#include "binding/world/snapshots.h"

static void check_world(lua_State *lua, const Where *where) { self_world(lua, where); }

static void add_world_methods(lua_State *lua, const luaL_Reg *methods) {
  static WorldCheck *const CHECK = check_world;
  lua_rawgetp(lua, LUA_REGISTRYINDEX, world_class());
  lua_pushlightuserdata(lua, (void *)&CHECK);
  luaL_setfuncs(lua, methods, 1);
  lua_pop(lua, 1);
}

static void open_insides(lua_State *lua) {
  static const luaL_Reg functions[] = {{"world", new_world},
                                       {"properties", list_properties},
                                       {"own_fields", list_own_fields},
                                       {"add_drops", add_saved_drops},
                                       {"keep_state", keep_hook_state},
                                       {"keep_volume", keep_volume},
                                       {"maps", get_maps},
                                       {"set_maps", set_maps},
                                       {0}};
  push_insides(lua);
  luaL_newlib(lua, functions);
  add_saving_functions(lua);
  add_frame_functions(lua);
  add_cutting_functions(lua);
  add_removed_functions(lua);
  add_memory_functions(lua);
  lua_rawgetp(lua, LUA_REGISTRYINDEX, part_class());
  lua_setfield(lua, -2, "part_members");
#if TOPPLE_DIMENSIONS == 2
  add_figure_functions(lua);
#endif
  push_field_types(lua, world_class());
  lua_setfield(lua, -2, "world_types");
  push_field_types(lua, part_class());
  lua_setfield(lua, -2, "part_types");
  push_field_types(lua, joint_class());
  lua_setfield(lua, -2, "joint_types");
  push_field_types(lua, liquid_class());
  lua_setfield(lua, -2, "liquid_types");
  lua_rawseti(lua, -2, DIM);
  lua_pop(lua, 1);
}

void TOPPLE_SYMBOL(open)(lua_State *lua, const luaL_Reg *more_methods) {
  open_worlds(lua);
  add_world_methods(lua, more_methods);
  open_parts(lua);
  open_joints(lua);
  open_liquids(lua);
  open_hooks(lua);
  open_hits(lua);
  open_queries(lua);
  open_forces(lua);
  open_snapshots(lua);
  open_insides(lua);
  lua_pushcfunction(lua, new_world);
  lua_setfield(lua, -2, DIM == 2 ? "world" : "world3d");
}
