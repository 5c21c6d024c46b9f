/* Terms as polynomials. A term is opened as far as its value is a polynomial of its arguments' values. */
#include "smt/confirm/log.h"
#include "smt/rewrite/poly.h"

enum { EXACT = KNOWN_BITS_WIDTH, MOST_COST = 1 << 20 };

static const PolyView CLOSED = {0};

static PolyView plain(Poly poly) { return (PolyView){poly, 0}; }

static PolyView combine(Smt *s, uint32_t width, Wide x, PolyView a, Wide y, PolyView b) {
  return (PolyView){poly_combine(s, width, x, a.poly, y, b.poly), a.cost + b.cost};
}

static PolyView affine(Smt *s, uint32_t width, Wide x, PolyView a, Wide constant) {
  return (PolyView){poly_affine(s, width, x, a.poly, constant), a.cost};
}

static PolyView product(Smt *s, uint32_t width, PolyView a, PolyView b, uint32_t cost) {
  return (PolyView){poly_mul(s, width, a.poly, b.poly), a.cost + b.cost + cost};
}

static PolyView ring(Smt *s, Op op, uint32_t width, KeyRole reading, Term a, Term b) {
  PolyView x = view_of(s, a, reading), y = view_of(s, b, reading);
  Wide factor;
  if (op == OP_MUL && !get_wide(s, b, &factor)) return product(s, width, x, y, COST_OF_PRODUCT);
  if (op == OP_MUL)
    return product(s, width, x, y, min_u32(cost_of_scaling(factor), cost_of_scaling(-factor & wide_mask(width)) + 1));
  x.cost++;
  return combine(s, width, 1, x, op == OP_ADD ? 1 : ~(Wide)0, y);
}

/* a % b = a - a / b * b, even where b is 0 */
static PolyView remainder_of(Smt *s, Op op, uint32_t width, KeyRole reading, Term a, Term b) {
  PolyView quotient = view_of(s, build(s, op == OP_UREM ? OP_UDIV : OP_SDIV, a, b), reading);
  PolyView multiple = product(s, width, quotient, view_of(s, b, reading), 0);
  return plain(combine(s, width, 1, view_of(s, a, reading), ~(Wide)0, multiple).poly);
}

static PolyView floor_of(Smt *s, uint32_t width, Term t, uint32_t shift) {
  if (shift == width_of(s, t)) return plain(poly_constant(s, width, 0));
  KnownBits f = known_bits_of(s, t);
  if (f.umin >> shift == f.umax >> shift) return plain(poly_constant(s, width, f.umin >> shift));
  return plain(poly_atom(s, width, t, shift, false));
}

/* The factor modulo 2^width, where it has that many bits. Its low bits may open up where the whole does not. */
static Poly low_bits_of_atom(Smt *s, Term whole, const Factor *factor, uint32_t width) {
  Term t = factor->term;
  if (width_of(s, t) - factor->shift < width) return poly_atom(s, width, t, factor->shift, factor->sign);
  if (t == whole || op_of(s, t) == OP_VAR) return poly_atom(s, width, t, factor->shift, false);
  return view_of(s, smt_extract(s, t, factor->shift, width), NOTE_MODULAR).poly;
}

static PolyView truncated(Smt *s, Term t, uint32_t width) {
  PolyView whole = view_of(s, t, NOTE_MODULAR);
  const PolyData *p = poly_data(s, poly_affine(s, width, 1, whole.poly, 0));
  Poly sum = poly_constant(s, width, p->constant);
  for (const Summand *summand = p->summands; sum && summand < p->summands + p->count; summand++) {
    const PowerProduct *factors = product_of(s, summand);
    Poly low = 0;
    for (uint32_t i = 0; i < factors->count; i++) {
      Poly base = low_bits_of_atom(s, t, &factors->factors[i], width);
      for (uint32_t power = factors->factors[i].power; power; power /= 2) {
        if (power & 1 && !(low = low ? poly_mul(s, width, low, base) : base)) return CLOSED;
        if (power > 1) base = poly_mul(s, width, base, base);
      }
    }
    sum = poly_combine(s, width, 1, sum, summand->coefficient, low);
  }
  return (PolyView){sum, whole.cost};
}

static PolyView joined(Smt *s, uint32_t width, KeyRole reading, Term high, Term low) {
  uint32_t by = width_of(s, low);
  PolyView rest = view_of(s, low, NOTE_UNSIGNED);
  Term whole = arg_of(s, high, 0);
  if (reading == NOTE_MODULAR && op_of(s, high) == OP_EXTRACT && aux_of(s, high) == by && has_known_bits(s, whole) &&
      node_of(s, whole)->arithmetic) {
    /* A sum with its low bits replaced is the sum, less those bits, plus the new ones. */
    PolyView sum = view_of(s, smt_trunc(s, whole, width), NOTE_MODULAR);
    sum = combine(s, width, 1, sum, ~(Wide)0, plain(view_of(s, smt_trunc(s, whole, by), NOTE_UNSIGNED).poly));
    return combine(s, width, 1, sum, 1, rest);
  }
  return combine(s, width, wide_bit(by), view_of(s, high, reading), 1, rest);
}

/* c ? x + k : x  =  x + k c */
static PolyView stepped(Smt *s, uint32_t width, KeyRole reading, Term t) {
  Term then = arg_of(s, t, 1), otherwise = arg_of(s, t, 2);
  bool constants = is_const(s, then) && is_const(s, otherwise);
  if (!constants && !node_of(s, then)->arithmetic && !node_of(s, otherwise)->arithmetic) return CLOSED;
  PolyView base = view_of(s, otherwise, reading);
  Poly step = combine(s, width, 1, view_of(s, then, reading), ~(Wide)0, base).poly;
  if (!step || poly_data(s, step)->count) return CLOSED;
  return combine(s, width, 1, base, poly_data(s, step)->constant, view_of(s, arg_of(s, t, 0), NOTE_UNSIGNED));
}

PolyView view_of_shape(Smt *s, Op op, uint32_t width, uint32_t aux, Term a, Term b) {
  switch (op) {
  case OP_ADD:
  case OP_SUB:
  case OP_MUL: return ring(s, op, width, NOTE_MODULAR, a, b);
  case OP_NOT: return affine(s, width, ~(Wide)0, view_of(s, a, NOTE_MODULAR), ~(Wide)0);
  case OP_UREM:
  case OP_SREM: return remainder_of(s, op, width, NOTE_MODULAR, a, b);
  case OP_SHL: {
    if (is_one(s, a)) return CLOSED;
    PolyView power = view_of(s, smt_shl(s, smt_const(s, width, 1), b), NOTE_MODULAR);
    return product(s, width, view_of(s, a, NOTE_MODULAR), power, COST_OF_SHIFT);
  }
  case OP_CONCAT: return joined(s, width, NOTE_MODULAR, a, b);
  case OP_SEXT: return affine(s, width, 1, view_of(s, a, NOTE_SIGNED), 0);
  case OP_EXTRACT: return !has_known_bits(s, a) ? CLOSED : aux ? floor_of(s, width, a, aux) : truncated(s, a, width);
  default: return CLOSED;
  }
}

static PolyView modular(Smt *s, Term t) {
  TermNode n = *node_of(s, t);
  PolyView view = n.op == OP_ITE ? stepped(s, n.width, NOTE_MODULAR, t)
                                 : view_of_shape(s, (Op)n.op, n.width, n.aux, n.args[0], n.args[1]);
  uint64_t origin = view.poly ? 0 : note_get(s, t, NOTE_ORIGIN);
  return origin && origin >> 32 == 0 && has_known_bits(s, (Term)origin) ? truncated(s, (Term)origin, n.width) : view;
}

static PolyView exact_ring(Smt *s, const TermNode *n, KeyRole reading, bool nonnegative) {
  Op op = (Op)n->op;
  Term a = n->args[0], b = n->args[1];
  if (reading == NOTE_UNSIGNED) {
    Wraps wraps = known_bits_wraps(s, op, a, b, false);
    Wide turn = wraps == WRAPS_NEVER ? 0 : op == OP_ADD ? -wide_bit(n->width) : wide_bit(n->width);
    if (wraps != WRAPS_MAYBE) return affine(s, EXACT, 1, ring(s, op, EXACT, NOTE_UNSIGNED, a, b), turn);
    if (!nonnegative) return CLOSED;
  }
  return known_bits_wraps(s, op, a, b, true) == WRAPS_NEVER ? ring(s, op, EXACT, NOTE_SIGNED, a, b) : CLOSED;
}

static PolyView exact(Smt *s, Term t, KeyRole reading) {
  TermNode n = *node_of(s, t);
  Term a = n.args[0], b = n.args[1];
  bool sign = reading == NOTE_SIGNED, nonnegative = is_nonnegative(s, t);
  if (sign && nonnegative) return view_of(s, t, NOTE_UNSIGNED);
  if (sign && n.width == 1) return affine(s, EXACT, ~(Wide)0, view_of(s, t, NOTE_UNSIGNED), 0);
  switch (n.op) {
  case OP_ADD:
  case OP_SUB:
  case OP_MUL: return exact_ring(s, &n, reading, nonnegative);
  case OP_NOT: return affine(s, EXACT, ~(Wide)0, view_of(s, a, reading), wide_mask(sign ? EXACT : n.width));
  case OP_UREM: return sign ? CLOSED : remainder_of(s, OP_UREM, EXACT, reading, a, b);
  case OP_SREM: return sign && is_nonnegative(s, b) ? remainder_of(s, OP_SREM, EXACT, reading, a, b) : CLOSED;
  case OP_CONCAT: return joined(s, EXACT, reading, a, b);
  case OP_ITE: return n.width > 1 ? stepped(s, EXACT, reading, t) : CLOSED;
  case OP_SEXT: {
    PolyView value = view_of(s, a, NOTE_SIGNED);
    return sign ? value : combine(s, EXACT, 1, value, wide_bit(n.width), floor_of(s, EXACT, a, width_of(s, a) - 1));
  }
  case OP_EXTRACT: {
    if (!has_known_bits(s, a)) return CLOSED;
    if (sign) return n.aux + n.width == width_of(s, a) ? plain(poly_atom(s, EXACT, a, n.aux, true)) : CLOSED;
    if (!n.aux && node_of(s, a)->arithmetic) return CLOSED; /* so that its own low bits open up again */
    return combine(s, EXACT, 1, floor_of(s, EXACT, a, n.aux), -wide_bit(n.width),
                   floor_of(s, EXACT, a, n.aux + n.width));
  }
  default: return CLOSED;
  }
}

PolyView view_of(Smt *s, Term t, KeyRole reading) {
  uint32_t width = reading == NOTE_MODULAR ? width_of(s, t) : EXACT;
  Wide value;
  if (get_wide(s, t, &value))
    return plain(poly_constant(s, width, reading == NOTE_SIGNED ? (Wide)wide_signed(value, width_of(s, t)) : value));
  uint64_t note = note_get(s, t, reading);
  if (note) return (PolyView){(Poly)note, min_u32((uint32_t)(note >> 32), MOST_COST)};

  PolyView view = CLOSED;
  if (rewriter_enter(s)) {
    view = reading == NOTE_MODULAR ? modular(s, t) : exact(s, t, reading);
    rewriter_leave(s);
  }
  if (!view.poly) view = plain(poly_atom(s, width, t, 0, reading == NOTE_SIGNED));
  note_put(s, t, reading, view_pack(view));
  if (reading == NOTE_MODULAR) key_offer(s, view.poly, t);
  return view;
}

bool constant_difference(Smt *s, Term a, Term b, Wide *difference) {
  if (!has_known_bits(s, a) || (!node_of(s, a)->arithmetic && !node_of(s, b)->arithmetic)) return false;
  const PolyData *x = poly_data(s, view_of(s, a, NOTE_MODULAR).poly);
  const PolyData *y = poly_data(s, view_of(s, b, NOTE_MODULAR).poly);
  *difference = (x->constant - y->constant) & wide_mask(x->width);
  return x->count == y->count && !__builtin_memcmp(x->summands, y->summands, x->count * sizeof(Summand));
}

static Term split_polynomial(Smt *s, Term t, uint64_t *constant) {
  const PolyData *p = poly_data(s, view_of(s, t, NOTE_MODULAR).poly);
  *constant = (uint64_t)p->constant;
  if (!p->count) return NO_TERM;
  Term rest = smt_sub(s, t, wide_const(s, p->width, p->constant));
  if (!is_const(s, rest)) return rest;
  *constant = (*constant + node_of(s, rest)->value) & low_mask(p->width);
  return NO_TERM;
}

Term smt_split_constant(Smt *s, Term t, uint64_t *constant) {
  *constant = 0;
  if (smt_width(s, t) > 64) return t;
  if (smt_get_u64(s, t, constant)) return NO_TERM;
  if (!s->rewriter) return t;
  ProofLog *log = proof_log_pause(s);
  Term rest = split_polynomial(s, t, constant);
  proof_log_resume(s, log);
  log_offset(s, t, rest, *constant);
  return rest;
}
