/* A loop that counts up to a bound which holds undef is UB.
 *
 * Take a loop without effects and inner loops, whose only exit compares a counter with a bound in every iteration. If
 * the bound is a set of two or more values, the counter steps on until it meets the first of them. Then the comparison
 * can go either way, and the branch is UB. Nothing has been seen of the loop by then. So on entering such a loop the
 * source may assume that the bound is defined, which a vectoriser needs for its trip count. */
#include "validator/regions/operations.h"
#include "validator/regions/proof.h"

typedef struct {
  const Cfg *cfg;
  uint32_t head, latch;
} PlainLoop;

/* The test as `counter predicate bound`, on which the loop goes on. */
typedef struct {
  const Inst *phi;
  const Operand *bound;
  IntPredicate predicate;
  bool counts_up, tests_next, is_truncated;
} ExitTest;

/* The loop's only branch out, if every iteration comes to it and can do nothing that is seen; or NULL. */
static const Inst *only_exit(PlainLoop *loop) {
  const Cfg *cfg = loop->cfg;
  const CfgBlock *head = &cfg->blocks[loop->head];
  const Block *exiting = NULL;
  loop->latch = NO_BLOCK;
  VEC_EACH (from, &head->predecessors) {
    if (!cfg_in_loop(cfg, *from, loop->head)) continue;
    if (loop->latch != NO_BLOCK) return NULL;
    loop->latch = *from;
  }
  for (uint32_t i = 0; i < head->loop_size; i++) {
    const Block *block = &cfg->function->blocks[cfg->order[head->position + i]];
    if (i && cfg->blocks[block->index].loop_size) return NULL;
    for (const Inst *inst = block->insts + cfg->blocks[block->index].phi_count; inst <= ir_terminator(block); inst++)
      if (inst_class(inst) == CLASS_EFFECT) return NULL;
    if (!cfg_leaves(cfg, block->index, loop->head)) continue;
    if (exiting || (block->index != loop->head && block->index != loop->latch)) return NULL;
    exiting = block;
  }
  const Inst *branch = exiting ? ir_terminator(exiting) : NULL;
  return branch && branch->opcode == INST_BR && branch->operand_count ? branch : NULL;
}

/* NULL for a value from outside the loop. */
static const Inst *definition_in(const PlainLoop *loop, const Operand *operand) {
  const CfgBlock *head = &loop->cfg->blocks[loop->head];
  for (uint32_t i = 0; operand->kind == OPERAND_REGISTER && i < head->loop_size; i++) {
    const Block *block = &loop->cfg->function->blocks[loop->cfg->order[head->position + i]];
    for (const Inst *inst = block->insts; inst < ir_terminator(block); inst++)
      if (inst->reg == operand->reg) return inst;
  }
  return NULL;
}

static const Operand *from_latch(const PlainLoop *loop, const Inst *phi) {
  uint32_t i = 0;
  while (phi->blocks[i]->index != loop->latch)
    i++;
  return phi->operands[i];
}

/* The operand is a phi of the head that goes up or down by one, or its next value, or the low bits of either. */
static bool find_counter(const PlainLoop *loop, const Operand *operand, ExitTest *test) {
  const Inst *tested = definition_in(loop, operand);
  test->is_truncated = tested && tested->opcode == INST_TRUNC;
  if (test->is_truncated) tested = definition_in(loop, tested->operands[0]);
  test->tests_next = tested && tested->opcode == INST_ADD;
  const Inst *phi = test->phi = test->tests_next ? definition_in(loop, tested->operands[0]) : tested;
  if (!phi || phi->opcode != INST_PHI || phi->parent->index != loop->head) return false;
  if (phi->type->kind != TYPE_INT || phi->type->bits < 2 || phi->type->bits > 64) return false;
  const Inst *next = definition_in(loop, from_latch(loop, phi));
  if (!next || next->opcode != INST_ADD || (test->tests_next && next != tested)) return false;
  if (definition_in(loop, next->operands[0]) != phi || next->operands[1]->kind != OPERAND_BITS) return false;
  uint64_t step = next->operands[1]->words[0];
  test->counts_up = step == 1;
  return step == 1 || step == UINT64_MAX >> (64 - phi->type->bits);
}

static bool find_test(const PlainLoop *loop, const Inst *branch, ExitTest *test) {
  static const IntPredicate negated[] = {ICMP_NE,  ICMP_EQ,  ICMP_ULE, ICMP_ULT, ICMP_UGE,
                                         ICMP_UGT, ICMP_SLE, ICMP_SLT, ICMP_SGE, ICMP_SGT};
  static const IntPredicate swapped[] = {ICMP_EQ,  ICMP_NE,  ICMP_ULT, ICMP_ULE, ICMP_UGT,
                                         ICMP_UGE, ICMP_SLT, ICMP_SLE, ICMP_SGT, ICMP_SGE};
  const Inst *compare = definition_in(loop, branch->operands[0]);
  if (!compare || compare->opcode != INST_ICMP) return false;
  bool is_swapped = !definition_in(loop, compare->operands[0]);
  test->bound = compare->operands[!is_swapped];
  test->predicate = is_swapped ? swapped[compare->predicate] : (IntPredicate)compare->predicate;
  if (!cfg_in_loop(loop->cfg, branch->blocks[0]->index, loop->head)) test->predicate = negated[test->predicate];
  return !definition_in(loop, test->bound) && find_counter(loop, compare->operands[is_swapped], test);
}

/* With `<`, the counter meets the bound's least value only if it does not begin above it. */
static bool begins_below(Proof *p, const Goal *goal, const ExitTest *test, Node first, Node bound) {
  Graph *g = p->graph;
  if (!test->counts_up || test->is_truncated || (test->predicate != ICMP_ULT && test->predicate != ICMP_SLT))
    return false;
  if (test->tests_next) first = graph_binary(g, INST_ADD, first, graph_integer(g, graph_type(g, first), 1));
  IntPredicate at_most = test->predicate == ICMP_ULT ? ICMP_ULE : ICMP_SLE;
  return goal_shows(p, goal, CLAIM_TRUE, graph_compare(g, at_most, first, bound));
}

static bool may_be_a_set(Proof *p, const Goal *goal, Node node) {
  return graph_at(p->graph, node)->may_be_undef &&
         !lemma_is_known(&p->lemmas, goal->facts, (Claim){CLAIM_DEFINED, node, NO_NODE});
}

void goal_assume_loop_bound(Proof *p, Goal *goal) {
  PlainLoop loop = {.cfg = p->cfgs[SIDE_SOURCE], .head = goal->sides[SIDE_SOURCE].at->parent->index};
  const Inst *branch = only_exit(&loop);
  ExitTest test;
  if (!branch || !find_test(&loop, branch, &test)) return;
  Node first = registers_get(&goal->sides[SIDE_SOURCE].registers, test.phi->reg);
  Node bound = goal_operand(p, goal, SIDE_SOURCE, test.bound);
  if (!first || !bound) return;
  /* For an equality, a first value that is a set does the same: one of its elements gets there before the others. */
  if (test.predicate == ICMP_NE && !test.is_truncated && may_be_a_set(p, goal, first))
    goal_assume(p, goal, CLAIM_DEFINED, first);
  if (may_be_a_set(p, goal, bound) && (test.predicate == ICMP_NE || begins_below(p, goal, &test, first, bound)))
    goal_assume(p, goal, CLAIM_DEFINED, bound);
}
