#include "ir/sem/float/fence.h"

#include <string.h>

#include "ir/sem/float/fast_math.h"

/* An operation that rounds and allows no rewrite is as good as a fence. */
static bool follows_exact_operation(const Calc *c) {
  const Outcome *part = calc_direct_part(c, 0);
  return part && math_rounds(part->op) && !(part->inst->flags & REWRITE_FLAGS);
}

/* Whether the target has the operand's operation too, and never with a licence. */
static bool is_exact_in_target(const Calc *c) {
  const Outcome *part = c->outcome.parts[0];
  const Run *target = c->x->run->target;
  if (!part || !part->key || !target || !target->floats) return false;
  bool found = false;
  VEC_EACH (claim, &target->floats->claims) {
    if (claim->key != part->key) continue;
    if (claim->licence.flags) return false;
    found = true;
  }
  return found;
}

static bool may_go(const Calc *c) {
  const FloatUse *target = &float_survey(c->x->world)->sides[SIDE_TARGET];
  return !target->fences && (follows_exact_operation(c) || is_exact_in_target(c));
}

Term fence_apply(Calc *c, Term bits) {
  Smt *s = c->s;
  FloatState *state = float_state(c->x);
  const FloatUse *sides = float_survey(c->x->world)->sides;
  if (!sides[SIDE_SOURCE].fences || c->x->world->floats >= FLOATS_LOOSE || fence_gives_operand(c, 0)) return bits;
  if (!sides[SIDE_TARGET].fences)
    map_put(c->x->arena, &state->unfenced, fast_math_key(c->x, c->format, c->given[0]), 1);
  if (may_go(c)) return bits;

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
  if (!inner || c->op >= MATH_NEG) return NO_TERM;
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
