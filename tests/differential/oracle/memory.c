/* Memory as bytes, each with the set of what a load may see. Of the caller's blocks it tries a few sizes and offsets.
 */
#include "support/util.h"
#include "tests/differential/oracle/machine.h"

enum { OUTER_ALIGN = 64 };

static uint32_t block_of(uint64_t address) { return (uint32_t)(address >> 32); }
static int64_t offset_of(uint64_t address) { return (int32_t)address; }
static uint64_t address_of(uint32_t block, int64_t offset) { return (uint64_t)block << 32 | (uint32_t)offset; }

static Local *local_of(const Machine *m, uint32_t block) {
  return block < FIRST_LOCAL ? NULL : &m->locals[block - FIRST_LOCAL];
}

static int64_t size_of(Machine *m, uint32_t block) {
  static const int64_t units[] = {16, 16, 16, 4, 2, 1};
  const Local *local = local_of(m, block);
  m->in->gave_up |= local && local->freed;
  if (local) return local->size;
  if (block == BLOCK_GLOBAL) return (int64_t)m->code->global->size;
  return m->code->unit * units[input_number(m->in, INPUT_SIZE, block, COUNT_OF(units) - 1)];
}

static bool is_read_only(Inputs *in, uint32_t block) {
  return block < BLOCK_GLOBAL && input_number(in, INPUT_READ_ONLY, block, 5) == 5;
}

/* Whether a pointer is aligned beyond its block's alignment depends on the block's address. */
static bool is_aligned(Machine *m, uint64_t address, uint64_t align) {
  const Local *local = local_of(m, block_of(address));
  uint64_t known = local ? local->align : block_of(address) == BLOCK_GLOBAL ? m->code->global->align : OUTER_ALIGN;
  m->in->gave_up |= align > known;
  return (uint64_t)offset_of(address) % max_u64(align, 1) == 0;
}

static bool is_inside(Machine *m, uint64_t address, uint64_t size) {
  return offset_of(address) >= 0 && size <= INT32_MAX &&
         offset_of(address) + (int64_t)size <= size_of(m, block_of(address));
}

Set memory_parameter(Machine *m, uint32_t index) {
  static const int64_t halves[] = {0, 0, 2, 4, 1};
  const Param *params = m->code->function->params;
  uint32_t earlier = 0;
  for (uint32_t k = 0; k < index; k++)
    earlier += params[k].type->kind == TYPE_POINTER;
  m->in->partial = true;
  uint32_t block = input_number(m->in, INPUT_BLOCK, index, earlier + (m->code->global != NULL));
  int64_t offset = halves[input_number(m->in, INPUT_OFFSET, index, COUNT_OF(halves) - 1)] * m->code->unit / 2;
  Datum pointer = {.bits = {address_of(block > earlier ? BLOCK_GLOBAL : block, offset)}};
  const ValueAttrs *attrs = &params[index].attrs;
  bool aligned = is_aligned(m, pointer.bits[0], attrs->align);
  undefined_if(m, !aligned && (attrs->flags & ATTR_NOUNDEF || attrs->dereferenceable));
  undefined_if(m, attrs->dereferenceable && !is_inside(m, pointer.bits[0], attrs->dereferenceable));
  return set_of(m->in, aligned ? pointer : (Datum){.poison = 1});
}

Datum memory_advance(Machine *m, const Inst *inst, const Datum *base, const Datum *index) {
  if (base->poison || index->poison) return (Datum){.poison = 1};
  int64_t steps = as_signed(index->bits[0], inst->operands[1]->type->bits);
  if (steps == 0) return *base;
  if (steps < -INT16_MAX || steps > INT16_MAX) {
    m->in->gave_up |= !(inst->flags & FLAG_INBOUNDS);
    return (Datum){.poison = 1};
  }
  uint64_t to = address_of(block_of(base->bits[0]), offset_of(base->bits[0]) + steps * (int64_t)inst->steps[0].bytes);
  bool inside = is_inside(m, base->bits[0], 0) && is_inside(m, to, 0);
  if ((inst->flags & FLAG_INBOUNDS && !inside) || (inst->flags & FLAG_NUW && steps < 0 && inside))
    return (Datum){.poison = 1};
  m->in->gave_up |= !inside && inst->flags & (FLAG_NUW | FLAG_NUSW); /* it depends on the address */
  return (Datum){.bits = {to}};
}

/* Only where the answer does not depend on the blocks' addresses. */
Datum memory_compare(Machine *m, const Inst *inst, const Datum *a, const Datum *b) {
  if (a->poison || b->poison) return (Datum){.poison = 1};
  bool equality = inst->predicate <= ICMP_NE, same_block = block_of(a->bits[0]) == block_of(b->bits[0]);
  bool inside = is_inside(m, a->bits[0], !same_block) && is_inside(m, b->bits[0], !same_block);
  m->in->gave_up |=
      inst->flags || inst->predicate >= ICMP_SGT || !(equality ? same_block || inside : same_block && inside);
  Datum result;
  operation_apply(operation_of(inst), inst, false, (const Datum *[]){a, b}, &result);
  return result;
}

/* ---- Bytes ---- */

static uint64_t public_address(const Machine *m, uint64_t address) {
  return m->escaped && block_of(address) == m->escaped ? address_of(BLOCK_ESCAPED, offset_of(address)) : address;
}

/* The validator takes what a callee could have written for a value or poison, never undef (docs/undef.md). */
static Set read_byte(Inputs *in, const Memory *memory, uint64_t address) {
  LaneType lane = {0};
  const Type byte = {.kind = TYPE_INT, .bits = 8, .lane_count = 1, .lanes = &lane};
  lane.type = &byte;
  VEC_EACH (written, &memory->written)
    if (written->address == address) {
      in->gave_up |= written->lent && written->content.count > 1;
      return written->content;
    }
  uint32_t block = block_of(address);
  uint32_t call = block == BLOCK_ESCAPED ? memory->last_write_to_local : block < FIRST_LOCAL ? memory->last_write : 0;
  in->gave_up |= block == BLOCK_ESCAPED && !call && memory->local_lent;
  if (block >= BLOCK_ESCAPED && !call) return set_with_any_lane(in, set_of(in, (Datum){0}), 0, 8);
  return input_get(in, INPUT_BYTE, (uint64_t)(call && !is_read_only(in, block) ? call : 0) << 48 | address, &byte);
}

static void write_byte(Machine *m, uint64_t address, Set content) {
  Memory *memory = &m->out->memory;
  m->in->work++;
  VEC_EACH (written, &memory->written)
    if (written->address == address) {
      *written = (Byte){address, content, false};
      return;
    }
  VEC_PUSH(m->in->scratch, &memory->written, (Byte){address, content, false});
}

static bool may_access(Machine *m, uint64_t address, uint64_t size, uint64_t align, bool writes) {
  const Local *local = local_of(m, block_of(address));
  undefined_if(m, local && local->freed);
  if (stopped(m)) return false;
  undefined_if(m, !is_inside(m, address, size));
  undefined_if(m, !stopped(m) && !is_aligned(m, address, align));
  undefined_if(m, writes && is_read_only(m->in, block_of(address)));
  return !stopped(m);
}

static uint32_t shift_of(const Machine *m, uint32_t byte, uint32_t lane_size) {
  return 8 * (m->code->big_endian ? lane_size - 1 - byte % lane_size : byte % lane_size);
}

/* Only a single byte may be a set: for more, it would matter which of them vary together. */
Set memory_load(Machine *m, const Inst *inst, uint64_t address) {
  uint32_t size = (uint32_t)inst->type->store_size, lane_size = size / inst->type->lane_count;
  if (!may_access(m, address, size, inst->align, false)) return (Set){0};
  Datum datum = {0};
  for (uint32_t i = 0; i < size; i++) {
    Set byte = read_byte(m->in, &m->out->memory, public_address(m, address) + i);
    if (size == 1) return byte;
    m->in->gave_up |= byte.count > 1;
    datum.bits[i / lane_size] |= byte.items[0].bits[0] << shift_of(m, i, lane_size);
    datum.poison |= byte.items[0].poison << i / lane_size;
  }
  for (uint32_t lane = 0; lane < MAX_LANES; lane++)
    if (datum.poison >> lane & 1) datum.bits[lane] = 0;
  return set_of(m->in, datum);
}

void memory_store(Machine *m, const Inst *inst, uint64_t address, Set value) {
  const Type *type = inst->operands[0]->type;
  uint32_t size = (uint32_t)type->store_size, lane_size = size / type->lane_count;
  if (!may_access(m, address, size, inst->align, true)) return;
  m->in->gave_up |= size > 1 && value.count > 1;
  for (uint32_t i = 0; i < size; i++) {
    Datum byte = {.bits = {value.items[0].bits[i / lane_size] >> shift_of(m, i, lane_size) & UINT8_MAX},
                  .poison = value.items[0].poison >> i / lane_size & 1};
    write_byte(m, public_address(m, address) + i, size == 1 ? value : set_of(m->in, byte));
  }
}

void memory_fill(Machine *m, uint64_t address, uint64_t align, uint64_t size, Set byte) {
  if (!may_access(m, address, size, align, true)) return;
  for (uint32_t i = 0; i < size; i++)
    write_byte(m, public_address(m, address) + i, byte);
}

/* LangRef, 'llvm.memcpy': the two are equal or do not overlap. */
void memory_copy(Machine *m, const Inst *inst, uint64_t to, uint64_t from, uint64_t size) {
  const ValueAttrs *attrs = inst->call->arg_attrs;
  if (!may_access(m, to, size, attrs[0].align, true) || !may_access(m, from, size, attrs[1].align, false)) return;
  undefined_if(m,
               strcmp(operation_name(inst), "llvm.memcpy") == 0 && to != from && to < from + size && from < to + size);
  Set *bytes = ARENA_ARRAY(m->in->scratch, Set, size);
  for (uint32_t i = 0; i < size; i++)
    bytes[i] = read_byte(m->in, &m->out->memory, public_address(m, from) + i);
  for (uint32_t i = 0; i < size; i++)
    write_byte(m, public_address(m, to) + i, bytes[i]);
}

/* The first byte, for a callee that only reads. */
Set memory_peek(Machine *m, uint64_t address) {
  m->in->gave_up |= !is_inside(m, address, 1);
  return read_byte(m->in, &m->out->memory, public_address(m, address));
}

/* ---- Locals. No allocation fails. ---- */

Set memory_allocate(Machine *m, const Inst *inst, Local local) {
  m->in->gave_up |= m->locals[inst->reg].size != 0;
  m->in->partial |= local.on_heap;
  m->locals[inst->reg] = local;
  return set_of(m->in, (Datum){.bits = {address_of(FIRST_LOCAL + inst->reg, 0)}});
}

void memory_free(Machine *m, uint64_t address) {
  Local *local = local_of(m, block_of(address));
  m->in->gave_up |= !stopped(m) && (block_of(address) < BLOCK_GLOBAL || block_of(address) == m->escaped);
  undefined_if(m, !local || !local->on_heap || local->freed || offset_of(address));
  if (local) local->freed = true;
}

/* ---- What others see ---- */

/* A callee that writes leaves there the local that it was given. */
Set memory_link(Inputs *in, const Memory *memory, uint64_t escaped) {
  in->partial = true;
  if (memory->link.count) return memory->link;
  uint32_t block = memory->last_write_to_local ? (uint32_t)escaped : 0;
  return set_of(in, (Datum){.bits = {address_of(block, 0)}});
}

/* Gives the pointer as others know it. */
static Set escape(Machine *m, Set pointer) {
  uint64_t address = pointer.items[0].bits[0];
  m->in->gave_up |= !set_is_defined(pointer);
  if (block_of(address) < FIRST_LOCAL) return pointer;
  m->in->gave_up |= (m->escaped && m->escaped != block_of(address)) || local_of(m, block_of(address))->freed;
  m->escaped = block_of(address);
  VEC_EACH (byte, &m->out->memory.written)
    byte->address = public_address(m, byte->address);
  return set_of(m->in, (Datum){.bits = {public_address(m, address)}});
}

void memory_leave(Machine *m) {
  Memory *memory = &m->out->memory;
  if (memory->link.count) memory->link = escape(m, memory->link);
  m->out->leaks = m->escaped && local_of(m, (uint32_t)m->escaped)->on_heap;
  /* Nothing can be done with a pointer to a dead local. */
  m->in->gave_up |= memory->link.count && block_of(memory->link.items[0].bits[0]) == BLOCK_ESCAPED && !m->out->leaks;
}

/* The callee writes every byte that it can, or none. */
void memory_hand_over(Machine *m, Event *event, bool passes_pointer) {
  Memory *memory = &m->out->memory;
  uint32_t call = m->out->call_count + 1;
  m->in->partial = true;
  if (passes_pointer) event->argument = escape(m, event->argument);
  Set link = memory->link.count ? escape(m, memory->link) : memory->link;
  Memory *seen = arena_copy(m->in->scratch, memory, sizeof *memory);
  seen->link = link;
  event->seen = seen;
  bool writes = input_number(m->in, INPUT_WRITES, call, 1);
  memset(&memory->written, 0, sizeof memory->written);
  VEC_EACH (byte, &event->seen->written)
    if (!writes || block_of(byte->address) >= FIRST_LOCAL)
      VEC_PUSH(m->in->scratch, &memory->written,
               (Byte){byte->address, byte->content, block_of(byte->address) < FIRST_LOCAL});
  memory->local_lent = m->escaped;
  if (writes) memory->link = (Set){0};
  if (writes) memory->last_write = call;
  if (writes && m->escaped) memory->last_write_to_local = call;
}

bool memory_allows(Inputs *in, const Memory *source, const Memory *target, uint32_t end) {
  if ((source->link.count || target->link.count) &&
      !set_allows(in, memory_link(in, source, BLOCK_ESCAPED), memory_link(in, target, BLOCK_ESCAPED)))
    return false;
  for (Side side = 0; side < SIDE_COUNT; side++)
    VEC_EACH (byte, &(side == SIDE_SOURCE ? source : target)->written) {
      if (block_of(byte->address) >= end) continue;
      Set wanted = read_byte(in, source, byte->address);
      if (!set_allows(in, wanted, read_byte(in, target, byte->address))) return false;
    }
  return true;
}
