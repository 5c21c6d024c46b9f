/* Solving for variables by pushing a wanted term down through the operations above them. A model says which way to go,
 * and chance decides where it does not. The outcome is a guess; the caller evaluates it. */
#pragma once

#include "smt/forall/instance.h"
#include "support/hash.h"

typedef struct {
  Smt *smt;
  Arena *arena;
  Random random;
  Model *model; /* with the instance's values in it */
  Instance *instance;
  Map positions; /* of each variable in the instance, plus one */
  Map movable;   /* the terms whose value in the model the instance can change */
  Map by_width;  /* a TermVec of terms that an instance may use */
  Map by_family; /* the same, of variables only */
} Inverter;

/* Fills in the maps for this goal and for the instance's variables. */
void invert_prepare(Inverter *w, Term goal);

/* Changes the instance so that `goal` may become true. With `insist`, an equation that holds already is solved too,
 * which replaces the values that happen to satisfy it by terms that always do. */
void invert_true(Inverter *w, Term goal, bool insist);

/* The variable of the same family, or the corner value, that `dice` picks. */
Term invert_relative(Inverter *w, Term var, uint64_t dice);
