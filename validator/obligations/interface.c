/* What callers and callees rely on, whatever the function does. */
#include <string.h>

#include "ir/sem/attributes.h"
#include "ir/sem/instruction.h"
#include "validator/obligations/obligations.h"

static bool same_abi(const ValueAttrs *a, const ValueAttrs *b) {
  return !((a->flags ^ b->flags) & ATTR_ABI) && a->pointee_size == b->pointee_size;
}

static const char *abi_change(const Function *source, const Function *target) {
  if (source->convention != target->convention) return "the calling convention differs";
  if (!same_abi(&source->result_attrs, &target->result_attrs)) return "the result's ABI attributes differ";
  for (uint32_t i = 0; i < source->param_count; i++)
    if (!same_abi(&source->params[i].attrs, &target->params[i].attrs)) return "a parameter's ABI attributes differ";
  return NULL;
}

static bool is_zero(const uint8_t *bytes, uint64_t size) {
  return !bytes || !size || (!bytes[0] && !memcmp(bytes, bytes + 1, size - 1));
}

static bool same_bytes(const uint8_t *a, const uint8_t *b, uint64_t size) {
  return a && b ? !memcmp(a, b, size) : is_zero(a, size) && is_zero(b, size);
}

static Term patch_differs(Obligations *o, const Patch *a, const Patch *b) {
  Smt *s = o->smt;
  if (a->offset != b->offset || a->size != b->size) return smt_bool(s, true);
  if (!a->value || a->value->kind == OPERAND_POISON)
    return smt_bool(s, !a->value && b->value && b->value->kind == OPERAND_POISON);
  if (!b->value || a->value->kind == OPERAND_UNDEF || b->value->kind == OPERAND_UNDEF ||
      b->value->kind == OPERAND_POISON)
    return smt_bool(s, !b->value || a->value->kind != b->value->kind);
  if (a->value->type != b->value->type) return smt_bool(s, true);
  MemoryView before = {&o->source->exec, &o->source->now.state}, after = {&o->target->exec, &o->target->now.state};
  Value x = sem_operand(before.x, a->value), y = sem_operand(after.x, b->value);
  Term differs = smt_bool(s, false);
  for (uint32_t i = 0; i < x.type->lane_count; i++) {
    LaneDifference d = compare_lanes(before, after, x.type->lanes[i].type, x.lanes[i], y.lanes[i]);
    differs = smt_or(s, differs, smt_or(s, d.poison, d.value));
  }
  return differs;
}

static Term constant_differs(Obligations *o, const GlobalSide *a, const GlobalSide *b) {
  const Initializer *x = a->initializer, *y = b->initializer;
  if (a->size != b->size || x->patch_count != y->patch_count || !same_bytes(x->bytes, y->bytes, a->size))
    return smt_bool(o->smt, true);
  Term differs = smt_bool(o->smt, false);
  for (uint32_t i = 0; i < x->patch_count; i++)
    differs = smt_or(o->smt, differs, patch_differs(o, &x->patches[i], &y->patches[i]));
  return differs;
}

static bool shows_pointers(const Run *run) {
  const Type *result = run->exec.function->result;
  for (uint32_t i = 0; i < result->lane_count; i++)
    if (result->lanes[i].type->kind == TYPE_POINTER) return true;
  return run->events.count || run->pure_calls.count || run->pointer_sites.count;
}

/* A change to a variable that matters to code other than this function. */
static const char *declaration_spurious_reason(Arena *arena, const Global *global) {
  const GlobalSide *before = &global->sides[SIDE_SOURCE], *after = &global->sides[SIDE_TARGET];
  if (!before->present || !after->present || after->function) return NULL;
  if (after->definition && after->align < before->align)
    return arena_printf(arena, "who relies on the alignment that @%s had", global->name);
  if (before->constant != after->constant)
    return arena_printf(arena, "who writes @%s, which is constant on one side alone", global->name);
  if (before->per_thread != after->per_thread) return arena_printf(arena, "which threads share @%s", global->name);
  if (after->definition && after->size < before->size)
    return arena_printf(arena, "who relies on the size that @%s had", global->name);
  return NULL;
}

void obligations_of_interface(Obligations *o) {
  const Pair *pair = o->source->exec.pair;
  const char *change = abi_change(pair->functions[SIDE_SOURCE], pair->functions[SIDE_TARGET]);
  if (change)
    obligations_add(o, (Violation){.kind = VIOLATION_INTERFACE, .reason = change, .when = smt_bool(o->smt, true)});

  if ((pair->functions[SIDE_TARGET]->attrs.flags ^ pair->functions[SIDE_SOURCE]->attrs.flags) & FN_NULL_IS_VALID)
    obligations_add_unsure(o, smt_bool(o->smt, true), "null_pointer_is_valid on one side alone");
  const Global *before = pair->functions[SIDE_SOURCE]->personality, *after = pair->functions[SIDE_TARGET]->personality;
  if (before && after && before != after) obligations_add_unsure(o, smt_bool(o->smt, true), "another personality");
  for (uint32_t i = 0; i < pair->functions[SIDE_SOURCE]->param_count; i++)
    if (attributes_slot_alignment(&pair->functions[SIDE_TARGET]->params[i].attrs) !=
        attributes_slot_alignment(&pair->functions[SIDE_SOURCE]->params[i].attrs))
      obligations_add_unsure(o, smt_bool(o->smt, true), "where callers put a byval argument");
  for (uint32_t i = 0; i < pair->global_count; i++) {
    const char *why_spurious = declaration_spurious_reason(o->arena, pair->globals[i]);
    if (why_spurious) obligations_add_unsure(o, smt_bool(o->smt, true), why_spurious);
  }
  /* Each side reads its own constants. Whoever is given a pointer to one would read them too. */
  for (uint32_t i = 0; shows_pointers(o->source) && i < pair->global_count; i++) {
    const GlobalSide *sides = pair->globals[i]->sides;
    if (!sides[SIDE_SOURCE].initializer || !sides[SIDE_TARGET].initializer) continue;
    obligations_add_unsure(o, constant_differs(o, &sides[SIDE_SOURCE], &sides[SIDE_TARGET]),
                           arena_printf(o->arena, "who reads @%s, which has changed", pair->globals[i]->name));
  }
}
