/* Which instruction of the target is which of the source. It is a guess, and a wrong one only wastes a trial. */
#include <string.h>

#include "ir/llvm/shrink/draft.h"
#include "support/hash.h"

typedef struct {
  Arena *arena;
  Values values[SIDE_COUNT];
  Map shapes, trees; /* hashes of an operation with its constants, and of that with all that it is computed from */
  Map partners;      /* both ways */
  Map touched;       /* the instructions that the optimiser changed, and their operands */
} InstMatcher;

static LLVMValueRef partner(const InstMatcher *m, LLVMValueRef value) {
  return map_get_pointer(&m->partners, (uintptr_t)value);
}

static uint64_t hash_type(Arena *arena, LLVMValueRef value) {
  return hash_text(take_text(arena, LLVMPrintTypeToString(LLVMTypeOf(value))));
}

static uint64_t hash_name(LLVMValueRef value) {
  size_t length;
  const char *name = LLVMGetValueName2(value, &length);
  return length ? hash_bytes(0, name, length) : 0;
}

static unsigned operand_count(LLVMValueRef inst) { return (unsigned)LLVMGetNumOperands(inst); }

static void hash_side(InstMatcher *m, Side side, LLVMValueRef function) {
  for (unsigned i = 0; i < LLVMCountParams(function); i++)
    map_put(m->arena, &m->trees, (uintptr_t)LLVMGetParam(function, i), i + 1);
  VEC_EACH (inst, &m->values[side]) {
    uint64_t shape = hash_add(hash_type(m->arena, *inst), LLVMGetInstructionOpcode(*inst)), tree = 0;
    shape =
        hash_add(hash_add(shape, native_flags(*inst).all), LLVMGetICmpPredicate(*inst) + LLVMGetFCmpPredicate(*inst));
    for (unsigned i = 0; i < operand_count(*inst); i++) {
      LLVMValueRef operand = LLVMGetOperand(*inst, i);
      shape =
          hash_add(shape, LLVMIsAGlobalValue(operand) ? hash_name(operand)
                          : LLVMIsAConstant(operand)  ? hash_text(take_text(m->arena, LLVMPrintValueToString(operand)))
                                                      : 0);
      tree = hash_add(tree, map_get(&m->trees, (uintptr_t)operand));
    }
    map_put(m->arena, &m->shapes, (uintptr_t)*inst, shape | 1);
    map_put(m->arena, &m->trees, (uintptr_t)*inst, hash_add(shape, tree) | 1);
  }
}

static uint64_t by_tree(InstMatcher *m, LLVMValueRef inst) { return map_get(&m->trees, (uintptr_t)inst); }

/* Passes hand a name on to what replaces its value. */
static uint64_t by_name(InstMatcher *m, LLVMValueRef inst) {
  return hash_name(inst) ? hash_add(hash_name(inst), hash_type(m->arena, inst)) : 0;
}

static uint64_t by_effect(InstMatcher *m, LLVMValueRef inst) {
  if (LLVMIsAReturnInst(inst)) return LLVMRet;
  return LLVMGetFirstUse(inst) ? 0 : map_get(&m->shapes, (uintptr_t)inst);
}

static void pair_up(InstMatcher *m, LLVMValueRef a, LLVMValueRef b) {
  map_put_pointer(m->arena, &m->partners, (uintptr_t)a, b);
  map_put_pointer(m->arena, &m->partners, (uintptr_t)b, a);
}

/* Of the instructions that are still single, the n-th with a key goes with the other side's n-th. 0 is no key. */
static void match_by(InstMatcher *m, uint64_t (*key_of)(InstMatcher *, LLVMValueRef)) {
  Map sources = {0};
  for (Side side = 0; side < SIDE_COUNT; side++) {
    Map counts = {0};
    VEC_EACH (inst, &m->values[side]) {
      uint64_t key = partner(m, *inst) ? 0 : key_of(m, *inst);
      if (!key) continue;
      map_put(m->arena, &counts, key, map_get(&counts, key) + 1);
      key = hash_add(key, map_get(&counts, key));
      if (side == SIDE_SOURCE)
        map_put_pointer(m->arena, &sources, key, *inst);
      else if (map_get(&sources, key))
        pair_up(m, map_get_pointer(&sources, key), *inst);
    }
  }
}

static bool is_single(const InstMatcher *m, LLVMValueRef value) {
  return LLVMIsAInstruction(value) && !partner(m, value);
}

/* Partners with one opcode have partners for operands, perhaps the other way round. */
static void match_operands(InstMatcher *m) {
  for (uint32_t i = m->values[SIDE_SOURCE].count; i-- > 0;) {
    LLVMValueRef a = m->values[SIDE_SOURCE].items[i], b = partner(m, a);
    if (!b || LLVMGetInstructionOpcode(a) != LLVMGetInstructionOpcode(b) || operand_count(a) != operand_count(b))
      continue;
    for (unsigned k = 0; k < operand_count(a); k++) {
      LLVMValueRef x = LLVMGetOperand(a, k), y = LLVMGetOperand(b, k);
      if (LLVMIsABinaryOperator(a) && !is_single(m, y)) y = LLVMGetOperand(b, 1 - k);
      if (is_single(m, x) && is_single(m, y) && hash_type(m->arena, x) == hash_type(m->arena, y)) pair_up(m, x, y);
    }
  }
}

static bool is_unchanged(const InstMatcher *m, LLVMValueRef inst) {
  return map_get(&m->shapes, (uintptr_t)inst) == map_get(&m->shapes, (uintptr_t)partner(m, inst));
}

static void mark_changes(InstMatcher *m, Side side) {
  VEC_EACH (inst, &m->values[side]) {
    if (is_unchanged(m, *inst)) continue;
    map_put(m->arena, &m->touched, (uintptr_t)*inst, 1);
    for (unsigned i = 0; i < operand_count(*inst); i++)
      if (!LLVMIsAConstant(LLVMGetOperand(*inst, i)))
        map_put(m->arena, &m->touched, (uintptr_t)LLVMGetOperand(*inst, i), 1);
  }
}

/* Whether it tells an optimiser something: of its result's bits, of its operands, or of memory. */
static bool is_informative(LLVMValueRef inst) {
  switch (LLVMGetInstructionOpcode(inst)) {
  case LLVMAdd:
  case LLVMSub:
  case LLVMXor:
  case LLVMTrunc:
  case LLVMBitCast: return native_flags(inst).all;
  case LLVMLoad: return LLVMHasMetadata(inst);
  case LLVMCall: return LLVMIsAIntrinsicInst(inst);
  default: return true;
  }
}

static bool is_next_to_a_change(const InstMatcher *m, LLVMValueRef inst) {
  bool found = map_get(&m->touched, (uintptr_t)inst);
  for (unsigned i = 0; i < operand_count(inst); i++)
    found |= map_get(&m->touched, (uintptr_t)LLVMGetOperand(inst, i)) != 0;
  return found;
}

/* Without `zext` before it, a right `add nuw` would be wrong; without its condition, so would a guarded change. */
static bool may_justify(const InstMatcher *m, LLVMValueRef inst) {
  LLVMValueRef condition = operand_count(inst) ? LLVMIsACmpInst(LLVMGetOperand(inst, 0)) : NULL;
  return is_unchanged(m, inst) && is_informative(inst) &&
         (is_next_to_a_change(m, inst) || (condition && is_next_to_a_change(m, condition)));
}

Places match_instructions(Arena *arena, const DraftModule *drafts) {
  InstMatcher m = {.arena = arena};
  for (Side side = 0; side < SIDE_COUNT; side++) {
    m.values[side] = draft_instructions(arena, drafts[side].function);
    hash_side(&m, side, drafts[side].function);
  }
  match_by(&m, by_tree);
  match_by(&m, by_name);
  match_by(&m, by_effect);
  match_operands(&m);
  mark_changes(&m, SIDE_SOURCE);
  mark_changes(&m, SIDE_TARGET);
  Places places = {0};
  VEC_EACH (inst, &m.values[SIDE_SOURCE]) {
    LLVMValueRef other = partner(&m, *inst);
    if (!other) continue;
    bool justifies = may_justify(&m, *inst) || may_justify(&m, other);
    VEC_PUSH(arena, &places, (MatchedInsts){{*inst, other}, is_unchanged(&m, *inst), justifies});
  }
  return places;
}
