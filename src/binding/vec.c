// topple.vec: an immutable vector of two or three doubles.
#include <float.h>
#include <stdio.h>

#include "binding/common.h"

const Kind VEC_KIND = {"vec"};

typedef struct {
  Object object;
  int size;
  double at[3];
} Vector;

static const char *const AXES[] = {"x", "y", "z"};

void push_numbers_as_vec(lua_State *lua, const double *numbers, int size) {
  Vector *vector = new_object(lua, &VEC_KIND, sizeof *vector, 0);
  vector->size = size;
  for (int i = 0; i < size; i++) vector->at[i] = numbers[i];
}

static int push_vector(lua_State *lua, Vector vector) {
  push_numbers_as_vec(lua, vector.at, vector.size);
  return 1;
}

// A size of 0 means that the value is no vector.
static Vector to_vector(lua_State *lua, int index) {
  const Vector *own = as_kind(lua, index, &VEC_KIND);
  if (own) return *own;
  Vector vector = {0};
  if (!lua_istable(lua, index)) return vector;
  index = lua_absindex(lua, index);
  lua_Unsigned length = lua_rawlen(lua, index);
  for (int axis = 0; axis < (length == 2 ? 2 : 3) && length <= 3; axis++) {
    int type = length ? lua_rawgeti(lua, index, axis + 1) : push_raw_field(lua, index, AXES[axis]);
    vector.at[axis] = lua_tonumber(lua, -1);
    lua_pop(lua, 1);
    if (type != LUA_TNUMBER) return type == LUA_TNIL && axis == 2 ? vector : (Vector){0};
    vector.size++;
  }
  return vector;
}

void read_numbers(lua_State *lua, int index, const Where *where, double *numbers, int size) {
  Vector vector = to_vector(lua, index);
  if (vector.size != size)
    fail_expected(lua, where, size == 2 ? "a vector of 2 numbers" : "a vector of 3 numbers", index);
  for (int i = 0; i < size; i++) {
    numbers[i] = vector.at[i];
    if (fabs(numbers[i]) <= FLT_MAX) continue;
    push_vector(lua, vector);
    fail_expected(lua, where, "finite numbers that fit 32-bit floats", -1);
  }
}

void read_numbers_argument(lua_State *lua, int *index, const Where *where, double *numbers, int size) {
  if (lua_type(lua, *index) != LUA_TNUMBER) {
    read_numbers(lua, (*index)++, where, numbers, size);
    return;
  }
  for (int i = 0; i < size; i++) numbers[i] = read_number(lua, (*index)++, where);
}

static Vector self_vector(lua_State *lua) { return *(Vector *)check_kind(lua, 1, &VEC_KIND, WHERE_AT(NULL, "vec")); }

static Vector other_vector(lua_State *lua, int *index, Vector like, const char *method) {
  read_numbers_argument(lua, index, WHERE_AT(NULL, method), like.at, like.size);
  return like;
}

static double dot(Vector a, Vector b) { return a.at[0] * b.at[0] + a.at[1] * b.at[1] + a.at[2] * b.at[2]; }

static Vector combine(Vector a, double a_share, Vector b, double b_share) {
  for (int i = 0; i < a.size; i++) a.at[i] = a.at[i] * a_share + b.at[i] * b_share;
  return a;
}

static int vec_new(lua_State *lua) {
  const Where *where = WHERE_AT(NULL, "vec");
  int size = lua_type(lua, 1) == LUA_TNUMBER ? (lua_isnoneornil(lua, 3) ? 2 : 3) : to_vector(lua, 1).size;
  Vector vector = {.size = size == 3 ? 3 : 2};
  read_numbers_argument(lua, &(int){1}, where, vector.at, vector.size);
  return push_vector(lua, vector);
}

// A number stands for a vector of itself, but only in a product or a quotient.
static int arithmetic(lua_State *lua, char sign) {
  Vector operands[2] = {to_vector(lua, 1), to_vector(lua, 2)};
  int size = operands[0].size ? operands[0].size : operands[1].size;
  for (int side = 0; side < 2; side++) {
    if (lua_type(lua, side + 1) == LUA_TNUMBER && (sign == '*' || sign == '/')) {
      double number = lua_tonumber(lua, side + 1);
      operands[side] = (Vector){.size = size, .at = {number, number, number}};
    }
    if (operands[side].size != size || size < 2)
      fail(lua, NULL, "cannot work out %s %c %s", describe(lua, 1), sign, describe(lua, 2));
  }
  for (int i = 0; i < size; i++) {
    double a = operands[0].at[i], b = operands[1].at[i];
    operands[0].at[i] = sign == '+' ? a + b : sign == '-' ? a - b : sign == '*' ? a * b : a / b;
  }
  return push_vector(lua, operands[0]);
}

static int vec_plus(lua_State *lua) { return arithmetic(lua, '+'); }
static int vec_minus(lua_State *lua) { return arithmetic(lua, '-'); }
static int vec_times(lua_State *lua) { return arithmetic(lua, '*'); }
static int vec_over(lua_State *lua) { return arithmetic(lua, '/'); }
static int vec_negated(lua_State *lua) { return push_vector(lua, combine(self_vector(lua), -1, (Vector){0}, 1)); }

static int vec_equals(lua_State *lua) {
  Vector a = to_vector(lua, 1), b = to_vector(lua, 2);
  lua_pushboolean(lua, a.size == b.size && a.at[0] == b.at[0] && a.at[1] == b.at[1] && a.at[2] == b.at[2]);
  return 1;
}

static int vec_size(lua_State *lua) {
  lua_pushinteger(lua, self_vector(lua).size);
  return 1;
}

static int vec_text(lua_State *lua) {
  Vector v = self_vector(lua);
  char text[96];
  (void)snprintf(text, sizeof text, v.size == 2 ? "vec(%.7g, %.7g)" : "vec(%.7g, %.7g, %.7g)", v.at[0] + 0, v.at[1] + 0,
                 v.at[2] + 0);
  lua_pushstring(lua, text);
  return 1;
}

void name_components(lua_State *lua, const char *const *names, int count) {
  for (int i = 0; i < count; i++) {
    lua_pushinteger(lua, i + 1);
    lua_setfield(lua, -2, names[i]);
  }
}

int index_components(lua_State *lua, const char *kind, const double *numbers, int size) {
  lua_Integer place = 0;
  if (lua_type(lua, 2) == LUA_TNUMBER) {
    place = lua_tointeger(lua, 2);
  } else {
    lua_pushvalue(lua, 2);
    int type = lua_rawget(lua, lua_upvalueindex(1));
    if (type == LUA_TFUNCTION) return 1;
    if (type == LUA_TNIL) fail_unknown(lua, WHERE_AT(NULL, kind), "field", 2, lua_upvalueindex(1), NULL);
    place = lua_tointeger(lua, -1);
  }
  if (place < 1 || place > size) return 0;
  lua_pushnumber(lua, numbers[place - 1]);
  return 1;
}

static int vec_index(lua_State *lua) {
  const Vector *v = check_kind(lua, 1, &VEC_KIND, NULL);
  return index_components(lua, "vec", v->at, v->size);
}

static int vec_assign(lua_State *lua) {
  fail(lua, NULL, "a vec cannot be changed: assign body.x or body.vx, or a whole new vector, instead of its %s",
       describe(lua, 2));
}

static int vec_unpack(lua_State *lua) {
  Vector v = self_vector(lua);
  for (int i = 0; i < v.size; i++) lua_pushnumber(lua, v.at[i]);
  return v.size;
}

static int push_number(lua_State *lua, double number) {
  lua_pushnumber(lua, number);
  return 1;
}

static double length_of(Vector v) { return sqrt(dot(v, v)); }
static int vec_length(lua_State *lua) { return push_number(lua, length_of(self_vector(lua))); }

static int vec_normalized(lua_State *lua) {
  Vector v = self_vector(lua);
  double length = length_of(v);
  for (int i = 0; i < v.size; i++) v.at[i] = length > 0 ? v.at[i] / length : 0;
  return push_vector(lua, v);
}

static int vec_dot(lua_State *lua) {
  Vector v = self_vector(lua);
  return push_number(lua, dot(v, other_vector(lua, &(int){2}, v, "vec:dot")));
}

static int vec_cross(lua_State *lua) {
  Vector v = self_vector(lua), w = other_vector(lua, &(int){2}, v, "vec:cross");
  const double *a = v.at, *b = w.at;
  Vector product = {.size = 3, .at = {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]}};
  return v.size == 2 ? push_number(lua, product.at[2]) : push_vector(lua, product);
}

static int vec_distance(lua_State *lua) {
  Vector v = self_vector(lua);
  return push_number(lua, length_of(combine(v, 1, other_vector(lua, &(int){2}, v, "vec:distance"), -1)));
}

static int vec_lerp(lua_State *lua) {
  int index = 2;
  Vector from = self_vector(lua), to = other_vector(lua, &index, from, "vec:lerp");
  double share = read_number(lua, index, WHERE_AT(NULL, "vec:lerp"));
  return push_vector(lua, combine(from, 1 - share, to, share));
}

static int vec_angle(lua_State *lua) {
  Vector v = self_vector(lua);
  return push_number(lua, formula_apply(TOPPLE_OP_ATAN, v.at[1] + 0, v.at[0] + 0, 0));
}

static int vec_rotated(lua_State *lua) {
  Vector v = self_vector(lua);
  if (v.size == 3 && lua_type(lua, 2) != LUA_TNUMBER) {
    double q[4];
    read_quat(lua, 2, WHERE_AT(NULL, "vec:rotated"), q);
    quat_rotate(q, v.at);
    return push_vector(lua, v);
  }
  double angle = read_number(lua, 2, WHERE_AT(NULL, "vec:rotated")), c = formula_apply(TOPPLE_OP_COS, angle, 0, 0),
         s = formula_apply(TOPPLE_OP_SIN, angle, 0, 0);
  return push_vector(lua,
                     (Vector){.size = v.size, .at = {c * v.at[0] - s * v.at[1], s * v.at[0] + c * v.at[1], v.at[2]}});
}

void open_vec(lua_State *lua) {
  static const luaL_Reg methods[] = {{"unpack", vec_unpack},
                                     {"length", vec_length},
                                     {"normalized", vec_normalized},
                                     {"dot", vec_dot},
                                     {"cross", vec_cross},
                                     {"distance", vec_distance},
                                     {"lerp", vec_lerp},
                                     {"angle", vec_angle},
                                     {"rotated", vec_rotated},
                                     {0}};
  static const luaL_Reg metamethods[] = {{"__add", vec_plus},
                                         {"__sub", vec_minus},
                                         {"__mul", vec_times},
                                         {"__div", vec_over},
                                         {"__unm", vec_negated},
                                         {"__eq", vec_equals},
                                         {"__len", vec_size},
                                         {"__tostring", vec_text},
                                         {"__index", vec_index},
                                         {"__newindex", vec_assign},
                                         {0}};
  luaL_newlib(lua, methods);
  name_components(lua, AXES, 3);
  define_kind(lua, &VEC_KIND, metamethods, 1);
  lua_pushcfunction(lua, vec_new);
  lua_setfield(lua, -2, "vec");
}
