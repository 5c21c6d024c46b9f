#include "smt/flat.h"

#include "smt/float/float.h"

static uint32_t append(Flat *flat, Term t) {
  const Smt *s = flat->smt;
  FlatNode node = {t, smt_op(s, t), smt_width(s, t), smt_aux(s, t), smt_arity(s, t), {0}};
  for (uint32_t i = 0; i < node.arity; i++)
    node.args[i] = (uint32_t)map_get(&flat->index, smt_arg(s, t, i));
  VEC_PUSH(flat->arena, &flat->nodes, node);
  return flat->nodes.count - 1;
}

static Term first_missing_argument(const Flat *flat, Term t) {
  for (uint32_t i = 0; i < smt_arity(flat->smt, t); i++)
    if (!map_get(&flat->index, smt_arg(flat->smt, t, i))) return smt_arg(flat->smt, t, i);
  return NO_TERM;
}

uint32_t flat_add(Flat *flat, Term t) {
  if (!flat->nodes.count) VEC_PUSH(flat->arena, &flat->nodes, (FlatNode){0});
  Term first[64];
  TermVec stack = {first, 0, sizeof first / sizeof *first};
  uint32_t node = (uint32_t)map_get(&flat->index, t);
  if (!node) VEC_PUSH(flat->arena, &stack, t);
  while (stack.count) {
    Term top = VEC_LAST(&stack), seen = flat->view ? flat->view(flat->context, top) : top;
    node = seen == top ? 0 : (uint32_t)map_get(&flat->index, seen);
    Term missing = seen == top ? first_missing_argument(flat, top) : node ? NO_TERM : seen;
    if (missing) {
      VEC_PUSH(flat->arena, &stack, missing);
      continue;
    }
    if (!node) node = append(flat, top);
    map_put(flat->arena, &flat->index, top, node);
    stack.count--;
  }
  return node;
}

void flat_add_roots(Flat *flat, const Term *roots, uint32_t count) {
  for (uint32_t i = 0; i < count; i++) {
    uint32_t node = flat_add(flat, roots[i]);
    VEC_PUSH(flat->arena, &flat->roots, node);
  }
}

bool flat_same_operation(const Flat *flat, const FlatNode *a, const FlatNode *b) {
  return a->op == b->op && a->aux == b->aux && a->width == b->width &&
         flat_arg_width(flat, a, 0) == flat_arg_width(flat, b, 0);
}

bool flat_commutes(const FlatNode *node) {
  Op op = node->op;
  if (op != OP_FLOAT) return (op >= OP_AND && op <= OP_ADD) || op == OP_MUL || op == OP_UMULO || op == OP_SMULO;
  FloatKind kind = float_op(node->aux).kind;
  return kind == FLOAT_ADD || kind == FLOAT_MUL || kind == FLOAT_FMA;
}

Term flat_fold(const Flat *flat, const FlatNode *node, const Term *values) {
  if (!node->arity && node->op != OP_APPLY) return node->term;
  const uint32_t *args = node->args;
  return smt_make(flat->smt, node->op, node->width, node->aux, values[args[0]], values[args[1]], values[args[2]]);
}

bool flat_satisfied(const Flat *flat, Term *values) {
  for (uint32_t i = 1; i < flat->nodes.count; i++)
    if (flat->nodes.items[i].op != OP_VAR) values[i] = flat_fold(flat, &flat->nodes.items[i], values);
  VEC_EACH (root, &flat->roots)
    if (!smt_is_true(flat->smt, values[*root])) return false;
  return true;
}
