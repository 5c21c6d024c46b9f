/* Operations that need no node: some on constants, so that a counter that is stepped through a loop stays a constant,
 * steps of a counter that add up, and the extraction of a lane or a field that was just inserted. */
#include <string.h>

#include "ir/synthetic.h"
#include "support/util.h"
#include "validator/regions/operations.h"

static bool fits_signed(int64_t value, uint32_t bits) { return sign_extended((uint64_t)value, bits) == value; }

static bool compare(IntPredicate predicate, uint64_t a, uint64_t b, uint32_t bits) {
  int64_t x = sign_extended(a, bits), y = sign_extended(b, bits);
  const bool results[] = {[ICMP_EQ] = a == b,
                          [ICMP_NE] = a != b,
                          [ICMP_UGT] = a > b,
                          [ICMP_UGE] = a >= b,
                          [ICMP_ULT] = a<b, [ICMP_ULE] = a <= b, [ICMP_SGT] = x> y,
                          [ICMP_SGE] = x >= y,
                          [ICMP_SLT] = x < y,
                          [ICMP_SLE] = x <= y};
  return results[predicate];
}

/* False where a flag makes the result poison. */
static bool arithmetic(Opcode opcode, Flags flags, uint64_t a, uint64_t b, uint32_t bits, uint64_t *result) {
  int64_t x = sign_extended(a, bits), y = sign_extended(b, bits), exact;
  bool wraps = opcode == INST_ADD ? __builtin_add_overflow(a, b, result) : __builtin_sub_overflow(a, b, result);
  bool overflows = opcode == INST_ADD ? __builtin_add_overflow(x, y, &exact) : __builtin_sub_overflow(x, y, &exact);
  if (flags & FLAG_NUW && (wraps || *result > low_mask(bits))) return false;
  return !(flags & FLAG_NSW && (overflows || !fits_signed(exact, bits)));
}

/* Only of numbers so small that no flag can make the product poison. */
static bool small_product(uint64_t a, uint64_t b, uint32_t bits, uint64_t *result) {
  return !__builtin_mul_overflow(a, b, result) && (a | b | *result) <= low_mask(bits) / 2;
}

static bool evaluate(const NodeInfo *info, uint64_t a, uint64_t b, uint32_t bits, uint64_t *result) {
  bool is_negative = sign_extended(a, bits) < 0;
  switch (info->inst->opcode) {
  case INST_ADD:
  case INST_SUB: return arithmetic(info->inst->opcode, info->flags, a, b, bits, result);
  case INST_MUL: return small_product(a, b, bits, result);
  case INST_SHL: return b < bits && small_product(a, (uint64_t)1 << b, bits, result);
  case INST_ZEXT: *result = a; return !(info->flags && is_negative);
  case INST_SEXT: *result = (uint64_t)sign_extended(a, bits); return true;
  case INST_TRUNC: *result = a; return !info->flags || a <= low_mask(info->type->bits) / 2;
  case INST_XOR: *result = a ^ b; return true;
  case INST_AND: *result = a & b; return true;
  case INST_OR: *result = a | b; return !(info->flags && a & b);
  case INST_LSHR: *result = a >> b % bits; return b < bits && (!info->flags || *result << b == a);
  case INST_ICMP:
    *result = compare(info->inst->predicate, a, b, bits);
    return !info->flags || is_negative == (sign_extended(b, bits) < 0);
  default: return false;
  }
}

/* The lane that was last inserted there. */
static Node inserted_lane(const Graph *g, Node vector, Node index) {
  uint64_t wanted, written;
  if (!graph_get_integer(g, index, &wanted)) return NO_NODE;
  for (; graph_opcode(g, vector) == INST_INSERTELEMENT; vector = graph_arg(g, vector, 0)) {
    if (!graph_get_integer(g, graph_arg(g, vector, 2), &written) || written >= graph_type(g, vector)->count) break;
    if (written == wanted) return graph_arg(g, vector, 1);
  }
  return NO_NODE;
}

/* The field that was last inserted there. */
static Node inserted_field(const Graph *g, const NodeInfo *extraction) {
  Node aggregate = extraction->args[0];
  for (; graph_opcode(g, aggregate) == INST_INSERTVALUE; aggregate = graph_arg(g, aggregate, 0)) {
    const Inst *insertion = graph_at(g, aggregate)->inst;
    if (insertion->indices[0] != extraction->inst->indices[0]) continue;
    return insertion->index_count == 1 && extraction->inst->index_count == 1 ? graph_arg(g, aggregate, 1) : NO_NODE;
  }
  return NO_NODE;
}

/* A struct that is taken apart and put together again. The fields of one that holds undef would vary independently. */
static Node rebuilt_struct(const Graph *g, const NodeInfo *insertion) {
  const Type *type = insertion->type;
  Node whole = NO_NODE;
  for (uint64_t field = type->count; type->kind == TYPE_STRUCT && field--;
       insertion = graph_at(g, insertion->args[0])) {
    if (insertion->kind != NODE_OPERATION || insertion->inst->opcode != INST_INSERTVALUE) return NO_NODE;
    if (graph_opcode(g, insertion->args[1]) != INST_EXTRACTVALUE) return NO_NODE;
    const NodeInfo *extraction = graph_at(g, insertion->args[1]);
    const Inst *in = insertion->inst, *out = extraction->inst;
    if (in->index_count != 1 || out->index_count != 1 || (uint64_t)in->indices[0] != field ||
        out->indices[0] != in->indices[0])
      return NO_NODE;
    if (whole && whole != extraction->args[0]) return NO_NODE;
    whole = extraction->args[0];
  }
  return whole && graph_type(g, whole) == type && !graph_at(g, whole)->may_be_undef ? whole : NO_NODE;
}

static Node with_arguments(Graph *g, NodeInfo operation, Node a, Node b) {
  operation.args = (Node[]){a, b};
  return graph_make(g, operation);
}

/* Two steps in one direction break a flag exactly if their sum does. The steps are small, so the sum does not wrap. */
static Node joined_steps(Graph *g, const NodeInfo *outer) {
  Opcode opcode = outer->inst->opcode;
  if (outer->count != 2 || (opcode != INST_ADD && (opcode != INST_GETELEMENTPTR || outer->inst->steps->is_field)))
    return NO_NODE;
  uint64_t first, second;
  if (!graph_get_integer(g, outer->args[1], &second))
    return opcode == INST_ADD && graph_get_integer(g, outer->args[0], &first)
               ? with_arguments(g, *outer, outer->args[1], outer->args[0])
               : NO_NODE;
  if (opcode == INST_ADD && !second) return outer->args[0];
  const NodeInfo *inner = graph_at(g, outer->args[0]);
  const Type *type = graph_type(g, outer->args[1]);
  if (inner->kind != NODE_OPERATION || inner->shape != outer->shape || inner->flags != outer->flags ||
      graph_type(g, inner->args[1]) != type || !graph_get_integer(g, inner->args[1], &first))
    return NO_NODE;
  int64_t a = sign_extended(first, type->bits), b = sign_extended(second, type->bits);
  if (!fits_signed(a, 24) || !fits_signed(b, 24) || !fits_signed(a + b, type->bits)) return NO_NODE;
  if ((outer->flags && (a < 0) != (b < 0)) || (outer->flags & FLAG_NUW && a < 0)) return NO_NODE;
  if (opcode == INST_GETELEMENTPTR && (outer->inst->steps->bytes > INT8_MAX || outer->type->index_bits < 32))
    return NO_NODE;
  Node base = inner->args[0];
  return with_arguments(g, *outer, base, graph_integer(g, type, (uint64_t)(a + b)));
}

Node graph_fold(Graph *g, const NodeInfo *operation) {
  Node joined = g->joins_steps ? joined_steps(g, operation) : NO_NODE;
  if (joined) return joined;
  if (operation->inst->opcode == INST_EXTRACTELEMENT) return inserted_lane(g, operation->args[0], operation->args[1]);
  if (!strcmp(inst_intrinsic(operation->inst), "llvm.vscale") && inst_class(operation->inst) == CLASS_FUNCTION &&
      operation->type->bits >= 32 && !synthetic_has_attributes(operation->inst->result))
    return graph_integer(g, operation->type, g->pair->vscale);
  if (operation->inst->opcode == INST_EXTRACTVALUE) return inserted_field(g, operation);
  if (operation->inst->opcode == INST_INSERTVALUE) return rebuilt_struct(g, operation);
  uint64_t values[2] = {0}, result;
  if (operation->inst->opcode == INST_SELECT && !operation->flags && graph_get_integer(g, operation->args[0], &result))
    return operation->args[result ? 1 : 2];
  if (operation->type->kind != TYPE_INT || operation->type->bits > 64 || !operation->count || operation->count > 2)
    return NO_NODE;
  for (uint32_t i = 0; i < operation->count; i++)
    if (!graph_get_integer(g, operation->args[i], &values[i])) return NO_NODE;
  if (!evaluate(operation, values[0], values[1], graph_type(g, operation->args[0])->bits, &result)) return NO_NODE;
  return graph_integer(g, operation->type, result);
}
