/* When blocks are freed: that the target leaks none, and for how long 'dereferenceable' and 'nofree' keep one alive.
 *
 * LangRef, "Assume Operand Bundles", contrasts the attribute 'dereferenceable' with a promise that holds at one point
 * alone, and LLVM takes it to hold for the whole call. So a parameter that has it in the source is not freed by a
 * callee (block_is_pinned()), and one that gains it must not be freed either.
 * From LLVM 23 on, the attribute holds only where the value is defined. */
#include "ir/sem/memory/blocks.h"
#include "ir/sem/memory/pointer.h"
#include "validator/obligations/obligations.h"

static bool promises_bytes(const ValueAttrs *attrs) { return attrs->dereferenceable || attrs->dereferenceable_or_null; }

static Place block_of(Smt *s, Lane pointer) {
  return (Place){.when = smt_bool(s, true), .block = provenance_block(s, pointer.provenance), .local = NO_LOCAL};
}

static Term is_freed_by(Run *run, Term when, const State *state, const Place *place) {
  Smt *s = run->exec.smt;
  return smt_is_false(s, when) ? when : smt_and(s, when, smt_not(s, block_is_alive(&run->exec, state, place)));
}

static void keep_dereferenceable(Obligations *o) {
  Smt *s = o->smt;
  Run *target = o->target;
  const Function *before = run_source(&target->exec), *after = run_checked(&target->exec);
  for (uint32_t i = 0; i < after->param_count; i++) {
    const ValueAttrs *given = &before->params[i].attrs;
    if (after->params[i].type->kind != TYPE_POINTER || !promises_bytes(&after->params[i].attrs)) continue;
    if (promises_bytes(given) || given->flags & (ATTR_BYVAL | ATTR_SRET | ATTR_BYREF)) continue;
    Place place = block_of(s, target->arguments[i].lanes[0]);
    Term freed = smt_or(s, is_freed_by(target, target->returned.when, &target->returned.state, &place),
                        is_freed_by(target, target->unwound.when, &target->unwound.state, &place));
    VEC_EACH (event, &target->events)
      freed = smt_or(s, freed, is_freed_by(target, event->executed, &event->state, &place));
    obligations_add_unsure(o, freed, "a parameter that becomes dereferenceable and may be freed during the call");
  }
}

/* For each block that the run has allocated or been given anew, whether it is still alive. */
static TermVec live_blocks(Run *run, const State *state) {
  Smt *s = run->exec.smt;
  TermVec live = {0};
  for (uint32_t k = 0; k < state->slot_count; k++) {
    const Local *local = &run->locals.items[k];
    if (local->kind != LOCAL_HEAP && local->kind != LOCAL_RETURNED) continue;
    Term alive = smt_and(s, local->exists, smt_not(s, state_slot(&run->exec, state, k).dead));
    if (!smt_is_false(s, alive)) VEC_PUSH(run->exec.arena, &live, alive);
  }
  return live;
}

static bool take_out(TermVec *terms, Term t) {
  VEC_EACH (other, terms)
    if (*other == t) {
      *other = VEC_POP(terms);
      return true;
    }
  return false;
}

static Term count_true(Smt *s, const TermVec *terms, uint32_t width) {
  Term count = smt_zero(s, width);
  VEC_EACH (t, terms)
    count = smt_add(s, count, smt_zext(s, *t, width));
  return count;
}

/* A free may go only together with its allocation. Blocks that nobody sees have no counterparts, so they are counted.
 */
static void forbid_leaks(Obligations *o, const Exit *a, const Exit *b) {
  Smt *s = o->smt;
  bool may_leak = o->source->free_calls || o->target->allocator_calls > o->source->allocator_calls;
  if (!may_leak || smt_is_false(s, a->when) || smt_is_false(s, b->when)) return;
  TermVec before = live_blocks(o->source, &a->state), all_after = live_blocks(o->target, &b->state), after = {0};
  VEC_EACH (alive, &all_after)
    if (!take_out(&before, *alive)) VEC_PUSH(o->arena, &after, *alive);
  if (!after.count) return;
  uint32_t width = 32 - (uint32_t)__builtin_clz(before.count | after.count);
  Term more = smt_ult(s, count_true(s, &before, width), count_true(s, &after, width));
  obligations_add(
      o, (Violation){.kind = VIOLATION_ENDING, .reason = "target leaks a block", .when = smt_and(s, a->when, more)});
}

void obligations_of_freeing(Obligations *o) {
  if (!o->target->exec.pair->follows_llvm_23) keep_dereferenceable(o);
  forbid_leaks(o, &o->source->returned, &o->target->returned);
  forbid_leaks(o, &o->source->unwound, &o->target->unwound);
}

/* The model has a result dereferenceable when it is returned. LLVM takes it to stay so. */
static void flag_spurious_result(Obligations *o, const Event *event) {
  Smt *s = o->smt;
  const Function *callee = event->inst->call ? event->inst->call->function : NULL;
  if (o->source->exec.pair->follows_llvm_23) return;
  if (event->kind != EVENT_CALL || event->type->kind != TYPE_POINTER) return;
  if (!promises_bytes(event->inst->result) && !(callee && promises_bytes(&callee->result_attrs))) return;
  State in_the_end = {.last_free = smt_ones(s, EVENT_BITS)};
  Place place = block_of(s, event->result.lanes[0]);
  obligations_approximate_if(o, is_freed_by(o->source, event->executed, &in_the_end, &place),
                             "for how long a result stays dereferenceable");
}

static Term is_freed_by_callee(Run *run, Term when, State state, const Place *place) {
  state.free_count = 0;
  return is_freed_by(run, when, &state, place);
}

/* LangRef, 'noalias': memory that the function accesses through the parameter is not "modified, by any means" through
 * another pointer. LLVM takes a free for that, and moves such an access past a call that is not given the pointer. */
static void flag_spurious_noalias_freed(Obligations *o, uint32_t param) {
  Smt *s = o->smt;
  Run *target = o->target;
  Place block = block_of(s, target->arguments[param].lanes[0]);
  Term accessed = smt_bool(s, false), given = accessed;
  VEC_EACH (access, &o->source->accesses)
    if (!access->possible)
      accessed = smt_or(s, accessed, smt_and(s, access->at.when, tag_is(s, access->at.tag, param)));
  Term freed = smt_or(s, is_freed_by_callee(target, target->returned.when, target->returned.state, &block),
                      is_freed_by_callee(target, target->unwound.when, target->unwound.state, &block));
  VEC_EACH (event, &target->events) {
    Term was_freed = is_freed_by_callee(target, event->executed, event->state, &block);
    freed = smt_or(s, freed, was_freed);
    if (event->sees.parameters) {
      Term gets_it = smt_and(s, event->executed, smt_bit(s, event->sees.parameters, param));
      given = smt_or(s, given, smt_and(s, gets_it, smt_not(s, was_freed)));
    }
  }
  obligations_approximate_if(o, smt_and(s, accessed, smt_and(s, freed, smt_not(s, given))),
                             "whether the block of a noalias parameter is freed through another pointer");
}

void obligations_flag_spurious_freeing(Obligations *o) {
  VEC_EACH (event, &o->source->events)
    flag_spurious_result(o, event);
  VEC_EACH (call, &o->source->pure_calls)
    flag_spurious_result(o, call);
  const Function *source = run_source(&o->source->exec);
  for (uint32_t i = 0; i < source->param_count; i++) {
    if (source->params[i].attrs.flags & ATTR_NOFREE)
      obligations_approximate_if(o, block_nofree_is_bypassed(&o->source->exec), NOFREE_BYPASSED);
    if (source->params[i].attrs.flags & ATTR_NOALIAS) flag_spurious_noalias_freed(o, i);
  }
}
