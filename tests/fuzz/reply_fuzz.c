/* Whatever a solver prints, the reader gives no proof without the word, and no model without a value for each variable.
 */
#include <stdlib.h>
#include <string.h>

#include "smt/solver/smtlib.h"
#include "support/util.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  static const uint32_t widths[] = {1, 4, 7, 64, 68};
  Arena arena = {0};
  Flat flat = {.smt = smt_new(&arena, false), .arena = &arena};
  for (size_t i = 0; i < COUNT_OF(widths); i++)
    flat_add(&flat, smt_var(flat.smt, (VarInfo){.name = "x", .width = widths[i], .kind = VAR_INPUT}));

  char *text = strndup((const char *)data, size); /* not in the arena, so that ASan knows where it ends */
  Solution solution = smtlib_reply(&flat, text);
  if (solution.answer == ANSWER_UNSAT && strncmp(text, "unsat", 5) != 0) abort();
  for (size_t i = 0; solution.answer == ANSWER_SAT && i < COUNT_OF(widths); i++)
    if (!smt_is_const(flat.smt, solution.values[1 + i]) || smt_width(flat.smt, solution.values[1 + i]) != widths[i])
      abort();
  free(text);
  arena_free(&arena);
  return 0;
}
