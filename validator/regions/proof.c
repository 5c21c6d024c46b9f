/* Setting a proof up, and what all steps share. */
#include "validator/regions/proof.h"

#include <assert.h>

#include "ir/bare_addresses.h"
#include "support/util.h"
#include "validator/regions/captures.h"
#include "validator/regions/exclusions.h"
#include "validator/regions/operations.h"

static const Function *function_of(const Proof *p, Side side) { return p->pair->functions[side]; }

/* ---- Allocas ---- */

/* `inst` is the source's, if that has the alloca. */
static Node alloca_node(Proof *p, const Inst *inst, uint64_t align, bool is_private) {
  NodeInfo info = {.kind = NODE_ALLOCA, .type = inst->type, .inst = inst, .is_defined = true, .is_private = is_private};
  info.shape = (uint32_t)__builtin_ctzll(align);
  info.may_be_hidden = !is_private && !p->memory.escapes[inst->reg];
  info.uncaptured = is_private ? UINT32_MAX : ~p->tracked[inst->reg];
  return graph_make(p->graph, info);
}

static bool is_source_alloca(const Proof *p, const Inst *inst) {
  const Block *entry = function_of(p, SIDE_SOURCE)->blocks;
  return inst >= entry->insts && inst < entry->insts + entry->inst_count && inst_class(inst) == CLASS_ALLOCA;
}

/* The source picks the address of its alloca, and can pick that of one which is as large and at least as aligned. */
static bool pair_allocas(Proof *p) {
  const Block *entry = function_of(p, SIDE_TARGET)->blocks;
  for (const Inst *target = entry->insts; target < entry->insts + entry->inst_count; target++) {
    if (inst_class(target) != CLASS_ALLOCA) continue;
    const Inst *source = map_get_pointer(&p->given.partners, target->reg);
    if (!source && (inst_alloca_size(target) || inst_is_empty_alloca(target))) {
      p->allocas[SIDE_TARGET][target->reg] = alloca_node(p, target, target->align, true);
      continue;
    }
    if (!source || !is_source_alloca(p, source) || p->allocas[SIDE_SOURCE][source->reg]) return false;
    bool are_empty = inst_is_empty_alloca(source) && inst_is_empty_alloca(target);
    if (!are_empty && (!inst_alloca_size(source) || inst_alloca_size(source) != inst_alloca_size(target))) return false;
    if (source->type != target->type || source->align > target->align) return false;
    if ((source->flags ^ target->flags) & ~(Flags)FLAG_HAS_LIFETIME || target->flags & ~source->flags) return false;
    p->allocas[SIDE_TARGET][target->reg] = p->allocas[SIDE_SOURCE][source->reg] =
        alloca_node(p, source, target->align, false);
  }
  entry = function_of(p, SIDE_SOURCE)->blocks;
  for (const Inst *source = entry->insts; source < entry->insts + entry->inst_count; source++)
    if (inst_class(source) == CLASS_ALLOCA && !p->allocas[SIDE_SOURCE][source->reg])
      p->allocas[SIDE_SOURCE][source->reg] = alloca_node(p, source, source->align, true);
  return true;
}

/* They come by alloca, and within one by offset. */
static bool index_slices(Proof *p, Side side) {
  const Slice *slices = p->given.slices[side].items;
  for (uint32_t i = 0; i < p->given.slices[side].count; i++) {
    if (slices[i].offset > INT32_MAX) return false;
    bool is_first = !i || slices[i - 1].alloca != slices[i].alloca;
    if (is_first && map_get(&p->first_slices[side], slices[i].alloca)) return false;
    if (!is_first && slices[i].offset < slices[i - 1].offset + slices[i - 1].type->store_size) return false;
    if (is_first) map_put(p->arena, &p->first_slices[side], slices[i].alloca, i + 1);
  }
  return true;
}

/* ---- The whole functions ---- */

static bool is_undef(const Operand *operand) {
  for (uint64_t i = 0; operand->kind == OPERAND_AGGREGATE && i < operand->type->count; i++)
    if (is_undef(operand->elements[i])) return true;
  return operand->kind == OPERAND_UNDEF;
}

/* An allocation, or an alloca that any pointer may lead to. */
static bool makes_reachable_object(const Proof *p, const Inst *inst) {
  if (inst->opcode == INST_ALLOCA && inst_is_empty_alloca(inst)) return false;
  if (inst->opcode == INST_ALLOCA) return inst_class(inst) != CLASS_ALLOCA || p->memory.escapes[inst->reg];
  const Function *callee = inst->call ? inst->call->function : NULL;
  return inst->call && (inst->call->attrs.alloc_kind ||
                        (callee && (callee->attrs.alloc_kind || (callee->libcall && type_holds_pointer(inst->type)))));
}

static bool has_undef_bytes(const Initializer *initializer) {
  for (uint32_t i = 0; initializer && i < initializer->patch_count; i++)
    if (!initializer->patches[i].value || is_undef(initializer->patches[i].value)) return true;
  return false;
}

static void find_undef(Proof *p) {
  const CheckOptions *options = p->options;
  Graph *g = p->graph;
  g->outside_gives_undef = !options->no_undef_inputs && !options->no_outside_undef && !options->uninit_poison;
  for (uint32_t i = 0; i < p->pair->global_count; i++)
    for (Side side = SIDE_SOURCE; side < SIDE_COUNT; side++)
      g->constants_may_be_undef |= has_undef_bytes(p->pair->globals[i]->sides[side].initializer);
  const Function *f = function_of(p, SIDE_SOURCE);
  for (const Block *block = f->blocks; block < f->blocks + f->block_count; block++)
    for (const Inst *inst = block->insts; inst < block->insts + block->inst_count; inst++)
      if (p->tracked[inst->reg]) {
        p->all_tracked |= p->tracked[inst->reg];
        p->memory.tracked_sizes[__builtin_ctz(p->tracked[inst->reg])] = inst_alloca_size(inst);
      } else if (makes_reachable_object(p, inst)) {
        uint64_t size = inst_class(inst) == CLASS_ALLOCA ? inst_alloca_size(inst) : 0;
        p->memory.largest_fresh_object = max_u64(p->memory.largest_fresh_object, size ? size : UINT64_MAX);
      }
}

static const bool *escaping_allocas(Proof *p) {
  const Function *f = function_of(p, SIDE_SOURCE);
  bool *escapes = ARENA_ARRAY(p->arena, bool, f->reg_count);
  for (const Inst *inst = f->blocks->insts; inst < f->blocks->insts + f->blocks->inst_count; inst++)
    escapes[inst->reg] =
        inst->opcode == INST_ALLOCA && use_escapes(use_of_pointer(p->arena, p->uses[SIDE_SOURCE], inst->reg, NULL));
  return escapes;
}

static const uint8_t *captures_of_roots(Proof *p) {
  const Function *f = function_of(p, SIDE_SOURCE);
  uint8_t *captured = ARENA_ARRAY(p->arena, uint8_t, f->reg_count);
  for (uint32_t reg = 0; reg < f->param_count + f->blocks->inst_count; reg++) {
    bool is_root = reg < f->param_count ? f->params[reg].attrs.flags & ATTR_NOALIAS
                                        : f->blocks->insts[reg - f->param_count].opcode == INST_ALLOCA;
    PointerUse use = is_root ? use_of_pointer(p->arena, p->uses[SIDE_SOURCE], reg, NULL) : (PointerUse){0};
    captured[reg] = !is_root || use.is_exposed ? CAPTURE_ALL : use.captured;
  }
  return captured;
}

static Node parameter(Proof *p, const Param *param) {
  const ValueAttrs *attrs = &param->attrs;
  bool is_defined =
      attrs->flags & (ATTR_NOUNDEF | ATTR_BYVAL) || attrs->dereferenceable || attrs->dereferenceable_or_null;
  return graph_make(p->graph, (NodeInfo){.kind = NODE_VARIABLE,
                                         .type = param->type,
                                         .is_defined = is_defined,
                                         .uncaptured = UINT32_MAX,
                                         .may_be_undef = !is_defined && !p->options->no_undef_inputs});
}

Proof *proof_new(Graph *graph, const CheckOptions *options, Stats *stats, Allocas allocas, const char **why) {
  Arena *arena = graph->arena;
  const Pair *pair = graph->pair;
  assert(graph->nodes.count == 1);
  Proof *p = ARENA_NEW(arena, Proof);
  *p = (Proof){.arena = arena, .pair = pair, .options = options, .graph = graph, .given = allocas};
  p->lemmas = (Lemmas){.arena = arena, .graph = p->graph, .options = options, .stats = stats};
  p->memory = (Memory){.lemmas = &p->lemmas, .graph = p->graph};
  /* The parameters are the first nodes. */
  for (uint32_t i = 0; i < function_of(p, SIDE_SOURCE)->param_count; i++)
    parameter(p, &function_of(p, SIDE_SOURCE)->params[i]);
  for (Side side = SIDE_SOURCE; side < SIDE_COUNT; side++) {
    p->cfgs[side] = cfg_build_loops(arena, function_of(p, side));
    p->uses[side] = uses_of_pointers(arena, function_of(p, side));
    p->allocas[side] = ARENA_ARRAY(arena, Node, function_of(p, side)->reg_count);
  }
  p->memory.has_bare_addresses = ir_may_have_bare_addresses(pair);
  p->memory.escapes = escaping_allocas(p);
  p->memory.captured = captures_of_roots(p);
  p->tracked = captures_choose_tracked(p);
  p->exclusions = exclusions_new(p);
  find_undef(p);
  *why = pair_allocas(p) && index_slices(p, SIDE_SOURCE) && index_slices(p, SIDE_TARGET) ? interface_check(p)
                                                                                         : "the allocas differ";
  return *why ? NULL : p;
}

static bool enter_parameter(Proof *p, Goal *goal, Side side, uint32_t index) {
  const ValueAttrs *attrs = &function_of(p, side)->params[index].attrs;
  Node argument = index + 1,
       value = attrs->flags & ATTR_BYVAL ? argument : graph_with_attributes(p->graph, argument, attrs);
  if (side == SIDE_SOURCE && graph_at(p->graph, argument)->is_defined) goal_assume(p, goal, CLAIM_DEFINED, value);
  Claim defined = {CLAIM_DEFINED, value, NO_NODE};
  bool is_required = attributes_require_definition(attrs);
  if (side == SIDE_TARGET && is_required && !lookahead_shows(p, goal, defined)) return false;
  registers_set(p->arena, &goal->sides[side].registers, index,
                lemma_is_known(&p->lemmas, goal->facts, defined) ? argument : value);
  return true;
}

Goal *proof_begin(Proof *p) {
  Goal *goal = p->root = ARENA_NEW(p->arena, Goal);
  NodeInfo first = {.kind = NODE_VARIABLE, .may_be_undef = p->graph->outside_gives_undef};
  first.uncaptured = p->all_tracked;
  Node memory = p->memory.on_entry = graph_make(p->graph, first);
  for (Side side = SIDE_SOURCE; side < SIDE_COUNT; side++) {
    const Function *f = function_of(p, side);
    uint32_t count = f->reg_count + p->given.slices[side].count + f->blocks->inst_count;
    goal->sides[side] = (Position){f->blocks->insts, registers_new(count, goal), memory, NO_BLOCK, false};
    for (uint32_t i = 0; i < f->param_count; i++)
      if (!enter_parameter(p, goal, side, i)) return NULL;
  }
  return goal;
}

/* ---- Goals ---- */

static uint32_t loop_of(const Cfg *cfg, uint32_t block) {
  return cfg->blocks[block].loop_size ? block : cfg->blocks[block].loop;
}

Goal *goal_copy(Proof *p, const Goal *goal) {
  Goal *copy = ARENA_NEW(p->arena, Goal);
  *copy = (Goal){.facts = goal->facts, .accesses = goal->accesses, .transient = goal->transient};
  for (Side side = SIDE_SOURCE; side < SIDE_COUNT; side++) {
    const Position *from = &goal->sides[side];
    copy->sides[side] =
        (Position){from->at, from->registers, from->memory, loop_of(p->cfgs[side], from->at->parent->index), false};
    copy->sides[side].registers.owner = copy;
  }
  return copy;
}

Goal *goal_add_next(Proof *p, Goal *goal) {
  Goal *next = goal_copy(p, goal);
  goal->is_reduced = true;
  VEC_PUSH(p->arena, &goal->next, next);
  return next;
}

Goal *goal_retry(Proof *p, Goal *goal) {
  assert(!goal->is_reduced || goal->is_retried);
  goal->is_retried = true;
  goal->next = (GoalVec){0};
  return goal_add_next(p, goal);
}

Node goal_operand(Proof *p, const Goal *goal, Side side, const Operand *operand) {
  if (operand->kind != OPERAND_REGISTER) return graph_constant(p->graph, operand);
  return registers_get(&goal->sides[side].registers, operand->reg);
}

void goal_define(Proof *p, Goal *goal, Side side, Node result) {
  assert(!goal->is_reduced);
  Position *position = &goal->sides[side];
  if (position->at->type->lane_count) registers_set(p->arena, &position->registers, position->at->reg, result);
  position->at++;
  position->moved = true;
}

static void note_block(const Cfg *cfg, Position *position, uint32_t block) {
  while (position->loop != NO_BLOCK && !cfg_in_loop(cfg, block, position->loop))
    position->loop = cfg->blocks[position->loop].loop;
}

/* A phi with fast-math flags gets no value, so any use of it is refused. */
void goal_jump(Proof *p, Goal *goal, Side side, const Block *to) {
  assert(!goal->is_reduced);
  Position *position = &goal->sides[side];
  const Block *from = position->at->parent;
  uint32_t count = p->cfgs[side]->blocks[to->index].phi_count;
  Node *values = ARENA_ARRAY(p->arena, Node, count);
  for (uint32_t i = 0, k = 0; i < count; i++) {
    const Inst *phi = &to->insts[i];
    if (phi->blocks[k] != from)
      for (k = 0; phi->blocks[k] != from;)
        k++;
    values[i] = phi->flags ? NO_NODE : goal_operand(p, goal, side, phi->operands[k]);
  }
  for (uint32_t i = 0; i < count; i++)
    registers_set(p->arena, &position->registers, to->insts[i].reg, values[i]);
  position->at = &to->insts[count];
  position->moved = true;
  const Cfg *cfg = p->cfgs[side];
  note_block(cfg, position, to->index);
  bool enters_loop = cfg->blocks[to->index].loop_size && !cfg_in_loop(cfg, from->index, to->index);
  if (side == SIDE_SOURCE && enters_loop && !p->options->no_undef_inputs) goal_assume_loop_bound(p, goal);
}

void goal_assume(Proof *p, Goal *goal, ClaimKind kind, Node node) {
  goal->facts = facts_add(&p->lemmas, goal->facts, (Claim){kind, node, NO_NODE});
}

bool goal_shows(Proof *p, const Goal *goal, ClaimKind kind, Node node) {
  return lemma_holds(&p->lemmas, goal->facts, (Claim){kind, node, NO_NODE});
}

bool goal_refines(Proof *p, const Goal *goal, Node source, Node target) {
  return lemma_holds(&p->lemmas, goal->facts, claim_refines(source, target));
}

bool goal_allows_tail(const Proof *p, const Inst *source, const Inst *target) {
  return !(target->flags & FLAG_TAIL) || (source && source->flags & FLAG_TAIL) || p->may_be_tail[target->reg];
}
