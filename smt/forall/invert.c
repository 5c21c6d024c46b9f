#include "smt/forall/invert.h"

#include "smt/float/operation.h"

enum { MAX_STEPS = 2000 };

typedef struct {
  Term term, wanted;
} WantedValue;

typedef struct {
  Inverter *w;
  bool insist;
  VEC(WantedValue) stack;
} InversionWalk;

static bool movable(const Inverter *w, Term t) { return map_get(&w->movable, t); }
static bool flip(Inverter *w) { return random_below(&w->random, 2); }

/* Whether an argument that cannot move settles the result. */
static bool absorbs(Inverter *w, Op op, Term arg) {
  Smt *s = w->smt;
  if ((op != OP_AND && op != OP_OR && op != OP_MUL) || movable(w, arg)) return false;
  return model_eval(w->model, arg) == (op == OP_OR ? smt_ones : smt_zero)(s, smt_width(s, arg));
}

static bool can_move(Inverter *w, Term t) {
  Smt *s = w->smt;
  Op op = smt_op(s, t);
  if (op == OP_VAR) return map_get(&w->positions, t);
  if (op == OP_ITE && !movable(w, smt_arg(s, t, 0)))
    return movable(w, smt_arg(s, t, model_holds(w->model, smt_arg(s, t, 0)) ? 1 : 2));
  bool any = false;
  for (uint32_t i = 0; i < smt_arity(s, t); i++) {
    if (absorbs(w, op, smt_arg(s, t, i))) return false;
    any |= movable(w, smt_arg(s, t, i));
  }
  return any;
}

static void file_under(Inverter *w, Map *map, uint64_t key, Term t) {
  TermVec *terms = map_get_pointer(map, key);
  if (!terms) map_put_pointer(w->arena, map, key, terms = ARENA_NEW(w->arena, TermVec));
  VEC_PUSH(w->arena, terms, t);
}

void invert_prepare(Inverter *w, Term goal) {
  Smt *s = w->smt;
  for (uint32_t i = 0; i < w->instance->vars.count; i++)
    map_put(w->arena, &w->positions, w->instance->vars.items[i], i + 1);
  TermVec terms = smt_subterms(s, w->arena, &goal, 1, 0);
  VEC_EACH (t, &terms) {
    if (smt_kinds(s, *t) & w->instance->kinds) {
      if (can_move(w, *t)) map_put(w->arena, &w->movable, *t, 1);
      continue;
    }
    file_under(w, &w->by_width, smt_width(s, *t), *t);
    if (smt_op(s, *t) == OP_VAR && !(smt_kinds(s, *t) & VAR_INPUT))
      file_under(w, &w->by_family, variable_family(s, *t), *t);
  }
}

static Term corner(Smt *s, uint32_t width, uint64_t dice) {
  switch (dice % 5) {
  case 0: return smt_zero(s, width);
  case 1: return smt_ones(s, width);
  case 2: return smt_int_min(s, width);
  case 3: return smt_int_max(s, width);
  default: return smt_const(s, width, 1);
  }
}

/* Mostly one of `terms`, if there are any. */
static Term draw(Smt *s, const TermVec *terms, uint32_t width, uint64_t dice) {
  return terms && dice % 4 ? terms->items[(dice >> 8) % terms->count] : corner(s, width, dice >> 8);
}

/* Nothing is known of a set's elements but those that the target has drawn, and the first two. */
Term invert_relative(Inverter *w, Term var, uint64_t dice) {
  const TermVec *relatives = map_get_pointer(&w->by_family, variable_family(w->smt, var));
  uint32_t width = smt_width(w->smt, var);
  if (variable_is_draw(w->smt, var) && !(relatives && dice % 4)) return smt_const(w->smt, width, dice >> 8 & 1);
  return draw(w->smt, relatives, width, dice);
}

static Term current(Inverter *w, Term t) { return instance_apply(w->smt, w->arena, w->instance, t); }

static void want(InversionWalk *k, Term t, Term wanted) {
  if (movable(k->w, t)) VEC_PUSH(k->w->arena, &k->stack, (WantedValue){t, wanted});
}

static void want_anything(InversionWalk *k, Term t) {
  Inverter *w = k->w;
  uint32_t width = smt_width(w->smt, t);
  want(k, t, draw(w->smt, flip(w) ? map_get_pointer(&w->by_width, width) : NULL, width, random_next(&w->random)));
}

/* An x with x * factor == product, if there is one and the factor is a constant. */
static Term quotient(Inverter *w, Term product, Term factor) {
  Smt *s = w->smt;
  uint32_t width = smt_width(s, factor);
  uint64_t value;
  if (!smt_get_u64(s, factor, &value) || !value) return (flip(w) ? smt_udiv : smt_sdiv)(s, product, factor);
  uint32_t zeros = (uint32_t)__builtin_ctzll(value);
  Term odd = smt_const(s, width, value >> zeros), inverse = odd;
  for (uint32_t right_bits = 3; right_bits < width; right_bits *= 2) /* Newton's iteration */
    inverse = smt_mul(s, inverse, smt_sub(s, smt_const(s, width, 2), smt_mul(s, odd, inverse)));
  return smt_mul(s, (flip(w) ? smt_lshr : smt_ashr)(s, product, smt_const(s, width, zeros)), inverse);
}

/* The right operand that leaves the left one as it is, or as far as can be. */
static Term neutral(Smt *s, Op op, uint32_t width) {
  switch (op) {
  case OP_MUL:
  case OP_UDIV:
  case OP_SDIV: return smt_const(s, width, 1);
  case OP_UREM: return smt_ones(s, width);
  case OP_SREM: return smt_int_min(s, width);
  default: return smt_zero(s, width);
  }
}

/* What operand `side` should be, given the other. NO_TERM where no formula is known. */
static Term invert(Inverter *w, Op op, uint32_t side, Term other, Term wanted) {
  Smt *s = w->smt;
  uint32_t width = smt_width(s, other);
  Term one = smt_const(s, width, 1);
  switch (op) {
  case OP_XOR: return smt_xor(s, wanted, other);
  case OP_ADD: return smt_sub(s, wanted, other);
  case OP_SUB: return side ? smt_sub(s, other, wanted) : smt_add(s, wanted, other);
  case OP_MUL: return quotient(w, wanted, other);
  case OP_EQ: return smt_ite(s, wanted, other, flip(w) ? smt_not(s, other) : smt_add(s, other, one));
  case OP_ULT:
  case OP_SLT: {
    if (flip(w)) return smt_ite(s, wanted, (side ? smt_add : smt_sub)(s, other, one), other);
    Term least = op == OP_ULT ? smt_zero(s, width) : smt_int_min(s, width), most = smt_not(s, least);
    return side ? smt_ite(s, wanted, most, least) : smt_ite(s, wanted, least, most);
  }
  case OP_UMULO: return smt_ite(s, wanted, smt_ones(s, width), smt_zero(s, width));
  case OP_SMULO: return smt_ite(s, wanted, smt_int_min(s, width), smt_zero(s, width));
  case OP_UDIV:
  case OP_SDIV: return side ? NO_TERM : smt_mul(s, wanted, other);
  case OP_UREM:
  case OP_SREM: return side ? NO_TERM : wanted;
  case OP_SHL: return side ? NO_TERM : (flip(w) ? smt_lshr : smt_ashr)(s, wanted, other);
  case OP_LSHR:
  case OP_ASHR: return side ? NO_TERM : smt_shl(s, wanted, other);
  default: return NO_TERM;
  }
}

static void want_binary(InversionWalk *k, Term t, Term wanted) {
  Inverter *w = k->w;
  Smt *s = w->smt;
  Op op = smt_op(s, t);
  Term args[2] = {smt_arg(s, t, 0), smt_arg(s, t, 1)};
  bool both = movable(w, args[0]) && movable(w, args[1]);
  if (both && op < OP_CONCAT && flip(w)) {
    want(k, args[0], wanted);
    want(k, args[1], neutral(s, op, smt_width(s, t)));
    return;
  }
  uint32_t side = both ? flip(w) : movable(w, args[1]);
  Term other = current(w, args[1 - side]);
  if (both && op > OP_CONCAT && flip(w)) { /* a comparison may need both sides moved */
    other = corner(s, smt_width(s, other), random_next(&w->random));
    want(k, args[1 - side], other);
  }
  Term value = invert(w, op, side, other, wanted);
  if (value)
    want(k, args[side], value);
  else
    want_anything(k, args[side]);
}

static void want_junction(InversionWalk *k, Term t, Term wanted) {
  Inverter *w = k->w;
  Smt *s = w->smt;
  Term a = smt_arg(s, t, 0), b = smt_arg(s, t, 1);
  if (wanted != smt_bool(s, smt_op(s, t) == OP_OR)) {
    want(k, a, wanted);
    want(k, b, wanted);
  } else if (model_eval(w->model, t) == wanted) {
    want(k, model_eval(w->model, a) == wanted ? a : b, wanted);
  } else {
    want(k, movable(w, a) && (!movable(w, b) || flip(w)) ? a : b, wanted);
  }
}

static void want_ite(InversionWalk *k, Term t, Term wanted) {
  Inverter *w = k->w;
  Smt *s = w->smt;
  Term condition = smt_arg(s, t, 0);
  bool first = model_holds(w->model, condition);
  if (movable(w, condition)) {
    first = flip(w);
    Term arm = smt_arg(s, t, first ? 1 : 2), taken = smt_bool(s, true);
    if (!movable(w, arm) && flip(w)) taken = smt_eq(s, wanted, current(w, arm));
    want(k, condition, first ? taken : smt_not(s, taken));
  }
  want(k, smt_arg(s, t, first ? 1 : 2), wanted);
}

static Term replace_bits(Smt *s, Term whole, uint32_t low, Term bits) {
  uint32_t end = low + smt_width(s, bits), width = smt_width(s, whole);
  if (low) bits = smt_concat(s, bits, smt_trunc(s, whole, low));
  return end < width ? smt_concat(s, smt_extract(s, whole, end, width - end), bits) : bits;
}

static void want_opaque(InversionWalk *k, Term t, Term wanted) {
  Smt *s = k->w->smt;
  for (uint32_t i = 0; i < smt_arity(s, t); i++) {
    Term arg = smt_arg(s, t, i);
    if (smt_width(s, arg) == smt_width(s, t) && flip(k->w))
      want(k, arg, wanted);
    else
      want_anything(k, arg);
  }
}

/* A choice of a NaN or of a zero's sign copies what is wanted. */
static void want_float(InversionWalk *k, Term t, Term wanted) {
  Smt *s = k->w->smt;
  if (!float_is_cheap(smt_aux(s, t))) {
    want_opaque(k, t, wanted);
    return;
  }
  if (smt_arg(s, t, 2) && flip(k->w)) want(k, smt_arg(s, t, 2), smt_bool(s, true));
  want(k, smt_arg(s, t, 0), wanted);
  want(k, smt_arg(s, t, 1), smt_arg(s, t, 2) ? wanted : smt_sign(s, wanted));
}

static void grant(InversionWalk *k, Term t, Term wanted) {
  Inverter *w = k->w;
  Smt *s = w->smt;
  Term a = smt_arg(s, t, 0), b = smt_arg(s, t, 1);
  switch (smt_op(s, t)) {
  case OP_VAR:
    if (variable_is_draw(s, t) && !variable_is_draw(s, wanted)) wanted = invert_relative(w, t, random_next(&w->random));
    w->instance->values[map_get(&w->positions, t) - 1] = wanted;
    w->instance->rebuilt = (Map){0};
    break;
  case OP_NOT: want(k, a, smt_not(s, wanted)); break;
  case OP_AND:
  case OP_OR: want_junction(k, t, wanted); break;
  case OP_ITE: want_ite(k, t, wanted); break;
  case OP_SEXT: want(k, a, smt_trunc(s, wanted, smt_width(s, a))); break;
  case OP_EXTRACT: want(k, a, replace_bits(s, current(w, a), smt_aux(s, t), wanted)); break;
  case OP_CONCAT:
    want(k, a, smt_extract(s, wanted, smt_width(s, b), smt_width(s, a)));
    want(k, b, smt_trunc(s, wanted, smt_width(s, b)));
    break;
  case OP_APPLY: want_opaque(k, t, wanted); break;
  case OP_FLOAT: want_float(k, t, wanted); break;
  default: want_binary(k, t, wanted);
  }
}

/* A condition that is as wanted is left alone. A word is not: it may be right in this model only. */
static bool is_settled(InversionWalk *k, WantedValue wanted_value) {
  Smt *s = k->w->smt;
  if (smt_width(s, wanted_value.term) > 1 || !smt_is_const(s, wanted_value.wanted)) return false;
  if (model_eval(k->w->model, wanted_value.term) != wanted_value.wanted) return false;
  Op op = smt_op(s, wanted_value.term);
  return !k->insist || !(op == OP_NOT || op == OP_AND || op == OP_OR || op == OP_ITE || flip(k->w));
}

void invert_true(Inverter *w, Term goal, bool insist) {
  InversionWalk k = {.w = w, .insist = insist};
  want(&k, goal, smt_bool(w->smt, true));
  for (uint32_t step = 0; k.stack.count && step < MAX_STEPS; step++) {
    WantedValue wanted_value = VEC_POP(&k.stack);
    if (!is_settled(&k, wanted_value)) grant(&k, wanted_value.term, wanted_value.wanted);
  }
}
