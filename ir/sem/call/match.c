#include "ir/sem/call/match.h"

#include <string.h>

#include "ir/sem/attributes.h"
#include "ir/sem/call/call.h"
#include "ir/sem/float/environment.h"
#include "ir/sem/memory/blocks.h"
#include "ir/sem/memory/pointer.h"
#include "ir/sem/memory/reach.h"

typedef struct {
  MemoryView before, after;
  MismatchVec found;
} CallMatcher;

static void add(CallMatcher *m, Mismatch mismatch) {
  Smt *s = m->before.x->smt;
  if (!mismatch.approximate) mismatch.approximate = smt_bool(s, false);
  if (!smt_is_false(s, mismatch.when)) VEC_PUSH(m->before.x->arena, &m->found, mismatch);
}

static void add_memory(CallMatcher *m, DifferenceVec differences, Term approximate) {
  VEC_EACH (d, &differences)
    add(m, (Mismatch){MISMATCH_MEMORY, d->when, smt_or(m->before.x->smt, approximate, d->approximate), .memory = *d});
}

static bool is_constant_callee(const Event *event) {
  return event->callee.type && event->inst->call->callee->kind == OPERAND_GLOBAL;
}

bool events_are_alike(const Event *before, const Event *after) {
  if (before->kind != after->kind || before->arg_count != after->arg_count || before->type != after->type ||
      strcmp(before->label, after->label) != 0 || !before->callee.type != !after->callee.type)
    return false;
  for (uint32_t i = 0; i < before->arg_count; i++)
    if (before->args[i].type != after->args[i].type) return false;
  return !is_constant_callee(before) || !is_constant_callee(after) ||
         before->inst->call->callee->global == after->inst->call->callee->global;
}

/* An indirect call reaches a function by its address alone. */
static void match_callee(CallMatcher *m, const Event *before, const Event *after) {
  Smt *s = m->before.x->smt;
  if (!before->callee.type || (is_constant_callee(before) && is_constant_callee(after))) return;
  Lane a = before->callee.lanes[0], b = after->callee.lanes[0];
  Term differs = compare_lanes(m->before, m->after, before->callee.type, a, b).value;
  if (!smt_is_false(s, differs) && m->before.x->world->survey.compares_addresses)
    differs = smt_ne(s, pointer_address(m->before.x, before->callee.type, a),
                     pointer_address(m->after.x, after->callee.type, b));
  add(m, (Mismatch){.kind = MISMATCH_CALLEE, .when = differs});
}

static bool orders_as_much(Ordering after, Ordering before) {
  return after >= before && !(after == ORDER_RELEASE && before == ORDER_ACQUIRE);
}

Term event_sees_stack(Exec *x, const Event *event) {
  Term any = smt_bool(x->smt, false);
  for (uint32_t k = 0; k < event->sees.local_count; k++)
    if (local_is_on_stack(&x->run->locals.items[k])) any = smt_or(x->smt, any, event->sees.locals[k]);
  return any;
}

static bool has_alias_metadata(const Inst *inst) {
  return inst->call && (inst->tbaa || inst->scopes.count || inst->noalias.count);
}

/* What holds of any callee that is given this pointer, by where it points or by the source's word on its parameter. */
static void add_implied(Exec *x, const Type *type, Lane pointer, ValueAttrs *attrs) {
  Smt *s = x->smt;
  const Function *source = run_source(x);
  PlaceVec places = pointer_places(x, type, pointer);
  VEC_EACH (place, &places) {
    if (place->local != NO_LOCAL) attrs->flags |= ATTR_NOALIAS | ATTR_DEAD_ON_UNWIND;
    if (smt_is_const(s, place->block)) attrs->flags |= ATTR_NOALIAS | ATTR_NOFREE;
    if (smt_is_true(s, block_is_constant(x, place))) attrs->flags |= ATTR_NOWRITE;
    if (smt_is_true(s, smt_is_zero(s, place->block))) {
      attrs->flags |= ATTR_NOREAD | ATTR_NOWRITE;
      attrs->uncaptured = attrs->uncaptured_by_return = CAPTURE_ALL;
    }
    for (uint32_t i = 0; i < source->param_count; i++) {
      if (!smt_is_true(s, tag_is(s, place->tag, i))) continue;
      const ValueAttrs *given = &source->params[i].attrs;
      attrs->flags |= given->flags & (ATTR_NOREAD | ATTR_NOWRITE | ATTR_NOFREE | ATTR_NOALIAS);
      if (given->flags & ATTR_NOWRITE) attrs->flags |= ATTR_NOFREE;
      attrs->uncaptured |= given->uncaptured;
      attrs->uncaptured_by_return |= given->uncaptured;
    }
  }
}

/* The Effects on argument memory that no pointer argument allows. */
static uint32_t ruled_out_by_arguments(const Event *call, const CallAttrs *promises) {
  uint32_t excluded = EFFECT_READ_ARG | EFFECT_WRITE_ARG;
  for (uint32_t i = 0; i < promises->count; i++) {
    if (type_scalar(call->args[i].type)->kind != TYPE_POINTER) continue;
    if (!(promises->args[i].flags & ATTR_NOREAD)) excluded &= ~(uint32_t)EFFECT_READ_ARG;
    if (!(promises->args[i].flags & ATTR_NOWRITE)) excluded &= ~(uint32_t)EFFECT_WRITE_ARG;
  }
  return excluded;
}

/* Whether all that the target's call adds may follow from its arguments and from the source's memory(...). */
static bool may_be_implied(Exec *x, const Event *before, CallAttrs given, const CallAttrs *wanted) {
  given.args = arena_copy(x->arena, given.args, given.count * sizeof *given.args);
  given.excluded |= run_source(x)->attrs.excluded;
  given.hidden_excluded |= run_source(x)->attrs.hidden_excluded;
  for (uint32_t i = 0; i < given.count; i++)
    if (before->args[i].type->kind == TYPE_POINTER)
      add_implied(x, before->args[i].type, before->args[i].lanes[0], &given.args[i]);
  given.excluded |= ruled_out_by_arguments(before, &given);
  return call_attrs_cover(wanted, &given);
}

/* The call is in a body that is run in place, and the inliner may have passed on what the outer call promises. */
static bool may_be_inherited(const Event *before) {
  for (const Frame *frame = before->frame; frame && frame->caller; frame = frame->caller) {
    const Inst *outer = frame->call;
    const Function *callee = outer->call->function;
    bool promises = (outer->result->flags | callee->result_attrs.flags) & ATTR_NOALIAS || outer->call->attrs.excluded;
    for (uint32_t i = 0; i < outer->operand_count; i++)
      promises |= call_argument_flags(outer->call, i) & (ATTR_NOREAD | ATTR_NOWRITE | ATTR_NOFREE) ||
                  outer->call->arg_attrs[i].uncaptured;
    if (promises) return true;
  }
  return false;
}

/* Of the attributes that bind a callee in ways that its calls do not show. */
static bool says_more_of_callee(const Call *before, const Call *after) {
  if (!before || !after) return false;
  if (after->attrs.flags & ~before->attrs.flags & FN_MUSTPROGRESS) return true;
  const FunctionAttrs *declared = before->function ? &before->function->attrs : &before->attrs;
  if (promises_more_of_allocator(&after->attrs, &before->attrs) && promises_more_of_allocator(&after->attrs, declared))
    return true;
  bool same_callee = before->function && after->function && !strcmp(before->function->name, after->function->name);
  return same_callee && promises_more_of_allocator(&after->function->attrs, declared);
}

/* LangRef, 'call': nor may a tail callee read the caller's variable arguments. It can, through a list that is not on
 * the stack. */
static Term may_read_variable_arguments(Exec *x, const Event *event) {
  Term any = smt_bool(x->smt, false);
  if (!run_checked(x)->variadic) return any;
  VEC_EACH (access, &x->run->accesses) {
    const Function *callee = access->inst->call ? access->inst->call->function : NULL;
    if (!callee || !callee->intrinsic || strncmp(callee->intrinsic, "llvm.va_", strlen("llvm.va_")) != 0) continue;
    /* An earlier iteration of a summarised loop may have made the access, and to another place. */
    if (x->run->now.summaries && access->at.local == NO_LOCAL) return smt_bool(x->smt, true);
    any = smt_or(x->smt, any, smt_and(x->smt, access->at.when, footprint_holds(x, &event->sees, &access->at)));
  }
  return any;
}

static void match_promises(CallMatcher *m, const Event *before, const Event *after) {
  Smt *s = m->before.x->smt;
  Term always = smt_bool(s, true);
  Flags added = after->inst->flags & ~before->inst->flags, dropped = before->inst->flags & ~after->inst->flags;
  /* Where the callees match, an indirect call of the source reaches the function that the target names. */
  const Function *named = is_constant_callee(after) && !is_constant_callee(before)
                              ? after->inst->call->callee->global->sides[SIDE_SOURCE].function
                              : NULL;
  CallAttrs given = named ? call_attrs_with(m->before.x, before->own, named) : before->own;
  /* The source's landing pad may show that it does not expect the exception. */
  if (after->own.flags & ~given.flags & FN_NOUNWIND && m->before.x->world->survey.models_unwinding &&
      !event_is_pure(before)) {
    given.flags |= FN_NOUNWIND;
    add(m, (Mismatch){.kind = MISMATCH_PROMISE, .when = before->unwinds});
  }
  /* And what follows the source's call may show that it does not expect a return. */
  if (after->own.flags & ~given.flags & FN_NORETURN && !event_is_pure(before)) {
    given.flags |= FN_NORETURN;
    add(m, (Mismatch){.kind = MISMATCH_PROMISE, .when = smt_not(s, smt_or(s, before->halts, before->unwinds))});
  }
  bool maybe_spurious =
      before->approximate || after->approximate || (!named && is_constant_callee(before) != is_constant_callee(after));
  /* LangRef, 'call': in a variadic function, 'musttail' also passes the variable arguments on. */
  Flags changed = run_source(m->before.x)->variadic ? added | dropped : dropped;
  if (changed & FLAG_MUSTTAIL || !orders_as_much(after->order, before->order) ||
      !orders_as_much(after->failure_order, before->failure_order))
    add(m, (Mismatch){.kind = MISMATCH_PROMISE, .when = always, .approximate = smt_bool(s, maybe_spurious)});
  if (!call_attrs_cover(&after->own, &given)) {
    bool may_follow = may_be_inherited(before) || may_be_implied(m->before.x, before, given, &after->own);
    add(m,
        (Mismatch){.kind = MISMATCH_PROMISE, .when = always, .approximate = smt_bool(s, maybe_spurious || may_follow)});
  }
  /* LangRef, 'call': 'tail' says that the callee touches none of the caller's allocas. */
  if (added & FLAG_TAIL) add(m, (Mismatch){.kind = MISMATCH_PROMISE, .when = event_sees_stack(m->after.x, after)});
  if (added & FLAG_TAIL)
    add(m, (Mismatch){.kind = MISMATCH_PROMISE,
                      .when = may_read_variable_arguments(m->after.x, after),
                      .approximate = always});
  if (call_site_differs(before, after) || says_more_of_callee(before->inst->call, after->inst->call))
    add(m, (Mismatch){.kind = MISMATCH_PROMISE, .when = always, .approximate = always});
}

static Term points_to_local(Exec *x, const Type *type, Lane pointer) {
  Term any = smt_bool(x->smt, false);
  PlaceVec places = pointer_places(x, type, pointer);
  VEC_EACH (place, &places)
    if (place->local != NO_LOCAL) any = smt_or(x->smt, any, place->when);
  return any;
}

static void match_argument(CallMatcher *m, const Event *before, uint32_t index, Value a, Value b) {
  Smt *s = m->before.x->smt;
  const ValueAttrs *attrs = &before->promises.args[index];
  if (attrs->flags & ATTR_BYVAL) {
    add_memory(m, compare_pointees(m->before, m->after, a.type, a.lanes[0], b.lanes[0], attrs->pointee_size),
               smt_bool(s, false));
    return;
  }
  for (uint32_t i = 0; i < a.type->lane_count; i++) {
    const Type *type = a.type->lanes[i].type;
    LaneDifference d = compare_lanes(m->before, m->after, type, a.lanes[i], b.lanes[i]);
    /* A callee that cannot learn the address may be given any block with the same bytes in place of a local. */
    if (type->kind == TYPE_POINTER && attrs->uncaptured & CAPTURE_ADDRESS & ~(uint32_t)CAPTURE_IS_NULL)
      d.approximate = smt_or(s, d.approximate, points_to_local(m->before.x, type, a.lanes[i]));
    /* LangRef, 'nsz': the source may pass the other zero. */
    if (type->kind == TYPE_FLOAT && before->inst->flags & FLAG_NSZ)
      d.approximate = smt_is_zero(s, smt_trunc(s, smt_or(s, a.lanes[i].bits, b.lanes[i].bits), type->bits - 1));
    /* Some read a captures(none) parameter as poison wherever a callee may capture it. */
    Term withheld = smt_bool(s, false);
    const Function *source = run_source(m->before.x);
    for (uint32_t k = 0; type->kind == TYPE_POINTER && attrs->uncaptured != CAPTURE_ALL && k < source->param_count; k++)
      if (source->params[k].attrs.uncaptured == CAPTURE_ALL)
        withheld = smt_or(s, withheld, tag_is(s, provenance_tag(s, a.lanes[i].provenance), k));
    d.approximate = smt_or(s, d.approximate, withheld);
    add(m,
        (Mismatch){.kind = MISMATCH_POISON, .when = d.poison, .approximate = withheld, .argument = index, .lane = i});
    add(m, (Mismatch){
               .kind = MISMATCH_VALUE, .when = d.value, .approximate = d.approximate, .argument = index, .lane = i});
  }
}

static bool sees_memory(Smt *s, const Footprint *reach) {
  for (uint32_t k = 0; k < reach->local_count; k++)
    if (!smt_is_false(s, reach->locals[k])) return true;
  return reach->everything || reach->error_number || reach->blocks.count;
}

static Term hidden_memory_differs(const CallMatcher *m) {
  Smt *s = m->before.x->smt;
  const State *before = m->before.state, *after = m->after.state;
  return smt_or(s, smt_ne(s, before->last_hidden_write, after->last_hidden_write), heap_differs(s, before, after));
}

static void match_memory(CallMatcher *m, const Event *before, const Event *after) {
  Smt *s = m->before.x->smt;
  uint32_t effects = ~before->promises.excluded;
  if (event_is_pure(before) && effects & EFFECT_READ_INACCESSIBLE)
    add(m, (Mismatch){.kind = MISMATCH_CALLEE, .when = hidden_memory_differs(m), .approximate = smt_bool(s, true)});
  /* What the target wrote before a call that may overwrite it all is not compared again. */
  Footprint seen = before->sees;
  seen.everything |= !(after->promises.excluded & EFFECT_WRITE_OTHER);
  if (!sees_memory(s, &seen)) return;
  DifferenceVec differences = compare_memory(m->before, m->after, &seen, 0);
  if (event_is_pure(before) && before->state.last_write != after->state.last_write)
    compare_anywhere(m->before, m->after, &before->sees, &differences);
  /* The memory counts as seen, but a callee that only writes may well overwrite the difference. */
  bool reads_all = effects & EFFECT_READ_OTHER || !(effects & EFFECT_WRITE_OTHER);
  for (uint32_t i = 0; i < before->arg_count; i++) {
    uint32_t flags = before->promises.args[i].flags;
    reads_all &= before->args[i].type->kind != TYPE_POINTER || !(flags & ATTR_NOREAD) || flags & ATTR_NOWRITE;
  }
  Term maybe_spurious = smt_bool(s, !reads_all || before->kind != EVENT_CALL || has_alias_metadata(before->inst));
  add_memory(m, differences,
             before->inst->flags & FLAG_TAIL ? smt_or(s, maybe_spurious, event_sees_stack(m->before.x, before))
                                             : maybe_spurious);
}

static void match_float_env(CallMatcher *m, const Event *before, const Event *after) {
  FloatEnvDifferenceVec found = float_env_compare_calls(m->before.x, before, after);
  VEC_EACH (difference, &found)
    add(m, (Mismatch){.kind = MISMATCH_FLOAT_ENV,
                      .when = difference->when,
                      .approximate = smt_bool(m->before.x->smt, difference->maybe_spurious),
                      .argument = difference->what});
}

MismatchVec event_mismatches(Exec *x, const Event *before, Exec *y, const Event *after, bool sampled) {
  CallMatcher m = {{x, &before->state}, {y, &after->state}, {0}};
  if (!events_are_alike(before, after)) {
    add(&m, (Mismatch){.kind = MISMATCH_CALLEE, .when = smt_bool(x->smt, true)});
    return m.found;
  }
  match_callee(&m, before, after);
  for (uint32_t i = 0; i < before->arg_count; i++)
    match_argument(&m, before, i, sampled ? before->samples[i] : before->args[i],
                   sampled ? after->samples[i] : after->args[i]);
  if (!sampled) match_promises(&m, before, after);
  match_float_env(&m, before, after);
  if (!smt_is_true(x->smt, mismatches_any(x->smt, &m.found)) || !event_is_pure(before)) match_memory(&m, before, after);
  return m.found;
}

Term mismatches_any(Smt *s, const MismatchVec *mismatches) {
  Term any = smt_bool(s, false);
  VEC_EACH (mismatch, mismatches)
    any = smt_or(s, any, mismatch->when);
  return any;
}
