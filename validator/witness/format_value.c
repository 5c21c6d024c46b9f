#include "validator/witness/format_value.h"

#include "ir/sem/float/float.h"
#include "ir/sem/memory/blocks.h"
#include "support/hash.h"
#include "support/util.h"

const Listing *words_listing(WitnessPrinter *n, const Function *function) {
  Listing *listing = map_get_pointer(&n->listings, (uintptr_t)function);
  if (listing) return listing;
  listing = ARENA_NEW(n->arena, Listing);
  *listing = ir_listing(n->arena, function);
  map_put_pointer(n->arena, &n->listings, (uintptr_t)function, listing);
  return listing;
}

uint64_t words_number(WitnessPrinter *n, Term t) {
  uint64_t value;
  return smt_get_u64(n->smt, model_eval(n->choices, t), &value) ? value : UINT64_MAX;
}

int64_t words_signed_number(WitnessPrinter *n, Term t) {
  int64_t value = 0;
  smt_get_i64(n->smt, model_eval(n->choices, t), &value);
  return value;
}

static const char *words_for_local(WitnessPrinter *n, const Local *local) {
  if (!local->inst) return "a byval copy";
  const char *name = words_listing(n, local->frame->cfg->function)->names[local->inst->reg];
  return arena_printf(n->arena, "%s %s",
                      local->kind == LOCAL_STACK   ? "alloca"
                      : local->kind == LOCAL_BYVAL ? "copy for"
                                                   : "heap",
                      name);
}

const char *words_for_block(WitnessPrinter *n, Side side, Term block) {
  const Run *run = n->runs[side];
  uint64_t id = words_number(n, block);
  if (!id) return "null";
  if (id >= FIRST_LOCAL)
    return id - FIRST_LOCAL < run->locals.count ? words_for_local(n, &run->locals.items[id - FIRST_LOCAL]) : "a local";
  uint32_t position = 0, anonymous = 1;
  for (; position < n->blocks.count && n->blocks.items[position] != id; position++)
    anonymous += !block_global(run->exec.world, smt_const(n->smt, BLOCK_BITS, n->blocks.items[position]));
  if (position == n->blocks.count) VEC_PUSH(n->arena, &n->blocks, (uint32_t)id);
  const Global *global = block_global(run->exec.world, smt_const(n->smt, BLOCK_BITS, id));
  return global ? arena_printf(n->arena, "@%s", global->name) : arena_printf(n->arena, "block %u", anonymous);
}

const char *words_for_integer(WitnessPrinter *n, Term bits) {
  Smt *s = n->smt;
  Term value = model_eval(n->choices, bits);
  if (smt_width(s, value) == 1) return smt_is_true(s, value) ? "true" : "false";
  return arena_printf(n->arena, "%s (0x%s)", smt_const_text(s, value, 10, true), smt_const_text(s, value, 16, false));
}

static const char *words_for_pointer(WitnessPrinter *n, Side side, Lane lane) {
  Smt *s = n->smt;
  Term block = provenance_block(s, lane.provenance), offset = model_eval(n->choices, lane.bits);
  if (!words_number(n, block))
    return words_number(n, offset) ? arena_printf(n->arena, "address 0x%s", smt_const_text(s, offset, 16, false))
                                   : "null";
  const char *distance = smt_const_text(s, offset, 10, true);
  return arena_printf(n->arena, "%s %c %s", words_for_block(n, side, block), *distance == '-' ? '-' : '+',
                      distance + (*distance == '-'));
}

static const char *words_for_element(WitnessPrinter *n, Side side, const Type *scalar, Lane lane) {
  if (model_holds(n->choices, lane.poison)) return "poison";
  if (lane.provenance) return words_for_pointer(n, side, lane);
  if (scalar && scalar->kind == TYPE_FLOAT) return sem_float_text(n->smt, scalar, model_eval(n->choices, lane.bits));
  return words_for_integer(n, lane.bits);
}

/* A value that is undef only in part is shown by one of the values that it can take. */
static const char *words_for_sample(WitnessPrinter *n, Side side, const Type *scalar, Lane lane) {
  Smt *s = n->smt;
  if (model_holds(n->choices, lane.poison)) return "poison";
  bool varies = smt_kinds(s, lane.bits) & VAR_ANY_UNDEF;
  if (varies && smt_op(s, lane.bits) == OP_VAR) return "undef";
  const char *text = words_for_element(n, side, scalar, lane);
  return varies ? arena_printf(n->arena, "%s or others, from undef", text) : text;
}

typedef const char *LaneWords(WitnessPrinter *n, Side side, const Type *scalar, Lane lane);

/* `type` is NULL for bytes. */
static const char *words_for_lanes(WitnessPrinter *n, Side side, const Type *type, const Lane *lanes,
                                   LaneWords *words) {
  enum { MOST_LANES = 256 };
  if (!type || type->kind < TYPE_VECTOR) return words(n, side, type, lanes[0]);
  const char *brackets = type->kind == TYPE_VECTOR ? "<>" : type->kind == TYPE_ARRAY ? "[]" : "{}", *text = "";
  for (uint32_t i = 0; i < type->lane_count && i < MOST_LANES; i++)
    text = arena_printf(n->arena, "%s%s%s", text, i ? ", " : "", words(n, side, type->lanes[i].type, lanes[i]));
  return arena_printf(n->arena, "%c%s%s%c", brackets[0], text, type->lane_count > MOST_LANES ? ", ..." : "",
                      brackets[1]);
}

/* The lanes' draws from undef inputs (UNDEF_SETS). None if they hold any other undef. */
static TermVec draws_in(WitnessPrinter *n, const Lane *lanes, uint32_t count) {
  TermVec parts = {0};
  for (const Lane *lane = lanes; lane < lanes + count; lane++) {
    VEC_PUSH(n->arena, &parts, lane->bits);
    VEC_PUSH(n->arena, &parts, lane->poison);
    if (lane->provenance) VEC_PUSH(n->arena, &parts, lane->provenance);
  }
  TermVec undefs = smt_variables(n->smt, n->arena, parts.items, parts.count, VAR_ANY_UNDEF);
  VEC_EACH (undef, &undefs)
    if (smt_var_info(n->smt, *undef)->hint != HINT_DRAW) return (TermVec){0};
  return undefs;
}

bool words_has_draws(WitnessPrinter *n, Value value) { return draws_in(n, value.lanes, value.type->lane_count).count; }

/* The draws for which the replay's inputs list an element. All other draws give one value, so one stands for them. */
static TermVec listed_draws(WitnessPrinter *n, uint32_t width) {
  Smt *s = n->smt;
  TermVec draws = {0};
  Map seen = {0};
  uint32_t count;
  const ModelEntry *entries = model_entries(n->runs[SIDE_SOURCE]->exec.world->modes.replay->inputs, &count);
  VEC_PUSH(n->arena, &draws, smt_zero(s, width));
  for (const ModelEntry *entry = entries; entry < entries + count; entry++) {
    Term draw = smt_arity(s, entry->key) > 1 ? smt_arg(s, entry->key, 1) : NO_TERM;
    if (!draw || smt_width(s, draw) != width || map_get(&seen, draw)) continue;
    map_put(n->arena, &seen, draw, 1);
    VEC_PUSH(n->arena, &draws, draw);
  }
  uint64_t unlisted = 1;
  while (unlisted < low_mask(width) && map_get(&seen, smt_const(s, width, unlisted)))
    unlisted++;
  VEC_PUSH(n->arena, &draws, smt_const(s, width, unlisted));
  return draws;
}

/* All the values that the draws can give, or NULL if there are too many to try or to show. */
static const char *words_for_all(WitnessPrinter *n, Side side, const Type *type, const Lane *lanes, TermVec draws) {
  enum { MOST_TRIED = 1024, MOST_SHOWN = 8 };
  TermVec *listed = ARENA_ARRAY(n->arena, TermVec, draws.count);
  uint64_t combinations = 1;
  for (uint32_t i = 0; i < draws.count; i++) {
    listed[i] = listed_draws(n, smt_width(n->smt, draws.items[i]));
    combinations *= listed[i].count;
    if (i && combinations > MOST_TRIED) return NULL;
  }
  Map seen = {0};
  const char *text = NULL;
  for (uint64_t combination = 0; combination < combinations; combination++) {
    uint64_t rest = combination;
    for (uint32_t i = 0; i < draws.count; rest /= listed[i++].count)
      model_set(n->choices, draws.items[i], listed[i].items[rest % listed[i].count]);
    const char *element = words_for_lanes(n, side, type, lanes, words_for_element);
    if (map_get(&seen, hash_text(element))) continue;
    if (seen.count == MOST_SHOWN && draws.count > 1) return NULL;
    map_put(n->arena, &seen, hash_text(element), 1);
    text = text ? arena_printf(n->arena, "%s or %s", text, element) : element;
  }
  return seen.count > 1 ? arena_printf(n->arena, "%s, from undef", text) : text;
}

/* A small set that comes of undef inputs is shown in full, and so is each input. */
static const char *words_for_set(WitnessPrinter *n, Side side, const Type *type, const Lane *lanes, uint32_t count) {
  TermVec draws = draws_in(n, lanes, count);
  const char *text = NULL;
  if (draws.count) {
    Model *choices = n->choices;
    n->choices = model_copy(choices);
    text = words_for_all(n, side, type, lanes, draws);
    n->choices = choices;
  }
  return text ? text : words_for_lanes(n, side, type, lanes, words_for_sample);
}

const char *words_for_lane(WitnessPrinter *n, Side side, const Type *scalar, Lane lane) {
  return words_for_set(n, side, scalar, &lane, 1);
}

const char *words_for_drawn(WitnessPrinter *n, Side side, Value value) {
  return words_for_lanes(n, side, value.type, value.lanes, words_for_element);
}

const char *words_for_value(WitnessPrinter *n, Side side, Value value) {
  if (!value.type || !value.type->lane_count) return "";
  return words_for_set(n, side, value.type, value.lanes, value.type->lane_count);
}

const char *words_for_read(WitnessPrinter *n, Side side, const OutsideRead *read) {
  const char *type = read->pointer ? read->pointer->text : arena_printf(n->arena, "i%u", 8 * read->size);
  return arena_printf(n->arena, "%s %s", type, words_for_lane(n, side, read->pointer, read->value));
}
