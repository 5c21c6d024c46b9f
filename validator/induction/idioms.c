/* Loops that became memset or memcpy. Where the target's iteration writes no shared memory, and each write of the
 * source's adjoins that of the iteration before, the source's memory at the cut is that on arrival with a range filled
 * or copied. The range's length is one more variable. */
#include "ir/sem/memory/access.h"
#include "ir/sem/memory/blocks.h"
#include "ir/sem/memory/compare.h"
#include "validator/induction/summary.h"
#include "validator/induction/terms.h"

bool idiom_is_fixed(const Product *p, const ProductCut *cut, const LoopIdiom *idiom) {
  const Access *to = &idiom->to, *from = idiom->from.inst ? &idiom->from : to;
  const Term parts[] = {to->at.block,    to->at.offset, to->at.tag, to->wild,         to->length,        from->at.block,
                        from->at.offset, from->at.tag,  from->wild, idiom->byte.bits, idiom->byte.poison};
  for (const Term *part = parts; part < parts + sizeof parts / sizeof *parts; part++)
    if (*part && !term_is_fixed(p, cut, *part)) return false;
  return to->at.local == NO_LOCAL && from->at.local == NO_LOCAL && !to->frame->caller && !from->frame->caller &&
         !p->runs[SIDE_SOURCE]->declarations.count;
}

void idiom_finish(Product *p, const ProductCut *cut) {
  const ModSet *mod_set = &cut->loop_pair->mod_set;
  if (!mod_set->idioms.count) return;
  if (mod_set->writes || mod_set->calls || mod_set->frees || cut->loop_pair->alignment.iterations != 1)
    product_refuse(p, "both sides write, but unalike");
  VEC_EACH (idiom, &mod_set->idioms)
    if (!idiom_is_fixed(p, cut, idiom)) product_refuse(p, "a range of memory is not fixed");
}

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
    if (a->inst != first->inst || a->writes != first->writes || a->possible != first->possible) continue;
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
