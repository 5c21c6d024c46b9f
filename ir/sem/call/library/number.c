/* Functions of an integer, and the conversions of constant strings to one. */
#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "ir/sem/call/library/scan.h"
#include "ir/sem/intrinsics/lane/ops.h"
#include "ir/sem/memory/pointer.h"
#include "ir/sem/run.h"
#include "ir/sem/undef.h"
#include "support/util.h"

typedef enum { ABS, FIRST_SET, LAST_SET, IS_DIGIT, IS_ASCII, TO_ASCII } IntFunction;

static Value compute(LibraryCall *call, Term a) {
  Smt *s = call->x->smt;
  uint32_t width = smt_width(s, a);
  switch ((IntFunction)call->variant) {
  case ABS: return library_integer(call, lane_op(s, LANE_ABS, width, a, NO_TERM, NO_TERM));
  case FIRST_SET: {
    Term zeros =
        smt_resize(s, lane_op(s, LANE_TRAILING_ZEROS, width, a, NO_TERM, NO_TERM), call->inst->type->bits, false);
    return library_integer(call, smt_ite(s, smt_is_zero(s, a), smt_zero(s, smt_width(s, zeros)), size_next(s, zeros)));
  }
  case LAST_SET:
    return library_integer(
        call, smt_sub(s, smt_const(s, width, width), lane_op(s, LANE_LEADING_ZEROS, width, a, NO_TERM, NO_TERM)));
  case IS_DIGIT:
    return library_truth(call, smt_ult(s, smt_sub(s, a, smt_const(s, width, '0')), smt_const(s, width, 10)), NO_TERM);
  case IS_ASCII: return library_truth(call, smt_ult(s, a, smt_const(s, width, 128)), NO_TERM);
  default: return library_integer(call, smt_and(s, a, smt_const(s, width, 127)));
  }
}

/* C11 7.22.6.1 and 7.4: abs(INT_MIN) is undefined, and so is isdigit of what is neither EOF nor an unsigned char.
 * LLVM's versions of them give poison and false. */
static Value of_integer(LibraryCall *call) {
  Smt *s = call->x->smt;
  Lane a = call->args[0].lanes[0];
  Value r = compute(call, a.bits);
  const char *why = "an argument that the library function is not defined for";
  if (call->variant == ABS)
    run_disputed_ub_if(call->x, smt_and(s, smt_not(s, a.poison), smt_is_int_min(s, a.bits)), why);
  if (call->variant == IS_DIGIT)
    run_disputed_ub_if(
        call->x, smt_or(s, a.poison, smt_ult(s, smt_const(s, smt_width(s, a.bits), 256), size_next(s, a.bits))), why);
  r.lanes[0].poison = call->variant == ABS ? smt_or(s, a.poison, smt_is_int_min(s, a.bits)) : a.poison;
  return r;
}

enum { UNSIGNED = 1, WITH_BASE = 2 };

/* Only what every C library and locale reads alike: a whole string, in range, which leaves errno alone. */
static bool parse(const char *text, int64_t base, uint32_t width, bool sign, uint64_t *value) {
  text += strspn(text, " \t\n\v\f\r");
  bool negative = *text == '-';
  text += negative || *text == '+';
  bool binary_prefix = text[0] == '0' && tolower((unsigned char)text[1]) == 'b' && (base == 0 || base == 2);
  if (!isalnum((unsigned char)*text) || base < 0 || base == 1 || base > 36 || binary_prefix || width > 64) return false;
  char *end;
  errno = 0;
  uint64_t magnitude = strtoull(text, &end, (int)base);
  *value = negative ? -magnitude : magnitude;
  return !errno && !*end && magnitude <= (sign ? low_mask(width - 1) + negative : low_mask(width));
}

static bool is_null(Exec *x, Value pointer) {
  return smt_is_false(x->smt, pointer.lanes[0].poison) &&
         smt_is_true(x->smt, pointer_is_null(x, pointer.type, pointer.lanes[0]));
}

/* Without an end pointer, no copy of the string's address is kept. */
static Value unknown_conversion(LibraryCall *call) {
  Exec *x = call->x;
  if (call->inst->operand_count > 1 && is_null(x, call->args[1])) {
    Inst *inst = arena_copy(x->arena, call->inst, sizeof *inst);
    Call *site = arena_copy(x->arena, inst->call, sizeof *site);
    ValueAttrs *attrs = arena_copy(x->arena, site->arg_attrs, inst->operand_count * sizeof *attrs);
    attrs[0].uncaptured = attrs[0].uncaptured_by_return = CAPTURE_ALL;
    site->arg_attrs = attrs;
    inst->call = site;
    call->inst = inst;
  }
  return library_unknown(call, 1);
}

static Value convert(LibraryCall *call) {
  Exec *x = call->x;
  Smt *s = x->smt;
  Span span = library_span(call, 0);
  bool with_base = call->variant & WITH_BASE, stores = with_base && !is_null(x, call->args[1]);
  const char *text = scan_constant(x, span);
  int64_t base = 10;
  uint64_t value;
  if (with_base &&
      (!smt_is_false(s, call->args[2].lanes[0].poison) || !smt_get_i64(s, call->args[2].lanes[0].bits, &base)))
    text = NULL;
  if (stores && (call->promises.args[0].uncaptured || call->promises.args[1].flags & ATTR_NOWRITE)) text = NULL;
  if (!text || !parse(text, base, call->inst->type->bits, !(call->variant & UNSIGNED), &value))
    return unknown_conversion(call);
  Lane end = span_after(x, span, scan_length(call, span)).pointer;
  if (stores) {
    Value slot = undef_require_defined(x, call->args[1], smt_bool(s, true), "a poison or undef end pointer");
    AccessRequest request = {slot.type,
                             slot.lanes[0],
                             access_bytes(x, span.type->store_size),
                             span.type->abi_align,
                             smt_not(s, pointer_is_null(x, slot.type, slot.lanes[0])),
                             ACCESS_WRITE};
    PlaceVec places = access_check(x, request);
    access_write(x, &places, (Value){span.type, &end});
  }
  return library_integer(call, smt_const(s, 64, value));
}

const LibraryFunction number_functions[] = {
    {"abs", of_integer, "-", ABS},
    {"labs", of_integer, "-", ABS},
    {"llabs", of_integer, "-", ABS},
    {"ffs", of_integer, "-", FIRST_SET},
    {"ffsl", of_integer, "-", FIRST_SET},
    {"ffsll", of_integer, "-", FIRST_SET},
    {"fls", of_integer, "-", LAST_SET},
    {"flsl", of_integer, "-", LAST_SET},
    {"flsll", of_integer, "-", LAST_SET},
    {"isdigit", of_integer, "-", IS_DIGIT},
    {"isascii", of_integer, "-", IS_ASCII},
    {"toascii", of_integer, "-", TO_ASCII},
    {"atoi", convert, "r", 0},
    {"atol", convert, "r", 0},
    {"atoll", convert, "r", 0},
    {"strtol", convert, "r--", WITH_BASE},
    {"strtoll", convert, "r--", WITH_BASE},
    {"strtoul", convert, "r--", WITH_BASE | UNSIGNED},
    {"strtoull", convert, "r--", WITH_BASE | UNSIGNED},
    {"strtof", unknown_conversion, "r-", 0},
    {"strtod", unknown_conversion, "r-", 0},
    {"strtold", unknown_conversion, "r-", 0},
    {0},
};
