#include "runner/render/images/texture_cache.h"

#include "binding/common.h"

// Entries are allocated separately, so loading one image cannot move another.
typedef struct Entry {
  struct Entry *next; // in its bucket
  bool is_font;
  Image image;
  Font *font;
  char *fault; // why it could not be read, so that it is tried only once
  size_t length;
  char name[];
} Entry;

enum { BUCKETS = 256 };

struct TextureCache {
  Object object;
  Entry *buckets[BUCKETS];
  LIST(Entry *) queued;
  bool is_out_of_memory;
};

static const Kind TEXTURE_CACHE_KIND = {"texture_cache", 0};

TextureCache *texture_cache_check(lua_State *lua, int index) {
  return check_kind(lua, index, &TEXTURE_CACHE_KIND, NULL);
}

static int free_texture_cache(lua_State *lua) {
  TextureCache *texture_cache = texture_cache_check(lua, 1);
  for (int i = 0; i < BUCKETS; i++) {
    for (Entry *entry; (entry = texture_cache->buckets[i]); free(entry)) {
      texture_cache->buckets[i] = entry->next;
      image_free(&entry->image);
      text_close_font(entry->font);
      free(entry->fault);
    }
  }
  list_free(texture_cache->queued);
  return 0;
}

void texture_cache_define(lua_State *lua) {
  define_kind(lua, &TEXTURE_CACHE_KIND, (luaL_Reg[]){{"__gc", free_texture_cache}, {0}}, 0);
}

int texture_cache_new(lua_State *lua) {
  luaL_checktype(lua, 1, LUA_TFUNCTION);
  new_object(lua, &TEXTURE_CACHE_KIND, sizeof(TextureCache), 1);
  lua_pushvalue(lua, 1);
  lua_setiuservalue(lua, -2, 1);
  return 1;
}

static Entry *entry_for(TextureCache *texture_cache, const char *name, size_t length, bool is_font) {
  size_t hash = 0;
  for (size_t i = 0; i < length; i++) hash = hash * 31 + (unsigned char)name[i];
  Entry **place = &texture_cache->buckets[hash % BUCKETS];
  while (*place &&
         ((*place)->is_font != is_font || (*place)->length != length || memcmp((*place)->name, name, length) != 0))
    place = &(*place)->next;
  if (*place) return *place;
  *place = calloc(1, sizeof(Entry) + length + 1);
  if (!*place) return NULL;
  (*place)->is_font = is_font;
  memcpy((*place)->name, name, (*place)->length = length);
  return *place;
}

const Image *texture_cache_find(TextureCache *texture_cache, const char *name, size_t length) {
  Entry *entry = entry_for(texture_cache, name, length, false);
  if (entry && entry->image.texture) return &entry->image;
  if (entry && list_has_room(texture_cache->queued, 1)) texture_cache->queued.at[texture_cache->queued.count++] = entry;
  else texture_cache->is_out_of_memory = true;
  return NULL;
}

static bool is_unread(const Entry *entry) { return !entry->image.texture && !entry->font && !entry->fault; }

static bool decode(Entry *entry, const char *bytes, size_t size) {
  if (!entry->is_font) return image_load(&entry->image, entry->name, bytes, size);
  entry->font = text_open_font(bytes, size);
  return entry->font;
}

static void read_file(lua_State *lua, int index, Entry *entry) {
  lua_getiuservalue(lua, index, 1);
  lua_pushlstring(lua, entry->name, entry->length);
  lua_call(lua, 1, 2);
  size_t size;
  const char *bytes = lua_tolstring(lua, -2, &size), *reason = bytes ? NULL : luaL_tolstring(lua, -1, NULL);
  if (is_unread(entry) && !(bytes && decode(entry, bytes, size)))
    entry->fault = strdup(bytes ? platform_error() : reason);
  lua_pop(lua, bytes ? 2 : 3);
  // Lua's collector cannot see the pixels' memory, and each restart loads them again, so step it in proportion.
  const Texture *texture = entry->image.texture;
  if (texture && lua_gc(lua, LUA_GCISRUNNING) == 1) lua_gc(lua, LUA_GCSTEP, texture->width * texture->height / 256 + 1);
}

// On failure it pushes the reason.
static bool read_entry(lua_State *lua, int index, Entry *entry) {
  if (is_unread(entry)) read_file(lua, index, entry);
  if (entry->image.texture || entry->font) return true;
  lua_pushfstring(lua, "cannot read the %s '%s': %s", entry->is_font ? "font" : "image", entry->name,
                  entry->fault ? entry->fault : "out of memory");
  return false;
}

bool texture_cache_load_queued(lua_State *lua, int index) {
  TextureCache *texture_cache = texture_cache_check(lua, index);
  bool ran_out_of_memory = texture_cache->is_out_of_memory, had_queued = texture_cache->queued.count > 0;
  texture_cache->is_out_of_memory = false;
  if (ran_out_of_memory) fail(lua, NULL, "out of memory");
  while (texture_cache->queued.count > 0) {
    if (read_entry(lua, index, texture_cache->queued.at[--texture_cache->queued.count])) continue;
    texture_cache->queued.count = 0;
    lua_error(lua);
  }
  return had_queued;
}

static Entry *load_entry(lua_State *lua, int index, int name, bool is_font) {
  size_t length;
  const char *text = lua_tolstring(lua, name, &length);
  Entry *entry = entry_for(texture_cache_check(lua, index), text, length, is_font);
  if (!entry) fail(lua, NULL, "out of memory");
  return read_entry(lua, index, entry) ? entry : NULL;
}

const Image *texture_cache_load(lua_State *lua, int index, int name) {
  const Entry *entry = load_entry(lua, index, name, false);
  return entry ? &entry->image : NULL;
}

Font *texture_cache_load_font(lua_State *lua, int index, int name) {
  const Entry *entry = load_entry(lua, index, name, true);
  return entry ? entry->font : NULL;
}
