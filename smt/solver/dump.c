/* --dump-smt */
#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>

#include "smt/solver/smtlib.h"

enum { LONGEST_NAME = 100 };

/* Functions of one name may be checked at the same time, so a file that exists is passed over. */
void smtlib_dump(const Flat *flat, const DecideOptions *options, const char *suffix, uint32_t *number) {
  char *name = arena_printf(flat->arena, "%.*s", LONGEST_NAME, options->dump_name ? options->dump_name : "");
  for (char *c = name; *c; c++)
    if (!isalnum((unsigned char)*c)) *c = '_';
  mkdir(options->dump_dir, 0777);
  FILE *file;
  do
    file = fopen(arena_printf(flat->arena, "%s/%s%s.%u.smt2", options->dump_dir, name, suffix, ++*number), "wxe");
  while (!file && errno == EEXIST);
  if (!file) return;
  fputs(smtlib_query(flat, false), file);
  fclose(file);
}
