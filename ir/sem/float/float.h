/* Floating point, as the rest of the semantics see it. */
#pragma once

#include "ir/sem/intrinsics/intrinsics.h"

/* fneg, fadd, fsub, fmul, fdiv, frem, fcmp and the six conversions, with their fast-math flags. */
Value sem_float_instruction(Exec *x, const Inst *inst, const Value *args);

/* What the fast-math flags of a select, a phi or an unknown call do to its result. */
Value sem_float_result_flags(Exec *x, const Inst *inst, Value result);

/* Whether the float `bits` is in one of the classes of `mask`, as nofpclass and llvm.is.fpclass number them. */
Term sem_float_in_class(Exec *x, const Type *type, Term bits, uint32_t mask);

/* The value that a floating-point atomicrmw stores. */
Value sem_float_rmw(Exec *x, const Inst *inst, Value old, Value operand);

/* The semantics of a maths library function such as "sqrtf", or NULL. They give the result alone. */
const Intrinsic *sem_float_libcall(const char *name);

/* What that function does to errno. */
void sem_float_set_errno(Exec *x, const Inst *call, const Value *args, const Intrinsic *function);

/* A constant for people: "1.5", "-inf", "nan(0x7fc00001)". */
char *sem_float_text(Smt *s, const Type *type, Term constant);

/* Why a proof about this source and its target would not count, or NULL: the target has more licence to rewrite, or it
 * may raise other exceptions. */
const char *sem_float_doubt(const Run *source);

/* Whether the source has left choices of the target uncopied, so that FLOATS_EXACT may give the easier problem. */
bool sem_float_copied_in_part(const Run *source);

/* Whether the run has an approximation that a later FloatMode does away with: FLOATS_EXACT, or FLOATS_LOOSE. */
bool sem_float_has_copied(const Run *run);
bool sem_float_is_approximate(const Run *run);

/* At the function's entry: the target must not assume a denormal mode that the source does not. */
void sem_float_enter(Exec *x);
