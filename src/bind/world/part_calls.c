// The methods of parts and bodies.
#include "bind/world/bind.h"

static Self writable_body(lua_State *lua, const Where *where) {
  Self self = self_body(lua, where);
  check_writable(&self);
  return self;
}

static Self writable_part(lua_State *lua, const Where *where) {
  Self self = self_part(lua, where);
  check_writable(&self);
  return self;
}

static int call_blended_pose(lua_State *lua) {
  const Where *where = WHERE_AT(NULL, "body:pose");
  Self self = self_body(lua, where);
  const BodyState *state = state_at(self.world, self.body);
  if (lua_isnoneornil(lua, 2)) return push_pose(lua, state->origin, state->angle);
  return push_blended_pose(lua, state, (float)read_number_in(lua, 2, where, 0, 1));
}

// Drawing calls this for every body in every frame, so the usual case does no more than it must.
static int call_pose(lua_State *lua) {
  Handle *handle = as_kind(lua, 1, part_kind());
  if (!handle || lua_gettop(lua) > 1 || !handle_is_alive(handle) || !handle->is_root) return call_blended_pose(lua);
  const BodyState *state = state_at(handle->owner->world, handle->body);
  return push_pose(lua, state->origin, state->angle);
}

static int apply_at_point(lua_State *lua, const Where *where, void (*apply)(World *, Id, Vec, Spin)) {
  Self self = writable_body(lua, where);
  int index = 2;
  Vec push = read_vec_argument(lua, &index, where);
  Spin turn = SPIN_ZERO;
  if (!lua_isnoneornil(lua, index)) {
    Vec point = read_point_argument(&self, &index, WHERE_AT(where, "point"));
    turn = vec_cross(vec_sub(point, state_at(self.world, self.body)->center),
                     vec_min(vec_max(push, vec_all(-1e25F)), vec_all(1e25F)));
  }
  apply(self.world, self.body, push, turn);
  return 0;
}

static int apply_about_center(lua_State *lua, const Where *where, void (*apply)(World *, Id, Vec, Spin)) {
  Self self = writable_body(lua, where);
  apply(self.world, self.body, vec_all(0), read_spin_argument(lua, &(int){2}, where));
  return 0;
}

static int call_apply_force(lua_State *lua) {
  return apply_at_point(lua, WHERE_AT(NULL, "body:apply_force"), body_apply_force);
}
static int call_apply_impulse(lua_State *lua) {
  return apply_at_point(lua, WHERE_AT(NULL, "body:apply_impulse"), body_apply_impulse);
}
static int call_apply_torque(lua_State *lua) {
  return apply_about_center(lua, WHERE_AT(NULL, "body:apply_torque"), body_apply_force);
}
static int call_apply_angular_impulse(lua_State *lua) {
  return apply_about_center(lua, WHERE_AT(NULL, "body:apply_angular_impulse"), body_apply_impulse);
}

static int call_move_to(lua_State *lua) {
  const Where *where = WHERE_AT(NULL, "body:move_to");
  Self self = writable_body(lua, where);
  int index = 2;
  Vec origin = read_point_argument(&self, &index, where);
  const BodyState *state = state_at(self.world, self.body);
  Angle angle = lua_isnoneornil(lua, index) ? state->angle : read_angle(lua, index, WHERE_AT(where, ANGLE_NAME));
  if (body_at(self.world, self.body)->def.type == BODY_STATIC)
    fail(lua, where, "a static body has no velocity: make it kinematic, or assign its position");
  float rate = inverse_or_zero(self.world->is_stepping ? self.world->dt : (float)self.world->state.settings.dt);
  Vec center = frame_apply((Frame){origin, rot_of(angle)}, state->local_center);
  body_set_velocity(self.world, self.body, vec_scale(vec_sub(center, state->center), rate),
                    spin_scale(angle_between(state->angle, angle), rate));
  return 0;
}

static int call_velocity_at(lua_State *lua) {
  const Where *where = WHERE_AT(NULL, "body:velocity_at");
  Self self = self_body(lua, where);
  Vec point = read_point_argument(&self, &(int){2}, where);
  const BodyState *state = state_at(self.world, self.body);
  push_vec(lua, motion_at(&state->velocity, vec_sub(point, state->center)));
  return 1;
}

static int convert_point(lua_State *lua, const Where *where, Vec (*convert)(const World *, Id, Vec)) {
  Self self = self_part(lua, where);
  push_vec(lua, convert(self.world, self.id, read_point_argument(&self, &(int){2}, where)));
  return 1;
}

static int call_to_world(lua_State *lua) { return convert_point(lua, WHERE_AT(NULL, "part:to_world"), part_to_world); }
static int call_to_local(lua_State *lua) { return convert_point(lua, WHERE_AT(NULL, "part:to_local"), part_to_local); }

static int call_bounds(lua_State *lua) {
  Self self = self_part(lua, WHERE_AT(NULL, "part:bounds"));
  Box bounds = box_at(part_to_world(self.world, self.id, vec_all(0)));
  part_bounds(self.world, self.id, &bounds);
  push_vec(lua, bounds.min);
  push_vec(lua, bounds.max);
  return 2;
}

static int call_closest_point(lua_State *lua) {
  const Where *where = WHERE_AT(NULL, "part:closest_point");
  Self self = self_part(lua, where);
  int index = 2;
  Vec to = read_point_argument(&self, &index, where), point = part_to_world(self.world, self.id, vec_all(0));
  int own = read_options(lua, lua_istable(lua, index) ? index : lua_gettop(lua) + 1, where,
                         (const char *const[]){"own", NULL});
  bool is_alone = !lua_isnil(lua, own) && read_boolean(lua, own, WHERE_AT(where, "own"));
  float distance;
  if (!part_nearest(self.world, self.id, is_alone, to, &point, &distance)) distance = vec_distance(point, to);
  push_vec(lua, point);
  lua_pushnumber(lua, distance);
  return 2;
}

static int call_overlap(lua_State *lua) {
  const Where *where = WHERE_AT(NULL, "part:overlap");
  Self self = self_part(lua, where);
  Solid common = part_intersection(self.world, self.id, read_part(&self, 2, where));
  lua_pushnumber(lua, common.measure);
  if (common.measure == 0) return 1;
  push_vec(lua, common.center);
  return 2;
}

static int call_part(lua_State *lua) {
  Self self = self_part(lua, WHERE_AT(NULL, "part:part"));
  if (lua_type(lua, 2) != LUA_TSTRING) fail_expected(lua, self.where, "a name", 2);
  size_t length;
  const char *name = lua_tolstring(lua, 2, &length);
  push_handle(lua, WORLD_PARTS, names_find(self.world, self.id, name, length));
  return 1;
}

static int call_is(lua_State *lua) {
  const Where *where = WHERE_AT(NULL, "part:is");
  Handle *handle = check_kind(lua, 1, part_kind(), where);
  Self self = {lua, handle->owner, enter_world(lua, handle->owner), .where = where};
  Layers own = handle_is_alive(handle) ? part_at(self.world, handle->ref.id)->def.traits.layers : handle->last_layers;
  lua_pushboolean(lua, (own & read_layers(&self, 2, where, false)) != 0);
  return 1;
}

static void finish_regrouping(const Self *self) {
  new_edition(self->owner);
  drop_ended_handles(self);
}

static int call_detach(lua_State *lua) {
  Self self = writable_part(lua, WHERE_AT(NULL, "part:detach"));
  if (part_at(self.world, self.id)->parent) {
    check_scenery_under(&self, self.id, BODY_DYNAMIC, self.where);
    part_detach(self.world, self.id);
  }
  finish_regrouping(&self);
  lua_settop(lua, 1);
  return 1;
}

static int call_attach(lua_State *lua) {
  const Where *where = WHERE_AT(NULL, "part:attach");
  Self self = writable_part(lua, where);
  Id guest = read_part(&self, 2, where);
  const char *fault = part_at(self.world, guest)->parent ? "is a child part: detach it first"
                                                         : part_check_attach(self.world, self.id, guest);
  if (fault) fail(lua, where, "%s %s", describe(lua, 2), fault);
  check_scenery_under(&self, guest, body_at(self.world, self.body)->def.type, where);
  part_attach(self.world, self.id, guest);
  finish_regrouping(&self);
  lua_settop(lua, 2);
  return 1;
}

static void split_up(const Self *self, void *context) {
  (void)context;
  Id loose = body_split(self->world, writable_body(self->lua, self->where).body);
  if (loose) check_scenery_under(self, loose, BODY_DYNAMIC, self->where);
  finish_regrouping(self);
}

static int call_split(lua_State *lua) {
  Self self = writable_body(lua, WHERE_AT(NULL, "body:split"));
  push_handle_list(&self, WORLD_PARTS, split_up, NULL);
  return 1;
}

static int call_remove(lua_State *lua) {
  const Where *where = WHERE_AT(NULL, "part:remove");
  if (!handle_is_alive(check_kind(lua, 1, part_kind(), where))) return 0;
  Self self = writable_part(lua, where);
  push_world_value(lua, WORLD_PARTS);
  int parts = lua_gettop(lua);
  FOR_PARTS_UNDER(id, self.world, self.id) {
    lua_rawgeti(lua, parts, id);
    remember_part(&self, id, parts);
    lua_pop(lua, 1);
  }
  part_remove(self.world, self.id);
  finish_regrouping(&self);
  return 0;
}

static void list_contacts(const Self *self) { body_list_contacts(self->world, self_body(self->lua, self->where).body); }

static int call_contacts(lua_State *lua) {
  Self self = self_body(lua, WHERE_AT(NULL, "body:contacts"));
  push_hit_list(&self, list_contacts);
  return 1;
}

static int call_touching(lua_State *lua) {
  const Where *where = WHERE_AT(NULL, "body:touching");
  Self self = self_body(lua, where);
  Id other = lua_type(lua, 2) == LUA_TUSERDATA ? read_part(&self, 2, where) : 0;
  Layers layers = other ? 0 : lua_isnoneornil(lua, 2) ? ALL_LAYERS : read_layers(&self, 2, where, false);
  lua_pushboolean(lua, other ? body_touches_part(self.world, self.body, other)
                             : body_touches_layers(self.world, self.body, layers));
  return 1;
}

// A move cannot be made twice, so its hits are put where no finaliser's call can disturb them.
static int call_move(lua_State *lua) {
  const Where *where = WHERE_AT(NULL, "body:move");
  Self self = self_body(lua, where);
  Vec delta = read_vec_argument(lua, &(int){2}, where);
  lua_createtable(lua, HANDLES_PER_HIT * MAX_BUMPS, 0);
  self = writable_body(lua, where);
  check_point(&self, vec_add(state_at(self.world, self.body)->origin, delta), where);
  if (!body_at(self.world, self.body)->def.enabled) fail(lua, where, "a disabled body takes no part in anything");
  body_move(self.world, self.body, delta);
  Hit hits[MAX_BUMPS];
  int count = self.world->scratch.hits.count;
  for (int i = 0; i < count; i++) hits[i] = self.world->scratch.hits.at[i];
  push_hits(&self, hits, count, lua_gettop(lua));
  return 1;
}

const luaL_Reg *part_methods(void) {
  static const luaL_Reg methods[] = {
      {"pose", call_pose},
      {"apply_force", call_apply_force},
      {"apply_impulse", call_apply_impulse},
      {"apply_torque", call_apply_torque},
      {"apply_angular_impulse", call_apply_angular_impulse},
      {"move_to", call_move_to},
      {"move", call_move},
      {"velocity_at", call_velocity_at},
      {"to_world", call_to_world},
      {"to_local", call_to_local},
      {"vertices", part_vertices},
      {"bounds", call_bounds},
      {"closest_point", call_closest_point},
      {"overlap", call_overlap},
      {"part", call_part},
      {"is", call_is},
      {"add", part_add},
      {"detach", call_detach},
      {"attach", call_attach},
      {"split", call_split},
      {"remove", call_remove},
      {"contacts", call_contacts},
      {"touching", call_touching},
      {"on", add_handler},
      {"after", add_timer_once},
      {"every", add_timer_repeating},
      {0},
  };
  return methods;
}
