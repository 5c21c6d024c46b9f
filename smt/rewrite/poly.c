#include "smt/rewrite/poly.h"

Poly poly_intern(Smt *s, const PolyData *data) {
  return key_intern(s, KEY_POLYNOMIAL, data, offsetof(PolyData, summands) + data->count * sizeof(Summand));
}

static Key product_intern(Smt *s, const PowerProduct *product) {
  return key_intern(s, KEY_PRODUCT, product, offsetof(PowerProduct, factors) + product->count * sizeof(Factor));
}

static void start(PolyData *p, uint32_t width, Wide constant) {
  p->width = width;
  p->count = 0;
  p->constant = constant & wide_mask(width);
}

/* Fastest when products come in order. False if there is no room. */
static bool accumulate(PolyData *p, Wide coefficient, uint64_t product) {
  coefficient &= wide_mask(p->width);
  if (!coefficient) return true;
  uint32_t at = p->count;
  while (at && p->summands[at - 1].product > product)
    at--;
  if (at && p->summands[at - 1].product == product) {
    Summand *same = &p->summands[at - 1];
    same->coefficient = (same->coefficient + coefficient) & wide_mask(p->width);
    if (same->coefficient) return true;
    for (p->count--; at <= p->count; at++)
      p->summands[at - 1] = p->summands[at];
    return true;
  }
  if (p->count == MOST_SUMMANDS) return false;
  for (uint32_t i = p->count++; i > at; i--)
    p->summands[i] = p->summands[i - 1];
  p->summands[at] = (Summand){coefficient, product};
  return true;
}

static bool accumulate_all(PolyData *p, Wide x, const PolyData *a) {
  for (uint32_t i = 0; i < a->count; i++)
    if (!accumulate(p, x * a->summands[i].coefficient, a->summands[i].product)) return false;
  return true;
}

Poly poly_constant(Smt *s, uint32_t width, Wide value) {
  PolyData p;
  start(&p, width, value);
  return poly_intern(s, &p);
}

Poly poly_atom(Smt *s, uint32_t width, Term t, uint32_t shift, bool sign) {
  bool bit = shift + 1 == width_of(s, t); /* read as signed, a bit is its own negative */
  PowerProduct product = {1, {{t, (uint8_t)shift, sign && !bit, 1}}};
  PolyData p;
  start(&p, width, 0);
  accumulate(&p, sign && bit ? ~(Wide)0 : 1, product_intern(s, &product));
  return poly_intern(s, &p);
}

Poly poly_affine(Smt *s, uint32_t width, Wide x, Poly a, Wide constant) {
  if (!a) return 0;
  PolyData p;
  start(&p, width, x * poly_data(s, a)->constant + constant);
  accumulate_all(&p, x, poly_data(s, a));
  return poly_intern(s, &p);
}

Poly poly_combine(Smt *s, uint32_t width, Wide x, Poly a, Wide y, Poly b) {
  if (!a || !b) return 0;
  const PolyData *left = poly_data(s, a), *right = poly_data(s, b);
  PolyData p;
  start(&p, width, x * left->constant + y * right->constant);
  for (uint32_t i = 0, j = 0; i < left->count || j < right->count;) {
    bool from_left = j == right->count || (i < left->count && left->summands[i].product <= right->summands[j].product);
    const Summand *next = from_left ? &left->summands[i++] : &right->summands[j++];
    if (!accumulate(&p, (from_left ? x : y) * next->coefficient, next->product)) return 0;
  }
  return poly_intern(s, &p);
}

static uint64_t atom_order(const PowerProduct *p, uint32_t i) {
  if (i == p->count) return UINT64_MAX;
  return (uint64_t)p->factors[i].term << 16 | (uint64_t)p->factors[i].shift << 8 | p->factors[i].sign;
}

static Key product_mul(Smt *s, const PowerProduct *a, const PowerProduct *b) {
  PowerProduct p = {0};
  for (uint32_t i = 0, j = 0; i < a->count || j < b->count;) {
    uint64_t x = atom_order(a, i), y = atom_order(b, j);
    Factor factor = x <= y ? a->factors[i] : b->factors[j];
    bool bit = factor.shift + 1u == width_of(s, factor.term);
    if (x == y && !bit && __builtin_add_overflow(factor.power, b->factors[j].power, &factor.power)) return 0;
    i += x <= y, j += y <= x;
    if (p.count == MOST_FACTORS) return 0;
    p.factors[p.count++] = factor;
  }
  return product_intern(s, &p);
}

Poly poly_mul(Smt *s, uint32_t width, Poly a, Poly b) {
  if (!a || !b) return 0;
  const PolyData *left = poly_data(s, a), *right = poly_data(s, b);
  if (left->count * right->count > MOST_SUMMANDS) return 0;
  PolyData p;
  start(&p, width, left->constant * right->constant);
  if (!accumulate_all(&p, right->constant, left) || !accumulate_all(&p, left->constant, right)) return 0;
  for (const Summand *x = left->summands; x < left->summands + left->count; x++)
    for (const Summand *y = right->summands; y < right->summands + right->count; y++) {
      Key product = product_mul(s, product_of(s, x), product_of(s, y));
      if (!product || !accumulate(&p, x->coefficient * y->coefficient, product)) return 0;
    }
  return poly_intern(s, &p);
}

/* ---- Spelling out ---- */

uint32_t cost_of_scaling(Wide coefficient) { return coefficient ? min_u32(wide_popcount(coefficient) - 1, 8) : 0; }

static bool subtracts(const PolyData *p, const Summand *summand) {
  return wide_popcount(-summand->coefficient & wide_mask(p->width)) < wide_popcount(summand->coefficient);
}

static Wide magnitude(const PolyData *p, const Summand *summand) {
  return (subtracts(p, summand) ? -summand->coefficient : summand->coefficient) & wide_mask(p->width);
}

uint32_t poly_cost(const Smt *s, Poly poly) {
  const PolyData *p = poly_data(s, poly);
  uint32_t cost = p->count;
  bool adds = false;
  for (const Summand *summand = p->summands; summand < p->summands + p->count; summand++) {
    adds |= !subtracts(p, summand);
    cost += cost_of_scaling(magnitude(p, summand));
    const PowerProduct *product = product_of(s, summand);
    for (uint32_t i = 0; i < product->count; i++) {
      uint32_t power = product->factors[i].power;
      cost += COST_OF_PRODUCT * (wide_length(power) + wide_popcount(power) - 2 + (i > 0));
    }
  }
  return cost - (adds ? !p->constant : p->count && p->constant == wide_mask(p->width));
}

static Term times(Smt *s, Term a, Term b) { return a ? smt_mul(s, a, b) : b; }

static Term spell_summand(Smt *s, const PolyData *p, const Summand *summand) {
  const PowerProduct *product = product_of(s, summand);
  Term t = NO_TERM;
  for (const Factor *factor = product->factors; factor < product->factors + product->count; factor++) {
    Term base = smt_resize(s, above(s, factor->term, factor->shift), p->width, factor->sign);
    for (uint32_t power = factor->power; power; power /= 2) {
      if (power & 1) t = times(s, t, base);
      if (power > 1) base = smt_mul(s, base, base);
    }
  }
  return magnitude(p, summand) == 1 ? t : smt_mul(s, t, wide_const(s, p->width, magnitude(p, summand)));
}

static Term spell(Smt *s, const PolyData *p) {
  Term sums[2] = {NO_TERM, NO_TERM}, constant = wide_const(s, p->width, p->constant);
  for (const Summand *summand = p->summands; summand < p->summands + p->count; summand++) {
    Term t = spell_summand(s, p, summand), *sum = &sums[subtracts(p, summand)];
    *sum = *sum ? smt_add(s, *sum, t) : t;
  }
  if (!sums[0]) return smt_sub(s, constant, sums[1]);
  Term t = sums[1] ? smt_sub(s, sums[0], sums[1]) : sums[0];
  return p->constant ? smt_add(s, t, constant) : t;
}

Term poly_term(Smt *s, Poly poly) {
  const PolyData *p = poly_data(s, poly);
  if (!p->count) return wide_const(s, p->width, p->constant);
  if (key_term(s, poly)) return key_term(s, poly);
  Key outer = s->rewriter->building;
  s->rewriter->building = poly;
  Term t = spell(s, p);
  s->rewriter->building = outer;
  key_offer(s, poly, t);
  return t;
}
