/* Hash-consing, and the questions that a single node answers. */
#include "smt/term/store.h"

#include <assert.h>

#include "smt/rewrite/rewrite.h"
#include "support/hash.h"

enum { FIRST_SLOT_COUNT = 512 };

static void grow_slots(Smt *s) {
  uint32_t count = s->slot_count * 4;
  uint64_t *slots = ARENA_ARRAY(s->arena, uint64_t, count);
  for (uint32_t i = 0; i < s->slot_count; i++) {
    if (!s->slots[i]) continue;
    uint32_t at = (uint32_t)(s->slots[i] >> 32) & (count - 1);
    while (slots[at])
      at = (at + 1) & (count - 1);
    slots[at] = s->slots[i];
  }
  s->slots = slots;
  s->slot_count = count;
}

static bool same_node(const TermNode *a, const TermNode *b) {
  if (a->op != b->op || a->width != b->width) return false;
  if (a->op != OP_CONST) return a->aux == b->aux && !memcmp(a->args, b->args, sizeof a->args);
  if (a->width <= 64) return a->value == b->value;
  return !memcmp(a->words, b->words, word_count(a->width) * sizeof(uint64_t));
}

static Term intern(Smt *s, TermNode *node, uint64_t hash) {
  uint32_t tag = (uint32_t)(hash >> 32), at = tag & (s->slot_count - 1);
  for (; s->slots[at]; at = (at + 1) & (s->slot_count - 1))
    if (s->slots[at] >> 32 == tag && same_node(node_of(s, (Term)s->slots[at]), node)) return (Term)s->slots[at];

  if (node->op == OP_CONST && node->width > 64)
    node->words = arena_copy(s->arena, node->words, word_count(node->width) * sizeof(uint64_t));
  Term t = s->nodes.count;
  VEC_PUSH(s->arena, &s->nodes, *node);
  s->slots[at] = (uint64_t)tag << 32 | t;
  if (t > s->slot_count / 8 * 5) grow_slots(s);
  return t;
}

Term store_node(Smt *s, Op op, uint32_t width, uint32_t aux, Term a, Term b, Term c) {
  TermNode node = {.op = (uint8_t)op, .width = width, .aux = aux, .args = {a, b, c}};
  node.arity = (uint8_t)(!!a + !!b + !!c);
  node.kinds = node_of(s, a)->kinds | node_of(s, b)->kinds | node_of(s, c)->kinds;
  if (op == OP_VAR) node.kinds = (uint8_t)s->vars.items[aux]->kind;
  if (op == OP_APPLY) node.kinds |= (uint8_t)(s->vars.items[aux]->kind | VAR_FUNCTION);
  uint64_t shape = hash_mix((uint64_t)aux << 32 | width << 5 | op);
  return intern(s, &node, hash_mix(shape + ((uint64_t)a << 32 | b) + c * 0x9e3779b97f4a7c15));
}

Term smt_const_from_words(Smt *s, uint32_t width, const uint64_t *words) {
  if (width <= 64) return smt_const(s, width, words[0]);
  uint32_t count = word_count(width);
  uint64_t top_mask = low_mask(width - 64 * (count - 1)), small[8];
  if (words[count - 1] & ~top_mask) {
    uint64_t *copy = count <= COUNT_OF(small) ? small : ARENA_ARRAY(s->arena, uint64_t, count);
    memcpy(copy, words, count * sizeof *copy);
    copy[count - 1] &= top_mask;
    words = copy;
  }
  uint64_t hash = width;
  for (uint32_t i = 0; i < count; i++)
    hash = hash_add(hash, words[i]);
  return intern(s, &(TermNode){.op = OP_CONST, .width = width, .words = words}, hash);
}

static Term extended_const(Smt *s, uint32_t width, uint64_t low, uint64_t fill) {
  uint32_t count = word_count(width);
  uint64_t small[8], *words = count <= COUNT_OF(small) ? small : ARENA_ARRAY(s->arena, uint64_t, count);
  words[0] = low;
  for (uint32_t i = 1; i < count; i++)
    words[i] = fill;
  return smt_const_from_words(s, width, words);
}

static Term small_const(Smt *s, uint32_t width, uint64_t value) {
  return intern(s, &(TermNode){.op = OP_CONST, .width = width, .value = value}, hash_add(value, width));
}

Term smt_const(Smt *s, uint32_t width, uint64_t value) {
  assert(width);
  if (width == 1) return smt_bool(s, value & 1);
  return width <= 64 ? small_const(s, width, value & low_mask(width)) : extended_const(s, width, value, 0);
}

Term smt_const_signed(Smt *s, uint32_t width, int64_t value) {
  if (width <= 64 || value >= 0) return smt_const(s, width, (uint64_t)value);
  return extended_const(s, width, (uint64_t)value, UINT64_MAX);
}

Term smt_bool(Smt *s, bool value) {
  (void)s;
  return value ? TERM_TRUE : TERM_FALSE;
}

SmtFunction smt_function(Smt *s, VarInfo info) {
  const VarInfo *copy = arena_copy(s->arena, &info, sizeof info);
  VEC_PUSH(s->arena, &s->vars, copy);
  return s->vars.count - 1;
}

Term smt_var(Smt *s, VarInfo info) {
  assert(info.width && info.kind);
  return store_node(s, OP_VAR, info.width, smt_function(s, info), NO_TERM, NO_TERM, NO_TERM);
}

Smt *smt_new(Arena *arena, bool rewrite) {
  Smt *s = ARENA_NEW(arena, Smt);
  s->arena = arena;
  s->slot_count = FIRST_SLOT_COUNT;
  s->slots = ARENA_ARRAY(arena, uint64_t, s->slot_count);
  s->nodes.capacity = FIRST_SLOT_COUNT / 2;
  s->nodes.items = ARENA_ARRAY(arena, TermNode, s->nodes.capacity);
  VEC_PUSH(arena, &s->nodes, (TermNode){.op = OP_COUNT}); /* NO_TERM, which matches no operation */
  VEC_PUSH(arena, &s->vars, NULL);
  small_const(s, 1, 0);
  small_const(s, 1, 1);
  if (rewrite) s->rewriter = rewriter_new(s);
  return s;
}

Arena *smt_arena(const Smt *s) { return s->arena; }
uint32_t smt_term_count(const Smt *s) { return s->nodes.count; }
Op smt_op(const Smt *s, Term t) { return op_of(s, t); }
uint32_t smt_width(const Smt *s, Term t) { return width_of(s, t); }
uint32_t smt_arity(const Smt *s, Term t) { return node_of(s, t)->arity; }
Term smt_arg(const Smt *s, Term t, uint32_t i) { return arg_of(s, t, i); }
uint32_t smt_aux(const Smt *s, Term t) { return aux_of(s, t); }
uint32_t smt_kinds(const Smt *s, Term t) { return node_of(s, t)->kinds; }
bool smt_is_const(const Smt *s, Term t) { return is_const(s, t); }

const VarInfo *smt_var_info(const Smt *s, Term t) {
  assert(op_of(s, t) == OP_VAR || op_of(s, t) == OP_APPLY);
  return s->vars.items[aux_of(s, t)];
}

bool smt_is_true(const Smt *s, Term t) {
  (void)s;
  return t == TERM_TRUE;
}

bool smt_is_false(const Smt *s, Term t) {
  (void)s;
  return t == TERM_FALSE;
}

const uint64_t *smt_const_words(const Smt *s, Term t) {
  const TermNode *node = node_of(s, t);
  assert(node->op == OP_CONST);
  return node->width <= 64 ? &node->value : node->words;
}

static bool high_words_are(const TermNode *node, uint64_t fill) {
  for (uint32_t i = 1; i < word_count(node->width); i++)
    if (node->words[i] != (fill & low_mask(node->width - 64 * i))) return false;
  return true;
}

bool smt_get_u64(const Smt *s, Term t, uint64_t *value) {
  if (!is_const(s, t) || !high_words_are(node_of(s, t), 0)) return false;
  *value = smt_const_words(s, t)[0];
  return true;
}

bool smt_get_i64(const Smt *s, Term t, int64_t *value) {
  if (!is_const(s, t)) return false;
  int64_t low = sign_extend(smt_const_words(s, t)[0], min_u32(width_of(s, t), 64));
  if (!high_words_are(node_of(s, t), low < 0 ? UINT64_MAX : 0)) return false;
  *value = low;
  return true;
}
