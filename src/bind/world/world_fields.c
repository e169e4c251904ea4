// The world's constructor, properties and plainer methods.
#include <inttypes.h>
#include <stdio.h>

#include "bind/world/bind.h"

enum { DEFAULT_THREADS = 8, MAX_SUBSTEPS = 256 };
enum { OF_METER, OF_Y_DOWN, OF_LAYERS, OF_DT, OF_SUBSTEPS, OF_THREADS, OF_BOUNDS, OF_TIME, OF_STEPS, OF_DIMENSIONS };

static int read_count(lua_State *lua, int index, const Where *where, int most) {
  double count = read_number_in(lua, index, where, 1, most);
  if (count != floor(count)) fail_expected(lua, where, "a whole number", index);
  return (int)count;
}

static Box read_bounds(const Self *self, int index, const Where *where) {
  if (lua_isnil(self->lua, index)) return settings_default(self->world->state.settings.meter, false).bounds;
  Vec corners[2];
  if (lua_istable(self->lua, index) && lua_rawlen(self->lua, index) == 0) {
    static const char *const NAMES[] = {"min", "max", NULL};
    int first = read_options(self->lua, index, where, NAMES);
    for (int i = 0; i < 2; i++) corners[i] = read_vec(self->lua, first + i, WHERE_AT(where, NAMES[i]));
  } else {
    read_points(self->lua, index, where, corners, count_points(self->lua, index, where, 2, 2));
  }
  Box bounds = {check_point(self, corners[0], where), check_point(self, corners[1], where)};
  if (vec_smallest(box_size(bounds)) <= 0)
    fail(self->lua, where, "expected {min, max} with min less than max on each axis");
  return bounds;
}

static void read_of_world(const Self *self, const Property *property, int index, const Where *where, void *to) {
  Settings *settings = to;
  switch (property->which) {
  case OF_DT: settings->dt = read_number_in(self->lua, index, where, 0, 1); break;
  case OF_SUBSTEPS: settings->substeps = read_count(self->lua, index, where, MAX_SUBSTEPS); break;
  case OF_THREADS:
    self->world->threads = read_count(self->lua, index, where, CREW_MAX);
    self->owner->has_own_threads = true;
    break;
  default: settings->bounds = read_bounds(self, index, where);
  }
}

static void read_gravity(const Self *self, const Property *property, int index, const Where *where, void *to) {
  read_vec_value(self, property, index, where, to);
  if (vec_largest(vec_abs(*(Vec *)to)) > 1e15F)
    fail_expected(self->lua, where, "a gravity within the limit of 1e15", index);
}

static void push_of_world(const Self *self, const Property *property, const void *from) {
  lua_State *lua = self->lua;
  const Settings settings = from ? *(const Settings *)from : (Settings){0};
  switch (property->which) {
  case OF_DIMENSIONS: lua_pushinteger(lua, DIM); break;
  case OF_METER: lua_pushnumber(lua, as_written(settings.meter)); break;
  case OF_Y_DOWN: lua_pushboolean(lua, settings.up.y < 0); break;
  case OF_LAYERS:
    lua_pushnil(lua);
    if (self->owner->has_declared_layers) push_named_layers(self);
    break;
  case OF_DT: lua_pushnumber(lua, settings.dt); break;
  case OF_SUBSTEPS: lua_pushinteger(lua, settings.substeps); break;
  case OF_THREADS: lua_pushinteger(lua, self->world->threads); break;
  case OF_BOUNDS: push_points(lua, (Vec[]){settings.bounds.min, settings.bounds.max}, 2); break;
  case OF_TIME: lua_pushnumber(lua, self->world->state.time); break;
  default: lua_pushinteger(lua, self->world->state.steps);
  }
}

#define IN_SETTINGS(member) HOME_SETTINGS, MEMBER(Settings, member)
#define OF_THE_WORLD(name, type, read, what, ...)                                                                      \
  { name, VALUE_TYPE(type, read, push_of_world), HOME_SETTINGS, .which = what, __VA_ARGS__ }

static const Property WORLD_PROPERTIES[] = {
    OF_THE_WORLD("meter", "number", NULL, OF_METER, .flags = IS_FIXED),
    OF_THE_WORLD("y_down", "boolean", NULL, OF_Y_DOWN, .flags = IS_FIXED),
    OF_THE_WORLD("layers", "layers", NULL, OF_LAYERS, .flags = IS_FIXED),
    {"gravity", VALUE_TYPE("vector", read_gravity, push_vec_value), IN_SETTINGS(gravity)},
    OF_THE_WORLD("dt", "number", read_of_world, OF_DT, .high = 1),
    OF_THE_WORLD("substeps", "integer", read_of_world, OF_SUBSTEPS, .low = 1, .high = MAX_SUBSTEPS),
    {"sleep", BOOLEAN_TYPE, IN_SETTINGS(sleep)},
    {"continuous", BOOLEAN_TYPE, IN_SETTINGS(continuous)},
    OF_THE_WORLD("threads", "integer", read_of_world, OF_THREADS, .low = 1, .high = CREW_MAX),
    OF_THE_WORLD("bounds", "points", read_of_world, OF_BOUNDS),
    {"data", DATA_TYPE, NOWHERE, OUTLIVES_IT, .which = WORLD_DATA},
    OF_THE_WORLD("time", "number", NULL, OF_TIME),
    OF_THE_WORLD("steps", "integer", NULL, OF_STEPS),
    OF_THE_WORLD("dimensions", "integer", NULL, OF_DIMENSIONS, .flags = OUTLIVES_IT),
};

static void list_bodies(const Self *self, void *context) {
  (void)context;
  World *world = self->world;
  Layers layers = lua_isnil(self->lua, 2) ? ALL_LAYERS : read_layers(self, 2, self->where, false);
  for (Id id = world->state.all_bodies.first; id; id = body_at(world, id)->in_world.next) {
    if (layers == ALL_LAYERS || body_at(world, id)->layers & layers)
      array_push(&world->memory, world->scratch.targets, body_at(world, id)->root);
  }
}

static int call_bodies(lua_State *lua) {
  Self self = self_world(lua, WHERE_AT(NULL, "bodies"));
  lua_settop(lua, 2);
  push_handle_list(&self, WORLD_PARTS, list_bodies, NULL);
  return 1;
}

static void list_joints(const Self *self, void *context) {
  (void)context;
  World *world = self->world;
  for (Id id = world->state.all_joints.first; id; id = joint_at(world, id)->in_world.next)
    array_push(&world->memory, world->scratch.targets, id);
}

static int call_joints(lua_State *lua) {
  Self self = self_world(lua, WHERE_AT(NULL, "joints"));
  push_handle_list(&self, WORLD_JOINTS, list_joints, NULL);
  return 1;
}

static int call_find(lua_State *lua) {
  Self self = self_world(lua, WHERE_AT(NULL, "find"));
  if (lua_type(lua, 2) != LUA_TSTRING) fail_expected(lua, self.where, "a name", 2);
  size_t length;
  const char *name = lua_tolstring(lua, 2, &length);
  push_handle(lua, WORLD_PARTS, names_find(self.world, 0, name, length));
  return 1;
}

static int call_hash(lua_State *lua) {
  char text[17];
  (void)snprintf(text, sizeof text, "%016" PRIx64, world_hash(self_world(lua, WHERE_AT(NULL, "hash")).world));
  lua_pushstring(lua, text);
  return 1;
}

static int call_audit(lua_State *lua) {
  const char *fault = world_audit(self_world(lua, WHERE_AT(NULL, "audit")).world);
  if (fault) fail(lua, NULL, "the engine is at fault: this does not hold: %s", fault);
  return 0;
}

static void set_count(lua_State *lua, const char *name, lua_Integer count) {
  lua_pushinteger(lua, count);
  lua_setfield(lua, -2, name);
}

static void push_effort(lua_State *lua, const EffortStats *stats) {
  lua_createtable(lua, 0, 5);
  set_count(lua, "substeps", stats->most_substeps);
  set_count(lua, "strained", stats->strained_bodies);
  set_count(lua, "direct", stats->direct_joints);
  set_count(lua, "impacts", stats->impacts);
  lua_pushnumber(lua, stats->least_work ? (double)stats->work / (double)stats->least_work : 1);
  lua_setfield(lua, -2, "multiple");
}

static int call_stats(lua_State *lua) {
  static const char *const STAGES[STAGE_COUNT] = {"script", "broad", "narrow", "impact", "solve", "sweep", "settle"};
  const World *world = self_world(lua, WHERE_AT(NULL, "stats")).world;
  const State *state = &world->state;
  lua_newtable(lua);
  set_count(lua, "bodies", pool_used(state->bodies));
  int32_t awake = state->awake.count - 1;
  for (int32_t i = 0; i < state->movers.count; i++) awake += !state_at(world, state->movers.at[i])->slot;
  set_count(lua, "awake", awake);
  set_count(lua, "contacts", pool_used(state->contacts));
  set_count(lua, "joints", pool_used(state->joints));
  set_count(lua, "bytes", (lua_Integer)world_bytes(world) + (lua_Integer)sizeof *world);
  set_count(lua, "threads", world->threads);
  lua_pushstring(lua, SIMD_NAMES[world->simd]);
  lua_setfield(lua, -2, "simd");
  push_effort(lua, &world->effort_stats);
  lua_setfield(lua, -2, "effort");
  lua_newtable(lua);
  for (int stage = 0; stage < STAGE_COUNT; stage++) {
    lua_pushnumber(lua, 1000 * world->stage_seconds[stage]);
    lua_setfield(lua, -2, STAGES[stage]);
  }
  lua_setfield(lua, -2, "ms");
  return 1;
}

void close_now(Owner *owner) {
  if (!owner->world) return;
  world_close(owner->world);
  owner->world = NULL;
  owner->tape.call = 0;
  owner->entries++;
  new_edition(owner);
}

static int call_close(lua_State *lua) {
  Owner *owner = check_kind(lua, 1, world_kind(), WHERE_AT(NULL, "close"));
  owner->wants_to_close = true;
  if (!owner->world || owner->world->is_stepping) return 0;
  close_now(owner);
  return 0;
}

static int collect_world(lua_State *lua) {
  close_now(check_kind(lua, 1, world_kind(), NULL));
  return 0;
}

static const luaL_Reg *world_methods(void) {
  static const luaL_Reg methods[] = {
      {"body", world_make_body},
      {"joint", world_make_joint},
      {"step", world_step},
      {"advance", world_advance},
      {"run", world_run},
      {"on", add_handler},
      {"after", add_timer_once},
      {"every", add_timer_repeating},
      {"force", world_add_force},
      {"field", world_add_field},
      {"bodies", call_bodies},
      {"joints", call_joints},
      {"find", call_find},
      {"get", world_get},
      {"raycast", world_raycast},
      {"raycast_all", world_raycast_all},
      {"shapecast", world_shapecast},
      {"query", world_query},
      {"poses", world_poses},
      {"energy", world_energy},
      {"hash", call_hash},
      {"snapshot", world_snapshot},
      {"restore", world_restore},
      {"save", world_save},
      {"encode", world_encode},
      {"stats", call_stats},
      {"draw", world_draw},
      {"audit", call_audit},
      {"close", call_close},
      {0},
  };
  return methods;
}

static bool world_has(const Self *self, const Property *property) {
  (void)self, (void)property;
  return true;
}

// The default of `threads` is the machine's, and so not a part of the world.
static bool world_owns(const Self *self, const Property *property) {
  if (property->type->read == read_data_value) return has_data_value(self, property);
  return property->which != OF_THREADS || self->owner->has_own_threads;
}

static const Class WORLD_CLASS = {WORLD_PROPERTIES, COUNT_OF(WORLD_PROPERTIES), world_methods, true, world_has,
                                  world_owns};

const Class *world_class(void) { return &WORLD_CLASS; }

static int world_index(lua_State *lua) {
  const Property *property = find_member(lua, "world", true);
  if (!property) return 1;
  Self self = property->flags & OUTLIVES_IT ? (Self){.lua = lua, .owner = check_kind(lua, 1, world_kind(), NULL)}
                                            : self_world(lua, NULL);
  property->type->push(&self, property, self.world ? (char *)&self.world->state.settings + property->offset : NULL);
  return 1;
}

static void assign_setting(const Self *self, const Property *property, int index) {
  Settings settings = self->world->state.settings;
  property->type->read(self, property, index, WHERE_AT(self->where, property->name),
                       (char *)&settings + property->offset);
  world_configure(self->world, &settings);
  keep_lua_value(self->lua, property, index, 1);
}

static int world_assign(lua_State *lua) {
  const Property *property = find_assignable(lua, "world", true);
  Self self = self_world(lua, WHERE_AT(NULL, "world"));
  check_writable(&self);
  assign_setting(&self, property, 3);
  return 0;
}

static int world_text(lua_State *lua) {
  const Owner *owner = check_kind(lua, 1, world_kind(), NULL);
  if (owner->world) {
    lua_pushfstring(lua, "world (%dD, %d bodies)", (int)DIM, (int)pool_used(owner->world->state.bodies));
  } else {
    lua_pushliteral(lua, "world (closed)");
  }
  return 1;
}

// The engine cannot undo half a change, so the world goes, and the error says so.
static void run_out_of_memory(void *context) {
  Owner *owner = context;
  close_now(owner);
  fail(owner->caller, NULL, "not enough memory: the world has been closed");
}

// It is made closed, so that an error on the way leaks nothing. It replaces index 1.
static Owner *new_owner(lua_State *lua) {
  Owner *owner = new_object(lua, world_kind(), sizeof(Owner) + sizeof(World) + _Alignof(World), WORLD_VALUES);
  for (int table = WORLD_PARTS; table <= WORLD_LAYERS; table++) {
    lua_newtable(lua);
    lua_setiuservalue(lua, -2, table);
  }
  lua_insert(lua, 1);
  new_edition(owner);
  owner->number = next_world_number();
  return owner;
}

static void open_owner(lua_State *lua, Owner *owner, const Settings *settings) {
  Simd simd = cpu_simd();
  if (simd == SIMD_COUNT) fail(lua, NULL, "TOPPLE_SIMD must be baseline, avx2 or avx512");
  char *after = (char *)(owner + 1);
  World *world = owner->world = (World *)(after + -(uintptr_t)after % _Alignof(World));
  world->memory.fail = run_out_of_memory;
  world->memory.context = owner;
  world->threads = min_int(cpu_cores(), DEFAULT_THREADS);
  owner->tape = (Tape){.memory = &world->memory, .terms = &world->scratch.terms, .caller = &owner->caller};
  world_open(enter_world(lua, owner), settings, simd, shared_crew(lua));
}

static int new_world(lua_State *lua) {
  const Where *where = WHERE_AT(NULL, "world");
  if (lua_isnoneornil(lua, 1)) {
    lua_settop(lua, 0);
    lua_newtable(lua);
  }
  lua_settop(lua, 1);
  Owner *owner = new_owner(lua);
  lua_pushliteral(lua, "default");
  Spec spec;
  spread_spec(lua, 2, where, &WORLD_CLASS, &spec);
  int meter = spec_value(&spec, "meter"), y_down = spec_value(&spec, "y_down"), layers = spec_value(&spec, "layers");
  Settings settings =
      settings_default(meter ? (float)read_number_in(lua, meter, WHERE_AT(where, "meter"), 1e-3, 1e4) : 1,
                       y_down && read_boolean(lua, y_down, WHERE_AT(where, "y_down")));
  open_owner(lua, owner, &settings);

  Self self = self_world(lua, where);
  read_layers(&self, 3, where, true);
  if (layers) read_layers(&self, layers, WHERE_AT(where, "layers"), true);
  draft_commit(&self);
  owner->has_declared_layers = layers != 0;
  for (const Given *given = spec.fields; given < spec.fields + spec.count; given++) {
    if (!(given->property->flags & IS_FIXED)) assign_setting(&self, given->property, given->index);
  }
  lua_settop(lua, 1);
  report_memory(&self);
  return 1;
}

void open_worlds(lua_State *lua) {
  static const luaL_Reg metamethods[] = {{"__index", world_index},   {"__newindex", world_assign},
                                         {"__tostring", world_text}, {"__gc", collect_world},
                                         {"__close", call_close},    {0}};
  define_members(lua, &WORLD_CLASS);
  define_kind(lua, world_kind(), metamethods, 1);
  open_parts(lua);
  open_joints(lua);
  open_hooks(lua);
  open_hits(lua);
  open_queries(lua);
  open_stepping(lua);
  open_snapshots(lua);
  lua_pushcfunction(lua, new_world);
  open_insides(lua);
}
