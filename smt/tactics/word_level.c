/* The steps that reason about words and numbers (smt/algebra/). */
#include "smt/algebra/algebra.h"
#include "smt/tactics/fuse.h"
#include "smt/term/store.h"

enum { FEW_BITS = 8 };

static bool clash(Smt *s, Arena *arena, const Term *facts, uint32_t count) {
  TermVec simpler = algebra_simplify(s, arena, facts, count);
  return simpler.count == 1 && simpler.items[0] == TERM_FALSE;
}

Answer step_context(Problem *p, Subgoal *g) {
  Arena scratch = {0};
  bool refuted = p->smt->rewriter && clash(p->smt, &scratch, g->facts.items, g->near);
  arena_free(&scratch);
  g->used = g->near;
  return refuted ? ANSWER_UNSAT : ANSWER_UNKNOWN;
}

typedef enum { ABOUT_NUMBERS, ABOUT_BITS, ABOUT_ADDRESSES } Subject;

static Subject subject_of(Problem *p, const Subgoal *g) {
  Arena scratch = {0};
  Smt *s = p->smt;
  TermVec terms = smt_subterms(s, &scratch, g->facts.items, g->near, VAR_ALL);
  uint32_t bits = 0;
  bool addresses = false;
  VEC_EACH (t, &terms) {
    Op op = op_of(s, *t);
    addresses |= op == OP_VAR && smt_var_info(s, *t)->hint >= HINT_OFFSET;
    if (width_of(s, *t) > 1)
      bits += is_bitwise(op) ? FEW_BITS / 2 : 0;
    else
      bits += op == OP_EXTRACT && aux_of(s, *t) + 1 < width_of(s, arg_of(s, *t, 0));
  }
  arena_free(&scratch);
  return bits >= FEW_BITS + terms.count / 8 ? ABOUT_BITS : addresses ? ABOUT_ADDRESSES : ABOUT_NUMBERS;
}

Answer step_integers(Problem *p, Subgoal *g) {
  if (!p->smt->rewriter || g->beyond_integers) return ANSWER_UNKNOWN;
  Subject subject = subject_of(p, g);
  uint64_t work = p->effort / INTEGER_STEP / (subject == ABOUT_BITS ? UNSUITED_SHARE : 1);
  IntegerResult result = algebra_by_integers(p->smt, &g->facts, g->near, (int64_t)work);
  g->used = result.used;
  p->decider->spent += (uint64_t)result.work * INTEGER_STEP;
  g->beyond_integers = !result.exhausted;
  g->suits_integers = result.exhausted && subject == ABOUT_ADDRESSES;
  return result.answer == ANSWER_SAT ? problem_offer(p, result.model) : result.answer;
}

Answer step_fuse(Problem *p, Subgoal *g) {
  Arena scratch = {0};
  TermVec fused = p->smt->rewriter ? fuse_bytes(p->decider, &scratch, g->facts.items, g->related) : (TermVec){0};
  IntegerResult result = {.answer = ANSWER_UNKNOWN};
  if (fused.count && clash(p->smt, &scratch, fused.items, g->near))
    result = (IntegerResult){ANSWER_UNSAT, .used = g->near};
  else if (fused.count && problem_allows(p, STAGE_INTEGERS) && subject_of(p, g) != ABOUT_BITS)
    result = algebra_by_integers(p->smt, &fused, g->near, (int64_t)p->effort / INTEGER_STEP);
  arena_free(&scratch);
  g->used = result.used;
  return result.answer == ANSWER_UNSAT ? ANSWER_UNSAT : ANSWER_UNKNOWN;
}
