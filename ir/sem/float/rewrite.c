#include "ir/sem/float/rewrite.h"

#include <math.h>

#include "ir/sem/float/domain.h"
#include "ir/sem/float/fast_math.h"
#include "ir/sem/float/fence.h"
#include "ir/sem/float/library.h"
#include "ir/sem/float/sets.h"
#include "support/util.h"

typedef VEC(const FloatOutcome *) OutcomeVec;

/* ---- Formulas ---- */

static bool is_linked(const FloatOutcome *outcome, const FloatOutcome *part, Flags flag) {
  return part && part->fmf.flags & outcome->fmf.flags & flag;
}

static const Formula *operand_formula(Calc *c, uint32_t i, bool whole) {
  const FloatOutcome *part = c->outcome.parts[i];
  if (c->call->types[i]->kind != TYPE_FLOAT) {
    FloatOp op = {.kind = FLOAT_FROM_SIGNED, .format = c->format, .int_width = c->call->types[i]->bits};
    int64_t n, exact = (int64_t)1 << min_u32(format_precision(c->format), 62);
    if (smt_get_i64(c->s, c->args[i], &n) && (n < -exact || n > exact)) return NULL;
    return formula_leaf(c->x, c->format, float_compute(c->s, op, c->args[i], NO_TERM, NO_TERM));
  }
  if (part && whole && part->whole) return part->whole;
  if (is_linked(&c->outcome, part, FLAG_REASSOC) && part->formula) return part->formula;
  return formula_leaf(c->x, c->from, c->args[i]);
}

static const Formula *formula(Calc *c, bool whole) {
  const Formula *operands[3] = {NULL};
  if (!math_rounds(c->op) || c->op == MATH_CONVERT) return NULL;
  for (uint32_t i = 0; i < c->call->count; i++)
    operands[i] = operand_formula(c, i, whole);
  return formula_of(c, operands);
}

void rewrite_negate(Calc *c) {
  const FloatOutcome *part = c->outcome.parts[0];
  c->outcome.formula = part->formula ? formula_negate(c->x, part->formula) : NULL;
  c->outcome.whole = part->whole ? formula_negate(c->x, part->whole) : NULL;
}

/* ---- The target ---- */

void rewrite_offer(Calc *c, Term exact) {
  FloatState *state = float_state(c->x);
  Arena *arena = c->x->arena;
  c->outcome.formula = formula(c, false);
  c->outcome.whole = formula(c, true);
  const FloatOutcome *outcome = arena_copy(arena, &c->outcome, sizeof c->outcome);
  map_put_pointer(arena, &state->by_number, set_name(c->x, exact), outcome);
  if (c->op == MATH_MULADD && smt_op(c->s, exact) == OP_ITE)
    for (uint32_t arm = 1; arm <= 2; arm++)
      map_put_pointer(arena, &state->by_number, set_name(c->x, smt_arg(c->s, exact, arm)), outcome);
  if (outcome->whole) map_put_pointer(arena, &state->by_formula, outcome->whole->value, outcome);
  if (outcome->formula) map_put_pointer(arena, &state->by_formula, outcome->formula->value, outcome);
}

/* ---- The flag set of a rewritten expression ---- */

/* The target's expression, split into what the source has computed too and what is new. */
typedef struct {
  OutcomeVec added;
  Map kept;                   /* by key */
  VEC(const Inst *) replaced; /* the source's instructions that go away */
} Replacement;

static bool is_first_visit(Arena *arena, Map *seen, const FloatOutcome *outcome) {
  if (!outcome || map_get(seen, (uintptr_t)outcome)) return false;
  map_put(arena, seen, (uintptr_t)outcome, 1);
  return true;
}

/* False if an operation that the source has too has gained a flag. */
static bool split_replacement(Calc *c, Arena *scratch, const FloatOutcome *root, Replacement *r) {
  OutcomeVec stack = {0};
  Map seen = {0};
  VEC_PUSH(scratch, &stack, root);
  while (stack.count) {
    const FloatOutcome *part = VEC_POP(&stack);
    if (!is_first_visit(scratch, &seen, part) || !part->key) continue;
    if (part->op != MATH_NEG) {
      const FastMath *granted = fast_math_granted(c->x, part->key);
      if (granted && !fast_math_covers(*granted, part->claim)) return false;
      if (granted) map_put(scratch, &r->kept, part->key, 1);
      if (granted || !math_rounds(part->op) || part->op == MATH_CONVERT) continue;
      VEC_PUSH(scratch, &r->added, part);
    }
    for (uint32_t i = 0; i < 3; i++)
      VEC_PUSH(scratch, &stack, part->parts[i]);
  }
  return true;
}

/* What the source's operations that go away have in common. They are the current one and those that `flag` links to it.
 */
static FastMath fast_math_of_replaced(Calc *c, Arena *scratch, Flags flag, Replacement *r) {
  FastMath common = c->outcome.fmf;
  OutcomeVec stack = {0};
  Map seen = {0};
  VEC_PUSH(scratch, &stack, &c->outcome);
  while (stack.count) {
    const FloatOutcome *outcome = VEC_POP(&stack);
    common = fast_math_common(common, outcome->fmf);
    VEC_PUSH(scratch, &r->replaced, outcome->inst);
    for (uint32_t i = 0; i < 3; i++) {
      const FloatOutcome *part = outcome->parts[i];
      if (is_linked(outcome, part, flag) && !map_get(&r->kept, part->key) && is_first_visit(scratch, &seen, part))
        VEC_PUSH(scratch, &stack, part);
    }
  }
  return common;
}

/* LangRef, 'Rewrite-based flags': the new instructions have no more than the intersection of the old ones' flags. */
static bool inherit_fast_math(Calc *c, const FloatOutcome *root, Flags flag) {
  Arena scratch = {0};
  Replacement r = {0};
  bool allowed = split_replacement(c, &scratch, root, &r);
  FastMath common = fast_math_of_replaced(c, &scratch, flag, &r);
  VEC_EACH (added, &r.added)
    allowed &= fast_math_covers(common, (*added)->claim);
  for (uint32_t i = 0; allowed && i < r.added.count; i++) {
    fast_math_grant(c->x, r.added.items[i]->key, common);
    VEC_EACH (replaced, &r.replaced)
      VEC_PUSH(c->x->arena, &float_state(c->x)->introduced, ((Introduced){r.added.items[i]->key, *replaced}));
  }
  arena_free(&scratch);
  if (allowed) {
    c->outcome.fmf = common;
    c->outcome.key = root->key;
  }
  return allowed;
}

/* ---- The source ---- */

/* LangRef, 'Rewrite-based flags': nnan and ninf do not carry over to new operations, so a new intermediate result that
 * is infinite or a NaN makes no poison in the source. The instruction's own flags still apply to its own result. */
static Term rewritten_result_breaks_flags(const Calc *c, const FloatOutcome *other) {
  Smt *s = c->s;
  Term broken = calc_breaks_flags(s, c->flags, c->format, other->number);
  for (uint32_t i = 0; i < COUNT_OF(other->parts); i++) {
    const FloatOutcome *part = other->parts[i];
    if (part && type_scalar(part->inst->type) == c->call->result)
      broken = smt_and(s, broken, float_is_finite(s, c->format, part->number));
  }
  return broken;
}

/* Where the source's own evaluation is poison it keeps to that. `flag` is the one that allows the rewrite. */
static bool adopt(Calc *c, const FloatOutcome *other, bool negated, Flags flag) {
  if (!inherit_fast_math(c, other, flag)) return false;
  c->outcome.number = negated ? float_neg(c->s, other->number) : other->number;
  Term broken = rewritten_result_breaks_flags(c, other);
  Term *taken[2 + 2 * MAX_PAYLOADS] = {&c->outcome.number, &broken}, **next = taken + 2;
  if (!(other->inst->flags & FLAG_NNAN)) {
    c->rewritten_to_nan = true;
    c->outcome.payloads = other->payloads;
    for (uint32_t i = 0; i < other->payloads.count; i++) {
      *next++ = &c->outcome.payloads.items[i].present;
      *next++ = &c->outcome.payloads.items[i].fraction;
    }
  }
  set_take_over(c->x, taken, (uint32_t)(next - taken));
  c->poison = smt_or(c->s, c->poison, broken);
  return true;
}

static const FloatOutcome *offered(const Calc *c, const FloatState *target, Term number) {
  return map_get_pointer(&target->by_number, set_name(c->x, number));
}

/* `part` is the operand's operation that goes into the rewrite, or NULL. */
static bool adopt_number(Calc *c, const FloatState *target, Term number, Flags flag, const FloatOutcome *part) {
  const FloatOutcome *other = offered(c, target, number);
  return other && adopt(c, other, false, part ? flag : 0);
}

/* The operands of the product or quotient that gives operand i, if it has the flag too. */
static bool fast_math_operands(const Calc *c, uint32_t i, MathOp op, Flags flag, Term operands[2]) {
  const FloatOutcome *part = c->outcome.parts[i];
  if (!is_linked(&c->outcome, part, flag)) return false;
  bool negated = false;
  for (; part && part->op == MATH_NEG; part = part->parts[0])
    negated = !negated;
  if (!part || part->op != op) return false;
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
    if (!fast_math_operands(c, i, MATH_MUL, FLAG_CONTRACT, factors)) continue;
    if (c->op == MATH_SUB) *subtracted = float_neg(s, *subtracted);
    Term fused = float_compute(s, fma, factors[0], factors[1], addend);
    if (adopt_number(c, target, fused, FLAG_CONTRACT, c->outcome.parts[i])) return true;
  }
  return false;
}

/* a / b, with the flags of the target's own division traced, if that is being done. */
static Term quotient_in_target(Calc *c, const FloatState *target, Term a, Term b) {
  Term quotient = float_binary(c->s, FLOAT_DIV, c->format, a, b);
  const FloatOutcome *other = c->x->world->modes.float_tracing ? offered(c, target, quotient) : NULL;
  return other && other->op == MATH_DIV ? other->number : quotient;
}

/* LangRef, 'arcp': a / b is a * (1 / b), and a / (b / c) is a * (c / b), in either direction. */
static bool reciprocate(Calc *c, const FloatState *target) {
  Smt *s = c->s;
  FloatFormat f = c->format;
  if (c->op == MATH_DIV) {
    Term inverse = quotient_in_target(c, target, float_power_of_two(s, f, 0), c->args[1]);
    if (adopt_number(c, target, float_binary(s, FLOAT_MUL, f, c->args[0], inverse), FLAG_ARCP, NULL)) return true;
  }
  FloatKind opposite = c->op == MATH_DIV ? FLOAT_MUL : FLOAT_DIV;
  for (uint32_t i = c->op == MATH_DIV; i < 2; i++) {
    Term quotient[2];
    if (!fast_math_operands(c, i, MATH_DIV, FLAG_ARCP, quotient)) continue;
    Term inverse = quotient_in_target(c, target, quotient[1], quotient[0]);
    Term rewritten = float_binary(s, opposite, f, c->args[1 - i], inverse);
    if (adopt_number(c, target, rewritten, FLAG_ARCP, c->outcome.parts[i])) return true;
  }
  return false;
}

/* LangRef, 'afn': a function of a widened float may be computed in the narrow format. */
static bool shrink(Calc *c, const FloatState *target) {
  if (!format_equal(c->format, FORMAT_DOUBLE)) return false;
  Term narrow = float_narrowed(c->s, FORMAT_SINGLE, c->format, c->args[0]);
  Term result = narrow ? library_in_format(c, FORMAT_SINGLE, narrow) : NO_TERM;
  const FloatOutcome *other = result ? offered(c, target, result) : NULL;
  if (!other || !inherit_fast_math(c, other, 0)) return false;
  if (c->x->world->modes.float_tracing) result = other->number;
  c->outcome.number = float_convert(c->s, c->format, FORMAT_SINGLE, result);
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
  if (!draws_on(&to->leaves, &from->leaves) || !domain_contains(c->x, to, from)) return false;
  if (!from->has_sum && from->leaves.count && !to->leaves.count)
    return c->flags & FLAG_NNAN && (to->value != REAL_ZERO || c->flags & FLAG_NSZ);
  if (c->flags & FLAG_NSZ || (!from->has_sum && (c->flags & FLAG_NNAN || to->leaves.count))) return true;
  return from->operations >= 2 && to->operations && to->leaves.count == from->leaves.count;
}

static bool adopt_formula(Calc *c, const FloatState *target, RealExpr value, bool negated) {
  RealExpr wanted = negated ? real_negate(formula_table(c->x), value) : value;
  const FloatOutcome *other = map_get_pointer(&target->by_formula, wanted);
  if (!other || type_scalar(other->inst->type) != c->call->result) return false;
  const Formula *to = other->formula && other->formula->value == wanted ? other->formula : other->whole;
  if (!may_become(c, c->outcome.formula, to) || !adopt(c, other, negated, FLAG_REASSOC)) return false;
  if (value != c->outcome.formula->value) c->outcome.formula = negated ? formula_negate(c->x, to) : to;
  return true;
}

static bool collapse_to(Calc *c, Term number) {
  const Formula *from = c->outcome.formula, *to = formula_leaf(c->x, c->format, number);
  if (!to) return false;
  bool negated = to->value != from->value;
  if ((negated && to->value != real_negate(formula_table(c->x), from->value)) || !may_become(c, from, to)) return false;
  c->outcome.number = negated ? float_neg(c->s, number) : number;
  set_take_over(c->x, (Term *[]){&c->outcome.number}, 1);
  return true;
}

/* The formula may come to one of its unknowns, or to a constant. */
static bool collapse(Calc *c) {
  const Formula *from = c->outcome.formula;
  VEC_EACH (leaf, &from->leaves)
    if (collapse_to(c, *leaf)) return true;
  return collapse_to(c, from->offset) || collapse_to(c, float_from_double(c->s, c->format, 0)) ||
         collapse_to(c, float_from_double(c->s, c->format, 1));
}

/* LangRef, 'reassoc': any algebraically equivalent expression. */
static bool reassociate(Calc *c, const FloatState *target) {
  RealExpr exact = c->outcome.formula->value;
  if (adopt_formula(c, target, exact, false) || collapse(c) || adopt_formula(c, target, exact, true)) return true;
  for (Folding folding = 0; folding < FOLD_COUNT; folding++) {
    RealExpr folded = formula_folded(c->x, c->format, c->outcome.formula, folding);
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

static bool rewrite_formula(Calc *c, const FloatState *target) {
  const Formula *own = c->outcome.formula;
  if (!own || differs_from_root(c)) return false;
  if (reassociate(c, target)) return true;
  c->outcome.formula = formula_out_of_root(c->x, c->format, own);
  if (c->outcome.formula && reassociate(c, target)) return true;
  c->outcome.formula = own;
  return false;
}

static bool target_has_it_too(const Calc *c, const FloatState *target) {
  const FloatOutcome *same = offered(c, target, c->outcome.number);
  if (same && (same->op != MATH_MULADD || c->op == MATH_MULADD)) return true;
  return offered(c, target, float_neg(c->s, c->outcome.number));
}

bool rewrite_follow(Calc *c, const FloatState *target) {
  FloatOutcome *outcome = &c->outcome;
  Flags flags = outcome->fmf.flags;
  if (fence_binds(c)) return false;
  if (flags & (FLAG_REASSOC | FLAG_AFN)) outcome->formula = formula(c, false);

  /* The target's undefs, which a pure call can bring in, are not the source's to pick afresh. */
  if (!c->x->run->hints || smt_kinds(c->s, outcome->number) & VAR_TARGET_UNDEF || target_has_it_too(c, target))
    return false;
  if (flags & FLAG_CONTRACT && c->op <= MATH_SUB && contract(c, target)) return true;
  if (flags & FLAG_ARCP && (c->op == MATH_MUL || c->op == MATH_DIV) && reciprocate(c, target)) return true;
  if (flags & FLAG_AFN && c->op > MATH_HYPOT && shrink(c, target)) return true;
  return (flags & FLAG_REASSOC || (flags & FLAG_AFN && math_is_library(c->op))) && rewrite_formula(c, target);
}
