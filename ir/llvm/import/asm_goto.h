/* LangRef, 'callbr': inline assembly that goes on at one of several blocks, as `asm goto` does. It is imported as a
 * call of that assembly which also gives the number of the block, and a `switch` on that number. */
#pragma once

#include "ir/llvm/import/importer.h"

/* How many instructions of the compact IR an instruction becomes: 1, unless it is a callbr. */
uint32_t import_inst_count(LLVMValueRef value);

/* Of a callbr's instructions, the one that gives its value. */
uint32_t asm_goto_result_index(LLVMValueRef callbr);

/* The first of `insts` has been imported as a call with the callbr's type and blocks. This fills in all of them. */
void asm_goto_lower(Importer *im, LLVMValueRef callbr, Inst *insts);
