#include "ir/sem/float/licence.h"

#include <math.h>

#include "ir/sem/float/formula.h"
#include "ir/sem/float/library.h"
#include "ir/sem/float/sets.h"
#include "support/util.h"

enum {
  LICENCE = FLAG_REASSOC | FLAG_ARCP | FLAG_CONTRACT | FLAG_AFN | FLAG_FPMATH,
  PROMISES = FLAG_NNAN | FLAG_NINF,
};

bool licence_anywhere(const Function *function) {
  for (const Block *block = function->blocks; block < function->blocks + function->block_count; block++)
    for (const Inst *inst = block->insts; inst < block->insts + block->inst_count; inst++)
      if (inst->flags & LICENCE) return true;
  return false;
}

/* The flags that can change this operation's result. */
static Flags bearing(const Calc *c) {
  if (!math_rounds(c->op) || (c->op == MATH_CONVERT && format_contains(c->format, c->from))) return 0;
  if (c->op == MATH_CONVERT) return FLAG_CONTRACT | FLAG_AFN | FLAG_FPMATH;
  if (c->op <= MATH_SUB) return LICENCE & ~(Flags)(FLAG_ARCP | FLAG_AFN);
  return c->op == MATH_MUL ? LICENCE & ~(Flags)FLAG_AFN : c->op == MATH_DIV ? LICENCE : LICENCE & ~(Flags)FLAG_ARCP;
}

/* What a licence is claimed or granted for. */
static Term size_of(const Calc *c, Term number) {
  return set_name(c->x, float_magnitude(c->s, float_any_zero(c->s, c->format, number)));
}

/* ---- Formulas ---- */

static const Formula *operand_formula(Calc *c, uint32_t i, bool whole) {
  const Outcome *part = c->outcome.parts[i];
  if (c->call->types[i]->kind != TYPE_FLOAT) {
    FloatOp op = {.kind = FLOAT_FROM_SIGNED, .format = c->format, .int_width = c->call->types[i]->bits};
    int64_t n, exact = (int64_t)1 << min_u32(format_precision(c->format), 62);
    if (smt_get_i64(c->s, c->args[i], &n) && (n < -exact || n > exact)) return NULL;
    return formula_leaf(c->x, c->format, float_compute(c->s, op, c->args[i], NO_TERM, NO_TERM));
  }
  if (part && whole && part->whole) return part->whole;
  if (part && part->formula && part->licence & c->outcome.licence & FLAG_REASSOC) return part->formula;
  return formula_leaf(c->x, c->from, c->args[i]);
}

static const Formula *formula(Calc *c, bool whole) {
  const Formula *operands[3] = {NULL};
  if (!math_rounds(c->op) || c->op == MATH_CONVERT) return NULL;
  for (uint32_t i = 0; i < c->call->count; i++)
    operands[i] = operand_formula(c, i, whole);
  return formula_of(c, operands);
}

/* ---- The target ---- */

static void offer(Calc *c) {
  FloatState *state = float_state(c->x);
  Arena *arena = c->x->arena;
  c->outcome.broken = c->broken;
  for (uint32_t i = 0; i < c->call->count; i++) {
    const Outcome *part = c->outcome.parts[i];
    if (!part || !part->whole) continue;
    c->outcome.promises |= part->promises;
    c->outcome.broken = smt_or(c->s, c->outcome.broken, part->broken);
  }
  const Outcome *outcome = arena_copy(arena, &c->outcome, sizeof c->outcome);
  map_put_pointer(arena, &state->by_number, set_name(c->x, outcome->number), outcome);
  if (c->op == MATH_MULADD && smt_op(c->s, outcome->number) == OP_ITE)
    for (uint32_t arm = 1; arm <= 2; arm++)
      map_put_pointer(arena, &state->by_number, set_name(c->x, smt_arg(c->s, outcome->number, arm)), outcome);
  if (outcome->whole) map_put_pointer(arena, &state->by_formula, outcome->whole->value, outcome);
  if (outcome->formula) map_put_pointer(arena, &state->by_formula, outcome->formula->value, outcome);
}

/* ---- The source ---- */

static void grant(Calc *c, Term number) {
  Map *granted = &float_state(c->x)->granted;
  number = size_of(c, number);
  map_put(c->x->arena, granted, number, map_get(granted, number) | c->outcome.licence | FLAG_NSZ);
  Map *ulps = &float_state(c->x)->granted_ulps;
  if (c->call->inst->ulps > map_get(ulps, number)) map_put(c->x->arena, ulps, number, c->call->inst->ulps);
}

/* The rewritten operations have the licence of the one that they replace. Those that the source has too keep theirs. */
static void grant_rewritten(Calc *c, const Outcome *root) {
  VEC(const Outcome *) stack = {0};
  VEC_PUSH(c->x->arena, &stack, root);
  while (stack.count) {
    const Outcome *part = VEC_POP(&stack);
    if (!part || type_scalar(part->inst->type) != c->call->result) continue;
    Term size = size_of(c, part->number);
    if (part->inst->opcode != INST_FNEG && map_get(&float_state(c->x)->granted, size)) continue;
    if (part->inst->opcode != INST_FNEG) grant(c, part->number);
    for (uint32_t i = 0; i < 3; i++)
      VEC_PUSH(c->x->arena, &stack, part->parts[i]);
  }
}

/* Where the source's own evaluation is poison it keeps to that. nnan and ninf go with a rewritten expression if all of
 * the old one has them. */
static void adopt(Calc *c, const Outcome *other, bool negated, Flags promises) {
  grant_rewritten(c, other);
  c->outcome.number = negated ? float_neg(c->s, other->number) : other->number;
  Term broken = other->promises & ~promises ? smt_bool(c->s, false) : other->broken;
  Term *taken[2 + 2 * MAX_PAYLOADS] = {&c->outcome.number, &broken}, **next = taken + 2;
  if (!(other->promises & FLAG_NNAN)) {
    c->outcome.payloads = other->payloads;
    for (uint32_t i = 0; i < other->payloads.count; i++) {
      *next++ = &c->outcome.payloads.items[i].present;
      *next++ = &c->outcome.payloads.items[i].fraction;
    }
  }
  set_take_over(c->x, taken, (uint32_t)(next - taken));
  c->poison = smt_or(c->s, c->poison, broken);
}

static const Outcome *offered(const Calc *c, const FloatState *target, Term number) {
  return map_get_pointer(&target->by_number, set_name(c->x, number));
}

static bool adopt_number(Calc *c, const FloatState *target, Term number, const Outcome *part) {
  const Outcome *other = offered(c, target, number);
  if (other) adopt(c, other, false, c->outcome.promises & (part ? part->promises : PROMISES));
  return other;
}

/* The operands of the product or quotient that gives operand i, if it has the flag too. */
static bool licensed_operands(const Calc *c, uint32_t i, MathOp op, Flags flag, Term operands[2]) {
  const Outcome *part = c->outcome.parts[i];
  bool negated = false;
  for (; part && part->op == MATH_NEG; part = part->parts[0])
    negated = !negated;
  if (!part || part->op != op || !(part->licence & flag)) return false;
  operands[0] = negated ? float_neg(c->s, part->args[0]) : part->args[0];
  operands[1] = part->args[1];
  return true;
}

/* LangRef, 'contract': a * b + c may be fused. */
static bool contract(Calc *c, const FloatState *target) {
  Smt *s = c->s;
  FloatOp fma = {.kind = FLOAT_FMA, .format = c->format};
  for (uint32_t i = 0; i < 2; i++) {
    Term factors[2], addend = c->args[1 - i], *subtracted = i ? factors : &addend;
    if (!licensed_operands(c, i, MATH_MUL, FLAG_CONTRACT, factors)) continue;
    if (c->op == MATH_SUB) *subtracted = float_neg(s, *subtracted);
    if (adopt_number(c, target, float_compute(s, fma, factors[0], factors[1], addend), c->outcome.parts[i]))
      return true;
  }
  return false;
}

/* LangRef, 'arcp': a / b is a * (1 / b), and a / (b / c) is a * (c / b), in either direction. */
static bool reciprocate(Calc *c, const FloatState *target) {
  Smt *s = c->s;
  FloatFormat f = c->format;
  FloatKind opposite = c->op == MATH_DIV ? FLOAT_MUL : FLOAT_DIV;
  Term inverse = float_binary(s, FLOAT_DIV, f, float_power_of_two(s, f, 0), c->args[1]), quotient[2];
  if (c->op == MATH_DIV && adopt_number(c, target, float_binary(s, FLOAT_MUL, f, c->args[0], inverse), NULL))
    return true;
  for (uint32_t i = c->op == MATH_DIV; i < 2; i++) {
    if (!licensed_operands(c, i, MATH_DIV, FLAG_ARCP, quotient)) continue;
    inverse = float_binary(s, FLOAT_DIV, f, quotient[1], quotient[0]);
    if (adopt_number(c, target, float_binary(s, opposite, f, c->args[1 - i], inverse), c->outcome.parts[i]))
      return true;
  }
  return false;
}

/* LangRef, 'afn': a function of a widened float may be computed in the narrow format. */
static bool shrink(Calc *c, const FloatState *target) {
  Term narrow =
      format_equal(c->format, FORMAT_DOUBLE) ? float_narrowed(c->s, FORMAT_SINGLE, c->format, c->args[0]) : NO_TERM;
  Term result = narrow ? library_in_format(c, FORMAT_SINGLE, narrow) : NO_TERM;
  if (!result || !offered(c, target, result)) return false;
  c->outcome.number = float_convert(c->s, c->format, FORMAT_SINGLE, result);
  map_put(c->x->arena, &float_state(c->x)->granted, set_name(c->x, float_magnitude(c->s, result)), c->outcome.licence);
  return true;
}

/* Whether every term of `part` is one of `all`. Both are sorted. */
static bool draws_on(const TermVec *part, const TermVec *all) {
  uint32_t at = 0;
  VEC_EACH (term, part) {
    while (at < all->count && all->items[at] < *term)
      at++;
    if (at == all->count || all->items[at] != *term) return false;
  }
  return true;
}

/* Real arithmetic knows no signed zeros and no NaNs. Terms may be regrouped under reassoc alone, but passes let them
 * cancel or merge only with nsz, and factors only with nnan. Powers and functions need neither. */
static bool may_become(const Calc *c, const Formula *from, const Formula *to) {
  if (!draws_on(&to->leaves, &from->leaves)) return false;
  /* An identity holds only where both sides are defined: sqrt(a * b) is not sqrt(a) * sqrt(b). */
  if (!draws_on(&to->divisors, &from->divisors) || to->partials.count > from->partials.count) return false;
  if (!from->has_sum && from->leaves.count && !to->leaves.count)
    return c->flags & FLAG_NNAN && (to->value || c->flags & FLAG_NSZ);
  if (c->flags & FLAG_NSZ || (!from->has_sum && (c->flags & FLAG_NNAN || to->leaves.count))) return true;
  return from->operations >= 2 && to->operations && to->leaves.count == from->leaves.count;
}

static bool adopt_formula(Calc *c, const FloatState *target, Residue value, bool negated) {
  const Outcome *other = map_get_pointer(&target->by_formula, negated ? residue_negate(value) : value);
  if (!other) return false;
  Residue found = negated ? residue_negate(value) : value;
  const Formula *to = other->formula && other->formula->value == found ? other->formula : other->whole;
  if (type_scalar(other->inst->type) != c->call->result || !may_become(c, c->outcome.formula, to)) return false;
  adopt(c, other, negated, c->outcome.promises);
  if (value != c->outcome.formula->value) c->outcome.formula = negated ? formula_negate(c->x, to) : to;
  return true;
}

/* The formula may come to one of its unknowns, or to a constant. */
static bool collapse(Calc *c) {
  const Formula *from = c->outcome.formula;
  for (uint32_t i = 0; i < from->leaves.count + 3; i++) {
    Term number = i < from->leaves.count    ? from->leaves.items[i]
                  : i == from->leaves.count ? from->offset
                                            : float_from_double(c->s, c->format, i - from->leaves.count - 1);
    const Formula *to = formula_leaf(c->x, c->format, number);
    if (!to || (to->value != from->value && to->value != residue_negate(from->value)) || !may_become(c, from, to))
      continue;
    c->outcome.number = to->value == from->value ? number : float_neg(c->s, number);
    set_take_over(c->x, (Term *[]){&c->outcome.number}, 1);
    return true;
  }
  return false;
}

/* LangRef, 'reassoc': any algebraically equivalent expression. */
static bool reassociate(Calc *c, const FloatState *target) {
  Residue exact = c->outcome.formula->value;
  if (adopt_formula(c, target, exact, false) || collapse(c) || adopt_formula(c, target, exact, true)) return true;
  for (Folding folding = 0; folding < FOLD_COUNT; folding++) {
    Residue folded = formula_folded(c->x, c->format, c->outcome.formula, folding);
    if (folded != exact && (adopt_formula(c, target, folded, false) || adopt_formula(c, target, folded, true)))
      return true;
  }
  return false;
}

/* C11 F.10.4.4: a fractional power of -0 or -infinity is positive, unlike the root. */
static bool differs_from_root(const Calc *c) {
  double exponent;
  return c->op == MATH_POW && ~c->flags & (FLAG_NINF | FLAG_NSZ) &&
         float_get_double(c->s, c->format, c->args[1], &exponent) && exponent != trunc(exponent);
}

static void rewrite_formula(Calc *c, const FloatState *target) {
  const Formula *own = c->outcome.formula;
  if (!own || differs_from_root(c) || reassociate(c, target)) return;
  c->outcome.formula = formula_out_of_root(c->x, c->format, own);
  if (!c->outcome.formula || !reassociate(c, target)) c->outcome.formula = own;
}

static void follow(Calc *c, const FloatState *target) {
  Flags licence = c->outcome.licence;
  Term own = c->outcome.number;
  /* The target's undefs, which a pure call can bring in, are not the source's to pick afresh. */
  if (smt_kinds(c->s, own) & VAR_TARGET_UNDEF) return;
  const Outcome *same = offered(c, target, own);
  if ((same && (same->op != MATH_MULADD || c->op == MATH_MULADD)) || offered(c, target, float_neg(c->s, own))) return;
  if (licence & FLAG_CONTRACT && c->op <= MATH_SUB && contract(c, target)) return;
  if (licence & FLAG_ARCP && (c->op == MATH_MUL || c->op == MATH_DIV) && reciprocate(c, target)) return;
  if (licence & FLAG_AFN && c->op > MATH_HYPOT && shrink(c, target)) return;
  if (licence & FLAG_REASSOC || (licence & FLAG_AFN && math_is_library(c->op))) rewrite_formula(c, target);
}

/* An operation that leaves an operand as it is may go without a trace. */
static void note_lacking(Calc *c) {
  Term size = size_of(c, c->outcome.number);
  bool computes = !smt_is_const(c->s, size);
  for (uint32_t i = 0; i < c->call->count; i++)
    computes &= c->call->types[i] != c->call->result || size_of(c, c->args[i]) != size;
  Map *lacking = &float_state(c->x)->lacking;
  if (computes) map_put(c->x->arena, lacking, size, map_get(lacking, size) | (LICENCE & ~c->outcome.licence));
}

void licence_apply(Calc *c) {
  FloatState *state = float_state(c->x);
  Outcome *outcome = &c->outcome;
  Flags relevant = bearing(c);
  outcome->licence = relevant ? c->flags & LICENCE : 0;
  outcome->promises = c->flags & PROMISES;
  if (outcome->licence & relevant) calc_doubt_source(c, smt_bool(c->s, true), "a fast-math flag that allows rewrites");
  if (c->x->world->floats == FLOATS_LOOSE) return;
  if (relevant && state->source_has_licence) note_lacking(c);

  if (c->x->side == SIDE_TARGET) {
    Claim claim = {size_of(c, outcome->number), outcome->licence & relevant, c->call->inst->ulps};
    if (claim.flags) VEC_PUSH(c->x->arena, &state->claims, claim);
    if (!state->source_has_licence) return;
    outcome->formula = formula(c, false);
    outcome->whole = formula(c, true);
    offer(c);
    return;
  }

  if (!relevant) return;
  state->rounds = true;
  state->withheld |= LICENCE & ~outcome->licence;
  if (!state->source_has_licence) return;
  if (outcome->licence & (FLAG_REASSOC | FLAG_AFN)) outcome->formula = formula(c, false);
  for (uint32_t i = 0; i < c->call->count; i++)
    if (outcome->parts[i] && outcome->parts[i]->licence & outcome->licence & FLAG_REASSOC)
      outcome->promises &= outcome->parts[i]->promises;
  Term own = outcome->number;
  const Run *target = c->x->run->target;
  if (outcome->licence && target) follow(c, target->floats ? target->floats : &(FloatState){0});
  grant(c, own);
}

void licence_negate(Calc *c) {
  const Outcome *part = c->outcome.parts[0];
  if (!part || !float_state(c->x)->source_has_licence) return;
  c->outcome.licence = part->licence;
  c->outcome.formula = part->formula ? formula_negate(c->x, part->formula) : NULL;
  c->outcome.whole = part->whole ? formula_negate(c->x, part->whole) : NULL;
  c->outcome.promises = c->x->side == SIDE_SOURCE ? part->promises : part->promises | (c->flags & PROMISES);
  if (c->x->side == SIDE_TARGET) c->outcome.broken = smt_or(c->s, c->broken, part->broken);
}

void licence_fence(Calc *c) {
  c->outcome = *c->outcome.parts[0];
  c->outcome.licence = 0;
  map_put(c->x->arena, &float_state(c->x)->fenced, size_of(c, c->outcome.number), 1);
}

bool licence_is_inherited(const FloatState *source, const FloatState *target) {
  Flags everywhere = source->rounds ? ~source->withheld : 0;
  VEC_EACH (claim, &target->claims) {
    if (claim->flags & ~everywhere & ~map_get(&source->granted, claim->size)) return false;
    /* Two operations that become one keep the flags that both have. */
    if (claim->flags & map_get(&source->lacking, claim->size) & ~map_get(&target->lacking, claim->size)) return false;
    if (claim->ulps > map_get(&source->granted_ulps, claim->size)) return false;
    if (map_get(&source->fenced, claim->size) && !map_get(&target->fenced, claim->size)) return false;
  }
  return true;
}
