#include "binding/world/hits.h"

#include "binding/world/handle.h"
#include "binding/world/values.h"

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

HitObject *push_hit(const Self *self, const ToppleHit *hit) {
  lua_State *lua = self->lua;
  HitObject *object = new_object(lua, &HIT_KIND, sizeof *object, HANDLES_PER_HIT);
  object->hit = *hit;
  object->y_down = self->owner->y_down;
  lua_insert(lua, -HANDLES_PER_HIT - 1);
  for (int value = HANDLES_PER_HIT; value > 0; value--) lua_setiuservalue(lua, -value - 1, value);
  return object;
}

int push_hits(const Self *self, ToppleHits hits, int spare) {
  lua_State *lua = self->lua;
  for (int32_t i = 0; i < HANDLES_PER_HIT * hits.count; i++) {
    const ToppleHit *hit = &hits.at[i / HANDLES_PER_HIT];
    push_handle(lua, WORLD_PARTS, (i % HANDLES_PER_HIT < 2 ? hit->parts[i % HANDLES_PER_HIT] : hit->bodies[1]).slot);
    lua_rawseti(lua, spare, i + 1);
  }
  lua_createtable(lua, hits.count, 0);
  for (int32_t i = 0; i < hits.count; i++) {
    for (int k = 1; k <= HANDLES_PER_HIT; k++) lua_rawgeti(lua, spare, HANDLES_PER_HIT * i + k);
    push_hit(self, &hits.at[i]);
    lua_rawseti(lua, -2, i + 1);
  }
  return 1;
}

static const char *side_of_hit(const HitObject *object) {
  static const char *const SIDES[][2] = {{"left", "right"}, {"bottom", "top"}, {"back", "front"}};
  ToppleVec upright = object->hit.normal;
  if (object->y_down) upright.y = -upright.y;
  const float *normal = numbers_of(&upright);
  int main_axis = 1;
  for (int axis = 0; axis < DIM; axis++) main_axis = fabsf(normal[axis]) > fabsf(normal[main_axis]) ? axis : main_axis;
  return SIDES[main_axis][normal[main_axis] > 0];
}

int find_record_field(lua_State *lua, const char *kind) {
  lua_pushvalue(lua, 2);
  if (lua_rawget(lua, lua_upvalueindex(1)) == LUA_TNIL)
    fail_unknown(lua, WHERE_AT(NULL, kind), "field", 2, lua_upvalueindex(1), NULL);
  return (int)lua_tointeger(lua, -1);
}

int push_triangle(lua_State *lua, int32_t triangle) {
  if (triangle == 0) return 0;
  lua_pushinteger(lua, triangle);
  return 1;
}

static float *presolve_field(HitObject *object, int field) {
  return field == HIT_FRICTION      ? &object->presolve.friction
         : field == HIT_RESTITUTION ? &object->presolve.restitution
                                    : &object->presolve.surface_speed;
}

static int hit_index(lua_State *lua) {
  HitObject *object = check_kind(lua, 1, &HIT_KIND, NULL);
  const ToppleHit *hit = &object->hit;
  int field = find_record_field(lua, "hit");
  if (field >= HIT_FRICTION && !object->has_presolve) return 0;
  switch (field) {
  case HIT_NORMAL: push_vec(lua, hit->normal); break;
  case HIT_POINT: push_vec(lua, hit->point); break;
  case HIT_DEPTH: lua_pushnumber(lua, hit->depth); break;
  case HIT_TIME: lua_pushnumber(lua, hit->time); break;
  case HIT_SPEED: lua_pushnumber(lua, hit->speed); break;
  case HIT_IMPULSE: lua_pushnumber(lua, hit->impulse); break;
  case HIT_SIDE: lua_pushstring(lua, side_of_hit(object)); break;
  case HIT_TRIANGLE: return push_triangle(lua, hit->triangle);
  case HIT_FRICTION:
  case HIT_RESTITUTION:
  case HIT_SURFACE_SPEED: lua_pushnumber(lua, as_written(*presolve_field(object, field))); break;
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
  *presolve_field(object, field) = (float)read_number_in(lua, 3, where, field == HIT_SURFACE_SPEED ? -limit : 0, limit);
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
