/* Sums and products. */
#include "smt/rewrite/poly.h"

/* On one bit, every operation is a function of truth values. */
Term rule_one_bit(Smt *s, RewriteNode *n) {
  Term a = n->a, b = n->b;
  if (width_of(s, a) != 1) return NO_TERM;
  switch (n->op) {
  case OP_ADD:
  case OP_SUB: return smt_xor(s, a, b);
  case OP_MUL:
  case OP_SMULO: return smt_and(s, a, b);
  case OP_UDIV:
  case OP_SDIV: return smt_implies(s, b, a);
  case OP_ASHR: return a;
  case OP_EQ: return smt_not(s, smt_xor(s, a, b));
  case OP_ULT: return smt_and(s, smt_not(s, a), b);
  case OP_UMULO: return TERM_FALSE;
  default: return smt_and(s, a, smt_not(s, b)); /* remainders, logical shifts, signed less-than */
  }
}

/* x + 0, x - 0, x * 1  ==>  x;  x * 0, x - x  ==>  0;  x - c  ==>  x + -c;  -1 - x  ==>  ~x */
Term rule_ring_unit(Smt *s, RewriteNode *n) {
  if (is_zero(s, n->b)) return n->op == OP_MUL ? n->b : n->a;
  if (n->op == OP_MUL && is_one(s, n->b)) return n->a;
  if (n->op != OP_SUB) return NO_TERM;
  if (n->a == n->b) return smt_zero(s, n->width);
  if (is_const(s, n->b)) return smt_add(s, n->a, smt_neg(s, n->b));
  return is_ones(s, n->a) ? smt_not(s, n->b) : NO_TERM;
}

static Term by_polynomial(Smt *s, RewriteNode *n) {
  PolyView view = view_of_shape(s, n->op, n->width, n->aux, n->a, n->b);
  if (!view.poly) return NO_TERM;
  if (!poly_data(s, view.poly)->count || key_term(s, view.poly)) return poly_term(s, view.poly);
  uint32_t cost = poly_cost(s, view.poly);
  bool respell = cost < view.cost && s->rewriter->building != view.poly;
  if (respell) view.cost = cost;
  n->claims[n->claim_count++] = (KeyClaim){view.poly, false, NOTE_MODULAR, view_pack(view)};
  return respell ? poly_term(s, view.poly) : NO_TERM;
}

/* Equal polynomials are one term. Where summands have merged or cancelled, the rest is spelled out afresh. */
Term rule_same_polynomial(Smt *s, RewriteNode *n) {
  if (n->width > KNOWN_BITS_WIDTH || (n->op == OP_NOT && !node_of(s, n->a)->arithmetic)) return NO_TERM;
  return by_polynomial(s, n);
}

static bool extends(const Smt *s, Term t, uint32_t width) {
  if (op_of(s, t) == OP_SEXT) return width_of(s, arg_of(s, t, 0)) == width;
  return is_const(s, t) || (op_of(s, t) == OP_CONCAT && width_of(s, arg_of(s, t, 1)) == width);
}

/* The low bits of a sum or product depend on the operands' low bits alone. The wide term is kept where it is the first
 * to compute them, since each further slice would otherwise be a circuit of its own. */
Term rule_slice_of_ring(Smt *s, RewriteNode *n) {
  Op op = op_of(s, n->a);
  uint32_t top = n->aux + n->width;
  if ((op != OP_ADD && op != OP_SUB && op != OP_MUL && op != OP_SHL) || top == width_of(s, n->a)) return NO_TERM;
  if (n->aux) {
    Term low = smt_trunc(s, n->a, top);
    return op_of(s, low) == OP_EXTRACT && arg_of(s, low, 0) == n->a ? NO_TERM : above(s, low, n->aux);
  }
  Term a = arg_of(s, n->a, 0), b = arg_of(s, n->a, 1), t = NO_TERM;
  bool push = op == OP_SHL ? unsigned_width(s, b) <= top && (is_const(s, a) || extends(s, a, top))
                           : top == 1 || !has_known_bits(s, n->a) || (extends(s, a, top) && extends(s, b, top));
  if (push) {
    Term low = smt_trunc(s, a, top);
    t = build(s, op, low, smt_trunc(s, b, top));
  } else if (top > 1 && has_known_bits(s, n->a)) {
    t = by_polynomial(s, n);
  }
  return t;
}

/* a + b  ==>  a | b, where no bit can be set in both */
Term rule_disjoint_sum(Smt *s, RewriteNode *n) {
  if (n->width > KNOWN_BITS_WIDTH) return NO_TERM;
  Wide shared = ~known_bits_of(s, n->a).zeros & ~known_bits_of(s, n->b).zeros & wide_mask(n->width);
  return shared ? NO_TERM : smt_or(s, n->a, n->b);
}

/* x ^ min  ==>  x + min for a sum, and the other way for anything else */
Term rule_flip_sign(Smt *s, RewriteNode *n) {
  if (n->width == 1 || !is_const(s, n->b) || n->b != smt_int_min(s, n->width)) return NO_TERM;
  Op op = op_of(s, n->a);
  bool sum = op == OP_ADD || op == OP_SUB || op == OP_MUL;
  return sum == (n->op == OP_ADD) ? NO_TERM : build(s, sum ? OP_ADD : OP_XOR, n->a, n->b);
}

/* (a : 0) * b  ==>  (a * b) : 0;  (a : c) + (b : d)  ==>  (a + b + carry) : (c + d) */
Term rule_known_low_operands(Smt *s, RewriteNode *n) {
  if (n->width > KNOWN_BITS_WIDTH) return NO_TERM;
  KnownBits x = known_bits_of(s, n->a), y = known_bits_of(s, n->b);
  if (n->op == OP_MUL) {
    uint32_t zeros_a = trailing_zeros(~x.zeros), zeros_b = trailing_zeros(~y.zeros), zeros = zeros_a + zeros_b;
    if (zeros == 0 || zeros >= n->width) return NO_TERM;
    Term a = smt_extract(s, n->a, zeros_a, n->width - zeros), b = smt_extract(s, n->b, zeros_b, n->width - zeros);
    Term high = smt_mul(s, a, b);
    return smt_concat(s, high, smt_zero(s, zeros));
  }
  uint32_t known = trailing_zeros(~((x.zeros | x.ones) & (y.zeros | y.ones)));
  if (known == 0 || known >= n->width) return NO_TERM;
  Wide mask = wide_mask(known),
       low = n->op == OP_ADD ? (x.ones & mask) + (y.ones & mask) : (x.ones & mask) - (y.ones & mask);
  Term a = above(s, n->a, known), high = build(s, n->op, a, above(s, n->b, known));
  high = build(s, n->op, high, smt_const(s, n->width - known, low > mask));
  return smt_concat(s, high, wide_const(s, known, low));
}

/* x * -3  ==>  -(x * 3), which takes fewer adders */
Term rule_negative_factor(Smt *s, RewriteNode *n) {
  Wide factor;
  if (!get_wide(s, n->b, &factor) || wide_popcount(-factor & wide_mask(n->width)) + 2 > wide_popcount(factor))
    return NO_TERM;
  return smt_neg(s, smt_mul(s, n->a, smt_neg(s, n->b)));
}

/* x * (1 << s)  ==>  x << s */
Term rule_product_with_power(Smt *s, RewriteNode *n) {
  if (op_of(s, n->b) == OP_SHL && is_one(s, arg_of(s, n->b, 0))) return smt_shl(s, n->a, arg_of(s, n->b, 1));
  if (op_of(s, n->a) == OP_SHL && is_one(s, arg_of(s, n->a, 0))) return smt_shl(s, n->b, arg_of(s, n->a, 1));
  return NO_TERM;
}

static bool is_cheap(const Smt *s, Poly p, uint32_t limit) { return poly_cost(s, p) < limit; }

/* The summands that are added on one side, and those that are subtracted, with the constant, on the other. */
static Term spell_equation(Smt *s, Poly difference) {
  const PolyData *p = poly_data(s, difference);
  PolyData added = {.width = p->width};
  for (uint32_t i = 0; i < p->count; i++)
    if (wide_signed(p->summands[i].coefficient, p->width) > 0) added.summands[added.count++] = p->summands[i];
  if (!added.count) added.summands[added.count++] = p->summands[0];
  Poly left = poly_intern(s, &added);
  Term a = poly_term(s, left);
  return smt_eq(s, a, poly_term(s, poly_combine(s, p->width, 1, left, ~(Wide)0, difference)));
}

/* a = b depends on a - b alone, and not on an odd factor of that. */
Term rule_same_equation(Smt *s, RewriteNode *n) {
  if (!has_known_bits(s, n->a) || (!node_of(s, n->a)->arithmetic && !node_of(s, n->b)->arithmetic)) return NO_TERM;
  uint32_t width = width_of(s, n->a);
  PolyView a = view_of(s, n->a, NOTE_MODULAR), b = view_of(s, n->b, NOTE_MODULAR);
  Poly difference = poly_combine(s, width, 1, a.poly, ~(Wide)0, b.poly);
  if (!difference) return NO_TERM;
  const PolyData *p = poly_data(s, difference);
  Wide bits = 0;
  for (uint32_t i = 0; i < p->count; i++)
    bits |= p->summands[i].coefficient;
  if (!bits || trailing_zeros(p->constant) < trailing_zeros(bits)) return smt_bool(s, !p->constant);

  Wide first = p->summands[0].coefficient;
  uint64_t monic = poly_affine(s, width, odd_inverse(first >> trailing_zeros(first)), difference, 0);
  Key key = key_intern(s, KEY_EQUATION, &monic, sizeof monic), outer = s->rewriter->building;
  if (key_term(s, key)) return key_term(s, key);
  n->claims[n->claim_count++] = (KeyClaim){.key = key};
  if (poly_cost(s, (Poly)monic) < poly_cost(s, difference)) difference = (Poly)monic;
  if (outer == key || !is_cheap(s, difference, a.cost + b.cost + !is_const(s, n->b))) return NO_TERM;
  s->rewriter->building = key;
  Term t = spell_equation(s, difference);
  s->rewriter->building = outer;
  return t;
}
