/* LangRef, "Parameter Attributes": ABI attributes must be on both the callee and the call, "otherwise the behavior may
 * be undefined". Much handwritten IR leaves them out of calls, and code generators then take the callee's. So a source
 * that does so counts as defined, and the target is at fault only for a mismatch that the source does not have. */
#include <string.h>

#include "ir/sem/call/call.h"
#include "ir/sem/run.h"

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
