/* Operands, and the instructions that give a value. */
#pragma once

#include "ir/sem/exec.h"

/* The operand's value for one use. */
Value sem_operand(Exec *x, const Operand *operand);
Value *sem_operands(Exec *x, const Operand *const *operands, uint32_t count);
Lane sem_label(Exec *x, const Block *block, const Type *type);

/* Any instruction but a phi or a terminator; an invoke counts as its call. */
Value sem_instruction(Exec *x, const Inst *inst);

/* The fast-math flags of a phi, a select or a call, if it has a floating-point result. */
Value sem_result_flags(Exec *x, const Inst *inst, Value result);

/* int.c */
Lane sem_arithmetic(Exec *x, Opcode opcode, Flags flags, Lane a, Lane b);
Term sem_compare_bits(Smt *s, IntPredicate predicate, Term a, Term b);
Value sem_binary(Exec *x, const Inst *inst, const Value *args);
Value sem_icmp(Exec *x, const Inst *inst, const Value *args);
Value sem_select(Exec *x, const Inst *inst, const Value *args);

/* cast.c */
Value sem_resize(Exec *x, const Inst *inst, Value a);
Value sem_bitcast(Exec *x, const Type *type, Value a);

/* aggregate.c */
Value sem_extractelement(Exec *x, const Inst *inst, const Value *args);
Value sem_insertelement(Exec *x, const Inst *inst, const Value *args);
Value sem_shufflevector(Exec *x, const Inst *inst, const Value *args);
Value sem_extractvalue(const Inst *inst, const Value *args);
Value sem_insertvalue(Exec *x, const Inst *inst, const Value *args);
