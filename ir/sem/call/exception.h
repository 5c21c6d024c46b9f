/* Exceptions: which landing pad takes one, and what it is given. The rules are those of the LangRef's 'landingpad' and
 * 'resume', and of "Exception Handling in LLVM".
 *
 * An exception is a pointer. Which types it matches is an input, and so is each type's number.
 *
 * Inlining appends the caller's clauses to a pad's own, so a pad may be entered for an exception that it does not
 * list. It must then resume ("Restrictions" in that document). An inlined callee of the source is run as if it were
 * inlined. So is the checked function, into a caller whose clauses are an input; a counterexample must not need that.
 */
#pragma once

#include "ir/sem/state.h"

/* What a run's landing pads did. */
typedef struct {
  Term uncaught;             /* a pad was entered although no clause matched, as a cleanup is */
  Term uninvited;            /* a pad of the checked function was entered only for the sake of its caller */
  const Global *personality; /* of the last function with a pad that an exception can reach, or NULL */
} Landings;

/* The pointer type of State.exception. */
const Type *exception_type(Exec *x);

/* The current call unwinds where `condition` holds, and goes on otherwise. */
void exception_throw_if(Exec *x, Term condition, Lane exception);

/* Whether the exception on `thrown` enters the landing pad of `call`. If not, it leaves the function. */
Term exception_lands(Exec *x, const Inst *call, const State *thrown);

Value sem_landingpad(Exec *x, const Inst *inst);

/* Makes the operand of `resume` the exception in flight. */
void exception_resume(Exec *x, Value operand);

/* The selector that a caller of the checked function expects with this exception. */
Term exception_callers_selector(Exec *x, Lane exception);
