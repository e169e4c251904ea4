// topple.geometry: the engine's own SAT, sweeps and polygons, with no world.
#include "base/scalar.h"
#include "binding/2d/outlines.h"

enum { MAX_CLOUD = 1000000 };

static const Kind TOOLBOX_KIND = {"toolbox"};
static const char TOOLBOX_KEY = 0;

// A call takes it from the registry and puts it back, so a finaliser that calls in gets another.
typedef struct {
  Object object;
  lua_State *lua;
  int index;          // on the stack
  ToppleWorld *world; // an empty one, for the engine to work in
  Memory memory;
  // The first argument has lists of its own.
  ARRAY(ToppleVec) points[2];
  Ids ends[2];
  ARRAY(ToppleOutline) outlines[2];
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

static ToppleOutline read_rings(Toolbox *tools, int index, const Where *where, int fewest, int most) {
  OutlineSize size = count_outline(tools->lua, index, where, fewest, most);
  int list = index > 1;
  array_resize(&tools->memory, tools->points[list], size.points + size.hole_points);
  array_resize(&tools->memory, tools->ends[list], size.holes);
  ToppleOutline outline = read_outline(tools->lua, index, where, size, tools->points[list].at, tools->ends[list].at);
  FOR_ITEMS(point, tools->points[list]) check_near(tools->lua, *point, where);
  return outline;
}

static TopplePoints read_cloud(Toolbox *tools, int index, const Where *where, int fewest, int most) {
  return read_rings(tools, index, where, fewest, most).points;
}

static TopplePoints read_polygon(Toolbox *tools, int index, const Where *where) {
  ToppleOutline polygon = read_rings(tools, index, where, 3, TOPPLE_MAX_POLYGON_POINTS);
  if (polygon.holes.count > 0) fail(tools->lua, where, "the polygon is not convex (see geometry.decompose)");
  return polygon.points;
}

// The first item of an outline is a number or a point, and that of a list of them is neither.
static bool is_list_of_outlines(lua_State *lua, int index) {
  if (!lua_istable(lua, index)) return false;
  int top = lua_gettop(lua), first = lua_rawgeti(lua, index, 1);
  bool is_list = first == LUA_TNIL;
  if (first == LUA_TTABLE) is_list = lua_rawlen(lua, top + 1) > (lua_rawgeti(lua, top + 1, 1) == LUA_TNUMBER ? 3 : 0);
  lua_settop(lua, top);
  return is_list;
}

// One outline, or a list of them.
static ToppleOutlines read_operand(Toolbox *tools, int index, const Where *where) {
  lua_State *lua = tools->lua;
  int list = index > 1;
  tools->outlines[list].count = 0;
  if (!is_list_of_outlines(lua, index)) {
    array_push(&tools->memory, tools->outlines[list], read_rings(tools, index, where, 3, TOPPLE_MAX_OUTLINE_POINTS));
    return (ToppleOutlines){tools->outlines[list].at, 1};
  }
  array_reserve(&tools->memory, tools->points[list], TOPPLE_MAX_OUTLINE_POINTS);
  array_reserve(&tools->memory, tools->ends[list], TOPPLE_MAX_OUTLINE_POINTS / 3);
  lua_Integer count = read_list(lua, index, where, "an outline or a list of them");
  for (int i = 1, points = 0, holes = 0; i <= count; i++, lua_pop(lua, 1)) {
    lua_rawgeti(lua, index, i);
    OutlineSize size = count_outline(lua, -1, WHERE_INDEX(where, i), 3, TOPPLE_MAX_OUTLINE_POINTS);
    if (points + size.points + size.hole_points > TOPPLE_MAX_OUTLINE_POINTS)
      fail(lua, where, "is over the limit of %d points in all", (int)TOPPLE_MAX_OUTLINE_POINTS);
    array_push(&tools->memory, tools->outlines[list],
               read_outline(lua, -1, WHERE_INDEX(where, i), size, tools->points[list].at + points,
                            tools->ends[list].at + holes));
    points += size.points + size.hole_points;
    holes += size.holes;
  }
  return (ToppleOutlines){tools->outlines[list].at, (int32_t)count};
}

static int combine_outlines(lua_State *lua, const Where *where, TopplePolygonOperation operation) {
  const Where places[] = {{where, "a"}, {where, "b"}};
  Toolbox *tools = take_toolbox(lua, 2);
  ToppleOutlines a = read_operand(tools, 1, &places[0]), result;
  ToppleError error = topple_polygon_combine(tools->world, operation, a, read_operand(tools, 2, &places[1]), &result);
  check_polygon_call(tools, error, &places[error.index]);
  lua_createtable(lua, result.count, 0);
  for (int32_t i = 0; i < result.count; i++) {
    push_outline(lua, result.at[i].points, result.at[i].holes);
    lua_rawseti(lua, -2, i + 1);
  }
  return give_back(tools, 1);
}

static int geometry_union(lua_State *lua) { return combine_outlines(lua, WHERE_AT(NULL, "union"), TOPPLE_UNION); }

static int geometry_subtract(lua_State *lua) {
  return combine_outlines(lua, WHERE_AT(NULL, "subtract"), TOPPLE_SUBTRACT);
}

static int geometry_intersect(lua_State *lua) {
  return combine_outlines(lua, WHERE_AT(NULL, "intersect"), TOPPLE_INTERSECT);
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
  ToppleOutline polygon = read_rings(tools, 1, where, 3, TOPPLE_MAX_OUTLINE_POINTS);
  check_polygon_call(tools, topple_polygon_measure(tools->world, polygon, &area, &center), where);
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
  ToppleOutline polygon = read_rings(tools, 1, where, 3, MAX_CLOUD);
  lua_pushboolean(lua, topple_polygon_contains(polygon, read_vec_argument(lua, &(int){2}, WHERE_AT(where, "point"))));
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
  ToppleOutline outline = read_rings(tools, 1, where, 1, MAX_CLOUD);
  int first = read_options(lua, 2, where, OPTIONS);
  TopplePose pose = {0};
  ToppleVec scale = {1, 1};
  if (!lua_isnil(lua, first)) pose.position = read_vec(lua, first, WHERE_AT(where, "position"));
  if (!lua_isnil(lua, first + 1)) pose.rotation = read_rotation(lua, first + 1, WHERE_AT(where, "angle"));
  if (!lua_isnil(lua, first + 2)) scale = read_scale(lua, first + 2, WHERE_AT(where, "scale"));
  if (scale.x == 0 || scale.y == 0) fail_expected(lua, WHERE_AT(where, "scale"), "a scale that is not zero", first + 2);
  FOR_ITEMS(point, tools->points[0]) *point = topple_place_point(pose, scale, *point);
  push_outline(lua, outline.points, outline.holes);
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
  ToppleOutline polygon = read_rings(tools, 1, where, 3, TOPPLE_MAX_POLYGON_POINTS);
  check_polygon_call(tools, topple_polygon_decompose(tools->world, polygon, &pieces), where);
  lua_createtable(lua, pieces.face_count, 0);
  for (int i = 0; i < pieces.face_count; i++) {
    push_face(lua, &pieces, i);
    lua_rawseti(lua, -2, i + 1);
  }
  return give_back(tools, 1);
}

static int geometry_stroke(lua_State *lua) {
  const Where *where = WHERE_AT(NULL, "stroke");
  Toolbox *tools = take_toolbox(lua, 2);
  TopplePoints line = read_cloud(tools, 1, where, 1, TOPPLE_MAX_POLYGON_POINTS);
  float width = (float)read_length(lua, 2, WHERE_AT(where, "width"));
  ToppleOutline outline;
  check_polygon_call(tools, topple_polygon_stroke(tools->world, line, width, &outline), where);
  push_outline(lua, outline.points, outline.holes);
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
                                       {"union", geometry_union},
                                       {"subtract", geometry_subtract},
                                       {"intersect", geometry_intersect},
                                       {"stroke", geometry_stroke},
                                       {0}};
  define_kind(lua, &TOOLBOX_KIND, (const luaL_Reg[]){{"__gc", free_toolbox}, {0}}, 0);
  luaL_newlib(lua, functions);
  lua_setfield(lua, -2, "geometry");
}
