/* Which lanes of the operands meet in a lane of the result. That lane is poison if one of them is. */
#pragma once

#include "ir/sem/intrinsics/intrinsics.h"
#include "ir/sem/intrinsics/lane/ops.h"

/* ---- Functions for table rows, whose variant is an operation of lane/ops.h ---- */

/* Lane i of each operand; a scalar operand stands for every lane. */
Value shape_lanewise(Exec *x, const Inst *call, const Value *args, uint32_t op);

/* Neighbours in the row that the operands form, one after the other. With a NUMBER, the operands take turns in
 * segments of that many bits. */
Value shape_pairwise(Exec *x, const Inst *call, const Value *args, uint32_t op);

/* All lanes of the one operand, from the first to the last. */
Value shape_across(Exec *x, const Inst *call, const Value *args, uint32_t op);

/* Sums of the products of neighbouring lanes of the last two operands, added to the first if there are three.
 * SIGNED, MIXED; SATURATING and TO_UNSIGNED apply to the exact sum. */
Value shape_dot_product(Exec *x, const Inst *call, const Value *args, uint32_t op);

/* The first operand as it is. */
Value shape_identity(Exec *x, const Inst *call, const Value *args, uint32_t variant);

/* ---- Parts for other shapes ---- */

static inline uint32_t lane_count(Value value) { return value.type->lane_count; }
static inline uint32_t lane_width(Value value) { return value.type->lanes[0].type->bits; }
static inline Lane lane_of(Smt *s, Term bits) { return (Lane){.bits = bits, .poison = smt_bool(s, false)}; }

/* The operation on lane i of the first `count` operands. */
Lane lanes_apply_at(Smt *s, uint32_t op, uint32_t width, const Value *args, uint32_t count, uint32_t i);

/* The operation over `count` lanes, at least one, in `width` bits. */
Lane lanes_fold(Smt *s, uint32_t op, uint32_t width, const Lane *lanes, uint32_t count);

/* One lane of all their bits, the first lowest. */
Lane lanes_join(Smt *s, const Lane *lanes, uint32_t count);

/* Deals the bits of `whole` out to the lanes of a new value, the lowest first. */
Value lanes_split(Exec *x, const Type *type, Lane whole);

/* The lanes of `count` operands of one type, in a row. */
Lane *lanes_in_a_row(Exec *x, const Value *args, uint32_t count);

/* table[index], or `beyond` from `count` on. Only the chosen entry and the index pass on poison. */
Lane lanes_look_up(Exec *x, const Lane *table, uint32_t count, Lane index, Lane beyond);

/* The same for the index modulo `count`, if that is a power of two, and for any index below it. */
Lane lanes_look_up_wrapping(Exec *x, const Lane *table, uint32_t count, Lane index);

/* One of perhaps several copies of a lane. The processor's are equal, even of undef. But LLVM replaces such
 * instructions by shufflevector, whose copies are separate uses, so the source's are that too. */
Lane lanes_copy(Exec *x, Lane lane);

/* As the select instruction. */
Lane lanes_choose(Smt *s, Lane condition, Lane a, Lane b);

/* Whether any lane is poison. */
Term lanes_any_poison(Smt *s, Value value);

/* Whether every lane is the same constant from `low` to `high`, read as signed. */
bool lanes_immediate(Smt *s, Value value, int64_t low, int64_t high, int64_t *immediate);

/* The bits of an operand that the verifier has found to be a constant. */
uint64_t lanes_constant(Smt *s, Value value);

/* An unknown function of the operand. No counterexample rests on it where it is `used`. */
Lane lanes_unknown(Exec *x, const char *name, uint32_t width, Lane operand, Term used);

/* intrinsic_decline() for a call for which no instruction exists. */
Value unsupported_immediate(Exec *x, const Inst *call);
Value unsupported_type(Exec *x, const Inst *call);
