#include "validator/obligations/precedents.h"

#include "ir/sem/memory/access.h"
#include "support/util.h"

/* A longer claim is looked at in one place, which the observer picks. */
enum { MOST_PIECES = 16 };

typedef struct {
  const Access *access;
  Term fits;
} PrecedentCandidate;

typedef VEC(PrecedentCandidate) PrecedentCandidateVec;

Term precedents_block(const Run *run, const Place *place) {
  return place->local == NO_LOCAL ? place->block : run->locals.items[place->local].name;
}

static uint64_t start_key(Term block, Term offset) { return (uint64_t)block << 32 | offset; }

bool precedents_is_shared(const Run *run, const Access *access) {
  if (access->possible || access->at.local == NO_LOCAL) return !access->possible;
  const Local *local = &run->locals.items[access->at.local];
  return local->may_be_visible || local->kind == LOCAL_RETURNED;
}

Term precedents_is_executed(Smt *s, const Access *access) {
  return smt_and(s, access->at.when, smt_not(s, access->sharing.halted));
}

void precedents_add(Precedents *p, const Access *access) {
  Obligations *o = p->o;
  if (!precedents_is_shared(o->source, access) || smt_is_false(o->smt, access->at.when)) return;
  uint64_t key = start_key(precedents_block(o->source, &access->at), access->at.offset);
  VEC_PUSH(o->arena, &p->accesses, *access);
  VEC_PUSH(o->arena, &p->older, (uint32_t)map_get(&p->by_start, key));
  map_put(o->arena, &p->by_start, key, p->accesses.count);
}

/* ---- The common case ---- */

static bool is_executed_with(Smt *s, const Access *given, const Access *claim) {
  return given->sharing.halted == claim->sharing.halted &&
         (given->at.when == claim->at.when || smt_is_true(s, given->at.when));
}

/* The length of the longest precedent that starts at `offset` and is executed whenever the claim is, or NO_TERM. */
static Term plain_length(Precedents *p, const Access *claim, Term offset, Fits fits, const void *context) {
  Smt *s = p->o->smt;
  Term longest = NO_TERM;
  uint64_t key = start_key(precedents_block(p->o->target, &claim->at), offset);
  for (uint32_t number = (uint32_t)map_get(&p->by_start, key); number; number = p->older.items[number - 1]) {
    const Access *given = &p->accesses.items[number - 1];
    if (!is_executed_with(s, given, claim) || !smt_is_true(s, fits(context, given, claim))) continue;
    if (given->length == claim->length) return given->length;
    if (!longest || smt_is_true(s, smt_ult(s, longest, given->length))) longest = given->length;
  }
  return longest;
}

bool precedents_is_plain(Precedents *p, const Access *claim, Fits fits, const void *context) {
  Smt *s = p->o->smt;
  Term offset = claim->at.offset, rest = claim->length;
  for (Term length; (length = plain_length(p, claim, offset, fits, context));) {
    if (length == rest || smt_is_true(s, smt_ule(s, rest, length))) return true;
    if (!smt_is_const(s, rest) || !smt_is_const(s, length) || smt_is_true(s, smt_is_zero(s, length))) return false;
    offset = smt_add(s, offset, length);
    rest = smt_sub(s, rest, length);
  }
  return false;
}

Term precedents_any(const void *context, const Access *given, const Access *claim) {
  (void)given, (void)claim;
  return smt_bool((Smt *)context, true);
}

/* ---- Any other ---- */

static Term same_block(Obligations *o, const Access *given, const Access *claim) {
  if ((given->at.local == NO_LOCAL) != (claim->at.local == NO_LOCAL)) return smt_bool(o->smt, false);
  return smt_eq(o->smt, precedents_block(o->source, &given->at), precedents_block(o->target, &claim->at));
}

Term precedents_has_byte(Obligations *o, const Access *given, const Access *claim, Term offset) {
  Smt *s = o->smt;
  Term together = precedents_is_shared(o->source, given) ? same_block(o, given, claim) : smt_bool(s, false);
  if (smt_is_false(s, together)) return together;
  Term inside = smt_ult(s, smt_sub(s, offset, given->at.offset), given->length);
  return smt_and(s, precedents_is_executed(s, given), smt_and(s, together, inside));
}

Term precedents_source_touches(Obligations *o, const Access *claim, Term offset) {
  Term any = smt_bool(o->smt, false);
  VEC_EACH (given, &o->source->accesses)
    any = smt_or(o->smt, any, precedents_has_byte(o, given, claim, offset));
  return any;
}

/* The largest power of two that divides both the address and the length. */
static uint64_t grain_of(Smt *s, const Access *access) {
  uint64_t length;
  if (!smt_get_u64(s, access->length, &length) || !length) return 1;
  return min_u64(max_u64(access->at.align, 1), length & -length);
}

static PrecedentCandidateVec candidates_for(Precedents *p, const Access *claim, Fits fits, const void *context) {
  Smt *s = p->o->smt;
  PrecedentCandidateVec candidates = {0};
  VEC_EACH (given, &p->accesses) {
    Term fit = fits(context, given, claim);
    if (!smt_is_false(s, fit)) fit = smt_and(s, fit, same_block(p->o, given, claim));
    if (smt_is_false(s, fit)) continue;
    VEC_PUSH(p->o->arena, &candidates, (PrecedentCandidate){given, smt_and(s, fit, precedents_is_executed(s, given))});
  }
  return candidates;
}

/* `offset` starts a piece of `grain` bytes, which each candidate has whole or not at all. */
static Term is_covered(Smt *s, const PrecedentCandidateVec *candidates, Term offset, Term grain) {
  Term covered = smt_bool(s, false);
  VEC_EACH (candidate, candidates) {
    const Access *given = candidate->access;
    Term inside = given->length == grain ? smt_eq(s, offset, given->at.offset)
                                         : smt_ult(s, smt_sub(s, offset, given->at.offset), given->length);
    covered = smt_or(s, covered, smt_and(s, candidate->fits, inside));
  }
  return covered;
}

static Gap gap_in_pieces(Exec *x, const Access *claim, const PrecedentCandidateVec *candidates, uint64_t grain,
                         uint64_t count) {
  Smt *s = x->smt;
  Gap gap = {smt_bool(s, false), claim->at.offset};
  while (count--) {
    Term offset = smt_add(s, claim->at.offset, access_bytes(x, count * grain));
    Term lacking = smt_not(s, is_covered(s, candidates, offset, access_bytes(x, grain)));
    gap = (Gap){smt_or(s, gap.when, lacking), smt_ite(s, lacking, offset, gap.offset)};
  }
  return gap;
}

static Gap gap_at_probe(Exec *x, const Access *claim, const PrecedentCandidateVec *candidates) {
  Smt *s = x->smt;
  Term distance = smt_var(s, (VarInfo){.name = "probe", .width = x->world->offset_bits, .kind = VAR_PROBE});
  Term offset = smt_add(s, claim->at.offset, distance);
  Term lacking = smt_not(s, is_covered(s, candidates, offset, access_bytes(x, 1)));
  return (Gap){smt_and(s, smt_ult(s, distance, claim->length), lacking), offset};
}

Gap precedents_gap(Precedents *p, const Access *claim, Fits fits, const void *context) {
  Smt *s = p->o->smt;
  Exec *x = &p->o->source->exec;
  if (smt_is_false(s, claim->at.when) || run_failed(x->run) || precedents_is_plain(p, claim, fits, context))
    return (Gap){smt_bool(s, false), claim->at.offset};
  PrecedentCandidateVec candidates = candidates_for(p, claim, fits, context);
  uint64_t grain = grain_of(s, claim), length;
  VEC_EACH (candidate, &candidates)
    grain = min_u64(grain, grain_of(s, candidate->access));
  bool is_short = smt_get_u64(s, claim->length, &length) && length / grain <= MOST_PIECES;
  Gap gap =
      is_short ? gap_in_pieces(x, claim, &candidates, grain, length / grain) : gap_at_probe(x, claim, &candidates);
  gap.when = smt_and(s, precedents_is_executed(s, claim), gap.when);
  run_check_limits(x);
  return gap;
}
