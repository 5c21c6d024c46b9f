/* What a function may do with the pointers that are based on each of its allocas and parameters. It looks at the
 * instructions alone, and assumes the worst of any that it does not know. */

#include "validator/regions/escape.h"

#include "ir/sem/memory/races.h"
#include "validator/regions/operations.h"

static void add_use(Arena *arena, UseVec *uses, const Operand *operand, Use use) {
  if (operand->kind == OPERAND_REGISTER && type_holds_pointer(operand->type)) VEC_PUSH(arena, &uses[operand->reg], use);
}

UseVec *uses_of_pointers(Arena *arena, const Function *f) {
  UseVec *uses = ARENA_ARRAY(arena, UseVec, f->reg_count);
  for (const Block *block = f->blocks; block < f->blocks + f->block_count; block++)
    for (const Inst *inst = block->insts; inst < block->insts + block->inst_count; inst++) {
      for (uint32_t i = 0; i < inst->operand_count; i++)
        add_use(arena, uses, inst->operands[i], (Use){inst, i});
      if (!inst->call) continue;
      add_use(arena, uses, inst->call->callee, (Use){inst, USE_AS_CALLEE});
      for (const Bundle *bundle = inst->call->bundles; bundle < inst->call->bundles + inst->call->bundle_count;
           bundle++)
        for (uint32_t i = 0; i < bundle->count; i++)
          add_use(arena, uses, bundle->operands[i], (Use){inst, USE_IN_BUNDLE});
    }
  return uses;
}

static const PointerUse ANYTHING = {.reads = true, .writes = true, .captured = CAPTURE_ALL};

/* A callee that writes nothing and cannot unwind has no way to keep a pointer but its result. */
static PointerUse use_by_call(const Inst *call, uint32_t index, bool *passes_on) {
  if (index == USE_AS_CALLEE) return (PointerUse){.reads = true};
  if (index == USE_IN_BUNDLE) return ANYTHING;
  ValueAttrs attrs = inst_argument_attributes(call, index);
  if (attrs.flags & ATTR_BYVAL) return (PointerUse){.reads = true};
  uint32_t effects = ~inst_call_excluded(call) & EFFECT_ALL;
  PointerUse use = {.reads = effects & EFFECT_READ_ARG && !(attrs.flags & ATTR_NOREAD),
                    .writes = effects & EFFECT_WRITE_ARG && !(attrs.flags & ATTR_NOWRITE),
                    .captured = CAPTURE_ALL & ~attrs.uncaptured};
  uint8_t returned = CAPTURE_ALL & ~attrs.uncaptured_by_return;
  bool ends = (inst_call_flags(call) & (FN_NOUNWIND | FN_WILLRETURN)) == (FN_NOUNWIND | FN_WILLRETURN);
  if (!(effects & EFFECT_WRITES) && ends) {
    /* Whatever it returns may tell of the address. */
    returned |= use.captured;
    use.captured &= call->type->kind == TYPE_VOID ? 0 : CAPTURE_ADDRESS;
  }
  *passes_on = (returned & CAPTURE_PROVENANCE || attrs.flags & ATTR_RETURNED) && type_holds_pointer(call->type);
  if (call->type->lane_count && (call->type->kind != TYPE_POINTER || !*passes_on)) use.captured |= returned;
  if (access_is_volatile(call)) use.captured = CAPTURE_ALL;
  return use;
}

/* LangRef, "Pointer Capture". */
static PointerUse use_by(Use use, bool is_root, bool *passes_on) {
  const Inst *inst = use.inst;
  uint8_t if_volatile = inst->flags & FLAG_VOLATILE ? CAPTURE_ALL : 0;
  switch (inst->opcode) {
  case INST_GETELEMENTPTR:
  case INST_PHI:
  case INST_SELECT:
  case INST_BITCAST:
  case INST_FREEZE:
  case INST_ATTRIBUTES:
  case INST_INSERTELEMENT:
  case INST_EXTRACTELEMENT:
  case INST_SHUFFLEVECTOR:
  case INST_INSERTVALUE:
  case INST_EXTRACTVALUE: *passes_on = true; return (PointerUse){0};
  case INST_REQUIRE: return (PointerUse){0};
  case INST_LOAD: return (PointerUse){.reads = true, .writes = inst->order > ORDER_UNORDERED, .captured = if_volatile};
  case INST_STORE:
    return use.index ? (PointerUse){.reads = inst->order > ORDER_UNORDERED, .writes = true, .captured = if_volatile}
                     : ANYTHING;
  case INST_CMPXCHG:
  case INST_ATOMICRMW:
    return use.index ? ANYTHING : (PointerUse){.reads = true, .writes = true, .captured = if_volatile};
  case INST_ICMP: {
    bool tests_null = is_root && inst->predicate <= ICMP_NE && inst->operands[!use.index]->kind == OPERAND_ZERO;
    return (PointerUse){.captured = tests_null ? CAPTURE_IS_NULL : CAPTURE_ADDRESS};
  }
  case INST_PTRTOADDR: return (PointerUse){.captured = CAPTURE_ADDRESS};
  case INST_PTRTOINT: return (PointerUse){.captured = CAPTURE_ADDRESS, .is_exposed = true};
  case INST_RET: return (PointerUse){.returned = CAPTURE_ALL};
  case INST_CALL:
  case INST_INVOKE: return use_by_call(inst, use.index, passes_on);
  default: return ANYTHING;
  }
}

PointerUse use_of_pointer(Arena *arena, const UseVec *uses, uint32_t root, UseVec *all) {
  PointerUse sum = {0};
  IndexVec work = {0};
  Map seen = {0};
  VEC_PUSH(arena, &work, root);
  while (work.count) {
    uint32_t reg = VEC_POP(&work);
    VEC_EACH (use, &uses[reg]) {
      bool passes_on = false;
      PointerUse one = use_by(*use, reg == root, &passes_on);
      sum = (PointerUse){sum.reads | one.reads, sum.writes | one.writes, sum.is_exposed | one.is_exposed,
                         sum.captured | one.captured, sum.returned | one.returned};
      if (all) VEC_PUSH(arena, all, *use);
      if (!passes_on || map_get(&seen, use->inst->reg)) continue;
      map_put(arena, &seen, use->inst->reg, 1);
      VEC_PUSH(arena, &work, use->inst->reg);
    }
  }
  return sum;
}

PointerUse use_at(Use use) {
  bool passes_on;
  return use_by(use, false, &passes_on);
}

UseVec uses_up_to_capture(Arena *arena, const UseVec *uses, uint32_t root) {
  UseVec all = {0};
  IndexVec work = {0};
  Map seen = {0};
  VEC_PUSH(arena, &work, root);
  while (work.count) {
    uint32_t reg = VEC_POP(&work);
    VEC_EACH (use, &uses[reg]) {
      bool passes_on = false;
      bool is_kept = use_by(*use, false, &passes_on).captured == CAPTURE_ALL && use->inst->call &&
                     ~inst_call_excluded(use->inst) & EFFECT_WRITES;
      VEC_PUSH(arena, &all, *use);
      if (!passes_on || is_kept || map_get(&seen, use->inst->reg)) continue;
      map_put(arena, &seen, use->inst->reg, 1);
      VEC_PUSH(arena, &work, use->inst->reg);
    }
  }
  return all;
}
