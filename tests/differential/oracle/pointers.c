/* Blocks, pointers and their addresses. The caller's blocks have real addresses, from a few layouts. The source may
 * put its locals anywhere, so nothing may depend on a local's address beyond its alignment. */
#include "support/util.h"
#include "tests/differential/oracle/machine.h"

static bool is_variable(uint32_t block) { return block >= FIRST_VARIABLE && block < FIRST_LOCAL; }

static const GlobalSide *variable_of(const Machine *m, uint32_t block) {
  return &m->code->survey->variables[block - FIRST_VARIABLE]->sides[m->code->side];
}

void oracle_blocks_lay_out(const Survey *survey, Inputs *in) {
  uint64_t layout = in->random ? random_next(in->random) : 0;
  for (uint32_t block = FIRST_PARAMETER_BLOCK; block < FIRST_VARIABLE + survey->variable_count; block++) {
    uint64_t align = 8;
    for (Side side = 0; is_variable(block) && side < SIDE_COUNT; side++)
      align = max_u64(align, survey->variables[block - FIRST_VARIABLE]->sides[side].align);
    in->bases[block] = ((block + MAX_BLOCKS * (layout & 3)) << 32) + (layout >> 2 & 3) * align;
    layout >>= 4;
  }
}

static uint64_t base_of(const Machine *m, uint32_t block) {
  return is_local(block) ? (uint64_t)block << 32 : m->in->bases[block];
}

Local *oracle_block_local(const Machine *m, uint32_t block) {
  return is_local(block) ? &m->locals.items[block - FIRST_LOCAL] : NULL;
}

static int64_t size_of(Machine *m, uint32_t block) {
  static const int64_t units[] = {16, 16, 4, 3, 2, 1};
  if (block == BLOCK_NULL) return 0;
  if (is_local(block)) return oracle_block_local(m, block)->size;
  if (is_variable(block)) return (int64_t)variable_of(m, block)->size;
  return m->code->survey->unit * units[input_usually(m->in, INPUT_SIZE, block, COUNT_OF(units) - 1, 0)];
}

bool oracle_block_is_dead(const Machine *m, uint32_t block) {
  return is_local(block) ? oracle_block_local(m, block)->freed : m->out->freed >> block & 1;
}

bool oracle_block_is_read_only(Machine *m, uint32_t block) {
  return block && block < FIRST_VARIABLE && input_chance(m->in, INPUT_READ_ONLY, block, m->in->calm ? 0 : 4);
}

/* No allocation fails. */
Datum oracle_block_allocate(Machine *m, Local local) {
  give_up_if(m, FIRST_LOCAL + m->locals.count == MAX_BLOCKS);
  if (stopped(m)) return POISON;
  m->in->partial |= local.on_heap;
  VEC_PUSH(m->in->scratch, &m->locals, local);
  return oracle_pointer_to(m, (Place){FIRST_LOCAL + m->locals.count - 1, 0});
}

void oracle_block_free(Machine *m, Datum pointer) {
  Place place = oracle_pointer_place(m, pointer);
  Local *local = oracle_block_local(m, place.block);
  if (!local && pointer.bits[0] == 0) return;
  give_up_if(m, !local && !is_variable(place.block));
  give_up_if(m, pointer.origin.lost || pointer.origin.from_integer);
  undefined_if(m, !local || !local->on_heap || local->freed || place.offset, "free of no heap block");
  if (local) local->freed = true;
}

Datum oracle_pointer_to(const Machine *m, Place place) {
  return (Datum){.bits = {base_of(m, place.block) + (uint64_t)place.offset}, .origin.block = (uint16_t)place.block};
}

Datum oracle_pointer_plus(Datum pointer, int64_t bytes) {
  if (!pointer.poison) pointer.bits[0] += (uint64_t)bytes;
  return pointer;
}

Place oracle_pointer_place(const Machine *m, Datum pointer) {
  return (Place){pointer.origin.block, (int64_t)(pointer.bits[0] - base_of(m, pointer.origin.block))};
}

/* Into a block of its own, an earlier parameter's or a variable; or null, or poison. */
Datum oracle_pointer_input(Machine *m, uint32_t index) {
  static const int64_t halves[] = {0, 0, 2, 4, 1};
  const Survey *survey = m->code->survey;
  const Function *f = m->code->function;
  uint32_t blocks[2 * MAX_PARAMETERS + MAX_VARIABLES], count = 0;
  for (uint32_t i = 0; i < f->param_count && i <= index; i++)
    if (f->params[i].type->kind == TYPE_POINTER) blocks[count++] = FIRST_PARAMETER_BLOCK + i;
  if (index < f->param_count) blocks[count++] = FIRST_PARAMETER_BLOCK + index;
  for (uint32_t block = FIRST_VARIABLE; block < FIRST_VARIABLE + survey->variable_count; block++)
    if (block != survey->link) blocks[count++] = block;

  m->in->partial = true;
  bool is_odd = !count || input_chance(m->in, INPUT_IS_ODD, index, m->in->calm ? 0 : 5);
  if (is_odd) return input_number(m->in, INPUT_BLOCK, index, 1) ? POISON : (Datum){0};
  uint32_t choice = input_number(m->in, INPUT_BLOCK, index, count - 1);

  int64_t offset = halves[input_usually(m->in, INPUT_OFFSET, index, COUNT_OF(halves) - 1, 0)] * survey->unit / 2;
  return oracle_pointer_to(m, (Place){blocks[choice], offset});
}

bool oracle_pointer_is_inside(Machine *m, Datum pointer, uint64_t size) {
  Place place = oracle_pointer_place(m, pointer);
  int64_t block_size = size_of(m, place.block);
  return place.offset >= 0 && place.offset <= block_size && size <= (uint64_t)(block_size - place.offset);
}

static bool is_freed(const Machine *m, Datum pointer) { return oracle_block_is_dead(m, pointer.origin.block); }

/* Whether a pointer is aligned beyond its block's alignment is up to the compiler. */
bool oracle_pointer_is_aligned(Machine *m, Datum pointer, uint64_t align) {
  uint32_t block = pointer.origin.block;
  if (is_local(block)) give_up_if(m, align > oracle_block_local(m, block)->align);
  if (is_variable(block)) give_up_if(m, align > variable_of(m, block)->align);
  return pointer.bits[0] % max_u64(align, 1) == 0;
}

bool oracle_pointer_is_null(Machine *m, Datum pointer) {
  give_up_if(m, is_local(pointer.origin.block) && !oracle_pointer_is_inside(m, pointer, 0));
  return pointer.bits[0] == 0;
}

void oracle_pointer_escape(Machine *m, Datum pointer) {
  if (!pointer.origin.address_only) m->escaped |= (uint64_t)1 << pointer.origin.block;
}

/* A local becomes its offset and its alignment. A heap block is not distinct from null, as its allocation may fail. */
Datum oracle_pointer_observe(Machine *m, Datum value) {
  if (!value.origin.block) {
    value.origin = (Origin){.is_distinct = !value.bits[0]};
    return value;
  }
  const Local *local = oracle_block_local(m, value.origin.block);
  bool is_distinct = oracle_pointer_is_inside(m, value, 1) && !is_freed(m, value) && !(local && local->on_heap);
  if (!local) return (Datum){.bits = {value.bits[0]}, .origin.is_distinct = is_distinct};
  m->in->partial = true;
  return (Datum){.bits = {(uint64_t)oracle_pointer_place(m, value).offset, local->freed ? 1 : local->align},
                 .origin = {.block = FIRST_LOCAL, .is_distinct = is_distinct}};
}

/* ---- Instructions ---- */

/* LangRef, 'getelementptr'. */
static Datum advance(Machine *m, const Inst *inst, Datum base, const Datum *index) {
  if (base.poison || index->poison) return POISON;
  int64_t steps = as_signed(index->bits[0], inst->operands[1]->type->bits);
  if (steps == 0) return base;
  if (steps < -INT16_MAX || steps > INT16_MAX) {
    give_up_if(m, !(inst->flags & FLAG_INBOUNDS) || base.origin.from_integer);
    return POISON;
  }
  Datum to = oracle_pointer_plus(base, steps * (int64_t)inst->steps[0].bytes);
  if (!inst->flags) return to;
  bool inside = oracle_pointer_is_inside(m, base, 0) && oracle_pointer_is_inside(m, to, 0);
  give_up_if(m, is_freed(m, base) || (!inside && base.origin.from_integer));
  if (inst->flags & FLAG_INBOUNDS && !inside) return POISON;
  give_up_if(m, !inside); /* whether it wraps depends on the address */
  return inst->flags & FLAG_NUW && steps < 0 ? POISON : to;
}

static bool is_live_byte(Machine *m, Datum pointer) {
  return (!pointer.origin.block && !pointer.bits[0]) ||
         (!is_freed(m, pointer) && oracle_pointer_is_inside(m, pointer, 1));
}

/* Whether every layout gives the same answer. */
static bool comparison_is_fixed(Machine *m, const Inst *inst, Datum a, Datum b) {
  bool is_equality = inst->predicate <= ICMP_NE;
  if (inst->flags || inst->predicate >= ICMP_SGT) return false;
  if (a.origin.block != b.origin.block) return is_equality && is_live_byte(m, a) && is_live_byte(m, b);
  return is_equality || (oracle_pointer_is_inside(m, a, 0) && oracle_pointer_is_inside(m, b, 0));
}

static Datum compute(Machine *m, const Inst *inst, const Datum *args[]) {
  const Operation *op = operation_of(inst);
  Datum result = POISON;
  give_up_if(m, !op);
  if (op) undefined_if(m, operation_apply(op, inst, m->code->survey->big_endian, args, &result), "division");
  return result;
}

static Datum compare(Machine *m, const Inst *inst, const Datum *args[]) {
  if (args[0]->poison || args[1]->poison) return POISON;
  bool is_fixed = comparison_is_fixed(m, inst, *args[0], *args[1]);
  m->in->partial |= !is_fixed;
  for (uint32_t i = 0; i < 2; i++) {
    give_up_if(m, !is_fixed && is_local(args[i]->origin.block));
    oracle_attributes_capture_address(m, *args[i], false);
  }
  return compute(m, inst, args);
}

static Datum low_bits(Machine *m, Datum address, uint32_t width) {
  const Local *local = oracle_block_local(m, address.origin.block);
  give_up_if(m, local && low_mask(width) >= local->align);
  m->in->partial |= !local;
  return (Datum){.bits = {address.bits[0] & low_mask(width)}};
}

/* LangRef, 'ptrtoint' and 'ptrtoaddr'. A whole address keeps its origin, for inttoptr to be based on. */
static Datum to_integer(Machine *m, const Inst *inst, Datum pointer) {
  if (pointer.poison) return POISON;
  oracle_attributes_capture_address(m, pointer, false);
  pointer.origin.address_only |= inst->opcode == INST_PTRTOADDR;
  oracle_pointer_escape(m, pointer);
  uint32_t block = pointer.origin.block;
  bool is_first = !(m->cast >> block & 1);
  m->cast_through[block] =
      is_first || m->cast_through[block] == pointer.origin.parameter ? pointer.origin.parameter : UINT8_MAX;
  m->cast |= (uint64_t)1 << block;
  if (inst->type->bits < 64) return low_bits(m, pointer, inst->type->bits);
  m->in->partial = true;
  return block ? pointer : (Datum){.bits = {pointer.bits[0]}};
}

/* LangRef, 'Pointer Aliasing Rules': it is based on all the pointers that contribute to the integer. Only one is
 * tracked, so there is no opinion once the block's address has been taken through two. */
Datum oracle_pointer_from_integer(Machine *m, Datum integer) {
  if (integer.poison) return POISON;
  give_up_if(m, !integer.origin.block || m->cast_through[integer.origin.block] == UINT8_MAX);
  integer.origin.from_integer = true;
  return integer;
}

/* An address that is moved by a number keeps its origin. Anything else that is computed from it is a number. */
static Datum address_arithmetic(Machine *m, const Inst *inst, const Datum *args[]) {
  Origin left = args[0]->origin, right = inst->operand_count > 1 ? args[1]->origin : (Origin){0};
  bool is_sum = !inst->flags && inst->opcode == INST_ADD, is_difference = !inst->flags && inst->opcode == INST_SUB;
  Datum result = compute(m, inst, args);
  if (inst->opcode == INST_TRUNC && !inst->flags) return low_bits(m, *args[0], inst->type->bits);
  if ((is_sum && !(left.block && right.block)) || (is_difference && !right.block)) {
    if (!result.poison) result.origin = left.block ? left : right;
    return result;
  }
  if (is_difference && left.block == right.block) return result;
  for (uint32_t i = 0; i < inst->operand_count; i++)
    give_up_if(m, is_local(args[i]->origin.block));
  return result;
}

static bool is_about_pointers(const Inst *inst, const Datum *args[]) {
  for (uint32_t i = 0; i < inst->operand_count; i++)
    if (args[i]->origin.block || inst->operands[i]->type->kind == TYPE_POINTER) return true;
  return inst->opcode == INST_INTTOPTR;
}

bool oracle_pointer_apply(Machine *m, const Inst *inst, const Datum *args[], Datum *result) {
  if (!is_about_pointers(inst, args)) return false;
  bool keeps_type = inst->opcode == INST_BITCAST && inst->type == inst->operands[0]->type;
  switch (inst->opcode) {
  case INST_GETELEMENTPTR:
    give_up_if(m, is_local(args[1]->origin.block));
    *result = advance(m, inst, *args[0], args[1]);
    break;
  case INST_ICMP: *result = compare(m, inst, args); break;
  case INST_PTRTOINT:
  case INST_PTRTOADDR: *result = to_integer(m, inst, *args[0]); break;
  case INST_INTTOPTR: *result = oracle_pointer_from_integer(m, *args[0]); break;
  case INST_SELECT: *result = args[0]->poison ? POISON : *args[args[0]->bits[0] ? 1 : 2]; break;
  default: *result = keeps_type ? *args[0] : address_arithmetic(m, inst, args);
  }
  return true;
}
