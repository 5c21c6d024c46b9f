/* The search for a proof by regions. Nothing here is trusted: validator/regions/ checks each step, and a wrong guess
 * costs only the proof. */
#pragma once

#include "validator/matcher/intervals.h"
#include "validator/matcher/mentions.h"
#include "validator/matcher/suspect.h"
#include "validator/regions/proof.h"

typedef struct LoopShape LoopShape;
typedef struct LoopCut LoopCut;
typedef struct Cone Cone;
typedef struct RangedScope RangedScope;

/* ---- samples.c: the value of a node on a few made-up inputs, without regard to poison or facts ---- */

enum { SAMPLE_COUNT = 8 };

typedef struct {
  uint64_t values[SAMPLE_COUNT];
  uint8_t undefined;  /* a bit for each sample in which it is computed from a constant that is undef or poison */
  bool is_from_lanes; /* it is computed from operations on vectors, whose samples are mere hashes */
  uint64_t inputs;    /* a bit for each node that it depends on and that is no operation, by a hash */
} Samples;

/* ---- The search ---- */

/* How hard the tactic tries. Most claims that are only guesses are false, and a proof can do without them. */
typedef enum {
  EFFORT_FULL,
  EFFORT_AT_CUT,     /* full for a refinement that the samples bear out, and otherwise brief */
  EFFORT_IN_PASSING, /* for two memories that need not agree yet: brief for stored values that the samples tell apart */
  EFFORT_BRIEF,      /* few queries, and little time for each */
  EFFORT_NO_QUERIES,
} Effort;

/* Two values that seem to stand for each other, and differ. */
typedef struct {
  Node nodes[SIDE_COUNT]; /* NO_NODE for none */
  const Fact *facts;
} Mismatched;

/* A goal that waits for those that may still join it. */
typedef struct {
  Goal *goal;
  uint64_t order[3];
  uint32_t source_laps;     /* the back edges that the source has taken since the target last changed its block */
  uint32_t last_edge;       /* which successor of its branch a side has last gone to by itself */
  uint32_t source_branches; /* those that it has taken since it was at the head of a loop */
  bool source_has_lapped;   /* it last came to the head of a loop by a back edge, and no cut has been made since */
  const Inst *awaited_load; /* of the target: the source has last branched alone in search of its cover */
  const Block *speculating; /* of the target: on this path, the source does not make its loads */
  bool has_foreseen;        /* the end of the loop at whose head the source stands */
  bool at_join[SIDE_COUNT];
  bool has_split;         /* one side has branched alone, which may have decided the other's branch */
  bool comes_back;        /* the target has just taken a back edge */
  Mismatched out_of_step; /* the first operands that differed since the sides last did the same */
} Task;

typedef VEC(Task) TaskVec;

/* A store that the source has made without the target. */
typedef struct {
  const Inst *inst;
  Location location;
} LoneStore;

typedef VEC(LoneStore) LoneStoreVec;

typedef struct {
  Arena *arena;
  Proof *proof;
  Graph *graph;
  const Inst **definitions[SIDE_COUNT];     /* by register; NULL for a parameter */
  bool has_same_blocks;                     /* each block has the successors that it had, in some order */
  bool has_same_branches;                   /* the same, but for plain jumps */
  Map twins;                                /* by the register of the source's branch: the target's */
  bool has_fewer_loops, has_unrolled_loops; /* the second is a guess from the sizes */
  double deadline;
  uint64_t work, most_work;

  TaskVec queue; /* a heap */
  VEC(LoopCut *) cuts;
  bool has_wanted_loads;  /* some loop has, at some time */
  bool needs_signs;       /* some loop has needed invariants, so each later one starts with the cheap ones */
  uint64_t work_at_start; /* of the task in hand */
  bool has_spread_calls, has_split_vectors, has_more_loops, has_reordered_choices;
  Map bodies[SIDE_COUNT]; /* by the loop's head: a LoopBody */
  Map target_choices;     /* by the variable for the result */
  VEC(RangedScope) ranged_scopes;
  const Map *deleted_loops;                    /* the heads of those that the source is to go through by itself */
  uint32_t deletable_loop;                     /* the latest that might be one of them, or NO_BLOCK */
  bool *changed_loops[SIDE_COUNT];             /* by the head; NULL until it is needed */
  const uint64_t *loop_signatures[SIDE_COUNT]; /* the same */
  bool is_thorough, has_large_loops;           /* large_loops.c is to guess nothing; it has */
  Map alloca_liveness;                         /* by the source's register, for dead_slices.c */
  Map loop_shapes;
  Map loop_variables; /* by node: its LoopShape */

  const Map *other_cuts; /* the heads of the target's loops that are not to be cut where their shape suggests */
  LoneStoreVec lone_stores;
  bool has_behaviour; /* some path has reached an effect or an exit */

  FactIndex index;
  Cone *cone;
  Effort effort;
  Map samples, arms_taken, ranges;
  const SignedInterval *source_ranges; /* by register, once a loop has needed them */
  Map selected_by[SIDE_COUNT];         /* by node: whether it is the condition of one of that side's selects */
  Map unloaded;    /* by node: it is what a place holds on entry to a loop, and no side has loaded it */
  Map lone_edges;  /* by fact: it is the condition of an edge that one side has taken alone */
  Map hard_arms;   /* by merge: the arm, plus one, in which a claim last failed */
  Map frozen;      /* by the variable for a freeze: its operand */
  NodeVec freezes; /* those variables, in order */

  /* Where the search got stuck. */
  const Goal *stuck_goal;
  const Inst *stuck[SIDE_COUNT];
  const Inst *stuck_in_body[SIDE_COUNT]; /* in a loop that seemed to be unrolled; or NULL */
  uint32_t stuck_loop; /* the head of the target's loop that may have been cut in the wrong place, or NO_BLOCK */
  const char *why;
  Mismatched refuted; /* the latest refinement that was needed, and that some values break */
  Mismatched stuck_since;
  const bool *may_be_inlined; /* by the source's register */
} Matcher;

const Samples *samples_of(Matcher *m, Node node);

/* The operation on these values, of which there are at least three. It is a mere hash unless samples_are_exact(). */
uint64_t samples_evaluate(const Graph *g, const NodeInfo *info, const uint64_t *args);
bool samples_are_exact(const Graph *g, Node operation);

/* In how many samples the low bits of two integers or pointers agree. */
uint32_t samples_agreeing(Matcher *m, Node a, Node b);
bool samples_are_related(Matcher *m, Node a, Node b); /* they may have an input in common */
bool samples_suggest_equal(Matcher *m, Node a, Node b);
bool samples_suggest_refines(Matcher *m, Node source, Node target); /* they may differ where the source is undef */

/* ---- models.c: concrete values that fit the facts, as far as those bear on a claim. They cost far less than a query.
 */

/* Whether the claim fails for some such values. */
bool models_refute(Matcher *m, const Fact *facts, Claim claim);

/* A value that the integer may have. False if none was found. */
bool models_find_value(Matcher *m, const Fact *facts, Node node, uint64_t *value);

/* phis.c: the goal is a new merge. The source's phis take the target's nodes for the same values, such as selects, so
 * that what follows is the same on both sides, and the facts of one side speak of the other. */
void phis_unify(Matcher *m, Goal *goal);

/* ranges.c: a condition that keeps an integer phi within its likely range, or NO_NODE. */
Node ranges_guess(Matcher *m, Node phi);
Node ranges_condition(Matcher *m, Node node, SignedInterval range); /* NO_NODE for the whole range */

/* shapes.c */
void shapes_compare(Matcher *m);
bool shapes_are_twins(const Matcher *m, const Inst *source, const Inst *target); /* their next branches are one */

/* suspect.c: before each step, and once the walk is stuck. */
void suspect_watch(Matcher *m, Task *task);
Suspect suspect_find(Matcher *m);

/* tactic.c */
void tactic_attach(Matcher *m);

/* ---- allocas.c ---- */

/* What earlier walks have found out. */
typedef struct {
  Map partners;           /* of some of the target's allocas, by register */
  bool slices_all;        /* allocas that are only accessed and copied get no partners, as after MemCpyOpt or LICM */
  bool has_paired_sliced; /* the last guess gave such an alloca a partner */
} AllocaHints;

Allocas allocas_guess(Graph *g, const Function *unspliced, AllocaHints *hints);

/* The goal is stuck at two calls that are given allocas which are not partners. It adds them to the hints. */
bool allocas_find_hint(Matcher *m, const Goal *goal, Arena *arena, Map *hints);

/* The alloca that a pointer is into, if it is plain to see. */
const Inst *allocas_base_of(const Matcher *m, Side side, const Operand *pointer);

/* ---- accesses.c ---- */

enum { MOST_COVERS = 96 }; /* how many of the source's latest accesses are looked at */

/* With `exactly`, the addresses have to be the same sum. */
bool accesses_may_share_pointer(Matcher *m, Node a, Node b, bool exactly);
bool accesses_may_share_pointer_in(Matcher *m, const Goal *goal, Node source, Node target, bool exactly);
uint32_t accesses_count(const Function *f); /* its stores, and a quarter of its loads */
const SourceAccess *accesses_find_cover(Matcher *m, const Goal *goal, const PlainAccess *own, bool exactly);
bool accesses_step_covered(Matcher *m, Goal *goal, bool exactly);

/* The target is at a store that the source has made already, with the same value. */
bool accesses_store_is_sunk(Matcher *m, const Goal *goal);

/* The source is at a store to a place that it has stored to since its last effect. */
bool accesses_overwrites(Matcher *m, const Goal *goal);

/* The target is at a store, and the source has one to that place still to come before its next branch. */
bool accesses_store_awaits_source(Matcher *m, const Goal *goal);

/* Where the target's block has more accesses than the source's, it makes those that the source has made before. */
void accesses_run_sunk(Matcher *m, Goal *goal);

/* What an operand will be, if it is computed in the rest of the side's block without a load; or NO_NODE. */
Node accesses_foresee(Matcher *m, const Goal *goal, Side side, const Operand *operand);

/* ---- lone_accesses.c ---- */

bool accesses_step_lone(Matcher *m, Goal *goal);
bool accesses_step_choices(Matcher *m, Goal *goal);
bool accesses_step_effects(Matcher *m, Goal *goal);

/* The target has just stored. The source goes on with its memory, if that can be shown to do. */
void accesses_share_memory(Matcher *m, Goal *goal);

void accesses_note_lone_store(Matcher *m, LoneStore store);

/* The lone stores after which the two memories still differ. */
LoneStoreVec accesses_unstored(Matcher *m, const Goal *goal);

/* ---- pieces.c ---- */

/* The pointer into an alloca of its own through which a side is about to access memory, or NO_NODE. */
Node accesses_private_pointer(Matcher *m, const Goal *goal, Side side);

/* `type` is that of each piece; or NULL. */
bool accesses_step_source_in_pieces(Matcher *m, Goal *goal, const Type *type);
bool accesses_step_target_in_pieces(Matcher *m, Goal *goal);

/* ---- queue.c ---- */

void queue_add(Matcher *m, Task task);

/* The first task, merged with all others that stand at the same place. */
Task queue_take(Matcher *m);

/* Some task in the queue does not come after this one. */
bool queue_must_wait(Matcher *m, Task *task);

/* walk.c: reduces every goal, or says where it got stuck. */
bool walk_run(Matcher *m);

/* Both sides have just taken an edge by themselves. */
void walk_resume(Matcher *m, Goal *goal);

/* unrolled.c: both sides are about to enter a loop, and the target's does several of the source's iterations in one.
 * It queues the goals after the loop. If it fails, the task has a fresh goal. */
bool unrolled_prove_loop(Matcher *m, Task *task);

/* lone_loops.c: the source is about to enter a loop. If that is one of the deleted ones, the goal after it is queued.
 */
bool lone_loop_pass(Matcher *m, Task *task);

/* The source is about to enter a loop whose trip count may be undef, and the target to branch on that. If the source
 * would then be UB by the end of the loop, the task gets a goal that says so. */
void lone_loop_define_count(Matcher *m, Task *task);

/* Its back edges are behind constant conditions, as when its results have become formulas. */
bool lone_loop_never_repeats(const Cfg *cfg, uint32_t head);

/* idioms.c: the target with its new calls of memset and memcpy spread over the loops that they came from; or NULL. */
const Function *idioms_spread(Arena *arena, const Pair *pair);

/* vectors.c: the target with the vectors of its new vector loops split into lanes; or NULL if it has no such loop. */
const Function *vectors_split_loops(Arena *arena, const Pair *pair);

/* The same for blocks that have gained vector arithmetic on floats, whose results the source takes lane by lane. */
const Function *vectors_split_choices(Arena *arena, const Pair *pair);

/* ---- loop_changes.c ---- */

/* The other side has fewer loops with just these instructions, counting those of inner loops. */
bool loop_has_changed(Matcher *m, Side side, uint32_t head);

bool loops_are_alike(Matcher *m, uint32_t source_head, uint32_t target_head); /* by their instructions */

/* The source is at the head of a loop. Up to its next branch, the target makes the same accesses and calls, and some.
 */
bool loop_head_is_copied(const Matcher *m, const Goal *goal);

/* A value that it computes is used after it. */
bool loop_has_results(const Matcher *m, Side side, uint32_t head);

/* The target's has other counters. Where the blocks are the same: or another test for its end, or fewer results. */
bool loop_counts_differently(Matcher *m, uint32_t source_head, uint32_t target_head);

/* unswitched.c: the source's branch tests a value from before the loop with that head. */
bool unswitched_is_invariant(const Matcher *m, const Inst *branch, uint32_t head);

/* It is a freeze, and its block ends in a branch on the result. */
bool unswitched_is_frozen_test(const Inst *inst);

/* The target has just made that freeze, ahead of a loop. If its operand may be undef, the source goes on
 * with the frozen one, so that all of its iterations agree with the target's test. */
void unswitched_take_frozen(Matcher *m, Goal *goal, const Inst *freeze);

/* ---- loops.c ---- */

/* The target has come back to the head of a loop that the source is no longer in. */
bool loops_source_has_left(Matcher *m, const Task *task);

/* The source has come round to where the target's loop was cut, and the target is still on its way there. */
bool loops_source_is_back_at_cut(Matcher *m, const Task *task);

/* The source is in the last iteration of a loop that the target has unrolled in full, and so has no branch for. */
bool loops_source_is_leaving(Matcher *m, const Task *task);

/* Whether the source is where the target's loop, at whose head the task stands, is to be cut. */
bool loops_source_is_in_place(Matcher *m, const Task *task);

/* The same for a source that is about to jump to the head of a loop. After rotation, that may be all that is left of
 * the body: the back edge, or the way into an inner loop. */
bool loops_cuts_before_jump(Matcher *m, const Task *task);

/* The target has sunk a store out of the loop, and the cut has to wait until the source has made it once. */
bool loops_need_first_iteration(Matcher *m, const Task *task);

/* The source keeps variables in allocas, and has just passed its loop's test. Its loads and stores need no partner,
 * but a cut after them would find the variables half changed. */
bool loops_may_cut_before_locals(const Matcher *m, const Task *task);

/* The target is about to enter a loop, and the source has already passed the test of its own. */
bool loops_may_be_hoisted(const Matcher *m, const Task *task);

bool loops_arrive(Matcher *m, Task task);

/* A load that the target lacks has come back to the head of a loop, whose relation does not speak of it yet. */
bool loops_want_more_loads(const Matcher *m);

/* Goes back to a loop whose relation can be made stronger. False if there is none. */
bool loops_strengthen(Matcher *m);

/* The target is in its loop's latch, or about to enter a loop. */
bool loops_target_is_heading_for_one(Matcher *m, const Task *task);

/* Its test for the end comes last, or with `but_for_latch`, before a latch that only computes. */
bool loops_is_rotated(const Cfg *cfg, uint32_t head, bool but_for_latch);

/* Sets `stuck_loop`. */
void loops_blame(Matcher *m, const Task *task);

/* A claim about this node could not be proved. */
void loops_suspect(Matcher *m, Node variable);

/* The source has made a load that the target lacks. True if a loop's relation is now to speak of it. */
bool loops_note_lone_load(Matcher *m, const Inst *load, Node value);
