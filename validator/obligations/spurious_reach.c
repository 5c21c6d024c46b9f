#include "validator/obligations/spurious_reach.h"

#include "support/util.h"

/* The source gives the block of its noalias parameter to a callee that has no other way to write it. */
static Term is_lent_alone(Run *source, const EventVec *calls, uint32_t parameter) {
  Smt *s = source->exec.smt;
  Term lent = smt_bool(s, false);
  VEC_EACH (call, calls)
    if (call->kind == EVENT_CALL && call->promises.excluded & (EFFECT_READ_OTHER | EFFECT_WRITE_OTHER))
      lent = smt_or(s, lent, smt_and(s, call->executed, smt_bit(s, call->sees.parameters, parameter)));
  return lent;
}

/* The source accesses the block through another pointer than the parameter, or lets a callee do so. */
static Term is_reached_otherwise(Run *source, Term block, uint32_t parameter) {
  Smt *s = source->exec.smt;
  PlaceVec places = {0};
  VEC_EACH (access, &source->accesses)
    VEC_PUSH(source->exec.arena, &places, access->at);
  const EventVec *lists[] = {&source->events, &source->pure_calls};
  for (size_t k = 0; k < COUNT_OF(lists); k++)
    VEC_EACH (call, lists[k])
      VEC_EACH (place, &call->sees.blocks)
        VEC_PUSH(source->exec.arena, &places, *place);
  Term reached = smt_bool(s, false);
  VEC_EACH (place, &places) {
    Term other = smt_and(s, place->when, smt_not(s, tag_is(s, place->tag, parameter)));
    reached = smt_or(s, reached, smt_and(s, other, smt_eq(s, place->block, block)));
  }
  return reached;
}

/* LangRef, 'noalias': such a callee stays away from the bytes that are written or read through other pointers. Here it
 * has the whole block. */
static void flag_spurious_lent_noalias(Obligations *o) {
  Smt *s = o->smt;
  Run *source = o->source;
  const Function *f = run_source(&source->exec);
  for (uint32_t i = 0; i < f->param_count; i++) {
    if (!(f->params[i].attrs.flags & ATTR_NOALIAS) || f->params[i].type->kind != TYPE_POINTER) continue;
    Term lent = smt_or(s, is_lent_alone(source, &source->events, i), is_lent_alone(source, &source->pure_calls, i));
    if (smt_is_false(s, lent)) continue;
    Term block = provenance_block(s, source->arguments[i].lanes[0].provenance);
    obligations_approximate_if(o, smt_and(s, lent, is_reached_otherwise(source, block, i)),
                               "which bytes a callee accesses through a noalias parameter");
  }
}

/* A callee may write memory of a noalias parameter between two moments, and the pure call has no pointer to that. */
static Term misses_write(Run *source, const Event *reader, Term since, Term until) {
  Smt *s = source->exec.smt;
  const Function *f = run_source(&source->exec);
  Term misses = smt_bool(s, false);
  for (uint32_t i = 0; i < f->param_count; i++) {
    if (!(f->params[i].attrs.flags & ATTR_NOALIAS)) continue;
    Term lacks = smt_not(s, smt_bit(s, reader->sees.parameters, i));
    VEC_EACH (writer, &source->events) {
      if (writer->kind != EVENT_CALL || !(writer->promises.excluded & EFFECT_WRITE_OTHER)) continue;
      Term between = smt_ne(s, smt_ult(s, since, writer->key), smt_ult(s, until, writer->key));
      Term writes = smt_and(s, writer->executed, smt_bit(s, writer->sees.parameters, i));
      misses = smt_or(s, misses, smt_and(s, lacks, smt_and(s, writes, between)));
    }
  }
  return misses;
}

static Term results_differ(Smt *s, Value a, Value b) {
  Term differ = smt_bool(s, false);
  for (uint32_t i = 0; i < a.type->lane_count; i++) {
    Lane x = a.lanes[i], y = b.lanes[i];
    differ = smt_or(s, differ, smt_or(s, smt_ne(s, x.bits, y.bits), smt_ne(s, x.poison, y.poison)));
    if (x.provenance) differ = smt_or(s, differ, smt_ne(s, x.provenance, y.provenance));
  }
  return differ;
}

/* Two pure calls, of which the first is the source's, differ in nothing that the callee is sure to see. */
static Term may_be_alike(Obligations *o, const Event *first, Run *run, const Event *second) {
  Smt *s = o->smt;
  Term unseen = misses_write(o->source, first, first->state.events, second->state.events);
  Term alike = smt_and(s, first->executed, second->executed);
  MismatchVec mismatches = event_mismatches(&o->source->exec, first, &run->exec, second, run == o->source);
  VEC_EACH (mismatch, &mismatches) {
    Term unsure = mismatch->kind == MISMATCH_MEMORY ? smt_or(s, mismatch->approximate, unseen) : smt_bool(s, false);
    alike = smt_and(s, alike, smt_implies(s, mismatch->when, unsure));
  }
  return alike;
}

/* Such calls may have to give one result, and the target may make the one in place of the other. */
static void flag_spurious_pure_calls(Obligations *o) {
  Smt *s = o->smt;
  VEC_EACH (first, &o->source->pure_calls) {
    if ((first->promises.excluded & EFFECT_READS) == EFFECT_READS || run_failed(o->source)) continue;
    const char *why = arena_printf(o->arena, "what %s can observe", first->name);
    for (const Event *second = o->source->pure_calls.items; second < first; second++) {
      if (!events_are_alike(first, second)) continue;
      Term differ = results_differ(s, first->result, second->result);
      if (!smt_is_false(s, differ))
        obligations_approximate_if(o, smt_and(s, differ, may_be_alike(o, first, o->source, second)), why);
    }
    VEC_EACH (violation, &o->violations) {
      const Event *unmatched = violation->events[SIDE_TARGET];
      if (violation->kind == VIOLATION_PURE_CALL && events_are_alike(first, unmatched))
        obligations_approximate_if(o, smt_and(s, violation->when, may_be_alike(o, first, o->target, unmatched)), why);
    }
  }
}

void spurious_reach_flag(Obligations *o) {
  flag_spurious_lent_noalias(o);
  flag_spurious_pure_calls(o);
}
