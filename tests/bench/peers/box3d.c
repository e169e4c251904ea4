// As much of Box3D as api_3d.lua needs.
#include "binding.h"

#include <box3d/box3d.h>
#include <stdlib.h>

enum {
  SUBSTEPS = 4,        // as Box3D advises
  CYLINDER_SIDES = 16, // its cylinders are prisms
  MAX_POINTS = 64,
};

static b3WorldId world;
static b3BodyId draft; // the body between begin_body and end_body
static int effort;     // multiplies the substeps and the stiffness

static b3Vec3 vec(lua_State *L, int index) {
  return (b3Vec3){number(L, index), number(L, index + 1), number(L, index + 2)};
}

// A point in a flat list, counting from 0.
static b3Vec3 point(lua_State *L, int list, int i) {
  return (b3Vec3){item(L, list, 3 * i), item(L, list, 3 * i + 1), item(L, list, 3 * i + 2)};
}

static b3BodyId body(lua_State *L, int index) { return *(b3BodyId *)lua_touserdata(L, index); }

// gravity (3), sleep, threads, effort
static int new_world(lua_State *L) {
  effort = integer(L, 6);
  b3WorldDef def = b3DefaultWorldDef();
  def.gravity = vec(L, 1);
  def.enableSleep = lua_toboolean(L, 4);
  def.workerCount = (uint32_t)integer(L, 5);
  def.contactHertz *= effort;
  world = b3CreateWorld(&def);
  return 0;
}

// dt
static int step(lua_State *L) {
  b3World_Step(world, number(L, 1), SUBSTEPS * effort);
  return 0;
}

static int close_world(lua_State *L) {
  (void)L;
  b3DestroyWorld(world);
  return 0;
}

// type, position (3), velocity (3), angular velocity (3)
static int begin_body(lua_State *L) {
  b3BodyDef def = b3DefaultBodyDef();
  def.type = (b3BodyType)integer(L, 1);
  def.position = vec(L, 2);
  def.linearVelocity = vec(L, 5);
  def.angularVelocity = vec(L, 8);
  draft = b3CreateBody(world, &def);
  return 0;
}

// -> body
static int end_body(lua_State *L) {
  *(b3BodyId *)push_body(L, sizeof draft) = draft;
  return 1;
}

static b3HullData *read_hull(lua_State *L, int list) {
  b3Vec3 points[MAX_POINTS];
  int count = length(L, list) / 3;
  luaL_argcheck(L, count <= MAX_POINTS, list, "too many points");
  for (int i = 0; i < count; i++) points[i] = point(L, list, i);
  return b3CreateHull(points, count, count);
}

// The mesh lives as long as the process.
static b3MeshData *read_mesh(lua_State *L, int points, int triangles) {
  b3MeshDef def = {
      .vertexCount = length(L, points) / 3, .triangleCount = length(L, triangles) / 3, .identifyEdges = true};
  def.vertices = malloc(sizeof(b3Vec3) * def.vertexCount);
  def.indices = malloc(sizeof(int32_t) * 3 * def.triangleCount);
  for (int i = 0; i < def.vertexCount; i++) def.vertices[i] = point(L, points, i);
  for (int i = 0; i < 3 * def.triangleCount; i++) def.indices[i] = (int32_t)item(L, triangles, i) - 1;
  b3MeshData *mesh = b3CreateMesh(&def, NULL, 0);
  free(def.vertices);
  free(def.indices);
  return mesh;
}

static void add_hull(const b3ShapeDef *def, b3HullData *hull) {
  b3CreateHullShape(draft, def, hull);
  b3DestroyHull(hull);
}

// kind, density, friction, restitution, and then what each case says
static int add_shape(lua_State *L) {
  b3ShapeDef def = b3DefaultShapeDef();
  def.density = number(L, 2);
  def.baseMaterial.friction = number(L, 3);
  def.baseMaterial.restitution = number(L, 4);
  switch (shape_kind(L, 1)) {
  case SPHERE: // centre (3), radius
    b3CreateSphereShape(draft, &def, &(b3Sphere){vec(L, 5), number(L, 8)});
    break;
  case BOX: { // centre (3), size (3)
    b3BoxHull box = b3MakeOffsetBoxHull(number(L, 8) / 2, number(L, 9) / 2, number(L, 10) / 2, vec(L, 5));
    b3CreateHullShape(draft, &def, &box.base);
    break;
  }
  case CAPSULE: { // width, height
    float half = (number(L, 6) - number(L, 5)) / 2;
    b3CreateCapsuleShape(draft, &def, &(b3Capsule){{0, -half, 0}, {0, half, 0}, number(L, 5) / 2});
    break;
  }
  case CYLINDER: // width, height
    add_hull(&def, b3CreateCylinder(number(L, 6), number(L, 5) / 2, -number(L, 6) / 2, CYLINDER_SIDES));
    break;
  case HULL: // points
    add_hull(&def, read_hull(L, 5));
    break;
  case MESH: // points, triangles
    b3CreateMeshShape(draft, &def, read_mesh(L, 5, 6), (b3Vec3){1, 1, 1});
    break;
  }
  return 0;
}

// a, b, anchor (3)
static int add_ball_joint(lua_State *L) {
  b3SphericalJointDef def = b3DefaultSphericalJointDef();
  def.base.bodyIdA = body(L, 2);
  def.base.bodyIdB = body(L, 1);
  def.base.localFrameA.p = b3Body_GetLocalPoint(def.base.bodyIdA, vec(L, 3));
  def.base.localFrameB.p = b3Body_GetLocalPoint(def.base.bodyIdB, vec(L, 3));
  def.base.constraintHertz *= effort;
  b3CreateSphericalJoint(world, &def);
  return 0;
}

// body -> position (3), rotation (4)
static int pose(lua_State *L) {
  b3Transform t = b3Body_GetTransform(body(L, 1));
  float values[] = {t.p.x, t.p.y, t.p.z, t.q.v.x, t.q.v.y, t.q.v.z, t.q.s};
  for (int i = 0; i < 7; i++) lua_pushnumber(L, values[i]);
  return 7;
}

int luaopen_box3d(lua_State *L) {
  static const luaL_Reg functions[] = {
      {"world", new_world}, {"step", step},         {"close", close_world},   {"begin_body", begin_body},
      {"shape", add_shape}, {"end_body", end_body}, {"ball", add_ball_joint}, {NULL, NULL},
  };
  static const luaL_Reg methods[] = {{"pose", pose}, {NULL, NULL}};
  return open_binding(L, functions, methods);
}
