/* One run of a function. An instruction maps sets to the set of all its results, so each use chooses afresh. */
#include "support/util.h"
#include "tests/differential/oracle/machine.h"

enum { MAX_JUMPS = 1200, MAX_PRODUCT = 5000 };

static void include(Machine *m, Datum *items, uint32_t *count, const Datum *datum) {
  m->in->work += *count / 16;
  for (uint32_t i = 0; i < *count; i++)
    if (items[i].bits[0] == datum->bits[0] && memcmp(&items[i], datum, sizeof *datum) == 0) return;
  m->in->gave_up |= *count == MAX_SET;
  if (*count < MAX_SET) items[(*count)++] = *datum;
}

static bool in_ranges(RangeList list, uint64_t bits, uint32_t width) {
  for (const Range *r = list.items; r < list.items + list.count; r++)
    if (((bits - r->low[0]) & low_mask(width)) < ((r->high[0] - r->low[0]) & low_mask(width))) return true;
  return false;
}

static Set within(Machine *m, Set set, const Type *type, RangeList list) {
  if (!list.count) return set;
  Datum *items = ARENA_ARRAY(m->in->scratch, Datum, set.count);
  uint32_t count = 0;
  for (uint32_t i = 0; i < set.count; i++) {
    Datum datum = set.items[i];
    for (uint32_t lane = 0; lane < type->lane_count; lane++)
      if (!in_ranges(list, datum.bits[lane], type_scalar(type)->bits)) {
        datum.bits[lane] = 0;
        datum.poison |= 1u << lane;
      }
    include(m, items, &count, &datum);
  }
  return (Set){items, count};
}

static Set promised(Machine *m, Set set, const Type *type, const ValueAttrs *attrs) {
  set = within(m, within(m, set, type, attrs->range), type, attrs->range_metadata);
  undefined_if(m, attrs->flags & ATTR_NOUNDEF && !set_is_defined(set));
  return set;
}

static Set parameter(Machine *m, uint32_t i) {
  const Param *params = m->code->function->params;
  if (params[i].type->kind == TYPE_POINTER) return memory_parameter(m, i);
  return promised(m, input_get(m->in, INPUT_PARAM, i, params[i].type), params[i].type, &params[i].attrs);
}

static Set constant(Machine *m, const Operand *operand) {
  if (operand->kind == OPERAND_GLOBAL) return set_of(m->in, (Datum){.bits = {(uint64_t)BLOCK_GLOBAL << 32}});
  const Operand *lanes[MAX_LANES];
  Datum datum = {0};
  for (uint32_t i = 0; i < operand->type->lane_count; i++) {
    lanes[i] = operand->kind == OPERAND_AGGREGATE ? operand->elements[i] : operand;
    if (lanes[i]->kind == OPERAND_BITS) datum.bits[i] = lanes[i]->words[0];
    if (lanes[i]->kind == OPERAND_POISON) datum.poison |= 1u << i;
  }
  Set set = set_of(m->in, datum);
  for (uint32_t i = 0; i < operand->type->lane_count; i++)
    if (lanes[i]->kind == OPERAND_UNDEF) set = set_with_any_lane(m->in, set, i, operand->type->lanes[i].type->bits);
  return set;
}

static Set use(Machine *m, const Inst *inst, uint32_t i) {
  const Operand *operand = inst->operands[i];
  bool is_register = operand->kind == OPERAND_REGISTER;
  if (is_register && !m->regs[operand->reg].count) m->regs[operand->reg] = parameter(m, operand->reg);
  Set set = is_register ? m->regs[operand->reg] : constant(m, operand);
  return inst->call ? promised(m, set, operand->type, &inst->call->arg_attrs[i]) : set;
}

/* For a branch or an address, which must be neither poison nor undef. */
static uint64_t use_defined(Machine *m, const Inst *inst, uint32_t i) {
  Set set = use(m, inst, i);
  undefined_if(m, !set_is_defined(set));
  return set.items[0].bits[0];
}

static Set freeze(Machine *m, const Inst *inst) {
  Set set = use(m, inst, 0);
  Datum datum = set.items[odometer_pick(m->choices, set.count - 1)];
  for (uint32_t lane = 0; lane < inst->type->lane_count; lane++)
    if (datum.poison >> lane & 1) {
      m->in->gave_up |= type_scalar(inst->type)->bits > 8;
      datum.bits[lane] = odometer_pick(m->choices, low_mask(type_scalar(inst->type)->bits));
    }
  datum.poison = 0;
  return set_of(m->in, datum);
}

static Datum apply(Machine *m, const Inst *inst, const Datum *args[]) {
  if (inst->opcode == INST_GETELEMENTPTR) return memory_advance(m, inst, args[0], args[1]);
  if (inst->opcode == INST_ICMP && inst->operands[0]->type->kind == TYPE_POINTER)
    return memory_compare(m, inst, args[0], args[1]);
  const Operation *op = m->code->operations[inst->reg];
  Datum result;
  Applied applied =
      op ? operation_apply(op, inst, m->code->big_endian, args, &result) : float_apply(inst, args, &result);
  m->in->gave_up |= applied == APPLIED_UNKNOWN;
  undefined_if(m, applied == APPLIED_UB);
  return result;
}

static Set every_result(Machine *m, const Inst *inst) {
  Set sets[MAX_OPERANDS];
  uint32_t product = 1, count = 0;
  for (uint32_t i = 0; i < inst->operand_count; i++) {
    sets[i] = use(m, inst, i);
    product *= sets[i].count;
  }
  m->in->gave_up |= product > MAX_PRODUCT;
  Datum *items = ARENA_ARRAY(m->in->scratch, Datum, min_u32(product, MAX_SET));
  for (uint32_t k = 0; k < product && !stopped(m); k++, m->in->work++) {
    const Datum *args[MAX_OPERANDS];
    for (uint32_t i = 0, rest = k; i < inst->operand_count; rest /= sets[i++].count)
      args[i] = &sets[i].items[rest % sets[i].count];
    Datum result = apply(m, inst, args);
    include(m, items, &count, &result);
  }
  return (Set){items, count};
}

/* A lane that a shuffle takes again is used again. */
static Set shuffle(Machine *m, const Inst *inst) {
  Set set = every_result(m, inst), mixed = set;
  for (uint32_t lane = 1; lane < inst->index_count && set.count > 1 && !stopped(m); lane++) {
    uint32_t first = 0;
    while (inst->indices[first] != inst->indices[lane])
      first++;
    if (first == lane) continue;
    Datum *items = ARENA_ARRAY(m->in->scratch, Datum, min_u32(mixed.count * set.count, MAX_SET));
    uint32_t count = 0;
    m->in->gave_up |= mixed.count * set.count > MAX_PRODUCT;
    for (uint32_t k = 0; k < mixed.count * set.count && !stopped(m); k++) {
      Datum datum = mixed.items[k / set.count], other = set.items[k % set.count];
      datum.bits[lane] = other.bits[lane];
      datum.poison ^= (datum.poison ^ other.poison) & 1u << lane;
      include(m, items, &count, &datum);
    }
    mixed = (Set){items, count};
  }
  return mixed;
}

/* With a length of 0, the pointers may be anything. */
static void fill_or_copy(Machine *m, const Inst *inst) {
  uint64_t size = use_defined(m, inst, 2);
  if (!size || stopped(m)) return;
  uint64_t to = use_defined(m, inst, 0);
  if (inst->operands[1]->type->kind == TYPE_POINTER)
    memory_copy(m, inst, to, use_defined(m, inst, 1), size);
  else
    memory_fill(m, to, inst->call->arg_attrs[0].align, size, use(m, inst, 1));
}

static Set call_unknown(Machine *m, const Inst *inst) {
  const Function *callee = inst->call->function;
  Event event = {callee->name, inst->operand_count ? use(m, inst, 0) : (Set){0}, NULL};
  m->in->gave_up |= m->out->call_count == MAX_CALLS;
  if (!stopped(m) && !callee->attrs.excluded)
    memory_hand_over(m, &event, inst->operand_count && inst->operands[0]->type->kind == TYPE_POINTER);
  if (stopped(m)) return (Set){0};
  m->out->calls[m->out->call_count++] = event;
  return inst->type->lane_count ? input_get(m->in, INPUT_RESULT, m->out->call_count, inst->type) : (Set){0};
}

/* Its result is some function of its argument, or of the byte that that points to. */
static Set call_pure(Machine *m, const Inst *inst) {
  Set seen = use(m, inst, 0);
  bool reads = inst->operands[0]->type->kind == TYPE_POINTER;
  if (reads && set_is_defined(seen)) seen = memory_peek(m, seen.items[0].bits[0]);
  m->in->partial = true;
  m->in->gave_up |= !set_is_defined(seen);
  return input_get(m->in, INPUT_PURE, hash_add(seen.items[0].bits[0], reads), inst->type);
}

static Set call_allocator(Machine *m, const Inst *inst) {
  uint32_t kind = inst->call->function->attrs.alloc_kind;
  if (kind & ALLOC_FREE) {
    memory_free(m, use_defined(m, inst, 0));
    return (Set){0};
  }
  uint64_t size = use_defined(m, inst, 0) * (inst->operand_count > 1 ? use_defined(m, inst, 1) : 1);
  Set pointer = memory_allocate(m, inst, (Local){(int64_t)size, .align = 8, .on_heap = true});
  if (kind & ALLOC_ZEROED) memory_fill(m, pointer.items[0].bits[0], 1, size, set_of(m->in, (Datum){0}));
  return pointer;
}

static Set call(Machine *m, const Inst *inst) {
  const Function *callee = inst->call->function;
  if (callee->attrs.alloc_kind) return call_allocator(m, inst);
  if (!callee->intrinsic) return (callee->attrs.flags & FN_WILLRETURN ? call_pure : call_unknown)(m, inst);
  if (inst->type->lane_count) return every_result(m, inst);
  if (inst->operand_count == 1) /* llvm.assume */
    undefined_if(m, !use_defined(m, inst, 0));
  else
    fill_or_copy(m, inst);
  return (Set){0};
}

static Set execute(Machine *m, const Inst *inst) {
  switch (inst->opcode) {
  case INST_FREEZE: return freeze(m, inst);
  case INST_SHUFFLEVECTOR: return shuffle(m, inst);
  case INST_CALL: return call(m, inst);
  case INST_LOAD:
    if (is_link(inst->operands[0])) return memory_link(m->in, &m->out->memory, m->escaped);
    return memory_load(m, inst, use_defined(m, inst, 0));
  case INST_STORE:
    if (is_link(inst->operands[1]))
      m->out->memory.link = use(m, inst, 0);
    else
      memory_store(m, inst, use_defined(m, inst, 1), use(m, inst, 0));
    return (Set){0};
  case INST_ALLOCA:
    return memory_allocate(
        m, inst, (Local){(int64_t)(inst->allocated->alloc_size * use_defined(m, inst, 0)), .align = inst->align});
  default: return every_result(m, inst);
  }
}

/* NULL where the run ends. */
static const Block *terminate(Machine *m, const Inst *inst) {
  const Function *f = m->code->function;
  undefined_if(m, inst->opcode == INST_UNREACHABLE);
  if (inst->opcode == INST_RET && inst->operand_count)
    m->out->result = promised(m, use(m, inst, 0), f->result, &f->result_attrs);
  if (inst->opcode == INST_RET && !stopped(m)) memory_leave(m);
  if (inst->block_count == 0) return NULL;
  if (inst->operand_count == 0) return inst->blocks[0];
  uint64_t value = use_defined(m, inst, 0);
  if (inst->opcode == INST_BR) return inst->blocks[!value];
  for (uint32_t i = 1; i < inst->operand_count; i++)
    if (use_defined(m, inst, i) == value) return inst->blocks[i];
  return inst->blocks[0];
}

static const Block *run_block(Machine *m, const Block *block, const Block *from) {
  uint32_t phis = 0;
  while (block->insts[phis].opcode == INST_PHI)
    phis++;
  Set *incoming = ARENA_ARRAY(m->in->scratch, Set, phis);
  for (uint32_t i = 0; i < phis; i++)
    for (uint32_t k = 0; k < block->insts[i].block_count; k++)
      if (block->insts[i].blocks[k] == from) incoming[i] = use(m, &block->insts[i], k);
  for (uint32_t i = 0; i + 1 < block->inst_count && !stopped(m); i++) {
    const Inst *inst = &block->insts[i];
    Set result = i < phis ? incoming[i] : execute(m, inst);
    m->regs[inst->reg] = stopped(m) ? result : promised(m, result, inst->type, inst->result);
  }
  m->in->work += 2;
  return stopped(m) ? NULL : terminate(m, ir_terminator(block));
}

static uint64_t hash_set(uint64_t hash, Set set) {
  for (const Datum *d = set.items; d && d < set.items + set.count; d++) {
    hash = hash_add(hash, d->poison);
    for (uint32_t lane = 0; lane < MAX_LANES; lane++)
      hash = hash_add(hash, d->bits[lane]);
  }
  return hash_add(hash, set.count);
}

/* A run that comes back to a state, with no choice or call in between, never ends. */
static uint64_t hash_state(const Machine *m, const Block *block, const Block *from) {
  uint64_t hash = hash_add(hash_add(hash_add(block->index, from->index), m->choices->next), m->out->call_count);
  for (uint32_t i = 0; i < m->code->function->reg_count; i++)
    hash = hash_set(hash, m->regs[i]);
  VEC_EACH (byte, &m->out->memory.written)
    hash = hash_set(hash, byte->content);
  m->in->work += m->code->function->reg_count / 4;
  return hash_set(hash, m->out->memory.link);
}

void code_run(const Code *code, Inputs *in, Odometer *choices, Outcome *outcome) {
  const Function *f = code->function;
  Machine m = {code,
               in,
               choices,
               outcome,
               ARENA_ARRAY(in->scratch, Set, f->reg_count),
               ARENA_ARRAY(in->scratch, Local, f->reg_count),
               0};
  for (uint32_t i = 0; i < f->param_count; i++)
    if (f->params[i].attrs.flags || f->params[i].attrs.dereferenceable) m.regs[i] = parameter(&m, i);
  uint64_t landmark = 0; /* Brent's cycle finding */
  const Block *block = f->blocks, *from = NULL;
  for (uint32_t jumps = 0; block && !stopped(&m); jumps++) {
    if (jumps >= 8) {
      uint64_t state = hash_state(&m, block, from);
      if (state == landmark) outcome->end = f->attrs.flags & FN_MUSTPROGRESS ? END_UNDEFINED : END_NEVER;
      if ((jumps & (jumps - 1)) == 0) landmark = state;
    }
    const Block *next = run_block(&m, block, from);
    from = block;
    block = next;
    in->gave_up |= jumps > MAX_JUMPS || choices->overflowed;
  }
}
