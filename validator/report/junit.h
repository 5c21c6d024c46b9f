/* Records as JUnit XML: `incorrect` is a failure, a crash, a disagreement or an unreadable file an error, and the
 * undecided skipped. */
#pragma once

#include <stdio.h>

#include "validator/work/record.h"

typedef struct {
  const char *path;
  FILE *cases; /* they wait in a nameless file, since the totals come first */
  uint64_t tests, failures, errors, skipped;
  double seconds;
} JUnit;

/* Those that give false have said why. */
bool junit_open(JUnit *junit, const char *path);
void junit_add(JUnit *junit, const json_t *record);
bool junit_close(JUnit *junit);
