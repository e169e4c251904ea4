#include "bind/world/bind.h"

// Every joint property is read into, and pushed from, a whole JointDef, unless it has an offset.
enum {
  OF_JOINT_TYPE,
  OF_A,
  OF_B,
  OF_ANCHOR,
  OF_ANCHOR_B,
  OF_AXIS,
  OF_LIMITS,
  OF_MOTOR_SPEED,
  OF_MOTOR_FORCE,
  OF_ANGLE,
  OF_TRANSLATION,
  OF_SPEED,
  OF_FORCE,
  OF_TORQUE
};

static void read_limits(const Self *self, int index, const Where *where, JointTuning *tuning) {
  tuning->has_limits = !lua_isnil(self->lua, index);
  tuning->low = tuning->high = 0;
  if (!tuning->has_limits) return;
  double limits[2];
  if (!lua_istable(self->lua, index) && !as_kind(self->lua, index, &VEC_KIND))
    fail_expected(self->lua, where, "{low, high}", index);
  read_numbers(self->lua, index, where, limits, 2);
  if (limits[0] > limits[1]) fail_expected(self->lua, where, "{low, high} with low no more than high", index);
  tuning->low = (float)fmax(limits[0], -1e15);
  tuning->high = (float)fmin(limits[1], 1e15);
  if (tuning->low > tuning->high) fail_expected(self->lua, where, "limits within 1e15", index);
}

static void read_of_joint(const Self *self, const Property *property, int index, const Where *where, void *to) {
  JointDef *def = to;
  JointType type = def->tuning.type;
  if (property->which == OF_AXIS) {
    joint_set_axis(self->world, def, read_direction(self->lua, index, where));
  } else if (property->which == OF_LIMITS) {
    read_limits(self, index, where, &def->tuning);
  } else if (property->which == OF_MOTOR_SPEED) {
    def->tuning.has_motor = !lua_isnil(self->lua, index);
    def->tuning.motor_speed = def->tuning.has_motor ? (float)read_number_in(self->lua, index, where, -1e9, 1e9) : 0;
  } else {
    Vec point = check_point(self, read_vec(self->lua, index, where), where);
    joint_set_anchor(self->world, def, property->which == OF_ANCHOR_B, point);
    // A target's anchor starts at its target; other joints with one anchor have it on both parts.
    bool is_shared = !joint_has_two_anchors(type) && (type != JOINT_TARGET || !self->id);
    bool is_loose = joint_has_two_anchors(type) && !def->mounts[1].part && !self->id;
    if (property->which == OF_ANCHOR && (is_shared || is_loose)) joint_set_anchor(self->world, def, 1, point);
  }
}

static void push_limits(lua_State *lua, JointTuning tuning) {
  lua_createtable(lua, 2, 0);
  for (int i = 0; i < 2; i++) {
    lua_pushnumber(lua, as_written(i ? tuning.high : tuning.low));
    lua_rawseti(lua, -2, i + 1);
  }
}

static void push_of_joint(const Self *self, const Property *property, const void *from) {
  (void)from;
  lua_State *lua = self->lua;
  World *world = self->world;
  const Joint *joint = joint_at(world, self->id);
  const JointDef *def = &joint->def;
  // What a save reads is not measured, so that saving changes nothing.
  bool is_measured = property->which >= OF_ANGLE || (property->which == OF_MOTOR_FORCE && def->tuning.motor_force < 0);
  for (int side = 0; side < 2 && is_measured; side++) body_state(world, def->mounts[side].body);
  lua_pushnil(lua);
  switch (property->which) {
  case OF_JOINT_TYPE: lua_pushstring(lua, joint_type_names()[def->tuning.type]); break;
  case OF_A:
  case OF_B: push_handle(lua, WORLD_PARTS, def->mounts[property->which == OF_B].part); break;
  case OF_ANCHOR:
  case OF_ANCHOR_B: push_vec(lua, joint_anchor(world, def, property->which == OF_ANCHOR_B)); break;
  case OF_AXIS: push_vec(lua, joint_axis(world, def)); break;
  case OF_LIMITS:
    if (def->tuning.has_limits) push_limits(lua, def->tuning);
    break;
  case OF_MOTOR_SPEED:
    if (def->tuning.has_motor) lua_pushnumber(lua, as_written(def->tuning.motor_speed));
    break;
  case OF_MOTOR_FORCE: lua_pushnumber(lua, as_written(joint_motor_force(world, def))); break;
  case OF_ANGLE: lua_pushnumber(lua, rig_angle(&joint->rig, world->state.states.at)); break;
  case OF_TRANSLATION: lua_pushnumber(lua, rig_translation(&joint->rig, world->state.states.at)); break;
  case OF_SPEED: lua_pushnumber(lua, rig_speed(&joint->rig, world->state.states.at)); break;
  case OF_FORCE: push_vec(lua, joint_load(joint, world->state.steps).linear); break;
  default: push_spin(lua, joint_load(joint, world->state.steps).angular);
  }
}

#define IN_JOINT(member) HOME_JOINT, MEMBER(JointDef, member)
#define JOINT_VALUE(type) VALUE_TYPE(type, read_of_joint, push_of_joint)
#define JOINT_READING(type) READ_ONLY(type, push_of_joint)
#define OF_THE_JOINT(name, type, types, what, ...)                                                                     \
  { name, type, HOME_JOINT, .detail = types, .which = what, __VA_ARGS__ }

enum {
  EVERY_JOINT = (1 << JOINT_TYPES) - 1,
  ON_AN_AXIS = 1 << JOINT_SLIDER | 1 << JOINT_WHEEL,
  DRIVEN = ON_AN_AXIS | 1 << JOINT_HINGE,
  TWO_ANCHORS = 1 << JOINT_DISTANCE | 1 << JOINT_ROPE | 1 << JOINT_SPRING,
  SPRUNG = DRIVEN | BALL_JOINTS | 1 << JOINT_SPRING | 1 << JOINT_WELD | 1 << JOINT_TARGET,
};

static const Property JOINT_PROPERTIES[] = {
    OF_THE_JOINT("type", JOINT_READING("string"), EVERY_JOINT, OF_JOINT_TYPE, .flags = IS_FIXED),
    OF_THE_JOINT("a", JOINT_READING("part"), EVERY_JOINT, OF_A, .flags = IS_FIXED),
    OF_THE_JOINT("b", JOINT_READING("part"), EVERY_JOINT, OF_B, .flags = IS_FIXED),
    OF_THE_JOINT("anchor", JOINT_VALUE("vector"), EVERY_JOINT, OF_ANCHOR, .flags = IS_IN_FRAMES),
    OF_THE_JOINT("anchor_b", JOINT_VALUE("vector"), TWO_ANCHORS, OF_ANCHOR_B, .flags = IS_IN_FRAMES),
    OF_THE_JOINT("target", JOINT_VALUE("vector"), 1 << JOINT_TARGET, OF_ANCHOR_B, .flags = IS_IN_FRAMES),
    OF_THE_JOINT("axis", JOINT_VALUE("vector"), JOINTS_WITH_AXIS, OF_AXIS, .flags = IS_IN_FRAMES),
    OF_THE_JOINT("limits", JOINT_VALUE("range"), DRIVEN, OF_LIMITS),
    OF_THE_JOINT("motor_speed", JOINT_VALUE("number"), DRIVEN, OF_MOTOR_SPEED),
    {"motor_force", VALUE_TYPE("number", read_float_value, push_of_joint), IN_JOINT(tuning.motor_force), IS_OPTIONAL, 0,
     FLT_MAX, -1, DRIVEN | 1 << JOINT_TARGET, OF_MOTOR_FORCE},
    {"rest", FLOAT_TYPE, IN_JOINT(tuning.rest), 0, -1e9, 1e9, 0, DRIVEN},
    {"length", FLOAT_TYPE, IN_JOINT(tuning.length), IS_LENGTH, 0, 4 * MAX_COORDINATE, 0, TWO_ANCHORS},
    {"hertz", FLOAT_TYPE, IN_JOINT(tuning.hertz), 0, 0, 1e6, 0, SPRUNG},
    {"damping", FLOAT_TYPE, IN_JOINT(tuning.damping), 0, 0, 1e6, 0, SPRUNG},
    DIM_JOINT_PROPERTIES{"collide", BOOLEAN_TYPE, IN_JOINT(collide), .detail = EVERY_JOINT},
    {"break_force", FLOAT_TYPE, IN_JOINT(break_force), IS_OPTIONAL, 0, FLT_MAX, INFINITY, EVERY_JOINT},
    {"break_torque", FLOAT_TYPE, IN_JOINT(break_torque), IS_OPTIONAL, 0, FLT_MAX, INFINITY, EVERY_JOINT},
    {"name", NAME_TYPE, IN_JOINT(name), OUTLIVES_IT, .detail = EVERY_JOINT, .which = HANDLE_NAME},
    {"data", DATA_TYPE, NOWHERE, OUTLIVES_IT, .detail = EVERY_JOINT, .which = HANDLE_DATA},
    {"id", READ_ONLY("integer", push_id_value), NOWHERE, OUTLIVES_IT, .detail = EVERY_JOINT},
    {"alive", READ_ONLY("boolean", push_alive_value), NOWHERE, OUTLIVES_IT, .detail = EVERY_JOINT},
    {"world", READ_ONLY("world", push_own_world_value), NOWHERE, OUTLIVES_IT, .detail = EVERY_JOINT},
    OF_THE_JOINT("angle", JOINT_READING("number"), 1 << JOINT_HINGE | 1 << JOINT_WHEEL | 1 << JOINT_WELD | BALL_JOINTS,
                 OF_ANGLE),
    OF_THE_JOINT("translation", JOINT_READING("number"), ON_AN_AXIS, OF_TRANSLATION),
    OF_THE_JOINT("speed", JOINT_READING("number"), DRIVEN, OF_SPEED),
    OF_THE_JOINT("force", JOINT_READING("vector"), EVERY_JOINT, OF_FORCE),
    OF_THE_JOINT("torque", JOINT_READING(SPIN_TYPE_NAME), EVERY_JOINT, OF_TORQUE),
};

static int call_joint_remove(lua_State *lua) {
  const Where *where = WHERE_AT(NULL, "joint:remove");
  Handle *handle = check_kind(lua, 1, joint_kind(), where);
  if (!handle_is_alive(handle)) return 0;
  Self self = self_of(lua, handle, 1, where);
  check_writable(&self);
  joint_remove(self.world, self.id);
  drop_ended_handles(&self);
  return 0;
}

static const luaL_Reg *joint_methods(void) {
  static const luaL_Reg methods[] = {{"remove", call_joint_remove}, {0}};
  return methods;
}

static bool joint_has(const Self *self, const Property *property) {
  return property->detail >> joint_at(self->world, self->id)->def.tuning.type & 1;
}

static bool joint_owns(const Self *self, const Property *property) {
  if (property->type->read == read_data_value) return has_data_value(self, property);
  const char *def = (const char *)&joint_at(self->world, self->id)->def;
  return !(property->flags & IS_OPTIONAL) || *(const float *)(def + property->offset) != (float)property->fallback;
}

static const Class JOINT_CLASS = {JOINT_PROPERTIES, COUNT_OF(JOINT_PROPERTIES), joint_methods, true, joint_has,
                                  joint_owns};

const Class *joint_class(void) { return &JOINT_CLASS; }

static void check_has(lua_State *lua, const Property *property, JointType type) {
  if (!(property->detail >> type & 1))
    fail(lua, WHERE_AT(NULL, "joint"), "a %s has no '%s'", joint_type_names()[type], property->name);
}

static int joint_index(lua_State *lua) {
  const Property *property = find_member(lua, "joint", true);
  if (!property) return 1;
  Handle *handle = check_kind(lua, 1, joint_kind(), NULL);
  if (property->flags & OUTLIVES_IT && !handle_is_alive(handle)) {
    property->type->push(&(Self){.lua = lua, .owner = handle->owner}, property, NULL);
    return 1;
  }
  Self self = self_of(lua, handle, 1, NULL);
  const JointDef *def = &joint_at(self.world, self.id)->def;
  check_has(lua, property, def->tuning.type);
  property->type->push(&self, property, (const char *)def + property->offset);
  return 1;
}

static void read_joint_property(const Self *self, const Property *property, int index, JointDef *def) {
  check_has(self->lua, property, def->tuning.type);
  property->type->read(self, property, index, WHERE_AT(self->where, property->name), (char *)def + property->offset);
}

static int joint_assign(lua_State *lua) {
  const Property *property = find_assignable(lua, "joint", true);
  Self self = self_of(lua, check_kind(lua, 1, joint_kind(), NULL), 1, WHERE_AT(NULL, "joint"));
  check_writable(&self);
  JointDef def = joint_at(self.world, self.id)->def;
  draft_begin(&self);
  read_joint_property(&self, property, 3, &def);
  draft_commit(&self);
  joint_set_def(self.world, self.id, &def);
  keep_lua_value(lua, property, 3, 1);
  return 0;
}

static JointDef read_joint_ends(const Self *self, const Spec *spec) {
  lua_State *lua = self->lua;
  int type = spec_value(spec, "type"), a = spec_value(spec, "a"), b = spec_value(spec, "b");
  if (!type || !a) fail(lua, self->where, "needs a '%s'", type ? "a" : "type");
  JointType chosen = (JointType)read_choice(lua, type, WHERE_AT(self->where, "type"), "type", joint_type_names());
  Id part_a = read_part(self, a, WHERE_AT(self->where, "a")),
     part_b = b ? read_part(self, b, WHERE_AT(self->where, "b")) : 0;
  if (part_at(self->world, part_a)->body == part_at(self->world, part_b)->body)
    fail(lua, self->where, "'a' and 'b' are in the same body");
  return joint_def_default(self->world, chosen, part_a, part_b);
}

int world_make_joint(lua_State *lua) {
  Self self = self_world(lua, WHERE_AT(NULL, "joint"));
  lua_settop(lua, 2);
  new_handle(lua, self.owner, joint_kind(), HANDLE_NAME);
  World *world = enter_world(lua, self.owner);
  check_writable(&self);
  if (pool_used(world->state.joints) >= MAX_OBJECTS)
    fail(lua, self.where, "is over the limit of 4 million joints in a world");
  Spec spec;
  spread_spec(lua, 2, self.where, &JOINT_CLASS, &spec);
  JointDef def = read_joint_ends(&self, &spec);
  def.tuning.length = joint_has_two_anchors(def.tuning.type) ? -1 : 0;
  draft_begin(&self);
  for (const Given *given = spec.fields; given < spec.fields + spec.count; given++) {
    if (given->property->flags & IS_FIXED) continue;
    read_joint_property(&self, given->property, given->index, &def);
    keep_lua_value(lua, given->property, given->index, 3);
  }
  if (def.tuning.length < 0)
    def.tuning.length = vec_distance(joint_anchor(world, &def, 0), joint_anchor(world, &def, 1));
  reserve_handles(lua, WORLD_JOINTS, world->state.joints.count + 1);
  draft_commit(&self);
  Id id = joint_create(world, &def);
  bind_handle(&self, 3, WORLD_JOINTS, (Ref){joint_at(world, id)->serial, id, 0});
  lua_settop(lua, 3);
  return 1;
}

static int joint_text(lua_State *lua) {
  Handle *handle = check_kind(lua, 1, joint_kind(), NULL);
  if (!handle_is_alive(handle)) return push_handle_text(lua, "joint");
  return push_handle_text(
      lua, lua_pushfstring(lua, "%s joint",
                           joint_type_names()[joint_at(handle->owner->world, handle->ref.id)->def.tuning.type]));
}

void open_joints(lua_State *lua) {
  static const luaL_Reg metamethods[] = {
      {"__index", joint_index}, {"__newindex", joint_assign}, {"__tostring", joint_text}, {0}};
  define_members(lua, &JOINT_CLASS);
  define_kind(lua, joint_kind(), metamethods, 1);
}
