/* Filling and copying ranges of any length. With a length of 0 the pointers may be anything. */
#include "ir/sem/memory/access.h"
#include "ir/sem/memory/padding.h"
#include "ir/sem/memory/races.h"
#include "ir/sem/run.h"

PlaceVec bulk_check(Exec *x, Span span, Term length, uint32_t kind) {
  run_disputed_ub_if(x, smt_and(x->smt, span.pointer.poison, smt_is_zero(x->smt, length)), EMPTY_ACCESS);
  return access_check(
      x, (AccessRequest){span.type, span.pointer, length, span.align, smt_is_nonzero(x->smt, length), kind});
}

void bulk_fill(Exec *x, Span to, Lane byte, Term length) {
  PlaceVec places = bulk_check(x, to, length, ACCESS_WRITE);
  VEC_EACH (place, &places)
    contents_write(x, (Mem){.kind = MEM_FILL, .at = *place, .length = length, .value = byte});
  padding_overwrite(x, &places, length);
}

void bulk_copy_places(Exec *x, const PlaceVec *to, const PlaceVec *from, Term length) {
  State now = state_snapshot(x);
  bulk_copy_from(x, to, from, &now, length);
}

void bulk_copy_from(Exec *x, const PlaceVec *to, const PlaceVec *from, const State *then, Term length) {
  VEC_EACH (destination, to)
    VEC_EACH (source, from) {
      Mem copy = {.kind = MEM_COPY,
                  .at = *destination,
                  .length = length,
                  .from = *source,
                  .other = races_history(x, source, length, contents_of(x, then, source))};
      copy.at.when = smt_and(x->smt, destination->when, source->when);
      contents_write(x, copy);
    }
}

/* LangRef, 'llvm.memcpy': the ranges are either equal or apart. */
void bulk_copy(Exec *x, Span to, Span from, Term length, bool may_overlap) {
  Smt *s = x->smt;
  PlaceVec sources = bulk_check(x, from, length, ACCESS_BYTES), destinations = bulk_check(x, to, length, ACCESS_WRITE);
  VEC_EACH (destination, &destinations)
    VEC_EACH (source, &sources) {
      if (may_overlap) continue;
      Term overlap = accesses_overlap(s, &(Access){.at = *destination, .length = length},
                                      &(Access){.at = *source, .length = length});
      run_ub_if(x, smt_and(s, overlap, smt_ne(s, destination->offset, source->offset)),
                "memcpy between overlapping ranges");
    }
  bulk_copy_places(x, &destinations, &sources, length);
  padding_overwrite(x, &destinations, length);
}
