/* A memset, a memcpy or an access to a vector, taken as several plain accesses.
 *
 * A copy is not quite its loads and stores: a poison byte spreads over its piece, and a pointer may lose its
 * provenance. In the target that only makes a proof harder. In the source it is the departure that --exact-copies
 * accepts. */
#include "ir/inlined_scopes.h"
#include "ir/synthetic.h"
#include "support/util.h"
#include "validator/regions/bytes.h"
#include "validator/regions/operations.h"
#include "validator/regions/proof.h"

static uint64_t alignment_at(uint64_t align, uint64_t offset) {
  return offset ? min_u64(max_u64(align, 1), offset & -offset) : max_u64(align, 1);
}

static bool make_up(const PieceVec *pieces, uint64_t length) {
  uint64_t offset = 0;
  VEC_EACH (piece, pieces) {
    const Type *type = piece->type;
    if (piece->offset != offset || type->kind > TYPE_VECTOR || !type->store_size || type_scalar(type)->bits % 8)
      return false;
    offset += type->store_size;
  }
  return length && offset == length;
}

/* The pieces are the fields of a struct of scalars and vectors. A store makes its padding undef, which is a departure
 * to drop. */
static bool are_fields(const Proof *p, const PlainAccess *access, const PieceVec *pieces) {
  const Type *type = access->location.type;
  if (type->kind != TYPE_STRUCT || !type->count || type->count != pieces->count) return false;
  for (uint32_t i = 0, lane = 0; i < pieces->count; lane += type->fields[i++]->lane_count) {
    const Piece *piece = &pieces->items[i];
    if (piece->type != type->fields[i] || piece->type->kind > TYPE_VECTOR || !piece->type->lane_count ||
        type_scalar(piece->type)->bits % 8 || piece->offset != type->lanes[lane].offset)
      return false;
  }
  return !access->location.tag && (!access->stores || p->options->exact_copies || make_up(pieces, type->store_size));
}

static Node join_fields(Graph *g, const NodeVec *fields, const Type *type) {
  Node all = graph_special(g, type, OPERAND_POISON);
  for (uint32_t i = 0; i < fields->count; i++)
    all = graph_insert_field(g, all, fields->items[i], i);
  return all;
}

static const TbaaTag *tag_of(const Inst *inst, const Piece *piece) {
  for (const TbaaField *field = inst->tbaa_fields; field < inst->tbaa_fields + inst->tbaa_field_count; field++)
    if (field->offset <= piece->offset && piece->offset + piece->type->store_size <= field->offset + field->size)
      return field->tag;
  return inst->tbaa;
}

PlainAccess access_of_piece(Proof *p, const Goal *goal, Side side, const Piece *piece, bool stores) {
  const Inst *inst = goal->sides[side].at;
  uint32_t index = inst->call ? !stores : stores;
  Node pointer = goal_operand(p, goal, side, inst->operands[index]);
  uint64_t align = inst->call ? inst->call->arg_attrs[index].align : inst->align;
  return (PlainAccess){.location = {pointer ? graph_offset(p->graph, pointer, piece->offset) : NO_NODE, piece->type,
                                    tag_of(inst, piece)},
                       .stores = stores,
                       .align = alignment_at(align, piece->offset),
                       .flags = inst->call ? 0 : inst->flags,
                       .promises = synthetic_no_attributes()};
}

bool call_promises_nothing(Proof *p, const Goal *goal, uint64_t accessed) {
  const Inst *inst = goal->sides[SIDE_TARGET].at;
  const Call *call = inst->call;
  if (call->bundle_count || call->unmodelled || call->abi_mismatch || call->convention != call->function->convention)
    return false;
  if (call->attrs.flags & ~call->function->attrs.flags || call->attrs.excluded) return false;
  if (inst->flags & FLAG_MUSTTAIL || inst->result->flags) return false;
  if (!goal_allows_tail(p, NULL, inst) && !ir_declares_scope(inst)) return false;
  for (uint32_t i = 0; i < inst->operand_count; i++) {
    const ValueAttrs *attrs = &call->arg_attrs[i];
    const Type *type = inst->operands[i]->type;
    uint32_t allowed =
        type->kind == TYPE_POINTER ? ATTR_NOUNDEF | (graph_null_is_valid(p->graph, type) ? 0 : ATTR_NONNULL) : 0;
    if (attrs->flags & ~allowed || attrs->range.count || attrs->initializes_count || (attrs->align && !accessed))
      return false;
    if (max_u64(attrs->dereferenceable, attrs->dereferenceable_or_null) > accessed) return false;
  }
  return true;
}

static bool cuts_a_piece(const Inst *inst, const PieceVec *pieces) {
  for (const TbaaField *field = inst->tbaa_fields; field < inst->tbaa_fields + inst->tbaa_field_count; field++)
    VEC_EACH (piece, pieces) {
      bool overlaps =
          field->offset < piece->offset + piece->type->store_size && piece->offset < field->offset + field->size;
      if (overlaps && field->tag && (inst->tbaa || tag_of(inst, piece) != field->tag)) return true;
    }
  return false;
}

/* The accesses to the pieces answer for the rest of the instruction's UB. */
static bool has_no_other_ub(Proof *p, const Goal *goal, BulkKind kind, uint64_t length, const PieceVec *pieces) {
  const Inst *inst = goal->sides[SIDE_TARGET].at;
  if (!kind) return !synthetic_has_attributes(inst->result) && !attributes_require_definition(inst->result);
  if (!call_promises_nothing(p, goal, length) || cuts_a_piece(inst, pieces)) return false;
  VEC_EACH (piece, pieces)
    if (copy_may_skip(inst, piece->offset, piece->type->store_size)) return false;
  Node to = goal_operand(p, goal, SIDE_TARGET, inst->operands[0]),
       from = goal_operand(p, goal, SIDE_TARGET, inst->operands[1]);
  return kind == BULK_FILL || (to && from && address_apart(&p->memory, to, length, from, length));
}

static bool make(Proof *p, Goal *goal, Side side, PlainAccess *access, const SourceAccess *cover) {
  return side == SIDE_SOURCE ? access_in_source(p, goal, access) : access_in_target(p, goal, access, cover);
}

static Node stored_value(Proof *p, const Goal *goal, Side side, BulkKind kind, const Piece *piece) {
  Node value = goal_operand(p, goal, side, goal->sides[side].at->operands[kind == BULK_FILL]);
  if (!value) return NO_NODE;
  if (kind == BULK_FILL) return bytes_repeat(p->graph, value, piece->type);
  if (side == SIDE_SOURCE && graph_at(p->graph, value)->may_be_undef) return NO_NODE;
  const Type *type = graph_type(p->graph, value);
  for (uint32_t i = 0, lane = 0; type->kind == TYPE_STRUCT && i < type->count; lane += type->fields[i++]->lane_count)
    if (type->lanes[lane].offset == piece->offset) return graph_extract_field(p->graph, value, i);
  return bytes_extract(p->graph, value, piece->offset, piece->type, false);
}

static bool make_all(Proof *p, Goal *goal, Side side, BulkKind kind, const PieceVec *pieces) {
  const Inst *inst = goal->sides[side].at;
  NodeVec loaded = {0};
  for (uint32_t i = 0; i < pieces->count && (kind == BULK_COPY || inst->opcode == INST_LOAD); i++) {
    PlainAccess load = access_of_piece(p, goal, side, &pieces->items[i], false);
    if (!make(p, goal, side, &load, pieces->items[i].covers[false])) return false;
    VEC_PUSH(p->arena, &loaded, load.value);
  }
  if (side == SIDE_SOURCE && kind == BULK_COPY && !shared_undef_allows_copy(p, goal, &loaded)) return false;
  for (uint32_t i = 0; i < pieces->count && inst->opcode != INST_LOAD; i++) {
    PlainAccess store = access_of_piece(p, goal, side, &pieces->items[i], true);
    store.value = kind == BULK_COPY ? loaded.items[i] : stored_value(p, goal, side, kind, &pieces->items[i]);
    bool is_raw = side == SIDE_SOURCE && kind == BULK_COPY && store.location.pointer &&
                  graph_kind(p->graph, store.value) == NODE_LOAD;
    if (is_raw && !graph_at(p->graph, store.location.pointer)->is_private &&
        !graph_at(p->graph, goal_operand(p, goal, side, inst->operands[1]))->is_private)
      map_put(p->arena, &p->memory.copied, store.value, 1);
    if (!make(p, goal, side, &store, pieces->items[i].covers[true])) return false;
  }
  Node result = inst->opcode != INST_LOAD         ? NO_NODE
                : inst->type->kind == TYPE_STRUCT ? join_fields(p->graph, &loaded, inst->type)
                                                  : bytes_join(p->graph, &loaded, inst->type, false);
  if (inst->opcode == INST_LOAD && !result) return false;
  goal_define(p, goal, side, result);
  return true;
}

bool step_in_pieces(Proof *p, Goal *goal, Side side, const PieceVec *pieces) {
  const Inst *inst = goal->sides[side].at;
  uint64_t length;
  BulkKind kind = inst_bulk_kind(inst, &length);
  InstClass class = inst_class(inst);
  PlainAccess whole = class == CLASS_LOAD || class == CLASS_STORE ? access_of(p, goal, side) : (PlainAccess){0};
  if (whole.location.type) length = whole.location.type->store_size;
  bool is_struct = whole.location.type && whole.location.type->kind == TYPE_STRUCT;
  bool fits = is_struct ? side == SIDE_SOURCE && are_fields(p, &whole, pieces) : make_up(pieces, length);
  if (goal->is_reduced || !fits || (kind == BULK_COPY && side == SIDE_SOURCE && !p->options->exact_copies))
    return false;
  /* Poison would spread from one of the source's lanes to others. */
  const Type *type = whole.location.type, *first = pieces->items[0].type;
  if (side == SIDE_SOURCE && type && type->kind == TYPE_VECTOR && pieces->count == 1 && first != type &&
      first != type->element && !bytes_has_finer_lanes(first, type))
    return false;
  /* Bytes that share an undef would vary independently. Slices share none. */
  bool has_slices = is_struct && whole.location.pointer && graph_at(p->graph, whole.location.pointer)->is_private;
  if (side == SIDE_SOURCE && class == CLASS_LOAD && pieces->count > 1 && !has_slices &&
      graph_at(p->graph, goal->sides[side].memory)->may_be_undef)
    return false;
  if (side == SIDE_TARGET && !has_no_other_ub(p, goal, kind, length, pieces)) return false;
  /* The work is done on a copy, which is taken over only if every piece succeeds. */
  Goal *trial = goal_copy(p, goal);
  if (!make_all(p, trial, side, kind, pieces)) return false;
  goal->facts = trial->facts;
  goal->accesses = trial->accesses;
  goal->transient = trial->transient;
  trial->sides[side].loop = goal->sides[side].loop;
  goal->sides[side] = trial->sides[side];
  return true;
}
