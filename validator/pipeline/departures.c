#include "validator/pipeline/departures.h"

void departures_accept(CheckOptions *options, Bounds departures) {
  options->exact_copies |= departures.exact_copies;
  options->no_outside_undef |= departures.no_undef_inputs;
  options->no_partial_undef |= departures.no_undef_inputs;
}

Bounds departures_behind(const CheckOptions *options, const Result *failure) {
  bool outside_gives_undef = !options->no_outside_undef && !options->no_undef_inputs && !options->uninit_poison;
  return (Bounds){.exact_copies = failure->needs == NEEDS_COPY && !options->exact_copies,
                  .no_undef_inputs =
                      failure->needs == NEEDS_UNDEF && (outside_gives_undef || failure->needs_partial_undef)};
}

bool departures_are_all(Bounds departures, const Result *result) {
  Bounds others = result->bounds;
  others.exact_copies &= !departures.exact_copies;
  others.no_undef_inputs &= !departures.no_undef_inputs;
  return result->verdict == VERDICT_BOUNDED && !bounds_any(others);
}

#define DEPARTURE "a known departure of LLVM from the LangRef: "
#define OR_STRICT ", and --strict shows the counterexample"

const char *departures_reason(Bounds departures) {
  if (!departures.no_undef_inputs) return DEPARTURE "--exact-copies accepts it" OR_STRICT;
  if (!departures.exact_copies) return DEPARTURE "--disable-undef-input accepts it" OR_STRICT;
  return DEPARTURE "--exact-copies with --disable-undef-input accepts it" OR_STRICT;
}
