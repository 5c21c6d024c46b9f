/* Which of the source's accesses covers one of the target's. */
#include "support/util.h"
#include "validator/matcher/matcher.h"
#include "validator/regions/operations.h"

enum { MOST_RECENT = 6, MOST_TRIED = 3 };

bool accesses_may_share_pointer(Matcher *m, Node a, Node b, bool exactly) {
  if (!a || !b || graph_type(m->graph, a) != graph_type(m->graph, b)) return false;
  if (a == b || address_equal(address_of(&m->proof->memory, a), address_of(&m->proof->memory, b))) return true;
  if (exactly) return false;
  Node x = address_of(&m->proof->memory, a).base, y = address_of(&m->proof->memory, b).base;
  bool are_objects = graph_kind(m->graph, x) <= NODE_ALLOCA && graph_kind(m->graph, y) <= NODE_ALLOCA;
  return (x == y || !are_objects) && samples_suggest_equal(m, a, b);
}

/* Recursion is bounded by `depth`. */
static Node without_decided_selects(Matcher *m, const Fact *facts, Node node, uint32_t depth) {
  enum { MOST_ARGUMENTS = 4 };
  Graph *g = m->graph;
  NodeInfo info = *graph_at(g, node);
  if (!depth || info.kind != NODE_OPERATION || info.count > MOST_ARGUMENTS || operation_may_trap(g, node)) return node;
  if (info.inst->opcode == INST_SELECT && graph_type(g, info.args[0]) == g->boolean) {
    for (uint32_t arm = 1; arm <= 2; arm++) {
      Claim taken = {CLAIM_TRUE, arm == 1 ? info.args[0] : graph_not(g, info.args[0]), NO_NODE};
      if (lemma_is_known(&m->proof->lemmas, facts, taken))
        return without_decided_selects(m, facts, info.args[arm], depth - 1);
    }
    return node;
  }
  Node args[MOST_ARGUMENTS];
  for (uint32_t i = 0; i < info.count; i++)
    args[i] = without_decided_selects(m, facts, info.args[i], depth - 1);
  return graph_rebuild(g, node, args);
}

/* Two accesses that were sunk below their branch have become one through a select. The samples do not know which way
 * the source has gone. */
bool accesses_may_share_pointer_in(Matcher *m, const Goal *goal, Node source, Node target, bool exactly) {
  enum { DEEPEST = 4 };
  if (accesses_may_share_pointer(m, source, target, exactly)) return true;
  if (!source || !target || m->has_same_branches ||
      (!m->selected_by[SIDE_SOURCE].count && !m->selected_by[SIDE_TARGET].count))
    return false;
  Node a = without_decided_selects(m, goal->facts, source, DEEPEST);
  Node b = without_decided_selects(m, goal->facts, target, DEEPEST);
  return (a != source || b != target) && accesses_may_share_pointer(m, a, b, exactly);
}

/* A value that the target overwrites has to be one that the source stores too. */
static const SourceAccess *find_same_store(Matcher *m, const Goal *goal, const PlainAccess *own) {
  const SourceAccess *access = own->stores && own->value ? goal->accesses : NULL;
  for (uint32_t scanned = 0; access && scanned < MOST_COVERS; access = access->earlier, scanned++)
    if (access->made.stores && access->made.value == own->value &&
        accesses_may_share_pointer(m, access->made.location.pointer, own->location.pointer, true))
      return access_is_covered(m->proof, goal, &access->made, own) ? access : NULL;
  return NULL;
}

const SourceAccess *accesses_find_cover(Matcher *m, const Goal *goal, const PlainAccess *own, bool exactly) {
  const SourceAccess *access = find_same_store(m, goal, own);
  if (access) return access;
  access = goal->accesses;
  for (uint32_t scanned = 0, tried = 0; access && scanned < MOST_COVERS && tried < MOST_TRIED;
       access = access->earlier, scanned++) {
    bool needs_store = own->stores && (exactly || !address_is_hidden(&m->proof->memory, access->made.location.pointer));
    if ((needs_store && !access->made.stores) ||
        own->location.type->store_size > access->made.location.type->store_size)
      continue;
    Node given = access->made.location.pointer;
    bool is_recent = scanned < MOST_RECENT;
    if (is_recent ? !accesses_may_share_pointer_in(m, goal, given, own->location.pointer, exactly)
                  : !accesses_may_share_pointer(m, given, own->location.pointer, exactly))
      continue;
    if (access_is_covered(m->proof, goal, &access->made, own)) return access;
    tried++;
  }
  return NULL;
}

bool accesses_step_covered(Matcher *m, Goal *goal, bool exactly) {
  PlainAccess own = access_of(m->proof, goal, SIDE_TARGET);
  const SourceAccess *cover = accesses_find_cover(m, goal, &own, exactly);
  if (!cover || !step_target(m->proof, goal, cover)) return false;
  if (own.stores) accesses_share_memory(m, goal);
  return true;
}

bool accesses_store_is_sunk(Matcher *m, const Goal *goal) {
  PlainAccess own = access_of(m->proof, goal, SIDE_TARGET);
  if (goal->sides[SIDE_SOURCE].memory == goal->sides[SIDE_TARGET].memory || !find_same_store(m, goal, &own))
    return false;
  return goal->sides[SIDE_SOURCE].at->opcode != INST_STORE || access_of(m->proof, goal, SIDE_SOURCE).value != own.value;
}

bool accesses_overwrites(Matcher *m, const Goal *goal) {
  Node pointer = access_of(m->proof, goal, SIDE_SOURCE).location.pointer;
  const SourceAccess *access = goal->accesses;
  for (uint32_t scanned = 0; access && scanned < MOST_COVERS; access = access->earlier, scanned++)
    if (access->made.stores && accesses_may_share_pointer(m, access->made.location.pointer, pointer, true)) return true;
  return false;
}

bool accesses_store_awaits_source(Matcher *m, const Goal *goal) {
  PlainAccess own = access_of(m->proof, goal, SIDE_TARGET);
  if (!own.stores || !own.location.pointer || !m->has_same_branches) return false;
  const Inst *inst = goal->sides[SIDE_SOURCE].at;
  for (uint32_t scanned = 0; scanned < MOST_COVERS; scanned++) {
    InstClass class = inst_class(inst);
    if (class >= CLASS_BRANCH && inst->opcode != INST_PHI) break;
    Node pointer = class == CLASS_STORE ? accesses_foresee(m, goal, SIDE_SOURCE, inst->operands[1]) : NO_NODE;
    if (accesses_may_share_pointer(m, pointer, own.location.pointer, true)) return true;
    inst = class == CLASS_JUMP ? inst->blocks[0]->insts : inst + 1;
  }
  return false;
}

static uint32_t count_from(const Inst *inst, Opcode opcode) {
  uint32_t count = 0;
  for (; inst < ir_terminator(inst->parent); inst++)
    count += inst->opcode == opcode;
  return count;
}

uint32_t accesses_count(const Function *f) {
  uint32_t loads = 0, stores = 0;
  for (const Block *block = f->blocks; block < f->blocks + f->block_count; block++) {
    loads += count_from(block->insts, INST_LOAD);
    stores += count_from(block->insts, INST_STORE);
  }
  return stores + loads / 4;
}

static bool step_if_covered(Matcher *m, Goal *goal) {
  InstClass class = inst_class(goal->sides[SIDE_TARGET].at);
  if (class == CLASS_LOAD || class == CLASS_STORE)
    return accesses_step_covered(m, goal, true) || accesses_step_covered(m, goal, false);
  return class == CLASS_FUNCTION && step_target(m->proof, goal, NULL);
}

/* The same up to the next branch, since splicing or the pass may have cut a block in two. */
static int64_t count_to_branch(const Inst *inst, Opcode opcode) {
  enum { MOST_BLOCKS = 4 };
  int64_t count = count_from(inst, opcode);
  for (uint32_t i = 0; i < MOST_BLOCKS && inst_class(ir_terminator(inst->parent)) == CLASS_JUMP; i++) {
    inst = ir_terminator(inst->parent)->blocks[0]->insts;
    count += count_from(inst, opcode);
  }
  return count;
}

void accesses_run_sunk(Matcher *m, Goal *goal) {
  const Inst *source = goal->sides[SIDE_SOURCE].at, *first = goal->sides[SIDE_TARGET].at, *end = first;
  int64_t loads = count_to_branch(first, INST_LOAD) - count_to_branch(source, INST_LOAD);
  int64_t stores = count_to_branch(first, INST_STORE) - count_to_branch(source, INST_STORE);
  if (!goal->accesses || (loads <= 0 && stores <= 0)) return;
  Goal *trial = goal_copy(m->proof, goal);
  for (const Inst *inst = first; (loads > 0 || stores > 0) && step_if_covered(m, trial); inst++)
    if ((inst->opcode == INST_LOAD && loads-- > 0) || (inst->opcode == INST_STORE && stores-- > 0)) end = inst + 1;
  while (goal->sides[SIDE_TARGET].at < end && step_if_covered(m, goal))
    m->work++;
}

/* Recursion is bounded by `depth`. */
static Node foresee(Matcher *m, const Goal *goal, Side side, const Operand *operand, uint32_t depth) {
  enum { DEEPEST = 6, MOST_OPERANDS = 4 };
  const Inst *next = goal->sides[side].at;
  const Inst *inst = operand->kind == OPERAND_REGISTER ? m->definitions[side][operand->reg] : NULL;
  if (!inst || inst->parent != next->parent || inst < next) return goal_operand(m->proof, goal, side, operand);
  if (depth == DEEPEST || inst_class(inst) != CLASS_FUNCTION || inst->operand_count > MOST_OPERANDS) return NO_NODE;
  Node args[MOST_OPERANDS];
  for (uint32_t i = 0; i < inst->operand_count; i++)
    if (!(args[i] = foresee(m, goal, side, inst->operands[i], depth + 1))) return NO_NODE;
  return graph_operation(m->graph, inst, args);
}

Node accesses_foresee(Matcher *m, const Goal *goal, Side side, const Operand *operand) {
  return foresee(m, goal, side, operand, 0);
}
