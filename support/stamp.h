#pragma once

#include <stdint.h>
#include <sys/stat.h>

#include "support/hash.h"

/* A number that changes when the file is written or replaced; 0 if there is no such file. */
static inline uint64_t file_stamp(const char *path) {
  struct stat file;
  if (stat(path, &file) != 0 || !S_ISREG(file.st_mode)) return 0;
  return hash_add(hash_add(hash_mix((uint64_t)file.st_size), (uint64_t)file.st_mtim.tv_sec),
                  (uint64_t)file.st_mtim.tv_nsec);
}
