/* The loops of the string functions. Each is written out for as long as constants decide its iterations, and to its end
 * if a small length or block bounds it. Otherwise a few iterations are, and the rest is a pure call that every function
 * which has that loop shares. A scan makes its own accesses. Counts and indices are as wide as offsets are. */
#pragma once

#include "ir/sem/call/library/library.h"

typedef struct {
  Term found;
  Term index; /* the count, if nothing was found */
} ScanResult;

/* The first of `count` elements that equals `wanted`, whose width is theirs. It reads no further. */
ScanResult scan_first(LibraryCall *call, Span span, Lane wanted, Term count);

/* The last of `count` bytes that does. All of them must be there. */
ScanResult scan_last(LibraryCall *call, Span span, Lane wanted, Term count);

/* The index of the terminating zero. */
Term scan_length(LibraryCall *call, Span span);

/* The order of two ranges, all of which must be there; or of two strings, up to `count` characters. */
Order scan_order(LibraryCall *call, Span a, Span b, Term count, bool strings);

/* An unknown function, named `what`, of two strings that have been read. */
Term scan_unknown(LibraryCall *call, const char *what, Span a, Span b, Term enabled);

/* The `count` bytes of a range that has been read, then one without bits; NULL unless they are a small
 * constant number. */
const Lane *scan_bytes(Exec *x, Span span, Term count);

/* The string, if it is a constant. Nothing counts as read. */
const char *scan_constant(Exec *x, Span span);

static inline Term scan_unlimited(Exec *x) { return access_bytes(x, UINT64_MAX); }
