/* The integer prover from start to end. It begins with the first facts. Each solution is run on all of them, and brings
 * in those that it breaks, and that an operation has one result for equal arguments. */
#include <stdlib.h>

#include "smt/ackermann.h"
#include "smt/algebra/algebra.h"
#include "smt/algebra/integers/encode.h"
#include "smt/rewrite/interval.h"
#include "smt/term/big.h"

typedef struct {
  IntEncoder encoder;
  Flat flat;    /* all the facts, as roots */
  Term *values; /* by node */
  AckermannLemmas congruences;
  Map tied;       /* 1 for an Ackermann lemma that has been added, 2 if it was broken then */
  uint32_t reach; /* the facts that are assumed lie among the first so many */
} IntProof;

static bool is_mostly_signed(const Flat *flat) {
  int balance = 0;
  VEC_EACH (node, &flat->nodes) {
    Op op = node->op;
    balance += op == OP_SEXT || op == OP_SLT || op == OP_SDIV || op == OP_SREM || op == OP_SMULO || op == OP_ASHR;
    balance -= op == OP_UDIV || op == OP_UREM || op == OP_UMULO || op == OP_LSHR;
    balance -= op == OP_ULT && flat->nodes.items[node->args[1]].op != OP_CONST;
  }
  return balance > 0;
}

static int ascending(const void *a, const void *b) { return *(const uint64_t *)a < *(const uint64_t *)b ? -1 : 1; }

/* A fact about a term goes in before the facts about what is made of it. By then its bounds may show that nothing
 * wraps. */
static void assume_all(IntEncoder *e, const Term *facts, uint32_t count) {
  uint64_t *order = ARENA_ARRAY(&e->p->arena, uint64_t, count);
  for (uint32_t i = 0; i < count; i++) {
    Term t = op_of(e->s, facts[i]) == OP_NOT ? arg_of(e->s, facts[i], 0) : facts[i];
    WrappedInterval in;
    bool bounds = as_interval(e->s, t, true, &in);
    Term latest = bounds ? in.subject : max_u32(arg_of(e->s, t, 0), arg_of(e->s, t, 1));
    order[i] = (uint64_t)(2 * latest + !bounds) << 32 | i;
    map_put(&e->p->arena, &e->assumed, facts[i], 1);
  }
  qsort(order, count, sizeof *order, ascending);
  for (uint32_t i = 0; i < count; i++)
    encode_assume(e, facts[(uint32_t)order[i]]);
}

/* Whether the forms may say less of the operation than its value. */
static bool is_opaque(const FlatNode *node) {
  if (node->op == OP_AND || node->op == OP_OR || node->op == OP_XOR) return node->width > 1;
  return node->op == OP_APPLY || node->op == OP_FLOAT || (node->op >= OP_MUL && node->op <= OP_ASHR);
}

/* In the present solution; NO_TERM if that does not depend on t. */
static Term value_of(IntEncoder *e, Term t) {
  IntSolver *p = e->p;
  IntLit l = (IntLit)map_get(&e->lits, t);
  if (l-- && prop(p, l)->needed) return smt_bool(e->s, lit_holds(p, l));
  for (int sign = 0; sign < 2; sign++) {
    Form f = map_get_pointer(&e->forms[sign], t);
    if (!f || !form_is_live(p, f)) continue;
    simplex_value(p, f, p->value);
    mpz_fdiv_q(p->scratch[0], mpq_numref(p->value), mpq_denref(p->value));
    return big_to_term(e->s, width_of(e->s, t), p->scratch[0]);
  }
  return NO_TERM;
}

static uint64_t congruence_key(const AckermannLemma *congruent) {
  return (uint64_t)congruent->a << 32 | 2 * congruent->b | congruent->crossed;
}

/* Works out every node, taking the solution's word for the opaque ones. */
static Model *run_solution(IntProof *proof) {
  IntEncoder *e = &proof->encoder;
  Model *model = model_new(e->s);
  map_clear(&proof->congruences.first_alike);
  proof->congruences.list.count = 0;
  for (uint32_t i = 1; i < proof->flat.nodes.count; i++) {
    const FlatNode *node = &proof->flat.nodes.items[i];
    bool unknown = node->op == OP_VAR || node->op == OP_APPLY;
    Term folded = flat_fold(&proof->flat, node, proof->values);
    Term value = unknown || is_opaque(node) ? value_of(e, node->term) : NO_TERM;
    if (unknown && value) model_set(model, folded, value);
    proof->values[i] = value ? value : unknown ? model_eval(model, folded) : folded;
    if (node->op == OP_APPLY || (value && !unknown))
      ackermann_note(&proof->congruences, &proof->flat, proof->values, i);
  }
  e->p->work -= 3 * (int64_t)proof->flat.nodes.count;
  return model;
}

static void add_congruence(IntProof *proof, const AckermannLemma *congruent) {
  IntEncoder *e = &proof->encoder;
  Term a = proof->flat.nodes.items[congruent->a].term, b = proof->flat.nodes.items[congruent->b].term;
  map_put(proof->flat.arena, &proof->tied, congruence_key(congruent), 1u + congruent->broken);
  IntLit lits[4] = {encode_equal(e, a, b)};
  for (uint32_t k = 0; k < 3; k++)
    lits[k + 1] = encode_truth(e, ackermann_premise(&proof->flat, congruent, k)) ^ 1;
  Form owner = map_get_pointer(&e->forms[!map_get(&e->forms[false], b)], b);
  if (congruent->broken)
    clause_require(e->p, lits, 4);
  else if (owner)
    clause_of_form(e->p, owner, lits, 4);
  else
    search_add(e->p, lits, 4);
}

/* Whether any was broken. */
static bool add_congruences(IntProof *proof) {
  uint32_t kept = 0;
  VEC_EACH (congruent, &proof->congruences.list)
    if (map_get(&proof->tied, congruence_key(congruent)) <= congruent->broken)
      proof->congruences.list.items[kept++] = *congruent;
  proof->congruences.list.count = kept;
  proof->encoder.p->work -= 4 * (int64_t)kept;
  ackermann_select(&proof->congruences, &proof->flat);
  VEC_EACH (congruent, &proof->congruences.list)
    add_congruence(proof, congruent);
  return proof->congruences.list.count;
}

/* Whether there was anything to add against the solution that has been run. */
static bool refine(IntProof *proof) {
  IntEncoder *e = &proof->encoder;
  const FlatNode *nodes = proof->flat.nodes.items;
  TermVec broken = {0};
  for (uint32_t i = 0; i < proof->flat.roots.count; i++) {
    uint32_t root = proof->flat.roots.items[i];
    if (proof->values[root] == TERM_TRUE || map_get(&e->assumed, nodes[root].term)) continue;
    VEC_PUSH(proof->flat.arena, &broken, nodes[root].term);
    proof->reach = max_u32(proof->reach, i + 1);
  }
  search_leave(e->p);
  assume_all(e, broken.items, broken.count);
  bool tied = add_congruences(proof);
  encode_deferred(e);
  return broken.count || tied;
}

static bool satisfies(Model *model, const TermVec *facts) {
  VEC_EACH (fact, facts)
    if (!model_holds(model, *fact)) return false;
  return true;
}

static IntegerResult prove(Smt *s, const TermVec *facts, uint32_t first, int64_t work, bool *plain_factors) {
  IntSolver p;
  int_solver_init(&p, work);
  IntProof proof = {.encoder = {.p = &p, .s = s, .plain_factors = *plain_factors},
                    .flat = {.smt = s, .arena = &p.arena},
                    .reach = first};
  flat_add_roots(&proof.flat, facts->items, first);
  proof.encoder.signs = is_mostly_signed(&proof.flat);
  assume_all(&proof.encoder, facts->items, first);
  encode_deferred(&proof.encoder);

  IntegerResult result = {.answer = ANSWER_UNKNOWN};
  /* Making a solution whole is expensive, and is put off while a rounded one still teaches something. */
  for (bool whole = false; search(&p, whole);) {
    if (!proof.values) {
      flat_add_roots(&proof.flat, facts->items + first, facts->count - first);
      proof.values = ARENA_ARRAY(&p.arena, Term, proof.flat.nodes.count);
    }
    Model *model = run_solution(&proof);
    bool refined = refine(&proof);
    if (!refined && satisfies(model, facts)) result = (IntegerResult){ANSWER_SAT, .model = model};
    if (result.model || (!refined && whole)) break;
    whole = !refined;
  }
  if (p.refuted && !p.gave_up) result = (IntegerResult){ANSWER_UNSAT, .used = proof.reach};
  result.exhausted = p.work <= 0;
  result.work = work - p.work;
  *plain_factors = proof.encoder.has_long_factors;
  int_solver_free(&p);
  return result;
}

/* Multiplying out shows that x (y + z) = x y + x z, and hides that a square is not negative. So both ways are tried. */
IntegerResult algebra_by_integers(Smt *s, const TermVec *facts, uint32_t first, int64_t work) {
  bool plain_factors = false;
  IntegerResult result = prove(s, facts, first, work, &plain_factors);
  if (result.answer != ANSWER_UNKNOWN || !plain_factors) return result;
  IntegerResult second = prove(s, facts, first, work / 2, &plain_factors);
  second.exhausted |= result.exhausted;
  second.work += result.work;
  return second;
}

static bool is_impossible(IntSolver *p, IntLit l) {
  p->supposed = l;
  if (!prop(p, l)->assigned) search(p, true);
  search_leave(p);
  return !p->gave_up && lit_holds(p, l ^ 1);
}

TermVec algebra_settle(Smt *s, Arena *arena, const TermVec *facts, const TermVec *conditions, int64_t work) {
  IntSolver p;
  int_solver_init(&p, work);
  Flat flat = {.smt = s, .arena = &p.arena};
  flat_add_roots(&flat, facts->items, facts->count);
  IntEncoder e = {.p = &p, .s = s, .signs = is_mostly_signed(&flat)};
  assume_all(&e, facts->items, facts->count);
  TermVec settled = {0};
  for (uint32_t i = 0; i < conditions->count && !p.gave_up && !p.refuted; i++) {
    IntLit l = encode_truth(&e, conditions->items[i]);
    encode_deferred(&e);
    bool never = is_impossible(&p, l);
    if (never || is_impossible(&p, l ^ 1))
      VEC_PUSH(arena, &settled, never ? smt_not(s, conditions->items[i]) : conditions->items[i]);
  }
  if (p.refuted && !p.gave_up) VEC_PUSH(arena, &settled, TERM_FALSE);
  int_solver_free(&p);
  return settled;
}
