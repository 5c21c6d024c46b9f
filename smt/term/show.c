/* Terms as text. */
#include "smt/term/store.h"

#include <string.h>

enum { LONGEST_INLINE = 100 };

const char *smt_op_name(Op op) {
  static const char *const names[OP_COUNT] = {"const", "var",  "apply", "not",    "and",     "or",   "xor",
                                              "add",   "sub",  "mul",   "udiv",   "urem",    "sdiv", "srem",
                                              "shl",   "lshr", "ashr",  "concat", "extract", "sext", "eq",
                                              "ult",   "slt",  "umulo", "smulo",  "ite",     "float"};
  return names[op];
}

static char *head(Smt *s, Arena *scratch, Term t) {
  Op op = op_of(s, t);
  uint32_t width = width_of(s, t);
  switch (op) {
  case OP_CONST: return arena_printf(scratch, "%s:%u", smt_const_text(s, t, 10, width > 1), width);
  case OP_VAR:
  case OP_APPLY: {
    const char *name = smt_var_info(s, t)->name;
    return arena_printf(scratch, "%s#%u:%u", name ? name : "", aux_of(s, t), width);
  }
  case OP_EXTRACT: return arena_printf(scratch, "extract %u %u", aux_of(s, t), width);
  case OP_SEXT: return arena_printf(scratch, "sext %u", width);
  case OP_FLOAT: return arena_printf(scratch, "float %#x", aux_of(s, t));
  default: return arena_strdup(scratch, smt_op_name(op));
  }
}

char *smt_show(Smt *s, Term t) {
  Arena scratch = {0};
  TermVec terms = smt_subterms(s, &scratch, &t, 1, 0);
  Map uses = {0}, texts = {0};
  VEC(char *) lines = {0};
  VEC_EACH (u, &terms)
    for (uint32_t i = 0; i < smt_arity(s, *u); i++)
      map_put(&scratch, &uses, arg_of(s, *u, i), map_get(&uses, arg_of(s, *u, i)) + 1);

  size_t size = 1;
  VEC_EACH (u, &terms) {
    char *text = head(s, &scratch, *u);
    uint32_t arity = smt_arity(s, *u);
    for (uint32_t i = 0; i < arity; i++)
      text = arena_printf(&scratch, "%s %s", text, (char *)map_get_pointer(&texts, arg_of(s, *u, i)));
    if (arity) text = arena_printf(&scratch, "(%s)", text);
    if (*u == t || (arity && (map_get(&uses, *u) > 1 || strlen(text) > LONGEST_INLINE))) {
      VEC_PUSH(&scratch, &lines, *u == t ? text : arena_printf(&scratch, "$%u = %s\n", *u, text));
      size += strlen(VEC_LAST(&lines));
      text = arena_printf(&scratch, "$%u", *u);
    }
    map_put_pointer(&scratch, &texts, *u, text);
  }

  char *all = arena_alloc(s->arena, size), *end = all;
  VEC_EACH (line, &lines)
    end = stpcpy(end, *line);
  arena_free(&scratch);
  return all;
}
