/* Cutting and joining the bytes that a read finds. */
#include "ir/sem/memory/contents.h"
#include "ir/sem/memory/pointer.h"
#include "ir/sem/run.h"
#include "support/util.h"

Cell cell_select(Smt *s, Term condition, Cell a, Cell b) {
  if (smt_is_const(s, condition)) return smt_is_true(s, condition) ? a : b;
  return (Cell){smt_ite(s, condition, a.bits, b.bits),
                a.provenance ? smt_ite(s, condition, a.provenance, b.provenance) : NO_TERM,
                smt_ite(s, condition, a.poison, b.poison),
                smt_ite(s, condition, a.holds, b.holds),
                a.uniform && b.uniform,
                max_u32(a.span, b.span)};
}

/* Bytes of different provenances make no pointer. They count as an integer too, which is how a load learns of it.
 * The cell keeps the provenance of its first piece of a pointer, for comparisons. */
Cell cell_join(Exec *x, Cell first, Cell second) {
  Smt *s = x->smt;
  Term bits = x->pair->big_endian ? smt_concat(s, first.bits, second.bits) : smt_concat(s, second.bits, first.bits);
  Term holds = smt_or(s, first.holds, second.holds);
  if (x->world->survey.odd_widths.count) {
    Term alike = smt_eq(s, cell_odd_width(s, first), cell_odd_width(s, second));
    holds = smt_ite(s, alike, holds, smt_and(s, holds, smt_const(s, HOLDS_BITS, low_mask(HOLDS_ODD_SHIFT))));
  }
  if (first.provenance) {
    Term mixed = smt_ne(s, first.provenance, second.provenance);
    holds = smt_or(s, holds, smt_ite(s, mixed, smt_const(s, HOLDS_BITS, HOLDS_INTEGER), smt_zero(s, HOLDS_BITS)));
    Term later = smt_and(s, cell_holds(s, second, HOLDS_POINTER), smt_not(s, cell_holds(s, first, HOLDS_POINTER)));
    first.provenance = smt_ite(s, later, second.provenance, first.provenance);
  }
  bool uniform = first.uniform && second.uniform && first.poison == second.poison && first.holds == second.holds;
  return (Cell){bits,  first.provenance, smt_or(s, first.poison, second.poison),
                holds, uniform,          max_u32(first.span, second.span)};
}

Cell cell_slice(Exec *x, Cell cell, Term start, uint32_t size) {
  Smt *s = x->smt;
  uint32_t width = smt_width(s, cell.bits), bytes = width / 8;
  if (size == bytes) return cell;
  uint64_t known;
  if (smt_get_u64(s, start, &known) && known <= bytes - size) {
    cell.bits = smt_extract(s, cell.bits, 8 * (x->pair->big_endian ? bytes - size - (uint32_t)known : (uint32_t)known),
                            8 * size);
    return cell;
  }
  /* Where the slice counts it starts inside the cell, so a few low bits say where. */
  uint32_t telling = 32 - (uint32_t)__builtin_clz(bytes - 1);
  Term count = smt_zext(s, smt_concat(s, smt_trunc(s, start, telling), smt_zero(s, 3)), width);
  if (x->pair->big_endian) count = smt_sub(s, smt_const(s, width, 8 * (uint64_t)(bytes - size)), count);
  cell.bits = smt_trunc(s, smt_lshr(s, cell.bits, count), 8 * size);
  return cell;
}

/* An integer, read as a pointer, is an address without provenance; a pointer, read as an integer, is its address. */
Cell cell_of_lane(Exec *x, const Query *query, Lane lane, const Type *pointer) {
  Smt *s = x->smt;
  Cell cell = {lane.bits, NO_TERM, lane.poison, smt_const(s, HOLDS_BITS, pointer ? HOLDS_POINTER : HOLDS_INTEGER),
               true,      0};
  if (query->pointer) {
    cell.provenance = pointer ? lane.provenance : smt_zero(s, PROVENANCE_BITS);
  } else if (pointer && query->observing) {
    cell.bits = smt_zero(s, pointer->bits);
  } else if (pointer) {
    cell.bits = pointer_bits(x, pointer, lane);
    pointer_expose(x, pointer, lane);
  }
  return cell;
}

Cell cell_of_nothing(Exec *x, const Query *query, uint32_t size, bool poison) {
  Smt *s = x->smt;
  bool ignored = poison || (query->observing && x->side == SIDE_SOURCE);
  return (Cell){ignored ? smt_zero(s, 8 * size) : exec_undef(x, 8 * size),
                query->pointer ? smt_zero(s, PROVENANCE_BITS) : NO_TERM,
                smt_bool(s, poison),
                smt_const(s, HOLDS_BITS, HOLDS_NOTHING),
                true,
                0};
}
