/* Comparisons with constants. Each says that a term lies in an interval, and each interval has one spelling. */
#pragma once

#include "smt/rewrite/known_bits.h"

/* From `low` up to and including `high`, wrapping around if need be. It is never empty. */
typedef struct {
  Term subject;
  Wide low, high;
} WrappedInterval;

/* Whether the interval holds all the values from `low` to `high`, which may wrap around too. */
static inline bool interval_covers(const WrappedInterval *in, uint32_t width, Wide low, Wide high) {
  Wide mask = wide_mask(width), first = (low - in->low) & mask, last = (high - in->low) & mask;
  return first <= last && last <= ((in->high - in->low) & mask);
}

static inline WrappedInterval interval_complement(const WrappedInterval *in, uint32_t width) {
  return (WrappedInterval){in->subject, (in->high + 1) & wide_mask(width), (in->low - 1) & wide_mask(width)};
}

/* What the condition says where it has the value `holds`. The interval is never full. */
bool as_interval(const Smt *s, Term condition, bool holds, WrappedInterval *in);

/* The condition that x lies from `low` to `high`, both taken modulo 2^width. */
Term in_interval(Smt *s, Term x, Wide low, Wide high);
