/* Volatile accesses, atomics and fences, as events. An event that reads is also shown what the location held, so the
 * two sides have to agree on that. */
#include <string.h>

#include "ir/deallocation.h"
#include "ir/sem/call/call.h"
#include "ir/sem/float/float.h"
#include "ir/sem/memory/access.h"
#include "ir/sem/memory/blocks.h"
#include "ir/sem/memory/permission.h"
#include "ir/sem/memory/pointer.h"
#include "ir/sem/memory/races.h"
#include "ir/sem/memory/reach.h"
#include "ir/sem/undef.h"

static bool is_unescaped_local(Exec *x, Value pointer) {
  PlaceVec places = pointer_places(x, pointer.type, pointer.lanes[0]);
  VEC_EACH (place, &places)
    if (place->local == NO_LOCAL) return false;
  EscapeSet known = escape_set_escaped(x);
  escape_set_close(x, &known, NULL);
  VEC_EACH (place, &places)
    if (!smt_is_false(x->smt, known.locals[place->local])) return false;
  return true;
}

/* The pointer is to a local that the outside cannot get at. */
static bool is_private(Exec *x, Value pointer) {
  PlaceVec places = pointer_places(x, pointer.type, pointer.lanes[0]);
  VEC_EACH (place, &places)
    if (place->local == NO_LOCAL || x->run->locals.items[place->local].exposed) return false;
  return is_unescaped_local(x, pointer);
}

static bool is_constant(Exec *x, Value pointer) {
  PlaceVec places = pointer_places(x, pointer.type, pointer.lanes[0]);
  return places.count == 1 && smt_is_true(x->smt, block_is_constant(x, &places.items[0]));
}

/* No other thread can change a constant or a private local, or synchronise through one. An unordered access orders
 * nothing, and is run as a plain one that sees other threads' stores (ir/sem/memory/races.h). */
static Ordering shared_order(Exec *x, const Inst *inst, Value pointer) {
  return inst->order && !is_constant(x, pointer) && !is_private(x, pointer) ? inst->order : ORDER_NONE;
}

static bool synchronises(Exec *x, const Inst *inst, Value pointer) {
  return inst->order > ORDER_UNORDERED && shared_order(x, inst, pointer);
}

bool sem_is_ordered(Exec *x, const Inst *inst, Value pointer) {
  return inst->flags & FLAG_VOLATILE || synchronises(x, inst, pointer);
}

/* A ptrtoint that leads nowhere may be dropped, so it must not decide whether the address is compared. */
Value sem_volatile_pointer(Exec *x, Value pointer) {
  return is_unescaped_local(x, pointer) ? exec_new_value(x, pointer.type) : pointer;
}

static void ub_if_nosync_is_added(Exec *x) {
  if (run_checked(x)->attrs.flags & ~run_source(x)->attrs.flags & FN_NOSYNC)
    run_ub_if(x, smt_bool(x->smt, true), "a nosync function synchronises");
}

/* LangRef 23, 'nofree': it also rules out that another thread is made to free memory. */
static void ub_if_nofree_is_added(Exec *x) {
  const char *why = "whether a release in a nofree function lets another thread free memory";
  if (!x->pair->follows_llvm_23 || !(run_checked(x)->attrs.flags & ~run_source(x)->attrs.flags & FN_NOFREE)) return;
  exec_approximate_if(x, smt_bool(x->smt, true), why);
  run_ub_if(x, smt_bool(x->smt, true), why);
}

/* LangRef, 'nosync', and item 4 of "Pointer Capture". */
void sem_volatile_call_attrs(Exec *x, Value pointer) {
  if (!x->now->inst->call) call_touch_hidden_memory(x, HIDDEN_READ | HIDDEN_WRITE);
  ub_if_nosync_is_added(x);
  permission_capture(x, pointer.lanes[0], CAPTURE_ALL, smt_bool(x->smt, true));
}

/* Across an atomic that orders, other threads may read and write whatever a callee could. Any other access touches
 * only its location. LangRef, "Volatile Memory Accesses": only after a store may execution stop. */
Value sem_access_event(Exec *x, Event event, bool may_stop) {
  event.enabled = smt_bool(x->smt, true);
  event.own = call_attrs_none(x, event.arg_count);
  event.own.flags = FN_NOUNWIND | FN_NOFREE | (may_stop ? 0u : FN_WILLRETURN);
  bool orders = event.order > ORDER_MONOTONIC || event.failure_order > ORDER_MONOTONIC;
  event.own.excluded = orders ? 0 : EFFECT_ALL & ~(EFFECT_READ_INACCESSIBLE | EFFECT_WRITE_INACCESSIBLE);
  event.promises = event.own;
  return event_run(x, event);
}

static Term changed_integer(Smt *s, const char *name, Term a, Term b) {
  Term zero = smt_zero(s, smt_width(s, a)), one = smt_const(s, smt_width(s, a), 1);
  const struct {
    const char *name;
    Term result;
  } operations[] = {
      {"add", smt_add(s, a, b)},
      {"sub", smt_sub(s, a, b)},
      {"and", smt_and(s, a, b)},
      {"nand", smt_not(s, smt_and(s, a, b))},
      {"or", smt_or(s, a, b)},
      {"xor", smt_xor(s, a, b)},
      {"max", smt_ite(s, smt_slt(s, b, a), a, b)},
      {"min", smt_ite(s, smt_slt(s, a, b), a, b)},
      {"umax", smt_ite(s, smt_ult(s, b, a), a, b)},
      {"umin", smt_ite(s, smt_ult(s, a, b), a, b)},
      {"uinc_wrap", smt_ite(s, smt_ult(s, a, b), smt_add(s, a, one), zero)},
      {"udec_wrap", smt_ite(s, smt_or(s, smt_is_zero(s, a), smt_ult(s, b, a)), b, smt_sub(s, a, one))},
      {"usub_cond", smt_ite(s, smt_ult(s, a, b), a, smt_sub(s, a, b))},
      {"usub_sat", smt_ite(s, smt_ult(s, a, b), zero, smt_sub(s, a, b))},
  };
  for (size_t i = 0; i < sizeof operations / sizeof *operations; i++)
    if (!strcmp(name, operations[i].name)) return operations[i].result;
  return NO_TERM;
}

/* LangRef, 'atomicrmw': what it stores. */
static Value changed(Exec *x, const Inst *inst, Value old, Value operand) {
  if (!strcmp(inst->rmw, "xchg")) return operand;
  if (type_scalar(old.type)->kind == TYPE_FLOAT) return sem_float_rmw(x, inst, old, operand);
  Value r = exec_new_value(x, old.type);
  for (uint32_t i = 0; i < r.type->lane_count; i++) {
    r.lanes[i] = (Lane){changed_integer(x->smt, inst->rmw, old.lanes[i].bits, operand.lanes[i].bits),
                        smt_or(x->smt, old.lanes[i].poison, operand.lanes[i].poison), NO_TERM};
    if (!r.lanes[i].bits) return exec_unsupported(x, "atomicrmw %s", inst->rmw);
  }
  return r;
}

typedef struct {
  const Inst *inst;
  Value pointer;
  const Value *operands; /* the others */
  const Type *type;      /* of the location */
  PlaceVec places;
  bool atomic;
} Ordered;

/* A volatile access may go to an address that is no memory, such as a device's register. A local is memory. */
static PlaceVec locate(Exec *x, const Ordered *o) {
  Smt *s = x->smt;
  const Inst *inst = o->inst;
  Term length = access_bytes(x, o->type->store_size);
  Lane pointer = o->pointer.lanes[0];
  if (!(inst->flags & FLAG_VOLATILE))
    return access_check(x, (AccessRequest){o->pointer.type, pointer, length, inst->align, smt_bool(s, true),
                                           inst->opcode == INST_LOAD ? ACCESS_INTEGER : ACCESS_WRITE});
  run_ub_if(x, smt_not(s, pointer_is_aligned(x, o->pointer.type, pointer, inst->align)), "misaligned access");
  permission_call(x, EFFECT_READ_INACCESSIBLE | EFFECT_WRITE_INACCESSIBLE);
  sem_volatile_call_attrs(x, o->pointer);
  PlaceVec places = pointer_resolve(x, o->pointer.type, pointer);
  VEC_EACH (place, &places) {
    place->align = inst->align;
    Access access = {.at = *place, .length = length, .writes = inst->opcode != INST_LOAD, .reads_integer = true};
    permission_access(x, &access);
    access.wild = provenance_wild(s, pointer.provenance);
    aliasing_record(x, access);
    if (place->local != NO_LOCAL && x->run->locals.items[place->local].kind != LOCAL_RETURNED)
      run_ub_if(x, smt_and(s, place->when, smt_not(s, access_in_bounds(x, o->pointer.type, place, length))),
                OUTSIDE_BLOCK);
  }
  return places;
}

/* The outside gives the value of an atomic. That of a volatile load is what memory holds, unless a device or a signal
 * handler changes it. */
static Term comes_from_outside(Exec *x, const Ordered *o) {
  if (o->atomic || is_private(x, o->pointer)) return smt_bool(x->smt, o->atomic);
  Term changed = exec_shared(x, "volatile value", 1, HINT_RARE, x->now->state.events, NO_TERM, NO_TERM);
  /* A ptrtoint whose result gets nowhere counts too, and the other side may lack it. */
  if (is_unescaped_local(x, o->pointer)) exec_approximate_if(x, changed, "who can change a volatile local");
  return changed;
}

static const char *name_of(Exec *x, const Inst *inst, bool atomic) {
  return arena_printf(x->arena, "%s%s%s%s%s", inst->flags & FLAG_VOLATILE ? "volatile " : "",
                      atomic && (inst->opcode == INST_LOAD || inst->opcode == INST_STORE) ? "atomic " : "",
                      ir_opcode_name(inst->opcode), inst->rmw ? " " : "", inst->rmw ? inst->rmw : "");
}

/* A volatile access that is `unordered` is no atomic event, but has to stay atomic. */
static Value announce(Exec *x, const Inst *inst, Ordering order, const Value *args, uint32_t count, const Type *type) {
  bool atomic = order > ORDER_UNORDERED;
  bool orders = inst->order > ORDER_MONOTONIC || inst->failure_order > ORDER_MONOTONIC;
  if (orders && strcmp(inst->sync_scope, "singlethread") != 0) ub_if_nosync_is_added(x);
  if (order_releases(order)) ub_if_nofree_is_added(x);
  /* A call that writes nothing may be merged or dropped, and what it orders would be lost. */
  bool only_reads = (run_checked(x)->attrs.excluded & EFFECT_WRITES) == EFFECT_WRITES;
  if (inst->opcode == INST_FENCE || (atomic && only_reads && inst->order > ORDER_MONOTONIC))
    permission_call(x, EFFECT_WRITE_OTHER);
  const char *name = name_of(x, inst, atomic);
  Event event = {.kind = atomic ? EVENT_ATOMIC : EVENT_VOLATILE,
                 .name = name,
                 .label = arena_printf(x->arena, "%s %s%s", name, inst->sync_scope ? inst->sync_scope : "",
                                       inst->flags & FLAG_WEAK ? " weak" : ""),
                 .args = args,
                 .arg_count = count,
                 .type = type,
                 .order = order,
                 .failure_order = atomic ? inst->failure_order : ORDER_NONE};
  return sem_access_event(x, event, inst->opcode == INST_STORE && inst->flags & FLAG_VOLATILE);
}

/* Runs the event, if the access is one, and gives the value that it finds. */
static Value find(Exec *x, const Ordered *o) {
  const Inst *inst = o->inst;
  Value held = inst->opcode == INST_STORE ? (Value){0} : access_read(x, &o->places, o->type);
  if (!o->atomic && !(inst->flags & FLAG_VOLATILE)) return held;
  Value *args = ARENA_ARRAY(x->arena, Value, inst->operand_count + 1);
  uint32_t count = 0;
  args[count++] = sem_volatile_pointer(x, o->pointer);
  for (; count < inst->operand_count; count++)
    args[count] = undef_use(x, o->operands[count - 1]);
  if (held.type && o->atomic) args[count++] = undef_use(x, held);
  Ordering order = x->world->modes.uninterrupted ? ORDER_NONE : shared_order(x, inst, o->pointer);
  Value given = announce(x, inst, order, args, count, held.type ? o->type : inst->type);
  if (!held.type) return held;
  Value found = value_select(x, comes_from_outside(x, o), given, held);
  if (inst->opcode == INST_LOAD) races_note_load(x, &o->places, held, found);
  return found;
}

static void store(Exec *x, const Ordered *o, Value value) {
  (o->atomic ? races_store : access_write)(x, &o->places, value);
}

/* LangRef, 'cmpxchg'. A weak one may fail even where it finds the value that it expects. */
static Value exchange(Exec *x, const Ordered *o, Value found) {
  Smt *s = x->smt;
  Lane a = found.lanes[0], b = o->operands[0].lanes[0];
  Term equal = a.provenance ? pointer_compare(x, o->type, ICMP_EQ, a, b) : smt_eq(s, a.bits, b.bits),
       poison = smt_or(s, a.poison, b.poison);
  if (o->inst->flags & FLAG_WEAK)
    equal = smt_and(s, equal,
                    o->atomic ? exec_shared(x, "exchange succeeds", 1, HINT_INT, x->now->state.events, NO_TERM, NO_TERM)
                              : exec_choose(x, 1, "weak exchange"));
  Value stored = exec_new_value(x, o->type), r = exec_new_value(x, o->inst->type);
  stored.lanes[0] = lane_select(s, equal, o->operands[1].lanes[0], a);
  lane_poison_if(s, &stored.lanes[0], poison);
  store(x, o, undef_use(x, stored));
  r.lanes[0] = a;
  r.lanes[1] = (Lane){equal, poison, NO_TERM};
  return r;
}

static void note_operation(Exec *x, Access access, Term stores, uint32_t start) {
  const char *scope = access.inst->sync_scope;
  if (*scope) exec_approximate_if(x, smt_bool(x->smt, true), "the threads that a syncscope includes");
  VEC_PUSH(x->arena, &x->run->atomics, (AtomicOperation){access, stores, start, x->run->accesses.count});
}

static Value fence(Exec *x, const Inst *inst) {
  if (!x->world->modes.uninterrupted) return announce(x, inst, inst->order, NULL, 0, inst->type);
  note_operation(x, (Access){.inst = inst, .step = x->run->trace.count, .at.when = run_reached(x)},
                 smt_bool(x->smt, false), x->run->accesses.count);
  return exec_new_value(x, inst->type);
}

static Value perform(Exec *x, const Ordered *o) {
  const Inst *inst = o->inst;
  Value found = find(x, o);
  if (inst->opcode == INST_CMPXCHG) return exchange(x, o, found);
  if (inst->opcode == INST_STORE) store(x, o, o->operands[0]);
  if (inst->opcode == INST_ATOMICRMW) store(x, o, changed(x, inst, undef_use(x, found), o->operands[0]));
  return inst->opcode == INST_STORE ? exec_new_value(x, inst->type) : found;
}

Value sem_ordered_access(Exec *x, const Inst *inst, const Value *args) {
  if (inst->opcode == INST_FENCE) return fence(x, inst);
  AccessVec *accesses = &x->run->accesses;
  bool stores = inst->opcode == INST_STORE;
  Ordered o = {.inst = inst, .operands = stores ? args : args + 1};
  o.pointer =
      undef_require_defined(x, args[stores], smt_bool(x->smt, true), "access through a poison or undef pointer");
  o.type = inst->opcode == INST_LOAD ? inst->type : o.operands[0].type;
  bool is_shared = synchronises(x, inst, o.pointer);
  o.atomic = is_shared && !x->world->modes.uninterrupted;
  uint32_t first_access = accesses->count;
  o.places = locate(x, &o);
  uint32_t end = accesses->count;
  for (uint32_t i = first_access; i < end; i++)
    accesses->items[i].is_atomic_event = is_shared;
  Value result = perform(x, &o);
  if (o.atomic || !is_shared || run_failed(x->run)) return result;

  if (o.pointer.type->address_space)
    exec_approximate_if(x, smt_bool(x->smt, true), "the threads that share an address space");
  Term writes = inst->opcode == INST_CMPXCHG ? result.lanes[1].bits : smt_bool(x->smt, inst->opcode != INST_LOAD);
  for (uint32_t i = first_access; i < end; i++)
    note_operation(x, accesses->items[i], writes, first_access);
  return result;
}
