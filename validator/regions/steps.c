/* The instructions that one side may execute by itself, since the outside cannot see them.
 *
 * The source's UB is an assumption, and becomes a fact. The target's has to be ruled out. */
#include <string.h>

#include "validator/regions/exclusions.h"
#include "validator/regions/operations.h"
#include "validator/regions/proof.h"
#include "validator/regions/rules.h"
#include "validator/regions/strings.h"

static bool add_operand(Proof *p, const Goal *goal, Side side, NodeVec *args, const Operand *operand) {
  Node node = goal_operand(p, goal, side, operand);
  VEC_PUSH(p->arena, args, node);
  return node != NO_NODE;
}

Node step_operation(Proof *p, const Goal *goal, Side side) {
  enum { ROOM = 12 };
  const Inst *inst = goal->sides[side].at;
  Node room[ROOM];
  NodeVec args = {room, 0, ROOM};
  bool complete = true, is_function = inst_class(inst) == CLASS_FUNCTION;
  for (uint32_t i = 0; i < inst->operand_count; i++)
    complete &= add_operand(p, goal, side, &args, inst->operands[i]);
  if (inst->call && !is_function) {
    complete &= add_operand(p, goal, side, &args, inst->call->callee);
    for (const Bundle *bundle = inst->call->bundles; bundle < inst->call->bundles + inst->call->bundle_count; bundle++)
      for (uint32_t i = 0; i < bundle->count; i++)
        complete &= add_operand(p, goal, side, &args, bundle->operands[i]);
    if (inst_class(inst) == CLASS_CHOICE && (inst_call_excluded(inst) != EFFECT_ALL || inst_needs_live_object(inst)))
      VEC_PUSH(p->arena, &args, goal->sides[side].memory);
  }
  /* The slices of an alloca that only one side has are in no memory, where a callee could find them. */
  for (uint32_t i = 0; complete && !is_function && i < args.count; i++)
    complete = !graph_at(p->graph, args.items[i])->is_private;
  return complete ? graph_operation_of(p->graph, inst, &args) : NO_NODE;
}

void goal_assume_arguments(Proof *p, Goal *goal, Side side) {
  const Inst *inst = goal->sides[side].at;
  for (uint32_t i = 0; inst->call && i < inst->operand_count; i++) {
    ValueAttrs attrs = call_argument_guarantees(p->graph, inst, i);
    Node argument = attributes_require_definition(&attrs) ? goal_operand(p, goal, side, inst->operands[i]) : NO_NODE;
    if (!argument) continue;
    goal_assume(p, goal, CLAIM_DEFINED, argument);
    if (attrs.flags & ATTR_NONNULL) goal_assume(p, goal, CLAIM_DEFINED, graph_nonnull(p->graph, argument));
  }
}

/* A new variable for what the operation gives, once it is known to have no UB. */
Node goal_result(Proof *p, Goal *goal, Node operation) {
  Graph *g = p->graph;
  NodeInfo info = *graph_at(g, operation);
  const Inst *inst = info.inst;
  if (!inst->type->lane_count) return NO_NODE;
  const ValueAttrs *declared = inst->call && inst->call->function ? &inst->call->function->result_attrs : inst->result;
  bool is_defined = inst->opcode == INST_FREEZE || attributes_require_definition(inst->result) ||
                    attributes_require_definition(declared);
  bool is_arithmetic = !inst->call && inst_class(inst) == CLASS_CHOICE;
  bool reads_undef =
      !is_arithmetic && (graph_at(g, goal->sides[SIDE_SOURCE].memory)->may_be_undef ||
                         graph_at(g, goal->sides[SIDE_TARGET].memory)->may_be_undef ||
                         effect_may_give_undef(&p->memory, inst, &(NodeVec){(Node *)info.args, info.count, 0}));
  /* An unknown callee's result is an input, as in the check of the whole function. */
  const Function *callee = inst->call ? inst->call->function : NULL;
  bool is_input = inst->call && !(callee && (callee->intrinsic || callee->libcall));
  bool may_be_undef = is_input ? g->outside_gives_undef : info.may_be_undef || reads_undef;
  uint32_t uncaptured = inst->opcode == INST_FREEZE ? 0 : info.uncaptured;
  /* A result may be based on any alloca that has been captured. Even a callee that reads no memory can make such a
   * pointer from an integer. If the operation has a memory among its arguments, that has been counted already. */
  bool has_memory = info.count && !graph_type(g, info.args[info.count - 1]);
  for (Side side = SIDE_SOURCE; side < SIDE_COUNT && !has_memory; side++)
    uncaptured &= graph_at(g, goal->sides[side].memory)->uncaptured;
  Node result = graph_make(g, (NodeInfo){.kind = NODE_VARIABLE,
                                         .type = inst->type,
                                         .inst = inst,
                                         .is_defined = is_defined,
                                         .may_be_hidden = info.may_be_hidden,
                                         .uncaptured = uncaptured,
                                         .may_be_undef = !is_defined && may_be_undef});
  Node promised = graph_with_attributes(g, result, inst->result);
  if (declared != inst->result) promised = graph_with_attributes(g, promised, declared);
  if (is_defined) goal_assume(p, goal, CLAIM_DEFINED, promised);
  return is_defined ? result : promised;
}

/* ---- Choices ---- */

static Node choose(Proof *p, Goal *goal, Node operation) {
  Graph *g = p->graph;
  Node folded = strings_fold(&p->memory, operation);
  Node result = folded ? folded : goal_result(p, goal, operation);
  goal->facts = facts_add(&p->lemmas, goal->facts, (Claim){CLAIM_OUTCOME, operation, result});
  if (graph_opcode(g, operation) != INST_FREEZE) return result;
  Node frozen = graph_arg(g, operation, 0);
  lemma_record(&p->lemmas, goal->facts, claim_refines(frozen, result));
  if (graph_type(g, frozen)->kind == TYPE_INT && !graph_at(g, frozen)->may_be_undef)
    goal_assume(p, goal, CLAIM_NOT_FALSE, graph_compare(g, ICMP_EQ, frozen, result));
  return result;
}

/* LangRef, 'llvm.is.constant': it is true of a literal, and may be false of a register whatever that holds. */
static bool asks_about_literal(const Inst *inst) {
  return inst_asks_if_constant(inst) && inst->operands[0]->kind != OPERAND_REGISTER;
}

static bool is_number(const Graph *g, Node node) {
  return graph_is_special(g, node, OPERAND_BITS) || graph_is_special(g, node, OPERAND_ZERO);
}

/* A condition on constants and the addresses of globals may have one value in every run, as `@g == null` has. */
static bool folds_to_number(Proof *p, Node node) {
  Graph *g = p->graph;
  if (is_number(g, node)) return true;
  if (graph_type(g, node) != g->boolean || graph_at(g, node)->newest) return false;
  return lemma_holds(&p->lemmas, NULL, (Claim){CLAIM_TRUE, node, NO_NODE}) ||
         lemma_holds(&p->lemmas, NULL, (Claim){CLAIM_TRUE, graph_not(g, node), NO_NODE});
}

/* A freeze gives one value. Any other choice may give a set of them, which a query with one pick would not see. */
static bool replaces(Proof *p, const Goal *goal, Node source, Node target) {
  if (graph_opcode(p->graph, source) == INST_FREEZE && graph_opcode(p->graph, target) != INST_FREEZE) return false;
  if (asks_about_literal(goal->sides[SIDE_SOURCE].at)) return false;
  return graph_type(p->graph, source) == graph_type(p->graph, target) &&
         lemma_holds(&p->lemmas, goal->facts, (Claim){CLAIM_REPLACES, source, target});
}

/* A freeze of a value that is defined gives that value. Any other choice that the source makes by itself is taken to be
 * the worst for the proof. */
static Node source_choice(Proof *p, Goal *goal, Node operation, const Fact *outcome) {
  Graph *g = p->graph;
  p->guided_choices += outcome || graph_opcode(g, operation) == INST_FREEZE;
  if (outcome) {
    bool fits = outcome->claim.kind == CLAIM_OUTCOME && facts_include(goal->facts, outcome) &&
                replaces(p, goal, operation, outcome->claim.a);
    return fits ? outcome->claim.b : NO_NODE;
  }
  if (graph_opcode(g, operation) == INST_FREEZE && goal_shows(p, goal, CLAIM_DEFINED, graph_arg(g, operation, 0)))
    return graph_arg(g, operation, 0);
  const Inst *inst = goal->sides[SIDE_SOURCE].at;
  if (inst_asks_if_constant(inst) && (is_number(g, graph_arg(g, operation, 0)) || !asks_about_literal(inst))) {
    p->guided_choices++;
    return graph_integer(g, g->boolean, folds_to_number(p, graph_arg(g, operation, 0)));
  }
  return choose(p, goal, operation);
}

bool step_freeze_to(Proof *p, Goal *goal, Node value) {
  const Inst *inst = goal->sides[SIDE_SOURCE].at;
  if (goal->is_reduced || inst->opcode != INST_FREEZE || graph_at(p->graph, value)->is_private ||
      type_holds_pointer(inst->type))
    return false;
  if (!goal_refines(p, goal, goal_operand(p, goal, SIDE_SOURCE, inst->operands[0]), value) ||
      !goal_shows(p, goal, CLAIM_DEFINED, value))
    return false;
  p->guided_choices++;
  goal_define(p, goal, SIDE_SOURCE, value);
  return true;
}

/* The source's result is the target's if that is zero, and otherwise some other number that is not. */
static Node with_other_magnitude(Proof *p, Goal *goal, Node result) {
  Graph *g = p->graph;
  Node zero = graph_integer(g, graph_type(g, result), 0), other = graph_variable(g, graph_type(g, result), false);
  goal_assume(p, goal, CLAIM_TRUE, graph_compare(g, ICMP_NE, other, zero));
  return graph_select(g, graph_compare(g, ICMP_EQ, result, zero), zero, other);
}

static bool becomes_bcmp(Proof *p, const Goal *goal, Node source, Node target) {
  const Graph *g = p->graph;
  return !strcmp(inst_library_function(g, graph_at(g, source)->inst), "memcmp") &&
         !strcmp(inst_library_function(g, graph_at(g, target)->inst), "bcmp") &&
         graph_type(g, source) == graph_type(g, target) &&
         lemma_holds(&p->lemmas, goal->facts, (Claim){CLAIM_REPLACES_BUT_MAGNITUDE, source, target});
}

/* The source's pure call, on a memory without the stores that it cannot read; or NO_NODE. */
static Node without_unstored(Proof *p, Goal *goal, Node call, const ContentVec *unstored) {
  NodeInfo info = *graph_at(p->graph, call);
  if (!info.count || graph_type(p->graph, info.args[info.count - 1])) return NO_NODE;
  VEC_EACH (store, unstored)
    if (!call_cannot_reach(p, goal, call, store->location)) return NO_NODE;
  if (!step_share_memory(p, goal, unstored)) return NO_NODE;
  Node *args = arena_copy(p->arena, info.args, info.count * sizeof *args);
  args[info.count - 1] = goal->sides[SIDE_TARGET].memory;
  return graph_rebuild(p->graph, call, args);
}

bool step_choices(Proof *p, Goal *goal, const ContentVec *unstored) {
  const Inst *source = goal->sides[SIDE_SOURCE].at, *target = goal->sides[SIDE_TARGET].at;
  if (inst_class(source) != CLASS_CHOICE || inst_class(target) != CLASS_CHOICE) return false;
  Node before = step_operation(p, goal, SIDE_SOURCE), after = step_operation(p, goal, SIDE_TARGET);
  if (before && unstored) before = without_unstored(p, goal, before, unstored);
  if (!before || !after || !goal_allows_tail(p, source, target)) return false;
  goal_assume_arguments(p, goal, SIDE_SOURCE);
  bool only_zero = becomes_bcmp(p, goal, before, after);
  if (!only_zero && !replaces(p, goal, before, after)) return false;
  if (!exclusions_note_together(p, goal)) return false;
  if (before != after) goal_assume_arguments(p, goal, SIDE_TARGET);
  if (operation_may_trap(p->graph, before)) goal_assume(p, goal, CLAIM_SAFE, before);
  Node result = choose(p, goal, after);
  goal_define(p, goal, SIDE_SOURCE, only_zero ? with_other_magnitude(p, goal, result) : result);
  goal_define(p, goal, SIDE_TARGET, result);
  return true;
}

/* ---- Steps ---- */

static ClaimKind assumed_by(const Inst *inst) {
  if (inst->call || inst->predicate == REQUIRE_TRUE) return CLAIM_TRUE;
  return inst->predicate == REQUIRE_DEFINED ? CLAIM_DEFINED : CLAIM_NOT_FALSE;
}

/* It only bears on alias scopes, for which exclusions.c answers. */
static bool step_lone_declaration(Proof *p, Goal *goal, Side side) {
  if (!exclusions_is_lone_declaration(p, side, goal->sides[side].at)) return false;
  if (side == SIDE_TARGET && !call_promises_nothing(p, goal, 0)) return false;
  goal_define(p, goal, side, NO_NODE);
  return true;
}

static bool require_defined(Proof *p, Goal *goal, Side side, Node value) {
  if (side == SIDE_TARGET) return lookahead_shows(p, goal, (Claim){CLAIM_DEFINED, value, NO_NODE});
  goal_assume(p, goal, CLAIM_DEFINED, value);
  return true;
}

/* It is the call without `noundef`, and those values have to be defined. */
static bool step_defined_function(Proof *p, Goal *goal, Side side) {
  const Inst *inst = goal->sides[side].at;
  NodeVec args = {0};
  for (uint32_t i = 0; i < inst->operand_count; i++)
    if (!add_operand(p, goal, side, &args, inst->operands[i])) return false;
  for (uint32_t i = 0; i < inst->operand_count; i++) {
    const ValueAttrs *attrs = &inst->call->arg_attrs[i];
    if (attrs->flags & ATTR_NOUNDEF &&
        !require_defined(p, goal, side, graph_with_attributes(p->graph, args.items[i], attrs)))
      return false;
  }
  Node result = graph_operation_of(p->graph, inst_without_noundef(p->arena, inst), &args);
  if (inst->result->flags & ATTR_NOUNDEF && !require_defined(p, goal, side, result)) return false;
  goal_define(p, goal, side, result);
  return true;
}

static bool source_operation(Proof *p, Goal *goal, const Fact *outcome) {
  if (!outcome && inst_is_defined_function(goal->sides[SIDE_SOURCE].at))
    return step_defined_function(p, goal, SIDE_SOURCE);
  Node result = step_operation(p, goal, SIDE_SOURCE);
  if (!result) return false;
  if (operation_may_trap(p->graph, result)) goal_assume(p, goal, CLAIM_SAFE, result);
  if (inst_class(goal->sides[SIDE_SOURCE].at) == CLASS_CHOICE) {
    goal_assume_arguments(p, goal, SIDE_SOURCE);
    if (!(result = source_choice(p, goal, result, outcome))) return false;
  }
  goal_define(p, goal, SIDE_SOURCE, result);
  return true;
}

bool step_source(Proof *p, Goal *goal, const Fact *outcome) {
  const Inst *inst = goal->sides[SIDE_SOURCE].at;
  Node condition;
  switch (inst_class(inst)) {
  case CLASS_FUNCTION:
  case CLASS_CHOICE: return source_operation(p, goal, outcome);
  case CLASS_ASSUME:
    if ((condition = goal_operand(p, goal, SIDE_SOURCE, inst->operands[0])))
      goal_assume(p, goal, assumed_by(inst), condition);
    goal_define(p, goal, SIDE_SOURCE, NO_NODE);
    return true;
  case CLASS_ALLOCA: return step_alloca(p, goal, SIDE_SOURCE);
  case CLASS_LOAD:
  case CLASS_STORE: return step_source_access(p, goal);
  case CLASS_JUMP: goal_jump(p, goal, SIDE_SOURCE, inst->blocks[0]); return true;
  case CLASS_EFFECT: return step_lone_declaration(p, goal, SIDE_SOURCE) || step_lone_marker(p, goal, SIDE_SOURCE);
  default: return false;
  }
}

static bool target_operation(Proof *p, Goal *goal) {
  const Inst *inst = goal->sides[SIDE_TARGET].at;
  if (inst_is_defined_function(inst)) return step_defined_function(p, goal, SIDE_TARGET);
  Node result = step_operation(p, goal, SIDE_TARGET);
  if (!result) return false;
  if (asks_about_literal(inst) && is_number(p->graph, graph_arg(p->graph, result, 0)) &&
      call_promises_nothing(p, goal, 0)) {
    goal_define(p, goal, SIDE_TARGET,
                graph_with_attributes(p->graph, graph_integer(p->graph, p->graph->boolean, 1), inst->result));
    return true;
  }
  if (operation_may_trap(p->graph, result) && !lookahead_shows(p, goal, (Claim){CLAIM_SAFE, result, NO_NODE}))
    return false;
  if (inst_class(inst) == CLASS_CHOICE) {
    if (!goal_allows_tail(p, NULL, inst)) return false;
    if (inst->call && inst_call_excluded(inst) != EFFECT_ALL && !exclusions_note(p, goal, (ScopeWitness){0}))
      return false;
    result = choose(p, goal, result);
  }
  goal_define(p, goal, SIDE_TARGET, result);
  return true;
}

bool step_target(Proof *p, Goal *goal, const SourceAccess *cover) {
  const Inst *inst = goal->sides[SIDE_TARGET].at;
  switch (inst_class(inst)) {
  case CLASS_FUNCTION:
  case CLASS_CHOICE: return target_operation(p, goal);
  case CLASS_ASSUME:
    if (!lookahead_shows(p, goal,
                         (Claim){assumed_by(inst), goal_operand(p, goal, SIDE_TARGET, inst->operands[0]), NO_NODE}))
      return false;
    goal_define(p, goal, SIDE_TARGET, NO_NODE);
    return true;
  case CLASS_ALLOCA: return step_alloca(p, goal, SIDE_TARGET);
  case CLASS_LOAD:
  case CLASS_STORE: return step_target_access(p, goal, cover);
  case CLASS_JUMP: goal_jump(p, goal, SIDE_TARGET, inst->blocks[0]); return true;
  case CLASS_EFFECT: return step_lone_declaration(p, goal, SIDE_TARGET) || step_lone_marker(p, goal, SIDE_TARGET);
  default: return false;
  }
}

/* The source is monotone: with a state that refines its own, it does no more than it could. */
bool step_share_memory(Proof *p, Goal *goal, const ContentVec *unstored) {
  if (unstored) proof_note_guessed_stores(p, goal->accesses, unstored);
  Node shared = memory_with(&p->memory, goal->sides[SIDE_TARGET].memory, unstored);
  if (goal->is_reduced || !goal_refines(p, goal, goal->sides[SIDE_SOURCE].memory, shared)) return false;
  goal->sides[SIDE_SOURCE].memory = shared;
  transient_settle(p, goal, false);
  return true;
}

/* Any pointer refines poison, but the source's allocas are to escape only where its instructions say so. */
static bool reaches_no_more(const Graph *g, Node own, Node value) {
  const NodeInfo *before = graph_at(g, own), *after = graph_at(g, value);
  return !before->is_private && !after->is_private && (before->may_be_hidden || !after->may_be_hidden) &&
         !(type_holds_pointer(after->type) && before->uncaptured & ~after->uncaptured);
}

bool step_refine_register(Proof *p, Goal *goal, uint32_t reg, Node value) {
  Registers *registers = &goal->sides[SIDE_SOURCE].registers;
  if (goal->is_reduced || reg >= p->pair->functions[SIDE_SOURCE]->reg_count) return false;
  Node own = registers_get(registers, reg);
  if (value && !(goal_refines(p, goal, own, value) && reaches_no_more(p->graph, own, value))) return false;
  registers_set(p->arena, registers, reg, value);
  return true;
}
