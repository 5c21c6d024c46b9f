/* IR from an LLVM that is newer than the one whose LangRef this program was written for. */
#pragma once

#include "ir/llvm/module.h"

/* From this version on, nsz flips only operands, and `dereferenceable` holds only where the value is defined. */
enum { LLVM_23 = 23 };

/* The number in the first "clang version 23.1.0" or "LLVM version 23.1.0" of the text, or 0. */
uint32_t ir_version_in_text(const char *text);
uint32_t ir_llvm_major(void); /* of this build */

/* Whose LangRef holds, unless the user or their opt says otherwise: that of the LLVM which made the module,
 * if that is newer than this build's LLVM. */
uint32_t ir_langref_of(const IrModule *module);

/* Whether the data layout says that null is all ones in the address space, as "po5:32:32" does from LLVM 23 on. */
bool ir_null_is_all_ones(const char *layout, uint32_t address_space);

/* The keywords before an instruction's first type that we do not know, such as "elementwise"; or NULL. No accessor
 * can tell of a flag that is yet to be invented, so this reads the printed instruction. It is slow. */
const char *ir_unknown_keywords(Arena *arena, const char *instruction);
