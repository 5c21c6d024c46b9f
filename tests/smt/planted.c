#include "tests/smt/planted.h"

#include "support/util.h"
#include "tests/harness/program.h"

enum { IDIOM_COUNT = 19, WIDEST_WORD = 300 };

static const Valued NONE = {NO_TERM, NO_TERM};

static uint32_t below(Planted *p, uint32_t limit) { return random_below(&p->random, limit); }
static uint32_t width_of(const Planted *p, Valued a) { return smt_width(p->smt, a.term); }
static Valued constant(Term value) { return (Valued){value, value}; }

/* ---- Operations ---- */

static Valued make(Planted *p, Op op, uint32_t width, uint32_t aux, Valued a, Valued b, Valued c) {
  Smt *s = p->smt;
  Valued result = {smt_make(s, op, width, aux, a.term, b.term, c.term),
                   model_eval(p->model, smt_make(s, op, width, aux, a.value, b.value, c.value))};
  uint64_t low, high, value;
  smt_bounds(s, result.term, &low, &high);
  if (!smt_get_u64(s, result.value, &value)) value = UINT64_MAX;
  if (model_eval(p->model, result.term) != result.value || value < low || value > high)
    fail_msg("seed %lu: %s gave %s", p->seed, smt_op_name(op), smt_show(s, result.term));
  return result;
}

static Valued binary(Planted *p, Op op, Valued a, Valued b) {
  return make(p, op, op >= OP_EQ ? 1 : width_of(p, a) + (op == OP_CONCAT ? width_of(p, b) : 0), 0, a, b, NONE);
}

static Valued complement(Planted *p, Valued a) { return binary(p, OP_NOT, a, NONE); }

static Valued choice(Planted *p, Valued condition, Valued a, Valued b) {
  return make(p, OP_ITE, width_of(p, a), 0, condition, a, b);
}

static Valued slice(Planted *p, Valued a, uint32_t low, uint32_t width) {
  return make(p, OP_EXTRACT, width, low, a, NONE, NONE);
}

static Valued resized(Planted *p, Valued a, uint32_t width, bool sign) {
  if (width <= width_of(p, a)) return slice(p, a, 0, width);
  if (sign) return make(p, OP_SEXT, width, 0, a, NONE, NONE);
  return binary(p, OP_CONCAT, constant(smt_zero(p->smt, width - width_of(p, a))), a);
}

static Valued loaded(Planted *p, Valued address, uint32_t bytes) {
  Valued word = NONE;
  for (uint32_t i = 0; i < bytes; i++) {
    Valued at = binary(p, OP_ADD, resized(p, address, p->width, false), constant(smt_const(p->smt, p->width, i)));
    Valued byte = make(p, OP_APPLY, 8, p->memory, at, NONE, NONE);
    word = i ? binary(p, OP_CONCAT, byte, word) : byte;
  }
  return word;
}

/* ---- Operands. No call has two arguments that draw, since C leaves their order open. ---- */

static Term near(Planted *p, Term value) {
  return smt_add(p->smt, value, smt_const_signed(p->smt, smt_width(p->smt, value), (int)below(p, 3) - 1));
}

static Valued any_word(Planted *p) {
  uint32_t count = p->words.count;
  return p->words.items[count - 1 - below(p, below(p, 2) ? count : min_u32(count, 3))];
}

static Term corner(Planted *p, uint32_t width) {
  Smt *s = p->smt;
  const Term extremes[] = {smt_zero(s, width), smt_ones(s, width), smt_int_min(s, width)};
  if (p->extreme && below(p, 4)) return extremes[below(p, COUNT_OF(extremes))];
  Term count = smt_const(s, width, below(p, 2) ? below(p, width) : width / 2), value = smt_zero(s, width);
  switch (below(p, p->words.count ? 9 : 7)) {
  case 0: value = smt_shl(s, smt_const(s, width, 1), count); break;
  case 1: value = smt_int_min(s, width); break;
  case 2: value = smt_const(s, width, below(p, width + 1)); break;
  case 3: value = smt_lshr(s, smt_const_signed(s, width, (int64_t)random_next(&p->random)), count); break;
  case 4: value = smt_udiv(s, smt_int_max(s, width), smt_const(s, width, 2 + below(p, 9))); break;
  case 5: value = smt_const(s, width, below(p, 12)); break;
  case 6: break;
  default: value = smt_resize(s, any_word(p).value, width, true);
  }
  if (!below(p, 4)) value = smt_neg(s, value);
  return below(p, 2) ? value : near(p, value);
}

static uint32_t any_width(Planted *p) {
  const uint32_t others[] = {2 * p->width, p->width + 1, (p->width + 1) / 2, 1 + below(p, p->width)};
  return below(p, 3) ? p->width : others[below(p, COUNT_OF(others))];
}

static Valued word_of_width(Planted *p, uint32_t width) {
  Valued word = any_word(p);
  for (int tries = 0; tries < 3 && width_of(p, word) != width; tries++)
    word = any_word(p);
  return resized(p, word, width, below(p, 2));
}

static Valued operand(Planted *p, uint32_t width) {
  return below(p, 3) ? word_of_width(p, width) : constant(corner(p, width));
}

/* ---- Conditions ---- */

static Valued comparison(Planted *p) {
  static const Op ops[] = {OP_EQ, OP_EQ, OP_ULT, OP_ULT, OP_ULT, OP_SLT, OP_SLT, OP_SLT, OP_UMULO, OP_SMULO};
  Op op = ops[below(p, COUNT_OF(ops))], ring = OP_ADD + below(p, 3);
  bool flip = below(p, 2);
  Valued a = any_word(p), b = operand(p, width_of(p, a));
  uint32_t width = width_of(p, a), wide = ring == OP_MUL ? 2 * width : width + 1;
  switch (below(p, 8)) {
  case 0: return slice(p, a, flip ? width - 1 : below(p, width), 1);
  case 1:
  case 2: b = constant(near(p, a.value)); break;
  case 3: b = binary(p, OP_ADD, b, constant(near(p, smt_sub(p->smt, a.value, b.value)))); break;
  case 4: {
    Valued exact = binary(p, ring, resized(p, a, wide, flip), resized(p, b, wide, flip));
    return binary(p, OP_EQ, exact, resized(p, binary(p, ring, a, b), wide, flip));
  }
  default: break;
  }
  return flip ? binary(p, op, a, b) : binary(p, op, b, a);
}

static Valued condition(Planted *p) {
  Valued earlier = p->conditions.count ? p->conditions.items[below(p, p->conditions.count)] : NONE;
  if (earlier.term && !below(p, 3)) return earlier;
  Valued fresh = comparison(p);
  if (!below(p, 4)) fresh = complement(p, fresh);
  if (earlier.term && !below(p, 5)) fresh = binary(p, OP_AND + below(p, 3), fresh, earlier);
  VEC_PUSH(smt_arena(p->smt), &p->conditions, fresh);
  return fresh;
}

static Term as_fact(Planted *p, Valued a) { return smt_is_true(p->smt, a.value) ? a.term : complement(p, a).term; }

Term planted_fact(Planted *p) { return as_fact(p, condition(p)); }

static Term range_around(Planted *p, Valued a, bool tight) {
  Smt *s = p->smt;
  Term margins[2];
  for (int i = 0; i < 2; i++)
    margins[i] = tight || below(p, 2) ? smt_const(s, width_of(p, a), below(p, 2)) : corner(p, width_of(p, a));
  Valued distance = binary(p, OP_SUB, a, constant(smt_sub(s, a.value, margins[0])));
  return as_fact(p, binary(p, OP_ULT, constant(smt_add(s, margins[0], margins[1])), distance));
}

TermVec planted_facts(Planted *p) {
  TermVec facts = {0};
  for (uint32_t left = 1 + below(p, 7); left; left--) {
    Term fact = planted_fact(p);
    VEC_PUSH(smt_arena(p->smt), &facts, fact);
  }
  bool tight = below(p, 2);
  VEC_EACH (var, &p->vars) {
    Valued bounded = *var;
    if (var > p->vars.items && !below(p, 4)) /* a range of its own would be used to rewrite it away */
      bounded = binary(p, OP_SUB, *var, resized(p, var[-1], width_of(p, *var), false));
    Term range = range_around(p, bounded, tight);
    if (tight || below(p, 3)) VEC_PUSH(smt_arena(p->smt), &facts, range);
  }
  return facts;
}

/* ---- Words ---- */

static Valued keep(Planted *p, Valued a) {
  if (!smt_is_const(p->smt, a.term) && width_of(p, a) <= WIDEST_WORD) VEC_PUSH(smt_arena(p->smt), &p->words, a);
  return a;
}

static Valued shifted_back(Planted *p, Op op, Valued a, Valued count) {
  Valued back = binary(p, op, keep(p, binary(p, OP_SHL, a, count)), count), exact = binary(p, OP_EQ, back, a);
  VEC_PUSH(smt_arena(p->smt), &p->conditions, exact);
  return back;
}

/* Plain operations, and the shapes that rules and lemmas look for, which chance alone would seldom make. */
static Valued idiom(Planted *p, uint32_t which) {
  uint32_t width = any_width(p), bit = below(p, width);
  Valued a = below(p, 8) ? word_of_width(p, width) : constant(corner(p, width));
  Valued b = operand(p, width), c = operand(p, width), zero = constant(smt_zero(p->smt, width));
  Op division = OP_UDIV + below(p, 4);
  bool flip = below(p, 2);
  switch (which) {
  case 0: return binary(p, OP_ADD + flip, a, b);
  case 1: return binary(p, OP_MUL, a, b);
  case 2: return binary(p, division, a, b);
  case 3: return binary(p, OP_SHL + below(p, 3), a, flip ? b : constant(smt_const(p->smt, width, bit)));
  case 4: return binary(p, OP_AND + below(p, 3), a, b);
  case 5: return flip ? complement(p, a) : binary(p, OP_SUB, zero, a);
  case 6: return choice(p, condition(p), a, b);
  case 7: return choice(p, condition(p), b, c);
  case 8: return slice(p, a, bit, flip ? width - bit : 1 + below(p, width - bit));
  case 9: return bit ? binary(p, OP_CONCAT, slice(p, a, flip ? bit : 0, width - bit), slice(p, b, 0, bit)) : a;
  case 10: return resized(p, slice(p, a, 0, bit + 1), width, flip);
  case 11: return resized(p, condition(p), width, flip);
  case 12: return binary(p, division, keep(p, binary(p, OP_MUL, a, b)), flip ? b : binary(p, OP_MUL, b, c));
  case 13: return binary(p, OP_MUL, keep(p, binary(p, flip ? OP_SDIV : OP_UDIV, a, b)), b);
  case 14: return binary(p, flip ? division : OP_UDIV + below(p, 4), keep(p, binary(p, division, a, b)), c);
  case 15: return shifted_back(p, OP_LSHR + flip, a, b);
  case 16: return choice(p, binary(p, OP_ULT + flip, a, b), a, below(p, 3) ? b : binary(p, OP_SUB, zero, a));
  case 17: {
    Valued wide = resized(p, a, width + 1 + bit, flip);
    return binary(p, OP_ADD + below(p, OP_ASHR - OP_ADD + 1), wide, resized(p, b, width + 1 + bit, flip));
  }
  default: return loaded(p, a, 1 + below(p, 4));
  }
}

Planted planted_new(Smt *s, uint64_t seed, uint32_t words) {
  static const uint32_t widths[] = {1, 2, 3, 4, 5, 7, 8, 16, 31, 32, 33, 63, 64, 64, 65, 127, 128, 129};
  Planted p = {.smt = s, .model = model_seeded(s, seed), .seed = seed, .random = {seed}};
  p.width = widths[below(&p, COUNT_OF(widths))];
  p.idioms = (uint32_t)random_next(&p.random);
  if (below(&p, 2)) p.idioms &= (uint32_t)random_next(&p.random);
  p.extreme = !below(&p, 3);
  p.memory = smt_function(s, (VarInfo){.name = "memory", .width = 8, .kind = VAR_FUNCTION});
  for (uint32_t left = 1 + below(&p, 4); left; left--) {
    uint32_t width = any_width(&p);
    Valued var = {smt_var(s, (VarInfo){.name = "v", .width = width, .kind = VAR_INPUT}), corner(&p, width)};
    model_set(p.model, var.term, var.value);
    VEC_PUSH(smt_arena(s), &p.vars, var);
    keep(&p, var);
  }
  for (uint32_t left = 1 + below(&p, words); left && p.idioms % (1u << IDIOM_COUNT);) {
    uint32_t which = below(&p, IDIOM_COUNT);
    if (!(p.idioms >> which & 1)) continue;
    keep(&p, idiom(&p, which));
    left--;
  }
  return p;
}
