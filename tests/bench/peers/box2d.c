// As much of Box2D as box2d.lua needs.
#include "binding.h"

#include <box2d/box2d.h>
#include <math.h>
#include <stdint.h>

enum { SUBSTEPS = 4 }; // as Box2D advises

static b2WorldId world;
static int effort; // multiplies the substeps and the stiffness

static b2Vec2 vec(lua_State *L, int index) { return (b2Vec2){number(L, index), number(L, index + 1)}; }

static b2BodyId body(lua_State *L, int index) { return *(b2BodyId *)lua_touserdata(L, index); }

static float field(lua_State *L, int table, const char *key) {
  lua_getfield(L, table, key);
  float value = lua_isboolean(L, -1) ? (float)lua_toboolean(L, -1) : number(L, -1);
  lua_pop(L, 1);
  return value;
}

static void push_vec(lua_State *L, b2Vec2 v) {
  lua_pushnumber(L, v.x);
  lua_pushnumber(L, v.y);
}

// A body's user data is a reference to its Lua handle.
static int reference(b2BodyId id) { return (int)(intptr_t)b2Body_GetUserData(id); }

static void push_owner(lua_State *L, b2ShapeId shape) {
  lua_rawgeti(L, LUA_REGISTRYINDEX, reference(b2Shape_GetBody(shape)));
}

// gravity (2), sleep, threads, effort
static int new_world(lua_State *L) {
  effort = integer(L, 5);
  b2WorldDef def = b2DefaultWorldDef();
  def.gravity = vec(L, 1);
  def.enableSleep = lua_toboolean(L, 3);
  def.workerCount = integer(L, 4);
  def.contactHertz *= effort;
  world = b2CreateWorld(&def);
  return 0;
}

// dt
static int step(lua_State *L) {
  b2World_Step(world, number(L, 1), SUBSTEPS * effort);
  return 0;
}

static int close_world(lua_State *L) {
  (void)L;
  b2DestroyWorld(world);
  return 0;
}

// type, position (2), angle, velocity (2), angular velocity, bullet -> body
static int new_body(lua_State *L) {
  b2BodyDef def = b2DefaultBodyDef();
  def.type = (b2BodyType)integer(L, 1);
  def.position = vec(L, 2);
  def.rotation = (b2Rot){cosf(number(L, 4)), sinf(number(L, 4))};
  def.linearVelocity = vec(L, 5);
  def.angularVelocity = number(L, 7);
  def.isBullet = lua_toboolean(L, 8);
  b2BodyId *id = push_body(L, sizeof *id);
  lua_pushvalue(L, -1);
  def.userData = (void *)(intptr_t)luaL_ref(L, LUA_REGISTRYINDEX);
  *id = b2CreateBody(world, &def);
  return 1;
}

// body, material, radius, points (2 each). One point is a circle, two are a capsule, and more are a polygon.
static int add_shape(lua_State *L) {
  b2ShapeDef def = b2DefaultShapeDef();
  def.density = field(L, 2, "density");
  def.material.friction = field(L, 2, "friction");
  def.material.restitution = field(L, 2, "restitution");
  def.filter.groupIndex = -(int)field(L, 2, "group");
  def.enableContactEvents = field(L, 2, "events") != 0;

  b2Vec2 points[B2_MAX_POLYGON_VERTICES];
  int count = (lua_gettop(L) - 3) / 2;
  luaL_argcheck(L, count <= B2_MAX_POLYGON_VERTICES, 4, "too many points");
  for (int i = 0; i < count; i++) points[i] = vec(L, 4 + 2 * i);

  if (count == 1) {
    b2CreateCircleShape(body(L, 1), &def, &(b2Circle){points[0], number(L, 3)});
  } else if (count == 2) {
    b2CreateCapsuleShape(body(L, 1), &def, &(b2Capsule){points[0], points[1], number(L, 3)});
  } else {
    b2Hull hull = b2ComputeHull(points, count);
    b2Polygon polygon = b2MakePolygon(&hull, 0);
    b2CreatePolygonShape(body(L, 1), &def, &polygon);
  }
  return 0;
}

// a, b, anchor (2), and perhaps the limits (2) of a's angle relative to b
static int add_hinge(lua_State *L) {
  b2RevoluteJointDef def = b2DefaultRevoluteJointDef();
  b2Transform anchor = {vec(L, 3), b2Rot_identity};
  def.base.bodyIdA = body(L, 2);
  def.base.bodyIdB = body(L, 1);
  def.base.localFrameA = b2InvMulTransforms(b2Body_GetTransform(def.base.bodyIdA), anchor);
  def.base.localFrameB = b2InvMulTransforms(b2Body_GetTransform(def.base.bodyIdB), anchor);
  def.base.constraintHertz *= effort;
  def.enableLimit = lua_isnumber(L, 5);
  def.lowerAngle = number(L, 5);
  def.upperAngle = number(L, 6);
  b2CreateRevoluteJoint(world, &def);
  return 0;
}

// from (2), to (2) -> body, fraction, point (2), normal (2)
static int raycast(lua_State *L) {
  b2Vec2 from = vec(L, 1);
  b2RayResult hit = b2World_CastRayClosest(world, from, b2Sub(vec(L, 3), from), b2DefaultQueryFilter());
  if (!hit.hit) return 0;
  push_owner(L, hit.shapeId);
  lua_pushnumber(L, hit.fraction);
  push_vec(L, hit.point);
  push_vec(L, hit.normal);
  return 6;
}

// handler(a, b), which is called for each pair that began to touch in the last step
static int each_begin(lua_State *L) {
  b2ContactEvents events = b2World_GetContactEvents(world);
  for (int i = 0; i < events.beginCount; i++) {
    lua_pushvalue(L, 1);
    push_owner(L, events.beginEvents[i].shapeIdA);
    push_owner(L, events.beginEvents[i].shapeIdB);
    lua_call(L, 2, 0);
  }
  return 0;
}

// body -> position (2), angle
static int pose(lua_State *L) {
  b2Transform transform = b2Body_GetTransform(body(L, 1));
  push_vec(L, transform.p);
  lua_pushnumber(L, b2Rot_GetAngle(transform.q));
  return 3;
}

// body, force (2)
static int apply_force(lua_State *L) {
  b2Body_ApplyForceToCenter(body(L, 1), vec(L, 2), true);
  return 0;
}

// body, impulse (2)
static int apply_impulse(lua_State *L) {
  b2Body_ApplyLinearImpulseToCenter(body(L, 1), vec(L, 2), true);
  return 0;
}

// body
static int remove_body(lua_State *L) {
  b2BodyId id = body(L, 1);
  luaL_unref(L, LUA_REGISTRYINDEX, reference(id));
  b2DestroyBody(id);
  return 0;
}

int luaopen_box2d(lua_State *L) {
  static const luaL_Reg functions[] = {
      {"world", new_world}, {"step", step},       {"close", close_world},     {"body", new_body}, {"shape", add_shape},
      {"hinge", add_hinge}, {"raycast", raycast}, {"each_begin", each_begin}, {NULL, NULL},
  };
  static const luaL_Reg methods[] = {
      {"pose", pose}, {"apply_force", apply_force}, {"apply_impulse", apply_impulse}, {"remove", remove_body},
      {NULL, NULL},
  };
  return open_binding(L, functions, methods);
}
