/* What a call site tells passes and code generators, and no run of the callee shows. */
#include <string.h>

#include "ir/sem/attributes.h"
#include "ir/sem/call/call.h"
#include "ir/sem/run.h"
#include "support/util.h"

/* How the source calls a callee. */
typedef struct {
  bool alike;     /* directly, with the target's mismatch */
  bool matching;  /* directly, without any */
  bool otherwise; /* with another mismatch, or perhaps through a pointer */
} SourceCalls;

static SourceCalls source_calls(const Exec *x, const Call *call) {
  SourceCalls found = {0};
  VEC_EACH (site, &x->world->survey.calls[SIDE_SOURCE]) {
    const Call *other = (*site)->call;
    if (other->callee->kind == OPERAND_ASM) continue;
    if (other->callee->kind == OPERAND_GLOBAL && other->callee->global != call->callee->global) continue;
    if (other->function && !other->abi_mismatch)
      found.matching = true;
    else if (other->function && strcmp(other->abi_mismatch, call->abi_mismatch) == 0)
      found.alike = true;
    else
      found.otherwise = true;
  }
  return found;
}

/* LangRef, "Parameter Attributes": ABI attributes must be on both the callee and the call, "otherwise the behavior may
 * be undefined". Much handwritten IR leaves them out of calls, and code generators then take the callee's. So a source
 * that does so counts as defined, and the target is at fault only for a mismatch that the source does not have. */
void call_require_callee_abi(Exec *x, const Inst *inst) {
  const Call *call = inst->call;
  if (x->side == SIDE_SOURCE || !call->abi_mismatch || call->callee->kind != OPERAND_GLOBAL) return;
  SourceCalls source = source_calls(x, call);
  if (source.alike && !source.matching && !source.otherwise) return;
  /* A pass that makes a call of a library function puts signext and its like on the declaration alone. */
  if (call->function->libcall && call->leaves_out_extensions) return;
  Term always = smt_bool(x->smt, true);
  if (source.alike || source.otherwise) exec_approximate_if(x, always, "ABI attributes that differ from the callee's");
  run_ub_if(x, always, "the ABI attributes of call and callee differ");
}

/* Code generators place a byval argument by what the call site says. */
static bool changes_slot_alignment(const Event *before, const Event *after, uint32_t argument) {
  if (attributes_slot_alignment(&before->own.args[argument]) != attributes_slot_alignment(&after->own.args[argument]))
    return true;
  uint64_t first = attributes_slot_alignment(&before->inst->call->arg_attrs[argument]);
  uint64_t second = attributes_slot_alignment(&after->inst->call->arg_attrs[argument]);
  return first && second && first != second;
}

uint32_t call_argument_flags(const Call *call, uint32_t argument) {
  const Function *callee = call->function;
  return call->arg_attrs[argument].flags |
         (callee && argument < callee->param_count ? callee->params[argument].attrs.flags : 0);
}

/* They promise an aligned result, and a write that races with nothing. */
static bool adds_promise(const Call *before, const Call *after, uint32_t argument) {
  return after->arg_attrs[argument].flags & ~call_argument_flags(before, argument) &
         (ATTR_ALLOCALIGN | ATTR_ALLOCPTR | ATTR_WRITABLE);
}

static uint64_t promised_bytes(const ValueAttrs *attrs) {
  return max_u64(attrs->dereferenceable, attrs->dereferenceable_or_null);
}

/* LangRef, 'writable': the callee stores to as many bytes as are dereferenceable. */
static bool extends_writable(const Call *before, const Call *after, uint32_t argument) {
  uint64_t given = promised_bytes(&before->arg_attrs[argument]);
  if (before->function && argument < before->function->param_count)
    given = max_u64(given, promised_bytes(&before->function->params[argument].attrs));
  return call_argument_flags(after, argument) & ATTR_WRITABLE && promised_bytes(&after->arg_attrs[argument]) > given;
}

/* Whether passes may take the target's call for the library's function, or fold it in the default floating-point
 * environment, and not the source's. */
static bool lifts_restriction(const Call *before, const Call *after) {
  uint32_t dropped = before->attrs.flags & ~after->attrs.flags, added = after->attrs.flags & ~before->attrs.flags;
  bool may_be_library = !after->function || after->function->libcall || after->function->familiar;
  return dropped & FN_STRICTFP || added & FN_BUILTIN || (dropped & FN_NOBUILTIN && may_be_library);
}

bool call_may_flip_zeros(const Inst *call) {
  for (uint32_t i = 0; call->flags & FLAG_NSZ && i < call->operand_count; i++)
    for (uint32_t k = 0; k < call->operands[i]->type->lane_count; k++)
      if (call->operands[i]->type->lanes[k].type->kind == TYPE_FLOAT) return true;
  return false;
}

bool call_site_differs(const Event *before, const Event *after) {
  if (before->kind != EVENT_CALL || !before->inst->call || !after->inst->call) return false;
  uint32_t count = min_u32(min_u32(before->inst->operand_count, after->inst->operand_count), before->arg_count);
  if (call_may_flip_zeros(after->inst) && !call_may_flip_zeros(before->inst)) return true;
  const Call *given = before->inst->call, *own = after->inst->call;
  for (uint32_t i = 0; i < count; i++)
    if (changes_slot_alignment(before, after, i) || adds_promise(given, own, i) || extends_writable(given, own, i))
      return true;
  return lifts_restriction(given, own);
}
