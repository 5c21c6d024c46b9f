#include "ir/draft.h"

#include "ir/synthetic.h"

bool draft_can_copy(const Function *f) {
  for (const Block *block = f->blocks; block < f->blocks + f->block_count; block++)
    for (const Inst *inst = block->insts; inst < block->insts + block->inst_count; inst++)
      for (uint32_t i = 0; i < inst->operand_count; i++)
        if (inst->operands[i]->kind == OPERAND_LABEL) return false;
  return true;
}

FunctionDraft draft_new(Arena *arena, const Function *like, uint32_t block_count) {
  FunctionDraft out = {.arena = arena,
                       .function = arena_copy(arena, like, sizeof *like),
                       .drafts = ARENA_ARRAY(arena, DraftBlock, block_count),
                       .blocks = ARENA_ARRAY(arena, Block, block_count)};
  out.function->blocks = out.blocks;
  out.function->block_count = block_count;
  return out;
}

Operand *draft_register(Arena *arena, const Type *type) {
  return arena_copy(arena, &(Operand){.kind = OPERAND_REGISTER, .type = type}, sizeof(Operand));
}

BodyCopy draft_copy_of_body(Arena *arena, const Function *f) {
  BodyCopy copy = {.function = f,
                   .values = ARENA_ARRAY(arena, const Operand *, f->reg_count),
                   .first = ARENA_ARRAY(arena, uint32_t, f->block_count),
                   .last = ARENA_ARRAY(arena, uint32_t, f->block_count)};
  for (const Block *block = f->blocks; block < f->blocks + f->block_count; block++)
    for (const Inst *inst = block->insts; inst < block->insts + block->inst_count; inst++)
      copy.values[inst->reg] = draft_register(arena, inst->type);
  return copy;
}

BodyCopy draft_copy_of_root(Arena *arena, const Function *f) {
  BodyCopy copy = draft_copy_of_body(arena, f);
  for (uint32_t i = 0; i < f->param_count; i++) {
    Operand *parameter = draft_register(arena, f->params[i].type);
    parameter->reg = i;
    copy.values[i] = parameter;
  }
  return copy;
}

const Operand *draft_value(const BodyCopy *copy, const Operand *operand) {
  return operand->kind == OPERAND_REGISTER ? copy->values[operand->reg] : operand;
}

static const Operand *const *values_in(Arena *arena, const BodyCopy *copy, const Operand *const *operands,
                                       uint32_t count) {
  const Operand **values = ARENA_ARRAY(arena, const Operand *, count);
  for (uint32_t i = 0; i < count; i++)
    values[i] = draft_value(copy, operands[i]);
  return values;
}

static const Call *copy_call(Arena *arena, const BodyCopy *copy, Call call) {
  call.callee = draft_value(copy, call.callee);
  Bundle *bundles = ARENA_ARRAY(arena, Bundle, call.bundle_count);
  for (uint32_t i = 0; i < call.bundle_count; i++) {
    bundles[i] = call.bundles[i];
    bundles[i].operands = values_in(arena, copy, bundles[i].operands, bundles[i].count);
  }
  call.bundles = bundles;
  return arena_copy(arena, &call, sizeof call);
}

Inst draft_copy_inst(FunctionDraft *out, const BodyCopy *copy, const Inst *inst) {
  Inst result = *inst;
  result.operands = values_in(out->arena, copy, inst->operands, inst->operand_count);
  const uint32_t *drafts = inst->opcode == INST_PHI ? copy->last : copy->first;
  const Block **blocks = ARENA_ARRAY(out->arena, const Block *, inst->block_count);
  for (uint32_t i = 0; i < inst->block_count; i++)
    blocks[i] = &out->blocks[drafts[inst->blocks[i]->index]];
  result.blocks = blocks;
  if (inst->call) result.call = copy_call(out->arena, copy, *inst->call);
  return result;
}

void draft_emit(FunctionDraft *out, uint32_t block, Inst inst, const Operand *result) {
  VEC_PUSH(out->arena, &out->drafts[block].insts, (DraftInst){inst, (Operand *)result});
}

void draft_jump(FunctionDraft *out, uint32_t from, uint32_t to, Flags flags) {
  const Block *block = &out->blocks[to];
  Inst jump = {.opcode = INST_BR,
               .flags = flags,
               .type = synthetic_void(),
               .block_count = 1,
               .blocks = arena_copy(out->arena, &block, sizeof block),
               .result = synthetic_no_attributes()};
  draft_emit(out, from, jump, NULL);
}

const Function *draft_finish(FunctionDraft *out, const BodyCopy *root) {
  Function *f = out->function;
  uint32_t reg = f->param_count;
  for (uint32_t b = 0; b < f->block_count; b++) {
    uint32_t moved = b ? 0 : out->allocas.count, count = moved + out->drafts[b].insts.count;
    Inst *insts = ARENA_ARRAY(out->arena, Inst, count);
    out->blocks[b] = (Block){.name = "", .index = b, .insts = insts, .inst_count = count};
    for (uint32_t i = 0; i < count; i++) {
      const DraftInst *draft = i < moved ? &out->allocas.items[i] : &out->drafts[b].insts.items[i - moved];
      insts[i] = draft->inst;
      insts[i].parent = &out->blocks[b];
      insts[i].reg = reg++;
      if (draft->result) draft->result->reg = insts[i].reg;
    }
  }
  f->reg_count = reg;
  const Function *old = root->function;
  for (const Block *block = old->blocks; block < old->blocks + old->block_count; block++)
    out->blocks[root->first[block->index]].original = old->is_spliced ? block->original : block;
  f->is_spliced = true;
  return f;
}

const Block *ir_block_of_label(const Function *f, const Block *label) {
  for (const Block *block = f->blocks; block < f->blocks + f->block_count; block++)
    if ((f->is_spliced ? block->original : block) == label) return block;
  return NULL;
}
