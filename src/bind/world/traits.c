// How a part's less plain fields cross between Lua and the engine.
#include "bind/world/bind.h"

void read_layers_value(const Self *self, const Property *property, int index, const Where *where, void *to) {
  Layers layers =
      property->flags & IS_OPTIONAL && lua_isnil(self->lua, index) ? ALL_LAYERS : read_layers(self, index, where, true);
  if (!layers && property->detail == FIELD_LAYERS) fail(self->lua, where, "expected at least one layer");
  *(Layers *)to = layers;
}

void push_layers_value(const Self *self, const Property *property, const void *from) {
  if (*(const Layers *)from == ALL_LAYERS && property->detail != FIELD_LAYERS) {
    lua_pushnil(self->lua);
  } else {
    push_layers(self, *(const Layers *)from);
  }
}

// A group's blob is a letter for its type, and then its bytes. 1 and 1.0 are one group.
void read_group_value(const Self *self, const Property *property, int index, const Where *where, void *to) {
  (void)property;
  lua_State *lua = self->lua;
  int is_whole = 0;
  lua_Integer whole = 0;
  double number = 0;
  size_t size = sizeof number;
  const void *bytes = &number;
  if (lua_type(lua, index) == LUA_TSTRING) {
    bytes = lua_tolstring(lua, index, &size);
  } else if (lua_type(lua, index) == LUA_TNUMBER) {
    number = read_number(lua, index, where);
    whole = lua_tointegerx(lua, index, &is_whole);
    if (is_whole) bytes = &whole;
  } else {
    fail_expected(lua, where, "a string or a number", index);
  }
  Blob blob = *(Blob *)to = draft_blob(self, NULL, size + 1);
  char *data = blob_data(&self->world->state.heap, blob);
  data[0] = (char)(bytes == &number ? 'f' : is_whole ? 'i' : 's');
  memcpy(data + 1, bytes, size);
}

void push_group_value(const Self *self, const Property *property, const void *from) {
  (void)property;
  const char *data = blob_data(&self->world->state.heap, *(const Blob *)from);
  union {
    lua_Integer whole;
    double number;
  } value;
  if (!data) {
    lua_pushnil(self->lua);
  } else if (data[0] == 's') {
    push_blob_text(self, *(const Blob *)from, 1);
  } else if (memcpy(&value, data + 1, sizeof value), data[0] == 'i') {
    lua_pushinteger(self->lua, value.whole);
  } else {
    lua_pushnumber(self->lua, value.number);
  }
}

void read_ignore_value(const Self *self, const Property *property, int index, const Where *where, void *to) {
  (void)property;
  *(Blob *)to = read_ignored(self, index, where, true);
}

const void *copy_blob(const Self *self, const Blob *blob) {
  if (blob->size == 0) {
    lua_pushnil(self->lua);
    return NULL;
  }
  push_blob_text(self, *blob, 0);
  size_t size = lua_rawlen(self->lua, -1);
  void *aligned = lua_newuserdatauv(self->lua, size, 0);
  return memcpy(aligned, lua_tostring(self->lua, -2), size);
}

void append_live_parts(const Self *self, const Ref *refs, size_t count) {
  for (size_t i = 0; i < count && self->owner->world; i++) {
    if (!part_is_live(self->world, refs[i])) continue;
    push_handle(self->lua, WORLD_PARTS, refs[i].id);
    lua_rawseti(self->lua, -2, (lua_Integer)lua_rawlen(self->lua, -2) + 1);
  }
}

void push_ignore_value(const Self *self, const Property *property, const void *from) {
  (void)property;
  lua_State *lua = self->lua;
  const Ignored *ignored = copy_blob(self, from);
  if (!ignored) return;
  size_t count = (lua_rawlen(lua, -1) - sizeof *ignored) / sizeof(Ref);
  lua_newtable(lua);
  for (int bit = 0; bit < MAX_LAYERS; bit++) {
    if (!(ignored->layers >> bit & 1)) continue;
    push_layers(self, (Layers)1 << bit);
    lua_rawseti(lua, -2, (lua_Integer)lua_rawlen(lua, -2) + 1);
  }
  append_live_parts(self, ignored->parts, count);
  if (count == 1) lua_rawgeti(lua, -1, 1);
}

void read_one_way_value(const Self *self, const Property *property, int index, const Where *where, void *to) {
  (void)property;
  bool is_up = lua_isboolean(self->lua, index) && lua_toboolean(self->lua, index);
  Vec direction = is_up ? self->world->state.settings.up : vec_all(0);
  if (!lua_isboolean(self->lua, index)) direction = read_direction(self->lua, index, where);
  *(OneWay *)to = (OneWay){direction, is_up};
}

void push_one_way_value(const Self *self, const Property *property, const void *from) {
  (void)property;
  const OneWay *one_way = from;
  if (one_way->is_up || vec_is_zero(one_way->direction)) {
    lua_pushboolean(self->lua, one_way->is_up);
  } else {
    push_vec(self->lua, one_way->direction);
  }
}

// A blob of `head`, and then the string at `index` if it is one.
static Blob blob_with_text(const Self *self, const void *head, size_t head_size, int index) {
  size_t length = 0;
  const char *text = lua_type(self->lua, index) == LUA_TSTRING ? lua_tolstring(self->lua, index, &length) : "";
  Blob blob = draft_blob(self, NULL, head_size + length);
  char *data = memcpy(blob_data(&self->world->state.heap, blob), head, head_size);
  memcpy(data + head_size, text, length);
  return blob;
}

static void push_floats(lua_State *lua, const float *floats, int count) {
  lua_createtable(lua, count, 0);
  for (int i = 0; i < count; i++) {
    lua_pushnumber(lua, as_written(floats[i]));
    lua_rawseti(lua, -2, i + 1);
  }
}

void read_color_value(const Self *self, const Property *property, int index, const Where *where, void *to) {
  (void)property;
  ColorBlob color;
  read_color(self->lua, index, where, color.rgba);
  *(Blob *)to = blob_with_text(self, &color, sizeof color, index);
}

void push_color_value(const Self *self, const Property *property, const void *from) {
  (void)property;
  Blob blob = *(const Blob *)from;
  if (blob.size == 0) {
    lua_pushnil(self->lua);
  } else if ((size_t)blob.size > sizeof(ColorBlob)) {
    push_blob_text(self, blob, sizeof(ColorBlob));
  } else {
    ColorBlob color = *(const ColorBlob *)blob_data(&self->world->state.heap, blob);
    push_floats(self->lua, color.rgba, 4);
  }
}

static void read_rect(lua_State *lua, int index, const Where *where, float rect[4]) {
  static const char EXPECTED[] = "{x, y, width, height}";
  if (read_list(lua, index, where, EXPECTED) != 4) fail_expected(lua, where, EXPECTED, index);
  for (int i = 0; i < 4; i++) {
    lua_rawgeti(lua, index, i + 1);
    rect[i] = (float)read_number_in(lua, -1, WHERE_INDEX(where, i + 1), i < 2 ? 0 : FLT_MIN, FLT_MAX);
    lua_pop(lua, 1);
  }
}

void read_image_value(const Self *self, const Property *property, int index, const Where *where, void *to) {
  (void)property;
  lua_State *lua = self->lua;
  static const char *const NAMES[] = {"path", "rect", "size", NULL};
  ImageBlob image = {0};
  *(Blob *)to = (Blob){0};
  if (lua_isnil(lua, index)) return;
  int top = lua_gettop(lua), path = lua_istable(lua, index) ? spread_tuple(lua, index, where, NAMES) : index;
  if (lua_type(lua, path) != LUA_TSTRING) fail_expected(lua, where, "a path or {path, rect, size}", index);
  if (path != index && !lua_isnil(lua, path + 1)) read_rect(lua, path + 1, WHERE_AT(where, "rect"), image.rect);
  if (path != index && !lua_isnil(lua, path + 2)) {
    double size[2];
    read_numbers(lua, path + 2, WHERE_AT(where, "size"), size, 2);
    for (int i = 0; i < 2; i++) image.size[i] = (float)size[i];
    if (!(image.size[0] > 0 && image.size[1] > 0))
      fail_expected(lua, WHERE_AT(where, "size"), "a positive size", path + 2);
  }
  self->owner->has_images = true;
  *(Blob *)to = blob_with_text(self, &image, sizeof image, path);
  lua_settop(lua, top);
}

void push_image_value(const Self *self, const Property *property, const void *from) {
  (void)property;
  lua_State *lua = self->lua;
  const ImageBlob *image = copy_blob(self, from);
  if (!image) return;
  lua_pushlstring(lua, (const char *)(image + 1), lua_rawlen(lua, -1) - sizeof *image);
  if (image->rect[2] == 0 && image->size[0] == 0) return;
  lua_createtable(lua, 0, 3);
  lua_pushvalue(lua, -2);
  lua_setfield(lua, -2, "path");
  for (int is_size = 0; is_size < 2; is_size++) {
    if ((is_size ? image->size[0] : image->rect[2]) == 0) continue;
    push_floats(lua, is_size ? image->size : image->rect, is_size ? 2 : 4);
    lua_setfield(lua, -2, is_size ? "size" : "rect");
  }
}

void read_scale_value(const Self *self, const Property *property, int index, const Where *where, void *to) {
  (void)property;
  Vec scale = lua_type(self->lua, index) == LUA_TNUMBER ? vec_all((float)read_number(self->lua, index, where))
                                                        : read_vec(self->lua, index, where);
  if (vec_smallest(vec_abs(scale)) == 0) fail_expected(self->lua, where, "a scale that is not zero", index);
  *(Vec *)to = scale;
}

void push_scale_value(const Self *self, const Property *property, const void *from) {
  (void)property;
  Vec scale = *(const Vec *)from;
  if (vec_largest(scale) == vec_smallest(scale)) {
    lua_pushnumber(self->lua, as_written(scale.x));
  } else {
    push_vec(self->lua, scale);
  }
}
