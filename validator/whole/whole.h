/* The check of a function as a whole: with its loops, with undef inputs, and for every vscale. */
#pragma once

#include "validator/check/check.h"

/* The verdict for all inputs, undef included, and all trip counts, at the pair's vscale. */
Outcome check_pair(Check *c);

/* For a pair without loops: ANSWER_UNSAT if it is correct. No counterexample is sought. */
Answer check_for_proof(Arena *arena, const CheckOptions *options, const Pair *pair, Stats *stats, double deadline);

/* undef_inputs.c: what a proof without undef inputs comes to with them. */
Outcome check_undef_inputs(Check *c, Outcome proof);

/* Whether the source allows only a few vscales, from `first` by doubling up to `last`, and the target all of those. */
bool vscale_list(const Pair *pair, uint32_t *first, uint32_t *last);

/* vscale.c: imports the pair, for each vscale that needs it, and checks it. */
Outcome check_import(Arena *arena, const CheckOptions *options, IrHandle source, IrHandle target,
                     InlineMode inline_mode, Stats *stats, double deadline);
