/* What confirmation by a solver (smt/confirm.h) does to a result. */
#pragma once

#include "validator/validate.h"

/* Checks a pair with these options, and confirms nothing. */
typedef Result (*CheckFn)(Arena *arena, const CheckOptions *options, IrHandle source, IrHandle target, Stats *stats,
                          double deadline);

/* The result of `check`, confirmed as far as the options ask. */
Result check_and_confirm(CheckFn check, Arena *arena, const CheckOptions *options, IrHandle source, IrHandle target,
                         Stats *stats, double deadline);
