// What lua/topple/save/ needs of a world beyond the API: the state that no property shows whole.
#include "bind/world/bind.h"

static int list_layers(lua_State *lua) {
  Self self = self_world(lua, WHERE_AT(NULL, "save"));
  push_named_layers(&self);
  return 1;
}

// Layers are listed in the order in which they were first named.
static int name_layers(lua_State *lua) {
  Self self = self_world(lua, WHERE_AT(NULL, "layer_order"));
  draft_begin(&self);
  read_layers(&self, 2, self.where, true);
  draft_commit(&self);
  return 0;
}

static int set_loading(lua_State *lua) {
  self_world(lua, NULL).owner->is_loading = lua_toboolean(lua, 2);
  return 0;
}

void keep_saved_motion(World *world, Id body, const Motion *saved) {
  BodyType type = body_at(world, body)->def.type;
  Motion *velocity = &state_at(world, body)->velocity;
  if (type != BODY_STATIC && vec_length(saved->linear) <= 1e12F) velocity->linear = saved->linear;
  if (type != BODY_STATIC && type != BODY_MOVER && spin_size(saved->angular) <= 1e9F)
    velocity->angular = saved->angular;
}

static int set_clock(lua_State *lua) {
  Self self = self_world(lua, NULL);
  double time = read_number_in(lua, 2, WHERE_AT(NULL, "time"), 0, 1e15);
  double steps = read_number_in(lua, 3, WHERE_AT(NULL, "steps"), 0, 1e15);
  if (steps != floor(steps)) fail_expected(lua, WHERE_AT(NULL, "steps"), "a whole number", 3);
  self.world->state.time = time;
  self.world->state.steps = (int64_t)steps;
  return 0;
}

// Assigning nil would follow the parent, and a part that was attached may have no colour or group of its own.
static int own_default(lua_State *lua) {
  Self self = self_part(lua, NULL);
  const Class *class = part_class();
  for (const Property *property = class->properties; property < class->properties + class->count; property++) {
    if (!is_trait(property) || strcmp(property->name, luaL_checkstring(lua, 2)) != 0) continue;
    PartDef def = part_at(self.world, self.id)->def;
    memcpy((char *)&def + property->offset, (const char *)traits_default() + property->offset, property->size);
    def.own_traits |= 1U << property->detail;
    self.where = WHERE_AT(NULL, property->name);
    draft_begin(&self);
    assign_part_field(&self, (Field)property->detail, &def, self.where);
    break;
  }
  return 0;
}

static int set_grounded(lua_State *lua) {
  Self self = self_part(lua, NULL);
  const BodyDef *def = &body_at(self.world, self.body)->def;
  if (def->type == BODY_MOVER && def->enabled) mover_stand(self.world, self.body);
  return 0;
}

static const char *const FRAMES_FIELDS[] = {"a", "b", "winding", "spring_mass", NULL};
static const char *const MOUNT_FIELDS[] = {"anchor", "axis", ANGLE_NAME, AXLE_NAME, NULL};

static Self self_joint(lua_State *lua) {
  static const Where FRAMES = {NULL, "frames"};
  return self_of(lua, check_kind(lua, 1, joint_kind(), NULL), 1, &FRAMES);
}

enum { SPRING_MASS_NUMBERS = DOF * (DOF + 1) / 2 };

static float *spring_mass_number(SpringMass *mass, int index) {
  return index < DOF ? &mass->diagonal[index] : &mass->lower[index - DOF];
}

static void push_spring_mass(lua_State *lua, SpringMass mass) {
  int count = SPRING_MASS_NUMBERS;
  while (count > 1 && *spring_mass_number(&mass, count - 1) == 0) count--;
  lua_createtable(lua, count, 0);
  for (int i = 0; i < count; i++) {
    lua_pushnumber(lua, *spring_mass_number(&mass, i));
    lua_rawseti(lua, -2, i + 1);
  }
}

static int get_frames(lua_State *lua) {
  Self self = self_joint(lua);
  const Joint joint = *joint_at(self.world, self.id);
  lua_newtable(lua);
  for (int side = 0; side < 2; side++) {
    lua_newtable(lua);
    push_vec(lua, joint.def.mounts[side].anchor);
    push_vec(lua, joint.def.mounts[side].axis);
    push_angle(lua, joint.def.mounts[side].angle);
    if (MOUNT_FIELDS[3]) push_vec(lua, joint.def.mounts[side].axle);
    for (int i = MOUNT_FIELDS[3] ? 3 : 2; i >= 0; i--) lua_setfield(lua, -i - 2, MOUNT_FIELDS[i]);
    lua_setfield(lua, -2, FRAMES_FIELDS[side]);
  }
  lua_pushnumber(lua, joint.rig.angle);
  lua_setfield(lua, -2, "winding");
  if (rig_is_sprung(joint.rig.flags)) {
    push_spring_mass(lua, joint.rig.spring_mass);
    lua_setfield(lua, -2, "spring_mass");
  }
  return 1;
}

static Vec read_scaled_axis(lua_State *lua, int index, const Where *where) {
  Vec axis = read_vec(lua, index, where);
  float size = vec_largest(vec_abs(axis));
  if (size < 1e-10F || size > 1e10F) fail_expected(lua, where, "a direction", index);
  return axis;
}

// Bodies wander and parts are scaled, so these limits are far wider than those of an anchor that is given.
static void read_mount(const Self *self, int index, const Where *where, JointDef *def, int side) {
  lua_State *lua = self->lua;
  Mount *mount = &def->mounts[side];
  read_table(lua, index, where);
  int first = read_options(lua, index, where, MOUNT_FIELDS);
  mount->anchor = read_vec(lua, first, WHERE_AT(where, "anchor"));
  mount->axis = read_scaled_axis(lua, first + 1, WHERE_AT(where, "axis"));
  if (MOUNT_FIELDS[3]) mount->axle = read_scaled_axis(lua, first + 3, WHERE_AT(where, MOUNT_FIELDS[3]));
  mount->angle = read_angle(lua, first + 2, WHERE_AT(where, ANGLE_NAME));
  if (vec_largest(vec_abs(mount->anchor)) > 1e25F ||
      vec_largest(vec_abs(joint_anchor(self->world, def, side))) > metres(self->world, 1e8F))
    fail_expected(lua, WHERE_AT(where, "anchor"), "an anchor within the coordinate limit", first);
}

static int read_spring_mass(lua_State *lua, int index, const Where *where, float numbers[SPRING_MASS_NUMBERS]) {
  if (lua_isnil(lua, index)) return 0;
  lua_Integer count = read_list(lua, index, where, "a list of numbers");
  if (count > SPRING_MASS_NUMBERS) fail_expected(lua, where, "a shorter list", index);
  for (int i = 0; i < count; i++) {
    lua_rawgeti(lua, index, i + 1);
    numbers[i] =
        (float)read_number_in(lua, lua_gettop(lua), WHERE_INDEX(where, i + 1), i < DOF ? 0 : -FLT_MAX, FLT_MAX);
    lua_pop(lua, 1);
  }
  return (int)count;
}

static int set_frames(lua_State *lua) {
  Self self = self_joint(lua);
  JointDef def = joint_at(self.world, self.id)->def;
  read_table(lua, 2, self.where);
  int first = read_options(lua, 2, self.where, FRAMES_FIELDS);
  for (int side = 0; side < 2; side++)
    read_mount(&self, first + side, WHERE_AT(self.where, FRAMES_FIELDS[side]), &def, side);
  float winding = (float)read_number_in(lua, first + 2, WHERE_AT(self.where, "winding"), -1e9, 1e9);
  float numbers[SPRING_MASS_NUMBERS] = {0};
  int count = read_spring_mass(lua, first + 3, WHERE_AT(self.where, "spring_mass"), numbers);
  joint_set_def(self.world, self.id, &def);
  Rig *rig = &joint_at(self.world, self.id)->rig;
  rig->angle = winding;
  // A diagonal of zero is that of a row that had no spring.
  for (int i = 0; i < SPRING_MASS_NUMBERS && count > 0; i++) {
    if (i >= DOF || numbers[i] >= FLT_MIN) *spring_mass_number(&rig->spring_mass, i) = numbers[i];
  }
  return 0;
}

int world_save(lua_State *lua) {
  self_world(lua, WHERE_AT(NULL, "save"));
  call_archivist(lua, "save", "topple.save.writer", 2, read_path(lua, 2, "save"));
  return 0;
}

int world_encode(lua_State *lua) {
  self_world(lua, WHERE_AT(NULL, "encode"));
  return call_archivist(lua, "encode", "topple.save.writer", 1, "the world");
}

void open_insides(lua_State *lua) {
  static const luaL_Reg functions[] = {{"properties", list_properties},
                                       {"own_fields", list_own_fields},
                                       {"layers", list_layers},
                                       {"name_layers", name_layers},
                                       {"set_clock", set_clock},
                                       {"set_id", set_id},
                                       {"keep_state", keep_hook_state},
                                       {"data_holders", list_data_holders},
                                       {"last_layers", get_last_layers},
                                       {"make_removed", make_removed},
                                       {"link_removed", link_removed},
                                       {"last_id", get_last_id},
                                       {"set_last_id", set_last_id},
                                       {"own_default", own_default},
                                       {"frames", get_frames},
                                       {"set_frames", set_frames},
                                       {"set_loading", set_loading},
                                       {"set_grounded", set_grounded},
                                       {"write_memory", write_memory},
                                       {"read_slots", read_slots},
                                       {"read_memory", read_memory},
                                       {"fingerprint", get_fingerprint},
                                       {"warm_up", warm_up},
                                       {"bearing", get_bearing},
                                       {"lingering", list_lingering},
                                       {0}};
  push_insides(lua);
  luaL_newlib(lua, functions);
  lua_pushvalue(lua, -3);
  lua_setfield(lua, -2, "world");
  push_field_types(lua, world_class());
  lua_setfield(lua, -2, "world_types");
  push_field_types(lua, part_class());
  lua_setfield(lua, -2, "part_types");
  push_field_types(lua, joint_class());
  lua_setfield(lua, -2, "joint_types");
  lua_rawseti(lua, -2, DIM);
  lua_pop(lua, 1);
}
