#pragma once

#include "smt/flat.h"

/* Appends facts that hold whenever `result` is the value of the node's operation on `args`. There are as many, in the
 * same order, whatever the arguments are, so a call with constants tells which of them a model violates. */
void lemmas_append(Smt *s, Arena *arena, TermVec *lemmas, const FlatNode *node, const Term args[3], Term result);
