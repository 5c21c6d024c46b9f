#include "smt/algebra/integers/encode.h"

#include "smt/rewrite/interval.h"
#include "smt/rewrite/rules.h"
#include "smt/term/big.h"

/* Terms below MOST_DEPTH get a variable, and are defined when the recursion has returned. */
enum { MOST_DEPTH = 200, MOST_WIDTH = 520, LONGEST_FORM = 24, LONGEST_FACTOR = 6 };

static BigInt wide_number(IntSolver *p, Wide value, bool negative) {
  Wide size = negative ? -value : value;
  mpz_t view;
  return number_copy(p, mpz_roinit_n(view, (mp_limb_t[]){(uint64_t)size, (uint64_t)(size >> 64)}, negative ? -2 : 2));
}

static BigInt least(IntSolver *p, uint32_t width, bool sign) {
  return sign ? number_neg(p, number_power(p, width - 1)) : p->zero;
}

static BigInt greatest(IntSolver *p, uint32_t width, bool sign) {
  return number_apply(p, mpz_sub, number_power(p, width - sign), p->one);
}

/* A variable that knows of t only its range. */
static Form fresh(IntEncoder *e, Term t, bool sign) {
  IntSolver *p = e->p;
  uint32_t width = width_of(e->s, t);
  if (!has_known_bits(e->s, t)) return variable_new(p, least(p, width, sign), greatest(p, width, sign));
  KnownBits f = known_bits_of(e->s, t);
  BigInt low = sign ? wide_number(p, (Wide)f.smin, f.smin < 0) : wide_number(p, f.umin, false);
  return variable_new(p, low, sign ? wide_number(p, (Wide)f.smax, f.smax < 0) : wide_number(p, f.umax, false));
}

/* A variable that equals f. */
static Form named(IntEncoder *e, Form f) {
  Form name = map_get_pointer(&e->names, f->id);
  if (name) return name;
  BigInt low, high;
  form_range(e->p, f, &low, &high);
  map_put_pointer(&e->p->arena, &e->names, f->id, name = variable_new(e->p, low, high));
  DEFINE(e->p, name, lit_equal(e->p, name, f));
  return name;
}

/* A word that was put together from bytes is one factor, or a product would have a variable for each pair of them. */
static Form factor(IntEncoder *e, Term t, bool sign) {
  Form f = encode_value(e, t, sign);
  e->has_long_factors |= f->count > 1;
  bool bytes = false;
  for (Term rest = t; op_of(e->s, rest) == OP_CONCAT; rest = arg_of(e->s, rest, 1))
    bytes |= op_of(e->s, arg_of(e->s, rest, 0)) == OP_APPLY || op_of(e->s, arg_of(e->s, rest, 1)) == OP_APPLY;
  return (bytes && f->count > 1) || f->count > (e->plain_factors ? 1 : LONGEST_FACTOR) ? named(e, f) : f;
}

static Form known_form(const IntEncoder *e, Term t, bool sign) { return map_get_pointer(&e->forms[sign], t); }

/* Either reading is right. The one that the formula already speaks of needs no further variables. */
static bool reads_signed(const IntEncoder *e, Term t) {
  for (int steps = 0; steps < 8; steps++) {
    Op op = op_of(e->s, t);
    if (op != OP_CONST && !known_form(e, t, true) != !known_form(e, t, false)) return known_form(e, t, true);
    if (op == OP_SEXT || op == OP_SDIV || op == OP_SREM || op == OP_ASHR) return true;
    if (op == OP_UDIV || op == OP_UREM || op == OP_LSHR) return false;
    if (op <= OP_APPLY || op == OP_FLOAT) break;
    uint32_t next = op == OP_ITE;
    t = arg_of(e->s, t, next + (is_const(e->s, arg_of(e->s, t, next)) ? 1 : 0));
  }
  return e->signs;
}

static Form choice(IntEncoder *e, Term t, bool sign, IntLit condition, Form then, Form otherwise) {
  IntSolver *p = e->p;
  if (lit_holds(p, condition) || then == otherwise) return then;
  if (lit_holds(p, condition ^ 1)) return otherwise;
  Form value = fresh(e, t, sign);
  for (IntLit side = 0; side < 2; side++) {
    DEFINE(p, value, condition ^ side ^ 1, lit_at_least(p, value, side ? otherwise : then));
    DEFINE(p, value, condition ^ side ^ 1, lit_at_least(p, side ? otherwise : then, value));
  }
  return value;
}

static Form bit_of(IntEncoder *e, IntLit l) {
  IntSolver *p = e->p;
  if (lit_holds(p, l) || lit_holds(p, l ^ 1)) return form_constant(p, lit_holds(p, l) ? p->one : p->zero);
  if (l & 1) return form_sub(p, form_constant(p, p->one), bit_of(e, l ^ 1));
  Form bit = map_get_pointer(&e->bits, l);
  if (bit) return bit;
  map_put_pointer(&p->arena, &e->bits, l, bit = variable_new(p, p->zero, p->one));
  IntLit set = lit_at_least(p, bit, form_constant(p, p->one));
  DEFINE(p, bit, l ^ 1, set);
  DEFINE(p, bit, l, set ^ 1);
  return bit;
}

static Form selection(IntEncoder *e, Term t, bool sign) {
  IntSolver *p = e->p;
  IntLit condition = encode_truth(e, arg_of(e->s, t, 0));
  if (lit_holds(p, condition) || lit_holds(p, condition ^ 1))
    return encode_value(e, arg_of(e->s, t, lit_holds(p, condition) ? 1 : 2), sign);
  Form then = encode_value(e, arg_of(e->s, t, 1), sign), otherwise = encode_value(e, arg_of(e->s, t, 2), sign);
  Form step = form_sub(p, then, otherwise);
  if (!step->count) return form_combine(p, otherwise, step->constant, bit_of(e, condition));
  return choice(e, t, sign, condition, then, otherwise);
}

/* 2^count, or 2^width for a larger count, which shifts everything out as well. */
static Form power_of_two(IntEncoder *e, Term count_term, uint32_t width) {
  IntSolver *p = e->p;
  Form count = encode_value(e, count_term, false), limit = form_constant(p, number_of(p, width));
  IntLit too_far = lit_at_least(p, count, limit);
  bool near = lit_holds(p, too_far ^ 1);
  uint64_t key = (uint64_t)count->id << 32 | (near ? 0 : width);
  Form power = map_get_pointer(&e->powers, key), one = form_constant(p, p->one);
  if (power) return power;
  map_put_pointer(&p->arena, &e->powers, key, power = variable_new(p, p->one, number_power(p, width - near)));
  IntLit shifts = lit_at_least(p, count, one), last = lit_at_least(p, count, form_sub(p, limit, one));
  Form top = form_constant(p, number_power(p, width - 1));
  DEFINE(p, power, shifts, lit_at_least(p, one, power));
  DEFINE(p, power, shifts ^ 1, lit_at_least(p, one, power) ^ 1);
  DEFINE(p, power, last, lit_at_least(p, top, form_add(p, power, power)));
  DEFINE(p, power, last ^ 1, lit_at_least(p, power, top));
  DEFINE(p, power, too_far, lit_at_least(p, top, power));
  DEFINE(p, power, too_far ^ 1, lit_at_least(p, power, form_add(p, top, top)));
  return power;
}

/* a | b = a + b - (a & b) and a ^ b = a + b - 2 (a & b), where a & b is known only by its bounds. */
static Form bitwise(IntEncoder *e, Term t) {
  IntSolver *p = e->p;
  Form a = encode_value(e, arg_of(e->s, t, 0), false), b = encode_value(e, arg_of(e->s, t, 1), false);
  Form both = map_get_pointer(&e->conjunctions, pair_key(a, b)), sum = form_add(p, a, b);
  if (!both) {
    BigInt mask = greatest(p, width_of(e->s, t), false);
    map_put_pointer(&p->arena, &e->conjunctions, pair_key(a, b), both = variable_new(p, p->zero, mask));
    DEFINE(p, both, lit_at_least(p, a, both));
    DEFINE(p, both, lit_at_least(p, b, both));
    DEFINE(p, both, lit_at_least(p, both, form_less(p, sum, mask)));
  }
  Op op = op_of(e->s, t);
  return op == OP_AND ? both : form_combine(p, sum, number_of(p, op == OP_OR ? -1 : -2), both);
}

static bool is_assumed(IntEncoder *e, Term t) { return t == TERM_TRUE || map_get(&e->assumed, t); }

static Form division(IntEncoder *e, Term t, bool sign) {
  IntSolver *p = e->p;
  Smt *s = e->s;
  Term x = arg_of(s, t, 0), y = arg_of(s, t, 1);
  Form a = factor(e, x, sign), b = factor(e, y, sign), zero = form_constant(p, p->zero);
  IntLit by_zero = is_assumed(e, smt_is_nonzero(s, y)) ? INT_LIT_FALSE : lit_equal(p, b, zero);
  if (by_zero == INT_LIT_FALSE) REQUIRE(p, lit_equal(p, b, zero) ^ 1);
  Form quotient = encode_quotient(e, (Division){a, b, sign});
  if (op_of(s, t) == OP_UREM || op_of(s, t) == OP_SREM) return form_sub(p, a, form_mul(p, quotient, b));

  uint32_t width = width_of(s, t);
  Term minimum = smt_is_int_min(s, x);
  if (sign && !is_assumed(e, smt_not(s, smt_and(s, minimum, smt_is_all_ones(s, y)))))
    quotient = encode_wrapped(e, quotient, width, true);
  if (lit_holds(p, by_zero ^ 1)) return quotient;
  Form fallback = form_constant(p, sign ? p->minus_one : greatest(p, width, false));
  if (sign) fallback = form_combine(p, fallback, number_of(p, 2), bit_of(e, lit_at_least(p, a, zero) ^ 1));
  return choice(e, t, sign, by_zero, fallback, quotient);
}

static Form ring(IntEncoder *e, Op op, Term x, Term y, bool sign) {
  bool linear = op == OP_ADD || op == OP_SUB || is_const(e->s, y);
  Form a = (linear ? encode_value : factor)(e, x, sign);
  if (op == OP_SHL) return form_mul(e->p, a, power_of_two(e, y, width_of(e->s, x)));
  Form b = (linear ? encode_value : factor)(e, y, sign);
  return (op == OP_ADD ? form_add : op == OP_SUB ? form_sub : form_mul)(e->p, a, b);
}

/* x c, where c is the inverse of a small number d, is the number r with r d = x. That wraps far less often. */
static Form by_inverse(IntEncoder *e, Term t, bool sign) {
  uint32_t width = width_of(e->s, t);
  Wide factor;
  if (op_of(e->s, t) != OP_MUL || !get_wide(e->s, arg_of(e->s, t, 1), &factor) || !(factor & 1)) return NULL;
  SignedWide inverse = wide_signed(odd_inverse(factor), width), direct = wide_signed(factor, width);
  if (2 * wide_length((Wide)(inverse < 0 ? ~inverse : inverse)) > wide_length((Wide)(direct < 0 ? ~direct : direct)))
    return NULL;
  Form x = encode_value(e, arg_of(e->s, t, 0), sign), result = fresh(e, t, sign);
  Form back = form_scale(e->p, wide_number(e->p, (Wide)inverse, inverse < 0), result);
  DEFINE(e->p, result, lit_equal(e->p, x, encode_wrapped(e, back, width, sign)));
  return result;
}

static Form slice(IntEncoder *e, Term t, bool sign) {
  Term whole = arg_of(e->s, t, 0);
  uint32_t low = aux_of(e->s, t), width = width_of(e->s, t);
  bool top = low + width == width_of(e->s, whole);
  Form f = encode_value(e, whole, top ? sign : reads_signed(e, whole));
  f = encode_quotient(e, (Division){f, form_constant(e->p, number_power(e->p, low)), false});
  return top ? f : encode_wrapped(e, f, width, sign);
}

/* It starts at its plain value, which tends to satisfy the facts that have not been looked at. */
static Form unknown(IntEncoder *e, Term t, bool sign) {
  Form f = fresh(e, t, sign);
  uint64_t typical = op_of(e->s, t) == OP_FLOAT || !f->count ? 0 : smt_var_info(e->s, t)->typical;
  if (typical && wide_length(typical) < width_of(e->s, t))
    VEC_LAST(&e->p->vars).value = wide_number(e->p, typical, false);
  return f;
}

static Form define(IntEncoder *e, Term t, bool sign) {
  IntSolver *p = e->p;
  Smt *s = e->s;
  Term a = arg_of(s, t, 0), b = arg_of(s, t, 1);
  uint32_t width = width_of(s, t);
  Op op = op_of(s, t);
  if (op == OP_CONST) return big_from_term(s, p->scratch[1], t, sign), form_constant(p, number_copy(p, p->scratch[1]));
  if (width == 1 && sign) return form_scale(p, p->minus_one, encode_value(e, t, false));
  if (width == 1 && (op != OP_EXTRACT || aux_of(s, t) + 1 == width_of(s, a))) return bit_of(e, encode_truth(e, t));

  bool natural = op == OP_SEXT || op == OP_SDIV || op == OP_SREM || op == OP_ASHR;
  switch (op) {
  case OP_NOT:
    return form_sub(p, form_constant(p, sign ? p->minus_one : greatest(p, width, false)), encode_value(e, a, sign));
  case OP_ADD:
  case OP_SUB:
  case OP_MUL:
  case OP_SHL: {
    if (op != OP_SHL && known_bits_wraps(s, op, a, b, sign) == WRAPS_NEVER) return ring(e, op, a, b, sign);
    if (op == OP_MUL && is_assumed(e, smt_not(s, smt_mul_overflows(s, a, b, sign)))) return ring(e, op, a, b, sign);
    if (op == OP_MUL && is_assumed(e, smt_not(s, smt_mul_overflows(s, a, b, !sign))))
      return encode_wrapped(e, encode_value(e, t, !sign), width, sign);
    Form undone = by_inverse(e, t, sign);
    return undone ? undone : encode_wrapped(e, ring(e, op, a, b, sign), width, sign);
  }
  case OP_CONCAT: {
    Form low = encode_value(e, b, false);
    return form_combine(p, low, number_power(p, width_of(s, b)), encode_value(e, a, sign));
  }
  case OP_EXTRACT: return slice(e, t, sign);
  case OP_ITE: return selection(e, t, sign);
  case OP_VAR:
  case OP_APPLY:
  case OP_FLOAT:
    if (known_form(e, t, !sign)) return encode_wrapped(e, known_form(e, t, !sign), width, sign);
    return unknown(e, t, sign);
  default: break;
  }
  if (sign != natural) return encode_wrapped(e, encode_value(e, t, natural), width, sign);
  if (op == OP_SEXT) return encode_value(e, a, true);
  if (op == OP_AND || op == OP_OR || op == OP_XOR) return bitwise(e, t);
  if (op != OP_LSHR && op != OP_ASHR) return division(e, t, sign);
  Form shifted = encode_value(e, a, sign);
  return encode_quotient(e, (Division){shifted, power_of_two(e, b, width), false});
}

static bool has_ended(IntEncoder *e, Term t) {
  e->p->gave_up |= e->p->work <= 0 || width_of(e->s, t) > MOST_WIDTH;
  return e->p->gave_up || e->p->refuted;
}

/* The two readings of a term differ by a wrap-around. Where they have variables of their own, that has to be said. */
static void link_readings(IntEncoder *e, Term t, Form f, bool sign) {
  Op op = op_of(e->s, t);
  Form other = known_form(e, t, !sign);
  if (!other || other == f || op == OP_CONST || op == OP_NOT || op == OP_CONCAT || width_of(e->s, t) == 1) return;
  IntLit same = lit_equal(e->p, f, encode_wrapped(e, other, width_of(e->s, t), sign));
  DEFINE(e->p, f, same);
}

Form encode_value(IntEncoder *e, Term t, bool sign) {
  IntSolver *p = e->p;
  Form f = known_form(e, t, sign);
  if (f) return f;
  if (has_ended(e, t)) return form_constant(p, p->zero);
  if (++e->depth > MOST_DEPTH && smt_arity(e->s, t) && op_of(e->s, t) != OP_APPLY) {
    f = fresh(e, t, sign);
    VEC_PUSH(&p->arena, &e->deferred, (Deferred){t, f, sign, 0});
  } else {
    f = define(e, t, sign);
  }
  if (f->count > LONGEST_FORM) f = named(e, f);
  map_put_pointer(&p->arena, &e->forms[sign], t, f);
  link_readings(e, t, f, sign);
  e->depth--;
  return f;
}

/* ---- Truth values ---- */

static IntLit within(IntSolver *p, Form f, BigInt low, BigInt high) {
  IntLit above = lit_at_least(p, f, form_constant(p, low));
  return lit_and(p, above, lit_at_least(p, form_constant(p, high), f));
}

static IntLit interval(IntEncoder *e, WrappedInterval in, bool sign) {
  IntSolver *p = e->p;
  uint32_t width = width_of(e->s, in.subject);
  Wide turn = sign ? wide_bit(width - 1) : 0;
  bool wraps = (in.low ^ turn) > (in.high ^ turn);
  if (wraps) in = interval_complement(&in, width);
  BigInt low = wide_number(p, in.low & turn ? (Wide)wide_signed(in.low, width) : in.low, in.low & turn);
  BigInt high = wide_number(p, in.high & turn ? (Wide)wide_signed(in.high, width) : in.high, in.high & turn);
  return within(p, encode_value(e, in.subject, sign), low, high) ^ wraps;
}

/* An interval around 0 speaks of signed numbers, and one that reaches an end of either range speaks of that. */
static bool interval_is_signed(const IntEncoder *e, Term t, const WrappedInterval *in) {
  Term x = in->subject;
  if (op_of(e->s, t) == OP_EQ || op_of(e->s, t) == OP_EXTRACT || known_form(e, x, false) || known_form(e, x, true))
    return reads_signed(e, x);
  return op_of(e->s, t) == OP_SLT || in->low > in->high || (in->low && reads_signed(e, x));
}

static IntLit comparison(IntEncoder *e, Term t) {
  IntSolver *p = e->p;
  Op op = op_of(e->s, t);
  Term x = arg_of(e->s, t, 0), y = arg_of(e->s, t, 1);
  if (op == OP_EQ) return encode_equal(e, x, y);
  bool sign = op == OP_SLT || op == OP_SMULO, order = op == OP_ULT || op == OP_SLT;
  Form a = (order ? encode_value : factor)(e, x, sign), b = (order ? encode_value : factor)(e, y, sign);
  if (order) return lit_at_least(p, a, b) ^ 1;
  uint32_t width = width_of(e->s, x);
  BigInt low = least(p, width, sign);
  return within(p, form_mul(p, a, b), low, greatest(p, width, sign)) ^ 1;
}

static IntLit define_truth(IntEncoder *e, Term t) {
  IntSolver *p = e->p;
  Op op = op_of(e->s, t);
  WrappedInterval in;
  if (op != OP_NOT && as_interval(e->s, t, true, &in)) return interval(e, in, interval_is_signed(e, t, &in));
  if (op >= OP_EQ && op <= OP_SMULO) return comparison(e, t);
  if (op == OP_EXTRACT) return lit_at_least(p, slice(e, t, false), form_constant(p, p->one));
  if (op != OP_NOT && op != OP_AND && op != OP_OR && op != OP_XOR && op != OP_ITE) return lit_new(p);

  IntLit a = encode_truth(e, arg_of(e->s, t, 0));
  if (op == OP_NOT) return a ^ 1;
  if ((op == OP_AND && lit_holds(p, a ^ 1)) || (op == OP_OR && lit_holds(p, a))) return a;
  IntLit b = encode_truth(e, arg_of(e->s, t, 1));
  if (op == OP_AND || op == OP_OR) return (op == OP_AND ? lit_and : lit_or)(p, a, b);
  IntLit otherwise = op == OP_XOR ? b : encode_truth(e, arg_of(e->s, t, 2)), then = lit_and(p, a, b ^ (op == OP_XOR));
  return lit_or(p, then, lit_and(p, a ^ 1, otherwise));
}

IntLit encode_truth(IntEncoder *e, Term t) {
  if (is_const(e->s, t)) return t == TERM_TRUE ? INT_LIT_TRUE : INT_LIT_FALSE;
  uint64_t known = map_get(&e->lits, t);
  if (known) return (IntLit)known - 1;
  if (has_ended(e, t)) return INT_LIT_TRUE;
  bool deep = ++e->depth > MOST_DEPTH;
  IntLit l = deep ? lit_new(e->p) : define_truth(e, t);
  if (deep) VEC_PUSH(&e->p->arena, &e->deferred, (Deferred){.term = t, .lit = l});
  map_put(&e->p->arena, &e->lits, t, l + 1);
  e->depth--;
  return l;
}

IntLit encode_equal(IntEncoder *e, Term a, Term b) {
  IntSolver *p = e->p;
  if (width_of(e->s, a) == 1) {
    IntLit x = encode_truth(e, a), y = encode_truth(e, b), both = lit_and(p, x, y);
    return lit_or(p, both, lit_and(p, x ^ 1, y ^ 1));
  }
  bool sign = reads_signed(e, op_of(e->s, a) <= OP_APPLY ? b : a);
  Form first = encode_value(e, a, sign);
  return lit_equal(p, first, encode_value(e, b, sign));
}

void encode_deferred(IntEncoder *e) {
  while (e->deferred.count) {
    Deferred d = VEC_POP(&e->deferred);
    IntLit meaning = d.form ? lit_equal(e->p, d.form, define(e, d.term, d.sign)) : define_truth(e, d.term);
    if (d.form) DEFINE(e->p, d.form, meaning);
    for (IntLit side = 0; side < 2 && !d.form; side++)
      IMPLY(e->p, d.lit ^ side, meaning ^ side);
  }
}

/* (a << s) >> s = a says that the shift does not wrap. Said as a bound, that spares its value a variable. */
static void assume_exact_shift(IntEncoder *e, Term t) {
  Smt *s = e->s;
  for (uint32_t side = 0; side < 2 && op_of(s, t) == OP_EQ; side++) {
    Term a = arg_of(s, t, side), back = arg_of(s, t, !side), count = arg_of(s, back, 1);
    bool sign = op_of(s, back) == OP_ASHR;
    if ((!sign && op_of(s, back) != OP_LSHR) || smt_shl(s, a, count) != arg_of(s, back, 0)) continue;
    Form product = ring(e, OP_SHL, a, count, sign);
    BigInt low = least(e->p, width_of(s, a), sign);
    REQUIRE(e->p, within(e->p, product, low, greatest(e->p, width_of(s, a), sign)));
  }
}

void encode_assume(IntEncoder *e, Term t) {
  assume_exact_shift(e, t);
  REQUIRE(e->p, encode_truth(e, t));
}
