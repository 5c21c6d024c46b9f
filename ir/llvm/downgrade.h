/* Text from LLVM 23, spelled so that LLVM 22 reads it. Nothing is dropped: what 22 has no form for becomes a string
 * attribute or metadata, which is compared between the sides and which the importer knows or refuses. */
#pragma once

#include <llvm-c/Types.h>
#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The attribute that stands for dead_on_return(N). */
#define PARTLY_DEAD_ON_RETURN "dead-on-return-bytes"

/* The semantics leave that attribute out. For a caller that is harmless as long as the callee may write the bytes
 * anyway. True if the call has such an argument, and the callee cannot write it or its body may be looked into. */
bool downgrade_hides_a_write(LLVMValueRef call, bool bodies_are_seen);

/* From malloc, with the same lines. NULL if the text has nothing of the kind. */
char *downgrade_text(const char *text);

#ifdef __cplusplus
}
#endif
