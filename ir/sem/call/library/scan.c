#include "ir/sem/call/library/scan.h"

#include "ir/sem/memory/blocks.h"
#include "ir/sem/memory/pointer.h"
#include "ir/sem/run.h"
#include "ir/sem/undef.h"
#include "support/util.h"

enum {
  MOST_ITERATIONS = 4096,
  OPEN_ITERATIONS = 4, /* that depend on the input, in a loop without a small bound */
  SMALL_COUNT = 64,
  SMALL_BLOCK = 32,
  SMALL_CONSTANT = 128,
  DIFFERENCE_BITS = 9,
};

/* Elements are read first, wherever they lie, and the range that was needed is checked afterwards. */
typedef struct {
  Span span;
  const Type *element;
  PlaceVec places;
} Reader;

static Reader reader_of(Exec *x, Span span, const Type *element) {
  return (Reader){span, element, pointer_resolve(x, span.type, span.pointer)};
}

static Reader reader_open(Exec *x, Span span, const Type *element, Term count) {
  span.pointer = undef_require_defined_lane(x, span.pointer, smt_is_nonzero(x->smt, count),
                                            "access through a poison or undef pointer");
  return reader_of(x, span, element);
}

static Lane reader_at(Exec *x, const Reader *reader, uint64_t index) {
  PlaceVec places = reader->places;
  places.items = arena_copy(x->arena, places.items, places.count * sizeof *places.items);
  VEC_EACH (place, &places) {
    place->offset = smt_add(x->smt, place->offset, access_bytes(x, index * reader->element->store_size));
    place->align = 1;
  }
  return undef_use_lane(x, access_read(x, &places, reader->element).lanes[0]);
}

static void reader_check(Exec *x, const Reader *reader, Term count) {
  Smt *s = x->smt;
  Term each = access_bytes(x, reader->element->store_size);
  Term bytes = smt_ite(s, smt_mul_overflows(s, count, each, false), scan_unlimited(x), smt_mul(s, count, each));
  bulk_check(x, (Span){reader->span.type, reader->span.pointer, reader->element->store_size}, bytes, ACCESS_BYTES);
}

/* How many elements can be read at most, if that is few; otherwise UINT64_MAX. */
static uint64_t reader_room(Exec *x, const Reader *reader) {
  uint64_t most = 0;
  VEC_EACH (place, &reader->places) {
    uint64_t size, offset = 0;
    if (!smt_get_u64(x->smt, block_size(x, place, reader->span.type), &size)) return UINT64_MAX;
    if (!smt_get_u64(x->smt, place->offset, &offset)) offset = 0;
    uint64_t room = (size - min_u64(size, offset)) / reader->element->store_size;
    if (room > (smt_is_true(x->smt, block_is_constant(x, place)) ? SMALL_CONSTANT : SMALL_BLOCK)) return UINT64_MAX;
    most = max_u64(most, room);
  }
  return most;
}

typedef struct {
  Term count;
  uint64_t bound; /* an iteration beyond it is UB or past the count; UINT64_MAX if there is no small one */
  uint64_t iterations, open_iterations;
  Term going; /* no iteration so far has ended it */
} ScanLoop;

static ScanLoop loop_of(Exec *x, Term count, uint64_t room) {
  uint64_t low, high;
  smt_bounds(x->smt, count, &low, &high);
  return (ScanLoop){
      .count = count, .bound = min_u64(room, high <= SMALL_COUNT ? high : UINT64_MAX), .going = smt_bool(x->smt, true)};
}

static Term loop_within(Exec *x, const ScanLoop *loop) {
  return smt_ult(x->smt, access_bytes(x, loop->iterations), loop->count);
}

/* The next iteration is taken. */
static Term loop_enters(Exec *x, const ScanLoop *loop) { return smt_and(x->smt, loop->going, loop_within(x, loop)); }

static bool loop_is_bounded(const ScanLoop *loop) { return loop->bound != UINT64_MAX; }

static bool loop_writes_on(Exec *x, const ScanLoop *loop) {
  bool affordable = loop_is_bounded(loop)
                        ? loop->iterations < loop->bound
                        : loop->open_iterations < OPEN_ITERATIONS && loop->iterations < MOST_ITERATIONS;
  return affordable && !smt_is_false(x->smt, loop_enters(x, loop)) && !run_failed(x->run);
}

/* Gives whether the loop ends at this iteration, if it comes to it. */
static Term loop_iteration(Exec *x, ScanLoop *loop, Term stops) {
  Smt *s = x->smt;
  Term ends = smt_or(s, smt_not(s, loop_within(x, loop)), stops);
  loop->open_iterations += !smt_is_const(s, ends);
  loop->going = smt_and(s, loop->going, smt_not(s, ends));
  loop->iterations++;
  return ends;
}

/* Where the iterations that were written out do not suffice. */
static Term loop_remains(Exec *x, const ScanLoop *loop) {
  return loop_is_bounded(loop) ? smt_bool(x->smt, false) : loop_enters(x, loop);
}

static Term branch_on(Exec *x, Lane condition, Term enabled) {
  return undef_require_defined_lane(x, condition, enabled, "a string function meets poison or undef").bits;
}

static Term equals(Exec *x, Lane a, Lane b, Term enabled) {
  Lane same = {.bits = smt_eq(x->smt, a.bits, b.bits), .poison = smt_or(x->smt, a.poison, b.poison)};
  return branch_on(x, same, enabled);
}

static Value span_value(Exec *x, Span span) {
  return (Value){span.type, arena_copy(x->arena, &span.pointer, sizeof span.pointer)};
}

/* A pure call that reads through its pointers. The result is as wide as offsets are. */
static Lane unknown_rest(LibraryCall *call, const char *what, const Value *args, uint32_t count, Term enabled) {
  Exec *x = call->x;
  Event event = {.kind = EVENT_CALL,
                 .name = what,
                 .label = what,
                 .args = arena_copy(x->arena, args, count * sizeof *args),
                 .arg_count = count,
                 .type = &library_i64,
                 .enabled = enabled,
                 .own = call_attrs_none(x, count),
                 .approximate = "a long string or range",
                 .part = ++call->scans};
  event.own.flags = FN_NOUNWIND | FN_WILLRETURN | FN_NOFREE | FN_NOSYNC;
  event.own.excluded = EFFECT_ALL & ~EFFECT_READ_ARG;
  for (ValueAttrs *arg = event.own.args; arg < event.own.args + count; arg++)
    *arg = (ValueAttrs){
        .flags = ATTR_NOWRITE | ATTR_NOFREE, .uncaptured = CAPTURE_ALL, .uncaptured_by_return = CAPTURE_ALL};
  event.promises = event.own;
  exec_approximate_if(x, enabled, event.approximate);
  Lane result = event_run(x, event).lanes[0];
  result.bits = smt_resize(x->smt, result.bits, x->world->offset_bits, true);
  return result;
}

/* The index that a search for `wanted` gives, at most the count. */
static Term unknown_index(LibraryCall *call, const char *what, const Reader *reader, Lane wanted,
                          const ScanLoop *loop) {
  Exec *x = call->x;
  Value character = undef_fix(x, library_value(x, reader->element, wanted.bits));
  Value args[] = {span_value(x, reader->span), character, library_value(x, &library_i64, loop->count)};
  return size_min(x->smt, unknown_rest(call, what, args, COUNT_OF(args), loop_remains(x, loop)).bits, loop->count);
}

ScanResult scan_first(LibraryCall *call, Span span, Lane wanted, Term count) {
  Exec *x = call->x;
  Smt *s = x->smt;
  uint32_t width = smt_width(s, wanted.bits);
  Reader reader = reader_open(x, span, width == 8 ? &library_i8 : width == 16 ? &library_i16 : &library_i32, count);
  ScanLoop loop = loop_of(x, count, reader_room(x, &reader));
  TermVec ends = {0};
  while (loop_writes_on(x, &loop)) {
    Term end =
        loop_iteration(x, &loop, equals(x, reader_at(x, &reader, loop.iterations), wanted, loop_enters(x, &loop)));
    VEC_PUSH(x->arena, &ends, end);
  }

  Term index = access_bytes(x, loop.iterations), rest = unknown_index(call, "a search", &reader, wanted, &loop);
  if (!smt_is_false(s, loop_remains(x, &loop))) index = smt_ite(s, smt_ult(s, rest, index), index, rest);
  while (ends.count) {
    Term end = VEC_POP(&ends);
    index = smt_ite(s, end, access_bytes(x, ends.count), index);
  }
  Term found = smt_ult(s, index, count);
  reader_check(x, &reader, smt_ite(s, found, size_next(s, index), count));
  return (ScanResult){found, index};
}

ScanResult scan_last(LibraryCall *call, Span span, Lane wanted, Term count) {
  Exec *x = call->x;
  Smt *s = x->smt;
  Reader reader = reader_open(x, span, &library_i8, count);
  reader_check(x, &reader, count);
  ScanLoop loop = loop_of(x, count, reader_room(x, &reader));
  loop.iterations = loop_is_bounded(&loop) ? loop.bound : OPEN_ITERATIONS;
  Term remains = loop_remains(x, &loop), rest = unknown_index(call, "a search from the end", &reader, wanted, &loop);
  ScanResult last = {smt_and(s, remains, smt_ult(s, rest, count)), smt_ite(s, remains, rest, count)};
  loop.going = smt_not(s, remains);
  while (loop.iterations--) {
    Term enters = loop_enters(x, &loop);
    if (smt_is_false(s, enters)) continue;
    Term here = smt_and(s, enters, equals(x, reader_at(x, &reader, loop.iterations), wanted, enters));
    last = (ScanResult){smt_or(s, last.found, here), smt_ite(s, here, access_bytes(x, loop.iterations), last.index)};
    loop.going = smt_and(s, loop.going, smt_not(s, here));
  }
  return last;
}

Term scan_length(LibraryCall *call, Span span) {
  return scan_first(call, span, library_zero(call->x, 8), scan_unlimited(call->x)).index;
}

/* The loop's guard must not change between the call that it enables and the uses of the result. */
static Lane fixed(Exec *x, Lane byte) {
  Lane one = undef_fix(x, (Value){&library_i8, &byte}).lanes[0];
  exec_approximate_if(x, smt_ne(x->smt, one.bits, undef_first_element(x, byte).bits),
                      "undef in a long string or range");
  return one;
}

/* One iteration of a comparison: its verdict, and whether it is the last. memcmp passes poison on; LLVM gives it to
 * comparisons without a branch. */
static Order compare_bytes(Exec *x, ScanLoop *loop, Lane a, Lane b, bool strings) {
  Smt *s = x->smt;
  /* The size of the result is then chosen for each use, as that of the bytes' difference would be. */
  x->now->undef_operands |= undef_in_lanes(s, &a, 1) || undef_in_lanes(s, &b, 1);
  if (!loop_is_bounded(loop)) a = fixed(x, a), b = fixed(x, b);
  Term enters = loop_enters(x, loop), poison = smt_or(s, a.poison, b.poison), stops = smt_ne(s, a.bits, b.bits);
  if (strings) {
    run_ub_if(x, smt_and(s, enters, poison), "a string function meets poison");
    poison = smt_bool(s, false);
    stops = smt_or(s, stops, smt_or(s, smt_is_zero(s, a.bits), smt_is_zero(s, b.bits)));
  }
  loop_iteration(x, loop, smt_or(s, stops, poison));
  Term difference = smt_sub(s, smt_zext(s, a.bits, DIFFERENCE_BITS), smt_zext(s, b.bits, DIFFERENCE_BITS));
  return (Order){smt_and(s, enters, smt_ult(s, a.bits, b.bits)), smt_and(s, enters, smt_ult(s, b.bits, a.bits)),
                 smt_and(s, enters, poison), smt_ite(s, enters, difference, smt_zero(s, DIFFERENCE_BITS))};
}

static Order order_or(Smt *s, Order a, Order b) {
  return (Order){smt_or(s, a.less, b.less), smt_or(s, a.greater, b.greater), smt_or(s, a.poison, b.poison),
                 smt_or(s, a.difference, b.difference)};
}

Order scan_order(LibraryCall *call, Span a, Span b, Term count, bool strings) {
  Exec *x = call->x;
  Smt *s = x->smt;
  Reader first = reader_open(x, a, &library_i8, count), second = reader_open(x, b, &library_i8, count);
  ScanLoop loop = loop_of(x, count, min_u64(reader_room(x, &first), reader_room(x, &second)));
  Term no = smt_bool(s, false), read = access_bytes(x, 0);
  Order order = {no, no, no, smt_zero(s, DIFFERENCE_BITS)};
  for (;;) {
    read = smt_ite(s, loop_enters(x, &loop), access_bytes(x, loop.iterations + 1), read);
    if (!loop_writes_on(x, &loop)) break;
    Lane left = reader_at(x, &first, loop.iterations), right = reader_at(x, &second, loop.iterations);
    order = order_or(s, order, compare_bytes(x, &loop, left, right, strings));
  }
  reader_check(x, &first, strings ? read : count);
  reader_check(x, &second, strings ? read : count);

  Term remains = loop_remains(x, &loop);
  Value args[] = {span_value(x, first.span), span_value(x, second.span), library_value(x, &library_i64, count)};
  Lane rest =
      unknown_rest(call, strings ? "a comparison of strings" : "a comparison of ranges", args, COUNT_OF(args), remains);
  Lane p = first.span.pointer, q = second.span.pointer;
  Term differs = smt_and(s, remains, smt_or(s, smt_ne(s, p.bits, q.bits), smt_ne(s, p.provenance, q.provenance)));
  return order_or(s, order,
                  (Order){smt_and(s, differs, smt_sign(s, rest.bits)),
                          smt_and(s, differs, smt_slt(s, access_bytes(x, 0), rest.bits)),
                          strings ? no : smt_and(s, remains, rest.poison), smt_zero(s, DIFFERENCE_BITS)});
}

Term scan_unknown(LibraryCall *call, const char *what, Span a, Span b, Term enabled) {
  Value args[] = {span_value(call->x, a), span_value(call->x, b)};
  return unknown_rest(call, what, args, COUNT_OF(args), enabled).bits;
}

const Lane *scan_bytes(Exec *x, Span span, Term count) {
  uint64_t number;
  if (!smt_get_u64(x->smt, count, &number) || number > MOST_ITERATIONS) return NULL;
  Reader reader = reader_of(x, span, &library_i8);
  Lane *bytes = ARENA_ARRAY(x->arena, Lane, number + 1);
  for (uint64_t i = 0; i < number; i++)
    bytes[i] = reader_at(x, &reader, i);
  return bytes;
}

const char *scan_constant(Exec *x, Span span) {
  Reader reader = reader_of(x, span, &library_i8);
  VEC(char) text = {0};
  for (uint64_t byte = 1; byte;) {
    Lane lane = reader_at(x, &reader, text.count);
    if (text.count == MOST_ITERATIONS || !smt_is_false(x->smt, lane.poison) || !smt_get_u64(x->smt, lane.bits, &byte))
      return NULL;
    VEC_PUSH(x->arena, &text, (char)byte);
  }
  return text.items;
}
