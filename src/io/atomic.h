// The one way in which files are written: a new one is made beside the old, flushed to the disk, and renamed over it.
// It needs no library, so the runner has it even without `topple_io`. Each int that is returned is 0 or an errno.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <sys/stat.h>

enum { MOST_PATH = 4096 };

#ifdef _WIN32
typedef wchar_t PathChar;

// From UTF-8. Sets errno if it fails.
bool widen_path(const char *path, wchar_t wide[MOST_PATH]);
#else
typedef char PathChar;
#endif

typedef enum {
  DESTINATION_NEW,
  DESTINATION_FILE,
  DESTINATION_STREAM, // a device, a pipe or an open descriptor, which is written to and never replaced
} Destination;

typedef struct {
  Destination destination;
  int file;
  int error; // the first
  struct stat old;
  PathChar target[MOST_PATH];
  PathChar temporary[MOST_PATH + 48]; // empty while the new file has no name
} Writer;

// One that has opened must be committed or discarded.
int writer_open(Writer *writer, const char *path);
// After a failure it writes nothing more, and the commit fails.
int writer_write(Writer *writer, const void *data, size_t size);
int writer_commit(Writer *writer);
void writer_discard(Writer *writer);

int replace_file(const char *path, const void *data, size_t size);
// Adds all of the data to a regular file, or none of it.
int append_file(const char *path, const void *data, size_t size);
// Whether a file could be written there. It changes nothing, and opens no stream.
int probe_file(const char *path, Destination *destination);
