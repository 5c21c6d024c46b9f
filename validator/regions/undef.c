/* How much undef a memory holds on one path. A node's flag only says that it may hold some, on any path. */
#include "validator/regions/memory.h"
#include "validator/regions/operations.h"

enum { DEEPEST_VALUE = 6, MOST_STEPS = 2000 };

typedef struct {
  Lemmas *lemmas;
  MemoryUndef most; /* that is allowed */
  uint32_t steps;
} UndefWalk;

static bool holds_no_more(UndefWalk *w, const Fact *facts, Node memory);

/* An instruction with one result for each input gives one value, or poison, if each operand is one. Recursion is
 * bounded by `depth`. */
static bool is_one_value(UndefWalk *w, const Fact *facts, Node node, uint32_t depth) {
  const NodeInfo *info = graph_at(w->lemmas->graph, node);
  if (!info->may_be_undef || lemma_is_known(w->lemmas, facts, (Claim){CLAIM_DEFINED, node, NO_NODE})) return true;
  if (!depth || ++w->steps > MOST_STEPS) return false;
  bool is_function = info->kind == NODE_OPERATION && inst_class(info->inst) == CLASS_FUNCTION &&
                     (info->type->kind == TYPE_INT || info->type->kind == TYPE_POINTER);
  if (!is_function && info->kind != NODE_PHI) return false;
  for (uint32_t i = 0; i < info->count; i++)
    if (!is_one_value(w, facts, info->args[i], depth - 1)) return false;
  return true;
}

/* A load and a store move whole bytes. Recursion is bounded by the number of steps. */
static bool may_be_stored(UndefWalk *w, const Fact *facts, Node value) {
  const Graph *g = w->lemmas->graph;
  const NodeInfo *info = graph_at(g, value);
  if (type_has_padding(info->type)) return false;
  if (is_one_value(w, facts, value, DEEPEST_VALUE)) return true;
  if (w->most == HOLDS_NO_UNDEF || ++w->steps > MOST_STEPS) return false;
  for (uint32_t i = 0; info->kind == NODE_PHI && i < info->count; i++)
    if (!may_be_stored(w, facts, info->args[i])) return false;
  if (info->kind == NODE_LOAD) return holds_no_more(w, facts, info->args[0]);
  return info->kind == NODE_PHI || graph_is_special(g, value, OPERAND_UNDEF);
}

/* An atomic update, a library function or an intrinsic may compute with the undef bytes that it finds. What an unknown
 * callee writes is an input. */
static bool keeps_bytes_whole(const NodeInfo *clobber) {
  const Inst *inst = clobber->inst;
  BulkKind kind = inst_bulk_kind(inst, &(uint64_t){0});
  const Function *callee = inst->call ? inst->call->function : NULL;
  bool is_unknown = inst->call && !(callee && (callee->intrinsic || callee->libcall));
  return kind == BULK_COPY || (!clobber->shape && (kind || is_unknown || inst_is_lifetime_marker(inst)));
}

static bool top_holds_no_more(UndefWalk *w, const Fact *facts, const NodeInfo *info) {
  switch (info->kind) {
  case NODE_VARIABLE: return info->shape == HOLDS_UNDEF_BYTES && w->most == HOLDS_UNDEF_BYTES;
  case NODE_STORE: return may_be_stored(w, facts, info->args[2]);
  case NODE_CLOBBER: return w->most == HOLDS_NO_UNDEF ? !info->shape : keeps_bytes_whole(info);
  case NODE_PHI:
    if (!facts_include(facts, info->merge->fact)) return false;
    for (uint32_t arm = 0; arm < info->count; arm++)
      if (!holds_no_more(w, facts_in_case(w->lemmas, facts, info->merge, arm), info->args[arm])) return false;
    return true;
  default: return true;
  }
}

/* Recursion is bounded by the number of steps. */
static bool holds_no_more(UndefWalk *w, const Fact *facts, Node memory) {
  const Graph *g = w->lemmas->graph;
  for (; graph_at(g, memory)->may_be_undef; memory = graph_arg(g, memory, 0)) {
    const NodeInfo *info = graph_at(g, memory);
    if (++w->steps > MOST_STEPS || !top_holds_no_more(w, facts, info)) return false;
    if (info->kind == NODE_PHI || info->kind == NODE_VARIABLE) break;
  }
  return true;
}

MemoryUndef memory_undef(Lemmas *l, const Fact *facts, Node memory) {
  if (holds_no_more(&(UndefWalk){l, HOLDS_NO_UNDEF, 0}, facts, memory)) return HOLDS_NO_UNDEF;
  /* A constant may hold any set of values, and a copy or a load may be of a constant. */
  bool is_whole =
      !l->graph->constants_may_be_undef && holds_no_more(&(UndefWalk){l, HOLDS_UNDEF_BYTES, 0}, facts, memory);
  return is_whole ? HOLDS_UNDEF_BYTES : HOLDS_ANY_UNDEF;
}

/* The undef of a constant is one for each byte. */
bool value_has_whole_bytes(Lemmas *l, const Fact *facts, Node value) {
  return graph_opcode(l->graph, value) == INST_LOAD ||
         may_be_stored(&(UndefWalk){l, HOLDS_UNDEF_BYTES, 0}, facts, value);
}
