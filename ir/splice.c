#include "ir/splice.h"

#include <string.h>

#include "ir/deallocation.h"
#include "ir/draft.h"
#include "ir/each.h"
#include "ir/inlined_scopes.h"
#include "ir/invokes.h"
#include "ir/synthetic.h"
#include "support/util.h"
#include "support/vec.h"

/* The operands of a phi. */
typedef struct {
  VEC(const Operand *) values;
  VEC(const Block *) blocks;
} Incoming;

/* One copy of a callee. */
typedef struct {
  BodyCopy body;
  const Inst *call;
  uint32_t after;        /* the draft that follows the call */
  uint32_t pad, unwound; /* at an invoke: the drafts where the callee's calls land, and where all its exceptions meet */
  Incoming results, exceptions;
  const ScopeLists *lists;             /* by register; or NULL for none */
  const bool *may_follow_deallocation; /* by register */
  VEC(const Inst *) sized;             /* the body's calls that have gained a `dereferenceable` */
} Copy;

typedef struct {
  Arena *arena;
  const bool *chosen;
  const SpliceModels *models;
  FunctionDraft out;
  uint32_t last_scope;
  bool *is_split_pad; /* by the caller's block: a spliced invoke unwinds to it */
} Splicer;

static bool returns_twice(const Inst *inst) {
  const Call *call = inst->call;
  return call && (call->attrs.flags | (call->function ? call->function->attrs.flags : 0)) & FN_RETURNS_TWICE;
}

/* Allocas move to the caller's entry. One that starts a lifetime each time is as fresh there as it was in the callee.
 */
static bool can_be_moved(const Inst *inst, const SpliceModels *models) {
  if (inst->opcode == INST_ALLOCA)
    return inst->parent->index == 0 && inst->operands[0]->kind == OPERAND_BITS &&
           (inst->flags & FLAG_HAS_LIFETIME ||
            (models->start && models->end && models->start->operands[0]->type == inst->type &&
             models->end->operands[0]->type == inst->type));
  const Function *callee = inst->call ? inst->call->function : NULL;
  bool knows_frame = callee && callee->intrinsic && !ir_declares_scope(inst) &&
                     (strstr(callee->intrinsic, "address") || strstr(callee->intrinsic, ".stack") ||
                      strstr(callee->intrinsic, ".va_") || strstr(callee->intrinsic, ".local") ||
                      strstr(callee->intrinsic, ".sponentry") || strstr(callee->intrinsic, ".experimental."));
  knows_frame |= returns_twice(inst);
  return !knows_frame && inst->opcode != INST_INDIRECTBR && !(inst->flags & FLAG_MUSTTAIL);
}

static bool can_all_be_moved(const Function *f, const SpliceModels *models) {
  for (const Block *block = f->blocks; block < f->blocks + f->block_count; block++)
    for (const Inst *inst = block->insts; inst < block->insts + block->inst_count; inst++)
      if (!can_be_moved(inst, models)) return false;
  return true;
}

static bool can_be_copied(const Inst *call, uint32_t index, const SpliceModels *models) {
  const ValueAttrs *declared = &call->call->function->params[index].attrs, *given = &call->call->arg_attrs[index];
  const Type *type = call->operands[index]->type;
  if (!(declared->flags & given->flags & ATTR_BYVAL) || declared->pointee_size != given->pointee_size) return false;
  if (!given->pointee_size || given->pointee_size > INT32_MAX || !models->copy || !models->start || !models->end)
    return false;
  return models->copy->operands[0]->type == type && models->copy->operands[1]->type == type &&
         models->copy->operands[2]->type->bits == 64 && models->start->operands[0]->type == type &&
         models->end->operands[0]->type == type;
}

/* The verifier gives the landing pads and the `resume`s of one function one type. */
static const Type *exception_type(const Function *f) {
  for (const Block *block = f->blocks; block < f->blocks + f->block_count; block++)
    for (const Inst *inst = block->insts; inst < block->insts + block->inst_count; inst++) {
      if (inst->opcode == INST_LANDINGPAD) return inst->type;
      if (inst->opcode == INST_RESUME) return inst->operands[0]->type;
    }
  return NULL;
}

/* The attributes under which an instruction means something else. */
static bool mean_the_same(const FunctionAttrs *a, const FunctionAttrs *b) {
  uint32_t modes = FN_NULL_IS_VALID | FN_STRICTFP | FN_NO_BUILTINS;
  return !((a->flags ^ b->flags) & modes) && !a->not_builtin && !b->not_builtin && a->fast_math == b->fast_math &&
         !memcmp(&a->denormal, &b->denormal, sizeof a->denormal) &&
         !memcmp(&a->denormal_f32, &b->denormal_f32, sizeof a->denormal_f32);
}

static bool is_model_of(const Inst *model, const char *intrinsic) {
  const Function *callee = model && model->call ? model->call->function : NULL;
  return !model || (callee && callee->intrinsic && !strcmp(callee->intrinsic, intrinsic));
}

static bool are_what_they_say(const SpliceModels *models) {
  return is_model_of(models->start, "llvm.lifetime.start") && is_model_of(models->end, "llvm.lifetime.end") &&
         is_model_of(models->copy, "llvm.memcpy") && (!models->declaration || ir_declares_scope(models->declaration));
}

bool ir_can_splice(const Function *caller, const Inst *call, const SpliceModels *models) {
  const Function *callee = call->opcode == INST_CALL || call->opcode == INST_INVOKE ? call->call->function : NULL;
  if (!callee || !callee->blocks || callee->variadic || call->call->bundle_count || call->call->unmodelled ||
      call->flags & FLAG_MUSTTAIL || returns_twice(call))
    return false;
  if (map_get(models->kept_callees, (uintptr_t)callee) || !are_what_they_say(models)) return false;
  /* The C library's headers have bodies for some of its functions, such as `putchar`. */
  Definition definition = call->call->callee->global->sides[SIDE_SOURCE].definition;
  if (definition < DEFINITION_EQUIVALENT || (callee->libcall && definition != DEFINITION_EQUIVALENT)) return false;
  if (call->call->convention != callee->convention ||
      (callee->personality && caller->personality && callee->personality != caller->personality))
    return false;
  if (call->opcode == INST_INVOKE && ir_handles_traps(caller->personality)) return false;
  if (call->opcode == INST_INVOKE && exception_type(callee) && exception_type(callee) != exception_type(caller))
    return false;
  for (uint32_t i = 0; i < callee->param_count; i++) {
    uint32_t declared = callee->params[i].attrs.flags, given = call->call->arg_attrs[i].flags;
    if ((declared | given) & (ATTR_INALLOCA | ATTR_SWIFTERROR)) return false;
    if ((declared | given) & ATTR_BYVAL && !can_be_copied(call, i, models)) return false;
  }
  return mean_the_same(&caller->attrs, &callee->attrs) && can_all_be_moved(callee, models) && draft_can_copy(callee) &&
         draft_can_copy(caller);
}

/* ---- Copying ---- */

static const Operand *const *list_of(Splicer *s, const Operand *operand) {
  return arena_copy(s->arena, &operand, sizeof operand);
}

static void add_incoming(Splicer *s, Incoming *incoming, const Operand *value, uint32_t from) {
  VEC_PUSH(s->arena, &incoming->values, value);
  VEC_PUSH(s->arena, &incoming->blocks, &s->out.blocks[from]);
}

static void emit_phi(Splicer *s, uint32_t draft, const Incoming *incoming, Flags flags, const Operand *result) {
  draft_emit(&s->out, draft,
             (Inst){.opcode = INST_PHI,
                    .flags = flags,
                    .type = result->type,
                    .operand_count = incoming->values.count,
                    .block_count = incoming->blocks.count,
                    .operands = incoming->values.items,
                    .blocks = incoming->blocks.items,
                    .result = synthetic_no_attributes()},
             result);
}

/* What a parameter's or a result's attributes say of the value itself. */
static const Operand *emit_attributes(Splicer *s, uint32_t draft, const Operand *value, const ValueAttrs *attrs) {
  Inst copy;
  if (synthetic_attributes(s->arena, value->type, attrs, &copy)) {
    copy.operands = list_of(s, value);
    draft_emit(&s->out, draft, copy, value = draft_register(s->arena, value->type));
  }
  if (attrs->flags & ATTR_NOUNDEF) {
    Inst require = synthetic_requirement(REQUIRE_DEFINED);
    require.operands = list_of(s, value);
    draft_emit(&s->out, draft, require, NULL);
  }
  return value;
}

static Flags progress_of(const Copy *copy) {
  return copy->body.function->attrs.flags & (FN_MUSTPROGRESS | FN_WILLRETURN) ? FLAG_LOOP_PROGRESS : 0;
}

/* A `dereferenceable` parameter stays so until the body deallocates something. The inliner says that at each call
 * to which the body passes the parameter. */
static const ValueAttrs *with_known_sizes(Splicer *s, Copy *copy, const Inst *inst) {
  ValueAttrs *all = arena_copy(s->arena, inst->call->arg_attrs, inst->operand_count * sizeof *all);
  for (uint32_t i = 0; i < inst->operand_count; i++) {
    const Operand *argument = inst->operands[i];
    if (argument->kind != OPERAND_REGISTER || argument->reg >= copy->body.function->param_count) continue;
    const ValueAttrs *given = &copy->call->call->arg_attrs[argument->reg];
    if ((given->flags | all[i].flags) & ATTR_BYVAL) continue;
    if (given->dereferenceable > all[i].dereferenceable ||
        given->dereferenceable_or_null > all[i].dereferenceable_or_null)
      VEC_PUSH(s->arena, &copy->sized, inst);
    all[i].dereferenceable = max_u64(all[i].dereferenceable, given->dereferenceable);
    all[i].dereferenceable_or_null = max_u64(all[i].dereferenceable_or_null, given->dereferenceable_or_null);
  }
  return all;
}

/* Those sizes rest on the calls before them being unknown. So one whose body may deallocate must stay a call. */
static void keep_earlier_callees(Splicer *s, const Copy *copy) {
  const Function *f = copy->body.function;
  EACH_INST (inst, f) {
    const Function *callee = inst->call ? inst->call->function : NULL;
    if (!copy->sized.count || !callee || !callee->blocks) continue;
    const bool *follows = ir_may_follow_call(s->arena, f, inst);
    bool is_earlier = false;
    VEC_EACH (call, &copy->sized)
      is_earlier |= follows[(*call)->reg];
    if (is_earlier && ir_may_deallocate_within(s->arena, s->models->pair, callee))
      map_put(s->arena, s->models->kept_callees, (uintptr_t)callee, 1);
  }
}

/* A callee's `tail` speaks of its own allocas alone. */
static Inst copy_inst(Splicer *s, Copy *copy, const Inst *inst) {
  Inst result = draft_copy_inst(&s->out, &copy->body, inst);
  if (inst->call) {
    Call *call = arena_copy(s->arena, result.call, sizeof *call);
    if (!copy->may_follow_deallocation[inst->reg]) call->arg_attrs = with_known_sizes(s, copy, inst);
    if (inst->opcode == INST_CALL)
      call->attrs.flags |= (copy->call->call->attrs.flags | copy->body.function->attrs.flags) & FN_NOUNWIND;
    result.call = call;
  }
  result.scopes = copy->lists ? copy->lists[inst->reg].scopes : (ScopeList){0};
  result.noalias = copy->lists ? copy->lists[inst->reg].noalias : (ScopeList){0};
  if (!(copy->call->flags & FLAG_TAIL)) result.flags &= ~(Flags)FLAG_TAIL;
  if (inst->opcode == INST_BR || inst->opcode == INST_SWITCH) result.flags |= progress_of(copy);
  return result;
}

/* A call of the model's intrinsic, with no promises of its own. */
static Inst call_like(Splicer *s, const Inst *model, const Operand *argument) {
  Call call = {.callee = model->call->callee,
               .function = model->call->function,
               .signature = model->call->signature,
               .fixed_count = 1,
               .arg_attrs = synthetic_no_attributes()};
  call.attrs = model->call->attrs;
  call.attrs.flags = call.attrs.excluded = call.attrs.hidden_excluded = 0;
  return (Inst){.opcode = INST_CALL,
                .type = model->type,
                .operand_count = 1,
                .operands = list_of(s, argument),
                .result = synthetic_no_attributes(),
                .call = arena_copy(s->arena, &call, sizeof call),
                .sync_scope = model->sync_scope};
}

/* For those of the callee's allocas that have no markers of their own. */
static void emit_markers(Splicer *s, const Copy *copy, uint32_t draft, const Inst *model) {
  const Block *entry = copy->body.function->blocks;
  for (const Inst *inst = entry->insts; inst < entry->insts + entry->inst_count; inst++)
    if (inst->opcode == INST_ALLOCA && !(inst->flags & FLAG_HAS_LIFETIME))
      draft_emit(&s->out, draft, call_like(s, model, copy->body.values[inst->reg]), NULL);
}

static const Operand *number(Splicer *s, const Type *type, uint64_t value) {
  Operand operand = {.kind = OPERAND_BITS, .type = type, .words = arena_copy(s->arena, &value, sizeof value)};
  return arena_copy(s->arena, &operand, sizeof operand);
}

/* LangRef, 'byval': the callee gets a copy, and `align` speaks both of that and of the argument. Gives the copy. */
static const Operand *emit_byval_copy(Splicer *s, const Inst *call, uint32_t index, const Operand *argument,
                                      uint32_t draft) {
  const ValueAttrs *declared = &call->call->function->params[index].attrs, *given = &call->call->arg_attrs[index];
  const Inst *model = s->models->copy;
  Type bytes = {
      .kind = TYPE_OPAQUE, .text = "byval", .store_size = given->pointee_size, .alloc_size = given->pointee_size};
  Inst alloca = {.opcode = INST_ALLOCA,
                 .flags = FLAG_HAS_LIFETIME,
                 .type = argument->type,
                 .operand_count = 1,
                 .operands = list_of(s, number(s, model->operands[2]->type, 1)),
                 .allocated = arena_copy(s->arena, &bytes, sizeof bytes),
                 .align =
                     max_u64(declared->align ? declared->align : declared->pointee_align, max_u64(given->align, 1)),
                 .result = synthetic_no_attributes(),
                 .sync_scope = model->sync_scope};
  Operand *slot = draft_register(s->arena, argument->type);
  VEC_PUSH(s->arena, &s->out.allocas, (DraftInst){alloca, slot});
  draft_emit(&s->out, draft, call_like(s, s->models->start, slot), NULL);

  const Operand *operands[] = {slot, argument, number(s, model->operands[2]->type, given->pointee_size),
                               number(s, model->operands[3]->type, 0)};
  ValueAttrs attrs[COUNT_OF(operands)] = {{.align = alloca.align}, {.align = given->align}};
  Inst copy = call_like(s, model, NULL);
  Call site = *copy.call;
  site.fixed_count = copy.operand_count = COUNT_OF(operands);
  site.arg_attrs = arena_copy(s->arena, attrs, sizeof attrs);
  copy.operands = arena_copy(s->arena, operands, sizeof operands);
  copy.call = arena_copy(s->arena, &site, sizeof site);
  draft_emit(&s->out, draft, copy, NULL);
  return slot;
}

static void end_byval_copies(Splicer *s, const Copy *copy, uint32_t draft) {
  for (uint32_t i = 0; i < copy->body.function->param_count; i++)
    if (copy->body.function->params[i].attrs.flags & ATTR_BYVAL)
      draft_emit(&s->out, draft, call_like(s, s->models->end, copy->body.values[i]), NULL);
}

static void declare_scopes(Splicer *s, Copy *copy, uint32_t draft) {
  const Inst *model = s->models->declaration;
  if (!model) return;
  InlinedScopes scopes = inlined_scopes(s->arena, copy->call, &s->last_scope);
  copy->lists = scopes.lists;
  for (uint32_t i = 0; i < scopes.declared.count; i++) {
    Inst declaration = call_like(s, model, model->operands[0]);
    declaration.scopes = (ScopeList){&scopes.declared.items[i], 1};
    draft_emit(&s->out, draft, declaration, NULL);
  }
}

/* ---- Exceptions ----
 * "Exception Handling in LLVM", "Restrictions". At an invoke, the callee's calls unwind to the invoke's landing pad,
 * its own pads get that pad's clauses too, and its `resume` goes on behind that pad's landingpad instruction. */

static bool becomes_invoke(const Inst *call, const Inst *inst) {
  if (call->opcode != INST_INVOKE || inst->opcode != INST_CALL) return false;
  uint32_t flags = inst->call->attrs.flags | (inst->call->function ? inst->call->function->attrs.flags : 0);
  return !((flags | call->call->attrs.flags | call->call->function->attrs.flags) & FN_NOUNWIND);
}

static void make_invoke(Splicer *s, Inst *call, uint32_t normal, uint32_t pad) {
  const Block *blocks[] = {&s->out.blocks[normal], &s->out.blocks[pad]};
  call->opcode = INST_INVOKE;
  call->flags &= ~(Flags)FLAG_TAIL;
  call->block_count = 2;
  call->blocks = arena_copy(s->arena, blocks, sizeof blocks);
}

static void append_clauses(Splicer *s, Inst *inner, const Inst *outer) {
  const Operand **clauses = ARENA_ARRAY(s->arena, const Operand *, inner->operand_count + outer->operand_count);
  for (uint32_t i = 0; i < inner->operand_count + outer->operand_count; i++)
    clauses[i] = i < inner->operand_count ? inner->operands[i] : outer->operands[i - inner->operand_count];
  inner->operands = clauses;
  inner->operand_count += outer->operand_count;
  inner->flags |= outer->flags & FLAG_CLEANUP;
}

/* Each spliced invoke gets a landingpad of its own, and a draft whose first instruction gives the exception. */
static void emit_unwinding(Splicer *s, const BodyCopy *caller, Copy *copy) {
  const Block *pad = copy->call->blocks[1];
  const Inst *landingpad = ir_landingpad_of(pad);
  const Operand *landed = draft_register(s->arena, landingpad->type);
  draft_emit(&s->out, copy->pad, *landingpad, landed);
  draft_jump(&s->out, copy->pad, copy->unwound, 0);
  add_incoming(s, &copy->exceptions, landed, copy->pad);
  emit_phi(s, copy->unwound, &copy->exceptions, 0, draft_register(s->arena, landingpad->type));
  draft_jump(&s->out, copy->unwound, caller->first[pad->index] + 1, 0);
}

static bool is_spliced_invoke(const Splicer *s, const Inst *inst) {
  return inst->opcode == INST_INVOKE && s->chosen[inst->reg];
}

static const Operand *incoming_value(const Inst *phi, const Block *from) {
  uint32_t i = 0;
  while (phi->blocks[i] != from)
    i++;
  return phi->operands[i];
}

/* The first draft has the pad's phis and its landingpad, for the invokes that stay. The second begins with a phi for
 * each of those, which also takes the exceptions of the spliced ones. Their drafts have to be complete. */
static void emit_split_pad(Splicer *s, const BodyCopy *caller, const Block *pad) {
  const Function *f = caller->function;
  uint32_t head = caller->first[pad->index];
  DraftBlock rest = s->out.drafts[head + 1];
  s->out.drafts[head + 1] = (DraftBlock){0};
  for (const Inst *inst = pad->insts, *landingpad = ir_landingpad_of(pad); inst <= landingpad; inst++) {
    const Operand *landed = draft_register(s->arena, inst->type);
    Incoming staying = {0}, all = {0};
    add_incoming(s, &all, landed, head);
    for (const Block *from = f->blocks; from < f->blocks + f->block_count; from++) {
      const Inst *invoke = ir_terminator(from);
      if (invoke->opcode != INST_INVOKE || invoke->blocks[1] != pad) continue;
      const Operand *value = inst == landingpad ? NULL : draft_value(caller, incoming_value(inst, from));
      uint32_t last = caller->last[from->index], unwound = last - 1;
      if (is_spliced_invoke(s, invoke))
        add_incoming(s, &all, value ? value : s->out.drafts[unwound].insts.items[0].result, unwound);
      else
        add_incoming(s, &staying, value, last);
    }
    if (inst == landingpad)
      draft_emit(&s->out, head, *inst, landed);
    else
      emit_phi(s, head, &staying, inst->flags, landed);
    emit_phi(s, head + 1, &all, 0, caller->values[inst->reg]);
  }
  draft_jump(&s->out, head, head + 1, 0);
  VEC_EACH (draft, &rest.insts)
    VEC_PUSH(s->arena, &s->out.drafts[head + 1].insts, *draft);
}

/* ---- One call ---- */

/* The callee's drafts follow `before`. At an invoke, `pad` and `unwound` are next. `after` is the last. */
static void number_callee(Copy *copy, uint32_t before) {
  const Function *f = copy->body.function;
  uint32_t next = before + 1;
  for (const Block *block = f->blocks; block < f->blocks + f->block_count; block++) {
    if (copy->body.first) copy->body.first[block->index] = next;
    for (const Inst *inst = block->insts; inst < block->insts + block->inst_count; inst++)
      next += becomes_invoke(copy->call, inst);
    if (copy->body.last) copy->body.last[block->index] = next;
    next++;
  }
  if (copy->call->opcode == INST_INVOKE) {
    copy->pad = next++;
    copy->unwound = next++;
  }
  copy->after = next;
}

/* Gives the draft that the next instruction goes into. */
static uint32_t splice_inst(Splicer *s, Copy *copy, const Inst *inst, uint32_t draft) {
  bool is_invoked = copy->call->opcode == INST_INVOKE;
  if (inst->opcode == INST_ALLOCA) {
    VEC_PUSH(s->arena, &s->out.allocas, (DraftInst){*inst, (Operand *)copy->body.values[inst->reg]});
    VEC_LAST(&s->out.allocas).inst.flags |= FLAG_HAS_LIFETIME;
  } else if (inst->opcode == INST_RET) {
    if (inst->operand_count) add_incoming(s, &copy->results, draft_value(&copy->body, inst->operands[0]), draft);
    end_byval_copies(s, copy, draft);
    emit_markers(s, copy, draft, s->models->end);
    draft_jump(&s->out, draft, copy->after, 0);
  } else if (inst->opcode == INST_RESUME && is_invoked) {
    add_incoming(s, &copy->exceptions, draft_value(&copy->body, inst->operands[0]), draft);
    draft_jump(&s->out, draft, copy->unwound, 0);
  } else {
    Inst result = copy_inst(s, copy, inst);
    if (inst->opcode == INST_LANDINGPAD && is_invoked)
      append_clauses(s, &result, ir_landingpad_of(copy->call->blocks[1]));
    if (becomes_invoke(copy->call, inst)) make_invoke(s, &result, draft + 1, copy->pad);
    draft_emit(&s->out, draft, result, copy->body.values[inst->reg]);
  }
  return draft + becomes_invoke(copy->call, inst);
}

/* The callee's blocks follow draft `before`, and the draft after them begins with its result. Gives that draft. */
static uint32_t splice_call(Splicer *s, const BodyCopy *caller, const Inst *call, uint32_t before) {
  const Function *f = call->call->function;
  Copy copy = {.body = draft_copy_of_body(s->arena, f), .call = call};
  copy.may_follow_deallocation = ir_may_follow_deallocation(s->arena, s->models->pair, f);
  number_callee(&copy, before);
  for (uint32_t i = 0; i < f->param_count; i++) {
    if (f->params[i].attrs.flags & ATTR_BYVAL) {
      copy.body.values[i] = emit_byval_copy(s, call, i, draft_value(caller, call->operands[i]), before);
      continue;
    }
    const Operand *argument =
        emit_attributes(s, before, draft_value(caller, call->operands[i]), &call->call->arg_attrs[i]);
    copy.body.values[i] = emit_attributes(s, before, argument, &f->params[i].attrs);
  }
  declare_scopes(s, &copy, before);
  emit_markers(s, &copy, before, s->models->start);
  draft_jump(&s->out, before, copy.body.first[0], 0);
  for (const Block *block = f->blocks; block < f->blocks + f->block_count; block++) {
    uint32_t draft = copy.body.first[block->index];
    for (const Inst *inst = block->insts; inst < block->insts + block->inst_count; inst++)
      draft = splice_inst(s, &copy, inst, draft);
  }
  keep_earlier_callees(s, &copy);
  if (call->opcode == INST_INVOKE) emit_unwinding(s, caller, &copy);
  if (call->type->kind == TYPE_VOID) return copy.after;

  const Operand *result = draft_register(s->arena, call->type);
  emit_phi(s, copy.after, &copy.results, 0, result);
  result = emit_attributes(s, copy.after, emit_attributes(s, copy.after, result, &f->result_attrs), call->result);
  /* The call's uses may have been copied already, so its register goes to the last instruction that gives a value. */
  DraftInst *last = &VEC_LAST(&s->out.drafts[copy.after].insts);
  while (last->result != result)
    last--;
  for (DraftInst *user = last + 1; user <= &VEC_LAST(&s->out.drafts[copy.after].insts); user++)
    user->inst.operands = list_of(s, caller->values[call->reg]);
  last->result = (Operand *)caller->values[call->reg];
  return copy.after;
}

/* ---- The caller ---- */

static uint32_t number_drafts(const Splicer *s, BodyCopy *copy) {
  uint32_t count = 0;
  for (const Block *block = copy->function->blocks; block < copy->function->blocks + copy->function->block_count;
       block++) {
    copy->first[block->index] = count;
    count += s->is_split_pad[block->index];
    for (const Inst *inst = block->insts; inst < block->insts + block->inst_count; inst++) {
      if (!s->chosen[inst->reg]) continue;
      Copy callee = {.body.function = inst->call->function, .call = inst};
      number_callee(&callee, count);
      count = callee.after;
    }
    copy->last[block->index] = count++;
  }
  return count;
}

const Function *ir_splice(Arena *arena, const Function *caller, const bool *chosen, const SpliceModels *models) {
  Splicer s = {.arena = arena, .chosen = chosen, .models = models, .last_scope = inlined_scopes_last_number(caller)};
  s.is_split_pad = ARENA_ARRAY(arena, bool, caller->block_count);
  for (const Block *block = caller->blocks; block < caller->blocks + caller->block_count; block++)
    if (is_spliced_invoke(&s, ir_terminator(block))) s.is_split_pad[ir_terminator(block)->blocks[1]->index] = true;
  BodyCopy copy = draft_copy_of_root(arena, caller);
  s.out = draft_new(arena, caller, number_drafts(&s, &copy));
  Function *f = s.out.function;
  for (const Block *block = caller->blocks; block < caller->blocks + caller->block_count; block++) {
    bool is_split = s.is_split_pad[block->index];
    uint32_t draft = copy.first[block->index] + is_split;
    for (const Inst *inst = is_split ? ir_landingpad_of(block) + 1 : block->insts; inst <= ir_terminator(block);
         inst++) {
      if (!chosen[inst->reg]) {
        draft_emit(&s.out, draft, draft_copy_inst(&s.out, &copy, inst), copy.values[inst->reg]);
        continue;
      }
      draft = splice_call(&s, &copy, inst, draft);
      if (inst->opcode == INST_INVOKE) draft_jump(&s.out, draft, copy.first[inst->blocks[0]->index], 0);
      if (!f->personality) f->personality = inst->call->function->personality;
      if (inst->call->function->personality && inst->call->function->personality != f->personality) return NULL;
      /* LangRef, 'mustprogress': it does not apply to callees. */
      if (!(inst->call->function->attrs.flags & (FN_MUSTPROGRESS | FN_WILLRETURN)))
        f->attrs.flags &= ~(uint32_t)FN_MUSTPROGRESS;
    }
  }
  for (const Block *block = caller->blocks; block < caller->blocks + caller->block_count; block++)
    if (s.is_split_pad[block->index]) emit_split_pad(&s, &copy, block);
  return draft_finish(&s.out, &copy);
}
