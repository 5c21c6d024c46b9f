/* A group's circuit as an automaton that reads one bit of each word at a time. The gates are sorted into levels by the
 * highest input that they depend on, and the state after a level is the wires that later levels read. Its invariant is
 * the set of states that can be reached, which is found by trying them all. */
#include <stdlib.h>

#include "smt/confirm/search/search.h"
#include "smt/term/store.h"
#include "support/hash.h"

enum { MOST_WIRES = 64, MOST_INPUTS = 16, MOST_STATES = 1 << 13, LANE_BITS = 6 };

typedef VEC(uint64_t) StateVec;

typedef struct {
  StateVec states; /* ascending; bit i is the value of wire i */
  Term formula;    /* a decision diagram over Automaton.slots */
} StateSet;

typedef struct {
  TermVec inputs, gates; /* both oldest first */
  TermVec before, after; /* the wires of the states */
} CircuitLevel;

typedef struct {
  Smt *smt;
  Arena *arena;
  VEC(CircuitLevel) levels;
  uint32_t *last_use; /* by term: the last level that reads it */
  uint64_t *values;   /* by term: in 64 runs at once */
  Term slots[MOST_WIRES];
  Map successors; /* a hash of a level's gates and of the states before it -> the StateSet after it */
  uint64_t effort;
} Automaton;

static bool is_input(const Smt *s, Term t) { return op_of(s, t) == OP_VAR || op_of(s, t) == OP_EXTRACT; }

static int32_t position_of_input(const Smt *s, const WordGroup *group, Term t) {
  return group->positions[arg_of(s, t, 0)] + (int32_t)aux_of(s, t);
}

/* Conditions are read at the first level. */
static void sort_into_levels(Automaton *a, const WordGroup *group, const TermVec *outputs) {
  const Smt *s = a->smt;
  uint32_t count = smt_term_count(s), *levels = ARENA_ARRAY(a->arena, uint32_t, count);
  bool *needed = ARENA_ARRAY(a->arena, bool, count);
  int32_t lowest = INT32_MAX;
  VEC_EACH (output, outputs)
    needed[*output] = true;
  for (Term t = count; --t > TERM_TRUE;) {
    for (uint32_t i = 0; needed[t] && !is_input(s, t) && i < smt_arity(s, t); i++)
      needed[arg_of(s, t, i)] = true;
    if (needed[t] && op_of(s, t) == OP_EXTRACT && position_of_input(s, group, t) < lowest)
      lowest = position_of_input(s, group, t);
  }
  VEC_PUSH(a->arena, &a->levels, (CircuitLevel){0});
  for (Term t = TERM_TRUE + 1; t < count; t++) {
    if (!needed[t]) continue;
    uint32_t arity = is_input(s, t) ? 0 : smt_arity(s, t);
    if (op_of(s, t) == OP_EXTRACT) levels[t] = (uint32_t)(position_of_input(s, group, t) - lowest) + 1;
    for (uint32_t i = 0; i < arity; i++)
      levels[t] = max_u32(levels[t], levels[arg_of(s, t, i)]);
    for (uint32_t i = 0; i < arity; i++)
      a->last_use[arg_of(s, t, i)] = max_u32(a->last_use[arg_of(s, t, i)], levels[t]);
    while (a->levels.count <= levels[t])
      VEC_PUSH(a->arena, &a->levels, (CircuitLevel){0});
    CircuitLevel *level = &a->levels.items[levels[t]];
    TermVec *list = arity ? &level->gates : &level->inputs;
    VEC_PUSH(a->arena, list, t);
  }
  VEC_EACH (output, outputs)
    a->last_use[*output] = UINT32_MAX;
}

static int by_age(const void *a, const void *b) {
  Term x = *(const Term *)a, y = *(const Term *)b;
  return (x > y) - (x < y);
}

/* False if a state or a level is too wide. */
static bool find_wires(Automaton *a) {
  TermVec before = {0};
  for (uint32_t i = 0; i < a->levels.count; i++) {
    CircuitLevel *level = &a->levels.items[i];
    level->before = before;
    const TermVec *lists[] = {&level->before, &level->inputs, &level->gates};
    for (size_t k = 0; k < COUNT_OF(lists); k++)
      VEC_EACH (t, lists[k])
        if (a->last_use[*t] > i) VEC_PUSH(a->arena, &level->after, *t);
    if (level->after.count > MOST_WIRES || level->inputs.count > MOST_INPUTS) return false;
    if (level->after.count) qsort(level->after.items, level->after.count, sizeof(Term), by_age);
    before = level->after;
  }
  return true;
}

static void simulate(Automaton *a, const CircuitLevel *level, uint64_t state, uint64_t first_input) {
  static const uint64_t patterns[LANE_BITS] = {0xaaaaaaaaaaaaaaaa, 0xcccccccccccccccc, 0xf0f0f0f0f0f0f0f0,
                                               0xff00ff00ff00ff00, 0xffff0000ffff0000, 0xffffffff00000000};
  uint64_t *v = a->values;
  for (uint32_t i = 0; i < level->before.count; i++)
    v[level->before.items[i]] = -(state >> i & 1);
  for (uint32_t i = 0; i < level->inputs.count; i++)
    v[level->inputs.items[i]] = i < LANE_BITS ? patterns[i] : -(first_input >> i & 1);
  VEC_EACH (t, &level->gates) {
    const TermNode *node = node_of(a->smt, *t);
    uint64_t x = v[node->args[0]], y = v[node->args[1]];
    switch (node->op) {
    case OP_NOT: v[*t] = ~x; break;
    case OP_AND: v[*t] = x & y; break;
    case OP_OR: v[*t] = x | y; break;
    default: v[*t] = x ^ y; break;
    }
  }
}

static int ascending(const void *a, const void *b) {
  uint64_t x = *(const uint64_t *)a, y = *(const uint64_t *)b;
  return (x > y) - (x < y);
}

/* Empty if there are too many. */
static StateVec next_states(Automaton *a, const CircuitLevel *level, const StateVec *states) {
  uint64_t inputs = (uint64_t)1 << level->inputs.count, lanes = min_u64(inputs, 64);
  uint64_t work = states->count * (inputs * level->after.count + inputs / lanes * level->gates.count);
  StateVec next = {0};
  if (work > a->effort) return next;
  a->effort -= work;
  Map seen = {0};
  VEC_EACH (state, states)
    for (uint64_t first = 0; first < inputs && next.count <= MOST_STATES; first += lanes) {
      simulate(a, level, *state, first);
      for (uint64_t lane = 0; lane < lanes; lane++) {
        uint64_t reached = 0;
        for (uint32_t i = 0; i < level->after.count; i++)
          reached |= (a->values[level->after.items[i]] >> lane & 1) << i;
        if (map_get(&seen, reached)) continue;
        map_put(a->arena, &seen, reached, 1);
        VEC_PUSH(a->arena, &next, reached);
      }
    }
  if (next.count) qsort(next.items, next.count, sizeof *next.items, ascending);
  return next.count <= MOST_STATES ? next : (StateVec){0};
}

/* The states agree in all but their low `wires` bits. The store merges the parts that are equal. */
static Term diagram(Automaton *a, const uint64_t *states, uint32_t count, uint32_t wires) { // NOLINT(misc-no-recursion)
  if (!count || !wires) return smt_bool(a->smt, count);
  uint32_t clear = 0, top = wires - 1;
  while (clear < count && !(states[clear] >> top & 1))
    clear++;
  if (!a->slots[top]) a->slots[top] = smt_var(a->smt, (VarInfo){.name = "wire", .width = 1, .kind = VAR_INPUT});
  Term low = diagram(a, states, clear, top), high = diagram(a, states + clear, count - clear, top);
  return smt_ite(a->smt, a->slots[top], high, low);
}

/* Equal for levels that differ only in which bits they read. It uses `values` to number the wires. */
static uint64_t hash_level(Automaton *a, const CircuitLevel *level) {
  uint64_t number = 0, hash = hash_add(level->before.count, level->inputs.count), *v = a->values;
  VEC_EACH (t, &level->before)
    v[*t] = ++number;
  VEC_EACH (t, &level->inputs)
    v[*t] = ++number;
  VEC_EACH (t, &level->gates) {
    const TermNode *node = node_of(a->smt, *t);
    hash = hash_add(hash_add(hash + node->op, v[node->args[0]]), v[node->args[1]]);
    v[*t] = ++number;
  }
  VEC_EACH (t, &level->after)
    hash = hash_add(hash, v[*t]);
  return hash;
}

static const StateSet *successor(Automaton *a, const CircuitLevel *level, const StateSet *set) {
  uint64_t key = hash_add(hash_level(a, level), set->formula);
  StateSet *next = map_get_pointer(&a->successors, key);
  if (next) return next;
  next = ARENA_NEW(a->arena, StateSet);
  next->states = next_states(a, level, &set->states);
  next->formula = diagram(a, next->states.items, next->states.count, level->after.count);
  map_put_pointer(a->arena, &a->successors, key, next);
  return next;
}

static Invariant invariant_after(Automaton *a, const CircuitLevel *level, const StateSet *set) {
  Invariant invariant = {0};
  Arena scratch = {0};
  Map wires = {0};
  for (uint32_t i = 0; i < level->after.count; i++)
    map_put(&scratch, &wires, a->slots[i], level->after.items[i]);
  invariant.formula = smt_substitute(a->smt, &scratch, &wires, set->formula, VAR_ALL);
  a->effort -= min_u64(a->effort, 64 * (uint64_t)wires.count);
  arena_free(&scratch);
  VEC_EACH (t, &level->before)
    map_put(a->arena, &invariant.inputs, *t, 1);
  VEC_EACH (t, &level->inputs)
    map_put(a->arena, &invariant.inputs, *t, 1);
  return invariant;
}

InvariantVec invariants_find(Smt *s, Arena *arena, const WordGroup *group, const TermVec *outputs, uint64_t effort) {
  Automaton a = {.smt = s, .arena = arena, .effort = effort};
  a.last_use = ARENA_ARRAY(arena, uint32_t, smt_term_count(s));
  a.values = ARENA_ARRAY(arena, uint64_t, smt_term_count(s));
  a.values[TERM_TRUE] = UINT64_MAX;
  sort_into_levels(&a, group, outputs);
  InvariantVec chain = {0};
  if (!find_wires(&a)) return chain;
  const StateSet start = {{&(uint64_t){0}, 1, 1}, TERM_TRUE}, *set = &start;
  VEC_EACH (level, &a.levels) {
    set = successor(&a, level, set);
    if (!set->states.count || !a.effort) return (InvariantVec){0};
    VEC_PUSH(arena, &chain, invariant_after(&a, level, set));
  }
  return chain;
}
