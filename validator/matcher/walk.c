/* Walks both functions together, and picks the next step for each goal. */
#include "validator/matcher/walk.h"
#include "support/util.h"
#include "validator/regions/bytes.h"
#include "validator/regions/exclusions.h"
#include "validator/regions/operations.h"

enum { MOST_LAPS = 300 };

/* ---- Moving ---- */

static bool only_jumps(const Matcher *m, Side side, const Inst *first) {
  return inst_class(first) == CLASS_JUMP && !block_of(m, side, first)->loop_size;
}

void walk_note_edge(Matcher *m, Task *task, Side side, const Inst *from) {
  const CfgBlock *block = block_of(m, side, at(task, side));
  bool is_back = block->position <= block_of(m, side, from)->position;
  task->at_join[side] = block->loop_size || (block->predecessors.count > 1 && !only_jumps(m, side, at(task, side)));
  if (side == SIDE_SOURCE) {
    task->source_laps += is_back;
    task->has_foreseen = false;
    if (block->loop_size) task->source_has_lapped = is_back;
    task->source_branches = block->loop_size ? 0 : task->source_branches + (from->block_count > 1);
  } else {
    task->source_laps = 0;
    task->comes_back = is_back;
    task->awaited_load = NULL;
    task->speculating = NULL;
  }
}

void walk_resume(Matcher *m, Goal *goal) {
  Task task = {.goal = goal, .has_split = true};
  for (Side side = SIDE_SOURCE; side < SIDE_COUNT; side++) {
    const CfgBlock *block = block_of(m, side, at(&task, side));
    task.at_join[side] = block->loop_size || (block->predecessors.count > 1 && !only_jumps(m, side, at(&task, side)));
  }
  queue_add(m, task);
}

/* The instruction needs no partner. */
static bool is_free(Matcher *m, const Task *task, Side side) {
  switch (inst_class(at(task, side))) {
  case CLASS_FUNCTION:
  case CLASS_ASSUME:
  case CLASS_ALLOCA:
  case CLASS_JUMP: return true;
  case CLASS_CHOICE: return inst_is_defined_function(at(task, side));
  case CLASS_LOAD:
  case CLASS_STORE: return accesses_private_pointer(m, task->goal, side);
  case CLASS_EFFECT:
    return step_is_private_marker(m->proof, task->goal, side) ||
           exclusions_is_lone_declaration(m->proof, side, at(task, side));
  default: return false;
  }
}

bool walk_run_freely(Matcher *m, Task *task, Side side, bool stops_before_loop) {
  while (!task->at_join[side] && is_free(m, task, side)) {
    const Inst *inst = at(task, side);
    if (stops_before_loop && inst->opcode == INST_BR && block_of(m, side, inst->blocks[0]->insts)->loop_size) break;
    if (inst->opcode == INST_SELECT) map_put(m->arena, &m->selected_by[side], operand(m, task, side, 0), 1);
    m->work++;
    bool has_stepped =
        side == SIDE_SOURCE ? step_source(m->proof, task->goal, NULL) : step_target(m->proof, task->goal, NULL);
    bool may_be_struct = side == SIDE_SOURCE && (inst->opcode == INST_LOAD || inst->opcode == INST_STORE);
    if (!has_stepped && !(may_be_struct && accesses_step_source_in_pieces(m, task->goal, NULL))) return false;
    if (inst->opcode == INST_BR) walk_note_edge(m, task, side, inst);
  }
  return true;
}

static bool may_have_threaded(const Matcher *m, const Task *task) {
  return !m->has_same_branches && task->at_join[SIDE_TARGET] &&
         !block_of(m, SIDE_TARGET, at(task, SIDE_TARGET))->loop_size;
}

WalkStatus walk_enqueue_successors(Matcher *m, const Task *task) {
  VEC_EACH (next, &task->goal->next) {
    Task successor = *task;
    successor.goal = *next;
    for (Side side = SIDE_SOURCE; side < SIDE_COUNT; side++) {
      if (!(*next)->sides[side].moved) continue;
      walk_note_edge(m, &successor, side, at(task, side));
      for (successor.last_edge = 0; at(task, side)->blocks[successor.last_edge] != at(&successor, side)->parent;)
        successor.last_edge++;
    }
    if (successor.has_split && successor.at_join[SIDE_SOURCE] != successor.at_join[SIDE_TARGET])
      branches_decide_before_join(m, &successor);
    if (may_have_threaded(m, &successor)) branches_thread_source(m, &successor);
    queue_add(m, successor);
  }
  return WALK_DONE;
}

/* ---- Accesses ---- */

static Node pointer_of(Matcher *m, const Task *task, Side side) {
  return operand(m, task, side, at(task, side)->opcode == INST_STORE);
}

static bool step_covered(Matcher *m, Task *task, bool exactly) { return accesses_step_covered(m, task->goal, exactly); }
static WalkStatus step_lone_access(Matcher *m, Task *task) { return progress_if(accesses_step_lone(m, task->goal)); }

static bool accesses_match(Matcher *m, const Task *task) {
  if (at(task, SIDE_SOURCE)->opcode != at(task, SIDE_TARGET)->opcode) return false;
  if (m->has_spread_calls && at(task, SIDE_SOURCE)->opcode == INST_STORE) return true;
  return accesses_may_share_pointer_in(m, task->goal, pointer_of(m, task, SIDE_SOURCE),
                                       pointer_of(m, task, SIDE_TARGET), false);
}

static bool is_bulk(const Inst *inst) { return inst_bulk_kind(inst, &(uint64_t){0}); }

/* The source's fill or copy has no partner: it is of an alloca that is gone, or short enough to become a plain store.
 */
static bool source_bulk_is_gone(Matcher *m, const Task *task) {
  uint64_t length, other;
  BulkKind kind = inst_bulk_kind(at(task, SIDE_SOURCE), &length);
  if (!kind || accesses_private_pointer(m, task->goal, SIDE_SOURCE)) return kind;
  return length && length <= sizeof(uint64_t) && !(inst_bulk_kind(at(task, SIDE_TARGET), &other) && other == length);
}

static WalkStatus step_accesses(Matcher *m, Task *task) {
  Goal *goal = task->goal;
  bool stores = at(task, SIDE_SOURCE)->opcode == INST_STORE;
  const Type *whole = access_of(m->proof, goal, SIDE_SOURCE).location.type,
             *part = access_of(m->proof, goal, SIDE_TARGET).location.type;
  if (part->store_size < whole->store_size && accesses_step_source_in_pieces(m, goal, part)) return WALK_ON;
  if (bytes_has_finer_lanes(part, whole) && accesses_step_source_in_pieces(m, goal, part)) return WALK_ON;
  if (bytes_has_finer_lanes(whole, part) && step_source(m->proof, goal, NULL)) {
    Piece piece = {0, whole, {goal->accesses, goal->accesses}};
    if (step_in_pieces(m->proof, goal, SIDE_TARGET, &(PieceVec){&piece, 1, 1}) && stores)
      accesses_share_memory(m, goal);
    return WALK_ON;
  }
  if (part != whole && !stores && step_covered(m, task, true)) return WALK_ON;
  if (!step_source(m->proof, goal, NULL)) return WALK_STUCK;
  if (step_target(m->proof, goal, goal->accesses) && stores) accesses_share_memory(m, goal);
  return WALK_ON;
}

/* ---- One step ---- */

static WalkStatus step_at_effects(Matcher *m, Task *task) {
  m->has_behaviour = true;
  if (step_indirect_branches(m->proof, task->goal)) return walk_enqueue_successors(m, task);
  if (accesses_step_effects(m, task->goal)) return task->goal->is_reduced ? walk_enqueue_successors(m, task) : WALK_ON;
  if (step_source(m->proof, task->goal, NULL)) return WALK_ON;
  if (is_bulk(at(task, SIDE_SOURCE)) && accesses_step_source_in_pieces(m, task->goal, NULL)) return WALK_ON;
  return progress_if(is_bulk(at(task, SIDE_TARGET)) && accesses_step_target_in_pieces(m, task->goal));
}

/* One way from the branch enters a loop without another branch. */
static bool leads_to_loop(const Matcher *m, const Inst *branch) {
  enum { MOST_JUMPS = 4 };
  for (uint32_t i = 0; i < branch->block_count; i++) {
    const Inst *last = branch;
    for (uint32_t jumps = 0, edge = i; jumps < MOST_JUMPS && (!jumps || inst_class(last) == CLASS_JUMP);
         jumps++, edge = 0) {
      const Inst *next = ir_terminator(last->blocks[edge]);
      if (block_of(m, SIDE_TARGET, next)->position <= block_of(m, SIDE_TARGET, branch)->position) break;
      if (block_of(m, SIDE_TARGET, next)->loop_size) return true;
      last = next;
    }
  }
  return false;
}

/* The source's first branch in its loop is the one that the target has before its own, as after rotation. */
static bool is_loop_guard(Matcher *m, const Task *task) {
  enum { MOST_STEPS = 100 };
  bool is_peeled_switch = at(task, SIDE_TARGET)->opcode == INST_SWITCH && !m->has_more_loops;
  if (!is_peeled_switch && (!leads_to_loop(m, at(task, SIDE_TARGET)) ||
                            (m->has_unrolled_loops && loops_is_rotated(m->proof->cfgs[SIDE_SOURCE],
                                                                       at(task, SIDE_SOURCE)->parent->index, false))))
    return false;
  Task ahead = {.goal = goal_copy(m->proof, task->goal)};
  for (uint32_t i = 0; i < MOST_STEPS && step_source(m->proof, ahead.goal, NULL);)
    i++;
  if (inst_class(at(&ahead, SIDE_SOURCE)) != CLASS_BRANCH) return false;
  if (unswitched_is_invariant(m, at(&ahead, SIDE_SOURCE), at(task, SIDE_SOURCE)->parent->index)) return false;
  /* A branch that stays within the loop has been unswitched too. */
  if (!cfg_leaves(m->proof->cfgs[SIDE_SOURCE], at(&ahead, SIDE_SOURCE)->parent->index,
                  at(task, SIDE_SOURCE)->parent->index) &&
      m->has_more_loops)
    return false;
  Node a = operand(m, &ahead, SIDE_SOURCE, 0), b = operand(m, &ahead, SIDE_TARGET, 0);
  if (!a || !b || graph_type(m->graph, a) != graph_type(m->graph, b)) return false;
  return samples_suggest_equal(m, a, b) ||
         (graph_type(m->graph, b) == m->graph->boolean && samples_suggest_equal(m, a, graph_not(m->graph, b)));
}

static uint32_t accesses_before_branch(const Inst *inst) {
  uint32_t count = 0;
  for (; inst < ir_terminator(inst->parent); inst++)
    count += inst_class(inst) != CLASS_FUNCTION;
  return count;
}

/* The rest of the target's block may be the copy of the source's head that rotation has made. */
static bool is_at_copy_of_head(Matcher *m, const Task *task) {
  const Inst *source = at(task, SIDE_SOURCE), *target = at(task, SIDE_TARGET);
  uint32_t head = source->parent->index, count = accesses_before_branch(target);
  if (!m->has_same_branches && loop_head_is_copied(m, task->goal)) return true;
  return !m->has_same_branches && inst_class(ir_terminator(target->parent)) == CLASS_BRANCH &&
         cfg_leaves(m->proof->cfgs[SIDE_SOURCE], head, head) && (count || task->source_laps) &&
         count <= accesses_before_branch(source) && !m->has_unrolled_loops;
}

static bool step_frozen_test(Matcher *m, Task *task) {
  const Inst *freeze = at(task, SIDE_TARGET);
  if (!unswitched_is_frozen_test(freeze) || !choices_step_target(m, task, false)) return false;
  unswitched_take_frozen(m, task->goal, freeze);
  return true;
}

/* The source stands at the head of a loop. The target first does what it has hoisted out of that loop. */
static bool catch_up(Matcher *m, Task *task, WalkStatus *progress) {
  InstClass class = inst_class(at(task, SIDE_TARGET));
  *progress = WALK_ON;
  if (task->at_join[SIDE_TARGET]) {
    task->at_join[SIDE_TARGET] = false;
    return true;
  }
  if (!task->source_laps && step_frozen_test(m, task)) return true;
  /* The target is in its own copy of the head, which is no loop's if the back edge has become dead. */
  if (m->has_same_blocks && branches_are_twins(m, task)) return false;
  bool source_is_back = !m->has_unrolled_loops && loops_source_is_back_at_cut(m, task);
  if (source_is_back && class == CLASS_BRANCH) {
    *progress = branches_step_one(m, task, SIDE_TARGET);
    return *progress != WALK_STUCK;
  }
  if (!source_is_back && (m->has_fewer_loops || task->source_laps) && !(class == CLASS_BRANCH && task->has_split) &&
      !loops_target_is_heading_for_one(m, task))
    return false;
  if (class == CLASS_BRANCH && (m->has_more_loops || m->has_unrolled_loops)) lone_loop_define_count(m, task);
  if (class == CLASS_BRANCH && branches_step_decided(m, task, SIDE_TARGET)) return true;
  if (!source_is_back && is_at_copy_of_head(m, task)) return false;
  if (class == CLASS_LOAD && task->source_laps && m->has_unrolled_loops && !step_covered(m, task, true)) return false;
  if (class == CLASS_LOAD && task->source_laps && m->has_unrolled_loops) return true;
  if (class == CLASS_BRANCH && !is_loop_guard(m, task))
    *progress = branches_step_one(m, task, SIDE_TARGET);
  else if (class == CLASS_CHOICE)
    *progress = progress_if(choices_step_target(m, task, false));
  else if (is_access(class) && step_covered(m, task, true))
    return true;
  else
    *progress = progress_if(class == CLASS_LOAD && step_target(m->proof, task->goal, NULL));
  return *progress != WALK_STUCK;
}

/* The target is at the head of a loop, and the source is not yet where that loop is cut. */
static WalkStatus advance_source(Matcher *m, Task *task) {
  InstClass class = inst_class(at(task, SIDE_SOURCE));
  if (task->at_join[SIDE_SOURCE]) {
    task->at_join[SIDE_SOURCE] = false;
    return WALK_ON;
  }
  if (class == CLASS_BRANCH) return branches_step_one(m, task, SIDE_SOURCE);
  if (class == CLASS_CHOICE) return choices_step_source(m, task);
  if (source_bulk_is_gone(m, task)) return progress_if(accesses_step_source_in_pieces(m, task->goal, NULL));
  return is_access(class) ? step_lone_access(m, task) : progress_if(step_source(m->proof, task->goal, NULL));
}

/* The target's load has been hoisted above the source's branch if the target goes on to the same branch. */
static bool target_reaches_same_branch(Matcher *m, const Task *task) {
  const Inst *source = at(task, SIDE_SOURCE), *last = ir_terminator(at(task, SIDE_TARGET)->parent);
  if (source->opcode != last->opcode || inst_class(last) != CLASS_BRANCH) return false;
  Node tested = operand(m, task, SIDE_SOURCE, 0),
       other = accesses_foresee(m, task->goal, SIDE_TARGET, last->operands[0]);
  if (!tested || !other || graph_type(m->graph, tested) != graph_type(m->graph, other)) return false;
  return samples_suggest_equal(m, tested, other) ||
         (source->opcode == INST_BR && samples_suggest_equal(m, tested, graph_not(m->graph, other)));
}

static WalkStatus step_at_target_access(Matcher *m, Task *task, InstClass source) {
  if (is_access(source) && accesses_store_is_sunk(m, task->goal) && step_covered(m, task, true)) return WALK_ON;
  if (is_access(source) && accesses_match(m, task)) return step_accesses(m, task);
  if (is_access(source) && accesses_store_awaits_source(m, task->goal)) return step_lone_access(m, task);
  if (step_covered(m, task, true)) return WALK_ON;
  /* Where the blocks are the same, the source does not run on through a loop in search of a cover. */
  if (m->has_same_branches && task->source_laps > 1) return WALK_STUCK;
  bool loads = at(task, SIDE_TARGET)->opcode == INST_LOAD;
  /* The load was speculated, and on this path the source does without it. */
  const Inst *target = at(task, SIDE_TARGET);
  bool is_speculated = loads && (task->awaited_load == target || task->speculating == target->parent);
  if (is_speculated && step_target(m->proof, task->goal, NULL)) {
    task->speculating = target->parent;
    return WALK_ON;
  }
  if (loads && loops_may_be_hoisted(m, task) && step_target(m->proof, task->goal, NULL)) return WALK_ON;
  if (is_access(source)) return step_lone_access(m, task);
  if (source == CLASS_CHOICE) return choices_step_source(m, task);
  if (step_covered(m, task, false) || accesses_step_target_in_pieces(m, task->goal)) return WALK_ON;
  bool may_branch = source == CLASS_BRANCH && !branches_are_twins(m, task);
  if (may_branch && branches_step_decided(m, task, SIDE_SOURCE)) return WALK_ON;
  /* An access is better made beside the source's, which gives it the same address. */
  bool waits = may_branch && (!loads || !target_reaches_same_branch(m, task));
  if (waits) task->awaited_load = at(task, SIDE_TARGET);
  if (!waits && step_target(m->proof, task->goal, NULL)) return WALK_ON;
  return may_branch ? branches_step_one(m, task, SIDE_SOURCE) : progress_if(step_source(m->proof, task->goal, NULL));
}

/* A pass may do anything to the code after such an access. */
static bool has_accessed_null(Matcher *m, const Task *task) {
  const SourceAccess *latest = task->goal->accesses;
  return latest &&
         graph_kind(m->graph, address_of(&m->proof->memory, latest->made.location.pointer).base) == NODE_CONSTANT;
}

static WalkStatus step(Matcher *m, Task *task) {
  InstClass source = inst_class(at(task, SIDE_SOURCE)), target = inst_class(at(task, SIDE_TARGET));
  suspect_watch(m, task);
  if (has_accessed_null(m, task) && branches_is_plainly_impossible(m, task->goal)) return WALK_DONE;
  for (Side side = SIDE_SOURCE; side < SIDE_COUNT; side++)
    if (branches_tests_constant(m, task, side) && !branches_are_twins(m, task) && branches_step_decided(m, task, side))
      return WALK_ON;
  bool has_split = task->has_split;
  task->has_split &= source != CLASS_BRANCH && target != CLASS_BRANCH;
  if (has_split && target == CLASS_BRANCH && branches_step_decided(m, task, SIDE_TARGET)) return WALK_ON;
  if (has_split && source == CLASS_BRANCH && branches_step_decided(m, task, SIDE_SOURCE)) return WALK_ON;
  if (source_bulk_is_gone(m, task) && accesses_step_source_in_pieces(m, task->goal, NULL)) return WALK_ON;
  if (target == CLASS_UNREACHABLE && step_impossible(m->proof, task->goal)) return WALK_DONE;
  if (m->has_reordered_choices && source == CLASS_CHOICE && choices_step_towards_outcome(m, task)) return WALK_ON;
  if (is_access(target)) return step_at_target_access(m, task, source);
  /* Stores that have become a fill are matched before the source overwrites them. */
  if (source == CLASS_STORE && is_bulk(at(task, SIDE_TARGET)) && accesses_overwrites(m, task->goal) &&
      accesses_step_target_in_pieces(m, task->goal))
    return WALK_ON;
  if (is_access(source)) return step_lone_access(m, task);
  if (source == CLASS_CHOICE) return target == CLASS_CHOICE ? choices_step_both(m, task) : choices_step_source(m, task);
  if (target == CLASS_CHOICE && choices_step_target(m, task, false)) return WALK_ON;
  bool is_lone_bulk = is_bulk(at(task, SIDE_TARGET)) &&
                      (!is_bulk(at(task, SIDE_SOURCE)) || accesses_private_pointer(m, task->goal, SIDE_TARGET));
  if (is_lone_bulk && accesses_step_target_in_pieces(m, task->goal)) return WALK_ON;
  if (inst_is_lifetime_marker(at(task, SIDE_SOURCE)) && target == CLASS_BRANCH && branches_are_twins(m, task) &&
      step_source(m->proof, task->goal, NULL))
    return WALK_ON;
  if (source == CLASS_BRANCH)
    return target == CLASS_BRANCH ? branches_step_both(m, task) : branches_step_one(m, task, SIDE_SOURCE);
  if (m->may_be_inlined[at(task, SIDE_SOURCE)->reg] && target != CLASS_EFFECT) return WALK_STUCK;
  if (inst_is_lifetime_marker(at(task, SIDE_SOURCE)) && target == CLASS_EXIT && step_source(m->proof, task->goal, NULL))
    return WALK_ON;
  if (target == CLASS_BRANCH) return branches_step_one(m, task, SIDE_TARGET);
  if (source == CLASS_EFFECT) return step_at_effects(m, task);
  if (!step_exits(m->proof, task->goal)) return WALK_STUCK;
  m->has_behaviour = true;
  return WALK_DONE;
}

static bool is_at_loop_head(const Matcher *m, const Task *task, Side side) {
  return task->at_join[side] && block_of(m, side, at(task, side))->loop_size &&
         !lone_loop_never_repeats(m->proof->cfgs[side], at(task, side)->parent->index);
}

static WalkStatus step_at_joins(Matcher *m, Task *task) {
  WalkStatus progress;
  if (is_at_loop_head(m, task, SIDE_SOURCE) && lone_loop_pass(m, task)) return WALK_DONE;
  if (is_at_loop_head(m, task, SIDE_TARGET)) {
    if (loops_source_has_left(m, task)) return WALK_STUCK;
    if (!loops_source_is_in_place(m, task) && (progress = advance_source(m, task)) != WALK_STUCK) return progress;
    if (!task->comes_back && unrolled_prove_loop(m, task)) return WALK_DONE;
    if (task->at_join[SIDE_SOURCE] && m->has_same_branches) accesses_run_sunk(m, task->goal);
    if (task->comes_back || !loops_need_first_iteration(m, task))
      return loops_arrive(m, *task) ? WALK_DONE : WALK_STUCK;
    task->at_join[SIDE_SOURCE] = task->at_join[SIDE_TARGET] = false;
    return WALK_ON;
  }
  if (task->at_join[SIDE_TARGET] && loops_source_is_leaving(m, task) &&
      (progress = advance_source(m, task)) != WALK_STUCK)
    return progress;
  if (is_at_loop_head(m, task, SIDE_SOURCE) && catch_up(m, task, &progress)) return progress;
  /* A store that was sunk to a loop's exit comes before whatever the source stores after the join. */
  bool target_is_behind = m->has_same_branches && !task->at_join[SIDE_TARGET];
  if (target_is_behind && inst_class(at(task, SIDE_TARGET)) == CLASS_STORE && step_covered(m, task, true))
    return WALK_ON;
  task->at_join[SIDE_SOURCE] = task->at_join[SIDE_TARGET] = false;
  return WALK_ON;
}

/* An access that was sunk below a join is matched on each path by itself, since its pointer may be a phi. */
static void run_sunk_accesses(Matcher *m, Task *task) {
  const Inst *next = at(task, SIDE_TARGET);
  if (task->at_join[SIDE_SOURCE] && next > next->parent->insts && next[-1].opcode == INST_PHI)
    accesses_run_sunk(m, task->goal);
}

/* The target may assume what the source shows only after some copies. */
static bool run_target(Matcher *m, Task *task) {
  while (!walk_run_freely(m, task, SIDE_TARGET, false)) {
    bool may_follow = !task->at_join[SIDE_SOURCE] && source_bulk_is_gone(m, task);
    if (!may_follow || !accesses_step_source_in_pieces(m, task->goal, NULL) ||
        !walk_run_freely(m, task, SIDE_SOURCE, true))
      return false;
  }
  return true;
}

static bool waits_at_cut(Matcher *m, Task *task) {
  return loops_may_cut_before_locals(m, task) && walk_run_freely(m, task, SIDE_TARGET, false) &&
         is_at_loop_head(m, task, SIDE_TARGET) && loops_source_is_in_place(m, task);
}

static bool work_on(Matcher *m, Task *task) {
  for (bool is_first = true;; is_first = false) {
    uint64_t before = m->work;
    bool source_waits = waits_at_cut(m, task);
    if (!source_waits && !walk_run_freely(m, task, SIDE_SOURCE, true)) return false;
    if (inst_class(at(task, SIDE_SOURCE)) == CLASS_UNREACHABLE) return step_impossible(m->proof, task->goal);
    if (!run_target(m, task) || task->source_laps > MOST_LAPS) return false;
    bool is_cut_here = source_waits || (is_at_loop_head(m, task, SIDE_TARGET) && loops_cuts_before_jump(m, task));
    if (!is_cut_here && !walk_run_freely(m, task, SIDE_SOURCE, false)) return false;
    bool both_come_back = task->comes_back && m->has_same_branches && is_at_loop_head(m, task, SIDE_SOURCE);
    if (task->at_join[SIDE_TARGET] && (both_come_back || !is_at_loop_head(m, task, SIDE_TARGET)))
      run_sunk_accesses(m, task);
    if ((task->has_split || may_have_threaded(m, task)) && task->at_join[SIDE_SOURCE] != task->at_join[SIDE_TARGET])
      branches_decide_before_join(m, task);
    if (may_have_threaded(m, task)) branches_thread_source(m, task);
    if ((!is_first || m->work != before) && queue_must_wait(m, task)) {
      queue_add(m, *task);
      return true;
    }
    if (++m->work > m->most_work) return false;
    WalkStatus progress =
        task->at_join[SIDE_SOURCE] || task->at_join[SIDE_TARGET] ? step_at_joins(m, task) : step(m, task);
    if (progress != WALK_ON) return progress == WALK_DONE;
  }
}

bool walk_run(Matcher *m) {
  Goal *root = proof_begin(m->proof);
  if (!root) {
    m->why = "the target asks more of its arguments";
    return false;
  }
  shapes_compare(m);
  queue_add(m, (Task){.goal = root});
  while (m->queue.count) {
    Task task = queue_take(m);
    m->work_at_start = m->work;
    if (work_on(m, &task)) continue;
    for (Side side = SIDE_SOURCE; side < SIDE_COUNT; side++)
      m->stuck[side] = at(&task, side);
    m->stuck_goal = task.goal;
    m->stuck_since = task.out_of_step;
    m->why = m->work > m->most_work ? "it takes too long" : "no step fits";
    loops_blame(m, &task);
    if (m->work > m->most_work) return false;
    if (branches_is_plainly_impossible(m, task.goal)) continue;
    bool may_be_inlined = m->may_be_inlined[m->stuck[SIDE_SOURCE]->reg];
    if ((may_be_inlined || !loops_want_more_loads(m)) && step_impossible(m->proof, task.goal)) continue;
    if (!m->has_same_branches && !may_be_inlined && branches_took_impossible_edge(m, task.goal)) continue;
    if (may_be_inlined || !loops_strengthen(m)) return false;
  }
  m->stuck[SIDE_SOURCE] = m->stuck[SIDE_TARGET] = NULL;
  m->why = exclusions_hold(m->proof) ? "a loop may not end, or need not" : "the target's alias scopes exclude more";
  return proof_is_complete(m->proof);
}
