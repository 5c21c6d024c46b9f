/* A read walks a history back to the write that covers it. Writes whose distance is a constant are settled at once; the
 * others become selections. A read that a write covers only in part is split. */
#include "ir/sem/memory/access.h"
#include "ir/sem/memory/blocks.h"
#include "ir/sem/memory/contents.h"
#include "ir/sem/memory/races.h"
#include "ir/sem/memory/reach.h"
#include "ir/sem/memory/store_index.h"
#include "ir/sem/memory/tbaa.h"
#include "ir/sem/undef.h"
#include "support/hash.h"
#include "support/util.h"

/* Only joins, copies and splits nest; a run of stores is a loop. */
enum { DEEPEST_READ = 4000 };

typedef struct {
  Term when;
  Cell cell;
  Term dropped; /* the write may not have been made, so older poison stays; NO_TERM for never */
} Layer;

typedef struct {
  const Mem *mem;
  Query query;
  Cell cell;
} ReadMemo;

typedef struct {
  Term inside;    /* the write covers the query; otherwise it misses it entirely */
  Term start;     /* of the query, within the write */
  uint32_t split; /* if not 0, neither holds: ask for this many bytes and for the rest apart */
} Overlap;

static Cell read_from(Exec *x, const Mem *mem, Query query);

static uint64_t align_after(uint64_t align, uint64_t distance) {
  return distance ? min_u64(align, distance & -distance) : align;
}

static Cell read_in_two(Exec *x, const Mem *mem, Query query, uint32_t split) {
  Query rest = query;
  rest.at.offset = smt_add(x->smt, query.at.offset, smt_const(x->smt, x->world->offset_bits, split));
  rest.at.align = align_after(query.at.align, split);
  rest.size -= split;
  rest.skew += split;
  query.size = split;
  Cell first = read_from(x, mem, query);
  return cell_join(x, first, read_from(x, mem, rest));
}

static Overlap overlap_at_distance(Exec *x, const Query *query, int64_t distance, uint64_t length) {
  Smt *s = x->smt;
  if (distance <= -(int64_t)query->size || (distance >= 0 && (uint64_t)distance >= length))
    return (Overlap){.inside = smt_bool(s, false)};
  if (distance < 0) return (Overlap){.split = (uint32_t)-distance};
  if (length - (uint64_t)distance < query->size) return (Overlap){.split = (uint32_t)(length - (uint64_t)distance)};
  return (Overlap){smt_bool(s, true), smt_const(s, x->world->offset_bits, (uint64_t)distance), 0};
}

static bool is_multiple(Smt *s, Term t, uint32_t power_of_two) {
  return power_of_two == 1 || smt_is_true(s, smt_is_zero(s, smt_trunc(s, t, (uint32_t)__builtin_ctz(power_of_two))));
}

static Overlap overlap_anywhere(Exec *x, const Query *query, const Mem *write) {
  Smt *s = x->smt;
  uint32_t size = query->size, width = x->world->offset_bits;
  Term start = smt_sub(s, query->at.offset, write->at.offset);
  Term whole = smt_const(s, width, size);
  /* If start and length are multiples of its size, the query cannot straddle an end of the write. Alignment says
   * so wherever both accesses are defined. */
  bool in_step = !(size & (size - 1)) && is_multiple(s, write->length, size) &&
                 (min_u64(query->at.align, write->at.align) >= size || is_multiple(s, start, size));
  if (in_step && write->length == whole)
    return (Overlap){smt_eq(s, query->at.offset, write->at.offset), smt_zero(s, width), 0};
  if (in_step) return (Overlap){smt_ult(s, start, write->length), start, 0};
  Term apart = smt_and(s, smt_ule(s, write->length, start), smt_ule(s, whole, smt_neg(s, start)));
  if (smt_is_true(s, apart)) return (Overlap){.inside = smt_bool(s, false)};
  return (Overlap){.split = (uint32_t)1 << (31 - __builtin_clz(size - 1))};
}

static Term stored_poison(Exec *x, const Mem *store, const Query *query, Term start) {
  Smt *s = x->smt;
  Term mask = cell_slice(x, (Cell){.bits = store->poison_mask}, start, query->size).bits;
  return smt_is_nonzero(s, query->bits ? smt_and(s, mask, smt_const(s, 8, query->bits)) : mask);
}

/* Where its store may be dropped, plain undef counts as if nothing had been written. */
static bool writes_nothing(Exec *x, const Mem *write) {
  Term bits = write->value.bits;
  return exact_copy_drops_undef(x) && smt_op(x->smt, bits) == OP_VAR && smt_kinds(x->smt, bits) & VAR_SOURCE_UNDEF;
}

static Cell read_store(Exec *x, const Mem *store, const Query *query, Term start) {
  Smt *s = x->smt;
  Cell cell = cell_slice(x, cell_of_lane(x, query, store->value, store->type), start, query->size);
  cell.span = store->span;
  if (store->odd_bits) cell.holds = smt_const(s, HOLDS_BITS, HOLDS_INTEGER | store->odd_bits << HOLDS_ODD_SHIFT);
  if (store->odd_bits && query->odd_bits) {
    Term in_place = smt_eq(s, start, smt_const(s, smt_width(s, start), query->skew));
    cell.holds = smt_ite(s, in_place, cell.holds, smt_const(s, HOLDS_BITS, HOLDS_INTEGER));
  }
  if (writes_nothing(x, store)) cell.holds = smt_const(s, HOLDS_BITS, HOLDS_NOTHING);
  if (store->poison_mask) {
    cell.poison = stored_poison(x, store, query, start);
    cell.uniform = __builtin_popcount(query->bits) == 1;
  }
  /* Bytes of a pointer that are out of their order make no pointer. */
  if (store->type && query->pointer && !writes_nothing(x, store)) {
    Term shifted = smt_ne(s, start, smt_const(s, smt_width(s, start), query->skew));
    if (store->type != query->pointer) shifted = smt_bool(s, true);
    cell.holds = smt_ite(s, shifted, smt_const(s, HOLDS_BITS, HOLDS_POINTER | HOLDS_INTEGER), cell.holds);
  }
  return cell;
}

static Cell read_fill(Exec *x, const Mem *fill, const Query *query) {
  if (!fill->value.bits) return cell_of_nothing(x, query, query->size, x->world->options.uninit_poison);
  Cell cell = {0};
  for (uint32_t i = 0; i < query->size; i++) {
    Lane byte = fill->value;
    undef_rename(x, (Term *[]){&byte.bits, &byte.poison}, 2);
    Cell next = cell_of_lane(x, query, byte, NULL);
    cell = i ? cell_join(x, cell, next) : next;
  }
  if (writes_nothing(x, fill)) cell.holds = smt_const(x->smt, HOLDS_BITS, HOLDS_NOTHING);
  return cell;
}

static bool is_all_written(Exec *x, const Mem *mem, uint32_t local) {
  uint64_t size;
  return !mem->written.begin && mem->written.end > 0 && smt_get_u64(x->smt, x->run->locals.items[local].size, &size) &&
         size <= (uint64_t)mem->written.end;
}

static Cell read_anywhere(Exec *x, const Mem *mem, Query query) {
  const Global *global = query.at.local == NO_LOCAL ? block_global(x->world, query.at.block) : NULL;
  const GlobalSide *side = global ? block_global_side(x, global) : NULL;
  if (side && side->initializer) return cell_of_constants(x, &query, (Cell){0});
  if (side && side->constant) return cell_from_outside(x, &query, &(Mem){.event = smt_zero(x->smt, EVENT_BITS)});
  query.is_written = !query.observing && query.at.local != NO_LOCAL && is_all_written(x, mem, query.at.local);
  Cell cell = read_from(x, mem, query);
  return query.at.local == NO_LOCAL ? cell_of_constants(x, &query, cell) : cell;
}

static Cell read_copy(Exec *x, const Mem *copy, Query query, Term start) {
  uint64_t distance, align = min_u64(copy->from.align, min_u64(query.at.align, copy->at.align));
  if (smt_get_u64(x->smt, start, &distance)) align = align_after(copy->from.align, distance);
  query.tbaa = NULL;
  query.at = copy->from;
  query.at.offset = smt_add(x->smt, copy->from.offset, start);
  query.at.align = align;
  Cell cell = read_anywhere(x, copy->other, query);
  undef_rename_with(x, copy->renaming, (Term *[]){&cell.bits, &cell.poison, &cell.provenance, &cell.holds}, 4);
  return cell;
}

static bool same_query(const Query *a, const Query *b) {
  return a->at.block == b->at.block && a->at.offset == b->at.offset && a->at.tag == b->at.tag &&
         a->at.align == b->at.align && a->tbaa == b->tbaa && a->size == b->size && a->bits == b->bits &&
         a->odd_bits == b->odd_bits && a->pointer == b->pointer && a->skew == b->skew && a->observing == b->observing &&
         a->is_written == b->is_written;
}

/* Without the memo, each join would double the walk. */
static Cell read_merge(Exec *x, const Mem *merge, Query query) {
  uint64_t key = hash_add(
      hash_add((uintptr_t)merge + (uintptr_t)query.tbaa, (uint64_t)query.at.block << 32 | query.at.offset),
      (uint64_t)query.at.tag << 32 ^ (uint64_t)query.size << 20 ^ query.at.align << 12 ^ (uint64_t)query.skew << 24 ^
          (uint64_t)query.bits << 2 ^ (query.pointer ? 2u : 0u) ^ query.observing);
  const ReadMemo *memo = map_get_pointer(&x->run->caches.reads, key);
  if (memo && memo->mem == merge && same_query(&memo->query, &query)) return memo->cell;
  Cell first = read_from(x, merge->previous, query);
  ReadMemo found = {merge, query, cell_select(x->smt, merge->at.when, first, read_from(x, merge->other, query))};
  map_put_pointer(x->arena, &x->run->caches.reads, key, arena_copy(x->arena, &found, sizeof found));
  return found.cell;
}

/* LangRef, "Undefined Values": a store of undef may be deleted only if memory holds no poison. LLVM deletes it anyway.
 */
static Layer layer_of_write(Exec *x, const Mem *write, const Query *query, Term here, Cell cell) {
  Smt *s = x->smt;
  bool may_be_dropped = exact_copy_drops_undef(x) && !exact_copy_survey(x->world)->keeps_undef;
  if (!may_be_dropped || smt_is_false(s, cell_holds(s, cell, HOLDS_NOTHING)))
    return (Layer){.when = here, .cell = cell};
  if (!cell.uniform && query->size > 1)
    return (Layer){.when = smt_bool(s, true), .cell = read_in_two(x, write, *query, query->size / 2)};
  return (Layer){here, cell, cell_holds(s, cell, HOLDS_NOTHING)};
}

/* What one write or call puts over the older history. A `when` of NO_TERM says that it misses the query. */
static Layer layer_of(Exec *x, const Mem *mem, const Query *query, Term rest, uint64_t shift) {
  Smt *s = x->smt;
  if (mem->kind == MEM_HAVOC) {
    Term hit = smt_and(s, mem->at.when, footprint_holds(x, mem->reach, &query->at));
    return smt_is_false(s, hit) ? (Layer){0} : (Layer){.when = hit, .cell = cell_from_outside(x, query, mem)};
  }
  if (query->at.local == NO_LOCAL && tbaa_conflict(query->tbaa, mem->tbaa)) return (Layer){0};
  uint64_t length;
  bool settled = mem->rest == rest && smt_get_u64(s, mem->length, &length);
  Overlap overlap =
      settled ? overlap_at_distance(x, query, sign_extended(shift - mem->shift, x->world->offset_bits), length)
              : (Overlap){0};
  if (overlap.inside && smt_is_false(s, overlap.inside)) return (Layer){0};
  Term here = smt_and(s, mem->at.when, smt_eq(s, mem->at.block, query->at.block));
  if (smt_is_false(s, here)) return (Layer){0};
  if (!settled) overlap = overlap_anywhere(x, query, mem);
  if (overlap.split) return (Layer){.when = smt_bool(s, true), .cell = read_in_two(x, mem, *query, overlap.split)};
  here = smt_and(s, here, overlap.inside);
  if (smt_is_false(s, here)) return (Layer){0};
  Cell cell = mem->kind == MEM_STORE  ? read_store(x, mem, query, overlap.start)
              : mem->kind == MEM_FILL ? read_fill(x, mem, query)
                                      : read_copy(x, mem, *query, overlap.start);
  return layer_of_write(x, mem, query, here, cell);
}

static bool is_kept(Exec *x, const Mem *forgotten, const Query *query) {
  uint64_t start, length;
  if (!forgotten->kept) return false;
  VEC_EACH (range, forgotten->kept)
    if (range->at.block == query->at.block && smt_get_u64(x->smt, range->length, &length) &&
        smt_get_u64(x->smt, smt_sub(x->smt, query->at.offset, range->at.offset), &start) && start < length &&
        query->size <= length - start)
      return true;
  return false;
}

static Cell read_end(Exec *x, const Mem *mem, const Query *query) {
  if (mem->kind == MEM_MERGE) return read_merge(x, mem, *query);
  if (mem->kind == MEM_OUTSIDE)
    return is_kept(x, mem, query) ? read_from(x, mem->previous, *query) : cell_from_outside(x, query, mem);
  if (!query->is_written) return read_fill(x, mem, query);
  /* Only a read out of bounds gets here. Undef would be renamed at each use of what it loads. */
  return cell_of_lane(x, query, (Lane){.bits = smt_zero(x->smt, 8 * query->size), .poison = smt_bool(x->smt, false)},
                      NULL);
}

static Cell read_from(Exec *x, const Mem *mem, Query query) {
  Smt *s = x->smt;
  Run *run = x->run;
  if (run->now.read_depth == DEEPEST_READ) run_exhaust(x, "a load looks back through too many branches");
  run_check_limits(x);
  if (run_failed(run)) return cell_of_nothing(x, &query, query.size, true);
  run->now.read_depth++;
  uint64_t shift;
  Term rest = smt_split_constant(s, query.at.offset, &shift);
  VEC(Layer) layers = {0};
  Cell cell = {0};
  for (; !cell.bits; mem = mem->previous) {
    if (mem->kind == MEM_MERGE || mem->kind == MEM_OUTSIDE || mem->kind == MEM_FRESH) {
      cell = read_end(x, mem, &query);
      break;
    }
    mem = store_index_skip(x, mem, &query, rest, shift);
    Layer layer = layer_of(x, mem, &query, rest, shift);
    if (layer.when && smt_is_true(s, layer.when) && !layer.dropped)
      cell = layer.cell;
    else if (layer.when)
      VEC_PUSH(x->arena, &layers, layer);
  }
  while (layers.count) {
    Layer layer = VEC_POP(&layers);
    if (layer.dropped && !smt_is_false(s, cell.poison)) {
      layer.cell.poison = smt_or(s, layer.cell.poison, smt_and(s, layer.dropped, cell.poison));
      layer.cell.uniform &= cell.uniform;
    }
    cell = cell_select(s, layer.when, layer.cell, cell);
  }
  run->now.read_depth--;
  return cell;
}

Cell contents_read(Exec *x, const State *state, Query query) {
  const Mem *history = contents_of(x, state, &query.at);
  if (!query.observing) history = races_history(x, &query.at, access_bytes(x, query.size), history);
  return read_anywhere(x, history, query);
}
