#include "ir/sem/memory/reach.h"

#include "ir/sem/memory/blocks.h"
#include "ir/sem/memory/contents.h"
#include "ir/sem/memory/permission.h"
#include "ir/sem/memory/pointer.h"

/* What is accessed through a noalias parameter, no callee may touch unless it has a pointer based on it.
 * If the parameter is readonly too, nothing changes it, so it may as well be out of reach. */
static Term is_hidden(Exec *x, const Footprint *reach, Term tag) {
  Smt *s = x->smt;
  Term hidden = smt_bool(s, false);
  const Function *source = run_source(x);
  for (uint32_t i = 0; reach->parameters && i < source->param_count; i++) {
    uint32_t flags = source->params[i].attrs.flags;
    if (!(flags & ATTR_NOALIAS)) continue;
    Term given = flags & ATTR_NOWRITE ? smt_bool(s, false) : smt_bit(s, reach->parameters, i);
    hidden = smt_or(s, hidden, smt_and(s, tag_is(s, tag, i), smt_not(s, given)));
  }
  return hidden;
}

Term footprint_holds(Exec *x, const Footprint *reach, const Place *place) {
  Smt *s = x->smt;
  if (place->local != NO_LOCAL)
    return place->local < reach->local_count ? reach->locals[place->local] : smt_bool(s, false);
  Term holds = smt_bool(s, reach->everything);
  if (reach->error_number && !reach->everything) holds = block_holds_errno(x, place->block);
  VEC_EACH (block, &reach->blocks)
    holds = smt_or(s, holds, smt_and(s, block->when, smt_eq(s, block->block, place->block)));
  return smt_and(s, holds, smt_not(s, is_hidden(x, reach, place->tag)));
}

EscapeSet escape_set_nothing(Exec *x) {
  EscapeSet known = {ARENA_ARRAY(x->arena, Term, x->run->locals.count), x->run->locals.count,
                     smt_zero(x->smt, smt_width(x->smt, x->now->state.captured)), NO_TERM};
  for (uint32_t k = 0; k < known.local_count; k++)
    known.locals[k] = smt_bool(x->smt, false);
  return known;
}

EscapeSet escape_set_escaped(Exec *x) {
  EscapeSet known = escape_set_nothing(x);
  for (uint32_t k = 0; k < known.local_count; k++)
    known.locals[k] = state_slot(x, &x->now->state, k).escaped;
  known.parameters = x->now->state.captured;
  return known;
}

void escape_set_add(Exec *x, EscapeSet *known, const Type *type, Lane pointer, Term when) {
  Smt *s = x->smt;
  PlaceVec places = pointer_places(x, type, pointer);
  VEC_EACH (place, &places)
    if (place->local < known->local_count)
      known->locals[place->local] = smt_or(s, known->locals[place->local], smt_and(s, when, place->when));
  known->parameters = smt_or(s, known->parameters, permission_parameters(x, pointer, when));
}

static Term is_open(Exec *x, const EscapeSet *known, const EscapeSet *readable, uint32_t local) {
  Smt *s = x->smt;
  if (local == NO_LOCAL) return smt_bool(s, true);
  Term open = smt_or(s, known->locals[local], readable ? readable->locals[local] : smt_bool(s, false));
  return smt_and(s, open, smt_not(s, state_slot(x, &x->now->state, local).dead));
}

/* Each site is read again, since the pointer that was stored there may have been overwritten. A round follows one
 * more link, so as many rounds as there are locals that hold pointers find everything. */
Term escape_set_close(Exec *x, EscapeSet *known, const EscapeSet *readable) {
  Smt *s = x->smt;
  EscapeSet found = escape_set_nothing(x);
  Map holders = {0};
  known->stored_intact = found.parameters;
  for (uint32_t round = 0; round <= holders.count; round++) {
    bool grew = false;
    for (uint32_t i = 0; i < x->run->pointer_sites.count; i++) {
      Write site = x->run->pointer_sites.items[i];
      Term open =
          site.tracked ? smt_and(s, site.at.when, is_open(x, known, readable, site.at.local)) : smt_bool(s, false);
      if (smt_is_false(s, open) || (round && site.at.local == NO_LOCAL)) continue;
      if (site.at.local != NO_LOCAL) map_put(x->arena, &holders, site.at.local, 1);
      Query query = {.at = site.at, .size = site.type->bits / 8, .pointer = site.type, .observing = true};
      Cell cell = contents_read(x, &x->now->state, query);
      Lane pointer = {cell.bits, cell.poison, cell.provenance};
      Term is_there = smt_and(s, open, cell_holds(s, cell, HOLDS_POINTER));
      escape_set_add(x, &found, site.type, pointer, is_there);
      Term intact = permission_parameters(x, pointer, smt_and(s, is_there, smt_not(s, cell.poison)));
      known->stored_intact = smt_or(s, known->stored_intact, intact);
    }
    for (uint32_t k = 0; k < known->local_count; k++) {
      Term before = known->locals[k];
      known->locals[k] = smt_or(s, before, found.locals[k]);
      grew |= known->locals[k] != before;
    }
    if (!grew) break;
    /* What the shared blocks lead to may hold pointers too. */
    if (!round) map_put(x->arena, &holders, NO_LOCAL, 1);
  }
  known->parameters = smt_or(s, known->parameters, found.parameters);
  return found.parameters;
}

void escape_set_escape(Exec *x, const EscapeSet *known, Term when) {
  Smt *s = x->smt;
  State *state = &x->now->state;
  for (uint32_t k = 0; k < known->local_count; k++) {
    Slot slot = state_slot(x, state, k);
    if (slot.contents && known->locals[k] != slot.escaped)
      state_edit_slot(x, k)->escaped = smt_ite(s, when, known->locals[k], slot.escaped);
  }
  state->captured = smt_ite(s, when, known->parameters, state->captured);
}

void escape_set_capture(Exec *x, const EscapeSet *known) {
  for (uint32_t k = 0; k < known->local_count; k++)
    x->run->locals.items[k].may_be_captured |= !smt_is_false(x->smt, known->locals[k]);
}

Footprint footprint_of(Exec *x, const EscapeSet *known) {
  Smt *s = x->smt;
  Term *locals = ARENA_ARRAY(x->arena, Term, known->local_count);
  for (uint32_t k = 0; k < known->local_count; k++) {
    locals[k] = smt_and(s, known->locals[k], smt_not(s, state_slot(x, &x->now->state, k).dead));
    x->run->locals.items[k].may_be_visible |= !smt_is_false(s, known->locals[k]);
  }
  return (Footprint){.locals = locals, .local_count = known->local_count, .parameters = known->parameters};
}

static bool mentions(const TermVec *terms, Term variable) {
  VEC_EACH (t, terms)
    if (*t == variable) return true;
  return false;
}

static bool exceeds_byte(Smt *s, const TermVec *integers) {
  VEC_EACH (t, integers) {
    uint64_t low, high = UINT64_MAX;
    if (smt_width(s, *t) <= 64) smt_bounds(s, *t, &low, &high);
    if (high > UINT8_MAX) return true;
  }
  return false;
}

Term reach_expose_integers(Exec *x, Value value, Term when) {
  Smt *s = x->smt;
  Term any = smt_bool(s, false);
  if (!x->run->exposes_locals) return any;

  Arena scratch = {0};
  TermVec roots = {0};
  for (uint32_t i = 0; i < value.type->lane_count; i++)
    VEC_PUSH(&scratch, &roots, value.lanes[i].bits);
  TermVec inside = smt_subterms(s, &scratch, roots.items, roots.count, VAR_SOURCE_CHOICE | VAR_TARGET_CHOICE);
  for (uint32_t k = 0; k < x->run->locals.count; k++) {
    Local *local = &x->run->locals.items[k];
    if (!local->exposed || (local->base_variable && !mentions(&inside, local->base_variable))) continue;
    if (!state_slot(x, &x->now->state, k).contents) continue;
    Slot *slot = state_edit_slot(x, k);
    slot->escaped = smt_or(s, slot->escaped, when);
    local->shown |= exceeds_byte(s, &roots);
    any = when;
  }
  arena_free(&scratch);
  return any;
}
