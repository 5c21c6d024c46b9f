/* Passes keep the order of parameters. So each of the source's was dropped, kept or replaced by the values that are
 * loaded from it, and the likeliest choices are found as in a diff. */
#include "ir/llvm/relation/guess/parameters.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "ir/llvm/relation/copy.h"
#include "ir/llvm/relation/native_edit.h"

enum { MOST_PARAMETERS = 256, IMPOSSIBLE = INT_MIN / 2 };

typedef VEC(ParameterOrigin) ParameterOrigins;

typedef struct {
  Arena *arena;
  const IrRelation *relation;
  Symbol *before, *after;
  ValueVec calls[SIDE_COUNT]; /* pairs of calls that probably correspond */
} SignatureGuess;

static const char *name_of(LLVMValueRef value) { return LLVMGetValueName2(value, &(size_t){0}); }

/* The first call in each function that has one on both sides. */
static void pair_calls(SignatureGuess *g) {
  enum { MOST_CALLS = 8 };
  ValueVec calls = direct_calls_of(g->arena, g->before->value);
  for (uint32_t i = 0; i < calls.count && i < MOST_CALLS; i++) {
    const Symbol *caller = module_symbol(g->relation->source, function_of(calls.items[i]));
    const IrHandle *sides[] = {&caller->handle, ir_module_find(g->relation->target, caller->name)};
    LLVMValueRef first[SIDE_COUNT] = {NULL, NULL}, callees[] = {g->before->value, g->after->value};
    for (Side side = 0; side < SIDE_COUNT && sides[side]; side++)
      EACH_INSTRUCTION (inst, sides[side]->function) {
        bool is_call = LLVMIsACallInst(inst) || LLVMIsAInvokeInst(inst);
        if (!first[side] && is_call && LLVMGetCalledValue(inst) == callees[side]) first[side] = inst;
      }
    for (Side side = 0; side < SIDE_COUNT && first[SIDE_SOURCE] && first[SIDE_TARGET]; side++)
      VEC_PUSH(g->arena, &g->calls[side], first[side]);
  }
}

static uint32_t use_count(LLVMValueRef value) {
  uint32_t count = 0;
  for (LLVMUseRef use = LLVMGetFirstUse(value); use; use = LLVMGetNextUse(use))
    count++;
  return count;
}

static bool are_named_alike(LLVMValueRef a, LLVMValueRef b) {
  return *name_of(a) && strcmp(name_of(a), name_of(b)) == 0;
}

static bool look_alike(LLVMValueRef a, LLVMValueRef b) {
  if (LLVMGetValueKind(a) != LLVMGetValueKind(b)) return false;
  if (LLVMIsAConstantInt(a) && LLVMGetTypeKind(LLVMTypeOf(a)) == LLVMIntegerTypeKind)
    return LLVMGetIntTypeWidth(LLVMTypeOf(a)) > 64 || LLVMConstIntGetZExtValue(a) == LLVMConstIntGetZExtValue(b);
  if (LLVMIsAInstruction(a) && LLVMGetInstructionOpcode(a) != LLVMGetInstructionOpcode(b)) return false;
  return strcmp(name_of(a), name_of(b)) == 0;
}

/* Whether it does more than go to a `ret` or to a call of an internal function, which may both ignore it. */
static bool is_surely_needed(const SignatureGuess *g, LLVMValueRef parameter) {
  for (LLVMUseRef use = LLVMGetFirstUse(parameter); use; use = LLVMGetNextUse(use)) {
    LLVMValueRef user = LLVMGetUser(use);
    bool is_call = LLVMIsACallInst(user) || LLVMIsAInvokeInst(user);
    LLVMValueRef callee = is_call ? LLVMIsAFunction(LLVMGetCalledValue(user)) : NULL;
    if (!LLVMIsAReturnInst(user) && !(callee && symbol_is_internal(module_symbol(g->relation->source, callee))))
      return true;
  }
  return false;
}

static bool is_constant(const SignatureGuess *g, unsigned parameter) {
  const IndexVec *facts = map_get_pointer(&g->relation->facts_by_symbol, (uintptr_t)g->before);
  for (uint32_t i = 0; facts && i < facts->count; i++) {
    const ModuleFact *fact = &g->relation->facts.items[facts->items[i]];
    if (fact->kind == FACT_ON_PARAMETER && fact->parameter == parameter && fact_is_constant(fact)) return true;
  }
  return false;
}

static int score_of_keeping(const SignatureGuess *g, unsigned old, unsigned new) {
  LLVMValueRef before = LLVMGetParam(g->before->value, old), after = LLVMGetParam(g->after->value, new);
  if (!are_same_type(g->arena, LLVMTypeOf(before), LLVMTypeOf(after))) return IMPOSSIBLE;
  int score = 16 * are_named_alike(before, after) + 2 * (use_count(before) == use_count(after));
  score += 8 * (!LLVMGetFirstUse(before) == !LLVMGetFirstUse(after));
  score += 6 * is_surely_needed(g, before) - 12 * is_constant(g, old);
  for (uint32_t i = 0; i < g->calls[SIDE_SOURCE].count; i++)
    score += look_alike(LLVMGetOperand(g->calls[SIDE_SOURCE].items[i], old),
                        LLVMGetOperand(g->calls[SIDE_TARGET].items[i], new));
  return score;
}

static int by_offset(const void *first, const void *second) {
  const ParameterOrigin *a = first, *b = second;
  return (a->offset > b->offset) - (a->offset < b->offset);
}

static void add_load(const SignatureGuess *g, ParameterOrigins *loads, unsigned parameter, LLVMValueRef load) {
  ParameterOrigin origin = {.parameter = parameter, .load = load};
  native_strip_offsets(g->relation->source->llvm, LLVMGetOperand(load, 0), &origin.offset);
  VEC_EACH (known, loads) {
    if (known->offset != origin.offset) continue;
    if (native_is_always_reached(load)) *known = origin;
    return;
  }
  VEC_PUSH(g->arena, loads, origin);
}

/* The loads from a parameter, by offset. */
static ParameterOrigins loads_from(const SignatureGuess *g, unsigned parameter) {
  ParameterOrigins loads = {0};
  LLVMValueRef pointer = LLVMGetParam(g->before->value, parameter);
  EACH_INSTRUCTION (inst, g->before->value)
    if (LLVMIsALoadInst(inst) &&
        native_strip_offsets(g->relation->source->llvm, LLVMGetOperand(inst, 0), &(int64_t){0}) == pointer)
      add_load(g, &loads, parameter, inst);
  if (loads.count) qsort(loads.items, loads.count, sizeof *loads.items, by_offset);
  return loads;
}

static int score_of_promoting(const SignatureGuess *g, ParameterOrigins loads, unsigned first) {
  if (!loads.count || first + loads.count > LLVMCountParams(g->after->value)) return IMPOSSIBLE;
  int score = native_is_only_loaded(LLVMGetParam(g->before->value, loads.items->parameter)) ? 14 : 0;
  for (unsigned i = 0; i < loads.count; i++) {
    LLVMValueRef parameter = LLVMGetParam(g->after->value, first + i);
    if (!are_same_type(g->arena, LLVMTypeOf(loads.items[i].load), LLVMTypeOf(parameter))) return IMPOSSIBLE;
    for (uint32_t k = 0; k < g->calls[SIDE_TARGET].count; k++)
      score += 2 * (LLVMIsALoadInst(LLVMGetOperand(g->calls[SIDE_TARGET].items[k], first + i)) != NULL);
  }
  return score;
}

typedef enum { WAS_DROPPED, WAS_KEPT, WAS_PROMOTED } ParameterFate;

typedef struct {
  int score;
  ParameterFate fate;
} BestFate;

static void consider(BestFate *best, ParameterFate fate, int score, const BestFate *rest) {
  if (score > IMPOSSIBLE && rest->score > IMPOSSIBLE && score + rest->score > best->score)
    *best = (BestFate){score + rest->score, fate};
}

const ChangedSignature *guess_signature(Arena *arena, const IrRelation *relation, Symbol *before, Symbol *after) {
  unsigned olds = LLVMCountParams(before->value), news = LLVMCountParams(after->value);
  if (olds > MOST_PARAMETERS || news > MOST_PARAMETERS) return NULL;
  SignatureGuess g = {arena, relation, before, after, {{0}, {0}}};
  pair_calls(&g);
  ParameterOrigins *loads = ARENA_ARRAY(arena, ParameterOrigins, olds);
  /* best[old][new] is for the parameters from those two on. */
  BestFate(*best)[news + 1] = (void *)ARENA_ARRAY(arena, BestFate, (size_t)(olds + 1) * (news + 1));
  for (unsigned new = 0; new < news; new ++)
    best[olds][new].score = IMPOSSIBLE;
  for (unsigned old = olds; old--;) {
    loads[old] = loads_from(&g, old);
    for (unsigned new = 0; new <= news; new ++) {
      BestFate *here = &best[old][new];
      *here = (BestFate){best[old + 1][new].score, WAS_DROPPED};
      if (new < news) consider(here, WAS_KEPT, score_of_keeping(&g, old, new), &best[old + 1][new + 1]);
      int promoting = score_of_promoting(&g, loads[old], new);
      if (promoting > IMPOSSIBLE) consider(here, WAS_PROMOTED, promoting, &best[old + 1][new + loads[old].count]);
    }
  }
  if (best[0][0].score == IMPOSSIBLE) return NULL;

  ParameterOrigins origins = {0};
  for (unsigned old = 0; old < olds; old++) {
    ParameterFate fate = best[old][origins.count].fate;
    if (fate == WAS_KEPT) VEC_PUSH(arena, &origins, (ParameterOrigin){.parameter = old});
    for (uint32_t i = 0; fate == WAS_PROMOTED && i < loads[old].count; i++)
      VEC_PUSH(arena, &origins, loads[old].items[i]);
  }
  return arena_copy(arena, &(ChangedSignature){before, after, origins.items}, sizeof(ChangedSignature));
}
