/* Telling reduced failures apart by their cause. */
#pragma once

#include "support/json.h"
#include "support/map.h"

typedef struct {
  Arena *arena;
  Map seen;
} FailureCauses;

/* Whether no failure like this record has been added before. */
bool causes_add(FailureCauses *causes, const json_t *failure);
