// topple.math, and the columns of a field. Arithmetic on a column computes nothing: it writes a term,
// and the engine runs the whole formula afterwards, a few bodies at a time, in SIMD lanes.
#include "binding/common.h"

// Columns are handed out in rotation, so one that is kept past its call is seen to be stale.
enum { STOCK_SIZE = 256 };

static const Kind COLUMN_KIND = {"column"};

typedef struct {
  Object object;
  Tape *tape;
  uint64_t call;
  int32_t term;
} Column;

static Column *add_to_stock(lua_State *lua, Tape *tape, int stock, lua_Integer place) {
  Column *column = new_object(lua, &COLUMN_KIND, sizeof *column, 1);
  column->tape = tape;
  lua_pushvalue(lua, stock);
  lua_setiuservalue(lua, -2, 1);
  lua_pushvalue(lua, -1);
  lua_rawseti(lua, stock, place);
  return column;
}

void push_column_stock(lua_State *lua, Tape *tape, int keeper) {
  lua_createtable(lua, STOCK_SIZE, 1);
  int stock = lua_gettop(lua);
  lua_pushvalue(lua, keeper);
  lua_setfield(lua, stock, "keeper");
  for (int place = 1; place <= STOCK_SIZE; place++) {
    add_to_stock(lua, tape, stock, place);
    lua_pop(lua, 1);
  }
}

void tape_begin(Tape *tape) {
  tape->terms.count = 0;
  tape->call = ++tape->calls;
}

static int32_t write_term(lua_State *lua, Tape *tape, ToppleTerm term) {
  if (tape->terms.count == TOPPLE_MAX_TERMS)
    fail(lua, NULL, "a field may do at most %d operations on columns", (int)TOPPLE_MAX_TERMS);
  *tape->caller = lua;
  array_push(tape->memory, tape->terms, term);
  return tape->terms.count - 1;
}

static void push_column(lua_State *lua, Tape *tape, int stock, int32_t term) {
  lua_Integer size = (lua_Integer)lua_rawlen(lua, stock);
  tape->next_column = tape->next_column % size + 1;
  lua_rawgeti(lua, stock, tape->next_column);
  Column *column = lua_touserdata(lua, -1);
  if (column->call == tape->call) {
    lua_pop(lua, 1);
    tape->next_column--;
    column = add_to_stock(lua, tape, stock, size + 1);
  }
  column->call = tape->call;
  column->term = term;
}

void push_input_column(lua_State *lua, Tape *tape, int stock, int input) {
  if (!tape->call) fail(lua, NULL, "a field's columns can be read only inside its function");
  int32_t term = 0;
  while (term < tape->terms.count &&
         (tape->terms.at[term].op != TOPPLE_OP_INPUT || tape->terms.at[term].operands[0] != input))
    term++;
  if (term == tape->terms.count) write_term(lua, tape, (ToppleTerm){TOPPLE_OP_INPUT, {input}, 0});
  push_column(lua, tape, stock, term);
}

int32_t read_term(lua_State *lua, Tape *tape, int index, const Where *where) {
  const Column *column = as_kind(lua, index, &COLUMN_KIND);
  if (column && (column->tape != tape || !tape->call || column->call != tape->call))
    fail(lua, where, "a column was kept past the call of its field");
  if (column) return column->term;
  if (lua_type(lua, index) != LUA_TNUMBER) fail_expected(lua, where, "a number or a column", index);
  if (!tape->call) fail(lua, where, "a column was kept past the call of its field");
  return write_term(lua, tape, (ToppleTerm){TOPPLE_OP_CONSTANT, {0}, lua_tonumber(lua, index)});
}

typedef struct {
  const char *name;
  ToppleOp op;
  int operands;
} Operation;

static int operate_once(lua_State *lua, const Operation *operation, ToppleOp op, int first, int operands) {
  const Where *where = WHERE_AT(NULL, operation->name);
  double numbers[3] = {0};
  for (int i = 0; i < operands; i++) {
    const Column *column = as_kind(lua, first + i, &COLUMN_KIND);
    if (!column) {
      if (lua_type(lua, first + i) != LUA_TNUMBER) fail_expected(lua, where, "a number or a column", first + i);
      numbers[i] = lua_tonumber(lua, first + i);
      continue;
    }
    ToppleTerm term = {.op = op};
    for (int k = 0; k < operands; k++) term.operands[k] = read_term(lua, column->tape, first + k, where);
    lua_getiuservalue(lua, first + i, 1);
    push_column(lua, column->tape, lua_gettop(lua), write_term(lua, column->tape, term));
    lua_remove(lua, -2);
    return 1;
  }
  lua_pushnumber(lua, formula_apply(op, numbers[0], numbers[1], numbers[2]));
  return 1;
}

static int operate(lua_State *lua) {
  const Operation *operation = lua_touserdata(lua, lua_upvalueindex(1));
  ToppleOp op = operation->op;
  if (op == TOPPLE_OP_ATAN && lua_isnoneornil(lua, 2)) {
    lua_settop(lua, 1);
    lua_pushinteger(lua, 1);
  }
  if (op == TOPPLE_OP_SELECT && lua_isboolean(lua, 1)) {
    lua_pushinteger(lua, lua_toboolean(lua, 1));
    lua_replace(lua, 1);
  }
  if (op == TOPPLE_OP_LOG && !lua_isnoneornil(lua, 2)) {
    operate_once(lua, operation, op, 1, 1);
    operate_once(lua, operation, op, 2, 1);
    return operate_once(lua, operation, TOPPLE_OP_DIVIDE, lua_gettop(lua) - 1, 2);
  }
  for (int top = lua_gettop(lua); (op == TOPPLE_OP_MIN || op == TOPPLE_OP_MAX) && top > 2; top--) {
    operate_once(lua, operation, op, top - 1, 2);
    lua_replace(lua, top - 1);
    lua_settop(lua, top - 1);
  }
  return operate_once(lua, operation, op, 1, operation->operands);
}

static int refuse_comparison(lua_State *lua) {
  fail(lua, NULL, "a column holds a number for each body, so it has no one order: use topple.math's less and select");
}

static int column_text(lua_State *lua) {
  lua_pushliteral(lua, "column");
  return 1;
}

static void set_operations(lua_State *lua, const Operation *operations, int count) {
  for (int i = 0; i < count; i++) {
    lua_pushlightuserdata(lua, (void *)&operations[i]);
    lua_pushcclosure(lua, operate, 1);
    lua_setfield(lua, -2, operations[i].name);
  }
}

void open_math(lua_State *lua) {
  static const Operation operators[] = {{"__add", TOPPLE_OP_ADD, 2},      {"__sub", TOPPLE_OP_SUBTRACT, 2},
                                        {"__mul", TOPPLE_OP_MULTIPLY, 2}, {"__div", TOPPLE_OP_DIVIDE, 2},
                                        {"__pow", TOPPLE_OP_POW, 2},      {"__unm", TOPPLE_OP_NEGATE, 1}};
  static const Operation functions[] = {
      {"sqrt", TOPPLE_OP_SQRT, 1},    {"abs", TOPPLE_OP_ABS, 1}, {"min", TOPPLE_OP_MIN, 2}, {"max", TOPPLE_OP_MAX, 2},
      {"clamp", TOPPLE_OP_CLAMP, 3},  {"sin", TOPPLE_OP_SIN, 1}, {"cos", TOPPLE_OP_COS, 1}, {"atan", TOPPLE_OP_ATAN, 2},
      {"exp", TOPPLE_OP_EXP, 1},      {"log", TOPPLE_OP_LOG, 1}, {"pow", TOPPLE_OP_POW, 2}, {"less", TOPPLE_OP_LESS, 2},
      {"select", TOPPLE_OP_SELECT, 3}};
  static const luaL_Reg metamethods[] = {
      {"__lt", refuse_comparison}, {"__le", refuse_comparison}, {"__tostring", column_text}, {0}};
  define_kind(lua, &COLUMN_KIND, metamethods, 0);
  lua_rawgetp(lua, LUA_REGISTRYINDEX, &COLUMN_KIND);
  set_operations(lua, operators, COUNT_OF(operators));
  lua_pop(lua, 1);
  lua_createtable(lua, 0, COUNT_OF(functions));
  set_operations(lua, functions, COUNT_OF(functions));
  lua_setfield(lua, -2, "math");
}
