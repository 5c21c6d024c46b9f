/* Which of the source's locals are parts of other objects in the target. Only the reach of proofs rests on it. */
#pragma once

#include "ir/sem/memory/parts.h"
#include "ir/sem/run.h"

/* NULL if no local seems to be a part. */
const PartPlan *guess_parts(Run *source, Run *target, bool exact_copies);
