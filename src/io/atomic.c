// Replacing a file all at once: write a new one beside it, flush that to the disk, and rename it.
#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "io/io.h"

enum { MOST_TRIES = 100 }; // at a name for the new file

static unsigned next_serial(void) {
  static atomic_uint serial;
  return atomic_fetch_add(&serial, 1);
}

static int write_all(int file, const char *data, size_t size) {
  while (size > 0) {
    ssize_t count = write(file, data, size);
    if (count < 0 && errno == EINTR) continue;
    if (count <= 0) return count < 0 ? errno : ENOSPC;
    data += count;
    size -= count;
  }
  return 0;
}

// Some file systems only report a full disk here.
static int close_after(int file, int error) { return close(file) != 0 && !error ? errno : error; }

#ifdef _WIN32
#include <io.h>
#include <windows.h>

bool widen_path(const char *path, wchar_t wide[MOST_PATH]) {
  if (MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, wide, MOST_PATH)) return true;
  if (MultiByteToWideChar(CP_ACP, 0, path, -1, wide, MOST_PATH)) return true; // as lua.exe gets its arguments
  errno = ENAMETOOLONG;
  return false;
}

// Returns whether the file is there.
static bool follow_links(wchar_t path[MOST_PATH]) {
  DWORD sharing = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;
  HANDLE file = CreateFileW(path, 0, sharing, NULL, OPEN_EXISTING, 0, NULL);
  if (file == INVALID_HANDLE_VALUE) return false;
  wchar_t real[MOST_PATH];
  DWORD length = GetFinalPathNameByHandleW(file, real, MOST_PATH, 0);
  if (length > 0 && length < MOST_PATH) memcpy(path, real, (length + 1) * sizeof *real);
  CloseHandle(file);
  return true;
}

int replace_file(const char *path, const char *data, size_t size) {
  wchar_t target[MOST_PATH], fresh[MOST_PATH + 32];
  if (!widen_path(path, target)) return errno;
  bool exists = follow_links(target);
  if (exists && (GetFileAttributesW(target) & FILE_ATTRIBUTE_READONLY)) return EACCES;
  int file = -1;
  for (int try = 0; file < 0; try++) {
    swprintf(fresh, sizeof fresh / sizeof *fresh, L"%ls.%lu-%u.tmp", target, GetCurrentProcessId(), next_serial());
    file = _wopen(fresh, O_WRONLY | O_CREAT | O_EXCL | O_BINARY, S_IREAD | S_IWRITE);
    if (file < 0 && (errno != EEXIST || try == MOST_TRIES)) return errno;
  }
  int error = write_all(file, data, size);
  if (!error && _commit(file) != 0) error = errno;
  error = close_after(file, error);
  // ReplaceFileW keeps the old file's permissions.
  if (!error && !(exists && ReplaceFileW(target, fresh, NULL, REPLACEFILE_IGNORE_MERGE_ERRORS, NULL, NULL)) &&
      !MoveFileExW(fresh, target, MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH))
    error = GetLastError() == ERROR_DISK_FULL ? ENOSPC : EACCES;
  if (error) _wunlink(fresh);
  return error;
}

#else
#include <sys/resource.h>

enum { MOST_PATH = 4096, MOST_LINKS = 40 };

static int folder_length(const char *path) {
  const char *slash = strrchr(path, '/');
  return slash ? (int)(slash - path) + 1 : 0;
}

// Unlike realpath, this also follows a link to a file that is not there yet.
static int follow_links(const char *path, char target[MOST_PATH]) {
  if (snprintf(target, MOST_PATH, "%s", path) >= MOST_PATH) return ENAMETOOLONG;
  for (int i = 0; i < MOST_LINKS; i++) {
    char link[MOST_PATH];
    ssize_t length = readlink(target, link, sizeof link);
    if (length <= 0) return 0;
    int kept = link[0] == '/' ? 0 : folder_length(target);
    if (kept + length >= MOST_PATH) return ENAMETOOLONG;
    memcpy(target + kept, link, length);
    target[kept + length] = '\0';
  }
  return ELOOP;
}

// A device or a pipe has nothing to keep, and must not be renamed over.
static int write_through(const char *path, const char *data, size_t size) {
  int file = open(path, O_WRONLY | O_CLOEXEC | O_NONBLOCK); // or it would wait for a pipe's reader
  if (file < 0) return errno;
  fcntl(file, F_SETFL, 0);
  return close_after(file, write_all(file, data, size));
}

// Only root can give a file away, and some file systems have no permissions: neither stops a save.
static void copy_permissions(int file, const struct stat *old) {
  bool has_group = fchown(file, old->st_uid, old->st_gid) == 0 || fchown(file, (uid_t)-1, old->st_gid) == 0;
  fchmod(file, old->st_mode & (has_group ? 07777 : 0707));
}

static void flush_folder(const char *path) {
  char folder[MOST_PATH + 1];
  snprintf(folder, sizeof folder, "%.*s.", folder_length(path), path);
  int file = open(folder, O_RDONLY | O_CLOEXEC);
  if (file < 0) return;
  fsync(file);
  close(file);
}

int replace_file(const char *path, const char *data, size_t size) {
  struct stat old;
  bool exists = stat(path, &old) == 0;
  if (exists && !S_ISREG(old.st_mode)) return write_through(path, data, size);
  if (exists && access(path, W_OK) != 0) return errno;
  struct rlimit limit; // writing past it would end the process by a signal
  if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY && size > limit.rlim_cur) return EFBIG;

  char target[MOST_PATH], fresh[MOST_PATH + 48];
  int error = follow_links(path, target);
  if (error) return error;
  int file = -1;
  for (int try = 0; file < 0; try++) {
    snprintf(fresh, sizeof fresh, "%.*s.topple-%ld-%u.tmp", folder_length(target), target, (long)getpid(),
             next_serial());
    file = open(fresh, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, exists ? 0600 : 0666);
    if (file < 0 && (errno != EEXIST || try == MOST_TRIES)) return errno;
  }
  if (exists) copy_permissions(file, &old);
  error = write_all(file, data, size);
  if (!error && fsync(file) != 0 && errno != EINVAL) error = errno;
  error = close_after(file, error);
  if (!error && rename(fresh, target) != 0) error = errno;
  if (error) unlink(fresh);
  else flush_folder(target);
  return error;
}
#endif
