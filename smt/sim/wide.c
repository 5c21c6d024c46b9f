/* Slicing and equality, which is all that most wide values see, go word by word. The rest goes through GMP. */
#include "smt/sim/wide.h"

#include <string.h>

#include "smt/float/float.h"
#include "smt/term/big.h"
#include "smt/term/store.h"

/* Ors into `result` the 64 bits of a node that start at `low`, which may lie outside it. */
static void or_window(const Machine *m, uint32_t node, int64_t low, uint64_t *result) {
  int64_t words = word_count(m->flat->nodes.items[node].width), word = low >> 6;
  uint32_t shift = (uint32_t)(low & 63);
  Row *rows = machine_rows(m, node);
  for (uint32_t lane = 0; word >= 0 && word < words && lane < SIM_LANES; lane++)
    result[lane] |= rows[word][lane] >> shift;
  for (uint32_t lane = 0; shift && word >= -1 && word + 1 < words && lane < SIM_LANES; lane++)
    result[lane] |= rows[word + 1][lane] << (64 - shift);
}

static void slice(const Machine *m, const FlatNode *node, Row *result) {
  int64_t start = node->op == OP_EXTRACT ? node->aux : -(int64_t)flat_arg_width(m->flat, node, 1);
  for (uint32_t low = 0; low < node->width; low += 64, result++) {
    memset(result, 0, sizeof(Row));
    or_window(m, node->args[0], start + low, *result);
    if (node->op == OP_CONCAT) or_window(m, node->args[1], low, *result);
    for (uint32_t lane = 0; lane < SIM_LANES; lane++)
      (*result)[lane] &= low_mask(node->width - low);
  }
}

static void equal(const Machine *m, const FlatNode *node, uint64_t *result) {
  Row *a = machine_rows(m, node->args[0]), *b = machine_rows(m, node->args[1]);
  for (uint32_t word = 0; word < word_count(flat_arg_width(m->flat, node, 0)); word++)
    for (uint32_t lane = 0; lane < SIM_LANES; lane++)
      result[lane] = (!word || result[lane]) && a[word][lane] == b[word][lane];
}

static void load(const Machine *m, uint32_t node, uint32_t lane, bool sign, mpz_t out) {
  uint32_t width = m->flat->nodes.items[node].width, count = word_count(width);
  uint64_t *words = mpz_limbs_write(out, count);
  for (uint32_t word = 0; word < count; word++)
    words[word] = machine_rows(m, node)[word][lane];
  mpz_limbs_finish(out, count);
  if (sign && mpz_tstbit(out, width - 1)) mpz_cdiv_r_2exp(out, out, width);
}

static void arithmetic(const Machine *m, const FlatNode *node, Row *result) {
  mpz_t a, b;
  mpz_inits(a, b, NULL);
  for (uint32_t lane = 0; lane < SIM_LANES; lane++) {
    load(m, node->args[0], lane, big_is_signed(node->op), a);
    if (node->arity > 1) load(m, node->args[1], lane, big_is_signed(node->op), b);
    fold_big(node->op, node->aux, flat_arg_width(m->flat, node, 0), a, flat_arg_width(m->flat, node, 1), b);
    mpz_fdiv_r_2exp(a, a, node->width);
    for (uint32_t word = 0; word < word_count(node->width); word++)
      result[word][lane] = mpz_getlimbn(a, word);
  }
  mpz_clears(a, b, NULL);
}

static void floating(const Machine *m, const FlatNode *node, Row *result) {
  for (uint32_t lane = 0; lane < SIM_LANES; lane++) {
    Term args[3] = {NO_TERM};
    for (uint32_t k = 0; k < node->arity; k++)
      args[k] = machine_value(m, node->args[k], lane);
    Term value = float_fold(m->flat->smt, node->width, node->aux, args[0], args[1], args[2]);
    for (uint32_t word = 0; word < word_count(node->width); word++)
      result[word][lane] = smt_const_words(m->flat->smt, value)[word];
  }
}

void wide_run(const Machine *m, const FlatNode *node, Row *result) {
  switch (node->op) {
  case OP_CONCAT:
  case OP_EXTRACT: slice(m, node, result); break;
  case OP_EQ: equal(m, node, *result); break;
  case OP_FLOAT: floating(m, node, result); break;
  default: arithmetic(m, node, result);
  }
}
