/* Each operation as gates. A word is an array of literals, from the least significant. */
#include "smt/bits/circuit.h"

#include <assert.h>

#include "smt/bits/narrow.h"
#include "support/util.h"

static Lit *new_word(Gates *g, uint32_t width) { return ARENA_ARRAY(g->arena, Lit, width); }

static Lit *extended(Gates *g, const Lit *a, uint32_t from, uint32_t to, bool sign) {
  Lit *r = new_word(g, to);
  for (uint32_t i = 0; i < to; i++)
    r[i] = i < from ? a[i] : sign ? a[from - 1] : LIT_FALSE;
  return r;
}

/* r = a + b, or a - b; r may be a. Returns the carry, which for a subtraction says that a >= b. */
static Lit add(Gates *g, const Lit *a, const Lit *b, bool subtract, uint32_t width, Lit *r) {
  Lit carry = subtract;
  for (uint32_t i = 0; i < width; i++) {
    Lit x = a[i], y = b[i] ^ subtract;
    r[i] = gate_xor(g, gate_xor(g, x, y), carry);
    carry = gate_majority(g, x, y, carry);
  }
  return carry;
}

/* A pair of bits that repeats the pair below adds nothing to a comparison. */
static bool repeated(const Lit *a, const Lit *b, uint32_t i) { return i && a[i] == a[i - 1] && b[i] == b[i - 1]; }

static Lit less(Gates *g, const Lit *a, const Lit *b, uint32_t width, bool sign) {
  Lit carry = LIT_TRUE;
  for (uint32_t i = 0; i < width; i++) {
    Lit flip = sign && i == width - 1;
    if (flip || !repeated(a, b, i)) carry = gate_majority(g, a[i] ^ flip, b[i] ^ flip ^ 1, carry);
  }
  return carry ^ 1;
}

static Lit equal(Gates *g, const Lit *a, const Lit *b, uint32_t width) {
  Lit all = LIT_TRUE;
  for (uint32_t i = 0; i < width && all != LIT_FALSE; i++)
    if (!repeated(a, b, i)) all = gate_and(g, all, gate_xor(g, a[i], b[i]) ^ 1);
  return all;
}

/* A bit of -a is that of a, flipped if any lower bit is set. */
static Lit *negated_if(Gates *g, Lit condition, const Lit *a, uint32_t width) {
  Lit *r = new_word(g, width), lower = LIT_FALSE;
  for (uint32_t i = 0; i < width; i++) {
    r[i] = gate_xor(g, a[i], gate_and(g, condition, lower));
    lower = gate_or(g, lower, a[i]);
  }
  return r;
}

static uint32_t constant_bits(const Lit *a, uint32_t width) {
  uint32_t count = 0;
  for (uint32_t i = 0; i < width; i++)
    count += a[i] <= LIT_TRUE;
  return count;
}

/* A run of ones in a constant costs one subtraction and one addition. */
static Lit *scaled(Gates *g, const Lit *a, const Lit *constant, uint32_t width) {
  Lit *r = new_word(g, width);
  for (uint32_t i = 0, carry = 0; i < width; i++) {
    if (constant[i] == carry) continue;
    carry = i + 1 < width && constant[i + 1];
    add(g, r + i, a, carry, width - i, r + i);
  }
  return r;
}

static Lit *product(Gates *g, const Lit *a, const Lit *b, uint32_t width) {
  uint32_t in_a = constant_bits(a, width), in_b = constant_bits(b, width);
  bool swap = in_a != in_b ? in_a > in_b : a[0] > b[0];
  const Lit *value = swap ? b : a, *factor = swap ? a : b;
  if (max_u32(in_a, in_b) == width) return scaled(g, value, factor, width);
  Lit *r = new_word(g, width), *row = new_word(g, width);
  for (uint32_t i = 0; i < width; i++) {
    if (factor[i] == LIT_FALSE) continue;
    for (uint32_t k = 0; k < width - i; k++)
      row[k] = gate_and(g, value[k], factor[i]);
    add(g, r + i, row, false, width - i, r + i);
  }
  return r;
}

/* Either the operands' highest significant bits lie too high together, or one more bit of the product tells. */
static Lit product_overflows(Gates *g, const Lit *a, const Lit *b, uint32_t width, bool sign) {
  const Lit *wide =
      product(g, extended(g, a, width, width + 1, sign), extended(g, b, width, width + 1, sign), width + 1);
  Lit overflows = sign ? gate_xor(g, wide[width], wide[width - 1]) : wide[width], higher = LIT_FALSE;
  Lit a_sign = sign ? a[width - 1] : LIT_FALSE, b_sign = sign ? b[width - 1] : LIT_FALSE;
  for (uint32_t i = 1, bits = width - sign; i < bits; i++) {
    higher = gate_or(g, higher, gate_xor(g, a[bits - i], a_sign));
    overflows = gate_or(g, overflows, gate_and(g, higher, gate_xor(g, b[i], b_sign)));
  }
  return overflows;
}

/* Long division in place. The remainder is no longer than the part of a that has been brought down, nor than a
 * divisor that cannot be 0. */
static Lit *divided(Gates *g, const Lit *a, const Lit *b, uint32_t width, bool want_remainder) {
  Lit *quotient = new_word(g, width), *rest = extended(g, a, width, width, false), *difference = new_word(g, width);
  Lit *above = new_word(g, width + 1); /* whether b has a bit there or higher */
  for (uint32_t i = width; i-- > 0;)
    above[i] = gate_or(g, above[i + 1], b[i]);
  uint32_t longest = width;
  while (above[0] == LIT_TRUE && above[longest - 1] == LIT_FALSE)
    longest--;
  for (uint32_t i = width; i-- > 0;) {
    uint32_t length = min_u32(width - i, longest + 1);
    quotient[i] = gate_and(g, above[length] ^ 1, add(g, rest + i, b, true, length, difference));
    for (uint32_t k = 0; k < length; k++)
      rest[i + k] = k < longest ? gate_mux(g, quotient[i], difference[k], rest[i + k]) : LIT_FALSE;
  }
  return want_remainder ? rest : quotient;
}

static Lit *divided_signed(Gates *g, const Lit *a, const Lit *b, uint32_t width, bool want_remainder) {
  Lit a_sign = a[width - 1], b_sign = b[width - 1];
  const Lit *r = divided(g, negated_if(g, a_sign, a, width), negated_if(g, b_sign, b, width), width, want_remainder);
  return negated_if(g, want_remainder ? a_sign : gate_xor(g, a_sign, b_sign), r, width);
}

static Lit *shifted(Gates *g, Op op, const Lit *a, const Lit *count, uint32_t width) {
  Lit *r = extended(g, a, width, width, false), fill = op == OP_ASHR ? a[width - 1] : LIT_FALSE, too_far = LIT_FALSE;
  for (uint32_t stage = 0, step = 1; stage < width; stage++, step = min_u32(2 * step, width)) {
    if (step == width) too_far = gate_or(g, too_far, count[stage]);
    for (uint32_t k = 0; step < width && k < width; k++) {
      uint32_t to = op == OP_SHL ? width - 1 - k : k;
      r[to] = gate_mux(g, count[stage], k + step >= width ? fill : r[op == OP_SHL ? to - step : to + step], r[to]);
    }
  }
  for (uint32_t i = 0; i < width; i++)
    r[i] = gate_mux(g, too_far, fill, r[i]);
  return r;
}

static bool constant_bit(const Smt *s, Term t, uint32_t i) { return smt_const_words(s, t)[i / 64] >> i % 64 & 1; }

/* One bit of an operation whose bits do not depend on each other. */
static Lit blast_bit(Circuit *c, const FlatNode *node, uint32_t i) {
  Gates *g = &c->gates;
  const Lit *a = c->bits[node->args[0]], *b = c->bits[node->args[1]];
  uint32_t width = flat_arg_width(c->flat, node, 0), b_width = flat_arg_width(c->flat, node, 1);
  switch (node->op) {
  case OP_CONST: return constant_bit(c->flat->smt, node->term, i);
  case OP_NOT: return a[i] ^ 1;
  case OP_AND: return gate_and(g, a[i], b[i]);
  case OP_OR: return gate_or(g, a[i], b[i]);
  case OP_XOR: return gate_xor(g, a[i], b[i]);
  case OP_ITE: return gate_mux(g, a[0], b[i], c->bits[node->args[2]][i]);
  case OP_CONCAT: return i < b_width ? b[i] : a[i - b_width];
  case OP_SEXT: return a[min_u32(i, width - 1)];
  case OP_EQ: return equal(g, a, b, width);
  case OP_ULT:
  case OP_SLT: return less(g, a, b, width, node->op == OP_SLT);
  default: assert(node->op == OP_UMULO || node->op == OP_SMULO);
  }
  return product_overflows(g, a, b, width, node->op == OP_SMULO);
}

static Lit *blast(Circuit *c, const FlatNode *node) {
  Gates *g = &c->gates;
  Lit *a = c->bits[node->args[0]], *b = c->bits[node->args[1]];
  switch (node->op) {
  case OP_MUL: return product(g, a, b, node->width);
  case OP_UDIV:
  case OP_UREM: return divided(g, a, b, node->width, node->op == OP_UREM);
  case OP_SDIV:
  case OP_SREM: return divided_signed(g, a, b, node->width, node->op == OP_SREM);
  case OP_SHL:
  case OP_LSHR:
  case OP_ASHR: return shifted(g, node->op, a, b, node->width);
  case OP_EXTRACT: return a + node->aux;
  default: break;
  }
  Lit *r = new_word(g, node->width);
  if (node->op == OP_ADD || node->op == OP_SUB)
    add(g, a, b, node->op == OP_SUB, node->width, r);
  else
    for (uint32_t i = 0; i < node->width; i++)
      r[i] = blast_bit(c, node, i);
  return r;
}

static Lit *variable(Gates *g, uint32_t width, const bool *repeats) {
  Lit *r = new_word(g, width);
  for (uint32_t i = 0; i < width; i++)
    r[i] = repeats[i] ? r[i - 1] : gate_input(g);
  return r;
}

static uint64_t estimated_gates(const Flat *flat) {
  uint64_t total = 0;
  VEC_EACH (node, &flat->nodes) {
    uint64_t width = max_u32(node->width, flat_arg_width(flat, node, 0));
    if ((node->op >= OP_MUL && node->op <= OP_SREM) || node->op == OP_UMULO || node->op == OP_SMULO)
      total += width * width * (smt_is_const(flat->smt, flat->nodes.items[node->args[1]].term) ? 1 : 2);
    else if (node->op != OP_EXTRACT)
      total += width * (node->op >= OP_SHL && node->op <= OP_ASHR ? 8 : node->op >= OP_ADD ? 2 : 1);
  }
  return total;
}

static void find_needed(Circuit *c) {
  Arena *arena = c->flat->arena;
  c->users = ARENA_ARRAY(arena, uint32_t, c->gates.list.count);
  for (uint32_t i = 0; i < c->flat->roots.count; i++) {
    c->users[lit_gate(circuit_root(c, i))]++;
    c->refuted |= circuit_root(c, i) == LIT_FALSE;
  }
  for (uint32_t i = c->gates.list.count; --i > 0;) {
    const Gate *gate = &c->gates.list.items[i];
    if (!c->users[i]) continue;
    c->size++;
    if (gate->kind == GATE_INPUT) VEC_PUSH(arena, &c->inputs, i);
    for (uint32_t k = 0; k < gate_arity(gate); k++)
      c->users[lit_gate(gate->in[k])]++;
  }
}

static void set_plain_values(Circuit *c) {
  const Flat *flat = c->flat;
  c->values = ARENA_ARRAY(flat->arena, bool, c->gates.list.count);
  for (uint32_t i = 1; i < flat->nodes.count; i++) {
    const FlatNode *node = &flat->nodes.items[i];
    uint64_t typical = node->op == OP_VAR ? smt_var_info(flat->smt, node->term)->typical : 0;
    for (uint32_t k = 0; k < node->width && typical; k++, typical >>= 1)
      c->values[lit_gate(c->bits[i][k])] = typical & 1;
  }
}

Circuit *circuit_new(const Flat *flat, uint64_t max_gates) {
  if (estimated_gates(flat) > max_gates) return NULL;
  Circuit *c = ARENA_NEW(flat->arena, Circuit);
  *c = (Circuit){flat, gates_new(flat->arena), .bits = ARENA_ARRAY(flat->arena, Lit *, flat->nodes.count)};
  bool **repeats = narrow_variables(flat);
  for (uint32_t i = 1; i < flat->nodes.count; i++) {
    const FlatNode *node = &flat->nodes.items[i];
    c->bits[i] = node->op == OP_VAR ? variable(&c->gates, node->width, repeats[i]) : blast(c, node);
  }
  find_needed(c);
  set_plain_values(c);
  return c;
}

Solution circuit_solution(const Circuit *c, Answer answer) {
  if (answer != ANSWER_SAT) return (Solution){.answer = answer};
  const Flat *flat = c->flat;
  Term *values = ARENA_ARRAY(flat->arena, Term, flat->nodes.count);
  for (uint32_t i = 1; i < flat->nodes.count; i++) {
    const FlatNode *node = &flat->nodes.items[i];
    if (node->op != OP_VAR) continue;
    uint64_t *words = ARENA_ARRAY(flat->arena, uint64_t, node->width / 64 + 1);
    for (uint32_t k = 0; k < node->width; k++)
      words[k / 64] |= (uint64_t)c->values[lit_gate(c->bits[i][k])] << k % 64;
    values[i] = smt_const_from_words(flat->smt, node->width, words);
  }
  return (Solution){.answer = ANSWER_SAT, .values = values};
}
