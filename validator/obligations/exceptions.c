/* What the two runs have to agree on where exceptions are thrown. ir/sem/call/exception.h has the model. */
#include "ir/sem/call/exception.h"
#include "validator/obligations/obligations.h"

static void compare_exceptions(Obligations *o, Term both_unwind) {
  Smt *s = o->smt;
  MemoryView before = {&o->source->exec, &o->source->unwound.state},
             after = {&o->target->exec, &o->target->unwound.state};
  LaneDifference d =
      compare_lanes(before, after, exception_type(before.x), before.state->exception, after.state->exception);
  obligations_add(o, (Violation){.kind = VIOLATION_ENDING,
                                 .reason = "another exception is thrown",
                                 .when = smt_and(s, both_unwind, smt_or(s, d.poison, d.value)),
                                 .maybe_spurious = d.approximate,
                                 .why_spurious = "the provenance of an exception"});
}

/* The unwinder ignores the selector that is resumed, but a caller that inlines the function dispatches on it. It has to
 * be the source's, or the one that this caller would get from the unwinder. */
static void compare_selectors(Obligations *o, Term both_unwind) {
  Smt *s = o->smt;
  const State *before = &o->source->unwound.state, *after = &o->target->unwound.state;
  if (smt_is_false(s, after->resumed)) return;
  Term defined = smt_not(s, after->selector.poison);
  Term expected = exception_callers_selector(&o->target->exec, after->exception);
  Term allowed = smt_and(s, defined, smt_eq(s, after->selector.bits, expected));
  Term same = smt_and(s, defined, smt_eq(s, before->selector.bits, after->selector.bits));
  allowed = smt_or(s, allowed, smt_and(s, before->resumed, smt_or(s, before->selector.poison, same)));
  obligations_add_unsure(o, smt_and(s, smt_and(s, both_unwind, after->resumed), smt_not(s, allowed)),
                         "who reads the selector that is resumed");
}

/* "Exception Handling in LLVM", "Try/Catch": an unwinder may end the program, and run no cleanup, if nothing catches
 * the exception. So a cleanup that does not resume cannot stand for a catch. */
static void require_catches(Obligations *o) {
  Smt *s = o->smt;
  Term only_in_target = smt_and(s, o->target->landings.uncaught, smt_not(s, o->source->landings.uncaught));
  obligations_add_unsure(o, smt_and(s, only_in_target, smt_not(s, o->target->unwound.when)),
                         "whether the unwinder runs a cleanup that does not resume");
}

/* "Exception Handling in LLVM", "Itanium ABI Zero-cost Exception Handling": before it runs a cleanup, the unwinder
 * looks for a handler in the callers. They need not be prepared for that if the function is nounwind. */
static void check_added_nounwind(Obligations *o) {
  const Exec *x = &o->target->exec;
  if (run_checked(x)->attrs.flags & ~run_source(x)->attrs.flags & FN_NOUNWIND)
    obligations_add_unsure(o, o->target->landings.uncaught, "the search for a handler above a nounwind function");
}

void obligations_of_exceptions(Obligations *o) {
  Smt *s = o->smt;
  const Global *before = o->source->landings.personality, *after = o->target->landings.personality;
  if (before && after && before != after) obligations_add_unsure(o, smt_bool(s, true), "another personality");
  require_catches(o);
  check_added_nounwind(o);
  if (smt_is_false(s, o->source->unwound.when) || smt_is_false(s, o->target->unwound.when)) return;
  /* Where only one side unwinds, the endings differ. */
  Term both_unwind = o->source->unwound.when;
  compare_exceptions(o, both_unwind);
  compare_selectors(o, both_unwind);
}
