/* What confirmation by a solver (smt/confirm.h) does to a result. */
#pragma once

#include "validator/validate.h"

/* The log for a check with these options; NULL if its proof is not to be confirmed. */
ProofLog *confirmation_log(Arena *arena, const CheckOptions *options);

/* Confirms the options' log if the result is a proof. `deadline` is that of the check. */
void confirmation_apply(Arena *arena, const CheckOptions *options, double deadline, Stats *stats, Result *result);
