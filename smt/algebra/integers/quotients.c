/* A quotient is a variable whose remainder is bounded. Equal quotients are found by their forms where possible, since
 * that saves the search a branch or a lemma. */
#include "smt/algebra/integers/encode.h"

enum { FEW_VALUES = 4 };

static bool is_nonnegative(IntSolver *p, Form f) {
  BigInt low, high;
  form_range(p, f, &low, &high);
  return mpz_sgn(low) >= 0;
}

static Form remember(IntEncoder *e, Division d, Form quotient) {
  Arena *arena = &e->p->arena;
  map_put_pointer(arena, &e->quotients[d.truncates], pair_key(d.dividend, d.divisor), quotient);
  if (quotient->count) map_put_pointer(arena, &e->divisions, quotient->id, arena_copy(arena, &d, sizeof d));
  return quotient;
}

static Form by_constant(IntEncoder *e, Form f, BigInt divisor) {
  IntSolver *p = e->p;
  BigInt low, high;
  form_range(p, f, &low, &high);
  low = number_apply(p, mpz_fdiv_q, low, divisor), high = number_apply(p, mpz_fdiv_q, high, divisor);
  if (!mpz_cmp(low, high)) return form_constant(p, low);

  /* Whole multiples of the divisor come out, so that a wrap-around of a wrap-around is one variable. */
  Form whole = form_constant(p, number_apply(p, mpz_tdiv_q, f->constant, divisor));
  for (const FormEntry *x = f->entries; x < f->entries + f->count; x++)
    if (mpz_divisible_p(x->coefficient, divisor))
      whole =
          form_combine(p, whole, number_apply(p, mpz_divexact, x->coefficient, divisor), p->vars.items[x->var].form);
  if (whole->count && !p->gave_up)
    return form_add(p, whole, by_constant(e, form_combine(p, f, number_neg(p, divisor), whole), divisor));

  Division d = {f, form_constant(p, divisor), false};
  Form quotient = map_get_pointer(&e->quotients[false], pair_key(f, d.divisor));
  if (quotient) return quotient;
  quotient = variable_new(p, low, high);
  Form multiple = form_scale(p, divisor, quotient);
  DEFINE(p, quotient, lit_at_least(p, f, multiple));
  DEFINE(p, quotient, lit_at_least(p, f, form_add(p, multiple, d.divisor)) ^ 1);
  /* The search does better to pick a wrap-around outright than to meet it as a fraction. */
  bool few = mpz_cmp_ui(number_apply(p, mpz_sub, high, low), FEW_VALUES) < 0;
  for (BigInt k = high; few && mpz_cmp(k, low) > 0; k = number_apply(p, mpz_sub, k, p->one)) {
    IntLit l = lit_at_least(p, quotient, form_constant(p, k));
    DEFINE(p, quotient, l, l ^ 1);
  }
  return remember(e, d, quotient);
}

static Form by_form(IntEncoder *e, Division d) {
  IntSolver *p = e->p;
  Form a = d.dividend, b = d.divisor, zero = form_constant(p, p->zero);
  BigInt low, high;
  form_range(p, a, &low, &high);
  BigInt size = mpz_sgn(low) < 0 && mpz_cmpabs(low, high) >= 0 ? number_neg(p, low) : high;
  Form quotient = variable_new(p, !d.truncates && mpz_sgn(low) >= 0 ? p->zero : number_neg(p, size), size);
  Form rest = form_sub(p, a, form_mul(p, quotient, b));
  IntLit not_positive = lit_at_least(p, zero, b), not_negative = lit_at_least(p, b, zero);
  DEFINE(p, quotient, not_positive, lit_at_least(p, rest, b) ^ 1);
  if (d.truncates) {
    Form minus_b = form_sub(p, zero, b);
    DEFINE(p, quotient, not_positive, lit_at_least(p, minus_b, rest) ^ 1);
    DEFINE(p, quotient, not_negative, lit_at_least(p, rest, minus_b) ^ 1);
    DEFINE(p, quotient, not_negative, lit_at_least(p, b, rest) ^ 1);
    IntLit a_not_negative = lit_at_least(p, a, zero);
    DEFINE(p, quotient, a_not_negative ^ 1, lit_at_least(p, rest, zero));
    DEFINE(p, quotient, a_not_negative, lit_at_least(p, zero, rest));
  } else {
    DEFINE(p, quotient, not_positive, lit_at_least(p, rest, zero));
  }
  return remember(e, d, quotient);
}

static bool is_nonzero(IntSolver *p, Form f) { return lit_holds(p, lit_equal(p, f, form_constant(p, p->zero)) ^ 1); }

Form encode_quotient(IntEncoder *e, Division d) {
  IntSolver *p = e->p;
  /* Rounding down needs a divisor that stays positive, which a factor of it need not. */
  if (d.truncates || is_nonnegative(p, d.dividend)) {
    Division reduced = {d.dividend, d.divisor, true};
    while (!p->gave_up && cancel_common_factor(p, &reduced.dividend, &reduced.divisor))
      d = reduced;
  }
  if (d.truncates && is_nonnegative(p, d.dividend) && is_nonnegative(p, d.divisor)) d.truncates = false;

  /* a / b / c = a / (b c) */
  const Division *inner = map_get_pointer(&e->divisions, d.dividend->id);
  if (inner && inner->truncates == d.truncates && is_nonzero(p, inner->divisor))
    d = (Division){inner->dividend, form_mul(p, inner->divisor, d.divisor), d.truncates};

  if (!d.divisor->count) {
    BigInt divisor = d.divisor->constant;
    if (!mpz_cmpabs_ui(divisor, 1) || !mpz_sgn(divisor)) return form_scale(p, divisor, d.dividend);
    if (!d.truncates) return by_constant(e, d.dividend, divisor);
  }
  Form known = map_get_pointer(&e->quotients[d.truncates], pair_key(d.dividend, d.divisor));
  return known ? known : by_form(e, d);
}

Form encode_wrapped(IntEncoder *e, Form f, uint32_t width, bool sign) {
  IntSolver *p = e->p;
  BigInt modulus = number_power(p, width);
  Form shifted = sign ? form_add(p, f, form_constant(p, number_power(p, width - 1))) : f;
  return form_combine(p, f, number_neg(p, modulus), by_constant(e, shifted, modulus));
}
