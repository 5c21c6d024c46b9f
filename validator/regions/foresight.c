/* What the source is sure to do before its next effect, however many iterations that takes.
 *
 * The source is stepped ahead by itself, in scratch goals that are no part of the proof. Suppose that every path ends
 * in UB or comes to the same goal. There are then two cases:
 * - The source can be UB before anything is seen, and so the target may do as it likes.
 * - The facts of that goal hold, for some values of the variables that were made on the way.
 * In both, the proof may go on from the first goal with those facts. */
#include "validator/regions/proof.h"

struct Foresight {
  Goal *start, *resumed;
  Node first_variable;             /* all that the first goal has is older */
  uint32_t merges, guided_choices; /* up to then */
};

static const GoalVec NO_ARMS;

Foresight *foresight_begin(Proof *p, Goal *goal) {
  Foresight foresight = {goal_copy(p, goal), goal_add_next(p, goal), p->graph->nodes.count, p->merges,
                         p->guided_choices};
  return arena_copy(p->arena, &foresight, sizeof foresight);
}

Goal *foresight_start(const Foresight *foresight) { return foresight->start; }

static bool is_settled(const Proof *p, const Foresight *foresight, Node node) {
  return node && graph_at(p->graph, node)->newest < foresight->first_variable;
}

/* The source will make its choices anew. It makes the same accesses then, if no branch or address depends on them. */
static bool accesses_will_recur(Proof *p, const Foresight *foresight, const GoalVec *goals) {
  const SourceAccess *known = foresight->resumed->accesses;
  if (p->guided_choices != foresight->guided_choices) return false;
  VEC_EACH (goal, goals) {
    const Inst *last = (*goal)->sides[SIDE_SOURCE].at;
    if ((*goal)->is_cut) return false;
    if ((*goal)->next.count > 1 && !is_settled(p, foresight, goal_operand(p, *goal, SIDE_SOURCE, last->operands[0])))
      return false;
    for (const SourceAccess *access = (*goal)->accesses; access != known; access = access->earlier)
      if (!access || !is_settled(p, foresight, access->made.location.pointer)) return false;
  }
  /* With `initializes` or an invariant load, it matters that a cover was made before the target's access. */
  return p->may_move_loads && !p->has_invariant_loads;
}

Goal *foresight_end(Proof *p, Foresight *foresight, Goal *ahead) {
  Goal *resumed = foresight->resumed;
  GoalVec goals = ahead && resumed ? progress_paths_to(p, foresight->start, ahead) : (GoalVec){0};
  if (goals.count && facts_include(ahead->facts, resumed->facts)) {
    bool recur = accesses_will_recur(p, foresight, &goals);
    if (recur) resumed->accesses = ahead->accesses;
    resumed->facts = ahead->facts;
    /* The facts now name merges and cuts that the proof has not come through. */
    for (uint32_t id = foresight->merges + 1; !recur && id <= p->merges; id++)
      map_put_pointer(p->arena, &p->merged_goals, id, &NO_ARMS);
    VEC_EACH (goal, &goals)
      (*goal)->is_cut = false;
  }
  foresight->resumed = NULL;
  return resumed;
}
