#include <errno.h>
#include <stdatomic.h>
#include <unistd.h>

#include "io/atomic_system.h"

enum { MOST_TRIES = 100 }; // at a name for the new file

int name_temporary(Writer *writer, int create(Writer *writer, unsigned serial)) {
  static atomic_uint serial;
  int error = EEXIST;
  for (int try = 0; try < MOST_TRIES && error == EEXIST; try++) error = create(writer, atomic_fetch_add(&serial, 1));
  if (error) writer->temporary[0] = 0; // the name may belong to another writer
  return error;
}

// Some file systems only report a full disk here.
static int close_after(int file, int error) { return close(file) != 0 && !error ? errno : error; }

int writer_open(Writer *writer, const char *path) {
  *writer = (Writer){.file = -1};
  int error = find_destination(writer, path);
  if (error) return error;
  return writer->destination == DESTINATION_STREAM ? open_stream(writer) : open_temporary(writer);
}

int writer_write(Writer *writer, const void *data, size_t size) {
  if (!writer->error) writer->error = write_all(writer->file, data, size);
  return writer->error;
}

int writer_commit(Writer *writer) {
  if (writer->destination == DESTINATION_STREAM) return close_after(writer->file, writer->error);
  int error = close_after(writer->file, writer->error ? writer->error : finish_temporary(writer));
  if (!error) error = rename_temporary(writer);
  if (error && writer->temporary[0]) remove_temporary(writer);
  return error;
}

void writer_discard(Writer *writer) {
  writer->error = ECANCELED;
  writer_commit(writer);
}

int replace_file(const char *path, const void *data, size_t size) {
  Writer writer;
  int error = writer_open(&writer, path);
  if (error) return error;
  writer_write(&writer, data, size);
  return writer_commit(&writer);
}

int append_file(const char *path, const void *data, size_t size) {
  int file = open_to_append(path);
  if (file < 0) return errno;
  off_t end = lseek(file, 0, SEEK_END);
  if (end < 0) return close_after(file, errno);
  int error = write_all(file, data, size);
  if (error && ftruncate(file, end) != 0) error = errno;
  return close_after(file, error);
}

int probe_file(const char *path, Destination *destination) {
  Writer writer = {.file = -1};
  int error = find_destination(&writer, path);
  *destination = writer.destination;
  if (error || writer.destination == DESTINATION_STREAM) return error;
  error = open_temporary(&writer);
  if (!error) writer_discard(&writer);
  return error;
}
