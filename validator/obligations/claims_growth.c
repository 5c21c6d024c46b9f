/* LangRef, "Allocated Objects" and 'getelementptr': an object that LLVM has not allocated may grow, and `inbounds` goes
 * by the size that it could reach. The runs have one size for both. So an inbounds step of the source does not show
 * that the target may read up to there: that takes an access or a promise of the source that reaches as far. A write
 * needs the source's write anyway, and a read with a !tbaa tag its tag. */
#include "ir/sem/memory/blocks.h"
#include "support/hash.h"
#include "support/util.h"
#include "validator/obligations/claims.h"

#define GROWN "whether an object is as large as inbounds lets it grow"

static bool has_inbounds_step(const Function *function) {
  for (const Block *block = function->blocks; block < function->blocks + function->block_count; block++)
    for (const Inst *inst = block->insts; inst < block->insts + block->inst_count; inst++)
      if (inst->flags & FLAG_INBOUNDS) return true;
  return false;
}

/* Both ranges are within the block, so their ends do not wrap. */
static Term reaches_as_far(Smt *s, const Access *given, const Access *read) {
  Term together = smt_eq(s, given->at.block, read->at.block);
  if (smt_is_false(s, together)) return together;
  Term end = smt_add(s, read->at.offset, read->length), limit = smt_add(s, given->at.offset, given->length);
  return smt_and(s, together, smt_and(s, smt_is_nonzero(s, given->length), smt_ule(s, end, limit)));
}

static Term is_shown(Obligations *o, const Precedents *words, const Access *read) {
  Smt *s = o->smt;
  Term shown = smt_bool(s, false);
  VEC_EACH (given, &o->source->dereferenceable)
    shown = smt_or(s, shown, smt_and(s, given->at.when, reaches_as_far(s, given, read)));
  VEC_EACH (given, &words->accesses)
    shown = smt_or(s, shown, smt_and(s, precedents_is_executed(s, given), reaches_as_far(s, given, read)));
  return shown;
}

static uint64_t range_key(const Access *range) {
  uint64_t place = (uint64_t)range->at.block << 32 | range->at.offset;
  return hash_add(hash_mix(place), (uint64_t)range->length << 32 | range->at.when);
}

static bool same_range(const Access *a, const Access *b) {
  return a->at.block == b->at.block && a->at.offset == b->at.offset && a->length == b->length &&
         a->at.when == b->at.when;
}

static void check_promises(Obligations *o, const Precedents *words) {
  Smt *s = o->smt;
  Map given = {0};
  VEC_EACH (range, &o->source->dereferenceable)
    map_put_pointer(o->arena, &given, range_key(range), range);
  VEC_EACH (range, &o->target->dereferenceable) {
    const Access *same = map_get_pointer(&given, range_key(range));
    if (same && same_range(same, range)) continue;
    Term may_grow = smt_and(s, range->at.when, external_is_anonymous(o->source->exec.world, range->at.block));
    may_grow = smt_and(s, may_grow, smt_is_nonzero(s, range->length));
    if (!smt_is_false(s, may_grow))
      obligations_add_unsure(o, smt_and(s, may_grow, smt_not(s, is_shown(o, words, range))), GROWN);
  }
}

static Term is_shown_before(Obligations *o, const Access *range, const Event *call) {
  Smt *s = o->smt;
  const AccessVec *lists[] = {&o->source->accesses, &o->source->dereferenceable};
  Term shown = smt_bool(s, false);
  for (size_t k = 0; k < COUNT_OF(lists); k++)
    VEC_EACH (given, lists[k]) {
      /* The events before a foreseen access are numbered apart from those of the iteration. */
      if (given->possible || given->is_foreseen || given->at.local != NO_LOCAL) continue;
      Term in_time = smt_and(s, given->at.when, smt_ult(s, given->events, call->key));
      shown = smt_or(s, shown, smt_and(s, in_time, reaches_as_far(s, given, range)));
    }
  return shown;
}

static uint64_t promised_bytes(const Param *param) {
  return max_u64(param->attrs.dereferenceable, param->attrs.dereferenceable_or_null);
}

static bool gains_promise(const Exec *target) {
  for (uint32_t i = 0; i < run_source(target)->param_count; i++)
    if (promised_bytes(&run_checked(target)->params[i]) > promised_bytes(&run_source(target)->params[i])) return true;
  return false;
}

/* What the target promises on entry, the source has to show before a callee can have grown the object. */
static void check_early_promises(Obligations *o) {
  Smt *s = o->smt;
  if (!gains_promise(&o->target->exec)) return;
  VEC_EACH (range, &o->target->dereferenceable) {
    if (!smt_is_true(s, smt_is_zero(s, range->events))) continue;
    Term may_grow = smt_and(s, range->at.when, external_is_anonymous(o->source->exec.world, range->at.block));
    may_grow = smt_and(s, may_grow, smt_is_nonzero(s, range->length));
    VEC_EACH (call, &o->source->events) {
      if (call->kind != EVENT_CALL || call->promises.excluded & EFFECT_WRITE_OTHER) continue;
      Term is_late = smt_and(s, call->executed, smt_not(s, is_shown_before(o, range, call)));
      obligations_add_unsure(o, smt_and(s, may_grow, is_late), "whether a callee grows an object");
      run_check_limits(&o->source->exec);
    }
  }
}

void claims_of_growth(Obligations *o) {
  Smt *s = o->smt;
  World *world = o->source->exec.world;
  check_early_promises(o);
  if (world->options.inline_mode == INLINE_NONE && !has_inbounds_step(run_checked(&o->source->exec))) return;
  Precedents words = {.o = o};
  VEC_EACH (access, &o->source->accesses)
    if (access->at.local == NO_LOCAL) precedents_add(&words, access);
  VEC_EACH (read, &o->target->accesses) {
    if (read->possible || read->writes || read->inst->tbaa || read->at.local != NO_LOCAL) continue;
    Term may_grow = smt_and(s, precedents_is_executed(s, read), external_is_anonymous(world, read->at.block));
    if (smt_is_false(s, may_grow) || precedents_is_plain(&words, read, precedents_any, s)) continue;
    Gap gap = {smt_and(s, may_grow, smt_not(s, is_shown(o, &words, read))), read->at.offset};
    claims_add(o, (MemoryClaim){*read, gap, GROWN, NULL, NULL});
    run_check_limits(&o->source->exec);
  }
  check_promises(o, &words);
}
