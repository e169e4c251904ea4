#include <errno.h>
#include <iconv.h>
#include <stdint.h>
#include <string.h>

#include "io/io.h"

const char *convert_to_utf8(lua_State *lua, const char *encoding, const char *bytes, size_t *size) {
  size_t room = *size / 2 * 3; // at most three bytes for each two
  char *text = lua_newuserdatauv(lua, room, 0), *end = text;
  iconv_t converter = iconv_open("UTF-8", encoding);
  if ((intptr_t)converter == -1) {
    lua_pushfstring(lua, "%s cannot be decoded on this system: %s", encoding, strerror(errno));
    return NULL;
  }
  char *unread = (char *)bytes; // iconv does not change it
  size_t converted = iconv(converter, &unread, size, &end, &room);
  iconv_close(converter);
  if (converted == (size_t)-1) {
    lua_Integer place = unread - bytes + 1;
    lua_pushfstring(lua, "byte %I: it is not valid %s, as its byte-order mark says", place, encoding);
    return NULL;
  }
  *size = (size_t)(end - text);
  return text;
}
