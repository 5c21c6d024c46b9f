/* A call: its attributes, and which model its callee gets. */
#include "ir/sem/call/call.h"

#include <string.h>

#include "ir/invokes.h"
#include "ir/sem/attributes.h"
#include "ir/sem/call/contract.h"
#include "ir/sem/call/optional.h"
#include "ir/sem/float/float.h"
#include "ir/sem/instruction.h"
#include "ir/sem/intrinsics/intrinsics.h"
#include "ir/sem/memory/access.h"
#include "ir/sem/memory/blocks.h"
#include "ir/sem/memory/permission.h"
#include "ir/sem/memory/pointer.h"
#include "ir/sem/run.h"
#include "ir/sem/undef.h"
#include "support/util.h"

static bool may_be_builtin(const Exec *x, const Call *call) {
  const FunctionAttrs *caller = &x->function->attrs;
  if (call->attrs.flags & FN_BUILTIN) return true;
  if ((call->attrs.flags | call->function->attrs.flags) & FN_NOBUILTIN || caller->flags & FN_NO_BUILTINS) return false;
  return !caller->not_builtin || !strstr(caller->not_builtin, arena_printf(x->arena, " %s ", call->function->name));
}

const char *call_library_name(const Exec *x, const Inst *inst) {
  const Call *call = inst->call;
  return call->function && call->function->libcall && may_be_builtin(x, call) ? call->function->libcall : NULL;
}

/* All that a matching call must share, other than values. */
static const char *label_of(Exec *x, const Inst *inst, const CallAttrs *own) {
  const Call *call = inst->call;
  const char *label = arena_printf(x->arena, "%s cc%u %x", call->signature, call->convention, own->result & ATTR_ABI);
  for (uint32_t i = 0; i < inst->operand_count; i++) {
    if (own->args[i].flags & ATTR_ABI)
      label = arena_printf(x->arena, "%s %u:%x:%llu", label, i, own->args[i].flags & ATTR_ABI,
                           (unsigned long long)own->args[i].pointee_size);
    if (inst->operands[i]->kind == OPERAND_METADATA)
      label = arena_printf(x->arena, "%s !%s", label, inst->operands[i]->text);
  }
  for (uint32_t i = 0; i < call->bundle_count; i++)
    label = arena_printf(x->arena, "%s [%s %u]", label, call->bundles[i].tag, call->bundles[i].count);
  if (call->stack_alignments) label = arena_printf(x->arena, "%s %s", label, call->stack_alignments);
  if (call->unmodelled) label = arena_printf(x->arena, "%s with %s", label, call->unmodelled);
  return call->callee->kind == OPERAND_ASM ? arena_printf(x->arena, "%s asm %s", label, call->callee->text) : label;
}

static const Operand *convergence_token(const Bundle *bundle) {
  return !strcmp(bundle->tag, "convergencectrl") && bundle->operands[0]->kind == OPERAND_REGISTER ? bundle->operands[0]
                                                                                                  : NULL;
}

/* A bundle's operands are passed as further arguments. LangRef, "Deoptimization Operand Bundles": those are only read.
 */
static void add_bundles(Exec *x, const Call *call, Event *event) {
  uint32_t count = event->arg_count;
  for (uint32_t i = 0; i < call->bundle_count; i++)
    count += call->bundles[i].count;
  Value *args = memcpy(ARENA_ARRAY(x->arena, Value, count), event->args, event->arg_count * sizeof *args);
  event->promises.args =
      memcpy(ARENA_ARRAY(x->arena, ValueAttrs, count), event->promises.args, event->arg_count * sizeof(ValueAttrs));
  for (uint32_t i = 0; i < call->bundle_count; i++)
    for (uint32_t k = 0; k < call->bundles[i].count; k++) {
      if (convergence_token(&call->bundles[i])) continue;
      if (!strcmp(call->bundles[i].tag, "deopt"))
        event->promises.args[event->arg_count] =
            (ValueAttrs){.flags = ATTR_NOWRITE, .uncaptured = CAPTURE_ALL, .uncaptured_by_return = CAPTURE_ALL};
      args[event->arg_count++] = sem_operand(x, call->bundles[i].operands[k]);
    }
  event->args = args;
  for (uint32_t i = 0; i < call->bundle_count; i++)
    if (convergence_token(&call->bundles[i])) event->token = convergence_token(&call->bundles[i]);
  if (event->token) event->own.flags |= FN_CONVERGENT;
  if (event->token) event->promises.flags |= FN_CONVERGENT;
  bool described = call->attrs.excluded || (call->function && call->function->attrs.excluded);
  event->reshaped = "an operand bundle";
  if (described && !event->approximate) event->approximate = event->reshaped;
}

static bool fits_call(const Function *f, const Inst *inst) {
  if (!f || f->result != inst->type || f->param_count != inst->call->fixed_count) return false;
  for (uint32_t i = 0; i < f->param_count; i++)
    if (f->params[i].type != inst->operands[i]->type) return false;
  return true;
}

/* The pointer has a function's address, and another block: one that is empty or freed, or none. */
static Term coincides_with_function(Exec *x, Value callee) {
  Smt *s = x->smt;
  Term block = provenance_block(s, callee.lanes[0].provenance), coincides = smt_bool(s, false);
  Term address = smt_add(s, external_base(x->world, block, callee.type), callee.lanes[0].bits);
  for (uint32_t i = 0; i < x->pair->global_count; i++) {
    const Global *global = x->pair->globals[i];
    if (!block_global_side(x, global)->function || global->type != callee.type) continue;
    Term own = smt_const(s, BLOCK_BITS, block_of_global(x->world, global));
    Term same_address = smt_eq(s, address, external_base(x->world, own, callee.type));
    coincides = smt_or(s, coincides, smt_and(s, same_address, smt_ne(s, block, own)));
  }
  return coincides;
}

/* What such a call does is up to the machine. */
static Term is_odd_callee(Exec *x, Value callee) {
  Smt *s = x->smt;
  Lane lane = callee.lanes[0];
  Term block = provenance_block(s, lane.provenance);
  Term odd = smt_or(s, smt_sign(s, block), smt_and(s, smt_is_nonzero(s, block), smt_is_nonzero(s, lane.bits)));
  if (x->world->survey.compares_addresses) odd = smt_or(s, odd, coincides_with_function(x, callee));
  for (uint32_t i = 0; i < x->pair->global_count; i++)
    if (!fits_call(block_global_side(x, x->pair->globals[i])->function, x->now->inst))
      odd = smt_or(s, odd, smt_eq(s, block, smt_const(s, BLOCK_BITS, block_of_global(x->world, x->pair->globals[i]))));
  return odd;
}

/* An indirect call is an event, although it may reach a function whose calls can be moved or dropped. */
static Term is_pure_callee(Exec *x, Value callee) {
  Smt *s = x->smt;
  Term block = provenance_block(s, callee.lanes[0].provenance), pure = smt_bool(s, false);
  for (uint32_t i = 0; i < x->pair->global_count; i++) {
    const Function *f = block_global_side(x, x->pair->globals[i])->function;
    if (f && (f->attrs.excluded & EFFECT_WRITES) == EFFECT_WRITES)
      pure =
          smt_or(s, pure, smt_eq(s, block, smt_const(s, BLOCK_BITS, block_of_global(x->world, x->pair->globals[i]))));
  }
  return pure;
}

/* Nor is the body run of a function that it may reach, which is what a pass does once it knows the pointer. */
static void approximate_defined_callees(Exec *x, Value callee) {
  Smt *s = x->smt;
  Term block = provenance_block(s, callee.lanes[0].provenance);
  for (uint32_t i = 0; i < x->pair->global_count; i++) {
    const Global *global = x->pair->globals[i];
    const GlobalSide *side = block_global_side(x, global);
    if (!side->function || side->definition < DEFINITION_EQUIVALENT) continue;
    exec_approximate_if(x, smt_eq(s, block, smt_const(s, BLOCK_BITS, block_of_global(x->world, global))),
                        arena_printf(x->arena, "an indirect call of @%s, whose body is not run", global->name));
  }
}

/* LangRef, 'call'. UB: a callee that is poison, undef or null, or is not among those of !callees. */
static Value callee_of(Exec *x, const Call *call) {
  Smt *s = x->smt;
  Value callee = undef_require_defined(x, sem_operand(x, call->callee), smt_bool(s, true), "call of poison or undef");
  if (call->callee->kind == OPERAND_GLOBAL) return callee;
  if (!pointer_null_is_valid(x, callee.type))
    run_ub_if(x, pointer_is_null(x, callee.type, callee.lanes[0]), "call of null");
  exec_approximate_if(x, is_odd_callee(x, callee), "a call of something that is no function of that type");
  exec_approximate_if(x, is_pure_callee(x, callee), "an indirect call of a function that writes nothing");
  approximate_defined_callees(x, callee);
  Term listed = smt_bool(s, !call->callee_count);
  for (uint32_t i = 0; i < call->callee_count; i++)
    listed = smt_or(s, listed,
                    pointer_compare(x, callee.type, ICMP_EQ, callee.lanes[0], pointer_to_global(x, call->callees[i])));
  run_ub_if(x, smt_not(s, listed), "a callee that !callees does not list");
  return callee;
}

static Term passes_stack(Exec *x, const Event *event) {
  Term any = smt_bool(x->smt, false);
  for (uint32_t i = 0; i < event->arg_count; i++) {
    uint32_t flags = event->promises.args[i].flags;
    if (event->args[i].type->kind != TYPE_POINTER || flags & ATTR_BYVAL ||
        (flags & ATTR_NOREAD && flags & ATTR_NOWRITE))
      continue;
    Lane pointer = event->args[i].lanes[0];
    /* Poison may be taken for a pointer into the stack. */
    if (x->side == SIDE_SOURCE)
      exec_approximate_if(x, smt_and(x->smt, event->enabled, pointer.poison), "poison in a tail call");
    any =
        smt_or(x->smt, any,
               smt_and(x->smt, pointer_is_in_frame(x, event->args[i].type, pointer), smt_not(x->smt, pointer.poison)));
  }
  return any;
}

void call_touch_hidden_memory(Exec *x, uint32_t effects) {
  uint32_t added = run_checked(x)->attrs.hidden_excluded & ~run_source(x)->attrs.hidden_excluded;
  run_ub_if(x, smt_bool(x->smt, added & effects), "a use of inaccessible memory that memory(...) rules out");
}

/* What the target's function newly promises, its callees have to keep as well. */
static void check_new_promises(Exec *x, const Event *event) {
  uint32_t added = run_checked(x)->attrs.flags & ~run_source(x)->attrs.flags;
  const Function *callee = event->inst->call->function;
  bool stays_out = event->promises.flags & (FN_NORECURSE | FN_NOCALLBACK) && callee != run_checked(x);
  if (added & (FN_NORECURSE | FN_NOCALLBACK) && !stays_out) {
    exec_approximate_if(x, event->enabled, "norecurse");
    run_ub_if(x, event->enabled, "a callee may call back into a norecurse function");
  }
  /* LangRef, 'mustprogress': an endless recursion among such functions is UB, and a call of any other is not. */
  bool was_bound = run_source(x)->attrs.flags & FN_WILLRETURN || event->promises.flags & FN_WILLRETURN;
  if (added & FN_MUSTPROGRESS && !was_bound && !stays_out && event->callee.type &&
      (!callee || callee->attrs.flags & FN_MUSTPROGRESS)) {
    exec_approximate_if(x, event->enabled, "a recursion that gains mustprogress");
    run_ub_if(x, event->enabled, "a callee may call back for ever into a mustprogress function");
  }
  permission_call(x, ~event->promises.excluded & EFFECT_ALL);
  call_touch_hidden_memory(x, ~event->promises.hidden_excluded);
}

Event call_event(Exec *x, const Inst *inst, const Value *args, Term enabled, const char *approximate) {
  const Call *call = inst->call;
  Event event = {.kind = EVENT_CALL,
                 .inst = inst,
                 .args = args,
                 .arg_count = inst->operand_count,
                 .type = inst->type,
                 .enabled = enabled,
                 .own = call_attrs_of(x, inst),
                 .approximate = approximate};
  if (call->callee->kind == OPERAND_ASM && !strstr(call->callee->text, "unwind")) event.own.flags |= FN_NOUNWIND;
  event.promises = call_attrs_in_force(x, inst, event.own);
  /* LangRef, "Inline Assembler Expressions": its effects need not show in its attributes. */
  if (call->callee->kind == OPERAND_ASM && strstr(call->callee->text, "asm sideeffect") && event_is_pure(&event)) {
    event.promises.excluded &= ~(uint32_t)EFFECT_WRITE_INACCESSIBLE;
    event.approximate = "assembly that has side effects and yet writes nothing";
  }
  event.label = label_of(x, inst, &event.own);
  event.name = call->callee->kind == OPERAND_GLOBAL ? arena_printf(x->arena, "@%s", call->callee->global->name)
               : call->callee->kind == OPERAND_ASM  ? "inline assembly"
                                                    : "a function pointer";
  if (call->callee->kind != OPERAND_ASM) event.callee = callee_of(x, call);

  if (call->callee->kind == OPERAND_GLOBAL && !call->function)
    event.reshaped = "a call with another type than its callee's";
  if (call->unmodelled) event.reshaped = arena_printf(x->arena, "a call's %s", call->unmodelled);
  if (call->bundle_count) add_bundles(x, call, &event);
  /* Some read a willreturn function's call of one that is not as UB outright. */
  uint32_t own_flags = call->attrs.flags | (call->function ? call->function->attrs.flags : 0);
  if (x->side == SIDE_SOURCE && x->function->attrs.flags & ~own_flags & FN_WILLRETURN)
    exec_approximate_if(x, enabled, "a callee that may not return to a willreturn function");
  if (event.own.flags & FN_RETURNS_TWICE) exec_unsupported(x, "a call that returns twice");
  for (uint32_t i = 0; i < event.arg_count; i++)
    if (event.args[i].type->kind == TYPE_OPAQUE &&
        (i >= inst->operand_count || inst->operands[i]->kind == OPERAND_REGISTER))
      exec_unsupported(x, "a token as an argument");
  if (inst->flags & FLAG_TAIL)
    run_ub_if(x, smt_and(x->smt, enabled, passes_stack(x, &event)), "a tail call is given an alloca");
  check_new_promises(x, &event);
  return event;
}

Value call_unknown(Exec *x, const Inst *inst, const Value *args, Term enabled, const char *approximate) {
  Event event = call_event(x, inst, args, enabled, approximate);
  if (run_failed(x->run)) return exec_new_value(x, inst->type);
  return optional_run_unless_repeated(x, event);
}

/* A declaration that says nothing of the function but its type. */
static bool is_bare(const GlobalSide *global) {
  const Function *f = global->function;
  if (!f || f->libcall || f->familiar || f->intrinsic || f->convention || f->attrs.flags || f->attrs.excluded ||
      f->result_attrs.flags)
    return false;
  for (uint32_t i = 0; i < f->param_count; i++)
    if (f->params[i].type->kind == TYPE_POINTER || f->params[i].attrs.flags) return false;
  return global->definition < DEFINITION_EQUIVALENT;
}

/* Vectorisers call a function's vector form, which has a name of its own. */
static bool may_be_vector_form(const Exec *x, const Inst *inst) {
  bool vectors = false;
  for (uint32_t i = 0; i < inst->operand_count; i++)
    vectors |= inst->operands[i]->type->kind == TYPE_VECTOR;
  if (x->side == SIDE_SOURCE || (!vectors && inst->type->kind != TYPE_VECTOR)) return false;
  bool other = false;
  VEC_EACH (site, &x->world->survey.calls[SIDE_SOURCE]) {
    const Operand *callee = (*site)->call->callee;
    if (callee->kind == OPERAND_GLOBAL && callee->global == inst->call->callee->global) return false;
    other = true;
  }
  return other;
}

/* Why LLVM may know more of the callee than its attributes say. */
static const char *more_known(Exec *x, const Inst *inst) {
  const Call *call = inst->call;
  for (uint32_t i = 0; i < inst->operand_count; i++)
    if (call_argument_flags(call, i) & ATTR_ALLOCALIGN) return "the alignment that allocalign promises";
  if (call->callee->kind != OPERAND_GLOBAL)
    return call->attrs.alloc_kind || call->attrs.alloc_size[0] ? "an allocator that is called indirectly" : NULL;
  const Global *global = call->callee->global;
  /* Only C's call without a prototype is sure to mean something with another type. */
  bool unprototyped = strstr(call->signature, "...") && is_bare(&global->sides[x->side]);
  if (!call->function)
    return unprototyped ? NULL : arena_printf(x->arena, "a call of @%s with another type", global->name);
  if (call->attrs.alloc_kind || call->attrs.alloc_size[0] || call->function->attrs.alloc_kind ||
      call->function->attrs.alloc_size[0])
    return arena_printf(x->arena, "the allocator @%s", global->name);
  if (call->function->intrinsic) return arena_printf(x->arena, "the intrinsic %s", call->function->intrinsic);
  if (call_library_name(x, inst)) return arena_printf(x->arena, "the library function %s", global->name);
  if (global->sides[x->side].definition >= DEFINITION_EQUIVALENT) return world_unread_body(x->world, global->name);
  /* LangRef, 'speculatable': it has no effects, though the number of its calls may show. */
  bool may_write = ((call->attrs.excluded | call->function->attrs.excluded) & EFFECT_WRITES) != EFFECT_WRITES;
  if (call->function->attrs.flags & FN_SPECULATABLE && may_write)
    return arena_printf(x->arena, "what a call of the speculatable @%s does", global->name);
  /* Inlining moves a call to a function that may have fewer builtins. */
  if (call->function->libcall ? x->world->options.inline_mode : call->function->familiar && may_be_builtin(x, call))
    return arena_printf(x->arena, "the library function %s", global->name);
  return may_be_vector_form(x, inst) ? arena_printf(x->arena, "the vector function @%s", global->name) : NULL;
}

static bool reads_bundles(const Intrinsic *intrinsic) {
  return !strcmp(intrinsic->name, "llvm.assume") || !strcmp(intrinsic->name, "llvm.experimental.guard");
}

/* No counterexample rests on the UB that those notes tell of. */
static void flag_spurious_ub(Exec *x, uint32_t first_note, uint32_t last_note, const char *why) {
  for (uint32_t i = first_note; i < last_note; i++)
    VEC_PUSH(x->arena, &x->run->approximations, (Note){.when = x->run->ub_notes.items[i].when, .why = why});
}

static Value call_intrinsic(Exec *x, const Inst *inst, const Value *args, const Intrinsic *intrinsic) {
  x->now->declined = NULL;
  uint32_t first_note = x->run->ub_notes.count;
  Value result = intrinsic->run(x, inst, args, intrinsic->variant);
  /* The LangRef gives UB to some intrinsics that passes move freely. */
  if (x->side == SIDE_TARGET && inst->call->function->attrs.flags & FN_SPECULATABLE)
    flag_spurious_ub(x, first_note, x->run->ub_notes.count, "the undefined behaviour of a speculatable intrinsic");
  return x->now->declined ? call_unknown(x, inst, args, smt_bool(x->smt, true), x->now->declined) : result;
}

typedef enum { RAN_UNKNOWN, RAN_MODEL, RAN_ALLOCATOR, RAN_BODY } Ran;

static bool is_whole_call(const Exec *x, const EventVec *events, uint32_t first) {
  const Event *last = events->count > first ? &VEC_LAST(events) : NULL;
  return last && last->callee.type && (last->optional || smt_is_true(x->smt, last->enabled));
}

/* A model may hand the call over to call_unknown(). */
static Ran ran_model(const Exec *x, const CallStart *start) {
  bool declined =
      is_whole_call(x, &x->run->events, start->events) || is_whole_call(x, &x->run->pure_calls, start->pure_calls);
  return declined ? RAN_UNKNOWN : RAN_MODEL;
}

/* Fills in the result. */
static Ran dispatch(Exec *x, FinishedCall *call) {
  const Inst *inst = call->inst;
  const Function *callee = inst->call->function;
  const Intrinsic *intrinsic = callee && callee->intrinsic ? intrinsic_find(callee->intrinsic) : NULL;
  bool has_model = callee && !inst->call->unmodelled;
  if (has_model && intrinsic && (!inst->call->bundle_count || reads_bundles(intrinsic))) {
    call->result = call_intrinsic(x, inst, call->args, intrinsic);
    return ran_model(x, &call->start);
  }
  if (has_model && !inst->call->bundle_count) {
    if (call_allocator(x, inst, call->args, &call->result)) return RAN_ALLOCATOR;
    if (call_library(x, inst, call->args, &call->result)) return ran_model(x, &call->start);
    if (call_is_inlined(x, inst)) {
      call->result = call_inline(x, inst, call->args);
      return RAN_BODY;
    }
  }
  call->result = call_unknown(x, inst, call->args, smt_bool(x->smt, true), more_known(x, inst));
  return RAN_UNKNOWN;
}

/* LangRef, "Calling Conventions": a mismatch is UB. The C convention has a second name on ARM. */
static bool conventions_differ(uint32_t a, uint32_t b) {
  enum { ARM_APCS = 66, ARM_AAPCS_VFP = 68 };
  bool a_is_c = !a || (a >= ARM_APCS && a <= ARM_AAPCS_VFP), b_is_c = !b || (b >= ARM_APCS && b <= ARM_AAPCS_VFP);
  return a != b && !(a_is_c && b_is_c && (!a || !b));
}

/* LangRef, 'allocsize': the result is null or has that many bytes. */
static Value with_allocated_size(Exec *x, const Inst *inst, const Value *args, Value result) {
  Smt *s = x->smt;
  const Call *call = inst->call;
  const uint32_t *from =
      call->attrs.alloc_size[0] || !call->function ? call->attrs.alloc_size : call->function->attrs.alloc_size;
  if (!from[0] || result.type->kind != TYPE_POINTER) return result;
  Term size = access_length(x, args[from[0] - 1].lanes[0].bits);
  if (from[1]) size = smt_mul(s, size, access_length(x, args[from[1] - 1].lanes[0].bits));
  result = undef_require_defined(x, result, smt_bool(s, true), "an allocator gives poison or undef");
  Term usable = smt_or(s, pointer_is_null(x, result.type, result.lanes[0]),
                       attributes_dereferenceable(x, result.type, result.lanes[0], size));
  run_ub_if(x, smt_not(s, usable), "an allocator gives less than allocsize promises");
  return result;
}

/* An allocator's model has the size that its description gives. */
static bool has_other_size(const Call *call, Ran ran) {
  return ran != RAN_ALLOCATOR ||
         (!call->attrs.alloc_kind && promises_more_of_allocator(&call->attrs, &call->function->attrs));
}

/* An unknown callee keeps what the call site promises of it. One that is run in place may not. */
static void hold_to_site(Exec *x, const FinishedCall *call, Ran ran) {
  const Call *site = call->inst->call;
  if (site->attrs.flags & FN_NORETURN) run_ub_if(x, smt_bool(x->smt, true), "a noreturn call returns");
  for (uint32_t i = 0; i < call->inst->operand_count; i++)
    if (site->arg_attrs[i].flags & ATTR_RETURNED) attributes_require_returned(x, call->args[i], call->result);
  if (ran != RAN_ALLOCATOR && x->side == SIDE_TARGET && site->attrs.alloc_kind & ~site->function->attrs.alloc_kind)
    exec_unsupported(x, "allockind on a call that is run in place");
  if (ran == RAN_BODY && x->side == SIDE_TARGET && call_may_flip_zeros(call->inst))
    exec_unsupported(x, "nsz on a call that is run in place");
  if (ran != RAN_BODY) contract_check_model(x, call);
}

/* A call that is new or gains `returned` may be replaced by that argument, even if the body gives something more
 * defined. */
static Value with_added_returned(Exec *x, const FinishedCall *call) {
  const CallAttrs *given = call_attrs_in_source(x, call->inst);
  for (uint32_t i = 0; i < call->inst->operand_count; i++) {
    bool is_given = given && i < given->count && given->args[i].flags & ATTR_RETURNED;
    if (call_argument_flags(call->inst->call, i) & ATTR_RETURNED && !is_given)
      return attributes_taken_for_argument(x, call->args[i], call->result);
  }
  return call->result;
}

/* LangRef, 'nocreateundeforpoison': UB if the result is poison or undef and no argument is. An intrinsic's model is
 * taken to agree with its declaration. */
static Value without_new_poison(Exec *x, const FinishedCall *call, Ran ran) {
  Smt *s = x->smt;
  const Call *site = call->inst->call;
  uint32_t declared = site->function ? site->function->attrs.flags : 0;
  if (!((ran == RAN_MODEL ? site->attrs.flags & ~declared : site->attrs.flags | declared) & FN_NO_UNDEF_RESULT))
    return call->result;
  Term defined = smt_bool(s, true);
  for (const Value *arg = call->args; arg < call->args + call->inst->operand_count; arg++) {
    if (undef_in_lanes(s, arg->lanes, arg->type->lane_count)) {
      exec_approximate_if(x, smt_bool(s, true), "undef in a call that is nocreateundeforpoison");
      if (x->side == SIDE_SOURCE || ran == RAN_UNKNOWN) return call->result;
    }
    for (uint32_t i = 0; i < arg->type->lane_count; i++)
      defined = smt_and(s, defined, smt_not(s, arg->lanes[i].poison));
  }
  const char *why = "a nocreateundeforpoison call gives poison or undef";
  return value_select(x, defined, undef_require_defined(x, call->result, defined, why), call->result);
}

Value sem_call(Exec *x, const Inst *inst, Value *args) {
  const Call *call = inst->call;
  if (inst->opcode == INST_INVOKE && ir_handles_traps(x->function->personality))
    return exec_unsupported(x, "an invoke that catches asynchronous exceptions");
  const Function *declarations[3];
  call_attrs_declarations(x->side, inst, declarations);
  if (call->function && !call->function->intrinsic && conventions_differ(call->convention, call->function->convention))
    run_ub_if(x, smt_bool(x->smt, true), "the calling conventions of call and callee differ");
  call_require_callee_abi(x, inst);
  bool inlined = call->function && call_is_inlined(x, inst);
  uint32_t first_note = x->run->ub_notes.count;
  for (uint32_t i = 0; i < inst->operand_count; i++) {
    args[i] = attributes_apply(x, &call->arg_attrs[i], args[i]);
    ValueAttrs declared[2];
    uint32_t count = call_attrs_of_parameter(x->side, inst, i, inlined, declared);
    for (uint32_t k = 0; k < count; k++)
      args[i] = attributes_apply(x, &declared[k], args[i]);
  }
  uint32_t last_note = x->run->ub_notes.count;
  FinishedCall finished = {.inst = inst, .args = args, .start = contract_start(x)};
  Ran ran = dispatch(x, &finished);
  /* LLVM writes down what it knows of a library function's arguments. */
  bool in_part = finished.start.events != x->run->events.count || finished.start.pure_calls != x->run->pure_calls.count;
  if (in_part && ran != RAN_ALLOCATOR && x->side == SIDE_TARGET && call_library_name(x, inst))
    flag_spurious_ub(x, first_note, last_note, more_known(x, inst));
  if (ran != RAN_UNKNOWN) hold_to_site(x, &finished, ran);
  if (ran == RAN_BODY && x->side == SIDE_TARGET) finished.result = with_added_returned(x, &finished);
  Value result = sem_float_call_flags(x, inst, args, without_new_poison(x, &finished, ran), ran == RAN_UNKNOWN);
  result = attributes_apply(x, inst->result, result);
  if (has_other_size(call, ran)) result = with_allocated_size(x, inst, args, result);
  for (const Function **f = declarations; *f; f++)
    result = attributes_apply(x, &(*f)->result_attrs, result);
  return result;
}
