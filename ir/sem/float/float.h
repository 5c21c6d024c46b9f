/* Floating point, as the rest of the semantics see it. */
#pragma once

#include "ir/sem/intrinsics/intrinsics.h"
#include "smt/float/operation.h"

/* fneg, fadd, fsub, fmul, fdiv, frem, fcmp and the six conversions, with their fast-math flags. */
Value sem_float_instruction(Exec *x, const Inst *inst, const Value *args);

/* What the fast-math flags of a select or a phi do to its result. */
Value sem_float_result_flags(Exec *x, const Inst *inst, Value result);

/* What a call's flags do to its result, where the callee's semantics have not seen to that. `unknown` says that it has
 * none. */
Value sem_float_call_flags(Exec *x, const Inst *call, const Value *args, Value result, bool unknown);

/* Whether the float `bits` is in one of the classes of `mask`, as nofpclass and llvm.is.fpclass number them. */
Term sem_float_in_class(Exec *x, const Type *type, Term bits, uint32_t mask);

/* The value that a floating-point atomicrmw stores. */
Value sem_float_rmw(Exec *x, const Inst *inst, Value old, Value operand);

/* The semantics of a maths library function such as "sqrtf", or NULL. They give the result alone. */
const Intrinsic *sem_float_libcall(const char *name);

/* What that function does to errno. */
void sem_float_set_errno(Exec *x, const Inst *call, const Value *args, const Intrinsic *function);

/* A call may set errno in a case that passes assume away, such as a NaN under nnan. That is no event. This is where the
 * target relies on such an assumption and the source does not. */
Term sem_float_disregards_more_errno(const Run *source, const Run *target);

/* A constant for people: "1.5", "-inf", "nan(0x7fc00001)". */
char *sem_float_text(Smt *s, const Type *type, Term constant);

/* Why a proof about this source and its target would not count, or NULL. */
const char *sem_float_approximation(const Run *source, const Run *target);

/* What a proof still owes to the target's fast-math flags: ir/sem/float/fast_math.h. */
typedef enum {
  FLAGS_INHERITED,
  FLAGS_TO_TRACE, /* it counts only once it is repeated with Modes.float_tracing set */
} FlagsCheck;

/* `formula` is the one that the proof refuted, or NO_TERM if it takes several. */
FlagsCheck sem_float_check_flags(const Run *source, Run *target, Term formula);

/* Whether an operation shows its operands through the status flags, even if its result is unused. */
bool sem_float_keeps_exceptions(World *world);

/* A line for a counterexample in which `when` holds. */
typedef struct {
  Term when;
  const Function *function;
  const Inst *inst; /* the subject of the text, or NULL if it has its own */
  const char *text;
} FloatFact;

typedef VEC(FloatFact) FloatFactVec;

FloatFactVec sem_float_facts(const Run *run);

/* An operand of the run's arithmetic that no other operation gave. */
typedef struct {
  Term number;
  FloatFormat format;
} FloatInput;

typedef VEC(FloatInput) FloatInputVec;

FloatInputVec sem_float_inputs(const Run *run);

/* Whether the source has left choices of the target uncopied, so that FLOATS_EXACT may give the easier problem. */
bool sem_float_copied_in_part(const Run *source, const Run *target);

/* Whether the run has an approximation that a later FloatMode does away with: FLOATS_EXACT, or FLOATS_LOOSE. */
bool sem_float_has_copied(const Run *run);
bool sem_float_is_approximate(const Run *run);

/* Whether FLOATS_SAMPLED may find a counterexample that this run of the source, with its target, had to approximate. */
bool sem_float_may_be_sampled(const Run *source, const Run *target);

/* Sets up the environment at the function's entry. The target must not assume a denormal mode that the source does not.
 */
void sem_float_enter(Exec *x);
