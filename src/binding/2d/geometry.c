// topple.geometry: the engine's own SAT, sweeps and polygons, with no world.
#include "base/scalar.h"
#include "binding/world/values.h"

enum { MAX_CLOUD = 1000000 };

static const Kind TOOLBOX_KIND = {"toolbox"};
static const char TOOLBOX_KEY = 0;

// A call takes it from the registry and puts it back, so a finaliser that calls in gets another.
typedef struct {
  const Kind *kind;
  lua_State *lua;
  int index;          // on the stack
  ToppleWorld *world; // an empty one, for the engine to work in
  Memory memory;
  ARRAY(ToppleVec) points[2];
} Toolbox;

static void toolbox_out_of_memory(void *context) { fail(((Toolbox *)context)->lua, NULL, "not enough memory"); }

static int free_toolbox(lua_State *lua) {
  Toolbox *tools = check_kind(lua, 1, &TOOLBOX_KIND, NULL);
  memory_free_all(&tools->memory);
  topple_world_destroy(tools->world);
  tools->world = NULL;
  return 0;
}

static void check_polygon_call(const Toolbox *tools, ToppleError error, const Where *where) {
  if (error.code == TOPPLE_OUT_OF_MEMORY) where = NULL;
  if (error.code) fail(tools->lua, where, error.code == TOPPLE_BAD_SHAPE ? "the polygon %s" : "%s", error.message);
}

static Toolbox *take_toolbox(lua_State *lua, int arguments) {
  lua_settop(lua, arguments);
  lua_rawgetp(lua, LUA_REGISTRYINDEX, &TOOLBOX_KEY);
  Toolbox *tools = lua_touserdata(lua, -1);
  if (!tools) tools = new_object(lua, &TOOLBOX_KIND, sizeof *tools, 0);
  lua_pushboolean(lua, false);
  lua_rawsetp(lua, LUA_REGISTRYINDEX, &TOOLBOX_KEY);
  tools->lua = lua;
  tools->index = lua_gettop(lua);
  tools->memory.fail = toolbox_out_of_memory;
  tools->memory.context = tools;
  if (!tools->world) check_polygon_call(tools, topple_world_create(NULL, &tools->world), NULL);
  return tools;
}

static int give_back(Toolbox *tools, int results) {
  lua_pushvalue(tools->lua, tools->index);
  lua_rawsetp(tools->lua, LUA_REGISTRYINDEX, &TOOLBOX_KEY);
  return results;
}

static ToppleVec check_near(lua_State *lua, ToppleVec v, const Where *where) {
  if (max_of(fabsf(v.x), fabsf(v.y)) > TOPPLE_MAX_POLYGON_COORDINATE)
    fail(lua, where, "is beyond the coordinate limit of 1e15");
  return v;
}

// The first argument has a list of its own.
static TopplePoints read_cloud(Toolbox *tools, int index, const Where *where, int fewest, int most) {
  int count = count_points(tools->lua, index, where, fewest, most);
  array_resize(&tools->memory, tools->points[index > 1], count);
  ToppleVec *points = tools->points[index > 1].at;
  read_points(tools->lua, index, where, points, count);
  for (int i = 0; i < count; i++) check_near(tools->lua, points[i], where);
  return (TopplePoints){points, count};
}

static TopplePoints read_polygon(Toolbox *tools, int index, const Where *where) {
  return read_cloud(tools, index, where, 3, TOPPLE_MAX_POLYGON_POINTS);
}

static int give_hit(Toolbox *tools, const TopplePolygonHit *hit, bool is_sweep) {
  lua_State *lua = tools->lua;
  if (!hit->is_hit) return lua_pushnil(lua), give_back(tools, 1);
  if (is_sweep) lua_pushnumber(lua, hit->fraction);
  push_vec(lua, hit->normal);
  if (!is_sweep) lua_pushnumber(lua, hit->depth);
  push_vec(lua, hit->point);
  return give_back(tools, 3);
}

static int geometry_sat(lua_State *lua) {
  static const Where PLACES[] = {{NULL, "sat.a"}, {NULL, "sat.b"}};
  Toolbox *tools = take_toolbox(lua, 2);
  TopplePoints a = read_polygon(tools, 1, &PLACES[0]), b = read_polygon(tools, 2, &PLACES[1]);
  TopplePolygonHit hit;
  ToppleError error = topple_polygon_overlap(tools->world, a, b, &hit);
  check_polygon_call(tools, error, &PLACES[error.index]);
  return give_hit(tools, &hit, false);
}

static int geometry_sweep(lua_State *lua) {
  static const Where PLACES[] = {{NULL, "sweep.a"}, {NULL, "sweep.b"}, {NULL, "sweep.delta"}};
  Toolbox *tools = take_toolbox(lua, 3);
  TopplePoints a = read_polygon(tools, 1, &PLACES[0]);
  ToppleVec delta = check_near(lua, read_vec(lua, 2, &PLACES[2]), &PLACES[2]);
  TopplePolygonHit hit;
  ToppleError error = topple_polygon_sweep(tools->world, a, delta, read_polygon(tools, 3, &PLACES[1]), &hit);
  check_polygon_call(tools, error, &PLACES[error.index]);
  return give_hit(tools, &hit, true);
}

static int geometry_project(lua_State *lua) {
  const Where *where = WHERE_AT(NULL, "project");
  Toolbox *tools = take_toolbox(lua, 3);
  TopplePoints points = read_cloud(tools, 1, where, 1, MAX_CLOUD);
  double axis[DIM], low = INFINITY, high = -INFINITY;
  read_numbers_argument(lua, &(int){2}, WHERE_AT(where, "axis"), axis, DIM);
  for (int i = 0; i < points.count; i++) {
    double along = points.at[i].x * axis[0] + points.at[i].y * axis[1];
    low = along < low ? along : low;
    high = along > high ? along : high;
  }
  lua_pushnumber(lua, low);
  lua_pushnumber(lua, high);
  return give_back(tools, 2);
}

static int measure_polygon(lua_State *lua, const Where *where, bool wants_center) {
  Toolbox *tools = take_toolbox(lua, 1);
  double area;
  ToppleVec center;
  check_polygon_call(tools, topple_polygon_measure(tools->world, read_polygon(tools, 1, where), &area, &center), where);
  if (wants_center) push_vec(lua, center);
  else lua_pushnumber(lua, area);
  return give_back(tools, 1);
}

static int geometry_center(lua_State *lua) { return measure_polygon(lua, WHERE_AT(NULL, "center"), true); }
static int geometry_area(lua_State *lua) { return measure_polygon(lua, WHERE_AT(NULL, "area"), false); }

static int geometry_bounds(lua_State *lua) {
  Toolbox *tools = take_toolbox(lua, 1);
  ToppleBox bounds = bounds_of_points(read_cloud(tools, 1, WHERE_AT(NULL, "bounds"), 1, MAX_CLOUD));
  push_vec(lua, bounds.min);
  push_vec(lua, bounds.max);
  return give_back(tools, 2);
}

static int geometry_contains(lua_State *lua) {
  const Where *where = WHERE_AT(NULL, "contains");
  Toolbox *tools = take_toolbox(lua, 3);
  TopplePoints points = read_cloud(tools, 1, where, 3, MAX_CLOUD);
  lua_pushboolean(lua, topple_polygon_contains(points, read_vec_argument(lua, &(int){2}, WHERE_AT(where, "point"))));
  return give_back(tools, 1);
}

static double read_length(lua_State *lua, int index, const Where *where) {
  double length = read_number(lua, index, where);
  if (!(length > 0)) fail_expected(lua, where, "a positive length", index);
  return length;
}

static void append_point(lua_State *lua, double x, double y) {
  push_numbers_as_vec(lua, (double[]){x, y}, DIM);
  lua_rawseti(lua, -2, (lua_Integer)lua_rawlen(lua, -2) + 1);
}

static int geometry_box(lua_State *lua) {
  const Where *where = WHERE_AT(NULL, "box");
  double x = read_length(lua, 1, WHERE_AT(where, "w")) / 2, y = read_length(lua, 2, WHERE_AT(where, "h")) / 2,
         at[DIM] = {0};
  if (!lua_isnoneornil(lua, 3)) read_numbers_argument(lua, &(int){3}, WHERE_AT(where, "position"), at, DIM);
  lua_createtable(lua, 4, 0);
  for (int corner = 0; corner < 4; corner++)
    append_point(lua, at[0] + (corner == 1 || corner == 2 ? x : -x), at[1] + (corner >= 2 ? y : -y));
  return 1;
}

static int geometry_regular(lua_State *lua) {
  const Where *where = WHERE_AT(NULL, "regular");
  double sides = read_number_in(lua, 1, WHERE_AT(where, "n"), 3, TOPPLE_MAX_POLYGON_POINTS),
         radius = read_length(lua, 2, WHERE_AT(where, "radius"));
  if (sides != floor(sides)) fail_expected(lua, WHERE_AT(where, "n"), "a whole number", 1);
  lua_createtable(lua, (int)sides, 0);
  for (int i = 0; i < (int)sides; i++)
    append_point(lua, radius * formula_apply(TOPPLE_OP_COS, 2 * PI * i / sides, 0, 0),
                 radius * formula_apply(TOPPLE_OP_SIN, 2 * PI * i / sides, 0, 0));
  return 1;
}

static int geometry_transform(lua_State *lua) {
  static const char *const OPTIONS[] = {"position", "angle", "scale", NULL};
  const Where *where = WHERE_AT(NULL, "transform");
  Toolbox *tools = take_toolbox(lua, 2);
  TopplePoints points = read_cloud(tools, 1, where, 1, MAX_CLOUD);
  int first = read_options(lua, 2, where, OPTIONS);
  TopplePose pose = {0};
  ToppleVec scale = {1, 1};
  if (!lua_isnil(lua, first)) pose.position = read_vec(lua, first, WHERE_AT(where, "position"));
  if (!lua_isnil(lua, first + 1)) pose.rotation = read_rotation(lua, first + 1, WHERE_AT(where, "angle"));
  if (!lua_isnil(lua, first + 2)) scale = read_scale(lua, first + 2, WHERE_AT(where, "scale"));
  if (scale.x == 0 || scale.y == 0) fail_expected(lua, WHERE_AT(where, "scale"), "a scale that is not zero", first + 2);
  FOR_ITEMS(point, tools->points[0]) *point = topple_place_point(pose, scale, *point);
  push_points(lua, points);
  return give_back(tools, 1);
}

static int geometry_hull(lua_State *lua) {
  const Where *where = WHERE_AT(NULL, "hull");
  Toolbox *tools = take_toolbox(lua, 1);
  TopplePoints hull;
  check_polygon_call(tools, topple_polygon_hull(tools->world, read_cloud(tools, 1, where, 3, MAX_CLOUD), &hull), where);
  push_points(lua, hull);
  return give_back(tools, 1);
}

static int geometry_decompose(lua_State *lua) {
  const Where *where = WHERE_AT(NULL, "decompose");
  Toolbox *tools = take_toolbox(lua, 1);
  ToppleGeometry pieces;
  check_polygon_call(tools, topple_polygon_decompose(tools->world, read_polygon(tools, 1, where), &pieces), where);
  lua_createtable(lua, pieces.face_count, 0);
  for (int i = 0; i < pieces.face_count; i++) {
    push_face(lua, &pieces, i);
    lua_rawseti(lua, -2, i + 1);
  }
  return give_back(tools, 1);
}

void open_geometry(lua_State *lua) {
  static const luaL_Reg functions[] = {{"sat", geometry_sat},
                                       {"sweep", geometry_sweep},
                                       {"project", geometry_project},
                                       {"center", geometry_center},
                                       {"area", geometry_area},
                                       {"bounds", geometry_bounds},
                                       {"contains", geometry_contains},
                                       {"box", geometry_box},
                                       {"regular", geometry_regular},
                                       {"transform", geometry_transform},
                                       {"hull", geometry_hull},
                                       {"decompose", geometry_decompose},
                                       {0}};
  define_kind(lua, &TOOLBOX_KIND, (const luaL_Reg[]){{"__gc", free_toolbox}, {0}}, 0);
  luaL_newlib(lua, functions);
  lua_setfield(lua, -2, "geometry");
}
