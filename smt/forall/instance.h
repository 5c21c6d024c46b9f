/* Instances of a universal quantifier: a term in place of each of its variables. Any instance is sound for a proof, as
 * long as its terms mention only what is picked before those variables. So nothing that finds instances is trusted. */
#pragma once

#include "smt/forall.h"

enum { VAR_OBSERVER = VAR_PROBE | VAR_TARGET_UNDEF }; /* picked after the source's choices, before its undefs */

typedef struct {
  TermVec vars;
  Term *values;    /* one for each variable */
  bool supersedes; /* it matches all earlier candidates too */
  uint32_t kinds;  /* the union of the variables' kinds */
  Map rebuilt;     /* what instance_apply has seen */
} Instance;
typedef VEC(Instance) InstanceVec;

static inline TermVec variables_of(const Smt *s, Arena *arena, Term t, uint32_t kinds) {
  return smt_variables(s, arena, &t, 1, kinds);
}

Instance instance_new(Arena *arena, const Instance *like); /* a copy whose values may be changed */
void instance_add(Smt *s, Arena *arena, Instance *instance, Term var, Term value);
Term instance_apply(Smt *s, Arena *arena, Instance *instance, Term t);

/* Gives each variable, in the model, the value that its term has there. */
void instance_assign(Arena *arena, const Instance *instance, Model *model);

/* Equal for variables that stand for the same thing, on whichever side. */
uint64_t variable_family(const Smt *s, Term var);

/* guess.c: a first term for each source variable of `matrix`. A choice's term holds nothing of VAR_OBSERVER. */
Map guess_counterparts(Smt *s, Arena *arena, const ForallProblem *problem, Term matrix);

/* draws.c: variations of `start`, which is an instance of the source's undefs, for those of them that are draws. */
bool variable_is_draw(const Smt *s, Term t);
/* Every way to give them the target's draws. False, and none is added, if there are many. */
bool draws_add_all(Smt *s, Arena *arena, Term matrix, const Instance *start, InstanceVec *instances);
void draws_add_smallest(Smt *s, Arena *arena, Term matrix, const Instance *start, InstanceVec *instances);
void draws_add_uniform(Smt *s, Arena *arena, Term matrix, const Instance *start, InstanceVec *instances);

/* expand.c: a formula without the variables of `kinds` that follows from "for all of them, there are `inner` such that
 * t", and implies every instance of t. Each instance but one must rename the variables of `inner` to its own. */
Term expand_instances(Smt *s, Arena *arena, Term t, uint32_t kinds, uint32_t inner, InstanceVec *instances);

typedef VEC(Model *) ModelVec;

/* match.c: the search for an instance under which `goal` holds in `model`, and in as many like it as can be. */
typedef struct {
  Term goal;
  Term open;    /* holds in the models that no instance has matched yet */
  Model *model; /* its values for the instance's variables get overwritten */
  const Instance *start;
  const ModelVec *earlier; /* candidates that other instances match; NULL if those instances have to stay */
  uint64_t seed;
  double deadline;
} MatchProblem;

bool match_search(Smt *s, Arena *arena, const MatchProblem *problem, Instance *found);

/* The same, given values that are known to match. It always succeeds, if only with those values. */
Instance match_generalise(Smt *s, Arena *arena, const MatchProblem *problem, Model *solution);
