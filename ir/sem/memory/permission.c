/* Where the function itself breaks a promise, that is UB on either side. Where a callee merely may break one, the
 * source is taken at its word, and the target is at fault only for what it promises beyond the source. */
#include "ir/sem/memory/permission.h"

#include <string.h>

#include "ir/sem/memory/access.h"
#include "ir/sem/memory/blocks.h"
#include "ir/sem/memory/pointer.h"
#include "ir/sem/memory/races.h"
#include "ir/sem/memory/reach.h"

#define CALLEE_BREAKS_PROMISE "a callee may do what the function's attributes rule out"

static bool is_tagged(const Function *f, uint32_t parameter) {
  return parameter + 1 < 1 << TAG_BITS && type_scalar(f->params[parameter].type)->kind == TYPE_POINTER;
}

static bool restricts(const Function *f, uint32_t parameter) {
  const ValueAttrs *attrs = &f->params[parameter].attrs;
  bool only_arguments = f->attrs.excluded >> 6 & ~f->attrs.excluded & (EFFECT_READ_ARG | EFFECT_WRITE_ARG);
  return only_arguments || attrs->flags & ATTR_NOALIAS || attrs->uncaptured;
}

/* A promise that the target adds has to hold of every copy of the parameter. */
static bool promises_more(const Function *source, const Function *target, uint32_t parameter) {
  const ValueAttrs *before = &source->params[parameter].attrs, *after = &target->params[parameter].attrs;
  uint32_t added = target->attrs.excluded & ~source->attrs.excluded;
  return added & ~(target->attrs.excluded >> 6) & (EFFECT_READ_ARG | EFFECT_WRITE_ARG) ||
         after->flags & ~before->flags &
             (ATTR_NOREAD | ATTR_NOWRITE | ATTR_NOFREE | ATTR_DEAD_ON_RETURN | ATTR_DEAD_ON_UNWIND) ||
         !attrs_initialize_all_of(before, after);
}

bool permission_tracks(const Exec *x, uint32_t parameter) {
  const Function *const *sides = x->pair->functions;
  return is_tagged(sides[SIDE_SOURCE], parameter) &&
         (restricts(sides[SIDE_SOURCE], parameter) || restricts(sides[SIDE_TARGET], parameter) ||
          promises_more(sides[SIDE_SOURCE], sides[SIDE_TARGET], parameter));
}

Term permission_parameters(Exec *x, Lane pointer, Term when) {
  Smt *s = x->smt;
  uint32_t count = run_source(x)->param_count;
  Term none = smt_zero(s, count + 1), mask = none, tag = provenance_tag(s, pointer.provenance);
  for (uint32_t i = 0; i < count; i++) {
    if (!permission_tracks(x, i)) continue;
    Term bit = smt_shl(s, smt_const(s, count + 1, 1), smt_const(s, count + 1, i));
    mask = smt_ite(s, smt_and(s, when, tag_is(s, tag, i)), bit, mask);
  }
  return mask;
}

uint32_t permission_added(const Exec *x, uint32_t parameter) {
  uint32_t given = run_source(x)->params[parameter].attrs.flags;
  const Survey *survey = &x->world->survey;
  if (given & ATTR_BYVAL) given |= ATTR_NOALIAS; /* nothing else can point to the copy */
  if (run_checked(x)->attrs.flags & FN_NOUNWIND || (!survey->calls[SIDE_TARGET].count && !survey->models_unwinding) ||
      given & ATTR_DEAD_ON_RETURN)
    given |= ATTR_DEAD_ON_UNWIND;
  return run_checked(x)->params[parameter].attrs.flags & ~given;
}

/* The caller's pointer is never captured through a byval copy. */
static uint32_t added_captures(const Exec *x, uint32_t parameter, bool by_return) {
  const ValueAttrs *own = &run_checked(x)->params[parameter].attrs, *source = &run_source(x)->params[parameter].attrs;
  if (own->flags & ATTR_BYVAL) return 0;
  return by_return ? own->uncaptured_by_return & ~source->uncaptured_by_return : own->uncaptured & ~source->uncaptured;
}

static void ub_if_based_on(Exec *x, Term tag, uint32_t parameter, Term when, const char *why) {
  run_ub_if(x, smt_and(x->smt, when, tag_is(x->smt, tag, parameter)), why);
}

/* ---- initializes: a shadow block for each such parameter notes the bytes that were written through it ---- */

static Place shadow_place(Exec *x, uint32_t parameter, const Place *place) {
  Place shadow = local_place(x, x->run->shadows[parameter] - 1, place->offset);
  const Frame *outermost = x->now->frame;
  while (outermost->caller)
    outermost = outermost->caller;
  Value pointer = outermost->values[parameter];
  Term start = smt_trunc(x->smt, pointer.lanes[0].bits, type_scalar(pointer.type)->index_bits);
  const Type *type = type_scalar(pointer.type);
  /* A parameter that is a bare address is an offset from 0, and the place is one from the block that lies there. */
  if (pointer_null_is_valid(x, type))
    start = smt_ite(x->smt, smt_is_zero(x->smt, provenance_block(x->smt, pointer.lanes[0].provenance)),
                    smt_sub(x->smt, start, smt_trunc(x->smt, block_base(x, place, type), type->index_bits)), start);
  shadow.offset = smt_sub(x->smt, place->offset, smt_resize(x->smt, start, x->world->offset_bits, false));
  shadow.when = smt_and(x->smt, place->when, tag_is(x->smt, place->tag, parameter));
  return shadow;
}

static void mark(Exec *x, Place shadow, Term length, bool pending) {
  Lane byte = {.bits = smt_zero(x->smt, 8), .poison = smt_bool(x->smt, pending)};
  contents_append(x, (Mem){.kind = MEM_FILL, .at = shadow, .length = length, .value = byte});
}

static void mark_ranges(Exec *x, Place shadow, const ValueAttrs *attrs, bool pending) {
  for (const ByteRange *range = attrs->initializes; range < attrs->initializes + attrs->initializes_count; range++) {
    Place part = shadow;
    part.offset = smt_add(x->smt, shadow.offset, smt_const_signed(x->smt, x->world->offset_bits, range->begin));
    mark(x, part, access_bytes(x, (uint64_t)range->end - (uint64_t)range->begin), pending);
  }
}

static Term is_pending(Exec *x, Place shadow, uint32_t size) {
  if (smt_is_false(x->smt, shadow.when)) return shadow.when;
  return smt_and(x->smt, shadow.when, contents_read(x, &x->now->state, (Query){.at = shadow, .size = size}).poison);
}

/* Some byte that the function promises to initialise has not been. */
static Term promise_is_open(Exec *x, uint32_t parameter, bool beyond_source) {
  Smt *s = x->smt;
  const ValueAttrs *own = &run_checked(x)->params[parameter].attrs, *source = &run_source(x)->params[parameter].attrs;
  Term open = smt_bool(s, false);
  for (const ByteRange *range = own->initializes; range < own->initializes + own->initializes_count; range++) {
    bool known = false;
    for (uint32_t i = 0; i < source->initializes_count; i++)
      known |= source->initializes[i].begin <= range->begin && range->end <= source->initializes[i].end;
    if (known && beyond_source) continue;
    Term distance = run_choose(x, (VarInfo){.name = "initialised byte", .width = x->world->offset_bits});
    Term offset = smt_add(s, smt_const_signed(s, x->world->offset_bits, range->begin), distance);
    Term inside = smt_ult(s, distance, access_bytes(x, (uint64_t)range->end - (uint64_t)range->begin));
    open =
        smt_or(s, open, smt_and(s, inside, is_pending(x, local_place(x, x->run->shadows[parameter] - 1, offset), 1)));
  }
  return open;
}

static Term new_promise_is_open(Exec *x, uint32_t parameter) { return promise_is_open(x, parameter, true); }

/* LangRef, 'initializes': what is still unwritten is written on return, which a new attribute may rule out. */
static bool may_forbid_write(const Exec *x, uint32_t parameter) {
  const Function *f = run_checked(x);
  for (uint32_t i = 0; i < f->param_count; i++)
    if (permission_added(x, i) & ATTR_NOALIAS) return true;
  return permission_added(x, parameter) & (ATTR_NOWRITE | ATTR_DEAD_ON_RETURN) ||
         f->attrs.excluded & ~run_source(x)->attrs.excluded & EFFECT_WRITE_ARG;
}

void permission_enter(Exec *x) {
  Smt *s = x->smt;
  const Function *f = run_checked(x);
  for (uint32_t i = 0; i < f->param_count; i++) {
    if (!f->params[i].attrs.initializes_count || !is_tagged(f, i)) continue;
    Term zero = smt_zero(s, x->world->offset_bits);
    Local shadow = {.kind = LOCAL_SHADOW, .type = f->params[i].type, .size = zero, .name = smt_zero(s, BLOCK_BITS)};
    x->run->shadows[i] = x->run->locals.count + 1;
    local_new(x, shadow, contents_zero(x));
    mark_ranges(x, local_place(x, x->run->shadows[i] - 1, zero), &f->params[i].attrs, true);
  }
}

/* ---- Accesses ---- */

/* LangRef, 'memory': argmem is what "pointer arguments" lead to. LLVM does not look for one in a struct or an array. */
static Term comes_from_aggregate(Exec *x, Term tag) {
  const Function *f = run_checked(x);
  Term any = smt_bool(x->smt, false);
  for (uint32_t i = 0; i < f->param_count && i + 1 < 1 << TAG_BITS; i++)
    if (f->params[i].type->kind > TYPE_VECTOR) any = smt_or(x->smt, any, tag_is(x->smt, tag, i));
  return any;
}

/* The function's effects that an access to the place counts against: those on arguments or on other memory. */
static Term is_excluded(Exec *x, uint32_t excluded, const Place *place, bool writes) {
  Smt *s = x->smt;
  bool argument = excluded & (writes ? EFFECT_WRITE_ARG : EFFECT_READ_ARG);
  bool other = excluded & (writes ? EFFECT_WRITE_OTHER : EFFECT_READ_OTHER);
  if (!argument && !other) return smt_bool(s, false);
  /* LangRef, 'byval': the copy belongs to the caller. */
  if (place->local != NO_LOCAL) return smt_and(s, smt_bool(s, argument), smt_is_nonzero(s, place->tag));
  Term elsewhere = smt_bool(s, other);
  if (other && !(excluded & (writes ? EFFECT_WRITE_ERRNO : EFFECT_READ_ERRNO)))
    elsewhere = smt_not(s, block_holds_errno(x, place->block));
  Term counts = smt_ite(s, smt_is_zero(s, place->tag), elsewhere, smt_bool(s, argument));
  if (other && !(run_source(x)->attrs.excluded & (writes ? EFFECT_WRITE_OTHER : EFFECT_READ_OTHER)))
    counts = smt_or(s, counts, smt_and(s, elsewhere, comes_from_aggregate(x, place->tag)));
  return smt_and(s, counts, smt_not(s, block_is_constant(x, place)));
}

static bool is_ordered(const Inst *inst) { return inst && (access_is_atomic(inst) || access_is_volatile(inst)); }

static Term is_unreadable(Exec *x, const Place *place) {
  const Function *f = run_checked(x);
  Term unreadable = is_excluded(x, f->attrs.excluded, place, false);
  for (uint32_t i = 0; i < f->param_count; i++)
    if (f->params[i].attrs.flags & ATTR_NOREAD) unreadable = smt_or(x->smt, unreadable, tag_is(x->smt, place->tag, i));
  return unreadable;
}

static bool adds_captures(const Exec *x) {
  for (uint32_t i = 0; x->side == SIDE_TARGET && i < run_checked(x)->param_count; i++)
    if (added_captures(x, i, false)) return true;
  return false;
}

/* A copy passes the bytes on as they are, and a library function may look at them. */
static bool reads_number(const Exec *x, const Access *access) {
  const Inst *inst = x->now->inst;
  if (!inst) return false;
  if (access->writes) return inst->opcode == INST_ATOMICRMW || inst->opcode == INST_CMPXCHG;
  return access->reads_integer || (inst->call && inst->call->function && inst->call->function->libcall);
}

/* Bytes of a stored pointer that are read as a number give its address away. Which pointer lies there is not asked. */
static void check_read_as_integer(Exec *x, const Access *access) {
  WriteVec sites = contents_pointers_in(x, &access->at, access->length, x->run->pointer_sites.count);
  VEC_EACH (site, &sites) {
    Term read = site->tracked ? smt_and(x->smt, access->at.when, site->at.when) : smt_bool(x->smt, false);
    exec_approximate_if(x, read, "the capture of an address");
    run_ub_if(x, read, "a capture that captures(...) rules out");
  }
}

/* A copy is not looked at byte by byte. So where a load would give poison by an attribute that the target adds, the
 * copy is UB, which no counterexample may rest on. */
static void check_copy(Exec *x, const Place *place) {
  Smt *s = x->smt;
  const Function *f = run_checked(x);
  Term hidden = is_excluded(x, f->attrs.excluded & ~run_source(x)->attrs.excluded, place, false);
  for (uint32_t i = 0; i < f->param_count; i++) {
    if (permission_added(x, i) & ATTR_NOREAD) hidden = smt_or(s, hidden, tag_is(s, place->tag, i));
    if (x->run->shadows[i] && x->side == SIDE_TARGET)
      hidden = smt_or(s, hidden, smt_and(s, tag_is(s, place->tag, i), new_promise_is_open(x, i)));
  }
  hidden = smt_and(s, place->when, hidden);
  exec_approximate_if(x, hidden, "who sees a copy of memory that must not be read");
  run_ub_if(x, hidden, "a copy of memory that the function's attributes keep it from reading");
}

/* LangRef, 'noalias': it binds other threads and signal handlers too, which may share what is atomic or volatile. */
static void check_added_noalias(Exec *x, const Place *place) {
  const char *why = "who else uses the atomic or volatile memory of a parameter that becomes noalias";
  for (uint32_t i = 0; i < run_checked(x)->param_count; i++) {
    if (!(permission_added(x, i) & ATTR_NOALIAS)) continue;
    Term based = smt_and(x->smt, place->when, tag_is(x->smt, place->tag, i));
    Term is_shared = smt_and(x->smt, based, exec_shared(x, why, 1, HINT_RARE, NO_TERM, NO_TERM, NO_TERM));
    exec_approximate_if(x, is_shared, why);
    run_ub_if(x, is_shared, why);
  }
}

void permission_access(Exec *x, const Access *access) {
  Smt *s = x->smt;
  if (adds_captures(x) && reads_number(x, access)) check_read_as_integer(x, access);
  const Function *f = run_checked(x);
  const Place *place = &access->at;
  Term forbidden = is_excluded(x, f->attrs.excluded, place, true);
  if (!access->writes) forbidden = smt_and(s, forbidden, is_excluded(x, f->attrs.excluded, place, false));
  run_ub_if(x, smt_and(s, place->when, forbidden), "an access that memory(...) rules out");
  /* Passes know which address spaces of a GPU are constant. */
  const Inst *inst = x->now->inst;
  if (inst && inst->opcode == INST_LOAD && inst->operands[0]->type->address_space)
    exec_approximate_if(x, smt_and(s, place->when, forbidden), "whether an address space can be written");
  if (!access->writes)
    run_disputed_ub_if(x, smt_and(s, place->when, is_unreadable(x, place)),
                       "a load from memory that is only for writing");

  for (uint32_t i = 0; i < f->param_count; i++) {
    uint32_t flags = f->params[i].attrs.flags;
    if (flags & ATTR_NOWRITE && (access->writes || flags & ATTR_NOREAD))
      ub_if_based_on(x, place->tag, i, place->when, "an access that readonly or readnone rules out");
    if (access->writes && permission_added(x, i) & (ATTR_DEAD_ON_RETURN | ATTR_DEAD_ON_UNWIND))
      ub_if_based_on(x, place->tag, i, place->when, "a write to memory that only the target calls dead");
    if (access->writes && x->run->shadows[i] && x->side == SIDE_TARGET && is_ordered(x->now->inst))
      ub_if_based_on(x, place->tag, i, smt_and(s, place->when, new_promise_is_open(x, i)),
                     "a volatile or atomic write to memory that is not initialised yet");
    if (access->writes && x->run->shadows[i]) mark(x, shadow_place(x, i, place), access->length, false);
  }
  if (is_ordered(x->now->inst)) check_added_noalias(x, place);
  if (!access->writes && !access->reads_integer && !access->reads_pointer) check_copy(x, place);
}

/* LangRef, 'memory' and 'writeonly': reading before writing gives poison. So does 'initializes'. */
Term permission_hides(Exec *x, const Place *place, uint32_t size) {
  Smt *s = x->smt;
  const Function *f = run_checked(x);
  Term unreadable = is_unreadable(x, place), pending = smt_bool(s, false);
  for (uint32_t i = 0; i < f->param_count; i++)
    if (x->run->shadows[i]) pending = smt_or(s, pending, is_pending(x, shadow_place(x, i, place), size));
  /* A callee may have done the writing. What it leaves may be poison anyway, which covers one that did not. */
  unreadable = smt_and(s, unreadable, smt_is_zero(s, x->now->state.last_write));
  if (smt_is_false(s, unreadable)) return pending;
  Cell cell = contents_read(x, &x->now->state, (Query){.at = *place, .size = size, .observing = true});
  return smt_or(s, pending, smt_and(s, unreadable, cell_holds(s, cell, HOLDS_UNKNOWN)));
}

void permission_store(Exec *x, const Place *place, Value value) {
  /* Another thread can load it at once, even if the function overwrites it. */
  bool is_published = x->now->inst && access_is_atomic(x->now->inst) && place->local == NO_LOCAL;
  for (uint32_t i = 0; is_published && i < value.type->lane_count; i++)
    if (value.lanes[i].provenance) permission_capture(x, value.lanes[i], CAPTURE_ALL, place->when);
  pointer_note_stored(x, value);
  Term escapes = reach_expose_integers(x, value, place->when);
  exec_approximate_if(x, escapes, "the address of a local is stored as an integer");
}

/* ---- Captures and calls ---- */

void permission_capture(Exec *x, Lane pointer, uint32_t components, Term when) {
  const Function *f = run_checked(x);
  bool by_cast = x->now->inst && x->now->inst->opcode == INST_PTRTOINT;
  for (uint32_t i = 0; x->side == SIDE_SOURCE && components == CAPTURE_ALL && by_cast && i < f->param_count; i++)
    if (f->params[i].attrs.uncaptured == CAPTURE_ALL)
      exec_approximate_if(x, tag_is(x->smt, provenance_tag(x->smt, pointer.provenance), i),
                          "the address of a captures(none) parameter");
  for (uint32_t i = 0; x->side == SIDE_TARGET && i < f->param_count; i++) {
    if (!(added_captures(x, i, false) & components)) continue;
    Term captured = smt_and(x->smt, when, tag_is(x->smt, provenance_tag(x->smt, pointer.provenance), i));
    /* LLVM holds some comparisons to give nothing away, such as that of a dereferenceable pointer with null. And
     * it counts a loop's iterations by ptrtoint, after it has inferred the attribute. */
    bool by_access = x->now->inst && access_is_volatile(x->now->inst);
    if ((!(components & CAPTURE_PROVENANCE) && !by_access) || by_cast)
      exec_approximate_if(x, captured, "the capture of an address");
    run_ub_if(x, captured, "a capture that captures(...) rules out");
  }
}

/* The pointer has left its block, and is not poison for that. */
static Term has_diverged(Exec *x, const Type *type, Lane pointer) {
  Term trace_diverged = smt_bool(x->smt, false);
  PlaceVec places = pointer_places(x, type, pointer);
  VEC_EACH (place, &places)
    trace_diverged = smt_or(x->smt, trace_diverged,
                            smt_and(x->smt, place->when, smt_ult(x->smt, block_size(x, place, type), place->offset)));
  return smt_and(x->smt, trace_diverged, smt_not(x->smt, pointer.poison));
}

void permission_compare_with_null(Exec *x, const Type *type, Lane pointer) {
  Smt *s = x->smt;
  permission_capture(x, pointer, CAPTURE_IS_NULL, smt_bool(s, true));
  if (!adds_captures(x)) return;
  /* A step that may leave the block can reach null from any address. */
  Term moved = smt_bool(s, false), tag = provenance_tag(s, pointer.provenance);
  for (uint32_t i = 0; i < run_checked(x)->param_count; i++)
    if (x->run->arguments[i].type == type)
      moved =
          smt_or(s, moved, smt_and(s, tag_is(s, tag, i), smt_ne(s, pointer.bits, x->run->arguments[i].lanes[0].bits)));
  permission_capture(x, pointer, CAPTURE_ADDRESS, smt_and(s, moved, has_diverged(x, type, pointer)));
}

/* How far ptrmask moves a pointer depends on its address. */
static bool masks_pointers(const Exec *x) {
  VEC_EACH (call, &x->world->survey.calls[x->side]) {
    const Function *callee = (*call)->call->function;
    if (callee && callee->intrinsic && !strcmp(callee->intrinsic, "llvm.ptrmask")) return true;
  }
  return false;
}

/* Comparing two pointers that are based on one parameter tells nothing of where that is, unless their order depends on
 * where the addresses wrap. */
void permission_compare(Exec *x, const Type *type, IntPredicate predicate, Lane a, Lane b) {
  Smt *s = x->smt;
  if (!adds_captures(x)) return;
  Term tells = smt_ne(s, provenance_tag(s, a.provenance), provenance_tag(s, b.provenance));
  if (predicate >= ICMP_SGT || masks_pointers(x)) tells = smt_bool(s, true);
  if (predicate != ICMP_EQ && predicate != ICMP_NE) {
    Term differ = smt_and(s, smt_ne(s, a.bits, b.bits), smt_not(s, smt_or(s, a.poison, b.poison)));
    tells = smt_or(s, tells, smt_and(s, differ, smt_or(s, has_diverged(x, type, a), has_diverged(x, type, b))));
  }
  permission_capture(x, a, CAPTURE_ADDRESS, tells);
  permission_capture(x, b, CAPTURE_ADDRESS, tells);
}

void permission_pass(Exec *x, const Type *type, Lane pointer, const ValueAttrs *attrs, uint32_t effects) {
  Smt *s = x->smt;
  const Function *f = run_checked(x);
  uint32_t added = f->attrs.excluded & ~run_source(x)->attrs.excluded;
  bool reads = effects & EFFECT_READ_ARG, writes = effects & EFFECT_WRITE_ARG;
  permission_capture(x, pointer, CAPTURE_ALL & ~attrs->uncaptured, smt_bool(s, true));
  PlaceVec places = pointer_places(x, type, pointer);
  VEC_EACH (place, &places) {
    Term forbidden = smt_or(s, reads ? is_excluded(x, added, place, false) : smt_bool(s, false),
                            writes ? is_excluded(x, added, place, true) : smt_bool(s, false));
    for (uint32_t i = 0; i < f->param_count; i++) {
      uint32_t banned = (reads ? ATTR_NOREAD : 0u) |
                        (writes ? ATTR_NOWRITE | ATTR_DEAD_ON_RETURN | ATTR_DEAD_ON_UNWIND : 0u) |
                        (writes && !(attrs->flags & ATTR_NOFREE) ? ATTR_NOFREE : 0u);
      if (permission_added(x, i) & banned) forbidden = smt_or(s, forbidden, tag_is(s, place->tag, i));
      if (!x->run->shadows[i]) continue;
      Place shadow = shadow_place(x, i, place);
      mark_ranges(x, shadow, attrs, false);
      if (reads && x->side == SIDE_TARGET)
        forbidden = smt_or(s, forbidden, smt_and(s, shadow.when, new_promise_is_open(x, i)));
      if (writes) {
        /* The callee may do the rest of what the source promises. */
        Place whole = local_place(x, shadow.local, smt_zero(s, x->world->offset_bits));
        const char *why = "whether a callee initialises its argument";
        Term declines = exec_shared(x, why, 1, HINT_RARE, NO_TERM, NO_TERM, NO_TERM);
        exec_approximate_if(x, declines, why);
        whole.when = smt_and(s, shadow.when, smt_not(s, declines));
        mark_ranges(x, whole, &run_source(x)->params[i].attrs, false);
      }
    }
    run_ub_if(x, smt_and(s, place->when, forbidden), CALLEE_BREAKS_PROMISE);
    Access anywhere = {.at = *place, .length = smt_ones(s, x->world->offset_bits), .writes = writes};
    anywhere.at.offset = smt_zero(s, x->world->offset_bits);
    if (effects) aliasing_record_possible(x, anywhere);
  }
}

void permission_call(Exec *x, uint32_t effects) {
  uint32_t added = run_checked(x)->attrs.excluded & ~run_source(x)->attrs.excluded;
  run_ub_if(x, smt_bool(x->smt, added & effects & ~(uint32_t)(EFFECT_READ_ARG | EFFECT_WRITE_ARG)),
            CALLEE_BREAKS_PROMISE);
}

/* Other memory includes what a held parameter points to, and what a noalias one does. */
void permission_event(Exec *x, uint32_t effects, Term held, Term when) {
  Smt *s = x->smt;
  const Function *f = run_checked(x);
  Term forbidden = smt_bool(s, false);
  for (uint32_t i = 0; i < f->param_count; i++) {
    uint32_t banned =
        (effects & EFFECT_READ_OTHER ? ATTR_NOREAD : 0u) | (effects & EFFECT_WRITE_OTHER ? ATTR_NOWRITE : 0u);
    if (effects & EFFECT_WRITE_OTHER) banned |= ATTR_NOFREE | ATTR_DEAD_ON_RETURN | ATTR_DEAD_ON_UNWIND;
    bool uncaptured = added_captures(x, i, false) & CAPTURE_PROVENANCE;
    if (permission_added(x, i) & banned || (uncaptured && effects & EFFECT_WRITES))
      forbidden = smt_or(s, forbidden, smt_bit(s, held, i));
    if (x->side == SIDE_TARGET && x->run->shadows[i] && effects & EFFECT_READ_OTHER)
      forbidden = smt_or(s, forbidden, smt_and(s, smt_bit(s, held, i), new_promise_is_open(x, i)));
    if (!(permission_added(x, i) & ATTR_NOALIAS) || !(effects & (EFFECT_READ_OTHER | EFFECT_WRITE_OTHER))) continue;
    forbidden = smt_bool(s, true);
    if (!world_is_used(x->world, f, i)) exec_approximate_if(x, when, "noalias on a parameter that is not used");
  }
  run_ub_if(x, smt_and(s, when, forbidden), CALLEE_BREAKS_PROMISE);
}

static bool keeps_copies_in_locals(const Exec *x) {
  VEC_EACH (site, &x->run->pointer_sites)
    if (site->tracked && site->at.local == NO_LOCAL) return false;
  return true;
}

/* LangRef, "Pointer Capture": a call may capture a pointer that is "stored in memory before the call". */
void permission_find(Exec *x, uint32_t effects, Term held, Term when) {
  Smt *s = x->smt;
  if (!(effects & (EFFECT_READ_ARG | EFFECT_READ_OTHER))) return;
  for (uint32_t i = 0; i < run_checked(x)->param_count; i++) {
    if (!added_captures(x, i, false)) continue;
    Term found = smt_and(s, when, smt_bit(s, held, i));
    /* `held` has what any callee can find, or has been allowed to keep. */
    bool may_miss = !(effects & EFFECT_READ_OTHER) && !keeps_copies_in_locals(x);
    exec_approximate_if(x, smt_and(s, found, smt_or(s, smt_bool(s, may_miss), smt_bit(s, x->now->state.captured, i))),
                        "which copies of a parameter a callee can find");
    run_ub_if(x, found, "a callee may capture a copy of a parameter that captures(...) rules out");
  }
}

/* Returning a pointer that must not be captured gives poison, or is UB. A proof holds either way. */
static Value withhold(Exec *x, Value result, uint32_t parameter, bool added) {
  Smt *s = x->smt;
  Value r = {result.type, arena_copy(x->arena, result.lanes, result.type->lane_count * sizeof(Lane))};
  for (Lane *lane = r.lanes; lane < r.lanes + r.type->lane_count; lane++) {
    if (!lane->provenance) continue;
    Term captured = smt_and(s, tag_is(s, provenance_tag(s, lane->provenance), parameter), smt_not(s, lane->poison));
    if (added) run_ub_if(x, captured, "a parameter that must not be captured is returned");
    if (!added) run_disputed_ub_if(x, captured, "a result that captures(none) rules out");
    if (x->side == SIDE_SOURCE) exec_approximate_if(x, captured, "a result that captures(none) rules out");
    lane_poison_if(s, lane, captured);
  }
  return r;
}

void permission_note_stored_poison(Exec *x, Term parameters) {
  const Function *target = x->pair->functions[SIDE_TARGET];
  for (uint32_t i = 0; i < run_source(x)->param_count; i++)
    if (run_source(x)->params[i].attrs.uncaptured || target->params[i].attrs.uncaptured)
      exec_approximate_if(x, smt_bit(x->smt, parameters, i), "whether a stored poison pointer is a capture");
}

/* One byte, which is the same on both sides, has not been initialised. */
static Term is_left_unwritten(Exec *x, uint32_t parameter) {
  VarInfo info = {.name = "unwritten byte", .width = x->world->offset_bits, .hint = HINT_OFFSET};
  Term offset = world_input(x->world, info, NO_TERM, NO_TERM, NO_TERM);
  return is_pending(x, local_place(x, x->run->shadows[parameter] - 1, offset), 1);
}

Value permission_leave(Exec *x, Value result, Term stored, bool returns) {
  Smt *s = x->smt;
  const Function *f = run_checked(x);
  for (uint32_t i = 0; i < f->param_count; i++) {
    const ValueAttrs *attrs = &f->params[i].attrs;
    uint32_t added = added_captures(x, i, false);
    uint32_t added_by_return = added_captures(x, i, true);
    bool is_copy = attrs->flags & ATTR_BYVAL;
    if (!is_copy && (attrs->uncaptured == CAPTURE_ALL || added))
      run_ub_if(x, smt_bit(s, stored, i), "a parameter that must not be captured is left in memory");
    if (!is_copy && result.type && (attrs->uncaptured_by_return == CAPTURE_ALL || added_by_return))
      result = withhold(x, result, i, added_by_return);
    if (returns && x->run->shadows[i]) x->run->left_unwritten[i] = is_left_unwritten(x, i);
    if (returns && x->run->shadows[i] && x->side == SIDE_SOURCE)
      exec_approximate_if(x, promise_is_open(x, i, false), "memory that the source should initialise and does not");
    if (!returns || is_copy || !x->run->shadows[i] || x->side == SIDE_SOURCE) continue;
    const char *why = "memory that the function must initialise is not written";
    run_ub_if(x, new_promise_is_open(x, i), why);
    if (!may_forbid_write(x, i) || !run_source(x)->params[i].attrs.initializes_count) continue;
    Term open = promise_is_open(x, i, false);
    exec_approximate_if(x, open, "whether a new attribute rules out the write on return that initializes implies");
    run_ub_if(x, open, why);
  }
  return result;
}
