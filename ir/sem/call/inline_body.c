/* Running a callee's body in place of its call, so that inlining can be checked. */
#include "ir/sem/attributes.h"
#include "ir/sem/call/call.h"
#include "ir/sem/call/contract.h"
#include "ir/sem/call/inlined.h"
#include "ir/sem/control.h"
#include "ir/sem/memory/access.h"
#include "ir/sem/memory/blocks.h"
#include "ir/sem/memory/pointer.h"
#include "support/util.h"

/* LangRef, 'byval': the callee works on a copy. The copy keeps the tag, since the parameter's attributes speak of it.
 */
Value call_copy_byval(Exec *x, const ValueAttrs *attrs, Value pointer) {
  Smt *s = x->smt;
  Term size = access_bytes(x, attrs->pointee_size);
  PlaceVec from = pointer_resolve(x, pointer.type, pointer.lanes[0]), to = {0};
  uint32_t index = x->run->locals.count;
  Local local = {
      .kind = LOCAL_BYVAL, .type = pointer.type, .size = size, .align = max_u64(attributes_slot_alignment(attrs), 1)};
  Value copy = exec_new_value(x, pointer.type);
  copy.lanes[0] = local_new(x, local, contents_fresh(x));
  if (run_failed(x->run)) return copy;
  local_begin_life(x, index, smt_bool(s, true));
  VEC_PUSH(x->arena, &to, local_place(x, index, smt_zero(s, x->world->offset_bits)));
  bulk_copy_places(x, &to, &from, size);
  if (!x->now->frame->caller)
    copy.lanes[0].provenance =
        provenance_of(s, smt_bool(s, false), provenance_tag(s, pointer.lanes[0].provenance), to.items[0].block);
  return copy;
}

void call_end_frame(Exec *x, uint32_t first) {
  for (uint32_t k = first; k < x->now->state.slot_count; k++) {
    LocalKind kind = x->run->locals.items[k].kind;
    if ((kind == LOCAL_STACK || kind == LOCAL_BYVAL) && x->now->state.slots[k].contents) {
      Slot *slot = state_edit_slot(x, k);
      slot->dead = smt_bool(x->smt, true);
      slot->contents = contents_poison(x);
    }
  }
}

/* The promises about an inlined callee's pointers are not modelled, so the source is defined more often than it
 * should be. The target's are those of a function that is checked itself. */
static void flag_spurious_promises(Exec *x, const FinishedCall *call, Term reached) {
  Smt *s = x->smt;
  Run *run = x->run;
  const Function *callee = call->inst->call->function;
  uint32_t flags = 0;
  for (uint32_t i = 0; i < callee->param_count; i++)
    flags |= callee->params[i].attrs.flags;
  if (!(flags & (ATTR_NOALIAS | ATTR_DEAD_ON_RETURN | ATTR_DEAD_ON_UNWIND))) return;
  /* LangRef, 'noalias': it speaks only of memory that is modified during the call. */
  bool matters = flags & (ATTR_DEAD_ON_RETURN | ATTR_DEAD_ON_UNWIND) || run->events.count > call->start.events ||
                 run->pure_calls.count > call->start.pure_calls || run->free_calls > call->start.free_calls;
  for (uint32_t i = call->start.accesses; i < run->accesses.count; i++) {
    const Access *access = &run->accesses.items[i];
    matters |= access->writes && (access->at.local == NO_LOCAL || access->at.local < call->start.locals);
  }
  if (matters && !smt_is_false(s, reached))
    VEC_PUSH(x->arena, &run->approximations,
             (Note){.when = reached, .why = "the parameter attributes of an inlined function"});
}

static Edge leave(Exec *x, EdgeVec *edges, uint32_t first_local) {
  Edge edge = edges_merge(x, edges);
  state_resume(x, &edge.state);
  call_end_frame(x, first_local);
  edge.state = state_snapshot(x);
  return edge;
}

static void note_inlined(Exec *x, const Function *callee) {
  InlinedCallees *inlined_callees = x->world->options.inlined_callees;
  if (!inlined_callees) return;
  VEC_EACH (known, &inlined_callees->sides[x->side])
    if ((*known)->handle == callee->handle) return;
  VEC_PUSH(x->arena, &inlined_callees->sides[x->side], callee);
}

/* The unwinder looks for a handler in the callers before it runs a cleanup, which a new nounwind leaves them unprepared
 * for. */
static void check_added_nounwind(Exec *x, const Inst *call, Term uncaught) {
  const char *why = "the search for a handler above a nounwind call";
  if (x->side == SIDE_SOURCE || !(call->call->attrs.flags & FN_NOUNWIND) || smt_is_false(x->smt, uncaught)) return;
  const CallAttrs *given = call_attrs_in_source(x, call);
  if (given && given->flags & FN_NOUNWIND) return;
  exec_approximate_if(x, uncaught, why);
  run_ub_if(x, uncaught, why);
}

static Value run_body(Exec *x, const Inst *inst, const Value *args) {
  Smt *s = x->smt;
  Run *run = x->run;
  const Function *callee = inst->call->function, *caller = x->function;
  CallAttrs promises = call_attrs_of(x, inst);
  if (inst->tbaa && x->side == SIDE_TARGET) return exec_unsupported(x, "!tbaa on a call whose body is followed");
  exec_approximate_if(x, smt_bool(s, inst->tbaa), "!tbaa on a call whose body is followed");
  aliasing_note_inlined_call(x, inst, args);
  note_inlined(x, callee);
  Frame *outer = run->now.frame, *frame = frame_new(x, callee);
  uint32_t first_local = run->locals.count;
  State stuck = state_snapshot(x);
  Term uncaught_before = run->landings.uncaught;
  run->landings.uncaught = smt_bool(s, false);
  run->now.frame = frame;
  x->function = callee;
  for (uint32_t i = 0; i < callee->param_count; i++)
    frame->values[i] =
        promises.args[i].flags & ATTR_BYVAL ? call_copy_byval(x, &callee->params[i].attrs, args[i]) : args[i];
  control_run_body(x);
  run->now.frame = outer;
  run->now.inst = inst;
  x->function = caller;
  Term uncaught = run->landings.uncaught;
  run->landings.uncaught = smt_or(s, uncaught_before, uncaught);
  if (run_failed(run)) return exec_new_value(x, inst->type);

  if (frame->unwinds.count) {
    Edge thrown = leave(x, &frame->unwinds, first_local);
    if (promises.flags & FN_NOUNWIND)
      run_ub_if(x, smt_bool(s, true), "a nounwind call unwinds");
    else
      VEC_PUSH(x->arena, &run->now.thrown, thrown);
  }
  if (!frame->returns.count) {
    stuck.path = path_narrow(x, stuck.path, smt_bool(s, false));
    state_resume(x, &stuck);
    return exec_new_value(x, inst->type);
  }
  Edge returned = leave(x, &frame->returns, first_local);
  check_added_nounwind(x, inst, uncaught);
  if (promises.flags & FN_NORETURN) run_ub_if(x, smt_bool(s, true), "a noreturn call returns");
  return returned.value_count ? returned.values[0] : exec_new_value(x, inst->type);
}

Value call_inline(Exec *x, const Inst *inst, const Value *args) {
  FinishedCall call = {.inst = inst, .args = args, .start = contract_start(x)};
  Term reached = run_reached(x);
  call.result = run_body(x, inst, args);
  flag_spurious_promises(x, &call, reached);
  contract_check_body(x, &call);
  return call.result;
}
