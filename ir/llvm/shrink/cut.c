/* The cuts that edit instructions, blocks and parameters. */
#include <string.h>

#include "ir/llvm/shrink/draft.h"

static bool is_plain_value(LLVMValueRef inst) {
  LLVMTypeKind kind = LLVMGetTypeKind(LLVMTypeOf(inst));
  return !LLVMIsATerminatorInst(inst) && !LLVMIsALandingPadInst(inst) && kind != LLVMVoidTypeKind &&
         kind != LLVMTokenTypeKind && kind != LLVMTargetExtTypeKind && kind != LLVMX86_AMXTypeKind;
}

/* A load's second operand is taken to be what was last stored there in its block. */
static LLVMValueRef operand_of(LLVMValueRef inst, unsigned index) {
  if (!LLVMIsALoadInst(inst) || index != 1)
    return index < (unsigned)LLVMGetNumOperands(inst) ? LLVMGetOperand(inst, index) : NULL;
  for (LLVMValueRef store = inst; (store = LLVMGetPreviousInstruction(store));)
    if (LLVMIsAStoreInst(store) && LLVMGetOperand(store, 1) == LLVMGetOperand(inst, 0)) return LLVMGetOperand(store, 0);
  return NULL;
}

/* What takes an instruction's place, or NULL. */
static LLVMValueRef substitute(LLVMValueRef inst, Reduction cut) {
  LLVMTypeRef type = LLVMTypeOf(inst);
  if (!is_plain_value(inst) || !LLVMGetFirstUse(inst)) return NULL;
  if (cut.kind == CUT_CONSTANT && !cut.variant) return LLVMConstNull(type);
  if (cut.kind == CUT_CONSTANT) return LLVMGetTypeKind(type) == LLVMIntegerTypeKind ? LLVMConstAllOnes(type) : NULL;
  LLVMValueRef operand = operand_of(inst, cut.variant);
  return operand && operand != inst && LLVMTypeOf(operand) == type && !LLVMIsAFunction(operand) ? operand : NULL;
}

static bool is_returned(LLVMValueRef inst) {
  for (LLVMUseRef use = LLVMGetFirstUse(inst); use; use = LLVMGetNextUse(use))
    if (LLVMIsAReturnInst(LLVMGetUser(use))) return true;
  return false;
}

static bool applies(const DraftModule *draft, LLVMValueRef value, Reduction cut) {
  bool may_retype =
      cut.mode != CUT_WITHIN && !LLVMGetFirstUse(draft->function) &&
      (!LLVMIsAInstruction(value) || LLVMGetBasicBlockParent(LLVMGetInstructionParent(value)) == draft->function);
  switch (cut.kind) {
  case CUT_CALLEE: return value && value != draft->function && !LLVMIsDeclaration(value);
  case CUT_PARAMETER: return may_retype && !LLVMGetFirstUse(value);
  case CUT_BRANCH: return (LLVMIsABranchInst(value) || LLVMIsASwitchInst(value)) && LLVMGetNumSuccessors(value) > 1;
  case CUT_TIDY: return value == draft->function;
  case CUT_CONTEXT:
  case CUT_INSTRUCTION:
    return LLVMGetFirstUse(value) ? may_retype && is_plain_value(value) : !LLVMIsATerminatorInst(value);
  case CUT_RETURN: return may_retype && is_plain_value(value) && LLVMGetFirstUse(value) && !is_returned(value);
  default: return substitute(value, cut);
  }
}

static Places candidates(Arena *arena, const DraftModule *drafts, Reduction cut) {
  const DraftModule *last = &drafts[cut_sides(cut) - 1];
  Places places = {0};
  if (cut.kind == CUT_PARAMETER) {
    for (unsigned i = 0; i < LLVMCountParams(drafts->function) && i < LLVMCountParams(last->function); i++)
      VEC_PUSH(arena, &places,
               (MatchedInsts){{LLVMGetParam(drafts->function, i), LLVMGetParam(last->function, i)}, .alike = true});
    return places;
  }
  if (cut.mode == CUT_JOINTLY && cut.kind != CUT_CALLEE) return match_instructions(arena, drafts);
  for (LLVMValueRef f = LLVMGetFirstFunction(drafts->module); f; f = LLVMGetNextFunction(f)) {
    size_t length;
    if (cut.kind == CUT_CALLEE || cut.kind == CUT_TIDY)
      VEC_PUSH(arena, &places,
               (MatchedInsts){{f, LLVMGetNamedFunction(last->module, LLVMGetValueName2(f, &length))}, .alike = true});
    else if (cut.mode == CUT_FREELY || f == drafts->function)
      EACH_INSTRUCTION (inst, f)
        VEC_PUSH(arena, &places, (MatchedInsts){{inst}, .alike = true});
  }
  return places;
}

static bool removes_instructions(CutKind kind) { return kind == CUT_INSTRUCTION || kind == CUT_CONTEXT; }

static Places find_places(Arena *arena, const DraftModule *drafts, Reduction cut) {
  Places all = candidates(arena, drafts, cut), places = {0};
  VEC_EACH (place, &all) {
    LLVMUseRef use = LLVMGetFirstUse(place->values[0]);
    bool plain = place->alike && !place->justifies;
    bool wanted = cut.kind == CUT_CONTEXT ? !plain && use : plain || (cut.kind == CUT_RETURN && !place->justifies);
    for (uint32_t side = 0; side < cut_sides(cut); side++)
      wanted = wanted && applies(&drafts[side], place->values[side], cut) &&
               (!removes_instructions(cut.kind) || !LLVMGetFirstUse(place->values[side]) == !use);
    if (wanted) VEC_PUSH(arena, &places, *place);
  }
  return places;
}

static Values parameters_but(DraftModule *draft, Values dropped) {
  Values kept = {0};
  uint32_t next = 0;
  for (LLVMValueRef parameter = LLVMGetFirstParam(draft->function); parameter;
       parameter = LLVMGetNextParam(parameter)) {
    if (next < dropped.count && dropped.items[next] == parameter)
      next++;
    else
      VEC_PUSH(draft->arena, &kept, parameter);
  }
  return kept;
}

static LLVMTypeRef result_type(const DraftModule *draft) {
  return LLVMGetReturnType(LLVMGlobalGetValueType(draft->function));
}

static void remove_instructions(DraftModule *draft, Values chosen) {
  Values parameters = parameters_but(draft, (Values){0}), unused = {0};
  VEC_EACH (inst, &chosen)
    VEC_PUSH(draft->arena, LLVMGetFirstUse(*inst) ? &parameters : &unused, *inst);
  VEC_EACH (inst, &unused)
    draft_replace(*inst, NULL);
  if (unused.count < chosen.count) draft_retype(draft, result_type(draft), parameters);
}

static void return_instead(DraftModule *draft, LLVMValueRef value) {
  Values all = draft_instructions(draft->arena, draft->function);
  VEC_EACH (inst, &all) {
    if (!LLVMIsAReturnInst(*inst)) continue;
    LLVMPositionBuilderBefore(draft->builder, *inst);
    LLVMBuildRet(draft->builder, value);
    draft_replace(*inst, NULL);
  }
  draft_retype(draft, LLVMTypeOf(value), parameters_but(draft, (Values){0}));
}

static void edit(DraftModule *draft, Values chosen, Reduction cut) {
  if (removes_instructions(cut.kind)) remove_instructions(draft, chosen);
  if (cut.kind == CUT_PARAMETER) draft_retype(draft, result_type(draft), parameters_but(draft, chosen));
  if (cut.kind == CUT_RETURN) return_instead(draft, chosen.items[0]);
  VEC_EACH (value, &chosen) {
    if (cut.kind == CUT_CALLEE) native_delete_body(*value);
    if ((cut.kind == CUT_OPERAND || cut.kind == CUT_CONSTANT) && substitute(*value, cut))
      draft_replace(*value, substitute(*value, cut));
    if (cut.kind != CUT_BRANCH) continue;
    LLVMPositionBuilderBefore(draft->builder, *value);
    LLVMBuildBr(draft->builder, LLVMGetSuccessor(*value, cut.variant));
    draft_replace(*value, NULL);
  }
}

static bool edits_text(CutKind kind) { return kind >= CUT_FLAG; }

static uint32_t cut_text(Arena *arena, IrText *texts, Reduction cut) {
  return (cut.kind == CUT_LANES ? cut_lanes : cut.kind == CUT_WIDTH ? cut_widths : cut_words)(arena, texts, cut);
}

static bool open_all(Arena *arena, const IrText *texts, Reduction cut, DraftModule *drafts) {
  if (!texts[0].text || !texts[cut_sides(cut) - 1].text || !draft_open(arena, texts[0], drafts)) return false;
  if (cut.mode != CUT_JOINTLY || draft_open(arena, texts[1], &drafts[1])) return true;
  draft_discard(drafts);
  return false;
}

uint32_t ir_cut_places(const IrText *texts, Reduction cut) {
  Arena arena = {0};
  DraftModule drafts[SIDE_COUNT];
  cut.count = 0;
  uint32_t count = edits_text(cut.kind) ? cut_text(&arena, (IrText *)texts, cut) : 0;
  if (!edits_text(cut.kind) && open_all(&arena, texts, cut, drafts)) {
    count = find_places(&arena, drafts, cut).count;
    for (uint32_t side = 0; side < cut_sides(cut); side++)
      draft_discard(&drafts[side]);
  }
  arena_free(&arena);
  return count;
}

bool ir_cut(Arena *arena, IrText *texts, Reduction cut) {
  IrText results[SIDE_COUNT] = {texts[0], texts[cut_sides(cut) - 1]};
  DraftModule drafts[SIDE_COUNT];
  if (edits_text(cut.kind)) cut_text(arena, results, cut);
  if (!open_all(arena, results, cut, drafts)) return false;
  Places places = edits_text(cut.kind) ? (Places){0} : find_places(arena, drafts, cut);
  bool valid = true, changed = false;
  for (uint32_t side = 0; side < cut_sides(cut); side++) {
    Values chosen = {0};
    for (uint32_t i = 0; i < places.count; i++)
      if (cut_covers(cut, i)) VEC_PUSH(arena, &chosen, places.items[i].values[side]);
    if (chosen.count) edit(&drafts[side], chosen, cut);
    results[side].text = draft_close(arena, &drafts[side]);
    valid &= results[side].text != NULL;
    changed |= valid && strcmp(results[side].text, texts[side].text) != 0;
    /* Every other cut removes something, so that cutting must come to an end. */
    if (valid && cut.kind == CUT_RETURN)
      valid = ir_text_instructions(results[side]) < ir_text_instructions(texts[side]);
  }
  if (valid && changed) memcpy(texts, results, cut_sides(cut) * sizeof *texts);
  return valid && changed;
}
