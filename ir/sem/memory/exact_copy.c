#include "ir/sem/memory/exact_copy.h"

#include "ir/sem/memory/access.h"
#include "ir/sem/memory/bit_poison.h"
#include "ir/sem/memory/permission.h"
#include "ir/sem/memory/pointer.h"
#include "ir/sem/run.h"
#include "ir/sem/undef.h"
#include "support/util.h"

bool exact_copy_applies(const Exec *x) {
  return x->world->modes.copies == COPIES_ALIKE ||
         (x->world->modes.copies == COPIES_ACCEPTED && x->side == SIDE_TARGET);
}

bool exact_copy_drops_undef(const Exec *x) { return x->world->modes.copies != COPIES_PLAIN && x->side == SIDE_SOURCE; }

static const Type *integer_type(Exec *x, uint32_t bytes) {
  Type *type = ARENA_NEW(x->arena, Type);
  *type = (Type){.kind = TYPE_INT, .bits = 8 * bytes, .store_size = bytes, .lane_count = 1};
  type->lanes = arena_copy(x->arena, &(LaneType){.type = type, .span = bytes}, sizeof(LaneType));
  return type;
}

static PlaceVec places_after(Exec *x, const PlaceVec *places, uint64_t bytes) {
  PlaceVec moved = {0};
  VEC_EACH (place, places) {
    Place next = *place;
    next.offset = smt_add(x->smt, next.offset, access_bytes(x, bytes));
    if (bytes) next.align = min_u64(next.align, bytes & -bytes);
    VEC_PUSH(x->arena, &moved, next);
  }
  return moved;
}

static bool has_whole_bytes(const Type *type) {
  uint32_t bits = type->kind <= TYPE_VECTOR ? type_scalar(type)->bits : 0;
  return bits && bits % 8 == 0 && bits <= WIDEST_BIT_POISON;
}

static bool is_plain_access(const Inst *inst) { return !inst->order && !(inst->flags & FLAG_VOLATILE); }

/* The lane's bit at which its `byte`th byte in memory starts. */
static uint32_t first_bit(const Exec *x, const LaneType *layout, uint32_t byte) {
  return 8 * (x->pair->big_endian ? layout->span - 1 - byte : byte);
}

/* ---- Loads ---- */

static bool promises_nothing(const ValueAttrs *attrs) {
  return !attrs->flags && !attrs->align && !attrs->nofpclass && !attrs->range_metadata.count &&
         !attrs->dereferenceable && !attrs->dereferenceable_or_null;
}

/* Whether some user of the register may keep its bytes apart. */
static bool is_moved(Exec *x, uint32_t reg) {
  const Function *f = x->function;
  bool *moved = map_get_pointer(&x->world->caches->moved_registers, (uintptr_t)f);
  if (moved) return moved[reg];
  moved = ARENA_ARRAY(x->arena, bool, f->reg_count);
  map_put_pointer(x->arena, &x->world->caches->moved_registers, (uintptr_t)f, moved);
  for (const Block *block = f->blocks; block < f->blocks + f->block_count; block++)
    for (const Inst *inst = block->insts; inst < block->insts + block->inst_count; inst++) {
      uint32_t count = inst->opcode == INST_STORE ? 1 : bit_poison_passes(inst) ? inst->operand_count : 0;
      for (uint32_t i = 0; i < count; i++)
        if (inst->operands[i]->kind == OPERAND_REGISTER) moved[inst->operands[i]->reg] = true;
    }
  return moved[reg];
}

/* The load has already told of the bytes that it read. */
static Term poison_of_byte(Exec *x, const PlaceVec *places, uint64_t offset) {
  uint32_t reads = x->run->outside_reads.count;
  PlaceVec byte = places_after(x, places, offset);
  Term poison = access_read(x, &byte, integer_type(x, 1)).lanes[0].poison;
  x->run->outside_reads.count = reads;
  return poison;
}

/* NULL unless a store may copy what the load finds. */
static const Loaded *as_origin(Exec *x, const PlaceVec *places) {
  const Inst *inst = x->now->inst;
  if (!exact_copy_survey(x->world)->keeps_pointers) return NULL;
  VEC_EACH (place, places)
    if (!smt_is_false(x->smt, permission_hides(x, place, (uint32_t)inst->type->store_size))) return NULL;
  return arena_copy(x->arena, &(Loaded){inst, *places, state_snapshot(x)}, sizeof(Loaded));
}

void exact_copy_note_load(Exec *x, const PlaceVec *places, Value value) {
  const Inst *inst = x->now->inst;
  if (!exact_copy_applies(x) || inst->opcode != INST_LOAD || !is_plain_access(inst)) return;
  if (!has_whole_bytes(value.type) || !promises_nothing(inst->result) || !is_moved(x, inst->reg)) return;
  /* What such a load finds need not be what memory holds. */
  if (x->world->survey.has_unordered || x->run->races.count) return;
  const Loaded *loaded = as_origin(x, places);
  for (uint32_t i = 0; i < value.type->lane_count; i++) {
    const LaneType *layout = &value.type->lanes[i];
    const Lane *lane = &value.lanes[i];
    bool has_parts = layout->span > 1 && !lane->provenance && !smt_is_false(x->smt, lane->poison);
    if (!has_parts && !loaded) continue;
    LaneBits *bits = bit_poison_new(x, layout->type->bits);
    for (uint32_t byte = 0; byte < layout->span; byte++) {
      uint32_t offset = (uint32_t)layout->offset + byte;
      Term poison = has_parts ? poison_of_byte(x, places, offset) : lane->poison;
      for (uint32_t k = 0; k < 8; k++)
        bits->bits[first_bit(x, layout, byte) + k] = (Bit){poison, 8 * offset + k, true, loaded};
    }
    bit_poison_attach(x, lane, bits);
  }
}

/* ---- Stores ---- */

/* Bytes in a row that are stored in one way. */
typedef struct {
  uint32_t start, size; /* within the lane's bytes in memory */
  Term poison;
  const Loaded *loaded; /* they are a copy of what it found from `offset` on; or NULL */
  uint32_t offset;
} CopyPiece;

typedef VEC(CopyPiece) CopyPieceVec;

static CopyPiece piece_of_byte(Exec *x, const LaneType *layout, const LaneBits *lane, uint32_t byte) {
  const Bit *bits = lane->bits + first_bit(x, layout, byte);
  CopyPiece piece = {byte, 1, lane->whole, smt_is_false(x->smt, lane->whole) ? bits->loaded : NULL, bits->position / 8};
  for (uint32_t k = 0; k < 8; k++) {
    if (!k || bits[k].poison != bits[k - 1].poison) piece.poison = smt_or(x->smt, piece.poison, bits[k].poison);
    if (bits[k].loaded != piece.loaded || bits[k].position != 8 * piece.offset + k) piece.loaded = NULL;
  }
  return piece;
}

static bool continues(const CopyPiece *piece, const CopyPiece *byte) {
  if (piece->loaded != byte->loaded) return false;
  return piece->loaded ? piece->offset + piece->size == byte->offset : piece->poison == byte->poison;
}

/* Empty if the lane is stored whole, in the ordinary way. */
static CopyPieceVec pieces_of(Exec *x, const LaneType *layout, const Lane *lane) {
  CopyPieceVec pieces = {0};
  const LaneBits *bits = bit_poison_of(x, lane);
  for (uint32_t byte = 0; bits && byte < layout->span; byte++) {
    CopyPiece next = piece_of_byte(x, layout, bits, byte);
    if (pieces.count && continues(&VEC_LAST(&pieces), &next))
      VEC_LAST(&pieces).size++;
    else
      VEC_PUSH(x->arena, &pieces, next);
  }
  bool is_copy = pieces.count == 1 && pieces.items[0].loaded;
  return is_copy || (pieces.count > 1 && !lane->provenance) ? pieces : (CopyPieceVec){0};
}

static void copy_piece(Exec *x, const PlaceVec *to, const CopyPiece *piece) {
  Smt *s = x->smt;
  PlaceVec from = places_after(x, &piece->loaded->places, piece->offset);
  Term length = access_bytes(x, piece->size);
  bulk_copy_from(x, to, &from, &piece->loaded->state, length);
  VEC_EACH (destination, to)
    VEC_EACH (origin, &from) {
      ShortCopy copy = {{.at = *origin, .length = length, .inst = piece->loaded->inst},
                        {.at = *destination, .length = length, .inst = x->now->inst, .writes = true}};
      copy.load.at.when = copy.store.at.when = smt_and(s, run_reached(x), smt_and(s, origin->when, destination->when));
      VEC_PUSH(x->arena, &x->run->short_copies, copy);
    }
}

static void store_piece(Exec *x, const PlaceVec *to, const LaneType *layout, const Lane *lane, const CopyPiece *piece) {
  uint32_t low = min_u32(first_bit(x, layout, piece->start), first_bit(x, layout, piece->start + piece->size - 1));
  Value part = exec_new_value(x, integer_type(x, piece->size));
  part.lanes[0] = (Lane){.bits = smt_extract(x->smt, lane->bits, low, 8 * piece->size), .poison = piece->poison};
  access_write(x, to, part);
}

bool exact_copy_store(Exec *x, const PlaceVec *places, Value value) {
  const Inst *inst = x->now->inst;
  if (!x->run->bit_poison.count || inst->opcode != INST_STORE || !is_plain_access(inst)) return false;
  if (!has_whole_bytes(value.type)) return false;
  CopyPieceVec *pieces = ARENA_ARRAY(x->arena, CopyPieceVec, value.type->lane_count);
  bool any = false;
  for (uint32_t i = 0; i < value.type->lane_count; i++) {
    pieces[i] = pieces_of(x, &value.type->lanes[i], &value.lanes[i]);
    any |= pieces[i].count > 0;
  }
  for (uint32_t i = 0; any && i < value.type->lane_count; i++) {
    const LaneType *layout = &value.type->lanes[i];
    if (!pieces[i].count) {
      PlaceVec to = places_after(x, places, layout->offset);
      access_write(x, &to, (Value){layout->type, &value.lanes[i]});
    }
    VEC_EACH (piece, &pieces[i]) {
      PlaceVec to = places_after(x, places, layout->offset + piece->start);
      if (piece->loaded)
        copy_piece(x, &to, piece);
      else
        store_piece(x, &to, layout, &value.lanes[i], piece);
    }
  }
  return any;
}

/* ---- Casts ---- */

static Value load_again(Exec *x, const Loaded *loaded, const PlaceVec *from, const Type *type) {
  State now = state_snapshot(x);
  state_resume(x, &loaded->state);
  Value value = access_read(x, from, type);
  state_resume(x, &now);
  VEC_EACH (place, from) {
    Access load = {.at = *place, .length = access_bytes(x, type->store_size), .inst = loaded->inst};
    load.at.when = smt_and(x->smt, run_reached(x), place->when);
    VEC_PUSH(x->arena, &x->run->short_copies, (ShortCopy){load, load});
  }
  return undef_use(x, value);
}

bool exact_copy_cast(Exec *x, const Inst *inst, Value word, Value *result) {
  if (x->world->modes.copies != COPIES_ACCEPTED || !exact_copy_survey(x->world)->loses_copy) return false;
  if (word.type->kind == TYPE_VECTOR || word.type->bits != inst->type->bits) return false;
  CopyPieceVec pieces = pieces_of(x, word.type->lanes, word.lanes);
  if (pieces.count != 1) return false;
  const Loaded *loaded = pieces.items[0].loaded;
  PlaceVec from = places_after(x, &loaded->places, pieces.items[0].offset);
  bool from_local = false;
  VEC_EACH (place, &from)
    from_local |= place->local != NO_LOCAL;
  Value cast = from_local ? sem_pointer_cast(x, inst, word) : load_again(x, loaded, &from, inst->type);

  /* A store of the result still copies the bytes. */
  *result = (Value){cast.type, arena_copy(x->arena, cast.lanes, sizeof(Lane))};
  LaneBits *bits = bit_poison_new(x, inst->type->bits);
  for (uint32_t i = 0; i < inst->type->bits; i++) {
    bits->bits[i] = bit_poison_of(x, word.lanes)->bits[i];
    bits->bits[i].poison = cast.lanes[0].poison;
  }
  bit_poison_attach(x, result->lanes, bits);
  return true;
}
