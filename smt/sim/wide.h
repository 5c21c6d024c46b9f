#pragma once

#include "smt/sim/machine.h"

/* An operation whose result or an argument has more than 64 bits. Not for leaves, applications or selects. */
void wide_run(const Machine *m, const FlatNode *node, Row *result);
