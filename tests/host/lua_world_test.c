// A C host and a script that use one world.
#include <lauxlib.h>
#include <lualib.h>
#include <topple.h>
#include <topple/lua.h>

#include "checks.h"

static void script(lua_State *lua, const char *code) {
  if (luaL_dostring(lua, code)) fail_msg("%s", lua_tostring(lua, -1));
}

static ToppleWorld *global_world(lua_State *lua) {
  lua_getglobal(lua, "world");
  ToppleWorld *world = topple_to_world(lua, -1);
  lua_pop(lua, 1);
  return world;
}

static int spawn(lua_State *lua) {
  TopplePartDef part = ball_at((float)luaL_checknumber(lua, 1), 0.6F);
  part.name = text("spawned");
  make(global_world(lua), part);
  return 0;
}

static int destroy(lua_State *lua) {
  ToppleWorld *world = global_world(lua);
  lua_pushboolean(lua, topple_remove(world, topple_to_id(lua, 1, world)).code == TOPPLE_OK);
  return 1;
}

static int open_state(void **state) {
  lua_State *lua = *state = luaL_newstate();
  luaL_openlibs(lua);
  luaL_requiref(lua, "topple", luaopen_topple, 1);
  lua_register(lua, "spawn", spawn);
  lua_register(lua, "destroy", destroy);
  script(lua, TOPPLE_DIMENSIONS == 2 ? "world, other = topple.world(), topple.world3d()"
                                     : "world, other = topple.world3d(), topple.world()");
  OK(add_floor(global_world(lua), NULL));
  return 0;
}

static int close_state(void **state) {
  lua_close(*state);
  return 0;
}

static void only_an_open_world_of_this_dimension_has_a_c_world(void **state) {
  script(*state, "world:close()");
  assert_null(global_world(*state));
  script(*state, "world = other");
  assert_null(global_world(*state));
  script(*state, "world = io.stdout");
  assert_null(global_world(*state));
}

static void the_script_sees_what_the_host_makes_and_removes(void **state) {
  OK(add_chain(global_world(*state)));
  script(*state, "local joint = world:joints()[2]\n"
                 "assert(joint.type == 'slider' and joint.name == 'slider' and joint.b == world:bodies()[2])\n"
                 "assert(world:get(joint.id) == joint and world:find('floor').type == 'static')\n"
                 "local ball, x = joint.a, joint.a.x\n"
                 "ball:on('sleep', print)\n"
                 "assert(destroy(ball) and not ball.alive and not joint.alive and ball.x == x)\n"
                 "spawn(7)\n"
                 "assert(world:find('spawned').x == 7 and world:find('spawned') ~= ball)\n"
                 "local kept = setmetatable({ ball }, { __mode = 'v' })\n"
                 "ball, joint = nil, nil\n"
                 "collectgarbage()\n"
                 "assert(not kept[1])");
}

static void handlers_see_what_the_host_does_within_a_step(void **state) {
  ToppleHookDef own = topple_hook_def(TOPPLE_STEP_EVENT);
  OK(topple_hook_create(global_world(*state), &own, NULL));
  script(*state, "local landed, left = 0, 0\n"
                 "world:every(0.25, function() spawn(world.time * 10) end)\n"
                 "world:on('enter', function(a, b)\n"
                 "  landed = landed + 1\n"
                 "  destroy(a.name == 'spawned' and a or b)\n"
                 "end)\n"
                 "world:on('exit', function(a, b) left = left + (a.alive ~= b.alive and 1 or 0) end)\n"
                 "world:run(1.24)\n"
                 "assert(landed == 4 and left == 4 and #world:bodies() == 1, landed .. ' ' .. left)");
}

static void the_script_follows_a_restore_by_the_host(void **state) {
  ToppleWorld *world = global_world(*state);
  ToppleSnapshot *snapshot = NULL;
  script(*state, "spawn(1)");
  OK(topple_snapshot_write(world, &snapshot));
  script(*state, "world:find('spawned'):remove()\n"
                 "late = world:body { name = 'late' }");
  OK(topple_snapshot_restore(world, snapshot));
  topple_snapshot_destroy(snapshot);
  script(*state, "assert(#world:bodies() == 2 and world:find('spawned').x == 1 and not late.alive)\n"
                 "world:run(1)\n"
                 "world:audit()");
}

#define WITH_STATE(test) cmocka_unit_test_setup_teardown(test, open_state, close_state)

int main(void) {
  const struct CMUnitTest tests[] = {
      WITH_STATE(only_an_open_world_of_this_dimension_has_a_c_world),
      WITH_STATE(the_script_sees_what_the_host_makes_and_removes),
      WITH_STATE(handlers_see_what_the_host_does_within_a_step),
      WITH_STATE(the_script_follows_a_restore_by_the_host),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
