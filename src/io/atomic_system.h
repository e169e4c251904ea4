// What atomic.c needs of the system, from atomic_posix.c or atomic_windows.c. Each int is 0 or an errno, unless noted.
#pragma once

#include "io/atomic.h"

// Sets `destination`, `target` and `old`.
int find_destination(Writer *writer, const char *path);
// These two set `file`.
int open_stream(Writer *writer);
int open_temporary(Writer *writer);
// Returns a descriptor, or -1 and sets errno.
int open_to_append(const char *path);
int write_all(int file, const char *data, size_t size);
// Flushes the new file, and gives it a name and the old one's permissions.
int finish_temporary(Writer *writer);
// If this fails, the old file is as it was.
int rename_temporary(const Writer *writer);
void remove_temporary(const Writer *writer);

// atomic.c: calls `create` with one serial number after another, until the name that it makes is free.
int name_temporary(Writer *writer, int create(Writer *writer, unsigned serial));
