/* Comparing memories. They can differ only where one side wrote, so each write is visited and read on both sides.
 * A short range is read whole; a long one at a probe, which the observer puts anywhere in it. */
#include <string.h>

#include "ir/sem/memory/access.h"
#include "ir/sem/memory/blocks.h"
#include "ir/sem/memory/compare.h"
#include "ir/sem/memory/pointer.h"
#include "ir/sem/memory/reach.h"
#include "ir/sem/poison.h"
#include "ir/sem/undef.h"
#include "support/hash.h"
#include "support/util.h"

enum { LONGEST_READ_WHOLE = 64 };

typedef struct {
  Smt *smt;
  MemoryView before, after;
  const Footprint *reach;
  uint32_t dead;
  DifferenceVec *found;
  Map visited;
  Map *renamings; /* of the range that is being compared: `before`'s, then `after`'s */
  bool is_tied;   /* the range goes on from the last one, with the same renamings */
} MemoryComparison;

/* The same bytes, as each side names them. */
typedef struct {
  Term when;
  Place before, after;
} PlacePair;

static PlacePair places_at(Smt *s, PlacePair places, Term distance, uint64_t align) {
  places.before.offset = smt_add(s, places.before.offset, distance);
  places.after.offset = smt_add(s, places.after.offset, distance);
  places.before.align = min_u64(places.before.align, align);
  places.after.align = min_u64(places.after.align, align);
  return places;
}

static PlacePair places_after(MemoryComparison *c, PlacePair places, uint64_t bytes) {
  return bytes ? places_at(c->smt, places, access_bytes(c->before.x, bytes), bytes & -bytes) : places;
}

/* Looking at a range is a use, and picks any undef afresh. It does so once for all of the range's bytes. */
static void begin_range(MemoryComparison *c) { c->renamings = ARENA_ARRAY(c->before.x->arena, Map, 2); }

static Cell look(MemoryView view, Map *renaming, Place at, Query query) {
  query.at = at;
  query.observing = true;
  Cell cell = contents_read(view.x, view.state, query);
  undef_rename_with(view.x, renaming, (Term *[]){&cell.bits, &cell.poison, &cell.provenance}, 3);
  return cell;
}

static Cell look_before(MemoryComparison *c, PlacePair places, Query query) {
  return look(c->before, &c->renamings[0], places.before, query);
}

static Cell look_after(MemoryComparison *c, PlacePair places, Query query) {
  return look(c->after, &c->renamings[1], places.after, query);
}

static void report(MemoryComparison *c, PlacePair places, MemoryDifference difference) {
  difference.when = smt_and(c->smt, places.when, difference.when);
  difference.at = places.before;
  if (!smt_is_false(c->smt, difference.when)) VEC_PUSH(c->before.x->arena, c->found, difference);
}

static Term holds_only_nothing(Smt *s, Cell cell) {
  return smt_eq(s, cell.holds, smt_const(s, HOLDS_BITS, HOLDS_NOTHING));
}

/* LangRef, 'load': a value that does not fill its bytes can be loaded only from where it was stored as such. */
static Term loses_odd_width(MemoryComparison *c, PlacePair places, Query query, Cell a, Cell b) {
  Smt *s = c->smt;
  Term before = cell_odd_width(s, a),
       lost = smt_and(s, smt_is_nonzero(s, before), smt_ne(s, before, cell_odd_width(s, b)));
  if (smt_is_false(s, lost)) return lost;
  /* Such a load then gives undef, which does no harm where `before` has stored undef. */
  Term held = undef_use_lane(c->before.x, (Lane){.bits = a.bits, .poison = smt_bool(s, false)}).bits;
  if (!c->before.x->world->options.uninit_poison)
    lost = smt_and(s, lost, smt_ne(s, held, exec_undef(c->after.x, 8 * query.size)));
  if (smt_is_false(s, cell_holds(s, b, HOLDS_UNKNOWN))) return lost;
  /* The outside's bytes say only whether they were stored with the width that they are asked about. */
  VEC_EACH (width, &c->before.x->world->survey.odd_widths) {
    query.odd_bits = *width;
    Term kept = smt_eq(s, before, cell_odd_width(s, look_after(c, places, query)));
    lost = smt_and(s, lost, smt_not(s, kept));
  }
  return lost;
}

/* Bytes that either side wrote as a pointer are left to compare_pointer(). */
static void compare_bytes(MemoryComparison *c, PlacePair places, uint32_t size, uint8_t bits) {
  Smt *s = c->smt;
  Query query = {.size = size, .bits = bits};
  Cell a = look_before(c, places, query), b = look_after(c, places, query);
  /* Equal terms for a cell of the outside's bytes name the same bytes, so each byte's poison agrees as well. */
  bool untouched = a.holds == smt_const(s, HOLDS_BITS, HOLDS_UNKNOWN) && a.holds == b.holds;
  if (a.bits == b.bits && a.poison == b.poison && (a.uniform || untouched || smt_is_false(s, a.poison))) return;
  Term pointers = smt_or(s, cell_holds(s, a, HOLDS_POINTER), cell_holds(s, b, HOLDS_POINTER));
  if ((!a.uniform || (!b.uniform && !smt_is_false(s, pointers))) && !bits) {
    uint32_t half = size / 2;
    if (half) {
      compare_bytes(c, places, half, 0);
      compare_bytes(c, places_after(c, places, half), size - half, 0);
      return;
    }
    if (c->before.x->world->survey.bitwise_poison) {
      for (uint32_t bit = 0; bit < 8; bit++)
        compare_bytes(c, places, 1, (uint8_t)(1u << bit));
      return;
    }
  }
  Term changed = smt_xor(s, a.bits, b.bits),
       differs = bits ? smt_is_nonzero(s, smt_and(s, changed, smt_const(s, 8, bits))) : smt_ne(s, a.bits, b.bits);
  differs = smt_or(s, differs, loses_odd_width(c, places, query, a, b));
  /* Storing such a byte again would part it from the others, which no comparison visits. */
  differs = smt_or(s, differs, smt_and(s, cell_holds(s, a, HOLDS_TIED), smt_not(s, cell_holds(s, b, HOLDS_TIED))));
  differs = smt_and(s, differs, smt_not(s, smt_or(s, pointers, holds_only_nothing(s, a))));
  Term poisoned = poison_is_added(c->before.x->world, a.poison, b.poison);
  Term when = smt_or(s, poisoned, smt_and(s, smt_not(s, a.poison), differs));
  report(c, places,
         (MemoryDifference){.when = when, .approximate = smt_bool(s, false), .size = size, .before = a, .after = b});
}

/* Zero bytes are null, but they may also be what a piece of an address comes to. */
static Term is_punned(Smt *s, Cell cell, Cell other) {
  Term piece = smt_and(s, cell_holds(s, cell, HOLDS_POINTER), smt_not(s, cell_holds(s, other, HOLDS_POINTER)));
  return smt_and(s, cell_holds(s, cell, HOLDS_INTEGER), smt_or(s, smt_is_nonzero(s, cell.bits), piece));
}

static void compare_pointer(MemoryComparison *c, PlacePair places, const Type *type) {
  Smt *s = c->smt;
  Query query = {.size = type->bits / 8, .pointer = type};
  begin_range(c);
  Cell a = look_before(c, places, query), b = look_after(c, places, query);
  Term pointers = smt_or(s, cell_holds(s, a, HOLDS_POINTER), cell_holds(s, b, HOLDS_POINTER));
  if (smt_is_false(s, pointers)) return;
  /* Poison in some of the source's bytes does not free the others. */
  Term all_poison = a.poison;
  for (uint32_t i = 0; !a.uniform && i < query.size; i++)
    all_poison = smt_and(s, all_poison, look_before(c, places_after(c, places, i), (Query){.size = 1}).poison);
  Term no = smt_bool(s, false);
  LaneDifference d =
      compare_lanes(c->before, c->after, type, (Lane){a.bits, no, a.provenance}, (Lane){b.bits, no, b.provenance});
  Term matters = smt_and(s, pointers, smt_not(s, smt_or(s, all_poison, holds_only_nothing(s, a))));
  Term punned = smt_or(s, is_punned(s, a, b), is_punned(s, b, a));
  Term captures = c->before.x == c->after.x ? no : compare_may_not_be_captured(c->after, b.provenance);
  if (!smt_is_false(s, captures)) {
    Term holds_it = smt_and(s, cell_holds(s, b, HOLDS_POINTER), smt_not(s, b.poison));
    captures = smt_and(s, captures, smt_and(s, holds_it, smt_or(s, all_poison, holds_only_nothing(s, a))));
  }
  report(c, places,
         (MemoryDifference){.when = smt_or(s, captures, smt_and(s, matters, d.value)),
                            .approximate = smt_or(s, captures, smt_or(s, punned, d.approximate)),
                            .size = query.size,
                            .pointer = type,
                            .before = a,
                            .after = b});
}

static Term probe(MemoryComparison *c, uint32_t width, Hint hint) {
  return smt_var(c->smt, (VarInfo){.name = "probe", .width = width, .kind = VAR_PROBE, .hint = hint, .typical = 1});
}

/* How many bytes from here on may share an undef in `before`. */
static uint32_t span_at(MemoryComparison *c, PlacePair places) {
  if (!c->before.x->run->has_stored_undef) return 1;
  Query query = {.at = places.before, .size = 1, .observing = true};
  return max_u32(contents_read(c->before.x, c->before.state, query).span, 1);
}

/* A long range is compared at a probe, over as many bytes as may depend on each other. */
static void compare_range(MemoryComparison *c, PlacePair places, Term length) {
  Smt *s = c->smt;
  uint64_t size;
  if (!c->is_tied || !c->renamings) begin_range(c);
  if (smt_get_u64(s, length, &size) && size <= LONGEST_READ_WHOLE) {
    if (size) compare_bytes(c, places, (uint32_t)size, 0);
    return;
  }
  Term start = probe(c, smt_width(s, length), HINT_INT);
  for (uint32_t i = 0, span = span_at(c, places_at(s, places, start, 1)); i < span; i++) {
    Term distance = smt_add(s, start, smt_const(s, smt_width(s, length), i));
    PlacePair byte = places_at(s, places, distance, 1);
    byte.when = smt_and(s, places.when, smt_ult(s, distance, length));
    compare_bytes(c, byte, 1, 0);
  }
}

static void compare_places(MemoryComparison *c, PlacePair places, const Write *write) {
  if (smt_is_false(c->smt, places.when)) return;
  uint64_t key = hash_add(hash_add((uint64_t)places.when << 32 | places.before.offset,
                                   (uint64_t)places.before.block << 32 | places.after.block),
                          hash_add((uint64_t)write->length << 32 | places.before.tag, write->type != NULL));
  const PlacePair *seen = map_get_pointer(&c->visited, key);
  if (seen && seen->when == places.when && seen->before.offset == places.before.offset &&
      seen->before.block == places.before.block)
    return;
  map_put_pointer(c->before.x->arena, &c->visited, key, arena_copy(c->before.x->arena, &places, sizeof places));
  if (write->type)
    compare_pointer(c, places, write->type);
  else
    compare_range(c, places, write->length);
}

/* LangRef, 'writable': the dereferenceable bytes are "loaded and stored back on entry", through that parameter. */
static Term is_written_on_entry(Exec *x, const Write *write) {
  Smt *s = x->smt;
  const Function *source = run_source(x);
  Term written = smt_bool(s, false);
  for (uint32_t i = 0; i < source->param_count; i++) {
    const ValueAttrs *attrs = &source->params[i].attrs;
    if (!(attrs->flags & ATTR_WRITABLE) || source->params[i].type->kind != TYPE_POINTER) continue;
    uint64_t size = max_u64(max_u64(attrs->dereferenceable, attrs->dereferenceable_or_null), attrs->pointee_size);
    PlaceVec start = pointer_places(x, source->params[i].type, x->run->arguments[i].lanes[0]);
    Term same = smt_and(s, tag_is(s, write->at.tag, i), smt_eq(s, write->at.block, start.items->block));
    Term within =
        access_fits(s, smt_sub(s, write->at.offset, start.items->offset), write->length, access_bytes(x, size));
    written = smt_or(s, written, smt_and(s, same, within));
  }
  return written;
}

/* A write through a parameter does not count if the parameter is dead, or if the observer cannot reach its memory.
 * The target's write gets the same pardon only within one of the source's, since only that keeps the others away. */
static Term is_seen(MemoryComparison *c, const Write *write, bool by_before) {
  Smt *s = c->smt;
  Exec *x = c->before.x;
  Place plain = write->at;
  plain.tag = smt_zero(s, TAG_BITS);
  Term reachable = footprint_holds(x, c->reach, &plain), seen = footprint_holds(x, c->reach, &write->at);
  for (uint32_t i = 0; c->dead && i < run_source(x)->param_count; i++)
    if (run_source(x)->params[i].attrs.flags & c->dead)
      seen = smt_and(s, seen, smt_not(s, tag_is(s, write->at.tag, i)));
  if (by_before || seen == reachable) return seen;
  Term pardoned = is_written_on_entry(x, write);
  VEC_EACH (own, &x->run->writes) {
    if (own->at.local != NO_LOCAL) continue;
    Term start = smt_sub(s, write->at.offset, own->at.offset);
    Term within = smt_and(s, smt_ult(s, start, own->length), smt_ule(s, smt_add(s, start, write->length), own->length));
    Term same = smt_and(s, smt_eq(s, own->at.tag, write->at.tag), smt_eq(s, own->at.block, write->at.block));
    pardoned = smt_or(s, pardoned, smt_and(s, smt_and(s, own->at.when, same), within));
  }
  return smt_or(s, seen, smt_and(s, reachable, smt_not(s, pardoned)));
}

static Term are_counterparts(MemoryComparison *c, uint32_t before, uint32_t after) {
  Smt *s = c->smt;
  if (before >= c->reach->local_count || smt_is_false(s, c->reach->locals[before])) return smt_bool(s, false);
  if (c->before.x == c->after.x) return before == after ? c->reach->locals[before] : smt_bool(s, false);
  const Local *source = &c->before.x->run->locals.items[before], *target = &c->after.x->run->locals.items[after];
  if (!target->may_be_visible) return smt_bool(s, false);
  Term named = smt_eq(s, source->name, target->name);
  /* A noalias result is named by the number of its call, which calls on other paths have too. */
  if (target->kind == LOCAL_RETURNED) named = smt_and(s, named, target->exists);
  return smt_and(s, c->reach->locals[before], named);
}

static void compare_local(MemoryComparison *c, const Write *write, uint32_t before, uint32_t after) {
  Smt *s = c->smt;
  Term together = are_counterparts(c, before, after);
  if (smt_is_false(s, together)) return;
  PlacePair places = {smt_and(s, write->at.when, together), local_place(c->before.x, before, write->at.offset),
                      local_place(c->after.x, after, write->at.offset)};
  places.before.align = places.after.align = write->at.align;
  compare_places(c, places, write);
}

static bool is_settled(const Exec *x, const State *state, const Write *write, uint32_t index) {
  if (write->at.local != NO_LOCAL || index >= state->settled) return false;
  for (uint32_t i = 0; i < run_source(x)->param_count; i++)
    if (run_source(x)->params[i].attrs.flags & ATTR_NOALIAS && !smt_is_false(x->smt, tag_is(x->smt, write->at.tag, i)))
      return false;
  return true;
}

static void compare_write(MemoryComparison *c, const Write *write, bool by_before) {
  if (write->at.local == NO_LOCAL) {
    Term when = smt_and(c->smt, write->at.when, is_seen(c, write, by_before));
    if (c->before.state->free_count)
      when = smt_and(c->smt, when, block_is_alive(c->before.x, c->before.state, &write->at));
    compare_places(c, (PlacePair){when, write->at, write->at}, write);
  } else if (!by_before)
    for (uint32_t k = 0; c->after.x->run->locals.items[write->at.local].may_be_visible && k < c->reach->local_count;
         k++)
      compare_local(c, write, k, write->at.local);
  else if (!smt_is_false(c->smt, footprint_holds(c->before.x, c->reach, &write->at)))
    for (uint32_t j = 0; j < c->after.state->slot_count; j++)
      compare_local(c, write, write->at.local, j);
}

static void compare_writes(MemoryComparison *c, MemoryView view, bool by_before) {
  const Run *run = view.x->run;
  for (uint32_t i = 0; i < view.state->write_count && !run_failed(run); i++) {
    Write write = run->writes.items[i];
    write.type = NULL;
    c->is_tied = by_before && write.tie;
    if (!i || write.tie != run->writes.items[i - 1].tie) c->renamings = NULL;
    if (!is_settled(view.x, view.state, &write, i)) compare_write(c, &write, by_before);
  }
  c->is_tied = false;
  for (uint32_t i = 0; i < view.state->pointer_site_count && !run_failed(run); i++)
    compare_write(c, &run->pointer_sites.items[i], by_before);
}

static uint32_t lent_count(const Run *run) {
  uint32_t count = 0;
  VEC_EACH (local, &run->locals)
    count += local->may_be_visible && !local->may_be_captured;
  return count;
}

bool compare_merges_locals(const Run *source, const Run *target) {
  return lent_count(target) && lent_count(source) > lent_count(target);
}

/* A local that stands for several has been written by calls that only one of those was given to. */
static void compare_whole_locals(MemoryComparison *c) {
  for (uint32_t k = 0; k < c->reach->local_count; k++) {
    Write whole = {.at = local_place(c->before.x, k, access_bytes(c->before.x, 0)),
                   .length = c->before.x->run->locals.items[k].size};
    compare_write(c, &whole, true);
  }
}

static void report_life(MemoryComparison *c, PlacePair places, Term differs) {
  report(c, places, (MemoryDifference){.when = differs, .approximate = smt_bool(c->smt, false)});
}

/* The source gives the block back to another allocator than `freed` does. */
static Term changes_family(MemoryComparison *c, const Free *freed) {
  Smt *s = c->smt;
  Term changed = smt_bool(s, false);
  for (uint32_t i = 0; freed->family && i < c->before.state->free_count; i++) {
    const Free *own = &c->before.x->run->frees.items[i];
    if (own->family && strcmp(own->family, freed->family) != 0)
      changed = smt_or(s, changed, smt_and(s, own->when, smt_eq(s, own->block, freed->block)));
  }
  return changed;
}

static uint32_t shown_count(const Run *run) {
  uint32_t count = 0;
  VEC_EACH (local, &run->locals)
    count += local->may_be_visible && local->shown;
  return count;
}

/* A pointer forces its local to have a counterpart, and an integer that holds the address does not. Where the target
 * shows fewer locals, the integer may not have been enough to find this one. */
static void require_counterpart(MemoryComparison *c, PlacePair places) {
  Smt *s = c->smt;
  const Run *source = c->before.x->run, *target = c->after.x->run;
  const Local *local = &source->locals.items[places.before.local];
  if (source == target || !local->shown) return;
  Term found = smt_bool(s, false);
  for (uint32_t j = 0; j < c->after.state->slot_count; j++)
    found = smt_or(
        s, found,
        smt_and(s, are_counterparts(c, places.before.local, j), smt_ule(s, local->size, target->locals.items[j].size)));
  report(c, places,
         (MemoryDifference){.when = smt_not(s, found),
                            .approximate = smt_bool(s, shown_count(target) < shown_count(source))});
}

/* What the source keeps alive, the target must. An external block that the source frees, the target frees too. */
static void compare_lives(MemoryComparison *c) {
  Smt *s = c->smt;
  Term zero = smt_zero(s, c->before.x->world->offset_bits);
  for (uint32_t k = 0; k < c->reach->local_count; k++)
    for (uint32_t j = 0; !smt_is_false(s, c->reach->locals[k]) && j < c->after.state->slot_count; j++) {
      PlacePair places = {.when = are_counterparts(c, k, j), .before = local_place(c->before.x, k, zero)};
      report_life(c, places, state_slot(c->after.x, c->after.state, j).dead);
    }
  for (uint32_t k = 0; k < c->reach->local_count; k++)
    require_counterpart(c, (PlacePair){.when = c->reach->locals[k], .before = local_place(c->before.x, k, zero)});
  const MemoryView views[] = {c->before, c->after};
  for (const MemoryView *view = views; view < views + COUNT_OF(views); view++)
    for (uint32_t i = 0; i < view->state->free_count; i++) {
      const Free *freed = &view->x->run->frees.items[i];
      Place place = {freed->when, freed->block, NO_LOCAL, zero, smt_zero(s, TAG_BITS), 1};
      Term alive = block_is_alive(c->before.x, c->before.state, &place),
           still = block_is_alive(c->after.x, c->after.state, &place);
      /* A callee cannot tell that a block was freed late; the caller would find it leaked. */
      Term differs = c->reach->parameters ? smt_and(s, alive, smt_not(s, still)) : smt_ne(s, alive, still);
      if (view != views) differs = smt_or(s, differs, changes_family(c, freed));
      report_life(c, (PlacePair){smt_and(s, freed->when, footprint_holds(c->before.x, c->reach, &place)), place, place},
                  differs);
    }
}

DifferenceVec compare_memory(MemoryView before, MemoryView after, const Footprint *reach, uint32_t dead) {
  DifferenceVec found = {0};
  MemoryComparison c = {before.x->smt, before, after, reach, dead, &found, {0}, NULL, false};
  compare_writes(&c, before, true);
  compare_writes(&c, after, false);
  if (before.x != after.x && compare_merges_locals(before.x->run, after.x->run)) compare_whole_locals(&c);
  compare_lives(&c);
  return found;
}

void compare_anywhere(MemoryView before, MemoryView after, const Footprint *reach, DifferenceVec *differences) {
  Smt *s = before.x->smt;
  MemoryComparison c = {s, before, after, reach, 0, differences, {0}, NULL, false};
  Write anywhere = {.length = access_bytes(before.x, 1)};
  anywhere.at = local_place(before.x, 0, probe(&c, before.x->world->offset_bits, HINT_OFFSET));
  for (anywhere.at.local = 0; anywhere.at.local < reach->local_count; anywhere.at.local++)
    compare_write(&c, &anywhere, true);
  anywhere.at.local = NO_LOCAL;
  anywhere.at.block = smt_zext(s, probe(&c, EXTERNAL_BITS, HINT_BLOCK), BLOCK_BITS);
  if (reach->everything || reach->error_number) compare_write(&c, &anywhere, true);
  VEC_EACH (block, &reach->blocks) {
    anywhere.at.block = block->block;
    anywhere.at.tag = block->tag;
    compare_write(&c, &anywhere, true);
  }
}

static void compare_sites_within(MemoryComparison *c, MemoryView view, const Place *start, PlacePair places,
                                 Term length) {
  Smt *s = c->smt;
  WriteVec sites = contents_pointers_in(view.x, start, length, view.state->pointer_site_count);
  VEC_EACH (site, &sites) {
    PlacePair inner = places_at(s, places, site->at.offset, 1);
    inner.when = smt_and(s, places.when, site->at.when);
    if (!smt_is_false(s, inner.when)) compare_pointer(c, inner, site->type);
  }
}

DifferenceVec compare_pointees(MemoryView before, MemoryView after, const Type *type, Lane a, Lane b, uint64_t size) {
  Smt *s = before.x->smt;
  DifferenceVec found = {0};
  MemoryComparison c = {s, before, after, NULL, 0, &found, {0}, NULL, false};
  PlaceVec from = pointer_places(before.x, type, a), to = pointer_places(after.x, type, b);
  Term length = access_bytes(before.x, size);
  VEC_EACH (p, &from)
    VEC_EACH (q, &to) {
      PlacePair places = {smt_and(s, p->when, q->when), *p, *q};
      compare_range(&c, places, length);
      compare_sites_within(&c, before, p, places, length);
      compare_sites_within(&c, after, q, places, length);
    }
  return found;
}

/* ---- Single writes ---- */

/* A history, and a range in it. `pointer` is the type of a pointer that fills the range, or NULL. */
typedef struct {
  Exec *x;
  const Mem *history;
  Place start;
  const Type *pointer;
  bool may_hold_pointers;
} WrittenRange;

static MemoryView view_of(const WrittenRange *range) {
  Exec *x = range->x;
  State *state = ARENA_NEW(x->arena, State);
  *state = x->now->state;
  state->pointer_site_count = x->run->pointer_sites.count;
  if (range->start.local == NO_LOCAL) {
    state->shared = range->history;
  } else {
    state->slot_count = x->run->locals.count;
    state->slots = ARENA_ARRAY(x->arena, Slot, state->slot_count);
    state->slots[range->start.local].contents = range->history;
  }
  return (MemoryView){x, state};
}

static Term ranges_differ(WrittenRange before, WrittenRange after, Term length) {
  Smt *s = before.x->smt;
  DifferenceVec found = {0};
  MemoryComparison c = {s, view_of(&before), view_of(&after), NULL, 0, &found, {0}, NULL, false};
  PlacePair places = {smt_bool(s, true), before.start, after.start};
  compare_range(&c, places, length);
  if (before.pointer || after.pointer) {
    compare_pointer(&c, places, before.pointer ? before.pointer : after.pointer);
  } else {
    if (before.may_hold_pointers) compare_sites_within(&c, c.before, &before.start, places, length);
    if (after.may_hold_pointers) compare_sites_within(&c, c.after, &after.start, places, length);
  }
  Term any = smt_bool(s, false);
  VEC_EACH (difference, &found)
    any = smt_or(s, any, difference->when);
  return any;
}

/* The write is cut off from the older ones, so that reading it does not walk through them. */
static WrittenRange range_of_write(Exec *x, const Write *write, Term byte) {
  Mem *alone = arena_copy(x->arena, write->contents, sizeof *alone);
  alone->previous = contents_zero(x);
  alone->store_index = NULL;
  alone->at.when = smt_bool(x->smt, true);
  WrittenRange range = {x, alone, write->at, byte ? NULL : write->type, write->type || alone->kind == MEM_COPY};
  if (byte) {
    range.start.offset = byte;
    range.start.align = 1;
  }
  return range;
}

Term compare_written(Exec *before, const Write *a, Exec *after, const Write *b, Term byte) {
  Term length = byte ? access_bytes(after, 1) : b->length;
  return ranges_differ(range_of_write(before, a, byte), range_of_write(after, b, byte), length);
}

Term compare_changes(Exec *x, const Write *write, Term byte) {
  WrittenRange after = range_of_write(x, write, byte);
  WrittenRange before = {x, write->contents->previous, after.start, NULL, true};
  return ranges_differ(before, after, access_bytes(x, 1));
}
