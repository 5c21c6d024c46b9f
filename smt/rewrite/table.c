/* Bitwise functions of a few terms, told apart by their truth tables. */
#include "smt/rewrite/rules.h"

enum { MOST_INPUTS = 6 };

typedef struct {
  uint64_t rows;            /* bit r is the value where input i has bit i of r */
  Term inputs[MOST_INPUTS]; /* ascending, then NO_TERM */
} Table;

/* The rows in which input i is 1. */
static const uint64_t INPUT[MOST_INPUTS] = {0xaaaaaaaaaaaaaaaa, 0xcccccccccccccccc, 0xf0f0f0f0f0f0f0f0,
                                            0xff00ff00ff00ff00, 0xffff0000ffff0000, 0xffffffff00000000};

static uint32_t input_count(const Table *table) {
  uint32_t count = 0;
  while (count < MOST_INPUTS && table->inputs[count])
    count++;
  return count;
}

static uint64_t with_input(uint64_t rows, uint32_t i, bool value) {
  uint64_t half = rows & (value ? INPUT[i] : ~INPUT[i]);
  return half | (value ? half >> (1 << i) : half << (1 << i));
}

/* Input `from` becomes input `to`, on which the function did not depend. */
static uint64_t move_input(uint64_t rows, uint32_t from, uint32_t to) {
  return (with_input(rows, from, true) & INPUT[to]) | (with_input(rows, from, false) & ~INPUT[to]);
}

static Table table_of(const Smt *s, Term t, bool open) {
  bool negated = op_of(s, t) == OP_NOT;
  if (negated) t = arg_of(s, t, 0);
  Op op = op_of(s, t);
  uint64_t note =
      open && (op == OP_AND || op == OP_OR || op == OP_XOR || op == OP_ITE) ? note_get(s, t, NOTE_TABLE) : 0;
  Table table = note ? *(const Table *)key_data(s, (Key)(note >> 1)) : (Table){INPUT[0], {t}};
  if (negated != (note & 1)) table.rows = ~table.rows;
  return table;
}

static bool add_input(Table *table, Term t) {
  for (uint32_t i = 0; i < MOST_INPUTS && t; i++) {
    Term here = table->inputs[i];
    if (here == t) return true;
    if (!here || here > t) table->inputs[i] = t, t = here;
  }
  return !t;
}

static bool combine(const Smt *s, const RewriteNode *n, bool open, Table *out) {
  Term args[3] = {n->a, n->b, n->c};
  uint32_t arity = n->c ? 3 : 2;
  Table parts[3] = {0};
  *out = (Table){0};
  for (uint32_t i = 0; i < arity; i++) {
    parts[i] = table_of(s, args[i], open);
    for (uint32_t j = 0; j < MOST_INPUTS && parts[i].inputs[j]; j++)
      if (!add_input(out, parts[i].inputs[j])) return false;
  }
  for (Table *part = parts; part < parts + arity; part++)
    for (uint32_t from = input_count(part), to = MOST_INPUTS - 1; from-- > 0;) {
      while (out->inputs[to] != part->inputs[from])
        to--;
      if (to != from) part->rows = move_input(part->rows, from, to);
    }
  uint64_t a = parts[0].rows, b = parts[1].rows, c = parts[2].rows;
  out->rows = n->op == OP_AND ? a & b : n->op == OP_OR ? a | b : n->op == OP_XOR ? a ^ b : (a & b) | (~a & c);
  return true;
}

static bool drop_idle_inputs(Table *table) {
  uint32_t count = input_count(table), kept = 0;
  for (uint32_t i = 0; i < count; i++) {
    Term input = table->inputs[i];
    table->inputs[i] = NO_TERM;
    if (with_input(table->rows, i, false) == table->rows) continue;
    if (kept != i) table->rows = move_input(table->rows, i, kept);
    table->inputs[kept++] = input;
  }
  return kept < count;
}

/* Shannon's expansion over the first `count` inputs. */
static Term spell(Smt *s, uint32_t width, const Term *inputs, uint32_t count, uint64_t rows) {
  if (rows == 0 || rows == UINT64_MAX) return smt_const_signed(s, width, (int64_t)rows);
  uint64_t set = with_input(rows, count - 1, true), clear = with_input(rows, count - 1, false);
  Term x = inputs[count - 1], otherwise = spell(s, width, inputs, count - 1, clear);
  if (set == clear) return otherwise;
  if (set == ~clear) return smt_xor(s, x, otherwise);
  Term then = spell(s, width, inputs, count - 1, set);
  if (width == 1) return smt_ite(s, x, then, otherwise);
  if (set == UINT64_MAX) return smt_or(s, x, otherwise);
  if (clear == UINT64_MAX) return smt_implies(s, x, then);
  then = smt_and(s, x, then);
  return smt_or(s, then, smt_and(s, smt_not(s, x), otherwise));
}

static bool is_input(const Smt *s, const Table *table, Term t) {
  if (op_of(s, t) == OP_NOT) t = arg_of(s, t, 0);
  return t == table->inputs[0] || t == table->inputs[1];
}

/* The same function of the same few terms is one term, and an input that makes no difference goes. */
Term rule_same_table(Smt *s, RewriteNode *n) {
  if (n->op == OP_ITE && n->width > 1) return NO_TERM;
  Table table;
  if (!combine(s, n, true, &table)) combine(s, n, false, &table);
  bool dropped = drop_idle_inputs(&table), negated = table.rows & 1;
  uint32_t count = input_count(&table);
  if (count < 2) return spell(s, n->width, table.inputs, count, table.rows);

  uint64_t rows = table.rows;
  if (negated) table.rows = ~rows;
  Key key = key_intern(s, KEY_TABLE, &table, sizeof table);
  if (key_term(s, key)) return not_if(s, negated, key_term(s, key));
  if (dropped && count > 3) return NO_TERM;
  n->claims[n->claim_count++] = (KeyClaim){key, negated, NOTE_TABLE, (uint64_t)key << 1 | negated};
  bool direct = !n->c && is_input(s, &table, n->a) && is_input(s, &table, n->b);
  return dropped || (count == 2 && !direct) ? spell(s, n->width, table.inputs, count, rows) : NO_TERM;
}
