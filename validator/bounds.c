#include "validator/bounds.h"

static uint32_t tighter(uint32_t a, uint32_t b) { return a && (!b || a < b) ? a : b; }

Bounds bounds_meet(Bounds a, Bounds b) {
  return (Bounds){.unroll = tighter(a.unroll, b.unroll),
                  .target_unroll = tighter(a.target_unroll, b.target_unroll),
                  .undef_unroll = tighter(a.undef_unroll, b.undef_unroll),
                  .vscale = tighter(a.vscale, b.vscale),
                  .no_undef_inputs = a.no_undef_inputs || b.no_undef_inputs,
                  .exact_copies = a.exact_copies || b.exact_copies};
}

bool bounds_any(Bounds bounds) {
  return bounds.unroll || bounds.undef_unroll || bounds.vscale || bounds.no_undef_inputs || bounds.exact_copies;
}

static void add(BoundTexts *texts, const char *text) { texts->items[texts->count++] = text; }

BoundTexts bounds_texts(Arena *arena, Bounds bounds) {
  BoundTexts texts = {0};
  if (bounds.unroll != bounds.target_unroll)
    add(&texts, arena_printf(arena, "unroll=%u (target: %u)", bounds.unroll, bounds.target_unroll));
  else if (bounds.unroll)
    add(&texts, arena_printf(arena, "unroll=%u", bounds.unroll));
  if (bounds.undef_unroll && tighter(bounds.unroll, bounds.undef_unroll) != bounds.unroll)
    add(&texts, arena_printf(arena, "unroll=%u with undef inputs", bounds.undef_unroll));
  if (bounds.no_undef_inputs) add(&texts, BOUND_NO_UNDEF_INPUTS);
  if (bounds.exact_copies) add(&texts, BOUND_EXACT_COPIES);
  if (bounds.vscale) add(&texts, arena_printf(arena, "vscale=%u", bounds.vscale));
  return texts;
}
