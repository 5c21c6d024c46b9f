/* Poison is mostly a long disjunction, which the target has over again in another order or with less in it. */
#pragma once

#include "ir/sem/world.h"

/* after && !before, which is plainly false if every cause of `after` is one of `before`. */
Term poison_is_added(World *world, Term before, Term after);
