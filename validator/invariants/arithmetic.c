/* Candidate invariants about counters, their ranges, and sums that are spread over the lanes of vectors. */
#include <stdlib.h>

#include "ir/sem/instruction.h"
#include "ir/sem/memory/blocks.h"
#include "support/util.h"
#include "validator/induction/terms.h"
#include "validator/invariants/candidates.h"

enum { MOST_LEADERS = 4, MOST_COMPARISONS = 24 };

/* A value that grows by the same amount in every iteration. */
typedef struct {
  const Carried *carried;
  Term now, start, step;
  int64_t stride; /* the step, if it is a constant; else 0 */
} InductionVariable;

typedef VEC(InductionVariable) InductionVariableVec;

static bool is_number(Smt *s, const Carried *c) { return c->storage < STORAGE_DEAD && smt_width(s, c->bits.now) > 1; }

static Term step_of(CandidateGuesser *g, const Carried *c) {
  if (!is_number(g->smt, c) || !c->bits.at[AT_BACK]) return NO_TERM;
  Term step = term_plain(g->product, smt_sub(g->smt, c->bits.at[AT_BACK], c->bits.now));
  return term_constancy(g->product, g->cut, step) == STEADY ? step : NO_TERM;
}

static InductionVariableVec counters_of(CandidateGuesser *g) {
  InductionVariableVec counters = {0};
  VEC_EACH (c, &g->cut->carried) {
    InductionVariable counter = {c, c->bits.now, c->bits.at[AT_ENTRY], step_of(g, c), 0};
    if (!counter.step || smt_is_true(g->smt, smt_is_zero(g->smt, counter.step))) continue;
    if (!smt_get_i64(g->smt, counter.step, &counter.stride) || counter.stride == INT64_MIN) counter.stride = 0;
    VEC_PUSH(g->product->arena, &counters, counter);
  }
  return counters;
}

/* What the follower moves by for each unit that the leader does, or NO_TERM. */
static Term ratio_of(Smt *s, const InductionVariable *follower, const InductionVariable *leader) {
  uint32_t width = smt_width(s, follower->now);
  if (leader->stride == 1 || leader->stride == -1)
    return leader->stride == 1 ? follower->step : smt_neg(s, follower->step);
  if (leader->stride && follower->stride)
    return follower->stride % leader->stride ? NO_TERM : smt_const_signed(s, width, follower->stride / leader->stride);
  for (int sign = 0; sign < 2; sign++)
    for (int64_t factor = -1; factor <= 16; factor = factor < 0 ? 1 : 2 * factor) {
      Term ratio = smt_const_signed(s, width, factor);
      if (smt_mul(s, smt_resize(s, leader->step, width, sign), ratio) == follower->step) return ratio;
    }
  return NO_TERM;
}

static void guess_in_step(CandidateGuesser *g, const InductionVariable *follower, const InductionVariable *leader) {
  Smt *s = g->smt;
  Term ratio = ratio_of(s, follower, leader);
  uint32_t width = smt_width(s, follower->now);
  for (int sign = 0; ratio && sign < 2; sign++) {
    Term distance = smt_sub(s, smt_resize(s, leader->now, width, sign), smt_resize(s, leader->start, width, sign));
    guess_value(g, follower->carried, follower->now, smt_add(s, follower->start, smt_mul(s, distance, ratio)));
  }
}

/* A wide counter with a small step tells the most about the others. */
static int by_leadership(const void *a, const void *b) {
  const InductionVariable *x = a, *y = b;
  uint64_t first = (uint64_t)llabs(x->stride) - 1, second = (uint64_t)llabs(y->stride) - 1;
  if ((x->carried->lane_count > 1) != (y->carried->lane_count > 1)) return x->carried->lane_count > 1 ? 1 : -1;
  if (first != second) return first < second ? -1 : 1;
  return (x->carried > y->carried) - (x->carried < y->carried);
}

static void guess_counters(CandidateGuesser *g, InductionVariableVec *counters) {
  Smt *s = g->smt;
  if (counters->count) qsort(counters->items, counters->count, sizeof *counters->items, by_leadership);
  for (uint32_t i = 0; i < min_u32(counters->count, MOST_LEADERS) && (!i || !counters->items[i].carried->lane); i++)
    VEC_EACH (follower, counters)
      if (follower != &counters->items[i]) guess_in_step(g, follower, &counters->items[i]);
  VEC_EACH (c, counters) {
    uint32_t zeros = c->stride ? (uint32_t)__builtin_ctzll((uint64_t)c->stride) : 0;
    if (zeros && !c->carried->lane) guess(g, smt_eq(s, smt_trunc(s, c->now, zeros), smt_trunc(s, c->start, zeros)));
  }
}

/* A counter of the target's that has wrapped against its flags is poison, and may have any bits. */
static void guess_unless_poison(CandidateGuesser *g, const Carried *c, Term holds) {
  guess(g, c && c->poison.now ? smt_or(g->smt, c->poison.now, holds) : holds);
}

static void guess_order(CandidateGuesser *g, const Carried *c, Term a, Term b, IntPredicate first, IntPredicate last) {
  Smt *s = g->smt;
  for (IntPredicate predicate = first; predicate <= last; predicate++) {
    Term holds = sem_compare_bits(s, predicate, a, b);
    guess_unless_poison(g, c, holds);
    /* A loop that tests last has tested nothing before its first iteration. */
    if (c && predicate != ICMP_NE && predicate % 2 == ICMP_UGT % 2)
      guess_unless_poison(g, c, smt_or(s, holds, smt_eq(s, c->bits.now, c->bits.at[AT_ENTRY])));
  }
}

static void guess_direction(CandidateGuesser *g, const Carried *c) {
  Smt *s = g->smt;
  Term now = c->bits.now, start = c->bits.at[AT_ENTRY];
  const IntPredicate predicates[] = {ICMP_UGE, ICMP_ULE, ICMP_SGE, ICMP_SLE};
  for (uint32_t i = 0; i < COUNT_OF(predicates); i++)
    guess_unless_poison(g, c, sem_compare_bits(s, predicates[i], now, start));
  guess_unless_poison(g, c, smt_not(s, smt_sign(s, now)));
  guess_unless_poison(g, c, smt_is_nonzero(s, now));
}

/* What the form of its next value says of any value's bits. */
static void guess_known_bits(CandidateGuesser *g, const Carried *c) {
  Smt *s = g->smt;
  Term now = c->bits.now, next = c->bits.at[AT_BACK];
  uint32_t width = smt_width(s, now), zeros = 0;
  if (!next) return;
  while (zeros + 1 < width && smt_is_false(s, smt_bit(s, next, zeros)))
    zeros++;
  if (zeros) guess_unless_poison(g, c, smt_is_zero(s, smt_trunc(s, now, zeros)));
  uint64_t low, high, first;
  smt_bounds(s, next, &low, &high);
  smt_bounds(s, c->bits.at[AT_ENTRY], &low, &first);
  if (high == low_mask(width)) return;
  guess_unless_poison(g, c, smt_ule(s, now, smt_const(s, width, high)));
  guess_unless_poison(g, c, smt_ule(s, now, smt_const(s, width, max_u64(high, first))));
}

static void guess_bound(CandidateGuesser *g, Term moving, Term bound) {
  Smt *s = g->smt;
  uint32_t width = smt_width(s, bound);
  guess_order(g, NULL, moving, bound, ICMP_NE, ICMP_SLE);
  VEC_EACH (c, &g->cut->carried) {
    if (!is_number(s, c) || !term_mentions(s, moving, c->bits.now)) continue;
    uint32_t common = max_u32(width, smt_width(s, c->bits.now));
    guess_order(g, c, smt_resize(s, c->bits.now, common, false), smt_zext(s, bound, common), ICMP_NE, ICMP_ULE);
    guess_order(g, c, smt_resize(s, c->bits.now, common, true), smt_sext(s, bound, common), ICMP_SGT, ICMP_SLE);
  }
}

static void guess_ranges(CandidateGuesser *g) {
  uint32_t count = 0;
  VEC_EACH (c, &g->cut->carried)
    if (is_number(g->smt, c) && c->lane_count == 1) {
      guess_direction(g, c);
      guess_known_bits(g, c);
    }
  VEC_EACH (pair, &g->cut->comparisons) {
    Constancy a = term_constancy(g->product, g->cut, pair->a), b = term_constancy(g->product, g->cut, pair->b);
    if (a == TRANSIENT || b == TRANSIENT || (a == STEADY && b == STEADY) || ++count > MOST_COMPARISONS) continue;
    if (a == STATEFUL)
      guess_bound(g, pair->a, pair->b);
    else
      guess_bound(g, pair->b, pair->a);
  }
}

/* Unless this is the first iteration, the one before passed the loop's tests. */
static void guess_tests_passed(CandidateGuesser *g, const InductionVariableVec *counters) {
  Smt *s = g->smt;
  Arena *arena = g->product->arena;
  Map before = {0}, seen = {0};
  Term first_iteration = NO_TERM;
  VEC_EACH (c, counters) {
    map_put(arena, &before, c->now, smt_sub(s, c->now, c->step));
    if (!first_iteration && c->carried->side == SIDE_SOURCE) first_iteration = smt_eq(s, c->now, c->start);
  }
  TermVec tests = {0};
  if (first_iteration) VEC_PUSH(arena, &tests, term_plain(g->product, g->cut->sides[SIDE_SOURCE].reached[AT_BACK]));
  for (uint32_t i = 0; i < tests.count && i < 2 * MOST_COMPARISONS; i++) {
    Term test = tests.items[i];
    if (map_get(&seen, test)) continue;
    map_put(arena, &seen, test, 1);
    if (smt_op(s, test) == OP_AND) {
      VEC_PUSH(arena, &tests, smt_arg(s, test, 0));
      VEC_PUSH(arena, &tests, smt_arg(s, test, 1));
    } else if (term_constancy(g->product, g->cut, test) == STATEFUL) {
      guess(g, smt_or(s, first_iteration, smt_substitute(s, arena, &before, test, VAR_INPUT)));
    }
  }
}

typedef enum {
  FOLD_ADD,
  FOLD_MUL,
  FOLD_AND,
  FOLD_OR,
  FOLD_XOR,
  FOLD_UMIN,
  FOLD_UMAX,
  FOLD_SMIN,
  FOLD_SMAX,
  FOLD_COUNT
} Fold;

static Term fold(Smt *s, Fold how, Term a, Term b) {
  switch (how) {
  case FOLD_ADD: return smt_add(s, a, b);
  case FOLD_MUL: return smt_mul(s, a, b);
  case FOLD_AND: return smt_and(s, a, b);
  case FOLD_OR: return smt_or(s, a, b);
  case FOLD_XOR: return smt_xor(s, a, b);
  case FOLD_UMIN: return smt_ite(s, smt_ult(s, a, b), a, b);
  case FOLD_UMAX: return smt_ite(s, smt_ult(s, a, b), b, a);
  case FOLD_SMIN: return smt_ite(s, smt_slt(s, a, b), a, b);
  default: return smt_ite(s, smt_slt(s, a, b), b, a);
  }
}

static bool accumulates(CandidateGuesser *g, const Carried *c) {
  return c->storage <= STORAGE_CELL && !c->location.pointer && !step_of(g, c);
}

/* The source's accumulator is the target's from `first` on, folded: one vector, or 2, 4 or 8 that are interleaved. */
static void guess_reduction(CandidateGuesser *g, const Carried *total, const Carried *first, Fold how) {
  Smt *s = g->smt;
  uint32_t width = smt_width(s, first->bits.now), own = smt_width(s, total->bits.now), count = 0;
  Term folded = NO_TERM;
  for (const Carried *c = first; c < g->cut->carried.items + g->cut->carried.count && c->side == SIDE_TARGET; c++) {
    if (c->lane_count != first->lane_count || smt_width(s, c->bits.now) != width || !accumulates(g, c)) continue;
    folded = folded ? fold(s, how, folded, c->bits.now) : c->bits.now;
    if (++count < 2 || count & (count - 1) || count % first->lane_count) continue;
    guess(g, smt_eq(s, smt_resize(s, total->bits.now, min_u32(own, width), false),
                    smt_resize(s, folded, min_u32(own, width), false)));
    guess_value(g, total, total->bits.now, smt_resize(s, folded, own, false));
  }
}

static void guess_reductions(CandidateGuesser *g) {
  if (g->cut->loop_pair->alignment.iterations < 2) return;
  VEC_EACH (total, &g->cut->carried)
    VEC_EACH (first, &g->cut->carried)
      if (total->side == SIDE_SOURCE && first->side == SIDE_TARGET && !first->lane && total->lane_count == 1 &&
          accumulates(g, total) && accumulates(g, first))
        for (Fold how = 0; how < FOLD_COUNT; how++)
          guess_reduction(g, total, first, how);
}

void guess_arithmetic(CandidateGuesser *g) {
  InductionVariableVec counters = counters_of(g);
  guess_counters(g, &counters);
  guess_reductions(g);
  guess_ranges(g);
  guess_tests_passed(g, &counters);
  VEC_EACH (hint, &g->cut->hints)
    guess(g, *hint);
}
