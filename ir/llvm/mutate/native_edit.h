/* The edits that LLVM's C API lacks. */
#pragma once

#include <llvm-c/Core.h>
#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A copy in the same module, with external linkage. */
LLVMValueRef native_clone_function(LLVMValueRef function, const char *name);
void native_move_function(LLVMValueRef function, LLVMModuleRef module);
bool native_function_is_valid(LLVMValueRef function);
/* Takes off the numbers that a struct's name gains each time that it is read into one context. */
void native_shorten_type_names(LLVMModuleRef module);

/* Two functions of one context have the same hash if they differ in names alone. It varies from run to run. */
uint64_t native_function_hash(LLVMValueRef function);

/* None of these checks anything. The function may be invalid until its other values have followed. */
void native_set_type(LLVMValueRef value, LLVMTypeRef type);
void native_set_callee(LLVMValueRef call, LLVMValueRef function);
void native_set_predicate(LLVMValueRef comparison, unsigned predicate);
void native_set_shuffle_lane(LLVMValueRef shuffle, unsigned lane, int from);
void native_swap_successors(LLVMValueRef branch);
void native_take_flags_and_name(LLVMValueRef inst, LLVMValueRef from);           /* the flags that both can have */
void native_replace_fast_math_flags(LLVMValueRef inst, LLVMFastMathFlags flags); /* the C API only adds them */

/* The declaration of the intrinsic with that type, or NULL if it has no such overload. */
LLVMValueRef native_intrinsic_with_type(LLVMModuleRef module, unsigned id, LLVMTypeRef type);

#ifdef __cplusplus
}
#endif
