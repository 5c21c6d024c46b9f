#include "ir/sem/float/choices.h"

#include <string.h>

#include "support/hash.h"

/* ---- Copying the target ---- */

typedef struct {
  Term sign; /* of the number */
  Term choice;
  Term keep; /* whether a NaN has the choice's fraction, or NO_TERM */
} FloatChoice;

typedef VEC(FloatChoice) FloatChoiceVec;

/* A choice that is undef is a new one at each use, so there is nothing to copy. */
static bool copies(const Calc *c) {
  return c->x->world->modes.floats == FLOATS_COPIED && !c->x->world->modes.replay && !c->x->now->undef_operands;
}

static uint64_t pick_key(const Calc *c, Term number, const char *what) {
  return hash_add(hash_text(what), float_magnitude(c->s, number));
}

static void offer_pick(Calc *c, Term number, const char *what, Term choice, Term keep) {
  if (!copies(c) || c->x->side != SIDE_TARGET) return;
  Map *all = &float_state(c->x)->picks;
  FloatChoiceVec *picks = map_get_pointer(all, pick_key(c, number, what));
  if (!picks)
    map_put_pointer(c->x->arena, all, pick_key(c, number, what), picks = ARENA_NEW(c->x->arena, FloatChoiceVec));
  VEC_PUSH(c->x->arena, picks, (FloatChoice){smt_sign(c->s, number), choice, keep});
}

/* The target's picks for one size are taken in turn, and then again: a loop may repeat what the target has hoisted. */
static const FloatChoice *next_pick(Calc *c, Term number, const char *what) {
  const Hints *hints = c->x->run->hints;
  uint64_t key = pick_key(c, number, what);
  const FloatChoiceVec *picks =
      copies(c) && hints && hints->floats ? map_get_pointer(&hints->floats->picks, key) : NULL;
  if (!picks) return NULL;
  Map *taken = &float_state(c->x)->picks_taken;
  uint64_t count = map_get(taken, key);
  map_put(c->x->arena, taken, key, count + 1);
  return &picks->items[count % picks->count];
}

static void note_copy(Calc *c) {
  float_state(c->x)->copied = true;
  exec_approximate_if(c->x, smt_bool(c->s, true), "choices that follow the target's");
}

Term choose_bit(Calc *c, Term number, const char *what) {
  const FloatChoice *pick = next_pick(c, number, what);
  if (pick) note_copy(c);
  Term choice = pick ? pick->choice : exec_choose(c->x, 1, what);
  offer_pick(c, number, what, choice, NO_TERM);
  return choice;
}

Term choose_operand_zero(Calc *c, Term number) {
  Smt *s = c->s;
  if (!(c->flags & FLAG_NSZ) || smt_is_false(s, float_is_zero(s, c->from, number))) return number;
  Term flips = choose_bit(c, number, "sign of a zero operand");
  return float_with_zero(s, c->from, number, smt_xor(s, smt_sign(s, number), flips));
}

/* ---- NaNs ---- */

static void count_uses(uint32_t *counts, const Operand *const *operands, uint32_t count) {
  for (uint32_t i = 0; i < count; i++)
    if (operands[i]->kind == OPERAND_REGISTER) counts[operands[i]->reg]++;
}

static const uint32_t *use_counts(Exec *x) {
  Map *known = &float_state(x)->use_counts;
  uint32_t *counts = map_get_pointer(known, (uintptr_t)x->function);
  if (counts) return counts;
  counts = ARENA_ARRAY(x->arena, uint32_t, x->function->reg_count);
  for (const Block *block = x->function->blocks; block < x->function->blocks + x->function->block_count; block++)
    for (const Inst *inst = block->insts; inst < block->insts + block->inst_count; inst++) {
      count_uses(counts, inst->operands, inst->operand_count);
      for (uint32_t i = 0; inst->call && i < inst->call->bundle_count; i++)
        count_uses(counts, inst->call->bundles[i].operands, inst->call->bundles[i].count);
    }
  map_put_pointer(x->arena, known, (uintptr_t)x->function, counts);
  return counts;
}

/* Whether nothing but this operation sees operand i. Its NaN then need not be chosen: the result may take any payload
 * that the operand could have. That leaves one choice for a whole expression, whatever its shape. Where choices are
 * copied each keeps its own, since one side may see an operand that the other does not. */
static bool unobserved(Calc *c, uint32_t i) {
  const FloatOutcome *part = c->outcome.parts[i];
  const Operand *operand = c->call->operands[i];
  if (!part || part->bits != c->call->lanes[i].bits || part->inst->parent != c->call->inst->parent) return false;
  bool only_use = operand ? operand->kind == OPERAND_REGISTER && operand->reg == part->inst->reg &&
                                use_counts(c->x)[operand->reg] == 1
                          : part->inst == c->call->inst;
  bool offered = only_use && copies(c) && c->x->side == SIDE_TARGET;
  float_state(c->x)->more_choices |= offered;
  return only_use && !offered && !part->copied;
}

/* LangRef, 'fptrunc' and 'fpext': a payload keeps its high bits. The list is sorted, to make equal sets equal terms. */
static void add_payload(Calc *c, Payload p) {
  Smt *s = c->s;
  Payloads *list = &c->outcome.payloads;
  uint32_t old = smt_width(s, p.fraction), wanted = c->format.fraction, at = 0;
  if (old > wanted) p.fraction = smt_extract(s, p.fraction, old - wanted, wanted);
  if (old < wanted) p.fraction = smt_concat(s, p.fraction, smt_zero(s, wanted - old));
  if (smt_is_false(s, p.present)) return;
  if (c->call->variant & MATH_QUIETS) {
    /* The LangRef promises this of constrained intrinsics and of 'llvm.canonicalize'. Passes drop either, unless it has
     * to keep its exceptions. */
    Term signals = smt_and(s, p.present, smt_not(s, smt_sign(s, p.fraction)));
    if (float_exception_behavior(c->call->inst) == EXCEPT_IGNORE || !(c->x->function->attrs.flags & FN_STRICTFP))
      calc_approximate_source_if(c, signals, "the quieting of a signalling NaN");
    p.fraction = smt_concat(s, smt_bool(s, true), smt_trunc(s, p.fraction, wanted - 1));
  }
  for (Payload *same = list->items; same < list->items + list->count; same++) {
    if (same->fraction != p.fraction) continue;
    same->present = smt_or(s, same->present, p.present);
    return;
  }
  while (at < list->count && float_out_of_order(s, p.fraction, list->items[at].fraction))
    at++;
  memmove(&list->items[at + 1], &list->items[at], (list->count++ - at) * sizeof p);
  list->items[at] = p;
}

/* That of a chosen NaN is read off the choice, and so does not depend on any sign. */
static Payload payload_of(Smt *s, FloatFormat f, Term bits) {
  Term chosen = float_core(s, f, bits, FLOAT_WITH_NAN),
       fraction = float_fraction(s, f, chosen ? smt_arg(s, chosen, 1) : bits);
  if (chosen)
    fraction = smt_ite(s, smt_and(s, smt_arg(s, chosen, 2), smt_is_nonzero(s, fraction)), fraction,
                       smt_int_min(s, f.fraction));
  return (Payload){float_is_nan(s, f, bits), fraction};
}

void gather_payloads(Calc *c, uint32_t i, Term bits) {
  const FloatOutcome *part = c->outcome.parts[i];
  uint32_t room = MAX_PAYLOADS - c->outcome.payloads.count - (c->call->count - 1 - i);
  if (c->flags & FLAG_NNAN || c->call->result->kind != TYPE_FLOAT) return;
  /* minnum looks at the quiet bit. A list leaves out extra payloads, which differ from one format to the next. */
  bool loses_extras = c->op == MATH_CONVERT && float_survey(c->x->world)->payloads != PAYLOADS_NONE;
  bool by_list = c->op != MATH_MINNUM && (!loses_extras || (copies(c) && c->x->side == SIDE_SOURCE));
  if (!by_list || !unobserved(c, i) || part->payloads.count > room) {
    add_payload(c, payload_of(c->s, c->from, bits));
    return;
  }
  for (uint32_t k = 0; k < part->payloads.count; k++)
    add_payload(c, part->payloads.items[k]);
}

static Term all_nans_are_preferred(const Calc *c) {
  Smt *s = c->s;
  Term preferred = smt_bool(s, true);
  for (const Payload *p = c->outcome.payloads.items; p < c->outcome.payloads.items + c->outcome.payloads.count; p++)
    preferred = smt_and(s, preferred, smt_implies(s, p->present, smt_is_int_min(s, p->fraction)));
  return preferred;
}

/* The set of a target that the LangRef does not name is an input. A counterexample has to hold for every set, so it
 * gives the source all payloads and the target none. */
static Term is_unnamed_extra(Calc *c, Term is_nan, Term fraction) {
  Smt *s = c->s;
  const char *why = "the NaN payloads of this target";
  Term always = exec_shared(c->x, "extra payload", 1, HINT_RARE, fraction, NO_TERM, NO_TERM);
  Term after_others = exec_shared(c->x, "extra payload after others", 1, HINT_RARE, fraction, NO_TERM, NO_TERM);
  Term in_set = smt_or(s, always, smt_and(s, after_others, smt_not(s, all_nans_are_preferred(c))));
  if (c->x->side == SIDE_TARGET) {
    exec_approximate_if(c->x, smt_and(s, is_nan, in_set), why);
    return in_set;
  }
  Term limited = smt_not(s, exec_shared(c->x, "all payloads", 1, HINT_INT, NO_TERM, NO_TERM, NO_TERM));
  exec_approximate_if(c->x, smt_and(s, is_nan, limited), why);
  return smt_implies(s, limited, in_set);
}

static Term is_extra(Calc *c, Term is_nan, Term fraction) {
  Smt *s = c->s;
  Term quiet = smt_sign(s, fraction);
  switch (float_survey(c->x->world)->payloads) {
  case PAYLOADS_SPARC: return smt_is_all_ones(s, fraction);
  case PAYLOADS_WASM: return smt_and(s, quiet, smt_not(s, all_nans_are_preferred(c)));
  case PAYLOADS_UNKNOWN: return smt_and(s, quiet, is_unnamed_extra(c, is_nan, fraction));
  default: return smt_bool(s, false);
  }
}

/* LangRef, 'Behavior of Floating-Point NaN values': any sign, and no payload, or that of a NaN operand, quieted or
 * unchanged, or one of the target's extra payloads. */
static Term is_allowed(Calc *c, Term is_nan, Term fraction) {
  Smt *s = c->s;
  uint32_t width = c->format.fraction - 1u;
  Term allowed = is_extra(c, is_nan, fraction);
  for (const Payload *p = c->outcome.payloads.items; p < c->outcome.payloads.items + c->outcome.payloads.count; p++) {
    Term same = smt_eq(s, smt_trunc(s, fraction, width), smt_trunc(s, p->fraction, width));
    Term as_quiet = smt_implies(s, smt_sign(s, p->fraction), smt_sign(s, fraction));
    allowed = smt_or(s, allowed, smt_and(s, p->present, smt_and(s, same, as_quiet)));
  }
  return allowed;
}

/* The choice is as wide as the float, so that the source can make one out of what the target gives. */
Term choose_result(Calc *c, Term number, bool nans) {
  Smt *s = c->s;
  FloatFormat f = c->format;
  const char *what = c->op >= MATH_NEG ? "zero" : "NaN or zero";
  Term any_sign = signed_zero_is_free(c, number);
  bool zeros = !smt_is_false(s, any_sign) && !smt_is_false(s, float_is_zero(s, f, number));
  nans = nans && !smt_is_false(s, float_is_nan(s, f, number));
  if (!nans && !zeros) return number;
  Term plain = float_any_zero(s, f, number), sign = smt_sign(s, plain);
  const FloatChoice *pick = next_pick(c, plain, what);
  c->outcome.copied = pick && smt_is_const(s, smt_xor(s, sign, pick->sign));
  if (c->outcome.copied) note_copy(c);
  Term choice = !c->outcome.copied   ? exec_choose(c->x, format_width(f), "NaN or zero")
                : sign == pick->sign ? pick->choice
                                     : float_neg(s, pick->choice);
  Term keep = nans ? is_allowed(c, float_is_nan(s, f, number), float_fraction(s, f, choice)) : NO_TERM;
  if (keep && c->outcome.copied && pick->keep) keep = smt_and(s, keep, pick->keep);
  offer_pick(c, plain, what, choice, keep);
  if (zeros) number = smt_ite(s, any_sign, float_with_zero(s, f, number, smt_sign(s, choice)), number);
  return nans ? float_with_nan(s, f, number, choice, keep) : number;
}

static Term negated(Smt *s, FloatFormat f, Term a) {
  if (float_core(s, f, a, FLOAT_WITH_ZERO) != a) return float_neg(s, a);
  return float_with_zero(s, f, float_neg(s, smt_arg(s, a, 0)), smt_not(s, smt_arg(s, a, 1)));
}

/* The sign goes inside the choices, so that it does not matter at which operation of a product it is changed. A NaN
 * that nothing else sees has either sign already. */
Term negate_chosen(Calc *c) {
  Smt *s = c->s;
  Term a = c->args[0];
  bool chosen = float_core(s, c->format, a, FLOAT_WITH_NAN) == a, hidden = chosen && unobserved(c, 0);
  if (hidden)
    c->outcome.payloads = c->outcome.parts[0]->payloads;
  else
    add_payload(c, payload_of(s, c->format, a));
  if (!chosen) return negated(s, c->format, a);
  Term choice = hidden ? smt_arg(s, a, 1) : float_neg(s, smt_arg(s, a, 1));
  return float_with_nan(s, c->format, negated(s, c->format, smt_arg(s, a, 0)), choice, smt_arg(s, a, 2));
}
