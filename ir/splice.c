#include "ir/splice.h"

#include <string.h>

#include "ir/synthetic.h"
#include "support/vec.h"

/* An instruction of the result, whose register is not known yet. */
typedef struct {
  Inst inst;
  Operand *result;
} DraftInst;

typedef struct {
  VEC(DraftInst) insts;
  Block *block;
} DraftBlock;

/* The caller, or one copy of a callee. */
typedef struct {
  const Function *function;
  const Inst *call;       /* NULL for the caller */
  const Operand **values; /* by register */
  uint32_t *first, *last; /* by block: the drafts that it was split into */
  uint32_t after;         /* the draft that follows the call */
} Copy;

typedef struct {
  Arena *arena;
  const bool *chosen;
  const LifetimeMarkers *markers;
  DraftBlock *drafts;
  Block *blocks;
  VEC(DraftInst) allocas;
} Splicer;

/* Allocas move to the caller's entry. One that starts a lifetime each time is as fresh there as it was in the callee.
 */
static bool can_be_moved(const Inst *inst, const LifetimeMarkers *markers) {
  if (inst->opcode == INST_ALLOCA)
    return inst->parent->index == 0 && inst->operands[0]->kind == OPERAND_BITS &&
           (inst->flags & FLAG_HAS_LIFETIME ||
            (markers->start && markers->end && markers->start->operands[0]->type == inst->type &&
             markers->end->operands[0]->type == inst->type));
  const Function *callee = inst->call ? inst->call->function : NULL;
  bool knows_frame = callee && callee->intrinsic &&
                     (strstr(callee->intrinsic, "address") || strstr(callee->intrinsic, ".stack") ||
                      strstr(callee->intrinsic, ".va_") || strstr(callee->intrinsic, ".local") ||
                      strstr(callee->intrinsic, ".sponentry") || strstr(callee->intrinsic, ".experimental."));
  return !knows_frame && inst->opcode != INST_INDIRECTBR && !(inst->flags & FLAG_MUSTTAIL);
}

static bool has_label(const Inst *inst) {
  for (uint32_t i = 0; i < inst->operand_count; i++)
    if (inst->operands[i]->kind == OPERAND_LABEL) return true;
  return false;
}

/* `markers` is NULL for the caller. */
static bool all_insts(const Function *f, const LifetimeMarkers *markers) {
  for (const Block *block = f->blocks; block < f->blocks + f->block_count; block++)
    for (const Inst *inst = block->insts; inst < block->insts + block->inst_count; inst++)
      if (has_label(inst) || (markers && !can_be_moved(inst, markers))) return false;
  return true;
}

/* The attributes under which an instruction means something else. */
static bool mean_the_same(const FunctionAttrs *a, const FunctionAttrs *b) {
  uint32_t modes = FN_NULL_IS_VALID | FN_STRICTFP | FN_NO_BUILTINS;
  return !((a->flags ^ b->flags) & modes) && !a->not_builtin && !b->not_builtin && a->fast_math == b->fast_math &&
         !memcmp(&a->denormal, &b->denormal, sizeof a->denormal) &&
         !memcmp(&a->denormal_f32, &b->denormal_f32, sizeof a->denormal_f32);
}

bool ir_can_splice(const Function *caller, const Inst *call, const LifetimeMarkers *markers) {
  const Function *callee = call->opcode == INST_CALL ? call->call->function : NULL;
  if (!callee || !callee->blocks || callee->libcall || callee->variadic || call->call->bundle_count ||
      call->call->unmodelled || call->flags & FLAG_MUSTTAIL)
    return false;
  if (call->call->callee->global->sides[SIDE_SOURCE].definition < DEFINITION_EQUIVALENT) return false;
  if (call->call->convention != callee->convention ||
      (callee->personality && callee->personality != caller->personality))
    return false;
  for (uint32_t i = 0; i < callee->param_count; i++) {
    uint32_t declared = callee->params[i].attrs.flags, given = call->call->arg_attrs[i].flags;
    if ((declared | given) & (ATTR_BYVAL | ATTR_INALLOCA | ATTR_SWIFTERROR)) return false;
  }
  return mean_the_same(&caller->attrs, &callee->attrs) && all_insts(callee, markers) && all_insts(caller, NULL);
}

/* ---- Copying ---- */

static Operand *new_register(Splicer *s, const Type *type) {
  return arena_copy(s->arena, &(Operand){.kind = OPERAND_REGISTER, .type = type}, sizeof(Operand));
}

static void emit(Splicer *s, uint32_t draft, Inst inst, const Operand *result) {
  VEC_PUSH(s->arena, &s->drafts[draft].insts, (DraftInst){inst, (Operand *)result});
}

static const Operand *const *list_of(Splicer *s, const Operand *operand) {
  return arena_copy(s->arena, &operand, sizeof operand);
}

static void emit_jump(Splicer *s, uint32_t from, uint32_t to, Flags flags) {
  const Block *block = &s->blocks[to];
  emit(s, from,
       (Inst){.opcode = INST_BR,
              .flags = flags,
              .type = synthetic_void(),
              .block_count = 1,
              .blocks = arena_copy(s->arena, &block, sizeof block),
              .result = synthetic_no_attributes()},
       NULL);
}

/* What a parameter's or a result's attributes say of the value itself. */
static const Operand *emit_attributes(Splicer *s, uint32_t draft, const Operand *value, const ValueAttrs *attrs) {
  Inst copy;
  if (synthetic_attributes(s->arena, value->type, attrs, &copy)) {
    copy.operands = list_of(s, value);
    emit(s, draft, copy, value = new_register(s, value->type));
  }
  if (attrs->flags & ATTR_NOUNDEF) {
    Inst require = synthetic_requirement(REQUIRE_DEFINED);
    require.operands = list_of(s, value);
    emit(s, draft, require, NULL);
  }
  return value;
}

static const Operand *value_in(const Copy *copy, const Operand *operand) {
  return operand->kind == OPERAND_REGISTER ? copy->values[operand->reg] : operand;
}

static const Operand *const *values_in(Splicer *s, const Copy *copy, const Operand *const *operands, uint32_t count) {
  const Operand **values = ARENA_ARRAY(s->arena, const Operand *, count);
  for (uint32_t i = 0; i < count; i++)
    values[i] = value_in(copy, operands[i]);
  return values;
}

static const Call *copy_call(Splicer *s, const Copy *copy, const Inst *inst) {
  Call call = *inst->call;
  call.callee = value_in(copy, call.callee);
  Bundle *bundles = ARENA_ARRAY(s->arena, Bundle, call.bundle_count);
  for (uint32_t i = 0; i < call.bundle_count; i++) {
    bundles[i] = call.bundles[i];
    bundles[i].operands = values_in(s, copy, bundles[i].operands, bundles[i].count);
  }
  call.bundles = bundles;
  if (copy->call && inst->opcode == INST_CALL)
    call.attrs.flags |= (copy->call->call->attrs.flags | copy->function->attrs.flags) & FN_NOUNWIND;
  return arena_copy(s->arena, &call, sizeof call);
}

static Flags progress_of(const Copy *copy) {
  return copy->call && copy->function->attrs.flags & (FN_MUSTPROGRESS | FN_WILLRETURN) ? FLAG_LOOP_PROGRESS : 0;
}

/* A callee's scopes hold within one of its calls, and its `tail` speaks of its own allocas alone. */
static Inst copy_inst(Splicer *s, const Copy *copy, const Inst *inst) {
  Inst result = *inst;
  result.operands = values_in(s, copy, inst->operands, inst->operand_count);
  const Block **blocks = ARENA_ARRAY(s->arena, const Block *, inst->block_count);
  for (uint32_t i = 0; i < inst->block_count; i++)
    blocks[i] = &s->blocks[(inst->opcode == INST_PHI ? copy->last : copy->first)[inst->blocks[i]->index]];
  result.blocks = blocks;
  if (inst->call) result.call = copy_call(s, copy, inst);
  if (!copy->call) return result;
  result.scopes = result.noalias = (ScopeList){0};
  if (!(copy->call->flags & FLAG_TAIL)) result.flags &= ~(Flags)FLAG_TAIL;
  if (inst->opcode == INST_BR || inst->opcode == INST_SWITCH) result.flags |= progress_of(copy);
  return result;
}

static Copy copy_new(Splicer *s, const Function *f, const Inst *call) {
  Copy copy = {f,
               call,
               ARENA_ARRAY(s->arena, const Operand *, f->reg_count),
               ARENA_ARRAY(s->arena, uint32_t, f->block_count),
               ARENA_ARRAY(s->arena, uint32_t, f->block_count),
               0};
  for (const Block *block = f->blocks; block < f->blocks + f->block_count; block++)
    for (const Inst *inst = block->insts; inst < block->insts + block->inst_count; inst++)
      copy.values[inst->reg] = new_register(s, inst->type);
  return copy;
}

/* For those of the callee's allocas that have no markers of their own. */
static void emit_markers(Splicer *s, const Copy *copy, uint32_t draft, const Inst *model) {
  const Block *entry = copy->function->blocks;
  for (const Inst *inst = entry->insts; inst < entry->insts + entry->inst_count; inst++) {
    if (inst->opcode != INST_ALLOCA || inst->flags & FLAG_HAS_LIFETIME) continue;
    Call call = {.callee = model->call->callee,
                 .function = model->call->function,
                 .signature = model->call->signature,
                 .fixed_count = 1,
                 .arg_attrs = synthetic_no_attributes()};
    call.attrs = model->call->attrs;
    call.attrs.flags = call.attrs.excluded = call.attrs.hidden_excluded = 0;
    emit(s, draft,
         (Inst){.opcode = INST_CALL,
                .type = model->type,
                .operand_count = 1,
                .operands = list_of(s, copy->values[inst->reg]),
                .result = synthetic_no_attributes(),
                .call = arena_copy(s->arena, &call, sizeof call),
                .sync_scope = model->sync_scope},
         NULL);
  }
}

/* The callee's blocks follow draft `before`, and the draft after them begins with its result. Gives that draft. */
static uint32_t splice_call(Splicer *s, const Copy *caller, const Inst *call, uint32_t before) {
  const Function *f = call->call->function;
  Copy copy = copy_new(s, f, call);
  copy.after = before + 1 + f->block_count;
  for (uint32_t b = 0; b < f->block_count; b++)
    copy.first[b] = copy.last[b] = before + 1 + b;
  for (uint32_t i = 0; i < f->param_count; i++) {
    const Operand *argument =
        emit_attributes(s, before, value_in(caller, call->operands[i]), &call->call->arg_attrs[i]);
    copy.values[i] = emit_attributes(s, before, argument, &f->params[i].attrs);
  }
  emit_markers(s, &copy, before, s->markers->start);
  emit_jump(s, before, copy.first[0], 0);

  VEC(const Operand *) results = {0};
  VEC(const Block *) returns = {0};
  for (const Block *block = f->blocks; block < f->blocks + f->block_count; block++)
    for (const Inst *inst = block->insts; inst < block->insts + block->inst_count; inst++) {
      uint32_t draft = copy.first[block->index];
      if (inst->opcode == INST_ALLOCA) {
        VEC_PUSH(s->arena, &s->allocas, (DraftInst){*inst, (Operand *)copy.values[inst->reg]});
        VEC_LAST(&s->allocas).inst.flags |= FLAG_HAS_LIFETIME;
      } else if (inst->opcode != INST_RET) {
        emit(s, draft, copy_inst(s, &copy, inst), copy.values[inst->reg]);
      } else {
        if (inst->operand_count) VEC_PUSH(s->arena, &results, value_in(&copy, inst->operands[0]));
        VEC_PUSH(s->arena, &returns, &s->blocks[draft]);
        emit_markers(s, &copy, draft, s->markers->end);
        emit_jump(s, draft, copy.after, 0);
      }
    }
  if (call->type->kind == TYPE_VOID) return copy.after;

  Inst phi = {.opcode = INST_PHI,
              .type = call->type,
              .operand_count = results.count,
              .block_count = results.count,
              .operands = results.items,
              .blocks = returns.items,
              .result = synthetic_no_attributes()};
  const Operand *result = new_register(s, call->type);
  emit(s, copy.after, phi, result);
  result = emit_attributes(s, copy.after, emit_attributes(s, copy.after, result, &f->result_attrs), call->result);
  /* The call's uses may have been copied already, so its register goes to the last instruction that gives a value. */
  DraftInst *last = &VEC_LAST(&s->drafts[copy.after].insts);
  while (last->result != result)
    last--;
  for (DraftInst *user = last + 1; user <= &VEC_LAST(&s->drafts[copy.after].insts); user++)
    user->inst.operands = list_of(s, caller->values[call->reg]);
  last->result = (Operand *)caller->values[call->reg];
  return copy.after;
}

static uint32_t number_drafts(const Splicer *s, Copy *copy) {
  uint32_t count = 0;
  for (const Block *block = copy->function->blocks; block < copy->function->blocks + copy->function->block_count;
       block++) {
    copy->first[block->index] = count;
    for (const Inst *inst = block->insts; inst < block->insts + block->inst_count; inst++)
      if (s->chosen[inst->reg]) count += inst->call->function->block_count + 1;
    copy->last[block->index] = count++;
  }
  return count;
}

static void finish(Splicer *s, Function *f) {
  uint32_t reg = f->param_count;
  for (uint32_t b = 0; b < f->block_count; b++) {
    uint32_t moved = b ? 0 : s->allocas.count, count = moved + s->drafts[b].insts.count;
    Inst *insts = ARENA_ARRAY(s->arena, Inst, count);
    s->blocks[b] = (Block){.name = "", .index = b, .insts = insts, .inst_count = count};
    for (uint32_t i = 0; i < count; i++) {
      const DraftInst *draft = i < moved ? &s->allocas.items[i] : &s->drafts[b].insts.items[i - moved];
      insts[i] = draft->inst;
      insts[i].parent = &s->blocks[b];
      insts[i].reg = reg++;
      if (draft->result) draft->result->reg = insts[i].reg;
    }
  }
  f->reg_count = reg;
}

const Function *ir_splice(Arena *arena, const Function *caller, const bool *chosen, const LifetimeMarkers *markers) {
  Splicer s = {.arena = arena, .chosen = chosen, .markers = markers};
  Copy copy = copy_new(&s, caller, NULL);
  Function *f = arena_copy(arena, caller, sizeof *caller);
  for (uint32_t i = 0; i < f->param_count; i++)
    copy.values[i] =
        arena_copy(arena, &(Operand){.kind = OPERAND_REGISTER, .type = f->params[i].type, .reg = i}, sizeof(Operand));
  f->block_count = number_drafts(&s, &copy);
  f->blocks = s.blocks = ARENA_ARRAY(arena, Block, f->block_count);
  s.drafts = ARENA_ARRAY(arena, DraftBlock, f->block_count);
  for (const Block *block = caller->blocks; block < caller->blocks + caller->block_count; block++) {
    uint32_t draft = copy.first[block->index];
    for (const Inst *inst = block->insts; inst < block->insts + block->inst_count; inst++) {
      if (!chosen[inst->reg]) {
        emit(&s, draft, copy_inst(&s, &copy, inst), copy.values[inst->reg]);
        continue;
      }
      draft = splice_call(&s, &copy, inst, draft);
      /* LangRef, 'mustprogress': it does not apply to callees. */
      if (!(inst->call->function->attrs.flags & (FN_MUSTPROGRESS | FN_WILLRETURN)))
        f->attrs.flags &= ~(uint32_t)FN_MUSTPROGRESS;
    }
  }
  finish(&s, f);
  for (const Block *block = caller->blocks; block < caller->blocks + caller->block_count; block++)
    s.blocks[copy.first[block->index]].original = caller->is_spliced ? block->original : block;
  f->is_spliced = true;
  return f;
}

const Block *ir_block_of_label(const Function *f, const Block *label) {
  for (const Block *block = f->blocks; block < f->blocks + f->block_count; block++)
    if ((f->is_spliced ? block->original : block) == label) return block;
  return NULL;
}
