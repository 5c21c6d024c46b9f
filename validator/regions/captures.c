#include "validator/regions/captures.h"

#include "ir/bare_addresses.h"
#include "validator/regions/operations.h"

/* A plain store, or a call that writes, makes a new memory node, and that node records the capture. Any other capture
 * would go unrecorded. */
static bool is_noted(Use use) {
  const Inst *inst = use.inst;
  if (inst->opcode == INST_STORE) return inst_class(inst) == CLASS_STORE;
  return inst->call && inst_class(inst) == CLASS_EFFECT && ~inst_call_excluded(inst) & EFFECT_WRITES;
}

static bool all_captures_are_noted(Proof *p, Side side, uint32_t alloca) {
  UseVec uses = uses_up_to_capture(p->arena, p->uses[side], alloca);
  VEC_EACH (use, &uses)
    if (use_escapes(use_at(*use)) && !is_noted(*use)) return false;
  return true;
}

/* A pointer that goes through a slice has uses that the instructions do not show, so there must be no slice. */
const uint32_t *captures_choose_tracked(Proof *p) {
  uint32_t *bits = ARENA_ARRAY(p->arena, uint32_t, p->pair->functions[SIDE_SOURCE]->reg_count), next = 1;
  if (p->given.slices[SIDE_SOURCE].count || p->given.slices[SIDE_TARGET].count) return bits;
  /* What is loaded from a constant is taken not to be based on an alloca, but a bare address can lead to one. */
  if (ir_globals_may_hold_bare_addresses(p->pair)) return bits;
  const Block *entry = p->pair->functions[SIDE_TARGET]->blocks;
  for (const Inst *target = entry->insts; target < entry->insts + entry->inst_count && next; target++) {
    const Inst *source = map_get_pointer(&p->given.partners, target->reg);
    if (!source || !p->memory.escapes[source->reg] || !inst_alloca_size(target)) continue;
    if (!all_captures_are_noted(p, SIDE_SOURCE, source->reg) || !all_captures_are_noted(p, SIDE_TARGET, target->reg))
      continue;
    bits[source->reg] = next;
    next <<= 1;
  }
  return bits;
}
