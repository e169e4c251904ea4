// Adds handlers, timers and forces, and is their handles.
#include "bind/world/bind.h"

static const char *const EVENT_NAMES[] = {
    [EVENT_EXIT] = "exit",         [EVENT_ENTER] = "enter", [EVENT_IMPACT] = "impact", [EVENT_STAY] = "stay",
    [EVENT_PRESOLVE] = "presolve", [EVENT_SLEEP] = "sleep", [EVENT_WAKE] = "wake",     [EVENT_ESCAPE] = "escape",
    [EVENT_BREAK] = "break",       [EVENT_STEP] = "step",   [NAMED_EVENTS] = NULL};

static void read_force_bodies(const Self *self, const Property *property, int index, const Where *where, void *to) {
  (void)property;
  Hook *hook = to;
  hook->has_bodies = !lua_isnil(self->lua, index);
  lua_Integer count = hook->has_bodies ? read_list(self->lua, index, where, "a list of bodies") : 0;
  hook->bodies = draft_blob(self, NULL, (size_t)count * sizeof(Ref));
  for (lua_Integer i = 0; i < count; i++) {
    lua_rawgeti(self->lua, index, i + 1);
    Id part = read_part(self, -1, WHERE_INDEX(where, i + 1));
    if (part_at(self->world, part)->parent) fail_expected(self->lua, WHERE_INDEX(where, i + 1), "a body", -1);
    ((Ref *)blob_data(&self->world->state.heap, hook->bodies))[i] = part_ref(self->world, part);
    lua_pop(self->lua, 1);
  }
}

static void push_force_bodies(const Self *self, const Property *property, const void *from) {
  (void)property;
  Hook hook = *(const Hook *)from;
  const Ref *refs = copy_blob(self, &hook.bodies);
  if (!hook.has_bodies) return;
  lua_newtable(self->lua);
  append_live_parts(self, refs, (size_t)hook.bodies.size / sizeof(Ref));
}

static void read_region(const Self *self, const Property *property, int index, const Where *where, void *to) {
  (void)property;
  *(Ref *)to = lua_isnil(self->lua, index) ? (Ref){0} : part_ref(self->world, read_part(self, index, where));
}

static void push_region(const Self *self, const Property *property, const void *from) {
  (void)property;
  push_handle(self->lua, WORLD_PARTS, part_is_live(self->world, *(const Ref *)from) ? ((const Ref *)from)->id : 0);
}

#define IN_HOOK(member) HOME_HOOK, MEMBER(Hook, member)

// Only a force has those that are in the hook.
static const Property HOOK_PROPERTIES[] = {
    {"layer", VALUE_TYPE("layers", read_layers_value, push_layers_value), IN_HOOK(layers), IS_OPTIONAL},
    {"bodies", VALUE_TYPE("parts", read_force_bodies, push_force_bodies), HOME_HOOK, 0},
    {"region", VALUE_TYPE("part", read_region, push_region), IN_HOOK(region)},
    {"wake", BOOLEAN_TYPE, IN_HOOK(wakes)},
    {"enabled", BOOLEAN_TYPE, IN_HOOK(enabled)},
    {"alive", READ_ONLY("boolean", push_alive_value), NOWHERE},
};

static int call_hook_remove(lua_State *lua) {
  const Where *where = WHERE_AT(NULL, "remove");
  Handle *handle = check_kind(lua, 1, hook_kind(), where);
  if (!handle_is_alive(handle)) return 0;
  Self self = self_of(lua, handle, 1, where);
  if (hook_at(self.world, self.id)->event == EVENT_FORCE) check_writable(&self);
  hook_remove(self.world, self.id);
  drop_ended_handles(&self);
  return 0;
}

static const luaL_Reg *hook_methods(void) {
  static const luaL_Reg methods[] = {{"remove", call_hook_remove}, {0}};
  return methods;
}

static const Class HOOK_CLASS = {HOOK_PROPERTIES, COUNT_OF(HOOK_PROPERTIES), hook_methods, false};

static Self self_force(lua_State *lua, const Where *where) {
  Self self = self_of(lua, check_kind(lua, 1, hook_kind(), NULL), 1, where);
  if (hook_at(self.world, self.id)->event != EVENT_FORCE) fail(lua, NULL, "only a force has %s", describe(lua, 2));
  return self;
}

static int hook_index(lua_State *lua) {
  const Property *property = find_member(lua, "handle", false);
  if (!property) return 1;
  if (property->home == HOME_NONE) {
    Handle *handle = check_kind(lua, 1, hook_kind(), NULL);
    const World *world = handle->owner->world;
    // One on a removed part lingers only to be told of exits.
    Id part = handle_is_alive(handle) ? hook_at(world, handle->ref.id)->part : -1;
    lua_pushboolean(lua, part == 0 || (part > 0 && part_at(world, part)->serial));
    return 1;
  }
  Self self = self_force(lua, NULL);
  property->type->push(&self, property, (char *)hook_at(self.world, self.id) + property->offset);
  return 1;
}

static int hook_assign(lua_State *lua) {
  const Property *property = find_assignable(lua, "force", false);
  Self self = self_force(lua, WHERE_AT(NULL, "force"));
  check_writable(&self);
  Hook *hook = hook_at(self.world, self.id), wanted = *hook;
  draft_begin(&self);
  property->type->read(&self, property, 3, WHERE_AT(self.where, property->name), (char *)&wanted + property->offset);
  draft_commit(&self);
  if (property->type->read == read_boolean_value && wanted.enabled == hook->enabled && wanted.wakes == hook->wakes)
    return 0;
  if (hook->enabled) force_list_targets(self.world, self.id, true);
  if (property->type->read == read_force_bodies) heap_give(&self.world->state.heap, &hook->bodies);
  *hook = wanted;
  if (hook->enabled) force_list_targets(self.world, self.id, true);
  return 0;
}

static int hook_text(lua_State *lua) {
  Handle *handle = check_kind(lua, 1, hook_kind(), NULL);
  if (!handle_is_alive(handle)) return push_handle_text(lua, "hook");
  const Hook *hook = hook_at(handle->owner->world, handle->ref.id);
  if (hook->event < NAMED_EVENTS)
    return push_handle_text(lua, lua_pushfstring(lua, "'%s' handler", EVENT_NAMES[hook->event]));
  return push_handle_text(lua, hook->event == EVENT_TIMER ? "timer" : hook->is_field ? "field" : "force");
}

void open_hooks(lua_State *lua) {
  static const luaL_Reg metamethods[] = {
      {"__index", hook_index}, {"__newindex", hook_assign}, {"__tostring", hook_text}, {0}};
  define_members(lua, &HOOK_CLASS);
  define_kind(lua, hook_kind(), metamethods, 1);
}

static Self self_world_or_part(lua_State *lua, const Where *where) {
  return as_kind(lua, 1, part_kind()) ? self_part(lua, where) : self_world(lua, where);
}

// Where the new handle goes on the stack, above any argument.
enum { NEW_HOOK = 8 };

static Self begin_hook(lua_State *lua, const Where *where, Hook *hook) {
  Self self = self_world_or_part(lua, where);
  lua_settop(lua, NEW_HOOK - 1);
  new_handle(lua, self.owner, hook_kind(), HOOK_FUNCTION);
  self = self_world_or_part(lua, where);
  check_writable(&self);
  if (pool_used(self.world->state.hooks) >= MAX_HOOKS)
    fail(lua, where, "is over the limit of 1 million handlers, timers and forces");
  draft_begin(&self);
  *hook = (Hook){.part = self.id, .layers = {ALL_LAYERS, ALL_LAYERS}, .enabled = true};
  return self;
}

static int finish_hook(const Self *self, const Hook *hook, int function) {
  lua_State *lua = self->lua;
  if (!lua_isfunction(lua, function)) fail_expected(lua, self->where, "a function", function);
  lua_Debug about;
  lua_pushvalue(lua, function);
  lua_getinfo(lua, ">u", &about);
  ((Handle *)lua_touserdata(lua, NEW_HOOK))->wants_hit = about.nparams >= 3 || about.isvararg;
  lua_pushvalue(lua, function);
  lua_setiuservalue(lua, NEW_HOOK, HOOK_FUNCTION);
  reserve_handles(lua, WORLD_HOOKS, self->world->state.hooks.count + 1);
  draft_commit(self);
  Id id = hook_create(self->world, hook);
  bind_handle(self, NEW_HOOK, WORLD_HOOKS, (Ref){hook_at(self->world, id)->serial, id, 0});
  lua_settop(lua, NEW_HOOK);
  return 1;
}

int add_handler(lua_State *lua) {
  static const char *const OPTIONS[] = {"per", NULL}, *const PER[] = {"part", "body", NULL};
  const Where *where = WHERE_AT(NULL, "on");
  Hook hook;
  Self self = begin_hook(lua, where, &hook);
  hook.event = (Event)read_choice(lua, 2, where, "event", EVENT_NAMES);
  bool is_pair = hook.event < PAIR_EVENTS;
  int most_layers = hook.event == EVENT_STEP ? 0 : is_pair - (self.id != 0) + 1, index = 3;
  for (int side = 0; side < most_layers && (lua_type(lua, index) == LUA_TSTRING || lua_istable(lua, index)); side++) {
    hook.layers[side] = read_layers(&self, index++, WHERE_AT(where, "layer"), true);
  }
  if (lua_isfunction(lua, index)) {
    int per = read_options(lua, index + 1, where, OPTIONS);
    if (!lua_isnil(lua, per) && !is_pair) fail(lua, where, "'per' is only for events between two parts");
    hook.per_body = !lua_isnil(lua, per) && read_choice(lua, per, WHERE_AT(where, "per"), "value", PER);
  }
  return finish_hook(&self, &hook, index);
}

static int add_timer(lua_State *lua, const Where *where, bool repeats) {
  Hook hook;
  Self self = begin_hook(lua, where, &hook);
  hook.event = EVENT_TIMER;
  hook.period = read_number_in(lua, 2, WHERE_AT(where, "seconds"), 0, FLT_MAX);
  hook.repeats = repeats;
  return finish_hook(&self, &hook, 3);
}

int add_timer_once(lua_State *lua) { return add_timer(lua, WHERE_AT(NULL, "after"), false); }
int add_timer_repeating(lua_State *lua) { return add_timer(lua, WHERE_AT(NULL, "every"), true); }

static int add_force(lua_State *lua, const Where *where, bool is_field) {
  Self self = self_world(lua, where);
  if (is_field) prepare_for_fields(&self);
  Hook hook;
  self = begin_hook(lua, where, &hook);
  hook.event = EVENT_FORCE;
  hook.is_field = is_field;
  Spec spec = {.count = 0};
  if (!lua_isnil(lua, 3)) spread_spec(lua, 3, where, &HOOK_CLASS, &spec);
  for (const Given *given = spec.fields; given < spec.fields + spec.count; given++) {
    given->property->type->read(&self, given->property, given->index, WHERE_AT(where, given->property->name),
                                (char *)&hook + given->property->offset);
  }
  return finish_hook(&self, &hook, 2);
}

int world_add_force(lua_State *lua) { return add_force(lua, WHERE_AT(NULL, "force"), false); }
int world_add_field(lua_State *lua) { return add_force(lua, WHERE_AT(NULL, "field"), true); }
