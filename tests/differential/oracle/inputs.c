#include <inttypes.h>

#include "support/util.h"
#include "tests/differential/oracle/machine.h"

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

static bool datum_allows(const Datum *source, const Datum *target) {
  for (uint32_t lane = 0; lane < MAX_LANES; lane++)
    if (!(source->poison >> lane & 1) && (target->poison >> lane & 1 || source->bits[lane] != target->bits[lane]))
      return false;
  return true;
}

bool set_allows(Inputs *in, Set source, Set target) {
  if (source.items == target.items) return true;
  for (uint32_t t = 0; t < target.count; t++) {
    uint32_t s = 0;
    while (s < source.count && !datum_allows(&source.items[s], &target.items[t]))
      s++;
    in->work += s / 8;
    if (s == source.count) return false;
  }
  return true;
}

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

typedef enum { LANE_PLAIN, LANE_POISON, LANE_UNDEF } LaneState;

static LaneState pick_state(Inputs *in, InputKind kind, uint64_t index) {
  bool may_be_undef = kind == INPUT_PARAM && !(in->never_undef >> index & 1);
  uint32_t last = kind == INPUT_RESULT || kind == INPUT_PURE ? LANE_PLAIN : may_be_undef ? LANE_UNDEF : LANE_POISON;
  if (!in->random) return (LaneState)odometer_pick(&in->odometer, last);
  return random_below(in->random, kind == INPUT_BYTE ? 16 : 4) ? LANE_PLAIN : random_below(in->random, last + 1);
}

static Set *find_input(Inputs *in, InputKind kind, uint64_t index) {
  VEC_EACH (input, &in->known)
    if (input->kind == kind && input->index == index) return &input->value;
  VEC_PUSH(in->scratch, &in->known, (Input){kind, index, {0}});
  return &VEC_LAST(&in->known).value;
}

Set input_get(Inputs *in, InputKind kind, uint64_t index, const Type *type) {
  Set *known = find_input(in, kind, index);
  if (known->count) return *known;
  Datum datum = {0};
  uint32_t undef = 0;
  for (uint32_t lane = 0; lane < type->lane_count; lane++) {
    LaneState state = pick_state(in, kind, index);
    if (state == LANE_PLAIN) datum.bits[lane] = pick_bits(in, type->lanes[lane].type->bits);
    if (state == LANE_POISON) datum.poison |= 1u << lane;
    if (state == LANE_UNDEF) undef |= 1u << lane;
  }
  *known = set_of(in, datum);
  for (uint32_t lane = 0; lane < type->lane_count; lane++)
    if (undef >> lane & 1) *known = set_with_any_lane(in, *known, lane, type->lanes[lane].type->bits);
  return *known;
}

uint32_t input_number(Inputs *in, InputKind kind, uint64_t index, uint32_t last) {
  Set *known = find_input(in, kind, index);
  if (!known->count)
    *known = set_of(
        in, (Datum){.bits = {in->random ? random_below(in->random, last + 1) : odometer_pick(&in->odometer, last)}});
  return (uint32_t)known->items[0].bits[0];
}

const char *inputs_describe(Arena *arena, const Inputs *in) {
  static const char *const names[INPUT_KINDS] = {"parameter", "block of",  "offset of", "size of",  "read-only",
                                                 "byte",      "result of", "writes by", "pure call"};
  const char *text = "";
  VEC_EACH (input, &in->known) {
    const Datum *last = &input->value.items[input->value.count - 1];
    text = arena_printf(arena, "%s%s %" PRIx64 " = %s%" PRIu64 " %" PRIu64 ", poison lanes %" PRIu64 "; ", text,
                        names[input->kind], input->index, input->value.count > 1 ? "undef, up to " : "", last->bits[0],
                        last->bits[1], last->poison);
  }
  return text;
}
