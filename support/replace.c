#include "support/replace.h"

#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

bool replacement_open(Arena *arena, FileReplacement *replacement, const char *path) {
  signal(SIGXFSZ, SIG_IGN); /* a limit on files' sizes is then an error like a full disk */
  struct stat old;
  bool exists = stat(path, &old) == 0;
  if (exists && !S_ISREG(old.st_mode)) {
    *replacement = (FileReplacement){.out = fopen(path, "we"), .path = path};
    return replacement->out;
  }
  *replacement = (FileReplacement){0};
  if (exists && access(path, W_OK) != 0) return false;
  char resolved[PATH_MAX];
  replacement->path = realpath(path, resolved) ? arena_strdup(arena, resolved) : path;
  replacement->draft = arena_printf(arena, "%s.%d.part", replacement->path, getpid());
  replacement->out = fopen(replacement->draft, "wxe");
  if (replacement->out && exists) fchmod(fileno(replacement->out), old.st_mode & ACCESSPERMS);
  return replacement->out;
}

bool replacement_commit(FileReplacement *replacement) {
  bool written = fflush(replacement->out) == 0 && !ferror(replacement->out);
  written = fclose(replacement->out) == 0 && written;
  if (!replacement->draft) return written;
  if (written && rename(replacement->draft, replacement->path) == 0) return true;
  int cause = errno;
  unlink(replacement->draft);
  errno = cause;
  return false;
}

void replacement_abandon(FileReplacement *replacement) {
  fclose(replacement->out);
  if (replacement->draft) unlink(replacement->draft);
}
