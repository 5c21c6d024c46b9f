/* A loop that the source goes through by itself: one that the target has deleted or replaced by a formula, or one whose
 * last iteration is to be foreseen. Its counters are known from the one that ends it, and so is a sum of one of them.
 */
#include "support/util.h"
#include "validator/matcher/counted.h"

static Node first_value(const CountedLoop *loop, const CarriedValue *carried) {
  return registers_get(&loop->entry->sides[SIDE_SOURCE].registers, carried->phi->reg);
}

static bool is_register(const Operand *operand, uint32_t reg) {
  return operand->kind == OPERAND_REGISTER && operand->reg == reg;
}

/* count * (count - 1) / 2, in the way of LLVM's scalar evolution. */
static Node triangular(Graph *g, Node count) {
  const Type *type = graph_type(g, count), *wide = graph_integer_type(g, type->bits + 1);
  Node less = graph_binary(g, INST_SUB, count, graph_integer(g, type, 1));
  Node product = graph_binary(g, INST_MUL, graph_cast(g, INST_ZEXT, wide, count), graph_cast(g, INST_ZEXT, wide, less));
  return graph_cast(g, INST_TRUNC, type, graph_binary(g, INST_LSHR, product, graph_integer(g, wide, 1)));
}

/* The value of a phi that adds up a counter; or NO_NODE. */
static Node sum_of_counter(const CountedLoop *loop, const CarriedValue *sum) {
  Graph *g = loop->graph;
  const Inst *add =
      sum->next->kind == OPERAND_REGISTER ? loop->matcher->definitions[SIDE_SOURCE][sum->next->reg] : NULL;
  if (!add || add->opcode != INST_ADD || add->type != graph_type(g, loop->count)) return NO_NODE;
  for (uint32_t i = 0; i < 2; i++)
    VEC_EACH (counter, &loop->body->carried) {
      if (!counter->step || !is_register(add->operands[i], sum->phi->reg)) continue;
      bool adds_next = is_register(add->operands[!i], counter->next->reg);
      if (!adds_next && !is_register(add->operands[!i], counter->phi->reg)) continue;
      Node first = graph_binary(g, INST_ADD, first_value(loop, counter),
                                graph_integer(g, add->type, adds_next ? (uint64_t)counter->step : 0));
      Node linear = graph_binary(g, INST_ADD, first_value(loop, sum), graph_binary(g, INST_MUL, first, loop->count));
      return counted_advance(g, linear, triangular(g, loop->count), counter->step);
    }
  return NO_NODE;
}

static void guess_relation(CountedLoop *loop) {
  loop->relation.measure = loop->left;
  loop->relation.forgets_source_memory = loop->body->stores;
  VEC_EACH (carried, &loop->body->carried) {
    Node known = !loop->count || carried == loop->body->exit_counter ? NO_NODE
                 : carried->step ? counted_advance(loop->graph, first_value(loop, carried), loop->count, carried->step)
                                 : sum_of_counter(loop, carried);
    if (known)
      counted_set(loop, SIDE_SOURCE, carried->phi->reg, known);
    else if (carried != loop->body->exit_counter)
      counted_variable(loop, carried);
  }
}

static CutOutcome attempt(CountedLoop *loop, Goal **leaving) {
  guess_relation(loop);
  Goal *goal = counted_open(loop);
  if (goal) goal = iterations_run(&(Iterations){.matcher = loop->matcher}, loop->body, goal, 1);
  if (!goal || !step_branch(loop->proof, goal, SIDE_SOURCE) || goal->next.count != 2) return CUT_FAILED;
  bool goes_back_second = goal->next.items[1]->sides[SIDE_SOURCE].at->parent == loop->body->head;
  *leaving = goal->next.items[!goes_back_second];
  return counted_close(loop, goal->next.items[goes_back_second]);
}

Goal *lone_loop_run(Matcher *m, const LoopBody *source, Goal *entry) {
  CutLessons lessons = {0};
  CutOutcome outcome = CUT_TOO_STRONG;
  Goal *leaving = NULL;
  for (uint32_t i = 0; outcome == CUT_TOO_STRONG && i < MOST_CUT_ATTEMPTS; i++) {
    CountedLoop loop;
    counted_begin(&loop, m, source, entry, 1, &lessons);
    outcome = attempt(&loop, &leaving);
  }
  m->stuck_in_body[SIDE_SOURCE] = m->stuck_in_body[SIDE_TARGET] = NULL;
  return outcome == CUT_HOLDS ? leaving : NULL;
}

static void assume_if_defined(Matcher *m, Goal *goal, Node value, Effort effort) {
  m->effort = effort;
  if (value && !counted_is_one_value(m, goal, value))
    lookahead_shows(m->proof, goal, (Claim){CLAIM_DEFINED, value, NO_NODE});
  m->effort = EFFORT_FULL;
}

void lone_loop_define_count(Matcher *m, Task *task) {
  Proof *p = m->proof;
  Goal *goal = task->goal;
  const LoopBody *source = body_at(m, goal, SIDE_SOURCE);
  if (!source || !source->exit_counter || task->source_has_lapped || task->has_foreseen) return;
  Node tested = goal_operand(p, goal, SIDE_TARGET, goal->sides[SIDE_TARGET].at->operands[0]);
  if (!tested || counted_is_one_value(m, goal, tested)) return;
  task->has_foreseen = true;
  const Registers *registers = &goal->sides[SIDE_SOURCE].registers;
  VEC_EACH (carried, &source->carried)
    if (carried->step) assume_if_defined(m, goal, registers_get(registers, carried->phi->reg), EFFORT_NO_QUERIES);
  Node first = registers_get(registers, source->exit_counter->phi->reg);
  Node bound = goal_operand(p, goal, SIDE_SOURCE, source->exit_bound);
  if (counted_is_one_value(m, goal, first) && counted_is_one_value(m, goal, bound)) return;
  Foresight *foresight = foresight_begin(p, goal);
  Goal *last = lone_loop_run(m, source, foresight_start(foresight));
  if (last) assume_if_defined(m, last, first, EFFORT_FULL);
  if (last) assume_if_defined(m, last, bound, EFFORT_FULL);
  task->goal = foresight_end(p, foresight, last);
}

bool lone_loop_never_repeats(const Cfg *cfg, uint32_t head) {
  VEC_EACH (latch, &cfg->blocks[head].predecessors) {
    const Inst *last = ir_terminator(&cfg->function->blocks[*latch]);
    if (!cfg_in_loop(cfg, *latch, head)) continue;
    if (last->opcode != INST_BR || !last->operand_count || last->operands[0]->kind != OPERAND_BITS ||
        last->blocks[!last->operands[0]->words[0]]->index == head)
      return false;
  }
  return true;
}

bool lone_loop_pass(Matcher *m, Task *task) {
  const LoopBody *source = m->has_fewer_loops ? body_at(m, task->goal, SIDE_SOURCE) : NULL;
  if (!source || source->stores) return false;
  uint32_t head = source->head->index;
  if (!loop_has_changed(m, SIDE_SOURCE, head)) return false;
  if (!map_get(m->deleted_loops, head) && loop_has_results(m, SIDE_SOURCE, head)) {
    m->deletable_loop = head;
    return false;
  }
  Goal *leaving = lone_loop_run(m, source, task->goal);
  if (leaving)
    walk_resume(m, leaving);
  else
    task->goal = goal_retry(m->proof, task->goal);
  return leaving;
}
