// Base64, zlib, gzip and Zstandard.
#define ZLIB_CONST
#include <string.h>
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

#include "io/io.h"

static const char NO_MEMORY[] = "not enough memory", CUT_OFF[] = "the data is cut off";

static int base64_digit(char letter) {
  if (letter >= 'A' && letter <= 'Z') return letter - 'A';
  if (letter >= 'a' && letter <= 'z') return letter - 'a' + 26;
  if (letter >= '0' && letter <= '9') return letter - '0' + 52;
  return letter == '+' ? 62 : letter == '/' ? 63 : -1;
}

int io_decode_base64(lua_State *lua) {
  size_t size, count = 0;
  const char *text = luaL_checklstring(lua, 1, &size);
  luaL_Buffer buffer;
  char *bytes = luaL_buffinitsize(lua, &buffer, size / 4 * 3 + 3);
  unsigned bits = 0, held = 0;
  for (const char *at = text, *end = text + size; at < end; at++) {
    int digit = base64_digit(*at);
    if (digit < 0) {
      if (*at == '=' && at + strspn(at, "= \t\r\n") == end) break;
      if (*at && strchr(" \t\r\n", *at)) continue;
      return return_fault(lua, "it has a character that is not base64");
    }
    bits = (bits & 0xff) << 6 | digit;
    held += 6;
    if (held < 8) continue;
    held -= 8;
    bytes[count++] = (char)(bits >> held);
  }
  if (held == 6) return return_fault(lua, CUT_OFF);
  luaL_pushresultsize(&buffer, count);
  return 1;
}

// Both libraries unpack in one go, into room for the size that the caller expects.
typedef const char *Unpacker(const char *packed, size_t size, Bytes *bytes, size_t most);

static const char TOO_MUCH[] = "it unpacks to more than the expected size";

static const char *unpack_zlib(const char *packed, size_t size, Bytes *bytes, size_t most) {
  enum { EITHER_HEADER = 32 };
  z_stream stream = {
      .next_in = (const Bytef *)packed, .avail_in = size, .next_out = (Bytef *)bytes->data, .avail_out = most + 1};
  if (inflateInit2(&stream, MAX_WBITS + EITHER_HEADER) != Z_OK) return NO_MEMORY;
  int status = inflate(&stream, Z_FINISH);
  const char *message = stream.msg;
  bytes->size = stream.total_out;
  inflateEnd(&stream);
  if (bytes->size > most) return TOO_MUCH;
  if (status == Z_STREAM_END) return NULL;
  if (status == Z_BUF_ERROR) return CUT_OFF;
  return message ? message : zError(status);
}

static const char *unpack_zstd(const char *packed, size_t size, Bytes *bytes, size_t most) {
  size_t result = ZSTD_decompress(bytes->data, most, packed, size);
  if (ZSTD_getErrorCode(result) == ZSTD_error_dstSize_tooSmall) return TOO_MUCH;
  if (ZSTD_getErrorCode(result) == ZSTD_error_srcSize_wrong) return CUT_OFF;
  if (ZSTD_isError(result)) return ZSTD_getErrorName(result);
  bytes->size = result;
  return NULL;
}

static int unpack(lua_State *lua, Unpacker *unpacker) {
  size_t size;
  const char *packed = luaL_checklstring(lua, 1, &size);
  lua_Integer most = luaL_checkinteger(lua, 2);
  luaL_argcheck(lua, most >= 0, 2, "a negative size");
  if (size > MOST_BYTES || most > (lua_Integer)MOST_BYTES) return return_fault(lua, "it is over the limit of 256 MB");
  Bytes bytes = {0};
  const char *fault = bytes_reserve(&bytes, most + 1) ? unpacker(packed, size, &bytes, most) : NO_MEMORY;
  return return_bytes(lua, &bytes, fault);
}

int io_inflate(lua_State *lua) { return unpack(lua, unpack_zlib); }

int io_unzstd(lua_State *lua) { return unpack(lua, unpack_zstd); }
