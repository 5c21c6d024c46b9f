/* Memory at a cut. A local that a loop writes only at fixed places is carried cell by cell. Other memory that it
 * writes is treated as after an unknown call: it has to be alike on both sides, and may then hold anything. */
#include "ir/sem/memory/access.h"
#include "ir/sem/memory/blocks.h"
#include "ir/sem/memory/compare.h"
#include "ir/sem/memory/permission.h"
#include "ir/sem/memory/reach.h"
#include "ir/sem/undef.h"
#include "support/hash.h"
#include "support/util.h"
#include "validator/loops/summary.h"

enum { MOST_CELLS = 96, LARGEST_CELL = 16 };

static Carried contents_home(Side side, uint32_t local) {
  return (Carried){.side = side, .home = HOME_CONTENTS, .index = local};
}

bool memory_is_forgotten(const Cut *cut, Side side, uint32_t local) {
  if (local == NO_LOCAL) return cut->link->shape.writes;
  Carried home = contents_home(side, local);
  return summary_traits(cut, &home);
}

static void forget(Product *p, Cut *cut, Side side, uint32_t local) {
  Carried home = contents_home(side, local);
  summary_add_traits(p, cut, &home, TRAIT_CHANGES);
}

static bool is_shadow(const Exec *x, uint32_t local) { return x->run->locals.items[local].kind == LOCAL_SHADOW; }

bool memory_has_twins(const Cut *cut) {
  for (uint32_t k = 0; cut->paired && k < cut->sides[SIDE_TARGET].local_count; k++)
    if (memory_is_forgotten(cut, SIDE_TARGET, k)) return true;
  return false;
}

static EscapeSet forgotten_locals(const Cut *cut, Exec *x, bool *any) {
  EscapeSet known = escape_set_nothing(x);
  for (uint32_t k = 0; k < cut->sides[x->side].local_count; k++)
    if (memory_is_forgotten(cut, x->side, k) && !is_shadow(x, k)) {
      known.locals[k] = smt_bool(x->smt, true);
      *any = true;
    }
  return known;
}

Cell memory_read(Exec *x, const State *state, const Spot *spot) {
  return contents_read(x, state, (Query){.at = spot->at, .size = spot->size, .pointer = spot->pointer});
}

/* A pointer in forgotten memory keeps its tag only for a tracked parameter, and is no longer seen to be left there. */
static void check_stored_pointers(Product *p, Cut *cut, Exec *x, Moment moment, Term stored) {
  Smt *s = p->smt;
  const Function *f = x->function;
  for (uint32_t i = 0; x->side == SIDE_TARGET && i < f->param_count; i++)
    if (f->params[i].attrs.uncaptured & ~run_source(x)->params[i].attrs.uncaptured ||
        f->params[i].attrs.uncaptured == CAPTURE_ALL)
      product_fault(p, &cut->faults[moment], smt_bit(s, stored, i), "a parameter that must not be captured is stored");
  VEC_EACH (site, &x->run->pointer_sites) {
    if (!memory_is_forgotten(cut, x->side, site->at.local)) continue;
    Spot spot = {site->at, site->type->bits / 8, site->type};
    Term provenance = memory_read(x, &x->run->state, &spot).provenance, lost = provenance_wild(s, provenance);
    for (uint32_t i = 0; i < f->param_count; i++)
      if (permission_added(x, i) & ~(uint32_t)(ATTR_NOUNDEF | ATTR_NONNULL) && !permission_tracks(x, i))
        lost = smt_or(s, lost, tag_is(s, provenance_tag(s, provenance), i));
    product_fault(p, &cut->faults[moment], smt_and(s, site->at.when, lost), "a stored pointer's provenance is lost");
  }
}

static void require_same_memory(Product *p, Cut *cut, Exec *x, Moment moment, Footprint reach) {
  const State *own = &cut->sides[SIDE_SOURCE].states[moment], *other = &cut->sides[SIDE_TARGET].states[moment];
  if (!cut->paired || !other->path || p->reshaped) return;
  Lane poison = {.bits = smt_zero(p->smt, 8), .poison = smt_bool(p->smt, true)};
  VEC_EACH (spot, &cut->link->shape.apart)
    contents_append(x, (Mem){.kind = MEM_FILL, .at = spot->at, .length = access_bytes(x, spot->size), .value = poison});
  State masked = state_snapshot(x);
  reach.everything = cut->link->shape.writes;
  reach.parameters = NO_TERM;
  if (!memory_has_twins(cut)) reach.local_count = 0;
  DifferenceVec differences =
      compare_memory((MemoryView){x, &masked}, (MemoryView){&p->runs[SIDE_TARGET]->exec, other}, &reach, 0);
  VEC_EACH (d, &differences)
    product_fault(p, &cut->faults[moment], d->when, "the memories differ");
  state_resume(x, own);
}

/* 0 if no byte may hold undef. Otherwise, how many bytes may share one. */
static uint32_t undef_span(Exec *x, uint32_t local) {
  Smt *s = x->smt;
  uint32_t width = x->world->offset_bits;
  Term anywhere = smt_var(s, (VarInfo){.name = "probe", .width = EXTERNAL_BITS + width, .kind = VAR_PROBE});
  Spot spot = {local_place(x, local, smt_trunc(s, anywhere, width)), 1, NULL};
  if (local == NO_LOCAL) spot.at.block = smt_zext(s, smt_extract(s, anywhere, width, EXTERNAL_BITS), BLOCK_BITS);
  Cell cell = memory_read(x, &x->run->state, &spot);
  return undef_in_lanes(s, &(Lane){cell.bits, cell.poison, NO_TERM}, 1) ? max_u32(cell.span, 1) : 0;
}

static void widen_span(Product *p, uint32_t *known, uint32_t span) {
  p->reshaped |= span > *known;
  *known = max_u32(*known, span);
}

static void look_for_undef(Product *p, Cut *cut, Exec *x, const EscapeSet *forgotten) {
  Shape *shape = &cut->link->shape;
  if (shape->writes) widen_span(p, &shape->loose_shared, undef_span(x, NO_LOCAL));
  for (uint32_t k = 0; k < forgotten->local_count; k++)
    if (smt_is_true(p->smt, forgotten->locals[k]) && !smt_is_true(p->smt, state_slot(x, &x->run->state, k).dead))
      widen_span(p, &shape->loose_locals, undef_span(x, k));
}

/* Forgotten bytes go by their local's name, which the source may give to two locals that no callee sees together. */
static void require_own_names(Product *p, Cut *cut, Exec *x, Moment moment, const Footprint *reach) {
  Smt *s = p->smt;
  const Local *locals = x->run->locals.items;
  for (uint32_t k = 0; k < reach->local_count; k++)
    for (uint32_t i = 0; i < k && !smt_is_false(s, reach->locals[k]); i++)
      product_fault(
          p, &cut->faults[moment],
          smt_and(s, smt_and(s, reach->locals[i], reach->locals[k]), smt_eq(s, locals[i].name, locals[k].name)),
          "two locals that the loop writes stand for one");
}

void memory_reach_cut(Product *p, Cut *cut, Exec *x, Moment moment) {
  bool forgets = cut->link->shape.writes;
  EscapeSet forgotten = forgotten_locals(cut, x, &forgets), escaped = escape_set_escaped(x);
  if (forgets) {
    check_stored_pointers(p, cut, x, moment, escape_set_close(x, &escaped, &forgotten));
    escape_set_escape(x, &escaped, smt_bool(p->smt, true));
  }
  cut->sides[x->side].states[moment] = state_snapshot(x);
  Footprint reach = footprint_of(x, &forgotten);
  if (!forgets) return;
  if (x->side == SIDE_TARGET) {
    look_for_undef(p, cut, x, &forgotten);
  } else {
    require_own_names(p, cut, x, moment, &reach);
    require_same_memory(p, cut, x, moment, reach);
  }
}

/* A lane says all about a cell whose bytes are poison together, and hold what it is read as. */
Lane memory_read_cell(Product *p, Cut *cut, Exec *x, const Carried *c, Moment moment) {
  Smt *s = p->smt;
  Cell cell = memory_read(x, &x->run->state, &c->spot);
  uint32_t own = HOLDS_NOTHING | (c->spot.pointer ? HOLDS_POINTER : HOLDS_INTEGER);
  Term foreign = smt_and(s, cell_holds(s, cell, ~own), smt_not(s, cell.poison));
  /* Carried apart, the source's cells could take values that they cannot have together. */
  bool is_tied = x->side == SIDE_SOURCE && cell.span > c->spot.size;
  if (is_tied || (!cell.uniform && !smt_is_false(s, cell.poison)) ||
      (smt_is_const(s, cell.holds) && !smt_is_false(s, foreign)))
    forget(p, cut, x->side, c->spot.at.local);
  product_fault(p, &cut->faults[moment], foreign, "a local holds both pointers and integers");
  return (Lane){cell.bits, cell.poison, cell.provenance};
}

static void carry_cells(Product *p, Cut *cut, Exec *x) {
  const SpotVec *cells = &cut->link->shape.cells[x->side];
  for (uint32_t i = 0; i < cells->count; i++) {
    Carried c = {.side = x->side, .home = HOME_CELL, .index = i, .lane_count = 1, .spot = cells->items[i]};
    if (c.spot.at.local >= cut->sides[x->side].local_count || memory_is_forgotten(cut, x->side, c.spot.at.local))
      continue;
    Lane any = summary_carry(p, cut, x, c, memory_read_cell(p, cut, x, &c, AT_ENTRY));
    contents_write(x, (Mem){.kind = MEM_STORE,
                            .at = c.spot.at,
                            .length = access_bytes(x, c.spot.size),
                            .value = any,
                            .type = c.spot.pointer});
  }
}

/* `span` is as undef_span() gives it. */
static Mem *unknown_contents(Exec *x, uint32_t key, const Footprint *known, uint32_t span) {
  enum { STATE_BITS = 24 }; /* enough to give each draw in a formula a state of its own */
  Mem outside = {.kind = MEM_OUTSIDE,
                 .event = smt_const(x->smt, EVENT_BITS, key),
                 .known = known,
                 .forgotten = true,
                 .span = span};
  if (span > 1) {
    outside.draw = undef_variable(x, (VarInfo){.name = "state", .width = STATE_BITS, .origin = hash_text("state")});
    x->run->has_stored_undef = true;
  }
  return arena_copy(x->arena, &outside, sizeof outside);
}

/* What is still to be initialised only shrinks. So the source is given the least, and the target keeps the most. */
static void forget_local(Exec *x, uint32_t local, const Mem *unknown) {
  if (is_shadow(x, local)) {
    if (x->side == SIDE_SOURCE) state_edit_slot(x, local)->contents = contents_zero(x);
    return;
  }
  Place start = local_place(x, local, access_bytes(x, 0));
  start.when = smt_not(x->smt, state_slot(x, &x->run->state, local).dead);
  state_edit_slot(x, local)->contents = contents_poison(x);
  if (!smt_is_false(x->smt, start.when)) contents_reset(x, &start, x->run->locals.items[local].size, unknown);
}

/* !tbaa relates only the accesses of one lifetime, and an earlier turn may have begun another. */
static void count_lives(Cut *cut, Exec *x) {
  Course *course = &cut->sides[x->side];
  course->lives = ARENA_ARRAY(x->arena, uint32_t, course->local_count);
  for (uint32_t k = 0; k < course->local_count; k++) {
    Carried home = contents_home(x->side, k);
    if (summary_traits(cut, &home) & TRAIT_REBORN)
      local_begin_life(x, k, smt_not(x->smt, state_slot(x, &x->run->state, k).dead));
    course->lives[k] = x->run->locals.items[k].births.count;
  }
}

void memory_summarise(Product *p, Cut *cut, Exec *x) {
  const Shape *shape = &cut->link->shape;
  State *state = &x->run->state;
  uint32_t key = FIRST_MEMORY_KEY + 2 * (cut->number - 1);
  EscapeSet escaped = escape_set_escaped(x);
  Footprint reach = footprint_of(x, &escaped);
  const Footprint *known = arena_copy(p->arena, &reach, sizeof reach);
  const Mem *unknown = unknown_contents(x, key, known, shape->loose_locals);
  count_lives(cut, x);
  carry_cells(p, cut, x);
  for (uint32_t k = 0; k < cut->sides[x->side].local_count; k++)
    if (memory_is_forgotten(cut, x->side, k)) forget_local(x, k, unknown);
  if (!shape->writes) return;
  Mem *shared = unknown_contents(x, key, known, shape->loose_shared);
  shared->previous = state->shared;
  shared->kept = arena_copy(p->arena, &shape->kept, sizeof shape->kept);
  state->shared = shared;
  state->last_write = unknown->event;
  state->settled = x->run->writes.count;
  for (uint32_t i = 0; x->side == SIDE_SOURCE && i < shape->apart.count; i++) {
    const Spot *spot = &shape->apart.items[i];
    contents_write(x, (Mem){.kind = MEM_COPY,
                            .at = spot->at,
                            .length = access_bytes(x, spot->size),
                            .from = spot->at,
                            .other = unknown_contents(x, key + 1, known, 0)});
  }
}

/* ---- What a turn has changed ---- */

static bool add_cell(Product *p, Cut *cut, Exec *x, const Mem *store) {
  SpotVec *cells = &cut->link->shape.cells[x->side];
  uint64_t offset, size, start;
  if (store->kind != MEM_STORE || store->odd_bits || store->poison_mask ||
      !smt_get_u64(p->smt, store->at.offset, &offset) || !smt_get_u64(p->smt, store->length, &size) ||
      size > LARGEST_CELL || offset > UINT32_MAX)
    return false;
  VEC_EACH (cell, cells)
    if (cell->at.local == store->at.local && smt_get_u64(p->smt, cell->at.offset, &start) && start < offset + size &&
        offset < start + cell->size)
      return start == offset && cell->size == size && cell->pointer == store->type;
  if (cells->count == MOST_CELLS) return false;
  Spot cell = {local_place(x, store->at.local, store->at.offset), (uint32_t)size, store->type};
  VEC_PUSH(p->arena, cells, cell);
  p->reshaped = true;
  return true;
}

static bool add_cells(Product *p, Cut *cut, Exec *x, const Mem *before, const Mem *after) {
  VEC(const Mem *) work = {0};
  Map seen = {0};
  VEC_PUSH(p->arena, &work, after);
  while (work.count) {
    const Mem *mem = VEC_POP(&work);
    if (mem == before || map_get(&seen, (uintptr_t)mem)) continue;
    map_put(p->arena, &seen, (uintptr_t)mem, 1);
    if (!mem || (mem->kind != MEM_MERGE && !add_cell(p, cut, x, mem))) return false;
    if (mem->kind == MEM_MERGE) VEC_PUSH(p->arena, &work, mem->other);
    VEC_PUSH(p->arena, &work, mem->previous);
  }
  return true;
}

void memory_find_changes(Product *p, Cut *cut, Exec *x) {
  Smt *s = p->smt;
  const Course *course = &cut->sides[x->side];
  const State *before = &course->turn, *after = &course->states[AT_BACK];
  for (uint32_t k = 0; k < x->run->locals.count; k++) {
    Slot was = state_slot(x, before, k), is = state_slot(x, after, k);
    if (k >= course->local_count) {
      Term matters = x->run->locals.items[k].kind == LOCAL_STACK ? is.escaped : smt_bool(s, true);
      product_fault(p, &cut->faults[AT_BACK], smt_and(s, smt_not(s, is.dead), matters), "a block outlives its turn");
    } else if (smt_is_true(s, smt_and(s, was.dead, is.dead))) {
      continue;
    } else if (x->side == SIDE_SOURCE && x->run->locals.items[k].births.count > course->lives[k]) {
      Carried home = contents_home(x->side, k);
      summary_add_traits(p, cut, &home, TRAIT_REBORN);
    } else if (!memory_is_forgotten(cut, x->side, k) && !add_cells(p, cut, x, was.contents, is.contents)) {
      forget(p, cut, x->side, k);
    }
  }
  if (x->side == SIDE_SOURCE && cut->link->shape.sweeps.count) {
    sweep_come_back(p, cut, x);
    return;
  }
  /* What is freed is compared along with the contents. */
  if (cut->paired && (before->shared != after->shared || cut->link->shape.frees)) {
    summary_set(p, &cut->link->shape.writes);
  } else if (before->shared != after->shared) {
    for (uint32_t i = before->write_count; i < after->write_count; i++)
      if (x->run->writes.items[i].at.local == NO_LOCAL)
        product_fault(p, &cut->faults[AT_BACK], x->run->writes.items[i].at.when,
                      "a loop that the target lacks writes memory");
  }
}

/* Forgotten bytes count as the caller's, which a function that promises not to read those sees as poison. */
static void check_hidden_reads(Product *p, const Cut *cut) {
  Exec *x = &p->runs[SIDE_SOURCE]->exec;
  const Course *course = &cut->sides[SIDE_SOURCE];
  state_resume(x, &course->turn);
  for (uint32_t i = course->accesses.begin; i < x->run->accesses.count; i++) {
    Access access = x->run->accesses.items[i];
    if (!access.writes && access.at.local == NO_LOCAL)
      product_fault(p, &p->faults, smt_and(p->smt, access.at.when, permission_hides(x, &access.at, 1)),
                    "write-only memory is read");
  }
}

void memory_finish(Product *p, Cut *cut) {
  if (cut->link->shape.writes && cut->link->shape.sweeps.count) product_refuse(p, "both sides write, but unalike");
  sweep_recognise(p, cut);
  if (p->reshaped) return;
  if (cut->link->shape.writes) check_hidden_reads(p, cut);
  spots_finish(p, cut);
}
