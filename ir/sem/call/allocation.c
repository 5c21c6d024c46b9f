/* LangRef, 'allockind': malloc, calloc, realloc, free, new, delete and their kin make and end local blocks.
 *
 * A silent allocator does nothing else, and its calls are no events. Any other may throw, or touch memory, so its call
 * is an event too. LLVM removes an allocation of either kind together with its free, so the source may leave out those
 * events (ir/sem/call/optional.h). */
#include <string.h>

#include "ir/sem/call/allocator.h"
#include "ir/sem/call/call.h"
#include "ir/sem/call/heap.h"
#include "ir/sem/call/library/library.h"
#include "ir/sem/call/optional.h"
#include "ir/sem/memory/blocks.h"
#include "ir/sem/memory/compare.h"
#include "ir/sem/memory/permission.h"
#include "ir/sem/memory/pointer.h"
#include "ir/sem/undef.h"
#include "support/util.h"

static Term defined(Exec *x, Value value) {
  return undef_require_defined(x, value, smt_bool(x->smt, true), "poison or undef is passed to an allocator")
      .lanes[0]
      .bits;
}

/* ---- Freeing ---- */

/* C and C++ require a block to go back to its own allocator. The LangRef says nothing of other families. */
static void check_family(Exec *x, const Allocator *a, const Place *place) {
  const Local *local = place->local == NO_LOCAL ? NULL : &x->run->locals.items[place->local];
  if (!local || local->kind != LOCAL_HEAP || !strcmp(local->family, a->family)) return;
  const char *why = "a block is freed by another family of allocators";
  if (allocator_family_is_standard(local->family) && allocator_family_is_standard(a->family))
    run_ub_if(x, place->when, why);
  else
    run_disputed_ub_if(x, place->when, why);
}

/* LLVM takes a pointer that has left its block and landed on address 0 now for null, and now for one to the block. The
 * outside gives no such pointer (docs/assumptions.md), so an input with one need not be looked at. */
static void note_strayed(Exec *x, const Type *type, Lane pointer, Term is_null) {
  Smt *s = x->smt;
  const char *why = "a pointer that has strayed to null";
  Term strayed = smt_and(s, is_null, smt_is_nonzero(s, pointer.bits));
  if (smt_is_false(s, strayed)) return;
  exec_approximate_if(x, strayed, why);
  if (pointer_null_is_valid(x, type) || x->world->survey.has_inttoptr) return;
  run_ub_if(x, smt_and(s, strayed, compare_is_plain_null(x, type, pointer)), why);
}

/* LangRef, 'noalias': LLVM takes a free through another pointer for a write that the attribute rules out. */
static void flag_spurious_noalias(Exec *x, const Place *place) {
  Smt *s = x->smt;
  const Function *f = run_source(x);
  for (uint32_t i = 0; x->side == SIDE_SOURCE && place->local == NO_LOCAL && i < f->param_count; i++) {
    if (!(f->params[i].attrs.flags & ATTR_NOALIAS) || f->params[i].type->kind != TYPE_POINTER) continue;
    Term same_block = smt_eq(s, place->block, provenance_block(s, x->run->arguments[i].lanes[0].provenance));
    exec_approximate_if(x, smt_and(s, smt_and(s, place->when, same_block), smt_not(s, tag_is(s, place->tag, i))),
                        "whether the block of a noalias parameter is freed through another pointer");
  }
}

/* UB unless the pointer is null or the start of a live heap block. Gives the places that are freed. */
static PlaceVec check_free(Exec *x, const Allocator *a) {
  Smt *s = x->smt;
  const Type *type = a->pointer->type;
  Lane lane = undef_require_defined(x, *a->pointer, smt_bool(s, true), "poison or undef is freed").lanes[0];
  PlaceVec places = pointer_resolve(x, type, lane);
  Term null = pointer_is_null(x, type, lane);
  if (x->side == SIDE_SOURCE) note_strayed(x, type, lane, null);
  uint32_t effects = EFFECT_WRITE_ARG | (a->attrs->alloc_kind & ALLOC_RESIZE ? EFFECT_READ_ARG : 0u);
  permission_pass(x, type, lane, &(ValueAttrs){.uncaptured = CAPTURE_ALL}, effects);
  x->run->free_calls++;
  VEC_EACH (place, &places) {
    const Local *local = place->local == NO_LOCAL ? NULL : &x->run->locals.items[place->local];
    Term on_heap = local ? smt_bool(s, local->kind == LOCAL_RETURNED || local->kind == LOCAL_HEAP)
                         : external_is_heap(x->world, place->block);
    place->when = smt_and(s, place->when, smt_not(s, null));
    Term valid = smt_and(s, smt_and(s, on_heap, smt_is_zero(s, place->offset)),
                         access_is_possible(x, type, place, access_bytes(x, 0)));
    run_ub_if(x, smt_and(s, place->when, smt_not(s, valid)), "what is freed is not a live heap block");
    check_family(x, a, place);
    flag_spurious_noalias(x, place);
    if (!local && run_checked(x)->attrs.flags & FN_NOFREE) run_ub_if(x, place->when, "a nofree function frees");
  }
  return places;
}

static Term was_left_out(Exec *x, const Place *place) {
  Term left_out = place->local == NO_LOCAL ? NO_TERM : x->run->locals.items[place->local].left_out;
  return left_out ? left_out : smt_bool(x->smt, false);
}

/* A silent free changes inaccessible memory, unless it is left out together with its allocation. */
static void count_free(Exec *x, const PlaceVec *places, Term when) {
  Smt *s = x->smt;
  State *state = &x->now->state;
  Term frees = smt_bool(s, false);
  VEC_EACH (place, places)
    frees = smt_or(s, frees, smt_and(s, place->when, smt_not(s, was_left_out(x, place))));
  state->deallocations = smt_add(s, state->deallocations, smt_zext(s, smt_and(s, frees, when), EVENT_BITS));
}

static void release(Exec *x, const Allocator *a, const PlaceVec *places, Term when) {
  Smt *s = x->smt;
  if (a->is_silent) count_free(x, places, when);
  VEC_EACH (place, places) {
    Term freed = smt_and(s, place->when, when);
    if (smt_is_false(s, freed)) continue;
    Place block = *place;
    block.when = freed;
    aliasing_record_life(x, block);
    if (place->local == NO_LOCAL) {
      VEC_PUSH(x->arena, &x->run->frees,
               (Free){smt_and(s, x->now->state.path->reached, freed), place->block, a->family});
    } else {
      Slot *slot = state_edit_slot(x, place->local);
      slot->dead = smt_or(s, slot->dead, freed);
    }
  }
}

/* ---- The event of an allocator that is not silent ---- */

/* The callee is told which block it gets back only if that is not local. It is given no pointer to keep. Its result
 * says whether it fails. */
static Event allocator_event(Exec *x, const Allocator *a, const PlaceVec *freed) {
  Smt *s = x->smt;
  Value *args = arena_copy(x->arena, a->args, a->inst->operand_count * sizeof *args);
  Term block = smt_zero(s, BLOCK_BITS);
  VEC_EACH (place, freed)
    block =
        smt_ite(s, place->when, place->local == NO_LOCAL ? place->block : smt_const(s, BLOCK_BITS, FIRST_LOCAL), block);
  if (a->pointer && a->pointer->type->kind == TYPE_POINTER)
    args[a->pointer - a->args] = library_value(x, &library_i16, block);

  Event event = call_event(x, a->inst, args, smt_bool(s, true), NULL);
  event.label = arena_printf(x->arena, "%s %s", a->name, event.label);
  event.callee = (Value){0};
  event.type = a->attrs->alloc_kind & ALLOC_FREE ? a->inst->type : &library_i8;
  event.own.result = event.promises.result = 0;
  event.is_allocation = !(a->attrs->alloc_kind & ALLOC_FREE);
  bool is_new = a->is_library && !a->pointer;
  x->world->inputs->calls_new |= is_new;
  if (is_new && x->world->modes.new_is_quiet) {
    event.promises.excluded |= EFFECT_ALL & ~(uint32_t)(EFFECT_READ_INACCESSIBLE | EFFECT_WRITE_INACCESSIBLE);
    event.promises.flags |= FN_NOFREE;
  }
  /* With a profile, LLVM calls the form of new that is told how hot the block is. */
  if (strstr(a->name, "hot_cold")) event.reshaped = arena_printf(x->arena, "the library function %s", a->name);
  /* Only where there is one call in all can no other be the one that was removed. */
  event.has_rivals = x->world->survey.allocation_sites[SIDE_SOURCE] > 1 ||
                     x->world->options.inline_mode != INLINE_NONE || x->now->frame->cfg->has_loops;
  return event;
}

static uint32_t calls_of(const Exec *x, Side side, const Global *callee) {
  uint32_t count = 0;
  VEC_EACH (site, &x->world->survey.calls[side])
    count += (*site)->call->callee->kind == OPERAND_GLOBAL && (*site)->call->callee->global == callee;
  return count;
}

/* Where the target has as many calls of the callee, the source tries to match it by making them all. */
static bool may_have_lost_calls(const Exec *x, const Allocator *a) {
  const Global *callee = a->inst->call->callee->global;
  return x->side == SIDE_SOURCE && (x->world->options.inline_mode != INLINE_NONE ||
                                    calls_of(x, SIDE_SOURCE, callee) != calls_of(x, SIDE_TARGET, callee));
}

static Term target_makes_any(const Exec *x, const Event *event) {
  Term any = smt_bool(x->smt, false);
  if (!x->run->hints) return any;
  VEC_EACH (other, x->run->hints->events)
    if (!strcmp(other->label, event->label)) any = smt_or(x->smt, any, other->executed);
  return any;
}

static HeapOutcome call_to_allocate(Exec *x, const Allocator *a, const PlaceVec *previous, Term overflows,
                                    Term too_large) {
  Smt *s = x->smt;
  Event event = allocator_event(x, a, previous);
  if (x->side == SIDE_SOURCE) event.optional = smt_bool(s, true);
  if (may_have_lost_calls(x, a)) event.enabled = optional_target_makes(x, &event, event.has_rivals);
  Term left_out = smt_not(s, event.enabled);
  if (event.has_rivals) exec_approximate_if(x, smt_and(s, left_out, target_makes_any(x, &event)), OPTIONAL_CALL);
  if (previous->count) exec_approximate_if(x, left_out, OPTIONAL_CALL);
  exec_approximate_if(x, smt_and(s, left_out, too_large), HEAP_TOO_LARGE);

  event_run(x, event);
  Term made_and_failed = too_large;
  if (a->never_null)
    run_ub_if(x, smt_and(s, event.enabled, too_large), "operator new returns a block that is too large");
  else
    made_and_failed = smt_or(s, too_large, event_allocation_fails(x, x->now->state.events));
  return (HeapOutcome){a->never_null ? smt_bool(s, false) : smt_ite(s, left_out, overflows, made_and_failed), left_out};
}

/* The call may be left out if it frees nothing, or a block whose allocation was. */
static void call_to_free(Exec *x, const Allocator *a, const PlaceVec *places) {
  Smt *s = x->smt;
  Term needed = smt_bool(s, false), is_external = needed, frees = needed;
  VEC_EACH (place, places) {
    const Local *local = place->local == NO_LOCAL ? NULL : &x->run->locals.items[place->local];
    needed = smt_or(s, needed, smt_and(s, place->when, smt_not(s, was_left_out(x, place))));
    frees = smt_or(s, frees, place->when);
    if (!local || local->kind != LOCAL_HEAP) is_external = smt_or(s, is_external, place->when);
  }
  Event event = allocator_event(x, a, places);
  if (x->side == SIDE_SOURCE) event.optional = smt_not(s, event.has_rivals ? is_external : needed);
  if (may_have_lost_calls(x, a))
    event.enabled = smt_or(s, needed, smt_and(s, smt_not(s, frees), optional_target_makes(x, &event, true)));
  event_run(x, event);
}

/* ---- Allocating ---- */

/* Blocks lie at multiples of twice the size of a pointer, or of what the source says of the result. The library's
 * allocators give more if asked; others give just what is asked. It is 0 where that is no constant power of two. */
static uint64_t alignment(Exec *x, const Allocator *a) {
  uint64_t natural = max_u64(a->inst->type->bits / 4, a->promised_align), asked;
  if (!a->alignment) return natural;
  Term given = a->alignment->lanes[0].bits;
  if (!smt_get_u64(x->smt, given, &asked) || !asked || asked & (asked - 1) || asked > 1u << 30) return 0;
  return max_u64(a->is_library ? natural : a->promised_align, asked);
}

/* C11 7.22.3.5 leaves it open whether a realloc to no bytes that gives null has freed the block. */
static Term frees_although_it_fails(Exec *x, const Allocator *a, Term size) {
  if (!a->is_library) return smt_bool(x->smt, false);
  Term keeps = exec_shared(x, "realloc of no bytes keeps the block", 1, HINT_RARE, NO_TERM, NO_TERM, NO_TERM);
  return smt_and(x->smt, smt_is_zero(x->smt, size), smt_not(x->smt, keeps));
}

static Value allocate_bytes(Exec *x, const Allocator *a, Term size, Term overflows) {
  Smt *s = x->smt;
  const Type *type = a->inst->type;
  Term limit = access_bytes(x, low_mask(type->index_bits - 1));
  Term too_large = smt_or(s, overflows, smt_ult(s, limit, size));
  size = smt_and(s, size, limit);
  PlaceVec previous = a->attrs->alloc_kind & ALLOC_RESIZE ? check_free(x, a) : (PlaceVec){0};
  State before = previous.count ? state_snapshot(x) : x->now->state;
  HeapOutcome outcome = a->is_silent ? heap_allocate(x, a, size, overflows, too_large)
                                     : call_to_allocate(x, a, &previous, overflows, too_large);
  Term exists = smt_not(s, outcome.failed);

  uint32_t index = x->run->locals.count;
  Local local = {.kind = LOCAL_HEAP,
                 .type = type,
                 .family = a->family,
                 .size = size,
                 .align = alignment(x, a),
                 .exists = exists,
                 .left_out = outcome.left_out};
  if (a->is_library) local.promised_align = a->alignment ? local.align : max_u64(a->promised_align, 8);
  if (a->alignment && a->is_library && a->is_silent)
    exec_approximate_if(x, smt_is_nonzero(s, smt_and(s, size, access_bytes(x, local.align - 1))),
                        "an aligned allocation of a size that is no multiple");
  Value r = exec_new_value(x, type);
  r.lanes[0] = lane_select(s, exists, local_new(x, local, contents_fresh(x)), r.lanes[0]);
  if (run_failed(x->run)) return r;
  heap_place(x, a, &x->run->locals.items[index]);

  PlaceVec start = {0};
  VEC_PUSH(x->arena, &start, local_place(x, index, smt_zero(s, x->world->offset_bits)));
  if (a->is_library || a->alignment) start.items[0].align = local.align;
  if (a->attrs->alloc_kind & ALLOC_ZEROED) contents_reset(x, &start.items[0], size, contents_zero(x));
  VEC_EACH (place, &previous) {
    Term old_size = block_size(x, place, type), kept = smt_ite(s, smt_ult(s, old_size, size), old_size, size);
    bulk_copy_from(x, &start, &(PlaceVec){place, 1, 1}, &before, kept);
  }
  if (previous.count) release(x, a, &previous, smt_or(s, exists, frees_although_it_fails(x, a, size)));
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

static Value deallocate(Exec *x, const Allocator *a) {
  PlaceVec places = check_free(x, a);
  /* The block is gone before the callee looks at memory, since LLVM drops the last stores to it. */
  release(x, a, &places, smt_bool(x->smt, true));
  if (!a->is_silent) call_to_free(x, a, &places);
  return exec_new_value(x, a->inst->type);
}

static void begin_call(Exec *x) {
  permission_call(x, EFFECT_READ_INACCESSIBLE | EFFECT_WRITE_INACCESSIBLE);
  call_touch_hidden_memory(x, HIDDEN_READ | HIDDEN_WRITE);
  x->run->allocator_calls++;
}

Value call_malloc(Exec *x, const Inst *inst, Term size) {
  Allocator a = {.inst = inst, .attrs = &(FunctionAttrs){0}, .family = "malloc", .is_library = true, .is_silent = true};
  begin_call(x);
  return allocate_bytes(x, &a, size, smt_bool(x->smt, false));
}

bool call_allocator(Exec *x, const Inst *inst, const Value *args, Value *result) {
  Allocator a;
  if (!allocator_describe(x, inst, args, &a)) return false;
  bool frees = a.attrs->alloc_kind & ALLOC_FREE;
  if (!frees && !alignment(x, &a)) return false;
  const Global *callee = inst->call->callee->global;
  if (callee->sides[x->side].definition >= DEFINITION_EQUIVALENT) {
    if (call_is_inlined(x, inst)) return false;
    exec_approximate_if(x, smt_bool(x->smt, true), world_unread_body(x->world, callee->name));
  }
  begin_call(x);
  *result = frees ? deallocate(x, &a) : allocate(x, &a);
  return true;
}
