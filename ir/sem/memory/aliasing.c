/* Promises that two accesses do not meet: noalias parameters, !tbaa and alias scopes.
 * It is UB for two such accesses to overlap if one of them writes. */
#include "ir/sem/memory/access.h"
#include "ir/sem/memory/permission.h"
#include "ir/sem/memory/pointer.h"
#include "ir/sem/memory/races.h"
#include "ir/sem/memory/reach.h"
#include "ir/sem/memory/scopes.h"
#include "ir/sem/memory/tbaa.h"
#include "ir/sem/run.h"
#include "support/util.h"

#define NOALIAS_BROKEN "memory of a noalias parameter is reached another way"

Term accesses_overlap(Smt *s, const Access *a, const Access *b) {
  Term together = smt_eq(s, a->at.block, b->at.block);
  if (smt_is_false(s, together)) return together;
  uint64_t length;
  bool in_step = a->length == b->length && smt_get_u64(s, a->length, &length) && !(length & (length - 1)) &&
                 length <= min_u64(a->at.align, b->at.align);
  Term meet = in_step ? smt_eq(s, a->at.offset, b->at.offset)
                      : smt_or(s, smt_ult(s, smt_sub(s, a->at.offset, b->at.offset), b->length),
                               smt_ult(s, smt_sub(s, b->at.offset, a->at.offset), a->length));
  if (smt_is_false(s, meet)) return meet;
  return smt_and(s, smt_and(s, a->at.when, b->at.when), smt_and(s, together, meet));
}

bool aliasing_keeps_apart(const Inst *a, const Inst *b) {
  return tbaa_conflict(a->tbaa, b->tbaa) || scopes_lists_exclude(a, b);
}

bool aliasing_is_invariant(const Inst *inst) {
  return inst->flags & FLAG_INVARIANT_LOAD || (inst->tbaa && inst->tbaa->constant);
}

/* ---- !tbaa ---- */

/* Outside its locals, the target needs the source's word for each tag (validator/obligations/claims.c). Two of its
 * accesses can then conflict only where two of the source's do, so the pairs are worth building only for a report. */
static bool checks_types(const Exec *x, const Access *access) {
  if (!tbaa_range_count(access)) return false;
  return x->side == SIDE_SOURCE || access->at.local != NO_LOCAL || x->world->modes.replay;
}

static Term fields_conflict(Exec *x, const Access *access, const Access *earlier) {
  Smt *s = x->smt;
  Term conflict = smt_bool(s, false);
  for (uint32_t i = 0; i < tbaa_range_count(access); i++) {
    Access a = tbaa_range(x, access, i);
    for (uint32_t k = 0; k < tbaa_range_count(earlier) && !smt_is_false(s, a.at.when); k++) {
      Access b = tbaa_range(x, earlier, k);
      if (tbaa_conflict(a.tbaa, b.tbaa)) conflict = smt_or(s, conflict, accesses_overlap(s, &a, &b));
    }
  }
  return conflict;
}

/* True if the tags keep the whole accesses apart, so that no other promise adds anything. */
static bool check_types(Exec *x, const Access *access, const Access *earlier) {
  const char *why = "accesses of different !tbaa types overlap";
  if (tbaa_conflict(access->inst->tbaa, earlier->inst->tbaa)) {
    run_ub_if(x, accesses_overlap(x->smt, access, earlier), why);
    return true;
  }
  uint32_t own = access->inst->tbaa_field_count, other = earlier->inst->tbaa_field_count;
  /* Two copies would make a pair of each two fields. Leaving those out only makes the source defined more often. */
  bool too_many = own && other && access->at.local == NO_LOCAL && !x->world->modes.replay;
  if ((own || other) && !too_many) run_ub_if(x, fields_conflict(x, access, earlier), why);
  return false;
}

/* ---- Scopes ---- */

static bool has_scopes(const Access *access) { return !access->possible || access->changes_life; }

static bool check_scopes(Exec *x, const Access *access, const Access *earlier) {
  Smt *s = x->smt;
  Exclusion exclusion = scopes_exclusion(x, access->site, earlier->site);
  if (smt_is_false(s, exclusion.holds) && smt_is_false(s, exclusion.approximated)) return false;
  Term overlap = accesses_overlap(s, access, earlier);
  run_ub_if(x, smt_and(s, exclusion.holds, overlap), "accesses that !noalias keeps apart overlap");
  if (x->side == SIDE_SOURCE)
    exec_approximate_if(x, smt_and(s, exclusion.approximated, overlap), "how far an alias scope reaches");
  return smt_is_true(s, exclusion.holds);
}

/* ---- noalias parameters ---- */

/* The tag is that of a parameter which is noalias in the source too, or which only the target calls so. */
static Term is_noalias(Exec *x, Term tag, bool added) {
  Smt *s = x->smt;
  Term any = smt_bool(s, false);
  const Function *f = run_checked(x);
  for (uint32_t i = 0; i < f->param_count; i++)
    if (f->params[i].attrs.flags & ATTR_NOALIAS && added == ((permission_added(x, i) & ATTR_NOALIAS) != 0))
      any = smt_or(s, any, tag_is(s, tag, i));
  return any;
}

static bool has_noalias_parameter(const Function *f) {
  for (uint32_t i = 0; i < f->param_count; i++)
    if (f->params[i].attrs.flags & ATTR_NOALIAS) return true;
  return false;
}

/* Some parameter's address may have got into an integer, by a cast, a callee or memory. */
static Term has_leaked(Exec *x) {
  VEC_EACH (site, &x->run->pointer_sites)
    if (site->tracked) return smt_bool(x->smt, true);
  return smt_is_nonzero(x->smt, x->now->state.captured);
}

/* Once an address has leaked, a pointer that is made from an integer may be based on any parameter. */
static Term breaks_given_noalias(Exec *x, const Access *a, const Access *b) {
  Smt *s = x->smt;
  if (a->possible || b->possible) return smt_bool(s, false);
  Term excused = smt_or(s, a->wild, b->wild);
  if (!smt_is_false(s, excused)) excused = smt_and(s, excused, has_leaked(x));
  return smt_and(s, smt_or(s, is_noalias(x, a->at.tag, false), is_noalias(x, b->at.tag, false)), smt_not(s, excused));
}

bool aliasing_may_be_speculated(const Access *access) {
  const Inst *inst = access->inst;
  return inst->opcode == INST_LOAD && !inst->order && !(inst->flags & FLAG_VOLATILE);
}

/* LangRef, 'dereferenceable': such memory "can be loaded from speculatively", and LLVM does not ask whether a noalias
 * parameter writes it. So a load of the target that breaks noalias may give poison in place of UB. That costs a
 * variable for each load, and is tried only after a first run has met such a load. */
bool aliasing_tolerate_load(Run *run, Access *load, Term conflict) {
  Smt *s = run->exec.smt;
  if (smt_is_false(s, conflict)) return true;
  run->has_conflicting_loads = true;
  if (!run->options.speculates || run->exec.world->modes.replay) return false;
  load->conflicts = smt_or(s, load->conflicts, conflict);
  return true;
}

static void note_conflicting_load(Exec *x, Access *load, Term conflict) {
  if (aliasing_tolerate_load(x->run, load, smt_and(x->smt, run_reached(x), conflict))) return;
  /* Only the lanes that conflict need be poison, and they may have no use. */
  if (!x->run->options.speculates || load->inst->type->lane_count > 1)
    exec_approximate_if(x, conflict, "a load that overlaps a noalias parameter");
  run_ub_if(x, conflict, NOALIAS_BROKEN);
}

static void check_parameters(Exec *x, Access *access, Access *earlier) {
  Smt *s = x->smt;
  if (access->at.tag == earlier->at.tag) return;
  Term differ = smt_ne(s, access->at.tag, earlier->at.tag);
  Term added = smt_and(s, differ, smt_or(s, is_noalias(x, access->at.tag, true), is_noalias(x, earlier->at.tag, true)));
  Term given = smt_and(s, differ, breaks_given_noalias(x, access, earlier));
  if (smt_is_false(s, added) && smt_is_false(s, given)) return;
  Term overlap = accesses_overlap(s, access, earlier);
  run_ub_if(x, smt_and(s, added, overlap), NOALIAS_BROKEN);
  Access *read = access->writes ? earlier : access;
  if (x->side == SIDE_TARGET && aliasing_may_be_speculated(read))
    note_conflicting_load(x, read, smt_and(s, given, overlap));
  else
    run_ub_if(x, smt_and(s, given, overlap), NOALIAS_BROKEN);
}

Value aliasing_spoil_load(Exec *x, uint32_t first_access, Value loaded) {
  Run *run = x->run;
  if (!run->options.speculates || x->world->modes.replay) return loaded;
  Value r = {loaded.type, arena_copy(x->arena, loaded.lanes, loaded.type->lane_count * sizeof(Lane))};
  for (uint32_t i = first_access; i < run->accesses.count; i++) {
    Access *access = &run->accesses.items[i];
    if (!aliasing_may_be_speculated(access)) continue;
    access->spoilt = run_choose(x, (VarInfo){.name = "conflicting load", .width = 1, .hint = HINT_RARE});
    for (uint32_t k = 0; k < r.type->lane_count; k++)
      lane_poison_if(x->smt, &r.lanes[k], access->spoilt);
  }
  return r;
}

Term aliasing_spoilt_loads_conflict(const Run *run) {
  Smt *s = run->exec.smt;
  Term all = smt_bool(s, true);
  VEC_EACH (access, &run->accesses)
    if (access->spoilt && !(smt_kinds(s, access->conflicts) & (VAR_ANY_SOURCE | VAR_TARGET_UNDEF | VAR_PROBE)))
      all = smt_and(s, all, smt_implies(s, access->spoilt, access->conflicts));
  return all;
}

/* ---- noalias parameters of an inlined callee ---- */

/* What the callee can get at without that argument. */
static EscapeSet known_without(Exec *x, const Inst *call, const Value *args, uint32_t argument) {
  EscapeSet known = escape_set_escaped(x);
  for (uint32_t i = 0; i < call->operand_count; i++)
    for (uint32_t k = 0; i != argument && k < args[i].type->lane_count; k++)
      if (args[i].lanes[k].provenance)
        escape_set_add(x, &known, args[i].type->lanes[k].type, args[i].lanes[k], smt_bool(x->smt, true));
  escape_set_close(x, &known, NULL);
  return known;
}

static void add_noalias_argument(Exec *x, InlinedCall *call, uint32_t argument) {
  Smt *s = x->smt;
  const Function *source = run_source(x);
  EscapeSet known = known_without(x, call->inst, call->args, argument);
  PlaceVec places = pointer_places(x, call->args[argument].type, call->args[argument].lanes[0]);
  VEC_EACH (place, &places) {
    Term shared = smt_bool(s, true);
    if (place->local != NO_LOCAL) {
      shared = smt_or(s, known.locals[place->local], smt_bool(s, x->run->locals.items[place->local].exposed));
      call->shares_local = smt_or(s, call->shares_local, smt_and(s, place->when, shared));
    }
    for (uint32_t i = 0; place->local == NO_LOCAL && i < source->param_count; i++)
      if (source->params[i].attrs.flags & run_checked(x)->params[i].attrs.flags & ATTR_NOALIAS)
        shared = smt_and(s, shared, smt_implies(s, tag_is(s, place->tag, i), smt_bit(s, known.parameters, i)));
    call->may_alias = smt_or(s, call->may_alias, smt_and(s, place->when, shared));
  }
}

/* LangRef, 'writable': the callee stores to the argument on entry, which its body does not show. */
static void add_writable_argument(Exec *x, InlinedCall *call, uint32_t argument) {
  PlaceVec places = pointer_places(x, call->args[argument].type, call->args[argument].lanes[0]);
  VEC_EACH (place, &places) {
    ThreadSharing sharing = sharing_now(x, place);
    Term is_shared = smt_and(x->smt, place->when, smt_not(x->smt, sharing_is_exclusive(x, &sharing, place)));
    call->may_alias = smt_or(x->smt, call->may_alias, is_shared);
  }
}

void aliasing_note_inlined_call(Exec *x, const Inst *call, const Value *args) {
  const Function *callee = call->call->function;
  Term no = smt_bool(x->smt, false);
  InlinedCall inlined = {call, args, run_reached(x), no, no};
  bool any = false;
  for (uint32_t i = 0; i < callee->param_count; i++) {
    uint32_t flags = callee->params[i].attrs.flags | call->call->arg_attrs[i].flags;
    if (!(flags & (ATTR_NOALIAS | ATTR_WRITABLE)) || flags & ATTR_BYVAL || args[i].type->kind != TYPE_POINTER) continue;
    if (flags & ATTR_NOALIAS) add_noalias_argument(x, &inlined, i);
    if (flags & ATTR_WRITABLE) add_writable_argument(x, &inlined, i);
    any = true;
  }
  if (!any) return;
  inlined.args = arena_copy(x->arena, args, call->operand_count * sizeof *args);
  VEC_PUSH(x->arena, &x->run->inlined_calls, inlined);
}

/* ---- Recording ---- */

static bool is_on_current_path(const Run *run, const Path *path) {
  const Path *current = run->now.state.path;
  while (current->depth > path->depth)
    current = current->parent;
  return current == path;
}

/* A new lifetime of the local has begun since that access. */
static Term is_reborn_since(Exec *x, const Access *earlier) {
  Smt *s = x->smt;
  Term reborn = smt_bool(s, false);
  if (earlier->at.local == NO_LOCAL) return reborn;
  const Local *local = &x->run->locals.items[earlier->at.local];
  for (uint32_t i = local->births.count; i > earlier->life; i--) {
    const Path *path = local->births.items[i - 1].path;
    if (is_on_current_path(x->run, path)) return smt_bool(s, true);
    reborn = smt_or(s, reborn, path->reached);
  }
  return reborn;
}

/* Metadata relates the accesses of one lifetime. True if no other promise adds anything. */
static bool check_metadata(Exec *x, const Access *access, Access earlier, bool typed, bool scoped) {
  earlier.at.when = smt_and(x->smt, earlier.at.when, smt_not(x->smt, is_reborn_since(x, &earlier)));
  if (smt_is_false(x->smt, earlier.at.when)) return false;
  if (typed && !access->possible && !earlier.possible && check_types(x, access, &earlier)) return true;
  return scoped && has_scopes(access) && has_scopes(&earlier) && check_scopes(x, access, &earlier);
}

void aliasing_record(Exec *x, Access access) {
  Smt *s = x->smt;
  Run *run = x->run;
  if (!run->now.inst) return;
  access.inst = run->now.inst;
  access.frame = run->now.frame;
  access.site = scopes_site(x);
  access.step = run->trace.count;
  access.sharing = sharing_now(x, &access.at);
  access.events = run->now.state.events;
  access.conflicts = smt_bool(s, false);
  if (access.at.local != NO_LOCAL) access.life = run->locals.items[access.at.local].births.count;

  bool typed = checks_types(x, &access), scoped = scopes_apply(&access.site);
  bool restricted = has_noalias_parameter(run_checked(x));
  if (typed || scoped || restricted)
    VEC_EACH (earlier, &run->accesses) {
      if ((!access.writes && !earlier->writes) || earlier->at.local != access.at.local) continue;
      if (earlier->is_foreseen) continue;
      if ((typed || scoped) && check_metadata(x, &access, *earlier, typed, scoped)) continue;
      if (restricted) check_parameters(x, &access, earlier);
    }
  access.at.when = smt_and(s, run->now.state.path->reached, access.at.when);
  VEC_PUSH(x->arena, &run->accesses, access);
}

void aliasing_record_life(Exec *x, Place block) {
  ScopeSite site = scopes_site(x);
  if (!scopes_apply(&site) || smt_is_false(x->smt, block.when)) return;
  block.offset = access_bytes(x, 0);
  Term everything = smt_int_max(x->smt, x->world->offset_bits);
  aliasing_record(x, (Access){.at = block,
                              .length = everything,
                              .writes = true,
                              .possible = true,
                              .changes_life = true,
                              .wild = smt_bool(x->smt, false)});
}

void aliasing_record_possible(Exec *x, Access access) {
  uint32_t added = 0;
  for (uint32_t i = 0; i < run_checked(x)->param_count; i++)
    added |= permission_added(x, i);
  access.possible = true;
  if (added & ATTR_NOALIAS) aliasing_record(x, access);
}
