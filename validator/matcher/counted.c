#include "validator/matcher/counted.h"

#include <stdlib.h>

enum { MOST_INVARIANTS = 64 };

static Node held(const CountedLoop *loop, const Goal *goal, const CarriedValue *carried) {
  return registers_get(&goal->sides[loop->body->side].registers, carried->phi->reg);
}

void counted_set(CountedLoop *loop, Side side, uint32_t reg, Node node) {
  VEC_PUSH(loop->matcher->arena, &loop->relation.settings, (Setting){side, reg, node});
}

Node *counted_values(const CountedLoop *loop, const Goal *goal) {
  Node *values = ARENA_ARRAY(loop->matcher->arena, Node, loop->holders.count);
  for (uint32_t i = 0; i < loop->holders.count; i++)
    values[i] = held(loop, goal, loop->holders.items[i]);
  return values;
}

Node counted_on_entry(const CountedLoop *loop, Node node) {
  return relation_instance(loop->proof, &loop->relation, counted_values(loop, loop->entry), node);
}

bool counted_is_one_value(Matcher *m, const Goal *goal, Node value) {
  return !graph_at(m->graph, value)->may_be_undef ||
         lemma_is_known(&m->proof->lemmas, goal->facts, (Claim){CLAIM_DEFINED, value, NO_NODE});
}

Node counted_variable(CountedLoop *loop, const CarriedValue *carried) {
  Node *variable = &loop->variables[carried - loop->body->carried.items];
  if (*variable) return *variable;
  NodeInfo first = *graph_at(loop->graph, held(loop, loop->entry, carried));
  bool may_be_undef = carried != loop->body->exit_counter &&
                      (!counted_is_one_value(loop->matcher, loop->entry, held(loop, loop->entry, carried)) ||
                       (!carried->step && loop->lessons->values_may_be_undef));
  *variable = relation_variable(loop->proof, &loop->relation, first.type, may_be_undef, first.may_be_hidden);
  VEC_PUSH(loop->matcher->arena, &loop->holders, carried);
  counted_set(loop, loop->body->side, carried->phi->reg, *variable);
  return *variable;
}

void counted_forget_body(CountedLoop *loop, const LoopBody *body) {
  VEC_EACH (block, &body->blocks)
    for (const Inst *inst = (*block)->insts; inst < ir_terminator(*block); inst++) {
      bool is_carried = *block == body->head && inst->opcode == INST_PHI;
      if (!is_carried && registers_get(&loop->entry->sides[body->side].registers, inst->reg))
        counted_set(loop, body->side, inst->reg, NO_NODE);
    }
}

bool counted_add_invariant(CountedLoop *loop, ClaimKind kind, Node condition) {
  uint32_t number = loop->candidates++;
  if (number >= MOST_INVARIANTS || loop->lessons->refuted >> number & 1) return false;
  if (!goal_shows(loop->proof, loop->entry, kind, counted_on_entry(loop, condition))) {
    loop->lessons->refuted |= (uint64_t)1 << number;
    return false;
  }
  VEC_PUSH(loop->matcher->arena, &loop->relation.invariants, (Claim){kind, condition, NO_NODE});
  VEC_PUSH(loop->matcher->arena, &loop->invariant_numbers, number);
  return true;
}

/* ---- The counter ---- */

static Node as_integer(Graph *g, Node value) {
  const Type *type = graph_type(g, value);
  return type->kind == TYPE_POINTER ? graph_cast(g, INST_PTRTOINT, graph_integer_type(g, type->bits), value) : value;
}

Node counted_advance(Graph *g, Node start, Node count, int64_t step) {
  const Type *type = graph_type(g, start);
  const Type *number = type->kind == TYPE_POINTER ? graph_integer_type(g, type->index_bits) : type;
  uint32_t bits = graph_type(g, count)->bits;
  if (bits != number->bits) count = graph_cast(g, bits < number->bits ? INST_ZEXT : INST_TRUNC, number, count);
  if (step == -1 && type == number) return graph_binary(g, INST_SUB, start, count);
  if (step != 1) count = graph_binary(g, INST_MUL, count, graph_integer(g, number, (uint64_t)step));
  return type == number ? graph_binary(g, INST_ADD, start, count) : graph_wrapping_step(g, start, count);
}

/* Recursion is bounded by `depth`. */
static Node without_flags(Graph *g, Node value, uint32_t depth) {
  Opcode opcode = graph_opcode(g, value);
  if (!depth || (opcode != INST_ADD && opcode != INST_SUB && opcode != INST_MUL && opcode != INST_SHL)) return value;
  Node a = without_flags(g, graph_arg(g, value, 0), depth - 1), b = without_flags(g, graph_arg(g, value, 1), depth - 1);
  return graph_binary(g, opcode, a, b);
}

Node counted_without_flags(Graph *g, Node value) {
  enum { DEEPEST = 3 };
  return without_flags(g, value, DEEPEST);
}

/* It may also end at its bound, or, if it is tested for equality, wrap on the way there. */
static void guess_order(CountedLoop *loop, Node low, Node high, Node span) {
  static const IntPredicate orders[2][2] = {{ICMP_ULE, ICMP_ULT}, {ICMP_SLE, ICMP_SLT}};
  Graph *g = loop->graph;
  const LoopBody *body = loop->body;
  Node strong = graph_compare(g, orders[body->is_signed][body->tests_next], low, high);
  Node weak = graph_compare(g, orders[body->is_signed][false], low, high);
  if (body->tests_equality) {
    Node size = graph_integer(g, graph_type(g, low), body->tests_next ? (uint64_t)llabs(body->exit_counter->step) : 0);
    weak =
        graph_compare(g, ICMP_ULE, graph_binary(g, INST_SUB, loop->left, size), graph_binary(g, INST_SUB, span, size));
  }
  if (!body->is_truncated && counted_add_invariant(loop, CLAIM_NOT_FALSE, strong))
    loop->candidates++;
  else
    counted_add_invariant(loop, CLAIM_NOT_FALSE, weak);
}

/* A counter that may be undef cannot be the variable, since each use of that might see another value. So it is computed
 * from another counter, if there is one. */
static Node follow_other_counter(CountedLoop *loop) {
  const LoopBody *body = loop->body;
  Node first = held(loop, loop->entry, body->exit_counter);
  VEC_EACH (other, &body->carried) {
    Node start = held(loop, loop->entry, other);
    if (body->side != SIDE_SOURCE || counted_is_one_value(loop->matcher, loop->entry, first)) break;
    if (other->step != 1 || other->phi->type->kind != TYPE_INT ||
        !counted_is_one_value(loop->matcher, loop->entry, start))
      continue;
    Node count = graph_binary(loop->graph, INST_SUB, counted_variable(loop, other), start);
    Node counter = counted_advance(loop->graph, first, count, body->exit_counter->step);
    counted_add_invariant(loop, CLAIM_DEFINED, count);
    counted_set(loop, body->side, body->exit_counter->phi->reg, counter);
    return counter;
  }
  return NO_NODE;
}

/* It is short of its bound, by a whole number of steps. */
static void guess_counter(CountedLoop *loop, uint32_t factor) {
  Graph *g = loop->graph;
  const LoopBody *body = loop->body;
  int64_t step = body->exit_counter->step;
  Node follower = follow_other_counter(loop);
  loop->counter = follower ? follower : counted_variable(loop, body->exit_counter);
  loop->bound = goal_operand(loop->proof, loop->entry, body->side, body->exit_bound);
  if (body->exit_offset)
    loop->bound = counted_advance(g, loop->bound, graph_integer(g, graph_integer_type(g, 64), 1), -body->exit_offset);
  Node counter = as_integer(g, loop->counter), bound = as_integer(g, loop->bound);
  if (body->is_truncated) counter = graph_cast(g, INST_TRUNC, graph_type(g, bound), counter);
  Node low = step > 0 ? counter : bound, high = step > 0 ? bound : counter;
  const Type *type = graph_type(g, counter);
  uint64_t size = (uint64_t)llabs(step), start;
  loop->left = graph_binary(g, INST_SUB, high, low);
  Node rest = size & (size - 1) ? graph_binary(g, INST_UREM, loop->left, graph_integer(g, type, size))
                                : graph_binary(g, INST_AND, loop->left, graph_integer(g, type, size - 1));
  if (!follower) counted_add_invariant(loop, CLAIM_DEFINED, loop->counter);
  if (size > 1)
    counted_add_invariant(loop, CLAIM_NOT_FALSE, graph_compare(g, ICMP_EQ, rest, graph_integer(g, type, 0)));
  guess_order(loop, low, high, counted_on_entry(loop, loop->left));
  if (size != factor || graph_type(g, loop->counter)->kind != TYPE_INT || follower) return;
  counter = loop->counter;
  Node first = held(loop, loop->entry, body->exit_counter);
  bool starts_at_zero = graph_get_integer(g, first, &start) && !start;
  loop->count = step < 0         ? graph_binary(g, INST_SUB, first, counter)
                : starts_at_zero ? counter
                                 : graph_binary(g, INST_SUB, counter, first);
  if (step < 0 || body->is_signed) {
    IntPredicate onwards = step > 0 ? ICMP_SGE : body->is_signed ? ICMP_SLE : ICMP_ULE;
    counted_add_invariant(loop, CLAIM_NOT_FALSE, graph_compare(g, onwards, counter, first));
  }
}

/* ---- The cut ---- */

void counted_begin(CountedLoop *loop, Matcher *m, const LoopBody *body, Goal *entry, uint32_t factor,
                   CutLessons *lessons) {
  *loop = (CountedLoop){.matcher = m,
                        .proof = m->proof,
                        .graph = m->graph,
                        .body = body,
                        .entry = entry,
                        .arrival = goal_retry(m->proof, entry),
                        .lessons = lessons,
                        .variables = ARENA_ARRAY(m->arena, Node, body->carried.count)};
  loop->relation = relation_like(m->proof, entry);
  counted_forget_body(loop, body);
  if (body->exit_counter) guess_counter(loop, factor);
}

Goal *counted_open(CountedLoop *loop) {
  loop->cut = cut_new(loop->proof, &loop->relation);
  return cut_arrive(loop->proof, loop->arrival, loop->cut, counted_values(loop, loop->arrival)) ? cut_goal(loop->cut)
                                                                                                : NULL;
}

CutOutcome counted_close(CountedLoop *loop, Goal *goal) {
  const Relation *relation = &loop->relation;
  const Node *values = counted_values(loop, goal);
  if (cut_arrive(loop->proof, goal, loop->cut, values)) return CUT_HOLDS;
  CutLessons before = *loop->lessons, *lessons = loop->lessons;
  for (uint32_t i = 0; i < loop->holders.count; i++) {
    if (!values[i]) return CUT_FAILED;
    lessons->values_may_be_undef |= graph_at(loop->graph, values[i])->may_be_undef;
  }
  lessons->memory_may_be_undef |= relation->forgets_memory && relation->memory_undef == HOLDS_NO_UNDEF &&
                                  graph_at(loop->graph, goal->sides[SIDE_TARGET].memory)->may_be_undef;
  for (uint32_t i = 0; i < relation->invariants.count; i++) {
    Claim claim = relation->invariants.items[i];
    if (!goal_shows(loop->proof, goal, claim.kind, relation_instance(loop->proof, relation, values, claim.a)))
      lessons->refuted |= (uint64_t)1 << loop->invariant_numbers.items[i];
  }
  bool has_learnt = lessons->refuted != before.refuted || lessons->values_may_be_undef != before.values_may_be_undef ||
                    lessons->memory_may_be_undef != before.memory_may_be_undef;
  return has_learnt ? CUT_TOO_STRONG : CUT_FAILED;
}
