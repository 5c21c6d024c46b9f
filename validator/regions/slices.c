/* Allocas that only one side has. They are in no memory: each slice of one is kept in a register, after the function's
 * own. Their addresses are marked as private, and no step lets such an address into memory or a call. */
#include <string.h>

#include "validator/regions/bytes.h"
#include "validator/regions/exclusions.h"
#include "validator/regions/operations.h"
#include "validator/regions/proof.h"

typedef struct {
  const Slice *first, *end;
} SliceRange;

uint32_t slice_register(const Proof *p, Side side, const Slice *slice) {
  return p->pair->functions[side]->reg_count + (uint32_t)(slice - p->given.slices[side].items);
}

uint32_t life_register(const Proof *p, Node alloca) {
  const Function *f = p->pair->functions[SIDE_SOURCE];
  return f->reg_count + p->given.slices[SIDE_SOURCE].count +
         (uint32_t)(graph_at(p->graph, alloca)->inst - f->blocks->insts);
}

static SliceRange slices_of(const Proof *p, Side side, uint32_t alloca) {
  const SliceVec *all = &p->given.slices[side];
  uint32_t first = (uint32_t)map_get(&p->first_slices[side], alloca);
  if (!first) return (SliceRange){0};
  SliceRange range = {&all->items[first - 1], &all->items[first - 1]};
  while (range.end < all->items + all->count && range.end->alloca == alloca)
    range.end++;
  return range;
}

/* The slices that make up exactly those bytes. */
static SliceRange slices_at(Proof *p, Side side, Node pointer, uint64_t size) {
  Address address = address_of(&p->memory, pointer);
  const NodeInfo *base = graph_at(p->graph, address.base);
  if (base->kind != NODE_ALLOCA || !base->is_private || address.terms || !size) return (SliceRange){0};
  if (base->inst->parent != p->pair->functions[side]->blocks) return (SliceRange){0};
  SliceRange all = slices_of(p, side, base->inst->reg);
  while (all.first < all.end && (int64_t)all.first->offset != address.offset)
    all.first++;
  uint64_t covered = 0;
  const Slice *end = all.first;
  for (; end < all.end && covered < size && end->offset == all.first->offset + covered; end++)
    covered += end->type->store_size;
  return covered == size ? (SliceRange){all.first, end} : (SliceRange){0};
}

/* The source's UB needs no proof. The target's pointer has to be sound, and a dead slice has no node. */
static bool is_safe(Proof *p, const Goal *goal, Side side, Node pointer, SliceRange range, uint64_t align) {
  if (side == SIDE_SOURCE) return true;
  const Inst *alloca = graph_at(p->graph, address_of(&p->memory, pointer).base)->inst;
  if (range.end[-1].offset + range.end[-1].type->store_size > inst_alloca_size(alloca)) return false;
  if (align > alloca->align || range.first->offset % align) return false;
  return registers_get(&goal->sides[side].registers, slice_register(p, side, range.first)) &&
         goal_shows(p, goal, CLAIM_DEFINED, pointer);
}

bool slices_allow_tag(Proof *p, Location location) {
  SliceRange range = slices_at(p, SIDE_TARGET, location.pointer, location.type->store_size);
  for (const Slice *slice = range.first; location.tag && slice < range.end; slice++) {
    const TbaaTag *earlier = map_get_pointer(&p->slice_tags, slice_register(p, SIDE_TARGET, slice));
    if (location.tag->constant || (earlier && earlier != location.tag)) return false;
    map_put_pointer(p->arena, &p->slice_tags, slice_register(p, SIDE_TARGET, slice), location.tag);
  }
  return true;
}

/* As for `std::max` of two locals. The source's pointer is not undef, so it is one of the arms. */
static Node load_from_either(Proof *p, const Goal *goal, Location location, Address address) {
  NodeInfo choice = *graph_at(p->graph, address.base);
  bool is_select = graph_opcode(p->graph, address.base) == INST_SELECT;
  Node *args = arena_copy(p->arena, choice.args, choice.count * sizeof *args);
  for (uint32_t i = is_select; i < choice.count; i++) {
    if (graph_kind(p->graph, address_of(&p->memory, args[i]).base) != NODE_ALLOCA) return NO_NODE;
    location.pointer = graph_offset(p->graph, args[i], (uint64_t)address.offset);
    if (!(args[i] = slices_load(p, goal, SIDE_SOURCE, location, 1))) return NO_NODE;
  }
  if (!is_select) return graph_phi(p->graph, choice.merge, args);
  return graph_at(p->graph, args[0])->may_be_undef ? NO_NODE : graph_select(p->graph, args[0], args[1], args[2]);
}

static bool is_vector_of_numbers(const Type *type) {
  return type->kind == TYPE_VECTOR && type->element->kind != TYPE_POINTER && type->element->bits % 8 == 0 &&
         type->element->store_size == type->element->alloc_size;
}

/* LangRef, 'bitcast': it is a store and a load. The access is to all of one slice, as another vector. */
static bool is_other_vector(const Type *type, SliceRange range) {
  const Type *kept = range.first->type;
  return range.end == range.first + 1 && type != kept && type->store_size == kept->store_size &&
         is_vector_of_numbers(type) && is_vector_of_numbers(kept);
}

Node slices_load(Proof *p, const Goal *goal, Side side, Location location, uint64_t align) {
  Address address = address_of(&p->memory, location.pointer);
  bool is_choice =
      graph_kind(p->graph, address.base) == NODE_PHI || graph_opcode(p->graph, address.base) == INST_SELECT;
  if (is_choice && side == SIDE_SOURCE && !address.terms) return load_from_either(p, goal, location, address);
  SliceRange range = slices_at(p, side, location.pointer, location.type->store_size);
  if (!range.first || !is_safe(p, goal, side, location.pointer, range, align)) return NO_NODE;
  NodeVec parts = {0};
  for (const Slice *slice = range.first; slice < range.end; slice++) {
    VEC_PUSH(p->arena, &parts, registers_get(&goal->sides[side].registers, slice_register(p, side, slice)));
    if (!VEC_LAST(&parts)) return NO_NODE;
  }
  if (side == SIDE_SOURCE && !shared_undef_allows_load(p, goal, address.base, &parts, location.type->store_size))
    return NO_NODE;
  if (is_other_vector(location.type, range)) return graph_cast(p->graph, INST_BITCAST, location.type, parts.items[0]);
  return bytes_join(p->graph, &parts, location.type, side == SIDE_SOURCE);
}

/* A load finds undef only in bytes that were never written, and those have nothing to do with each other. For a
 * copy, shared_undef.c answers. */
static bool has_independent_bytes(Proof *p, const Goal *goal, Side side, Node value) {
  const Graph *g = p->graph;
  if (lemma_is_known(&p->lemmas, goal->facts, (Claim){CLAIM_DEFINED, value, NO_NODE})) return true;
  if (!graph_at(g, value)->may_be_undef || graph_is_special(g, value, OPERAND_UNDEF)) return true;
  bool is_copied = inst_bulk_kind(goal->sides[side].at, &(uint64_t){0}) == BULK_COPY;
  return graph_kind(g, value) == NODE_LOAD && (is_copied || !graph_at(g, graph_arg(g, value, 0))->may_be_undef);
}

/* A slice must give back what was stored. So a pointer needs a slice of its own type, and a value is not taken apart
 * if its bytes share an undef: they would then vary independently. */
static bool can_be_kept(Proof *p, const Goal *goal, Side side, Node value, SliceRange range) {
  const Type *type = graph_type(p->graph, value);
  if (type == range.first->type) return true;
  if (type_holds_pointer(type) && type->kind != TYPE_VECTOR) return false;
  for (const Slice *slice = range.first; slice < range.end; slice++)
    if (slice->type->kind == TYPE_VECTOR) return false;
  return range.end == range.first + 1 || has_independent_bytes(p, goal, side, value);
}

bool slices_store(Proof *p, Goal *goal, Side side, Node pointer, Node value, uint64_t align) {
  SliceRange range = slices_at(p, side, pointer, graph_type(p->graph, value)->store_size);
  if (!range.first || !is_safe(p, goal, side, pointer, range, align)) return false;
  /* Poison would spread in wider lanes. */
  const Type *type = graph_type(p->graph, value), *kept = range.first->type;
  if (is_other_vector(type, range) && type->element->bits % kept->element->bits == 0)
    value = graph_cast(p->graph, INST_BITCAST, kept, value);
  if (!can_be_kept(p, goal, side, value, range)) return false;
  Node alloca = address_of(&p->memory, pointer).base;
  if (side == SIDE_SOURCE && !shared_undef_allows_store(p, goal, alloca, value, range.end > range.first + 1))
    return false;
  NodeVec parts = {0};
  for (const Slice *slice = range.first; slice < range.end; slice++) {
    VEC_PUSH(p->arena, &parts,
             bytes_extract(p->graph, value, slice->offset - range.first->offset, slice->type, side == SIDE_SOURCE));
    if (!VEC_LAST(&parts)) return false;
  }
  for (uint32_t i = 0; i < parts.count; i++)
    registers_set(p->arena, &goal->sides[side].registers, slice_register(p, side, range.first + i), parts.items[i]);
  return true;
}

/* ---- Lifetimes ---- */

static void reset(Proof *p, Goal *goal, Side side, uint32_t alloca, bool is_alive) {
  SliceRange range = slices_of(p, side, alloca);
  OperandKind kind = is_alive && !p->options->uninit_poison ? OPERAND_UNDEF : OPERAND_POISON;
  for (const Slice *slice = range.first; slice < range.end; slice++)
    registers_set(p->arena, &goal->sides[side].registers, slice_register(p, side, slice),
                  is_alive || side == SIDE_SOURCE ? graph_special(p->graph, slice->type, kind) : NO_NODE);
}

bool step_alloca(Proof *p, Goal *goal, Side side) {
  const Inst *inst = goal->sides[side].at;
  reset(p, goal, side, inst->reg, side == SIDE_SOURCE || !(inst->flags & FLAG_HAS_LIFETIME));
  Node alloca = p->allocas[side][inst->reg];
  if (side == SIDE_SOURCE && !graph_at(p->graph, alloca)->is_private && !(inst->flags & FLAG_HAS_LIFETIME))
    registers_set(p->arena, &goal->sides[side].registers, life_register(p, alloca), alloca);
  goal_define(p, goal, side, alloca);
  return true;
}

static Node marked_alloca(Proof *p, const Goal *goal, Side side) {
  const Inst *inst = goal->sides[side].at;
  if (!inst_is_lifetime_marker(inst)) return NO_NODE;
  Node pointer = goal_operand(p, goal, side, inst->operands[inst->operand_count - 1]);
  return pointer && graph_kind(p->graph, pointer) == NODE_ALLOCA ? pointer : NO_NODE;
}

bool step_is_private_marker(Proof *p, const Goal *goal, Side side) {
  Node alloca = marked_alloca(p, goal, side);
  return alloca && graph_at(p->graph, alloca)->is_private;
}

static uint32_t count_markers(Proof *p, Side side, Node alloca, const char *intrinsic) {
  const Block *entry = p->pair->functions[side]->blocks;
  UseVec uses = {0};
  for (const Inst *inst = entry->insts; inst < entry->insts + entry->inst_count; inst++)
    if (p->allocas[side][inst->reg] == alloca) use_of_pointer(p->arena, p->uses[side], inst->reg, &uses);
  uint32_t count = 0;
  VEC_EACH (use, &uses)
    count += !strcmp(inst_intrinsic(use->inst), intrinsic);
  return count;
}

/* The target's alloca is alive throughout, and the source's starts its life at most once. It is still uninitialised
 * then, since any store of the target has one in the source, which would have been UB. */
static bool is_only_start(Proof *p, const Inst *start, Node alloca) {
  return !p->returns_twice && !count_markers(p, SIDE_TARGET, alloca, "llvm.lifetime.start") &&
         !count_markers(p, SIDE_TARGET, alloca, "llvm.lifetime.end") &&
         count_markers(p, SIDE_SOURCE, alloca, "llvm.lifetime.start") == 1 &&
         !cfg_loop_depth(p->cfgs[SIDE_SOURCE], start->parent->index);
}

/* Of an alloca that both have, the source may skip the end: it is then only defined more often. */
bool step_lone_marker(Proof *p, Goal *goal, Side side) {
  const Inst *inst = goal->sides[side].at;
  Node alloca = marked_alloca(p, goal, side);
  bool ends = !strcmp(inst_intrinsic(inst), "llvm.lifetime.end");
  if (!alloca) return false;
  if (!graph_at(p->graph, alloca)->is_private && (side == SIDE_TARGET || !(ends || is_only_start(p, inst, alloca))))
    return false;
  if (side == SIDE_TARGET && !call_promises_nothing(p, goal, 0)) return false;
  ScopeWitness whole = {.kind = WITNESS_PRIVATE, .writes = true, .alloca = alloca, .end = UINT64_MAX};
  if (side == SIDE_TARGET && !exclusions_note(p, goal, whole)) return false;
  if (!graph_at(p->graph, alloca)->is_private)
    registers_set(p->arena, &goal->sides[side].registers, life_register(p, alloca), ends ? NO_NODE : alloca);
  reset(p, goal, side, graph_at(p->graph, alloca)->inst->reg, !ends);
  goal_define(p, goal, side, NO_NODE);
  return true;
}
