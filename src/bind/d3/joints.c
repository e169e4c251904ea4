// The fields that only joints in space have.
#include "bind/world/bind.h"

void read_axle_value(const Self *self, const Property *property, int index, const Where *where, void *to) {
  (void)property;
  joint_set_axle(self->world, to, read_direction(self->lua, index, where));
}

void push_axle_value(const Self *self, const Property *property, const void *from) {
  (void)property;
  push_vec(self->lua, joint_axle(self->world, from));
}

void read_cone_value(const Self *self, const Property *property, int index, const Where *where, void *to) {
  JointTuning *tuning = &((JointDef *)to)->tuning;
  tuning->has_cone = !lua_isnil(self->lua, index);
  tuning->cone = 0;
  if (tuning->has_cone) read_float_value(self, property, index, where, &tuning->cone);
}

void push_cone_value(const Self *self, const Property *property, const void *from) {
  (void)property;
  const JointTuning *tuning = &((const JointDef *)from)->tuning;
  lua_pushnil(self->lua);
  if (tuning->has_cone) lua_pushnumber(self->lua, fmin(as_written(tuning->cone), PI));
}

void push_swing_value(const Self *self, const Property *property, const void *from) {
  (void)property;
  for (int side = 0; side < 2; side++) body_state(self->world, ((const JointDef *)from)->mounts[side].body);
  lua_pushnumber(self->lua, rig_swing(&joint_at(self->world, self->id)->rig, self->world->state.states.at));
}
