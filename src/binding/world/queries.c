// Ray casts, shape casts and overlap queries.
#include "binding/world/hits.h"
#include "binding/world/methods.h"
#include "binding/world/part.h"
#include "binding/world/shapes.h"

static const Kind CAST_KIND = {"cast"};

// The first two are its user values.
typedef enum {
  CAST_BODY = 1,
  CAST_PART,
  CAST_POINT,
  CAST_NORMAL,
  CAST_FRACTION,
  CAST_DISTANCE,
  CAST_TRIANGLE
} CastField;

typedef struct {
  Object object;
  ToppleCastHit found;
} CastObject;

static int cast_index(lua_State *lua) {
  const CastObject *cast = check_kind(lua, 1, &CAST_KIND, NULL);
  int field = find_record_field(lua, "hit");
  switch (field) {
  case CAST_POINT: push_vec(lua, cast->found.point); break;
  case CAST_NORMAL: push_vec(lua, cast->found.normal); break;
  case CAST_FRACTION: lua_pushnumber(lua, cast->found.fraction); break;
  case CAST_DISTANCE: lua_pushnumber(lua, cast->found.distance); break;
  case CAST_TRIANGLE: return push_triangle(lua, cast->found.triangle);
  default: lua_getiuservalue(lua, 1, field);
  }
  return 1;
}

static int cast_assign(lua_State *lua) { fail(lua, WHERE_AT(NULL, "hit"), "is read-only"); }

static int cast_text(lua_State *lua) {
  const CastObject *cast = check_kind(lua, 1, &CAST_KIND, NULL);
  lua_getiuservalue(lua, 1, CAST_PART);
  lua_pushfstring(lua, "hit on %s at fraction %f", describe(lua, -1), as_written(cast->found.fraction));
  return 1;
}

void open_queries(lua_State *lua) {
  static const char *const CAST_FIELDS[] = {"body",     "part",     "point",    "normal",
                                            "fraction", "distance", "triangle", NULL};
  static const luaL_Reg metamethods[] = {
      {"__index", cast_index}, {"__newindex", cast_assign}, {"__tostring", cast_text}, {0}};
  define_record(lua, &CAST_KIND, CAST_FIELDS, metamethods);
}

typedef enum { QUERY_RAY, QUERY_CAST, QUERY_OVERLAP } QueryKind;

typedef struct {
  Self self;
  QueryKind kind;
  bool nearest_only;
  int filter; // the stack index of the filter function, or 0
} Query;

static ToppleQueryFilter read_filter(Query *query, int index) {
  static const char *const OPTIONS[] = {"layer", "ignore", "filter", "sensors", "inside", NULL};
  const Self *self = &query->self;
  lua_State *lua = self->lua;
  ToppleQueryFilter filter = {.layers = TOPPLE_ALL_LAYERS, .nearest_only = query->nearest_only};
  if (lua_isnoneornil(lua, index)) return filter;
  int first = read_options(lua, index, self->where, OPTIONS);
  if (!lua_isnil(lua, first)) filter.layers = read_layers(self, first, WHERE_AT(self->where, "layer"), false);
  if (!lua_isnil(lua, first + 1)) filter.ignore = read_ignore(self, first + 1, WHERE_AT(self->where, "ignore"), false);
  if (!lua_isnil(lua, first + 2)) {
    if (!lua_isfunction(lua, first + 2)) fail_expected(lua, WHERE_AT(self->where, "filter"), "a function", first + 2);
    query->filter = first + 2;
    filter.nearest_only = false;
  }
  if (!lua_isnil(lua, first + 3)) filter.sensors = read_boolean(lua, first + 3, WHERE_AT(self->where, "sensors"));
  if (!lua_isnil(lua, first + 4)) filter.inside = read_boolean(lua, first + 4, WHERE_AT(self->where, "inside"));
  return filter;
}

// Reads the arguments too, so that it can be run again from the start.
static ToppleCastHits run_query(Query *query, int arguments) {
  const Self *self = &query->self;
  lua_settop(self->lua, arguments);
  draft_begin(self);
  int index = 2;
  ToppleCastHits hits;
  if (query->kind == QUERY_RAY) {
    ToppleVec from = read_vec_argument(self->lua, &index, self->where),
              to = read_vec_argument(self->lua, &index, self->where);
    ToppleQueryFilter filter = read_filter(query, index);
    ToppleError error = topple_raycast(world_of(self), from, to, &filter, &hits);
    for (int end = 0; end < 2 && error.code == TOPPLE_OVER_LIMIT; end++)
      check_point(self, end ? to : from, self->where);
    check(self, error);
    return hits;
  }
  TopplePartDef shape = read_query_shape(self, index++, self->where);
  ToppleVec delta =
      query->kind == QUERY_CAST ? read_point_argument(self, &index, WHERE_AT(self->where, "delta")) : (ToppleVec){0};
  ToppleQueryFilter filter = read_filter(query, index);
  ToppleError error = query->kind == QUERY_CAST ? topple_shapecast(world_of(self), &shape, delta, &filter, &hits)
                                                : topple_overlap(world_of(self), &shape, &filter, &hits);
  if (error.code == TOPPLE_BAD_SHAPE) fail_shape(self, self->where, shape.shape, error);
  check(self, error);
  return hits;
}

static void push_body_and_part(lua_State *lua, const ToppleCastHit *hit) {
  push_handle(lua, WORLD_PARTS, hit->body.slot);
  push_handle(lua, WORLD_PARTS, hit->part.slot);
}

// Its body and part are on top of the stack, and stay under it.
static void push_cast(const Query *query, ToppleCastHit found) {
  lua_State *lua = query->self.lua;
  CastObject *cast = new_object(lua, &CAST_KIND, sizeof *cast, CAST_PART);
  cast->found = found;
  for (int value = CAST_BODY; value <= CAST_PART; value++) {
    lua_pushvalue(lua, value - 4);
    lua_setiuservalue(lua, -2, value);
  }
}

// The part is on top of the stack.
static bool passes_filter(const Query *query) {
  lua_State *lua = query->self.lua;
  if (!query->filter) return true;
  Handle *part = lua_touserdata(lua, -1);
  if (!part || !handle_is_alive(part)) return false;
  lua_pushvalue(lua, query->filter);
  lua_pushvalue(lua, -2);
  lua_call(lua, 1, 1);
  bool passes = lua_toboolean(lua, -1);
  lua_pop(lua, 1);
  return passes;
}

static void append(lua_State *lua, int list) { lua_rawseti(lua, list, (lua_Integer)lua_rawlen(lua, list) + 1); }

// The body and the part are on top of the stack.
static void add_overlap(lua_State *lua, int bodies, int parts, int seen) {
  append(lua, parts);
  lua_pushvalue(lua, -1);
  if (lua_rawget(lua, seen) != LUA_TNIL) return;
  lua_pushvalue(lua, -2);
  lua_pushboolean(lua, true);
  lua_rawset(lua, seen);
  lua_pop(lua, 1);
  append(lua, bodies);
}

// Filters run on a copy of the results, and so may use or change the world.
static int answer(Query *query) {
  const Self *self = &query->self;
  lua_State *lua = self->lua;
  int arguments = lua_gettop(lua);
  const ToppleCastHit *all = NULL;
  int32_t count = 0;
  while (!all) {
    ToppleCastHits hits = run_query(query, arguments);
    if (query->nearest_only && !query->filter) {
      if (hits.count == 0) return lua_pushnil(lua), 1;
      push_body_and_part(lua, hits.at);
      push_cast(query, hits.at[0]);
      return 1;
    }
    uint64_t entries = self->owner->entries;
    count = hits.count;
    lua_createtable(lua, 2 * count, 0);
    if (self->owner->entries == entries) all = stash(self, hits.at, (size_t)count * sizeof *all);
  }
  int handles = lua_gettop(lua) - 1, lists = handles + 2;
  for (int32_t i = 0; i < count; i++) {
    push_body_and_part(lua, &all[i]);
    lua_rawseti(lua, handles, 2 * i + 2);
    lua_rawseti(lua, handles, 2 * i + 1);
  }
  for (int i = 0; i < (query->kind == QUERY_OVERLAP ? 3 : !query->nearest_only); i++) lua_newtable(lua);
  for (int32_t i = 0, top = lua_gettop(lua); i < count; i++, lua_settop(lua, top)) {
    lua_rawgeti(lua, handles, 2 * i + 1);
    lua_rawgeti(lua, handles, 2 * i + 2);
    if (!passes_filter(query)) continue;
    if (query->kind == QUERY_OVERLAP) {
      add_overlap(lua, lists, lists + 1, lists + 2);
      continue;
    }
    push_cast(query, all[i]);
    if (query->nearest_only) return 1;
    append(lua, lists);
  }
  if (query->nearest_only) lua_pushnil(lua);
  if (query->kind != QUERY_OVERLAP) return 1;
  lua_pop(lua, 1);
  return 2;
}

int world_raycast(lua_State *lua) {
  return answer(&(Query){self_world(lua, WHERE_AT(NULL, "raycast")), QUERY_RAY, true});
}
int world_raycast_all(lua_State *lua) {
  return answer(&(Query){self_world(lua, WHERE_AT(NULL, "raycast_all")), QUERY_RAY, false});
}
int world_shapecast(lua_State *lua) {
  return answer(&(Query){self_world(lua, WHERE_AT(NULL, "shapecast")), QUERY_CAST, true});
}
int world_query(lua_State *lua) {
  return answer(&(Query){self_world(lua, WHERE_AT(NULL, "query")), QUERY_OVERLAP, false});
}
