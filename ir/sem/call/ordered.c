/* Volatile accesses, atomics and fences, as events. */
#include "ir/sem/call/call.h"
#include "ir/sem/memory/access.h"
#include "ir/sem/memory/blocks.h"
#include "ir/sem/memory/permission.h"
#include "ir/sem/memory/pointer.h"
#include "ir/sem/undef.h"

/* No other thread can change a constant. An unordered access orders nothing; validator/check/ sees that it stays
 * atomic. */
bool sem_is_ordered(Exec *x, const Inst *inst, Value pointer) {
  if (inst->flags & FLAG_VOLATILE) return true;
  if (inst->order <= ORDER_UNORDERED) return false;
  PlaceVec places = pointer_places(x, pointer.type, pointer.lanes[0]);
  return inst->order != ORDER_MONOTONIC || places.count != 1 ||
         !smt_is_true(x->smt, block_is_constant(x, &places.items[0]));
}

static uint32_t pointer_index(const Inst *inst) { return inst->opcode == INST_STORE ? 1 : 0; }

static const Type *accessed_type(const Inst *inst) {
  return inst->opcode == INST_LOAD ? inst->type : inst->operands[1 - pointer_index(inst)]->type;
}

/* Across an atomic, other threads may read and write whatever a callee could. A volatile access touches only state
 * that the module cannot see. LangRef, "Volatile Memory Accesses": only after a store may execution stop. */
static Promises promises_for(Exec *x, const Inst *inst, bool atomic) {
  Promises p = promises_none(x, inst->operand_count);
  p.flags = FN_NOUNWIND | (inst->opcode == INST_STORE && inst->flags & FLAG_VOLATILE ? 0u : FN_WILLRETURN) | FN_NOFREE;
  p.excluded = atomic ? 0 : EFFECT_ALL & ~(EFFECT_READ_INACCESSIBLE | EFFECT_WRITE_INACCESSIBLE);
  if (inst->opcode != INST_FENCE && !atomic)
    p.args[pointer_index(inst)].uncaptured = p.args[pointer_index(inst)].uncaptured_by_return = CAPTURE_ALL;
  return p;
}

/* A volatile access may go to an address that is no memory, such as a device's register. Where it is memory, a
 * store changes it. */
static void touch_volatile(Exec *x, const Inst *inst, const Value *args) {
  Smt *s = x->smt;
  Value pointer = args[pointer_index(inst)];
  const Type *type = accessed_type(inst);
  run_ub_if(x, smt_not(s, pointer_is_aligned(x, pointer.type, pointer.lanes[0], inst->align)), "misaligned access");
  PlaceVec places = pointer_resolve(x, pointer.type, pointer.lanes[0]);
  VEC_EACH (place, &places) {
    place->align = inst->align;
    permission_access(x, &(Access){.at = *place,
                                   .length = access_bytes(x, type->store_size),
                                   .writes = inst->opcode != INST_LOAD,
                                   .reads_integer = true});
    /* LLVM may split or merge the locals under volatile accesses. */
    if (place->local != NO_LOCAL) exec_approximate_if(x, place->when, "a volatile access to a local");
  }
  if (inst->opcode == INST_STORE) access_write(x, &places, args[0]);
}

static void touch_atomic(Exec *x, const Inst *inst, const Value *args) {
  Value pointer = args[pointer_index(inst)];
  Request request = {pointer.type, pointer.lanes[0],       access_bytes(x, accessed_type(inst)->store_size),
                     inst->align,  smt_bool(x->smt, true), inst->opcode == INST_LOAD ? ACCESS_BYTES : ACCESS_WRITE};
  PlaceVec places = access_check(x, request);
  VEC_EACH (place, &places)
    if (place->local != NO_LOCAL) exec_approximate_if(x, place->when, "an atomic access to a local");
}

/* The flag of a strong cmpxchg says whether the value was the expected one; a weak one may fail even so. */
static Value finish_exchange(Exec *x, const Inst *inst, const Value *args, Value r) {
  Smt *s = x->smt;
  Lane found = r.lanes[0], expected = args[1].lanes[0];
  Term equal = found.provenance ? pointer_compare(x, args[1].type, ICMP_EQ, found, expected)
                                : smt_eq(s, found.bits, expected.bits);
  Value result = {r.type, arena_copy(x->arena, r.lanes, 2 * sizeof(Lane))};
  result.lanes[1] = (Lane){.bits = inst->flags & FLAG_WEAK ? smt_and(s, equal, r.lanes[1].bits) : equal,
                           .poison = smt_or(s, found.poison, expected.poison)};
  return result;
}

Value sem_ordered_access(Exec *x, const Inst *inst, const Value *given) {
  Smt *s = x->smt;
  bool atomic = inst->order > ORDER_UNORDERED, is_volatile = inst->flags & FLAG_VOLATILE;
  Value *args = arena_copy(x->arena, given, inst->operand_count * sizeof *given);
  if (inst->opcode != INST_FENCE) {
    Value *pointer = &args[pointer_index(inst)];
    *pointer = undef_require_defined(x, *pointer, smt_bool(s, true), "access through a poison or undef pointer");
    (is_volatile ? touch_volatile : touch_atomic)(x, inst, args);
  }
  uint32_t added = run_checked(x)->attrs.flags & ~run_source(x)->attrs.flags;
  if (added & FN_NOSYNC && (is_volatile || inst->order > ORDER_MONOTONIC))
    run_ub_if(x, smt_bool(s, true), "a nosync function synchronises");
  if (is_volatile) permission_call(x, EFFECT_READ_INACCESSIBLE | EFFECT_WRITE_INACCESSIBLE);

  const char *name = arena_printf(x->arena, "%s%s%s%s%s", is_volatile ? "volatile " : "",
                                  atomic && inst->opcode <= INST_STORE ? "atomic " : "", ir_opcode_name(inst->opcode),
                                  inst->rmw ? " " : "", inst->rmw ? inst->rmw : "");
  Event event = {.kind = atomic ? EVENT_ATOMIC : EVENT_VOLATILE,
                 .name = name,
                 .label = arena_printf(x->arena, "%s %s%s", name, inst->sync_scope ? inst->sync_scope : "",
                                       inst->flags & FLAG_WEAK ? " weak" : ""),
                 .args = args,
                 .arg_count = inst->operand_count,
                 .type = inst->type,
                 .enabled = smt_bool(s, true),
                 .own = promises_for(x, inst, atomic),
                 .order = inst->order,
                 .failure_order = inst->failure_order};
  event.promises = event.own;
  Value r = event_run(x, event);
  return inst->opcode == INST_CMPXCHG ? finish_exchange(x, inst, args, r) : r;
}
