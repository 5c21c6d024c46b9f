/* How a load, a store, a fill or a copy is cut into pieces. */
#include "support/util.h"
#include "validator/matcher/matcher.h"
#include "validator/regions/operations.h"

enum { MOST_PIECES = 64 };

static Node pointer_at(Matcher *m, const Goal *goal, Side side, uint32_t index) {
  Node node = goal_operand(m->proof, goal, side, goal->sides[side].at->operands[index]);
  return node && graph_type(m->graph, node)->kind == TYPE_POINTER ? node : NO_NODE;
}

Node accesses_private_pointer(Matcher *m, const Goal *goal, Side side) {
  const Inst *inst = goal->sides[side].at;
  uint64_t length;
  bool is_bulk = inst_bulk_kind(inst, &length);
  if (!is_bulk && inst->opcode != INST_LOAD && inst->opcode != INST_STORE) return NO_NODE;
  for (uint32_t i = inst->opcode == INST_STORE; i <= (inst->opcode != INST_LOAD); i++)
    if (pointer_at(m, goal, side, i) && graph_at(m->graph, pointer_at(m, goal, side, i))->is_private)
      return pointer_at(m, goal, side, i);
  return NO_NODE;
}

static PieceVec pieces_like_slices(Matcher *m, Side side, Node pointer, uint64_t length) {
  Address address = address_of(&m->proof->memory, pointer);
  const NodeInfo *base = graph_at(m->graph, address.base);
  PieceVec pieces = {0};
  VEC_EACH (slice, &m->proof->given.slices[side]) {
    uint64_t offset = slice->offset - (uint64_t)address.offset;
    if (base->kind == NODE_ALLOCA && slice->alloca == base->inst->reg && offset < length)
      VEC_PUSH(m->arena, &pieces, (Piece){.offset = offset, .type = slice->type});
  }
  return pieces;
}

static PieceVec equal_pieces(Matcher *m, const Type *type, uint64_t length) {
  PieceVec pieces = {0};
  for (uint64_t offset = 0; type->store_size && offset < length && pieces.count < MOST_PIECES;
       offset += type->store_size)
    VEC_PUSH(m->arena, &pieces, (Piece){.offset = offset, .type = type});
  return pieces;
}

/* As the source has accessed those bytes. */
static PieceVec pieces_like_source(Matcher *m, const Goal *goal, Node pointer, uint64_t length, bool stores) {
  PieceVec pieces = {0};
  for (uint64_t offset = 0; pointer && offset < length && pieces.count < MOST_PIECES;) {
    Node wanted = graph_offset(m->graph, pointer, offset);
    const SourceAccess *access = goal->accesses;
    for (uint32_t scanned = 0; access && scanned < MOST_COVERS; access = access->earlier, scanned++)
      if (access->made.stores == stores && accesses_may_share_pointer(m, access->made.location.pointer, wanted, false))
        break;
    if (!access || !access->made.location.type->store_size) break;
    VEC_PUSH(m->arena, &pieces, (Piece){.offset = offset, .type = access->made.location.type});
    offset += access->made.location.type->store_size;
  }
  return pieces;
}

static bool step_source_in_fields(Matcher *m, Goal *goal) {
  const Inst *inst = goal->sides[SIDE_SOURCE].at;
  if (inst->opcode != INST_LOAD && inst->opcode != INST_STORE) return false;
  const Type *type = access_location(inst, NO_NODE).type;
  PieceVec pieces = {0};
  for (uint32_t i = 0, lane = 0; type->kind == TYPE_STRUCT && lane < type->lane_count;
       lane += type->fields[i++]->lane_count)
    VEC_PUSH(m->arena, &pieces, (Piece){.offset = type->lanes[lane].offset, .type = type->fields[i]});
  return pieces.count && step_in_pieces(m->proof, goal, SIDE_SOURCE, &pieces);
}

/* The type with which the rest of the target's block first loads or stores at that address, or NULL. */
static const Type *type_in_target(Matcher *m, const Goal *goal, Node pointer, Opcode opcode) {
  enum { MOST_SCANNED = 64 };
  const Inst *first = goal->sides[SIDE_TARGET].at;
  for (const Inst *inst = first; inst < ir_terminator(first->parent) && inst - first < MOST_SCANNED; inst++) {
    Node own =
        inst->opcode == opcode ? accesses_foresee(m, goal, SIDE_TARGET, inst->operands[opcode == INST_STORE]) : NO_NODE;
    if (own && accesses_may_share_pointer(m, pointer, own, true)) return access_location(inst, NO_NODE).type;
  }
  return NULL;
}

/* One piece of that type takes the place of those that it covers, from `first` on. False if it would cut one. */
static bool join_pieces(PieceVec *pieces, uint32_t first, const Type *type) {
  uint64_t end = pieces->items[first].offset + type->store_size;
  uint32_t last = first;
  while (last + 1 < pieces->count && pieces->items[last + 1].offset < end)
    last++;
  if (pieces->items[last].offset + pieces->items[last].type->store_size != end) return false;
  pieces->items[first].type = type;
  for (uint32_t i = last + 1; i < pieces->count; i++)
    pieces->items[i - (last - first)] = pieces->items[i];
  pieces->count -= last - first;
  return true;
}

/* What is copied into or out of slices is best taken for what the target takes it. That may be several of them packed
 * into an integer, or an integer where a slice holds a pointer on other paths, as in a Rust enum. */
static PieceVec pieces_like_target(Matcher *m, const Goal *goal, PieceVec pieces, bool stores) {
  Node shared = pointer_at(m, goal, SIDE_SOURCE, !stores);
  pieces.items = arena_copy(m->arena, pieces.items, pieces.count * sizeof *pieces.items);
  for (uint32_t i = 0; i < pieces.count; i++) {
    Node pointer = graph_offset(m->graph, shared, pieces.items[i].offset);
    const Type *type = type_in_target(m, goal, pointer, stores ? INST_STORE : INST_LOAD);
    if (type && (type->kind == TYPE_INT || type->kind == TYPE_POINTER)) join_pieces(&pieces, i, type);
  }
  return pieces;
}

/* Each piece is made of whole slices at both ends. */
static PieceVec common_pieces(Matcher *m, PieceVec to, PieceVec from) {
  for (uint32_t i = 0, k = 0; i < to.count && k < from.count;) {
    Piece *piece = &to.items[i];
    uint64_t end = piece->offset + piece->type->store_size;
    uint64_t other_end = from.items[k].offset + from.items[k].type->store_size;
    if (other_end < end) {
      k++;
    } else if (other_end == end) {
      i++;
      k++;
    } else {
      uint64_t size = i + 1 < to.count ? piece->type->store_size + piece[1].type->store_size : 0;
      if (!size || 8 * size > WIDEST_MADE_INTEGER ||
          !join_pieces(&to, i, graph_integer_type(m->graph, 8 * (uint32_t)size)))
        break;
    }
  }
  return to;
}

/* At least one end of the copy is in slices. */
static bool step_sliced_copy(Matcher *m, Goal *goal, uint64_t length) {
  Node to = pointer_at(m, goal, SIDE_SOURCE, 0), from = pointer_at(m, goal, SIDE_SOURCE, 1);
  if (!to || !from) return false;
  bool stores = !graph_at(m->graph, to)->is_private;
  PieceVec pieces = pieces_like_slices(m, SIDE_SOURCE, stores ? from : to, length), wanted;
  if (stores || !graph_at(m->graph, from)->is_private)
    wanted = pieces_like_target(m, goal, pieces, stores);
  else
    wanted = pieces = common_pieces(m, pieces, pieces_like_slices(m, SIDE_SOURCE, from, length));
  return step_in_pieces(m->proof, goal, SIDE_SOURCE, &wanted) || step_in_pieces(m->proof, goal, SIDE_SOURCE, &pieces);
}

bool accesses_step_source_in_pieces(Matcher *m, Goal *goal, const Type *type) {
  if (step_source_in_fields(m, goal)) return true;
  uint64_t length;
  if (!inst_bulk_kind(goal->sides[SIDE_SOURCE].at, &length))
    length = access_of(m->proof, goal, SIDE_SOURCE).location.type->store_size;
  Node private = accesses_private_pointer(m, goal, SIDE_SOURCE);
  if (!length) return false;
  if (private && inst_bulk_kind(goal->sides[SIDE_SOURCE].at, &(uint64_t){0}) == BULK_COPY)
    return step_sliced_copy(m, goal, length);
  if (!type) type = graph_integer_type(m->graph, 8 * (uint32_t)min_u64(length & -length, sizeof(uint64_t)));
  PieceVec pieces = private ? pieces_like_slices(m, SIDE_SOURCE, private, length) : equal_pieces(m, type, length);
  return step_in_pieces(m->proof, goal, SIDE_SOURCE, &pieces);
}

bool accesses_step_target_in_pieces(Matcher *m, Goal *goal) {
  const Inst *inst = goal->sides[SIDE_TARGET].at;
  uint64_t length;
  BulkKind kind = inst_bulk_kind(inst, &length);
  if (!kind && inst->opcode != INST_LOAD && inst->opcode != INST_STORE) return false;
  const Type *type = kind ? NULL : access_of(m->proof, goal, SIDE_TARGET).location.type;
  if (type) length = type->store_size;
  Node private = accesses_private_pointer(m, goal, SIDE_TARGET),
       pointer = pointer_at(m, goal, SIDE_TARGET, inst->opcode == INST_STORE);
  PieceVec pieces = private ? pieces_like_slices(m, SIDE_TARGET, private, length)
                    : type && type->kind == TYPE_VECTOR
                        ? equal_pieces(m, type->element, length)
                        : pieces_like_source(m, goal, pointer, length, inst->opcode != INST_LOAD);
  VEC_EACH (piece, &pieces)
    for (int stores = kind == BULK_FILL || inst->opcode == INST_STORE; stores <= (inst->opcode != INST_LOAD);
         stores++) {
      PlainAccess own = access_of_piece(m->proof, goal, SIDE_TARGET, piece, stores);
      if (!own.location.pointer || graph_at(m->graph, own.location.pointer)->is_private) continue;
      if (!(piece->covers[stores] = accesses_find_cover(m, goal, &own, true)))
        piece->covers[stores] = accesses_find_cover(m, goal, &own, false);
    }
  if ((!kind && pieces.count < 2) || !step_in_pieces(m->proof, goal, SIDE_TARGET, &pieces)) return false;
  if (inst->opcode != INST_LOAD) accesses_share_memory(m, goal);
  return true;
}
