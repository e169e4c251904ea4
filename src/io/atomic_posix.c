#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "io/atomic_system.h"

enum { MOST_LINKS = 40 };

typedef struct {
  char text[MOST_PATH + 1];
} Path;

static int folder_length(const char *path) {
  const char *slash = strrchr(path, '/');
  return slash ? (int)(slash - path) + 1 : 0;
}

static Path folder_of(const char *path) {
  Path folder;
  snprintf(folder.text, sizeof folder.text, "%.*s.", folder_length(path), path);
  return folder;
}

// Such as /dev/fd/1. It stands for what is open there, even if that is a regular file.
static bool names_descriptor(const char *path) {
  char real[MOST_PATH];
  if (!realpath(folder_of(path).text, real)) return false;
  return strcmp(real, "/dev/fd") == 0 || fnmatch("/proc/*/fd", real, 0) == 0;
}

// Unlike realpath, this also follows a link to a file that is not there yet.
static int follow_links(const char *path, char target[MOST_PATH]) {
  if (snprintf(target, MOST_PATH, "%s", path) >= MOST_PATH) return ENAMETOOLONG;
  for (int i = 0; i < MOST_LINKS; i++) {
    char link[MOST_PATH];
    ssize_t length = readlink(target, link, sizeof link);
    if (length <= 0 || names_descriptor(target)) return 0;
    int kept = link[0] == '/' ? 0 : folder_length(target);
    if (kept + length >= MOST_PATH) return ENAMETOOLONG;
    memcpy(target + kept, link, length);
    target[kept + length] = '\0';
  }
  return ELOOP;
}

int find_destination(Writer *writer, const char *path) {
  int error = follow_links(path, writer->target);
  if (error) return error;
  bool is_descriptor = names_descriptor(writer->target);
  if (stat(writer->target, &writer->old) != 0) return errno == ENOENT && *path && !is_descriptor ? 0 : errno;
  if (S_ISDIR(writer->old.st_mode)) return EISDIR;
  writer->destination = S_ISREG(writer->old.st_mode) && !is_descriptor ? DESTINATION_FILE : DESTINATION_STREAM;
  return is_descriptor || access(writer->target, W_OK) == 0 ? 0 : errno;
}

// The descriptor of this process that the target names, or -1.
static int own_descriptor(const Writer *writer) {
  if (!names_descriptor(writer->target)) return -1;
  int number = (int)strtol(writer->target + folder_length(writer->target), NULL, 10);
  struct stat own;
  return fstat(number, &own) == 0 && own.st_dev == writer->old.st_dev && own.st_ino == writer->old.st_ino ? number : -1;
}

// Without O_NONBLOCK it would wait for a pipe's reader.
int open_to_append(const char *path) { return open(path, O_WRONLY | O_APPEND | O_CLOEXEC | O_NONBLOCK); }

// A copy of a descriptor shares its offset, so what is printed later does not write over this.
int open_stream(Writer *writer) {
  int own = own_descriptor(writer);
  if (own >= 0) fflush(stdout);
  writer->file = own >= 0 ? fcntl(own, F_DUPFD_CLOEXEC, 0) : open_to_append(writer->target);
  return writer->file < 0 ? errno : 0;
}

static mode_t first_mode(const Writer *writer) { return writer->destination == DESTINATION_FILE ? 0600 : 0666; }

static Path path_of_descriptor(int file) {
  Path path;
  snprintf(path.text, sizeof path.text, "/proc/self/fd/%d", file);
  return path;
}

// Makes the new file under this name; or links it there, if it is open already.
static int create_temporary(Writer *writer, unsigned serial) {
  char *name = writer->temporary;
  snprintf(name, sizeof writer->temporary, "%.*s.topple-%ld-%u.tmp", folder_length(writer->target), writer->target,
           (long)getpid(), serial);
  if (writer->file >= 0)
    return linkat(AT_FDCWD, path_of_descriptor(writer->file).text, AT_FDCWD, name, AT_SYMLINK_FOLLOW) == 0 ? 0 : errno;
  writer->file = open(name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, first_mode(writer));
  return writer->file < 0 ? errno : 0;
}

// Where it can, the file has no name until it is whole, so that a process that is killed leaves nothing.
int open_temporary(Writer *writer) {
#ifdef O_TMPFILE
  if (access("/proc/self/fd", X_OK) == 0)
    writer->file = open(folder_of(writer->target).text, O_TMPFILE | O_WRONLY | O_CLOEXEC, first_mode(writer));
#endif
  return writer->file >= 0 ? 0 : name_temporary(writer, create_temporary);
}

// Writing past it would end the process by a signal.
static bool passes_size_limit(int file, size_t size) {
  struct rlimit limit;
  struct stat status;
  if (getrlimit(RLIMIT_FSIZE, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) return false;
  return fstat(file, &status) == 0 && S_ISREG(status.st_mode) && (rlim_t)status.st_size + size > limit.rlim_cur;
}

int write_all(int file, const char *data, size_t size) {
  if (passes_size_limit(file, size)) return EFBIG;
  while (size > 0) {
    ssize_t count = write(file, data, size);
    if (count > 0) data += count, size -= count;
    else if (count == 0) return ENOSPC;
    else if (errno == EAGAIN) poll(&(struct pollfd){.fd = file, .events = POLLOUT}, 1, -1);
    else if (errno != EINTR) return errno;
  }
  return 0;
}

// Only root can change a file's owner, and some file systems have no permissions: neither stops a save.
static void copy_permissions(int file, const struct stat *old) {
  bool has_group = fchown(file, old->st_uid, old->st_gid) == 0 || fchown(file, (uid_t)-1, old->st_gid) == 0;
  fchmod(file, old->st_mode & (has_group ? 07777 : 0707));
}

int finish_temporary(Writer *writer) {
  if (writer->destination == DESTINATION_FILE) copy_permissions(writer->file, &writer->old);
  if (fsync(writer->file) != 0 && errno != EINVAL) return errno;
  return writer->temporary[0] ? 0 : name_temporary(writer, create_temporary);
}

int rename_temporary(const Writer *writer) {
  if (rename(writer->temporary, writer->target) != 0) return errno;
  int folder = open(folder_of(writer->target).text, O_RDONLY | O_CLOEXEC);
  if (folder < 0) return 0;
  fsync(folder);
  close(folder);
  return 0;
}

void remove_temporary(const Writer *writer) { unlink(writer->temporary); }
