// Bytes to text. Windows' editors and shells write UTF-16 or UTF-8, with a byte-order mark that says which.
#include <errno.h>
#include <iconv.h>
#include <stdint.h>
#include <string.h>

#include "io/io.h"

#define UTF8_MARK "\xef\xbb\xbf"

const char *marked_encoding(const char *bytes) {
  if (strncmp(bytes, UTF8_MARK, 3) == 0) return "UTF-8";
  return strncmp(bytes, "\xff\xfe", 2) == 0 || strncmp(bytes, "\xfe\xff", 2) == 0 ? "UTF-16" : NULL;
}

const char *check_text(lua_State *lua, int index, size_t *size) {
  char *bytes = (char *)luaL_checklstring(lua, index, size); // iconv does not change it
  const char *encoding = marked_encoding(bytes);
  if (!encoding) return bytes;
  size_t room = *size / 2 * 3; // at most three bytes for each two
  char *text = lua_newuserdatauv(lua, room, 0), *end = text;
  iconv_t converter = iconv_open("UTF-8", encoding);
  if ((intptr_t)converter == -1) {
    lua_pushfstring(lua, "%s cannot be decoded on this system: %s", encoding, strerror(errno));
    return NULL;
  }
  size_t converted = iconv(converter, &bytes, size, &end, &room);
  iconv_close(converter);
  if (converted == (size_t)-1) {
    lua_Integer place = (lua_Integer)(lua_rawlen(lua, index) - *size) + 1;
    lua_pushfstring(lua, "byte %I: it is not valid %s, as its byte-order mark says", place, encoding);
    return NULL;
  }
  if (end - text >= 3 && memcmp(text, UTF8_MARK, 3) == 0) text += 3;
  *size = (size_t)(end - text);
  return text;
}
