/* For how long 'dereferenceable' and 'nofree' keep a block alive.
 *
 * LangRef, "Assume Operand Bundles", contrasts the attribute 'dereferenceable' with a promise that holds at one point
 * alone, and LLVM takes it to hold for the whole call. So a parameter that has it in the source is not freed by a
 * callee (block_is_pinned()), and one that gains it must not be freed either. */
#include "ir/sem/memory/blocks.h"
#include "validator/check/obligations.h"

static bool promises_bytes(const ValueAttrs *attrs) { return attrs->dereferenceable || attrs->dereferenceable_or_null; }

static Place block_of(Smt *s, Lane pointer) {
  return (Place){.when = smt_bool(s, true), .block = provenance_block(s, pointer.provenance), .local = NO_LOCAL};
}

static Term is_freed_by(Run *run, Term when, const State *state, const Place *place) {
  Smt *s = run->exec.smt;
  return smt_is_false(s, when) ? when : smt_and(s, when, smt_not(s, block_is_alive(&run->exec, state, place)));
}

void obligations_of_freeing(Obligations *o) {
  Smt *s = o->smt;
  Run *target = o->target;
  const Function *before = run_source(&target->exec), *after = run_checked(&target->exec);
  for (uint32_t i = 0; i < after->param_count; i++) {
    const ValueAttrs *given = &before->params[i].attrs;
    if (after->params[i].type->kind != TYPE_POINTER || !promises_bytes(&after->params[i].attrs)) continue;
    if (promises_bytes(given) || given->flags & (ATTR_BYVAL | ATTR_SRET | ATTR_BYREF)) continue;
    Place place = block_of(s, target->arguments[i].lanes[0]);
    Term freed = smt_or(s, is_freed_by(target, target->returned.when, &target->returned.state, &place),
                        is_freed_by(target, target->unwound.when, &target->unwound.state, &place));
    VEC_EACH (event, &target->events)
      freed = smt_or(s, freed, is_freed_by(target, event->executed, &event->state, &place));
    obligations_add_unsure(o, freed, "a parameter that becomes dereferenceable and may be freed during the call");
  }
}

/* The model has a result dereferenceable when it is returned. LLVM takes it to stay so. */
static void doubt_result(Obligations *o, const Event *event) {
  Smt *s = o->smt;
  const Function *callee = event->inst->call ? event->inst->call->function : NULL;
  if (event->kind != EVENT_CALL || event->type->kind != TYPE_POINTER) return;
  if (!promises_bytes(event->inst->result) && !(callee && promises_bytes(&callee->result_attrs))) return;
  State in_the_end = {.last_free = smt_ones(s, EVENT_BITS)};
  Place place = block_of(s, event->result.lanes[0]);
  obligations_doubt(o, is_freed_by(o->source, event->executed, &in_the_end, &place),
                    "for how long a result stays dereferenceable");
}

void obligations_doubt_freeing(Obligations *o) {
  VEC_EACH (event, &o->source->events)
    doubt_result(o, event);
  VEC_EACH (call, &o->source->pure_calls)
    doubt_result(o, call);
  const Function *source = run_source(&o->source->exec);
  for (uint32_t i = 0; i < source->param_count; i++)
    if (source->params[i].attrs.flags & ATTR_NOFREE)
      obligations_doubt(o, block_nofree_is_bypassed(&o->source->exec), NOFREE_BYPASSED);
}
