// As much of Jolt as api_3d.lua needs. What it allocates lives as long as the process.
#include "binding.h"

#include <Jolt/Jolt.h> // before Jolt's other headers

#include <Jolt/Core/Factory.h>
#include <Jolt/Core/JobSystemThreadPool.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/ConvexHullShape.h>
#include <Jolt/Physics/Collision/Shape/CylinderShape.h>
#include <Jolt/Physics/Collision/Shape/EmptyShape.h>
#include <Jolt/Physics/Collision/Shape/MeshShape.h>
#include <Jolt/Physics/Collision/Shape/SphereShape.h>
#include <Jolt/Physics/Collision/Shape/StaticCompoundShape.h>
#include <Jolt/Physics/Constraints/PointConstraint.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/RegisterTypes.h>

using namespace JPH;

constexpr uint MAX_BODIES = 16384, MAX_PAIRS = 131072, MAX_CONTACTS = 65536, SCRATCH_BYTES = 256 << 20;
constexpr ObjectLayer STATIC_LAYER = 0, MOVING_LAYER = 1;

// Each layer has its own tree in the broad phase.
static struct : BroadPhaseLayerInterface {
  uint GetNumBroadPhaseLayers() const override { return 2; }
  BroadPhaseLayer GetBroadPhaseLayer(ObjectLayer layer) const override { return BroadPhaseLayer((uint8)layer); }
} layers;
static ObjectVsBroadPhaseLayerFilter any_tree;
static ObjectLayerPairFilter any_pair;

static PhysicsSystem *world;
static JobSystem *jobs;
static TempAllocator *scratch;
static bool has_stepped;
static int effort; // collision steps

// The body between begin_body and end_body, and its shapes. Jolt makes a compound of one shape into that shape.
static BodyCreationSettings *draft;
static StaticCompoundShapeSettings *shapes;

static Vec3 vec(lua_State *L, int index) { return Vec3(number(L, index), number(L, index + 1), number(L, index + 2)); }

static Body &body(lua_State *L, int index) { return **(Body **)lua_touserdata(L, index); }

// gravity (3), sleep, threads, effort
static int new_world(lua_State *L) {
  effort = integer(L, 6);
  RegisterDefaultAllocator();
  Factory::sInstance = new Factory;
  RegisterTypes();
  jobs = new JobSystemThreadPool(cMaxPhysicsJobs, cMaxPhysicsBarriers, integer(L, 5) - 1); // this thread works too
  scratch = new TempAllocatorImpl(SCRATCH_BYTES);
  world = new PhysicsSystem;
  world->Init(MAX_BODIES, 0, MAX_PAIRS, MAX_CONTACTS, layers, any_tree, any_pair);
  world->SetGravity(vec(L, 1));
  PhysicsSettings settings;
  settings.mAllowSleeping = lua_toboolean(L, 4);
  world->SetPhysicsSettings(settings);
  return 0;
}

// dt
static int step(lua_State *L) {
  if (!has_stepped) world->OptimizeBroadPhase();
  has_stepped = true;
  EPhysicsUpdateError error = world->Update(number(L, 1), effort, scratch, jobs);
  return error == EPhysicsUpdateError::None ? 0 : luaL_error(L, "one of Jolt's buffers is full");
}

static int close_world(lua_State *) {
  delete jobs;
  jobs = nullptr;
  return 0;
}

// type, position (3), velocity (3), angular velocity (3)
static int begin_body(lua_State *L) {
  EMotionType type = (EMotionType)integer(L, 1);
  ObjectLayer layer = type == EMotionType::Static ? STATIC_LAYER : MOVING_LAYER;
  shapes = new StaticCompoundShapeSettings;
  draft = new BodyCreationSettings(shapes, vec(L, 2), Quat::sIdentity(), type, layer);
  draft->mLinearVelocity = vec(L, 5);
  draft->mAngularVelocity = vec(L, 8);
  draft->mLinearDamping = draft->mAngularDamping = 0; // as in the other engines
  return 0;
}

// -> body
static int end_body(lua_State *L) {
  if (shapes->mSubShapes.empty()) draft->SetShape(new EmptyShape);
  BodyInterface &bodies = world->GetBodyInterfaceNoLock();
  Body *made = bodies.CreateBody(*draft);
  bodies.AddBody(made->GetID(), EActivation::Activate);
  delete draft;
  *(Body **)push_body(L, sizeof made) = made;
  return 1;
}

static ConvexHullShapeSettings *read_hull(lua_State *L, int list) {
  Array<Vec3> points;
  for (int i = 0; i < length(L, list); i += 3)
    points.emplace_back(item(L, list, i), item(L, list, i + 1), item(L, list, i + 2));
  return new ConvexHullShapeSettings(points);
}

static MeshShapeSettings *read_mesh(lua_State *L, int points, int triangles) {
  auto corner = [=](int i) { return (uint32)item(L, triangles, i) - 1; };
  VertexList vertices;
  IndexedTriangleList faces;
  for (int i = 0; i < length(L, points); i += 3)
    vertices.emplace_back(item(L, points, i), item(L, points, i + 1), item(L, points, i + 2));
  for (int i = 0; i < length(L, triangles); i += 3) faces.emplace_back(corner(i), corner(i + 1), corner(i + 2));
  return new MeshShapeSettings(vertices, faces);
}

// kind, density, friction, restitution, and then what each case says
static int add_shape(lua_State *L) {
  auto add_convex = [=](Vec3 centre, ConvexShapeSettings *convex) {
    convex->SetDensity(number(L, 2));
    shapes->AddShape(centre, Quat::sIdentity(), convex);
  };
  draft->mFriction = number(L, 3);
  draft->mRestitution = number(L, 4);
  switch (shape_kind(L, 1)) {
  case SPHERE: // centre (3), radius
    add_convex(vec(L, 5), new SphereShapeSettings(number(L, 8)));
    break;
  case BOX: // centre (3), size (3)
    add_convex(vec(L, 5), new BoxShapeSettings(vec(L, 8) / 2));
    break;
  case CAPSULE: // width, height
    add_convex(Vec3::sZero(), new CapsuleShapeSettings((number(L, 6) - number(L, 5)) / 2, number(L, 5) / 2));
    break;
  case CYLINDER: // width, height
    add_convex(Vec3::sZero(), new CylinderShapeSettings(number(L, 6) / 2, number(L, 5) / 2));
    break;
  case HULL: // points
    add_convex(Vec3::sZero(), read_hull(L, 5));
    break;
  case MESH: // points, triangles
    shapes->AddShape(Vec3::sZero(), Quat::sIdentity(), read_mesh(L, 5, 6));
    break;
  }
  return 0;
}

// a, b, anchor (3)
static int add_ball_joint(lua_State *L) {
  PointConstraintSettings settings;
  settings.mPoint1 = settings.mPoint2 = vec(L, 3);
  world->AddConstraint(settings.Create(body(L, 2), body(L, 1)));
  return 0;
}

// body -> position (3), rotation (4)
static int pose(lua_State *L) {
  Vec3 p = body(L, 1).GetPosition();
  Quat q = body(L, 1).GetRotation();
  for (float value : {p.GetX(), p.GetY(), p.GetZ(), q.GetX(), q.GetY(), q.GetZ(), q.GetW()}) lua_pushnumber(L, value);
  return 7;
}

extern "C" int luaopen_jolt(lua_State *L) {
  static const luaL_Reg functions[] = {
      {"world", new_world}, {"step", step},         {"close", close_world},   {"begin_body", begin_body},
      {"shape", add_shape}, {"end_body", end_body}, {"ball", add_ball_joint}, {nullptr, nullptr},
  };
  static const luaL_Reg methods[] = {{"pose", pose}, {nullptr, nullptr}};
  return open_binding(L, functions, methods);
}
