/* Loops that became memset or memcpy. Where the target's iteration writes no shared memory, and each write of the
 * source's adjoins that of the iteration before, the source's memory at the cut is that on arrival with a range filled
 * or copied. The range's length is one more variable. */
#include "ir/sem/memory/access.h"
#include "ir/sem/memory/blocks.h"
#include "ir/sem/memory/compare.h"
#include "validator/loops/candidates.h"
#include "validator/loops/summary.h"
#include "validator/loops/terms.h"

enum { MOST_IDIOMS = 4 };

/* ---- Recognising them ---- */

/* The access as the first iteration makes it. False unless it moves by its own length in each iteration. */
static bool rewind_access(Product *p, const ProductCut *cut, Access *access, bool *downwards) {
  Smt *s = p->smt;
  Term offset = term_plain(p, access->at.offset);
  Term step = term_plain(p, smt_sub(s, candidate_at(p, cut, AT_BACK, &(Map){0}, offset), offset));
  access->length = term_plain(p, access->length);
  *downwards = step == smt_neg(s, access->length);
  /* The step of a narrow index is exact only while that does not wrap, so the first step stands in for it. */
  if (step != access->length && !*downwards) {
    step = term_plain(p, candidate_at(p, cut, AT_ENTRY, &(Map){0}, step));
    *downwards = step == smt_neg(s, access->length);
    if (smt_is_const(s, step) && step != access->length && !*downwards) return false;
  }
  access->at.when = smt_bool(s, true);
  access->at.offset = term_plain(p, candidate_at(p, cut, AT_ENTRY, &(Map){0}, offset));
  access->at.block = term_plain(p, access->at.block);
  access->at.tag = term_plain(p, access->at.tag);
  access->wild = term_plain(p, access->wild);
  return true;
}

static const Access *access_of(const Run *run, Portion iteration, const Inst *inst, uint32_t reg) {
  for (const Access *a = run->accesses.items + iteration.begin; a < run->accesses.items + iteration.end; a++)
    if (!a->writes && (inst->call ? a->inst == inst : a->inst->opcode == INST_LOAD && a->inst->reg == reg)) return a;
  return NULL;
}

static bool is_fixed(Product *p, const ProductCut *cut, const LoopIdiom *idiom) {
  const Access *to = &idiom->to, *from = idiom->from.inst ? &idiom->from : to;
  const Term parts[] = {to->at.block,    to->at.offset, to->at.tag, to->wild,         to->length,        from->at.block,
                        from->at.offset, from->at.tag,  from->wild, idiom->byte.bits, idiom->byte.poison};
  for (const Term *part = parts; part < parts + sizeof parts / sizeof *parts; part++)
    if (*part && !term_is_fixed(p, cut, *part)) return false;
  return to->at.local == NO_LOCAL && from->at.local == NO_LOCAL && !to->frame->caller && !from->frame->caller &&
         !p->runs[SIDE_SOURCE]->declarations.count;
}

static bool recognise(Product *p, const ProductCut *cut, const Access *write, LoopIdiom *idiom) {
  Run *run = p->runs[SIDE_SOURCE];
  const CutSide *cut_side = &cut->sides[SIDE_SOURCE];
  const Operand *stored = write->inst->operands[0];
  const Access *read =
      access_of(run, cut_side->accesses, write->inst, stored->kind == OPERAND_REGISTER ? stored->reg : UINT32_MAX);
  *idiom = (LoopIdiom){.to = *write};
  if (!rewind_access(p, cut, &idiom->to, &idiom->downwards)) return false;
  if (read && read->at.local == NO_LOCAL) {
    bool downwards;
    idiom->from = *read;
    if (!rewind_access(p, cut, &idiom->from, &downwards) || downwards != idiom->downwards) return false;
  } else {
    const Mem *mem = cut_side->states[AT_BACK].shared;
    while (mem && (mem->at.offset != write->at.offset || !mem->value.bits))
      mem = mem->previous;
    if (!mem) return false;
    idiom->byte =
        (Lane){term_plain(p, smt_trunc(p->smt, mem->value.bits, 8)), term_plain(p, mem->value.poison), NO_TERM};
  }
  return is_fixed(p, cut, idiom);
}

void idiom_recognise(Product *p, ProductCut *cut) {
  ModSet *mod_set = &cut->loop_pair->mod_set;
  const CutSide *source = &cut->sides[SIDE_SOURCE], *target = &cut->sides[SIDE_TARGET];
  VEC_EACH (idiom, &mod_set->idioms)
    if (!is_fixed(p, cut, idiom)) product_refuse(p, "a range of memory is not fixed");
  if (mod_set->idioms.count || mod_set->calls || mod_set->frees || !source->states[AT_BACK].path ||
      loop_pair_alignment(cut->loop_pair).iterations != 1 ||
      (cut->paired && target->states[AT_BACK].shared != target->iteration.shared))
    return;
  LoopIdiomVec idioms = {0};
  for (uint32_t i = source->accesses.begin; i < source->accesses.end; i++) {
    const Access *access = &p->runs[SIDE_SOURCE]->accesses.items[i];
    LoopIdiom idiom;
    if (!access->writes || access->at.local != NO_LOCAL) continue;
    if (idioms.count == MOST_IDIOMS || !recognise(p, cut, access, &idiom)) return;
    VEC_PUSH(p->arena, &idioms, idiom);
  }
  if (!idioms.count) return;
  mod_set->idioms = idioms;
  mod_set->writes = false;
  p->reshaped = true;
}

/* ---- Standing for the iterations so far ---- */

/* What the iterations have covered when `done` bytes are done. */
static Access covered(Smt *s, const LoopIdiom *idiom, Access first, Term done) {
  if (idiom->downwards) first.at.offset = smt_sub(s, smt_add(s, first.at.offset, first.length), done);
  first.length = done;
  first.at.align = 1;
  return first;
}

static Mem write_of(Smt *s, const LoopIdiom *idiom, Term done, const Mem *on_arrival) {
  Mem write = {.kind = MEM_FILL, .at = covered(s, idiom, idiom->to, done).at, .length = done, .value = idiom->byte};
  if (!idiom->from.inst) return write;
  write.kind = MEM_COPY;
  write.from = covered(s, idiom, idiom->from, done).at;
  write.other = on_arrival;
  return write;
}

/* The earlier iterations' accesses count for what the source promises about aliasing, and were all possible. */
static void recall(Product *p, ProductCut *cut, Exec *x, Access range) {
  Smt *s = p->smt;
  Type pointer = {.kind = TYPE_POINTER, .bits = x->world->offset_bits, .index_bits = x->world->offset_bits};
  range.at.when = smt_is_nonzero(s, range.length);
  VEC_PUSH(p->arena, &cut->hints,
           smt_implies(s, range.at.when, access_in_bounds(x, &pointer, &range.at, range.length)));
  x->now->inst = range.inst;
  aliasing_record(x, range);
  x->now->inst = NULL;
}

void idiom_summarise(Product *p, ProductCut *cut, Exec *x) {
  const LoopIdiomVec *idioms = &cut->loop_pair->mod_set.idioms;
  const Mem *on_arrival = x->now->state.shared;
  for (uint32_t i = 0; i < idioms->count; i++) {
    const LoopIdiom *idiom = &idioms->items[i];
    Carried c = {.side = SIDE_SOURCE, .storage = STORAGE_IDIOM, .index = i, .lane_count = 1};
    Term done = summary_carry(p, cut, x, c, (Lane){access_bytes(x, 0), smt_bool(p->smt, false), NO_TERM}).bits;
    contents_write(x, write_of(p->smt, idiom, done, on_arrival));
    recall(p, cut, x, covered(p->smt, idiom, idiom->to, done));
    if (idiom->from.inst) recall(p, cut, x, covered(p->smt, idiom, idiom->from, done));
  }
}

/* That the iteration does not make the access that extends the range. */
static Term is_missed(Product *p, const ProductCut *cut, const LoopIdiom *idiom, const Access *first, Term done) {
  Smt *s = p->smt;
  Term offset = (idiom->downwards ? smt_sub : smt_add)(s, first->at.offset, done), made = smt_bool(s, false);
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

void idiom_come_back(Product *p, ProductCut *cut, Exec *x) {
  Smt *s = p->smt;
  const CutSide *cut_side = &cut->sides[SIDE_SOURCE];
  const Mem *on_arrival = cut_side->states[AT_ENTRY].shared;
  x->now->state.shared = on_arrival;
  VEC_EACH (c, &cut->carried) {
    if (c->storage != STORAGE_IDIOM) continue;
    const LoopIdiom *idiom = &cut->loop_pair->mod_set.idioms.items[c->index];
    Term done = smt_add(s, c->bits.now, idiom->to.length), missed = is_missed(p, cut, idiom, &idiom->to, c->bits.now);
    if (idiom->from.inst) missed = smt_or(s, missed, is_missed(p, cut, idiom, &idiom->from, c->bits.now));
    missed = smt_or(s, missed, smt_ult(s, done, c->bits.now));
    product_violation(p, &cut->violations[AT_BACK], missed, "an iteration does not extend the range that is written");
    summary_observe(p, cut, c, AT_BACK, (Lane){done, smt_bool(s, false), NO_TERM});
    contents_append(x, write_of(s, idiom, done, on_arrival));
  }
  State summed = state_snapshot(x);
  DifferenceVec differences = compare_memory((MemoryView){x, &cut_side->states[AT_BACK]}, (MemoryView){x, &summed},
                                             &(Footprint){.everything = true}, 0);
  VEC_EACH (d, &differences)
    product_violation(p, &cut->violations[AT_BACK], d->when, "an iteration does more than to fill or copy");
  state_resume(x, &cut_side->states[AT_BACK]);
}
