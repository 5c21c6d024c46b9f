/* What the outside sees: calls, volatile and atomic accesses, and the end of the function. Both sides do these
 * together. The outside is then given what refines the source's arguments and memory, and its answer to that serves
 * both. */
#include <string.h>

#include "ir/invokes.h"
#include "ir/synthetic.h"
#include "validator/regions/exclusions.h"
#include "validator/regions/operations.h"
#include "validator/regions/proof.h"

/* The clauses decide whether an exception lands at all. */
static bool have_same_clauses(Proof *p, const Inst *source, const Inst *target) {
  const Inst *a = ir_landingpad_of(source->blocks[1]), *b = ir_landingpad_of(target->blocks[1]);
  if (a->operand_count != b->operand_count || shape_of_inst(p->graph, a) != shape_of_inst(p->graph, b)) return false;
  for (uint32_t i = 0; i < a->operand_count; i++) {
    Node clause = graph_constant(p->graph, a->operands[i]);
    if (!clause || clause != graph_constant(p->graph, b->operands[i])) return false;
  }
  return true;
}

static bool ends_lifetime(const Inst *inst) { return !strcmp(inst_intrinsic(inst), "llvm.lifetime.end"); }

/* A marker does not synchronise, so what the source has done to other objects still covers the target. */
static const SourceAccess *accesses_apart_from(Proof *p, const SourceAccess *access, Node alloca) {
  enum { MOST_KEPT = 8 };
  const SourceAccess *kept = NULL;
  for (uint32_t i = 0; access && i < MOST_KEPT; i++, access = access->earlier) {
    Location location = access->made.location;
    if (!address_apart(&p->memory, alloca, 0, location.pointer, location.type->store_size)) continue;
    SourceAccess copy = {access->made, kept, kept ? kept->depth + 1 : 1};
    kept = arena_copy(p->arena, &copy, sizeof copy);
  }
  return kept;
}

/* The memories may still differ, since what is in the alloca no longer shows. */
static bool end_lifetimes(Proof *p, Goal *goal, Node before, Node after) {
  Node alloca = graph_arg(p->graph, before, 0);
  if (graph_kind(p->graph, alloca) != NODE_ALLOCA || alloca != graph_arg(p->graph, after, 0)) return false;
  for (Side side = SIDE_SOURCE; side < SIDE_COUNT; side++) {
    goal->sides[side].memory = memory_kill(&p->memory, goal->sides[side].memory, alloca);
    goal_define(p, goal, side, NO_NODE);
  }
  registers_set(p->arena, &goal->sides[SIDE_SOURCE].registers, life_register(p, alloca), NO_NODE);
  goal->accesses = accesses_apart_from(p, goal->accesses, alloca);
  return true;
}

static void note_lifetime(Proof *p, Goal *goal, Node operation) {
  const Inst *inst = graph_at(p->graph, operation)->inst;
  Node alloca = graph_arg(p->graph, operation, 0);
  if (graph_kind(p->graph, alloca) == NODE_ALLOCA)
    registers_set(p->arena, &goal->sides[SIDE_SOURCE].registers, life_register(p, alloca),
                  ends_lifetime(inst) ? NO_NODE : alloca);
}

/* LangRef, 'returned'. A fast-math flag, or an attribute of the call or the callee, could make the result poison. */
static bool returns_argument(const Inst *inst, uint32_t index) {
  if (!(inst_argument_attributes(inst, index).flags & ATTR_RETURNED) || inst->operands[index]->type != inst->type)
    return false;
  if (inst->flags & ~(Flags)(FLAG_TAIL | FLAG_MUSTTAIL | FLAG_LOOP_PROGRESS)) return false;
  const Function *callee = inst->call->function;
  if (callee && synthetic_has_attributes(&callee->result_attrs)) return false;
  if (callee && index < callee->param_count && synthetic_has_attributes(&callee->params[index].attrs)) return false;
  return !synthetic_has_attributes(inst->result) && !synthetic_has_attributes(&inst->call->arg_attrs[index]);
}

static void set_result(Proof *p, Goal *goal, const Node operations[SIDE_COUNT], bool is_shared) {
  Node common = goal_result(p, goal, operations[SIDE_TARGET]);
  for (Side side = SIDE_SOURCE; side < SIDE_COUNT; side++) {
    const Inst *inst = goal->sides[side].at;
    Node result = is_shared || side == SIDE_TARGET ? common : goal_result(p, goal, operations[side]);
    Node own = result;
    for (uint32_t i = 0; inst->call && result && i < inst->operand_count; i++)
      if (returns_argument(inst, i)) own = goal_operand(p, goal, side, inst->operands[i]);
    if (result) registers_set(p->arena, &goal->sides[side].registers, inst->reg, own);
  }
}

static void continue_after(Proof *p, Goal *goal, const Node operations[SIDE_COUNT], bool shares_result) {
  const Inst *source = goal->sides[SIDE_SOURCE].at;
  bool returns = !source->call || !(inst_call_flags(source) & FN_NORETURN);
  if (source->opcode != INST_INVOKE) {
    goal->is_reduced = !returns;
    if (!returns) return;
    set_result(p, goal, operations, shares_result);
    for (Position *position = goal->sides; position < goal->sides + SIDE_COUNT; position++) {
      position->at++;
      position->moved = true;
    }
    return;
  }
  for (uint32_t edge = !returns; edge < 2; edge++) {
    Goal *next = goal_add_next(p, goal);
    if (!edge) set_result(p, next, operations, shares_result);
    for (Side side = SIDE_SOURCE; side < SIDE_COUNT; side++)
      goal_jump(p, next, side, next->sides[side].at->blocks[edge]);
  }
}

/* ---- Stores that the target lacks ---- */

/* The effect is given no pointer to the store's object, unless as its argument number `except`. */
static bool is_not_given(Proof *p, Node operation, Location store, uint32_t except) {
  NodeInfo info = *graph_at(p->graph, operation);
  for (uint32_t i = 0; i < info.count; i++) {
    const Type *type = graph_type(p->graph, info.args[i]);
    if (i == except || !type || !type_holds_pointer(type) || graph_kind(p->graph, info.args[i]) == NODE_CONSTANT)
      continue;
    if (type->kind != TYPE_POINTER || !address_apart(&p->memory, store.pointer, 0, info.args[i], 0)) return false;
  }
  return true;
}

/* LangRef, 'initializes': the callee writes those bytes before it reads them, and before it returns. If it unwinds
 * from a `call` instead, the alloca is gone. */
static bool initializes(Proof *p, Node operation, uint32_t index, Location store) {
  const Inst *inst = graph_at(p->graph, operation)->inst;
  const Function *callee = inst->call->function;
  if (inst->opcode != INST_CALL || !callee || index >= callee->param_count) return false;
  const ValueAttrs *attrs = &callee->params[index].attrs;
  if (!attrs->initializes_count || inst_argument_attributes(inst, index).flags & ATTR_BYVAL) return false;
  Address given = address_of(&p->memory, graph_arg(p->graph, operation, index));
  Address stored = address_of(&p->memory, store.pointer);
  if (given.base != stored.base || given.terms != stored.terms) return false;
  int64_t offset = (int64_t)((uint64_t)stored.offset - (uint64_t)given.offset);
  for (const ByteRange *range = attrs->initializes; range < attrs->initializes + attrs->initializes_count; range++)
    if (range->begin <= offset && offset < range->end &&
        store.type->store_size <= (uint64_t)range->end - (uint64_t)offset)
      return true;
  return false;
}

/* C11 7.22.3.3: `free` ends the object that its argument points to, unless that is null. */
static bool frees(Proof *p, const Goal *goal, Node operation, Location store) {
  const Inst *inst = graph_at(p->graph, operation)->inst;
  if (inst->opcode != INST_CALL || strcmp(inst_library_function(p->graph, inst), "free") != 0) return false;
  if (p->memory.has_bare_addresses) return false;
  Node object = graph_arg(p->graph, operation, 0);
  return address_of(&p->memory, object).base == address_of(&p->memory, store.pointer).base &&
         goal_shows(p, goal, CLAIM_DEFINED, graph_nonnull(p->graph, object));
}

bool call_cannot_reach(Proof *p, const Goal *goal, Node operation, Location store) {
  return !store.tag && address_is_uncaptured(&p->memory, store.pointer, goal->sides[SIDE_TARGET].memory) &&
         is_not_given(p, operation, store, UINT32_MAX);
}

typedef enum { STORE_IS_SEEN, STORE_IS_UNTOUCHED, STORE_IS_DEAD } StoreFate;

static StoreFate fate_of(Proof *p, const Goal *goal, const Node operations[SIDE_COUNT], Location store) {
  Node before = operations[SIDE_SOURCE], after = operations[SIDE_TARGET];
  if (store.tag) return STORE_IS_SEEN;
  if (frees(p, goal, before, store) && frees(p, goal, after, store))
    return p->memory.keeps_stores ? STORE_IS_SEEN : STORE_IS_DEAD;
  if (!address_is_uncaptured(&p->memory, store.pointer, goal->sides[SIDE_TARGET].memory)) return STORE_IS_SEEN;
  if (is_not_given(p, after, store, UINT32_MAX)) return STORE_IS_UNTOUCHED;
  const Inst *source = graph_at(p->graph, before)->inst;
  for (uint32_t i = 0; before == after && source->call && i < source->operand_count; i++)
    if (initializes(p, before, i, store) && is_not_given(p, before, store, i)) return STORE_IS_DEAD;
  return STORE_IS_SEEN;
}

/* Those that the target still lacks after the effect. False if the effect may see one. */
static bool find_surviving(Proof *p, const Goal *goal, const Node operations[SIDE_COUNT], const ContentVec *unstored,
                           ContentVec *surviving) {
  for (uint32_t i = 0; unstored && i < unstored->count; i++) {
    StoreFate fate = fate_of(p, goal, operations, unstored->items[i].location);
    if (fate == STORE_IS_SEEN) return false;
    if (fate == STORE_IS_UNTOUCHED) VEC_PUSH(p->arena, surviving, unstored->items[i]);
  }
  return true;
}

/* ---- Steps ---- */

/* A library call may become another, whose result means something else, as `fprintf` becomes `fputc`. */
static bool changes_library_function(const Graph *g, const Inst *source, const Inst *target) {
  const char *before = inst_library_function(g, source), *after = inst_library_function(g, target);
  return *before && *after && strcmp(before, after) != 0;
}

/* Between two objects, `memmove` does what `memcpy` does. */
static Node move_as_copy(Proof *p, const Inst *source, Node move, Node copy) {
  Graph *g = p->graph;
  const Inst *target = graph_at(g, copy)->inst;
  uint64_t length;
  if (strcmp(inst_intrinsic(source), "llvm.memmove") != 0 || strcmp(inst_intrinsic(target), "llvm.memcpy") != 0)
    return move;
  if (!inst_bulk_kind(target, &length) || !inst_bulk_kind(source, &length) ||
      strcmp(source->call->signature, target->call->signature) != 0 ||
      graph_type(g, graph_arg(g, move, 0)) != graph_type(g, graph_arg(g, move, 1)) ||
      !address_apart(&p->memory, graph_arg(g, move, 0), length, graph_arg(g, move, 1), length))
    return move;
  Call *call = arena_copy(p->arena, source->call, sizeof *call);
  call->callee = target->call->callee;
  call->function = target->call->function;
  Inst *inst = arena_copy(p->arena, source, sizeof *inst);
  inst->call = call;
  NodeVec args = {0};
  for (uint32_t i = 0; i < inst->operand_count; i++)
    VEC_PUSH(p->arena, &args, graph_arg(g, move, i));
  VEC_PUSH(p->arena, &args, graph_constant(g, call->callee));
  return graph_operation_of(g, inst, &args);
}

bool step_effects(Proof *p, Goal *goal, const ContentVec *unstored) {
  const Inst *source = goal->sides[SIDE_SOURCE].at, *target = goal->sides[SIDE_TARGET].at;
  if (goal->is_reduced || inst_class(source) != CLASS_EFFECT || inst_class(target) != CLASS_EFFECT) return false;
  if (source->opcode != target->opcode || source->opcode == INST_INDIRECTBR || !goal_allows_tail(p, source, target))
    return false;
  if (source->opcode == INST_INVOKE && !have_same_clauses(p, source, target)) return false;
  Node before = step_operation(p, goal, SIDE_SOURCE), after = step_operation(p, goal, SIDE_TARGET);
  if (!before || !after) return false;
  before = move_as_copy(p, source, before, after);
  goal_assume_arguments(p, goal, SIDE_SOURCE);
  if (source->opcode == INST_LOAD || source->opcode == INST_STORE)
    goal_assume_accessed(p, goal, graph_arg(p->graph, before, source->opcode == INST_STORE), false);
  if (ends_lifetime(source) && ends_lifetime(target))
    return lemma_holds(&p->lemmas, goal->facts, (Claim){CLAIM_REPLACES, before, after}) &&
           exclusions_note_together(p, goal) && end_lifetimes(p, goal, before, after);
  if (inst_is_lifetime_marker(source) != inst_is_lifetime_marker(target) || ends_lifetime(source) ||
      ends_lifetime(target))
    return false;
  if (inst_is_lifetime_marker(source) && graph_arg(p->graph, before, 0) != graph_arg(p->graph, after, 0)) return false;
  if (p->returns_twice && unstored && unstored->count) return false;
  ContentVec surviving = {0};
  if (!find_surviving(p, goal, (Node[]){before, after}, unstored, &surviving)) return false;
  bool shares_result = lemma_holds(&p->lemmas, goal->facts, (Claim){CLAIM_REPLACES, before, after});
  if (!shares_result && !(changes_library_function(p->graph, source, target) &&
                          lemma_holds(&p->lemmas, goal->facts, (Claim){CLAIM_REPLACES_BUT_RESULT, before, after})))
    return false;
  if (!step_share_memory(p, goal, unstored) || !transient_settle(p, goal, true)) return false;
  if (!exclusions_note_together(p, goal)) return false;

  if (before != after) goal_assume_arguments(p, goal, SIDE_TARGET);
  NodeInfo info = *graph_at(p->graph, after);
  Node memory =
      memory_clobber(&p->memory, goal->sides[SIDE_TARGET].memory, target, &(NodeVec){(Node *)info.args, info.count, 0});
  goal->sides[SIDE_SOURCE].memory = memory_with(&p->memory, memory, &surviving);
  goal->sides[SIDE_TARGET].memory = memory;
  goal->accesses = NULL;
  if (inst_is_lifetime_marker(target)) note_lifetime(p, goal, after);
  if (inst_returns_twice(source) || inst_returns_twice(target)) setjmp_forget_state(p, goal);
  continue_after(p, goal, (Node[]){before, after}, shares_result && source->type == target->type);
  return true;
}

static bool keeps_returned(Proof *p, const Goal *goal, Node result) {
  const Function *source = p->pair->functions[SIDE_SOURCE], *target = p->pair->functions[SIDE_TARGET];
  for (uint32_t i = 0; i < target->param_count; i++) {
    /* Where its attributes make the source's argument poison, the source promises nothing. */
    const ValueAttrs *given = &source->params[i].attrs;
    bool is_promised =
        given->flags & ATTR_RETURNED && (given->flags & ATTR_NOUNDEF || !synthetic_has_attributes(given));
    if (!(target->params[i].attrs.flags & ATTR_RETURNED) || is_promised) continue;
    Node argument = registers_get(&goal->sides[SIDE_TARGET].registers, i);
    if (!goal_shows(p, goal, CLAIM_DEFINED, argument) || !goal_refines(p, goal, argument, result)) return false;
  }
  return true;
}

static bool results_refine(Proof *p, Goal *goal) {
  Node results[SIDE_COUNT];
  for (Side side = SIDE_SOURCE; side < SIDE_COUNT; side++) {
    const Inst *exit = goal->sides[side].at;
    const ValueAttrs *attrs = &p->pair->functions[side]->result_attrs;
    if (!(results[side] = goal_operand(p, goal, side, exit->operands[0]))) return false;
    if (exit->opcode != INST_RET) continue;
    if (side == SIDE_TARGET && !keeps_returned(p, goal, results[side])) return false;
    results[side] = graph_with_attributes(p->graph, results[side], attrs);
    if (!attributes_require_definition(attrs)) continue;
    if (side == SIDE_SOURCE) goal_assume(p, goal, CLAIM_DEFINED, results[side]);
    bool follows = lemma_is_known(&p->lemmas, goal->facts, (Claim){CLAIM_DEFINED, results[SIDE_SOURCE], NO_NODE});
    if (side == SIDE_TARGET && !follows && !goal_shows(p, goal, CLAIM_DEFINED, results[side])) return false;
  }
  return goal_refines(p, goal, results[SIDE_SOURCE], results[SIDE_TARGET]);
}

bool step_exits(Proof *p, Goal *goal) {
  const Inst *source = goal->sides[SIDE_SOURCE].at, *target = goal->sides[SIDE_TARGET].at;
  if (goal->is_reduced || inst_class(source) != CLASS_EXIT || source->opcode != target->opcode) return false;
  if (source->operand_count && !results_refine(p, goal)) return false;
  Node before = memory_kill(&p->memory, goal->sides[SIDE_SOURCE].memory, NO_NODE);
  Node after = memory_kill(&p->memory, goal->sides[SIDE_TARGET].memory, NO_NODE);
  return goal->is_reduced = goal_refines(p, goal, before, after) && transient_settle(p, goal, true);
}

bool step_impossible(Proof *p, Goal *goal) {
  if (goal->is_reduced) return false;
  return goal->is_reduced = inst_class(goal->sides[SIDE_SOURCE].at) == CLASS_UNREACHABLE ||
                            goal_shows(p, goal, CLAIM_TRUE, graph_integer(p->graph, p->graph->boolean, 0));
}
