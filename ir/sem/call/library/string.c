/* <string.h>'s functions on strings. All but the comparisons read a string to its end. */
#include "ir/sem/call/library/scan.h"
#include "ir/sem/run.h"

enum { FORTIFIED = 1, TO_END = 2, COUNTED = 4, WIDE = 8, FROM_END = 16, OUTSIDE = 32, AS_POINTER = 64 };

static Term count_of(LibraryCall *call, uint32_t index) {
  return call->variant & COUNTED ? library_size(call, index) : scan_unlimited(call->x);
}

static Term length_within(LibraryCall *call, Span span, Term count) {
  return scan_first(call, span, library_zero(call->x, 8), count).index;
}

/* The size of the destination is the last argument. */
static void fortify(LibraryCall *call, Term needed) {
  if (call->variant & FORTIFIED) library_fortify(call, call->inst->operand_count - 1, needed);
}

static void terminate(Exec *x, Span span, Term at, Term count) {
  bulk_fill(x, span_after(x, span, at), library_zero(x, 8), count);
}

static Value length(LibraryCall *call) {
  Exec *x = call->x;
  uint32_t bytes = call->variant & WIDE ? x->pair->wchar_bytes : 1;
  if (bytes != 1 && bytes != 2 && bytes != 4) return library_unknown(call, 0);
  Term found = scan_first(call, library_span(call, 0), library_zero(x, 8 * bytes), count_of(call, 1)).index;
  fortify(call, size_next(x->smt, found));
  return library_integer(call, found);
}

/* strncpy fills the rest of its count with zeros. */
static Value copy(LibraryCall *call) {
  Exec *x = call->x;
  Smt *s = x->smt;
  Span to = library_span(call, 0), from = library_span(call, 1);
  bool counted = call->variant & COUNTED;
  Term count = count_of(call, 2), size = length_within(call, from, count);
  fortify(call, counted ? count : size_next(s, size));
  if (counted) bulk_check(x, to, count, ACCESS_WRITE);
  library_copy(x, to, from, counted ? size : size_next(s, size));
  if (counted) terminate(x, to, size, smt_sub(s, count, size));
  return library_pointer(call, call->variant & TO_END ? span_after(x, to, size) : to, smt_bool(s, true));
}

/* Copies what fits of the second argument, with a terminator if anything does, and gives the length of the whole. */
static Term copy_what_fits(LibraryCall *call, Span to, Term room) {
  Exec *x = call->x;
  Smt *s = x->smt;
  Span from = library_span(call, 1);
  Term size = scan_length(call, from);
  Term terminator = size_min(s, room, access_bytes(x, 1)), kept = size_min(s, size, smt_sub(s, room, terminator));
  Term written = smt_add(s, kept, terminator), read = size_next(s, size);
  PlaceVec destinations = bulk_check(x, to, written, ACCESS_WRITE), sources = bulk_check(x, from, read, ACCESS_BYTES);
  VEC_EACH (a, &destinations)
    VEC_EACH (b, &sources)
      run_ub_if(x, accesses_overlap(s, &(Access){.at = *a, .length = written}, &(Access){.at = *b, .length = read}),
                "a string is copied over itself");
  library_copy(x, to, from, kept);
  terminate(x, to, kept, terminator);
  return size;
}

static Value copy_truncated(LibraryCall *call) {
  Term room = library_size(call, 2);
  fortify(call, room);
  return library_integer(call, copy_what_fits(call, library_span(call, 0), room));
}

static Value append(LibraryCall *call) {
  Exec *x = call->x;
  Smt *s = x->smt;
  Span to = library_span(call, 0), from = library_span(call, 1);
  bool counted = call->variant & COUNTED;
  Term start = scan_length(call, to), size = length_within(call, from, count_of(call, 2));
  Span end = span_after(x, to, start);
  fortify(call, size_next(s, smt_add(s, start, size)));
  /* Appending nothing writes a zero over a zero, which LLVM drops. */
  if (smt_is_true(s, smt_is_zero(s, size))) return library_pointer(call, to, smt_bool(s, true));
  if (counted) bulk_check(x, end, size_next(s, size), ACCESS_WRITE);
  library_copy(x, end, from, counted ? size : size_next(s, size));
  if (counted) terminate(x, end, size, access_bytes(x, 1));
  return library_pointer(call, to, smt_bool(s, true));
}

/* strlcat: the destination's string may fill the room without a terminator. */
static Value append_truncated(LibraryCall *call) {
  Exec *x = call->x;
  Span to = library_span(call, 0);
  Term room = library_size(call, 2);
  fortify(call, room);
  Term start = length_within(call, to, room);
  Term size = copy_what_fits(call, span_after(x, to, start), smt_sub(x->smt, room, start));
  return library_integer(call, smt_add(x->smt, start, size));
}

static Value duplicate(LibraryCall *call) {
  Exec *x = call->x;
  Smt *s = x->smt;
  Span from = library_span(call, 0);
  Term size = length_within(call, from, count_of(call, 1));
  Value block = call_malloc(x, call->inst, size_next(s, size));
  Span to = {block.type, block.lanes[0], 1};
  Term exists = smt_is_nonzero(s, to.pointer.provenance), nothing = access_bytes(x, 0);
  library_copy(x, to, from, smt_ite(s, exists, size, nothing));
  terminate(x, to, size, smt_ite(s, exists, access_bytes(x, 1), nothing));
  return block;
}

static Value compare(LibraryCall *call) {
  Order order = scan_order(call, library_span(call, 0), library_span(call, 1), count_of(call, 2), true);
  return library_order(call, order, NO_TERM);
}

/* The terminator counts as part of the string. */
static ScanResult find_character(LibraryCall *call, Span span, Lane wanted, Term size) {
  Smt *s = call->x->smt;
  if (smt_is_true(s, smt_is_zero(s, wanted.bits)) && smt_is_false(s, wanted.poison))
    return (ScanResult){smt_bool(s, true), size};
  return (call->variant & FROM_END ? scan_last : scan_first)(call, span, wanted, size_next(s, size));
}

static Value search(LibraryCall *call) {
  Span span = library_span(call, 0);
  ScanResult at = find_character(call, span, library_character(call, 1), scan_length(call, span));
  return library_pointer(call, span_after(call->x, span, at.index), at.found);
}

/* A string that has been read. */
typedef struct {
  Span span;
  Term size;
  const Lane *bytes; /* NULL unless the size is a small constant */
  uint64_t count;
} String;

static String string_at(LibraryCall *call, uint32_t index) {
  enum { SMALL = 256 };
  String string = {.span = library_span(call, index)};
  string.size = scan_length(call, string.span);
  if (smt_get_u64(call->x->smt, string.size, &string.count) && string.count <= SMALL)
    string.bytes = scan_bytes(call->x, string.span, string.size);
  return string;
}

static bool has_count(const String *string, uint64_t count) { return string->bytes && string->count == count; }

/* initial_run() for strings of unknown lengths. Only a run that ends at once is exact. */
static Term unknown_run(LibraryCall *call, const String *text, const String *set) {
  Exec *x = call->x;
  Smt *s = x->smt;
  bool outside = call->variant & OUTSIDE;
  Lane first = *scan_bytes(x, text->span, access_bytes(x, 1));
  Term is_member = scan_first(call, set->span, first, set->size).found;
  Term goes_on = smt_and(s, smt_is_nonzero(s, text->size), outside ? smt_not(s, is_member) : is_member);
  Term run = scan_unknown(call, outside ? "strcspn" : "strspn", text->span, set->span, goes_on);
  return smt_ite(s, goes_on, size_min(s, run, text->size), access_bytes(x, 0));
}

/* The length of the start of `text` that lies in the set, or with OUTSIDE outside it. */
static Term initial_run(LibraryCall *call, const String *text, const String *set) {
  Exec *x = call->x;
  Smt *s = x->smt;
  bool outside = call->variant & OUTSIDE;
  if (has_count(text, 0) || has_count(set, 0)) return outside ? text->size : access_bytes(x, 0);
  if (outside && has_count(set, 1))
    return size_min(s, find_character(call, text->span, set->bytes[0], text->size).index, text->size);
  if (!text->bytes || !set->bytes) return unknown_run(call, text, set);
  Term run = text->size;
  for (uint64_t i = text->count; i--;) {
    Term member = smt_bool(s, false);
    for (uint64_t k = 0; k < set->count; k++)
      member = smt_or(s, member, smt_eq(s, text->bytes[i].bits, set->bytes[k].bits));
    run = smt_ite(s, outside ? member : smt_not(s, member), access_bytes(x, i), run);
  }
  return run;
}

static Value span_of_set(LibraryCall *call) {
  Exec *x = call->x;
  String text = string_at(call, 0), set = string_at(call, 1);
  if (call->variant & AS_POINTER && has_count(&set, 1)) {
    ScanResult at = find_character(call, text.span, set.bytes[0], text.size);
    return library_pointer(call, span_after(x, text.span, at.index), at.found);
  }
  Term run = initial_run(call, &text, &set);
  if (!(call->variant & AS_POINTER)) return library_integer(call, run);
  return library_pointer(call, span_after(x, text.span, run), smt_ult(x->smt, run, text.size));
}

static ScanResult find_string(LibraryCall *call, const String *text, const String *part) {
  Exec *x = call->x;
  Smt *s = x->smt;
  if (has_count(part, 1)) return find_character(call, text->span, part->bytes[0], text->size);
  ScanResult at = {smt_bool(s, false), text->size};
  if (text->bytes && part->bytes) {
    for (uint64_t i = part->count <= text->count ? text->count - part->count + 1 : 0; i--;) {
      Term here = smt_bool(s, true);
      for (uint64_t k = 0; k < part->count; k++)
        here = smt_and(s, here, smt_eq(s, text->bytes[i + k].bits, part->bytes[k].bits));
      at = (ScanResult){smt_or(s, at.found, here), smt_ite(s, here, access_bytes(x, i), at.index)};
    }
    return at;
  }
  /* Whether the text starts with the part is strncmp's question. */
  Order order = scan_order(call, text->span, part->span, part->size, true);
  Term starts = smt_not(s, smt_or(s, order.less, order.greater));
  if (smt_is_true(s, starts)) return (ScanResult){starts, access_bytes(x, 0)};
  Term later = scan_unknown(call, "strstr", text->span, part->span, smt_bool(s, true));
  Term found = smt_and(s, smt_is_nonzero(s, later), smt_ult(s, later, text->size));
  return (ScanResult){smt_or(s, starts, found), smt_ite(s, starts, access_bytes(x, 0), later)};
}

static Value search_string(LibraryCall *call) {
  String text = string_at(call, 0), part = string_at(call, 1);
  ScanResult at = find_string(call, &text, &part);
  return library_pointer(call, span_after(call->x, text.span, at.index), at.found);
}

const LibraryFunction string_functions[] = {
    {"strlen", length, "r", 0},
    {"strnlen", length, "r-", COUNTED},
    {"wcslen", length, "r", WIDE},
    {"strcpy", copy, "Wr", 0},
    {"stpcpy", copy, "Wr", TO_END},
    {"strncpy", copy, "Wr-", COUNTED},
    {"stpncpy", copy, "Wr-", COUNTED | TO_END},
    {"strlcpy", copy_truncated, "wr-", 0},
    {"strcat", append, "Ur", 0},
    {"strncat", append, "Ur-", COUNTED},
    {"strlcat", append_truncated, "ur-", 0},
    {"strdup", duplicate, "r+", 0},
    {"strndup", duplicate, "r-+", COUNTED},
    {"strcmp", compare, "rr", 0},
    {"strncmp", compare, "rr-", COUNTED},
    {"strchr", search, "R-", 0},
    {"strrchr", search, "R-", FROM_END},
    {"strspn", span_of_set, "rr", 0},
    {"strcspn", span_of_set, "rr", OUTSIDE},
    {"strpbrk", span_of_set, "Rr", OUTSIDE | AS_POINTER},
    {"strstr", search_string, "Rr", 0},
    {"__strlen_chk", length, "r-", FORTIFIED},
    {"__strcpy_chk", copy, "Wr-", FORTIFIED},
    {"__stpcpy_chk", copy, "Wr-", FORTIFIED | TO_END},
    {"__strncpy_chk", copy, "Wr--", FORTIFIED | COUNTED},
    {"__stpncpy_chk", copy, "Wr--", FORTIFIED | COUNTED | TO_END},
    {"__strlcpy_chk", copy_truncated, "wr--", FORTIFIED},
    {"__strlcat_chk", append_truncated, "ur--", FORTIFIED},
    {"__strcat_chk", append, "Ur-", FORTIFIED},
    {"__strncat_chk", append, "Ur--", FORTIFIED | COUNTED},
    {0},
};
