// topple.quat: an immutable rotation in space, as a unit quaternion of doubles.
#include <float.h>
#include <stdio.h>

#include "base/scalar.h"
#include "binding/common.h"

const Kind QUAT_KIND = {"quat"};

// A quaternion of 32-bit floats is this near to unit length, and must keep its bits to be saved and loaded.
#define UNIT_TOLERANCE 2e-6

typedef struct {
  Object object;
  double at[4];
} Quaternion;

static const char *const COMPONENTS[] = {"x", "y", "z", "w"};

void push_numbers_as_quat(lua_State *lua, const double numbers[4]) {
  Quaternion *quaternion = new_object(lua, &QUAT_KIND, sizeof *quaternion, 0);
  for (int i = 0; i < 4; i++) quaternion->at[i] = numbers[i] + 0;
}

static double dot_of(const double *a, const double *b, int size) {
  double sum = 0;
  for (int i = 0; i < size; i++) sum += a[i] * b[i];
  return sum;
}

// Returns false for zero. Dividing by the largest first keeps tiny numbers from vanishing when squared.
static bool normalize(double *numbers, int size) {
  double largest = 0;
  for (int i = 0; i < size; i++) largest = fmax(largest, fabs(numbers[i]));
  if (largest == 0) return false;
  for (int i = 0; i < size; i++) numbers[i] /= largest;
  double length = sqrt(dot_of(numbers, numbers, size));
  for (int i = 0; i < size; i++) numbers[i] /= length;
  return true;
}

static void make_unit(lua_State *lua, const Where *where, double q[4]) {
  if (fabs(dot_of(q, q, 4) - 1) > UNIT_TOLERANCE && !normalize(q, 4))
    fail(lua, where, "expected a quaternion that is not zero, got {0, 0, 0, 0}");
}

void read_quat(lua_State *lua, int index, const Where *where, double q[4]) {
  static const char EXPECTED[] = "a quaternion, such as topple.quat(axis, angle) or {x, y, z, w}";
  const Quaternion *own = as_kind(lua, index, &QUAT_KIND);
  if (own) {
    memcpy(q, own->at, sizeof own->at);
    return;
  }
  index = lua_absindex(lua, index);
  lua_Unsigned length = lua_istable(lua, index) ? lua_rawlen(lua, index) : 1;
  if (length != 0 && length != 4) fail_expected(lua, where, EXPECTED, index);
  for (int i = 0; i < 4; i++) {
    int type = length ? lua_rawgeti(lua, index, i + 1) : push_raw_field(lua, index, COMPONENTS[i]);
    if (type != LUA_TNUMBER) fail_expected(lua, where, EXPECTED, index);
    q[i] = read_number(lua, -1, where);
    lua_pop(lua, 1);
  }
  make_unit(lua, where, q);
}

static int push_quat(lua_State *lua, const double q[4]) {
  push_numbers_as_quat(lua, q);
  return 1;
}

static const double *self_quat(lua_State *lua) {
  return ((Quaternion *)check_kind(lua, 1, &QUAT_KIND, WHERE_AT(NULL, "quat")))->at;
}

static int quat_new(lua_State *lua) {
  lua_remove(lua, 1); // the table that was called
  const Where *where = WHERE_AT(NULL, "quat");
  double q[4] = {0, 0, 0, 1};
  if (lua_type(lua, 1) == LUA_TNUMBER) {
    for (int i = 0; i < 4; i++) q[i] = read_number(lua, i + 1, WHERE_AT(where, COMPONENTS[i]));
    make_unit(lua, where, q);
  } else if (!lua_isnoneornil(lua, 2)) {
    read_numbers(lua, 1, WHERE_AT(where, "axis"), q, 3);
    double half = read_number(lua, 2, WHERE_AT(where, "angle")) / 2;
    if (!normalize(q, 3)) fail_expected(lua, WHERE_AT(where, "axis"), "an axis that is not zero", 1);
    for (int i = 0; i < 3; i++) q[i] *= formula_apply(TOPPLE_OP_SIN, half, 0, 0);
    q[3] = formula_apply(TOPPLE_OP_COS, half, 0, 0);
    if (!(fabs(dot_of(q, q, 4) - 1) <= UNIT_TOLERANCE))
      fail_expected(lua, WHERE_AT(where, "angle"), "an angle small enough to have a sine", 2);
  } else if (!lua_isnoneornil(lua, 1)) {
    read_quat(lua, 1, where, q);
  }
  return push_quat(lua, q);
}

static void multiply(const double a[4], const double b[4], double product[4]) {
  for (int i = 0; i < 3; i++) {
    int j = (i + 1) % 3, k = (i + 2) % 3;
    product[i] = a[3] * b[i] + a[i] * b[3] + (a[j] * b[k] - a[k] * b[j]);
  }
  product[3] = a[3] * b[3] - dot_of(a, b, 3);
}

void quat_rotate(const double q[4], double v[3]) {
  double half[4], whole[4], size = dot_of(q, q, 4);
  multiply(q, (double[]){v[0], v[1], v[2], 0}, half);
  multiply(half, (double[]){-q[0], -q[1], -q[2], q[3]}, whole);
  for (int i = 0; i < 3; i++) v[i] = whole[i] / size;
}

static int quat_times(lua_State *lua) {
  const Quaternion *a = as_kind(lua, 1, &QUAT_KIND), *b = as_kind(lua, 2, &QUAT_KIND);
  if (!a || (!b && !lua_istable(lua, 2) && !as_kind(lua, 2, &VEC_KIND)))
    fail(lua, NULL, "cannot work out %s * %s", describe(lua, 1), describe(lua, 2));
  double result[4];
  if (b) {
    multiply(a->at, b->at, result);
    if (fabs(dot_of(result, result, 4) - 1) > 1e-12) normalize(result, 4);
    return push_quat(lua, result);
  }
  read_numbers(lua, 2, WHERE_AT(NULL, "quat * vec"), result, 3);
  quat_rotate(a->at, result);
  push_numbers_as_vec(lua, result, 3);
  return 1;
}

static int quat_inverse(lua_State *lua) {
  const double *q = self_quat(lua);
  return push_quat(lua, (double[]){-q[0], -q[1], -q[2], q[3]});
}

// The shorter way round, so the angle is from 0 to pi.
static int quat_axis_angle(lua_State *lua) {
  const double *q = self_quat(lua);
  double sign = q[3] < 0 ? -1 : 1, axis[3] = {sign * q[0] + 0, sign * q[1] + 0, sign * q[2] + 0};
  if (!normalize(axis, 3)) axis[0] = 1;
  push_numbers_as_vec(lua, axis, 3);
  lua_pushnumber(lua, 2 * formula_apply(TOPPLE_OP_ATAN, sqrt(dot_of(q, q, 3)), fabs(q[3]), 0));
  return 2;
}

static int quat_slerp(lua_State *lua) {
  const Where *where = WHERE_AT(NULL, "quat:slerp");
  const double *from = self_quat(lua);
  double to[4], turn[4], result[4];
  read_quat(lua, 2, where, to);
  double share = read_number_in(lua, 3, where, -1e6, 1e6);
  multiply((double[]){-from[0], -from[1], -from[2], from[3]}, to, turn);
  double half =
      formula_apply(TOPPLE_OP_ATAN, sqrt(dot_of(turn, turn, 3)), fabs(turn[3]), 0) * (turn[3] < 0 ? -share : share);
  normalize(turn, 3);
  for (int i = 0; i < 3; i++) turn[i] *= formula_apply(TOPPLE_OP_SIN, half, 0, 0);
  turn[3] = formula_apply(TOPPLE_OP_COS, half, 0, 0);
  multiply(from, turn, result);
  return push_quat(lua, result);
}

static void cross_of(const double a[3], const double b[3], double product[3]) {
  for (int i = 0; i < 3; i++) product[i] = a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3];
}

static void read_direction(lua_State *lua, int index, const Where *where, double unit[3]) {
  read_numbers(lua, index, where, unit, 3);
  if (!normalize(unit, 3)) fail_expected(lua, where, "a direction that is not zero", index);
}

// The least turn from one unit vector to another. 1 + u . v is found from their sum, which keeps its digits when they
// are nearly opposite.
static void turn_between(const double u[3], const double v[3], double q[4]) {
  double sum[3] = {u[0] + v[0], u[1] + v[1], u[2] + v[2]};
  q[3] = dot_of(sum, sum, 3) / 2;
  if (q[3] > 1e-18) cross_of(u, sum, q);
  else if (fabs(u[1]) < 0.9) memcpy(q, (double[]){-u[1] * u[0], 1 - u[1] * u[1], -u[1] * u[2], 0}, 4 * sizeof *q);
  else memcpy(q, (double[]){1 - u[0] * u[0], -u[0] * u[1], -u[0] * u[2], 0}, 4 * sizeof *q);
  normalize(q, 4);
}

static int quat_between(lua_State *lua) {
  const Where *where = WHERE_AT(NULL, "quat.between");
  double u[3], v[3], q[4];
  read_direction(lua, 1, WHERE_AT(where, "from"), u);
  read_direction(lua, 2, WHERE_AT(where, "to"), v);
  turn_between(u, v, q);
  return push_quat(lua, q);
}

// Follows a rotation with a turn about one of its own axes.
static void turn_about_own_axis(double q[4], int axis, double angle) {
  double turn[4] = {0, 0, 0, formula_apply(TOPPLE_OP_COS, angle / 2, 0, 0)}, before[4] = {q[0], q[1], q[2], q[3]};
  turn[axis] = formula_apply(TOPPLE_OP_SIN, angle / 2, 0, 0);
  multiply(before, turn, q);
}

// Points +z along the direction, and then rolls +y as near to `up` as it can come.
static int quat_look(lua_State *lua) {
  const Where *where = WHERE_AT(NULL, "quat.look");
  double direction[3], up[3] = {0, 1, 0}, q[4];
  read_direction(lua, 1, WHERE_AT(where, "direction"), direction);
  if (!lua_isnoneornil(lua, 2)) read_direction(lua, 2, WHERE_AT(where, "up"), up);
  turn_between((double[]){0, 0, 1}, direction, q);
  quat_rotate((double[]){-q[0], -q[1], -q[2], q[3]}, up);
  if (dot_of(up, up, 2) > 1e-24) turn_about_own_axis(q, 2, formula_apply(TOPPLE_OP_ATAN, -up[0], up[1], 0));
  return push_quat(lua, q);
}

static int quat_from_euler(lua_State *lua) {
  static const char *const NAMES[] = {"yaw", "pitch", "roll"};
  static const int AXES[] = {1, 0, 2};
  const Where *where = WHERE_AT(NULL, "quat.euler");
  double q[4] = {0, 0, 0, 1};
  for (int i = 0; i < 3; i++) {
    if (i == 0 || !lua_isnoneornil(lua, i + 1))
      turn_about_own_axis(q, AXES[i], read_number_in(lua, i + 1, WHERE_AT(where, NAMES[i]), -1e9, 1e9));
  }
  return push_quat(lua, q);
}

static double within_half_turn(double angle) { return angle + (angle > PI ? -2 * PI : angle < -PI ? 2 * PI : 0); }

// Two pairs of sums of its components have half of yaw - roll and half of yaw + roll as their angles, and their lengths
// give the pitch. That loses no digits near the poles, where one pair vanishes and the roll is taken as 0.
static int quat_euler(lua_State *lua) {
  const double *q = self_quat(lua);
  double less[2] = {q[1] - q[2], q[3] + q[0]}, more[2] = {q[1] + q[2], q[3] - q[0]};
  double rise = sqrt(dot_of(less, less, 2)), fall = sqrt(dot_of(more, more, 2));
  double difference = formula_apply(TOPPLE_OP_ATAN, less[0], less[1], 0);
  double sum = fall < 1e-9 ? difference : formula_apply(TOPPLE_OP_ATAN, more[0], more[1], 0);
  if (rise < 1e-9) difference = sum;
  lua_pushnumber(lua, within_half_turn(sum + difference));
  lua_pushnumber(lua, 2 * formula_apply(TOPPLE_OP_ATAN, rise - fall, rise + fall, 0));
  lua_pushnumber(lua, within_half_turn(sum - difference));
  return 3;
}

static int quat_unpack(lua_State *lua) {
  const double *q = self_quat(lua);
  for (int i = 0; i < 4; i++) lua_pushnumber(lua, q[i]);
  return 4;
}

static int quat_equals(lua_State *lua) {
  const Quaternion *a = as_kind(lua, 1, &QUAT_KIND), *b = as_kind(lua, 2, &QUAT_KIND);
  bool is_equal = a && b;
  for (int i = 0; is_equal && i < 4; i++) is_equal = a->at[i] == b->at[i];
  lua_pushboolean(lua, is_equal);
  return 1;
}

static int quat_size(lua_State *lua) {
  lua_pushinteger(lua, 4);
  return 1;
}

static int quat_text(lua_State *lua) {
  const double *q = self_quat(lua);
  char text[96];
  (void)snprintf(text, sizeof text, "quat(%.7g, %.7g, %.7g, %.7g)", q[0], q[1], q[2], q[3]);
  lua_pushstring(lua, text);
  return 1;
}

static int quat_index(lua_State *lua) { return index_components(lua, "quat", self_quat(lua), 4); }

static int quat_assign(lua_State *lua) {
  fail(lua, NULL, "a quat cannot be changed: assign a whole new rotation instead of its %s", describe(lua, 2));
}

void open_quat(lua_State *lua) {
  static const luaL_Reg methods[] = {{"inverse", quat_inverse}, {"axis_angle", quat_axis_angle}, {"slerp", quat_slerp},
                                     {"euler", quat_euler},     {"unpack", quat_unpack},         {0}};
  static const luaL_Reg makers[] = {{"between", quat_between}, {"look", quat_look}, {"euler", quat_from_euler}, {0}};
  static const luaL_Reg metamethods[] = {{"__mul", quat_times},
                                         {"__eq", quat_equals},
                                         {"__len", quat_size},
                                         {"__tostring", quat_text},
                                         {"__index", quat_index},
                                         {"__newindex", quat_assign},
                                         {0}};
  luaL_newlib(lua, methods);
  name_components(lua, COMPONENTS, 4);
  define_kind(lua, &QUAT_KIND, metamethods, 1);
  luaL_newlib(lua, makers);
  lua_createtable(lua, 0, 1);
  lua_pushcfunction(lua, quat_new);
  lua_setfield(lua, -2, "__call");
  lua_setmetatable(lua, -2);
  lua_setfield(lua, -2, "quat");
}
