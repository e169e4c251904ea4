// Reads many bodies in one call: their poses, and their energy.
#include "bind/world/bind.h"

int push_blended_pose(lua_State *lua, const BodyState *state, float blend) {
  Pose pose = body_pose_at(state, blend);
  bool is_still = blend == 1 || (vec_is_zero(state->move.linear) && spin_size(state->move.angular) == 0);
  return push_pose(lua, is_still ? state->origin : pose_frame(pose, state->local_center).origin, pose.angle);
}

static Id read_listed_body(const Self *self, lua_Integer place) {
  const Where *where = WHERE_INDEX(WHERE_AT(self->where, "bodies"), place);
  lua_rawgeti(self->lua, 2, place);
  const Part *part = part_at(self->world, read_part(self, -1, where));
  if (part->parent) fail_expected(self->lua, where, "a body", -1);
  lua_pop(self->lua, 1);
  return part->body;
}

int world_poses(lua_State *lua) {
  Self self = self_world(lua, WHERE_AT(NULL, "poses"));
  lua_settop(lua, 4);
  if (lua_isnil(lua, 3)) {
    lua_newtable(lua);
    lua_replace(lua, 3);
    enter_world(lua, self.owner);
  }
  lua_Integer count = read_list(lua, 2, WHERE_AT(self.where, "bodies"), "a list of bodies"), length = 0;
  read_table(lua, 3, WHERE_AT(self.where, "into"));
  if (lua_rawequal(lua, 2, 3)) fail(lua, WHERE_AT(self.where, "into"), "cannot be the list of bodies");
  bool blends = !lua_isnil(lua, 4);
  float blend = blends ? (float)read_number_in(lua, 4, WHERE_AT(self.where, "blend"), 0, 1) : 1;
  Ids *bodies = &self.world->scratch.targets;
  array_resize(&self.world->memory, *bodies, count);
  for (lua_Integer i = 0; i < count; i++) bodies->at[i] = read_listed_body(&self, i + 1);
  // Filling a table runs no finaliser.
  FOR_ITEMS(body, *bodies) {
    const BodyState *state = state_at(self.world, *body);
    int size = blends ? push_blended_pose(lua, state, blend) : push_pose(lua, state->origin, state->angle);
    for (int i = 1; i <= size; i++) {
      lua_pushvalue(lua, 4 + i);
      lua_rawseti(lua, 3, ++length);
    }
    lua_settop(lua, 4);
  }
  for (lua_Integer rest = (lua_Integer)lua_rawlen(lua, 3); rest > length; rest--) {
    lua_pushnil(lua);
    lua_rawseti(lua, 3, rest);
  }
  lua_settop(lua, 3);
  return 1;
}

static double dot_in_doubles(Vec a, Vec b) {
  double sum = 0;
  for (int axis = 0; axis < DIM; axis++) sum += (double)a.raw[axis] * b.raw[axis];
  return sum;
}

int world_energy(lua_State *lua) {
  const World *world = self_world(lua, WHERE_AT(NULL, "energy")).world;
  double kinetic = 0, potential = 0;
  for (Id id = world->state.all_bodies.first; id; id = body_at(world, id)->in_world.next) {
    const Body *body = body_at(world, id);
    const BodyState *state = state_at(world, id);
    if (!body->def.enabled || (body->def.type != BODY_DYNAMIC && body->def.type != BODY_MOVER)) continue;
    Motion velocity = state->velocity;
    kinetic += body->mass * dot_in_doubles(velocity.linear, velocity.linear) / 2;
    kinetic += spin_dot(velocity.angular, inertia_apply(body->inertia, state->rotation, velocity.angular)) / 2;
    potential -= (double)body->mass * state->force.gravity *
                 dot_in_doubles(world->state.settings.gravity, body_world_center(world, id));
  }
  lua_pushnumber(lua, kinetic);
  lua_pushnumber(lua, potential);
  return 2;
}
