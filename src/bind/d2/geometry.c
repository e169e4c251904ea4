// topple.geometry: the engine's own SAT, sweeps and polygons, with no world.
#include "bind/world/bind.h"

enum { MAX_CLOUD = 1000000 };

#define FARTHEST 1e15F // so that squares fit floats

static const Kind TOOLBOX_KIND = {"toolbox"};
static const char TOOLBOX_KEY = 0;

// A call takes it from the registry and puts it back, so a finaliser that calls in gets another.
typedef struct {
  const Kind *kind;
  lua_State *lua;
  int index; // on the stack
  Memory memory;
  Workshop shop;
  Heap heap;
} Toolbox;

static void toolbox_out_of_memory(void *context) { fail(((Toolbox *)context)->lua, NULL, "not enough memory"); }

static int free_toolbox(lua_State *lua) {
  memory_free_all(&((Toolbox *)check_kind(lua, 1, &TOOLBOX_KIND, NULL))->memory);
  return 0;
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
  tools->shop.memory = &tools->memory;
  tools->heap.units.count = 0;
  memset(tools->heap.free, 0, sizeof tools->heap.free);
  return tools;
}

static int give_back(Toolbox *tools, int results) {
  lua_pushvalue(tools->lua, tools->index);
  lua_rawsetp(tools->lua, LUA_REGISTRYINDEX, &TOOLBOX_KEY);
  return results;
}

static Vec check_near(lua_State *lua, Vec v, const Where *where) {
  if (vec_largest(vec_abs(v)) > FARTHEST) fail(lua, where, "is beyond the coordinate limit of 1e15");
  return v;
}

static Points *read_cloud(Toolbox *tools, int index, const Where *where, int fewest, int most) {
  Points *points = &tools->shop.outline;
  array_resize(&tools->memory, *points, count_points(tools->lua, index, where, fewest, most));
  read_points(tools->lua, index, where, points->at, points->count);
  for (int i = 0; i < points->count; i++) check_near(tools->lua, points->at[i], where);
  return points;
}

static Points *read_polygon(Toolbox *tools, int index, const Where *where) {
  Points *points = read_cloud(tools, index, where, 3, MAX_POLYGON_POINTS);
  const char *fault = outline_check(&tools->shop);
  if (fault) fail(tools->lua, where, "the polygon %s", fault);
  return points;
}

// Returns how far its farthest point is from the origin, which says how exact it is.
static float read_convex(Toolbox *tools, int index, const Where *where, Hull *hull) {
  const Points *points = read_polygon(tools, index, where);
  if (!polygon_is_convex(points->at, points->count))
    fail(tools->lua, where, "the polygon is not convex (see geometry.decompose)");
  *hull = (Hull){0};
  hull_set(&tools->memory, &tools->heap, hull, points->at, points->count, 0);
  return vec_length(hull->center) + hull->outer;
}

static Path path_of_hull(const Hull *hull, Vec delta) {
  return path_straight(hull, (Pose){.rotation = FRAME_IDENTITY.rotation}, vec_all(0), delta);
}

static Gap gap_of_hulls(const Toolbox *tools, const Hull hulls[2]) {
  Convex a = convex_of(&tools->heap, &hulls[0], FRAME_IDENTITY), b = convex_of(&tools->heap, &hulls[1], FRAME_IDENTITY);
  return convex_gap(&a, &b);
}

static int push_nil(lua_State *lua) {
  lua_pushnil(lua);
  return 1;
}

static int geometry_sat(lua_State *lua) {
  Toolbox *tools = take_toolbox(lua, 2);
  Hull hulls[2];
  float size = read_convex(tools, 1, WHERE_AT(NULL, "sat.a"), &hulls[0]);
  size = min_of(size, read_convex(tools, 2, WHERE_AT(NULL, "sat.b"), &hulls[1]));
  Gap gap = gap_of_hulls(tools, hulls);
  if (gap.distance >= -2 * FLT_EPSILON * size) return give_back(tools, push_nil(lua));
  push_vec(lua, gap.normal);
  lua_pushnumber(lua, -gap.distance);
  push_vec(lua, gap.point);
  return give_back(tools, 3);
}

// How much the two overlap as seen along a unit direction.
static float overlap_seen_along(const Toolbox *tools, const Hull hulls[2], Vec direction) {
  Convex a = convex_of(&tools->heap, &hulls[0], FRAME_IDENTITY), b = convex_of(&tools->heap, &hulls[1], FRAME_IDENTITY);
  Vec left = vec_perp(direction), right = vec_neg(left), from = hulls[1].center;
  return min_of(convex_extent(&a, from, left) + convex_extent(&b, from, right),
                convex_extent(&a, from, right) + convex_extent(&b, from, left));
}

static int geometry_sweep(lua_State *lua) {
  Toolbox *tools = take_toolbox(lua, 3);
  Hull hulls[2];
  float size = read_convex(tools, 1, WHERE_AT(NULL, "sweep.a"), &hulls[0]);
  Vec delta = check_near(lua, read_vec(lua, 2, WHERE_AT(NULL, "sweep.delta")), WHERE_AT(NULL, "sweep.delta"));
  size = max_of(size, read_convex(tools, 3, WHERE_AT(NULL, "sweep.b"), &hulls[1]));
  float noise = 4 * FLT_EPSILON * size;
  Path a = path_of_hull(&hulls[0], delta), b = path_of_hull(&hulls[1], vec_all(0));
  Sweep meeting = {.tolerance = noise, .gap = gap_of_hulls(tools, hulls)};
  if (!sweep_paths(&tools->heap, &a, &b, &meeting)) return give_back(tools, push_nil(lua));
  // Shapes that touch and slide or part have not met, and nor have corners that only brush.
  bool closes = vec_dot(delta, meeting.gap.normal) > 1e-5F * vec_length(delta) &&
                overlap_seen_along(tools, hulls, vec_unit(delta)) > noise;
  if (!closes && meeting.gap.distance >= -noise) return give_back(tools, push_nil(lua));
  lua_pushnumber(lua, meeting.time);
  push_vec(lua, meeting.gap.normal);
  push_vec(lua, meeting.gap.point);
  return give_back(tools, 3);
}

static int geometry_project(lua_State *lua) {
  const Where *where = WHERE_AT(NULL, "project");
  Toolbox *tools = take_toolbox(lua, 3);
  const Points *points = read_cloud(tools, 1, where, 1, MAX_CLOUD);
  double axis[DIM], low = INFINITY, high = -INFINITY;
  read_numbers_argument(lua, &(int){2}, WHERE_AT(where, "axis"), axis, DIM);
  for (int i = 0; i < points->count; i++) {
    double along = points->at[i].x * axis[0] + points->at[i].y * axis[1];
    low = along < low ? along : low;
    high = along > high ? along : high;
  }
  lua_pushnumber(lua, low);
  lua_pushnumber(lua, high);
  return give_back(tools, 2);
}

static int geometry_center(lua_State *lua) {
  Toolbox *tools = take_toolbox(lua, 1);
  const Points *points = read_polygon(tools, 1, WHERE_AT(NULL, "center"));
  push_vec(lua, polygon_solid(points->at, points->count, 0).center);
  return give_back(tools, 1);
}

static int geometry_area(lua_State *lua) {
  Toolbox *tools = take_toolbox(lua, 1);
  const Points *points = read_polygon(tools, 1, WHERE_AT(NULL, "area"));
  lua_pushnumber(lua, polygon_area(points->at, points->count));
  return give_back(tools, 1);
}

static int geometry_bounds(lua_State *lua) {
  Toolbox *tools = take_toolbox(lua, 1);
  const Points *points = read_cloud(tools, 1, WHERE_AT(NULL, "bounds"), 1, MAX_CLOUD);
  Box bounds = polygon_bounds(points->at, points->count);
  push_vec(lua, bounds.min);
  push_vec(lua, bounds.max);
  return give_back(tools, 2);
}

static int geometry_contains(lua_State *lua) {
  const Where *where = WHERE_AT(NULL, "contains");
  Toolbox *tools = take_toolbox(lua, 3);
  const Points *points = read_cloud(tools, 1, where, 3, MAX_CLOUD);
  lua_pushboolean(
      lua, polygon_contains(points->at, points->count, read_vec_argument(lua, &(int){2}, WHERE_AT(where, "point"))));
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
  double sides = read_number_in(lua, 1, WHERE_AT(where, "n"), 3, MAX_POLYGON_POINTS),
         radius = read_length(lua, 2, WHERE_AT(where, "radius"));
  if (sides != floor(sides)) fail_expected(lua, WHERE_AT(where, "n"), "a whole number", 1);
  lua_createtable(lua, (int)sides, 0);
  for (int i = 0; i < (int)sides; i++)
    append_point(lua, radius * formula_apply(OP_COS, 2 * PI * i / sides, 0, 0),
                 radius * formula_apply(OP_SIN, 2 * PI * i / sides, 0, 0));
  return 1;
}

static int geometry_transform(lua_State *lua) {
  static const char *const OPTIONS[] = {"position", "angle", "scale", NULL};
  const Where *where = WHERE_AT(NULL, "transform");
  Toolbox *tools = take_toolbox(lua, 2);
  Points *points = read_cloud(tools, 1, where, 1, MAX_CLOUD);
  int first = read_options(lua, 2, where, OPTIONS);
  Placement placement = part_def_default().local;
  if (!lua_isnil(lua, first)) placement.position = read_vec(lua, first, WHERE_AT(where, "position"));
  if (!lua_isnil(lua, first + 1)) placement.angle = read_angle(lua, first + 1, WHERE_AT(where, "angle"));
  if (!lua_isnil(lua, first + 2))
    read_scale_value(&(Self){.lua = lua}, NULL, first + 2, WHERE_AT(where, "scale"), &placement.scale);
  for (int i = 0; i < points->count; i++) points->at[i] = placement_apply(&placement, points->at[i]);
  push_points(lua, points->at, points->count);
  return give_back(tools, 1);
}

static int geometry_hull(lua_State *lua) {
  const Where *where = WHERE_AT(NULL, "hull");
  Toolbox *tools = take_toolbox(lua, 1);
  Points *points = read_cloud(tools, 1, where, 3, MAX_CLOUD);
  outline_wrap(&tools->shop);
  if (points->count < 3) fail(lua, where, "the points are all in line, and have no hull");
  push_points(lua, points->at, points->count);
  return give_back(tools, 1);
}

static int geometry_decompose(lua_State *lua) {
  Toolbox *tools = take_toolbox(lua, 1);
  read_polygon(tools, 1, WHERE_AT(NULL, "decompose"));
  outline_decompose(&tools->shop);
  const Pieces *pieces = &tools->shop.pieces;
  lua_createtable(lua, pieces->ends.count, 0);
  for (int i = 0, start = 0; i < pieces->ends.count; start = pieces->ends.at[i++]) {
    push_points(lua, pieces->points.at + start, pieces->ends.at[i] - start);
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
