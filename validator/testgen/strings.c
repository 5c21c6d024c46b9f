/* The library's searches and comparisons, run on the bytes in memory. Each byte that is compared steers the search. */
#include <string.h>

#include "support/util.h"
#include "validator/testgen/machine.h"

enum { LONGEST_STRING = 256 };

typedef struct {
  const char *name;
  bool compares;     /* its second argument is a string. Otherwise it is a character, or there is none */
  bool ends_at_zero; /* as a string does */
  uint32_t count;    /* the argument that limits the length, or 0 */
} ScanFunction;

static const ScanFunction SCANS[] = {
    {"strlen", false, true, 0}, {"strchr", false, true, 0}, {"memchr", false, false, 2}, {"strcmp", true, true, 0},
    {"strncmp", true, true, 2}, {"memcmp", true, false, 2}, {"bcmp", true, false, 2},
};

static Datum argument(TestMachine *m, uint32_t index) { return *test_operand(m, m->frame->inst->operands[index]); }

static Datum byte_at(TestMachine *m, Datum pointer, uint64_t index) {
  pointer.bits += index;
  Datum byte = test_load_byte(m, pointer);
  if (byte.is_poison) test_stop(m, TEST_UNDEFINED);
  return byte;
}

/* A length, a pointer to what was found, or the sign of a difference. */
static Datum result_at(TestMachine *m, const ScanFunction *scan, uint64_t index, Datum own, Datum other) {
  const Type *type = m->frame->inst->type;
  Datum result = {.origins = {own.origins[0], other.origins[0]}};
  if (scan->compares) {
    result.bits = (uint64_t)((own.bits > other.bits) - (own.bits < other.bits)) & low_mask(type->bits);
  } else if (type->kind != TYPE_POINTER) {
    result.bits = index;
  } else if (own.bits == other.bits) {
    result.bits = argument(m, 0).bits + index;
    result.is_address = true;
  }
  return result;
}

static Datum run_scan(TestMachine *m, const ScanFunction *scan) {
  uint64_t count = scan->count ? argument(m, scan->count).bits : UINT64_MAX;
  Datum wanted = m->frame->inst->operand_count > 1 ? argument(m, 1) : (Datum){0};
  if (!scan->compares) wanted.bits &= UINT8_MAX;
  for (uint64_t i = 0; i < count && m->status == TEST_RUNS; i++) {
    if (i == LONGEST_STRING) test_stop(m, TEST_GAVE_UP);
    Datum own = byte_at(m, argument(m, 0), i), other = scan->compares ? byte_at(m, wanted, i) : wanted;
    bool is_equal = own.bits == other.bits;
    if (is_equal != scan->compares || (scan->ends_at_zero && !own.bits)) {
      test_log_comparison(m, own, other, is_equal);
      if (scan->compares) test_cover(m, (uint32_t)i);
      return result_at(m, scan, i, own, other);
    }
  }
  return (Datum){0};
}

bool test_run_string_function(TestMachine *m, const char *name) {
  for (const ScanFunction *scan = SCANS; scan < SCANS + COUNT_OF(SCANS); scan++) {
    if (strcmp(name, scan->name) != 0) continue;
    *test_result(m) = run_scan(m, scan);
    test_record(m, test_result(m));
    return true;
  }
  return false;
}
