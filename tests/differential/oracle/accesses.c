/* The instructions and intrinsics that access memory. */
#include "support/util.h"
#include "tests/differential/oracle/machine.h"

static Access access_of(const Inst *inst, Datum pointer, const Type *type, bool writes) {
  return (Access){.pointer = pointer,
                  .size = (uint32_t)type->store_size,
                  .align = inst->align,
                  .writes = writes,
                  .is_volatile = inst->flags & FLAG_VOLATILE,
                  .order = inst->order,
                  .inst = inst};
}

/* LangRef, 'Volatile Memory Accesses': their number and order stay, and a store need not return. 'Pointer Capture':
 * the address is captured. A local may have been split, so its address is not compared. */
static void record_volatile(Machine *m, const Access *access, Set stored) {
  Event event = {.name = access->writes ? "volatile store" : "volatile load"};
  bool must_return = oracle_frames_have(m, FN_WILLRETURN);
  doubt_if(m, (access->writes && must_return) || oracle_frames_have(m, FN_NOSYNC));
  doubt_if(m, oracle_frames_exclude(m, EFFECT_READ_INACCESSIBLE | EFFECT_WRITE_INACCESSIBLE));
  event.may_hang = access->writes && !must_return;
  oracle_attributes_capture_address(m, access->pointer, true);
  uint64_t address = is_local(access->place.block) ? 0 : access->pointer.bits[0];
  oracle_event_see(m, &event, set_of(m->in, (Datum){.bits = {address, access->size}}));
  if (access->writes) oracle_event_see(m, &event, stored);
  oracle_event_record(m, event);
  m->in->partial = true;
}

/* A device gives a new value each time. What a plain access finds there is not specified. */
static bool is_device(Machine *m, const Access *access, const Type *type) {
  if (!access->is_volatile || access->place.block >= FIRST_VARIABLE || type->kind == TYPE_POINTER) return false;
  if (!input_chance(m->in, INPUT_DEVICE, access->place.block, 2)) return false;
  m->devices |= (uint64_t)1 << access->place.block;
  VEC_EACH (earlier, &m->out->accesses)
    give_up_if(m, earlier->place.block == access->place.block && !earlier->is_volatile);
  return true;
}

Set oracle_execute_load(Machine *m, const Inst *inst, Datum pointer) {
  Access access = access_of(inst, pointer, inst->type, false);
  if (!oracle_memory_access(m, &access)) return (Set){0};
  if (access.is_volatile) record_volatile(m, &access, (Set){0});
  if (is_device(m, &access, inst->type))
    return input_value(m->in, INPUT_DEFINED_RESULT, m->out->events.count, inst->type);
  Set value = oracle_thread_read_unordered(m, &access, oracle_memory_read(m, &access, inst->type));
  oracle_thread_after_access(m, &access);
  return value;
}

void oracle_execute_store(Machine *m, const Inst *inst, Datum pointer, Set value) {
  const Type *type = inst->operands[0]->type;
  Access access = access_of(inst, pointer, type, true);
  if (!oracle_memory_access(m, &access)) return;
  if (access.is_volatile) record_volatile(m, &access, value);
  oracle_memory_write(m, &access, type, value);
  oracle_thread_after_access(m, &access);
}

/* ---- atomicrmw and cmpxchg ---- */

typedef enum { UPDATE_XCHG, UPDATE_ADD, UPDATE_SUB, UPDATE_AND, UPDATE_OR, UPDATE_XOR, UPDATE_UNKNOWN } Update;

static Update update_of(const Inst *inst) {
  static const char *const names[UPDATE_UNKNOWN] = {"xchg", "add", "sub", "and", "or", "xor"};
  Update update = 0;
  while (update < UPDATE_UNKNOWN && strcmp(names[update], inst->rmw) != 0)
    update++;
  return update;
}

bool oracle_update_is_known(const Inst *inst) {
  if (inst->operands[1]->type->kind != TYPE_INT || inst->flags) return false;
  return inst->opcode == INST_CMPXCHG || update_of(inst) != UPDATE_UNKNOWN;
}

static uint64_t updated(Update update, uint64_t old, uint64_t operand) {
  switch (update) {
  case UPDATE_ADD: return old + operand;
  case UPDATE_SUB: return old - operand;
  case UPDATE_AND: return old & operand;
  case UPDATE_OR: return old | operand;
  case UPDATE_XOR: return old ^ operand;
  default: return operand;
  }
}

/* The LangRef does not say what these do with poison or undef. A cmpxchg that fails is a load. */
Set oracle_execute_update(Machine *m, const Inst *inst, Datum pointer, const Set *operands) {
  const Type *type = inst->operands[1]->type;
  bool compares = inst->opcode == INST_CMPXCHG;
  Access access = access_of(inst, pointer, type, false);
  Access write = access;
  write.writes = true;
  if (!oracle_memory_access(m, &access)) return (Set){0};
  Set old = oracle_memory_read(m, &access, type);
  give_up_if(m, !set_is_defined(old) || !set_is_defined(operands[0]) || !set_is_defined(operands[compares]));
  give_up_if(m, is_local(operands[0].items[0].origin.block) || is_local(operands[compares].items[0].origin.block));
  if (stopped(m)) return (Set){0};

  uint64_t before = old.items[0].bits[0], operand = operands[compares].items[0].bits[0];
  bool succeeds = !compares || before == operands[0].items[0].bits[0];
  give_up_if(m, !succeeds && !oracle_memory_permits(m, &write));
  if (!succeeds) access.order = inst->failure_order;
  oracle_thread_after_access(m, &access);
  if (succeeds && oracle_memory_access(m, &write)) {
    uint64_t after = updated(compares ? UPDATE_XCHG : update_of(inst), before, operand) & low_mask(type->bits);
    oracle_memory_write(m, &write, type, set_of(m->in, (Datum){.bits = {after}}));
    oracle_thread_after_access(m, &write);
  }
  return compares ? set_of(m->in, (Datum){.bits = {before, succeeds}}) : old;
}

/* ---- memset, memcpy and memmove ---- */

static Access bulk_access(Machine *m, const Inst *inst, const Set *arguments, uint32_t index, uint32_t size) {
  undefined_if(m, arguments[index].count > 1, "access through undef");
  return (Access){
      .pointer = arguments[index].items[0], .size = size, .writes = index == 0, .inst = inst, .argument = index + 1};
}

/* LangRef, 'llvm.memcpy': the two ranges are equal or do not overlap. */
static void copy(Machine *m, const Inst *inst, const Set *arguments, uint32_t size) {
  Access from = bulk_access(m, inst, arguments, 1, size), to = bulk_access(m, inst, arguments, 0, size);
  if (!oracle_memory_access(m, &from)) return;
  Set *bytes = ARENA_ARRAY(m->in->scratch, Set, size);
  for (uint32_t i = 0; i < size; i++)
    bytes[i] = oracle_memory_read_byte(m, &from, i);
  if (!oracle_memory_access(m, &to)) return;
  bool overlaps = access_overlaps(&from, to.place, size) && !same_place(from.place, to.place);
  undefined_if(m, overlaps && strcmp(operation_name(inst), "llvm.memcpy") == 0, "memcpy of overlapping ranges");
  for (uint32_t i = 0; i < size; i++)
    oracle_memory_set(m, place_plus(to.place, i), bytes[i]);
}

static void fill(Machine *m, const Inst *inst, const Set *arguments, uint32_t size) {
  Access to = bulk_access(m, inst, arguments, 0, size);
  if (!oracle_memory_access(m, &to)) return;
  for (uint32_t i = 0; i < size; i++)
    oracle_memory_set(m, place_plus(to.place, i), arguments[1]);
}

/* With a length of 0, the pointers may be anything. */
void oracle_execute_bulk(Machine *m, const Inst *inst, const Set *arguments) {
  bool copies = inst->operands[1]->type->kind == TYPE_POINTER;
  undefined_if(m, !set_is_defined(arguments[2]), "a length that is poison or undef");
  give_up_if(m, is_local(arguments[2].items[0].origin.block));
  if (stopped(m)) return;
  uint32_t size = (uint32_t)min_u64(arguments[2].items[0].bits[0], INT32_MAX);
  m->calls++;
  m->frames[m->frame_count++] = oracle_frame_of_call(inst, arguments);
  if (size) (copies ? copy : fill)(m, inst, arguments, size);
  oracle_attributes_leave(m, 1, END_RETURN, (Set){0});
}
