#include "tests/differential/oracle/inputs.h"

#include <inttypes.h>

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

void inputs_begin(Inputs *in, const Datum undef_byte[256]) {
  memset(&in->known, 0, sizeof in->known);
  memset(&in->plans, 0, sizeof in->plans);
  in->thread = (Thread){0};
  in->undef_byte = (Set){undef_byte, 256};
  in->calm = in->random && random_below(in->random, 2);
  in->gave_up = false;
  in->work += 4;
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

static LaneState worst_state(const Inputs *in, InputKind kind, uint64_t index) {
  if (kind == INPUT_DEFINED_RESULT) return LANE_PLAIN;
  bool may_be_undef = kind == INPUT_PARAMETER ? !(in->options.never_undef >> index & 1) : in->options.outside_undef;
  return may_be_undef ? LANE_UNDEF : LANE_POISON;
}

static LaneState pick_state(Inputs *in, InputKind kind, uint64_t index) {
  LaneState worst = worst_state(in, kind, index);
  if (!in->random) return (LaneState)odometer_pick(&in->odometer, worst);
  if (in->calm || random_below(in->random, kind == INPUT_PARAMETER ? 2 : 4)) return LANE_PLAIN;
  return random_below(in->random, worst + 1);
}

static Set *find_input(Inputs *in, InputKind kind, uint64_t index) {
  VEC_EACH (input, &in->known)
    if (input->index == index && input->kind == kind) return &input->value;
  VEC_PUSH(in->scratch, &in->known, (Input){kind, index, {0}});
  return &VEC_LAST(&in->known).value;
}

static bool picks_a_few(Inputs *in) {
  if (in->random) return in->options.sets != SETS_NONE && random_below(in->random, 2);
  return in->options.sets == SETS_COUNTED && odometer_pick(&in->odometer, 1);
}

/* What a caller makes with `select i1 undef`: two or three values that are `rest` but for `lanes`. A type of NULL is a
 * byte. */
static Set a_few_values(Inputs *in, Datum rest, uint32_t lanes, const Type *type) {
  uint32_t count = 2 + (in->random ? random_below(in->random, 2) : 0), lane_count = type ? type->lane_count : 1;
  SetBuilder set = set_begin(in, count);
  for (uint32_t i = 0; i < count; i++) {
    Datum datum = rest;
    for (uint32_t lane = 0; lane < lane_count; lane++) {
      if (!(lanes >> lane & 1)) continue;
      if (lane_count > 1 && in->random && random_below(in->random, 8) == 0)
        datum.poison |= 1u << lane;
      else
        datum.bits[lane] = pick_bits(in, type ? type->lanes[lane].type->bits : 8);
    }
    set_include(in, &set, &datum);
  }
  return set_end(set);
}

Set input_value(Inputs *in, InputKind kind, uint64_t index, const Type *type) {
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
  if (undef && picks_a_few(in)) return *known = a_few_values(in, datum, undef, type);
  *known = set_of(in, datum);
  for (uint32_t lane = 0; lane < type->lane_count; lane++)
    if (undef >> lane & 1) *known = set_with_any_lane(in, *known, lane, type->lanes[lane].type->bits);
  return *known;
}

Set input_byte(Inputs *in, InputKind kind, uint64_t index) {
  Set *known = find_input(in, kind, index);
  if (known->count) return *known;
  switch (pick_state(in, kind, index)) {
  case LANE_PLAIN: *known = (Set){&in->undef_byte.items[pick_bits(in, 8)], 1}; break;
  case LANE_POISON: *known = set_of(in, POISON); break;
  case LANE_UNDEF: *known = picks_a_few(in) ? a_few_values(in, (Datum){0}, 1, NULL) : in->undef_byte; break;
  }
  return *known;
}

/* `sampled` is the value if the input is new and this is a sample. */
static uint32_t number(Inputs *in, InputKind kind, uint64_t index, uint32_t last, uint32_t sampled) {
  Set *known = find_input(in, kind, index);
  if (!known->count) *known = set_of(in, (Datum){.bits = {in->random ? sampled : odometer_pick(&in->odometer, last)}});
  return (uint32_t)known->items[0].bits[0];
}

uint32_t input_number(Inputs *in, InputKind kind, uint64_t index, uint32_t last) {
  return number(in, kind, index, last, in->random ? random_below(in->random, last + 1) : 0);
}

uint32_t input_usually(Inputs *in, InputKind kind, uint64_t index, uint32_t last, uint32_t usual) {
  return in->calm ? number(in, kind, index, last, usual) : input_number(in, kind, index, last);
}

bool input_chance(Inputs *in, InputKind kind, uint64_t index, uint32_t one_in) {
  return number(in, kind, index, 1, in->random && one_in && random_below(in->random, one_in) == 0);
}

/* ---- Describing ---- */

static const char *describe_input(Arena *arena, const Input *input) {
  static const char *const names[INPUT_KINDS] = {
      [INPUT_PARAMETER] = "parameter",
      [INPUT_IS_ODD] = "null or poison",
      [INPUT_BLOCK] = "block of",
      [INPUT_OFFSET] = "offset of",
      [INPUT_SIZE] = "size of",
      [INPUT_READ_ONLY] = "read-only",
      [INPUT_DEVICE] = "device",
      [INPUT_BYTE] = "byte",
      [INPUT_WRITTEN_BYTE] = "written byte",
      [INPUT_CHANGES_LATER] = "changes later",
      [INPUT_TAG] = "tag of",
      [INPUT_RESULT] = "result of",
      [INPUT_DEFINED_RESULT] = "result of",
      [INPUT_STATE] = "state of",
      [INPUT_SYNCHRONISES] = "synchronises",
      [INPUT_IS_UNDEFINED] = "is UB",
      [INPUT_HANGS] = "hangs",
      [INPUT_THROWS] = "throws",
      [INPUT_EXCEPTION_TYPE] = "exception type",
  };
  const Datum *first = input->value.items;
  const char *value = arena_printf(arena, "%" PRIu64, first->bits[0]);
  if (first->bits[1]) value = arena_printf(arena, "%s, %" PRIu64, value, first->bits[1]);
  if (first->poison) value = arena_printf(arena, "%s with poison lanes %" PRIu64, value, first->poison);
  for (uint32_t i = 1; i < input->value.count && input->value.count <= 3; i++)
    value = arena_printf(arena, "%s or %" PRIu64, value, first[i].bits[0]);
  if (input->value.count > 1) value = arena_printf(arena, "%s with undef", value);
  return arena_printf(arena, "%s %" PRIx32 " = %s; ", names[input->kind], (uint32_t)input->index, value);
}

static const char *describe_plan(Arena *arena, const Plan *plan) {
  static const char *const routes[ROUTE_COUNT] = {"argument", "own pointer to block", "@link", "kept pointer"};
  const char *text =
      arena_printf(arena, "%s%s%s%s%s", plan->frees ? " frees its argument," : "",
                   plan->sees_addresses ? " sees addresses," : "", plan->keeps ? " keeps its argument," : "",
                   plan->links ? " sets @link," : "", plan->returns_argument ? " returns its argument," : "");
  for (const Action *a = plan->actions; a < plan->actions + plan->action_count; a++)
    text = arena_printf(arena, "%s %s %u bytes at %s %u%+d,", text, a->writes ? "writes" : "reads", a->size,
                        routes[a->route], a->which, a->offset);
  return *text ? arena_printf(arena, "call %" PRIx32 "%s; ", (uint32_t)plan->key, text) : "";
}

static const char *describe_thread(Arena *arena, const Thread *t) {
  static const char *const kinds[THREAD_KINDS] = {"", "reads", "writes", "atomically reads", "atomically writes"};
  if (t->kind == THREAD_NONE) return "";
  return arena_printf(arena, "another thread %s block %u%+" PRId64 " from step %u to %u; ", kinds[t->kind], t->block,
                      t->offset, t->starts_at, t->ends_at);
}

const char *inputs_describe(Arena *arena, const Inputs *in) {
  const char *text = describe_thread(arena, &in->thread);
  VEC_EACH (plan, &in->plans)
    text = arena_printf(arena, "%s%s", text, describe_plan(arena, *plan));
  VEC_EACH (input, &in->known)
    text = arena_printf(arena, "%s%s", text, describe_input(arena, input));
  return text;
}
