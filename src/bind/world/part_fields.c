// The properties of parts and bodies.
#include "bind/world/bind.h"

static const char *const BODY_TYPES[] = {
    [BODY_DYNAMIC] = "dynamic", [BODY_STATIC] = "static", [BODY_KINEMATIC] = "kinematic", [BODY_MOVER] = "mover", NULL};

static void read_body_type(const Self *self, const Property *property, int index, const Where *where, void *to) {
  (void)property;
  *(BodyType *)to = (BodyType)read_choice(self->lua, index, where, "type", BODY_TYPES);
}

static void read_mass(const Self *self, const Property *property, int index, const Where *where, void *to) {
  read_float_value(self, property, index, where, to);
  float mass = *(float *)to;
  if (mass > 0 && mass < (float)MIN_MASS && !self->owner->is_loading)
    fail_expected(self->lua, where, "0, or a mass within the limits of 1e-9 to 1e15", index);
}

// Properties that are worked out, or kept somewhere of their own.
enum {
  OF_TYPE,
  OF_MASS,
  OF_OWN_MASS,
  OF_PARTS,
  OF_AWAKE,
  OF_CENTER_OF_MASS,
  OF_WORLD_CENTER,
  OF_INERTIA,
  OF_BODY,
  OF_PARENT,
  OF_SHAPE,
  OF_WORLD_POSITION,
  OF_SNAP,
  OF_PUSH_FORCE,
  OF_GROUNDED,
  OF_GROUND,
  OF_GROUND_NORMAL,
  OF_CRUSHED,
};

static void list_children(const Self *self, void *context) {
  (void)context;
  World *world = self->world;
  for (Id id = part_at(world, self->id)->children.first; id; id = part_at(world, id)->siblings.next)
    array_push(&world->memory, world->scratch.targets, id);
}

static void push_of_part(const Self *self, const Property *property, const void *from) {
  lua_State *lua = self->lua;
  World *world = self->world;
  if (!from) {
    if (property->which == OF_BODY) lua_getiuservalue(lua, 1, HANDLE_BODY);
    if (property->which == OF_WORLD_POSITION) push_vec(lua, ((Handle *)lua_touserdata(lua, 1))->last_world_position);
    return;
  }
  const Part *part = part_at(world, self->id);
  switch (property->which) {
  case OF_MASS:
    lua_pushnumber(lua, part->parent ? part_own_mass(world, self->id) : body_at(world, self->body)->mass);
    break;
  case OF_OWN_MASS: lua_pushnumber(lua, part_own_mass(world, self->id)); break;
  case OF_PARTS: push_handle_list(self, WORLD_PARTS, list_children, NULL); break;
  case OF_BODY: push_handle(lua, WORLD_PARTS, body_at(world, self->body)->root); break;
  case OF_PARENT: push_handle(lua, WORLD_PARTS, part->parent); break;
  case OF_SHAPE: lua_pushstring(lua, form_name(part->def.form.kind)); break;
  default: push_vec(lua, part_to_world(world, self->id, vec_all(0)));
  }
}

static void push_of_body(const Self *self, const Property *property, const void *from) {
  (void)from;
  lua_State *lua = self->lua;
  World *world = self->world;
  const Body *body = body_at(world, self->body);
  switch (property->which) {
  case OF_TYPE: lua_pushstring(lua, BODY_TYPES[body->def.type]); break;
  case OF_AWAKE: lua_pushboolean(lua, body_is_active(world, self->body)); break;
  case OF_CENTER_OF_MASS: push_vec(lua, body->center_of_mass); break;
  case OF_WORLD_CENTER: push_vec(lua, body_world_center(world, self->body)); break;
  case OF_INERTIA: push_inertia(lua, body->inertia); break;
  case OF_SNAP: lua_pushnumber(lua, as_written(mover_snap(world, self->body))); break;
  default: lua_pushnumber(lua, as_written(mover_push_force(world, self->body)));
  }
}

static void push_of_footing(const Self *self, const Property *property, const void *from) {
  (void)from;
  World *world = self->world;
  Footing footing =
      body_at(world, self->body)->def.type == BODY_MOVER ? *mover_footing(world, self->body) : (Footing){0};
  bool is_grounded = part_is_live(world, footing.ground);
  if (property->which == OF_GROUNDED || property->which == OF_CRUSHED) {
    lua_pushboolean(self->lua, property->which == OF_CRUSHED ? footing.crushed : is_grounded);
  } else if (!is_grounded) {
    lua_pushnil(self->lua);
  } else if (property->which == OF_GROUND) {
    push_handle(self->lua, WORLD_PARTS, body_at(world, part_at(world, footing.ground.id)->body)->root);
  } else {
    push_vec(self->lua, footing.normal);
  }
}

#define TRAIT(name, type, member, field, ...)                                                                          \
  { name, type, IN_PART(traits.member), .detail = field, __VA_ARGS__ }
#define OF_THE_PART(name, type, what, ...)                                                                             \
  { name, READ_ONLY(type, push_of_part), NOWHERE, .which = what, __VA_ARGS__ }
#define OF_THE_BODY(name, type, push, what)                                                                            \
  { name, READ_ONLY(type, push), NOWHERE, IS_OF_BODY, .which = what }
#define OWN_TYPE(name) VALUE_TYPE(#name, read_##name##_value, push_##name##_value)
#define LARGE 1e15

static const Property PART_PROPERTIES[] = {
    {"position", VEC_TYPE, IN_PART(local.position), IS_POSE | IS_LENGTH | OUTLIVES_IT, .detail = FIELD_POSITION},
    {"velocity", VEC_TYPE, IN_STATE(velocity.linear), IS_OF_BODY},
    DIM_PART_PROPERTIES,
    {"scale", OWN_TYPE(scale), IN_PART(local.scale), .detail = FIELD_SCALE},
    {"name", NAME_TYPE, IN_PART(name), OUTLIVES_IT, .detail = FIELD_NAME, .which = HANDLE_NAME},
    {"data", DATA_TYPE, NOWHERE, OUTLIVES_IT, .which = HANDLE_DATA},
    {"image", OWN_TYPE(image), IN_PART(image), .detail = FIELD_IMAGE},
    {"own_mass", VALUE_TYPE("number", read_mass, push_of_part), IN_PART(mass), IS_OPTIONAL, 0, MAX_MASS,
     MASS_FROM_DENSITY, FIELD_MASS, OF_OWN_MASS},
    {"mass", VALUE_TYPE("number", read_mass, push_of_part), HOME_NONE, MEMBER(Draft, mass), IS_OPTIONAL | IS_ALIAS, 0,
     MAX_MASS, MASS_FROM_DENSITY, FIELD_MASS, OF_MASS},
    OF_THE_PART("parts", "parts", OF_PARTS, .flags = IS_FIXED),

    TRAIT("density", FLOAT_TYPE, density, FIELD_DENSITY, .high = LARGE),
    TRAIT("friction", FLOAT_TYPE, friction, FIELD_FRICTION, .high = 1e6),
    TRAIT("restitution", FLOAT_TYPE, restitution, FIELD_RESTITUTION, .high = 100),
    TRAIT("rolling", FLOAT_TYPE, rolling, FIELD_ROLLING, .high = 1e6),
    TRAIT("surface_speed", FLOAT_TYPE, surface_speed, FIELD_SURFACE_SPEED, .flags = IS_LENGTH, .low = -MAX_SPEED,
          .high = MAX_SPEED),
    TRAIT("collide", BOOLEAN_TYPE, collide, FIELD_COLLIDE),
    TRAIT("sensor", BOOLEAN_TYPE, sensor, FIELD_SENSOR),
    TRAIT("one_way", OWN_TYPE(one_way), one_way, FIELD_ONE_WAY),
    TRAIT("layer", OWN_TYPE(layers), layers, FIELD_LAYERS),
    TRAIT("collides_with", OWN_TYPE(layers), collides_with, FIELD_COLLIDES_WITH),
    TRAIT("group", OWN_TYPE(group), group, FIELD_GROUP),
    TRAIT("ignore", OWN_TYPE(ignore), ignore, FIELD_IGNORE),
    TRAIT("color", OWN_TYPE(color), color, FIELD_COLOR),
    TRAIT("visible", BOOLEAN_TYPE, visible, FIELD_VISIBLE),
    TRAIT("order", FLOAT_TYPE, order, FIELD_ORDER, .low = -FLT_MAX, .high = FLT_MAX),

    {"type", VALUE_TYPE("choice", read_body_type, push_of_body, BODY_TYPES), IN_BODY(type), IS_OF_BODY,
     .which = OF_TYPE},
    {"enabled", BOOLEAN_TYPE, IN_BODY(enabled), IS_OF_BODY},
    {"upright", BOOLEAN_TYPE, IN_BODY(upright), IS_OF_BODY},
    {"bullet", BOOLEAN_TYPE, IN_BODY(bullet), IS_OF_BODY},
    {"awake", VALUE_TYPE("boolean", read_boolean_value, push_of_body), HOME_NONE, MEMBER(Draft, awake), IS_OF_BODY,
     .which = OF_AWAKE},
    {"drag", FLOAT_TYPE, IN_STATE(drag), IS_OF_BODY, 0, LARGE},
    {"angular_drag", FLOAT_TYPE, IN_STATE(angular_drag), IS_OF_BODY, 0, LARGE},
    {"gravity_scale", FLOAT_TYPE, IN_STATE(force.gravity), IS_OF_BODY, -1e6, 1e6},
    {"max_speed", FLOAT_TYPE, IN_STATE(max_speed), IS_OF_BODY | IS_OPTIONAL | IS_LENGTH, 0, FLT_MAX, MAX_SPEED},
    {"max_slope", FLOAT_TYPE, IN_BODY(mover.max_slope), IS_OF_BODY, 0, 1.5707964},
    {"step_height", FLOAT_TYPE, IN_BODY(mover.step_height), IS_OF_BODY | IS_LENGTH, 0, MAX_SIZE},
    {"snap", VALUE_TYPE("number", read_float_value, push_of_body), IN_BODY(mover.snap),
     IS_OF_BODY | IS_OPTIONAL | IS_LENGTH, 0, MAX_SIZE, -1, .which = OF_SNAP},
    {"push_force", VALUE_TYPE("number", read_float_value, push_of_body), IN_BODY(mover.push_force),
     IS_OF_BODY | IS_OPTIONAL, 0, FLT_MAX, -1, .which = OF_PUSH_FORCE},
    {"shovable", BOOLEAN_TYPE, IN_BODY(mover.shovable), IS_OF_BODY},
    {"turns_with_ground", BOOLEAN_TYPE, IN_BODY(mover.turns_with_ground), IS_OF_BODY},

    {"id", READ_ONLY("integer", push_id_value), NOWHERE, OUTLIVES_IT},
    {"alive", READ_ONLY("boolean", push_alive_value), NOWHERE, OUTLIVES_IT},
    {"world", READ_ONLY("world", push_own_world_value), NOWHERE, OUTLIVES_IT},
    OF_THE_PART("body", "part", OF_BODY, .flags = OUTLIVES_IT),
    OF_THE_PART("world_position", "vector", OF_WORLD_POSITION, .flags = OUTLIVES_IT),
    OF_THE_PART("parent", "part", OF_PARENT),
    OF_THE_PART("shape", "string", OF_SHAPE),
    OF_THE_BODY("center_of_mass", "vector", push_of_body, OF_CENTER_OF_MASS),
    OF_THE_BODY("world_center", "vector", push_of_body, OF_WORLD_CENTER),
    OF_THE_BODY("inertia", SPIN_TYPE_NAME, push_of_body, OF_INERTIA),
    OF_THE_BODY("grounded", "boolean", push_of_footing, OF_GROUNDED),
    OF_THE_BODY("ground", "part", push_of_footing, OF_GROUND),
    OF_THE_BODY("ground_normal", "vector", push_of_footing, OF_GROUND_NORMAL),
    OF_THE_BODY("crushed", "boolean", push_of_footing, OF_CRUSHED),
};

_Static_assert(COUNT_OF(PART_PROPERTIES) <= MAX_PROPERTIES, "a Spec holds them all");

static void *find_in_draft(Draft *draft, const Property *property) {
  static const size_t HOMES[] = {[HOME_NONE] = 0,
                                 [HOME_PART] = offsetof(Draft, part),
                                 [HOME_BODY] = offsetof(Draft, body),
                                 [HOME_STATE] = offsetof(Draft, state)};
  return (char *)draft + HOMES[property->home] + property->offset;
}

void read_part_property(const Self *self, const Property *property, int index, const Where *where, Draft *draft) {
  if (is_trait(property)) {
    draft->part.own_traits &= ~(1U << property->detail);
    if (lua_isnil(self->lua, index)) return;
    draft->part.own_traits |= 1U << property->detail;
  }
  property->type->read(self, property, index, where, find_in_draft(draft, property));
}

void fail_part(const Self *self, const PartDef *def, const Where *where, const char *fault) {
  const char *shape = form_name(def->form.kind);
  if (!shape) fail(self->lua, where, "it %s", fault);
  push_form_size(self->lua, &def->form);
  fail(self->lua, where, "the %s of size %s %s", shape, describe(self->lua, -1), fault);
}

void check_form(const Self *self, const PartDef *def, const Where *where) {
  const char *fault = form_check(&self->world->workshop, &self->world->state.heap, &def->form, def->finish);
  if (fault) fail_part(self, def, where, fault);
}

static _Noreturn void fail_on_child(lua_State *lua, const Property *property) {
  fail(lua, WHERE_AT(WHERE_AT(NULL, "part"), property->name),
       "only a body has this, and %s is a child part (use its .body)", describe(lua, 1));
}

// A pose's offset is in a Placement, and a body or a removed part keeps its own apart.
static const void *find_in_pose(const Property *property, const Vec *position, const Angle *angle) {
  if (property->detail == FIELD_ANGLE) return angle;
  return (const char *)position + (property->offset - offsetof(PartDef, local.position));
}

static const void *find_value(const Self *self, const Property *property, bool is_root) {
  World *world = self->world;
  const BodyState *state = state_at(world, self->body);
  if (is_root && property->flags & IS_POSE) return find_in_pose(property, &state->origin, &state->angle);
  switch (property->home) {
  case HOME_PART: return (char *)&part_at(world, self->id)->def + property->offset;
  case HOME_BODY: return (char *)&body_at(world, self->body)->def + property->offset;
  case HOME_STATE: return (const char *)state + property->offset;
  default: return self;
  }
}

Draft draft_default(const World *world) {
  Draft draft;
  memset(&draft, 0, sizeof draft);
  draft.part = part_def_default();
  draft.body = body_def_default();
  draft.state.force.gravity = 1;
  draft.state.max_speed = metres(world, MAX_SPEED);
  draft.mass = MASS_FROM_DENSITY;
  draft.awake = true;
  return draft;
}

// Negative zero counts as zero, since it is read as that.
static bool are_same(const void *a, const void *b, size_t size) {
  if (size % sizeof(uint32_t) != 0) return memcmp(a, b, size) == 0;
  for (size_t at = 0; at < size; at += sizeof(uint32_t)) {
    uint32_t words[2];
    memcpy(&words[0], (const char *)a + at, sizeof *words);
    memcpy(&words[1], (const char *)b + at, sizeof *words);
    if (words[0] != words[1] && (words[0] | words[1]) << 1 != 0) return false;
  }
  return true;
}

static bool part_has(const Self *self, const Property *property) {
  return !(property->flags & IS_OF_BODY) || !part_at(self->world, self->id)->parent;
}

static bool part_owns(const Self *self, const Property *property) {
  const Part *part = part_at(self->world, self->id);
  const BodyDef *body = &body_at(self->world, self->body)->def;
  if (is_trait(property)) return part->def.own_traits >> property->detail & 1;
  if (property->type->read == read_data_value) return has_data_value(self, property);
  if (property->home == HOME_PART && property->detail == FIELD_FORM) return (int)part->def.form.kind == property->which;
  if (property->home == HOME_NONE) {
    if (property->which == OF_PARTS) return part->children.first != 0;
    if (property->which == OF_MASS) return part->def.mass != MASS_FROM_DENSITY;
    return body->enabled && body->type != BODY_STATIC && !body_is_active(self->world, self->body);
  }
  Draft plain = draft_default(self->world);
  return !are_same(find_value(self, property, !part->parent), find_in_draft(&plain, property), property->size);
}

const Class *part_class(void) {
  static const Class class = {PART_PROPERTIES, COUNT_OF(PART_PROPERTIES), part_methods, true, part_has, part_owns};
  return &class;
}

static int part_index(lua_State *lua) {
  const Property *property = find_member(lua, "body", true);
  if (!property) return 1;
  Handle *handle = check_kind(lua, 1, part_kind(), NULL);
  if (property->flags & OUTLIVES_IT && !handle_is_alive(handle) &&
      (handle->owner->world || !(property->flags & IS_POSE))) {
    Self removed = {.lua = lua, .owner = handle->owner, .world = handle->owner->world};
    property->type->push(&removed, property,
                         property->flags & IS_POSE ? find_in_pose(property, &handle->last_position, &handle->last_angle)
                                                   : NULL);
    return 1;
  }
  Self self = self_of(lua, handle, 1, NULL);
  if (property->flags & IS_OF_BODY && !handle->is_root) fail_on_child(lua, property);
  property->type->push(&self, property, find_value(&self, property, handle->is_root));
  return 1;
}

void assign_part_field(const Self *self, Field field, PartDef *def, const Where *where) {
  World *world = self->world;
  Id parent = part_at(world, self->id)->parent;
  part_inherit(def, parent ? &part_at(world, parent)->def.traits : traits_default());
  if (field == FIELD_FORM) check_scenery(self, &def->form, body_at(world, self->body)->def.type, where);
  if (field == FIELD_FORM || field == FIELD_FINISH) check_form(self, def, where);
  if (field == FIELD_DENSITY || field == FIELD_SENSOR || (field >= FIELD_POSITION && field <= FIELD_MASS)) {
    Placement outer = part_outer_placement(world, self->id), placed;
    const char *fault = part_check(world, def, &outer, &placed);
    if (fault) fail_part(self, def, where, fault);
    fault = part_check_tree(world, self->id, def, &outer);
    if (fault) fail(self->lua, where, "a part under it %s", fault);
  }
  draft_commit(self);
  part_set(world, self->id, field, def);
}

void assign_motion(World *world, Id body, const BodyState *wanted) {
  BodyState *state = state_at(world, body);
  if (wanted->force.gravity != state->force.gravity) body_wake(world, body);
  state->force.gravity = wanted->force.gravity;
  state->drag = wanted->drag;
  state->angular_drag = wanted->angular_drag;
  state->max_speed = min_of(wanted->max_speed, metres(world, MAX_SPEED));
  body_set_velocity(world, body, wanted->velocity.linear, wanted->velocity.angular);
}

static void assign_of_draft(const Self *self, const Property *property, Draft *draft, bool is_root,
                            const Where *where) {
  if (property->which == OF_AWAKE) {
    (draft->awake ? body_wake : body_put_to_sleep)(self->world, self->body);
    if (draft->awake) state_at(self->world, self->body)->velocity.still_for = 0;
  } else if (is_root) {
    mass_set_total(self->world, self->body, draft->mass);
  } else {
    draft->part.mass = draft->mass;
    assign_part_field(self, FIELD_MASS, &draft->part, where);
  }
}

static int part_assign(lua_State *lua) {
  const Property *property = find_assignable(lua, "body", true);
  Handle *handle = check_kind(lua, 1, part_kind(), NULL);
  Self self = self_of(lua, handle, 1, NULL);
  World *world = self.world;
  bool is_root = handle->is_root, is_pose = is_root && property->flags & IS_POSE;
  const Where *where = self.where = WHERE_AT(WHERE_AT(NULL, is_root ? "body" : "part"), property->name);
  if (property->flags & IS_OF_BODY && !is_root) fail_on_child(lua, property);
  if (property->type->read != read_data_value) check_writable(&self);

  Draft draft;
  draft.part = part_at(world, self.id)->def;
  if (property->home == HOME_BODY) draft.body = body_at(world, self.body)->def;
  if (property->home == HOME_STATE) draft.state = *state_at(world, self.body);
  if (is_pose)
    draft.part.local =
        (Placement){.position = state_at(world, self.body)->origin, .angle = state_at(world, self.body)->angle};
  draft_begin(&self);
  read_part_property(&self, property, 3, where, &draft);

  if (is_pose) {
    body_teleport(world, self.body, draft.part.local.position, draft.part.local.angle);
  } else if (property->home == HOME_PART) {
    // Taking away a shape that the part does not have changes nothing.
    bool is_idle = property->detail == FIELD_FORM && lua_isnil(lua, 3) && draft.part.form.kind != FORM_NONE;
    if (!is_idle) assign_part_field(&self, (Field)property->detail, &draft.part, where);
  } else if (property->home == HOME_BODY) {
    if (draft.body.type != body_at(world, self.body)->def.type)
      check_scenery_under(&self, self.id, draft.body.type, where);
    body_set_def(world, self.body, &draft.body);
  } else if (property->home == HOME_STATE) {
    assign_motion(world, self.body, &draft.state);
  } else if (property->offset) {
    assign_of_draft(&self, property, &draft, is_root, where);
  }
  keep_lua_value(lua, property, 3, 1);
  return 0;
}

static int part_type(lua_State *lua) {
  Handle *handle = check_kind(lua, 1, part_kind(), NULL);
  handle_is_alive(handle);
  lua_pushstring(lua, handle->is_root ? "body" : "part");
  return 1;
}

static int part_text(lua_State *lua) {
  part_type(lua);
  return push_handle_text(lua, lua_tostring(lua, -1));
}

void open_parts(lua_State *lua) {
  static const luaL_Reg metamethods[] = {
      {"__index", part_index}, {"__newindex", part_assign}, {"__tostring", part_text}, {0}};
  define_members(lua, part_class());
  define_kind(lua, part_kind(), metamethods, 1);
  lua_rawgetp(lua, LUA_REGISTRYINDEX, part_kind());
  lua_pushcfunction(lua, part_type);
  lua_setfield(lua, -2, "__topple");
  lua_pop(lua, 1);
}
