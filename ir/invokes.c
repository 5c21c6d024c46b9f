#include "ir/invokes.h"

#include <string.h>

#include "ir/draft.h"
#include "support/util.h"

bool ir_handles_traps(const Global *personality) {
  static const char *const names[] = {"__C_specific_handler", "_except_handler3", "_except_handler4"};
  for (size_t i = 0; personality && i < COUNT_OF(names); i++)
    if (!strcmp(personality->name, names[i])) return true;
  return false;
}

const Inst *ir_landingpad_of(const Block *pad) {
  const Inst *inst = pad->insts;
  while (inst->opcode == INST_PHI)
    inst++;
  return inst;
}

/* Unwinding ends the lifetime of every alloca anyway. */
static bool leaves_no_trace(const Inst *inst) {
  const Function *callee = inst->opcode == INST_CALL ? inst->call->function : NULL;
  if (callee) return callee->intrinsic && !strcmp(callee->intrinsic, "llvm.lifetime.end") && !inst->call->bundle_count;
  return inst->opcode == INST_PHI || inst->opcode == INST_EXTRACTVALUE;
}

static bool is_register(const Operand *operand, uint32_t reg) {
  return operand->kind == OPERAND_REGISTER && operand->reg == reg;
}

/* The register that has the value of `reg` after the jump, if a phi takes it over. */
static uint32_t after_jump(const Inst *jump, uint32_t reg) {
  for (const Inst *phi = jump->blocks[0]->insts; phi->opcode == INST_PHI; phi++)
    for (uint32_t i = 0; i < phi->operand_count; i++)
      if (phi->blocks[i] == jump->parent && is_register(phi->operands[i], reg)) return phi->reg;
  return reg;
}

/* A path of plain jumps that ends in `resume` or `unreachable` has no cycle, so it defines no register twice. */
InvokeKind ir_invoke_kind(const Inst *invoke) {
  enum { MOST_STEPS = 64 };
  const Call *call = invoke->call;
  if ((call->attrs.flags | (call->function ? call->function->attrs.flags : 0)) & FN_NOUNWIND)
    return INVOKE_NEVER_UNWINDS;
  const Inst *pad = ir_landingpad_of(invoke->blocks[1]), *inst = pad + 1;
  uint32_t exception = pad->reg;
  for (uint32_t steps = 0; steps < MOST_STEPS && pad->flags & FLAG_CLEANUP; steps++) {
    if (inst->opcode == INST_UNREACHABLE) return INVOKE_NEVER_UNWINDS;
    if (inst->opcode == INST_RESUME)
      return !pad->operand_count && is_register(inst->operands[0], exception) ? INVOKE_PASSES_ON : INVOKE_MATTERS;
    if (inst->opcode == INST_BR && !inst->operand_count) {
      exception = after_jump(inst, exception);
      inst = inst->blocks[0]->insts;
    } else if (!leaves_no_trace(inst++)) {
      break;
    }
  }
  return INVOKE_MATTERS;
}

/* The landing pad's phis keep an operand for this block, which is never taken. */
static void lower_invoke(FunctionDraft *out, const BodyCopy *copy, const Inst *invoke) {
  Inst inst = draft_copy_inst(out, copy, invoke);
  Call *call = arena_copy(out->arena, inst.call, sizeof *call);
  bool is_declared = call->function && call->function->attrs.flags & FN_NOUNWIND;
  if (ir_invoke_kind(invoke) == INVOKE_NEVER_UNWINDS && !is_declared) call->attrs.flags |= FN_NOUNWIND;
  inst.opcode = INST_CALL;
  inst.block_count = 0;
  inst.call = call;
  draft_emit(out, invoke->parent->index, inst, copy->values[invoke->reg]);
  draft_jump(out, invoke->parent->index, invoke->blocks[0]->index, invoke->flags & FLAG_LOOP_PROGRESS);
}

const Function *ir_lower_invokes(Arena *arena, const Function *f, const bool *chosen) {
  if (ir_handles_traps(f->personality) || !draft_can_copy(f)) return NULL;
  BodyCopy copy = draft_copy_of_root(arena, f);
  for (uint32_t i = 0; i < f->block_count; i++)
    copy.first[i] = copy.last[i] = i;
  FunctionDraft out = draft_new(arena, f, f->block_count);
  for (const Block *block = f->blocks; block < f->blocks + f->block_count; block++)
    for (const Inst *inst = block->insts; inst < block->insts + block->inst_count; inst++)
      if (chosen[inst->reg] && inst->opcode == INST_INVOKE && ir_invoke_kind(inst) != INVOKE_MATTERS)
        lower_invoke(&out, &copy, inst);
      else
        draft_emit(&out, block->index, draft_copy_inst(&out, &copy, inst), copy.values[inst->reg]);
  return draft_finish(&out, &copy);
}
