/* A loop of the target that does several of the source's iterations in each of its own: one that was unrolled by a
 * factor, or vectorised and then split into lanes. So is the remainder of one, which counts its iterations itself.
 *
 * The relation has a variable for each of the target's phis, but for counters that follow from the one that ends the
 * loop. Each of the source's phis is one of those, follows from that counter, or is a reduction of several. */
#include <stdlib.h>

#include "support/util.h"
#include "validator/matcher/counted.h"
#include "validator/regions/operations.h"

enum { LARGEST_FACTOR = 1024, MOST_MASKED_LANES = 32 };

typedef struct {
  CountedLoop loop; /* the target's */
  const LoopBody *source;
  uint32_t factor;
  bool masks_tail;  /* the target's last iteration may stand for fewer of the source's */
  Node source_left; /* then, how many the source has left */
  GoalVec tails;    /* and the goals in which both have left their loops that way */
  VEC(LaneReduction) reductions;
  VEC(Setting) counters; /* the next value of each of the source's that follows from the target's */
  VEC(Setting) replaced; /* the source's registers that the relation takes as constants, as they were */
} UnrolledPair;

static Node first_value(const UnrolledPair *u, Side side, const CarriedValue *carried) {
  return registers_get(&u->loop.entry->sides[side].registers, carried->phi->reg);
}

static bool has_variable(const UnrolledPair *u, const CarriedValue *carried) {
  return u->loop.variables[carried - u->loop.body->carried.items];
}

/* A vectorised epilogue goes on counting from where the source's loop began. */
static Node source_counter(UnrolledPair *u, const CarriedValue *carried) {
  Node own = first_value(u, SIDE_SOURCE, carried),
       first = goal_operand(u->loop.proof, u->loop.entry, SIDE_SOURCE, carried->first);
  if (first && u->loop.count != u->loop.counter && u->loop.body->exit_counter->step > 0) {
    Node general = counted_advance(u->loop.graph, first, u->loop.counter, carried->step);
    if (goal_refines(u->loop.proof, u->loop.entry, own, counted_on_entry(&u->loop, general))) return general;
  }
  return counted_advance(u->loop.graph, own, u->loop.count, carried->step);
}

/* ---- Pairing the phis ---- */

static bool may_be_partners(UnrolledPair *u, const CarriedValue *source, const CarriedValue *target) {
  if (source->phi->type != target->phi->type || source->step * u->factor != target->step) return false;
  Node a = first_value(u, SIDE_SOURCE, source), b = first_value(u, SIDE_TARGET, target);
  if (a == b || source->feeds_itself != target->feeds_itself)
    return a == b && source->feeds_itself == target->feeds_itself;
  return !graph_is_special(u->loop.graph, b, OPERAND_POISON) && goal_refines(u->loop.proof, u->loop.entry, a, b);
}

static const CarriedValue *find_partner(UnrolledPair *u, const CarriedValue *source) {
  const LoopBody *target = u->loop.body;
  if (may_be_partners(u, source, target->exit_counter)) return target->exit_counter;
  bool has_lanes = target->carried.count > u->source->carried.count + 1;
  VEC_EACH (other, &target->carried)
    if (!(source->step && has_lanes && u->loop.count) && !has_variable(u, other) && may_be_partners(u, source, other))
      return other;
  return NULL;
}

static bool is_accumulator(const CarriedValue *carried) { return carried->feeds_itself && !carried->step; }

static uint32_t count_accumulators(const LoopBody *body) {
  uint32_t count = 0;
  VEC_EACH (carried, &body->carried)
    count += is_accumulator(carried);
  return count;
}

/* The vectoriser keeps the order of the phis. */
static bool add_reduction(UnrolledPair *u, const CarriedValue *whole, uint32_t lanes) {
  Arena *arena = u->loop.matcher->arena;
  LaneReduction reduction = {.whole = whole};
  VEC_EACH (lane, &u->loop.body->carried) {
    if (!is_accumulator(lane) || has_variable(u, lane) || reduction.lanes.count == lanes) continue;
    if (lane->phi->type != whole->phi->type) return false;
    VEC_PUSH(arena, &reduction.lanes, lane);
    VEC_PUSH(arena, &reduction.variables, counted_variable(&u->loop, lane));
  }
  if (!reduction.lanes.count) return false;
  if (!(reduction.operation = reduction_operation(u->loop.matcher, u->loop.body, reduction.lanes.items[0])))
    return false;
  counted_set(&u->loop, SIDE_SOURCE, whole->phi->reg,
              reduction_of(u->loop.graph, reduction.operation, &reduction.variables));
  VEC_PUSH(arena, &u->reductions, reduction);
  return true;
}

static bool guess_source_phi(UnrolledPair *u, const CarriedValue *carried) {
  CountedLoop *loop = &u->loop;
  uint32_t lanes = is_accumulator(carried) ? count_accumulators(loop->body) / count_accumulators(u->source) : 1;
  if (lanes > 1) return add_reduction(u, carried, lanes);
  const CarriedValue *partner = find_partner(u, carried);
  bool is_counted = carried->step && loop->count;
  Node general = partner ? counted_variable(loop, partner) : is_counted ? source_counter(u, carried) : NO_NODE;
  counted_set(loop, SIDE_SOURCE, carried->phi->reg, general);
  if (is_counted && (!partner || general == loop->counter)) {
    VEC_PUSH(loop->matcher->arena, &u->counters, (Setting){SIDE_SOURCE, carried->next->reg, general});
  } else if (is_counted) {
    Node first = counted_without_flags(loop->graph, first_value(u, SIDE_TARGET, partner));
    Node counted = counted_advance(loop->graph, first, loop->count, carried->step);
    /* Only the bits that are tested matter, and in those the count may wrap. */
    if (carried == u->source->exit_counter && u->source->is_truncated) {
      const Type *narrow = u->source->exit_bound->type;
      general = graph_cast(loop->graph, INST_TRUNC, narrow, general);
      counted =
          counted_advance(loop->graph, graph_cast(loop->graph, INST_TRUNC, narrow, first), loop->count, carried->step);
    }
    counted_add_invariant(loop, CLAIM_NOT_FALSE, graph_compare(loop->graph, ICMP_EQ, general, counted));
  }
  return true;
}

static void guess_target_phi(UnrolledPair *u, const CarriedValue *carried) {
  if (has_variable(u, carried)) return;
  if (!carried->step || !u->loop.count || carried->step % u->factor) {
    counted_variable(&u->loop, carried);
    return;
  }
  Node first = first_value(u, SIDE_TARGET, carried);
  counted_set(&u->loop, SIDE_TARGET, carried->phi->reg,
              counted_advance(u->loop.graph, first, u->loop.count, carried->step / u->factor));
}

/* ---- Versions ---- */

/* The constant that a recent branch has found the value, or what it extends, to be. */
static Node constant_by_facts(Graph *g, const Fact *fact, Node value) {
  enum { MOST_FACTS = 32 };
  Opcode cast = graph_opcode(g, value);
  Node narrow = cast == INST_SEXT || cast == INST_ZEXT ? graph_arg(g, value, 0) : value;
  for (uint32_t scanned = 0; fact && scanned < MOST_FACTS; fact = fact->parent, scanned++) {
    if (fact->claim.kind != CLAIM_TRUE) continue;
    bool is_negated = graph_opcode(g, fact->claim.a) == INST_XOR;
    Node test = is_negated ? graph_arg(g, fact->claim.a, 0) : fact->claim.a;
    if (graph_opcode(g, test) == INST_ICMP && graph_at(g, test)->inst->predicate == (is_negated ? ICMP_NE : ICMP_EQ) &&
        graph_arg(g, test, 0) == narrow && graph_get_integer(g, graph_arg(g, test, 1), &(uint64_t){0}))
      return narrow == value ? graph_arg(g, test, 1) : graph_cast(g, cast, graph_type(g, value), graph_arg(g, test, 1));
  }
  return NO_NODE;
}

/* The target may have a version of the loop for a stride of one. */
static void guess_constant_strides(UnrolledPair *u, const Inst *inst) {
  for (uint32_t i = 0; inst->opcode == INST_MUL && i < inst->operand_count; i++) {
    const Operand *operand = inst->operands[i];
    if (operand->kind != OPERAND_REGISTER || body_defines(u->loop.matcher, u->source, operand)) continue;
    Node own = goal_operand(u->loop.proof, u->loop.entry, SIDE_SOURCE, operand);
    Node constant = own ? constant_by_facts(u->loop.graph, u->loop.entry->facts, own) : NO_NODE;
    if (!constant) continue;
    counted_set(&u->loop, SIDE_SOURCE, operand->reg, constant);
    VEC_PUSH(u->loop.matcher->arena, &u->replaced, (Setting){SIDE_SOURCE, operand->reg, own});
  }
}

/* ---- The relation ---- */

/* The node with `to` in place of `from`. Recursion is bounded by `depth`. */
static Node substituted(Graph *g, Node node, Node from, Node to, uint32_t depth) {
  NodeInfo info = *graph_at(g, node);
  if (node == from || !depth || info.kind != NODE_OPERATION) return node == from ? to : node;
  Node *args = ARENA_ARRAY(g->arena, Node, info.count);
  for (uint32_t i = 0; i < info.count; i++)
    args[i] = substituted(g, info.args[i], from, to, depth - 1);
  return graph_rebuild(g, node, args);
}

/* A counter that starts at `ctpop(x)` or the like, and counts down, may go on being that of the x in hand. */
static void guess_iterations_left(UnrolledPair *u) {
  enum { DEEPEST = 5 };
  CountedLoop *loop = &u->loop;
  Node first = first_value(u, SIDE_TARGET, loop->body->exit_counter);
  VEC_EACH (carried, &loop->body->carried) {
    if (!is_accumulator(carried) || u->factor != 1 || loop->body->exit_counter->step > 0) continue;
    Node left =
        substituted(loop->graph, first, first_value(u, SIDE_TARGET, carried), counted_variable(loop, carried), DEEPEST);
    if (left != first)
      counted_add_invariant(loop, CLAIM_TRUE, graph_compare(loop->graph, ICMP_EQ, loop->counter, left));
  }
}

static bool guess_relation(UnrolledPair *u) {
  CountedLoop *loop = &u->loop;
  const Position *sides = loop->entry->sides;
  loop->relation.forgets_memory = u->source->stores || sides[SIDE_SOURCE].memory != sides[SIDE_TARGET].memory;
  if (loop->lessons->memory_may_be_undef || graph_at(loop->graph, sides[SIDE_TARGET].memory)->may_be_undef)
    loop->relation.memory_undef = HOLDS_ANY_UNDEF;
  VEC_EACH (carried, &u->source->carried)
    if (!guess_source_phi(u, carried)) return false;
  VEC_EACH (carried, &loop->body->carried)
    guess_target_phi(u, carried);
  guess_iterations_left(u);
  counted_forget_body(loop, u->source);
  VEC_EACH (block, &u->source->blocks)
    for (const Inst *inst = (*block)->insts; inst < ir_terminator(*block); inst++)
      guess_constant_strides(u, inst);
  return true;
}

/* ---- One iteration of the target ---- */

/* The source can take the target's choices only once those are made, so then it is first stepped by foresight. */
static Goal *run_both(UnrolledPair *u, Goal *goal, uint32_t count) {
  Proof *p = u->loop.proof;
  const LoopBody *source = u->source, *target = u->loop.body;
  Iterations run = {.matcher = u->loop.matcher, .decides_masks = u->masks_tail};
  goal = overlap_separate(run.matcher, source, target, goal, count);
  if (source->has_choices) {
    Foresight *foresight = foresight_begin(p, goal);
    Goal *ahead = iterations_run(&run, source, foresight_start(foresight), count);
    goal = ahead ? iterations_run(&run, target, foresight_end(p, foresight, ahead), 1) : NULL;
    if (goal) iterations_offer_outcomes(&run, goal);
  }
  goal = goal ? iterations_run(&run, source, goal, count) : NULL;
  if (goal && !source->has_choices) goal = iterations_run(&run, target, goal, 1);
  if (!goal) return NULL;
  VEC_EACH (reduction, &u->reductions)
    if (count == u->factor && !reduction_carry(&run, source, goal, reduction)) return NULL;
  if (source->has_branches || target->has_branches) iterations_compare_memories(&run, goal);
  return !source->stores || step_share_memory(p, goal, NULL) ? goal : NULL;
}

/* ---- A masked tail ---- */

/* The source's counter is short of its own bound too. */
static bool guess_source_left(UnrolledPair *u) {
  CountedLoop *loop = &u->loop;
  const CarriedValue *exit = u->source->exit_counter;
  Node counter = NO_NODE, bound = goal_operand(loop->proof, loop->entry, SIDE_SOURCE, u->source->exit_bound);
  VEC_EACH (setting, &u->counters)
    if (setting->reg == exit->next->reg) counter = setting->node;
  if (!counter) return false;
  Node low = exit->step > 0 ? counter : bound, high = exit->step > 0 ? bound : counter;
  counted_add_invariant(loop, CLAIM_TRUE, graph_compare(loop->graph, ICMP_ULT, low, high));
  u->source_left = graph_binary(loop->graph, INST_SUB, high, low);
  return true;
}

static bool step_out(Proof *p, const LoopBody *body, Goal *goal) {
  const Inst *last = goal->sides[body->side].at;
  return last->block_count == 2 && step_edge(p, goal, body->side, last->blocks[last->blocks[0] == body->head]);
}

/* Each number of iterations that may be left is a case of its own. Gives the goal in which all lanes are in use. */
static Goal *split_tails(UnrolledPair *u, Goal *goal) {
  Proof *p = u->loop.proof;
  for (uint32_t count = 1; count < u->factor; count++) {
    Node most = graph_integer(p->graph, graph_type(p->graph, u->source_left), count);
    if (!step_assume_either(p, goal, graph_compare(p->graph, ICMP_ULE, u->source_left, most))) return NULL;
    Goal *tail = run_both(u, goal->next.items[0], count);
    if (!tail || !step_out(p, u->source, tail) || !step_out(p, u->loop.body, tail)) return NULL;
    VEC_PUSH(p->arena, &u->tails, tail);
    goal = goal->next.items[1];
  }
  return goal;
}

static bool may_mask_tail(const LoopBody *source, const LoopBody *target, uint32_t factor) {
  const CarriedValue *exit = source->exit_counter;
  return target->has_branches && factor > 1 && factor <= MOST_MASKED_LANES && exit && source->tests_next &&
         !source->is_truncated && exit->phi->type->kind == TYPE_INT && llabs(exit->step) == 1;
}

/* ---- Leaving ---- */

/* The source's counter takes the value of a like one that the target goes on with after its loop. */
static bool take_target_counter(UnrolledPair *u, Goal *goal, uint32_t reg) {
  const CountedLoop *loop = &u->loop;
  Node own = registers_get(&goal->sides[SIDE_SOURCE].registers, reg);
  VEC_EACH (carried, &loop->body->carried) {
    Node next =
        carried->step && carried->is_used_after ? goal_operand(loop->proof, goal, SIDE_TARGET, carried->next) : NO_NODE;
    if (own && next && graph_type(loop->graph, own) == graph_type(loop->graph, next) &&
        samples_suggest_equal(loop->matcher, own, next) && step_refine_register(loop->proof, goal, reg, next))
      return true;
  }
  return false;
}

/* The unroller goes on with the counters of its loop. The vectoriser computes them from the bound. */
static void settle_counters(UnrolledPair *u, Goal *goal) {
  CountedLoop *loop = &u->loop;
  Node *values = counted_values(loop, loop->entry);
  values[0] = loop->bound;
  for (uint32_t i = 0; loop->body->tests_next && !loop->body->is_truncated && i < u->counters.count; i++)
    if (!take_target_counter(u, goal, u->counters.items[i].reg))
      step_refine_register(loop->proof, goal, u->counters.items[i].reg,
                           relation_instance(loop->proof, &loop->relation, values, u->counters.items[i].node));
  VEC_EACH (setting, &u->replaced)
    step_refine_register(loop->proof, goal, setting->reg, setting->node);
}

static void go_on(UnrolledPair *u, Goal *goal) {
  const LoopBody *source = u->source;
  bool is_back = goal->sides[SIDE_SOURCE].at->parent == source->head;
  VEC_EACH (block, &source->blocks)
    for (const Inst *inst = (*block)->insts; is_back && inst < ir_terminator(*block); inst++)
      if (*block != source->head || inst->opcode != INST_PHI)
        step_refine_register(u->loop.proof, goal, inst->reg, NO_NODE);
  walk_resume(u->loop.matcher, goal);
}

/* The target has left its loop. The source may leave its own, or go on into the remainder. */
static bool leave(UnrolledPair *u, Goal *goal) {
  const Inst *last = goal->sides[SIDE_SOURCE].at;
  settle_counters(u, goal);
  bool is_decided = inst_class(last) == CLASS_JUMP && step_source(u->loop.proof, goal, NULL);
  for (uint32_t i = 0; !is_decided && i < last->block_count; i++)
    is_decided = step_edge(u->loop.proof, goal, SIDE_SOURCE, last->blocks[i]);
  if (is_decided) go_on(u, goal);
  if (is_decided || !step_branch(u->loop.proof, goal, SIDE_SOURCE)) return is_decided;
  VEC_EACH (next, &goal->next)
    go_on(u, *next);
  return true;
}

/* The source is about to branch on it. The target's test is often the same. */
static void assume_test_is_defined(Matcher *m, Goal *goal) {
  const Inst *last = goal->sides[SIDE_SOURCE].at;
  if (inst_class(last) != CLASS_BRANCH) return;
  m->effort = EFFORT_NO_QUERIES;
  lookahead_shows(m->proof, goal,
                  (Claim){CLAIM_DEFINED, goal_operand(m->proof, goal, SIDE_SOURCE, last->operands[0]), NO_NODE});
  m->effort = EFFORT_FULL;
}

static CutOutcome attempt(UnrolledPair *u) {
  CountedLoop *loop = &u->loop;
  Proof *p = loop->proof;
  Goal *goal = guess_relation(u) && (!u->masks_tail || guess_source_left(u)) ? counted_open(loop) : NULL;
  if (goal && u->masks_tail) goal = split_tails(u, goal);
  if (!goal || !(goal = run_both(u, goal, u->factor))) return CUT_FAILED;
  assume_test_is_defined(loop->matcher, goal);
  if (!step_branch(p, goal, SIDE_TARGET)) return CUT_FAILED;
  Goal *leaving = NULL;
  VEC_EACH (next, &goal->next) {
    CutOutcome outcome = CUT_HOLDS;
    if ((*next)->sides[SIDE_TARGET].at->parent != loop->body->head)
      leaving = *next;
    else
      outcome = iterations_go_back(p, u->source, *next) ? counted_close(loop, *next) : CUT_FAILED;
    if (outcome != CUT_HOLDS) return outcome;
  }
  if (leaving && !leave(u, leaving)) return CUT_FAILED;
  VEC_EACH (tail, &u->tails)
    walk_resume(loop->matcher, *tail);
  return CUT_HOLDS;
}

static bool prove_with(Matcher *m, const LoopBody *target, Goal *entry, UnrolledPair guess) {
  CutLessons lessons = {0};
  CutOutcome outcome = CUT_TOO_STRONG;
  for (uint32_t i = 0; outcome == CUT_TOO_STRONG && i < MOST_CUT_ATTEMPTS; i++) {
    UnrolledPair u = guess;
    counted_begin(&u.loop, m, target, entry, u.factor, &lessons);
    outcome = attempt(&u);
  }
  return outcome == CUT_HOLDS;
}

/* ---- The factor ---- */

static bool may_be_unrolled(const Matcher *m, const LoopBody *source, const LoopBody *target, int64_t factor) {
  if (factor == 1)
    return (m->has_more_loops || !source->exit_counter) && target->carried.count == source->carried.count + 1;
  return factor > 1 && factor <= LARGEST_FACTOR && target->size >= source->size + factor - 1;
}

/* The counter that ends the loop is one of the source's own, or counts the source's iterations. */
static IndexVec likely_factors(Matcher *m, const LoopBody *source, const LoopBody *target) {
  IndexVec factors = {0};
  int64_t step = target->exit_counter->step, own_step = source->exit_counter ? source->exit_counter->step : 0;
  int64_t candidates[] = {own_step && step % own_step == 0 ? step / own_step : 0,
                          target->exit_counter->phi->type->kind == TYPE_INT ? llabs(step) : 0};
  bool is_second_likelier = target->size > candidates[0] * source->size;
  for (uint32_t i = 0; i < 1u + (candidates[0] != candidates[1]); i++)
    if (may_be_unrolled(m, source, target, candidates[i ^ is_second_likelier]))
      VEC_PUSH(m->arena, &factors, (uint32_t)candidates[i ^ is_second_likelier]);
  return factors;
}

bool unrolled_prove_loop(Matcher *m, Task *task) {
  const Block *heads[] = {task->goal->sides[SIDE_SOURCE].at->parent, task->goal->sides[SIDE_TARGET].at->parent};
  if (m->has_same_blocks && heads[SIDE_SOURCE]->inst_count == heads[SIDE_TARGET]->inst_count) return false;
  const LoopBody *source = body_at(m, task->goal, SIDE_SOURCE), *target = body_at(m, task->goal, SIDE_TARGET);
  IndexVec factors = source && target && target->exit_counter ? likely_factors(m, source, target) : (IndexVec){0};
  if (!factors.count) return false;
  m->graph->joins_steps = m->proof->memory.ignores_inbounds = true;
  Goal *entry = target->has_scopes ? overlap_find_ranges(m, source, target, task->goal) : task->goal;
  VEC_EACH (factor, &factors) {
    UnrolledPair plain = {.source = source, .factor = *factor}, masked = plain;
    masked.masks_tail = true;
    if (!prove_with(m, target, entry, plain) &&
        !(may_mask_tail(source, target, *factor) && prove_with(m, target, entry, masked)))
      continue;
    m->stuck_in_body[SIDE_SOURCE] = m->stuck_in_body[SIDE_TARGET] = NULL;
    return true;
  }
  task->goal = goal_retry(m->proof, entry);
  return false;
}
