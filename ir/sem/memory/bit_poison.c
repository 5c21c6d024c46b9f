#include "ir/sem/memory/bit_poison.h"

#include "ir/sem/instruction.h"
#include "ir/sem/memory/exact_copy.h"
#include "ir/sem/run.h"
#include "ir/sem/undef.h"
#include "support/util.h"

static uint32_t width_of(const Exec *x, const Lane *lane) { return smt_width(x->smt, lane->bits); }

LaneBits *bit_poison_new(Exec *x, uint32_t width) {
  LaneBits *lane = ARENA_NEW(x->arena, LaneBits);
  *lane = (LaneBits){smt_bool(x->smt, false), ARENA_ARRAY(x->arena, Bit, width)};
  for (uint32_t i = 0; i < width; i++)
    lane->bits[i].poison = lane->whole;
  return lane;
}

void bit_poison_attach(Exec *x, const Lane *lane, const LaneBits *bits) {
  map_put_pointer(x->arena, &x->run->bit_poison, (uintptr_t)lane, bits);
}

const LaneBits *bit_poison_of(const Exec *x, const Lane *lane) {
  return map_get_pointer(&x->run->bit_poison, (uintptr_t)lane);
}

/* SROA puts the fields of a local into one integer, and each of them may be poison by itself. */
static bool packs_values(Exec *x) { return exact_copy_survey(x->world)->splits_local; }

static const LaneBits *bits_of(Exec *x, const Lane *lane) {
  const LaneBits *known = bit_poison_of(x, lane);
  if (known) return known;
  LaneBits *plain = bit_poison_new(x, width_of(x, lane));
  if (!packs_values(x)) plain->whole = lane->poison;
  for (uint32_t i = 0; packs_values(x) && i < width_of(x, lane); i++)
    plain->bits[i].poison = lane->poison;
  return plain;
}

static bool is_kept(const Exec *x, Value value) {
  for (uint32_t i = 0; i < value.type->lane_count; i++)
    if (bit_poison_of(x, &value.lanes[i])) return true;
  return false;
}

static Term any_poison(Smt *s, const Bit *bits, uint32_t count) {
  Term any = smt_bool(s, false);
  for (uint32_t i = 0; i < count; i++)
    if (!i || bits[i].poison != bits[i - 1].poison) any = smt_or(s, any, bits[i].poison);
  return any;
}

static bool has_loaded_bit(const LaneBits *lane, uint32_t width) {
  for (uint32_t i = 0; i < width; i++)
    if (lane->bits[i].from_memory) return true;
  return false;
}

static void finish(Exec *x, Lane *lane, const LaneBits *bits) {
  lane->poison = smt_or(x->smt, any_poison(x->smt, bits->bits, width_of(x, lane)), bits->whole);
  bit_poison_attach(x, lane, bits);
}

/* ---- Integer instructions on scalars ---- */

static bool is_constant(const Operand *operand) {
  return operand->kind == OPERAND_BITS || operand->kind == OPERAND_ZERO;
}

/* The result's bit i is the operand's bit i - shift. Past the operand's top it is the sign, or else zero. */
static void move_bits(Exec *x, const Inst *inst, const Lane *operand, int64_t shift, LaneBits *r) {
  Smt *s = x->smt;
  const LaneBits *a = bits_of(x, operand);
  int64_t from = width_of(x, operand), to = inst->type->bits;
  bool extends_sign = inst->opcode == INST_SEXT || inst->opcode == INST_ASHR;
  for (int64_t i = 0; i < to; i++)
    if (i >= shift && i - shift < from)
      r->bits[i] = a->bits[i - shift];
    else if (i >= shift && extends_sign)
      r->bits[i] = (Bit){.poison = a->bits[from - 1].poison, .from_memory = a->bits[from - 1].from_memory};
  r->whole = smt_or(s, r->whole, a->whole);
  /* These flags speak of the bits that are dropped. */
  for (int64_t i = 0; inst->flags & (FLAG_NUW | FLAG_NSW | FLAG_EXACT) && i < from; i++)
    if (i + shift < 0 || i + shift >= to) r->whole = smt_or(s, r->whole, a->bits[i].poison);
}

static bool is_zero_bit(Smt *s, const Lane *lane, uint32_t i) { return smt_is_false(s, smt_bit(s, lane->bits, i)); }

/* SROA's masks do. */
static bool masks_whole_bytes(Smt *s, const Lane *mask) {
  for (uint32_t i = 0; i < smt_width(s, mask->bits); i++)
    if (is_zero_bit(s, mask, i) != is_zero_bit(s, mask, i - i % 8)) return false;
  return true;
}

static void mask_bits(Exec *x, const Lane *operand, const Lane *mask, LaneBits *r) {
  const LaneBits *a = bits_of(x, operand);
  for (uint32_t i = 0; i < width_of(x, operand); i++)
    if (!is_zero_bit(x->smt, mask, i)) r->bits[i] = a->bits[i];
  bool is_zero = smt_is_true(x->smt, smt_is_zero(x->smt, mask->bits));
  bool spreads = is_zero || (!bit_poison_of(x, operand) && !masks_whole_bytes(x->smt, mask));
  r->whole = smt_or(x->smt, r->whole, spreads ? operand->poison : a->whole);
}

static void join_bits(Exec *x, const Lane *first, const Lane *second, LaneBits *r) {
  Smt *s = x->smt;
  const LaneBits *a = bits_of(x, first), *b = bits_of(x, second);
  for (uint32_t i = 0; i < width_of(x, first); i++) {
    Bit p = a->bits[i], q = b->bits[i];
    if (p.loaded && !q.loaded && smt_is_false(s, q.poison) && is_zero_bit(s, second, i))
      r->bits[i] = p;
    else if (q.loaded && !p.loaded && smt_is_false(s, p.poison) && is_zero_bit(s, first, i))
      r->bits[i] = q;
    else
      r->bits[i] = (Bit){.poison = smt_or(s, p.poison, q.poison), .from_memory = p.from_memory || q.from_memory};
  }
  r->whole = smt_or(s, r->whole, smt_or(s, a->whole, b->whole));
}

/* A bit of the result depends on the operands' bits in that place, and with `carries` on those below. */
static void mix_bits(Exec *x, const Inst *inst, const Lane *first, const Lane *second, bool carries, LaneBits *r) {
  Smt *s = x->smt;
  const LaneBits *a = bits_of(x, first), *b = bits_of(x, second);
  for (uint32_t i = 0; i < width_of(x, first); i++) {
    r->bits[i].poison = smt_or(s, a->bits[i].poison, b->bits[i].poison);
    r->bits[i].from_memory = a->bits[i].from_memory || b->bits[i].from_memory;
    if (carries && i) r->bits[i].poison = smt_or(s, r->bits[i - 1].poison, r->bits[i].poison);
  }
  r->whole = smt_or(s, r->whole, smt_or(s, a->whole, b->whole));
  if (inst->flags) r->whole = smt_or(s, r->whole, smt_or(s, first->poison, second->poison));
}

static bool is_arithmetic(const Inst *inst) {
  return inst->opcode == INST_ADD || inst->opcode == INST_SUB || inst->opcode == INST_MUL;
}

static bool mixes_bits(const Inst *inst) {
  if (inst->opcode == INST_AND) return !is_constant(inst->operands[0]) && !is_constant(inst->operands[1]);
  return inst->opcode == INST_XOR || is_arithmetic(inst);
}

static Value without_poison(Exec *x, Value value) {
  Value clean = exec_new_value(x, value.type);
  clean.lanes[0].bits = value.lanes[0].bits;
  return clean;
}

static Value run_integer(Exec *x, const Inst *inst, const Value *args) {
  const Lane *a = args[0].lanes, *b = inst->operand_count > 1 ? args[1].lanes : NULL;
  Value r = b ? sem_binary(x, inst, (Value[]){without_poison(x, args[0]), without_poison(x, args[1])})
              : sem_resize(x, inst, without_poison(x, args[0]));
  LaneBits *bits = bit_poison_new(x, inst->type->bits);
  bits->whole = r.lanes[0].poison;
  uint64_t amount = 0;
  if (mixes_bits(inst)) {
    mix_bits(x, inst, a, b, is_arithmetic(inst), bits);
  } else if (inst->opcode == INST_OR) {
    join_bits(x, a, b, bits);
  } else if (inst->opcode == INST_AND) {
    bool mask_is_second = is_constant(inst->operands[1]);
    mask_bits(x, mask_is_second ? a : b, mask_is_second ? b : a, bits);
  } else {
    if (b && (!smt_get_u64(x->smt, b->bits, &amount) || amount > WIDEST_BIT_POISON)) amount = WIDEST_BIT_POISON;
    move_bits(x, inst, a, inst->opcode == INST_SHL ? (int64_t)amount : -(int64_t)amount, bits);
  }
  /* A load of which no part is used has not been widened. Only SROA overwrites all that it has loaded. */
  for (uint32_t i = 0; i < inst->operand_count && !packs_values(x) && !has_loaded_bit(bits, inst->type->bits); i++)
    bits->whole = smt_or(x->smt, bits->whole, args[i].lanes[0].poison);
  finish(x, r.lanes, bits);
  return r;
}

/* ---- Instructions that move lanes ---- */

static uint32_t lane_at(const Exec *x, const Type *type, uint32_t place) {
  return x->pair->big_endian ? type->lane_count - 1 - place : place;
}

/* As in sem_bitcast(). */
static Value run_bitcast(Exec *x, const Inst *inst, Value a) {
  Value r = sem_bitcast(x, inst->type, a);
  if (r.lanes == a.lanes) return r;
  uint32_t from = type_scalar(a.type)->bits, to = type_scalar(r.type)->bits;
  for (uint32_t place = 0; place < r.type->lane_count; place++) {
    LaneBits *bits = bit_poison_new(x, to);
    const LaneBits *part = NULL;
    for (uint32_t i = 0; i < to; i++) {
      uint32_t bit = place * to + i;
      if (!part || bit % from == 0) part = bits_of(x, &a.lanes[lane_at(x, a.type, bit / from)]);
      bits->bits[i] = part->bits[bit % from];
      bits->whole = smt_or(x->smt, bits->whole, part->whole);
    }
    finish(x, &r.lanes[lane_at(x, r.type, place)], bits);
  }
  return r;
}

static void pass_on(Exec *x, const Lane *from, const Lane *to) {
  const LaneBits *bits = bit_poison_of(x, from);
  if (bits) bit_poison_attach(x, to, bits);
}

static Value run_element(Exec *x, const Inst *inst, const Value *args) {
  bool extracts = inst->opcode == INST_EXTRACTELEMENT;
  Value r = extracts ? sem_extractelement(x, inst, args) : sem_insertelement(x, inst, args);
  uint64_t index;
  if (!smt_get_u64(x->smt, args[inst->operand_count - 1].lanes[0].bits, &index) || index >= args[0].type->lane_count)
    return r;
  for (uint32_t i = 0; i < r.type->lane_count; i++)
    pass_on(x, extracts ? &args[0].lanes[index] : i == index ? args[1].lanes : &args[0].lanes[i], &r.lanes[i]);
  return r;
}

/* The SLP vectoriser copies a lane by adding 0 to it, or the like. */
static bool is_neutral(const Inst *inst, uint32_t lane) {
  const Operand *vector = inst->operands[1];
  const Operand *element = vector->kind == OPERAND_AGGREGATE ? vector->elements[lane] : NULL;
  if (!element || !is_constant(element) || element->type->bits > 64) return false;
  uint64_t value = element->kind == OPERAND_BITS ? element->words[0] : 0;
  return value == (inst->opcode == INST_MUL ? 1 : inst->opcode == INST_AND ? low_mask(element->type->bits) : 0);
}

static Value run_vector(Exec *x, const Inst *inst, const Value *args) {
  Value r = sem_binary(x, inst, args);
  for (uint32_t i = 0; i < r.type->lane_count; i++)
    if (is_neutral(inst, i)) pass_on(x, &args[0].lanes[i], &r.lanes[i]);
  return r;
}

static LaneBits *select_bits(Exec *x, Term condition, const Lane *first, const Lane *second) {
  Smt *s = x->smt;
  const LaneBits *a = bits_of(x, first), *b = bits_of(x, second);
  LaneBits *r = bit_poison_new(x, width_of(x, first));
  r->whole = smt_ite(s, condition, a->whole, b->whole);
  for (uint32_t i = 0; i < width_of(x, first); i++) {
    Bit p = a->bits[i], q = b->bits[i];
    if (smt_is_const(s, condition))
      r->bits[i] = smt_is_true(s, condition) ? p : q;
    else if (p.loaded == q.loaded && p.position == q.position)
      r->bits[i] = p;
    r->bits[i].poison = smt_ite(s, condition, p.poison, q.poison);
    r->bits[i].from_memory = p.from_memory || q.from_memory;
  }
  return r;
}

void bit_poison_merge(Exec *x, Term condition, Value a, Value b, Value result) {
  for (uint32_t i = 0; i < result.type->lane_count; i++)
    if (bit_poison_of(x, &a.lanes[i]) || bit_poison_of(x, &b.lanes[i]))
      bit_poison_attach(x, &result.lanes[i], select_bits(x, condition, &a.lanes[i], &b.lanes[i]));
}

static Value run_select(Exec *x, const Inst *inst, const Value *args) {
  Value r = sem_select(x, inst, args);
  if (!is_kept(x, args[1]) && !is_kept(x, args[2])) return r;
  Lane condition = args[0].lanes[0];
  LaneBits *bits = select_bits(x, condition.bits, args[1].lanes, args[2].lanes);
  bits->whole = smt_or(x->smt, bits->whole, condition.poison);
  bit_poison_attach(x, r.lanes, bits);
  return r;
}

static bool is_narrow(const Type *type) { return type_scalar(type)->bits <= WIDEST_BIT_POISON; }

bool bit_poison_passes(const Inst *inst) {
  if (!inst->operand_count || !is_narrow(inst->type) || !is_narrow(inst->operands[0]->type)) return false;
  const Operand *last = inst->operands[inst->operand_count - 1];
  bool is_vector = inst->type->kind == TYPE_VECTOR, has_parts = type_scalar(inst->type)->bits > 1;
  switch (inst->opcode) {
  case INST_TRUNC:
  case INST_ZEXT:
  case INST_SEXT: return inst->type->kind == TYPE_INT;
  case INST_ADD:
  case INST_SUB:
  case INST_MUL:
  case INST_AND:
  case INST_OR:
  case INST_XOR: return has_parts && (!is_vector || last->kind == OPERAND_AGGREGATE);
  case INST_SHL:
  case INST_LSHR:
  case INST_ASHR: return has_parts && (is_vector ? last->kind == OPERAND_AGGREGATE : is_constant(last));
  case INST_EXTRACTELEMENT:
  case INST_INSERTELEMENT: return is_constant(last);
  case INST_SELECT: return inst->type->kind < TYPE_VECTOR && !inst->flags;
  case INST_INTTOPTR:
  case INST_PTRTOINT:
  case INST_BITCAST:
  case INST_PHI: return true;
  default: return false;
  }
}

bool bit_poison_run(Exec *x, const Inst *inst, const Value *args, Value *result) {
  if (!bit_poison_passes(inst)) return false;
  bool matters = packs_values(x) && !mixes_bits(inst);
  for (uint32_t i = 0; i < inst->operand_count; i++)
    matters |= is_kept(x, args[i]);
  if (!matters) return false;
  switch (inst->opcode) {
  case INST_INTTOPTR:
  case INST_PTRTOINT: return exact_copy_cast(x, inst, args[0], result);
  case INST_BITCAST: *result = run_bitcast(x, inst, args[0]); break;
  case INST_EXTRACTELEMENT:
  case INST_INSERTELEMENT: *result = run_element(x, inst, args); break;
  case INST_SELECT: *result = run_select(x, inst, args); break;
  default: *result = inst->type->kind == TYPE_VECTOR ? run_vector(x, inst, args) : run_integer(x, inst, args);
  }
  return true;
}

Value bit_poison_use(Exec *x, Value value) {
  Value r = {value.type, arena_copy(x->arena, value.lanes, value.type->lane_count * sizeof(Lane))};
  VEC(Term *) terms = {0};
  for (uint32_t i = 0; i < r.type->lane_count; i++) {
    Lane *lane = &r.lanes[i];
    VEC_PUSH(x->arena, &terms, &lane->bits);
    VEC_PUSH(x->arena, &terms, &lane->poison);
    VEC_PUSH(x->arena, &terms, &lane->provenance);
    const LaneBits *old = bit_poison_of(x, &value.lanes[i]);
    if (!old) continue;
    LaneBits *bits = arena_copy(x->arena, old, sizeof *old);
    bits->bits = arena_copy(x->arena, old->bits, width_of(x, lane) * sizeof(Bit));
    VEC_PUSH(x->arena, &terms, &bits->whole);
    for (uint32_t k = 0; k < width_of(x, lane); k++)
      VEC_PUSH(x->arena, &terms, &bits->bits[k].poison);
    bit_poison_attach(x, lane, bits);
  }
  undef_rename(x, terms.items, terms.count);
  return r;
}
