// Runs a step, and the Lua in it. Each list of calls runs under one lua_pcall; after an error it goes
// on from the next call, and the first error is raised when the step is whole.
#include "bind/world/bind.h"

#define MAX_CATCH_UP 0.25 // seconds

enum { MAX_STEPS_AT_ONCE = 1000000 };

// The stack of a protected call: the world, the progress, and then these tables.
enum { PROGRESS = 2, PARTS, HOOKS };

typedef struct {
  Self self;
  double dt;
  int32_t next, next_target;
  bool has_targets; // of the force at `next`
  uint64_t calls;   // begun, to tell an error in one from an error before any
  uint64_t edition, last_serial;
} Progress;

static const Kind FIELD_BODIES_KIND = {"columns"};

static Progress *begin_calls(lua_State *lua) {
  Progress *progress = lua_touserdata(lua, PROGRESS);
  lua_getiuservalue(lua, 1, WORLD_PARTS);
  lua_getiuservalue(lua, 1, WORLD_HOOKS);
  return progress;
}

// Pushes the hook's function.
static const Handle *push_hook_function(lua_State *lua, Id hook) {
  lua_rawgeti(lua, HOOKS, hook);
  const Handle *handle = lua_touserdata(lua, -1);
  lua_getiuservalue(lua, -1, HOOK_FUNCTION);
  lua_replace(lua, -2);
  return handle;
}

static void call_with_pair(lua_State *lua, Progress *progress, const Delivery *delivery, bool wants_hit,
                           bool is_presolve) {
  World *world = progress->self.world;
  const Hit *hit = &delivery->hit;
  int function = lua_gettop(lua);
  for (int side = 0; side < 2; side++) {
    // An earlier handler may have moved a part to another body.
    const Part *part = part_at(world, hit->parts[side]);
    bool follows = part->serial && !hook_at(world, delivery->hook.id)->per_body;
    lua_rawgeti(lua, PARTS, follows ? body_at(world, part->body)->root : hit->roots[side]);
  }
  HitObject *object = NULL;
  if (wants_hit) {
    lua_rawgeti(lua, PARTS, hit->parts[0]);
    lua_rawgeti(lua, PARTS, hit->parts[1]);
    lua_pushvalue(lua, function + 2);
    object = push_hit(lua, hit, world->state.settings.up);
  }
  if (!is_presolve) {
    lua_call(lua, 2 + wants_hit, 0);
    return;
  }
  Verdict verdict = presolve_values(enter_world(lua, progress->self.owner), meeting_at(world, delivery->meeting));
  if (object) {
    object->verdict = verdict;
    object->has_verdict = object->is_open = true;
    lua_pushvalue(lua, -1);
    lua_insert(lua, function);
  }
  lua_call(lua, 2 + wants_hit, 1);
  if (object) {
    verdict = object->verdict;
    object->is_open = false;
  }
  verdict.skip = lua_isboolean(lua, -1) && !lua_toboolean(lua, -1);
  presolve_apply(enter_world(lua, progress->self.owner), meeting_at(world, delivery->meeting), verdict);
}

static int make_calls(lua_State *lua) {
  Progress *progress = begin_calls(lua);
  const Self *self = &progress->self;
  World *world = self->world;
  while (self->owner->world && progress->next < world->scratch.deliveries.count) {
    const Delivery delivery = world->scratch.deliveries.at[progress->next++];
    world->scratch.deliveries_begun = progress->next;
    progress->calls++;
    lua_settop(lua, HOOKS);
    if (!delivery_is_due(enter_world(lua, self->owner), &delivery)) continue;
    Event event = hook_at(world, delivery.hook.id)->event;
    const Handle *handle = push_hook_function(lua, delivery.hook.id);
    if (event < PAIR_EVENTS) {
      call_with_pair(lua, progress, &delivery, handle->wants_hit, event == EVENT_PRESOLVE);
      continue;
    }
    if (event == EVENT_STEP) {
      lua_pushnumber(lua, progress->dt);
    } else if (event != EVENT_TIMER) {
      push_handle(lua, event == EVENT_BREAK ? WORLD_JOINTS : WORLD_PARTS, delivery.subject.id);
    } else {
      timer_fire(world, delivery.hook.id);
      drop_ended_handles(self);
    }
    lua_call(lua, event != EVENT_TIMER, 0);
  }
  return 0;
}

static const char FORCE_RESULTS[] = "numbers, a vector or nil from a force's function";

// The function's results begin at `first`. Returns false for nil.
static bool read_force(lua_State *lua, int first, double force[FORCE_SIZE]) {
  int type = lua_type(lua, first), index = first, given = 0;
  if (type == LUA_TNIL) return false;
  if (type != LUA_TNUMBER) {
    if (type != LUA_TTABLE && type != LUA_TUSERDATA) fail_expected(lua, WHERE_AT(NULL, "force"), FORCE_RESULTS, first);
    read_numbers(lua, index++, WHERE_AT(NULL, "force"), force, DIM);
    given = DIM;
  }
  for (; given < FORCE_SIZE; given++, index++) {
    type = index == first ? LUA_TNUMBER : lua_type(lua, index);
    if (SPIN_SIZE > 1 && given == DIM && (type == LUA_TTABLE || type == LUA_TUSERDATA)) {
      read_numbers(lua, index, WHERE_AT(WHERE_AT(NULL, "force"), "torque"), force + DIM, SPIN_SIZE);
      break;
    }
    if (type != LUA_TNUMBER && (type != LUA_TNIL || given < DIM))
      fail_expected(lua, WHERE_AT(NULL, "force"), FORCE_RESULTS, index);
    force[given] = type == LUA_TNUMBER ? lua_tonumber(lua, index) : 0;
  }
  return true;
}

static _Noreturn void fail_not_finite(lua_State *lua, const World *world, Id body, int function) {
  lua_Debug about;
  lua_pushvalue(lua, function);
  lua_getinfo(lua, ">S", &about);
  lua_rawgeti(lua, PARTS, body_at(world, body)->root);
  fail(lua, NULL, "%s:%d: the force on %s is nan or infinite", about.short_src, about.linedefined, describe(lua, -1));
}

// An earlier call may have removed the body or the force, or made another body in its slot.
static bool is_still_target(const Progress *progress, Ref hook, Id id) {
  const World *world = progress->self.world;
  if (!progress->self.owner->world || !hook_is_live(world, hook)) return false;
  Id root = body_at(world, id)->root;
  return root && part_at(world, root)->serial <= progress->last_serial;
}

static void call_for_each_body(lua_State *lua, Progress *progress, Ref hook) {
  Owner *owner = progress->self.owner;
  World *world = progress->self.world;
  int function = lua_gettop(lua);
  while (progress->next_target < owner->force_targets.count) {
    Id body = owner->force_targets.at[progress->next_target++];
    progress->calls++;
    if (owner->edition != progress->edition && !is_still_target(progress, hook, body)) continue;
    if (!hook_at(world, hook.id)->enabled) break;
    lua_pushvalue(lua, function);
    lua_rawgeti(lua, PARTS, body_at(world, body)->root);
    lua_pushnumber(lua, progress->dt);
    lua_call(lua, 2, FORCE_SIZE);
    double force[FORCE_SIZE];
    bool acts = read_force(lua, function + 1, force) &&
                (owner->edition == progress->edition || is_still_target(progress, hook, body));
    if (acts && !force_add(world, body, hook_at(world, hook.id)->maker, force))
      fail_not_finite(lua, world, body, function);
    lua_settop(lua, function);
  }
}

static void call_field(lua_State *lua, Progress *progress, Ref hook) {
  Owner *owner = progress->self.owner;
  int function = lua_gettop(lua);
  if (progress->next_target++ > 0 || owner->force_targets.count == 0) return;
  progress->calls++;
  owner->is_read_only = true;
  tape_begin(&owner->tape);
  lua_pushvalue(lua, function);
  lua_getiuservalue(lua, 1, WORLD_FIELD_BODIES);
  lua_pushnumber(lua, progress->dt);
  lua_call(lua, 2, FORCE_SIZE);
  World *world = enter_world(lua, owner);
  owner->is_read_only = false;
  if (lua_isnil(lua, function + 1)) return;

  const Where *where = WHERE_AT(NULL, "field");
  double constant[FORCE_SIZE] = {0};
  bool is_vector = lua_istable(lua, function + 1) || as_kind(lua, function + 1, &VEC_KIND);
  if (is_vector) read_force(lua, function + 1, constant);
  int32_t outputs[FORCE_SIZE];
  for (int i = 0; i < FORCE_SIZE; i++) {
    int index = function + 1 + i;
    if (is_vector || (i >= DIM && lua_isnil(lua, index))) {
      lua_pushnumber(lua, is_vector ? constant[i] : 0);
      lua_replace(lua, index);
    }
    outputs[i] = read_term(lua, &owner->tape, index, where);
  }
  Id bad = field_run(world, &owner->force_targets, hook_at(world, hook.id)->maker, outputs);
  if (bad) fail_not_finite(lua, world, bad, function);
}

static void list_force_targets(Progress *progress, Id hook) {
  World *world = progress->self.world;
  Ids *targets = &progress->self.owner->force_targets;
  force_list_targets(world, hook, hook_at(world, hook)->wakes);
  array_resize(&world->memory, *targets, world->scratch.targets.count);
  if (targets->count) memcpy(targets->at, world->scratch.targets.at, (size_t)targets->count * sizeof(Id));
  progress->has_targets = true;
  progress->next_target = 0;
  progress->edition = progress->self.owner->edition;
  progress->last_serial = world->last_serial;
}

static int apply_forces(lua_State *lua) {
  Progress *progress = begin_calls(lua);
  Owner *owner = progress->self.owner;
  for (; owner->world && progress->next < owner->world->scratch.deliveries.count;
       progress->next++, progress->has_targets = false) {
    World *world = enter_world(lua, owner);
    Ref hook = world->scratch.deliveries.at[progress->next].hook;
    if (!hook_is_live(world, hook) || !hook_at(world, hook.id)->enabled) continue;
    if (!progress->has_targets) list_force_targets(progress, hook.id);
    lua_settop(lua, HOOKS);
    push_hook_function(lua, hook.id);
    (hook_at(world, hook.id)->is_field ? call_field : call_for_each_body)(lua, progress, hook);
    owner->tape.call = 0;
  }
  return 0;
}

static int add_traceback(lua_State *lua) {
  if (lua_type(lua, 1) == LUA_TSTRING && !strstr(lua_tostring(lua, 1), "stack traceback:")) {
    luaL_traceback(lua, lua, NULL, 1);
    lua_pushliteral(lua, "\n");
    lua_insert(lua, -2);
    lua_concat(lua, 3);
  }
  return 1;
}

// Returns false if memory ran out, which closes the world. The first error waits in the world.
static bool run_protected(const Self *self, lua_CFunction calls, double dt, bool is_read_only, bool *has_failed) {
  lua_State *lua = self->lua;
  Owner *owner = self->owner;
  Progress progress = {.self = *self, .dt = dt};
  for (bool is_done = self->world->scratch.deliveries.count == 0; !is_done;) {
    uint64_t calls_before = progress.calls;
    int top = lua_gettop(lua);
    lua_pushcfunction(lua, add_traceback);
    lua_pushcfunction(lua, calls);
    lua_pushvalue(lua, 1);
    lua_pushlightuserdata(lua, &progress);
    owner->is_read_only = is_read_only;
    is_done = lua_pcall(lua, 2, 0, top + 1) == LUA_OK;
    owner->is_read_only = false;
    owner->tape.call = 0;
    if (!is_done && !*has_failed) lua_setiuservalue(lua, 1, WORLD_ERROR);
    *has_failed |= !is_done;
    is_done |= progress.calls == calls_before;
    lua_settop(lua, top);
  }
  owner->caller = lua;
  return owner->world != NULL;
}

// Returns false if memory ran out.
static bool finish_step(const Self *self, double dt, bool *has_failed) {
  if (!run_protected(self, make_calls, dt, false, has_failed)) return false;
  step_end(self->world);
  drop_ended_handles(self);
  return true;
}

static void run_phases(const Self *self, double dt, bool *has_failed) {
  World *world = self->world;
  if (step_resume(world) && (!finish_step(self, dt, has_failed) || self->owner->wants_to_close)) return;
  step_begin(world, dt);
  timers_list_due(world);
  if (!run_protected(self, make_calls, dt, false, has_failed)) return;
  hooks_list(world, EVENT_STEP);
  if (!run_protected(self, make_calls, dt, false, has_failed)) return;
  hooks_list(world, EVENT_FORCE);
  if (!run_protected(self, apply_forces, dt, false, has_failed)) return;
  step_collide(world);
  if (world->state.hook_counts[EVENT_PRESOLVE] > 0) {
    presolves_list(world);
    if (!run_protected(self, make_calls, dt, true, has_failed)) return;
  }
  step_solve(world);
  finish_step(self, dt, has_failed);
}

void check_not_stepping(const Self *self) {
  if (self->world->is_stepping) fail(self->lua, self->where, "cannot be called during a step");
}

// Returns false if a handler closed the world.
static bool take_step(const Self *self, double dt) {
  lua_State *lua = self->lua;
  World *world = enter_world(lua, self->owner);
  check_not_stepping(self);
  if (dt == 0) return true;
  bool has_failed = false;
  world->crew = shared_crew(lua);
  run_phases(self, dt, &has_failed);
  if (self->owner->wants_to_close) close_now(self->owner);
  if (has_failed) {
    lua_getiuservalue(lua, 1, WORLD_ERROR);
    lua_pushnil(lua);
    lua_setiuservalue(lua, 1, WORLD_ERROR);
    lua_error(lua);
  }
  if (world->is_overcrowded)
    fail(lua, self->where, "the world is over the limit of 16 million contacts, and some were left out");
  report_memory(self);
  return self->owner->world != NULL;
}

int world_step(lua_State *lua) {
  Self self = self_world(lua, WHERE_AT(NULL, "step"));
  take_step(&self, lua_isnoneornil(lua, 2) ? self.world->state.settings.dt
                                           : read_number_in(lua, 2, WHERE_AT(self.where, "dt"), 0, 1));
  return 0;
}

int world_advance(lua_State *lua) {
  Self self = self_world(lua, WHERE_AT(NULL, "advance"));
  check_not_stepping(&self);
  State *state = &self.world->state;
  double elapsed = read_number_in(lua, 2, WHERE_AT(self.where, "elapsed"), 0, FLT_MAX), dt = state->settings.dt;
  if (dt > 0 && state->unspent_time + fmin(elapsed, MAX_CATCH_UP) > MAX_STEPS_AT_ONCE * dt)
    fail(lua, self.where, "with a dt of %f, that is over the limit of a million steps at once", dt);
  if (dt > 0) state->unspent_time += fmin(elapsed, MAX_CATCH_UP);
  // The leeway keeps rounding from putting off a step that is exactly due.
  bool is_open = true;
  for (int left = MAX_STEPS_AT_ONCE; left > 0 && is_open && dt > 0 && state->unspent_time >= dt * (1 - 1e-6); left--) {
    state->unspent_time = fmax(state->unspent_time - dt, 0);
    is_open = take_step(&self, dt);
    dt = state->settings.dt;
  }
  lua_pushnumber(lua, dt > 0 ? fmin(state->unspent_time / dt, 1) : 1);
  return 1;
}

int world_run(lua_State *lua) {
  Self self = self_world(lua, WHERE_AT(NULL, "run"));
  check_not_stepping(&self);
  double seconds = read_number_in(lua, 2, WHERE_AT(self.where, "seconds"), 0, FLT_MAX),
         dt = self.world->state.settings.dt;
  bool has_test = !lua_isnoneornil(lua, 3), is_done = false;
  if (has_test && !lua_isfunction(lua, 3)) fail_expected(lua, WHERE_AT(self.where, "done"), "a function", 3);
  for (int64_t left = dt > 0 ? (int64_t)fmin(seconds / dt + 0.5, 1e18) : 0;
       left > 0 && !is_done && take_step(&self, dt); left--) {
    if (!has_test) continue;
    lua_pushvalue(lua, 3);
    lua_call(lua, 0, 1);
    is_done = lua_toboolean(lua, -1);
    lua_pop(lua, 1);
  }
  lua_pushboolean(lua, is_done);
  return 1;
}

static int field_bodies_index(lua_State *lua) {
  Owner *owner = ((Handle *)check_kind(lua, 1, &FIELD_BODIES_KIND, NULL))->owner;
  int input = find_record_field(lua, "field") - 1;
  push_world_value(lua, WORLD_COLUMNS);
  int stock = lua_gettop(lua);
  if (input < INPUT_COUNT) {
    push_input_column(lua, &owner->tape, stock, input);
    return 1;
  }
  static const char *const COMPONENTS[] = {"x", "y", "z", "w"};
  int first = input == INPUT_COUNT ? INPUT_ANGLE : INPUT_SPIN, end = first == INPUT_ANGLE ? INPUT_SPIN : INPUT_COUNT;
  lua_createtable(lua, 0, end - first);
  for (int i = first; i < end; i++) {
    push_input_column(lua, &owner->tape, stock, i);
    lua_setfield(lua, stock + 1, COMPONENTS[i - first]);
  }
  lua_settop(lua, stock + 1);
  return 1;
}

void prepare_for_fields(const Self *self) {
  lua_State *lua = self->lua;
  if (lua_getiuservalue(lua, 1, WORLD_FIELD_BODIES) == LUA_TNIL) {
    push_column_stock(lua, &self->owner->tape, 1);
    lua_setiuservalue(lua, 1, WORLD_COLUMNS);
    new_handle(lua, self->owner, &FIELD_BODIES_KIND, HANDLE_WORLD);
    lua_setiuservalue(lua, 1, WORLD_FIELD_BODIES);
  }
  lua_pop(lua, 1);
}

void open_stepping(lua_State *lua) {
  define_record(lua, &FIELD_BODIES_KIND, field_input_names(), (const luaL_Reg[]){{"__index", field_bodies_index}, {0}});
}
