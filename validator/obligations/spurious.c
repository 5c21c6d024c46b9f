/* Which counterexamples can be trusted: those that meet none of the model's approximations. */
#include <string.h>

#include "ir/sem/call/call.h"
#include "ir/sem/memory/access.h"
#include "ir/sem/memory/blocks.h"
#include "ir/sem/memory/merging.h"
#include "ir/sem/memory/pointer.h"
#include "validator/obligations/obligations.h"
#include "validator/obligations/spurious_reach.h"

/* What LLVM knows of a library function shows in its result, or in attributes and calls that do not match. */
static void flag_spurious_callees(Obligations *o, const Run *run, const EventVec *events) {
  VEC_EACH (event, events) {
    if (!event->approximate) continue;
    const Function *callee = event->inst->call ? event->inst->call->function : NULL;
    bool harmless = callee && callee->libcall && !event_is_pure(event) && !run->exec.world->options.inline_mode &&
                    !world_is_used(run->exec.world, run->exec.function, event->inst->reg);
    if (!harmless) obligations_approximate_if(o, event->executed, event->approximate);
  }
}

static Term is_zero(Smt *s, Lane lane) {
  return lane.provenance ? smt_and(s, smt_is_zero(s, lane.bits), smt_is_zero(s, lane.provenance))
                         : smt_is_zero(s, lane.bits);
}

static Term reads_meet(Smt *s, const OutsideRead *a, const OutsideRead *b) {
  Term together = smt_and(s, smt_eq(s, a->block, b->block), smt_eq(s, a->event, b->event));
  if (smt_is_false(s, together)) return together;
  uint32_t width = smt_width(s, a->offset);
  Term distance = smt_add(s, smt_sub(s, a->offset, b->offset), smt_const(s, width, a->size - 1));
  Term meet = smt_ult(s, distance, smt_const(s, width, a->size + b->size - 1));
  Term shifted = smt_ne(s, smt_sub(s, a->offset, b->offset), smt_const_signed(s, width, (int64_t)a->skew - b->skew));
  if (a->pointer && a->pointer == b->pointer) meet = smt_and(s, meet, shifted);
  /* Zero bytes are null either way. */
  Term zeros = smt_and(s, is_zero(s, a->value), is_zero(s, b->value));
  return smt_and(s, smt_and(s, smt_and(s, a->when, b->when), smt_not(s, zeros)), smt_and(s, together, meet));
}

/* The outside's bytes are one input as integers and another as pointers. */
static void flag_spurious_punning(Obligations *o) {
  /* What is left out here is made up for in the replay, where the terms are constants. */
  uint32_t most_pairs = o->source->exec.world->modes.replay ? UINT32_MAX : 2000;
  const Run *runs[] = {o->source, o->target};
  OutsideReadVec all = {0};
  Map seen = {0};
  for (Side side = SIDE_SOURCE; side < SIDE_COUNT; side++)
    VEC_EACH (read, &runs[side]->outside_reads) {
      uint64_t key = (uint64_t)read->when << 32 | read->value.bits;
      if (!map_get(&seen, key)) VEC_PUSH(o->arena, &all, *read);
      map_put(o->arena, &seen, key, 1);
    }
  Term meet = smt_bool(o->smt, false);
  uint32_t pairs = 0;
  VEC_EACH (a, &all)
    for (const OutsideRead *b = all.items; a->pointer && b < all.items + all.count && pairs < most_pairs; b++, pairs++)
      if (!b->pointer || b < a) meet = smt_or(o->smt, meet, reads_meet(o->smt, a, b));
  /* One side may copy the bytes as they are, while the other loads them as one kind and stores them as the other. */
  pairs = 0;
  for (Side side = SIDE_SOURCE; side < SIDE_COUNT; side++)
    VEC_EACH (compared, &runs[side]->compared_reads)
      for (const OutsideRead *b = all.items; b < all.items + all.count && pairs < most_pairs; b++, pairs++)
        if (!compared->pointer != !b->pointer) meet = smt_or(o->smt, meet, reads_meet(o->smt, compared, b));
  obligations_approximate_if(o, meet, "a pointer and an integer share memory");
}

/* An atomic lets other threads write all memory here. The memory model allows them less. */
static void flag_spurious_other_threads(Obligations *o) {
  Smt *s = o->smt;
  const Run *runs[] = {o->source, o->target};
  for (Side side = SIDE_SOURCE; side < SIDE_COUNT; side++)
    VEC_EACH (event, &runs[side]->events) {
      if (event->kind != EVENT_ATOMIC || !event->sees.everything) continue;
      VEC_EACH (violation, &o->violations) {
        const MemoryDifference *d = &violation->detail.memory;
        if (!d->before.bits) continue;
        Term foreign = smt_or(s, cell_holds(s, d->before, HOLDS_UNKNOWN), cell_holds(s, d->after, HOLDS_UNKNOWN));
        obligations_approximate_if(o, smt_and(s, smt_and(s, event->executed, violation->when), foreign),
                                   "the memory model");
      }
      VEC_EACH (read, &runs[side]->outside_reads)
        obligations_approximate_if(
            o, smt_and(s, smt_and(s, event->executed, read->when), smt_eq(s, read->event, event->key)),
            "the memory model");
    }
}

/* The source's memory(...) and readonly bind its callees too. */
static bool is_held_back(Run *run, const Event *call) {
  Smt *s = run->exec.smt;
  const Function *f = run_source(&run->exec);
  if (!(call->promises.excluded & EFFECT_WRITE_OTHER)) return f->attrs.excluded & EFFECT_WRITE_OTHER;
  for (uint32_t i = 0; i < call->arg_count; i++) {
    if (call->args[i].type->kind != TYPE_POINTER || call->promises.args[i].flags & ATTR_NOWRITE) continue;
    Term tag = provenance_tag(s, call->args[i].lanes[0].provenance);
    for (uint32_t k = 0; k < f->param_count; k++)
      if ((f->params[k].attrs.flags & ATTR_NOWRITE || f->attrs.excluded & EFFECT_WRITE_ARG) &&
          !smt_is_false(s, tag_is(s, tag, k)))
        return true;
  }
  return false;
}

/* The same store on both sides, with the call between them. Its metadata lets it move so, which is not modelled. */
static void flag_spurious_moved_stores(Obligations *o, const Event *call) {
  Smt *s = o->smt;
  VEC_EACH (before, &o->source->accesses) {
    if (!before->writes || !aliasing_keeps_apart(call->inst, before->inst)) continue;
    VEC_EACH (after, &o->target->accesses) {
      bool both_local = before->at.local != NO_LOCAL && after->at.local != NO_LOCAL;
      bool same_place = (both_local || before->at.block == after->at.block) && before->at.offset == after->at.offset;
      if (!after->writes || !same_place) continue;
      Term moved = smt_ne(s, smt_ult(s, before->events, call->key), smt_ult(s, after->events, call->key));
      Term executed = smt_and(s, call->executed, smt_and(s, before->at.when, after->at.when));
      obligations_approximate_if(o, smt_and(s, executed, moved), "alias metadata on a call");
    }
  }
}

/* A callee writes all that it can reach here, although metadata or attributes may keep it from a load, or 'tail' from
 * the stack. */
static void flag_spurious_writes_of_callees(Obligations *o, Run *run, Term claims_more) {
  Smt *s = o->smt;
  VEC_EACH (event, &run->events) {
    const Inst *call = event->inst;
    if (event->kind != EVENT_CALL) continue;
    if (run == o->source && call->flags & FLAG_TAIL)
      obligations_approximate_if(o, smt_and(s, event->executed, event_sees_stack(&run->exec, event)),
                                 "a tail call while an alloca has escaped");
    bool held_back = is_held_back(run, event);
    if (!held_back && !call->tbaa && !call->scopes.count && !call->noalias.count) continue;
    if (run == o->source) flag_spurious_moved_stores(o, event);
    /* Metadata that only the target has is at fault whatever the callee writes. */
    Term matters =
        run == o->source || held_back ? event->executed : smt_and(s, event->executed, smt_not(s, claims_more));
    VEC_EACH (read, &run->outside_reads)
      if (held_back || (read->inst && aliasing_keeps_apart(call, read->inst)))
        obligations_approximate_if(o, smt_and(s, smt_and(s, matters, read->when), smt_ule(s, event->key, read->event)),
                                   held_back ? HELD_BACK : "alias metadata on a call");
  }
}

/* LangRef, 'llvm.errno.tbaa': an access of another type than int may be known to miss errno. */
static void flag_spurious_errno(Obligations *o, Run *run) {
  bool singled_out = false;
  VEC_EACH (event, &run->events)
    singled_out |= (event->promises.excluded & (EFFECT_WRITE_ERRNO | EFFECT_WRITE_OTHER)) == EFFECT_WRITE_OTHER;
  VEC_EACH (access, &run->accesses) {
    const TbaaTag *tag = access->inst->tbaa;
    if (singled_out && access->at.local == NO_LOCAL && tag && strcmp(tag->access->name, "int") != 0)
      obligations_approximate_if(o, smt_and(o->smt, access->at.when, block_holds_errno(&run->exec, access->at.block)),
                                 "the type of errno");
  }
}

/* Only the invariant load itself is held to seeing no change. */
static void flag_spurious_invariance(Obligations *o) {
  Smt *s = o->smt;
  VEC_EACH (load, &o->source->accesses) {
    if (load->writes || !aliasing_is_invariant(load->inst)) continue;
    Term changes = smt_bool(s, false);
    for (Side side = SIDE_SOURCE; side < SIDE_COUNT; side++)
      VEC_EACH (read, side == SIDE_SOURCE ? &o->source->outside_reads : &o->target->outside_reads) {
        if (read->inst && aliasing_is_invariant(read->inst)) continue;
        Term after_call = smt_and(s, read->when, smt_is_nonzero(s, read->event));
        changes = smt_or(s, changes, smt_and(s, after_call, smt_eq(s, read->block, load->at.block)));
      }
    VEC_EACH (store, &o->source->accesses)
      if (store->writes) changes = smt_or(s, changes, accesses_overlap(s, load, store));
    obligations_approximate_if(o, smt_and(s, load->at.when, changes), "a change to memory that a load calls invariant");
  }
}

/* LangRef, 'dead_on_return': what the callee writes through the argument becomes poison, which is not modelled. A
 * `writable` argument is written on entry. */
static void flag_spurious_dead_arguments(Obligations *o, const Event *call) {
  Smt *s = o->smt;
  for (uint32_t i = 0; call->kind == EVENT_CALL && i < call->arg_count; i++) {
    uint32_t flags = call->promises.args[i].flags;
    if (!(flags & (ATTR_DEAD_ON_RETURN | ATTR_DEAD_ON_UNWIND))) continue;
    Term dies = flags & ATTR_DEAD_ON_RETURN ? call->executed : smt_and(s, call->executed, call->unwinds);
    if (smt_is_false(s, dies)) continue;
    Term is_written = smt_bool(s, call->inst->call && i < call->inst->operand_count &&
                                      call_argument_flags(call->inst->call, i) & ATTR_WRITABLE);
    VEC_EACH (read, &o->source->outside_reads)
      is_written = smt_or(s, is_written, smt_and(s, read->when, smt_eq(s, read->event, call->key)));
    obligations_approximate_if(o, smt_and(s, dies, is_written), "what a callee leaves in an argument that is dead");
  }
}

static void flag_spurious_null(Obligations *o, const Type *type, Lane pointer, Term when) {
  Smt *s = o->smt;
  Term strayed = smt_and(s, pointer_is_null(&o->source->exec, type, pointer), smt_is_nonzero(s, pointer.bits));
  obligations_approximate_if(o, smt_and(s, when, strayed), "a pointer that has strayed to null");
}

static void flag_spurious_nulls(Obligations *o, Value value, Term when) {
  for (uint32_t k = 0; value.type && k < value.type->lane_count; k++)
    if (value.lanes[k].provenance) flag_spurious_null(o, value.type->lanes[k].type, value.lanes[k], when);
}

/* The environment gives no other pointer at address 0 than null (docs/assumptions.md). */
static void flag_spurious_inputs_at_null(Obligations *o) {
  const Function *f = run_source(&o->source->exec);
  for (uint32_t i = 0; i < f->param_count; i++)
    if (!(f->params[i].attrs.flags & ATTR_MAY_HAVE_STRAYED))
      flag_spurious_nulls(o, o->source->arguments[i], smt_bool(o->smt, true));
  VEC_EACH (event, &o->source->events)
    flag_spurious_nulls(o, event->result, event->executed);
  VEC_EACH (call, &o->source->pure_calls)
    flag_spurious_nulls(o, call->result, call->executed);
  VEC_EACH (read, &o->source->outside_reads)
    if (read->pointer && smt_width(o->smt, read->value.bits) == read->pointer->bits)
      flag_spurious_null(o, read->pointer, read->value, read->when);
}

static void add_spurious_cases(Obligations *o) {
  World *world = o->source->exec.world;
  const Run *runs[] = {o->source, o->target};
  Term claims_more = obligations_flag_spurious_claims(o);
  for (Side side = SIDE_SOURCE; side < SIDE_COUNT; side++) {
    flag_spurious_callees(o, runs[side], &runs[side]->events);
    flag_spurious_callees(o, runs[side], &runs[side]->pure_calls);
    flag_spurious_writes_of_callees(o, side == SIDE_SOURCE ? o->source : o->target, claims_more);
    VEC_EACH (note, &runs[side]->approximations)
      obligations_approximate_if(o, note->when, note->why);
  }
  if (world->pair->forgotten) obligations_approximate_if(o, smt_bool(o->smt, true), world->pair->forgotten);
  if (world->survey.compares_addresses)
    obligations_approximate_if(o, block_reuse_allowed(world), "an address that serves again after a free");
  if (world->inputs->base_types.count && merging_candidates(world->pair, o->arena).count)
    obligations_approximate_if(o, merging_allowed(world), "two globals that may be merged");
  for (uint32_t i = 0; i < world->pair->global_count; i++) {
    const Global *global = world->pair->globals[i];
    const GlobalSide *side = block_global_side(&o->source->exec, global);
    if (!side->function && side->size && side->definition < DEFINITION_EQUIVALENT)
      obligations_approximate_if(o, smt_is_nonzero(o->smt, global_surplus(world, global)),
                                 arena_printf(o->arena, "the real size of @%s", global->name));
  }
  const Function *source = world->pair->functions[SIDE_SOURCE], *target = world->pair->functions[SIDE_TARGET];
  if (source->libcall && source->attrs.flags != target->attrs.flags)
    obligations_approximate_if(o, smt_bool(o->smt, true), "what LLVM knows of this library function");
  flag_spurious_other_threads(o);
  if (world->modes.uninterrupted)
    obligations_flag_spurious_ordering(o);
  else
    obligations_flag_spurious_races(o);
  flag_spurious_invariance(o);
  VEC_EACH (event, &o->source->events)
    flag_spurious_dead_arguments(o, event);
  if (world->inputs->base_types.count) flag_spurious_inputs_at_null(o);
  spurious_reach_flag(o);
  flag_spurious_errno(o, o->source);
  obligations_flag_spurious_freeing(o);
  flag_spurious_punning(o);
}

/* Under a senseless pairing of locals any call mismatches, and that says nothing of the call. */
static Term with_guessed_names(Obligations *o, const ForallProblem *problem, Term t) {
  Map names = {0};
  for (const Guess *guess = problem->guesses; guess && guess < problem->guesses + problem->guess_count; guess++)
    if (smt_is_const(o->smt, guess->guess)) map_put(o->arena, &names, guess->choice, guess->guess);
  if (!names.count) return t;
  bool is_illegal = smt_is_false(o->smt, smt_substitute(o->smt, o->arena, &names, problem->legal, VAR_SOURCE_CHOICE));
  return is_illegal ? t : smt_substitute(o->smt, o->arena, &names, t, VAR_SOURCE_CHOICE);
}

Term obligations_surely_violated(Obligations *o, const ForallProblem *problem) {
  Smt *s = o->smt;
  add_spurious_cases(o);
  Term ub = smt_bool(s, false), any = ub, approximated = ub;
  VEC_EACH (violation, &o->violations) {
    Term *sum = violation->kind == VIOLATION_UB ? &ub : &any;
    *sum = smt_or(s, *sum, smt_and(s, violation->when, smt_not(s, violation->maybe_spurious)));
  }
  VEC_EACH (why_spurious, &o->spurious_cases)
    approximated = smt_or(s, approximated, why_spurious->when);
  return smt_and(s, obligations_observed(o, ub, any), smt_not(s, with_guessed_names(o, problem, approximated)));
}

const char *obligations_approximation_in(const Obligations *o, Model *model) {
  const char *why = NULL;
  VEC_EACH (why_spurious, &o->spurious_cases)
    if ((!why || world_is_unread_body(o->source->exec.world, why_spurious->why)) &&
        model_holds(model, why_spurious->when))
      why = why_spurious->why;
  VEC_EACH (violation, &o->violations)
    if (!why && model_holds(model, violation->when) && model_holds(model, violation->maybe_spurious))
      why = violation->why_spurious;
  VEC_EACH (why_spurious, &o->spurious_cases)
    if (!why) why = why_spurious->why;
  return why ? why : "an approximation";
}

static uint64_t event_number(const Obligations *o, const Violation *violation, Model *model) {
  uint64_t number = 0;
  if (violation->kind == VIOLATION_EVENT)
    smt_get_u64(o->smt, model_eval(model, violation->events[!violation->events[SIDE_SOURCE]]->key), &number);
  return number;
}

/* Once the target is undefined, what it goes on to do means nothing. */
static bool follows_ub(const Obligations *o, const Violation *violation, Model *model) {
  const Event *event = violation->events[SIDE_TARGET];
  VEC_EACH (note, &o->target->ub_notes)
    if (model_holds(model, note->when)) return !event || note->step <= event->step;
  return false;
}

const Violation *obligations_violation_in(const Obligations *o, Model *model) {
  const Violation *first = NULL;
  VEC_EACH (violation, &o->violations) {
    if ((first && first->kind < violation->kind) || !model_holds(model, violation->when) ||
        model_holds(model, violation->maybe_spurious))
      continue;
    if (violation->kind == VIOLATION_EVENT && follows_ub(o, violation, model)) continue;
    if (!first || violation->kind < first->kind || event_number(o, violation, model) < event_number(o, first, model))
      first = violation;
  }
  return first;
}
