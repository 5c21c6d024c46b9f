/* Comparing lanes. */
#include "ir/sem/memory/compare.h"

#include <string.h>

#include "ir/sem/memory/access.h"
#include "ir/sem/memory/blocks.h"
#include "ir/sem/memory/exposure.h"
#include "ir/sem/memory/pointer.h"
#include "ir/sem/poison.h"

Term compare_public_block(Exec *x, const Type *type, Lane pointer) {
  Term block = provenance_block(x->smt, pointer.provenance);
  PlaceVec places = pointer_places(x, type, pointer);
  Term public = NO_TERM;
  bool any_local = false;
  VEC_EACH (place, &places) {
    Term here = place->local == NO_LOCAL ? place->block : x->run->locals.items[place->local].name;
    any_local |= place->local != NO_LOCAL;
    public = public ? smt_ite(x->smt, place->when, here, public) : here;
  }
  return any_local ? public : block;
}

/* Whatever the outside may do with the source's local, it may do with the target's. */
static Term can_stand_for(Smt *s, const Local *source, const Local *target) {
  bool on_heap = source->kind == LOCAL_HEAP;
  if (on_heap && (target->kind != LOCAL_HEAP || strcmp(source->family, target->family) != 0)) return smt_bool(s, false);
  if (source->type != target->type) return smt_bool(s, false);
  Term address = source->address_used && source->may_be_captured ? smt_eq(s, source->base, target->base)
                                                                 : smt_bool(s, target->align >= source->align);
  return smt_and(s, address, smt_ule(s, source->size, target->size));
}

static Term same_block(MemoryView before, MemoryView after, const PlaceVec *a, const PlaceVec *b) {
  Smt *s = before.x->smt;
  Term same = smt_bool(s, false);
  uint32_t plain = 0;
  VEC_EACH (p, a)
    VEC_EACH (q, b) {
      if ((p->local == NO_LOCAL) != (q->local == NO_LOCAL)) continue;
      Term match = smt_eq(s, p->block, q->block);
      if (p->local != NO_LOCAL && before.x != after.x) {
        const Local *source = &before.x->run->locals.items[p->local], *target = &after.x->run->locals.items[q->local];
        match = smt_and(s, smt_eq(s, source->name, target->name), can_stand_for(s, source, target));
      }
      same = smt_or(s, same, smt_and(s, smt_and(s, p->when, q->when), match));
      plain += p->when == q->when && smt_is_true(s, match);
    }
  return plain == a->count ? smt_bool(s, true) : same;
}

/* A constant that has no name or address of its own may be replaced by a part of another, or stand for a copy. What the
 * source only declares stays what it is, even if the target has dropped the declaration. */
static Term is_replaceable(MemoryView view, const PlaceVec *places) {
  Term any = smt_bool(view.x->smt, false);
  VEC_EACH (place, places) {
    const Global *global = place->local == NO_LOCAL ? block_global(view.x->world, place->block) : NULL;
    if (!global) continue;
    const GlobalSide *given = &global->sides[SIDE_SOURCE];
    bool is_declared = given->definition == DEFINITION_NONE && !(given->function && given->function->libcall);
    if (!given->present || (!global->sides[SIDE_TARGET].present && !is_declared))
      any = smt_or(view.x->smt, any, place->when);
  }
  return any;
}

static Term is_local(Smt *s, const PlaceVec *places) {
  Term any = smt_bool(s, false);
  VEC_EACH (place, places)
    if (place->local != NO_LOCAL) any = smt_or(s, any, place->when);
  return any;
}

/* The source's local could be a part of the target's block, with the callee none the wiser. ir/sem/memory/parts.h tries
 * that for the arguments of calls. */
static Term may_be_part(MemoryView before, MemoryView after, const Type *type, const PlaceVec *from,
                        const PlaceVec *to) {
  Smt *s = before.x->smt;
  const Function *source = run_source(before.x);
  Term any = smt_bool(s, false);
  VEC_EACH (p, from)
    VEC_EACH (q, to) {
      if (p->local == NO_LOCAL || (q->local != NO_LOCAL && p->offset == q->offset)) continue;
      const Local *local = &before.x->run->locals.items[p->local];
      Term shift = smt_sub(s, q->offset, p->offset), is_private = smt_bool(s, false);
      for (uint32_t i = 0; q->local == NO_LOCAL && i < source->param_count; i++)
        if (source->params[i].attrs.flags & ATTR_NOALIAS) is_private = smt_or(s, is_private, tag_is(s, q->tag, i));
      if (q->local != NO_LOCAL) is_private = smt_is_nonzero(s, shift);
      if (local->kind != LOCAL_STACK || smt_is_false(s, is_private)) continue;
      Place start = *q;
      start.offset = shift;
      Term fits = smt_and(s, access_in_bounds(after.x, type, &start, local->size),
                          block_is_aligned(after.x, &start, type, local->align));
      any = smt_or(s, any, smt_and(s, smt_and(s, p->when, q->when), smt_and(s, is_private, fits)));
    }
  return any;
}

/* What the function's attributes forbid through a pointer, by the parameter that it is based on. The low bits are the
 * Captures that are ruled out, first in general and then by the result. */
enum {
  BY_RETURN_SHIFT = 4,
  FORBIDS_READ = 1 << 8,
  FORBIDS_WRITE = 1 << 9,
  FORBIDS_FREE = 1 << 10,
  FORBIDS_LASTING_WRITE = 1 << 11,
  FORBIDS_BITS = 12
};

static uint32_t forbidden_effects(const Function *f, uint32_t read, uint32_t write) {
  return (f->attrs.excluded & read ? FORBIDS_READ : 0u) | (f->attrs.excluded & write ? FORBIDS_WRITE : 0u);
}

static uint32_t forbidden_by(const Function *f, uint32_t parameter, bool has_returned) {
  const ValueAttrs *attrs = &f->params[parameter].attrs;
  uint32_t forbidden = has_returned ? 0 : forbidden_effects(f, EFFECT_READ_ARG, EFFECT_WRITE_ARG);
  if (attrs->flags & ATTR_BYVAL) return forbidden;
  forbidden |= attrs->uncaptured & CAPTURE_PROVENANCE;
  forbidden |= (uint32_t)(attrs->uncaptured_by_return & CAPTURE_PROVENANCE) << BY_RETURN_SHIFT;
  if (has_returned) return forbidden;
  if (attrs->flags & ATTR_NOREAD) forbidden |= FORBIDS_READ;
  if (attrs->flags & ATTR_NOWRITE) forbidden |= FORBIDS_WRITE;
  if (attrs->flags & ATTR_NOFREE) forbidden |= FORBIDS_FREE;
  if (attrs->flags & (ATTR_DEAD_ON_RETURN | ATTR_DEAD_ON_UNWIND)) forbidden |= FORBIDS_LASTING_WRITE;
  return forbidden;
}

typedef struct {
  Term forbidden, noalias;
} Restrictions;

static Restrictions restrictions_of(Exec *x, Term tag, bool has_returned) {
  Smt *s = x->smt;
  const Function *f = run_checked(x);
  uint32_t otherwise = has_returned ? 0 : forbidden_effects(f, EFFECT_READ_OTHER, EFFECT_WRITE_OTHER);
  Restrictions r = {smt_const(s, FORBIDS_BITS, otherwise), smt_bool(s, false)};
  for (uint32_t i = 0; i < f->param_count; i++) {
    if (type_scalar(f->params[i].type)->kind != TYPE_POINTER) continue;
    uint32_t forbidden = forbidden_by(f, i, has_returned);
    if (forbidden != otherwise)
      r.forbidden = smt_ite(s, tag_is(s, tag, i), smt_const(s, FORBIDS_BITS, forbidden), r.forbidden);
    if (f->params[i].attrs.flags & ATTR_NOALIAS && !has_returned) r.noalias = smt_or(s, r.noalias, tag_is(s, tag, i));
  }
  return r;
}

/* LangRef, 'captures', 'noalias', 'readonly' and 'memory': they bind the pointers that are based on a parameter, and no
 * other with the same address. After the return only 'captures' does. Whether a callee minds is not known here. */
static LaneDifference compare_parameters(MemoryView before, MemoryView after, Lane a, Lane b) {
  Smt *s = before.x->smt;
  Term no = smt_bool(s, false), from = provenance_tag(s, a.provenance), to = provenance_tag(s, b.provenance);
  if (from == to || before.x == after.x) return (LaneDifference){no, no, no};
  const Run *run = before.x->run;
  bool has_returned = before.state == &run->returned.state || before.state == &run->unwound.state;
  Restrictions given = restrictions_of(after.x, from, has_returned), own = restrictions_of(after.x, to, has_returned);
  Term added = smt_and(s, own.forbidden, smt_not(s, given.forbidden));
  Term changes_class = smt_and(s, smt_or(s, given.noalias, own.noalias), smt_ne(s, from, to));
  Term has_blocks = smt_and(s, smt_is_nonzero(s, provenance_block(s, a.provenance)),
                            smt_is_nonzero(s, provenance_block(s, b.provenance)));
  Term differs = smt_and(s, has_blocks, smt_or(s, smt_is_nonzero(s, added), changes_class));
  if (!has_returned) return (LaneDifference){no, differs, smt_bool(s, true)};

  Term everywhere =
      smt_and(s, smt_trunc(s, added, BY_RETURN_SHIFT), smt_extract(s, added, BY_RETURN_SHIFT, BY_RETURN_SHIFT));
  /* An integer may be based on any parameter whose address is out. */
  Term from_integer = smt_or(s, provenance_wild(s, a.provenance), provenance_wild(s, b.provenance));
  return (LaneDifference){no, differs, smt_or(s, smt_is_zero(s, everywhere), from_integer)};
}

/* A ptrtoint of the view's run may have gone into an integer that leads back to one of the places. */
static Term is_exposed(MemoryView view, const PlaceVec *places) {
  Smt *s = view.x->smt;
  Term any = smt_bool(s, false);
  VEC_EACH (place, places) {
    Term exposed =
        place->local == NO_LOCAL ? exposure_of_block(view.x->run, place) : smt_bool(s, view.x->run->exposes_locals);
    any = smt_or(s, any, smt_and(s, place->when, exposed));
  }
  return any;
}

enum { MOST_SELECTS = 6 };

static Straying straying_in(const Exec *x) {
  if (x->world->options.inline_mode != INLINE_NONE) return STRAYS_INTO_MEMORY;
  const Function *f = run_checked(x);
  Straying straying = x->world->survey.straying[x->side];
  for (uint32_t i = 0; i < f->param_count; i++)
    if (f->params[i].attrs.flags & ATTR_MAY_HAVE_STRAYED) return STRAYS_INTO_MEMORY;
  /* What a summary of a loop forgets looks like what is loaded. */
  return straying && world_cfg(x->world, f)->has_loops ? STRAYS_INTO_MEMORY : straying;
}

/* The offset is that of an argument, unchanged. That of a loaded pointer or a callee's result counts too, unless the
 * function may have put it there. */
static Term is_from_outside(Exec *x, Term offset, Straying straying, uint32_t depth) {
  Smt *s = x->smt;
  if (smt_op(s, offset) == OP_ITE && depth)
    return smt_ite(s, smt_arg(s, offset, 0), is_from_outside(x, smt_arg(s, offset, 1), straying, depth - 1),
                   is_from_outside(x, smt_arg(s, offset, 2), straying, depth - 1));
  const Function *f = run_checked(x);
  for (uint32_t i = 0; i < f->param_count; i++) {
    Value argument = x->run->arguments[i];
    for (uint32_t k = 0; k < argument.type->lane_count; k++)
      if (argument.lanes[k].provenance && argument.lanes[k].bits == offset)
        return smt_bool(s, !(f->params[i].attrs.flags & ATTR_MAY_HAVE_STRAYED));
  }
  bool is_given = smt_op(s, offset) == OP_APPLY && smt_var_info(s, offset)->hint == HINT_OFFSET;
  return smt_bool(s, is_given && straying != STRAYS_INTO_MEMORY);
}

Term compare_is_plain_null(Exec *x, const Type *type, Lane pointer) {
  Straying straying = straying_in(x);
  if (pointer_null_is_valid(x, type) || !straying) return smt_bool(x->smt, true);
  return is_from_outside(x, pointer.bits, straying, MOST_SELECTS);
}

/* For a pointer without a block: it may be computed from the constant null, where it does not come from outside. */
static Term is_based_on_null(Smt *s, Term provenance, uint32_t depth) {
  if (smt_op(s, provenance) != OP_ITE || !depth)
    return smt_bool(s, smt_is_const(s, provenance) || smt_op(s, provenance) == OP_ITE);
  return smt_ite(s, smt_arg(s, provenance, 0), is_based_on_null(s, smt_arg(s, provenance, 1), depth - 1),
                 is_based_on_null(s, smt_arg(s, provenance, 2), depth - 1));
}

/* The same place in the same block refines a pointer, and so does its address if it has no block to lose. LangRef,
 * "Pointer Aliasing Rules": a null pointer is associated with no address, so null refines any pointer that equals it.
 */
static LaneDifference compare_pointers(MemoryView before, MemoryView after, const Type *type, Lane a, Lane b) {
  Smt *s = before.x->smt;
  PlaceVec from = pointer_places(before.x, type, a), to = pointer_places(after.x, type, b);
  Term no = smt_bool(s, false), external = smt_not(s, smt_or(s, is_local(s, &from), is_local(s, &to)));
  if (a.bits == b.bits && a.provenance == b.provenance && (smt_is_true(s, external) || before.x == after.x))
    return (LaneDifference){no, no, no};

  Term wild_a = provenance_wild(s, a.provenance), wild_b = provenance_wild(s, b.provenance);
  Term loose_a = smt_is_zero(s, provenance_block(s, a.provenance)),
       loose_b = smt_is_zero(s, provenance_block(s, b.provenance));
  Term block = smt_is_true(s, external)
                   ? smt_eq(s, provenance_block(s, a.provenance), provenance_block(s, b.provenance))
                   : same_block(before, after, &from, &to);
  Term same = smt_and(s, block, smt_eq(s, a.bits, b.bits));
  if (a.provenance == b.provenance && a.bits == b.bits && smt_is_true(s, block)) return (LaneDifference){no, no, no};
  /* The source's address can find any block, which only another such address can too. */
  Term finds = smt_and(s, loose_a, smt_or(s, wild_a, smt_bool(s, pointer_null_is_valid(before.x, type))));
  if (!smt_is_false(s, finds) && !pointer_null_is_valid(before.x, type)) {
    Term finds_nothing = smt_and(s, smt_not(s, wild_b), is_based_on_null(s, b.provenance, MOST_SELECTS));
    same = smt_and(s, same, smt_not(s, smt_and(s, finds, finds_nothing)));
  }
  Term by_address = smt_or(s, smt_and(s, loose_a, smt_not(s, finds)), smt_and(s, wild_a, wild_b));
  if (!smt_is_false(s, by_address))
    same = smt_or(s, same,
                  smt_and(s, by_address, smt_eq(s, pointer_bits(before.x, type, a), pointer_bits(after.x, type, b))));
  /* What a pointer from an integer is based on is not known exactly. Its address is. */
  Term unsure = smt_and(s, smt_or(s, finds, wild_a), smt_not(s, smt_and(s, wild_a, wild_b)));
  if (!smt_is_false(s, wild_b))
    unsure = smt_or(s, unsure, smt_and(s, smt_and(s, wild_b, loose_b), is_exposed(after, &from)));
  if (!smt_is_false(s, unsure))
    unsure = smt_and(s, unsure, smt_eq(s, pointer_bits(before.x, type, a), pointer_bits(after.x, type, b)));
  Term null_b = smt_and(s, loose_b, smt_is_zero(s, b.bits));
  if (!smt_is_false(s, null_b)) {
    Term both_null = smt_and(s, null_b, pointer_is_null(before.x, type, a));
    same = smt_or(s, same, smt_and(s, both_null, compare_is_plain_null(before.x, type, a)));
    unsure = smt_or(s, unsure, both_null);
  }

  Term maybe_spurious = smt_or(s, smt_or(s, is_replaceable(before, &from), is_replaceable(after, &to)), unsure);
  if (before.x != after.x) maybe_spurious = smt_or(s, maybe_spurious, may_be_part(before, after, type, &from, &to));
  LaneDifference basis = compare_parameters(before, after, a, b);
  maybe_spurious = smt_or(s, maybe_spurious, smt_and(s, smt_and(s, same, basis.value), basis.approximate));
  return (LaneDifference){no, smt_or(s, smt_not(s, same), basis.value), maybe_spurious};
}

Term compare_may_not_be_captured(MemoryView view, Term provenance) {
  Smt *s = view.x->smt;
  const Function *f = run_checked(view.x);
  Term any = smt_bool(s, false);
  for (uint32_t i = 0; i < f->param_count; i++) {
    const ValueAttrs *attrs = &f->params[i].attrs;
    if ((attrs->uncaptured || attrs->uncaptured_by_return) && !(attrs->flags & ATTR_BYVAL))
      any = smt_or(s, any, tag_is(s, provenance_tag(s, provenance), i));
  }
  return any;
}

LaneDifference compare_lanes(MemoryView before, MemoryView after, const Type *scalar, Lane a, Lane b) {
  Smt *s = before.x->smt;
  Term defined = smt_not(s, a.poison);
  LaneDifference difference = {.approximate = smt_bool(s, false)};
  if (a.provenance)
    difference = compare_pointers(before, after, scalar, a, b);
  else
    difference.value = smt_ne(s, a.bits, b.bits);
  difference.poison = poison_is_added(before.x->world, a.poison, b.poison);
  difference.value = smt_and(s, defined, difference.value);
  if (!a.provenance || before.x == after.x || a.poison == b.poison) return difference;

  Term replaces_poison = smt_and(s, a.poison, smt_not(s, b.poison));
  Term captures = smt_and(s, replaces_poison, compare_may_not_be_captured(after, b.provenance));
  difference.value = smt_or(s, difference.value, captures);
  difference.approximate = smt_or(s, difference.approximate, captures);
  return difference;
}
