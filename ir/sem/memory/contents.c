/* Adding to the histories. */
#include "ir/sem/memory/contents.h"

#include "ir/sem/memory/blocks.h"
#include "ir/sem/memory/permission.h"
#include "ir/sem/memory/pointer.h"
#include "ir/sem/memory/reach.h"
#include "ir/sem/memory/store_index.h"
#include "support/util.h"

static const Mem *node(Exec *x, Mem mem) { return arena_copy(x->arena, &mem, sizeof mem); }

const Mem *contents_initial(Exec *x, Term event, const Footprint *known) {
  return node(x, (Mem){.kind = MEM_OUTSIDE, .event = event, .known = known});
}

const Mem *contents_fresh(Exec *x) { return node(x, (Mem){.kind = MEM_FRESH}); }

static const Mem *uniform(Exec *x, bool poison) {
  return node(x, (Mem){.kind = MEM_FRESH, .value = {.bits = smt_zero(x->smt, 8), .poison = smt_bool(x->smt, poison)}});
}

const Mem *contents_poison(Exec *x) { return uniform(x, true); }
const Mem *contents_zero(Exec *x) { return uniform(x, false); }

const Mem *contents_merge(Exec *x, Term condition, const Mem *a, const Mem *b) {
  if (a == b || !b || (a && smt_is_true(x->smt, condition))) return a;
  if (!a) return b;
  ByteRange both = {a->written.begin > b->written.begin ? a->written.begin : b->written.begin,
                    a->written.end < b->written.end ? a->written.end : b->written.end};
  return node(x, (Mem){.kind = MEM_MERGE, .previous = a, .other = b, .at.when = condition, .written = both});
}

const Mem *contents_of(Exec *x, const State *state, const Place *place) {
  if (place->local == NO_LOCAL) return state->shared;
  const Mem *contents = state_slot(x, state, place->local).contents;
  return contents ? contents : contents_fresh(x);
}

/* One range is kept, which grows for as long as writes adjoin it. */
static ByteRange written_after(Smt *s, const Mem *write) {
  ByteRange old = write->previous->written;
  uint64_t start, length;
  if (write->kind == MEM_HAVOC || !smt_is_true(s, write->at.when) || !smt_get_u64(s, write->at.offset, &start) ||
      !smt_get_u64(s, write->length, &length) || (start | length) > INT32_MAX)
    return old;
  ByteRange added = {(int64_t)start, (int64_t)(start + length)};
  if (old.begin >= old.end) return added;
  if (added.end < old.begin || old.end < added.begin) return old;
  return (ByteRange){old.begin < added.begin ? old.begin : added.begin, old.end > added.end ? old.end : added.end};
}

static void push(Exec *x, const Place *place, Mem mem) {
  mem.previous = contents_of(x, &x->now->state, place);
  if (place->local != NO_LOCAL) mem.written = written_after(x->smt, &mem);
  Mem *newest = arena_copy(x->arena, &mem, sizeof mem);
  if (mem.kind != MEM_HAVOC) store_index_add(x, newest);
  if (place->local == NO_LOCAL)
    x->now->state.shared = newest;
  else
    state_edit_slot(x, place->local)->contents = newest;
}

void contents_append(Exec *x, Mem write) {
  if (smt_is_false(x->smt, write.at.when)) return;
  if (write.kind == MEM_COPY) write.renaming = ARENA_NEW(x->arena, Map);
  x->run->has_stored_undef |= write.span > 1;
  write.rest = smt_split_constant(x->smt, write.at.offset, &write.shift);
  push(x, &write.at, write);
}

static bool is_tracked(Exec *x, const Type *type, Lane pointer) {
  PlaceVec places = pointer_places(x, type, pointer);
  VEC_EACH (place, &places)
    if (place->local != NO_LOCAL) return true;
  return !smt_is_true(x->smt, smt_is_zero(x->smt, permission_parameters(x, pointer, smt_bool(x->smt, true))));
}

static void add_if_within(Exec *x, WriteVec *found, Write site, const Place *start, Term length) {
  Smt *s = x->smt;
  site.at.offset = smt_sub(s, site.at.offset, start->offset);
  site.at.align = min_u64(site.at.align, start->align);
  uint32_t size = site.type->bits / 8;
  Term overhang = smt_const(s, x->world->offset_bits, site.at.align < size ? size - site.at.align : 0);
  Term inside = smt_ult(s, smt_add(s, site.at.offset, overhang), smt_add(s, length, overhang));
  site.at.when = smt_and(s, site.at.when, smt_and(s, smt_eq(s, site.at.block, start->block), inside));
  if (!smt_is_false(s, site.at.when)) VEC_PUSH(x->arena, found, site);
}

static void add_from_constant(Exec *x, WriteVec *found, const Global *global, const Place *start, Term length) {
  Smt *s = x->smt;
  const GlobalSide *side = block_global_side(x, global);
  uint32_t id = block_of_global(x->world, global);
  if (!side->initializer || (id >= FIRST_SEALED && !smt_is_const(s, start->block))) return;
  Write site = {.at = {.when = smt_bool(s, true), .block = smt_const(s, BLOCK_BITS, id)}};
  if (smt_is_false(s, smt_eq(s, site.at.block, start->block))) return;
  for (uint32_t i = 0; i < side->initializer->patch_count; i++) {
    const Patch *patch = &side->initializer->patches[i];
    if (!patch->value || patch->value->type->kind != TYPE_POINTER) continue;
    site.type = patch->value->type;
    site.length = smt_const(s, x->world->offset_bits, patch->size);
    site.at.offset = smt_const(s, x->world->offset_bits, patch->offset);
    site.at.align = patch->offset ? min_u64(side->align, patch->offset & -patch->offset) : side->align;
    add_if_within(x, found, site, start, length);
  }
}

WriteVec contents_pointers_in(Exec *x, const Place *start, Term length, uint32_t count) {
  WriteVec found = {0};
  for (uint32_t i = 0; i < count; i++)
    add_if_within(x, &found, x->run->pointer_sites.items[i], start, length);
  for (uint32_t i = 0; start->local == NO_LOCAL && i < x->pair->global_count; i++)
    add_from_constant(x, &found, x->pair->globals[i], start, length);
  return found;
}

/* A copy takes along the pointers that may lie in its range. */
static void copy_pointer_sites(Exec *x, const Mem *copy, Term executed) {
  enum { MOST_SITES = 20000 };
  Smt *s = x->smt;
  WriteVec *sites = &x->run->pointer_sites, copied = contents_pointers_in(x, &copy->from, copy->length, sites->count);
  VEC_EACH (site, &copied) {
    site->at =
        (Place){smt_and(s, site->at.when, executed),          copy->at.block, copy->at.local,
                smt_add(s, copy->at.offset, site->at.offset), copy->at.tag,   min_u64(site->at.align, copy->at.align)};
    if (!smt_is_false(s, site->at.when)) VEC_PUSH(x->arena, sites, *site);
  }
  if (sites->count > MOST_SITES) run_exhaust(x, "too many copies of pointers");
}

void contents_write(Exec *x, Mem write) {
  Smt *s = x->smt;
  Write record = {.at = write.at, .length = write.length, .type = write.type, .step = x->run->trace.count};
  if (write.span > 1) record.tie = x->run->steps;
  record.at.when = smt_and(s, x->now->state.path->reached, write.at.when);
  if (smt_is_false(s, record.at.when)) return;
  contents_append(x, write);
  record.contents = contents_of(x, &x->now->state, &write.at);
  record.halted = x->run->halted;
  record.events = x->now->state.events;
  VEC_PUSH(x->arena, &x->run->writes, record);
  if (write.kind == MEM_COPY) copy_pointer_sites(x, &write, record.at.when);
  if (!write.type) return;
  record.tracked = is_tracked(x, write.type, write.value);
  VEC_PUSH(x->arena, &x->run->pointer_sites, record);
}

void contents_reset(Exec *x, const Place *start, Term size, const Mem *contents) {
  Smt *s = x->smt;
  Slot *slot = state_edit_slot(x, start->local);
  slot->contents = contents_merge(x, start->when, contents, slot->contents);
  /* Nothing in place of nothing needs no comparing. What the function wrote is on record anyway. */
  if (!contents->value.bits && !x->run->locals.items[start->local].may_be_visible) return;
  if (contents->value.bits && smt_is_true(s, contents->value.poison)) return;
  Write record = {.at = *start, .length = size};
  record.at.when = smt_and(s, x->now->state.path->reached, start->when);
  VEC_PUSH(x->arena, &x->run->writes, record);
}

void contents_havoc(Exec *x, Term event, const Footprint *reach, const Footprint *known, Term enabled) {
  Mem havoc = {.kind = MEM_HAVOC, .at.when = enabled, .event = event, .reach = reach, .known = known};
  Place shared = {.local = NO_LOCAL};
  if (reach->everything || reach->error_number || reach->blocks.count) push(x, &shared, havoc);
  for (uint32_t k = 0; k < reach->local_count; k++) {
    Place local = {.local = k};
    if (!smt_is_false(x->smt, reach->locals[k])) push(x, &local, havoc);
  }
}
