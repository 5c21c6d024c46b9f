/* The files of a sweep. */
#pragma once

#include "validator/work/unit.h"

typedef struct {
  uint32_t index, count; /* a count of 0 is no shard at all */
} Shard;

typedef struct {
  Units units;    /* this shard's, in the order of their paths */
  uint64_t total; /* of all shards */
  /* With a shard: of all shards' files, their contents and their names within the folders given, so it is the same
   * wherever the corpus is mounted. */
  uint64_t digest;
} Corpus;

/* Walks the operands. A file that is no half of a pair is opened by `open_single`. False if an operand does not
 * exist; it has said so. */
bool corpus_find(const Options *options, Shard shard, const char *(*open_single)(Batch *, Outlet *), Corpus *corpus);
