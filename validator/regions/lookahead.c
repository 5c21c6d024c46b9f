/* UB that the source meets only later. It excuses the target's UB now, as long as nothing in between can be seen or can
 * keep the source from getting there. So the source is run ahead, on every path, up to its next effect. */
#include "ir/inlined_scopes.h"
#include "validator/regions/exclusions.h"
#include "validator/regions/operations.h"
#include "validator/regions/proof.h"

enum { MOST_STEPS = 400, MOST_BRANCHES = 8 };

typedef struct {
  Proof *proof;
  Claim claim;               /* what is sought, or else */
  const PlainAccess *access; /* one that covers this one of the target's */
  uint32_t steps, branches;
  bool has_passed_declaration; /* of a scope, on some path. The cover's scopes then bear out none of the target's */
  Node pointer;                /* of the covers that were found */
  bool pointers_differ;
} Lookahead;

static bool is_found(Lookahead *l, const Goal *ahead, bool tries_hard) {
  Proof *p = l->proof;
  if (l->claim.a) return (tries_hard ? lemma_holds : lemma_is_known)(&p->lemmas, ahead->facts, l->claim);
  const PlainAccess *cover = tries_hard && ahead->accesses ? &ahead->accesses->made : NULL;
  if (!cover || !access_is_covered(p, ahead, cover, l->access)) return false;
  if (!exclusions_note_covered(p, ahead, l->access, l->has_passed_declaration ? NULL : cover)) return false;
  l->pointers_differ |= l->pointer && l->pointer != cover->location.pointer;
  l->pointer = cover->location.pointer;
  return true;
}

/* The instructions after which it is worth a query. */
static bool may_settle(const Lookahead *l, const Inst *inst) {
  InstClass class = inst_class(inst);
  if (!l->claim.a) return class == CLASS_LOAD || class == CLASS_STORE;
  return class == CLASS_ASSUME || (inst->opcode >= INST_UDIV && inst->opcode <= INST_SREM);
}

/* A fill, a copy, the declaration of a scope and a lifetime marker return, and show the outside nothing. What can be
 * loaded after one could be loaded before it, unless it is that object's marker. */
static bool pass_effect(Lookahead *l, Goal *ahead) {
  Proof *p = l->proof;
  const Inst *inst = ahead->sides[SIDE_SOURCE].at;
  uint32_t ends = FN_WILLRETURN | FN_NOUNWIND;
  if (l->access && (l->access->stores || l->access->flags)) return false;
  if (inst->opcode != INST_CALL || inst_class(inst) != CLASS_EFFECT) return false;
  if ((inst_call_flags(inst) & (ends | FN_NORETURN)) != ends) return false;
  if (ir_declares_scope(inst)) {
    l->has_passed_declaration = true;
    goal_define(p, ahead, SIDE_SOURCE, NO_NODE);
    return true;
  }
  if (inst_is_lifetime_marker(inst)) {
    Node alloca = goal_operand(p, ahead, SIDE_SOURCE, inst->operands[0]);
    const Location *loaded = l->access ? &l->access->location : NULL;
    if (!alloca || (loaded && !address_apart(&p->memory, alloca, 0, loaded->pointer, loaded->type->store_size)))
      return false;
  } else if (!inst_bulk_kind(inst, &(uint64_t){0})) {
    return false;
  }
  Node operation = step_operation(p, ahead, SIDE_SOURCE);
  if (!operation) return false;
  goal_assume_arguments(p, ahead, SIDE_SOURCE);
  NodeInfo info = *graph_at(p->graph, operation);
  ahead->sides[SIDE_SOURCE].memory =
      memory_clobber(&p->memory, ahead->sides[SIDE_SOURCE].memory, inst, &(NodeVec){(Node *)info.args, info.count, 0});
  goal_define(p, ahead, SIDE_SOURCE, NO_NODE);
  return true;
}

/* As `llvm.assume(false)` does, or one that a phi has made false on this path. */
static bool assumes_constant(Proof *p, const Goal *ahead, const Inst *assumption) {
  Node condition = goal_operand(p, ahead, SIDE_SOURCE, assumption->operands[0]);
  return condition && !graph_at(p->graph, condition)->newest;
}

static bool is_found_on_all_paths(Lookahead *l, Goal *ahead) {
  Proof *p = l->proof;
  for (; ++l->steps < MOST_STEPS;) {
    const Inst *inst = ahead->sides[SIDE_SOURCE].at;
    InstClass class = inst_class(inst);
    if (class == CLASS_UNREACHABLE) return true;
    if (class == CLASS_BRANCH) break;
    const SourceAccess *before = ahead->accesses;
    if (!step_source(p, ahead, NULL) && !pass_effect(l, ahead)) {
      goal_assume_arguments(p, ahead, SIDE_SOURCE);
      return l->claim.a && is_found(l, ahead, true);
    }
    if (class == CLASS_ASSUME && assumes_constant(p, ahead, inst) && step_impossible(p, ahead)) return true;
    if (is_found(l, ahead, may_settle(l, inst) && (l->claim.a || ahead->accesses != before))) return true;
  }
  if (l->steps >= MOST_STEPS || ++l->branches > MOST_BRANCHES || !step_branch(p, ahead, SIDE_SOURCE)) return false;
  VEC_EACH (next, &ahead->next)
    if (!(l->claim.a && is_found(l, *next, true)) && !step_impossible(p, *next) && !is_found_on_all_paths(l, *next))
      return false;
  return true;
}

bool lookahead_shows(Proof *p, Goal *goal, Claim claim) {
  if (!claim.a) return false;
  if (!lemma_holds(&p->lemmas, goal->facts, claim) &&
      !is_found_on_all_paths(&(Lookahead){.proof = p, .claim = claim}, goal_copy(p, goal)))
    return false;
  goal->facts = facts_add(&p->lemmas, goal->facts, claim);
  return true;
}

bool lookahead_covers(Proof *p, const Goal *goal, const PlainAccess *access, Node *pointer) {
  Node first_new = p->graph->nodes.count;
  Lookahead l = {.proof = p, .access = access};
  if (!is_found_on_all_paths(&l, goal_copy(p, goal))) return false;
  /* A variable that was made on the way means nothing to the goal. */
  if (l.pointer && !l.pointers_differ && graph_at(p->graph, l.pointer)->newest < first_new) *pointer = l.pointer;
  return true;
}
