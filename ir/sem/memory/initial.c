/* What memory holds that the function did not write: the outside's bytes, and the initialisers of constants. */
#include "ir/sem/instruction.h"
#include "ir/sem/memory/blocks.h"
#include "ir/sem/memory/contents.h"
#include "ir/sem/memory/pointer.h"
#include "ir/sem/outside.h"
#include "ir/sem/undef.h"
#include "support/hash.h"
#include "support/util.h"

static Term offset_plus(Exec *x, Term offset, int64_t bytes) {
  return smt_add(x->smt, offset, smt_const_signed(x->smt, x->world->offset_bits, bytes));
}

/* LangRef, 'llvm.memcpy': bytes are copied, not a value. So the target need not keep the outside's bytes together where
 * the source has only copied them, or has left them alone. */
static bool draws_by_byte(const Exec *x, const Query *query) { return query->observing && x->side == SIDE_SOURCE; }

/* What a loop's summary forgets includes the function's own poison, whatever the outside may give. */
static Term poison_of_byte(Exec *x, const Query *query, const Mem *mem, const Term key[3]) {
  Smt *s = x->smt;
  uint32_t width = x->world->survey.bitwise_poison ? 8 : 1;
  Term mask = mem->forgotten ? exec_shared(x, "memory.poison", width, HINT_RARE, key[0], key[1], key[2])
                             : outside_byte_poison(x, width, key, draws_by_byte(x, query));
  return smt_is_nonzero(s, query->bits && width > 1 ? smt_and(s, mask, smt_const(s, 8, query->bits)) : mask);
}

/* LangRef, 'load': a value that does not fill its bytes is undefined unless a store of that type wrote them. */
static Term odd_width_of_byte(Exec *x, const Query *query, const Mem *mem, const Term key[3]) {
  const char *name = arena_printf(x->arena, "memory as %u bits", query->odd_bits);
  Term other = mem->forgotten                    ? exec_shared(x, name, 1, HINT_RARE, key[0], key[1], key[2])
               : x->world->options.uninit_poison ? outside_poison(x, name, 1, key)
                                                 : outside_is_undef(x, name, key);
  return smt_ite(x->smt, other, smt_zero(x->smt, HOLDS_BITS), holds_odd_width(x->smt, query->odd_bits));
}

/* A copy keeps a pointer, and a load of an integer may not. That can show only where the target has lost a copy,
 * which --exact-copies accepts. */
static bool tells_pointers(const Exec *x, const Query *query) {
  if (x->world->modes.copies != COPIES_PLAIN) return false;
  return !query->observing && x->world->survey.copies[SIDE_SOURCE] > x->world->survey.copies[SIDE_TARGET];
}

static Cell noted(Exec *x, const Query *query, Term event, Term block, Cell cell) {
  OutsideRead read = {x->now->state.path->reached,
                      event,
                      block,
                      query->at.offset,
                      query->size,
                      query->pointer,
                      {cell.bits, cell.poison, cell.provenance},
                      x->now->inst,
                      query->skew};
  if (!query->observing) VEC_PUSH(x->arena, &x->run->outside_reads, read);
  read.when = smt_bool(x->smt, true);
  if (query->observing && x->world->survey.compares_addresses) VEC_PUSH(x->arena, &x->run->compared_reads, read);
  return cell;
}

static Term public_block(const Exec *x, const Query *query) {
  return query->at.local == NO_LOCAL ? query->at.block : x->run->locals.items[query->at.local].name;
}

static Term append_byte(Exec *x, Term bytes, Term byte) {
  if (!bytes) return byte;
  return x->pair->big_endian ? smt_concat(x->smt, bytes, byte) : smt_concat(x->smt, byte, bytes);
}

/* What the bytes hold other than bits. */
static Cell describe_bytes(Exec *x, const Query *query, const Mem *mem, Term block) {
  Smt *s = x->smt;
  Cell cell = {.poison = smt_bool(s, false), .holds = smt_const(s, HOLDS_BITS, HOLDS_UNKNOWN)};
  cell.uniform = query->size == 1 && (!x->world->survey.bitwise_poison || __builtin_popcount(query->bits) == 1);
  Term width = holds_odd_width(s, query->odd_bits);
  for (uint32_t i = 0; i < query->size; i++) {
    Term key[3] = {mem->event, block, offset_plus(x, query->at.offset, i)};
    cell.poison = smt_or(s, cell.poison, poison_of_byte(x, query, mem, key));
    if (query->odd_bits) width = smt_and(s, width, odd_width_of_byte(x, query, mem, key));
    if (query->pointer || !tells_pointers(x, query)) continue;
    Term is_pointer = exec_shared(x, "memory.is_pointer", 1, HINT_RARE, key[0], key[1], key[2]);
    cell.holds =
        smt_or(s, cell.holds, smt_ite(s, is_pointer, smt_const(s, HOLDS_BITS, HOLDS_POINTER), smt_zero(s, HOLDS_BITS)));
  }
  cell.holds = smt_or(s, cell.holds, width);
  return cell;
}

/* A proof matches the two sides' undef variables one to one. So with UNDEF_WHOLE there is one for the whole read, or
 * one for each byte where the sides read the bytes in other groups. */
static Term integer_from_outside(Exec *x, const Query *query, const Mem *mem, Term block) {
  bool may_be_undef = !mem->forgotten && world_outside_may_be_undef(x->world);
  bool by_byte =
      may_be_undef && (x->world->modes.undef_kind == UNDEF_SETS || exact_copy_survey(x->world)->regroups_bytes);
  Term bits = NO_TERM, undef = NO_TERM;
  for (uint32_t i = 0; i < query->size; i++) {
    Term key[3] = {mem->event, block, offset_plus(x, query->at.offset, i)};
    Lane byte = {.bits = exec_shared(x, "memory", 8, HINT_INT, key[0], key[1], key[2])};
    if (by_byte)
      byte.bits = outside_byte_or_undef(x, key, byte.bits, draws_by_byte(x, query));
    else if (may_be_undef)
      undef = append_byte(x, undef, smt_sext(x->smt, outside_is_undef(x, "memory", key), 8));
    bits = append_byte(x, bits, byte.bits);
  }
  if (!undef) return bits;
  return outside_undef_in_mask(x, "memory", (Term[]){mem->event, block, query->at.offset}, bits, undef);
}

/* Any set of bytes is the range of some function. A draw of 0 gives `first`. Bytes that may depend on each other share
 * the draw, which then picks one of all the states that memory can be in. Only then, and only to a source that loads
 * several lanes at once, does it matter which elements are poison. */
static Cell loosen(Exec *x, const Query *query, const Mem *mem, Cell first) {
  Smt *s = x->smt;
  bool shares_draw = mem->span > 1 || (mem->draw && !draws_by_byte(x, query));
  Term block = public_block(x, query), draws = shares_draw ? mem->draw : NO_TERM;
  if (!draws)
    draws = undef_variable(x, (VarInfo){.name = "bytes", .width = 8 * query->size, .origin = hash_text("bytes")});
  Cell cell = first;
  cell.bits = NO_TERM;
  cell.span = mem->span;
  if (mem->span > 1) cell.holds = smt_or(s, cell.holds, smt_const(s, HOLDS_BITS, HOLDS_TIED));
  for (uint32_t i = 0; i < query->size; i++) {
    Term offset = offset_plus(x, query->at.offset, i), draw = shares_draw ? draws : smt_extract(s, draws, 8 * i, 8);
    Term loose = exec_shared(x, "memory.loose", 1, HINT_RARE, mem->event, block, offset);
    Term element = exec_shared(x, "memory.element", 8, HINT_INT, mem->event, block, smt_concat(s, offset, draw));
    Term byte = cell_slice(x, first, smt_const(s, 32, i), 1).bits;
    Term is_other = smt_and(s, loose, smt_is_nonzero(s, draw));
    cell.bits = append_byte(x, cell.bits, smt_ite(s, is_other, element, byte));
    if (!mem->draw || !x->world->survey.source_loads_lanes) continue;
    Term poison = exec_shared(x, "memory.element.poison", 1, HINT_RARE, mem->event, block, smt_concat(s, offset, draw));
    cell.poison = smt_or(s, cell.poison, smt_and(s, is_other, poison));
  }
  if (!query->pointer) return cell;
  Term start = offset_plus(x, query->at.offset, -(int64_t)query->skew);
  Term key[3] = {mem->event, block, smt_concat(s, start, draws)};
  Term loose = exec_shared(x, "memory.loose_block", 1, HINT_RARE, mem->event, block, start);
  Lane other = pointer_from_outside(x, query->pointer, "memory.element", key, mem->known);
  cell.provenance = smt_ite(s, smt_and(s, loose, smt_is_nonzero(s, draws)), other.provenance, first.provenance);
  return cell;
}

/* The bytes as integers and as pointers are separate inputs. That allows more than can happen, so it is safe for a
 * proof; a counterexample that reads one place both ways is not trusted. */
Cell cell_from_outside(Exec *x, const Query *query, const Mem *mem) {
  Term block = public_block(x, query);
  Cell cell = describe_bytes(x, query, mem, block);
  if (query->pointer) {
    Term key[3] = {mem->event, block, offset_plus(x, query->at.offset, -(int64_t)query->skew)};
    Lane pointer = mem->forgotten ? pointer_from_outside(x, query->pointer, "memory", key, mem->known)
                                  : outside_pointer_or_undef(x, "memory", key, query->pointer, mem->known);
    cell.bits = pointer.bits;
    cell.provenance = pointer.provenance;
    cell = cell_slice(x, cell, smt_const(x->smt, 32, query->skew), query->size);
  } else {
    cell.bits = integer_from_outside(x, query, mem, block);
  }
  cell = noted(x, query, mem->event, block, cell);
  return mem->forgotten && mem->span ? loosen(x, query, mem, cell) : cell;
}

/* The first patch that ends after `offset`, or NULL. */
static const Patch *patch_from(const Initializer *init, uint64_t offset) {
  uint32_t low = 0, high = init->patch_count;
  while (low < high) {
    uint32_t middle = low + (high - low) / 2;
    if (init->patches[middle].offset + init->patches[middle].size <= offset)
      low = middle + 1;
    else
      high = middle;
  }
  return low < init->patch_count ? &init->patches[low] : NULL;
}

static Cell cell_of_patch(Exec *x, const Query *query, const Patch *patch, uint64_t start, uint32_t size) {
  Smt *s = x->smt;
  const Operand *value = patch->value;
  if (!value || value->kind == OPERAND_UNDEF || value->kind == OPERAND_POISON)
    return cell_of_nothing(x, query, size, value && value->kind == OPERAND_POISON);
  Value whole = sem_operand(x, value);
  if (whole.type->lane_count != 1) {
    if (whole.type->kind != TYPE_VECTOR) run_exhaust(x, "an aggregate expression in an initialiser");
    Type packed = {.kind = TYPE_INT, .bits = whole.type->lane_count * type_scalar(whole.type)->bits, .lane_count = 1};
    packed.lanes = &(LaneType){.type = &packed};
    whole.lanes = sem_bitcast(x, &packed, whole).lanes;
  }
  Lane lane = whole.lanes[0];
  uint32_t odd_bits = odd_width(smt_width(s, lane.bits));
  if (!lane.provenance) lane.bits = smt_resize(s, lane.bits, 8 * (uint32_t)patch->size, false);
  Cell cell = cell_of_lane(x, query, lane, lane.provenance ? type_scalar(value->type) : NULL);
  cell.holds = smt_or(s, cell.holds, holds_odd_width(s, odd_bits));
  return cell_slice(x, cell, smt_const(s, 64, start - patch->offset), size);
}

static Cell cell_of_bytes(Exec *x, const Query *query, const Initializer *init, uint64_t start, uint32_t size) {
  uint64_t word = 0;
  for (uint32_t i = 0; init->bytes && i < size; i++)
    word |= (uint64_t)init->bytes[start + i] << 8 * (x->pair->big_endian ? size - 1 - i : i);
  Cell cell = cell_of_lane(x, query,
                           (Lane){.bits = smt_const(x->smt, 8 * size, word), .poison = smt_bool(x->smt, false)}, NULL);
  /* Plain bytes keep no record of odd widths, so any may be read from them. */
  cell.holds = smt_const(x->smt, HOLDS_BITS, HOLDS_INTEGER | HOLDS_UNKNOWN | query->odd_bits << HOLDS_ODD_SHIFT);
  return cell;
}

static Cell cell_at(Exec *x, const Query *query, const Initializer *init, uint64_t start) {
  Cell cell = {0};
  for (uint64_t at = start, end = start + query->size, size; at < end; at += size) {
    const Patch *patch = patch_from(init, at);
    bool patched = patch && patch->offset <= at;
    size = min_u64(end, patched ? patch->offset + patch->size : min_u64(at + 8, patch ? patch->offset : end)) - at;
    Cell part = patched ? cell_of_patch(x, query, patch, at, (uint32_t)size)
                        : cell_of_bytes(x, query, init, at, (uint32_t)size);
    cell = cell.bits ? cell_join(x, cell, part) : part;
  }
  return cell;
}

/* A tree of selections on the offset's bits, over the positions that bounds and alignment leave. Outside the
 * constant an access is UB, so what it gives there does not matter. */
static Cell look_up(Exec *x, const Query *query, const GlobalSide *global) {
  enum { MOST_ENTRIES = 1 << 16 };
  Smt *s = x->smt;
  const Initializer *init = global->initializer;
  uint64_t low, high, step = min_u64(query->at.align, global->align);
  smt_bounds(s, query->at.offset, &low, &high);
  if (query->size > global->size || low > global->size - query->size)
    return cell_of_nothing(x, query, query->size, true);
  if (low == high || (!init->bytes && !init->patch_count)) return cell_at(x, query, init, low);
  while (step < global->size &&
         smt_is_true(s, smt_is_zero(s, smt_trunc(s, query->at.offset, (uint32_t)__builtin_ctzll(step) + 1))))
    step *= 2;
  uint64_t count = min_u64(high, global->size - query->size) / step + 1;
  if (count > MOST_ENTRIES) {
    run_exhaust(x, "a constant table is too large");
    count = 1;
  }
  Cell *level = ARENA_ARRAY(x->arena, Cell, count);
  for (uint64_t i = 0; i < count; i++)
    level[i] = cell_at(x, query, init, i * step);
  for (uint32_t bit = (uint32_t)__builtin_ctzll(step); count > 1; bit++, count = (count + 1) / 2)
    for (uint64_t i = 0; i < count; i += 2)
      level[i / 2] =
          i + 1 < count ? cell_select(s, smt_bit(s, query->at.offset, bit), level[i + 1], level[i]) : level[i];
  return level[0];
}

Cell cell_of_constants(Exec *x, const Query *query, Cell otherwise) {
  Smt *s = x->smt;
  if (smt_is_const(s, query->at.block)) {
    const Global *global = block_global(x->world, query->at.block);
    return global && block_global_side(x, global)->initializer ? look_up(x, query, block_global_side(x, global))
                                                               : otherwise;
  }
  for (uint32_t i = 0; i < x->pair->global_count; i++) {
    const GlobalSide *global = block_global_side(x, x->pair->globals[i]);
    uint32_t id = block_of_global(x->world, x->pair->globals[i]);
    if (!global->initializer || id >= FIRST_SEALED) continue;
    Term here = smt_eq(s, query->at.block, smt_const(s, BLOCK_BITS, id));
    if (!smt_is_false(s, here)) otherwise = cell_select(s, here, look_up(x, query, global), otherwise);
  }
  return otherwise;
}
