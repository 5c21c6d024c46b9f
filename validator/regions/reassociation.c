/* A reduction takes its operands in another order. Each of these operations is associative and commutative, and is
 * poison if an operand is. The source's flags only make it poison more often; the target's operations have none. */
#include <stdlib.h>
#include <string.h>

#include "ir/synthetic.h"
#include "support/util.h"
#include "validator/regions/operations.h"
#include "validator/regions/rules.h"

enum { MOST_OPERANDS = 4096 };

bool operation_is_associative(const Graph *g, Node node) {
  static const char *const intrinsics[] = {"llvm.smin", "llvm.smax", "llvm.umin", "llvm.umax"};
  const NodeInfo *info = graph_at(g, node);
  Opcode opcode = graph_opcode(g, node);
  if (opcode == INST_COUNT || info->type->kind != TYPE_INT || inst_class(info->inst) != CLASS_FUNCTION) return false;
  for (size_t i = 0; i < COUNT_OF(intrinsics); i++)
    if (!strcmp(inst_intrinsic(info->inst), intrinsics[i]))
      return !synthetic_has_attributes(info->inst->result) &&
             !synthetic_has_attributes(&info->inst->call->arg_attrs[0]) &&
             !synthetic_has_attributes(&info->inst->call->arg_attrs[1]);
  return opcode == INST_ADD || opcode == INST_MUL || opcode == INST_AND || opcode == INST_OR || opcode == INST_XOR;
}

static bool is_identity(const Graph *g, Opcode opcode, Node node) {
  uint64_t value;
  if (opcode == INST_CALL || !graph_get_integer(g, node, &value)) return false;
  return value == (opcode == INST_MUL ? 1 : opcode == INST_AND ? low_mask(graph_type(g, node)->bits) : 0);
}

static int by_number(const void *a, const void *b) { return (*(Node *)a > *(Node *)b) - (*(Node *)a < *(Node *)b); }

typedef struct {
  Arena *arena;
  const Graph *graph;
  const Fact *facts;
  Node model;    /* one of the operations */
  Map has_flags; /* those of the target that are not taken apart, on either side */
  NodeVec operands[SIDE_COUNT];
} Reassociation;

/* In order, without identities, and without repeats where those change nothing. */
static bool find_operands(Reassociation *r, Side side, Node root) {
  const Graph *g = r->graph;
  Opcode opcode = graph_opcode(g, r->model);
  NodeVec work = {0}, all = {0};
  VEC_PUSH(r->arena, &work, root);
  for (uint32_t steps = 0; work.count; steps++) {
    if (steps > 2 * MOST_OPERANDS) return false;
    Node node = facts_resolve(g, r->facts, VEC_POP(&work));
    const NodeInfo *info = graph_at(g, node);
    bool is_alike = info->kind == NODE_OPERATION && info->shape == graph_at(g, r->model)->shape;
    if (is_alike && side == SIDE_TARGET && info->flags) map_put(r->arena, &r->has_flags, node, 1);
    if (is_alike && !map_get(&r->has_flags, node)) {
      VEC_PUSH(r->arena, &work, info->args[0]);
      VEC_PUSH(r->arena, &work, info->args[1]);
    } else if (!is_identity(g, opcode, node)) {
      VEC_PUSH(r->arena, &all, node);
    }
  }
  if (all.count) qsort(all.items, all.count, sizeof(Node), by_number);
  bool is_idempotent = opcode == INST_CALL || opcode == INST_AND || opcode == INST_OR;
  for (uint32_t i = 0; i < all.count; i++)
    if (!i || all.items[i] != all.items[i - 1] || !is_idempotent || graph_at(g, all.items[i])->may_be_undef)
      VEC_PUSH(r->arena, &r->operands[side], all.items[i]);
  return true;
}

bool lemma_by_reassociation(Lemmas *l, const Fact *facts, Claim claim) {
  const Graph *g = l->graph;
  if (claim.kind != CLAIM_REFINES || graph_type(g, claim.a) != graph_type(g, claim.b)) return false;
  Node model = facts_resolve(g, facts, claim.b);
  if (!operation_is_associative(g, model)) model = facts_resolve(g, facts, claim.a);
  if (!operation_is_associative(g, model)) return false;
  Arena scratch = {0};
  Reassociation r = {.arena = &scratch, .graph = g, .facts = facts, .model = model};
  const NodeVec *source = &r.operands[SIDE_SOURCE], *target = &r.operands[SIDE_TARGET];
  bool same = find_operands(&r, SIDE_TARGET, claim.b) && find_operands(&r, SIDE_SOURCE, claim.a) &&
              source->count == target->count &&
              (!source->count || !memcmp(source->items, target->items, source->count * sizeof(Node)));
  arena_free(&scratch);
  return same && lemma_record(l, facts, claim);
}
