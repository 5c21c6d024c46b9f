#include "validator/witness/format_value.h"

#include "ir/sem/float/float.h"
#include "ir/sem/memory/blocks.h"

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

/* A value that is undef only in part is shown by one of the values that it can take. */
const char *words_for_lane(WitnessPrinter *n, Side side, const Type *scalar, Lane lane) {
  Smt *s = n->smt;
  if (model_holds(n->choices, lane.poison)) return "poison";
  bool varies = smt_kinds(s, lane.bits) & VAR_ANY_UNDEF;
  if (varies && smt_op(s, lane.bits) == OP_VAR) return "undef";
  const char *text = lane.provenance ? words_for_pointer(n, side, lane)
                     : scalar && scalar->kind == TYPE_FLOAT
                         ? sem_float_text(s, scalar, model_eval(n->choices, lane.bits))
                         : words_for_integer(n, lane.bits);
  return varies ? arena_printf(n->arena, "%s or others, from undef", text) : text;
}

const char *words_for_value(WitnessPrinter *n, Side side, Value value) {
  enum { MOST_LANES = 256 };
  const Type *type = value.type;
  if (!type || !type->lane_count) return "";
  if (type->kind < TYPE_VECTOR) return words_for_lane(n, side, type, value.lanes[0]);
  const char *brackets = type->kind == TYPE_VECTOR ? "<>" : type->kind == TYPE_ARRAY ? "[]" : "{}", *text = "";
  for (uint32_t i = 0; i < type->lane_count && i < MOST_LANES; i++)
    text = arena_printf(n->arena, "%s%s%s", text, i ? ", " : "",
                        words_for_lane(n, side, type->lanes[i].type, value.lanes[i]));
  return arena_printf(n->arena, "%c%s%s%c", brackets[0], text, type->lane_count > MOST_LANES ? ", ..." : "",
                      brackets[1]);
}
