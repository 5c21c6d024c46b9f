/* Instances for draws from a set of which nothing is known (HINT_DRAW). Such a draw can usefully be only one of the
 * target's, or 0 or 1. That leaves few instances, and these kinds are the likeliest. */
#include <string.h>

#include "smt/forall/instance.h"
#include "support/util.h"

enum {
  MOST_TERMS_REBUILT = 150000,
  MOST_PASSES = 3,
  MOST_COMBINATIONS = 9,
  MOST_UNIFORM_INSTANCES = 24,
};

bool variable_is_draw(const Smt *s, Term t) { return smt_op(s, t) == OP_VAR && smt_var_info(s, t)->hint == HINT_DRAW; }

/* The target's draws by family, oldest first. */
static Map draws_of_target(Smt *s, Arena *arena, Term matrix) {
  Map families = {0};
  TermVec variables = variables_of(s, arena, matrix, VAR_ANY_TARGET);
  VEC_EACH (variable, &variables) {
    if (!variable_is_draw(s, *variable)) continue;
    TermVec *draws = map_get_pointer(&families, variable_family(s, *variable));
    if (!draws) map_put_pointer(arena, &families, variable_family(s, *variable), draws = ARENA_NEW(arena, TermVec));
    VEC_PUSH(arena, draws, *variable);
  }
  return families;
}

static bool are_equal(const Instance *a, const Instance *b) {
  return !memcmp(a->values, b->values, a->vars.count * sizeof *a->values);
}

bool draws_add_all(Smt *s, Arena *arena, Term matrix, const Instance *start, InstanceVec *instances) {
  Map families = draws_of_target(s, arena, matrix);
  uint32_t combinations = 1;
  VEC_EACH (variable, &start->vars) {
    const TermVec *draws = map_get_pointer(&families, variable_family(s, *variable));
    if (draws) combinations *= draws->count;
    if (combinations > MOST_COMBINATIONS) return false;
  }
  if (combinations == 1) return false;
  for (uint32_t combination = 0; combination < combinations; combination++) {
    Instance next = instance_new(arena, start);
    for (uint32_t i = 0, rest = combination; i < next.vars.count; i++) {
      const TermVec *draws = map_get_pointer(&families, variable_family(s, next.vars.items[i]));
      if (!draws) continue;
      next.values[i] = draws->items[rest % draws->count];
      rest /= draws->count;
    }
    if (!are_equal(&next, start)) VEC_PUSH(arena, instances, next);
  }
  return true;
}

static uint32_t size_of_instance(Smt *s, const Instance *instance, Term matrix) {
  Arena scratch = {0};
  Instance copy = instance_new(&scratch, instance);
  Term t = instance_apply(s, &scratch, &copy, matrix);
  uint32_t size = smt_subterms(s, &scratch, &t, 1, 0).count;
  arena_free(&scratch);
  return size;
}

/* Hill climbing, one draw at a time. The more the two sides have in common, the smaller the instance is. */
void draws_add_smallest(Smt *s, Arena *arena, Term matrix, const Instance *start, InstanceVec *instances) {
  Map families = draws_of_target(s, arena, matrix);
  if (!families.count) return;
  Instance best = instance_new(arena, start);
  uint32_t first_size = size_of_instance(s, &best, matrix), least = first_size;
  uint32_t tries = MOST_TERMS_REBUILT / smt_subterms(s, arena, &matrix, 1, 0).count;
  for (uint32_t pass = 0, before = UINT32_MAX; pass < MOST_PASSES && least < before; pass++) {
    before = least;
    for (uint32_t i = 0; i < best.vars.count && least > 1; i++) {
      const TermVec *draws = map_get_pointer(&families, variable_family(s, best.vars.items[i]));
      for (uint32_t k = 0; draws && k < draws->count && tries; k++) {
        Term kept = best.values[i];
        if (draws->items[k] == kept) continue;
        tries--;
        best.values[i] = draws->items[k];
        uint32_t size = size_of_instance(s, &best, matrix);
        if (size >= least) best.values[i] = kept;
        least = min_u32(least, size);
      }
    }
  }
  if (least < first_size) VEC_PUSH(arena, instances, best);
}

/* A branch of the source's is defined only if all elements agree, so it tells something of each one that the target
 * has drawn. Instance 0 takes element 1, and instance k the target's kth draw. */
void draws_add_uniform(Smt *s, Arena *arena, Term matrix, const Instance *start, InstanceVec *instances) {
  Map families = draws_of_target(s, arena, matrix);
  for (uint32_t k = 0; k < MOST_UNIFORM_INSTANCES; k++) {
    Instance uniform = instance_new(arena, start);
    bool is_new = false;
    for (uint32_t i = 0; i < uniform.vars.count; i++) {
      Term variable = uniform.vars.items[i];
      if (!variable_is_draw(s, variable)) continue;
      const TermVec *draws = map_get_pointer(&families, variable_family(s, variable));
      if (k && (!draws || k > draws->count)) continue;
      uniform.values[i] = k ? draws->items[k - 1] : smt_const(s, smt_width(s, variable), 1);
      is_new = true;
    }
    if (!is_new) return;
    VEC_PUSH(arena, instances, uniform);
  }
}
