#include "ir/sem/memory/parts.h"

#include "ir/sem/memory/access.h"
#include "ir/sem/memory/blocks.h"
#include "ir/sem/memory/permission.h"
#include "ir/sem/memory/pointer.h"
#include "ir/sem/memory/reach.h"
#include "ir/sem/memory/tbaa.h"

#define MERGED "a local that the target has merged into another object"

/* A part as a run has it. */
struct PartCopy {
  bool is_made;
  uint32_t local;
  Lane pointer; /* to the part, in the larger object */
  Place home;   /* the same */

  /* During a call. */
  bool is_active, passes_for_undef;
  Term enabled;
  const Mem *filled;
};

static void give_up_if(Exec *x, Term condition) {
  exec_approximate_if(x, condition, MERGED);
  run_ub_if(x, condition, MERGED);
}

static const PartPlan *plan_of(const Exec *x) { return x->run->options.parts; }

static Access extent_of(Exec *x, uint32_t part) {
  return (Access){.at = x->run->part_copies[part].home, .length = access_bytes(x, plan_of(x)->parts.items[part].size)};
}

static void make_copy(Exec *x, uint32_t part, Lane pointer, Place home) {
  const Part *shape = &plan_of(x)->parts.items[part];
  uint32_t index = x->run->locals.count;
  Local local = {.kind = LOCAL_STACK, .type = shape->type, .size = access_bytes(x, shape->size), .align = shape->align};
  local_new(x, local, contents_fresh(x));
  if (run_failed(x->run)) return;
  x->run->locals.items[index].exists = smt_bool(x->smt, true);
  x->run->part_copies[part] = (struct PartCopy){.is_made = true, .local = index, .pointer = pointer, .home = home};
}

/* Gives the argument that points into the copy. */
static Value redirect(Exec *x, const Event *call, const PartUse *use) {
  Smt *s = x->smt;
  Value argument = call->args[use->argument];
  const Type *type = argument.type;
  struct PartCopy *copy = &x->run->part_copies[use->part];
  Lane start = pointer_move(x, type, argument.lanes[0], smt_neg(s, smt_const(s, type->index_bits, use->offset)));
  PlaceVec places = pointer_places(x, type, start);
  bool is_simple = places.count == 1 && !(smt_kinds(s, start.bits) & VAR_ANY_UNDEF);
  if (is_simple && !copy->is_made) make_copy(x, use->part, start, places.items[0]);
  if (!is_simple || !copy->is_made) {
    give_up_if(x, call->enabled);
    return argument;
  }
  Term moved =
      smt_or(s, smt_ne(s, start.bits, copy->pointer.bits), smt_ne(s, start.provenance, copy->pointer.provenance));
  give_up_if(x, smt_and(s, call->enabled, smt_or(s, moved, start.poison)));
  permission_pass(x, type, start, &call->promises.args[use->argument],
                  ~call->promises.excluded & (EFFECT_READ_ARG | EFFECT_WRITE_ARG));
  /* A pointer that the callee keeps or returns leads to the dead copy, which is good for a proof alone. */
  const ValueAttrs *attrs = &call->promises.args[use->argument];
  if (~(attrs->uncaptured & attrs->uncaptured_by_return) & CAPTURE_PROVENANCE)
    exec_approximate_if(x, call->enabled, MERGED);
  copy->is_active = true;
  copy->enabled = call->enabled;
  Value r = exec_new_value(x, type);
  r.lanes[0].bits = smt_const(s, type->bits, use->offset);
  r.lanes[0].provenance = smt_const(s, PROVENANCE_BITS, x->run->locals.items[copy->local].block);
  return r;
}

/* ---- The callee's other ways to a part ---- */

static bool touches_other_memory(const Event *call) {
  return (EFFECT_READ_OTHER | EFFECT_WRITE_OTHER | EFFECT_READ_ERRNO | EFFECT_WRITE_ERRNO) & ~call->promises.excluded;
}

static EscapeSet known_to_callee(Exec *x, const Event *call) {
  EscapeSet known = touches_other_memory(call) ? escape_set_escaped(x) : escape_set_nothing(x);
  for (uint32_t i = 0; i < call->arg_count; i++)
    for (uint32_t k = 0; k < call->args[i].type->lane_count; k++)
      if (call->args[i].lanes[k].provenance)
        escape_set_add(x, &known, call->args[i].type->lanes[k].type, call->args[i].lanes[k], smt_bool(x->smt, true));
  escape_set_close(x, &known, NULL);
  return known;
}

static Term is_passed(Exec *x, const Event *call, const Place *home) {
  Smt *s = x->smt;
  Term any = smt_bool(s, false);
  for (uint32_t i = 0; i < call->arg_count; i++)
    for (uint32_t k = 0; k < call->args[i].type->lane_count; k++) {
      Lane lane = call->args[i].lanes[k];
      PlaceVec places = lane.provenance ? pointer_resolve(x, call->args[i].type->lanes[k].type, lane) : (PlaceVec){0};
      VEC_EACH (place, &places)
        any = smt_or(s, any, smt_and(s, place->when, smt_eq(s, place->block, home->block)));
    }
  return any;
}

/* LangRef, 'noalias' and 'writable': nobody else may touch memory that the function can write at any time. Other
 * external memory has to be beyond the callee's effects, and the callee must not stop while the part is half written.
 */
static Term is_external_out_of_reach(Exec *x, const Event *call, const EscapeSet *known, const Place *home) {
  Smt *s = x->smt;
  const Function *source = run_source(x);
  bool returns = call->promises.flags & FN_WILLRETURN;
  Term hidden = smt_and(s, smt_bool(s, returns && !touches_other_memory(call)), smt_not(s, is_passed(x, call, home)));
  for (uint32_t i = 0; i < source->param_count; i++) {
    uint32_t flags = source->params[i].attrs.flags;
    if (flags & ATTR_NOALIAS && (returns || flags & (ATTR_WRITABLE | ATTR_SRET)))
      hidden = smt_or(s, hidden, smt_and(s, tag_is(s, home->tag, i), smt_not(s, smt_bit(s, known->parameters, i))));
  }
  return hidden;
}

static Term has_other_way(Exec *x, const Event *call, const EscapeSet *known, uint32_t part) {
  Smt *s = x->smt;
  const Place *home = &x->run->part_copies[part].home;
  if (event_is_pure(call)) return smt_bool(s, false);
  Term other = home->local == NO_LOCAL
                   ? smt_not(s, is_external_out_of_reach(x, call, known, home))
                   : smt_or(s, known->locals[home->local], smt_bool(s, x->run->locals.items[home->local].exposed));
  Access own = extent_of(x, part);
  for (uint32_t k = 0; k < part; k++) {
    if (!x->run->part_copies[k].is_active) continue;
    Access neighbour = extent_of(x, k);
    other = smt_or(s, other, accesses_overlap(s, &own, &neighbour));
  }
  return other;
}

/* ---- Copying in and out ---- */

static void copy_in(Exec *x, uint32_t part) {
  Smt *s = x->smt;
  struct PartCopy *copy = &x->run->part_copies[part];
  const Part *shape = &plan_of(x)->parts.items[part];
  Term size = access_bytes(x, shape->size);
  Term usable = smt_and(s, access_is_possible(x, shape->type, &copy->home, size),
                        block_is_aligned(x, &copy->home, shape->type, shape->align));
  give_up_if(x, smt_and(s, copy->enabled, smt_not(s, usable)));
  /* The call's alias metadata, and the pointer that it is given, speak of the part itself. */
  Access read = extent_of(x, part);
  read.at.when = smt_and(s, read.at.when, copy->enabled);
  read.wild = provenance_wild(s, copy->pointer.provenance);
  aliasing_record(x, read);
  Slot *slot = state_edit_slot(x, copy->local);
  slot->contents = contents_fresh(x);
  slot->dead = smt_bool(s, false);
  Place start = local_place(x, copy->local, access_bytes(x, 0));
  if (copy->passes_for_undef)
    exec_approximate_if(x, copy->enabled, MERGED);
  else
    bulk_copy_places(x, &(PlaceVec){&start, 1, 1}, &(PlaceVec){&copy->home, 1, 1}, size);
  copy->filled = state_slot(x, &x->now->state, copy->local).contents;
}

static void copy_out(Exec *x, uint32_t part) {
  const struct PartCopy *copy = &x->run->part_copies[part];
  const Part *shape = &plan_of(x)->parts.items[part];
  if (state_slot(x, &x->now->state, copy->local).contents != copy->filled) {
    Term size = access_bytes(x, shape->size);
    Lane pointer = {copy->pointer.bits, smt_bool(x->smt, false), copy->pointer.provenance};
    PlaceVec to = access_check(x, (AccessRequest){shape->type, pointer, size, 1, copy->enabled, ACCESS_WRITE});
    Place start = local_place(x, copy->local, access_bytes(x, 0));
    bulk_copy_places(x, &to, &(PlaceVec){&start, 1, 1}, size);
  }
  Slot *slot = state_edit_slot(x, copy->local);
  slot->contents = contents_poison(x);
  slot->dead = smt_bool(x->smt, true);
}

static void copy_all_out(Exec *x) {
  for (uint32_t part = 0; part < plan_of(x)->parts.count; part++)
    if (x->run->part_copies[part].is_active) copy_out(x, part);
}

static bool activate(Exec *x, Event *call) {
  Run *run = x->run;
  Value *args = arena_copy(x->arena, call->args, call->arg_count * sizeof *args);
  for (uint32_t part = 0; part < plan_of(x)->parts.count; part++)
    run->part_copies[part].is_active = false;
  bool any = false;
  VEC_EACH (use, &plan_of(x)->uses) {
    if (use->call != run->now.inst) continue;
    struct PartCopy *copy = &run->part_copies[use->part];
    if (use->argument != NO_ARGUMENT) {
      args[use->argument] = redirect(x, call, use);
      copy->passes_for_undef = use->passes_for_undef;
    } else if (copy->is_made && !copy->is_active) {
      copy->is_active = true;
      copy->passes_for_undef = false;
      copy->enabled = smt_and(x->smt, call->enabled, state_slot(x, &run->now.state, copy->local).escaped);
    }
    any |= copy->is_active;
  }
  call->args = args;
  return any;
}

Value parts_run_call(Exec *x, Event call) {
  Run *run = x->run;
  const PartPlan *plan = plan_of(x);
  if (!plan || run->now.frame->caller) return event_run(x, call);
  if (!run->part_copies) run->part_copies = ARENA_ARRAY(x->arena, struct PartCopy, plan->parts.count);
  if (!activate(x, &call)) return event_run(x, call);

  for (uint32_t part = 0; part < plan->parts.count; part++)
    if (run->part_copies[part].is_active) copy_in(x, part);
  EscapeSet known = known_to_callee(x, &call);
  for (uint32_t part = 0; part < plan->parts.count; part++)
    if (run->part_copies[part].is_active)
      give_up_if(x, smt_and(x->smt, run->part_copies[part].enabled, has_other_way(x, &call, &known, part)));

  uint32_t first_thrown = run->now.thrown.count;
  Value result = event_run(x, call);
  State returned = state_snapshot(x);
  for (uint32_t i = first_thrown; i < run->now.thrown.count; i++) {
    state_resume(x, &run->now.thrown.items[i].state);
    copy_all_out(x);
    run->now.thrown.items[i].state = state_snapshot(x);
  }
  state_resume(x, &returned);
  copy_all_out(x);
  return result;
}

/* ---- What a copy cannot stand for ---- */

static bool may_overlap(Exec *x, const Access *a, const Access *b) {
  return a->at.local == b->at.local && !smt_is_false(x->smt, accesses_overlap(x->smt, a, b));
}

static bool address_is_known(const Run *run, uint32_t local) {
  return local == NO_LOCAL || run->locals.items[local].may_be_captured || run->locals.items[local].address_used;
}

/* Someone learns the copy's address, and can compare it with another that the larger object shows. */
static bool address_shows(Exec *x, uint32_t part) {
  const Run *run = x->run;
  const struct PartCopy *copy = &run->part_copies[part];
  if (!address_is_known(run, copy->local)) return false;
  bool shows = address_is_known(run, copy->home.local);
  Access own = extent_of(x, part);
  for (uint32_t k = 0; k < plan_of(x)->parts.count; k++) {
    if (k == part || !run->part_copies[k].is_made || !address_is_known(run, run->part_copies[k].local)) continue;
    Access other = extent_of(x, k);
    shows |= may_overlap(x, &own, &other);
  }
  return shows;
}

/* The source accesses those bytes of its local under the same tag or a descendant. So a callee that conflicts with the
 * target's access conflicts with the source's too. */
static bool source_gives_tag(Exec *source, Exec *x, uint32_t part, const Access *claim) {
  Smt *s = x->smt;
  uint32_t local = plan_of(x)->parts.items[part].local;
  if (local >= source->run->locals.count || source->run->locals.items[local].births.count > 1) return false;
  Term offset = smt_sub(s, claim->at.offset, x->run->part_copies[part].home.offset);
  VEC_EACH (access, &source->run->accesses) {
    if (access->at.local != local || (claim->writes && !access->writes)) continue;
    for (uint32_t i = 0; i < tbaa_range_count(access); i++) {
      Access given = tbaa_range(source, access, i);
      bool executed = given.at.when == claim->at.when || smt_is_true(s, given.at.when);
      Term inside = access_fits(s, smt_sub(s, offset, given.at.offset), claim->length, given.length);
      if (executed && smt_is_true(s, inside) && tbaa_generalises(claim->tbaa, given.tbaa)) return true;
    }
  }
  return false;
}

/* The callee's tags would meet those of the function's own accesses. */
static bool type_shows(const Run *source, Exec *x, uint32_t part) {
  Access own = extent_of(x, part);
  VEC_EACH (access, &x->run->accesses)
    for (uint32_t i = 0; i < tbaa_range_count(access); i++) {
      Access claim = tbaa_range(x, access, i);
      if (claim.tbaa && may_overlap(x, &own, &claim) && !source_gives_tag(&source->exec.run->exec, x, part, &claim))
        return true;
    }
  return false;
}

/* The callee's tags would meet those of the caller, or of another callee. */
static bool is_shared_with_others(Exec *x, uint32_t part) {
  const Run *run = x->run;
  uint32_t home = run->part_copies[part].home.local;
  bool shared = home == NO_LOCAL || run->locals.items[home].may_be_visible;
  Access own = extent_of(x, part);
  for (uint32_t k = 0; k < plan_of(x)->parts.count; k++) {
    if (k == part || !run->part_copies[k].is_made) continue;
    Access other = extent_of(x, k);
    shared |= may_overlap(x, &own, &other);
  }
  return shared;
}

PartFidelity parts_fidelity(const Run *source, const Run *target) {
  Exec *x = &target->exec.run->exec;
  PartFidelity fidelity = PARTS_EXACT;
  for (uint32_t part = 0; target->part_copies && part < plan_of(x)->parts.count; part++) {
    if (!target->part_copies[part].is_made) continue;
    bool shows = address_shows(x, part) || type_shows(source, x, part);
    if (shows && !plan_of(x)->parts.items[part].is_copied) return PARTS_DIFFERENT;
    if (shows || is_shared_with_others(x, part)) fidelity = PARTS_OF_COPY;
  }
  return fidelity;
}

Term parts_have(Run *target, const Write *write) {
  Exec *x = &target->exec;
  Smt *s = x->smt;
  Term any = smt_bool(s, false);
  for (uint32_t part = 0; target->part_copies && part < plan_of(x)->parts.count; part++) {
    if (!target->part_copies[part].is_made || !is_shared_with_others(x, part)) continue;
    Access extent = extent_of(x, part);
    Term within = access_fits(s, smt_sub(s, write->at.offset, extent.at.offset), write->length, extent.length);
    any = smt_or(s, any, smt_and(s, smt_eq(s, write->at.block, extent.at.block), within));
  }
  return any;
}
