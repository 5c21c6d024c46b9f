/* The relation between two whole modules. docs/internals/relation.md has the argument.
 *
 * It has facts about the source, such as "every call passes 5", and says how signatures and variables were reshaped.
 * All of it is guessed, by guess/. The other files here are trusted: they rewrite copies of a function by the relation,
 * and so make ordinary pairs to check. */
#pragma once

#include "ir/llvm/module.h"
#include "support/vec.h"

typedef struct IrRelation IrRelation;

/* Two functions in new modules. Both handles are zero if the pair could not be made. */
typedef struct {
  IrHandle source, target;
} IrMadePair;

void ir_made_pair_free(IrMadePair pair);

/* ---- guess/ ---- */

/* It lives in the arena, and can be used as long as both modules are there. */
const IrRelation *ir_relation_guess(Arena *arena, IrModule *source, IrModule *target);

/* Whether the function could be touched by any relation. This is much cheaper than a guess. */
bool ir_may_be_related(IrHandle source);

/* Facts are numbered from 0. */
uint32_t ir_fact_count(const IrRelation *relation);

/* Each scope includes those before it. */
typedef enum {
  FACTS_NONE,
  FACTS_OF_INPUTS, /* the function's parameters, the variables that it loads, and results that are constant */
  FACTS_ALL,       /* the ranges of its callees' results too */
  FACT_SCOPE_COUNT
} FactScope;

/* The facts that a function of the source could use. */
IndexVec ir_facts_for(Arena *arena, const IrRelation *relation, IrHandle function, FactScope scope);

/* Those of them that its check against the target could use. */
IndexVec ir_facts_for_pair(Arena *arena, const IrRelation *relation, IrHandle source, IrHandle target, FactScope scope);

/* Whether ir_related_pair() would change the function, or a call in it, without any fact. */
bool ir_is_reshaped(const IrRelation *relation, IrHandle source);

/* Calls that the outside can make, one after the other, in a program that has just started. */
enum { MOST_OUTSIDE_CALLS = 2 };
typedef struct {
  const char *functions[MOST_OUTSIDE_CALLS];
  uint32_t count;
} OutsideCalls;
typedef VEC(OutsideCalls) OutsideCallsVec;

/* Those that could show a mistake in the function or variable, the likeliest first. */
OutsideCallsVec ir_outside_calls_for(Arena *arena, IrModule *source, IrModule *target, const char *symbol);

/* ---- outside.c ---- */

/* Whether both modules define the function alike, and more than the source's own calls may reach it. */
bool ir_outside_can_call(IrModule *source, IrModule *target, const char *function);

/* Two functions that make the calls. A counterexample to them is one to the modules. */
IrMadePair ir_outside_pair(IrModule *source, IrModule *target, OutsideCalls calls);

enum { UNROLLED_RECURSIVE_CALLS = 3 };

/* The two functions, with their recursive calls run in place so many times. A counterexample to these is one to those.
 */
IrMadePair ir_unrolled_recursion_pair(IrHandle source, IrHandle target);

/* ---- recursion.c ---- */

uint32_t ir_recursive_calls(IrHandle function); /* how many calls of itself it has */

/* The source with a loop in place of its tail calls of itself, and the target. Only a proof carries over. */
IrMadePair ir_tail_recursion_pair(IrHandle source, IrHandle target);

/* ---- variables.c ---- */

/* Whether the target has the source's variable in pieces or as a boolean, and those start as it does. */
bool ir_variable_is_split(const IrRelation *relation, const char *name);

/* ---- facts.c ---- */

/* Lists the functions that owe the fact, but for those that plainly keep it. False if it cannot be proved at all. */
bool ir_fact_debtors(Arena *arena, const IrRelation *relation, uint32_t fact, IrHandles *debtors);

/* Lists what makes the fact true: the function that returns the value, or a variable and the functions that store to
 * it. A fact about a parameter has no such origin, since each call stands by itself. */
void ir_fact_origins(Arena *arena, const IrRelation *relation, uint32_t fact, IrHandles *functions, IrNames *variables);

/* A pair that is correct only if the function keeps the fact, as long as the assumed ones have been kept. */
IrMadePair ir_fact_obligation(const IrRelation *relation, uint32_t fact, IrHandle debtor, IndexVec assumed);

/* ---- pair.c ---- */

/* What becomes of the calls of a function whose type has changed. */
typedef enum {
  RETYPED_CALLEES_ARE_ALIGNED, /* the source's become calls of the target's type, if the target's function has one */
  RETYPED_CALLEES_ARE_RUN,     /* they stay as they are, so the check has to run the bodies */
} RetypedCallees;

/* The pair that stands for the two functions under the relation. The facts must have been proved. */
IrMadePair ir_related_pair(const IrRelation *relation, IrHandle source, IrHandle target, IndexVec facts,
                           RetypedCallees callees);

/* Those that a function of the target calls, as the target has them. */
IrHandles ir_retyped_callees(Arena *arena, const IrRelation *relation, IrHandle target);

/* Lists the target's callers of a function. False unless it has some, is only called on both sides, and does not call
 * itself. */
bool ir_list_other_callers(Arena *arena, IrHandle source, IrHandle target, IrHandles *callers);

/* Whether the two have different types, so that only the relation can make a pair of them. */
bool ir_changes_type(IrHandle source, IrHandle target);

/* The callees of which ir_related_pair() takes it that both bodies ignore a parameter. */
IrNames ir_starved_callees(Arena *arena, const IrRelation *relation, IrHandle source);

/* The split variables that either function names, whole or in part. It has to be checked under the relation. */
IrNames ir_split_variables_of(Arena *arena, const IrRelation *relation, IrHandle source, IrHandle target);

/* Adds the names of the target's variables that stand for a split one. */
void ir_list_pieces(Arena *arena, const IrRelation *relation, const char *variable, IrNames *pieces);

/* The internal functions and variables that the function names, itself included, and that `module` has too. */
IrNames ir_internal_symbols_of(Arena *arena, IrHandle function, IrModule *module);

/* For a message: the first of those that the relation binds, or NULL. */
const char *ir_related_symbol(Arena *arena, const IrRelation *relation, IrHandle source);

/* Whether proofs under the relation may count on all that the source does with an internal symbol. */
bool ir_relation_binds(const IrRelation *relation, const char *name);
