/* Where the source branches on a comparison, the target may select by it. It then draws once for each use, and every
 * one of those draws has to give the answer that the source's does. */
#pragma once

#include "ir/sem/world.h"

/* Whether the target has more selects than the source. */
bool samples_may_be_selected_by(const World *world);

/* The formula, and more instances of it in which the source's samples (WorldInputs.samples) are the target's draws from
 * a comparison of the same form. Samples are universally quantified, so the two formulas are equivalent. */
Term samples_instantiate(World *world, Term formula);
