// The methods of parts and bodies.
#include "binding/world/hits.h"
#include "binding/world/methods.h"
#include "binding/world/part.h"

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

// Drawing calls this for every body in every frame, so the usual case is one call to the engine.
static int call_pose(lua_State *lua) {
  static const Where WHERE = {NULL, "body:pose"};
  const Handle *handle = as_kind(lua, 1, part_kind());
  TopplePose pose;
  if (handle && lua_gettop(lua) == 1 && !topple_body_poses(handle->owner->world, &handle->id, 1, 1, &pose).code)
    return push_pose(lua, &pose);
  Self self = self_body(lua, &WHERE);
  float blend = lua_isnoneornil(lua, 2) ? 1 : (float)read_number_in(lua, 2, &WHERE, 0, 1);
  check(&self, topple_body_poses(world_of(&self), &self.id, 1, blend, &pose));
  return push_pose(lua, &pose);
}

static int apply_at_point(lua_State *lua, const Where *where,
                          ToppleError (*apply)(ToppleWorld *, ToppleId, ToppleVec, const ToppleVec *)) {
  Self self = writable_body(lua, where);
  int index = 2;
  ToppleVec amount = read_vec_argument(lua, &index, where), point;
  bool has_point = !lua_isnoneornil(lua, index);
  if (has_point) point = read_point_argument(&self, &index, WHERE_AT(where, "point"));
  check(&self, apply(world_of(&self), self.id, amount, has_point ? &point : NULL));
  return 0;
}

static int apply_about_center(lua_State *lua, const Where *where,
                              ToppleError (*apply)(ToppleWorld *, ToppleId, ToppleSpin)) {
  Self self = writable_body(lua, where);
  check(&self, apply(world_of(&self), self.id, read_spin_argument(lua, &(int){2}, where)));
  return 0;
}

static int call_apply_force(lua_State *lua) {
  return apply_at_point(lua, WHERE_AT(NULL, "body:apply_force"), topple_body_apply_force);
}

static int call_apply_impulse(lua_State *lua) {
  return apply_at_point(lua, WHERE_AT(NULL, "body:apply_impulse"), topple_body_apply_impulse);
}

static int call_apply_torque(lua_State *lua) {
  return apply_about_center(lua, WHERE_AT(NULL, "body:apply_torque"), topple_body_apply_torque);
}

static int call_apply_angular_impulse(lua_State *lua) {
  return apply_about_center(lua, WHERE_AT(NULL, "body:apply_angular_impulse"), topple_body_apply_angular_impulse);
}

static int call_move_to(lua_State *lua) {
  const Where *where = WHERE_AT(NULL, "body:move_to");
  Self self = writable_body(lua, where);
  int index = 2;
  TopplePose pose = {read_point_argument(&self, &index, where)};
  pose.rotation = lua_isnoneornil(lua, index) ? get_field(&self, self.id, TOPPLE_PART_ROTATION).rotation
                                              : read_rotation(lua, index, WHERE_AT(where, ROTATION_NAME));
  check(&self, topple_body_move_to(world_of(&self), self.id, pose));
  return 0;
}

static int map_point(const Self *self, ToppleError (*map)(const ToppleWorld *, ToppleId, ToppleVec, ToppleVec *)) {
  ToppleVec result;
  check(self, map(world_of(self), self->id, read_point_argument(self, &(int){2}, self->where), &result));
  push_vec(self->lua, result);
  return 1;
}

static int call_velocity_at(lua_State *lua) {
  Self self = self_body(lua, WHERE_AT(NULL, "body:velocity_at"));
  return map_point(&self, topple_body_velocity_at);
}

static int call_to_world(lua_State *lua) {
  Self self = self_part(lua, WHERE_AT(NULL, "part:to_world"));
  return map_point(&self, topple_part_to_world);
}

static int call_to_local(lua_State *lua) {
  Self self = self_part(lua, WHERE_AT(NULL, "part:to_local"));
  return map_point(&self, topple_part_to_local);
}

static int call_bounds(lua_State *lua) {
  Self self = self_part(lua, WHERE_AT(NULL, "part:bounds"));
  ToppleBox bounds = get_field(&self, self.id, TOPPLE_PART_BOUNDS).box;
  push_vec(lua, bounds.min);
  push_vec(lua, bounds.max);
  return 2;
}

static int call_closest_point(lua_State *lua) {
  const Where *where = WHERE_AT(NULL, "part:closest_point");
  Self self = self_part(lua, where);
  int index = 2;
  ToppleVec to = read_point_argument(&self, &index, where), point;
  int own = read_options(lua, lua_istable(lua, index) ? index : lua_gettop(lua) + 1, where,
                         (const char *const[]){"own", NULL});
  bool is_alone = !lua_isnil(lua, own) && read_boolean(lua, own, WHERE_AT(where, "own"));
  float distance;
  check(&self, topple_part_closest_point(world_of(&self), self.id, is_alone, to, &point, &distance));
  push_vec(lua, point);
  lua_pushnumber(lua, distance);
  return 2;
}

static int call_overlap(lua_State *lua) {
  Self self = self_part(lua, WHERE_AT(NULL, "part:overlap"));
  float measure;
  ToppleVec center;
  check(&self, topple_part_intersection(world_of(&self), self.id, read_part(&self, 2, self.where), &measure, &center));
  lua_pushnumber(lua, measure);
  if (measure == 0) return 1;
  push_vec(lua, center);
  return 2;
}

int push_named_part(const Self *self) {
  if (lua_type(self->lua, 2) != LUA_TSTRING) fail_expected(self->lua, self->where, "a name", 2);
  ToppleBytes name;
  ToppleId found;
  name.data = lua_tolstring(self->lua, 2, &name.size);
  check(self, topple_part_find(world_of(self), self->id, name, &found));
  push_handle(self->lua, WORLD_PARTS, found.slot);
  return 1;
}

static int call_part(lua_State *lua) {
  Self self = self_part(lua, WHERE_AT(NULL, "part:part"));
  return push_named_part(&self);
}

static int call_is(lua_State *lua) {
  const Where *where = WHERE_AT(NULL, "part:is");
  Handle *handle = check_kind(lua, 1, part_kind(), where);
  Self self = {lua, handle->owner, handle->id, where};
  sync_handles(&self);
  ToppleValue own;
  if (topple_get(enter_world(lua, self.owner), self.id, TOPPLE_PART_LAYERS, &own).code)
    own.layers = handle->last.layers;
  lua_pushboolean(lua, (own.layers & read_layers(&self, 2, where, false)) != 0);
  return 1;
}

static int call_detach(lua_State *lua) {
  Self self = writable_part(lua, WHERE_AT(NULL, "part:detach"));
  check(&self, topple_part_detach(world_of(&self), self.id));
  sync_handles(&self);
  lua_settop(lua, 1);
  return 1;
}

static int call_attach(lua_State *lua) {
  Self self = writable_part(lua, WHERE_AT(NULL, "part:attach"));
  ToppleError error = topple_part_attach(world_of(&self), self.id, read_part(&self, 2, self.where));
  if (error.code == TOPPLE_BAD_VALUE) fail(lua, self.where, "%s %s", describe(lua, 2), error.message);
  check(&self, error);
  sync_handles(&self);
  lua_settop(lua, 2);
  return 1;
}

static int call_split(lua_State *lua) {
  const Where *where = WHERE_AT(NULL, "body:split");
  writable_body(lua, where);
  lua_newtable(lua);
  Self self = writable_body(lua, where);
  ToppleIds bodies;
  check(&self, topple_body_split(world_of(&self), self.id, &bodies));
  append_handles(lua, WORLD_PARTS, bodies);
  sync_handles(&self);
  return 1;
}

static int call_remove(lua_State *lua) { return remove_object(lua, part_kind(), WHERE_AT(NULL, "part:remove")); }

static int call_contacts(lua_State *lua) {
  const Where *where = WHERE_AT(NULL, "body:contacts");
  self_body(lua, where);
  lua_newtable(lua);
  for (;;) {
    Self self = self_body(lua, where);
    ToppleHits hits;
    check(&self, topple_body_contacts(world_of(&self), self.id, &hits));
    hits.at = stash(&self, hits.at, (size_t)hits.count * sizeof *hits.at);
    if (hits.at) return push_hits(&self, hits, lua_gettop(lua) - 1);
  }
}

static int call_touching(lua_State *lua) {
  const Where *where = WHERE_AT(NULL, "body:touching");
  Self self = self_body(lua, where);
  ToppleId other = lua_type(lua, 2) == LUA_TUSERDATA ? read_part(&self, 2, where) : TOPPLE_NO_ID;
  ToppleLayers layers = other.slot || lua_isnoneornil(lua, 2) ? TOPPLE_ALL_LAYERS : read_layers(&self, 2, where, false);
  bool touches;
  check(&self, topple_body_touches(world_of(&self), self.id, other, layers, &touches));
  lua_pushboolean(lua, touches);
  return 1;
}

// A move cannot be made twice, so its hits are put where no finaliser's call can disturb them.
static int call_move(lua_State *lua) {
  const Where *where = WHERE_AT(NULL, "body:move");
  self_body(lua, where);
  ToppleVec delta = read_vec_argument(lua, &(int){2}, where);
  lua_createtable(lua, HANDLES_PER_HIT * TOPPLE_MAX_MOVE_HITS, 0);
  Self self = writable_body(lua, where);
  ToppleVec end = get_field(&self, self.id, TOPPLE_PART_POSITION).vec;
  for (int axis = 0; axis < DIM; axis++) numbers_of(&end)[axis] += numbers_of(&delta)[axis];
  check_point(&self, end, where);
  ToppleHits hits;
  ToppleHit copies[TOPPLE_MAX_MOVE_HITS];
  check(&self, topple_body_move(world_of(&self), self.id, delta, &hits));
  for (int32_t i = 0; i < hits.count; i++) copies[i] = hits.at[i];
  return push_hits(&self, (ToppleHits){copies, hits.count}, lua_gettop(lua));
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
