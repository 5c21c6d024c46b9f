#include "ir/sem/call/contract.h"
#include "ir/deallocation.h"

#include "ir/sem/call/call.h"
#include "ir/sem/memory/access.h"
#include "ir/sem/memory/blocks.h"
#include "ir/sem/memory/compare.h"
#include "ir/sem/memory/pointer.h"

enum {
  NO_ARGUMENT = UINT32_MAX,
  ARGUMENT_EFFECTS = EFFECT_READ_ARG | EFFECT_WRITE_ARG,
  HIDDEN_EFFECTS = EFFECT_READ_INACCESSIBLE | EFFECT_WRITE_INACCESSIBLE,
  ALLOCATOR_ROLES = ATTR_ALLOCALIGN | ATTR_ALLOCPTR,
  IN_MEMORY = ATTR_BYVAL | ATTR_SRET | ATTR_BYREF | ATTR_INALLOCA,
  /* sem_call() and call_inline() apply the other attributes. */
  CHECKED_OF_CALL = FN_WILLRETURN | FN_MUSTPROGRESS | FN_NOFREE | FN_NOSYNC | FN_NORECURSE | FN_SPECULATABLE,
  CHECKED_OF_ARGUMENT = ATTR_NOALIAS | ATTR_NOREAD | ATTR_NOWRITE | ATTR_NOFREE | ATTR_DEAD_ON_RETURN |
                        ATTR_DEAD_ON_UNWIND | ATTR_WRITABLE | ALLOCATOR_ROLES | IN_MEMORY,
};

/* A read or a write by the call, of a block that existed before it. */
typedef struct {
  Access access;
  bool certain; /* false for what an unknown callee may do */
} Touch;

typedef struct {
  Exec *x;
  const FinishedCall *call;
  bool is_model;
  bool binds;      /* false if a breach only withholds counterexamples */
  CallAttrs added; /* what is to be checked */
  bool is_tail;
  PlaceVec *places; /* by argument */
  VEC(Touch) touches;
  VEC(const Event *) events;
} Contract;

CallStart contract_start(Exec *x) {
  const Run *run = x->run;
  return (CallStart){.accesses = run->accesses.count,
                     .events = run->events.count,
                     .pure_calls = run->pure_calls.count,
                     .locals = run->locals.count,
                     .pointer_sites = run->pointer_sites.count,
                     .allocator_calls = run->allocator_calls,
                     .free_calls = run->free_calls,
                     .reached = run->now.state.path->reached,
                     .halted = run->halted};
}

/* ---- Breaches ---- */

static const char WHAT_IS_INITIALISED[] = "what a call that is run in place initialises";

/* The input that says whether a possible breach of this promise happens. Other ranges make another promise. */
static Term is_broken(const Contract *c, const char *why, uint32_t argument) {
  Exec *x = c->x;
  const char *name = arena_printf(x->arena, "%s, @%s, %u", why, c->call->inst->call->function->name, argument);
  if (why == WHAT_IS_INITIALISED) {
    const ValueAttrs *site = &c->call->inst->call->arg_attrs[argument];
    for (const ByteRange *range = site->initializes; range < site->initializes + site->initializes_count; range++)
      name = arena_printf(x->arena, "%s, %lld to %lld", name, (long long)range->begin, (long long)range->end);
  }
  const Value *arg = argument == NO_ARGUMENT ? NULL : &c->call->args[argument];
  if (!arg || arg->type->kind != TYPE_POINTER) return exec_shared(x, name, 1, HINT_RARE, NO_TERM, NO_TERM, NO_TERM);
  Term block = compare_public_block(x, arg->type, arg->lanes[0]);
  return exec_shared(x, name, 1, HINT_RARE, block, arg->lanes[0].bits, NO_TERM);
}

static void note_ub(const Contract *c, Term when, const char *why) {
  run_note_ub(c->x, (Note){.when = when, .why = why, .inst = c->call->inst, .step = c->x->run->trace.count});
}

/* `when` includes the path. The breach is certain where `sure` holds too, unless the call stops before it. */
static void breach(const Contract *c, Term when, Term sure, const char *why, uint32_t argument) {
  Exec *x = c->x;
  Smt *s = x->smt;
  Term possible = smt_and(s, when, smt_not(s, c->call->start.halted));
  if (smt_is_false(s, possible)) return;
  Term certain = c->binds ? smt_and(s, smt_and(s, when, sure), smt_not(s, x->run->halted)) : smt_bool(s, false);
  note_ub(c, certain, why);
  Term open = smt_and(s, possible, smt_not(s, certain));
  if (smt_is_false(s, open)) return;
  Term broken = c->binds ? smt_and(s, open, is_broken(c, why, argument)) : smt_bool(s, false);
  note_ub(c, broken, why);
  VEC_PUSH(x->arena, &x->run->approximations, (Note){.when = x->side == SIDE_SOURCE ? open : broken, .why = why});
}

static void may_breach(const Contract *c, Term when, const char *why, uint32_t argument) {
  breach(c, when, smt_bool(c->x->smt, false), why, argument);
}

/* For a promise that nothing here can check. A counterexample may take it to be kept. */
static void cannot_check(const Contract *c, const char *why, uint32_t argument) {
  Smt *s = c->x->smt;
  Term made = smt_and(s, c->call->start.reached, smt_not(s, c->call->start.halted));
  Term broken = smt_and(s, made, is_broken(c, why, argument));
  if (c->binds) note_ub(c, broken, why);
  VEC_PUSH(c->x->arena, &c->x->run->approximations, (Note){.when = broken, .why = why});
}

/* ---- What the call did ---- */

static bool is_new_local(const Contract *c, const Place *place) {
  return place->local != NO_LOCAL && place->local >= c->call->start.locals;
}

static void add_touch(Contract *c, Access access, bool certain) {
  if (!is_new_local(c, &access.at)) VEC_PUSH(c->x->arena, &c->touches, (Touch){access, certain});
}

static PlaceVec places_of_value(Exec *x, Value value) {
  PlaceVec all = {0};
  for (uint32_t i = 0; i < value.type->lane_count; i++) {
    PlaceVec places =
        value.lanes[i].provenance ? pointer_resolve(x, value.type->lanes[i].type, value.lanes[i]) : (PlaceVec){0};
    VEC_EACH (place, &places)
      VEC_PUSH(x->arena, &all, *place);
  }
  return all;
}

static void add_touches_of_event(Contract *c, const Event *event) {
  Smt *s = c->x->smt;
  bool is_call = event->kind == EVENT_CALL;
  for (uint32_t i = 0; i < event->arg_count; i++) {
    uint32_t flags = event->promises.args[i].flags;
    bool reads = !is_call || flags & ATTR_BYVAL || !(flags & ATTR_NOREAD);
    bool writes = is_call ? !(flags & (ATTR_NOWRITE | ATTR_BYVAL)) : event->inst->opcode != INST_LOAD;
    PlaceVec places = places_of_value(c->x, event->args[i]);
    VEC_EACH (place, &places) {
      Access access = {.at = *place};
      access.at.when = smt_and(s, place->when, event->executed);
      if (reads) add_touch(c, access, false);
      access.writes = true;
      if (writes) add_touch(c, access, false);
    }
  }
}

/* The calls that a model makes up carry the site's attributes themselves, or read no more than its accesses do. */
static void add_events(Contract *c, const EventVec *events, uint32_t first) {
  for (uint32_t i = first; i < events->count; i++) {
    const Event *event = &events->items[i];
    if (c->is_model && event->kind == EVENT_CALL) continue;
    VEC_PUSH(c->x->arena, &c->events, event);
    add_touches_of_event(c, event);
  }
}

static void collect(Contract *c) {
  Exec *x = c->x;
  const FinishedCall *call = c->call;
  c->places = ARENA_ARRAY(x->arena, PlaceVec, call->inst->operand_count);
  for (uint32_t i = 0; i < call->inst->operand_count; i++)
    if (!(call->inst->call->arg_attrs[i].flags & ATTR_BYVAL)) c->places[i] = places_of_value(x, call->args[i]);
  for (uint32_t i = call->start.accesses; i < x->run->accesses.count; i++)
    if (!x->run->accesses.items[i].possible) add_touch(c, x->run->accesses.items[i], true);
  add_events(c, &x->run->events, call->start.events);
  add_events(c, &x->run->pure_calls, call->start.pure_calls);
}

static Term is_in_argument(const Contract *c, uint32_t argument, const Place *at) {
  Smt *s = c->x->smt;
  Term inside = smt_bool(s, false);
  VEC_EACH (place, &c->places[argument])
    inside = smt_or(s, inside, smt_and(s, place->when, smt_eq(s, place->block, at->block)));
  return inside;
}

/* A model reads and writes only as its declaration says. */
static Term may_go_through(const Contract *c, uint32_t argument, const Access *access) {
  const Function *callee = c->call->inst->call->function;
  uint32_t declared = c->is_model && argument < callee->param_count ? callee->params[argument].attrs.flags : 0;
  if (declared & (access->writes ? ATTR_NOWRITE : ATTR_NOREAD)) return smt_bool(c->x->smt, false);
  return is_in_argument(c, argument, &access->at);
}

/* With NO_ARGUMENT: through any argument. */
static Term may_go_through_another(const Contract *c, uint32_t argument, const Access *access) {
  Term any = smt_bool(c->x->smt, false);
  for (uint32_t i = 0; i < c->call->inst->operand_count; i++)
    if (i != argument) any = smt_or(c->x->smt, any, may_go_through(c, i, access));
  return any;
}

static const Inst *definition_of(const Function *f, uint32_t reg) {
  for (const Block *block = f->blocks; block < f->blocks + f->block_count; block++)
    if (reg >= block->insts->reg && reg - block->insts->reg < block->inst_count)
      return &block->insts[reg - block->insts->reg];
  return NULL;
}

/* Whether it is a load or store of the callee itself, at an offset from the parameter. */
static bool is_based_on_parameter(const Function *callee, uint32_t parameter, const Inst *access) {
  if (!access || (access->opcode != INST_LOAD && access->opcode != INST_STORE) ||
      definition_of(callee, access->reg) != access)
    return false;
  /* The access was run, so its operands are no cycle of unreachable code. */
  const Operand *pointer = access->operands[access->opcode == INST_STORE];
  while (pointer->kind == OPERAND_REGISTER && pointer->reg >= callee->param_count) {
    const Inst *step = definition_of(callee, pointer->reg);
    if (step->opcode != INST_GETELEMENTPTR) return false;
    pointer = step->operands[0];
  }
  return pointer->kind == OPERAND_REGISTER && pointer->reg == parameter;
}

/* A body may have other ways to an argument's block. */
static Term surely_goes_through(const Contract *c, uint32_t argument, const Touch *touch) {
  Smt *s = c->x->smt;
  if (!touch->certain) return smt_bool(s, false);
  if (!c->is_model)
    return smt_bool(s, is_based_on_parameter(c->call->inst->call->function, argument, touch->access.inst));
  return smt_not(s, may_go_through_another(c, argument, &touch->access));
}

/* ---- The promises about arguments ---- */

/* LangRef, 'memory': a read where only writes are allowed gives poison. No target needs that, and it is UB there. */
static bool is_forbidden_outright(const Contract *c, const Access *access, bool writes_are_ruled_out) {
  return access->writes || writes_are_ruled_out || (c->is_model && c->x->side == SIDE_TARGET);
}

/* LangRef, 'readonly', 'writeonly' and 'readnone'. */
static void check_argument_accesses(const Contract *c, uint32_t argument) {
  Smt *s = c->x->smt;
  uint32_t flags = c->added.args[argument].flags;
  VEC_EACH (touch, &c->touches) {
    const Access *access = &touch->access;
    if (!(flags & (access->writes ? ATTR_NOWRITE : ATTR_NOREAD))) continue;
    Term when = smt_and(s, access->at.when, may_go_through(c, argument, access));
    bool outright = is_forbidden_outright(c, access, flags & ATTR_NOWRITE);
    breach(c, when, outright ? surely_goes_through(c, argument, touch) : smt_bool(s, false),
           access->writes ? "a write through a readonly argument" : "a read through a writeonly argument", argument);
  }
}

/* LangRef, 'noalias': what is accessed through the argument is not accessed another way, if either access writes. */
static void check_noalias(const Contract *c, uint32_t argument) {
  Smt *s = c->x->smt;
  const char *why = "memory of a noalias argument is reached another way";
  if (!c->is_model || c->events.count) {
    cannot_check(c, why, argument);
    return;
  }
  VEC_EACH (own, &c->touches)
    VEC_EACH (other, &c->touches) {
      if (own == other || (!own->access.writes && !other->access.writes)) continue;
      Term ways =
          smt_and(s, may_go_through(c, argument, &own->access), may_go_through_another(c, argument, &other->access));
      Term sure =
          smt_and(s, surely_goes_through(c, argument, own), smt_not(s, may_go_through(c, argument, &other->access)));
      breach(c, smt_and(s, ways, accesses_overlap(s, &own->access, &other->access)), sure, why, argument);
    }
}

static Term points_into_argument(const Contract *c, uint32_t argument, Value value) {
  Smt *s = c->x->smt;
  Term any = smt_bool(s, false);
  PlaceVec places = places_of_value(c->x, value);
  VEC_EACH (place, &places) {
    Term real = smt_and(s, place->when, smt_is_nonzero(s, place->block));
    any = smt_or(s, any, smt_and(s, real, is_in_argument(c, argument, place)));
  }
  return any;
}

static void check_capture_by_return(const Contract *c, uint32_t argument) {
  Exec *x = c->x;
  Smt *s = x->smt;
  const FinishedCall *call = c->call;
  CallAttrs in_source = call_attrs_in_force(x, call->inst, call_attrs_none(x, call->inst->operand_count));
  uint32_t added = c->added.args[argument].uncaptured_by_return & ~in_source.args[argument].uncaptured_by_return;
  bool is_result = call->result.type->kind == TYPE_POINTER &&
                   call->result.lanes[0].provenance == call->args[argument].lanes[0].provenance;
  bool sure = c->is_model && x->side == SIDE_TARGET && is_result && added & CAPTURE_PROVENANCE;
  breach(c, smt_and(s, x->now->state.path->reached, points_into_argument(c, argument, call->result)), smt_bool(s, sure),
         "an argument that must not be captured is returned", argument);
}

static bool looks_at_addresses(const Function *f) {
  for (const Block *block = f->blocks; block < f->blocks + f->block_count; block++)
    for (const Inst *inst = block->insts; inst < block->insts + block->inst_count; inst++)
      if (inst->opcode == INST_ICMP && type_scalar(inst->operands[0]->type)->kind == TYPE_POINTER) return true;
  return false;
}

static bool may_be_accessed(const Contract *c, uint32_t argument) {
  VEC_EACH (touch, &c->touches)
    if (!smt_is_false(c->x->smt, may_go_through(c, argument, &touch->access))) return true;
  return false;
}

/* LangRef, "Pointer Capture", other than by the result. */
static void check_capture(const Contract *c, uint32_t argument) {
  Exec *x = c->x;
  const char *why = "a capture that the call rules out";
  uint32_t promised = c->added.args[argument].uncaptured;
  VEC_EACH (event, &c->events)
    for (uint32_t i = 0; i < (*event)->arg_count; i++)
      if (promised & ~(*event)->promises.args[i].uncaptured && !((*event)->promises.args[i].flags & ATTR_BYVAL))
        may_breach(c, smt_and(x->smt, (*event)->executed, points_into_argument(c, argument, (*event)->args[i])), why,
                   argument);
  if (!c->binds) return;
  bool stores_pointers = x->run->pointer_sites.count > c->call->start.pointer_sites;
  bool may_capture = c->is_model ? stores_pointers && !may_be_accessed(c, argument)
                                 : stores_pointers || x->world->survey.compares_addresses ||
                                       looks_at_addresses(c->call->inst->call->function);
  if (may_capture) cannot_check(c, why, argument);
}

/* Such as a lifetime marker, whose declaration alone says that it touches its argument. */
static bool acts_without_accesses(const Contract *c) {
  const Function *callee = c->call->inst->call->function;
  return callee->intrinsic && !c->touches.count && ~callee->attrs.excluded & EFFECT_WRITE_ARG;
}

static void check_argument(const Contract *c, uint32_t argument) {
  const ValueAttrs *attrs = &c->added.args[argument];
  bool is_allocator = c->is_model && c->x->run->allocator_calls > c->call->start.allocator_calls;
  if (c->binds && attrs->flags & ALLOCATOR_ROLES && !is_allocator)
    cannot_check(c, "an allocator's attribute on a call that is run in place", argument);
  if (c->is_model && attrs->flags & IN_MEMORY)
    cannot_check(c, "an argument that is passed in memory to a model", argument);
  if (c->is_model && attrs->flags & ATTR_WRITABLE) cannot_check(c, "the store to a writable argument", argument);
  if (!c->places[argument].count) return;
  if (attrs->flags & (ATTR_NOREAD | ATTR_NOWRITE) && acts_without_accesses(c))
    cannot_check(c, "what an intrinsic does to its argument", argument);
  if (attrs->flags & (ATTR_NOREAD | ATTR_NOWRITE)) check_argument_accesses(c, argument);
  if (attrs->uncaptured) check_capture(c, argument);
  if (attrs->uncaptured_by_return) check_capture_by_return(c, argument);
  if (!c->binds) return;

  if (attrs->flags & ATTR_NOALIAS) check_noalias(c, argument);
  bool frees = c->x->run->free_calls > c->call->start.free_calls || (!c->is_model && c->events.count);
  if (frees && attrs->flags & ATTR_NOFREE) cannot_check(c, "a free of a nofree argument", argument);
  if (c->x->run->free_calls > c->call->start.free_calls && attrs->flags & ATTR_NOWRITE)
    cannot_check(c, "a free of a readonly argument", argument);
  uint32_t dead = ATTR_DEAD_ON_RETURN | (c->is_model ? 0u : ATTR_DEAD_ON_UNWIND);
  if (attrs->flags & dead) cannot_check(c, "an argument that the call declares dead", argument);
  if (attrs->initializes_count) cannot_check(c, WHAT_IS_INITIALISED, argument);
}

/* ---- The promises about the whole call ---- */

/* LangRef, 'memory'. A model's accesses all go through its arguments. */
static void check_touch(const Contract *c, const Touch *touch) {
  Exec *x = c->x;
  Smt *s = x->smt;
  const Access *access = &touch->access;
  const Call *call = c->call->inst->call;
  uint32_t kinds = access->writes ? EFFECT_WRITES : EFFECT_READS;
  uint32_t added = c->added.excluded & kinds, all = call->attrs.excluded | call->function->attrs.excluded;
  if (!(added & ~(uint32_t)HIDDEN_EFFECTS)) return;
  Term in_arguments = c->is_model ? smt_bool(s, true) : may_go_through_another(c, NO_ARGUMENT, access);
  Term excluded = smt_ite(s, in_arguments, smt_bool(s, added & ARGUMENT_EFFECTS),
                          smt_bool(s, added & (EFFECT_READ_OTHER | EFFECT_WRITE_OTHER)));
  if (!access->writes) excluded = smt_and(s, excluded, smt_not(s, block_is_constant(x, &access->at)));

  /* An access to an argument's block may yet go through another pointer, and any other may be to errno. */
  uint32_t elsewhere = kinds & ~(uint32_t)(ARGUMENT_EFFECTS | HIDDEN_EFFECTS);
  bool known_kind = c->is_model || (all & elsewhere) == elsewhere;
  uint32_t writes = c->is_model ? EFFECT_WRITE_ARG : EFFECT_WRITE_ARG | EFFECT_WRITE_OTHER;
  bool sure = touch->certain && known_kind && is_forbidden_outright(c, access, (all & writes) == writes);
  breach(c, smt_and(s, access->at.when, excluded), smt_bool(s, sure), "an access that the call's memory(...) rules out",
         NO_ARGUMENT);
}

static void check_event(const Contract *c, const Event *event) {
  uint32_t effects = ~event->promises.excluded & ~(uint32_t)ARGUMENT_EFFECTS, lacking = ~event->promises.flags;
  if (c->x->pair->follows_llvm_23 && order_releases(event->order)) lacking |= FN_NOFREE;
  const Function *callee = event->inst->call ? event->inst->call->function : NULL;
  bool stays_out = event->kind != EVENT_CALL ||
                   (event->promises.flags & (FN_NORECURSE | FN_NOCALLBACK) && callee != c->call->inst->call->function);
  /* The events that are made up here have no finer account of their effects. */
  uint32_t hidden = event->callee.type         ? ~event->promises.hidden_excluded
                    : effects & HIDDEN_EFFECTS ? HIDDEN_READ | HIDDEN_WRITE
                                               : 0u;
  if (c->added.excluded & effects || c->added.hidden_excluded & hidden ||
      c->added.flags & lacking & (FN_NOFREE | FN_NOSYNC) || (c->binds && c->added.flags & FN_NORECURSE && !stays_out))
    may_breach(c, event->executed, "a callee that does what an inlined function rules out", NO_ARGUMENT);
}

/* An allocator's state is inaccessible memory, and so is whatever makes an intrinsic stay in its place. */
static void check_hidden_effects(const Contract *c) {
  const Run *run = c->x->run;
  const CallStart *start = &c->call->start;
  bool allocates = run->allocator_calls > start->allocator_calls, frees = run->free_calls > start->free_calls;
  bool is_intrinsic = c->call->inst->call->function->intrinsic;
  if ((allocates || is_intrinsic) && c->added.hidden_excluded & HIDDEN_WRITE)
    breach(c, start->reached, smt_bool(c->x->smt, c->is_model && allocates && c->x->side == SIDE_TARGET),
           "a change to inaccessible memory that the call rules out", NO_ARGUMENT);
  if (c->added.excluded & ARGUMENT_EFFECTS && acts_without_accesses(c))
    cannot_check(c, "what an intrinsic does to its argument", NO_ARGUMENT);
  if (frees && (c->added.flags & FN_NOFREE || (c->is_model && c->added.excluded & EFFECT_WRITE_ARG)))
    may_breach(c, start->reached, "a free that the call rules out", NO_ARGUMENT);
}

/* LangRef, 'noalias' on a result: null, or a block that the call has made. */
static void check_fresh_result(const Contract *c) {
  Exec *x = c->x;
  Smt *s = x->smt;
  Term old = smt_bool(s, false);
  PlaceVec places = places_of_value(x, c->call->result);
  VEC_EACH (place, &places)
    if (!is_new_local(c, place)) old = smt_or(s, old, smt_and(s, place->when, smt_is_nonzero(s, place->block)));
  const char *why = "a noalias result is not fresh";
  breach(c, smt_and(s, x->now->state.path->reached, old), smt_bool(s, x->side == SIDE_TARGET), why, NO_ARGUMENT);
  bool may_keep = x->run->pointer_sites.count > c->call->start.pointer_sites || c->events.count;
  if (c->binds && !c->is_model && may_keep) cannot_check(c, why, NO_ARGUMENT);
}

static bool is_callers_stack(const Contract *c, uint32_t local) {
  const Run *run = c->x->run;
  return local < c->call->start.locals && local_is_on_stack(&run->locals.items[local]) &&
         run->locals.items[local].frame == run->now.frame;
}

/* LangRef, 'call': with 'tail' the callee touches none of the caller's allocas. */
static void check_tail(const Contract *c) {
  Smt *s = c->x->smt;
  const char *why = "a tail call accesses an alloca";
  VEC_EACH (touch, &c->touches)
    if (is_callers_stack(c, touch->access.at.local))
      breach(c, touch->access.at.when, smt_bool(s, touch->certain), why, NO_ARGUMENT);
  VEC_EACH (event, &c->events)
    for (uint32_t k = 0; k < (*event)->sees.local_count; k++)
      if (is_callers_stack(c, k))
        may_breach(c, smt_and(s, (*event)->executed, (*event)->sees.locals[k]), why, NO_ARGUMENT);
}

static void check_termination(const Contract *c) {
  Smt *s = c->x->smt;
  if (c->added.flags & FN_WILLRETURN) {
    const char *why = "a willreturn call never returns";
    Term halts = smt_and(s, c->x->run->halted, smt_not(s, c->call->start.halted));
    if (c->binds)
      note_ub(c, halts, why);
    else
      may_breach(c, halts, why, NO_ARGUMENT);
  }
  if (c->is_model || !c->binds) return;
  if (c->added.flags & FN_SPECULATABLE) cannot_check(c, "a speculatable function whose body is followed", NO_ARGUMENT);
  if (c->added.flags & c->call->inst->call->attrs.flags & FN_MUSTPROGRESS && !(c->added.flags & FN_WILLRETURN))
    cannot_check(c, "mustprogress on a call whose body is followed", NO_ARGUMENT);
}

static bool promises_anything(const CallAttrs *p) {
  bool any = p->flags || p->excluded || p->hidden_excluded || p->result;
  for (const ValueAttrs *arg = p->args; arg < p->args + p->count; arg++)
    any |= arg->flags || arg->uncaptured || arg->uncaptured_by_return || arg->initializes_count;
  return any;
}

static void check(Contract c) {
  if (run_failed(c.x->run) || (!c.is_tail && !promises_anything(&c.added))) return;
  collect(&c);
  for (uint32_t i = 0; i < c.added.count; i++)
    check_argument(&c, i);
  VEC_EACH (touch, &c.touches)
    check_touch(&c, touch);
  VEC_EACH (event, &c.events)
    check_event(&c, *event);
  check_hidden_effects(&c);
  check_termination(&c);
  if (c.added.result) check_fresh_result(&c);
  if (c.is_tail) check_tail(&c);
}

/* ---- Which promises are checked ---- */

static ValueAttrs argument_beyond(const ValueAttrs *claimed, const ValueAttrs *given) {
  return (ValueAttrs){.flags = claimed->flags & ~given->flags & CHECKED_OF_ARGUMENT,
                      .uncaptured = (uint8_t)(claimed->uncaptured & ~given->uncaptured),
                      .uncaptured_by_return = (uint8_t)(claimed->uncaptured_by_return & ~given->uncaptured_by_return),
                      .initializes_count = promises_same_initializes(claimed, given) ? 0 : claimed->initializes_count};
}

/* `given` is NULL for nothing. The arguments are left to the caller. */
static CallAttrs promises_beyond(Exec *x, const Inst *inst, const FunctionAttrs *attrs, const ValueAttrs *result,
                                 const Function *given) {
  CallAttrs p = call_attrs_none(x, inst->operand_count);
  p.flags = attrs->flags & CHECKED_OF_CALL & ~(given ? given->attrs.flags : 0);
  p.excluded = attrs->excluded & ~(given ? given->attrs.excluded : 0);
  p.hidden_excluded = attrs->hidden_excluded & ~(given ? given->attrs.hidden_excluded : 0);
  p.result = result->flags & ATTR_NOALIAS & ~(given ? given->result_attrs.flags : 0);
  return p;
}

static const ValueAttrs *parameter_attrs(const Function *f, uint32_t index) {
  static const ValueAttrs nothing;
  return f && index < f->param_count ? &f->params[index].attrs : &nothing;
}

static CallAttrs added_by_site(Exec *x, const Inst *inst) {
  const Call *call = inst->call;
  CallAttrs p = promises_beyond(x, inst, &call->attrs, inst->result, call->function);
  for (uint32_t i = 0; i < p.count; i++)
    p.args[i] = argument_beyond(&call->arg_attrs[i], parameter_attrs(call->function, i));
  return p;
}

static CallAttrs promised_by(Exec *x, const Inst *inst, const Function *callee) {
  CallAttrs p = promises_beyond(x, inst, &callee->attrs, &callee->result_attrs, NULL);
  for (uint32_t i = 0; i < p.count; i++)
    p.args[i] = argument_beyond(parameter_attrs(callee, i), parameter_attrs(NULL, i));
  return p;
}

static bool is_called_by_target(const Exec *x, const Global *callee) {
  VEC_EACH (site, &x->world->survey.calls[SIDE_TARGET])
    if ((*site)->call->callee->kind == OPERAND_GLOBAL && (*site)->call->callee->global == callee) return true;
  return false;
}

void contract_check_model(Exec *x, const FinishedCall *call) {
  CallAttrs added = added_by_site(x, call->inst);
  /* New and delete have no attributes of their own, and clang puts theirs on the calls. */
  if (x->run->allocator_calls > call->start.allocator_calls) added.result = 0;
  /* access_check() sees to the intrinsics. */
  bool is_tail = call->inst->flags & FLAG_TAIL && call->inst->call->function->libcall;
  check((Contract){.x = x, .call = call, .is_model = true, .binds = true, .added = added, .is_tail = is_tail});
}

void contract_check_body(Exec *x, const FinishedCall *call) {
  const Inst *inst = call->inst;
  check((Contract){
      .x = x, .call = call, .binds = true, .added = added_by_site(x, inst), .is_tail = inst->flags & FLAG_TAIL});
  /* What the target adds to a callee that is a pair of its own holds wherever the source's attributes do. */
  const Global *global = inst->call->callee->global;
  const Function *callee =
      promises_are_checked_apart(global) ? global->sides[SIDE_SOURCE].function : inst->call->function;
  /* Once the callee is inlined everywhere, its attributes matter only in that the target may rest on them. */
  check(
      (Contract){.x = x, .call = call, .binds = is_called_by_target(x, global), .added = promised_by(x, inst, callee)});
}
