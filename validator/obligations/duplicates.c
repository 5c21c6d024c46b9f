/* Calls that the target must not have more of than the source, although each execution makes the same ones. */
#include <string.h>

#include "validator/obligations/obligations.h"

static bool calls(const Inst *site, const Global *callee) {
  return site->call->callee->kind == OPERAND_GLOBAL && site->call->callee->global == callee;
}

static uint32_t count_sites(const Obligations *o, Side side, const Global *callee) {
  uint32_t count = 0;
  VEC_EACH (site, &o->source->exec.world->survey.calls[side])
    count += calls(*site, callee);
  return count;
}

static bool gains_sites(const Obligations *o, const Global *callee) {
  return count_sites(o, SIDE_TARGET, callee) > count_sites(o, SIDE_SOURCE, callee);
}

/* LangRef, 'noduplicate'. More sites are sure to be copies where none can have come from an indirect call or from
 * inlining. convergence.c sees to copies that take the place of another site. */
static void keep_noduplicate(Obligations *o) {
  bool has_more = false, has_other_origin = false;
  VEC_EACH (site, &o->source->exec.world->survey.calls[SIDE_SOURCE]) {
    const Call *call = (*site)->call;
    if (call->callee->kind == OPERAND_ASM) continue;
    const Global *callee = call->function && call->callee->kind == OPERAND_GLOBAL ? call->callee->global : NULL;
    has_other_origin |= !callee || callee->sides[SIDE_SOURCE].definition >= DEFINITION_EQUIVALENT;
    if (callee && (call->attrs.flags | call->function->attrs.flags) & FN_NODUPLICATE)
      has_more |= gains_sites(o, callee);
  }
  obligations_add(o, (Violation){.kind = VIOLATION_INTERFACE,
                                 .reason = "a noduplicate call is duplicated",
                                 .when = smt_bool(o->smt, has_more),
                                 .maybe_spurious = smt_bool(o->smt, has_other_origin),
                                 .why_spurious = "where the target's noduplicate calls come from"});
}

/* The run makes two calls of that callee which the model gives one result. */
static Term repeats_pure_call(Smt *s, const Run *run, const Global *callee) {
  Term repeats = smt_bool(s, false);
  VEC_EACH (later, &run->pure_calls)
    for (const Event *earlier = run->pure_calls.items; later->callee.type && earlier < later; earlier++) {
      if (!calls(later->inst, callee) || !events_are_alike(earlier, later)) continue;
      if (smt_width(s, earlier->key) != smt_width(s, later->key)) continue;
      Term both = smt_and(s, earlier->executed, later->executed);
      repeats = smt_or(s, repeats, smt_and(s, both, smt_eq(s, earlier->key, later->key)));
    }
  return repeats;
}

static uint32_t deepest_site(const Run *run, const Global *callee) {
  uint32_t deepest = 0;
  VEC_EACH (call, &run->pure_calls) {
    uint32_t depth = call->callee.type && calls(call->inst, callee)
                         ? cfg_loop_depth(call->frame->cfg, call->inst->parent->index)
                         : 0;
    if (depth > deepest) deepest = depth;
  }
  return deepest;
}

/* A pure call's result is a function of its arguments here. A callee may freeze poison, though, and then two calls give
 * two results. That does no harm where the target merges calls, or has as many. */
static void keep_pure_calls_single(Obligations *o) {
  Smt *s = o->smt;
  Map seen = {0};
  VEC_EACH (call, &o->target->pure_calls) {
    const Function *f = call->callee.type ? call->inst->call->function : NULL;
    if (!f || f->intrinsic || f->libcall || !call->type->lane_count || call->inst->call->callee->kind != OPERAND_GLOBAL)
      continue;
    const Global *callee = call->inst->call->callee->global;
    if (map_get(&seen, callee->index)) continue;
    map_put(o->arena, &seen, callee->index, 1);
    if (!gains_sites(o, callee) && deepest_site(o->target, callee) <= deepest_site(o->source, callee)) continue;
    Term new_repeat =
        smt_and(s, repeats_pure_call(s, o->target, callee), smt_not(s, repeats_pure_call(s, o->source, callee)));
    obligations_add_unsure(o, new_repeat,
                           arena_printf(o->arena, "whether @%s gives the same result twice", callee->name));
  }
}

static int64_t intrinsics_gained(const Obligations *o, const char *name) {
  int64_t gained = 0;
  for (Side side = SIDE_SOURCE; side < SIDE_COUNT; side++)
    VEC_EACH (site, &o->source->exec.world->survey.calls[side]) {
      const Function *callee = (*site)->call->function;
      if (callee && callee->intrinsic && !strcmp(callee->intrinsic, name)) gained += side == SIDE_TARGET ? 1 : -1;
    }
  return gained;
}

/* LangRef, 'llvm.memcpy.inline' and 'llvm.memset.inline': unlike the plain forms, they never call the library. */
static void keep_inline_forms(Obligations *o) {
  bool lost = intrinsics_gained(o, "llvm.memcpy.inline") < 0 || intrinsics_gained(o, "llvm.memset.inline") < 0;
  if (lost &&
      intrinsics_gained(o, "llvm.memcpy") + intrinsics_gained(o, "llvm.memmove") + intrinsics_gained(o, "llvm.memset") >
          0)
    obligations_add_unsure(o, smt_bool(o->smt, true), "a copy or fill that may now call the library");
}

void obligations_of_duplicates(Obligations *o) {
  keep_noduplicate(o);
  keep_pure_calls_single(o);
  keep_inline_forms(o);
}
