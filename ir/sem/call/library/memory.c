/* <string.h>'s functions on ranges of bytes. */
#include "ir/sem/call/library/scan.h"
#include "ir/sem/run.h"

enum { FORTIFIED = 1, TO_END = 2, MAY_OVERLAP = 4, SOURCE_FIRST = 8, ANY_SIGN = 16, FROM_END = 32 };

static Value start_or_end(LibraryCall *call, Span to, Term length) {
  return library_pointer(call, call->variant & TO_END ? span_after(call->x, to, length) : to,
                         smt_bool(call->x->smt, true));
}

static Value copy(LibraryCall *call) {
  bool swapped = call->variant & SOURCE_FIRST;
  bool may_overlap =
      call->variant & MAY_OVERLAP && !((call->promises.args[0].flags | call->promises.args[1].flags) & ATTR_NOALIAS);
  Span to = library_span(call, swapped), from = library_span(call, !swapped);
  Term length = library_size(call, 2);
  if (call->variant & FORTIFIED) library_fortify(call, 3, length);
  if (may_overlap)
    bulk_copy(call->x, to, from, length, true);
  else
    library_copy(call->x, to, from, length);
  return start_or_end(call, to, length);
}

static Value copy_through(LibraryCall *call) {
  Smt *s = call->x->smt;
  Span to = library_span(call, 0), from = library_span(call, 1);
  Term count = library_size(call, 3);
  if (call->variant & FORTIFIED) library_fortify(call, 4, count);
  ScanResult stop = scan_first(call, from, library_character(call, 2), count);
  Term length = smt_ite(s, stop.found, size_next(s, stop.index), count);
  library_copy(call->x, to, from, length);
  return library_pointer(call, span_after(call->x, to, length), stop.found);
}

static Value fill(LibraryCall *call) {
  Term length = library_size(call, 2);
  if (call->variant & FORTIFIED) library_fortify(call, 3, length);
  bulk_fill(call->x, library_span(call, 0), library_character(call, 1), length);
  return start_or_end(call, library_span(call, 0), length);
}

static Value clear(LibraryCall *call) {
  bulk_fill(call->x, library_span(call, 0), library_zero(call->x, 8), library_size(call, 1));
  return exec_new_value(call->x, call->inst->type);
}

/* LLVM turns a short comparison into two loads, which a poison byte spoils even after the first difference. This is
 * where that known departure makes the result poison (ir/sem/memory/exact_copy.h). */
static Term poison_if_widened(LibraryCall *call) {
  Exec *x = call->x;
  Term poison = smt_bool(x->smt, false);
  if (x->world->modes.copies == COPIES_PLAIN || x->side != SIDE_SOURCE || !exact_copy_survey(x->world)->loses_memcmp)
    return poison;
  for (uint32_t i = 0; i < 2; i++)
    for (const Lane *byte = scan_bytes(x, library_span(call, i), library_size(call, 2)); byte && byte->bits; byte++)
      poison = smt_or(x->smt, poison, byte->poison);
  return poison;
}

/* ExpandMemCmp subtracts two or three bytes at once, as big-endian numbers. NO_TERM for any other length. */
static Term wide_difference(LibraryCall *call) {
  Smt *s = call->x->smt;
  uint64_t length;
  if (!smt_get_u64(s, call->args[2].lanes[0].bits, &length) || length < 2 || length > 3) return NO_TERM;
  Term numbers[2];
  for (uint32_t i = 0; i < 2; i++) {
    const Lane *bytes = scan_bytes(call->x, library_span(call, i), access_bytes(call->x, length));
    numbers[i] = smt_zero(s, 8);
    for (uint64_t k = 0; k < length; k++)
      numbers[i] = smt_concat(s, numbers[i], bytes[k].bits);
  }
  return smt_sub(s, numbers[0], numbers[1]);
}

static Value compare(LibraryCall *call) {
  Order order = scan_order(call, library_span(call, 0), library_span(call, 1), library_size(call, 2), false);
  Value r = call->variant & ANY_SIGN
                ? library_truth(call, smt_or(call->x->smt, order.less, order.greater), order.difference)
                : library_order(call, order, wide_difference(call));
  r.lanes[0].poison = smt_or(call->x->smt, order.poison, poison_if_widened(call));
  return r;
}

static Value search(LibraryCall *call) {
  Span span = library_span(call, 0);
  ScanResult at = (call->variant & FROM_END ? scan_last : scan_first)(call, span, library_character(call, 1),
                                                                      library_size(call, 2));
  return library_pointer(call, span_after(call->x, span, at.index), at.found);
}

const LibraryFunction memory_functions[] = {
    {"memcpy", copy, "Wr-", 0},
    {"mempcpy", copy, "Wr-", TO_END},
    {"memmove", copy, "Wr-", MAY_OVERLAP},
    {"bcopy", copy, "rw-", MAY_OVERLAP | SOURCE_FIRST},
    {"memccpy", copy_through, "Wr--", 0},
    {"memset", fill, "W--", 0},
    {"bzero", clear, "w-", 0},
    {"memcmp", compare, "rr-", 0},
    {"bcmp", compare, "rr-", ANY_SIGN},
    {"memchr", search, "R--", 0},
    {"memrchr", search, "R--", FROM_END},
    {"__memcpy_chk", copy, "Wr--", FORTIFIED},
    {"__mempcpy_chk", copy, "Wr--", FORTIFIED | TO_END},
    {"__memmove_chk", copy, "Wr--", FORTIFIED | MAY_OVERLAP},
    {"__memccpy_chk", copy_through, "Wr---", FORTIFIED},
    {"__memset_chk", fill, "W---", FORTIFIED},
    {0},
};
