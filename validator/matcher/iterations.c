/* One side goes through its loop while the other stands still. The source goes first, so that each access of the target
 * finds its cover. */
#include "validator/matcher/body.h"
#include "validator/regions/operations.h"
#include "validator/regions/rules.h"

/* ---- The source's choices ---- */

void iterations_offer_outcomes(Iterations *run, const Goal *goal) {
  enum { MOST_FACTS = 20000 };
  Arena *arena = run->matcher->arena;
  VEC(const Fact *) latest_first = {0};
  const Fact *fact = goal->facts;
  for (uint32_t scanned = 0; fact && scanned < MOST_FACTS; fact = fact->parent, scanned++)
    if (fact->claim.kind == CLAIM_OUTCOME && map_get(&run->matcher->target_choices, fact->claim.b))
      VEC_PUSH(arena, &latest_first, fact);
  while (latest_first.count) {
    fact = VEC_POP(&latest_first);
    VEC_PUSH(arena, &run->outcomes, (OfferedOutcome){fact, false});
  }
  run->takes_outcomes = true;
}

static bool look_alike(Matcher *m, Node source, Node target) {
  NodeInfo a = *graph_at(m->graph, source), b = *graph_at(m->graph, target);
  if (a.shape != b.shape || a.count != b.count) return false;
  uint32_t equal = 0;
  for (uint32_t i = 0; i < a.count; i++)
    equal += samples_agreeing(m, a.args[i], b.args[i]) > SAMPLE_COUNT / 2 || (a.count == 2 && a.args[i] == b.args[!i]);
  return equal == a.count;
}

/* The lanes are in the order of the iterations. One result serves several where the target has hoisted the choice. */
static bool step_source_choice(Iterations *run, Goal *goal) {
  enum { SAME_AND_NEW, ALIKE_AND_NEW, ALIKE, ROUNDS };
  Matcher *m = run->matcher;
  Node operation = step_operation(m->proof, goal, SIDE_SOURCE);
  for (uint32_t round = 0; operation && run->takes_outcomes && round < ROUNDS; round++)
    VEC_EACH (outcome, &run->outcomes) {
      Node made = outcome->fact->claim.a;
      if ((outcome->is_taken && round != ALIKE) ||
          !(round == SAME_AND_NEW ? made == operation : look_alike(m, operation, made)))
        continue;
      if (step_source(m->proof, goal, outcome->fact)) return outcome->is_taken = true;
    }
  return step_source(m->proof, goal, NULL);
}

/* ---- The target's accesses ---- */

static bool may_cover(Matcher *m, const PlainAccess *made, const PlainAccess *own, bool exactly) {
  if (made->stores != own->stores || made->location.type->store_size < own->location.type->store_size) return false;
  return accesses_may_share_pointer(m, made->location.pointer, own->location.pointer, true) ||
         (!exactly && samples_agreeing(m, made->location.pointer, own->location.pointer) > SAMPLE_COUNT / 2);
}

/* The first lane of a vector takes a query. The others lie at offsets from it, which promise nothing. */
static bool step_with_cover(Proof *p, Goal *goal, const SourceAccess *cover, Node pointer) {
  Node given = cover->made.location.pointer;
  if (given != pointer && !graph_at(p->graph, pointer)->flags &&
      address_equal(address_of(&p->memory, given), address_of(&p->memory, pointer)) &&
      goal_shows(p, goal, CLAIM_DEFINED, pointer))
    lemma_by_address(&p->memory, goal->facts, claim_refines(given, pointer));
  const Inst *inst = goal->sides[SIDE_TARGET].at;
  bool is_placed = (inst->scopes.count || inst->noalias.count) && step_scoped_access(p, goal, cover);
  if (!is_placed && !step_target(p, goal, cover)) return false;
  lemma_by_refinement(&p->lemmas, goal->facts, given, pointer);
  return true;
}

static bool step_if_covered(Matcher *m, Goal *goal, const PlainAccess *own, bool exactly) {
  enum { MOST_TRIED = 2 };
  uint32_t tried = 0;
  for (const SourceAccess *access = goal->accesses; access && tried < MOST_TRIED; access = access->earlier) {
    if (!may_cover(m, &access->made, own, exactly)) continue;
    if (step_with_cover(m->proof, goal, access, own->location.pointer)) return true;
    tried++;
  }
  return false;
}

static bool step_target_covered(Iterations *run, Goal *goal) {
  Matcher *m = run->matcher;
  PlainAccess own = access_of(m->proof, goal, SIDE_TARGET);
  if (!own.location.pointer) return false;
  for (bool exactly = true;; exactly = false) {
    if (step_if_covered(m, goal, &own, exactly)) return true;
    VEC_EACH (access, &run->conditional)
      if (may_cover(m, access->made, &own, exactly) && step_recall_arm(m->proof, goal, access->merge, access->arm) &&
          step_if_covered(m, goal, &own, exactly))
        return true;
    if (!exactly) return step_target(m->proof, goal, NULL);
  }
}

/* ---- Blocks ---- */

static bool step_one(Iterations *run, Side side, Goal *goal) {
  Matcher *m = run->matcher;
  const Inst *inst = goal->sides[side].at;
  InstClass class = inst_class(inst);
  if (side == SIDE_SOURCE)
    return class == CLASS_CHOICE ? step_source_choice(run, goal) : step_source(m->proof, goal, NULL);
  if (inst->opcode == INST_LOAD || inst->opcode == INST_STORE) return step_target_covered(run, goal);
  if (!step_target(m->proof, goal, NULL)) return false;
  if (class == CLASS_CHOICE)
    map_put(m->arena, &m->target_choices, registers_get(&goal->sides[side].registers, inst->reg), 1);
  return true;
}

static void note_memory(Iterations *run, Side side, const Goal *goal) {
  NodeVec *memories = &run->memories[side];
  if (!memories->count || VEC_LAST(memories) != goal->sides[side].memory)
    VEC_PUSH(run->matcher->arena, memories, goal->sides[side].memory);
}

static Goal *merged(Iterations *run, Side side, const GoalVec *arms) {
  if (arms->count < 2) return arms->count ? arms->items[0] : NULL;
  Goal *goal = goals_merge(run->matcher->proof, arms);
  for (uint32_t arm = 0; side == SIDE_SOURCE && !run->takes_outcomes && arm < arms->count; arm++) {
    const SourceAccess *common = goal->accesses;
    for (const SourceAccess *own = arms->items[arm]->accesses; own; own = own->earlier) {
      while (common && common->depth > own->depth)
        common = common->earlier;
      if (own == common) break;
      VEC_PUSH(run->matcher->arena, &run->conditional, (ConditionalAccess){goal->facts->merge, arm, &own->made});
    }
  }
  return goal;
}

/* The one successor within the loop, if the others leave it. */
static const Block *way_on(const Cfg *cfg, const LoopBody *body, const Inst *branch) {
  const Block *inside = NULL;
  for (uint32_t i = 0; i < branch->block_count; i++) {
    if (!cfg_in_loop(cfg, branch->blocks[i]->index, body->head->index)) continue;
    if (inside && inside != branch->blocks[i]) return NULL;
    inside = branch->blocks[i];
  }
  return inside;
}

static bool step_terminator(Proof *p, const LoopBody *body, Goal *goal) {
  const Inst *last = goal->sides[body->side].at;
  if (inst_class(last) == CLASS_JUMP)
    return body->side == SIDE_SOURCE ? step_source(p, goal, NULL) : step_target(p, goal, NULL);
  const Block *next = way_on(p->cfgs[body->side], body, last);
  return next ? step_edge(p, goal, body->side, next) : step_branch(p, goal, body->side);
}

static bool step_if_decided(Proof *p, Goal *goal) {
  const Inst *last = goal->sides[SIDE_TARGET].at;
  for (uint32_t i = 0; last->block_count == 2 && i < 2; i++)
    if (step_edge(p, goal, SIDE_TARGET, last->blocks[i])) return true;
  return false;
}

bool iterations_go_back(Proof *p, const LoopBody *body, Goal *goal) {
  return step_terminator(p, body, goal) && !goal->is_reduced;
}

static void note_stuck(Matcher *m, const Goal *goal) {
  for (Side side = SIDE_SOURCE; side < SIDE_COUNT; side++)
    m->stuck_in_body[side] = goal->sides[side].at;
}

static Goal *run_once(Iterations *run, const LoopBody *body, Goal *first) {
  Matcher *m = run->matcher;
  Side side = body->side;
  const Cfg *cfg = m->proof->cfgs[side];
  GoalVec *waiting = ARENA_ARRAY(m->arena, GoalVec, body->blocks.count);
  uint32_t paths = 1;
  VEC_PUSH(m->arena, &waiting[0], first);
  for (uint32_t i = 0; i < body->blocks.count; i++) {
    Goal *goal = merged(run, side, &waiting[i]);
    if (!goal) continue;
    paths -= waiting[i].count;
    for (bool stepped = true; stepped; stepped = step_one(run, side, goal)) {
      if (side == SIDE_TARGET && !paths) note_memory(run, side, goal);
      if (goal->sides[side].at == ir_terminator(body->blocks.items[i])) break;
    }
    note_stuck(m, goal);
    if (goal->sides[side].at != ir_terminator(body->blocks.items[i]) || m->work > m->most_work) return NULL;
    if (body->blocks.items[i] == body->latch) return goal;
    bool is_decided = side == SIDE_TARGET && run->decides_masks && step_if_decided(m->proof, goal);
    if (!is_decided && !step_terminator(m->proof, body, goal)) return NULL;
    GoalVec next = goal->is_reduced ? goal->next : (GoalVec){&goal, 1, 1};
    VEC_EACH (successor, &next) {
      uint32_t block = (*successor)->sides[side].at->parent->index;
      if (!cfg_in_loop(cfg, block, body->head->index)) return NULL;
      VEC_PUSH(m->arena, &waiting[cfg->blocks[block].position - cfg->blocks[body->head->index].position], *successor);
      paths++;
    }
  }
  return NULL;
}

Goal *iterations_run(Iterations *run, const LoopBody *body, Goal *goal, uint32_t count) {
  Matcher *m = run->matcher;
  Side side = body->side;
  run->memories[side].count = 0;
  note_memory(run, side, goal);
  if (side == SIDE_SOURCE) run->carried.count = 0;
  for (uint32_t i = 0; i < count; i++) {
    if ((i && !iterations_go_back(m->proof, body, goal)) || !(goal = run_once(run, body, goal))) return NULL;
    if (side == SIDE_TARGET) continue;
    VEC_PUSH(m->arena, &run->memories[side], goal->sides[side].memory);
    VEC_EACH (carried, &body->carried)
      VEC_PUSH(m->arena, &run->carried, goal_operand(m->proof, goal, side, carried->next));
  }
  return goal;
}

/* ---- Memory ---- */

/* Each side's latest merge is split. Recursion is bounded by `depth`. */
static bool refines_by_cases(Proof *p, const Fact *facts, Claim claim, uint32_t depth) {
  Node phi = facts_resolve(p->graph, facts, claim.a);
  if (graph_kind(p->graph, phi) != NODE_PHI || depth) phi = facts_resolve(p->graph, facts, claim.b);
  if (graph_kind(p->graph, phi) != NODE_PHI || depth == 2 || (depth && phi != claim.b)) {
    Claim absurd = {CLAIM_TRUE, graph_integer(p->graph, p->graph->boolean, 0), NO_NODE};
    return (depth == 2 && lemma_holds(&p->lemmas, facts, absurd) && lemma_by_contradiction(&p->lemmas, facts, claim)) ||
           lemma_holds(&p->lemmas, facts, claim);
  }
  const Merge *merge = graph_at(p->graph, phi)->merge;
  const Fact **cases = ARENA_ARRAY(p->arena, const Fact *, merge->count);
  for (uint32_t arm = 0; arm < merge->count; arm++)
    if (!refines_by_cases(p, cases[arm] = facts_in_case(&p->lemmas, facts, merge, arm), claim, depth + 1)) return false;
  return lemma_by_cases(&p->lemmas, facts, claim, cases);
}

void iterations_compare_memories(Iterations *run, const Goal *goal) {
  const NodeVec *source = &run->memories[SIDE_SOURCE], *target = &run->memories[SIDE_TARGET];
  uint32_t iterations = source->count - 1, stores = target->count - 1;
  for (uint32_t i = 1; stores % iterations == 0 && i <= iterations; i++) {
    Claim claim = claim_refines(source->items[i], target->items[i * stores / iterations]);
    if (!refines_by_cases(run->matcher->proof, goal->facts, claim, 0)) return;
  }
}
