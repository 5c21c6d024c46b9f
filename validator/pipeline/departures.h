/* LLVM departs from the LangRef in a few known ways (docs/pipelines.md). Each is accepted by an option, and a check
 * that fails only for want of that option is bounded by it. A set of departures is kept as Bounds. */
#pragma once

#include "validator/validate.h"

static inline bool departures_any(Bounds departures) { return departures.exact_copies || departures.no_undef_inputs; }

void departures_accept(CheckOptions *options, Bounds departures);
/* The departure that could account for this failure under these options, or none. */
Bounds departures_behind(const CheckOptions *options, const Result *failure);
/* Whether a result is bounded by these and by nothing else, so that more time cannot improve it. */
bool departures_are_all(Bounds departures, const Result *result);
/* It names the flags that accept them. */
const char *departures_reason(Bounds departures);
