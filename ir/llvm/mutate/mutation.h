/* What the files of this folder share. A mutation edits a function at a random place. It gives false if it found no
 * place, and it may leave the function invalid: the verifier has the last word. */
#pragma once

#include "ir/llvm/mutate/mutate.h"
#include "ir/llvm/mutate/native_edit.h"
#include "ir/llvm/shrink/draft.h"

typedef struct {
  DraftModule draft; /* its `function` is the one being mutated */
  LLVMContextRef context;
  Random *random;
  IrMutants donors; /* the test's functions, from which pieces are taken */
} Mutation;

static inline uint32_t pick(Mutation *m, size_t limit) { return random_below(m->random, (uint32_t)limit); }
static inline bool one_in(Mutation *m, uint32_t n) { return pick(m, n) == 0; }
#define PICK(m, array) ((array)[pick(m, sizeof(array) / sizeof((array)[0]))])

/* places.c. Those that pick give NULL if there is nothing to pick. */
typedef struct {
  LLVMValueRef user;
  unsigned index;
} OperandPlace;

LLVMValueRef pick_among(Mutation *m, Values values);
LLVMValueRef pick_instruction(Mutation *m, bool (*is_wanted)(LLVMValueRef inst));
/* An operand that may be replaced by another value of its type. The place's `user` is NULL if there is none. */
OperandPlace pick_operand(Mutation *m, bool (*is_wanted)(LLVMValueRef operand));
/* A parameter or an instruction that dominates `user`; of any type if `type` is NULL. */
LLVMValueRef pick_available(Mutation *m, LLVMValueRef user, LLVMTypeRef type, LLVMValueRef other_than);
/* The instruction before which a new value for the operand has to be built. */
LLVMValueRef insertion_point(OperandPlace place);
LLVMValueRef add_parameter(Mutation *m, LLVMTypeRef type);
Values function_parameters(Mutation *m);

LLVMTypeRef lane_type(LLVMTypeRef type); /* a scalar is its own lane */
LLVMTypeRef with_lane_type(LLVMTypeRef shape, LLVMTypeRef lane);
uint32_t lane_width(LLVMTypeRef type); /* 0 unless the lanes are integers */
bool has_float_lanes(LLVMTypeRef type);
bool is_number(LLVMValueRef value); /* its lanes are integers or floats */

/* constants.c */
typedef __int128 WideInt;
enum { WIDEST_CONSTANT = 128 };
WideInt constant_value(LLVMValueRef integer);                   /* with its sign; the low bits of a wider one */
LLVMValueRef constant_integer(LLVMTypeRef type, WideInt value); /* a splat for a vector */
LLVMValueRef constant_splat(LLVMTypeRef type, LLVMValueRef lane);
/* A value at which folds tend to go wrong. NULL unless the type is a number's, of a fixed size. */
LLVMValueRef constant_at_a_limit(Mutation *m, LLVMTypeRef type);
bool mutate_constant(Mutation *m);
bool mutate_all_constants(Mutation *m);
bool mutate_shuffle_mask(Mutation *m);

/* flags.c */
bool mutate_flag(Mutation *m);
bool mutate_access(Mutation *m);
bool mutate_attribute(Mutation *m);

/* operations.c */
bool mutate_opcode(Mutation *m);
bool mutate_predicate(Mutation *m);
bool mutate_operand_order(Mutation *m);
bool mutate_operand(Mutation *m);
bool mutate_position(Mutation *m);
/* NULL if the intrinsic has no such overload. */
LLVMValueRef build_intrinsic(Mutation *m, unsigned id, LLVMTypeRef result, LLVMValueRef *arguments, unsigned count);
LLVMValueRef build_random_operation(Mutation *m, LLVMValueRef a, LLVMValueRef b);

/* grafts.c */
bool mutate_with_extra_use(Mutation *m);
bool mutate_with_new_operation(Mutation *m);
bool mutate_with_piece(Mutation *m);
bool mutate_with_condition(Mutation *m);
LLVMValueRef use_function(LLVMModuleRef module, LLVMTypeRef type); /* declares a `void (type)` */

/* retype.c */
bool mutate_width(Mutation *m);
bool mutate_lanes(Mutation *m);
bool mutate_float_type(Mutation *m);
/* Gives an instruction, with its constant operands, `to` wherever it has `from`. */
bool retype_instruction(Mutation *m, LLVMValueRef inst, LLVMTypeRef from, LLVMTypeRef to);
