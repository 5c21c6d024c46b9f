#include "tests/oracle/oracle.h"

#include <stdio.h>
#include <stdlib.h>

#include "ir/llvm/import.h"
#include "ir/sem/float/calc.h"
#include "smt/model.h"
#include "support/util.h"
#include "tests/oracle/interpret.h"
#include "tests/oracle/native.h"

enum { MAX_WORDS = 8, MAX_PARAMS = 8 };

static size_t byte_place(const Oracle *o, size_t slot, size_t i) {
  return o->target == ORACLE_AARCH64_BE || o->target == ORACLE_ARM_BE ? slot - 1 - i : i;
}

static void write_lane(const Oracle *o, Smt *s, uint8_t **at, const Type *lane, Term value) {
  size_t slot = native_slot(lane);
  for (size_t i = 0; 8 * i < lane->bits; i++)
    (*at)[byte_place(o, slot, i)] = (uint8_t)(smt_const_words(s, value)[i / 8] >> i % 8 * 8);
  *at += slot;
}

static Term read_lane(const Oracle *o, Smt *s, const uint8_t **at, const Type *lane) {
  uint64_t words[MAX_WORDS] = {0};
  size_t slot = native_slot(lane);
  for (size_t i = 0; i < slot; i++)
    words[i / 8] |= (uint64_t)(*at)[byte_place(o, slot, i)] << i % 8 * 8;
  *at += slot;
  return smt_trunc(s, smt_const_from_words(s, (uint32_t)(8 * slot), words), lane->bits);
}

static Term draw_bits(Smt *s, Random *random, uint32_t width) {
  uint64_t words[MAX_WORDS];
  assert_true(width <= 64 * MAX_WORDS);
  for (uint32_t i = 0; 64 * i < width; i++)
    words[i] = random_next(random) & low_mask(width - 64 * i);
  return smt_const_from_words(s, width, words);
}

typedef enum { DRAW_END, DRAW_COUNT, DRAW_COUNT_IN_BYTE, DRAW_NEAR_POWER, DRAW_SHORT, DRAW_RANDOM, DRAW_KINDS } Draw;

static Term draw_lane(Smt *s, Random *random, uint32_t width, Draw kind) {
  Term bits = draw_bits(s, random, width), place = smt_const(s, width, random_below(random, width));
  Term nudge = smt_const_signed(s, width, (int64_t)random_below(random, 3) - 1);
  int64_t count = random_below(random, 4) ? random_below(random, width + 3) : width - 1 + random_below(random, 3);
  bool negative = !random_below(random, 3);
  switch (kind) {
  case DRAW_END: return smt_add(s, negative ? smt_zero(s, width) : smt_int_min(s, width), nudge);
  case DRAW_COUNT: return smt_const_signed(s, width, negative ? -count : count);
  case DRAW_COUNT_IN_BYTE:
    return smt_trunc(s, smt_concat(s, bits, smt_const_signed(s, 8, negative ? -count : count)), width);
  case DRAW_NEAR_POWER: return smt_add(s, smt_shl(s, smt_const_signed(s, width, negative ? -1 : 1), place), nudge);
  case DRAW_SHORT: return smt_ashr(s, bits, place);
  default: return bits;
  }
}

/* Zeros, denormals, infinities and NaNs, and numbers near the integers' range, often halfway between two of them. */
static Term draw_float(Smt *s, Random *random, const Type *lane) {
  uint32_t exponent = lane->real == REAL_HALF ? 5 : lane->real == REAL_DOUBLE ? 11 : lane->bits > 64 ? 15 : 8;
  uint32_t fraction = lane->bits - 1 - exponent, kind = random_below(random, 8);
  uint64_t field = kind < 2 ? -(uint64_t)kind : low_mask(exponent - 1) - 2 + random_below(random, kind < 6 ? 8 : 68);
  Term bits = draw_bits(s, random, fraction);
  bits = smt_shl(s, bits, smt_const(s, fraction, random_below(random, 3) ? fraction - random_below(random, 5) : 0));
  return smt_concat(s, draw_bits(s, random, 1), smt_concat(s, smt_const(s, exponent, field), bits));
}

/* The first inputs give every parameter 0, -1 or INT_MIN, in all the ways for two. Later ones mix the kinds of lane,
 * keep to one kind, or have a small number in the first lane alone, as x86's shift counts do. */
static void draw_operand(const Oracle *o, Smt *s, Random *random, uint8_t **at, const Type *type, int corner) {
  uint32_t manner = random_below(random, 2 * DRAW_KINDS + 2);
  for (uint32_t i = 0; i < type->lane_count; i++) {
    const Type *lane = type->lanes[i].type;
    Term value = o->draw ? o->draw(s, random, lane) : NO_TERM;
    if (value) {
      assert_int_equal(smt_width(s, value), lane->bits);
    } else if (corner >= 0) {
      value = corner == 2 ? smt_int_min(s, lane->bits) : smt_const_signed(s, lane->bits, -corner);
    } else if (lane->kind == TYPE_FLOAT && manner != DRAW_RANDOM) {
      value = draw_float(s, random, lane);
    } else if (manner >= 2 * DRAW_KINDS) {
      value = smt_const(s, lane->bits, i ? 0 : random_below(random, min_u32(lane->bits + 2, 18)));
    } else {
      value = draw_lane(s, random, lane->bits, manner < DRAW_KINDS ? manner : random_below(random, DRAW_KINDS));
    }
    write_lane(o, s, at, lane, value);
  }
}

static void draw_inputs(const Oracle *o, const Placed *placed, uint8_t *in) {
  const Function *function = placed->pair->functions[SIDE_SOURCE];
  Arena arena = {0};
  Smt *s = smt_new(&arena, false);
  Random random = {hash_text(placed->text->body)};
  uint8_t *at = in + placed->in;
  for (uint32_t n = 0; n < o->inputs; n++)
    for (uint32_t k = 0; k < function->param_count; k++)
      draw_operand(o, s, &random, &at, function->params[k].type, n >= 9 ? -1 : (int)(k % 2 ? n / 3 : n % 3));
  arena_free(&arena);
}

bool oracle_both_nan(Smt *s, const Type *lane, Term ours, Term real) {
  return lane->kind == TYPE_FLOAT && smt_is_true(s, float_is_nan(s, calc_format(lane), calc_decode(s, lane, ours))) &&
         smt_is_true(s, float_is_nan(s, calc_format(lane), calc_decode(s, lane, real)));
}

static bool allows(const Oracle *o, Smt *s, const Type *lane, Term ours, Term real) {
  if (smt_is_const(s, ours)) return ours == real || (o->alike && o->alike(s, lane, ours, real));
  TermVec open = smt_subterms(s, smt_arena(s), &ours, 1, VAR_ALL);
  Term candidates[] = {smt_bool(s, false), smt_bool(s, true), real};
  for (size_t i = 0; i < COUNT_OF(candidates); i++) {
    Model *model = model_new(s);
    VEC_EACH (term, &open) {
      if (smt_op(s, *term) == OP_VAR) model_set(model, *term, smt_resize(s, candidates[i], smt_width(s, *term), true));
    }
    if (allows(o, s, lane, model_eval(model, ours), real)) return true;
  }
  return false;
}

/* What is wrong with our run, or NULL. `compared` counts the lanes that had a value on both sides. */
static const char *difference(const Oracle *o, Smt *s, const OracleCase *c, Interpretation ours, const uint8_t *record,
                              uint32_t *compared) {
  if (ours.error) return ours.error;
  if (c->trusting && (record[0] || !smt_is_false(s, ours.ub))) return NULL;
  if (ours.ub != smt_bool(s, record[0])) return record[0] ? "we miss the UB" : "we find UB";
  if (record[0]) return NULL;
  const Type *type = ours.result.type;
  const uint8_t *at = record + 1 + type->lane_count;
  for (uint32_t i = 0; i < type->lane_count; i++) {
    Lane lane = ours.result.lanes[i];
    Term real = read_lane(o, s, &at, type->lanes[i].type);
    if (!c->trusting && lane.poison != smt_bool(s, record[1 + i]))
      return arena_printf(smt_arena(s), "lane %u: we %s poison", i, record[1 + i] ? "miss the" : "find");
    if (!smt_is_false(s, lane.poison)) continue;
    ++*compared;
    if (!allows(o, s, type->lanes[i].type, lane.bits, real))
      return arena_printf(smt_arena(s), "lane %u: we have %.200s for %s", i, smt_show(s, lane.bits), smt_show(s, real));
  }
  return NULL;
}

static void print_inputs(Smt *s, const Value *args, uint32_t count) {
  for (uint32_t k = 0; k < count; k++) {
    print_error("  input %u:", k);
    for (uint32_t i = 0; i < args[k].type->lane_count; i++)
      print_error(" %s", smt_const_text(s, args[k].lanes[i].bits, 16, false));
    print_error("\n");
  }
}

static void make_variables(Arena *arena, Smt *s, const Function *function, Value *variables) {
  for (uint32_t k = 0; k < function->param_count; k++) {
    const Type *type = function->params[k].type;
    variables[k] = (Value){type, ARENA_ARRAY(arena, Lane, type->lane_count)};
    for (uint32_t i = 0; i < type->lane_count; i++)
      variables[k].lanes[i] =
          (Lane){.bits = smt_var(s, (VarInfo){.name = "input", .width = type->lanes[i].type->bits, .kind = VAR_INPUT}),
                 .poison = smt_bool(s, false)};
  }
}

/* Proofs rest on the run on variables, and replays on runs on constants. The inputs take turns between the two. */
static bool agrees(const Oracle *o, const Placed *placed, const uint8_t *in, const uint8_t *out) {
  const Function *function = placed->pair->functions[SIDE_SOURCE];
  assert_true(function->param_count <= MAX_PARAMS);
  Arena arena = {0};
  Smt *s = smt_new(&arena, true);
  Value variables[MAX_PARAMS];
  make_variables(&arena, s, function, variables);
  Interpretation open = interpret(&arena, s, placed->pair, SIDE_SOURCE, variables);
  const uint8_t *at = in + placed->in;
  const char *wrong = NULL;
  uint32_t compared = 0;
  for (uint32_t n = 0; n < o->inputs && !wrong; n++) {
    Value args[MAX_PARAMS];
    Map values = {0};
    for (uint32_t k = 0; k < function->param_count; k++) {
      const Type *type = function->params[k].type;
      args[k] = (Value){type, ARENA_ARRAY(&arena, Lane, type->lane_count)};
      for (uint32_t i = 0; i < type->lane_count; i++) {
        args[k].lanes[i] = (Lane){.bits = read_lane(o, s, &at, type->lanes[i].type), .poison = smt_bool(s, false)};
        map_put(&arena, &values, variables[k].lanes[i].bits, args[k].lanes[i].bits);
      }
    }
    Interpretation ours = n % 2 ? interpretation_at(&arena, s, open, &values) : open;
    if (n % 2 == 0 || !smt_is_false(s, ours.doubtful)) ours = interpret(&arena, s, placed->pair, SIDE_SOURCE, args);
    wrong = difference(o, s, placed->text, ours, out + placed->out + n * placed->out_size, &compared);
    if (!wrong && !compared && n + 1 == o->inputs) wrong = "no input gave a value to compare";
    if (wrong) fprintf(stderr, "%s\n  input %u: %s\n", placed->text->body, n, wrong);
    if (wrong) print_inputs(s, args, function->param_count);
  }
  arena_free(&arena);
  return !wrong;
}

static IrModule *parse_cases(const Oracle *o) {
  char *text;
  size_t size;
  FILE *out = open_memstream(&text, &size);
  fprintf(out, "%s%s\n", native_header(o->target), o->declarations);
  for (uint32_t i = 0; i < o->cases.count; i++) {
    const OracleCase *c = &o->cases.items[i];
    fprintf(out, "define %s @case%u(%s) {\n%s\nret %s %%r\n}\n", c->result, i, c->params, c->body, c->result);
  }
  fclose(out);
  const char *error = NULL;
  IrModule *module = ir_module_parse(&o->box->arena, "cases", text, size, &error);
  free(text);
  if (!module) fail_msg("%s", error);
  return module;
}

void oracle_check(Oracle *o) {
  Arena *arena = &o->box->arena;
  if (!o->inputs) o->inputs = 48;
  if (!o->declarations) o->declarations = "";
  assert_true(o->cases.count > 0);
  IrModule *module = parse_cases(o);
  Placed *placed = ARENA_ARRAY(arena, Placed, o->cases.count);
  size_t in_size = 0, out_size = 0;
  for (uint32_t i = 0; i < o->cases.count; i++) {
    IrHandle handle = *ir_module_find(module, arena_printf(arena, "case%u", i));
    Unsupported why;
    const Pair *pair = ir_import_pair(arena, handle, handle, (ImportOptions){.vscale = ORACLE_VSCALE}, &why);
    if (!pair) fail_msg("%s\n  unsupported: %s", o->cases.items[i].body, why.construct);
    const Function *function = pair->functions[SIDE_SOURCE];
    placed[i] = (Placed){.text = &o->cases.items[i], .pair = pair, .in = in_size, .out = out_size};
    for (uint32_t k = 0; k < function->param_count; k++)
      placed[i].in_size += native_size(function->params[k].type);
    placed[i].out_size = 1 + function->result->lane_count + native_size(function->result);
    in_size += o->inputs * placed[i].in_size;
    out_size += o->inputs * placed[i].out_size;
  }

  uint8_t *in = arena_alloc(arena, in_size);
  for (uint32_t i = 0; i < o->cases.count; i++)
    draw_inputs(o, &placed[i], in);
  const uint8_t *out = native_run(o, placed, in, in_size, out_size);
  uint32_t wrong = 0;
  for (uint32_t i = 0; i < o->cases.count; i++)
    wrong += !agrees(o, &placed[i], in, out);
  ir_module_free(module);
  if (wrong) fail_msg("%u of %u cases disagree", wrong, o->cases.count);
}
