/* The C library. A model says what the C standard says, and takes a poison or undef that the function would have to
 * branch on for UB. docs/library.md lists the functions. */
#pragma once

#include "ir/sem/call/call.h"
#include "ir/sem/memory/access.h"

typedef struct {
  Exec *x;
  const Inst *inst;
  const Value *args;
  CallAttrs promises;
  uint32_t variant;
  uint32_t scans; /* how many this call has made */
} LibraryCall;

typedef struct {
  const char *name; /* NULL ends a table */
  Value (*run)(LibraryCall *call);
  /* A letter for each fixed argument: r is read through, w written through, u both, and - neither. A capital says
   * that the result may point there too. Variadic pointers are read. A + after them all says that the result is a
   * new block. */
  const char *pointers;
  uint32_t variant;
} LibraryFunction;

extern const LibraryFunction memory_functions[], string_functions[], number_functions[], format_functions[],
    stream_functions[];

/* The types of the values that a model makes up. Both sides share them. */
extern const Type library_i8, library_i16, library_i32, library_i64;
Value library_value(Exec *x, const Type *type, Term bits);

/* The call as an unknown one, for arguments that the model does not cover. It accesses at least a byte through each
 * argument in the mask `touched`. */
Value library_unknown(LibraryCall *call, uint32_t touched);

/* Arguments. A size is as wide as offsets are, and a character is converted to unsigned char. */
Span library_span(LibraryCall *call, uint32_t index);
Term library_size(LibraryCall *call, uint32_t index);
Lane library_character(LibraryCall *call, uint32_t index);

/* Results. A pointer is null unless `found` holds. */
Value library_integer(LibraryCall *call, Term bits);
Value library_pointer(LibraryCall *call, Span span, Term found);

typedef struct {
  Term less, greater, poison;
  Term difference; /* 9 bits: that of the first characters that differ, or 0 if they are not known */
} Order;

/* magnitude.c: a positive integer where `greater` holds, a negative one where `less` does, and otherwise zero.
 * `wide_difference` is that of two short ranges as big-endian numbers, or NO_TERM. */
Value library_order(LibraryCall *call, Order order, Term wide_difference);

/* magnitude.c: an integer that is not zero where `condition` holds. `difference` is an Order's, or NO_TERM. */
Value library_truth(LibraryCall *call, Term condition, Term difference);

/* magnitude.c: an integer that is not negative. */
Value library_success(LibraryCall *call);

/* A _chk function ends the program if `needed` exceeds the size in that argument. */
void library_fortify(LibraryCall *call, uint32_t index, Term needed);

/* bulk_copy() between ranges that must not overlap. */
void library_copy(Exec *x, Span to, Span from, Term length);

Span span_after(Exec *x, Span span, Term bytes);

static inline Lane library_zero(Exec *x, uint32_t width) {
  return (Lane){.bits = smt_zero(x->smt, width), .poison = smt_bool(x->smt, false)};
}

static inline Term size_min(Smt *s, Term a, Term b) { return smt_ite(s, smt_ult(s, a, b), a, b); }
static inline Term size_next(Smt *s, Term a) { return smt_add(s, a, smt_const(s, smt_width(s, a), 1)); }
