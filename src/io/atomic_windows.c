#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <windows.h>

#include "io/atomic_system.h"

enum { LARGEST_WRITE = 1 << 30, SHARING = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE };

bool widen_path(const char *path, wchar_t wide[MOST_PATH]) {
  if (MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, wide, MOST_PATH)) return true;
  errno = GetLastError() == ERROR_NO_UNICODE_TRANSLATION ? EILSEQ : ENAMETOOLONG;
  return false;
}

static int last_errno(void) {
  switch (GetLastError()) {
  case ERROR_FILE_EXISTS: return EEXIST;
  case ERROR_FILE_NOT_FOUND:
  case ERROR_PATH_NOT_FOUND: return ENOENT;
  case ERROR_INVALID_NAME: return EINVAL;
  case ERROR_FILENAME_EXCED_RANGE: return ENAMETOOLONG;
  case ERROR_DISK_FULL: return ENOSPC;
  default: return EACCES;
  }
}

static void follow_links(HANDLE file, wchar_t path[MOST_PATH]) {
  wchar_t real[MOST_PATH];
  DWORD length = GetFinalPathNameByHandleW(file, real, MOST_PATH, 0);
  if (length > 0 && length < MOST_PATH) memcpy(path, real, (length + 1) * sizeof *real);
}

int find_destination(Writer *writer, const char *path) {
  if (!widen_path(path, writer->target)) return errno;
  HANDLE file = CreateFileW(writer->target, 0, SHARING, NULL, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, NULL);
  if (file == INVALID_HANDLE_VALUE) return 0;
  writer->destination = GetFileType(file) == FILE_TYPE_DISK ? DESTINATION_FILE : DESTINATION_STREAM;
  if (writer->destination == DESTINATION_FILE) follow_links(file, writer->target);
  CloseHandle(file);
  DWORD attributes = writer->destination == DESTINATION_FILE ? GetFileAttributesW(writer->target) : 0;
  return attributes & FILE_ATTRIBUTE_DIRECTORY ? EISDIR : attributes & FILE_ATTRIBUTE_READONLY ? EACCES : 0;
}

int open_to_append(const char *path) {
  wchar_t wide[MOST_PATH];
  return widen_path(path, wide) ? _wopen(wide, O_WRONLY | O_APPEND | O_BINARY) : -1;
}

int open_stream(Writer *writer) {
  writer->file = _wopen(writer->target, O_WRONLY | O_BINARY);
  return writer->file < 0 ? errno : 0;
}

static void set_delete_on_close(int file, bool deletes) {
  FILE_DISPOSITION_INFO disposition = {deletes};
  SetFileInformationByHandle((HANDLE)_get_osfhandle(file), FileDispositionInfo, &disposition, sizeof disposition);
}

// Until it is whole, the file is deleted on close, so that a process that is killed leaves nothing.
static int create_temporary(Writer *writer, unsigned serial) {
  swprintf(writer->temporary, sizeof writer->temporary / sizeof(wchar_t), L"%ls.%lu-%u.tmp", writer->target,
           GetCurrentProcessId(), serial);
  HANDLE file = CreateFileW(writer->temporary, GENERIC_WRITE | DELETE, SHARING, NULL, CREATE_NEW, 0, NULL);
  if (file == INVALID_HANDLE_VALUE) return last_errno();
  writer->file = _open_osfhandle((intptr_t)file, O_WRONLY | O_BINARY);
  if (writer->file < 0) {
    CloseHandle(file);
    remove_temporary(writer);
    return EMFILE;
  }
  set_delete_on_close(writer->file, true);
  return 0;
}

int open_temporary(Writer *writer) { return name_temporary(writer, create_temporary); }

int write_all(int file, const char *data, size_t size) {
  while (size > 0) {
    int count = write(file, data, size < LARGEST_WRITE ? (unsigned)size : LARGEST_WRITE);
    if (count <= 0) return count < 0 ? errno : ENOSPC;
    data += count;
    size -= count;
  }
  return 0;
}

// Some file systems have no permissions, which does not stop a save.
static void copy_permissions(const wchar_t *from, const wchar_t *to) {
  DWORD size = 0;
  GetFileSecurityW(from, DACL_SECURITY_INFORMATION, NULL, 0, &size);
  void *security = size > 0 ? malloc(size) : NULL;
  if (security && GetFileSecurityW(from, DACL_SECURITY_INFORMATION, security, size, &size))
    SetFileSecurityW(to, DACL_SECURITY_INFORMATION, security);
  free(security);
}

int finish_temporary(Writer *writer) {
  if (_commit(writer->file) != 0) return errno;
  set_delete_on_close(writer->file, false);
  if (writer->destination == DESTINATION_FILE) copy_permissions(writer->target, writer->temporary);
  return 0;
}

// Not ReplaceFileW: that takes several steps, and can fail after it has deleted the old file.
int rename_temporary(const Writer *writer) {
  if (MoveFileExW(writer->temporary, writer->target, MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH)) return 0;
  return last_errno();
}

void remove_temporary(const Writer *writer) { _wunlink(writer->temporary); }
