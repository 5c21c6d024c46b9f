/* The integer prover from start to end. */
#include <stdlib.h>

#include "smt/algebra/algebra.h"
#include "smt/algebra/integers/encode.h"
#include "smt/rewrite/interval.h"
#include "smt/term/big.h"

static bool is_mostly_signed(Smt *s, Arena *arena, const Term *facts, uint32_t count) {
  int balance = 0;
  TermVec terms = smt_subterms(s, arena, facts, count, 0);
  VEC_EACH (t, &terms) {
    Op op = op_of(s, *t);
    balance += op == OP_SEXT || op == OP_SLT || op == OP_SDIV || op == OP_SREM || op == OP_SMULO || op == OP_ASHR;
    balance -= op == OP_UDIV || op == OP_UREM || op == OP_UMULO || op == OP_LSHR;
    balance -= op == OP_ULT && !is_const(s, arg_of(s, *t, 1));
  }
  return balance > 0;
}

static int ascending(const void *a, const void *b) { return *(const uint64_t *)a < *(const uint64_t *)b ? -1 : 1; }

/* A fact about a term goes in before the facts about what is made of it. By then its bounds may show that nothing
 * wraps. */
static void assume_all(Encoder *e, const Term *facts, uint32_t count) {
  uint64_t *order = ARENA_ARRAY(&e->p->arena, uint64_t, count);
  for (uint32_t i = 0; i < count; i++) {
    Term t = op_of(e->s, facts[i]) == OP_NOT ? arg_of(e->s, facts[i], 0) : facts[i];
    Interval in;
    bool bounds = as_interval(e->s, t, true, &in);
    Term latest = bounds ? in.subject : max_u32(arg_of(e->s, t, 0), arg_of(e->s, t, 1));
    order[i] = (uint64_t)(2 * latest + !bounds) << 32 | i;
    map_put(&e->p->arena, &e->assumed, facts[i], 1);
  }
  qsort(order, count, sizeof *order, ascending);
  for (uint32_t i = 0; i < count; i++)
    encode_assume(e, facts[(uint32_t)order[i]]);
}

static bool has_value(const Encoder *e, Term t) {
  return map_get(&e->forms[false], t) || map_get(&e->forms[true], t) || map_get(&e->lits, t);
}

/* In the present solution. */
static Term value_of(Encoder *e, Term t) {
  if (map_get(&e->lits, t)) return smt_bool(e->s, lit_holds(e->p, (Lit)map_get(&e->lits, t) - 1));
  mpq_t value;
  mpq_init(value);
  simplex_value(e->p, map_get_pointer(&e->forms[!map_get(&e->forms[false], t)], t), value);
  Term constant = big_to_term(e->s, width_of(e->s, t), mpq_numref(value));
  mpq_clear(value);
  return constant;
}

static Lit same(Encoder *e, Term a, Term b) {
  Form first = encode_value(e, a, false);
  return lit_equal(e->p, first, encode_value(e, b, false));
}

static bool may_coincide(Encoder *e, Term a, Term b) {
  for (uint32_t i = 0; i < smt_arity(e->s, a); i++) {
    Term x = arg_of(e->s, a, i), y = arg_of(e->s, b, i);
    if (x == y || (!is_const(e->s, x) && !has_value(e, x)) || (!is_const(e->s, y) && !has_value(e, y))) continue;
    if ((is_const(e->s, x) ? x : value_of(e, x)) != (is_const(e->s, y) ? y : value_of(e, y))) return false;
  }
  return true;
}

/* A function has one value for equal arguments. Says so for a pair of applications that the solution sets apart. */
static bool refine_functions(Encoder *e, Map *done) {
  for (uint32_t i = 0; i < e->leaves.count; i++)
    for (uint32_t j = 0; j < i && op_of(e->s, e->leaves.items[i]) == OP_APPLY; j++) {
      Term a = e->leaves.items[i], b = e->leaves.items[j];
      uint64_t pair = (uint64_t)a << 32 | b;
      e->p->work--;
      if (aux_of(e->s, a) != aux_of(e->s, b) || map_get(done, pair)) continue;
      if (value_of(e, a) == value_of(e, b) || !may_coincide(e, a, b)) continue;
      map_put(&e->p->arena, done, pair, 1);
      search_leave(e->p);
      Lit lits[4] = {same(e, a, b)};
      uint32_t count = 1;
      for (uint32_t k = 0; k < smt_arity(e->s, a); k++)
        if (arg_of(e->s, a, k) != arg_of(e->s, b, k))
          lits[count++] = same(e, arg_of(e->s, a, k), arg_of(e->s, b, k)) ^ 1;
      clause_add(e->p, lits, count);
      return true;
    }
  return false;
}

static int earlier(const void *a, const void *b) { return *(const Term *)a < *(const Term *)b ? -1 : 1; }

static Model *candidate(Encoder *e) {
  Model *model = model_new(e->s);
  if (e->leaves.count) qsort(e->leaves.items, e->leaves.count, sizeof(Term), earlier);
  VEC_EACH (leaf, &e->leaves) {
    Term args[3] = {NO_TERM};
    for (uint32_t i = 0; i < smt_arity(e->s, *leaf); i++)
      args[i] = model_eval(model, arg_of(e->s, *leaf, i));
    model_set(model, smt_remake(e->s, *leaf, args), value_of(e, *leaf));
  }
  return model;
}

Answer algebra_by_integers(Smt *s, const Term *facts, uint32_t count, int64_t *work, Model **model) {
  Prover p;
  prover_init(&p, *work);
  Encoder e = {.p = &p, .s = s, .signs = is_mostly_signed(s, &p.arena, facts, count)};
  assume_all(&e, facts, count);
  Map congruent = {0};
  bool solved;
  do
    solved = search(&p);
  while (solved && refine_functions(&e, &congruent));

  Answer answer = p.gave_up ? ANSWER_UNKNOWN : p.refuted ? ANSWER_UNSAT : ANSWER_SAT;
  if (answer == ANSWER_SAT) *model = candidate(&e);
  for (uint32_t i = 0; i < count && answer == ANSWER_SAT; i++)
    if (!model_holds(*model, facts[i])) answer = ANSWER_UNKNOWN;
  *work = p.work;
  prover_free(&p);
  return answer;
}
