// Reading and writing whole files.
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "io/atomic.h"
#include "io/io.h"

static const char TOO_LARGE[] = "the file is larger than the limit of 256 MB";

static int open_to_read(const char *path) {
#ifdef _WIN32
  wchar_t wide[MOST_PATH];
  if (!widen_path(path, wide)) return -1;
  struct _stat64 status;
  if (_wstat64(wide, &status) != 0 || !S_ISDIR(status.st_mode)) return _wopen(wide, O_RDONLY | O_BINARY);
  errno = EISDIR; // _wopen would say that permission is denied
  return -1;
#else
  return open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK); // or it would wait for a pipe's writer
#endif
}

static const char *read_all(int file, Bytes *bytes) {
  struct stat status;
  if (fstat(file, &status) != 0) return strerror(errno);
  if (S_ISDIR(status.st_mode)) return strerror(EISDIR);
  if (!S_ISREG(status.st_mode)) return "not a regular file";
  if (status.st_size > (off_t)MOST_BYTES) return TOO_LARGE;
  for (size_t room = (size_t)status.st_size + 1; bytes->size <= MOST_BYTES; room = 1) {
    if (!bytes_reserve(bytes, room)) return strerror(ENOMEM);
    ssize_t count = read(file, bytes->data + bytes->size, bytes->capacity - bytes->size);
    if (count == 0) return NULL;
    if (count > 0) bytes->size += count;
    else if (errno != EINTR) return strerror(errno);
  }
  return TOO_LARGE;
}

static const char *path_fault(lua_State *lua) {
  size_t length;
  const char *path = luaL_checklstring(lua, 1, &length);
  return strlen(path) == length ? NULL : "a path cannot hold a zero byte";
}

int io_read_file(lua_State *lua) {
  const char *fault = path_fault(lua);
  if (fault) return return_fault(lua, fault);
  int file = open_to_read(lua_tostring(lua, 1));
  if (file < 0) return return_fault(lua, strerror(errno));
  Bytes bytes = {0};
  fault = read_all(file, &bytes);
  close(file);
  return return_bytes(lua, &bytes, fault);
}

int io_write_file(lua_State *lua) {
  const char *fault = path_fault(lua);
  size_t size;
  const char *data = luaL_checklstring(lua, 2, &size);
  if (fault) return return_fault(lua, fault);
  if (size > MOST_BYTES) return return_fault(lua, TOO_LARGE); // it could not be read back
  int error = replace_file(lua_tostring(lua, 1), data, size);
  if (error) return return_fault(lua, strerror(error));
  lua_pushboolean(lua, true);
  return 1;
}
