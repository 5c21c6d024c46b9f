/* Memory at a cut. A local that a loop writes only at fixed places is carried cell by cell. Other memory that it
 * writes is treated as after an unknown call: it has to be alike on both sides, and may then hold anything. */
#include "ir/sem/memory/access.h"
#include "ir/sem/memory/blocks.h"
#include "ir/sem/memory/compare.h"
#include "ir/sem/memory/permission.h"
#include "ir/sem/memory/races.h"
#include "ir/sem/memory/reach.h"
#include "ir/sem/undef.h"
#include "support/hash.h"
#include "support/util.h"
#include "validator/induction/summary.h"

enum { MOST_CELLS = 96, LARGEST_CELL = 16 };

static Carried contents_storage(Side side, uint32_t local) {
  return (Carried){.side = side, .storage = STORAGE_CONTENTS, .index = local};
}

bool memory_is_forgotten(const ProductCut *cut, Side side, uint32_t local) {
  if (local == NO_LOCAL) return cut->loop_pair->mod_set.writes;
  Carried storage = contents_storage(side, local);
  return summary_traits(cut, &storage);
}

static void forget(Product *p, ProductCut *cut, Side side, uint32_t local) {
  Carried storage = contents_storage(side, local);
  summary_add_traits(p, cut, &storage, TRAIT_CHANGES);
}

static bool is_shadow(const Exec *x, uint32_t local) { return x->run->locals.items[local].kind == LOCAL_SHADOW; }

bool memory_has_twins(const ProductCut *cut) {
  for (uint32_t k = 0; cut->paired && k < cut->sides[SIDE_TARGET].local_count; k++)
    if (memory_is_forgotten(cut, SIDE_TARGET, k)) return true;
  return false;
}

static EscapeSet forgotten_locals(const ProductCut *cut, Exec *x, bool *any) {
  EscapeSet known = escape_set_nothing(x);
  for (uint32_t k = 0; k < cut->sides[x->side].local_count; k++)
    if (memory_is_forgotten(cut, x->side, k) && !is_shadow(x, k)) {
      known.locals[k] = smt_bool(x->smt, true);
      *any = true;
    }
  return known;
}

Cell memory_read(Exec *x, const State *state, const MemoryLocation *location) {
  return contents_read(x, state, (Query){.at = location->at, .size = location->size, .pointer = location->pointer});
}

/* A pointer in forgotten memory keeps its tag only for a tracked parameter, and is no longer seen to be left there. */
static void check_stored_pointers(Product *p, ProductCut *cut, Exec *x, LoopEdge loop_edge, Term stored) {
  Smt *s = p->smt;
  const Function *f = x->function;
  for (uint32_t i = 0; x->side == SIDE_TARGET && i < f->param_count; i++)
    if (f->params[i].attrs.uncaptured & ~run_source(x)->params[i].attrs.uncaptured ||
        f->params[i].attrs.uncaptured == CAPTURE_ALL)
      product_violation(p, &cut->violations[loop_edge], smt_bit(s, stored, i),
                        "a parameter that must not be captured is stored");
  VEC_EACH (site, &x->run->pointer_sites) {
    if (!memory_is_forgotten(cut, x->side, site->at.local)) continue;
    MemoryLocation location = {site->at, site->type->bits / 8, site->type};
    Term provenance = memory_read(x, &x->now->state, &location).provenance, lost = provenance_wild(s, provenance);
    for (uint32_t i = 0; i < f->param_count; i++)
      if (permission_added(x, i) & ~(uint32_t)(ATTR_NOUNDEF | ATTR_NONNULL) && !permission_tracks(x, i))
        lost = smt_or(s, lost, tag_is(s, provenance_tag(s, provenance), i));
    product_violation(p, &cut->violations[loop_edge], smt_and(s, site->at.when, lost),
                      "a stored pointer's provenance is lost");
  }
}

static void require_same_memory(Product *p, ProductCut *cut, Exec *x, LoopEdge loop_edge, Footprint reach) {
  const State *own = &cut->sides[SIDE_SOURCE].states[loop_edge], *other = &cut->sides[SIDE_TARGET].states[loop_edge];
  if (!cut->paired || !other->path || p->reshaped) return;
  Lane poison = {.bits = smt_zero(p->smt, 8), .poison = smt_bool(p->smt, true)};
  VEC_EACH (location, &cut->loop_pair->mod_set.apart)
    contents_append(
        x, (Mem){.kind = MEM_FILL, .at = location->at, .length = access_bytes(x, location->size), .value = poison});
  State masked = state_snapshot(x);
  reach.everything = cut->loop_pair->mod_set.writes;
  reach.parameters = NO_TERM;
  if (!memory_has_twins(cut)) reach.local_count = 0;
  DifferenceVec differences =
      compare_memory((MemoryView){x, &masked}, (MemoryView){&p->runs[SIDE_TARGET]->exec, other}, &reach, 0);
  VEC_EACH (d, &differences)
    product_violation(p, &cut->violations[loop_edge], d->when, "the memories differ");
  state_resume(x, own);
}

/* 0 if no byte may hold undef. Otherwise, how many bytes may share one. */
static uint32_t undef_span(Exec *x, uint32_t local) {
  Smt *s = x->smt;
  uint32_t width = x->world->offset_bits;
  Term anywhere = smt_var(s, (VarInfo){.name = "probe", .width = EXTERNAL_BITS + width, .kind = VAR_PROBE});
  MemoryLocation location = {local_place(x, local, smt_trunc(s, anywhere, width)), 1, NULL};
  if (local == NO_LOCAL) location.at.block = smt_zext(s, smt_extract(s, anywhere, width, EXTERNAL_BITS), BLOCK_BITS);
  Cell cell = memory_read(x, &x->now->state, &location);
  return undef_in_lanes(s, &(Lane){cell.bits, cell.poison, NO_TERM}, 1) ? max_u32(cell.span, 1) : 0;
}

static void widen_span(Product *p, uint32_t *known, uint32_t span) {
  p->reshaped |= span > *known;
  *known = max_u32(*known, span);
}

static void look_for_undef(Product *p, ProductCut *cut, Exec *x, const EscapeSet *forgotten) {
  ModSet *mod_set = &cut->loop_pair->mod_set;
  if (mod_set->writes) widen_span(p, &mod_set->loose_shared, undef_span(x, NO_LOCAL));
  for (uint32_t k = 0; k < forgotten->local_count; k++)
    if (smt_is_true(p->smt, forgotten->locals[k]) && !smt_is_true(p->smt, state_slot(x, &x->now->state, k).dead))
      widen_span(p, &mod_set->loose_locals, undef_span(x, k));
}

/* Forgotten bytes go by their local's name, which the source may give to two locals that no callee sees together. */
static void require_own_names(Product *p, ProductCut *cut, Exec *x, LoopEdge loop_edge, const Footprint *reach) {
  Smt *s = p->smt;
  const Local *locals = x->run->locals.items;
  for (uint32_t k = 0; k < reach->local_count; k++)
    for (uint32_t i = 0; i < k && !smt_is_false(s, reach->locals[k]); i++)
      product_violation(
          p, &cut->violations[loop_edge],
          smt_and(s, smt_and(s, reach->locals[i], reach->locals[k]), smt_eq(s, locals[i].name, locals[k].name)),
          "two locals that the loop writes stand for one");
}

void memory_reach_cut(Product *p, ProductCut *cut, Exec *x, LoopEdge loop_edge) {
  bool forgets = cut->loop_pair->mod_set.writes;
  EscapeSet forgotten = forgotten_locals(cut, x, &forgets), escaped = escape_set_escaped(x);
  if (forgets) {
    check_stored_pointers(p, cut, x, loop_edge, escape_set_close(x, &escaped, &forgotten));
    escape_set_escape(x, &escaped, smt_bool(p->smt, true));
  }
  cut->sides[x->side].states[loop_edge] = state_snapshot(x);
  Footprint reach = footprint_of(x, &forgotten);
  if (!forgets) return;
  if (x->side == SIDE_TARGET) {
    look_for_undef(p, cut, x, &forgotten);
  } else {
    require_own_names(p, cut, x, loop_edge, &reach);
    require_same_memory(p, cut, x, loop_edge, reach);
  }
}

/* A lane says all about a cell whose bytes are poison together, and hold what it is read as. */
Lane memory_read_cell(Product *p, ProductCut *cut, Exec *x, const Carried *c, LoopEdge loop_edge) {
  Smt *s = p->smt;
  Cell cell = memory_read(x, &x->now->state, &c->location);
  uint32_t own = HOLDS_NOTHING | (c->location.pointer ? HOLDS_POINTER : HOLDS_INTEGER);
  Term foreign = smt_and(s, cell_holds(s, cell, ~own), smt_not(s, cell.poison));
  /* Carried apart, the source's cells could take values that they cannot have together. */
  bool has_inclusion = x->side == SIDE_SOURCE && cell.span > c->location.size;
  if (has_inclusion || (!cell.uniform && !smt_is_false(s, cell.poison)) ||
      (smt_is_const(s, cell.holds) && !smt_is_false(s, foreign)))
    forget(p, cut, x->side, c->location.at.local);
  product_violation(p, &cut->violations[loop_edge], foreign, "a local holds both pointers and integers");
  return (Lane){cell.bits, cell.poison, cell.provenance};
}

static void carry_cells(Product *p, ProductCut *cut, Exec *x) {
  const MemoryLocationVec *cells = &cut->loop_pair->mod_set.cells[x->side];
  for (uint32_t i = 0; i < cells->count; i++) {
    Carried c = {.side = x->side, .storage = STORAGE_CELL, .index = i, .lane_count = 1, .location = cells->items[i]};
    if (c.location.at.local >= cut->sides[x->side].local_count ||
        memory_is_forgotten(cut, x->side, c.location.at.local))
      continue;
    Lane any = summary_carry(p, cut, x, c, memory_read_cell(p, cut, x, &c, AT_ENTRY));
    contents_write(x, (Mem){.kind = MEM_STORE,
                            .at = c.location.at,
                            .length = access_bytes(x, c.location.size),
                            .value = any,
                            .type = c.location.pointer});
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
  bool outside_is_tied = world_outside_may_be_undef(x->world) && x->world->modes.undef_kind == UNDEF_SETS;
  if (span > 1 || (span && outside_is_tied))
    outside.draw = undef_variable(x, (VarInfo){.name = "state", .width = STATE_BITS, .origin = hash_text("state")});
  x->run->has_stored_undef |= span > 1;
  return arena_copy(x->arena, &outside, sizeof outside);
}

/* What is still to be initialised only shrinks. So the source is given the least, and the target keeps the most. */
static void forget_local(Exec *x, uint32_t local, const Mem *unknown) {
  if (is_shadow(x, local)) {
    if (x->side == SIDE_SOURCE) state_edit_slot(x, local)->contents = contents_zero(x);
    return;
  }
  Place start = local_place(x, local, access_bytes(x, 0));
  start.when = smt_not(x->smt, state_slot(x, &x->now->state, local).dead);
  state_edit_slot(x, local)->contents = contents_poison(x);
  if (!smt_is_false(x->smt, start.when)) contents_reset(x, &start, x->run->locals.items[local].size, unknown);
}

/* !tbaa relates only the accesses of one lifetime, and an earlier iteration may have begun another. */
static void count_lives(ProductCut *cut, Exec *x) {
  CutSide *cut_side = &cut->sides[x->side];
  cut_side->lives = ARENA_ARRAY(x->arena, uint32_t, cut_side->local_count);
  for (uint32_t k = 0; k < cut_side->local_count; k++) {
    Carried storage = contents_storage(x->side, k);
    if (summary_traits(cut, &storage) & TRAIT_REBORN)
      local_begin_life(x, k, smt_not(x->smt, state_slot(x, &x->now->state, k).dead));
    cut_side->lives[k] = x->run->locals.items[k].births.count;
  }
}

void memory_summarise(Product *p, ProductCut *cut, Exec *x) {
  const ModSet *mod_set = &cut->loop_pair->mod_set;
  State *state = &x->now->state;
  uint32_t key = FIRST_MEMORY_KEY + 2 * (cut->number - 1);
  EscapeSet escaped = escape_set_escaped(x);
  Footprint reach = footprint_of(x, &escaped);
  const Footprint *known = arena_copy(p->arena, &reach, sizeof reach);
  const Mem *unknown = unknown_contents(x, key, known, mod_set->loose_locals);
  count_lives(cut, x);
  carry_cells(p, cut, x);
  for (uint32_t k = 0; k < cut->sides[x->side].local_count; k++)
    if (memory_is_forgotten(cut, x->side, k)) forget_local(x, k, unknown);
  if (!mod_set->writes) return;
  Mem *shared = unknown_contents(x, key, known, mod_set->loose_shared);
  shared->previous = state->shared;
  shared->kept = arena_copy(p->arena, &mod_set->kept, sizeof mod_set->kept);
  state->shared = shared;
  state->last_write = unknown->event;
  state->settled = x->run->writes.count;
  for (uint32_t i = 0; x->side == SIDE_SOURCE && i < mod_set->apart.count; i++) {
    const MemoryLocation *location = &mod_set->apart.items[i];
    contents_write(x, (Mem){.kind = MEM_COPY,
                            .at = location->at,
                            .length = access_bytes(x, location->size),
                            .from = location->at,
                            .other = unknown_contents(x, key + 1, known, 0)});
  }
}

/* ---- What an iteration has changed ---- */

static bool add_cell(Product *p, ProductCut *cut, Exec *x, const Mem *store) {
  MemoryLocationVec *cells = &cut->loop_pair->mod_set.cells[x->side];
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
  MemoryLocation cell = {local_place(x, store->at.local, store->at.offset), (uint32_t)size, store->type};
  VEC_PUSH(p->arena, cells, cell);
  p->reshaped = true;
  return true;
}

static bool add_cells(Product *p, ProductCut *cut, Exec *x, const Mem *before, const Mem *after) {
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

void memory_find_changes(Product *p, ProductCut *cut, Exec *x) {
  Smt *s = p->smt;
  const CutSide *cut_side = &cut->sides[x->side];
  const State *before = &cut_side->iteration, *after = &cut_side->states[AT_BACK];
  for (uint32_t k = 0; k < x->run->locals.count; k++) {
    Slot was = state_slot(x, before, k), is = state_slot(x, after, k);
    if (k >= cut_side->local_count) {
      Term matters = x->run->locals.items[k].kind == LOCAL_STACK ? is.escaped : smt_bool(s, true);
      product_violation(p, &cut->violations[AT_BACK], smt_and(s, smt_not(s, is.dead), matters),
                        "a block outlives its iteration");
    } else if (smt_is_true(s, smt_and(s, was.dead, is.dead))) {
      continue;
    } else if (x->side == SIDE_SOURCE && x->run->locals.items[k].births.count > cut_side->lives[k]) {
      Carried storage = contents_storage(x->side, k);
      summary_add_traits(p, cut, &storage, TRAIT_REBORN);
    } else if (!memory_is_forgotten(cut, x->side, k) && !add_cells(p, cut, x, was.contents, is.contents)) {
      forget(p, cut, x->side, k);
    }
  }
  if (x->side == SIDE_SOURCE && cut->loop_pair->mod_set.idioms.count) {
    idiom_come_back(p, cut, x);
    return;
  }
  /* What is freed is compared along with the contents. */
  if (cut->paired && (before->shared != after->shared || cut->loop_pair->mod_set.frees)) {
    summary_set(p, &cut->loop_pair->mod_set.writes);
  } else if (before->shared != after->shared) {
    for (uint32_t i = before->write_count; i < after->write_count; i++)
      if (x->run->writes.items[i].at.local == NO_LOCAL)
        product_violation(p, &cut->violations[AT_BACK], x->run->writes.items[i].at.when,
                          "a loop that the target lacks writes memory");
  }
}

/* Forgotten bytes count as the caller's, which a function that promises not to read those sees as poison. */
static void check_hidden_reads(Product *p, const ProductCut *cut) {
  Exec *x = &p->runs[SIDE_SOURCE]->exec;
  const CutSide *cut_side = &cut->sides[SIDE_SOURCE];
  state_resume(x, &cut_side->iteration);
  for (uint32_t i = cut_side->accesses.begin; i < x->run->accesses.count; i++) {
    Access access = x->run->accesses.items[i];
    if (!access.writes && access.at.local == NO_LOCAL)
      product_violation(p, &p->violations, smt_and(p->smt, access.at.when, permission_hides(x, &access.at, 1)),
                        "write-only memory is read");
  }
}

static bool is_volatile_on_local(const Access *access) {
  return access->at.local != NO_LOCAL && access_is_volatile(access->inst);
}

/* A callee may find a local that has been accessed as volatile (ir/sem/call/event.c). The accesses of earlier
 * iterations are in no list, so an iteration that comes back must not be the first to make one. */
static void check_volatile_locals(Product *p, ProductCut *cut) {
  Smt *s = p->smt;
  const Run *run = p->runs[SIDE_TARGET];
  const CutSide *cut_side = &cut->sides[SIDE_TARGET];
  bool calls = false;
  for (uint32_t i = cut_side->events.begin; i < run->events.count; i++)
    calls |= run->events.items[i].kind == EVENT_CALL;
  if (!calls && !run->pure_calls.count) return;
  const Access *accesses = run->accesses.items;
  for (uint32_t i = cut_side->accesses.begin; i < cut_side->accesses.end; i++) {
    if (!is_volatile_on_local(&accesses[i]) || accesses[i].at.local >= cut_side->local_count) continue;
    Term is_first = accesses[i].at.when;
    for (uint32_t k = 0; k < cut_side->accesses.begin; k++)
      if (is_volatile_on_local(&accesses[k]) && accesses[k].at.local == accesses[i].at.local)
        is_first = smt_and(s, is_first, smt_not(s, accesses[k].at.when));
    product_violation(p, &cut->violations[AT_BACK], is_first,
                      "an iteration is the first to access a local as volatile");
  }
}

void memory_finish(Product *p, ProductCut *cut) {
  check_volatile_locals(p, cut);
  idiom_finish(p, cut);
  if (cut->loop_pair->mod_set.writes) check_hidden_reads(p, cut);
  locations_finish(p, cut);
}
