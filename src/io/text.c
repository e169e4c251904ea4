// Bytes to text. Windows' editors and shells write UTF-16 or UTF-8, with a byte-order mark that says which.
#include <string.h>

#include "io/io.h"

#define UTF8_MARK "\xef\xbb\xbf"

const char *marked_encoding(const char *bytes) {
  if (strncmp(bytes, UTF8_MARK, 3) == 0) return "UTF-8";
  return strncmp(bytes, "\xff\xfe", 2) == 0 || strncmp(bytes, "\xfe\xff", 2) == 0 ? "UTF-16" : NULL;
}

const char *check_text(lua_State *lua, int index, size_t *size) {
  const char *bytes = luaL_checklstring(lua, index, size), *encoding = marked_encoding(bytes);
  if (!encoding) return bytes;
  const char *text = convert_to_utf8(lua, encoding, bytes, size);
  if (!text || *size < 3 || memcmp(text, UTF8_MARK, 3) != 0) return text;
  *size -= 3;
  return text + 3;
}
