/* What LLVM's C API lacks for rewriting a module. */
#pragma once

#include <llvm-c/Core.h>
#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A new declaration without a name, with the model's properties and another type. Its parameter i has the attributes of
 * the model's parameter origins[i], or none if that is -1. With another result type, nothing is promised of that. */
LLVMValueRef native_function_like(LLVMValueRef model, LLVMTypeRef type, const int *origins);

/* A new call or invoke in front of the model, with its properties and another callee. `arguments` and `origins` have an
 * entry for each of the callee's parameters. A variadic callee also gets the model's variadic arguments. */
LLVMValueRef native_call_like(LLVMValueRef model, LLVMValueRef callee, const LLVMValueRef *arguments,
                              const int *origins);

/* The body still uses the parameters of `from`. */
void native_move_body(LLVMValueRef from, LLVMValueRef to);

/* Those attributes of a parameter that say how it is passed. */
void native_copy_abi_attributes(LLVMValueRef from, LLVMValueRef to, unsigned parameter);
/* The same for all arguments of a direct call and for its result, from its callee; and the calling convention. */
void native_adopt_callee_abi(LLVMValueRef call);

void native_restrict_to_inaccessible_memory(LLVMValueRef function);

/* A copy of a function, in the same module. */
LLVMValueRef native_duplicate_function(LLVMValueRef function);

/* Makes the memory(...) of a function or a call allow through arguments what it allows elsewhere. */
void native_widen_argument_memory(LLVMValueRef owner);

/* Turns the constant expressions that instructions make of the global into instructions. */
void native_expand_constant_users(LLVMValueRef global);

/* Whether the pointer is used for nothing but loads, perhaps at some offset. */
bool native_is_only_loaded(LLVMValueRef pointer);

/* The pointer without its constant offsets, whose sum goes to `offset`. */
LLVMValueRef native_strip_offsets(LLVMModuleRef module, LLVMValueRef pointer, int64_t *offset);

/* What a load of that type and offset gets from the variable's initialiser, or NULL. */
LLVMValueRef native_initial_value(LLVMValueRef variable, LLVMTypeRef type, int64_t offset);

/* The identity of an integer add, mul, and, or, xor, minimum or maximum. NULL for any other instruction. */
LLVMValueRef native_identity_of(LLVMValueRef inst);
/* The same operation without flags or attributes, in front of `place`. */
LLVMValueRef native_operation_like(LLVMValueRef model, LLVMValueRef a, LLVMValueRef b, LLVMValueRef place);

/* Takes `from` out of the block's phis. */
void native_remove_predecessor(LLVMBasicBlockRef block, LLVMBasicBlockRef from);

/* False unless the attribute is a range, and the value an integer constant. */
bool native_range_contains(LLVMAttributeRef attribute, LLVMValueRef value);
/* Limits the result of a load or a call to the range, on top of any range that it has. If no one range says both, it
 * changes nothing. */
void native_narrow_range(LLVMValueRef load_or_call, LLVMAttributeRef range);

/* Whether every call of the instruction's function gets to it. */
bool native_is_always_reached(LLVMValueRef inst);

bool native_calls_returns_twice(LLVMValueRef function);

#ifdef __cplusplus
}
#endif
