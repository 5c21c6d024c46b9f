/* Recognises a loop of the source that fills or copies a range, a piece in each iteration. */
#include "validator/induction/summary.h"
#include "validator/induction/terms.h"
#include "validator/invariants/places.h"

enum { MOST_IDIOMS = 4 };

/* The access as the first iteration makes it. False unless it moves by its own length in each iteration. */
static bool rewind_access(Product *p, const ProductCut *cut, Access *access, bool *downwards) {
  Smt *s = p->smt;
  Term offset = term_plain(p, access->at.offset);
  Term step = term_plain(p, smt_sub(s, term_at_edge(p, cut, AT_BACK, &(Map){0}, offset), offset));
  access->length = term_plain(p, access->length);
  *downwards = step == smt_neg(s, access->length);
  /* The step of a narrow index is exact only while that does not wrap, so the first step stands in for it. */
  if (step != access->length && !*downwards) {
    step = term_plain(p, term_at_edge(p, cut, AT_ENTRY, &(Map){0}, step));
    *downwards = step == smt_neg(s, access->length);
    if (smt_is_const(s, step) && step != access->length && !*downwards) return false;
  }
  access->at.when = smt_bool(s, true);
  access->at.offset = term_plain(p, term_at_edge(p, cut, AT_ENTRY, &(Map){0}, offset));
  access->at.block = term_plain(p, access->at.block);
  access->at.tag = term_plain(p, access->at.tag);
  access->wild = term_plain(p, access->wild);
  return true;
}

static const Access *access_of(const Run *run, Portion iteration, const Inst *inst, uint32_t reg) {
  for (const Access *a = run->accesses.items + iteration.begin; a < run->accesses.items + iteration.end; a++)
    if (!a->writes && (inst->call ? a->inst == inst : a->inst->opcode == INST_LOAD && a->inst->reg == reg)) return a;
  return NULL;
}

static bool recognise(Product *p, const ProductCut *cut, const Access *write, LoopIdiom *idiom) {
  Run *run = p->runs[SIDE_SOURCE];
  const CutSide *cut_side = &cut->sides[SIDE_SOURCE];
  const Operand *stored = write->inst->operands[0];
  const Access *read =
      access_of(run, cut_side->accesses, write->inst, stored->kind == OPERAND_REGISTER ? stored->reg : UINT32_MAX);
  *idiom = (LoopIdiom){.to = *write};
  if (!rewind_access(p, cut, &idiom->to, &idiom->downwards)) return false;
  if (read && read->at.local == NO_LOCAL) {
    bool downwards;
    idiom->from = *read;
    if (!rewind_access(p, cut, &idiom->from, &downwards) || downwards != idiom->downwards) return false;
  } else {
    const Mem *mem = cut_side->states[AT_BACK].shared;
    while (mem && (mem->at.offset != write->at.offset || !mem->value.bits))
      mem = mem->previous;
    if (!mem) return false;
    idiom->byte =
        (Lane){term_plain(p, smt_trunc(p->smt, mem->value.bits, 8)), term_plain(p, mem->value.poison), NO_TERM};
  }
  return idiom_is_fixed(p, cut, idiom);
}

void idioms_guess(Product *p, const ProductCut *cut) {
  ModSet *mod_set = &cut->loop_pair->mod_set;
  const CutSide *source = &cut->sides[SIDE_SOURCE], *target = &cut->sides[SIDE_TARGET];
  if (mod_set->idioms.count || mod_set->calls || mod_set->frees || !source->states[AT_BACK].path ||
      cut->loop_pair->alignment.iterations != 1 ||
      (cut->paired && target->states[AT_BACK].shared != target->iteration.shared))
    return;
  LoopIdiomVec idioms = {0};
  for (uint32_t i = source->accesses.begin; i < source->accesses.end; i++) {
    const Access *access = &p->runs[SIDE_SOURCE]->accesses.items[i];
    LoopIdiom idiom;
    if (!access->writes || access->at.local != NO_LOCAL) continue;
    if (idioms.count == MOST_IDIOMS || !recognise(p, cut, access, &idiom)) return;
    VEC_PUSH(p->arena, &idioms, idiom);
  }
  if (!idioms.count) return;
  mod_set->idioms = idioms;
  mod_set->writes = false;
  p->reshaped = true;
}
