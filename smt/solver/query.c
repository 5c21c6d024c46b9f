/* Terms of one bit are Booleans here, and become bit-vectors where an operation needs that. */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "smt/solver/smtlib.h"

typedef struct {
  const Flat *flat;
  FILE *out;
} Printer;

static const char *const on_words[OP_COUNT] = {
    [OP_NOT] = "bvnot",   [OP_AND] = "bvand", [OP_OR] = "bvor",     [OP_XOR] = "bvxor",   [OP_ADD] = "bvadd",
    [OP_SUB] = "bvsub",   [OP_MUL] = "bvmul", [OP_UDIV] = "bvudiv", [OP_UREM] = "bvurem", [OP_SDIV] = "bvsdiv",
    [OP_SREM] = "bvsrem", [OP_SHL] = "bvshl", [OP_LSHR] = "bvlshr", [OP_ASHR] = "bvashr", [OP_CONCAT] = "concat",
    [OP_EQ] = "=",        [OP_ULT] = "bvult", [OP_SLT] = "bvslt",   [OP_ITE] = "ite"};

static const char *const on_booleans[OP_COUNT] = {
    [OP_NOT] = "not", [OP_AND] = "and", [OP_OR] = "or", [OP_XOR] = "xor", [OP_ITE] = "ite"};

static bool is_logic(const FlatNode *node) { return node->width == 1 && on_booleans[node->op]; }
static bool is_boolean(const FlatNode *node) { return is_logic(node) || (node->op >= OP_EQ && node->op <= OP_SMULO); }

static void print_use(const Printer *p, uint32_t index, bool as_boolean) {
  bool boolean = is_boolean(&p->flat->nodes.items[index]);
  if (boolean == as_boolean)
    fprintf(p->out, " v%u", index);
  else
    fprintf(p->out, boolean ? " (ite v%u #b1 #b0)" : " (= v%u #b1)", index);
}

static void print_constant(const Printer *p, const FlatNode *node) {
  const uint64_t *words = smt_const_words(p->flat->smt, node->term);
  fputs("#b", p->out);
  for (uint32_t i = node->width; i-- > 0;)
    putc_unlocked(words[i / 64] >> i % 64 & 1 ? '1' : '0', p->out);
}

/* The product at twice the width is not the extension of its own low half. */
static void print_overflow(const Printer *p, const FlatNode *node) {
  uint32_t width = flat_arg_width(p->flat, node, 0);
  const char *extend = node->op == OP_SMULO ? "sign_extend" : "zero_extend";
  fputs("(let ((p (bvmul", p->out);
  for (uint32_t k = 0; k < 2; k++) {
    fprintf(p->out, " ((_ %s %u)", extend, width);
    print_use(p, node->args[k], false);
    fputs(")", p->out);
  }
  fprintf(p->out, "))) (distinct p ((_ %s %u) ((_ extract %u 0) p))))", extend, width, width - 1);
}

static void print_operation(const Printer *p, const FlatNode *node) {
  if (node->op == OP_EXTRACT)
    fprintf(p->out, "((_ extract %u %u)", node->aux + node->width - 1, node->aux);
  else if (node->op == OP_SEXT)
    fprintf(p->out, "((_ sign_extend %u)", node->width - flat_arg_width(p->flat, node, 0));
  else
    fprintf(p->out, "(%s", (is_logic(node) ? on_booleans : on_words)[node->op]);
  for (uint32_t k = 0; k < node->arity; k++)
    print_use(p, node->args[k], is_logic(node) || (node->op == OP_ITE && k == 0));
  fputs(")", p->out);
}

static void print_assertion(const Printer *p) {
  uint32_t open = 1;
  fputs("(assert\n", p->out);
  for (uint32_t i = 1; i < p->flat->nodes.count; i++) {
    const FlatNode *node = &p->flat->nodes.items[i];
    if (node->op == OP_VAR) continue;
    fprintf(p->out, "(let ((v%u ", i);
    if (node->op == OP_CONST)
      print_constant(p, node);
    else if (node->op == OP_UMULO || node->op == OP_SMULO)
      print_overflow(p, node);
    else
      print_operation(p, node);
    fputs("))\n", p->out);
    open++;
  }
  fputs("(and true true", p->out);
  VEC_EACH (root, &p->flat->roots)
    print_use(p, *root, true);
  for (uint32_t i = 0; i <= open; i++)
    putc_unlocked(')', p->out);
}

const char *smtlib_query(const Flat *flat, bool ask_values) {
  char *text = NULL;
  size_t length = 0;
  Printer p = {flat, open_memstream(&text, &length)};
  if (!p.out) _exit(EXIT_OUT_OF_MEMORY);
  if (ask_values) fputs("(set-option :produce-models true)\n", p.out);
  fputs("(set-logic QF_BV)\n", p.out);
  for (uint32_t i = 1; i < flat->nodes.count; i++)
    if (flat->nodes.items[i].op == OP_VAR)
      fprintf(p.out, "(declare-fun v%u () (_ BitVec %u))\n", i, flat->nodes.items[i].width);
  print_assertion(&p);
  fputs("\n(check-sat)\n", p.out);
  for (uint32_t i = 1; ask_values && i < flat->nodes.count; i++)
    if (flat->nodes.items[i].op == OP_VAR) fprintf(p.out, "(get-value (v%u))\n", i);
  fputs("(exit)\n", p.out);
  if (ferror(p.out) || fclose(p.out) != 0) _exit(EXIT_OUT_OF_MEMORY);
  const char *query = arena_strndup(flat->arena, text, length);
  free(text);
  return query;
}
