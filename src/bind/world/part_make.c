// Makes trees of parts from specs, in three passes: count them and allocate their handles, read and
// check them all, and only then build them.
#include "bind/world/bind.h"

typedef struct {
  Self self;
  int handles; // on the stack: a list of them, or the only one
  int32_t count;
  Draft root;
} Builder;

static int32_t count_specs(lua_State *lua, int index, const Where *where, int parts_key, int depth) {
  if (depth > MAX_NESTING) fail(lua, where, "parts are nested over the limit of %d", (int)MAX_NESTING);
  if (!lua_istable(lua, index)) return 1;
  luaL_checkstack(lua, LUA_MINSTACK, NULL);
  lua_pushvalue(lua, parts_key);
  int32_t count = 1;
  lua_Unsigned length = lua_rawget(lua, index) == LUA_TTABLE ? lua_rawlen(lua, -1) : 0;
  for (lua_Unsigned i = 1; i <= length; i++) {
    lua_rawgeti(lua, -1, (lua_Integer)i);
    count += count_specs(lua, lua_gettop(lua), where, parts_key, depth + 1);
    lua_pop(lua, 1);
    if (count > MAX_PARTS_IN_BODY) fail(lua, where, "is over the limit of %d parts in a body", (int)MAX_PARTS_IN_BODY);
  }
  lua_pop(lua, 1);
  return count;
}

static void allocate_handles(Builder *builder, int depth) {
  lua_State *lua = builder->self.lua;
  lua_settop(lua, 2);
  lua_pushliteral(lua, "parts");
  builder->count = count_specs(lua, 2, builder->self.where, 3, depth);
  builder->handles = 4;
  if (builder->count > 1) lua_createtable(lua, builder->count, 0);
  for (int32_t i = 1; i <= builder->count; i++) {
    new_handle(lua, builder->self.owner, part_kind(), HANDLE_BODY);
    if (builder->count > 1) lua_rawseti(lua, builder->handles, i);
  }
}

static int push_new_handle(const Builder *builder, int32_t index) {
  if (builder->count > 1) {
    lua_rawgeti(builder->self.lua, builder->handles, index + 1);
  } else {
    lua_pushvalue(builder->self.lua, builder->handles);
  }
  return lua_gettop(builder->self.lua);
}

// Returns the stack index of the `parts` field, or 0.
static int read_fields(const Self *self, int index, const Where *where, bool is_body, int handle, Draft *draft) {
  Spec spec;
  spread_spec(self->lua, index, where, part_class(), &spec);
  int parts = 0;
  for (const Given *given = spec.fields; given < spec.fields + spec.count; given++) {
    const Property *property = given->property;
    const Where *field = WHERE_AT(where, property->name);
    if (property->flags & IS_OF_BODY && !is_body) fail(self->lua, field, "only a body has this, and not a child part");
    if (property->home == HOME_PART && property->detail == FIELD_FORM && draft->part.form.kind != FORM_NONE) {
      fail(self->lua, field, "a part has one shape, and this has a %s too (put one in 'parts')",
           form_name(draft->part.form.kind));
    }
    if (property->flags & IS_FIXED) {
      parts = given->index;
      continue;
    }
    read_part_property(self, property, given->index, field, draft);
    keep_lua_value(self->lua, property, given->index, handle);
  }
  return parts;
}

static void read_tree(Builder *builder, int index, const Where *where, int32_t parent, int depth) {
  const Self *self = &builder->self;
  lua_State *lua = self->lua;
  World *world = self->world;
  Owner *owner = self->owner;
  int32_t own = owner->drafts.count;
  if (own == builder->count || depth > MAX_NESTING) fail(lua, where, "changed while it was being read");
  bool is_body = own == 0 && !self->id;
  Draft child, *draft = is_body ? &builder->root : &child;
  draft->part = part_def_default();
  draft->mass = MASS_FROM_DENSITY;
  int top = lua_gettop(lua), parts = read_fields(self, index, where, is_body, push_new_handle(builder, own), draft);

  PartDraft entry = {.part = draft->part, .parent = parent};
  if (is_body) entry.part.local = (Placement){.scale = draft->part.local.scale, .angle = ANGLE_ZERO};
  if (!is_body && draft->mass != MASS_FROM_DENSITY) entry.part.mass = draft->mass;
  const Part *host = part_at(world, self->id);
  part_inherit(&entry.part, own > 0   ? &owner->drafts.at[parent].part.traits
                            : is_body ? traits_default()
                                      : &host->def.traits);
  check_scenery(self, &entry.part.form, self->id ? body_at(world, self->body)->def.type : builder->root.body.type,
                where);
  check_form(self, &entry.part, where);
  // Under a total mass, densities only share it out.
  PartDef checked = entry.part;
  if (!self->id && builder->root.mass != MASS_FROM_DENSITY) checked.mass = 0;
  const char *fault =
      part_check(world, &checked, own > 0 ? &owner->drafts.at[parent].placed : &host->placed, &entry.placed);
  if (fault) fail_part(self, &entry.part, where, fault);
  array_push(&world->memory, owner->drafts, entry);

  const Where *list = WHERE_AT(where, "parts");
  lua_Integer count = parts ? read_list(lua, parts, list, "a list of parts") : 0;
  for (lua_Integer i = 1; i <= count; i++) {
    lua_rawgeti(lua, parts, i);
    read_tree(builder, lua_gettop(lua), WHERE_INDEX(list, i), own, depth + 1);
    lua_pop(lua, 1);
  }
  lua_settop(lua, top);
}

static void read_all(Builder *builder, int depth) {
  const Self *self = &builder->self;
  check_writable(self);
  draft_begin(self);
  self->owner->drafts.count = 0;
  read_tree(builder, 2, self->where, 0, depth);
  if (pool_used(self->world->state.parts) + builder->count > MAX_OBJECTS)
    fail(self->lua, self->where, "is over the limit of 4 million parts and bodies in a world");
  reserve_handles(self->lua, WORLD_PARTS, self->world->state.parts.count + builder->count);
}

// A draft's `parent` becomes its own id once it is built.
static void build_all(const Builder *builder, Id body) {
  const Self *self = &builder->self;
  PartDraft *drafts = self->owner->drafts.at;
  draft_commit(self);
  for (int32_t i = 0; i < self->owner->drafts.count; i++) {
    Id id = part_create(self->world, body, i > 0 ? drafts[drafts[i].parent].parent : self->id, &drafts[i].part);
    drafts[i].parent = id;
    bind_handle(self, push_new_handle(builder, i), WORLD_PARTS, part_ref(self->world, id));
    lua_pop(self->lua, 1);
  }
  mass_changed(self->world, body);
}

int world_make_body(lua_State *lua) {
  const Where *where = WHERE_AT(NULL, "body");
  Builder builder = {.self = self_world(lua, where)};
  allocate_handles(&builder, 1);
  World *world = enter_world(lua, builder.self.owner);
  Draft *root = &builder.root;
  *root = draft_default(world);
  read_all(&builder, 1);
  check_point(&builder.self, root->part.local.position, WHERE_AT(where, "position"));

  int32_t notices = world->state.notices.count;
  Id body = body_create(world, &root->body, root->part.local.position, root->part.local.angle, root->awake);
  build_all(&builder, body);
  if (root->mass != MASS_FROM_DENSITY) mass_set_total(world, body, root->mass);
  body_state(world, body); // measured now, while its shapes are in the cache
  assign_motion(world, body, &root->state);
  if (builder.self.owner->is_loading) keep_saved_motion(world, body, &root->state.velocity);
  if (!root->awake) body_put_to_sleep(world, body);
  world->state.notices.count = notices; // one that is made asleep has neither woken nor fallen asleep
  push_new_handle(&builder, 0);
  report_memory(&builder.self);
  return 1;
}

int part_add(lua_State *lua) {
  const Where *where = WHERE_AT(NULL, "part:add");
  Builder builder = {.self = self_part(lua, where)};
  allocate_handles(&builder, part_depth(builder.self.world, builder.self.id) + 1);
  Self self = builder.self = self_part(lua, where);
  read_all(&builder, part_depth(self.world, self.id) + 1);
  if (body_at(self.world, self.body)->part_count + builder.count > MAX_PARTS_IN_BODY)
    fail(lua, where, "is over the limit of %d parts in a body", (int)MAX_PARTS_IN_BODY);
  body_wake(self.world, self.body);
  build_all(&builder, self.body);
  push_new_handle(&builder, 0);
  return 1;
}

static const Property *find_query_field(const Self *self, int key, const Where *where) {
  const Class *class = part_class();
  const char *names[MAX_PROPERTIES + 2] = {"point"};
  const Property *properties[MAX_PROPERTIES + 1] = {class->properties};
  int count = 1;
  for (const Property *property = class->properties; property < class->properties + class->count; property++) {
    if (property->home != HOME_PART || property->detail < FIELD_POSITION || property->detail > FIELD_FINISH) continue;
    names[count] = property->name;
    properties[count++] = property;
  }
  return properties[read_choice(self->lua, key, where, "field", names)];
}

PartDef read_query_shape(const Self *self, int index, const Where *where) {
  lua_State *lua = self->lua;
  Draft draft = {.part = part_def_default()};
  int shapes = 0;
  read_table(lua, index, where);
  for (lua_pushnil(lua); lua_next(lua, index); lua_pop(lua, 1)) {
    const Property *property = find_query_field(self, -2, where);
    const char *name = lua_tostring(lua, -2);
    shapes += property->detail == FIELD_FORM || strcmp(name, "point") == 0;
    read_part_property(self, property, lua_gettop(lua), WHERE_AT(where, name), &draft);
  }
  if (shapes != 1) fail(lua, where, "expected one shape or a 'point', got %d", shapes);
  check_form(self, &draft.part, where);
  Placement placed;
  draft.part.mass = 0;
  const char *fault = part_check(self->world, &draft.part, &part_at(self->world, 0)->placed, &placed);
  if (fault) fail_part(self, &draft.part, where, fault);
  return draft.part;
}
