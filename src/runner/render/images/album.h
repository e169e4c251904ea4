// The images that one scene has named, each read once. An album is a Lua object with a function that reads a file.
#pragma once

#include <lua.h>

#include "runner/render/images/image.h"

typedef struct Album Album;

void album_define(lua_State *lua);
// `album(read)`, where `read(name)` returns bytes, or nil and a reason.
int album_new(lua_State *lua);
Album *album_check(lua_State *lua, int index);

// Calls no Lua. An image that has not been read yet, or could not be, is NULL, and is noted for `album_read_wanted`.
const Image *album_find(Album *album, const char *name, size_t length);
// Reads what is noted in the album at `index`, and returns whether anything was. Raises an error for a bad file.
bool album_read_wanted(lua_State *lua, int index);
// The image that the string at `name` names. On failure it pushes the reason and returns NULL.
const Image *album_read(lua_State *lua, int index, int name);
