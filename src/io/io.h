// The module `topple_io`: files, and the formats in them. lua/topple/types/topple_io.lua describes its functions.
// A Lua error is a longjmp, so while C memory is held, Lua is only entered through `call_protected`.
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "compat/lua_api.h"

#define MOST_BYTES ((size_t)256 << 20) // in a file, or unpacked
#define MOST_DEPTH 1000                // of decoded tables

// bytes.c

typedef struct {
  char *data;
  size_t size, capacity;
} Bytes;

// Makes room for `more` bytes after `size`. False if memory ran out.
bool bytes_reserve(Bytes *bytes, size_t more);
// Frees the bytes, and returns them to Lua; or nil and the fault, if there is one.
int return_bytes(lua_State *lua, Bytes *bytes, const char *fault);
// Returns nil and the cause to Lua.
int return_fault(lua_State *lua, const char *cause);
// Returns nil, the cause with its place, the line and the column.
int return_fault_at(lua_State *lua, const char *cause, lua_Integer line, lua_Integer column);

// text.c

// The encoding that a string's byte-order mark names, or NULL if it has none.
const char *marked_encoding(const char *bytes);
// The text of the string at `index`, in UTF-8 with no mark. It may lie in a value that is pushed. If the string is not
// what its mark says, this pushes the cause and returns NULL.
const char *check_text(lua_State *lua, int index, size_t *size);

// text_posix.c or text_windows.c

// Pushes a value that holds the text, and changes `size` to the text's. If it fails, it pushes why and returns NULL.
const char *convert_to_utf8(lua_State *lua, const char *encoding, const char *bytes, size_t *size);

// What Lua calls.
int io_read_file(lua_State *lua);
int io_write_file(lua_State *lua);
int io_decode_json(lua_State *lua);
int io_decode_lua(lua_State *lua);
int io_parse_xml(lua_State *lua);
int io_decode_base64(lua_State *lua);
int io_decode_numbers(lua_State *lua);
int io_inflate(lua_State *lua);
int io_unzstd(lua_State *lua);
