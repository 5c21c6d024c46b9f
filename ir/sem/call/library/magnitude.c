/* Results of which C fixes only the sign, or only whether they are zero (C11 7.24.4, 7.4.1, 7.21.7.4).
 *
 * The library picks the magnitude, or the compiler does where it replaces the call. A source that could pick any might
 * pick one that makes it undefined, as INT_MIN does in `-strcmp(a, b)`, and any target would refine it. So in a proof
 * the source gets what the library gave the target, or what a compiler puts in place of the call. A counterexample has
 * to hold whatever the source picks. */
#include <string.h>

#include "ir/sem/call/library/library.h"
#include "ir/sem/run.h"

#define MAGNITUDE "the magnitude of a library function's result"

static uint32_t calls_like(const Exec *x, Side side, const Inst *inst) {
  uint32_t count = 0;
  VEC_EACH (other, &x->world->survey.calls[side])
    count += (*other)->call->function && !strcmp((*other)->call->function->name, inst->call->function->name);
  return count;
}

/* The target's magnitudes for the same question, or for any if `nonzero` is NO_TERM. */
static TermVec targets_magnitudes(Exec *x, Term nonzero, uint32_t width) {
  TermVec found = {0};
  VEC_EACH (magnitude, x->run->hints->magnitudes)
    if ((!nonzero || magnitude->nonzero == nonzero) && smt_width(x->smt, magnitude->choice) == width)
      VEC_PUSH(x->arena, &found, magnitude->choice);
  return found;
}

static bool has_range(const ValueAttrs *attrs) { return attrs->range.count || attrs->range_metadata.count; }

/* The function returns the result at once, and nothing limits it. So no magnitude makes the source undefined. */
static bool is_only_returned(const LibraryCall *call) {
  const Exec *x = call->x;
  const Inst *inst = call->inst, *next = inst + 1;
  if (x->now->frame->caller || inst->opcode != INST_CALL || next->opcode != INST_RET || !next->operand_count)
    return false;
  if (next->operands[0]->kind != OPERAND_REGISTER || next->operands[0]->reg != inst->reg) return false;
  for (uint32_t i = 0; i < x->function->param_count; i++)
    if (x->function->params[i].attrs.flags & ATTR_RETURNED) return false;
  for (uint32_t i = 0; i < call->promises.count; i++)
    if (call->promises.args[i].flags & ATTR_RETURNED) return false;
  return !has_range(inst->result) && !has_range(&inst->call->function->result_attrs) &&
         !has_range(&x->function->result_attrs);
}

/* `folded` has what a compiler may give instead of the library, besides 0, 1 and -1. Its entries may be NO_TERM. */
static Term narrow(LibraryCall *call, Term choice, Term nonzero, const Term folded[2]) {
  Exec *x = call->x;
  Smt *s = x->smt;
  uint32_t width = smt_width(s, choice);
  if (!x->run->hints->magnitudes->count && is_only_returned(call)) return choice;
  TermVec allowed = targets_magnitudes(x, nonzero, width);
  if (!allowed.count || calls_like(x, SIDE_TARGET, call->inst) < calls_like(x, SIDE_SOURCE, call->inst)) {
    allowed = targets_magnitudes(x, NO_TERM, width);
    for (uint32_t i = 0; i < 2; i++)
      if (folded[i]) VEC_PUSH(x->arena, &allowed, smt_resize(s, folded[i], width, true));
    VEC_PUSH(x->arena, &allowed, smt_const(s, width, 1));
    VEC_PUSH(x->arena, &allowed, smt_zero(s, width)); /* which becomes 1 or -1 where the result is not zero */
  }
  Term is_narrowed = exec_shared(x, MAGNITUDE, 1, HINT_RARE, NO_TERM, NO_TERM, NO_TERM);
  exec_approximate_if(x, is_narrowed, MAGNITUDE);
  Term stands = smt_not(s, is_narrowed);
  VEC_EACH (value, &allowed)
    stands = smt_or(s, stands, smt_eq(s, choice, *value));
  return smt_ite(s, stands, choice, VEC_LAST(&allowed));
}

/* Each call picks its own, although a real function repeats itself. That shows only where the target repeats a call. */
static Term choose_magnitude(LibraryCall *call, Term nonzero, Term difference, Term wide_difference) {
  Exec *x = call->x;
  Term choice = exec_choose(x, call->inst->type->bits, "comparison");
  if (x->side == SIDE_SOURCE)
    return x->run->hints ? narrow(call, choice, nonzero, (Term[]){difference, wide_difference}) : choice;
  VEC_PUSH(x->arena, &x->run->magnitudes, (Magnitude){nonzero, choice});
  uint32_t before = calls_like(x, SIDE_SOURCE, call->inst);
  if (before && calls_like(x, SIDE_TARGET, call->inst) > before)
    exec_approximate_if(x, smt_is_nonzero(x->smt, choice), "the size of a repeated call's result");
  return choice;
}

/* The choice is the result where it may be, so that the choice which matches a result is easy to find. */
Value library_order(LibraryCall *call, Order order, Term wide_difference) {
  Smt *s = call->x->smt;
  uint32_t width = call->inst->type->bits;
  Term choice = choose_magnitude(call, smt_or(s, order.less, order.greater), order.difference, wide_difference);
  Term zero = smt_zero(s, width);
  Term negative = smt_ite(s, smt_sign(s, choice), choice, smt_ones(s, width));
  Term positive = smt_ite(s, smt_slt(s, zero, choice), choice, smt_const(s, width, 1));
  return library_integer(call, smt_ite(s, order.less, negative, smt_ite(s, order.greater, positive, zero)));
}

Value library_truth(LibraryCall *call, Term condition, Term difference) {
  Smt *s = call->x->smt;
  uint32_t width = call->inst->type->bits;
  Term choice = choose_magnitude(call, condition, difference, NO_TERM);
  Term nonzero = smt_ite(s, smt_is_zero(s, choice), smt_const(s, width, 1), choice);
  return library_integer(call, smt_ite(s, condition, nonzero, smt_zero(s, width)));
}

Value library_success(LibraryCall *call) {
  Smt *s = call->x->smt;
  Term choice = choose_magnitude(call, smt_bool(s, true), NO_TERM, NO_TERM);
  return library_integer(call, smt_ite(s, smt_sign(s, choice), smt_zero(s, call->inst->type->bits), choice));
}
