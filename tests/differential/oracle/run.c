/* Instructions and control flow. An instruction maps sets to the set of all its results, so each use chooses afresh. */
#include "support/util.h"
#include "tests/differential/oracle/machine.h"

enum { MAX_JUMPS = 1200, MAX_PRODUCT = 5000, MAX_EVENTS = 48, MAX_ALLOCATION = 256 };

void oracle_event_see(Machine *m, Event *event, Set set) {
  if (set.count && (set.count == 1 || set.items[0].origin.block || set.items[set.count - 1].origin.block)) {
    give_up_if(m, set.count > 1);
    set = set_of(m->in, oracle_pointer_observe(m, set.items[0]));
  }
  VEC_PUSH(m->in->scratch, &event->seen, set);
}

void oracle_event_record(Machine *m, Event event) {
  give_up_if(m, m->out->events.count == MAX_EVENTS);
  if (!stopped(m)) VEC_PUSH(m->in->scratch, &m->out->events, event);
}

/* ---- Operands ---- */

static Set parameter(Machine *m, uint32_t i) {
  const Param *param = &m->code->function->params[i];
  if (param->type->kind != TYPE_POINTER)
    return oracle_attributes_apply(m, input_value(m->in, INPUT_PARAMETER, i, param->type), param->type, &param->attrs);
  Datum pointer = oracle_pointer_input(m, i);
  doubt_if(m, pointer.poison && param->attrs.uncaptured); /* it is open whether poison can be captured */
  if (!pointer.poison) pointer.origin.parameter = (uint8_t)(i + 1);
  return oracle_attributes_apply(m, set_of(m->in, pointer), param->type, &param->attrs);
}

static Set every_result(Machine *m, const Inst *inst);

static Set constant(Machine *m, const Operand *operand) {
  if (operand->kind == OPERAND_EXPR) return every_result(m, operand->expr);
  if (operand->kind == OPERAND_GLOBAL)
    return set_of(m->in, oracle_pointer_to(m, (Place){code_block_of(m->code, operand->global), 0}));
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
  if (!set.count) return set_of(m->in, POISON); /* the run has stopped */
  if (!inst->call) return set;
  return oracle_attributes_apply_both(m, set, operand->type, &inst->call->arg_attrs[i],
                                      &inst->call->function->params[i].attrs);
}

/* For a branch or an address, which must be neither poison nor undef. Two origins for one address are not undef. */
static Datum use_defined(Machine *m, const Inst *inst, uint32_t i) {
  Set set = use(m, inst, i);
  give_up_if(m, set.count > 1 && set.items[0].bits[0] == set.items[1].bits[0] && set.items[0].origin.block);
  undefined_if(m, !set_is_defined(set), "a branch or an address that is poison or undef");
  return set.items[0];
}

static uint64_t use_number(Machine *m, const Inst *inst, uint32_t i) {
  Datum datum = use_defined(m, inst, i);
  give_up_if(m, is_local(datum.origin.block));
  return datum.bits[0];
}

/* ---- Computing ---- */

static Set freeze(Machine *m, const Inst *inst) {
  Set set = use(m, inst, 0);
  Datum datum = set.items[odometer_pick(m->choices, set.count - 1)];
  for (uint32_t lane = 0; lane < inst->type->lane_count; lane++)
    if (datum.poison >> lane & 1) {
      give_up_if(m, type_scalar(inst->type)->bits > 8);
      datum.bits[lane] = odometer_pick(m->choices, low_mask(type_scalar(inst->type)->bits));
    }
  datum.poison = 0;
  return set_of(m->in, datum);
}

static Datum apply(Machine *m, const Inst *inst, const Datum *args[]) {
  Datum result;
  if (oracle_pointer_apply(m, inst, args, &result)) return result;
  const Operation *op = m->code->operations[inst->reg];
  Applied applied =
      op ? operation_apply(op, inst, m->code->survey->big_endian, args, &result) : float_apply(inst, args, &result);
  give_up_if(m, applied == APPLIED_UNKNOWN);
  undefined_if(m, applied == APPLIED_UB, "division");
  return result;
}

static Set every_result(Machine *m, const Inst *inst) {
  Set sets[MAX_OPERANDS];
  uint32_t product = 1;
  for (uint32_t i = 0; i < inst->operand_count; i++) {
    sets[i] = use(m, inst, i);
    product *= sets[i].count;
  }
  give_up_if(m, product > MAX_PRODUCT);
  SetBuilder results = set_begin(m->in, product);
  for (uint32_t k = 0; k < product && !stopped(m); k++, m->in->work++) {
    const Datum *args[MAX_OPERANDS];
    for (uint32_t i = 0, rest = k; i < inst->operand_count; rest /= sets[i++].count)
      args[i] = &sets[i].items[rest % sets[i].count];
    Datum result = apply(m, inst, args);
    set_include(m->in, &results, &result);
  }
  return set_end(results);
}

/* A lane that a shuffle takes again is used again. */
static Set shuffle(Machine *m, const Inst *inst) {
  Set set = every_result(m, inst), mixed = set;
  for (uint32_t lane = 1; lane < inst->index_count && set.count > 1 && !stopped(m); lane++) {
    uint32_t first = 0;
    while (inst->indices[first] != inst->indices[lane])
      first++;
    if (first == lane) continue;
    SetBuilder results = set_begin(m->in, mixed.count * set.count);
    give_up_if(m, mixed.count * set.count > MAX_PRODUCT);
    for (uint32_t k = 0; k < mixed.count * set.count && !stopped(m); k++) {
      Datum datum = mixed.items[k / set.count], other = set.items[k % set.count];
      datum.bits[lane] = other.bits[lane];
      datum.poison ^= (datum.poison ^ other.poison) & 1u << lane;
      set_include(m->in, &results, &datum);
    }
    mixed = set_end(results);
  }
  return mixed;
}

/* ---- Exceptions: LangRef, 'landingpad', and ExceptionHandling.rst, 'Try/Catch' ---- */

enum { SELECTOR_CLEANUP = 0, SELECTOR_CATCH_ALL = 3, SELECTOR_FILTER = -1, SELECTOR_NONE = -2 };

/* It is also the bit that an exception of this type has. */
static int32_t type_id(const Machine *m, const Operand *type) {
  if (type->kind == OPERAND_ZERO) return SELECTOR_CATCH_ALL;
  return type->global == m->code->survey->exception_types[0] ? 1 : 2;
}

static bool has_type(const Machine *m, const Operand *type) {
  return type->kind == OPERAND_ZERO || m->exception.items[0].bits[0] & (uint64_t)type_id(m, type);
}

static bool passes_filter(const Machine *m, const Operand *filter) {
  for (uint32_t i = 0; i < filter->type->count; i++)
    if (filter->kind == OPERAND_ZERO || has_type(m, filter->elements[i])) return true;
  return false;
}

static int32_t selector_of(const Machine *m, const Inst *pad) {
  for (uint32_t i = 0; i < pad->operand_count; i++) {
    const Operand *clause = pad->operands[i];
    if (clause->type->kind == TYPE_POINTER && has_type(m, clause)) return type_id(m, clause);
    if (clause->type->kind == TYPE_ARRAY && !passes_filter(m, clause)) return SELECTOR_FILTER;
  }
  return pad->flags & FLAG_CLEANUP ? SELECTOR_CLEANUP : SELECTOR_NONE;
}

static const Inst *first_after_phis(const Block *block) {
  const Inst *inst = block->insts;
  while (inst->opcode == INST_PHI)
    inst++;
  return inst;
}

static Set land(Machine *m, const Inst *pad) {
  Datum landed = {.bits = {m->exception.items[0].bits[0], (uint32_t)selector_of(m, pad)}};
  m->exception = (Set){0};
  return set_of(m->in, landed);
}

/* ---- Calls ---- */

static Set call_allocator(Machine *m, const Inst *inst) {
  uint32_t kind = inst->call->function->attrs.alloc_kind;
  doubt_if(m, oracle_frames_exclude(m, EFFECT_READ_INACCESSIBLE | EFFECT_WRITE_INACCESSIBLE));
  if (kind & ALLOC_FREE) {
    oracle_block_free(m, use_defined(m, inst, 0));
    return (Set){0};
  }
  uint64_t size = min_u64(use_number(m, inst, 0), UINT32_MAX);
  if (inst->operand_count > 1) size *= min_u64(use_number(m, inst, 1), UINT32_MAX);
  give_up_if(m, size > MAX_ALLOCATION);
  Datum pointer = oracle_block_allocate(m, (Local){(int64_t)size, .align = 8, .on_heap = true});
  for (uint32_t i = 0; kind & ALLOC_ZEROED && i < size && !stopped(m); i++)
    oracle_memory_set(m, (Place){pointer.origin.block, i}, (Set){m->in->undef_byte.items, 1});
  return set_of(m->in, pointer);
}

static Set call_intrinsic(Machine *m, const Inst *inst) {
  const char *name = operation_name(inst);
  if (strcmp(name, "llvm.eh.typeid.for") == 0)
    return set_of(m->in, (Datum){.bits = {(uint64_t)type_id(m, inst->operands[0])}});
  if (strcmp(name, "llvm.assume") == 0)
    undefined_if(m, !use_number(m, inst, 0), "llvm.assume");
  else if (strcmp(name, "llvm.experimental.noalias.scope.decl") == 0)
    give_up_if(m, ++m->scope_instances[code_scope_index(m->code, inst->scopes.items[0])] == UINT8_MAX);
  else
    return every_result(m, inst);
  return (Set){0};
}

static Set call(Machine *m, const Inst *inst) {
  const Function *callee = inst->call->function;
  if (callee->attrs.alloc_kind) return call_allocator(m, inst);
  if (callee->intrinsic && !oracle_is_bulk_operation(inst)) return call_intrinsic(m, inst);
  Set arguments[MAX_PARAMETERS];
  for (uint32_t i = 0; i < inst->operand_count; i++)
    arguments[i] = use(m, inst, i);
  if (stopped(m)) return (Set){0};
  if (!callee->intrinsic) return oracle_callee_run(m, inst, arguments);
  oracle_execute_bulk(m, inst, arguments);
  return (Set){0};
}

static Set update(Machine *m, const Inst *inst) {
  Set operands[2] = {use(m, inst, 1), use(m, inst, inst->operand_count - 1)};
  return oracle_execute_update(m, inst, use_defined(m, inst, 0), operands);
}

static Set execute(Machine *m, const Inst *inst) {
  switch (inst->opcode) {
  case INST_FREEZE: return freeze(m, inst);
  case INST_SHUFFLEVECTOR: return shuffle(m, inst);
  case INST_CALL:
  case INST_INVOKE: return call(m, inst);
  case INST_LANDINGPAD: return land(m, inst);
  case INST_LOAD: return oracle_execute_load(m, inst, use_defined(m, inst, 0));
  case INST_STORE: {
    Set value = use(m, inst, 0);
    oracle_execute_store(m, inst, use_defined(m, inst, 1), value);
    return (Set){0};
  }
  case INST_ATOMICRMW:
  case INST_CMPXCHG: return update(m, inst);
  case INST_FENCE: oracle_thread_fence(m, inst); return (Set){0};
  case INST_ALLOCA: {
    Local local = {(int64_t)(inst->allocated->alloc_size * use_number(m, inst, 0)), .align = inst->align};
    return set_of(m->in, oracle_block_allocate(m, local));
  }
  default: return every_result(m, inst);
  }
}

static void define(Machine *m, const Inst *inst, Set result) {
  if (result.count && inst->call)
    result = oracle_attributes_apply_both(m, result, inst->type, inst->result, &inst->call->function->result_attrs);
  else if (result.count)
    result = oracle_attributes_apply(m, result, inst->type, inst->result);
  m->regs[inst->reg] = result;
}

/* ---- Control flow ---- */

/* The function returns `result`, or lets the exception go on. */
static void leave(Machine *m, End end, Set result) {
  m->out->exit.name = "exit";
  if (end == END_UNWIND) oracle_event_see(m, &m->out->exit, m->exception);
  Frame frame = m->frames[0];
  oracle_attributes_leave(m, 0, end, result);
  oracle_thread_leave(m);
  VEC_EACH (local, &m->locals)
    local->freed |= !local->on_heap;
  if (!stopped(m)) oracle_caller_run(m, result);
  m->frames[m->frame_count++] = frame; /* its captures(...) cover the pointers that are left in memory */
  if (!stopped(m)) oracle_memory_observe(m);
  end_run(m, end);
}

static const Block *invoke(Machine *m, const Inst *inst) {
  define(m, inst, execute(m, inst));
  if (!m->exception.count) return inst->blocks[0];
  if (selector_of(m, first_after_phis(inst->blocks[1])) == SELECTOR_NONE) leave(m, END_UNWIND, (Set){0});
  return inst->blocks[1];
}

static void resume(Machine *m, const Inst *inst) {
  Set landed = use(m, inst, 0);
  give_up_if(m, !set_is_defined(landed));
  m->exception = set_of(m->in, (Datum){.bits = {landed.items[0].bits[0]}});
  leave(m, END_UNWIND, (Set){0});
}

static const Block *branch(Machine *m, const Inst *inst) {
  if (inst->operand_count == 0) return inst->blocks[0];
  uint64_t value = use_number(m, inst, 0);
  if (inst->opcode == INST_BR) return inst->blocks[!value];
  for (uint32_t i = 1; i < inst->operand_count; i++)
    if (use_number(m, inst, i) == value) return inst->blocks[i];
  return inst->blocks[0];
}

static Set result_of(Machine *m, const Inst *ret) {
  const Function *f = m->code->function;
  Set result = use(m, ret, 0);
  const Local *local = oracle_block_local(m, result.items[0].origin.block);
  bool promises_bytes = f->result_attrs.dereferenceable || f->result_attrs.dereferenceable_or_null;
  doubt_if(m, promises_bytes && local && !local->on_heap); /* the alloca dies as it is returned */
  return oracle_attributes_apply(m, result, f->result, &f->result_attrs);
}

static const Block *terminate(Machine *m, const Inst *inst) {
  switch (inst->opcode) {
  case INST_UNREACHABLE: undefined_if(m, true, "unreachable"); return NULL;
  case INST_RET: leave(m, END_RETURN, inst->operand_count ? result_of(m, inst) : (Set){0}); return NULL;
  case INST_RESUME: resume(m, inst); return NULL;
  case INST_INVOKE: return invoke(m, inst);
  default: return branch(m, inst);
  }
}

static const Block *run_block(Machine *m, const Block *block, const Block *from) {
  uint32_t phis = (uint32_t)(first_after_phis(block) - block->insts);
  Set *incoming = ARENA_ARRAY(m->in->scratch, Set, phis);
  for (uint32_t i = 0; i < phis; i++)
    for (uint32_t k = 0; k < block->insts[i].block_count; k++)
      if (block->insts[i].blocks[k] == from) incoming[i] = use(m, &block->insts[i], k);
  for (uint32_t i = 0; i + 1 < block->inst_count && !stopped(m); i++) {
    const Inst *inst = &block->insts[i];
    define(m, inst, i < phis ? incoming[i] : execute(m, inst));
    if (inst->opcode == INST_CALL && m->exception.count) leave(m, END_UNWIND, (Set){0});
  }
  m->in->work += 2;
  return stopped(m) ? NULL : terminate(m, ir_terminator(block));
}

/* A run that comes back to a state, with no choice, event or atomic in between, never ends. */
static uint64_t hash_state(const Machine *m, const Block *block, const Block *from) {
  uint64_t hash = hash_add(hash_add(block->index, from->index), m->choices->next);
  hash = hash_add(hash_add(hash_add(hash, m->out->events.count), m->out->atomics), m->locals.count);
  for (uint32_t i = 0; i < m->code->function->reg_count; i++)
    hash = set_hash(hash, m->regs[i]);
  VEC_EACH (byte, &m->out->memory)
    hash = set_hash(hash, byte->content);
  m->in->work += m->code->function->reg_count / 4;
  return hash;
}

static void run_blocks(Machine *m) {
  const Function *f = m->code->function;
  uint32_t *visited_in = ARENA_ARRAY(m->in->scratch, uint32_t, f->block_count); /* the iteration, plus one */
  uint32_t looping_jumps = 0;
  uint64_t landmark = 0; /* Brent's cycle finding */
  const Block *from = NULL;
  for (const Block *block = f->blocks; block && !stopped(m);) {
    if (visited_in[block->index] == m->iteration + 1 && ++m->iteration >= 4) {
      uint64_t state = hash_state(m, block, from);
      undefined_if(m, state == landmark && f->attrs.flags & (FN_MUSTPROGRESS | FN_WILLRETURN), "no progress");
      if (state == landmark) end_run(m, END_NEVER);
      if ((m->iteration & (m->iteration - 1)) == 0) landmark = state;
    }
    visited_in[block->index] = m->iteration + 1;
    const Block *next = run_block(m, block, from);
    from = block;
    block = next;
    looping_jumps += m->iteration > 0;
    give_up_if(m, looping_jumps > MAX_JUMPS || m->choices->overflowed);
  }
}

static bool has_effect_on_entry(const Param *param) {
  return param->attrs.flags || param->attrs.dereferenceable || param->attrs.dereferenceable_or_null ||
         param->attrs.initializes_count;
}

static void run_once(Machine *m) {
  const Function *f = m->code->function;
  m->regs = ARENA_ARRAY(m->in->scratch, Set, f->reg_count);
  m->frames[m->frame_count++] = oracle_frame_of_function(f, m->regs);
  for (uint32_t i = 0; i < f->param_count; i++)
    if (has_effect_on_entry(&f->params[i])) m->regs[i] = parameter(m, i);
  oracle_thread_enter(m);
  oracle_attributes_enter(m);
  run_blocks(m);
  if (m->out->end != END_NEVER) return;
  m->ended = false;
  oracle_thread_leave(m);
}

Outcome *code_run(const Code *code, Inputs *in, Odometer *choices) {
  PoisonedBytes poisoned = {0};
  for (bool is_again = false;; is_again = true) {
    Machine m = {code, in, choices, ARENA_NEW(in->scratch, Outcome), .poisoned = &poisoned};
    run_once(&m);
    m.out->restarted = is_again;
    if (!m.restart || in->gave_up) return m.out;
  }
}
