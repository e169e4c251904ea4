// The frames of a joint, as a saved world holds them.
#include <float.h>

#include "binding/world/handle.h"
#include "binding/world/saving.h"
#include "binding/world/values.h"

static const char *const FRAMES_FIELDS[] = {"a", "b", "winding", "spring_mass", NULL};
static const char *const END_FIELDS[] = {"anchor", "axis", ROTATION_NAME, DIM == 3 ? "axle" : NULL, NULL};

static Self self_joint(lua_State *lua) {
  static const Where FRAMES = {NULL, "frames"};
  return self_of(lua, check_kind(lua, 1, joint_kind(), NULL), &FRAMES);
}

static int get_frames(lua_State *lua) {
  Self self = self_joint(lua);
  ToppleJointFrames frames;
  check(&self, topple_joint_frames(world_of(&self), self.id, &frames));
  lua_newtable(lua);
  for (int side = 0; side < 2; side++) {
    lua_newtable(lua);
    push_vec(lua, frames.ends[side].anchor);
    push_vec(lua, frames.ends[side].axis);
    push_rotation(lua, frames.ends[side].rotation);
    if (DIM == 3) push_vec(lua, frames.ends[side].axle);
    for (int i = DIM; i >= 0; i--) lua_setfield(lua, -i - 2, END_FIELDS[i]);
    lua_setfield(lua, -2, FRAMES_FIELDS[side]);
  }
  lua_pushnumber(lua, frames.winding);
  lua_setfield(lua, -2, "winding");
  if (frames.spring_mass_count == 0) return 1;
  lua_createtable(lua, frames.spring_mass_count, 0);
  for (int i = 0; i < frames.spring_mass_count; i++) {
    lua_pushnumber(lua, frames.spring_mass[i]);
    lua_rawseti(lua, -2, i + 1);
  }
  lua_setfield(lua, -2, "spring_mass");
  return 1;
}

// Leaves its fields on the stack, and returns the index of the first.
static int read_joint_frame(lua_State *lua, int index, const Where *where, ToppleJointFrame *frame) {
  read_table(lua, index, where);
  int first = read_options(lua, index, where, END_FIELDS);
  frame->anchor = read_vec(lua, first, WHERE_AT(where, "anchor"));
  frame->axis = read_vec(lua, first + 1, WHERE_AT(where, "axis"));
  if (DIM == 3) frame->axle = read_vec(lua, first + 3, WHERE_AT(where, "axle"));
  frame->rotation = read_rotation(lua, first + 2, WHERE_AT(where, ROTATION_NAME));
  return first;
}

static void read_spring_mass(lua_State *lua, int index, const Where *where, ToppleJointFrames *frames) {
  lua_Integer count = lua_isnil(lua, index) ? 0 : read_list(lua, index, where, "a list of numbers");
  if (count > TOPPLE_SPRING_MASS_SIZE) fail_expected(lua, where, "a shorter list", index);
  frames->spring_mass_count = (int32_t)count;
  for (int i = 0; i < count; i++) {
    lua_rawgeti(lua, index, i + 1);
    frames->spring_mass[i] = (float)read_number_in(lua, lua_gettop(lua), WHERE_INDEX(where, i + 1),
                                                   i < DIM + SPIN_SIZE ? 0 : -FLT_MAX, FLT_MAX);
    lua_pop(lua, 1);
  }
}

static int set_frames(lua_State *lua) {
  Self self = self_joint(lua);
  ToppleJointFrames frames = {0};
  read_table(lua, 2, self.where);
  int first = read_options(lua, 2, self.where, FRAMES_FIELDS), ends[2];
  for (int side = 0; side < 2; side++)
    ends[side] = read_joint_frame(lua, first + side, WHERE_AT(self.where, FRAMES_FIELDS[side]), &frames.ends[side]);
  frames.winding = (float)read_number_in(lua, first + 2, WHERE_AT(self.where, "winding"), -1e9, 1e9);
  read_spring_mass(lua, first + 3, WHERE_AT(self.where, "spring_mass"), &frames);
  ToppleError error = topple_joint_set_frames(world_of(&self), self.id, &frames);
  if (error.code != TOPPLE_BAD_VALUE) return check(&self, error), 0;
  int field = error.field == TOPPLE_JOINT_ANCHOR ? 0 : error.field == TOPPLE_JOINT_AXLE ? DIM : 1;
  fail_with_value(&self, WHERE_AT(WHERE_AT(self.where, FRAMES_FIELDS[error.index]), END_FIELDS[field]), error,
                  ends[error.index] + field);
}

void add_frame_functions(lua_State *lua) {
  luaL_setfuncs(lua, (const luaL_Reg[]){{"frames", get_frames}, {"set_frames", set_frames}, {0}}, 0);
}
