/* LangRef, "Pointer Aliasing Rules" and 'noalias': which pointer an access is based on matters to callers and callees,
 * even where the address is the same. */
#include "ir/address_leak.h"
#include "ir/sem/memory/access.h"
#include "ir/sem/memory/blocks.h"
#include "ir/sem/memory/exposure.h"
#include "ir/sem/memory/permission.h"
#include "support/util.h"
#include "validator/obligations/claims.h"
#include "validator/obligations/implied_writes.h"

/* ---- Pointers that are made from integers ---- */

static Term is_from_integer(const void *context, const Access *given, const Access *claim) {
  (void)context, (void)claim;
  return given->wild;
}

/* LLVM takes integers that are equal for each other, whichever pointers they came from. */
static void judge_integer(Obligations *o, const MemoryClaim *claim) {
  claims_show(
      o, claim, smt_not(o->smt, exposure_of_block(o->source, &claim->access.at)),
      "through inttoptr, and the source does not; that is UB unless a ptrtoint of a pointer to that object went "
      "into the integer");
}

/* The runs let an integer reach any external block. It can in truth reach only one that some ptrtoint has exposed. */
static void check_integer_accesses(Obligations *o) {
  Smt *s = o->smt;
  Precedents words = {.o = o};
  VEC_EACH (access, &o->source->accesses)
    precedents_add(&words, access);
  VEC_EACH (access, &o->target->accesses) {
    if (access->possible || access->at.local != NO_LOCAL || smt_is_false(s, access->wild)) continue;
    Gap gap = precedents_gap(&words, access, is_from_integer, NULL);
    if (smt_is_false(s, gap.when)) continue;
    Term hidden =
        smt_and(s, smt_is_nonzero(s, access->at.block), smt_not(s, exposure_of_block(o->target, &access->at)));
    gap.when = smt_and(s, smt_and(s, gap.when, access->wild), hidden);
    gap.when = smt_and(s, gap.when, precedents_source_touches(o, access, gap.offset));
    claims_add(o, (MemoryClaim){*access, gap, "which pointers went into an integer", judge_integer, NULL});
  }
}

static bool is_result(const Inst *cast) {
  const Inst *last = ir_terminator(cast->parent);
  return last->opcode == INST_RET && last->operand_count && last->operands[0]->kind == OPERAND_REGISTER &&
         last->operands[0]->reg == cast->reg;
}

static bool is_argument(const Inst *cast) {
  const Inst *end = cast->parent->insts + cast->parent->inst_count;
  for (const Inst *call = cast + 1; call < end; call++) {
    const Function *callee = call->call ? call->call->function : NULL;
    if (!callee || callee->intrinsic || (callee->attrs.excluded | call->call->attrs.excluded)) continue;
    for (uint32_t i = 0; i < call->operand_count; i++)
      if (call->operands[i]->kind == OPERAND_REGISTER && call->operands[i]->reg == cast->reg) return true;
  }
  return false;
}

static bool is_stored_outside(const Inst *cast, const Function *function) {
  const Inst *end = cast->parent->insts + cast->parent->inst_count, *last_store = NULL;
  for (const Inst *inst = cast + 1; inst < end; inst++)
    if (inst->opcode == INST_STORE) last_store = inst;
  if (!last_store || end[-1].opcode != INST_RET) return false;
  const Operand *value = last_store->operands[0], *to = last_store->operands[1];
  bool outside = to->kind == OPERAND_GLOBAL || (to->kind == OPERAND_REGISTER && to->reg < function->param_count);
  return outside && value->kind == OPERAND_REGISTER && value->reg == cast->reg;
}

/* The run casts a pointer into the block of `address` in that way. Any of the source's locals may be the target's, and
 * a cast of the source counts only if its result can get out. */
static Term casts_block(Run *run, Opcode opcode, const AddressCast *address) {
  Smt *s = run->exec.smt;
  Term any = smt_bool(s, false);
  VEC_EACH (cast, &run->casts) {
    if (cast->inst->opcode != opcode || (cast->at.local == NO_LOCAL) != (address->at.local == NO_LOCAL)) continue;
    bool is_source = run->exec.side == SIDE_SOURCE;
    if (is_source && !exposure_flows(&run->exec, cast->frame->cfg->function, cast->inst)) continue;
    Term same = smt_eq(s, cast->at.block, address->at.block);
    if (is_source) same = smt_and(s, smt_not(s, cast->wild), cast->at.local == NO_LOCAL ? same : smt_bool(s, true));
    any = smt_or(s, any, smt_and(s, cast->at.when, same));
  }
  return any;
}

/* LangRef, 'ptrtoaddr': it "captures the address but not the provenance". So it cannot stand for a ptrtoint whose
 * result leaves the function. */
static void check_address(Obligations *o, const AddressCast *cast) {
  Smt *s = o->smt;
  Exec *x = &o->target->exec;
  const Function *function = cast->frame->cfg->function;
  uint32_t flows = exposure_flows(x, function, cast->inst);
  if (!flows) return;
  bool is_local = cast->at.local != NO_LOCAL;
  Term is_exposed = casts_block(o->source, INST_PTRTOINT, cast), needed = is_exposed;
  /* The runs may let inttoptr find a block that is exposed only on another path. */
  if (flows & FLOW_TO_POINTER) needed = smt_or(s, needed, smt_not(s, casts_block(o->source, INST_PTRTOADDR, cast)));
  Term lost = smt_and(s, needed, smt_not(s, casts_block(o->target, INST_PTRTOINT, cast)));
  lost = smt_and(s, lost, smt_is_nonzero(s, cast->at.block));
  bool leaves = cast->inst->parent && !cast->frame->caller &&
                (is_result(cast->inst) || is_argument(cast->inst) || is_stored_outside(cast->inst, function));
  Term usable = smt_bool(s, false);
  if (leaves && !is_local) {
    Type pointer = {.kind = TYPE_POINTER, .bits = x->world->offset_bits, .index_bits = x->world->offset_bits};
    usable = smt_ult(s, cast->at.offset, block_size(x, &cast->at, &pointer));
    usable = smt_and(s, usable, smt_and(s, is_exposed, external_starts_alive(x->world, cast->at.block)));
    usable = smt_and(s, usable, smt_not(s, casts_block(o->source, INST_PTRTOADDR, cast)));
  }
  Violation violation = {.kind = VIOLATION_CLAIM,
                         .reason = CLAIMS_MORE,
                         .when = smt_and(s, cast->at.when, lost),
                         .maybe_spurious = smt_not(s, usable),
                         .why_spurious = "who makes a pointer from what ptrtoaddr gives",
                         .step = cast->step,
                         .claim =
                             "gives this byte's address away by ptrtoaddr, and the source by ptrtoint; a load through "
                             "inttoptr of that integer is UB in the target alone"};
  violation.detail.memory.at = cast->at;
  obligations_add(o, violation);
}

/* A callee may use a parameter as soon as it has gone through ptrtoint, although it gets the integer only later. */
void claims_flag_spurious_casts(Obligations *o) {
  Smt *s = o->smt;
  if (!o->source->casts_capture && !o->target->casts_capture) return;
  VEC_EACH (a, &o->source->events)
    VEC_EACH (b, &o->target->events) {
      Term differ = smt_ne(s, a->state.captured, b->state.captured);
      if (smt_is_false(s, differ)) continue;
      Term together = smt_and(s, smt_and(s, a->executed, b->executed), smt_eq(s, a->key, b->key));
      obligations_approximate_if(o, smt_and(s, together, differ), "when ptrtoint lets a callee reach a parameter");
    }
}

/* A pointer without a block may find any. */
static Term may_be_one_block(Smt *s, Term a, Term b) {
  return smt_or(s, smt_eq(s, a, b), smt_or(s, smt_is_zero(s, a), smt_is_zero(s, b)));
}

/* A target may know that two address spaces have no object in common, as GPUs' alias analyses do. */
void claims_flag_spurious_address_spaces(Obligations *o) {
  Smt *s = o->smt;
  Exec *x = &o->source->exec;
  VEC(Value) roots = {0};
  for (uint32_t i = 0; i < run_source(x)->param_count; i++)
    if (o->source->arguments[i].type->kind == TYPE_POINTER && o->source->arguments[i].type->address_space)
      VEC_PUSH(o->arena, &roots, o->source->arguments[i]);
  Term shared = smt_bool(s, false);
  VEC_EACH (a, &roots) {
    Term block = provenance_block(s, a->lanes[0].provenance);
    for (const Value *b = roots.items; b < a; b++)
      if (a->type->address_space != b->type->address_space)
        shared = smt_or(s, shared, may_be_one_block(s, block, provenance_block(s, b->lanes[0].provenance)));
    for (uint32_t i = 0; i < x->pair->global_count; i++) {
      const Global *global = x->pair->globals[i];
      if (global->type->address_space && global->type->address_space != a->type->address_space)
        shared =
            smt_or(s, shared, may_be_one_block(s, block, smt_const(s, BLOCK_BITS, block_of_global(x->world, global))));
    }
  }
  obligations_approximate_if(o, shared, "whether two address spaces overlap");
}

/* ---- noalias parameters ---- */

/* The tag, if it is that of a parameter which both sides call noalias; otherwise 0. */
static Term noalias_class(Obligations *o, Term tag) {
  Smt *s = o->smt;
  const Function *const *sides = o->source->exec.pair->functions;
  Term restricted = smt_bool(s, false);
  for (uint32_t i = 0; i < sides[SIDE_SOURCE]->param_count; i++)
    if (sides[SIDE_SOURCE]->params[i].attrs.flags & sides[SIDE_TARGET]->params[i].attrs.flags & ATTR_NOALIAS)
      restricted = smt_or(s, restricted, tag_is(s, tag, i));
  return smt_ite(s, restricted, tag, smt_zero(s, TAG_BITS));
}

static Term has_same_class(const void *context, const Access *given, const Access *claim) {
  Obligations *o = (Obligations *)context;
  if (given->at.tag == claim->at.tag) return smt_bool(o->smt, true);
  return smt_eq(o->smt, noalias_class(o, given->at.tag), noalias_class(o, claim->at.tag));
}

static bool shares_noalias(const Pair *pair) {
  const Function *source = pair->functions[SIDE_SOURCE], *target = pair->functions[SIDE_TARGET];
  for (uint32_t i = 0; i < source->param_count; i++)
    if (source->params[i].attrs.flags & target->params[i].attrs.flags & ATTR_NOALIAS) return true;
  return false;
}

static Term calls_any(Smt *s, const EventVec *events, uint32_t effects) {
  Term any = smt_bool(s, false);
  VEC_EACH (event, events)
    if (event->kind == EVENT_CALL && effects & ~event->promises.excluded) any = smt_or(s, any, event->executed);
  return any;
}

/* Some callee is given a pointer that is based on the parameter of that class, or needs none. */
static Term callee_has_class(Obligations *o, Term class) {
  Smt *s = o->smt;
  const EventVec *lists[] = {&o->source->events, &o->source->pure_calls};
  Term any = smt_is_zero(s, class);
  for (size_t k = 0; k < COUNT_OF(lists); k++)
    VEC_EACH (event, lists[k])
      for (uint32_t i = 0; i < run_source(&o->source->exec)->param_count; i++)
        if (!smt_is_false(s, smt_bit(s, event->sees.parameters, i))) any = smt_or(s, any, tag_is(s, class, i));
  return any;
}

/* The source accesses the byte by a pointer of another class, and a callee may do the same. So may the function
 * itself, where either pointer is made from an integer, since the runs excuse those from noalias. */
static Term is_reached_otherwise(Precedents *words, const Access *access, Term offset) {
  Obligations *o = words->o;
  Smt *s = o->smt;
  Term any = smt_bool(s, false);
  Map usable = {0};
  VEC_EACH (given, &words->accesses) {
    Term differs = smt_not(s, has_same_class(o, given, access));
    if (smt_is_false(s, differs)) continue;
    if (!map_get(&usable, given->at.tag))
      map_put(o->arena, &usable, given->at.tag, callee_has_class(o, noalias_class(o, given->at.tag)));
    Term is_excused = smt_or(s, given->wild, access->wild);
    differs = smt_and(s, differs, smt_or(s, is_excused, (Term)map_get(&usable, given->at.tag)));
    if (!smt_is_false(s, differs))
      any = smt_or(s, any, smt_and(s, differs, precedents_has_byte(o, given, access, offset)));
  }
  return any;
}

static void judge_class(Obligations *o, const MemoryClaim *claim) {
  Smt *s = o->smt;
  Exec *x = &o->source->exec;
  if (x->world->survey.has_inttoptr) return; /* what an integer is based on is not known exactly */
  if (run_source(x)->attrs.excluded || (aliasing_may_be_speculated(&claim->access) && !o->target->options.speculates))
    return;
  Term written =
      smt_and(s, calls_any(s, &o->source->events, EFFECT_WRITE_OTHER), block_is_writable(x, &claim->access.at));
  claims_show(o, claim, smt_and(s, written, smt_is_nonzero(s, noalias_class(o, claim->access.at.tag))),
              "through a noalias parameter, and the source through another pointer; a callee's store to it is UB in "
              "the target alone");
}

static void check_class(Precedents *words, Access *access) {
  Obligations *o = words->o;
  Gap gap = precedents_gap(words, access, has_same_class, o);
  if (smt_is_false(o->smt, gap.when)) return;
  gap.when = smt_and(o->smt, gap.when, is_reached_otherwise(words, access, gap.offset));
  if (aliasing_may_be_speculated(access) && aliasing_tolerate_load(o->target, access, gap.when)) return;
  claims_add(o, (MemoryClaim){*access, gap, "which pointer a callee uses for memory of a noalias parameter",
                              judge_class, NULL});
}

static void check_classes(Obligations *o) {
  Smt *s = o->smt;
  const Run *source = o->source;
  uint32_t touches = EFFECT_ALL & ~(uint32_t)(EFFECT_READ_INACCESSIBLE | EFFECT_WRITE_INACCESSIBLE);
  Term calls = smt_or(s, calls_any(s, &source->events, touches), calls_any(s, &source->pure_calls, touches));
  if (smt_is_false(s, calls) && !source->exec.world->survey.has_inttoptr) return;
  Precedents words = {.o = o};
  VEC_EACH (access, &source->accesses)
    precedents_add(&words, access);
  VEC_EACH (access, &o->target->accesses)
    if (!access->possible && access->at.local == NO_LOCAL) check_class(&words, access);
}

/* ---- Parameters whose memory is dead at the end ---- */

static Term is_dead_at_end(const Exec *x, Term tag) {
  const Function *f = run_checked(x);
  Term dead = smt_bool(x->smt, false);
  for (uint32_t i = 0; i < f->param_count; i++)
    if (f->params[i].attrs.flags & (ATTR_DEAD_ON_RETURN | ATTR_DEAD_ON_UNWIND))
      dead = smt_or(x->smt, dead, tag_is(x->smt, tag, i));
  return dead;
}

static Term has_same_tag(const void *context, const Access *given, const Access *claim) {
  return smt_eq((Smt *)context, given->at.tag, claim->at.tag);
}

/* LangRef, 'dead_on_return': what is "written through the pointer" becomes poison. The comparison of memories does not
 * see that where the source writes the same bytes through another pointer. */
static void check_dead_writes(Obligations *o) {
  Smt *s = o->smt;
  Precedents writes = {.o = o};
  bool listed = false;
  VEC_EACH (write, &o->target->accesses) {
    if (!write->writes || write->possible || write->at.local != NO_LOCAL) continue;
    Term dead = is_dead_at_end(&o->target->exec, write->at.tag);
    if (smt_is_false(s, dead)) continue;
    for (uint32_t i = 0; !listed && i < o->source->accesses.count; i++)
      if (o->source->accesses.items[i].writes) precedents_add(&writes, &o->source->accesses.items[i]);
    listed = true;
    Gap gap = precedents_gap(&writes, write, has_same_tag, s);
    Term otherwise = smt_bool(s, false);
    for (uint32_t i = 0; i < writes.accesses.count && !smt_is_false(s, gap.when); i++)
      if (writes.accesses.items[i].at.tag != write->at.tag)
        otherwise = smt_or(s, otherwise, precedents_has_byte(o, &writes.accesses.items[i], write, gap.offset));
    gap.when = smt_and(s, smt_and(s, gap.when, dead), otherwise);
    claims_add(o, (MemoryClaim){*write, gap, "a write through a parameter that is dead at the end", NULL, NULL});
  }
}

/* The run leaves the function by unwinding, or a call that it never comes back from may stand for that. */
static Term may_unwind(const Run *run) {
  Smt *s = run->exec.smt;
  Term any = run->unwound.when;
  VEC_EACH (event, &run->events)
    if (!(event->promises.flags & FN_NOUNWIND) && smt_is_false(s, event->unwinds))
      any = smt_or(s, any, smt_and(s, event->executed, event->halts));
  return any;
}

static Term is_left_poison(Obligations *o, const Access *write) {
  const Exit *exit = &o->source->returned;
  if (smt_is_false(o->smt, exit->when)) return exit->when;
  Cell cell = contents_read(&o->source->exec, &exit->state, (Query){.at = write->at, .size = 1, .observing = true});
  return smt_and(o->smt, smt_and(o->smt, exit->when, write->at.when), cell.poison);
}

/* The runs make it UB to write through a parameter that only the target calls dead. In truth the bytes become poison,
 * and only if the function ends in that way. */
void claims_flag_spurious_dead_parameters(Obligations *o) {
  Smt *s = o->smt;
  Exec *x = &o->target->exec;
  for (uint32_t i = 0; i < run_checked(x)->param_count; i++) {
    uint32_t added = permission_added(x, i) & (ATTR_DEAD_ON_RETURN | ATTR_DEAD_ON_UNWIND);
    if (!added) continue;
    Term ends = may_unwind(o->source);
    if (added & ATTR_DEAD_ON_RETURN) ends = smt_or(s, ends, o->source->returned.when);
    Term harmless = smt_and(s, o->target->ub, smt_not(s, ends));
    VEC_EACH (write, &o->target->accesses)
      if (write->writes && !write->possible && write->at.local == NO_LOCAL)
        harmless = smt_or(s, harmless, smt_and(s, tag_is(s, write->at.tag, i), is_left_poison(o, write)));
    obligations_approximate_if(o, harmless, "who reads memory that only the target calls dead");
  }
}

/* ---- noalias parameters of a callee that is run in place ---- */

static Term same_lane(Smt *s, Lane a, Lane b) {
  Term same = smt_and(s, smt_eq(s, a.bits, b.bits), smt_not(s, b.poison));
  if (!a.provenance) return smt_or(s, a.poison, same);
  /* Each side has its own locals, and no pointer to one that is noalias can reach the callee in another way. */
  Term both_local =
      smt_and(s, smt_sign(s, provenance_block(s, a.provenance)), smt_sign(s, provenance_block(s, b.provenance)));
  return smt_or(s, a.poison, smt_and(s, same, smt_or(s, both_local, smt_eq(s, a.provenance, b.provenance))));
}

static Term is_same_call(Smt *s, const InlinedCall *given, const InlinedCall *call) {
  if (given->inst->call->callee->global != call->inst->call->callee->global) return smt_bool(s, false);
  Term same = smt_and(s, given->executed, smt_implies(s, call->shares_local, given->shares_local));
  for (uint32_t i = 0; i < call->inst->operand_count; i++) {
    if (i >= given->inst->operand_count || given->args[i].type != call->args[i].type) return smt_bool(s, false);
    for (uint32_t k = 0; k < call->args[i].type->lane_count; k++)
      same = smt_and(s, same, same_lane(s, given->args[i].lanes[k], call->args[i].lanes[k]));
  }
  return same;
}

/* The body is run without the promise. So the target makes such a call only with the source's arguments. */
static void check_inlined_calls(Obligations *o) {
  Smt *s = o->smt;
  VEC_EACH (call, &o->target->inlined_calls) {
    Term is_new = smt_and(s, call->executed, call->may_alias);
    for (uint32_t i = 0; i < o->source->inlined_calls.count && !smt_is_false(s, is_new); i++)
      is_new = smt_and(s, is_new, smt_not(s, is_same_call(s, &o->source->inlined_calls.items[i], call)));
    obligations_add_unsure(o, is_new, "the writable or noalias parameters of a callee that is run in place");
  }
}

void claims_of_provenance(Obligations *o) {
  const Exec *x = &o->source->exec;
  if (x->world->survey.has_inttoptr) check_integer_accesses(o);
  VEC_EACH (cast, &o->target->casts)
    if (cast->inst->opcode == INST_PTRTOADDR) check_address(o, cast);
  if (shares_noalias(x->pair)) check_classes(o);
  check_dead_writes(o);
  implied_writes_check(o);
  if (ir_leaks_new_address(o->arena, o->source->exec.pair))
    obligations_add_unsure(o, smt_bool(o->smt, true), "the address of a parameter that only the target hands on");
  check_inlined_calls(o);
}
