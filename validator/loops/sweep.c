/* Loops that became memset or memcpy. Where the target's turn writes no shared memory, and each write of the source's
 * adjoins that of the turn before, the source's memory at the cut is that on arrival with a range filled or copied.
 * The range's length is one more variable. */
#include "ir/sem/memory/access.h"
#include "ir/sem/memory/blocks.h"
#include "ir/sem/memory/compare.h"
#include "validator/loops/conjecture.h"
#include "validator/loops/summary.h"
#include "validator/loops/terms.h"

enum { MOST_SWEEPS = 4 };

/* ---- Recognising them ---- */

/* The access as the first turn makes it. False unless it moves by its own length in each turn. */
static bool rewind_access(Product *p, const Cut *cut, Access *access, bool *downwards) {
  Smt *s = p->smt;
  Term offset = term_plain(p, access->at.offset);
  Term step = term_plain(p, smt_sub(s, conjecture_at(p, cut, AT_BACK, &(Map){0}, offset), offset));
  access->length = term_plain(p, access->length);
  *downwards = step == smt_neg(s, access->length);
  /* The step of a narrow index is exact only while that does not wrap, so the first step stands in for it. */
  if (step != access->length && !*downwards) {
    step = term_plain(p, conjecture_at(p, cut, AT_ENTRY, &(Map){0}, step));
    *downwards = step == smt_neg(s, access->length);
    if (smt_is_const(s, step) && step != access->length && !*downwards) return false;
  }
  access->at.when = smt_bool(s, true);
  access->at.offset = term_plain(p, conjecture_at(p, cut, AT_ENTRY, &(Map){0}, offset));
  access->at.block = term_plain(p, access->at.block);
  access->at.tag = term_plain(p, access->at.tag);
  access->wild = term_plain(p, access->wild);
  return true;
}

static const Access *access_of(const Run *run, Portion turn, const Inst *inst, uint32_t reg) {
  for (const Access *a = run->accesses.items + turn.begin; a < run->accesses.items + turn.end; a++)
    if (!a->writes && (inst->call ? a->inst == inst : a->inst->opcode == INST_LOAD && a->inst->reg == reg)) return a;
  return NULL;
}

static bool is_fixed(Product *p, const Cut *cut, const Sweep *sweep) {
  const Access *to = &sweep->to, *from = sweep->from.inst ? &sweep->from : to;
  const Term parts[] = {to->at.block,    to->at.offset, to->at.tag, to->wild,         to->length,        from->at.block,
                        from->at.offset, from->at.tag,  from->wild, sweep->byte.bits, sweep->byte.poison};
  for (const Term *part = parts; part < parts + sizeof parts / sizeof *parts; part++)
    if (*part && !term_is_fixed(p, cut, *part)) return false;
  return to->at.local == NO_LOCAL && from->at.local == NO_LOCAL && !to->frame->caller && !from->frame->caller &&
         !p->runs[SIDE_SOURCE]->declarations.count;
}

static bool recognise(Product *p, const Cut *cut, const Access *write, Sweep *sweep) {
  Run *run = p->runs[SIDE_SOURCE];
  const Course *course = &cut->sides[SIDE_SOURCE];
  const Operand *stored = write->inst->operands[0];
  const Access *read =
      access_of(run, course->accesses, write->inst, stored->kind == OPERAND_REGISTER ? stored->reg : UINT32_MAX);
  *sweep = (Sweep){.to = *write};
  if (!rewind_access(p, cut, &sweep->to, &sweep->downwards)) return false;
  if (read && read->at.local == NO_LOCAL) {
    bool downwards;
    sweep->from = *read;
    if (!rewind_access(p, cut, &sweep->from, &downwards) || downwards != sweep->downwards) return false;
  } else {
    const Mem *mem = course->states[AT_BACK].shared;
    while (mem && (mem->at.offset != write->at.offset || !mem->value.bits))
      mem = mem->previous;
    if (!mem) return false;
    sweep->byte =
        (Lane){term_plain(p, smt_trunc(p->smt, mem->value.bits, 8)), term_plain(p, mem->value.poison), NO_TERM};
  }
  return is_fixed(p, cut, sweep);
}

void sweep_recognise(Product *p, Cut *cut) {
  Shape *shape = &cut->link->shape;
  const Course *source = &cut->sides[SIDE_SOURCE], *target = &cut->sides[SIDE_TARGET];
  VEC_EACH (sweep, &shape->sweeps)
    if (!is_fixed(p, cut, sweep)) product_refuse(p, "a range of memory is not fixed");
  if (shape->sweeps.count || shape->calls || shape->frees || !source->states[AT_BACK].path ||
      link_alignment(cut->link).turns != 1 || (cut->paired && target->states[AT_BACK].shared != target->turn.shared))
    return;
  SweepVec sweeps = {0};
  for (uint32_t i = source->accesses.begin; i < source->accesses.end; i++) {
    const Access *access = &p->runs[SIDE_SOURCE]->accesses.items[i];
    Sweep sweep;
    if (!access->writes || access->at.local != NO_LOCAL) continue;
    if (sweeps.count == MOST_SWEEPS || !recognise(p, cut, access, &sweep)) return;
    VEC_PUSH(p->arena, &sweeps, sweep);
  }
  if (!sweeps.count) return;
  shape->sweeps = sweeps;
  shape->writes = false;
  p->reshaped = true;
}

/* ---- Standing for the turns so far ---- */

/* What the turns have covered when `done` bytes are done. */
static Access covered(Smt *s, const Sweep *sweep, Access first, Term done) {
  if (sweep->downwards) first.at.offset = smt_sub(s, smt_add(s, first.at.offset, first.length), done);
  first.length = done;
  first.at.align = 1;
  return first;
}

static Mem write_of(Smt *s, const Sweep *sweep, Term done, const Mem *on_arrival) {
  Mem write = {.kind = MEM_FILL, .at = covered(s, sweep, sweep->to, done).at, .length = done, .value = sweep->byte};
  if (!sweep->from.inst) return write;
  write.kind = MEM_COPY;
  write.from = covered(s, sweep, sweep->from, done).at;
  write.other = on_arrival;
  return write;
}

/* The earlier turns' accesses count for what the source promises about aliasing, and were all possible. */
static void recall(Product *p, Cut *cut, Exec *x, Access range) {
  Smt *s = p->smt;
  Type pointer = {.kind = TYPE_POINTER, .bits = x->world->offset_bits, .index_bits = x->world->offset_bits};
  range.at.when = smt_is_nonzero(s, range.length);
  VEC_PUSH(p->arena, &cut->hints,
           smt_implies(s, range.at.when, access_in_bounds(x, &pointer, &range.at, range.length)));
  x->run->inst = range.inst;
  aliasing_record(x, range);
  x->run->inst = NULL;
}

void sweep_summarise(Product *p, Cut *cut, Exec *x) {
  const SweepVec *sweeps = &cut->link->shape.sweeps;
  const Mem *on_arrival = x->run->state.shared;
  for (uint32_t i = 0; i < sweeps->count; i++) {
    const Sweep *sweep = &sweeps->items[i];
    Carried c = {.side = SIDE_SOURCE, .home = HOME_SWEEP, .index = i, .lane_count = 1};
    Term done = summary_carry(p, cut, x, c, (Lane){access_bytes(x, 0), smt_bool(p->smt, false), NO_TERM}).bits;
    contents_write(x, write_of(p->smt, sweep, done, on_arrival));
    recall(p, cut, x, covered(p->smt, sweep, sweep->to, done));
    if (sweep->from.inst) recall(p, cut, x, covered(p->smt, sweep, sweep->from, done));
  }
}

/* That the turn does not make the access that extends the range. */
static Term is_missed(Product *p, const Cut *cut, const Sweep *sweep, const Access *first, Term done) {
  Smt *s = p->smt;
  Term offset = (sweep->downwards ? smt_sub : smt_add)(s, first->at.offset, done), made = smt_bool(s, false);
  for (uint32_t i = cut->sides[SIDE_SOURCE].accesses.begin; i < cut->sides[SIDE_SOURCE].accesses.end; i++) {
    const Access *a = &p->runs[SIDE_SOURCE]->accesses.items[i];
    if (a->inst != first->inst || a->writes != first->writes) continue;
    Term place = smt_and(s, smt_eq(s, a->at.block, first->at.block), smt_eq(s, a->at.offset, offset));
    Term origin = smt_and(s, smt_eq(s, a->at.tag, first->at.tag), smt_eq(s, a->wild, first->wild));
    made = smt_or(s, made,
                  smt_and(s, smt_and(s, a->at.when, smt_eq(s, a->length, first->length)), smt_and(s, place, origin)));
  }
  return smt_not(s, made);
}

void sweep_come_back(Product *p, Cut *cut, Exec *x) {
  Smt *s = p->smt;
  const Course *course = &cut->sides[SIDE_SOURCE];
  const Mem *on_arrival = course->states[AT_ENTRY].shared;
  x->run->state.shared = on_arrival;
  VEC_EACH (c, &cut->carried) {
    if (c->home != HOME_SWEEP) continue;
    const Sweep *sweep = &cut->link->shape.sweeps.items[c->index];
    Term done = smt_add(s, c->bits.now, sweep->to.length), missed = is_missed(p, cut, sweep, &sweep->to, c->bits.now);
    if (sweep->from.inst) missed = smt_or(s, missed, is_missed(p, cut, sweep, &sweep->from, c->bits.now));
    missed = smt_or(s, missed, smt_ult(s, done, c->bits.now));
    product_fault(p, &cut->faults[AT_BACK], missed, "a turn does not extend the range that is written");
    summary_observe(p, cut, c, AT_BACK, (Lane){done, smt_bool(s, false), NO_TERM});
    contents_append(x, write_of(s, sweep, done, on_arrival));
  }
  State summed = state_snapshot(x);
  DifferenceVec differences = compare_memory((MemoryView){x, &course->states[AT_BACK]}, (MemoryView){x, &summed},
                                             &(Footprint){.everything = true}, 0);
  VEC_EACH (d, &differences)
    product_fault(p, &cut->faults[AT_BACK], d->when, "a turn does more than to fill or copy");
  state_resume(x, &course->states[AT_BACK]);
}
