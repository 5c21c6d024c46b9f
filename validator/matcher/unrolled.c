/* A loop of the target that does several of the source's iterations in each of its own: one that was unrolled by a
 * factor, or vectorised and then split into lanes. So is the remainder of one, which counts its iterations itself.
 *
 * The relation has a variable for each of the target's phis, but for counters that follow from the one that ends the
 * loop. Each of the source's phis is one of those, follows from that counter, or is a reduction of several. */
#include <stdlib.h>

#include "support/util.h"
#include "validator/matcher/body.h"
#include "validator/regions/operations.h"

enum { LARGEST_FACTOR = 256, MOST_INVARIANTS = 64, MOST_ATTEMPTS = 4 };

/* What earlier attempts have found. */
typedef struct {
  uint64_t refuted; /* a bit for each candidate invariant */
  bool values_may_be_undef, memory_may_be_undef;
} UnrolledLessons;

typedef struct {
  Matcher *matcher;
  Proof *proof;
  Graph *graph;
  const LoopBody *source, *target;
  uint32_t factor;
  Goal *entry;
  UnrolledLessons *lessons;

  Relation relation;
  VEC(const CarriedValue *) holders; /* for each variable, the target's phi */
  Node *variables;                   /* by the place of the target's phi; or NO_NODE */
  Node counter, bound;               /* the variable that ends the loop, and what it is compared with */
  Node count;                        /* the source's iterations since the entry; or NO_NODE */
  VEC(LaneReduction) reductions;
  VEC(Setting) counters; /* those of the source that follow from `counter` */
  VEC(Setting) replaced; /* the source's registers that the relation takes as constants, as they were */
  uint32_t candidates;
  IndexVec invariant_numbers;
} UnrolledPair;

static Node held(const Goal *goal, Side side, const CarriedValue *carried) {
  return registers_get(&goal->sides[side].registers, carried->phi->reg);
}

static void set(UnrolledPair *u, Side side, uint32_t reg, Node node) {
  VEC_PUSH(u->matcher->arena, &u->relation.settings, (Setting){side, reg, node});
}

static Node *values_at(const UnrolledPair *u, const Goal *goal) {
  Node *values = ARENA_ARRAY(u->matcher->arena, Node, u->holders.count);
  for (uint32_t i = 0; i < u->holders.count; i++)
    values[i] = held(goal, SIDE_TARGET, u->holders.items[i]);
  return values;
}

static Node on_entry(const UnrolledPair *u, Node node) {
  return relation_instance(u->proof, &u->relation, values_at(u, u->entry), node);
}

static Node variable_for(UnrolledPair *u, const CarriedValue *carried) {
  Node *variable = &u->variables[carried - u->target->carried.items];
  if (*variable) return *variable;
  NodeInfo first = *graph_at(u->graph, held(u->entry, SIDE_TARGET, carried));
  bool may_be_undef =
      carried != u->target->exit_counter && (first.may_be_undef || (!carried->step && u->lessons->values_may_be_undef));
  *variable = relation_variable(u->proof, &u->relation, first.type, may_be_undef, first.may_be_hidden);
  VEC_PUSH(u->matcher->arena, &u->holders, carried);
  set(u, SIDE_TARGET, carried->phi->reg, *variable);
  return *variable;
}

/* ---- Counters ---- */

static Node as_integer(Graph *g, Node value) {
  const Type *type = graph_type(g, value);
  return type->kind == TYPE_POINTER ? graph_cast(g, INST_PTRTOINT, graph_integer_type(g, type->bits), value) : value;
}

static bool is_zero(const Graph *g, Node node) {
  uint64_t value;
  return graph_get_integer(g, node, &value) && !value;
}

/* start + count * step */
static Node advanced(Graph *g, Node start, Node count, int64_t step) {
  const Type *type = graph_type(g, start);
  const Type *number = type->kind == TYPE_POINTER ? graph_integer_type(g, type->index_bits) : type;
  uint32_t bits = graph_type(g, count)->bits;
  if (bits != number->bits) count = graph_cast(g, bits < number->bits ? INST_ZEXT : INST_TRUNC, number, count);
  if (step == -1 && type == number) return graph_binary(g, INST_SUB, start, count);
  if (step != 1) count = graph_binary(g, INST_MUL, count, graph_integer(g, number, (uint64_t)step));
  return type == number ? graph_binary(g, INST_ADD, start, count) : graph_wrapping_step(g, start, count);
}

static void add_invariant(UnrolledPair *u, ClaimKind kind, Node condition) {
  uint32_t number = u->candidates++;
  if (number >= MOST_INVARIANTS || u->lessons->refuted >> number & 1) return;
  if (!goal_shows(u->proof, u->entry, kind, on_entry(u, condition))) {
    u->lessons->refuted |= (uint64_t)1 << number;
    return;
  }
  VEC_PUSH(u->matcher->arena, &u->relation.invariants, (Claim){kind, condition, NO_NODE});
  VEC_PUSH(u->matcher->arena, &u->invariant_numbers, number);
}

/* The counter is short of its bound, by a whole number of steps. */
static void guess_exit_counter(UnrolledPair *u) {
  Graph *g = u->graph;
  const CarriedValue *exit = u->target->exit_counter;
  u->counter = variable_for(u, exit);
  Node counter = as_integer(g, u->counter), bound = as_integer(g, u->bound), first = held(u->entry, SIDE_TARGET, exit);
  const Type *type = graph_type(g, counter);
  uint64_t size = (uint64_t)llabs(exit->step);
  Node low = exit->step > 0 ? counter : bound, high = exit->step > 0 ? bound : counter;
  Node left = graph_binary(g, INST_SUB, high, low);
  Node rest = size & (size - 1) ? graph_binary(g, INST_UREM, left, graph_integer(g, type, size))
                                : graph_binary(g, INST_AND, left, graph_integer(g, type, size - 1));
  add_invariant(u, CLAIM_DEFINED, u->counter);
  if (size > 1) add_invariant(u, CLAIM_NOT_FALSE, graph_compare(g, ICMP_EQ, rest, graph_integer(g, type, 0)));
  add_invariant(u, CLAIM_NOT_FALSE, graph_compare(g, u->target->tests_next ? ICMP_ULT : ICMP_ULE, low, high));
  if (size != u->factor || counter != u->counter) return;
  u->count = exit->step < 0      ? graph_binary(g, INST_SUB, first, counter)
             : is_zero(g, first) ? counter
                                 : graph_binary(g, INST_SUB, counter, first);
}

/* A vectorised epilogue goes on counting from where the source's loop began. */
static Node source_counter(UnrolledPair *u, const CarriedValue *carried) {
  Node own = held(u->entry, SIDE_SOURCE, carried),
       first = goal_operand(u->proof, u->entry, SIDE_SOURCE, carried->first);
  if (first && u->count != u->counter && u->target->exit_counter->step > 0) {
    Node general = advanced(u->graph, first, u->counter, carried->step);
    if (goal_refines(u->proof, u->entry, own, on_entry(u, general))) return general;
  }
  return advanced(u->graph, own, u->count, carried->step);
}

/* ---- Pairing the phis ---- */

static bool may_be_partners(UnrolledPair *u, const CarriedValue *source, const CarriedValue *target) {
  if (source->phi->type != target->phi->type || source->step * u->factor != target->step) return false;
  Node a = held(u->entry, SIDE_SOURCE, source), b = held(u->entry, SIDE_TARGET, target);
  if (a == b || source->feeds_itself != target->feeds_itself)
    return a == b && source->feeds_itself == target->feeds_itself;
  return !graph_is_special(u->graph, b, OPERAND_POISON) && goal_refines(u->proof, u->entry, a, b);
}

static const CarriedValue *find_partner(UnrolledPair *u, const CarriedValue *source) {
  const LoopBody *target = u->target;
  if (may_be_partners(u, source, target->exit_counter)) return target->exit_counter;
  bool has_lanes = target->carried.count > u->source->carried.count + 1;
  VEC_EACH (other, &target->carried)
    if (!(source->step && has_lanes && u->count) && !u->variables[other - target->carried.items] &&
        may_be_partners(u, source, other))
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
  Arena *arena = u->matcher->arena;
  LaneReduction reduction = {.whole = whole};
  VEC_EACH (lane, &u->target->carried) {
    if (!is_accumulator(lane) || u->variables[lane - u->target->carried.items] || reduction.lanes.count == lanes)
      continue;
    if (lane->phi->type != whole->phi->type) return false;
    VEC_PUSH(arena, &reduction.lanes, lane);
    VEC_PUSH(arena, &reduction.variables, variable_for(u, lane));
  }
  if (!reduction.lanes.count) return false;
  if (!(reduction.operation = reduction_operation(u->matcher, u->target, reduction.lanes.items[0]))) return false;
  set(u, SIDE_SOURCE, whole->phi->reg, reduction_of(u->graph, reduction.operation, &reduction.variables));
  VEC_PUSH(arena, &u->reductions, reduction);
  return true;
}

static bool guess_source_phi(UnrolledPair *u, const CarriedValue *carried) {
  uint32_t lanes = is_accumulator(carried) ? count_accumulators(u->target) / count_accumulators(u->source) : 1;
  if (lanes > 1) return add_reduction(u, carried, lanes);
  const CarriedValue *partner = find_partner(u, carried);
  if (partner) {
    Node variable = variable_for(u, partner), first = held(u->entry, SIDE_TARGET, partner);
    set(u, SIDE_SOURCE, carried->phi->reg, variable);
    if (carried->step && u->count && variable != u->counter)
      add_invariant(u, CLAIM_NOT_FALSE,
                    graph_compare(u->graph, ICMP_EQ, variable, advanced(u->graph, first, u->count, carried->step)));
  } else if (carried->step && u->count) {
    Setting setting = {SIDE_SOURCE, carried->phi->reg, source_counter(u, carried)};
    VEC_PUSH(u->matcher->arena, &u->counters, setting);
    set(u, SIDE_SOURCE, setting.reg, setting.node);
  } else {
    set(u, SIDE_SOURCE, carried->phi->reg, NO_NODE);
  }
  return true;
}

static void guess_target_phi(UnrolledPair *u, const CarriedValue *carried) {
  if (u->variables[carried - u->target->carried.items]) return;
  if (!carried->step || !u->count || carried->step % u->factor) {
    variable_for(u, carried);
    return;
  }
  Node first = held(u->entry, SIDE_TARGET, carried);
  set(u, SIDE_TARGET, carried->phi->reg, advanced(u->graph, first, u->count, carried->step / u->factor));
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
    if (operand->kind != OPERAND_REGISTER || body_defines(u->matcher, u->source, operand)) continue;
    Node own = goal_operand(u->proof, u->entry, SIDE_SOURCE, operand);
    Node constant = own ? constant_by_facts(u->graph, u->entry->facts, own) : NO_NODE;
    if (!constant) continue;
    set(u, SIDE_SOURCE, operand->reg, constant);
    VEC_PUSH(u->matcher->arena, &u->replaced, (Setting){SIDE_SOURCE, operand->reg, own});
  }
}

/* ---- The relation ---- */

static void forget_body(UnrolledPair *u, const LoopBody *body) {
  VEC_EACH (block, &body->blocks)
    for (const Inst *inst = (*block)->insts; inst < ir_terminator(*block); inst++) {
      bool is_carried = *block == body->head && inst->opcode == INST_PHI;
      if (!is_carried && registers_get(&u->entry->sides[body->side].registers, inst->reg))
        set(u, body->side, inst->reg, NO_NODE);
      if (body->side == SIDE_SOURCE) guess_constant_strides(u, inst);
    }
}

static bool guess_relation(UnrolledPair *u) {
  const Position *sides = u->entry->sides;
  u->relation = relation_like(u->proof, u->entry);
  u->relation.forgets_memory = u->source->stores || sides[SIDE_SOURCE].memory != sides[SIDE_TARGET].memory;
  u->relation.memory_may_be_undef =
      u->lessons->memory_may_be_undef || graph_at(u->graph, sides[SIDE_TARGET].memory)->may_be_undef;
  u->variables = ARENA_ARRAY(u->matcher->arena, Node, u->target->carried.count);
  guess_exit_counter(u);
  VEC_EACH (carried, &u->source->carried)
    if (!guess_source_phi(u, carried)) return false;
  VEC_EACH (carried, &u->target->carried)
    guess_target_phi(u, carried);
  forget_body(u, u->source);
  forget_body(u, u->target);
  return true;
}

/* Gives whether another attempt may do better. */
static bool learn_from(UnrolledPair *u, const Goal *goal) {
  UnrolledLessons before = *u->lessons, *lessons = u->lessons;
  const Node *values = values_at(u, goal);
  for (uint32_t i = 0; i < u->holders.count; i++) {
    if (!values[i]) return false;
    lessons->values_may_be_undef |= graph_at(u->graph, values[i])->may_be_undef;
  }
  lessons->memory_may_be_undef |=
      graph_at(u->graph, goal->sides[SIDE_TARGET].memory)->may_be_undef && !u->relation.memory_may_be_undef;
  for (uint32_t i = 0; i < u->relation.invariants.count; i++) {
    Claim claim = u->relation.invariants.items[i];
    if (!goal_shows(u->proof, goal, claim.kind, relation_instance(u->proof, &u->relation, values, claim.a)))
      lessons->refuted |= (uint64_t)1 << u->invariant_numbers.items[i];
  }
  return lessons->refuted != before.refuted || lessons->values_may_be_undef != before.values_may_be_undef ||
         lessons->memory_may_be_undef != before.memory_may_be_undef;
}

/* ---- One iteration of the target ---- */

/* The source can take the target's choices only once those are made, so then it is first stepped by foresight. */
static Goal *run_both(UnrolledPair *u, Goal *goal) {
  Iterations run = {.matcher = u->matcher};
  goal = overlap_separate(u->matcher, u->source, goal, u->factor);
  if (u->source->has_choices) {
    Foresight *foresight = foresight_begin(u->proof, goal);
    Goal *ahead = iterations_run(&run, u->source, foresight_start(foresight), u->factor);
    goal = ahead ? iterations_run(&run, u->target, foresight_end(u->proof, foresight, ahead), 1) : NULL;
    if (goal) iterations_offer_outcomes(&run, goal);
  }
  goal = goal ? iterations_run(&run, u->source, goal, u->factor) : NULL;
  if (goal && !u->source->has_choices) goal = iterations_run(&run, u->target, goal, 1);
  if (!goal) return NULL;
  VEC_EACH (reduction, &u->reductions)
    if (!reduction_carry(&run, u->source, goal, reduction)) return NULL;
  if (u->source->has_branches || u->target->has_branches) iterations_compare_memories(&run, goal);
  return !u->source->stores || step_share_memory(u->proof, goal, NULL) ? goal : NULL;
}

/* After the loop the source's counters are those of the bound, which is how the target computes them. */
static void settle_counters(UnrolledPair *u, Goal *goal) {
  Node *values = values_at(u, u->entry);
  values[0] = u->bound;
  VEC_EACH (carried, &u->source->carried) {
    Node general = NO_NODE;
    VEC_EACH (setting, &u->relation.settings)
      if (setting->side == SIDE_SOURCE && setting->reg == carried->phi->reg) general = setting->node;
    if (!carried->step || !general || !u->count || !u->target->tests_next) continue;
    bool follows = general == u->counter;
    VEC_EACH (counter, &u->counters)
      follows |= counter->reg == carried->phi->reg;
    if (follows)
      step_refine_register(u->proof, goal, carried->next->reg,
                           relation_instance(u->proof, &u->relation, values, general));
  }
  VEC_EACH (setting, &u->replaced)
    step_refine_register(u->proof, goal, setting->reg, setting->node);
}

static void go_on(UnrolledPair *u, Goal *goal) {
  const LoopBody *source = u->source;
  bool is_back = goal->sides[SIDE_SOURCE].at->parent == source->head;
  VEC_EACH (block, &source->blocks)
    for (const Inst *inst = (*block)->insts; is_back && inst < ir_terminator(*block); inst++)
      if (*block != source->head || inst->opcode != INST_PHI) step_refine_register(u->proof, goal, inst->reg, NO_NODE);
  walk_resume(u->matcher, goal);
}

/* The target has left its loop. The source may leave its own, or go on into the remainder. */
static bool leave(UnrolledPair *u, Goal *goal) {
  const Inst *last = goal->sides[SIDE_SOURCE].at;
  settle_counters(u, goal);
  bool is_decided = inst_class(last) == CLASS_JUMP && step_source(u->proof, goal, NULL);
  for (uint32_t i = 0; !is_decided && i < last->block_count; i++)
    is_decided = step_edge(u->proof, goal, SIDE_SOURCE, last->blocks[i]);
  if (is_decided) go_on(u, goal);
  if (is_decided || !step_branch(u->proof, goal, SIDE_SOURCE)) return is_decided;
  VEC_EACH (next, &goal->next)
    go_on(u, *next);
  return true;
}

typedef enum { ATTEMPT_PROVED, ATTEMPT_FAILED, ATTEMPT_LEARNT } AttemptOutcome;

static AttemptOutcome attempt(UnrolledPair *u) {
  Proof *p = u->proof;
  Goal *arrival = goal_retry(p, u->entry);
  if (!guess_relation(u)) return ATTEMPT_FAILED;
  Cut *cut = cut_new(p, &u->relation);
  Goal *goal = cut_arrive(p, arrival, cut, values_at(u, arrival)) ? run_both(u, cut_goal(cut)) : NULL;
  if (!goal || !step_branch(p, goal, SIDE_TARGET)) return ATTEMPT_FAILED;
  Goal *leaving = NULL;
  VEC_EACH (next, &goal->next) {
    if ((*next)->sides[SIDE_TARGET].at->parent != u->target->head) {
      leaving = *next;
    } else if (!iterations_go_back(p, u->source, *next)) {
      return ATTEMPT_FAILED;
    } else if (!cut_arrive(p, *next, cut, values_at(u, *next))) {
      return learn_from(u, *next) ? ATTEMPT_LEARNT : ATTEMPT_FAILED;
    }
  }
  return !leaving || leave(u, leaving) ? ATTEMPT_PROVED : ATTEMPT_FAILED;
}

/* ---- The factor ---- */

static bool may_be_unrolled(const Matcher *m, const LoopBody *source, const LoopBody *target, int64_t factor) {
  if (factor == 1) return m->has_more_loops && target->carried.count == source->carried.count + 1;
  return factor > 1 && factor <= LARGEST_FACTOR && target->size >= source->size + factor - 1;
}

/* The counter that ends the loop counts the source's iterations, or is one of the source's own. */
static IndexVec likely_factors(Matcher *m, const LoopBody *source, const LoopBody *target) {
  IndexVec factors = {0};
  int64_t step = target->exit_counter->step;
  if (target->exit_counter->phi->type->kind == TYPE_INT && may_be_unrolled(m, source, target, llabs(step)))
    VEC_PUSH(m->arena, &factors, (uint32_t)llabs(step));
  const CarriedValue *own = source->exit_counter;
  if (own && step % own->step == 0 && llabs(own->step) > 1 && may_be_unrolled(m, source, target, step / own->step))
    VEC_PUSH(m->arena, &factors, (uint32_t)(step / own->step));
  else if (own && !factors.count && step % own->step == 0 && may_be_unrolled(m, source, target, step / own->step))
    VEC_PUSH(m->arena, &factors, (uint32_t)(step / own->step));
  return factors;
}

static bool has_all_values(const Goal *goal, const LoopBody *body) {
  VEC_EACH (carried, &body->carried)
    if (!held(goal, body->side, carried)) return false;
  return goal->sides[body->side].at == body->head->insts + body->carried.count;
}

bool unrolled_prove_loop(Matcher *m, Task *task) {
  Goal *entry = task->goal;
  if (m->has_same_blocks && !m->graph->joins_steps) return false;
  const LoopBody *source = body_of(m, SIDE_SOURCE, entry->sides[SIDE_SOURCE].at->parent);
  const LoopBody *target = body_of(m, SIDE_TARGET, entry->sides[SIDE_TARGET].at->parent);
  if (!source || !target || !target->exit_counter || !has_all_values(entry, source) || !has_all_values(entry, target))
    return false;
  Node bound = goal_operand(m->proof, entry, SIDE_TARGET, target->exit_bound);
  IndexVec factors = bound ? likely_factors(m, source, target) : (IndexVec){0};
  VEC_EACH (factor, &factors) {
    UnrolledLessons lessons = {0};
    AttemptOutcome outcome = ATTEMPT_LEARNT;
    for (uint32_t i = 0; outcome == ATTEMPT_LEARNT && i < MOST_ATTEMPTS; i++)
      outcome =
          attempt(&(UnrolledPair){m, m->proof, m->graph, source, target, *factor, entry, &lessons, .bound = bound});
    if (outcome != ATTEMPT_PROVED) continue;
    m->stuck_in_body[SIDE_SOURCE] = m->stuck_in_body[SIDE_TARGET] = NULL;
    return true;
  }
  if (factors.count) task->goal = goal_retry(m->proof, entry);
  return false;
}
