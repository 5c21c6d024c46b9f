#include "ir/sem/float/fence.h"

#include <string.h>

#include "ir/sem/float/fast_math.h"

/* Whether a sum or a product with this operand may be its other operand, as x * 1 is. */
static bool may_be_neutral(Smt *s, FloatFormat f, Term operand) {
  Term size = float_abs(s, float_any_zero(s, f, operand));
  if (!smt_is_const(s, size)) return smt_op(s, float_base(s, operand)) == OP_ITE;
  return size == smt_zero(s, format_width(f)) || size == float_power_of_two(s, f, 0);
}

/* Whether the operation is sure to stay between its operands and its users, and so is as good as a fence if it allows
 * no rewrite. */
static bool separates(Smt *s, MathOp op, FloatFormat f, Term a, Term b) {
  if (op <= MATH_DIV) return !may_be_neutral(s, f, a) && !may_be_neutral(s, f, b);
  return op == MATH_SQRT || (op >= MATH_ATAN2 && op < MATH_REM) || (op >= MATH_COMPARE && op < MATH_NEG);
}

/* A target that allows no rewrite could be rewritten only together with a caller, which the operand's own operation
 * prevents as well as a fence does. */
static bool may_go(const Calc *c) {
  const FloatUse *target = &float_survey(c->x->world)->sides[SIDE_TARGET];
  const FloatOutcome *part = calc_direct_part(c, 0);
  if (target->fences || target->rewrite_flags || !part) return false;
  return separates(c->s, part->op, c->format, part->args[0], part->args[1]);
}

Term fence_apply(Calc *c, Term bits) {
  Smt *s = c->s;
  FloatState *state = float_state(c->x);
  const FloatUse *sides = float_survey(c->x->world)->sides;
  if (!sides[SIDE_SOURCE].fences || c->x->world->modes.floats >= FLOATS_LOOSE || fence_gives_operand(c, 0)) return bits;
  if (!sides[SIDE_TARGET].fences)
    map_put(c->x->arena, &state->unfenced, fast_math_key(c->x, c->format, c->given[0]), 1);
  bool is_undef = smt_op(s, bits) == OP_VAR && smt_kinds(s, bits) & VAR_ANY_UNDEF;
  if (is_undef || may_go(c)) return bits;

  /* Only a normal number changes, and into another, since passes do follow classes and signs through a fence. */
  Term other = exec_shared(c->x, "fence", c->format.fraction, HINT_RARE, bits, NO_TERM, NO_TERM);
  Term none = smt_zero(s, c->format.fraction);
  Term change = smt_zext(s, smt_ite(s, float_is_normal(s, c->format, c->given[0]), other, none), smt_width(s, bits));
  exec_approximate_if(c->x, smt_is_nonzero(s, change), "a rewrite that llvm.arithmetic.fence prevents");
  Term fenced = smt_xor(s, bits, change);
  if (fenced != bits) map_put(c->x->arena, &state->fenced, fenced, bits);
  return fenced;
}

Term fence_look_through(Calc *c, Term bits) {
  Term inner = (Term)map_get(&float_state(c->x)->fenced, bits);
  if (!inner) return NO_TERM;
  Term operands[2] = {NO_TERM};
  for (uint32_t i = 0; i < 2 && i < c->call->count; i++)
    operands[i] = calc_decode(c->s, c->call->types[i], c->call->lanes[i].bits);
  if (!separates(c->s, c->op, c->from, operands[0], operands[1])) return NO_TERM;
  const FloatUse *target = &float_survey(c->x->world)->sides[SIDE_TARGET];
  return c->flags & REWRITE_FLAGS && (target->rewrite_flags || target->fences) ? NO_TERM : inner;
}

bool fence_binds(Calc *c) {
  const Map *unfenced = &float_state(c->x)->unfenced;
  for (uint32_t i = 0; unfenced->count && i < c->call->count; i++)
    if (c->given[i] && map_get(unfenced, fast_math_key(c->x, c->from, c->given[i]))) return true;
  return false;
}

bool fence_gives_operand(const Calc *c, uint32_t i) {
  const Operand *operand = c->call->operands[i];
  const Function *f = c->x->function;
  if (!operand || operand->kind != OPERAND_REGISTER || !float_survey(c->x->world)->sides[c->x->side].fences)
    return false;
  for (const Block *block = f->blocks; block < f->blocks + f->block_count; block++) {
    uint32_t index = operand->reg - block->insts[0].reg;
    if (index >= block->inst_count) continue;
    const Call *call = block->insts[index].call;
    return call && call->function && call->function->intrinsic &&
           !strcmp(call->function->intrinsic, "llvm.arithmetic.fence");
  }
  return false;
}
