/* Building a function of the compact IR out of copies of others. Registers are numbered in the order of the
 * instructions, so they get their numbers only when the function is finished. */
#pragma once

#include "ir/ir.h"
#include "support/vec.h"

typedef struct {
  Inst inst;
  Operand *result; /* or NULL */
} DraftInst;

typedef struct {
  VEC(DraftInst) insts;
} DraftBlock;

typedef struct {
  Arena *arena;
  Function *function;     /* its header may be changed until it is finished */
  DraftBlock *drafts;     /* by the number of the block */
  Block *blocks;          /* what those become */
  VEC(DraftInst) allocas; /* these go in front of the entry block */
} FunctionDraft;

/* Where the values and the blocks of a function are in the draft. */
typedef struct {
  const Function *function;
  const Operand **values; /* by register */
  uint32_t *first, *last; /* by block: the drafts that it was split into. The user fills these in */
} BodyCopy;

/* False if an instruction has a blockaddress, which would still name the original's block. */
bool draft_can_copy(const Function *f);

/* It has the header of `like`. */
FunctionDraft draft_new(Arena *arena, const Function *like, uint32_t block_count);

/* In the first, the user gives the parameters their values. In the second they are the draft's own. */
BodyCopy draft_copy_of_body(Arena *arena, const Function *f);
BodyCopy draft_copy_of_root(Arena *arena, const Function *f);

Operand *draft_register(Arena *arena, const Type *type);
const Operand *draft_value(const BodyCopy *copy, const Operand *operand);

/* The instruction with the copy's values and blocks. */
Inst draft_copy_inst(FunctionDraft *out, const BodyCopy *copy, const Inst *inst);

/* `result` is from draft_register() or from a copy's values, or NULL. */
void draft_emit(FunctionDraft *out, uint32_t block, Inst inst, const Operand *result);
void draft_jump(FunctionDraft *out, uint32_t from, uint32_t to, Flags flags);

const Function *draft_finish(FunctionDraft *out, const BodyCopy *root);

/* The block that a label of the imported function leads to; NULL if it is of another function. */
const Block *ir_block_of_label(const Function *f, const Block *label);
