#include <inttypes.h>

#include "corpus/oracle/machine.h"
#include "support/util.h"

uint64_t odometer_pick(Odometer *o, uint64_t last) {
  if (last == 0) return 0;
  o->overflowed |= o->next == MAX_DIGITS;
  if (o->overflowed) return 0;
  if (o->next == o->count) {
    o->digits[o->count] = 0;
    o->lasts[o->count++] = last;
  }
  return o->digits[o->next++];
}

bool odometer_advance(Odometer *o) {
  while (o->count && o->digits[o->count - 1] == o->lasts[o->count - 1])
    o->count--;
  o->next = 0;
  if (o->count) o->digits[o->count - 1]++;
  return o->count;
}

Set set_of(Inputs *in, Datum datum) { return (Set){arena_copy(in->scratch, &datum, sizeof datum), 1}; }

Set set_with_any_lane(Inputs *in, Set set, uint32_t lane, uint32_t width) {
  if (width > 8 || set.count << width > MAX_SET) {
    in->gave_up = true;
    return set;
  }
  uint32_t count = set.count << width;
  Datum *items = ARENA_ARRAY(in->scratch, Datum, count);
  for (uint32_t i = 0; i < count; i++) {
    items[i] = set.items[i >> width];
    items[i].bits[lane] = i & low_mask(width);
  }
  in->work += count / 8;
  return (Set){items, count};
}

bool set_is_defined(Set set) { return set.count == 1 && !set.items[0].poison; }

static uint64_t pick_bits(Inputs *in, uint32_t width) {
  if (!in->random) return odometer_pick(&in->odometer, low_mask(width));
  uint64_t nearby = (uint64_t)random_below(in->random, 5) - 2, bits = random_next(in->random);
  switch (random_below(in->random, 6)) {
  case 0: bits = nearby; break;
  case 1: bits = ((uint64_t)1 << (width - 1)) + nearby; break;
  case 2: bits = ((uint64_t)1 << bits % width) + nearby; break;
  case 3: bits %= width + 1; break;
  default: break;
  }
  return bits & low_mask(width);
}

typedef enum { LANE_PLAIN, LANE_POISON, LANE_UNDEF, LANE_PARTLY_POISON } LaneState;

static LaneState pick_state(Inputs *in, InputKind kind) {
  uint32_t last = kind == INPUT_CALL ? LANE_PLAIN : kind == INPUT_PARAM && in->no_undef ? LANE_POISON : LANE_UNDEF;
  uint64_t state = !in->random                   ? odometer_pick(&in->odometer, last)
                   : random_below(in->random, 4) ? LANE_PLAIN
                                                 : random_below(in->random, last + 1);
  return kind == INPUT_CELL && state == LANE_UNDEF ? LANE_PARTLY_POISON : (LaneState)state;
}

Set input_get(Inputs *in, InputKind kind, uint32_t index, const Type *type) {
  Set *known = &in->known[kind][index];
  if (known->count) return *known;
  Datum datum = {0};
  uint32_t undef = 0;
  for (uint32_t lane = 0; lane < type->lane_count; lane++) {
    LaneState state = pick_state(in, kind);
    if (state == LANE_PLAIN) datum.bits[lane] = pick_bits(in, type->lanes[lane].type->bits);
    if (state == LANE_POISON) datum.poison |= 1u << lane;
    if (state == LANE_PARTLY_POISON) datum.poison |= PARTLY_POISON;
    if (state == LANE_UNDEF) undef |= 1u << lane;
  }
  *known = set_of(in, datum);
  for (uint32_t lane = 0; lane < type->lane_count; lane++)
    if (undef >> lane & 1) *known = set_with_any_lane(in, *known, lane, type->lanes[lane].type->bits);
  return *known;
}

uint32_t input_number(Inputs *in, InputKind kind, uint32_t index, uint32_t last) {
  Set *known = &in->known[kind][index];
  if (!known->count)
    *known = set_of(
        in, (Datum){.bits = {in->random ? random_below(in->random, last + 1) : odometer_pick(&in->odometer, last)}});
  return (uint32_t)known->items[0].bits[0];
}

const char *inputs_describe(Arena *arena, const Inputs *in) {
  static const char *const names[INPUT_KINDS] = {"parameter", "block of parameter", "memory", "read-only", "call"};
  const char *text = "";
  for (uint32_t kind = 0; kind < INPUT_KINDS; kind++)
    for (uint32_t i = 0; i < MAX_CALLS; i++) {
      Set set = in->known[kind][i];
      if (!set.count) continue;
      const Datum *last = &set.items[set.count - 1];
      text = arena_printf(arena, "%s%s %u: %s%" PRIu64 " %" PRIu64 ", poison lanes %" PRIu64 "; ", text, names[kind], i,
                          set.count > 1 ? "undef, up to " : "", last->bits[0], last->bits[1], last->poison);
    }
  return text;
}
