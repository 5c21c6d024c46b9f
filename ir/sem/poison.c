#include "ir/sem/poison.h"

#include "support/util.h"

/* A disjunction's parts that are none themselves, as bits. */
typedef struct {
  uint32_t count;
  uint64_t words[];
} DisjunctSet;

struct Causes {
  Map sets;
  uint32_t numbered;
  uint64_t words_used;
};

static DisjunctSet *set_new(World *world, uint32_t count) {
  DisjunctSet *set = arena_alloc(world->arena, sizeof *set + count * sizeof *set->words);
  set->count = count;
  world->caches->causes->words_used += count;
  return set;
}

static const DisjunctSet *set_of_one(World *world) {
  uint32_t number = world->caches->causes->numbered++;
  DisjunctSet *set = set_new(world, number / 64 + 1);
  set->words[number / 64] = (uint64_t)1 << number % 64;
  return set;
}

static uint64_t word(const DisjunctSet *set, uint32_t i) { return i < set->count ? set->words[i] : 0; }

static const DisjunctSet *set_of_both(World *world, const DisjunctSet *a, const DisjunctSet *b) {
  DisjunctSet *set = set_new(world, max_u32(a->count, b->count));
  for (uint32_t i = 0; i < set->count; i++)
    set->words[i] = word(a, i) | word(b, i);
  return set;
}

/* NULL once the sets have taken all the room that they may. */
static const DisjunctSet *causes_of(World *world, Term root) {
  enum { MOST_WORDS = 1 << 23 };
  const Smt *s = world->smt;
  Map *sets = &world->caches->causes->sets;
  TermVec stack = {0};
  VEC_PUSH(world->arena, &stack, root);
  while (!map_get(sets, root) && world->caches->causes->words_used < MOST_WORDS) {
    Term t = VEC_LAST(&stack);
    bool either = smt_op(s, t) == OP_OR;
    const DisjunctSet *a = either ? map_get_pointer(sets, smt_arg(s, t, 0)) : NULL,
                      *b = either ? map_get_pointer(sets, smt_arg(s, t, 1)) : NULL;
    if (either && !(a && b)) {
      VEC_PUSH(world->arena, &stack, smt_arg(s, t, a ? 1 : 0));
      continue;
    }
    map_put_pointer(world->arena, sets, VEC_POP(&stack), either ? set_of_both(world, a, b) : set_of_one(world));
  }
  return map_get_pointer(sets, root);
}

static bool plainly_implies(World *world, Term after, Term before) {
  if (!world->caches->causes) world->caches->causes = ARENA_NEW(world->arena, struct Causes);
  const DisjunctSet *inner = causes_of(world, after), *outer = causes_of(world, before);
  for (uint32_t i = 0; inner && outer && i < inner->count; i++)
    if (inner->words[i] & ~word(outer, i)) return false;
  return inner && outer;
}

Term poison_is_added(World *world, Term before, Term after) {
  Smt *s = world->smt;
  Term added = smt_and(s, smt_not(s, before), after);
  return smt_op(s, before) == OP_OR && !smt_is_const(s, added) && plainly_implies(world, after, before)
             ? smt_bool(s, false)
             : added;
}
