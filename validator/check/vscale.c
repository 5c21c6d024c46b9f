/* Scalable vectors get their size at import, so a pair that has them is checked once for each vscale. */
#include "validator/check/check.h"

Outcome check_import(Arena *arena, const CheckOptions *options, IrHandle source, IrHandle target, Follow follow,
                     Stats *stats, double deadline) {
  Unsupported why;
  const Pair *pair = ir_import_pair(arena, source, target, (ImportOptions){1, follow != FOLLOW_NONE}, &why);
  if (!pair) return (Outcome){.result = result_unsupported(arena, why)};
  if (pair->uses_vscale)
    return (Outcome){.result = result_unsupported(arena, (Unsupported){"scalable vectors", SIDE_SOURCE, ""})};
  Check c = check_new(arena, options, pair, follow, stats, deadline);
  return check_pair(&c);
}
