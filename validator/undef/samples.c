#include "validator/undef/samples.h"

#include "support/hash.h"

enum { MOST_INSTANCES = 6 };

/* A hash of a term that is blind to the side of its undef. The loose one ignores all that holds no undef, too. */
typedef enum { FORM_STRICT, FORM_LOOSE, FORM_COUNT } Form;

typedef struct {
  World *world;
  Smt *smt;
  Arena arena;
  Map forms[FORM_COUNT];
  Map drawn[FORM_COUNT]; /* the target's comparisons, by form */
} SampleMatcher;

static bool commutes(Op op) {
  return op == OP_AND || op == OP_OR || op == OP_XOR || op == OP_ADD || op == OP_MUL || op == OP_EQ;
}

static uint64_t form_of(const SampleMatcher *m, Form form, Term t) {
  if (smt_kinds(m->smt, t) & VAR_ANY_UNDEF) return map_get(&m->forms[form], t);
  return hash_mix(form == FORM_STRICT ? t : smt_width(m->smt, t));
}

static void note_form(SampleMatcher *m, Form form, Term t) {
  const Smt *s = m->smt;
  uint64_t hash = hash_add(hash_add(smt_op(s, t), smt_width(s, t)), smt_op(s, t) == OP_VAR ? 0 : smt_aux(s, t)),
           sum = 0;
  for (uint32_t i = 0; i < smt_arity(s, t); i++)
    sum += hash_add(commutes(smt_op(s, t)) ? 0 : i, form_of(m, form, smt_arg(s, t, i)));
  map_put(&m->arena, &m->forms[form], t, hash_add(hash, sum) | 1);
}

static bool is_comparison(const Smt *s, Term t) {
  Op op = smt_op(s, t);
  return op == OP_EQ || op == OP_ULT || op == OP_SLT || (op == OP_FLOAT && smt_width(s, t) == 1);
}

static void note_drawn(SampleMatcher *m, Form form, Term t) {
  TermVec *twins = map_get_pointer(&m->drawn[form], form_of(m, form, t));
  if (!twins) map_put_pointer(&m->arena, &m->drawn[form], form_of(m, form, t), twins = ARENA_NEW(&m->arena, TermVec));
  VEC_PUSH(&m->arena, twins, t);
}

/* Walks two terms of one form together, and gives each sample of the first the variable that stands in its place. */
static void bind(SampleMatcher *m, Form form, Term sampled, Term drawn, Map *instance) {
  const Smt *s = m->smt;
  TermVec stack = {0};
  Map seen = {0};
  VEC_PUSH(&m->arena, &stack, sampled);
  VEC_PUSH(&m->arena, &stack, drawn);
  while (stack.count) {
    Term b = VEC_POP(&stack), a = VEC_POP(&stack);
    bool alike =
        smt_op(s, a) == smt_op(s, b) && smt_width(s, a) == smt_width(s, b) && smt_arity(s, a) == smt_arity(s, b);
    if (!alike || !(smt_kinds(s, a) & VAR_SOURCE_UNDEF) || map_get(&seen, a)) continue;
    map_put(&m->arena, &seen, a, 1);
    if (map_get(&m->world->inputs->samples, a) && !map_get(instance, a)) map_put(&m->arena, instance, a, b);
    bool swapped = commutes(smt_op(s, a)) && form_of(m, form, smt_arg(s, a, 0)) != form_of(m, form, smt_arg(s, b, 0));
    for (uint32_t i = 0; i < smt_arity(s, a); i++) {
      VEC_PUSH(&m->arena, &stack, smt_arg(s, a, i));
      VEC_PUSH(&m->arena, &stack, smt_arg(s, b, swapped ? 1 - i : i));
    }
  }
}

/* The nth instance takes the nth of the target's comparisons that match. */
static void match(SampleMatcher *m, Term sampled, Map instances[MOST_INSTANCES]) {
  for (Form form = FORM_STRICT; form < FORM_COUNT; form++) {
    const TermVec *twins = map_get_pointer(&m->drawn[form], form_of(m, form, sampled));
    for (uint32_t i = 0; twins && i < twins->count && i < MOST_INSTANCES; i++)
      bind(m, form, sampled, twins->items[i], &instances[i]);
    if (twins) return;
  }
}

bool samples_may_be_selected_by(const World *world) {
  int64_t gained = 0;
  for (Side side = SIDE_SOURCE; side < SIDE_COUNT; side++) {
    const Function *f = world->pair->functions[side];
    for (const Block *block = f->blocks; block < f->blocks + f->block_count; block++)
      for (const Inst *inst = block->insts; inst < block->insts + block->inst_count; inst++)
        if (inst->opcode == INST_SELECT) gained += side == SIDE_TARGET ? 1 : -1;
  }
  return gained > 0;
}

Term samples_instantiate(World *world, Term formula) {
  Smt *s = world->smt;
  if (!world->inputs->samples.count || (smt_kinds(s, formula) & VAR_ANY_UNDEF) != VAR_ANY_UNDEF) return formula;
  if (!samples_may_be_selected_by(world)) return formula;
  SampleMatcher m = {.world = world, .smt = s};
  Map has_sample = {0}, instances[MOST_INSTANCES] = {0};
  TermVec sampled = {0}, terms = smt_subterms(s, &m.arena, &formula, 1, VAR_ANY_UNDEF);
  VEC_EACH (t, &terms) {
    bool is_sampled = map_get(&world->inputs->samples, *t) != 0;
    for (uint32_t i = 0; i < smt_arity(s, *t); i++)
      is_sampled |= map_get(&has_sample, smt_arg(s, *t, i)) != 0;
    if (is_sampled) map_put(&m.arena, &has_sample, *t, 1);
    uint32_t kinds = smt_kinds(s, *t) & (VAR_ANY_SOURCE | VAR_TARGET_UNDEF);
    for (Form form = FORM_STRICT; form < FORM_COUNT; form++) {
      note_form(&m, form, *t);
      if (is_comparison(s, *t) && !is_sampled && kinds == VAR_TARGET_UNDEF) note_drawn(&m, form, *t);
    }
    if (is_comparison(s, *t) && is_sampled && !(kinds & VAR_TARGET_UNDEF)) VEC_PUSH(&m.arena, &sampled, *t);
  }
  /* The outermost comparisons come last. */
  while (sampled.count)
    match(&m, VEC_POP(&sampled), instances);
  Term all = formula;
  for (uint32_t i = 0; i < MOST_INSTANCES && instances[i].count; i++)
    all = smt_and(s, all, smt_substitute(s, &m.arena, &instances[i], formula, VAR_SOURCE_UNDEF));
  arena_free(&m.arena);
  return all;
}
