// Windows has no iconv. Its own calls do not tell where a fault is.
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <windows.h>

#include "io/io.h"

// Returns the count of wide characters, or 0 if the bytes are not valid.
static int widen(const char *encoding, const char *bytes, int size, wchar_t *wide) {
  if (strcmp(encoding, "UTF-8") == 0)
    return MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, bytes, size, wide, size);
  if (size % 2 != 0) return 0;
  if (bytes[0] == '\xfe') _swab((char *)bytes, (char *)wide, size);
  else memcpy(wide, bytes, (size_t)size);
  return size / 2;
}

const char *convert_to_utf8(lua_State *lua, const char *encoding, const char *bytes, size_t *size) {
  if (*size > INT_MAX / 2) luaL_error(lua, "not enough memory");
  int length = (int)*size, room = length / 2 * 3; // at most three bytes for each two
  char *text = lua_newuserdatauv(lua, (size_t)room, 0);
  wchar_t *wide = lua_newuserdatauv(lua, *size * sizeof *wide, 0);
  int count = widen(encoding, bytes, length, wide);
  *size = (size_t)WideCharToMultiByte(CP_UTF8, WC_ERR_INVALID_CHARS, wide, count, text, room, NULL, NULL);
  lua_pop(lua, 1);
  if (*size > 0) return text;
  lua_pushfstring(lua, "it is not valid %s, as its byte-order mark says", encoding);
  return NULL;
}
