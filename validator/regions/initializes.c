/* LangRef, 'initializes': on every path, those bytes are written through the parameter before they are read through it,
 * and before the function returns. A forward data-flow analysis over the bytes that are still to be written, one
 * window of MOST_BYTES at a time. */
#include <string.h>

#include "ir/sem/memory/races.h"
#include "support/util.h"
#include "validator/regions/attributes.h"
#include "validator/regions/operations.h"

enum { MOST_BYTES = 1024, WORDS = MOST_BYTES / 64, MOST_WINDOWS = 512, BIAS = 1 << 30 };

typedef struct {
  uint64_t words[WORDS];
} Bytes;

typedef struct {
  Map offsets; /* by register, for the pointers at a constant distance from the parameter; counted from the window,
                  plus BIAS */
  Map uses;    /* by the user's register: a UseVec */
} Analysis;

static Bytes bytes_in(int64_t begin, int64_t end) {
  Bytes bytes = {0};
  for (int64_t i = begin < 0 ? 0 : begin; i < end && i < MOST_BYTES; i++)
    bytes.words[i / 64] |= (uint64_t)1 << i % 64;
  return bytes;
}

static bool meet(const Bytes *a, Bytes b) {
  for (uint32_t i = 0; i < WORDS; i++)
    if (a->words[i] & b.words[i]) return true;
  return false;
}

static void take_out(Bytes *from, Bytes bytes) {
  for (uint32_t i = 0; i < WORDS; i++)
    from->words[i] &= ~bytes.words[i];
}

static bool add_to(Bytes *to, Bytes bytes) {
  bool grows = false;
  for (uint32_t i = 0; i < WORDS; i++) {
    grows |= (bytes.words[i] & ~to->words[i]) != 0;
    to->words[i] |= bytes.words[i];
  }
  return grows;
}

static bool small_constant(const Operand *operand, int64_t *value) {
  if (operand->type->kind != TYPE_INT || operand->type->bits > 64) return false;
  *value = operand->kind == OPERAND_BITS ? sign_extended(operand->words[0], operand->type->bits) : 0;
  return (operand->kind == OPERAND_BITS || operand->kind == OPERAND_ZERO) && *value >= -MOST_BYTES &&
         *value <= INT32_MAX;
}

static bool offset_of(const Analysis *a, const Operand *pointer, int64_t *offset) {
  uint64_t known = pointer->kind == OPERAND_REGISTER ? map_get(&a->offsets, pointer->reg) : 0;
  *offset = (int64_t)known - BIAS;
  return known;
}

static void note_offset(Arena *arena, Analysis *a, const Inst *gep) {
  int64_t offset, index;
  if (gep->opcode != INST_GETELEMENTPTR || gep->type->kind != TYPE_POINTER || !offset_of(a, gep->operands[0], &offset))
    return;
  for (uint32_t i = 1; i < gep->operand_count; i++) {
    const GepStep *step = &gep->steps[i - 1];
    if (!small_constant(gep->operands[i], &index) || step->bytes > MOST_BYTES * MOST_BYTES) return;
    offset += (step->is_field ? 1 : index) * (int64_t)step->bytes;
    if (offset <= -BIAS || offset > INT32_MAX) return;
  }
  map_put(arena, &a->offsets, gep->reg, (uint64_t)(offset + BIAS));
}

/* The bytes that a load, a store, or a fill or copy of a constant length, touches through this use. */
static bool touched_by(const Analysis *a, Use use, Bytes *bytes) {
  const Inst *inst = use.inst;
  int64_t offset, length;
  if (use.index >= inst->operand_count || !offset_of(a, inst->operands[use.index], &offset)) return false;
  const char *intrinsic = inst_intrinsic(inst);
  bool is_bulk =
      !strcmp(intrinsic, "llvm.memset") || !strcmp(intrinsic, "llvm.memcpy") || !strcmp(intrinsic, "llvm.memmove");
  if (inst->opcode == INST_LOAD || inst->opcode == INST_STORE)
    length = (int64_t)(inst->opcode == INST_LOAD ? inst->type : inst->operands[0]->type)->store_size;
  else if (!is_bulk || !small_constant(inst->operands[2], &length))
    return false;
  if (length < 0) return false;
  *bytes = bytes_in(offset, offset + length);
  return true;
}

static Bytes initialized_by_callee(const Analysis *a, Use use) {
  Bytes bytes = {0};
  int64_t offset;
  const Call *call = use.inst->call;
  if (use.inst->opcode != INST_CALL || use.index >= use.inst->operand_count ||
      !offset_of(a, use.inst->operands[use.index], &offset))
    return bytes;
  /* The callee writes its own copy. */
  if (inst_argument_attributes(use.inst, use.index).flags & ATTR_BYVAL) return bytes;
  const ValueAttrs *attrs = &call->arg_attrs[use.index];
  if (!attrs->initializes_count && call->function && use.index < call->function->param_count)
    attrs = &call->function->params[use.index].attrs;
  for (const ByteRange *range = attrs->initializes; range < attrs->initializes + attrs->initializes_count; range++)
    if (range->begin > -MOST_BYTES && range->end < INT32_MAX)
      add_to(&bytes, bytes_in(offset + range->begin, offset + range->end));
  return bytes;
}

/* False if the instruction may read a byte that is still to be written, or lets the pointer get away before then. */
static bool pass(const Analysis *a, const Inst *inst, Bytes *pending) {
  const UseVec *uses = map_get_pointer(&a->uses, inst->reg);
  Bytes written = {0}, everything = bytes_in(0, inst->opcode == INST_RET || uses ? MOST_BYTES : 0);
  if (inst->opcode == INST_RET) return !meet(pending, everything);
  for (uint32_t i = 0; uses && i < uses->count; i++) {
    PointerUse use = use_at(uses->items[i]);
    Bytes touched = everything, by_callee = initialized_by_callee(a, uses->items[i]);
    bool is_exact = touched_by(a, uses->items[i], &touched);
    bool is_ordered = access_is_volatile(inst) || access_is_atomic(inst);
    if (use_escapes(use)) touched = everything;
    take_out(&touched, by_callee);
    if ((use.reads || use_escapes(use) || (use.writes && is_ordered)) && meet(pending, touched)) return false;
    add_to(&written, is_exact && use.writes && !use.reads ? touched : by_callee);
  }
  take_out(pending, written);
  return true;
}

static bool holds_in_window(Proof *p, const UseVec *all, uint32_t parameter, int64_t origin) {
  const Function *f = p->pair->functions[SIDE_TARGET];
  const ValueAttrs *attrs = &f->params[parameter].attrs;
  const Cfg *cfg = p->cfgs[SIDE_TARGET];
  Analysis a = {0};
  map_put(p->arena, &a.offsets, parameter, (uint64_t)(BIAS - origin));
  VEC_EACH (use, all) {
    UseVec *uses = map_get_pointer(&a.uses, use->inst->reg);
    if (!uses) map_put_pointer(p->arena, &a.uses, use->inst->reg, uses = ARENA_NEW(p->arena, UseVec));
    VEC_PUSH(p->arena, uses, *use);
    note_offset(p->arena, &a, use->inst);
  }
  Bytes *on_entry = ARENA_ARRAY(p->arena, Bytes, f->block_count);
  for (const ByteRange *range = attrs->initializes; range < attrs->initializes + attrs->initializes_count; range++)
    add_to(on_entry, bytes_in(range->begin - origin, range->end - origin));
  for (bool grows = true; grows;) {
    grows = false;
    for (uint32_t i = 0; i < cfg->count; i++) {
      const Block *block = &f->blocks[cfg->order[i]];
      Bytes pending = on_entry[block->index];
      for (const Inst *inst = block->insts; inst < block->insts + block->inst_count; inst++)
        if (!pass(&a, inst, &pending)) return false;
      for (uint32_t k = 0; k < ir_terminator(block)->block_count; k++)
        grows |= add_to(&on_entry[ir_terminator(block)->blocks[k]->index], pending);
    }
  }
  return true;
}

bool attributes_initializes_holds(Proof *p, const UseVec *all, uint32_t parameter) {
  const ValueAttrs *attrs = &p->pair->functions[SIDE_TARGET]->params[parameter].attrs;
  int64_t checked_to = 0;
  uint32_t windows = 0;
  for (const ByteRange *range = attrs->initializes; range < attrs->initializes + attrs->initializes_count; range++) {
    bool is_in_order = range == attrs->initializes || range[-1].end <= range->begin;
    if (!is_in_order || range->begin < 0 || range->end >= BIAS) return false;
    if (checked_to < range->begin) checked_to = range->begin;
    for (; checked_to < range->end; checked_to += MOST_BYTES)
      if (++windows > MOST_WINDOWS || !holds_in_window(p, all, parameter, checked_to)) return false;
  }
  return true;
}
