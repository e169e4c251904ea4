// A hit is a userdata and not a table, so that its vectors are made only if they are read.
#include "bind/world/bind.h"

static const Kind HIT_KIND = {"hit"};

// The first three are its user values.
typedef enum {
  HIT_PART = 1,
  HIT_OTHER_PART,
  HIT_OTHER,
  HIT_NORMAL,
  HIT_POINT,
  HIT_DEPTH,
  HIT_TIME,
  HIT_SPEED,
  HIT_IMPULSE,
  HIT_SIDE,
  HIT_TRIANGLE,
  HIT_FRICTION,
  HIT_RESTITUTION,
  HIT_SURFACE_SPEED
} HitField;

static const char *const HIT_FIELDS[] = {"part",     "other_part", "other",       "normal",        "point",
                                         "depth",    "time",       "speed",       "impulse",       "side",
                                         "triangle", "friction",   "restitution", "surface_speed", NULL};

HitObject *push_hit(lua_State *lua, const Hit *hit, Vec up) {
  HitObject *object = new_object(lua, &HIT_KIND, sizeof *object, HANDLES_PER_HIT);
  object->hit = *hit;
  object->up = up;
  lua_insert(lua, -HANDLES_PER_HIT - 1);
  for (int value = HANDLES_PER_HIT; value > 0; value--) lua_setiuservalue(lua, -value - 1, value);
  return object;
}

void push_hits(const Self *self, const Hit *hits, int32_t count, int spare) {
  lua_State *lua = self->lua;
  Vec up = self->world->state.settings.up;
  for (int32_t i = 0; i < HANDLES_PER_HIT * count; i++) {
    const Hit *hit = &hits[i / HANDLES_PER_HIT];
    push_handle(lua, WORLD_PARTS, i % HANDLES_PER_HIT < 2 ? hit->parts[i % HANDLES_PER_HIT] : hit->roots[1]);
    lua_rawseti(lua, spare, i + 1);
  }
  lua_createtable(lua, count, 0);
  for (int32_t i = 0; i < count; i++) {
    for (int k = 1; k <= HANDLES_PER_HIT; k++) lua_rawgeti(lua, spare, HANDLES_PER_HIT * i + k);
    push_hit(lua, &hits[i], up);
    lua_rawseti(lua, -2, i + 1);
  }
}

void push_hit_list(const Self *self, void (*fill)(const Self *self)) {
  const Hit *hits;
  do fill(self);
  while (!(hits = stash(self, &self->world->scratch.hits.raw, sizeof(Hit), HANDLES_PER_HIT)));
  push_hits(self, hits, self->world->scratch.hits.count, lua_gettop(self->lua) - 1);
}

static const char *side_of_hit(const HitObject *object) {
  static const char *const SIDES[][2] = {{"left", "right"}, {"bottom", "top"}, {"back", "front"}};
  Vec normal = object->hit.normal;
  normal.y *= object->up.y;
  int main_axis = 1;
  for (int axis = 0; axis < DIM; axis++)
    main_axis = fabsf(normal.raw[axis]) > fabsf(normal.raw[main_axis]) ? axis : main_axis;
  return SIDES[main_axis][normal.raw[main_axis] > 0];
}

int find_record_field(lua_State *lua, const char *kind) {
  lua_pushvalue(lua, 2);
  if (lua_rawget(lua, lua_upvalueindex(1)) == LUA_TNIL)
    fail_unknown(lua, WHERE_AT(NULL, kind), "field", 2, lua_upvalueindex(1), NULL);
  return (int)lua_tointeger(lua, -1);
}

int push_triangle(lua_State *lua, int32_t triangle) {
  if (DIM == 2 || triangle == 0) return 0;
  lua_pushinteger(lua, triangle);
  return 1;
}

static float *verdict_field(HitObject *object, int field) {
  return field == HIT_FRICTION      ? &object->verdict.friction
         : field == HIT_RESTITUTION ? &object->verdict.restitution
                                    : &object->verdict.surface_speed;
}

static int hit_index(lua_State *lua) {
  HitObject *object = check_kind(lua, 1, &HIT_KIND, NULL);
  const Hit *hit = &object->hit;
  int field = find_record_field(lua, "hit");
  if (field >= HIT_FRICTION && !object->has_verdict) return 0;
  switch (field) {
  case HIT_NORMAL: push_vec(lua, hit->normal); break;
  case HIT_POINT: push_vec(lua, hit->point); break;
  case HIT_DEPTH: lua_pushnumber(lua, hit->depth); break;
  case HIT_TIME: lua_pushnumber(lua, hit->time); break;
  case HIT_SPEED: lua_pushnumber(lua, hit->speed); break;
  case HIT_IMPULSE: lua_pushnumber(lua, hit->impulse); break;
  case HIT_SIDE: lua_pushstring(lua, side_of_hit(object)); break;
  case HIT_TRIANGLE: return push_triangle(lua, hit->facet);
  case HIT_FRICTION:
  case HIT_RESTITUTION:
  case HIT_SURFACE_SPEED: lua_pushnumber(lua, as_written(*verdict_field(object, field))); break;
  default: lua_getiuservalue(lua, 1, field);
  }
  return 1;
}

static int hit_assign(lua_State *lua) {
  HitObject *object = check_kind(lua, 1, &HIT_KIND, NULL);
  int field = find_record_field(lua, "hit");
  const Where *where = WHERE_AT(WHERE_AT(NULL, "hit"), lua_tostring(lua, 2));
  if (field < HIT_FRICTION) fail(lua, where, "is read-only");
  if (!object->is_open) fail(lua, where, "can be set only inside a presolve handler");
  double limit = field == HIT_FRICTION ? 1e6 : field == HIT_RESTITUTION ? 100 : 1e8;
  *verdict_field(object, field) = (float)read_number_in(lua, 3, where, field == HIT_SURFACE_SPEED ? -limit : 0, limit);
  return 0;
}

static int hit_text(lua_State *lua) {
  check_kind(lua, 1, &HIT_KIND, NULL);
  lua_getiuservalue(lua, 1, HIT_PART);
  lua_getiuservalue(lua, 1, HIT_OTHER_PART);
  lua_pushfstring(lua, "hit of %s on %s", describe(lua, 2), describe(lua, 3));
  return 1;
}

// `pairs` gives a record's fields in their documented order, less those that are nil.
static int next_record_field(lua_State *lua) {
  const char *const *names = lua_touserdata(lua, lua_upvalueindex(1));
  for (int i = lua_isnoneornil(lua, 2) ? 0 : read_choice(lua, 2, NULL, "field", names) + 1; names[i]; i++) {
    lua_pushstring(lua, names[i]);
    if (lua_getfield(lua, 1, names[i]) != LUA_TNIL) return 2;
    lua_pop(lua, 2);
  }
  return 0;
}

static int record_pairs(lua_State *lua) {
  lua_pushvalue(lua, lua_upvalueindex(1));
  lua_pushvalue(lua, 1);
  return 2;
}

void define_record(lua_State *lua, const Kind *kind, const char *const *names, const luaL_Reg *metamethods) {
  lua_newtable(lua);
  for (int i = 0; names[i]; i++) {
    lua_pushinteger(lua, i + 1);
    lua_setfield(lua, -2, names[i]);
  }
  define_kind(lua, kind, metamethods, 1);
  lua_rawgetp(lua, LUA_REGISTRYINDEX, kind);
  lua_pushlightuserdata(lua, (void *)names);
  lua_pushcclosure(lua, next_record_field, 1);
  lua_pushcclosure(lua, record_pairs, 1);
  lua_setfield(lua, -2, "__pairs");
  lua_pop(lua, 1);
}

void open_hits(lua_State *lua) {
  static const luaL_Reg metamethods[] = {
      {"__index", hit_index}, {"__newindex", hit_assign}, {"__tostring", hit_text}, {0}};
  define_record(lua, &HIT_KIND, HIT_FIELDS, metamethods);
}
