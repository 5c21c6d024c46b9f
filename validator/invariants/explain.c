/* Invariants in words, for --verbose. */
#include <string.h>

#include "support/util.h"
#include "validator/induction/invariant.h"
#include "validator/invariants/houdini.h"

enum { DEEPEST_SHOWN = 5, MOST_SHOWN = 24 };

typedef struct {
  Smt *smt;
  Arena *arena;
  Listing listings[SIDE_COUNT];
  Map names; /* of variables */
} InvariantWriter;

static const char *side_name(Side side) { return side == SIDE_SOURCE ? "src" : "tgt"; }

static const char *write_term(InvariantWriter *w, Term t, uint32_t depth);

static const char *write_operand(InvariantWriter *w, Term t, uint32_t i, uint32_t depth) {
  Term arg = smt_arg(w->smt, t, i);
  const char *text = write_term(w, arg, depth + 1);
  bool bare = !strchr(text, ' ') || map_get(&w->names, arg) || smt_op(w->smt, arg) == OP_APPLY;
  return bare ? text : arena_printf(w->arena, "(%s)", text);
}

static const char *write_operation(InvariantWriter *w, Term t, uint32_t depth, bool negated) {
  static const char *const signs[OP_COUNT][2] = {
      [OP_AND] = {"&"}, [OP_OR] = {"|"},        [OP_XOR] = {"^"},         [OP_ADD] = {"+"},        [OP_SUB] = {"-"},
      [OP_MUL] = {"*"}, [OP_EQ] = {"==", "!="}, [OP_ULT] = {"<u", ">=u"}, [OP_SLT] = {"<s", ">=s"}};
  Smt *s = w->smt;
  Op op = smt_op(s, t);
  if (negated && !signs[op][1])
    return arena_printf(w->arena, strchr(write_term(w, t, depth), ' ') ? "not (%s)" : "not %s",
                        write_term(w, t, depth));
  if (signs[op][0])
    return arena_printf(w->arena, "%s %s %s", write_operand(w, t, 0, depth), signs[op][negated],
                        write_operand(w, t, 1, depth));
  if (op == OP_EXTRACT)
    return arena_printf(w->arena, "%s[%u:%u]", write_operand(w, t, 0, depth), smt_aux(s, t) + smt_width(s, t) - 1,
                        smt_aux(s, t));
  if (op == OP_CONCAT && smt_is_true(s, smt_is_zero(s, smt_arg(s, t, 0))))
    return arena_printf(w->arena, "zext(%s)", write_term(w, smt_arg(s, t, 1), depth + 1));
  const char *text = op == OP_APPLY ? smt_var_info(s, t)->name : smt_op_name(op);
  for (uint32_t i = 0; i < smt_arity(s, t); i++)
    text = arena_printf(w->arena, "%s%s%s", text, i ? ", " : "(", write_term(w, smt_arg(s, t, i), depth + 1));
  return arena_printf(w->arena, "%s)", text);
}

static const char *write_term(InvariantWriter *w, Term t, uint32_t depth) {
  Smt *s = w->smt;
  if (map_get(&w->names, t)) return map_get_pointer(&w->names, t);
  if (smt_is_const(s, t))
    return smt_width(s, t) > 1 ? smt_const_text(s, t, 10, true) : smt_is_true(s, t) ? "true" : "false";
  if (smt_op(s, t) == OP_VAR) return smt_var_info(s, t)->name;
  if (depth > DEEPEST_SHOWN) return "...";
  return smt_op(s, t) == OP_NOT ? write_operation(w, smt_arg(s, t, 0), depth, true)
                                : write_operation(w, t, depth, false);
}

static void name(InvariantWriter *w, Term t, const char *format, const char *what) {
  if (t && smt_op(w->smt, t) == OP_VAR) map_put_pointer(w->arena, &w->names, t, arena_printf(w->arena, format, what));
}

static const char *local_name(InvariantWriter *w, const Run *run, uint32_t local) {
  const Local *block = &run->locals.items[local];
  return block->inst && !block->frame->caller ? w->listings[run->exec.side].names[block->inst->reg] : "copy";
}

static const char *storage_name(InvariantWriter *w, const Product *p, const ProductCut *cut, const Carried *c) {
  const Run *run = p->runs[c->side];
  uint32_t block = cut->sides[c->side].cut;
  const CfgBlock *place = &run->now.frame->cfg->blocks[block];
  switch (c->storage) {
  case STORAGE_REGISTER: {
    uint32_t reg = c->index < place->phi_count ? run->exec.function->blocks[block].insts[c->index].reg
                                               : place->carried.items[c->index - place->phi_count];
    const char *text = w->listings[c->side].names[reg];
    return c->lane_count > 1 ? arena_printf(w->arena, "%s<%u>", text, c->lane) : text;
  }
  case STORAGE_DEAD: return arena_printf(w->arena, "dead(%s)", local_name(w, run, c->index));
  case STORAGE_ESCAPED: return arena_printf(w->arena, "escaped(%s)", local_name(w, run, c->index));
  case STORAGE_IDIOM: return "bytes_written";
  case STORAGE_CAPTURED: return "captured";
  case STORAGE_ALLOCATIONS: return "allocations";
  case STORAGE_DEALLOCATIONS: return "deallocations";
  default: {
    const Place *at = &c->location.at;
    const char *base = at->local == NO_LOCAL ? write_term(w, at->block, 2) : local_name(w, run, at->local);
    return arena_printf(w->arena, "memory(%s,%s)", base, write_term(w, at->offset, 2));
  }
  }
}

static void name_variables(InvariantWriter *w, const Product *p, const ProductCut *cut) {
  VEC_EACH (c, &cut->carried) {
    const char *text = arena_printf(w->arena, "%s.%s", side_name(c->side), storage_name(w, p, cut, c));
    name(w, c->bits.now, "%s", text);
    name(w, c->poison.now, "poison(%s)", text);
    name(w, c->loose.now, "undef(%s)", text);
    name(w, c->block.now, "block(%s)", text);
    name(w, c->tag.now, "based_on(%s)", text);
  }
}

static void name_parameters(InvariantWriter *w, const Run *source) {
  for (uint32_t i = 0; i < source->exec.function->param_count; i++) {
    if (source->arguments[i].type->lane_count != 1) continue;
    Lane lane = source->arguments[i].lanes[0];
    const char *text = w->listings[SIDE_SOURCE].names[i];
    name(w, lane.bits, "%s", text);
    name(w, lane.poison, "poison(%s)", text);
    if (lane.provenance) name(w, smt_trunc(w->smt, lane.provenance, EXTERNAL_BITS), "block(%s)", text);
  }
}

const char *explain_loop(const Product *p, const LoopPair *loop_pair) {
  Side side = loop_pair->heads[SIDE_TARGET] == NO_BLOCK ? SIDE_SOURCE : SIDE_TARGET;
  return arena_printf(p->arena, "the %s's loop %%%s", side == SIDE_SOURCE ? "source" : "target",
                      ir_listing(p->arena, p->world->pair->functions[side]).labels[loop_pair->heads[side]]);
}

static const char *heading(InvariantWriter *w, const Product *p, const ProductCut *cut) {
  Alignment how = cut->loop_pair->alignment;
  const char *loop = explain_loop(p, cut->loop_pair);
  if (!cut->paired) return arena_printf(w->arena, "%s, which the target lacks:", loop);
  return arena_printf(w->arena, "%s keeps step with %u iteration%s of the source from %%%s%s:", loop, how.iterations,
                      how.iterations > 1 ? "s" : "", w->listings[SIDE_SOURCE].labels[cut->sides[SIDE_SOURCE].cut],
                      how.peel ? arena_printf(w->arena, ", after %u", how.peel) : "");
}

/* The variables that are defined, and then the rest in terms of those that are not. */
static const char *write_invariant(InvariantWriter *w, Induction *in, const ProductCut *cut, const char *text) {
  Smt *s = w->smt;
  Map shown = {0};
  uint32_t count = 0;
  VEC_EACH (c, &cut->carried) {
    Term value = induction_simplify(in, c->bits.now);
    if (value != c->bits.now)
      text = arena_printf(w->arena, "%s\n  %s == %s", text, write_term(w, c->bits.now, 0), write_term(w, value, 1));
  }
  VEC_EACH (c, &cut->invariants) {
    Term holds = invariant_is_standing(cut, c) ? induction_simplify(in, c->holds) : smt_bool(s, true);
    if (smt_is_true(s, holds) || map_get(&shown, holds)) continue;
    map_put(w->arena, &shown, holds, 1);
    if (count++ < MOST_SHOWN) text = arena_printf(w->arena, "%s\n  %s", text, write_term(w, holds, 0));
  }
  if (count > MOST_SHOWN) text = arena_printf(w->arena, "%s\n  and %u more", text, count - MOST_SHOWN);
  return cut->loop_pair->mod_set.writes ? arena_printf(w->arena, "%s\n  the memories agree%s", text,
                                                       cut->loop_pair->mod_set.apart.count ? " elsewhere" : "")
                                        : text;
}

const char *explain_invariants(Induction *in) {
  const Product *p = in->product;
  const Function *const *sides = p->world->pair->functions;
  InvariantWriter w = {
      in->smt, in->arena, {ir_listing(in->arena, sides[SIDE_SOURCE]), ir_listing(in->arena, sides[SIDE_TARGET])}, {0}};
  name_parameters(&w, p->runs[SIDE_SOURCE]);
  const char *text = "";
  VEC_EACH (cut, &p->joined) {
    name_variables(&w, p, *cut);
    text =
        write_invariant(&w, in, *cut, arena_printf(in->arena, "%s%s%s", text, *text ? "\n" : "", heading(&w, p, *cut)));
  }
  return text;
}
