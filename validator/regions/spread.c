/* Iteration k stores the k-th part of each call's range. The new function is UB unless that makes no difference:
 * - where it leaves the loop, it requires that the whole of each range has been stored;
 * - after each other access, it requires that this lies outside the ranges, unless that is plain to see. */
#include "validator/regions/spread.h"

#include <string.h>

#include "ir/bare_addresses.h"
#include "ir/each.h"
#include "ir/sem/memory/tbaa.h"
#include "ir/synthetic.h"
#include "support/util.h"
#include "validator/regions/escape.h"
#include "validator/regions/operations.h"

enum { BULK_TO, BULK_FROM, BULK_LENGTH }; /* the operands of a call. A fill has its byte in place of BULK_FROM */

typedef struct {
  Arena *arena;
  const Function *function;
  const Cfg *cfg;
  const UseVec *uses;
  const SpreadCallVec *calls;
  const Block *preheader;
  uint32_t head;
  const Type *boolean, *index;
  bool *is_used; /* by the old register */

  Operand *values; /* by the old register. They exist from the start, since a phi may name one before it is defined */
  Operand *count, *next_count; /* the iterations before this one; with it */
  Block *blocks;
  VEC(Inst) insts; /* of the block in hand */
  uint32_t next_reg;
} Spreader;

static bool is_in_loop(const Spreader *s, uint32_t block) { return cfg_in_loop(s->cfg, block, s->head); }
static bool is_copy(const Inst *call) { return inst_bulk_kind(call, &(uint64_t){0}) == BULK_COPY; }

static bool is_spread(const Spreader *s, const Inst *inst) {
  VEC_EACH (spread, s->calls)
    if (spread->call == inst) return true;
  return false;
}

/* It now comes before some of the bytes are stored. */
static bool is_passed(const Spreader *s, const Inst *inst) {
  return inst->parent == s->preheader ? inst > s->calls->items->call : is_in_loop(s, inst->parent->index);
}

/* ---- Which calls can be spread ---- */

/* The accesses to the pieces answer for all that the call site says. */
static bool is_plain_call(const Inst *inst) {
  const Call *call = inst->call;
  if (!inst_bulk_kind(inst, &(uint64_t){0}) || inst->flags || inst->result->flags || inst->tbaa_field_count)
    return false;
  if (call->abi_mismatch || call->convention != call->function->convention) return false;
  if (call->attrs.flags || call->attrs.excluded || call->attrs.hidden_excluded) return false;
  for (uint32_t i = 0; i < inst->operand_count; i++) {
    const ValueAttrs *attrs = &call->arg_attrs[i];
    const Type *type = inst->operands[i]->type;
    if (attrs->flags || attrs->range.count || attrs->dereferenceable || attrs->dereferenceable_or_null ||
        attrs->initializes_count)
      return false;
    if (type->kind == TYPE_POINTER &&
        (type->address_space || type->index_bits != inst->operands[BULK_LENGTH]->type->bits))
      return false;
  }
  return true;
}

/* What a fill stores in a piece of that type, or NULL. */
static const Operand *filling(Arena *arena, const Operand *byte, const Type *type) {
  if (type == byte->type) return byte;
  if (byte->kind != OPERAND_BITS || (type->kind == TYPE_POINTER && byte->words[0])) return NULL;
  uint64_t bits = byte->words[0] * (UINT64_MAX / 0xff) & low_mask(type->bits);
  Operand value = {.kind = type->kind == TYPE_POINTER ? OPERAND_ZERO : OPERAND_BITS, .type = type};
  if (value.kind == OPERAND_BITS) value.words = arena_copy(arena, &bits, sizeof bits);
  return arena_copy(arena, &value, sizeof value);
}

/* No way leads from the head out of the loop, or back to the head, without that block. Nor is it in an inner loop. */
static bool runs_once_in_each_iteration(const Spreader *s, uint32_t block) {
  if (block == s->head) return true;
  if (s->cfg->blocks[block].loop != s->head || s->cfg->blocks[block].loop_size) return false;
  bool *seen = ARENA_ARRAY(s->arena, bool, s->function->block_count);
  IndexVec work = {0};
  VEC_PUSH(s->arena, &work, s->head);
  while (work.count) {
    const Inst *last = ir_terminator(&s->function->blocks[VEC_POP(&work)]);
    for (uint32_t i = 0; i < last->block_count; i++) {
      uint32_t next = last->blocks[i]->index;
      if (next == s->head || !is_in_loop(s, next)) return false;
      if (next != block && !seen[next]) VEC_PUSH(s->arena, &work, next);
      seen[next] = true;
    }
  }
  return true;
}

static bool can_spread(const Spreader *s, const SpreadCall *spread) {
  const Inst *call = spread->call;
  if (call->parent != s->preheader || !is_plain_call(call) || call->operands[BULK_LENGTH]->type != s->index)
    return false;
  if (spread != s->calls->items && call <= spread[-1].call) return false;
  if (!spread->pieces.count || (is_copy(call) && spread->pieces.count > 1)) return false;
  VEC_EACH (piece, &spread->pieces) {
    const Type *type = piece->type;
    bool is_scalar = type->kind == TYPE_INT || type->kind == TYPE_FLOAT || type->kind == TYPE_POINTER;
    if (!is_scalar || type->unstable || type->address_space || type->bits > 64 || type->bits != 8 * type->store_size)
      return false;
    if (!is_copy(call) && !filling(s->arena, call->operands[BULK_FROM], type)) return false;
    if (piece->before->opcode == INST_PHI || !runs_once_in_each_iteration(s, piece->before->parent->index))
      return false;
  }
  return true;
}

/* The loop has one way in, its exits have no other, and it is UB for a loop inside it to go on for ever. */
static bool is_simple_edge(const Spreader *s, const Block *from, uint32_t to) {
  if (!is_in_loop(s, from->index)) return !is_in_loop(s, to) || from == s->preheader;
  if (is_in_loop(s, to)) {
    bool is_inner_latch = to != s->head && s->cfg->blocks[to].position <= s->cfg->blocks[from->index].position;
    return !is_inner_latch || ir_terminator(from)->flags & FLAG_LOOP_PROGRESS ||
           s->function->attrs.flags & FN_MUSTPROGRESS;
  }
  VEC_EACH (other, &s->cfg->blocks[to].predecessors)
    if (!is_in_loop(s, *other)) return false;
  return true;
}

/* It has no effect, and it touches memory only as a plain load or store. */
static bool can_be_passed(const Inst *inst) {
  InstClass class = inst_class(inst);
  if (class == CLASS_CHOICE) return !inst->call || (*inst_intrinsic(inst) && inst_call_excluded(inst) == EFFECT_ALL);
  if (class == CLASS_LOAD || class == CLASS_STORE) {
    const Type *pointer = inst->operands[class == CLASS_STORE]->type;
    return !pointer->address_space;
  }
  return inst->opcode == INST_PHI || class == CLASS_FUNCTION || class == CLASS_ASSUME || class == CLASS_JUMP ||
         class == CLASS_BRANCH;
}

static bool survey(Spreader *s) {
  EACH_INST (inst, s->function) {
    if (inst->type->kind == TYPE_INT && inst->type->bits == 1) s->boolean = inst->type;
    /* A label names a block of the original function, which the result does not have. */
    for (uint32_t i = 0; i < inst->operand_count; i++) {
      if (inst->operands[i]->kind == OPERAND_LABEL) return false;
      if (inst->operands[i]->kind == OPERAND_REGISTER) s->is_used[inst->operands[i]->reg] = true;
    }
    if (inst->call && inst->call->callee->kind == OPERAND_REGISTER) s->is_used[inst->call->callee->reg] = true;
    if (inst->opcode == INST_INDIRECTBR || (inst->call && inst->call->bundle_count)) return false;
    if (s->cfg->blocks[block->index].position == NO_BLOCK) continue;
    if (is_passed(s, inst) && !is_spread(s, inst) && !can_be_passed(inst)) return false;
    for (uint32_t i = 0; inst == ir_terminator(block) && i < inst->block_count; i++)
      if (!is_simple_edge(s, block, inst->blocks[i]->index)) return false;
  }
  VEC_EACH (spread, s->calls)
    if (!can_spread(s, spread)) return false;
  return s->boolean;
}

/* ---- Accesses that are plainly apart ---- */

typedef enum { OBJECT_UNKNOWN, OBJECT_PARAMETER, OBJECT_NOALIAS, OBJECT_GLOBAL, OBJECT_ALLOCA } BaseKind;

typedef struct {
  BaseKind kind;
  const Operand *operand;
} PointerBase;

static PointerBase base_of(const Spreader *s, Use use) {
  enum { MOST_STEPS = 16 };
  const Operand *pointer = use.inst->operands[use.index];
  const Inst *inst = ir_definition(s->function, pointer);
  for (uint32_t i = 0; inst && inst->opcode == INST_GETELEMENTPTR && i < MOST_STEPS; i++) {
    pointer = inst->operands[0];
    inst = ir_definition(s->function, pointer);
  }
  if (inst) return (PointerBase){inst_class(inst) == CLASS_ALLOCA ? OBJECT_ALLOCA : OBJECT_UNKNOWN, pointer};
  if (pointer->kind == OPERAND_GLOBAL) return (PointerBase){OBJECT_GLOBAL, pointer};
  if (pointer->kind != OPERAND_REGISTER) return (PointerBase){OBJECT_UNKNOWN, pointer};
  bool is_noalias = s->function->params[pointer->reg].attrs.flags & ATTR_NOALIAS;
  return (PointerBase){is_noalias ? OBJECT_NOALIAS : OBJECT_PARAMETER, pointer};
}

/* The alloca does not escape, and that pointer is not computed from it. */
static bool is_hidden_from(const Spreader *s, PointerBase base, Use other) {
  UseVec all = {0};
  if (base.kind != OBJECT_ALLOCA || use_escapes(use_of_pointer(s->arena, s->uses, base.operand->reg, &all)))
    return false;
  VEC_EACH (use, &all)
    if (use->inst == other.inst && use->index == other.index) return false;
  return true;
}

/* One of the two writes. They have no byte in common, or else the new function is UB. */
static bool are_plainly_apart(const Spreader *s, Use a, Use b) {
  if (tbaa_conflict(a.inst->tbaa, b.inst->tbaa)) return true;
  PointerBase x = base_of(s, a), y = base_of(s, b);
  if (is_hidden_from(s, x, b) || is_hidden_from(s, y, a)) return true;
  if (x.kind == OBJECT_UNKNOWN || y.kind == OBJECT_UNKNOWN) return false;
  if (x.kind == OBJECT_GLOBAL && y.kind == OBJECT_GLOBAL) return x.operand->global != y.operand->global;
  if (x.kind == y.kind && x.operand->reg == y.operand->reg) return false;
  return x.kind == OBJECT_ALLOCA || y.kind == OBJECT_ALLOCA || x.kind == OBJECT_NOALIAS || y.kind == OBJECT_NOALIAS;
}

/* ---- Writing instructions ---- */

static const Operand *renamed(const Spreader *s, const Operand *operand) {
  return operand->kind == OPERAND_REGISTER ? &s->values[operand->reg] : operand;
}

/* `result` may be NULL. */
static const Operand *emit_as(Spreader *s, Operand *result, Inst inst, const Operand *const *operands) {
  inst.reg = s->next_reg++;
  inst.operands = inst.operand_count ? arena_copy(s->arena, operands, inst.operand_count * sizeof *operands) : NULL;
  if (!inst.result) inst.result = synthetic_no_attributes();
  VEC_PUSH(s->arena, &s->insts, inst);
  if (!result) result = ARENA_NEW(s->arena, Operand);
  *result = (Operand){.kind = OPERAND_REGISTER, .type = inst.type, .reg = inst.reg};
  return result;
}

static const Operand *number(Spreader *s, uint64_t value) {
  Operand operand = {.kind = OPERAND_BITS, .type = s->index, .words = arena_copy(s->arena, &value, sizeof value)};
  return arena_copy(s->arena, &operand, sizeof operand);
}

static const Operand *binary(Spreader *s, Opcode opcode, const Operand *a, const Operand *b) {
  return emit_as(s, NULL, (Inst){.opcode = opcode, .type = a->type, .operand_count = 2}, (const Operand *[]){a, b});
}

static const Operand *compare(Spreader *s, IntPredicate predicate, const Operand *a, const Operand *b) {
  Inst inst = {.opcode = INST_ICMP, .type = s->boolean, .operand_count = 2, .predicate = predicate};
  return emit_as(s, NULL, inst, (const Operand *[]){a, b});
}

static const Operand *advance(Spreader *s, const Operand *pointer, const Operand *bytes) {
  static const GepStep BYTES = {.bytes = 1};
  Inst inst = {.opcode = INST_GETELEMENTPTR, .type = pointer->type, .operand_count = 2, .steps = &BYTES};
  return emit_as(s, NULL, inst, (const Operand *[]){pointer, bytes});
}

static void require(Spreader *s, const Operand *condition) {
  emit_as(s, NULL, synthetic_requirement(REQUIRE_TRUE), &condition);
}

static const Operand *argument(const Spreader *s, const Inst *call, uint32_t index) {
  return renamed(s, call->operands[index]);
}

/* ---- The loop ---- */

/* Both ranges are accessed in full unless the function is UB, so neither wraps. */
static void require_apart(Spreader *s, Use access, const Operand *pointer, const Type *type, Use range) {
  if (are_plainly_apart(s, access, range)) return;
  const Operand *start = argument(s, range.inst, range.index);
  const Operand *before = compare(s, ICMP_ULE, advance(s, pointer, number(s, type->store_size)), start);
  const Operand *after = compare(s, ICMP_UGE, pointer, advance(s, start, argument(s, range.inst, BULK_LENGTH)));
  require(s, binary(s, INST_OR, before, after));
}

/* The access is apart from what the other calls write, and if it writes, from what they read. */
static void guard_access(Spreader *s, Use access, const Operand *pointer, const Type *type, bool stores) {
  VEC_EACH (other, s->calls) {
    if (other->call == access.inst) continue;
    require_apart(s, access, pointer, type, (Use){other->call, BULK_TO});
    if (stores && is_copy(other->call)) require_apart(s, access, pointer, type, (Use){other->call, BULK_FROM});
  }
}

static uint64_t stride_of(const SpreadCall *spread) {
  uint64_t stride = 0;
  VEC_EACH (piece, &spread->pieces)
    stride += piece->type->store_size;
  return stride;
}

static const Operand *bytes_in(Spreader *s, const SpreadCall *spread, const Operand *iterations) {
  return stride_of(spread) == 1 ? iterations : binary(s, INST_MUL, iterations, number(s, stride_of(spread)));
}

/* The first piece of some iteration is at the call's own pointer, so it gets the call's alignment. */
static Inst access_like(const Inst *call, uint32_t index, uint64_t offset, Opcode opcode, const Type *type) {
  uint64_t align = max_u64(call->call->arg_attrs[index].align, 1);
  return (Inst){.opcode = opcode,
                .type = type,
                .operand_count = opcode == INST_STORE ? 2 : 1,
                .align = offset ? min_u64(align, offset & -offset) : align,
                .sync_scope = synthetic_piece_scope(),
                .tbaa = call->tbaa,
                .scopes = call->scopes,
                .noalias = call->noalias};
}

/* A memmove may overlap itself, as long as no byte is read after it has been written. */
static const Operand *emit_load(Spreader *s, const SpreadCall *spread, const Operand *bytes, const Type *type) {
  const Inst *call = spread->call;
  const Operand *to = argument(s, call, BULK_TO), *from = argument(s, call, BULK_FROM);
  const Operand *pointer = advance(s, from, bytes);
  const Operand *value = emit_as(s, NULL, access_like(call, BULK_FROM, 0, INST_LOAD, type), &pointer);
  Use read = {call, BULK_FROM}, written = {call, BULK_TO};
  if (strcmp(inst_intrinsic(call), "llvm.memmove") != 0)
    require_apart(s, read, pointer, type, written);
  else if (!are_plainly_apart(s, read, written))
    require(s, compare(s, spread->descends ? ICMP_UGE : ICMP_ULE, to, from));
  guard_access(s, read, pointer, type, false);
  return value;
}

static void emit_piece(Spreader *s, const SpreadCall *spread, uint64_t offset, const Type *type) {
  const Inst *call = spread->call;
  const Operand *bytes = bytes_in(s, spread, spread->descends ? s->next_count : s->count);
  if (spread->descends) bytes = binary(s, INST_SUB, argument(s, call, BULK_LENGTH), bytes);
  if (offset) bytes = binary(s, INST_ADD, bytes, number(s, offset));
  const Operand *value = is_copy(call) ? emit_load(s, spread, bytes, type)
                                       : renamed(s, filling(s->arena, call->operands[BULK_FROM], type));
  const Operand *pointer = advance(s, argument(s, call, BULK_TO), bytes);
  emit_as(s, NULL, access_like(call, BULK_TO, offset, INST_STORE, synthetic_void()),
          (const Operand *[]){value, pointer});
  guard_access(s, (Use){call, BULK_TO}, pointer, type, true);
}

static void emit_pieces_before(Spreader *s, const Inst *inst) {
  VEC_EACH (spread, s->calls) {
    uint64_t offset = 0;
    VEC_EACH (piece, &spread->pieces) {
      if (piece->before == inst) emit_piece(s, spread, offset, piece->type);
      offset += piece->type->store_size;
    }
  }
}

static void emit_counter(Spreader *s) {
  const IndexVec *predecessors = &s->cfg->blocks[s->head].predecessors;
  const Operand **operands = ARENA_ARRAY(s->arena, const Operand *, predecessors->count);
  const Block **blocks = ARENA_ARRAY(s->arena, const Block *, predecessors->count);
  for (uint32_t i = 0; i < predecessors->count; i++) {
    operands[i] = is_in_loop(s, predecessors->items[i]) ? s->next_count : number(s, 0);
    blocks[i] = &s->blocks[predecessors->items[i]];
  }
  Inst phi = {.opcode = INST_PHI, .type = s->index, .blocks = blocks};
  phi.operand_count = phi.block_count = predecessors->count;
  emit_as(s, s->count, phi, operands);
  emit_as(s, s->next_count, (Inst){.opcode = INST_ADD, .type = s->index, .operand_count = 2},
          (const Operand *[]){s->count, number(s, 1)});
}

static void emit_after_phis(Spreader *s, uint32_t block) {
  if (block == s->head) emit_counter(s);
  const IndexVec *predecessors = &s->cfg->blocks[block].predecessors;
  if (is_in_loop(s, block) || !predecessors->count || !is_in_loop(s, predecessors->items[0])) return;
  VEC_EACH (spread, s->calls)
    require(s, compare(s, ICMP_EQ, bytes_in(s, spread, s->next_count), argument(s, spread->call, BULK_LENGTH)));
}

static void emit_copy(Spreader *s, const Inst *original) {
  Inst inst = *original;
  const Operand **operands = ARENA_ARRAY(s->arena, const Operand *, inst.operand_count);
  const Block **blocks = ARENA_ARRAY(s->arena, const Block *, inst.block_count);
  for (uint32_t i = 0; i < inst.operand_count; i++)
    operands[i] = renamed(s, inst.operands[i]);
  for (uint32_t i = 0; i < inst.block_count; i++)
    blocks[i] = &s->blocks[inst.blocks[i]->index];
  inst.blocks = blocks;
  if (inst.call) {
    Call *call = arena_copy(s->arena, inst.call, sizeof *call);
    call->callee = renamed(s, call->callee);
    inst.call = call;
  }
  emit_as(s, &s->values[original->reg], inst, operands);
  bool stores = inst.opcode == INST_STORE;
  /* The load of a copy stays behind, and what it finds no longer matters. */
  bool matters = s->is_used[original->reg] || inst.flags || attributes_require_definition(inst.result);
  if ((stores || (inst.opcode == INST_LOAD && matters)) && is_passed(s, original))
    guard_access(s, (Use){original, stores}, operands[stores], stores ? operands[0]->type : inst.type, stores);
}

static void emit_block(Spreader *s, const Block *block) {
  bool is_in_phis = true;
  for (const Inst *inst = block->insts; inst <= ir_terminator(block); inst++) {
    if (is_in_phis && inst->opcode != INST_PHI) emit_after_phis(s, block->index);
    is_in_phis &= inst->opcode == INST_PHI;
    emit_pieces_before(s, inst);
    if (!is_spread(s, inst)) emit_copy(s, inst);
  }
  Block *made = &s->blocks[block->index];
  *made = (Block){.name = block->name, .index = block->index, .insts = s->insts.items, .inst_count = s->insts.count};
  VEC_EACH (inst, &s->insts)
    inst->parent = made;
  s->insts.items = NULL;
  s->insts.count = s->insts.capacity = 0;
}

const Function *spread_calls(Arena *arena, const Pair *pair, const SpreadCallVec *calls) {
  const Function *f = pair->functions[SIDE_TARGET];
  /* A call that spans two objects is UB. Through a bare address, its pieces would not be. */
  if (!calls->count || ir_may_have_bare_addresses(pair)) return NULL;
  const Inst *first = calls->items->call, *jump = ir_terminator(first->parent);
  if (!inst_bulk_kind(first, &(uint64_t){0}) || inst_class(jump) != CLASS_JUMP) return NULL;
  Spreader s = {.arena = arena,
                .function = f,
                .cfg = cfg_build_loops(arena, f),
                .uses = uses_of_pointers(arena, f),
                .calls = calls,
                .preheader = first->parent,
                .head = jump->blocks[0]->index,
                .index = first->operands[BULK_LENGTH]->type,
                .is_used = ARENA_ARRAY(arena, bool, f->reg_count),
                .values = ARENA_ARRAY(arena, Operand, f->reg_count + 2),
                .blocks = ARENA_ARRAY(arena, Block, f->block_count),
                .next_reg = f->param_count};
  if (s.cfg->blocks[s.preheader->index].position == NO_BLOCK || !s.cfg->blocks[s.head].loop_size ||
      is_in_loop(&s, s.preheader->index) || s.index->bits > 64 || !survey(&s))
    return NULL;
  s.count = &s.values[f->reg_count];
  s.next_count = s.count + 1;
  s.count->type = s.next_count->type = s.index;
  for (uint32_t i = 0; i < f->param_count; i++)
    s.values[i] = (Operand){.kind = OPERAND_REGISTER, .type = f->params[i].type, .reg = i};
  EACH_INST (inst, f)
    s.values[inst->reg].type = inst->type;
  for (const Block *block = f->blocks; block < f->blocks + f->block_count; block++)
    emit_block(&s, block);
  Function *result = arena_copy(arena, f, sizeof *f);
  result->blocks = s.blocks;
  result->reg_count = s.next_reg;
  return result;
}
