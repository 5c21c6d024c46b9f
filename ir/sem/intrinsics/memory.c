/* The intrinsics that work on memory and pointers. */
#include "ir/sem/call/call.h"
#include "ir/sem/intrinsics/intrinsics.h"
#include "ir/sem/memory/access.h"
#include "ir/sem/memory/blocks.h"
#include "ir/sem/memory/permission.h"
#include "ir/sem/memory/pointer.h"
#include "ir/sem/memory/scopes.h"
#include "ir/sem/undef.h"

static Span span_of(const Inst *call, const Value *args, uint32_t index) {
  /* The alignment has made a misaligned pointer poison already. */
  return (Span){args[index].type, args[index].lanes[0], call->call->arg_attrs[index].align};
}

static Term length_of(Exec *x, Value length) {
  return access_length(
      x, undef_require_defined(x, length, smt_bool(x->smt, true), "a poison or undef length").lanes[0].bits);
}

static bool is_volatile(Exec *x, const Value *args) { return !smt_is_false(x->smt, args[3].lanes[0].bits); }

static Value as_event(Exec *x, const Inst *call, const Value *args, uint32_t variant) {
  (void)variant;
  return call_unknown(x, call, args, smt_bool(x->smt, true), NULL);
}

static PlaceVec places_of(Exec *x, Value pointer, Term length) {
  Value defined =
      undef_require_defined(x, pointer, smt_is_nonzero(x->smt, length), "access through a poison or undef pointer");
  return pointer_resolve(x, pointer.type, defined.lanes[0]);
}

/* It changes memory as a plain one does, but may go to addresses that are no memory. A copy that is not between
 * private locals is an unknown call on its operands. */
static Value volatile_bulk(Exec *x, const Inst *call, const Value *args, bool copies) {
  Smt *s = x->smt;
  Term length = length_of(x, args[2]);
  sem_volatile_call_attrs(x, args[0]);
  if (copies) sem_volatile_call_attrs(x, args[1]);
  Value shown[] = {sem_volatile_pointer(x, args[0]), copies ? sem_volatile_pointer(x, args[1]) : args[1], args[2]};
  if (copies && (shown[0].lanes == args[0].lanes || shown[1].lanes == args[1].lanes))
    return call_unknown(x, call, args, smt_bool(s, true), "a volatile copy");
  const char *name = copies ? "volatile copy" : "volatile fill";
  /* LLVM goes by the intrinsic's declaration, which has it return and touch nothing but its arguments. */
  if (run_checked(x)->attrs.excluded & ~run_source(x)->attrs.excluded & EFFECT_WRITE_INACCESSIBLE)
    exec_approximate_if(x, smt_bool(s, true), arena_printf(x->arena, "what else a %s touches", name));
  permission_call(x, EFFECT_READ_INACCESSIBLE | EFFECT_WRITE_INACCESSIBLE);
  PlaceVec to = places_of(x, args[0], length), from = copies ? places_of(x, args[1], length) : (PlaceVec){0};
  bulk_copy_places(x, &to, &from, length);
  VEC_EACH (place, &from) {
    Access access = {.at = *place, .length = length, .wild = provenance_wild(s, args[1].lanes[0].provenance)};
    access.at.when = smt_and(s, place->when, smt_is_nonzero(s, length));
    aliasing_record(x, access);
  }
  VEC_EACH (place, &to) {
    Access access = {.at = *place, .length = length, .writes = true};
    access.at.when = smt_and(s, place->when, smt_is_nonzero(s, length));
    access.wild = provenance_wild(s, args[0].lanes[0].provenance);
    permission_access(x, &access);
    aliasing_record(x, access);
    if (!copies) contents_write(x, (Mem){.kind = MEM_FILL, .at = *place, .length = length, .value = args[1].lanes[0]});
  }
  Event event = {.kind = EVENT_VOLATILE,
                 .name = name,
                 .label = name,
                 .args = arena_copy(x->arena, shown, sizeof shown),
                 .arg_count = 3,
                 .type = call->type};
  return sem_access_event(x, event, false);
}

static Value copy(Exec *x, const Inst *call, const Value *args, uint32_t may_overlap) {
  if (is_volatile(x, args)) return volatile_bulk(x, call, args, true);
  bulk_copy(x, span_of(call, args, 0), span_of(call, args, 1), length_of(x, args[2]), may_overlap);
  return exec_new_value(x, call->type);
}

static Value fill(Exec *x, const Inst *call, const Value *args, uint32_t variant) {
  (void)variant;
  if (is_volatile(x, args)) return volatile_bulk(x, call, args, false);
  bulk_fill(x, span_of(call, args, 0), args[1].lanes[0], length_of(x, args[2]));
  return exec_new_value(x, call->type);
}

/* LangRef, 'Element Wise Atomic Memory Intrinsics'. Unordered accesses order nothing, so these run as plain ones.
 * UB: a length that is no multiple of the element's size. The pointers are aligned to that by their attributes. */
static Term whole_elements(Exec *x, const Value *args) {
  Smt *s = x->smt;
  Term length = length_of(x, args[2]);
  run_ub_if(x, smt_is_nonzero(s, smt_urem(s, length, access_length(x, args[3].lanes[0].bits))),
            "a length that splits an element");
  return length;
}

static Value copy_elements(Exec *x, const Inst *call, const Value *args, uint32_t may_overlap) {
  bulk_copy(x, span_of(call, args, 0), span_of(call, args, 1), whole_elements(x, args), may_overlap);
  return exec_new_value(x, call->type);
}

static Value fill_elements(Exec *x, const Inst *call, const Value *args, uint32_t variant) {
  (void)variant;
  bulk_fill(x, span_of(call, args, 0), args[1].lanes[0], whole_elements(x, args));
  return exec_new_value(x, call->type);
}

/* LangRef, 'llvm.experimental.memset.pattern': a store for each repetition. */
static Value fill_pattern(Exec *x, const Inst *call, const Value *args, uint32_t variant) {
  enum { MOST_STORES = 256 };
  (void)variant;
  Smt *s = x->smt;
  uint64_t count;
  if (is_volatile(x, args) || !smt_is_false(s, args[2].lanes[0].poison) ||
      !smt_get_u64(s, args[2].lanes[0].bits, &count) || count > MOST_STORES)
    return intrinsic_decline(x, call, "that is volatile, or without a small constant count");
  uint64_t stride = args[1].type->alloc_size, size = count ? (count - 1) * stride + args[1].type->store_size : 0;
  PlaceVec places = bulk_check(x, span_of(call, args, 0), access_bytes(x, size), ACCESS_WRITE);
  for (uint64_t i = 0; i < count; i++) {
    access_write(x, &places, undef_use(x, args[1]));
    VEC_EACH (place, &places) {
      place->offset = smt_add(s, place->offset, access_bytes(x, stride));
      place->align = 1;
    }
  }
  return exec_new_value(x, call->type);
}

/* LangRef, 'llvm.invariant.start' and 'llvm.invariant.end'. They only look at the memory, and as events they keep
 * the target from promising more. ir/sem/memory/invariant_start.h uses the source's promise. */
static Value mark_invariant(Exec *x, const Inst *call, const Value *args, uint32_t variant) {
  (void)variant;
  Event event = {.kind = EVENT_CALL,
                 .name = call->call->function->intrinsic,
                 .label = call->call->function->intrinsic,
                 .args = args,
                 .arg_count = call->operand_count,
                 .type = call->type,
                 .enabled = smt_bool(x->smt, true),
                 .own = call_attrs_of(x, call),
                 .approximate = "memory that is declared invariant"};
  event.own.excluded = EFFECT_ALL & ~(EFFECT_READ_ARG | EFFECT_WRITE_INACCESSIBLE);
  event.promises = event.own;
  exec_approximate_if(x, event.enabled, event.approximate);
  return event_run(x, event);
}

/* LangRef, 'llvm.lifetime.start' and 'llvm.lifetime.end'. The operand is an alloca, or poison, which does nothing. */
static Value lifetime(Exec *x, const Inst *call, const Value *args, uint32_t starts) {
  Smt *s = x->smt;
  Value pointer = args[call->operand_count - 1];
  PlaceVec places = pointer_places(x, pointer.type, pointer.lanes[0]);
  VEC_EACH (place, &places) {
    place->when = smt_and(s, place->when, smt_not(s, pointer.lanes[0].poison));
    if (place->local == NO_LOCAL || smt_is_false(s, place->when)) continue;
    contents_reset(x, place, block_size(x, place, pointer.type), starts ? contents_fresh(x) : contents_poison(x));
    Slot *slot = state_edit_slot(x, place->local);
    slot->dead = smt_ite(s, place->when, smt_bool(s, !starts), slot->dead);
    if (starts) local_begin_life(x, place->local, place->when);
    aliasing_record_life(x, *place);
  }
  return exec_new_value(x, call->type);
}

static Term stack_start(Exec *x, const Type *type) {
  return exec_shared(x, "stack pointer", type->bits, HINT_RARE, NO_TERM, NO_TERM, NO_TERM);
}

/* What is saved is how many locals there were, counted from an input. The pointer means nothing else. */
static Value stack_save(Exec *x, const Inst *call, const Value *args, uint32_t variant) {
  (void)args, (void)variant;
  Value r = exec_new_value(x, call->type);
  r.lanes[0].bits = smt_add(x->smt, stack_start(x, r.type), smt_const(x->smt, r.type->bits, x->run->locals.count + 1));
  exec_approximate_if(x, smt_bool(x->smt, true), "llvm.stacksave");
  return r;
}

static Value stack_restore(Exec *x, const Inst *call, const Value *args, uint32_t variant) {
  (void)variant;
  Smt *s = x->smt;
  Lane saved = args[0].lanes[0];
  if (!smt_is_true(s, smt_is_zero(s, saved.provenance)))
    return exec_unsupported(x, "llvm.stackrestore of an unknown pointer");
  for (uint32_t k = 0; k < x->now->state.slot_count; k++) {
    const Local *local = &x->run->locals.items[k];
    Term later =
        smt_ule(s, smt_sub(s, saved.bits, stack_start(x, args[0].type)), smt_const(s, args[0].type->bits, k + 1));
    if (local->kind != LOCAL_STACK || smt_is_false(s, later) || !x->now->state.slots[k].contents) continue;
    Place start = local_place(x, k, smt_zero(s, x->world->offset_bits));
    start.when = later;
    contents_reset(x, &start, local->size, contents_poison(x));
    Slot *slot = state_edit_slot(x, k);
    slot->dead = smt_or(s, slot->dead, later);
  }
  return exec_new_value(x, call->type);
}

/* LangRef, 'llvm.ptrmask': the address is masked, and the provenance stays. */
static Value mask(Exec *x, const Inst *call, const Value *args, uint32_t variant) {
  (void)variant;
  Smt *s = x->smt;
  const Type *type = type_scalar(call->type);
  Value r = exec_new_value(x, call->type);
  for (uint32_t i = 0; i < r.type->lane_count; i++) {
    Term address = pointer_address(x, type, args[0].lanes[i]);
    Term cleared = smt_and(s, address, smt_not(s, smt_resize(s, args[1].lanes[i].bits, type->index_bits, false)));
    r.lanes[i] = pointer_move(x, type, args[0].lanes[i], smt_neg(s, cleared));
    lane_poison_if(s, &r.lanes[i], args[1].lanes[i].poison);
  }
  return r;
}

/* LangRef, 'llvm.objectsize': the compiler may give any bound on the bytes that remain, from below or from above. */
static Value object_size(Exec *x, const Inst *call, const Value *args, uint32_t variant) {
  (void)variant;
  Smt *s = x->smt;
  uint32_t width = call->type->bits;
  Term remaining = smt_zero(s, x->world->offset_bits), lower = args[1].lanes[0].bits;
  PlaceVec places = pointer_resolve(x, args[0].type, args[0].lanes[0]);
  VEC_EACH (place, &places) {
    Term size = block_size(x, place, args[0].type);
    remaining = smt_ite(s, smt_and(s, place->when, smt_ule(s, place->offset, size)), smt_sub(s, size, place->offset),
                        remaining);
  }
  Term answer = exec_choose(x, width, "objectsize"), wide = access_length(x, answer);
  Term holds = smt_ite(s, lower, smt_ule(s, wide, remaining), smt_ule(s, remaining, wide));
  /* Null has no bytes, unless the call says that its size is unknown. */
  Term null_is_unknown = smt_or(s, args[2].lanes[0].bits, smt_bool(s, args[0].type->address_space));
  Term is_null = smt_and(s, smt_is_zero(s, args[0].lanes[0].bits), smt_is_zero(s, args[0].lanes[0].provenance));
  holds = smt_and(s, holds, smt_not(s, smt_and(s, is_null, null_is_unknown)));
  Value r = exec_new_value(x, call->type);
  r.lanes[0].bits =
      smt_ite(s, smt_or(s, holds, args[0].lanes[0].poison), answer, smt_sext(s, smt_not(s, lower), width));
  exec_approximate_if(x, smt_bool(s, true), "llvm.objectsize");
  return r;
}

static Value same_pointer(Exec *x, const Inst *call, const Value *args, uint32_t variant) {
  (void)x, (void)call, (void)variant;
  return args[0];
}

static Value declare_scope(Exec *x, const Inst *call, const Value *args, uint32_t variant) {
  (void)args, (void)variant;
  scopes_declare(x, call);
  return exec_new_value(x, call->type);
}

const Intrinsic memory_intrinsics[] = {
    {"llvm.memcpy", copy, false, false},
    {"llvm.memcpy.inline", copy, false, false},
    {"llvm.memmove", copy, true, false},
    {"llvm.memset", fill, 0, false},
    {"llvm.memset.inline", fill, 0, false},
    {"llvm.memcpy.element.unordered.atomic", copy_elements, false, false},
    {"llvm.memmove.element.unordered.atomic", copy_elements, true, false},
    {"llvm.memset.element.unordered.atomic", fill_elements, 0, false},
    {"llvm.experimental.memset.pattern", fill_pattern, 0, true},
    {"llvm.invariant.start", mark_invariant, 0, true},
    {"llvm.invariant.end", mark_invariant, 0, true},
    {"llvm.lifetime.start", lifetime, true, false},
    {"llvm.lifetime.end", lifetime, false, false},
    {"llvm.stacksave", stack_save, 0, true},
    {"llvm.stackrestore", stack_restore, 0, true},
    {"llvm.ptrmask", mask, 0, false},
    {"llvm.objectsize", object_size, 0, true},
    {"llvm.threadlocal.address", same_pointer, 0, false},
    {"llvm.launder.invariant.group", same_pointer, 0, false},
    {"llvm.strip.invariant.group", same_pointer, 0, false},
    {"llvm.experimental.noalias.scope.decl", declare_scope, 0, false},
    {"llvm.sideeffect", as_event, 0, false},
    {"llvm.trap", as_event, false, false},
    {"llvm.debugtrap", as_event, false, false},
    {"llvm.ubsantrap", as_event, false, false},
    {0},
};
