/* The distances that a vectoriser's overlap checks rule out. It makes all lanes of one access before those of the next,
 * so a later access of the loop must be apart from an earlier one in the iterations that follow. */
#include "support/util.h"
#include "validator/matcher/body.h"

/* An access in the first iteration, and how far it moves in each. */
typedef struct {
  const PlainAccess *made;
  Address address;
  int64_t stride;
} AccessStream;

typedef VEC(AccessStream) AccessStreamVec;

typedef struct {
  int64_t low, high;
} DistanceRange;

static AccessStreamVec streams_between(Matcher *m, const SourceAccess *before, const SourceAccess *after_one,
                                       const SourceAccess *after_two) {
  AccessStreamVec latest_first = {0};
  for (const SourceAccess *first = after_one, *second = after_two; first != before && second != after_one;
       first = first->earlier, second = second->earlier) {
    Address a = address_of(&m->proof->memory, first->made.location.pointer),
            b = address_of(&m->proof->memory, second->made.location.pointer);
    int64_t stride = (int64_t)((uint64_t)b.offset - (uint64_t)a.offset);
    if (a.base == b.base && a.terms == b.terms && stride > INT16_MIN && stride < INT16_MAX)
      VEC_PUSH(m->arena, &latest_first, (AccessStream){&first->made, a, stride});
  }
  return latest_first;
}

static bool needs_check(Matcher *m, const AccessStream *a, const AccessStream *b) {
  Memory *memory = &m->proof->memory;
  Location x = a->made->location, y = b->made->location;
  if ((!a->made->stores && !b->made->stores) ||
      (a->address.base == b->address.base && a->address.terms == b->address.terms))
    return false;
  return !memory_places_are_apart(memory, x, y);
}

/* The distances from `earlier` to `later` at which `later` overlaps `earlier` in an iteration that comes at least
 * `gap` after its own. */
static DistanceRange overlapping(const AccessStream *earlier, const AccessStream *later, int64_t factor, int64_t gap) {
  DistanceRange range = {INT64_MAX, INT64_MIN};
  for (int64_t own = 0; own < factor; own++)
    for (int64_t other = own + gap < 0 ? 0 : own + gap; other < factor; other++) {
      int64_t distance = other * earlier->stride - own * later->stride;
      if (distance < range.low) range.low = distance;
      if (distance > range.high) range.high = distance;
    }
  range.low -= (int64_t)later->made->location.type->store_size - 1;
  range.high += (int64_t)earlier->made->location.type->store_size - 1;
  return range;
}

static bool separate(Matcher *m, Goal *goal, const AccessStream *earlier, const AccessStream *later,
                     DistanceRange range) {
  return step_separate(m->proof, goal, later->made->location.pointer, earlier->made->location.pointer,
                       (int32_t)range.low, (int32_t)range.high);
}

Goal *overlap_separate(Matcher *m, const LoopBody *source, Goal *goal, uint32_t factor) {
  enum { MOST_PAIRS = 32 };
  if (!source->stores || factor < 2) return goal;
  const SourceAccess *before = goal->accesses;
  Foresight *foresight = foresight_begin(m->proof, goal);
  Iterations run = {.matcher = m};
  Goal *ahead = iterations_run(&run, source, foresight_start(foresight), 1);
  const SourceAccess *after_one = ahead ? ahead->accesses : NULL;
  ahead = ahead && iterations_go_back(m->proof, source, ahead) ? iterations_run(&run, source, ahead, 1) : NULL;
  AccessStreamVec streams = ahead ? streams_between(m, before, after_one, ahead->accesses) : (AccessStreamVec){0};
  uint32_t pairs = 0;
  VEC_EACH (later, &streams)
    for (const AccessStream *earlier = later + 1; earlier < streams.items + streams.count; earlier++)
      if (needs_check(m, earlier, later) && pairs++ < MOST_PAIRS &&
          !separate(m, ahead, earlier, later, overlapping(earlier, later, factor, -(int64_t)factor)))
        separate(m, ahead, earlier, later, overlapping(earlier, later, factor, 1));
  return foresight_end(m->proof, foresight, pairs ? ahead : NULL);
}
