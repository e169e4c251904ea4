#include "runner/render/images/album.h"

#include "binding/common.h"

// Each is allocated by itself, so that reading one file cannot move another's image.
typedef struct Entry {
  struct Entry *next; // in its bucket
  Image image;
  char *fault; // why it could not be read, so that it is tried only once
  size_t length;
  char name[];
} Entry;

enum { BUCKETS = 256 };

struct Album {
  const Kind *kind;
  Entry *buckets[BUCKETS];
  LIST(Entry *) wanted;
  bool is_out_of_memory;
};

static const Kind ALBUM_KIND = {"album", 0};

Album *album_check(lua_State *lua, int index) { return check_kind(lua, index, &ALBUM_KIND, NULL); }

static int empty_album(lua_State *lua) {
  Album *album = album_check(lua, 1);
  for (int i = 0; i < BUCKETS; i++) {
    for (Entry *entry; (entry = album->buckets[i]); free(entry)) {
      album->buckets[i] = entry->next;
      image_free(&entry->image);
      SDL_free(entry->fault);
    }
  }
  list_free(album->wanted);
  return 0;
}

void album_define(lua_State *lua) { define_kind(lua, &ALBUM_KIND, (luaL_Reg[]){{"__gc", empty_album}, {0}}, 0); }

int album_new(lua_State *lua) {
  luaL_checktype(lua, 1, LUA_TFUNCTION);
  new_object(lua, &ALBUM_KIND, sizeof(Album), 1);
  lua_pushvalue(lua, 1);
  lua_setiuservalue(lua, -2, 1);
  return 1;
}

static Entry *entry_for(Album *album, const char *name, size_t length) {
  size_t hash = 0;
  for (size_t i = 0; i < length; i++) hash = hash * 31 + (unsigned char)name[i];
  Entry **place = &album->buckets[hash % BUCKETS];
  while (*place && ((*place)->length != length || memcmp((*place)->name, name, length) != 0)) place = &(*place)->next;
  if (*place) return *place;
  *place = calloc(1, sizeof(Entry) + length + 1);
  if (*place) memcpy((*place)->name, name, (*place)->length = length);
  return *place;
}

const Image *album_find(Album *album, const char *name, size_t length) {
  Entry *entry = entry_for(album, name, length);
  if (entry && entry->image.texture) return &entry->image;
  if (entry && list_has_room(album->wanted, 1)) album->wanted.at[album->wanted.count++] = entry;
  else album->is_out_of_memory = true;
  return NULL;
}

static bool is_unread(const Entry *entry) { return !entry->image.texture && !entry->fault; }

static void read_file(lua_State *lua, int index, Entry *entry) {
  lua_getiuservalue(lua, index, 1);
  lua_pushlstring(lua, entry->name, entry->length);
  lua_call(lua, 1, 2);
  size_t size;
  const char *bytes = lua_tolstring(lua, -2, &size), *reason = bytes ? NULL : luaL_tolstring(lua, -1, NULL);
  if (is_unread(entry) && !(bytes && image_decode(&entry->image, entry->name, bytes, size)))
    entry->fault = SDL_strdup(bytes ? SDL_GetError() : reason);
  lua_pop(lua, bytes ? 2 : 3);
  // The collector knows nothing of the pixels, and each restart reads them again.
  const Texture *texture = entry->image.texture;
  if (texture && lua_gc(lua, LUA_GCISRUNNING) == 1) lua_gc(lua, LUA_GCSTEP, texture->width * texture->height / 256 + 1);
}

static const Image *read_entry(lua_State *lua, int index, Entry *entry) {
  if (is_unread(entry)) read_file(lua, index, entry);
  if (entry->image.texture) return &entry->image;
  lua_pushfstring(lua, "cannot read the image '%s': %s", entry->name, entry->fault ? entry->fault : "out of memory");
  return NULL;
}

bool album_read_wanted(lua_State *lua, int index) {
  Album *album = album_check(lua, index);
  bool was_short = album->is_out_of_memory, was_wanting = album->wanted.count > 0;
  album->is_out_of_memory = false;
  if (was_short) fail(lua, NULL, "out of memory");
  while (album->wanted.count > 0) {
    if (read_entry(lua, index, album->wanted.at[--album->wanted.count])) continue;
    album->wanted.count = 0;
    lua_error(lua);
  }
  return was_wanting;
}

const Image *album_read(lua_State *lua, int index, int name) {
  size_t length;
  const char *text = lua_tolstring(lua, name, &length);
  Entry *entry = entry_for(album_check(lua, index), text, length);
  if (!entry) fail(lua, NULL, "out of memory");
  return read_entry(lua, index, entry);
}
