/* How being defined passes between an operation and its arguments. LangRef, "Poison Values". */
#include "validator/regions/operations.h"
#include "validator/regions/rules.h"

static bool is_scalar(const Type *type) { return type->kind == TYPE_INT || type->kind == TYPE_POINTER; }

bool operation_keeps_defined(const Graph *g, Node node) {
  const NodeInfo *info = graph_at(g, node);
  uint64_t amount;
  if (info->kind != NODE_OPERATION || info->flags || !is_scalar(info->type)) return false;
  switch (info->inst->opcode) {
  case INST_ADD:
  case INST_SUB:
  case INST_MUL:
  case INST_AND:
  case INST_OR:
  case INST_XOR:
  case INST_TRUNC:
  case INST_ZEXT:
  case INST_SEXT:
  case INST_SELECT:
  case INST_PTRTOINT:
  case INST_GETELEMENTPTR:
  case INST_ICMP: return true;
  case INST_SHL:
  case INST_LSHR:
  case INST_ASHR: return graph_get_integer(g, info->args[1], &amount) && amount < info->type->bits;
  default: return false;
  }
}

bool lemma_by_operands(Lemmas *l, const Fact *facts, Claim claim) {
  if (claim.kind != CLAIM_DEFINED || !operation_keeps_defined(l->graph, claim.a)) return false;
  for (uint32_t i = 0; i < graph_at(l->graph, claim.a)->count; i++)
    if (!lemma_is_known(l, facts, (Claim){CLAIM_DEFINED, graph_arg(l->graph, claim.a, i), NO_NODE})) return false;
  return lemma_record(l, facts, claim);
}

bool lemma_by_refinement(Lemmas *l, const Fact *facts, Node source, Node target) {
  return lemma_is_known(l, facts, (Claim){CLAIM_DEFINED, source, NO_NODE}) &&
         lemma_is_known(l, facts, claim_refines(source, target)) &&
         lemma_record(l, facts, (Claim){CLAIM_DEFINED, target, NO_NODE});
}

/* A flag rules out that two values of the argument give one result. */
static bool loses_no_bits(const Graph *g, const NodeInfo *info, uint32_t index) {
  uint64_t constant;
  if (info->inst->opcode == INST_GETELEMENTPTR) {
    const GepStep *step = &info->inst->steps[index - 1];
    return info->flags & FLAG_INBOUNDS && !step->is_field && step->bytes &&
           graph_type(g, info->args[index])->bits <= info->type->index_bits;
  }
  if (!(info->flags & (FLAG_NSW | FLAG_NUW)) || index) return false;
  if (info->inst->opcode == INST_TRUNC) return true;
  return graph_get_integer(g, info->args[1], &constant) && (constant || info->inst->opcode == INST_SHL);
}

/* An argument that is poison makes the result poison. Where each of its values gives another result, the same goes for
 * undef. */
static bool needs_defined_argument(const Graph *g, const NodeInfo *info, uint32_t index) {
  const NodeInfo *argument = graph_at(g, info->args[index]);
  if (!argument->type || !is_scalar(argument->type) || !is_scalar(info->type)) return false;
  switch (info->inst->opcode) {
  case INST_ADD:
  case INST_SUB:
  case INST_XOR:
  case INST_ZEXT:
  case INST_SEXT:
  case INST_ATTRIBUTES: return true;
  case INST_GETELEMENTPTR: return !index || !argument->may_be_undef || loses_no_bits(g, info, index);
  case INST_MUL:
  case INST_SHL:
  case INST_TRUNC: return !argument->may_be_undef || loses_no_bits(g, info, index);
  case INST_SELECT: return !index && !argument->may_be_undef;
  case INST_UDIV:
  case INST_SDIV:
  case INST_UREM:
  case INST_SREM:
  case INST_LSHR:
  case INST_ASHR:
  case INST_AND:
  case INST_OR:
  case INST_PTRTOINT:
  case INST_ICMP: return !argument->may_be_undef;
  case INST_CALL: return inst_class(info->inst) == CLASS_FUNCTION && !index && !argument->may_be_undef;
  default: return false;
  }
}

/* Recursion is bounded by `depth`. */
static void spread(Lemmas *l, const Fact *facts, Node node, uint32_t depth) {
  const NodeInfo *info = graph_at(l->graph, node);
  for (uint32_t i = 0; depth && info->kind == NODE_OPERATION && i < info->count; i++) {
    Claim defined = {CLAIM_DEFINED, info->args[i], NO_NODE};
    if (!needs_defined_argument(l->graph, info, i) || lemma_is_known(l, facts, defined)) continue;
    lemma_record(l, facts, defined);
    spread(l, facts, defined.a, depth - 1);
  }
}

void lemma_spread_definition(Lemmas *l, const Fact *facts, Node node) {
  enum { DEEPEST = 16 };
  spread(l, facts, node, DEEPEST);
}

bool lemma_by_true_condition(Lemmas *l, const Fact *facts, Claim claim, Node known) {
  return claim.kind == CLAIM_TRUE && lemma_is_known(l, facts, (Claim){CLAIM_TRUE, known, NO_NODE}) &&
         lemma_is_known(l, facts, claim_refines(known, claim.a)) && lemma_record(l, facts, claim);
}

Node operation_round_trip(const Graph *g, const Fact *facts, Node node) {
  if (graph_opcode(g, node) != INST_INTTOPTR) return NO_NODE;
  Node address = facts_resolve(g, facts, graph_arg(g, node, 0));
  if (graph_opcode(g, address) != INST_PTRTOINT) return NO_NODE;
  const Type *type = graph_type(g, node);
  bool is_whole = type->kind == TYPE_POINTER && !type->unstable && graph_type(g, address)->bits == type->bits;
  return is_whole && graph_type(g, graph_arg(g, address, 0)) == type ? graph_arg(g, address, 0) : NO_NODE;
}

/* LangRef, "Pointer Aliasing Rules": the result is based on the pointer, so it reaches at least as much. The graph
 * takes it not to be based on a hidden alloca. */
bool lemma_by_round_trip(Lemmas *l, const Fact *facts, Claim claim) {
  Node pointer = claim.kind == CLAIM_REFINES ? operation_round_trip(l->graph, facts, claim.b) : NO_NODE;
  if (!pointer || l->keeps_provenance) return false;
  const NodeInfo *info = graph_at(l->graph, pointer);
  return !info->may_be_hidden && !info->is_private && lemma_is_known(l, facts, claim_refines(claim.a, pointer)) &&
         lemma_record(l, facts, claim);
}
