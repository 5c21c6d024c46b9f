#include <string.h>

#include "ir/sem/instruction.h"
#include "ir/sem/memory/pointer.h"
#include "ir/sem/run.h"
#include "ir/sem/undef.h"
#include "support/hash.h"

static Value constant(Exec *x, const Operand *operand);

/* A label is an address outside every block. Labels are matched across the sides by name. Nothing may be done with
 * one but to branch to it or compare it with null, so a hash serves; the top bit keeps it from null. */
Lane sem_label(Exec *x, const Block *block, const Type *type) {
  Smt *s = x->smt;
  Term address = smt_const(s, type->bits, *block->name ? hash_text(block->name) : hash_mix(block->index));
  bool is_hidden = x->world->survey.hides_labels[x->side] && x->function == x->pair->functions[x->side];
  exec_approximate_if(x, smt_bool(s, !is_hidden), "blockaddress");
  return (Lane){smt_or(s, address, smt_int_min(s, type->bits)), smt_bool(s, false), smt_zero(s, PROVENANCE_BITS)};
}

static void gather(Exec *x, Value r, const Operand *operand) {
  Lane *next = r.lanes;
  for (uint64_t i = 0; r.type->lane_count && i < operand->type->count; i++) {
    Value element = constant(x, operand->elements[i]);
    memcpy(next, element.lanes, element.type->lane_count * sizeof *next);
    next += element.type->lane_count;
  }
}

static Value evaluate(Exec *x, const Operand *operand) {
  Smt *s = x->smt;
  if (operand->kind == OPERAND_EXPR) return sem_instruction(x, operand->expr);
  Value r = exec_new_value(x, operand->type);
  switch (operand->kind) {
  case OPERAND_BITS: r.lanes[0].bits = smt_const_from_words(s, r.type->bits, operand->words); break;
  case OPERAND_UNDEF:
    for (uint32_t i = 0; i < r.type->lane_count; i++)
      r.lanes[i].bits = exec_undef(x, r.type->lanes[i].type->bits);
    break;
  case OPERAND_POISON:
    for (uint32_t i = 0; i < r.type->lane_count; i++)
      r.lanes[i].poison = smt_bool(s, true);
    break;
  case OPERAND_AGGREGATE: gather(x, r, operand); break;
  case OPERAND_GLOBAL: r.lanes[0] = pointer_to_global(x, operand->global); break;
  case OPERAND_LABEL: r.lanes[0] = sem_label(x, operand->label, r.type); break;
  default: break;
  }
  return r;
}

/* The importer limits how deeply constants nest. */
static Value constant(Exec *x, const Operand *operand) {
  const Value *known = map_get_pointer(&x->run->caches.constants, (uintptr_t)operand);
  if (known) return *known;
  uint32_t notes = x->run->approximations.count;
  Value r = evaluate(x, operand);
  if (notes == x->run->approximations.count && !undef_in_lanes(x->smt, r.lanes, r.type->lane_count))
    map_put_pointer(x->arena, &x->run->caches.constants, (uintptr_t)operand, arena_copy(x->arena, &r, sizeof r));
  return r;
}

Value sem_operand(Exec *x, const Operand *operand) {
  if (operand->kind != OPERAND_REGISTER) return constant(x, operand);
  Frame *frame = x->now->frame;
  Value value = frame->values[operand->reg];
  if (frame->used[operand->reg]) return undef_use(x, value);
  frame->used[operand->reg] = true;
  return value;
}

Value *sem_operands(Exec *x, const Operand *const *operands, uint32_t count) {
  Value *values = ARENA_ARRAY(x->arena, Value, count);
  bool undef = false;
  for (uint32_t i = 0; i < count; i++) {
    values[i] = sem_operand(x, operands[i]);
    undef |= undef_in_lanes(x->smt, values[i].lanes, values[i].type->lane_count);
  }
  x->now->undef_operands = undef;
  return values;
}
