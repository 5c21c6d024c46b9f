/* Visiting the instructions of a function, in the order of its text. */
#pragma once

#include "ir/ir.h"

#define EACH_INST(inst, function)                                                                                      \
  for (const Block *block = (function)->blocks; block < (function)->blocks + (function)->block_count; block++)         \
    for (const Inst *inst = block->insts; inst < block->insts + block->inst_count; inst++)
