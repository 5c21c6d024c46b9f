#include "smt/confirm/copy.h"

#include <assert.h>

#include "smt/flat.h"
#include "smt/term/store.h"

bool copy_commutes(Op op, uint32_t aux) { return op == OP_EQ || flat_commutes(&(FlatNode){.op = op, .aux = aux}); }

Term copy_make(Smt *s, Op op, uint32_t width, uint32_t aux, Term a, Term b, Term c) {
  bool swap = copy_commutes(op, aux) && (is_const(s, a) != is_const(s, b) ? is_const(s, a) : a > b);
  return smt_make(s, op, width, aux, swap ? b : a, swap ? a : b, c);
}

/* The next variable or function, which has t's width. The hint only helps the search for models. */
static uint32_t next_name(Copier *copier, Term t, bool function) {
  const Smt *from = copier->from;
  Smt *to = copier->to->smt;
  VarInfo info = {.name = "v", .width = width_of(from, t), .kind = VAR_INPUT};
  if (op_of(from, t) == OP_VAR || op_of(from, t) == OP_APPLY) {
    info.hint = smt_var_info(from, t)->hint;
    info.typical = smt_var_info(from, t)->typical;
  }
  assert(copier->count < 1u << 27 && info.hint < 16);
  uint64_t key = (uint64_t)info.width << 32 | copier->count++ << 5 | (uint32_t)info.hint << 1 | function;
  uint32_t name = (uint32_t)map_get(&copier->to->numbered, key);
  if (!name) {
    name = function ? smt_function(to, info) : smt_var(to, info);
    map_put(smt_arena(to), &copier->to->numbered, key, name);
  }
  return name;
}

static bool becomes_variable(const Copier *copier, Term t) {
  return op_of(copier->from, t) == OP_VAR || (copier->cut && map_get(copier->cut, t));
}

static Term copy_of(const Copier *copier, Term t) { return t ? (Term)map_get(&copier->copies, t) : NO_TERM; }

/* Its operands have been copied, unless it becomes a variable. */
static Term copy_node(Copier *copier, Term t) {
  const TermNode node = *node_of(copier->from, t);
  Smt *to = copier->to->smt;
  if (becomes_variable(copier, t)) return next_name(copier, t, false);
  if (node.op == OP_CONST) return smt_const_from_words(to, node.width, smt_const_words(copier->from, t));
  uint32_t aux = node.aux;
  if (node.op == OP_APPLY) {
    if (!map_get(&copier->functions, aux)) map_put(copier->arena, &copier->functions, aux, next_name(copier, t, true));
    aux = (uint32_t)map_get(&copier->functions, aux);
  }
  return copy_make(to, (Op)node.op, node.width, aux, copy_of(copier, node.args[0]), copy_of(copier, node.args[1]),
                   copy_of(copier, node.args[2]));
}

static Term first_missing_operand(const Copier *copier, Term t) {
  const TermNode *node = node_of(copier->from, t);
  for (uint32_t i = 0; i < node->arity && !becomes_variable(copier, t); i++)
    if (!copy_of(copier, node->args[i])) return node->args[i];
  return NO_TERM;
}

Term copy_term(Copier *copier, Term t) {
  Term first[64];
  TermVec stack = {first, 0, COUNT_OF(first)};
  if (t && !copy_of(copier, t)) VEC_PUSH(copier->arena, &stack, t);
  while (stack.count) {
    Term missing = first_missing_operand(copier, VEC_LAST(&stack));
    if (missing) {
      VEC_PUSH(copier->arena, &stack, missing);
      continue;
    }
    Term top = VEC_POP(&stack);
    map_put(copier->arena, &copier->copies, top, copy_node(copier, top));
  }
  return copy_of(copier, t);
}
