#include "validator/obligations/publication.h"

#include "ir/sem/call/call.h"
#include "ir/sem/memory/pointer.h"
#include "ir/sem/memory/races.h"
#include "support/util.h"
#include "validator/obligations/precedents.h"

Term publication_may_precede(Obligations *o, const Access *write) {
  Smt *s = o->smt;
  Term follows = smt_bool(s, false);
  if (!o->target->exec.world->survey.has_unordered || !write->frame) return follows;
  VEC_EACH (store, &o->target->accesses) {
    if (!races_may_publish(&o->target->exec, store, &write->at)) continue;
    if (o->target->now.summaries) return smt_bool(s, true);
    if (store < write) follows = smt_or(s, follows, precedents_is_executed(s, store));
  }
  return follows;
}

static bool is_returned(const Run *run, uint32_t local) {
  const Footprint *visible = &run->returned.visible;
  return local < visible->local_count && !smt_is_false(run->exec.smt, visible->locals[local]);
}

static bool gets_out(const Run *run, uint32_t local) {
  return is_returned(run, local) || run->locals.items[local].may_be_captured;
}

Term publication_may_follow(Obligations *o, const Access *write) {
  Smt *s = o->smt;
  const Local *local = &o->target->locals.items[write->at.local];
  if (!gets_out(o->target, write->at.local)) return smt_bool(s, false);
  if (!local->births.count) return smt_is_nonzero(s, write->sharing.last_sync);
  if (local->births.count == 1) return smt_ne(s, write->sharing.last_sync, local->births.items[0].last_sync);
  Term released = smt_bool(s, false);
  VEC_EACH (birth, &local->births)
    released =
        smt_or(s, released, smt_and(s, birth->path->reached, smt_ne(s, birth->last_sync, write->sharing.last_sync)));
  return released;
}

Term publication_surely_follows(Obligations *o, const Access *write) {
  Smt *s = o->smt;
  Term fenced = smt_bool(s, false), stored = fenced;
  VEC_EACH (event, &o->target->events) {
    if (event->kind != EVENT_ATOMIC) continue;
    if (event->inst->opcode == INST_FENCE && event->order >= ORDER_RELEASE)
      fenced = smt_or(s, fenced, smt_and(s, event->executed, smt_eq(s, event->key, write->sharing.last_sync)));
    if (event->inst->opcode != INST_STORE || event->order != ORDER_MONOTONIC || !event->args[1].lanes[0].provenance)
      continue;
    Term names_it = smt_eq(s, provenance_block(s, event->args[1].lanes[0].provenance), write->at.block);
    Term unreleased = smt_eq(s, event->state.last_sync, write->sharing.last_sync);
    stored = smt_or(s, stored, smt_and(s, event->executed, smt_and(s, names_it, unreleased)));
  }
  return smt_and(s, fenced, stored);
}

Term publication_block_may_end_first(Obligations *o, const Access *write) {
  Smt *s = o->smt;
  Term ends = smt_bool(s, false);
  if (write->at.local == NO_LOCAL) {
    VEC_EACH (freed, &o->source->frees)
      if (freed->family)
        ends =
            smt_or(s, ends, smt_and(s, freed->when, smt_eq(s, freed->block, precedents_block(o->target, &write->at))));
    return ends;
  }
  const Run *run = o->target;
  uint32_t local = write->at.local;
  Term lives = is_returned(run, local) ? smt_and(s, run->returned.when, run->returned.visible.locals[local]) : ends;
  VEC_EACH (event, &run->events) {
    if (local >= event->sees.local_count) continue;
    Term later = smt_and(s, event->executed, smt_ult(s, write->sharing.last_sync, event->key));
    lives = smt_or(s, lives, smt_and(s, later, event->sees.locals[local]));
  }
  return smt_not(s, lives);
}

Term publication_is_passed_as_writable(Obligations *o, const Access *write) {
  Smt *s = o->smt;
  Term passed = smt_bool(s, false);
  VEC_EACH (call, &o->source->events)
    for (uint32_t i = 0; call->inst->call && i < min_u32(call->arg_count, call->inst->operand_count); i++) {
      if (!(call_argument_flags(call->inst->call, i) & ATTR_WRITABLE) || call->args[i].type->kind != TYPE_POINTER)
        continue;
      Term before_call = smt_and(s, call->executed, smt_eq(s, call->state.last_sync, write->sharing.last_sync));
      PlaceVec places = pointer_places(&o->source->exec, call->args[i].type, call->args[i].lanes[0]);
      VEC_EACH (place, &places) {
        Term same_block = smt_and(
            s, place->when, smt_eq(s, precedents_block(o->source, place), precedents_block(o->target, &write->at)));
        passed = smt_or(s, passed, smt_and(s, before_call, same_block));
      }
    }
  return passed;
}
