/* The meaning of each operation: on machine words up to 64 bits, with GMP beyond. */
#include <assert.h>

#include "smt/float/float.h"
#include "smt/term/big.h"
#include "smt/term/words.h"

_Static_assert(GMP_NUMB_BITS == 64, "a constant's words are GMP's limbs");

void big_from_term(const Smt *s, mpz_t out, Term t, bool sign) {
  uint32_t width = width_of(s, t);
  mpz_t view;
  mpz_set(out, mpz_roinit_n(view, smt_const_words(s, t), word_count(width)));
  if (sign && mpz_tstbit(out, width - 1)) mpz_cdiv_r_2exp(out, out, width);
}

Term big_to_term(Smt *s, uint32_t width, mpz_t value) {
  mpz_fdiv_r_2exp(value, value, width);
  size_t used = mpz_size(value), count = word_count(width);
  uint64_t *words = mpz_limbs_modify(value, (mp_size_t)count);
  for (size_t i = used; i < count; i++)
    words[i] = 0;
  Term t = smt_const_from_words(s, width, words);
  mpz_limbs_finish(value, (mp_size_t)used);
  return t;
}

void fold_big(Op op, uint32_t aux, uint32_t width, mpz_t a, uint32_t b_width, const mpz_t b) {
  mp_bitcnt_t count = mpz_sgn(b) >= 0 && mpz_cmp_ui(b, width) < 0 ? mpz_get_ui(b) : width;
  switch (op) {
  case OP_NOT: mpz_com(a, a); break;
  case OP_AND: mpz_and(a, a, b); break;
  case OP_OR: mpz_ior(a, a, b); break;
  case OP_XOR: mpz_xor(a, a, b); break;
  case OP_ADD: mpz_add(a, a, b); break;
  case OP_SUB: mpz_sub(a, a, b); break;
  case OP_MUL: mpz_mul(a, a, b); break;
  case OP_UDIV:
  case OP_SDIV: mpz_sgn(b) ? mpz_tdiv_q(a, a, b) : mpz_set_si(a, mpz_sgn(a) < 0 ? 1 : -1); break;
  case OP_UREM:
  case OP_SREM:
    if (mpz_sgn(b)) mpz_tdiv_r(a, a, b);
    break;
  case OP_SHL: mpz_mul_2exp(a, a, count); break;
  case OP_LSHR:
  case OP_ASHR: mpz_fdiv_q_2exp(a, a, count); break;
  case OP_CONCAT:
    mpz_mul_2exp(a, a, b_width);
    mpz_ior(a, a, b);
    break;
  case OP_EXTRACT: mpz_fdiv_q_2exp(a, a, aux); break;
  case OP_SEXT: break;
  case OP_EQ: mpz_set_ui(a, mpz_cmp(a, b) == 0); break;
  case OP_ULT:
  case OP_SLT: mpz_set_ui(a, mpz_cmp(a, b) < 0); break;
  case OP_UMULO:
  case OP_SMULO:
    mpz_mul(a, a, b);
    if (mpz_sgn(a) < 0) mpz_com(a, a);
    mpz_fdiv_q_2exp(a, a, op == OP_UMULO ? width : width - 1);
    mpz_set_ui(a, mpz_sgn(a) != 0);
    break;
  default: assert(!"not an operation on integers");
  }
}

Term fold_constants(Smt *s, Op op, uint32_t width, uint32_t aux, Term a, Term b, Term c) {
  if (op == OP_ITE) return a == TERM_TRUE ? b : c;
  if (op == OP_FLOAT) return float_fold(s, width, aux, a, b, c);
  const TermNode *x = node_of(s, a), *y = node_of(s, b);
  if (width <= 64 && x->width <= 64)
    return smt_const(s, width, fold_words(op, aux, x->width, x->value, y->width, y->value));
  if (op == OP_EXTRACT && aux % 64 + width <= 64) return smt_const(s, width, x->words[aux / 64] >> aux % 64);

  bool sign = big_is_signed(op);
  mpz_t left, right;
  mpz_inits(left, right, NULL);
  big_from_term(s, left, a, sign);
  if (b) big_from_term(s, right, b, sign);
  fold_big(op, aux, x->width, left, y->width, right);
  Term result = big_to_term(s, width, left);
  mpz_clears(left, right, NULL);
  return result;
}

char *smt_const_text(Smt *s, Term t, int base, bool sign) {
  mpz_t value;
  mpz_init(value);
  big_from_term(s, value, t, sign);
  char *text = mpz_get_str(arena_alloc(s->arena, mpz_sizeinbase(value, base) + 2), base, value);
  mpz_clear(value);
  return text;
}
