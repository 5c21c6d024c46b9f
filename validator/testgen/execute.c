/* Control flow, and the instructions that make up most of a run: those on single integers and pointers. */
#include <string.h>

#include "support/util.h"
#include "validator/testgen/machine.h"

enum { MOST_STEPS = 40000, MOST_COMPARISONS = 2000 };

void test_stop(TestMachine *m, TestStatus status) {
  if (m->status == TEST_RUNS) m->status = status;
}

const Datum *test_operand(TestMachine *m, const Operand *operand) {
  if (operand->kind != OPERAND_REGISTER) return test_constant(m, operand);
  return m->frame->lanes + m->frame->first_lanes[operand->reg];
}

Datum *test_result(TestMachine *m) { return m->frame->lanes + m->frame->first_lanes[m->frame->inst->reg]; }

void test_record(TestMachine *m, const Datum *lanes) {
  if (!m->trial->records_values) return;
  const Inst *inst = m->frame->inst;
  Arena *arena = &m->trial->scratch;
  size_t size = max_u32(inst->type->lane_count, 1) * sizeof *lanes;
  VEC_PUSH(arena, &m->values, (TestValue){inst, lanes ? arena_copy(arena, lanes, size) : NULL});
}

/* Where each register's lanes start. One more entry has their number. Every register has at least one. */
static const uint32_t *layout_of(TestTrial *trial, const Function *function) {
  uint32_t *first = map_get_pointer(&trial->layouts, (uintptr_t)function);
  if (first) return first;
  first = ARENA_ARRAY(trial->arena, uint32_t, function->reg_count + 1);
  for (uint32_t i = 0; i < function->param_count; i++)
    first[i + 1] = function->params[i].type->lane_count;
  for (const Block *block = function->blocks; block < function->blocks + function->block_count; block++)
    for (const Inst *inst = block->insts; inst < block->insts + block->inst_count; inst++)
      first[inst->reg + 1] = max_u32(inst->type->lane_count, 1);
  for (uint32_t reg = 0; reg < function->reg_count; reg++)
    first[reg + 1] += first[reg];
  map_put_pointer(trial->arena, &trial->layouts, (uintptr_t)function, first);
  return first;
}

void test_enter(TestMachine *m, const Function *function, const Datum *arguments) {
  m->frame = m->frame ? m->frame + 1 : m->frames;
  const uint32_t *first = layout_of(m->trial, function);
  Datum *lanes = ARENA_ARRAY(&m->trial->scratch, Datum, first[function->reg_count]);
  memcpy(lanes, arguments, first[function->param_count] * sizeof *lanes);
  *m->frame = (TestFrame){function, first, lanes, function->blocks[0].insts};
  m->trial->work += function->reg_count / 16;
}

/* ---- Values ---- */

static Datum derived(Datum a, Datum b, uint64_t bits) {
  uint16_t first = a.origins[0] ? a.origins[0] : b.origins[0];
  uint16_t second = b.origins[0] && b.origins[0] != first ? b.origins[0] : a.origins[1] ? a.origins[1] : b.origins[1];
  return (Datum){bits, a.is_poison || b.is_poison, a.is_address || b.is_address, {first, second}};
}

/* `exact` is the result in unbounded integers, with the operands taken as signed and as unsigned. */
static bool wraps(const Inst *inst, uint64_t bits, __int128 exact_signed, unsigned __int128 exact_unsigned) {
  return (inst->flags & FLAG_NSW && exact_signed != sign_extended(bits, inst->type->bits)) ||
         (inst->flags & FLAG_NUW && exact_unsigned != (bits & low_mask(inst->type->bits)));
}

static Datum divide(TestMachine *m, const Inst *inst, Datum a, Datum b) {
  uint32_t width = inst->type->bits;
  bool is_signed = inst->opcode == INST_SDIV || inst->opcode == INST_SREM;
  int64_t x = sign_extended(a.bits, width), y = sign_extended(b.bits, width);
  if (b.is_poison || !b.bits || (is_signed && y == -1 && a.bits == 1ULL << (width - 1))) {
    test_stop(m, TEST_UNDEFINED);
    return a;
  }
  uint64_t quotient = is_signed ? (uint64_t)(x / y) : a.bits / b.bits;
  uint64_t remainder = is_signed ? (uint64_t)(x % y) : a.bits % b.bits;
  Datum result = derived(a, b, inst->opcode == INST_SDIV || inst->opcode == INST_UDIV ? quotient : remainder);
  result.is_poison |= inst->flags & FLAG_EXACT && remainder;
  return result;
}

static Datum shift(const Inst *inst, Datum a, Datum b) {
  uint32_t width = inst->type->bits, amount = (uint32_t)(b.bits % width);
  int64_t x = sign_extended(a.bits, width);
  uint64_t right = inst->opcode == INST_LSHR ? a.bits >> amount : (uint64_t)(x >> amount);
  Datum result = derived(a, b, inst->opcode == INST_SHL ? a.bits << amount : right);
  result.is_poison |= b.bits >= width || (inst->flags & FLAG_EXACT && a.bits & low_mask(amount));
  result.is_poison |= wraps(inst, result.bits, x * ((__int128)1 << amount), (unsigned __int128)a.bits << amount);
  return result;
}

static Datum arithmetic(TestMachine *m, const Inst *inst, Datum a, Datum b) {
  __int128 x = sign_extended(a.bits, inst->type->bits), y = sign_extended(b.bits, inst->type->bits);
  unsigned __int128 u = a.bits, v = b.bits;
  Datum result = derived(a, b, 0);
  switch (inst->opcode) {
  case INST_ADD: result.is_poison |= wraps(inst, result.bits = a.bits + b.bits, x + y, u + v); break;
  case INST_MUL: result.is_poison |= wraps(inst, result.bits = a.bits * b.bits, x * y, u * v); break;
  case INST_SUB:
    result.is_poison |= wraps(inst, result.bits = a.bits - b.bits, x - y, u - v);
    if (a.is_address && b.is_address) result.is_address = test_block_of(m->trial, result.bits);
    break;
  case INST_AND: result.bits = a.bits & b.bits; break;
  case INST_XOR: result.bits = a.bits ^ b.bits; break;
  case INST_OR:
    result.bits = a.bits | b.bits;
    result.is_poison |= inst->flags & FLAG_DISJOINT && a.bits & b.bits;
    break;
  case INST_SHL:
  case INST_LSHR:
  case INST_ASHR: return shift(inst, a, b);
  default: return divide(m, inst, a, b);
  }
  return result;
}

static Datum cast(const Inst *inst, Datum a) {
  int64_t with_sign = sign_extended(a.bits, inst->operands[0]->type->bits);
  if (inst->opcode == INST_TRUNC) a.is_poison |= wraps(inst, a.bits, with_sign, a.bits);
  a.is_poison |= inst->flags & FLAG_NNEG && with_sign < 0;
  if (inst->opcode == INST_SEXT) a.bits = (uint64_t)with_sign;
  return a;
}

void test_log_comparison(TestMachine *m, Datum a, Datum b, bool result) {
  TestTrial *trial = m->trial;
  if (trial->comparisons.count < MOST_COMPARISONS && (a.origins[0] || b.origins[0]))
    VEC_PUSH(trial->arena, &trial->comparisons, (TestComparison){m->frame->inst, {a, b}, result});
}

static Datum compare(TestMachine *m, const Inst *inst, Datum a, Datum b) {
  uint32_t width = inst->operands[0]->type->bits;
  int64_t x = sign_extended(a.bits, width), y = sign_extended(b.bits, width);
  const bool results[] = {[ICMP_EQ] = a.bits == b.bits,
                          [ICMP_NE] = a.bits != b.bits,
                          [ICMP_UGT] = a.bits > b.bits,
                          [ICMP_UGE] = a.bits >= b.bits,
                          [ICMP_ULT] = a.bits<b.bits, [ICMP_ULE] = a.bits <= b.bits, [ICMP_SGT] = x> y,
                          [ICMP_SGE] = x >= y,
                          [ICMP_SLT] = x < y,
                          [ICMP_SLE] = x <= y};
  Datum result = derived(a, b, results[inst->predicate]);
  result.is_address = false;
  result.is_poison |= inst->flags & FLAG_SAMESIGN && (x < 0) != (y < 0);
  test_log_comparison(m, a, b, result.bits);
  return result;
}

static Datum step_pointer(TestMachine *m, const Inst *inst) {
  Datum base = *test_operand(m, inst->operands[0]), pointer = base;
  for (uint32_t i = 1; i < inst->operand_count; i++) {
    Datum index = *test_operand(m, inst->operands[i]);
    GepStep step = inst->steps[i - 1];
    int64_t times = step.is_field ? 1 : sign_extended(index.bits, inst->operands[i]->type->bits);
    pointer = derived(pointer, index, pointer.bits + (uint64_t)times * step.bytes);
    pointer.is_poison |= (inst->flags & FLAG_NUW && times < 0) || times != test_offset_of(m->trial, (uint64_t)times);
  }
  /* Blocks are not as far apart as the offsets that real code may have. */
  if (test_block_of(m->trial, pointer.bits) != test_block_of(m->trial, base.bits)) pointer.is_poison = true;
  if (inst->flags & FLAG_INBOUNDS && !base.bits && pointer.bits) pointer.is_poison = true;
  if (pointer.is_poison) return pointer;
  /* `inbounds` wants both within the block. */
  test_note_address(m, base.bits);
  test_note_address(m, pointer.bits);
  return pointer;
}

static bool is_word(const Type *type) {
  return (type->kind == TYPE_INT || type->kind == TYPE_POINTER) && type->bits <= 64;
}

/* False if it is one of the rarer instructions. */
static bool compute_word(TestMachine *m, const Inst *inst, Datum *result) {
  if (!is_word(inst->type) || !inst->operand_count || !is_word(inst->operands[0]->type)) return false;
  Datum a = *test_operand(m, inst->operands[0]);
  switch (inst->opcode) {
  case INST_ADD:
  case INST_SUB:
  case INST_MUL:
  case INST_UDIV:
  case INST_SDIV:
  case INST_UREM:
  case INST_SREM:
  case INST_SHL:
  case INST_LSHR:
  case INST_ASHR:
  case INST_AND:
  case INST_OR:
  case INST_XOR: *result = arithmetic(m, inst, a, *test_operand(m, inst->operands[1])); break;
  case INST_TRUNC:
  case INST_ZEXT:
  case INST_SEXT:
  case INST_PTRTOINT:
  case INST_PTRTOADDR:
  case INST_INTTOPTR: *result = cast(inst, a); break;
  case INST_ICMP:
    *result = compare(m, inst, a, *test_operand(m, inst->operands[1]));
    test_record(m, result);
    break;
  case INST_SELECT:
    *result = *test_operand(m, inst->operands[a.bits ? 1 : 2]);
    result->is_poison |= a.is_poison;
    if (!result->origins[0]) result->origins[0] = a.origins[0];
    break;
  case INST_FREEZE:
    *result = a;
    result->is_poison = false;
    break;
  case INST_GETELEMENTPTR: *result = step_pointer(m, inst); break;
  default: return false;
  }
  result->bits &= low_mask(inst->type->bits);
  return true;
}

/* ---- Control flow ---- */

void test_cover(TestMachine *m, uint32_t outcome) {
  const Inst *inst = m->frame->inst;
  TestTrial *trial = m->trial;
  uint64_t place = (uint64_t)inst->reg << 32 | (uint64_t)m->frame->function->reg_count << 1 | m->side;
  uint32_t slot = (uint32_t)(hash_add(place, outcome) % TEST_COVERAGE_SIZE);
  if (!trial->coverage[slot]) VEC_PUSH(trial->arena, &trial->covered, slot);
  if (trial->coverage[slot] < UINT8_MAX) trial->coverage[slot]++;
}

/* A target whose loop keeps coming back with the same values may never end. The replay will tell. */
static void note_standstill(TestMachine *m, const Block *to, const Datum *incoming, uint32_t count) {
  enum { ENOUGH_ITERATIONS = 6 };
  if (m->side != SIDE_TARGET || to->index > m->frame->inst->parent->index) return;
  const Datum *old = m->frame->lanes + m->frame->first_lanes[to->insts->reg];
  bool is_same = m->standing_loop == to;
  for (uint32_t i = 0; is_same && i < count; i++)
    is_same = old[i].bits == incoming[i].bits;
  m->standing_loop = to;
  m->standing_iterations = is_same ? m->standing_iterations + 1 : 0;
  if (m->standing_iterations == ENOUGH_ITERATIONS) test_stop(m, TEST_STANDS_STILL);
}

/* All phis read their operands before any is written. */
static void jump(TestMachine *m, const Block *to) {
  enum { MOST_LANES = 1024 };
  TestFrame *frame = m->frame;
  const Block *from = frame->inst->parent;
  test_cover(m, to->index);
  Datum incoming[MOST_LANES];
  uint32_t count = 0;
  const Inst *phi = to->insts;
  for (; phi->opcode == INST_PHI && count + phi->type->lane_count <= MOST_LANES; phi++) {
    uint32_t k = 0;
    while (phi->blocks[k] != from)
      k++;
    memcpy(incoming + count, test_operand(m, phi->operands[k]), phi->type->lane_count * sizeof *incoming);
    count += max_u32(phi->type->lane_count, 1);
  }
  if (phi->opcode == INST_PHI) test_stop(m, TEST_GAVE_UP);
  if (count) note_standstill(m, to, incoming, count);
  memcpy(frame->lanes + frame->first_lanes[to->insts->reg], incoming, count * sizeof *incoming);
  frame->inst = phi;
}

static const Block *successor(TestMachine *m, const Inst *inst) {
  if (!inst->operand_count) return inst->blocks[0];
  Datum condition = *test_operand(m, inst->operands[0]);
  if (condition.is_poison) test_stop(m, TEST_UNDEFINED);
  if (inst->opcode == INST_BR) return inst->blocks[!condition.bits];
  const Block *taken = inst->blocks[0];
  for (uint32_t i = 1; i < inst->block_count; i++) {
    Datum value = *test_operand(m, inst->operands[i]);
    if (value.bits == condition.bits) taken = inst->blocks[i];
    if (i == 1 + (m->trial->seed + m->steps) % (inst->block_count - 1)) test_log_comparison(m, condition, value, false);
  }
  return taken;
}

void test_finish_call(TestMachine *m) {
  const Inst *inst = m->frame->inst;
  if (inst->opcode == INST_INVOKE)
    jump(m, inst->blocks[0]);
  else
    m->frame->inst++;
}

static void return_from(TestMachine *m, const Inst *inst) {
  const Function *function = m->frame->function;
  const Datum *result = inst->operand_count ? test_operand(m, inst->operands[0]) : NULL;
  if (result && result->is_poison && function->result_attrs.flags & ATTR_NOUNDEF) test_stop(m, TEST_UNDEFINED);
  if (m->frame == m->frames) {
    test_stop(m, TEST_RETURNED);
    return;
  }
  m->frame--;
  if (result) memcpy(test_result(m), result, function->result->lane_count * sizeof *result);
  test_finish_call(m);
}

/* Metadata such as !range is kept by the inputs that a later mutation gives. */
static void load(TestMachine *m, const Inst *inst, Datum *result) {
  test_load(m, *test_operand(m, inst->operands[0]), inst->type, inst->align, result);
  const ValueAttrs *promises = inst->result;
  if (promises->flags & ATTR_NONNULL && !result->bits) result->is_poison = true;
  if (promises->range_metadata.count == 1) {
    uint64_t low = *promises->range_metadata.items->low, high = *promises->range_metadata.items->high;
    uint64_t mask = low_mask(type_scalar(inst->type)->bits);
    result->is_poison |= ((result->bits - low) & mask) >= ((high - low) & mask);
  }
  if (promises->flags & ATTR_NOUNDEF && result->is_poison) test_stop(m, TEST_UNDEFINED);
  test_record(m, result);
}

static void compute(TestMachine *m, const Inst *inst) {
  Datum *result = test_result(m);
  switch (inst->opcode) {
  case INST_LOAD: load(m, inst, result); break;
  case INST_STORE:
    test_store(m, *test_operand(m, inst->operands[1]), inst->operands[0]->type, inst->align,
               test_operand(m, inst->operands[0]));
    break;
  case INST_ALLOCA:
    *result = test_new_local(m->trial,
                             (int64_t)(inst->allocated->alloc_size * test_operand(m, inst->operands[0])->bits), true);
    test_record(m, result);
    break;
  case INST_FENCE: break;
  case INST_CMPXCHG:
  case INST_ATOMICRMW:
  case INST_VA_ARG:
  case INST_LANDINGPAD: test_stop(m, TEST_GAVE_UP); break;
  default:
    if (!compute_word(m, inst, result)) test_run_in_semantics(m);
    if (inst->type->kind == TYPE_INT && inst->type->bits == 1) test_cover(m, (uint32_t)result->bits);
  }
  m->frame->inst++;
}

void test_run(TestMachine *m) {
  m->standing_loop = NULL;
  while (m->status == TEST_RUNS) {
    const Inst *inst = m->frame->inst;
    m->trial->work++;
    if (++m->steps > MOST_STEPS) test_stop(m, TEST_GAVE_UP);
    switch (inst->opcode) {
    case INST_BR:
    case INST_SWITCH: jump(m, successor(m, inst)); break;
    case INST_RET: return_from(m, inst); break;
    case INST_UNREACHABLE: test_stop(m, TEST_UNDEFINED); break;
    case INST_INDIRECTBR:
    case INST_RESUME: test_stop(m, TEST_GAVE_UP); break;
    case INST_CALL:
    case INST_INVOKE: test_call(m); break;
    default: compute(m, inst);
    }
  }
}
