// The part of the binding that knows no dimension: errors, arguments, vectors, colours and columns.
#pragma once

#include "base/formula.h"
#include "compat/lua_api.h"

// args.c

// The way to a value, for error messages: `body.parts[2].circle`.
typedef struct Where {
  const struct Where *outer;
  const char *name; // or NULL, for an index
  lua_Integer index;
} Where;

#define WHERE_AT(outer, name) (&(Where){outer, name, 0})
#define WHERE_INDEX(outer, index) (&(Where){outer, NULL, index})

_Noreturn void fail(lua_State *lua, const Where *where, const char *format, ...);
_Noreturn void fail_expected(lua_State *lua, const Where *where, const char *expected, int index);
// The key at `index` is none of the string keys of the table at `names`.
_Noreturn void fail_unknown(lua_State *lua, const Where *where, const char *kind, int index, int names,
                            const char *advice);
// Pushes and returns a short account of a value.
const char *describe(lua_State *lua, int index);
// Pushes the string key of the table at `names` that is nearest to `word`, or nil.
void push_nearest(lua_State *lua, const char *word, int names);

// Where a handle comes among the keys of a table. The first number that differs decides.
typedef struct {
  uint64_t numbers[3];
} HandleRank;

typedef struct {
  const char *name;
  int dimensions;                         // 0 for one that serves both
  HandleRank (*rank)(const void *object); // NULL unless it is a handle
} Kind;

// Each of our userdata begins with this.
typedef struct {
  USERDATA_PREFIX
  const Kind *kind;
} Object;

static inline void *as_kind(lua_State *lua, int index, const Kind *kind) {
  Object *object = lua_touserdata(lua, index);
  return object && lua_rawlen(lua, index) >= sizeof *object && object->kind == kind ? object : NULL;
}

// NULL for a value that is not ours.
const Kind *kind_of(lua_State *lua, int index);
// Fails if the value is of that kind, but in the other dimension.
void refuse_other_dimension(lua_State *lua, int index, const Kind *kind, const Where *where);
_Noreturn void fail_kind(lua_State *lua, int index, const Kind *kind, const Where *where);

static inline void *check_kind(lua_State *lua, int index, const Kind *kind, const Where *where) {
  void *object = as_kind(lua, index, kind);
  if (!object) fail_kind(lua, index, kind, where);
  return object;
}

// Zeroed, apart from its kind, and with that kind's metatable.
void *new_object(lua_State *lua, const Kind *kind, size_t size, int user_values);
// Makes a kind's metatable. The functions share the `upvalues` values on the stack, which it pops.
void define_kind(lua_State *lua, const Kind *kind, const luaL_Reg *metamethods, int upvalues);

// `mode` is its __mode.
void push_weak_table(lua_State *lua, const char *mode);

// These read tables raw and allocate only to fail, so no Lua code runs while they do.
double read_number(lua_State *lua, int index, const Where *where);
double read_number_in(lua_State *lua, int index, const Where *where, double low, double high);
bool read_boolean(lua_State *lua, int index, const Where *where);
void read_table(lua_State *lua, int index, const Where *where);
// Pushes a table's field, and returns its type.
int push_raw_field(lua_State *lua, int table, const char *name);
// The length of a table that has no other keys.
lua_Integer read_list(lua_State *lua, int index, const Where *where, const char *expected);
// The index of a string among `names`, which end with NULL.
int read_choice(lua_State *lua, int index, const Where *where, const char *kind, const char *const *names);
// Pushes the value of each of `names` in an optional table, or nil, and returns the first's index.
int read_options(lua_State *lua, int index, const Where *where, const char *const *names);
// The same for a table that may also give them by position.
int spread_tuple(lua_State *lua, int index, const Where *where, const char *const *names);

// vec.c

extern const Kind VEC_KIND;

void open_vec(lua_State *lua);
void push_numbers_as_vec(lua_State *lua, const double *numbers, int size);
void read_numbers(lua_State *lua, int index, const Where *where, double *numbers, int size);
// A vector, or bare numbers. Moves `index` past them.
void read_numbers_argument(lua_State *lua, int *index, const Where *where, double *numbers, int size);

// For a kind with numbered and named components: the first fills the table of methods on top of the stack,
// and the second is the __index whose upvalue that is.
void name_components(lua_State *lua, const char *const *names, int count);
int index_components(lua_State *lua, const char *kind, const double *numbers, int size);

// quat.c: a quaternion is x, y, z, w.

extern const Kind QUAT_KIND;

void open_quat(lua_State *lua);
void push_numbers_as_quat(lua_State *lua, const double numbers[4]);
// Gives one of unit length.
void read_quat(lua_State *lua, int index, const Where *where, double q[4]);
void quat_rotate(const double q[4], double v[3]);

// color.c

void read_color(lua_State *lua, int index, const Where *where, float rgba[4]);

// column.c: a column is a term of the formula that a field's function is writing.

typedef struct {
  Memory *memory;
  ARRAY(ToppleTerm) terms;
  lua_State **caller; // for the memory's failure
  uint64_t call;      // which call of a field this is, or 0 between calls
  uint64_t calls;
  lua_Integer next_column;
} Tape;

void open_math(lua_State *lua);
// Pushes a stock of columns, which keeps the value at `keeper` alive. A step then allocates none.
void push_column_stock(lua_State *lua, Tape *tape, int keeper);
void tape_begin(Tape *tape);
// The stock is at `stock`.
void push_input_column(lua_State *lua, Tape *tape, int stock, int input);
// The term for the column or the number at `index`.
int32_t read_term(lua_State *lua, Tape *tape, int index, const Where *where);

// keys.c

int sorted_keys(lua_State *lua);
int ordered_pairs(lua_State *lua);

// integers.c

int checksum(lua_State *lua);
int pack_integer(lua_State *lua);
int unpack_integer(lua_State *lua);

// module.c

// Counts up with each call, over both dimensions.
uint64_t next_world_number(void);
// The thread pool that the worlds of one Lua state share.
const ToppleJobSystem *shared_jobs(lua_State *lua);
// Pushes the table of what each dimension offers to the module's own code, by the number of dimensions.
void push_insides(lua_State *lua);
// Fails unless the value at index 1 is an open world.
typedef void WorldCheck(lua_State *lua, const Where *where);

// Pushes the module. Worlds get `more_methods` too, whose upvalue is a userdata that holds a pointer to a WorldCheck.
void open_binding(lua_State *lua, const luaL_Reg *more_methods);

// Each of these adds its functions to the module, which is on top of the stack.
void topple2_open(lua_State *lua, const luaL_Reg *more_methods);
void topple3_open(lua_State *lua, const luaL_Reg *more_methods);
void open_geometry(lua_State *lua);
