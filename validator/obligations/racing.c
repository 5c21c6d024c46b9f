#include "validator/obligations/racing.h"

#include "ir/sem/call/call.h"
#include "ir/sem/memory/access.h"
#include "ir/sem/memory/races.h"
#include "validator/obligations/precedents.h"

static bool is_event(const Access *access) { return access->is_atomic_event || access_is_volatile(access->inst); }

bool racing_is_eventless_write(const Access *access) {
  return access->writes && !access->possible && !is_event(access);
}

/* An access of the source and one of the target are both executed, and share a byte. */
static Term meet(Obligations *o, const Access *own, const Access *other) {
  Smt *s = o->smt;
  Term same_block = smt_eq(s, precedents_block(o->source, &own->at), precedents_block(o->target, &other->at));
  Term own_first = smt_ult(s, smt_sub(s, other->at.offset, own->at.offset), own->length);
  Term other_first = smt_ult(s, smt_sub(s, own->at.offset, other->at.offset), other->length);
  Term executed = smt_and(s, own->at.when, other->at.when);
  return smt_and(s, executed, smt_and(s, same_block, smt_or(s, own_first, other_first)));
}

static bool is_byval_read(const Access *access) {
  const Inst *inst = access->inst;
  for (uint32_t i = 0; inst->call && !access->writes && !access->possible && i < inst->operand_count; i++)
    if (call_argument_flags(inst->call, i) & ATTR_BYVAL) return true;
  return false;
}

/* The copy for a byval argument is a plain read, but it is compared as memory is, which no race changes. */
static void check_byval_read(Obligations *o, const Access *read) {
  Smt *s = o->smt;
  Term atomic = smt_bool(s, false), plain = atomic;
  VEC_EACH (own, &o->source->accesses) {
    if (is_byval_read(own))
      plain = smt_or(s, plain, smt_and(s, meet(o, own, read), smt_eq(s, own->events, read->events)));
    else if (own->inst->order == ORDER_UNORDERED)
      atomic = smt_or(s, atomic, meet(o, own, read));
  }
  obligations_add_unsure(o, smt_and(s, atomic, smt_not(s, plain)),
                         "a byval copy of bytes that the source accesses atomically");
}

void racing_check_byval_copies(Obligations *o) {
  if (!o->source->exec.world->survey.has_unordered) return;
  VEC_EACH (access, &o->target->accesses)
    if (is_byval_read(access)) check_byval_read(o, access);
}

/* ---- Counterexamples that need a race ---- */

static Term have_same_range(Smt *s, const Access *a, const Access *b) {
  return smt_and(s, smt_eq(s, a->at.offset, b->at.offset), smt_eq(s, a->length, b->length));
}

static Term has_unordered_access(Obligations *o, const Access *read) {
  Smt *s = o->smt;
  Term found = smt_bool(s, false);
  VEC_EACH (own, &o->source->accesses)
    if (own->inst->order == ORDER_UNORDERED && !is_event(own))
      found = smt_or(s, found, smt_and(s, meet(o, own, read), have_same_range(s, own, read)));
  return found;
}

static bool is_used_plain_read(Run *run, const Access *access) {
  if (access->writes || access->possible || is_event(access)) return false;
  return access->inst->opcode != INST_LOAD ||
         world_is_used(run->exec.world, access->frame->cfg->function, access->inst->reg);
}

static void flag_spurious_racing_read(Obligations *o, const Access *read) {
  Smt *s = o->smt;
  VEC_EACH (own, &o->source->accesses) {
    if (!is_used_plain_read(o->source, own)) continue;
    /* A race is one flag for the place where a read starts, so reads of other shapes do not agree on it. */
    obligations_approximate_if(o, smt_and(s, meet(o, own, read), smt_not(s, have_same_range(s, own, read))),
                               "a race on bytes that the two sides load in different pieces");
    /* The source's undef covers any value of another thread but poison. The memory model does not mention poison, and
     * LLVM gives an atomic load's value to a plain one. */
    if (access_is_atomic(read->inst) && !access_is_atomic(own->inst))
      obligations_approximate_if(o, meet(o, own, read), "whether a plain load that races may give poison");
  }
  obligations_approximate_if(o, smt_and(s, read->at.when, smt_not(s, has_unordered_access(o, read))),
                             "a race on bytes that the source does not access atomically");
}

void obligations_flag_spurious_races(Obligations *o) {
  Smt *s = o->smt;
  VEC_EACH (race, &o->target->races)
    if (race->kind == RACE_READ) flag_spurious_racing_read(o, &race->access);
  /* The source's own plain write would race as well, and leave anything there. */
  VEC_EACH (race, &o->target->races)
    VEC_EACH (access, &o->source->accesses)
      if (race->kind == RACE_READ && racing_is_eventless_write(access) && !access_is_atomic(access->inst))
        obligations_approximate_if(o, meet(o, access, &race->access), "a race on bytes that the source writes plainly");
  VEC_EACH (race, &o->source->races)
    VEC_EACH (access, &o->source->accesses)
      if (race->kind == RACE_READ && racing_is_eventless_write(access) && !access_is_atomic(access->inst))
        obligations_approximate_if(o, accesses_overlap(s, &race->access, access),
                                   "a race on bytes that the source writes plainly");
  /* The source's plain load of a place that has changed under it could give anything. */
  VEC_EACH (race, &o->source->races)
    VEC_EACH (access, &o->source->accesses)
      if (race->kind != RACE_READ && is_used_plain_read(o->source, access))
        obligations_approximate_if(o, accesses_overlap(s, &race->access, access),
                                   "a plain load of memory that changes under an atomic or volatile access");
  /* Whatever changed the place has left that value in memory, so storing it back may do nothing. */
  VEC_EACH (race, &o->source->races)
    VEC_EACH (access, &o->source->accesses)
      if (race->kind == RACE_OBSERVED && racing_is_eventless_write(access))
        obligations_approximate_if(o, accesses_overlap(s, &race->access, access),
                                   "a plain store to memory that changes under an atomic or volatile access");
}

Term obligations_need_race(const Obligations *o) {
  const Run *runs[] = {o->source, o->target};
  Term any = smt_bool(o->smt, false);
  for (Side side = SIDE_SOURCE; side < SIDE_COUNT; side++)
    VEC_EACH (race, &runs[side]->races)
      if (race->kind != RACE_OBSERVED) any = smt_or(o->smt, any, race->access.at.when);
  return any;
}
