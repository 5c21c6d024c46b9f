#include "ir/sem/float/fast_math.h"

#include "ir/sem/float/rewrite.h"
#include "ir/sem/float/sets.h"

/* The flags that can change this operation's result. */
static Flags bearing(const Calc *c) {
  if (c->call->variant & MATH_OPAQUE || c->op == MATH_REM) return REWRITE_FLAGS;
  /* 'llvm.modf' may be approximated too. */
  if (c->op == MATH_CANONICALIZE && !(c->call->variant & MATH_QUIETS)) return FLAG_AFN | FLAG_FPMATH;
  if (!calc_rounds(c)) return FLAG_FPMATH;
  switch (c->op) {
  case MATH_ADD:
  case MATH_SUB: return FLAG_REASSOC | FLAG_CONTRACT | FLAG_FPMATH;
  case MATH_MUL: return FLAG_REASSOC | FLAG_CONTRACT | FLAG_FPMATH | FLAG_ARCP;
  case MATH_DIV: return REWRITE_FLAGS;
  case MATH_CONVERT: return FLAG_CONTRACT | FLAG_AFN | FLAG_FPMATH;
  default: return FLAG_REASSOC | FLAG_CONTRACT | FLAG_FPMATH | FLAG_AFN;
  }
}

Term fast_math_key(Exec *x, FloatFormat f, Term number) {
  return set_name(x, float_magnitude(x->smt, float_any_zero(x->smt, f, number)));
}

/* The number and, if it is a selection, its arms. Rewriting moves selections outwards, so each arm may be the whole
 * result of some other operation. */
static TermVec with_arms(Exec *x, FloatFormat f, Term number) {
  enum { MOST_ARMS = 64 };
  Smt *s = x->smt;
  TermVec all = {0};
  VEC_PUSH(x->arena, &all, number);
  for (uint32_t i = 0; i < all.count && all.count < MOST_ARMS; i++) {
    Term base = float_base(s, float_any_zero(s, f, all.items[i]));
    for (uint32_t arm = 1; arm <= 2 && smt_op(s, base) == OP_ITE; arm++)
      if (!smt_is_const(s, smt_arg(s, base, arm))) VEC_PUSH(x->arena, &all, smt_arg(s, base, arm));
  }
  return all;
}

const FastMath *fast_math_granted(Exec *x, Term key) { return map_get_pointer(&float_state(x)->granted, key); }

void fast_math_grant(Exec *x, Term key, FastMath fmf) {
  const FastMath *earlier = fast_math_granted(x, key);
  if (earlier) fmf = fast_math_common(fmf, *earlier);
  map_put_pointer(x->arena, &float_state(x)->granted, key, arena_copy(x->arena, &fmf, sizeof fmf));
}

/* ---- Tracing ---- */

static Term traced(Calc *c, FastMath fmf, Term number) {
  Smt *s = c->s;
  if (!fmf.flags) return number;
  const char *name = arena_printf(c->x->arena, "rewritten by %x, %x", fmf.flags, fmf.ulps);
  Term size = float_magnitude(s, float_any_zero(s, c->format, number));
  Term other = exec_shared(c->x, name, smt_width(s, size), HINT_INT, size, NO_TERM, NO_TERM);
  return smt_concat(s, smt_sign(s, number), other);
}

typedef VEC(FastMath) FastMathVec;

static void add_fast_math(Arena *arena, FastMathVec *all, FastMath fmf) {
  VEC_EACH (known, all)
    if (fast_math_covers(*known, fmf) && fast_math_covers(fmf, *known)) return;
  VEC_PUSH(arena, all, fmf);
}

static bool are_akin(MathOp a, MathOp b) { return a == b || (a <= MATH_SUB && b <= MATH_SUB); }

/* The flag sets that the source's operation may imitate: those of the target's operations with the same result, or
 * failing that the widest of a like operation. Any that its own covers would be sound. */
static FastMathVec fast_math_to_imitate(Calc *c, const FloatState *target, Term key) {
  FastMathVec found = {0};
  FastMath widest = {0};
  VEC_EACH (claim, &target->claims) {
    if (!fast_math_covers(c->outcome.fmf, claim->fmf)) continue;
    if (claim->key == key) add_fast_math(c->x->arena, &found, claim->fmf);
    if (are_akin(claim->op, c->op) && fast_math_covers(claim->fmf, widest)) widest = claim->fmf;
  }
  if (found.count) return found;
  add_fast_math(c->x->arena, &found, widest);
  if (c->x->world->modes.float_tracing == TRACING_ON) add_fast_math(c->x->arena, &found, (FastMath){0});
  return found;
}

static Term imitate(Calc *c, const FloatState *target, Term key, Term number) {
  FastMathVec flag_sets = fast_math_to_imitate(c, target, key);
  Term result = traced(c, flag_sets.items[0], number);
  for (uint32_t i = 1; i < flag_sets.count; i++)
    result = smt_ite(c->s, exec_choose(c->x, 1, "licence"), traced(c, flag_sets.items[i], number), result);
  return result;
}

/* ---- One operation ---- */

static bool is_operand(const Calc *c, Term key) {
  for (uint32_t i = 0; calc_rounds(c) && !smt_is_const(c->s, key) && i < c->call->count; i++)
    if (c->call->types[i] == c->call->result && fast_math_key(c->x, c->format, c->args[i]) == key) return true;
  return false;
}

/* Whether the result is plainly an operand, as for x * 1. It then has the flags of the operation that gave that. */
static bool passes_on(const Calc *c, Term key) { return !(c->flags & FLAG_FPMATH) && is_operand(c, key); }

/* Under !fpmath even x * 1 adds an error of its own, so it must not be taken for the operation that gave x. */
static Term own_key(const Calc *c, Term number) {
  Term key = fast_math_key(c->x, c->format, number);
  return c->flags & FLAG_FPMATH && is_operand(c, key) ? smt_concat(c->s, smt_bool(c->s, true), key) : key;
}

static void apply_in_target(Calc *c) {
  FloatOutcome *outcome = &c->outcome;
  Term exact = outcome->number;
  if ((calc_rounds(c) && !passes_on(c, outcome->key)) || outcome->claim.flags) {
    bool rounds = calc_rounds(c) && !is_operand(c, fast_math_key(c->x, c->format, exact));
    TargetFloatOp claim = {outcome->key, exact, c->format, c->op, rounds, outcome->claim};
    VEC_PUSH(c->x->arena, &float_state(c->x)->claims, claim);
  }
  if (c->x->world->modes.float_tracing && outcome->claim.flags) {
    exec_approximate_if(c->x, smt_bool(c->s, true), "a fast-math flag that allows rewrites");
    outcome->number = traced(c, outcome->claim, exact);
  }
  if (c->op != MATH_COPY && float_survey(c->x->world)->sides[SIDE_SOURCE].rewrite_flags) rewrite_offer(c, exact);
}

static void meet_everywhere(Calc *c) {
  const FastMath **everywhere = &float_state(c->x)->everywhere[calc_rounds(c)];
  FastMath common = *everywhere ? fast_math_common(**everywhere, c->outcome.fmf) : c->outcome.fmf;
  /* Of the operations that do not round, those without fast-math flags are not counted. */
  if (!calc_rounds(c)) common = (FastMath){common.flags & ~(Flags)FLAG_FPMATH, 0};
  *everywhere = arena_copy(c->x->arena, &common, sizeof common);
}

static void apply_in_source(Calc *c, bool is_identity) {
  FloatOutcome *outcome = &c->outcome;
  const Hints *hints = c->x->run->hints;
  const FloatState *target = hints && hints->floats ? hints->floats : &(FloatState){0};
  if (!is_identity) meet_everywhere(c);

  Term exact = outcome->number;
  bool rewritten = calc_rounds(c) && outcome->fmf.flags && rewrite_follow(c, target);
  if (is_identity) return;
  TermVec results = with_arms(c->x, c->format, exact);
  VEC_EACH (result, &results) {
    Term key = result == results.items ? own_key(c, exact) : fast_math_key(c->x, c->format, *result);
    if (!passes_on(c, key)) fast_math_grant(c->x, key, outcome->fmf);
  }
  if (c->x->world->modes.float_tracing && outcome->fmf.flags && !rewritten)
    outcome->number = imitate(c, target, outcome->key, exact);
}

void fast_math_apply(Calc *c) {
  const FloatUse *sides = float_survey(c->x->world)->sides;
  FloatOutcome *outcome = &c->outcome;
  Flags relevant = bearing(c);
  bool has_fast_math = (c->flags | c->x->function->attrs.fast_math) & relevant;
  if (has_fast_math) calc_approximate_source_if(c, smt_bool(c->s, true), "a fast-math flag that allows rewrites");
  float_state(c->x)->inexact |= has_fast_math || math_is_library(c->op);
  if (c->x->world->modes.floats >= FLOATS_LOOSE ||
      (!sides[SIDE_SOURCE].rewrite_flags && !sides[SIDE_TARGET].rewrite_flags))
    return;

  bool counts = calc_rounds(c) || relevant != FLAG_FPMATH || c->flags & FLAG_FPMATH;
  if (counts) outcome->fmf = (FastMath){c->flags & (calc_rounds(c) ? REWRITE_FLAGS : relevant), c->call->inst->ulps};
  outcome->key = own_key(c, outcome->number);
  bool is_identity = passes_on(c, outcome->key);
  if (!is_identity) outcome->claim = (FastMath){outcome->fmf.flags & relevant, outcome->fmf.ulps};
  if (c->x->side == SIDE_TARGET)
    apply_in_target(c);
  else if (counts)
    apply_in_source(c, is_identity);
}

void fast_math_negate(Calc *c) {
  const FloatOutcome *part = c->outcome.parts[0];
  if (!part || !part->key) return;
  c->outcome.fmf = part->fmf;
  c->outcome.key = part->key;
  rewrite_negate(c);
}

enum { COMPARED_WITH_REASSOC = 1, COMPARED_WITHOUT = 2 };

void fast_math_compare(Calc *c, Term result) {
  bool joins = false;
  for (uint32_t i = 0; i < 2; i++)
    joins |= c->outcome.parts[i] && c->outcome.parts[i]->fmf.flags & FLAG_REASSOC;
  if (!joins) return;
  FloatState *state = float_state(c->x);
  uint64_t how = c->flags & FLAG_REASSOC ? COMPARED_WITH_REASSOC : COMPARED_WITHOUT;
  Term key = smt_op(c->s, result) == OP_NOT ? smt_arg(c->s, result, 0) : result;
  map_put(c->x->arena, &state->comparisons, key, map_get(&state->comparisons, key) | how);
}

/* ---- The whole run ---- */

static bool has_comparison(const Map *comparisons, uint64_t how) {
  for (uint32_t i = 0; i < comparisons->capacity; i++)
    if (comparisons->entries[i].value & how) return true;
  return false;
}

bool fast_math_comparisons_agree(const Run *source, const Run *target) {
  const FloatState *own = source->floats, *other = target->floats;
  if (!own || !other || !has_comparison(&own->comparisons, COMPARED_WITHOUT)) return true;
  for (uint32_t i = 0; i < other->comparisons.capacity; i++) {
    MapEntry entry = other->comparisons.entries[i];
    if (entry.value & COMPARED_WITH_REASSOC && map_get(&own->comparisons, entry.key) != COMPARED_WITH_REASSOC)
      return false;
  }
  return true;
}

/* Whether the formula speaks of a result of one of the claims. */
static bool mentions_any(Exec *x, Term formula, const TargetFloatOpVec *claims) {
  Smt *s = x->smt;
  if (smt_is_const(s, formula)) return false;
  Arena scratch = {0};
  Map claimed = {0};
  VEC_EACH (claim, claims) {
    TermVec results = with_arms(x, claim->format, claim->number);
    VEC_EACH (result, &results)
      map_put(&scratch, &claimed, float_base(s, float_any_zero(s, claim->format, *result)), 1);
  }
  bool found = false;
  TermVec terms = smt_subterms(s, &scratch, &formula, 1, 0);
  VEC_EACH (t, &terms)
    found |= map_get(&claimed, *t) != 0;
  arena_free(&scratch);
  return found;
}

/* LangRef, 'Rewrite-based flags': new instructions get the flags that those they replace have in common. A flag of all
 * the source's operations is in every such intersection. The operation has to replace one all the same, and not a
 * result that the source has without arithmetic.
 *
 * Any other flag set is safe where the proof took nothing of its result but that both sides have the same term, and all
 * of the source's operations that give that term have those flags. */
FlagsCheck fast_math_check(const Run *source, Run *target, Term formula) {
  Exec *x = &target->exec;
  const FloatState none = {0}, *own = source->floats ? source->floats : &none, *other = target->floats;
  /* Undef inputs make terms differ. The pair has been proved without them before. */
  if (!other || x->world->modes.undef_inputs || x->world->modes.float_tracing) return FLAGS_INHERITED;
  TargetFloatOpVec partial = {0};
  VEC_EACH (claim, &other->claims) {
    const FastMath *everywhere = own->everywhere[claim->rounds], *granted = map_get_pointer(&own->granted, claim->key);
    if (!claim->fmf.flags) continue;
    if (granted && everywhere && fast_math_covers(*everywhere, claim->fmf)) continue;
    if (!granted || !fast_math_covers(*granted, claim->fmf) || smt_is_const(x->smt, claim->key)) return FLAGS_TO_TRACE;
    VEC_PUSH(x->arena, &partial, *claim);
  }
  /* A watcher replaces terms by ones that are only proved equal. */
  if (partial.count && (!formula || source->options.watcher.see || mentions_any(x, formula, &partial)))
    return FLAGS_TO_TRACE;
  return FLAGS_INHERITED;
}
