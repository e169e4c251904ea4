// Vectors, points, blobs and layers, on their way between Lua and the engine.
#include "bind/world/bind.h"

Vec vec_of_numbers(const double *numbers) {
  Vec v;
  for (int axis = 0; axis < DIM; axis++) v.raw[axis] = (float)numbers[axis];
  return v;
}

void push_vec(lua_State *lua, Vec v) {
  double numbers[DIM];
  for (int axis = 0; axis < DIM; axis++) numbers[axis] = v.raw[axis] + 0;
  push_numbers_as_vec(lua, numbers, DIM);
}

Vec read_vec(lua_State *lua, int index, const Where *where) {
  double numbers[DIM];
  read_numbers(lua, index, where, numbers, DIM);
  return vec_of_numbers(numbers);
}

Vec read_vec_argument(lua_State *lua, int *index, const Where *where) {
  double numbers[DIM];
  read_numbers_argument(lua, index, where, numbers, DIM);
  return vec_of_numbers(numbers);
}

Vec check_point(const Self *self, Vec point, const Where *where) {
  float limit = metres(self->world, (float)MAX_COORDINATE);
  if (vec_largest(vec_abs(point)) <= (self->owner->is_loading ? 4 * limit : limit)) return point;
  push_vec(self->lua, point);
  fail(self->lua, where, "%s is beyond the coordinate limit of 1e6 metres", describe(self->lua, -1));
}

Vec read_point_argument(const Self *self, int *index, const Where *where) {
  return check_point(self, read_vec_argument(self->lua, index, where), where);
}

bool is_flat_list(lua_State *lua, int index) {
  bool is_flat = lua_rawgeti(lua, index, 1) == LUA_TNUMBER;
  lua_pop(lua, 1);
  return is_flat;
}

int count_points(lua_State *lua, int index, const Where *where, int fewest, int most) {
  lua_Integer count = read_list(lua, index, where, "a list of points");
  if (is_flat_list(lua, index)) {
    if (count % DIM != 0) fail(lua, where, "expected %d numbers for each point, got %I in all", (int)DIM, count);
    count /= DIM;
  }
  if (count < fewest) fail(lua, where, "expected at least %d points, got %I", fewest, count);
  if (count > most) fail(lua, where, "has %I points, over the limit of %d", count, most);
  return (int)count;
}

void read_points(lua_State *lua, int index, const Where *where, Vec *points, int count) {
  index = lua_absindex(lua, index);
  bool is_flat = is_flat_list(lua, index);
  for (int i = 0; i < (is_flat ? count * DIM : count); i++) {
    lua_rawgeti(lua, index, i + 1);
    // Adding zero makes -0 into 0, as a save would.
    if (is_flat) {
      points[i / DIM].raw[i % DIM] = (float)read_number(lua, -1, WHERE_INDEX(where, i + 1)) + 0;
    } else {
      points[i] = vec_add(read_vec(lua, -1, WHERE_INDEX(where, i + 1)), vec_all(0));
    }
    lua_pop(lua, 1);
  }
}

void push_points(lua_State *lua, const Vec *points, int count) {
  lua_createtable(lua, count, 0);
  for (int i = 0; i < count; i++) {
    push_vec(lua, points[i]);
    lua_rawseti(lua, -2, i + 1);
  }
}

void draft_begin(const Self *self) {
  Owner *owner = self->owner;
  while (owner->drafted_blobs.count > 0)
    heap_give(&self->world->state.heap, &owner->drafted_blobs.at[--owner->drafted_blobs.count]);
  owner->drafted_layers = owner->layer_count;
}

void draft_commit(const Self *self) {
  self->owner->drafted_blobs.count = 0;
  self->owner->layer_count = self->owner->drafted_layers;
}

Blob draft_blob(const Self *self, const void *bytes, size_t size) {
  enum { LARGEST_BLOB = 1 << 28 };
  if (size > LARGEST_BLOB) fail(self->lua, self->where, "a value is over the limit of 256 MB");
  Blob blob = heap_take(&self->world->memory, &self->world->state.heap, size);
  array_push(&self->world->memory, self->owner->drafted_blobs, blob);
  if (bytes && size) memcpy(blob_data(&self->world->state.heap, blob), bytes, size);
  return blob;
}

Blob draft_shared_blob(const Self *self, size_t size) {
  Blob blob = heap_take_shared(&self->world->memory, &self->world->state.heap, size);
  array_push(&self->world->memory, self->owner->drafted_blobs, blob);
  return blob;
}

// Lua copies the bytes before it lets the collector run.
void push_blob_text(const Self *self, Blob blob, size_t skip) {
  lua_pushlstring(self->lua, (char *)blob_data(&self->world->state.heap, blob) + skip, (size_t)blob.size - skip);
}

// The table at `names` maps each name to its bit's number plus one, and back. A draft that failed may
// have left entries past the count.
static Layers layer_named(const Self *self, int names, int index, const Where *where, bool creates) {
  lua_State *lua = self->lua;
  Owner *owner = self->owner;
  index = lua_absindex(lua, index);
  if (lua_type(lua, index) != LUA_TSTRING) fail_expected(lua, where, "a layer's name", index);
  lua_pushvalue(lua, index);
  lua_rawget(lua, names);
  lua_Integer number = lua_tointeger(lua, -1);
  lua_pop(lua, 1);
  if (number > 0 && number <= (creates ? owner->drafted_layers : owner->layer_count)) return (Layers)1 << (number - 1);
  if (owner->has_declared_layers) fail_unknown(lua, where, "layer", index, names, NULL);
  if (!creates) return 0;
  if (owner->drafted_layers == MAX_LAYERS)
    fail(lua, where, "layer %s is over the limit of %d layers", describe(lua, index), (int)MAX_LAYERS);

  for (lua_Integer stale = owner->drafted_layers + 1; lua_rawgeti(lua, names, stale) == LUA_TSTRING; stale++) {
    lua_pushnil(lua);
    lua_rawset(lua, names);
    lua_pushnil(lua);
    lua_rawseti(lua, names, stale);
  }
  lua_copy(lua, index, -1);
  lua_rawseti(lua, names, ++owner->drafted_layers);
  lua_pushvalue(lua, index);
  lua_pushinteger(lua, owner->drafted_layers);
  lua_rawset(lua, names);
  return (Layers)1 << (owner->drafted_layers - 1);
}

Layers read_layers(const Self *self, int index, const Where *where, bool creates) {
  lua_State *lua = self->lua;
  index = lua_absindex(lua, index);
  lua_Integer count =
      lua_type(lua, index) == LUA_TSTRING ? -1 : read_list(lua, index, where, "a layer's name or a list of them");
  push_world_value(lua, WORLD_LAYERS);
  int names = lua_gettop(lua);
  Layers layers = count < 0 ? layer_named(self, names, index, where, creates) : 0;
  for (lua_Integer i = 1; i <= count; i++) {
    lua_rawgeti(lua, index, i);
    layers |= layer_named(self, names, -1, WHERE_INDEX(where, i), creates);
    lua_pop(lua, 1);
  }
  lua_pop(lua, 1);
  return layers;
}

// One layer is its name, and any other number of them is a list.
void push_layers(const Self *self, Layers layers) {
  lua_State *lua = self->lua;
  bool is_single = layers && !(layers & (layers - 1));
  if (is_single) {
    push_handle(lua, WORLD_LAYERS, __builtin_ctzll(layers) + 1);
    return;
  }
  lua_newtable(lua);
  for (int bit = 0, count = 0; bit < self->owner->layer_count; bit++) {
    if (!(layers >> bit & 1)) continue;
    push_handle(lua, WORLD_LAYERS, bit + 1);
    lua_rawseti(lua, -2, ++count);
  }
}

void push_named_layers(const Self *self) {
  lua_newtable(self->lua);
  for (int number = 2; number <= self->owner->layer_count; number++) {
    push_handle(self->lua, WORLD_LAYERS, number);
    lua_rawseti(self->lua, -2, number - 1);
  }
}

Blob read_ignored(const Self *self, int index, const Where *where, bool creates) {
  static const char EXPECTED[] = "a layer, a part or a list of them";
  lua_State *lua = self->lua;
  index = lua_absindex(lua, index);
  bool is_list = lua_istable(lua, index);
  lua_Integer count = is_list ? read_list(lua, index, where, EXPECTED) : 1;
  if (count == 0) return (Blob){0};
  Blob blob = draft_blob(self, NULL, sizeof(Ignored) + (size_t)count * sizeof(Ref));
  Ignored *ignored = memset(blob_data(&self->world->state.heap, blob), 0, (size_t)blob.size);
  for (lua_Integer i = 1; i <= count; i++) {
    const Where *item = is_list ? WHERE_INDEX(where, i) : where;
    if (is_list) {
      lua_rawgeti(lua, index, i);
    } else {
      lua_pushvalue(lua, index);
    }
    Handle *handle = as_kind(lua, -1, part_kind());
    if (lua_type(lua, -1) == LUA_TSTRING) {
      ignored->layers |= read_layers(self, -1, item, creates);
    } else if (!handle) {
      refuse_other_dimension(lua, -1, part_kind(), item);
      fail_expected(lua, item, EXPECTED, -1);
    } else {
      ignored->parts[i - 1] = part_ref(self->world, read_part(self, -1, item));
    }
    lua_pop(lua, 1);
  }
  return blob;
}

Vec read_direction(lua_State *lua, int index, const Where *where) {
  Vec direction = read_vec(lua, index, where);
  float largest = vec_largest(vec_abs(direction));
  if (largest < FLT_MIN) fail_expected(lua, where, "a direction that is not zero", index);
  return largest > 1e9F || largest < 1e-9F ? vec_scale(direction, 1 / largest) : direction;
}
