/* Constants at and around their limits, and related to one another. */
#include <math.h>

#include "ir/llvm/mutate/mutation.h"
#include "support/util.h"

typedef unsigned __int128 WideBits; /* for arithmetic that may wrap */

static WideBits bit(uint32_t position) { return (WideBits)1 << min_u32(position, WIDEST_CONSTANT - 1); }

WideInt constant_value(LLVMValueRef integer) {
  uint32_t width = lane_width(LLVMTypeOf(integer));
  if (width > WIDEST_CONSTANT) return LLVMIsNull(integer) ? 0 : -1;
  uint64_t words[2] = {0};
  native_constant_bits(integer, words);
  WideBits bits = (WideBits)words[1] << 64 | words[0];
  return (WideInt)(bits << (WIDEST_CONSTANT - width)) >> (WIDEST_CONSTANT - width);
}

LLVMValueRef constant_splat(LLVMTypeRef type, LLVMValueRef lane) {
  if (LLVMGetTypeKind(type) != LLVMVectorTypeKind) return lane;
  Arena arena = {0};
  unsigned count = LLVMGetVectorSize(type);
  LLVMValueRef *lanes = ARENA_ARRAY(&arena, LLVMValueRef, count);
  for (unsigned i = 0; i < count; i++)
    lanes[i] = lane;
  LLVMValueRef splat = LLVMConstVector(lanes, count);
  arena_free(&arena);
  return splat;
}

LLVMValueRef constant_integer(LLVMTypeRef type, WideInt value) {
  const uint64_t words[] = {(uint64_t)value, (uint64_t)(value >> 64)};
  return constant_splat(type, LLVMConstIntOfArbitraryPrecision(lane_type(type), COUNT_OF(words), words));
}

static WideBits integer_at_a_limit(Mutation *m, uint32_t width) {
  WideBits smallest = bit(width - 1), power = bit(pick(m, width));
  const WideBits limits[] = {
      0,     0,         1,         (WideBits)-1, smallest, smallest,  smallest - 1, smallest - 1,
      power, power - 1, 0 - power, ~power,       width,    width - 1, width / 2,    pick(m, width)};
  WideBits limit = PICK(m, limits);
  return one_in(m, 4) ? limit + pick(m, 5) - 2 : limit;
}

static LLVMValueRef float_at_a_limit(Mutation *m, LLVMTypeRef type) {
  static const struct {
    LLVMTypeKind kind;
    int precision, largest_exponent;
  } formats[] = {{LLVMHalfTypeKind, 11, 15},
                 {LLVMBFloatTypeKind, 8, 127},
                 {LLVMFloatTypeKind, 24, 127},
                 {LLVMDoubleTypeKind, 53, 1023}};
  size_t format = 0;
  while (formats[format].kind != LLVMGetTypeKind(type))
    format++;
  int precision = formats[format].precision, exponent = formats[format].largest_exponent;
  double largest = ldexp(2 - ldexp(1, 1 - precision), exponent);
  double smallest_normal = ldexp(1, 1 - exponent);
  double smallest_denormal = ldexp(1, 2 - exponent - precision);
  double last_exact_integer = ldexp(1, precision);
  double integer_limit = ldexp(1, (8 << pick(m, 4)) - (int)pick(m, 2));
  const double limits[] = {0,
                           0,
                           INFINITY,
                           INFINITY,
                           NAN,
                           1,
                           0.5,
                           2,
                           3,
                           0.1,
                           1.5,
                           largest,
                           smallest_normal,
                           smallest_denormal,
                           last_exact_integer,
                           integer_limit,
                           integer_limit - 1};
  double limit = PICK(m, limits);
  return LLVMConstReal(type, one_in(m, 2) ? -limit : limit);
}

LLVMValueRef constant_at_a_limit(Mutation *m, LLVMTypeRef type) {
  if (LLVMGetTypeKind(type) == LLVMScalableVectorTypeKind) return NULL;
  if (lane_width(type)) return constant_integer(type, (WideInt)integer_at_a_limit(m, lane_width(type)));
  return has_float_lanes(type) ? constant_splat(type, float_at_a_limit(m, lane_type(type))) : NULL;
}

static bool is_literal(LLVMValueRef value) {
  return LLVMIsAConstant(value) && !LLVMIsAConstantExpr(value) && is_number(value) &&
         LLVMGetTypeKind(LLVMTypeOf(value)) != LLVMScalableVectorTypeKind;
}

static unsigned lane_count(LLVMValueRef value) {
  return LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMVectorTypeKind ? LLVMGetVectorSize(LLVMTypeOf(value)) : 0;
}

static LLVMValueRef lane_of(LLVMValueRef constant, unsigned lane) {
  return lane_count(constant) ? LLVMGetAggregateElement(constant, lane) : constant;
}

static bool is_integer_literal(LLVMValueRef value) {
  return is_literal(value) && LLVMIsAConstantInt(lane_of(value, 0));
}

static WideBits pick_constant_of_function(Mutation *m) {
  OperandPlace place = pick_operand(m, is_integer_literal);
  return place.user ? (WideBits)constant_value(lane_of(LLVMGetOperand(place.user, place.index), 0)) : 0;
}

enum { NEIGHBOUR_KINDS = 8 };

static WideBits neighbour(WideBits value, uint32_t kind, uint32_t width) {
  const WideBits neighbours[NEIGHBOUR_KINDS] = {value + 1,
                                                value - 1,
                                                0 - value,
                                                ~value,
                                                value << 1,
                                                (WideBits)((WideInt)value >> 1),
                                                value ^ bit(width - 1),
                                                value + bit(width - 1) - 1};
  return neighbours[kind];
}

/* A fold's precondition is often an equation between its constants, or says that they do not overflow together. */
static WideBits relative(Mutation *m, WideBits own, uint32_t width) {
  WideBits other = pick_constant_of_function(m), smallest = bit(width - 1);
  uint32_t amount = (uint32_t)(other % width);
  const WideBits relatives[] = {other,
                                other,
                                0 - other,
                                ~other,
                                own + other,
                                own - other,
                                own * other,
                                own & other,
                                own | other,
                                own ^ other,
                                smallest + other,
                                smallest - other,
                                width - other,
                                bit(amount),
                                0 - bit(amount),
                                bit(width - amount),
                                own << amount,
                                other ? (smallest - 1) / other : 0};
  WideBits chosen = PICK(m, relatives);
  return one_in(m, 3) ? chosen + pick(m, 3) - 1 : chosen;
}

static LLVMValueRef another_lane(Mutation *m, LLVMValueRef old) {
  LLVMTypeRef type = LLVMTypeOf(old);
  if (LLVMIsAConstantFP(old) && one_in(m, 3)) return LLVMConstReal(type, -LLVMConstRealGetDouble(old, &(LLVMBool){0}));
  if (!LLVMIsAConstantInt(old)) return constant_at_a_limit(m, type);
  WideBits own = (WideBits)constant_value(old);
  uint32_t width = lane_width(type);
  if (width == 1) return constant_integer(type, !own);
  switch (pick(m, 4)) {
  case 0: return constant_integer(type, (WideInt)neighbour(own, pick(m, NEIGHBOUR_KINDS), width));
  case 1: return constant_integer(type, (WideInt)relative(m, own, width));
  case 2:
    return one_in(m, 3) ? constant_integer(type, (WideInt)(own ^ bit(pick(m, width)))) : constant_at_a_limit(m, type);
  default: return constant_at_a_limit(m, type);
  }
}

static LLVMValueRef with_one_lane_changed(Mutation *m, LLVMValueRef old) {
  unsigned count = lane_count(old), chosen = pick(m, count);
  LLVMValueRef *lanes = ARENA_ARRAY(m->draft.arena, LLVMValueRef, count);
  for (unsigned i = 0; i < count; i++)
    lanes[i] = lane_of(old, i);
  LLVMTypeRef type = LLVMTypeOf(lanes[chosen]);
  if (one_in(m, 2))
    lanes[chosen] = another_lane(m, lanes[chosen]);
  else
    lanes[chosen] = one_in(m, 5) ? LLVMGetUndef(type) : LLVMGetPoison(type);
  return LLVMConstVector(lanes, count);
}

static void replace_everywhere(Mutation *m, LLVMValueRef old, LLVMValueRef fresh) {
  EACH_INSTRUCTION (inst, m->draft.function)
    for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(inst) && !LLVMIsAGetElementPtrInst(inst); i++)
      if (LLVMGetOperand(inst, i) == old) LLVMSetOperand(inst, i, fresh);
}

bool mutate_constant(Mutation *m) {
  OperandPlace place = pick_operand(m, is_literal);
  if (!place.user) return false;
  LLVMValueRef old = LLVMGetOperand(place.user, place.index);
  LLVMValueRef fresh = lane_count(old) && !one_in(m, 3)
                           ? with_one_lane_changed(m, old)
                           : constant_splat(LLVMTypeOf(old), another_lane(m, lane_of(old, 0)));
  LLVMSetOperand(place.user, place.index, fresh);
  /* The fold may need the constant to be the same in each place. */
  if (one_in(m, 3)) replace_everywhere(m, old, fresh);
  return true;
}

/* All move in the same way, which keeps many of the relations between them. */
bool mutate_all_constants(Mutation *m) {
  uint32_t kind = pick(m, NEIGHBOUR_KINDS);
  bool changed = false;
  EACH_INSTRUCTION (inst, m->draft.function) {
    if (!LLVMIsABinaryOperator(inst) && !LLVMIsAICmpInst(inst) && !LLVMIsASelectInst(inst)) continue;
    for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(inst); i++) {
      LLVMValueRef old = LLVMGetOperand(inst, i);
      if (!is_integer_literal(old)) continue;
      WideBits value = neighbour((WideBits)constant_value(lane_of(old, 0)), kind, lane_width(LLVMTypeOf(old)));
      LLVMSetOperand(inst, i, constant_integer(LLVMTypeOf(old), (WideInt)value));
      changed = true;
    }
  }
  return changed;
}

static bool is_fixed_shuffle(LLVMValueRef inst) { return LLVMIsAShuffleVectorInst(inst) && lane_count(inst); }

bool mutate_shuffle_mask(Mutation *m) {
  LLVMValueRef shuffle = pick_instruction(m, is_fixed_shuffle);
  if (!shuffle) return false;
  int from = one_in(m, 3) ? LLVMGetUndefMaskElem() : (int)pick(m, 2 * lane_count(LLVMGetOperand(shuffle, 0)));
  native_set_shuffle_lane(shuffle, pick(m, lane_count(shuffle)), from);
  return true;
}
