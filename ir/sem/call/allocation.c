/* LangRef, 'allockind': malloc, calloc, realloc, free, new, delete and their kin. They are not events, since LLVM may
 * remove or move them. */
#include <string.h>

#include "ir/sem/call/call.h"
#include "ir/sem/memory/access.h"
#include "ir/sem/memory/blocks.h"
#include "ir/sem/memory/permission.h"
#include "ir/sem/memory/pointer.h"
#include "ir/sem/undef.h"
#include "support/util.h"

typedef struct {
  const Inst *inst;
  const Value *args;
  const FunctionAttrs *attrs;
  Promises promises;
  const char *family;
} Allocator;

static const Value *argument_with(const Allocator *a, uint32_t flag) {
  for (uint32_t i = 0; i < a->promises.count; i++)
    if (a->promises.args[i].flags & flag) return &a->args[i];
  return NULL;
}

static Term defined(Exec *x, Value value) {
  return undef_require_defined(x, value, smt_bool(x->smt, true), "poison or undef is passed to an allocator")
      .lanes[0]
      .bits;
}

/* UB unless the pointer is null or the start of a live block of this family. Gives the places that are freed. */
static PlaceVec check_free(Exec *x, const Allocator *a, Value pointer) {
  Smt *s = x->smt;
  Lane lane = undef_require_defined(x, pointer, smt_bool(s, true), "poison or undef is freed").lanes[0];
  PlaceVec places = pointer_resolve(x, pointer.type, lane);
  /* LLVM takes a freed pointer to be null or the start of its block, never one that has strayed to address 0. Yet it
   * frees a pointer that was only compared with null. So straying is UB in the source alone. */
  Term null = x->side == SIDE_TARGET
                  ? pointer_is_null(x, pointer.type, lane)
                  : smt_and(s, smt_is_zero(s, provenance_block(s, lane.provenance)), smt_is_zero(s, lane.bits));
  permission_pass(x, pointer.type, lane, &(ValueAttrs){.uncaptured = CAPTURE_ALL}, EFFECT_WRITE_ARG);
  VEC_EACH (place, &places) {
    const Local *local = place->local == NO_LOCAL ? NULL : &x->run->locals.items[place->local];
    Term on_heap = local ? smt_bool(s, local->kind == LOCAL_RETURNED ||
                                           (local->kind == LOCAL_HEAP && !strcmp(local->family, a->family)))
                         : external_is_heap(x->world, place->block);
    place->when = smt_and(s, place->when, smt_not(s, null));
    Term valid = smt_and(s, smt_and(s, on_heap, smt_is_zero(s, place->offset)),
                         access_is_possible(x, pointer.type, place, access_bytes(x, 0)));
    run_ub_if(x, smt_and(s, place->when, smt_not(s, valid)), "what is freed is not a live heap block");
    if (!local && run_checked(x)->attrs.flags & FN_NOFREE) run_ub_if(x, place->when, "a nofree function frees");
  }
  return places;
}

static void release(Exec *x, const Allocator *a, const PlaceVec *places, Term when) {
  Smt *s = x->smt;
  VEC_EACH (place, places) {
    Term freed = smt_and(s, place->when, when);
    if (smt_is_false(s, freed)) continue;
    if (place->local == NO_LOCAL) {
      VEC_PUSH(x->arena, &x->run->frees,
               (Free){smt_and(s, x->run->state.path->reached, freed), place->block, a->family});
    } else {
      Slot *slot = state_edit_slot(x, place->local);
      slot->dead = smt_or(s, slot->dead, freed);
    }
  }
}

/* Whether an allocation fails is an input. If both sides allocate alike, the nth of each fails together. Otherwise
 * there is no telling which stands for which: where the input allows failure, each may fail or not. */
static Term fails(Exec *x, Term overflows, Term too_large) {
  Smt *s = x->smt;
  State *state = &x->run->state;
  const uint32_t *sites = x->world->survey.allocation_sites;
  state->allocations = smt_add(s, state->allocations, smt_const(s, EVENT_BITS, 1));
  if (sites[SIDE_SOURCE] == sites[SIDE_TARGET] && x->world->follow == FOLLOW_NONE) {
    Term failed =
        smt_or(s, too_large, exec_shared(x, "allocation fails", 1, HINT_RARE, state->allocations, NO_TERM, NO_TERM));
    if (sites[SIDE_SOURCE] > 1) exec_approximate_if(x, failed, "the failure of one of several allocations");
    return failed;
  }
  Term allowed = exec_shared(x, "allocations may fail", 1, HINT_RARE, NO_TERM, NO_TERM, NO_TERM);
  /* LLVM removes an allocation whatever its size, and takes it to succeed. */
  if (x->side == SIDE_TARGET) return smt_or(s, too_large, smt_and(s, allowed, exec_choose(x, 1, "allocation fails")));
  if (!smt_is_const(s, overflows)) exec_approximate_if(x, overflows, "an allocation that is too large");
  return smt_or(s, overflows, smt_and(s, smt_or(s, too_large, allowed), exec_choose(x, 1, "allocation fails")));
}

/* Allocators give twice the size of a pointer. The library's give more if asked; others give just what is asked.
 * It is 0 where that is no constant power of two. */
static uint64_t alignment(Exec *x, const Allocator *a) {
  uint64_t natural = a->inst->type->bits / 4, asked;
  const Value *given = argument_with(a, ATTR_ALLOCALIGN);
  if (!given) return natural;
  if (!smt_get_u64(x->smt, given->lanes[0].bits, &asked) || !asked || asked & (asked - 1) || asked > 1u << 30) return 0;
  return a->inst->call->function->libcall ? max_u64(natural, asked) : asked;
}

static Value allocate_bytes(Exec *x, const Allocator *a, Term size, Term overflows) {
  Smt *s = x->smt;
  const Type *type = a->inst->type;
  Term limit = access_bytes(x, low_mask(type->index_bits - 1));
  Term too_large = smt_or(s, overflows, smt_ult(s, limit, size));
  size = smt_and(s, size, limit);
  const Value *old = a->attrs->alloc_kind & ALLOC_RESIZE ? argument_with(a, ATTR_ALLOCPTR) : NULL;
  PlaceVec previous = old ? check_free(x, a, *old) : (PlaceVec){0};
  Term failed = fails(x, overflows, too_large), no = smt_bool(s, false);
  /* An allocator that may throw does so where another would return null. */
  bool throws = !(a->promises.flags & FN_NOUNWIND) && call_library_name(x, a->inst) &&
                !strstr(a->inst->call->function->name, "nothrow");
  if (throws) exec_approximate_if(x, too_large, "an allocation that is too large");
  if (throws && x->world->survey.models_unwinding)
    call_unwind_if(x, failed, (Lane){smt_zero(s, x->world->offset_bits), no, smt_zero(s, PROVENANCE_BITS)});
  Term exists = throws ? smt_bool(s, true) : smt_not(s, failed);

  uint32_t index = x->run->locals.count;
  Local local = {
      .kind = LOCAL_HEAP, .type = type, .family = a->family, .size = size, .align = alignment(x, a), .exists = exists};
  uint64_t declared = max_u64(a->inst->result->align, a->inst->call->function->result_attrs.align);
  local.promised_align = argument_with(a, ATTR_ALLOCALIGN) ? local.align : max_u64(declared, 8);
  if (argument_with(a, ATTR_ALLOCALIGN) && call_library_name(x, a->inst) && !throws)
    exec_approximate_if(x, smt_is_nonzero(s, smt_and(s, size, access_bytes(x, local.align - 1))),
                        "an aligned allocation of a size that is no multiple");
  Value r = exec_new_value(x, type);
  r.lanes[0] = lane_select(s, exists, local_new(x, local, contents_fresh(x)), r.lanes[0]);
  if (run_failed(x->run)) return r;
  PlaceVec start = {0};
  VEC_PUSH(x->arena, &start, local_place(x, index, smt_zero(s, x->world->offset_bits)));
  start.items[0].align = local.align;
  if (a->attrs->alloc_kind & ALLOC_ZEROED) contents_reset(x, &start.items[0], size, contents_zero(x));
  VEC_EACH (place, &previous) {
    Term old_size = block_size(x, place, type);
    bulk_copy_places(x, &start, &(PlaceVec){place, 1, 1}, smt_ite(s, smt_ult(s, old_size, size), old_size, size));
  }
  release(x, a, &previous, smt_or(s, exists, smt_is_zero(s, size)));
  local_begin_life(x, index, exists);
  return r;
}

static Value allocate(Exec *x, const Allocator *a) {
  Smt *s = x->smt;
  const uint32_t *from = a->attrs->alloc_size;
  Term size = access_length(x, defined(x, a->args[from[0] - 1])), overflows = smt_bool(s, false);
  if (from[1]) {
    Term count = access_length(x, defined(x, a->args[from[1] - 1]));
    overflows = smt_mul_overflows(s, size, count, false);
    size = smt_mul(s, size, count);
  }
  return allocate_bytes(x, a, size, overflows);
}

Value call_malloc(Exec *x, const Inst *inst, Term size) {
  Allocator a = {inst, NULL, &(FunctionAttrs){0}, {.flags = FN_NOUNWIND}, "malloc"};
  permission_call(x, EFFECT_READ_INACCESSIBLE | EFFECT_WRITE_INACCESSIBLE);
  return allocate_bytes(x, &a, size, smt_bool(x->smt, false));
}

bool call_allocator(Exec *x, const Inst *inst, const Value *args, Value *result) {
  const Function *callee = inst->call->function;
  const FunctionAttrs *attrs = inst->call->attrs.alloc_kind ? &inst->call->attrs : &callee->attrs;
  if (!attrs->alloc_kind || (callee->libcall && !call_library_name(x, inst))) return false;
  Allocator a = {inst, args, attrs, promises_of(x, inst), attrs->alloc_family ? attrs->alloc_family : ""};
  const Value *pointer = argument_with(&a, ATTR_ALLOCPTR);
  if (attrs->alloc_kind & (ALLOC_FREE | ALLOC_RESIZE) && (!pointer || pointer->type->kind != TYPE_POINTER))
    return false;
  bool sized = attrs->alloc_size[0] && attrs->alloc_kind & (ALLOC_UNINITIALIZED | ALLOC_ZEROED | ALLOC_RESIZE);
  if (!(attrs->alloc_kind & ALLOC_FREE) && (!sized || inst->type->kind != TYPE_POINTER || !alignment(x, &a)))
    return false;

  permission_call(x, EFFECT_READ_INACCESSIBLE | EFFECT_WRITE_INACCESSIBLE);
  if (attrs->alloc_kind & ALLOC_FREE && ((inst->call->attrs.flags | callee->attrs.flags) & FN_NOFREE ||
                                         (a.promises.excluded & EFFECT_WRITES) == EFFECT_WRITES)) {
    *result = exec_new_value(x, inst->type);
  } else if (attrs->alloc_kind & ALLOC_FREE) {
    PlaceVec places = check_free(x, &a, *pointer);
    release(x, &a, &places, smt_bool(x->smt, true));
    *result = exec_new_value(x, inst->type);
  } else {
    *result = allocate(x, &a);
  }
  return true;
}
