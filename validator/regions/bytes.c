#include "validator/regions/bytes.h"

/* Every bit of its bytes is one of its own. */
static bool is_plain(const Type *type, bool puns_pointers) {
  const Type *scalar = type_scalar(type);
  bool is_number = scalar->kind == TYPE_INT || (scalar->kind == TYPE_FLOAT && scalar->real != REAL_PPC_FP128);
  bool is_address = type->kind == TYPE_POINTER && puns_pointers && !type->unstable && type->index_bits == type->bits;
  return (is_number || is_address) && !(scalar->bits % 8) && type->store_size &&
         type->store_size * 8 <= WIDEST_MADE_INTEGER;
}

bool bytes_has_finer_lanes(const Type *vector, const Type *other) {
  return vector != other && vector->kind == TYPE_VECTOR && is_plain(vector, false) && is_plain(other, false) &&
         vector->store_size == other->store_size && type_scalar(other)->bits % vector->element->bits == 0;
}

static const Type *integer_of(Graph *g, uint64_t bytes) { return graph_integer_type(g, (uint32_t)bytes * 8); }

static Node as_integer(Graph *g, Node value) {
  const Type *type = graph_type(g, value);
  if (type->kind == TYPE_INT) return value;
  return graph_cast(g, type->kind == TYPE_POINTER ? INST_PTRTOINT : INST_BITCAST, integer_of(g, type->store_size),
                    value);
}

static Node from_integer(Graph *g, Node value, const Type *type) {
  return type->kind == TYPE_INT ? value
                                : graph_cast(g, type->kind == TYPE_POINTER ? INST_INTTOPTR : INST_BITCAST, type, value);
}

static Node shifted(Graph *g, Opcode opcode, Node value, uint64_t offset, uint64_t size) {
  const Type *type = graph_type(g, value);
  uint64_t bytes = g->pair->big_endian ? type->store_size - size - offset : offset;
  return bytes ? graph_binary(g, opcode, value, graph_integer(g, type, 8 * bytes)) : value;
}

/* A vector is poison lane by lane and an integer as a whole, so only whole lanes are taken from one. */
static Node extract_lane(Graph *g, Node vector, uint64_t offset, const Type *type) {
  const Type *element = graph_type(g, vector)->element;
  if (type != element || !is_plain(element, true) || offset % element->store_size) return NO_NODE;
  return graph_extract_element(g, vector, offset / element->store_size);
}

Node bytes_extract(Graph *g, Node value, uint64_t offset, const Type *type, bool puns_pointers) {
  const Type *whole = graph_type(g, value);
  if (offset > whole->store_size || type->store_size > whole->store_size - offset) return NO_NODE;
  if (type == whole) return value;
  if (whole->kind == TYPE_VECTOR && bytes_has_finer_lanes(type, whole)) return graph_cast(g, INST_BITCAST, type, value);
  if (whole->kind == TYPE_VECTOR) return extract_lane(g, value, offset, type);
  if (!is_plain(whole, puns_pointers) || !is_plain(type, puns_pointers)) return NO_NODE;
  if (whole->kind == TYPE_POINTER && type->kind == TYPE_POINTER) return NO_NODE;
  if (graph_is_special(g, value, OPERAND_UNDEF)) return graph_special(g, type, OPERAND_UNDEF);
  Node bits = shifted(g, INST_LSHR, as_integer(g, value), offset, type->store_size);
  if (type->store_size < whole->store_size) bits = graph_cast(g, INST_TRUNC, integer_of(g, type->store_size), bits);
  return from_integer(g, bits, type);
}

static Node join_lanes(Graph *g, const NodeVec *parts, const Type *type) {
  Node vector = graph_special(g, type, OPERAND_POISON);
  if (parts->count != type->count || !is_plain(type->element, true)) return NO_NODE;
  for (uint32_t i = 0; i < parts->count; i++) {
    if (graph_type(g, parts->items[i]) != type->element) return NO_NODE;
    vector = graph_insert_element(g, vector, parts->items[i], i);
  }
  return vector;
}

Node bytes_join(Graph *g, const NodeVec *parts, const Type *type, bool puns_pointers) {
  if (parts->count == 1 && bytes_has_finer_lanes(graph_type(g, parts->items[0]), type))
    return graph_cast(g, INST_BITCAST, type, parts->items[0]);
  if (parts->count == 1) return bytes_extract(g, parts->items[0], 0, type, puns_pointers);
  if (type->kind == TYPE_VECTOR) return join_lanes(g, parts, type);
  if (!is_plain(type, puns_pointers)) return NO_NODE;
  Node all = NO_NODE;
  uint64_t offset = 0;
  VEC_EACH (part, parts) {
    const Type *own = graph_type(g, *part);
    if (!is_plain(own, puns_pointers && type->kind != TYPE_POINTER) || own->store_size >= type->store_size ||
        own->store_size > type->store_size - offset)
      return NO_NODE;
    Node wide = graph_cast(g, INST_ZEXT, integer_of(g, type->store_size), as_integer(g, *part));
    wide = shifted(g, INST_SHL, wide, offset, own->store_size);
    all = all ? graph_binary(g, INST_OR, all, wide) : wide;
    offset += own->store_size;
  }
  return offset == type->store_size ? from_integer(g, all, type) : NO_NODE;
}

Node bytes_repeat(Graph *g, Node byte, const Type *type) {
  uint64_t value;
  if (!is_plain(type, true) || !graph_get_integer(g, byte, &value)) return NO_NODE;
  if (!value) return graph_special(g, type, OPERAND_ZERO);
  if (type->kind == TYPE_POINTER || type->store_size > sizeof value) return NO_NODE;
  return from_integer(g, graph_integer(g, integer_of(g, type->store_size), value * (UINT64_MAX / 0xff)), type);
}
