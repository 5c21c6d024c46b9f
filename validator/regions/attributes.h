/* Whether the target keeps the promises that it adds to the source's, as far as its instructions alone show it. */
#pragma once

#include "validator/regions/proof.h"

/* Of the function: nounwind, memory(...) and the like. */
bool attributes_of_function_hold(Proof *p);

/* Of the parameters: readonly, captures(...), initializes(...) and the like. */
/* The target's own loads break none of its attributes, whether those are new or not. */
bool attributes_of_loads_hold(Proof *p);
bool attributes_initializes_all_hold(Proof *p);

bool attributes_of_parameters_hold(Proof *p);

/* No instruction of the target can break a `captures` attribute, whether that is new or not. */
bool attributes_of_captures_hold(Proof *p);

/* By the target's register: the call cannot touch the function's allocas. */
bool *attributes_allow_tail(Proof *p);

/* initializes.c */
bool attributes_initializes_holds(Proof *p, const UseVec *all, uint32_t parameter);
