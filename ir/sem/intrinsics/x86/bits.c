/* x86's carries, checksums and bit fields, after Intel's and AMD's manuals. */
#include "ir/sem/intrinsics/lane/shapes.h"

/* ADC and SBB. Operands: the carry, which counts if it is not 0, and two numbers. Results: the carry, the number. */
static Value with_carry(Exec *x, const Inst *call, const Value *args, uint32_t op) {
  Smt *s = x->smt;
  Value result = exec_new_value(x, call->type);
  uint32_t width = lane_width(args[1]);
  Term (*overflows)(Smt *, Term, Term, bool) = op == LANE_ADD ? smt_add_overflows : smt_sub_overflows;
  Lane carry = {.bits = smt_zext(s, smt_is_nonzero(s, args[0].lanes[0].bits), width),
                .poison = args[0].lanes[0].poison};
  Lane partial = lanes_apply_at(s, op, width, args + 1, 2, 0);
  result.lanes[0] = result.lanes[1] = lane_apply2(s, op, width, partial, carry);
  Term first = overflows(s, args[1].lanes[0].bits, args[2].lanes[0].bits, false);
  result.lanes[0].bits = smt_zext(s, smt_or(s, first, overflows(s, partial.bits, carry.bits, false)), 8);
  return result;
}

/* The low `length` bits set, or all of them. */
static Term field_mask(Smt *s, uint32_t width, Term length) {
  return lane_op(s, LANE_SHIFT_LEFT | INVERTED, width, smt_ones(s, width), length, NO_TERM);
}

static Term field(Smt *s, Term a, Term start, Term length) {
  uint32_t width = smt_width(s, a);
  Term shifted = lane_op(s, LANE_SHIFT_RIGHT, width, a, start, NO_TERM);
  return smt_and(s, shifted, field_mask(s, width, length));
}

/* PDEP and PEXT move each bit by the number of mask bits below it. Shifting one place at a time needs no adder. */
static Term deposit(Smt *s, Term a, Term mask) {
  uint32_t width = smt_width(s, a);
  Term result = NO_TERM, one = smt_const(s, width, 1);
  for (uint32_t i = 0; i < width; i++) {
    Term selected = smt_bit(s, mask, i), bit = smt_and(s, selected, smt_bit(s, a, 0));
    result = i ? smt_concat(s, bit, result) : bit;
    a = smt_ite(s, selected, smt_lshr(s, a, one), a);
  }
  return result;
}

static Term gather_bits(Smt *s, Term a, Term mask) {
  uint32_t width = smt_width(s, a);
  Term result = smt_zero(s, width);
  for (uint32_t i = width; i--;) {
    Term kept = smt_trunc(s, result, width - 1), pushed = smt_concat(s, kept, smt_bit(s, a, i));
    result = smt_ite(s, smt_bit(s, mask, i), pushed, result);
  }
  return result;
}

typedef enum { BMI_BEXTR, BMI_BZHI, BMI_PDEP, BMI_PEXT } BitInstruction;

static Value manipulate(Exec *x, const Inst *call, const Value *args, uint32_t instruction) {
  Smt *s = x->smt;
  Term a = args[0].lanes[0].bits, b = args[1].lanes[0].bits, low = smt_trunc(s, b, 8);
  Lane result = {.poison = smt_or(s, args[0].lanes[0].poison, args[1].lanes[0].poison)};
  switch (instruction) {
  case BMI_BEXTR: result.bits = field(s, a, low, smt_extract(s, b, 8, 8)); break;
  case BMI_BZHI: result.bits = field(s, a, smt_zero(s, 8), low); break;
  case BMI_PDEP: result.bits = deposit(s, a, b); break;
  default: result.bits = gather_bits(s, a, b); break;
  }
  return lanes_split(x, call->type, result);
}

/* EXTRQ, and INSERTQ if the variant is 1. The field's length and start have six bits each, and a length of 0 is 64.
 * The result's high half is undefined, and so is its low half if the field ends past bit 63. */
static Value quadword_field(Exec *x, const Inst *call, const Value *args, uint32_t inserts) {
  Smt *s = x->smt;
  Value last = args[call->operand_count - 1];
  Lane control = last.lanes[inserts && last.type->kind == TYPE_VECTOR];
  if (last.type->kind != TYPE_VECTOR)
    control = lanes_join(s, (Lane[]){args[call->operand_count - 2].lanes[0], control}, 2);
  else if (!inserts)
    control = lanes_join(s, last.lanes, 2);
  Term start = smt_zext(s, smt_extract(s, control.bits, 8, 6), 8), length = smt_trunc(s, control.bits, 6);
  Term full = smt_const(s, 8, 64), given = smt_zext(s, length, 8);
  length = smt_ite(s, smt_is_zero(s, length), full, given);

  Lane low = args[0].lanes[0];
  if (inserts) {
    Lane mask = lane_of(s, lane_op(s, LANE_SHIFT_LEFT, 64, field_mask(s, 64, length), start, NO_TERM));
    Lane moved = lane_apply2(s, LANE_SHIFT_LEFT, 64, args[1].lanes[0], lane_of(s, start));
    low = lane_apply(s, LANE_BIT_SELECT, 64, (Lane[]){mask, moved, low}, 3);
  } else {
    low.bits = field(s, low.bits, start, length);
  }
  Value result = exec_new_value(x, call->type);
  Lane fits = {.bits = smt_ule(s, smt_add(s, start, length), full), .poison = control.poison};
  result.lanes[0] = lanes_choose(s, fits, low, lane_of(s, exec_undef(x, 64)));
  result.lanes[1].bits = exec_undef(x, 64);
  return result;
}

const Intrinsic x86_bit_intrinsics[] = {
    {"llvm.x86.addcarry.32", with_carry, LANE_ADD, false},
    {"llvm.x86.addcarry.64", with_carry, LANE_ADD, false},
    {"llvm.x86.subborrow.32", with_carry, LANE_SUB, false},
    {"llvm.x86.subborrow.64", with_carry, LANE_SUB, false},
    {"llvm.x86.bmi.bextr.32", manipulate, BMI_BEXTR, false},
    {"llvm.x86.bmi.bextr.64", manipulate, BMI_BEXTR, false},
    {"llvm.x86.tbm.bextri.u32", manipulate, BMI_BEXTR, false},
    {"llvm.x86.tbm.bextri.u64", manipulate, BMI_BEXTR, false},
    {"llvm.x86.bmi.bzhi.32", manipulate, BMI_BZHI, false},
    {"llvm.x86.bmi.bzhi.64", manipulate, BMI_BZHI, false},
    {"llvm.x86.bmi.pdep.32", manipulate, BMI_PDEP, false},
    {"llvm.x86.bmi.pdep.64", manipulate, BMI_PDEP, false},
    {"llvm.x86.bmi.pext.32", manipulate, BMI_PEXT, false},
    {"llvm.x86.bmi.pext.64", manipulate, BMI_PEXT, false},
    {"llvm.x86.sse42.crc32.32.8", shape_lanewise, LANE_CRC32C, false},
    {"llvm.x86.sse42.crc32.32.16", shape_lanewise, LANE_CRC32C, false},
    {"llvm.x86.sse42.crc32.32.32", shape_lanewise, LANE_CRC32C, false},
    {"llvm.x86.sse42.crc32.64.64", shape_lanewise, LANE_CRC32C, false},
    {"llvm.x86.sse4a.extrq", quadword_field, 0, false},
    {"llvm.x86.sse4a.extrqi", quadword_field, 0, false},
    {"llvm.x86.sse4a.insertq", quadword_field, 1, false},
    {"llvm.x86.sse4a.insertqi", quadword_field, 1, false},
    {0},
};
