// Bytes to text, by the byte-order mark: Windows' editors and shells write UTF-16, or UTF-8 with a mark.
#include <string.h>

#include "io/io.h"

static void push_from_utf16(lua_State *lua, const unsigned char *bytes, size_t size) {
  int high = bytes[0] == 0xff; // which byte of each pair
  luaL_Buffer text;
  luaL_buffinit(lua, &text);
  for (size_t i = 2; i + 1 < size; i += 2) {
    long code = bytes[i + high] << 8 | bytes[i + !high];
    if (code >> 10 == 0x36 && i + 3 < size && bytes[i + 2 + high] >> 2 == 0x37) {
      i += 2;
      code = 0x10000 + ((code & 0x3ff) << 10 | (bytes[i + high] & 3) << 8 | bytes[i + !high]);
    }
    if (code < 0x80) {
      luaL_addchar(&text, (char)code);
    } else {
      lua_pushfstring(lua, "%U", code);
      luaL_addvalue(&text);
    }
  }
  luaL_pushresult(&text);
}

const char *check_text(lua_State *lua, int index, size_t *size) {
  const char *bytes = luaL_checklstring(lua, index, size);
  if (strncmp(bytes, "\xef\xbb\xbf", 3) == 0) lua_pushlstring(lua, bytes + 3, *size - 3);
  else if (strncmp(bytes, "\xff\xfe", 2) == 0 || strncmp(bytes, "\xfe\xff", 2) == 0)
    push_from_utf16(lua, (const unsigned char *)bytes, *size);
  else return bytes;
  lua_replace(lua, index);
  return lua_tolstring(lua, index, size);
}
