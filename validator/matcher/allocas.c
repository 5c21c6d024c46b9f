/* Which allocas both sides have. */
#include "validator/matcher/allocas.h"

#include <stdlib.h>
#include <string.h>

#include "support/hash.h"
#include "support/util.h"
#include "validator/matcher/matcher.h"
#include "validator/regions/operations.h"

enum { MOST_SPANS = 4096 };

static bool constant_offset(const Inst *gep, uint64_t *offset) {
  for (uint32_t i = 1; i < gep->operand_count; i++) {
    const Operand *index = gep->operands[i];
    if (index->type->kind != TYPE_INT || (index->kind != OPERAND_BITS && index->kind != OPERAND_ZERO)) return false;
    uint64_t count = index->kind == OPERAND_BITS ? (uint64_t)sign_extended(index->words[0], index->type->bits) : 0;
    *offset += gep->steps[i - 1].bytes * (gep->steps[i - 1].is_field ? 1 : count);
  }
  return true;
}

static void add_span(Arena *arena, AllocaCandidate *c, AllocaSpan span) {
  if (span.offset > INT32_MAX || span.size > INT32_MAX || !span.size) return;
  for (uint32_t i = 0; span.type && i < c->spans.count; i++)
    if (c->spans.items[i].offset == span.offset && c->spans.items[i].type == span.type) return;
  if (c->spans.count < MOST_SPANS) VEC_PUSH(arena, &c->spans, span);
}

/* A field that is a vector stays whole. Any other is taken scalar by scalar. */
static void add_fields(Arena *arena, AllocaCandidate *c, uint64_t offset, const Type *type, const Inst *inst) {
  const LaneType *lanes = type->lanes;
  for (uint32_t i = 0; i < type->count; lanes += type->fields[i++]->lane_count) {
    const Type *field = type->fields[i];
    if (field->kind == TYPE_VECTOR)
      add_span(arena, c, (AllocaSpan){offset + lanes->offset, field->store_size, field, inst});
    for (uint32_t k = 0; field->kind != TYPE_VECTOR && k < field->lane_count; k++)
      add_span(arena, c, (AllocaSpan){offset + lanes[k].offset, lanes[k].span, lanes[k].type, inst});
  }
}

/* Recursion is bounded by `depth`. */
static void visit_uses(Arena *arena, const UseVec *uses, AllocaCandidate *c, uint32_t reg, uint64_t offset,
                       uint32_t depth) {
  enum { DEEPEST = 16 };
  VEC_EACH (use, &uses[reg]) {
    const Inst *inst = use->inst;
    uint64_t further = offset, length;
    c->uses++;
    if (!inst_is_lifetime_marker(inst) && inst->opcode != INST_ATTRIBUTES && inst->opcode != INST_REQUIRE)
      c->first_use = min_u32(c->first_use, inst->reg);
    if (inst->opcode == INST_LOAD || (inst->opcode == INST_STORE && use->index == 1)) {
      const Type *type = inst->opcode == INST_LOAD ? inst->type : inst->operands[0]->type;
      if (type->kind == TYPE_STRUCT)
        add_fields(arena, c, offset, type, inst);
      else
        add_span(arena, c, (AllocaSpan){offset, type->store_size, type, inst});
    } else if (inst_bulk_kind(inst, &length) && length) {
      add_span(arena, c, (AllocaSpan){offset, length, NULL, inst});
      c->is_copied = true;
    } else if (depth < DEEPEST && (inst->opcode == INST_ATTRIBUTES ||
                                   (inst->opcode == INST_GETELEMENTPTR && constant_offset(inst, &further)))) {
      visit_uses(arena, uses, c, inst->reg, further, depth + 1);
    } else if (inst->opcode != INST_REQUIRE && !inst_is_lifetime_marker(inst)) {
      c->is_sliced = false;
      if (inst->call && inst->call->function)
        c->signature += hash_add(hash_text(inst->call->function->name), use->index);
    }
  }
}

static AllocaCandidateVec candidates_of(Arena *arena, const Function *f) {
  AllocaCandidateVec all = {0};
  const UseVec *uses = NULL;
  for (const Inst *inst = f->blocks->insts; inst < f->blocks->insts + f->blocks->inst_count; inst++) {
    if (inst_class(inst) != CLASS_ALLOCA) continue;
    if (!uses) uses = uses_of_pointers(arena, f);
    AllocaCandidate c = {.inst = inst, .is_sliced = true, .first_use = UINT32_MAX};
    visit_uses(arena, uses, &c, inst->reg, 0, 0);
    VEC_PUSH(arena, &all, c);
  }
  return all;
}

/* ---- Partners ---- */

static bool could_be_partners(const AllocaCandidate *source, const AllocaCandidate *target) {
  if (source->stays_alone || target->stays_alone) return false;
  return inst_alloca_size(source->inst) == inst_alloca_size(target->inst) && source->inst->align <= target->inst->align;
}

static bool keeps_all_in_order(const AllocaCandidateVec *source, const AllocaCandidateVec *target) {
  for (uint32_t i = 0; source->count == target->count && i < source->count; i++)
    if (!could_be_partners(&source->items[i], &target->items[i]) ||
        (source->items[i].signature != target->items[i].signature &&
         source->items[i].inst->allocated != target->items[i].inst->allocated))
      return false;
  return source->count == target->count;
}

/* Passes keep the order of allocas, and remove those that are only loaded and stored. */
static uint32_t likeness(const AllocaCandidate *source, const AllocaCandidate *target) {
  bool is_byval_copy = source->inst->allocated->kind == TYPE_OPAQUE;
  if (target->is_sliced && source->is_sliced && source->inst->allocated != target->inst->allocated && !is_byval_copy)
    return 0;
  return 1u + 32u * (source->is_sliced == target->is_sliced) + 16u * (source->signature == target->signature) +
         8u * (source->inst->allocated == target->inst->allocated) + 4u * (source->is_copied == target->is_copied) +
         2u * (source->uses >= target->uses) + (source->uses == target->uses);
}

static void pair(Arena *arena, AllocaCandidate *source, AllocaCandidate *target, Map *partners) {
  if (source->partner || target->partner || !could_be_partners(source, target)) return;
  source->partner = target;
  target->partner = source;
  map_put_pointer(arena, partners, target->inst->reg, source->inst);
}

static void pair_as_hinted(Arena *arena, AllocaCandidateVec all[SIDE_COUNT], const Map *hints, Map *partners) {
  VEC_EACH (target, &all[SIDE_TARGET]) {
    const Inst *hint = map_get_pointer(hints, target->inst->reg);
    for (uint32_t i = 0; hint && i < all[SIDE_SOURCE].count; i++)
      if (all[SIDE_SOURCE].items[i].inst == hint) pair(arena, &all[SIDE_SOURCE].items[i], target, partners);
  }
}

/* Inlining puts the allocas of callees before the function's `own`. */
static void pair_last(Arena *arena, AllocaCandidateVec all[SIDE_COUNT], uint32_t own, Map *partners) {
  for (uint32_t back = 1; back <= own && own <= all[SIDE_TARGET].count; back++) {
    AllocaCandidate *source = &all[SIDE_SOURCE].items[all[SIDE_SOURCE].count - back];
    AllocaCandidate *target = &all[SIDE_TARGET].items[all[SIDE_TARGET].count - back];
    if (source->inst->allocated != target->inst->allocated) return;
    pair(arena, source, target, partners);
  }
}

static bool are_given_alike(const AllocaCandidate *a, const AllocaCandidate *b) {
  return !a->is_sliced && !b->is_sliced && !a->partner && !b->partner && a->signature == b->signature &&
         inst_alloca_size(a->inst) == inst_alloca_size(b->inst);
}

static uint32_t count_given_alike(const AllocaCandidateVec *all, const AllocaCandidate *like) {
  uint32_t count = 0;
  VEC_EACH (c, all)
    count += are_given_alike(c, like);
  return count;
}

/* Where both sides give as many allocas of one size to the same calls, those are partners, in order. */
static void pair_by_calls(Arena *arena, AllocaCandidateVec all[SIDE_COUNT], Map *partners) {
  VEC_EACH (target, &all[SIDE_TARGET]) {
    if (target->is_sliced ||
        count_given_alike(&all[SIDE_SOURCE], target) != count_given_alike(&all[SIDE_TARGET], target))
      continue;
    VEC_EACH (source, &all[SIDE_SOURCE])
      if (are_given_alike(source, target)) pair(arena, source, target, partners);
  }
}

static void find_partners(Arena *arena, AllocaCandidateVec *source, AllocaCandidateVec *target, Map *partners) {
  bool in_order = !partners->count && keeps_all_in_order(source, target);
  for (uint32_t k = 0, next = 0; k < target->count; k++) {
    if (target->items[k].partner) continue;
    AllocaCandidate *own = &target->items[k], *best = in_order ? &source->items[k] : NULL;
    /* The partner is most likely the one after the last. */
    bool is_next = !in_order && next < source->count && could_be_partners(&source->items[next], own) &&
                   source->count >= target->count && source->items[next].signature == own->signature &&
                   source->items[next].inst->allocated == own->inst->allocated &&
                   source->items[next].uses >= own->uses && source->items[next].uses <= own->uses + 2 &&
                   !source->items[next].partner;
    if (is_next) best = &source->items[next];
    for (uint32_t i = 0; !in_order && !is_next && i < source->count; i++) {
      AllocaCandidate *c = &source->items[(next + i) % source->count];
      if (!c->partner && could_be_partners(c, own) && likeness(c, own) > (best ? likeness(best, own) : 0)) best = c;
    }
    if (!best) continue;
    next = (uint32_t)(best - source->items) + 1;
    pair(arena, best, own, partners);
  }
}

/* ---- The guess ---- */

static int by_first_use(const void *a, const void *b) {
  const AllocaCandidate *x = a, *y = b;
  return x->first_use != y->first_use ? (x->first_use > y->first_use) - (x->first_use < y->first_use)
                                      : (x->inst > y->inst) - (x->inst < y->inst);
}

static AllocaCandidate *parameter_candidates(Arena *arena, const Function *f) {
  const UseVec *uses = uses_of_pointers(arena, f);
  AllocaCandidate *all = ARENA_ARRAY(arena, AllocaCandidate, f->param_count);
  for (uint32_t i = 0; i < f->param_count; i++)
    visit_uses(arena, uses, &all[i], i, 0, 0);
  return all;
}

/* What is copied from or to a parameter bears on the slices too. */
static void add_parameters(Graph *g, AllocaCandidateVec all[SIDE_COUNT]) {
  bool has_slices = false;
  for (Side side = SIDE_SOURCE; side < SIDE_COUNT; side++)
    VEC_EACH (c, &all[side])
      has_slices |= !c->partner && c->is_copied;
  if (!has_slices) return;
  AllocaCandidate *source = parameter_candidates(g->arena, g->pair->functions[SIDE_SOURCE]);
  AllocaCandidate *target = parameter_candidates(g->arena, g->pair->functions[SIDE_TARGET]);
  for (uint32_t i = 0; i < g->pair->functions[SIDE_SOURCE]->param_count; i++) {
    source[i].partner = &target[i];
    VEC_PUSH(g->arena, &all[SIDE_SOURCE], source[i]);
  }
}

Allocas allocas_guess(Graph *g, const Function *unspliced, AllocaHints *hints) {
  AllocaCandidateVec all[] = {candidates_of(g->arena, g->pair->functions[SIDE_SOURCE]),
                              candidates_of(g->arena, g->pair->functions[SIDE_TARGET])};
  Allocas allocas = {0};
  /* The allocas of callees come first, in an order that depends on that of the inlining. */
  uint32_t own = 0;
  for (const Inst *inst = unspliced->blocks->insts; inst < ir_terminator(unspliced->blocks); inst++)
    own += inst_class(inst) == CLASS_ALLOCA;
  for (Side side = SIDE_SOURCE; side < SIDE_COUNT && unspliced != g->pair->functions[SIDE_SOURCE]; side++)
    if (all[side].count > own) qsort(all[side].items, all[side].count - own, sizeof(AllocaCandidate), by_first_use);
  for (Side side = SIDE_SOURCE; side < SIDE_COUNT && hints->slices_all; side++)
    VEC_EACH (c, &all[side])
      c->stays_alone = c->is_sliced;
  pair_as_hinted(g->arena, all, &hints->partners, &allocas.partners);
  if (unspliced != g->pair->functions[SIDE_SOURCE]) pair_last(g->arena, all, own, &allocas.partners);
  if (all[SIDE_SOURCE].count != all[SIDE_TARGET].count) pair_by_calls(g->arena, all, &allocas.partners);
  find_partners(g->arena, &all[SIDE_SOURCE], &all[SIDE_TARGET], &allocas.partners);
  VEC_EACH (c, &all[SIDE_SOURCE])
    hints->has_paired_sliced |= c->partner && c->is_sliced;
  add_parameters(g, all);
  slicing_guess(g, all, allocas.slices);
  return allocas;
}

const Inst *allocas_base_of(const Matcher *m, Side side, const Operand *pointer) {
  while (pointer->kind == OPERAND_REGISTER && m->definitions[side][pointer->reg]) {
    const Inst *inst = m->definitions[side][pointer->reg];
    if (inst->opcode != INST_GETELEMENTPTR && inst->opcode != INST_ATTRIBUTES)
      return inst->opcode == INST_ALLOCA ? inst : NULL;
    pointer = inst->operands[0];
  }
  return NULL;
}

bool allocas_find_hint(Matcher *m, const Goal *goal, Arena *arena, Map *hints) {
  const Inst *source = goal->sides[SIDE_SOURCE].at, *target = goal->sides[SIDE_TARGET].at;
  if (!source->call || !target->call || source->operand_count != target->operand_count) return false;
  bool found = false;
  for (uint32_t i = 0; i < source->operand_count; i++) {
    const Inst *own = allocas_base_of(m, SIDE_TARGET, target->operands[i]);
    const Inst *wanted = allocas_base_of(m, SIDE_SOURCE, source->operands[i]);
    if (!own || !wanted || map_get(hints, own->reg) || map_get_pointer(&m->proof->given.partners, own->reg) == wanted)
      continue;
    map_put_pointer(arena, hints, own->reg, wanted);
    found = true;
  }
  return found;
}
