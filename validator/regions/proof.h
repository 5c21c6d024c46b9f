/* The checker of proofs by regions. docs/internals/regions.md has the argument.
 *
 * A goal is a position in each function, with what the registers and memory hold there. It claims that from any state
 * that fits, the rest of the target's run refines the rest of the source's. Each step below reduces a goal to others,
 * or closes it, and checks whatever that needs. A cut is a goal over variables, and any goal that is an instance of it
 * is closed by it; that is how loops are proved. proof_is_complete() then sees that no goal is left, and that going
 * round from cut to cut makes progress.
 *
 * Which steps to take, and what holds at a cut, is for validator/matcher/ to guess. A step that is refused changes
 * nothing but what is known. */
#pragma once

#include "ir/cfg.h"
#include "validator/regions/escape.h"
#include "validator/regions/memory.h"
#include "validator/regions/registers.h"

/* A load or a store that is neither atomic nor volatile. */
typedef struct {
  Location location;
  Node value;
  bool stores;
  uint64_t align;
  Flags flags;
  const ValueAttrs *promises; /* about what is loaded */
  const Inst *inst;           /* the source's that has made it; NULL if that depends on the path */
} PlainAccess;

/* An access that the source has made since the last effect. */
typedef struct SourceAccess SourceAccess;
struct SourceAccess {
  PlainAccess made;
  const SourceAccess *earlier;
  uint32_t depth;
};

typedef struct {
  const Inst *at; /* the next instruction, which is never a phi */
  Registers registers;
  Node memory;
  uint32_t loop; /* the head of the innermost loop that holds all blocks of this goal so far, or NO_BLOCK */
  bool moved;
} Position;

typedef struct TransientStore TransientStore;

typedef struct Goal Goal;
typedef VEC(Goal *) GoalVec;

struct Goal {
  Position sides[SIDE_COUNT];
  const Fact *facts;
  const SourceAccess *accesses;
  const TransientStore *transient; /* the target's stores whose values the source has yet to hold (transient.c) */
  bool is_reduced;                 /* it holds if all of `next` do, and can no longer be changed */
  bool is_retried; /* it was reduced by goal_retry(), and by no step that may have changed it half way */
  bool is_cut;     /* other goals may arrive at it */
  bool descends;   /* it has come back to a cut, whose measure has become smaller */
  GoalVec next;
  uint32_t number; /* for proof_is_complete() */
};

/* Part of an alloca that only one side has. */
typedef struct {
  uint32_t alloca; /* its register */
  uint64_t offset;
  const Type *type;
} Slice;

typedef VEC(Slice) SliceVec;

/* Which of the source's allocas each of the target's stands for, and the slices of the others. */
typedef struct {
  Map partners; /* from the target's register to the source's alloca */
  SliceVec slices[SIDE_COUNT];
} Allocas;

typedef struct Exclusions Exclusions;

typedef struct {
  Arena *arena;
  const Pair *pair;
  const CheckOptions *options;
  Cfg *cfgs[SIDE_COUNT];
  const UseVec *uses[SIDE_COUNT];
  Graph *graph;
  Lemmas lemmas;
  Memory memory;

  Node *allocas[SIDE_COUNT]; /* by register */
  const uint32_t *tracked;   /* by the source's register: the bit of an alloca (captures.h), or 0 */
  uint32_t all_tracked;
  Allocas given;
  Map first_slices[SIDE_COUNT]; /* by the alloca's register, plus one */
  Map slice_tags;               /* by the target's register: the one tag that the slice is accessed with */
  Map shared_undef;             /* by the node of a source's alloca: what shared_undef.c has noted of its slices */
  Map labels[SIDE_COUNT];       /* by a block whose address is taken: its partner */
  bool has_invariant_loads;     /* in the target */
  bool returns_twice;           /* a side calls setjmp or the like */
  bool *may_be_tail;            /* by the target's register */
  bool may_add_loads;           /* no attribute of the target is broken by a load that the source does not make */
  bool may_move_loads;          /* nor by one that comes before a store */
  Map scope_ranges;             /* by the number of one of the target's scopes: a ScopeRange */
  Exclusions *exclusions;
  bool is_placing; /* step_scoped_access() is under way */
  Node first_cut;  /* the nodes before it are older than any cut; or NO_NODE */
  uint32_t merges;
  uint32_t guided_choices; /* the source's choices that were not left arbitrary, and splits */
  Map target_loads;        /* by node: the target has loaded it. It is only a hint for the matcher */
  Map merged_goals;        /* by a merge's number: a GoalVec of its arms */
  Goal *root;
} Proof;

/* NULL, with the reason, for a pair that needs more than these steps check. */
Proof *proof_new(Graph *graph, const CheckOptions *options, Stats *stats, Allocas allocas, const char **why);

/* The goal at the two entries; NULL if the target asks more of its arguments. The tactic has to be set. */
Goal *proof_begin(Proof *p);

bool proof_is_complete(Proof *p);

/* A goal to work on in place of this one, which stays as it is. Doing that again discards the earlier work. */
Goal *goal_retry(Proof *p, Goal *goal);

/* NO_NODE if the goal has none for it. */
Node goal_operand(Proof *p, const Goal *goal, Side side, const Operand *operand);

/* ---- steps.c: within one goal ---- */

/* The source executes an instruction that the outside cannot see. For a choice, it may take the result that a
 * CLAIM_OUTCOME fact names. */
bool step_source(Proof *p, Goal *goal, const Fact *outcome);

/* The target does. An access needs one of the source's to cover it. Without one, it has to be harmless, or the source
 * has to be sure to make it soon. */
bool step_target(Proof *p, Goal *goal, const SourceAccess *cover);

/* The source's freeze gives that value, which is defined and refines its operand. */
bool step_freeze_to(Proof *p, Goal *goal, Node value);

/* Both make a choice, and the source makes the target's. A pure call must be unable to reach the stores in `unstored`,
 * which the target lacks. NULL stands for none. */
bool step_choices(Proof *p, Goal *goal, const ContentVec *unstored);

/* The source goes on with the target's memory and those stores on top of it, if that refines its own. */
bool step_share_memory(Proof *p, Goal *goal, const ContentVec *unstored);

/* The source goes on with that value in the register, if it refines the one that is there; or with none. */
bool step_refine_register(Proof *p, Goal *goal, uint32_t reg, Node value);

/* It becomes a fact that the access, which the source has made, ends within its object. */
bool step_assume_in_bounds(Proof *p, Goal *goal, const SourceAccess *access);

/* The source loads a pointer that was stored as an integer, or the reverse, and gets it by a cast. */
bool step_punned_load(Proof *p, Goal *goal);

/* The source loads an integer where it has loaded a pointer that is defined, and gets the pointer's address. */
bool step_address_load(Proof *p, Goal *goal, const Type *pointer);

/* The source's load gives what it would have before a `llvm.lifetime.start` that may be of its object, if that value is
 * defined. The first gives the value, or NO_NODE if no such marker is in the load's way. */
Node load_before_lifetimes(Proof *p, const Goal *goal);
bool step_load_before_lifetimes(Proof *p, Goal *goal);

typedef struct {
  uint64_t offset;
  const Type *type;
  const SourceAccess *covers[2]; /* for the target's load and its store; or NULL */
} Piece;

typedef VEC(Piece) PieceVec;

/* A side executes a load, a store, or a fill or copy of a constant length, piece by piece. */
bool step_in_pieces(Proof *p, Goal *goal, Side side, const PieceVec *pieces);
PlainAccess access_of_piece(Proof *p, const Goal *goal, Side side, const Piece *piece, bool stores);
PlainAccess access_of(Proof *p, const Goal *goal, Side side);
Location access_location(const Inst *inst, Node pointer); /* of a load or a store */

/* The operation that a side is about to execute. */
Node step_operation(Proof *p, const Goal *goal, Side side);

/* The instruction is a lifetime marker of an alloca that only this side has. */
bool step_is_private_marker(Proof *p, const Goal *goal, Side side);
uint32_t slice_register(const Proof *p, Side side, const Slice *slice);

/* ---- effects.c: both sides together. Each reduces the goal, or where it can, changes it. ---- */

/* The target lacks the stores in `unstored`. The effect must be unable to reach each, or else make it dead. */
bool step_effects(Proof *p, Goal *goal, const ContentVec *unstored);
bool step_exits(Proof *p, Goal *goal);

/* The source has reached `unreachable`, or the facts cannot hold. */
bool step_impossible(Proof *p, Goal *goal);

/* ---- branches.c ---- */

/* The condition under which a side's branch goes to that block. */
Node branch_condition(Proof *p, const Goal *goal, Side side, const Block *to);

/* One side takes the edge whose condition holds; or it takes all edges, each in a new goal. */
bool step_edge(Proof *p, Goal *goal, Side side, const Block *to);
bool step_branch(Proof *p, Goal *goal, Side side);

/* Two new goals: one in which the condition holds, and one in which it does not. */
bool step_assume_either(Proof *p, Goal *goal, Node condition);

/* Both branch on the same value, or for `br`, on opposite ones. */
bool step_branches(Proof *p, Goal *goal, bool opposite);

/* Both are at an indirectbr, to the same address. */
bool step_indirect_branches(Proof *p, Goal *goal);

/* ---- cuts.c ---- */

/* One goal for several at the same positions. */
Goal *goals_merge(Proof *p, const GoalVec *goals);

/* The facts rule out the other arms of that merge, so the source has made the accesses of this one. */
bool step_recall_arm(Proof *p, Goal *goal, const Merge *merge, uint32_t arm);

typedef struct {
  Side side;
  uint32_t reg;
  Node node; /* NO_NODE if nothing is known of the register */
} Setting;

/* A relation between the two states. It is that of `like`, but for what is listed here. */
typedef struct {
  const Goal *like;    /* a reduced one, which no longer changes */
  Node first_variable; /* all of `like` is older */
  NodeVec variables;
  VEC(Setting) settings;
  const Fact *facts;            /* some of those of `like` */
  const SourceAccess *accesses; /* likewise */
  VEC(Claim) invariants;
  Node measure; /* an integer that may be shown to become smaller from one arrival to the next; or NO_NODE */
  bool forgets_source_memory; /* nothing is known of it. The target's stays as it is */
  bool forgets_memory;        /* it is the same on both sides, and all that is known of it are the contents */
  MemoryUndef memory_undef;
  uint32_t uncaptured; /* as in NodeInfo, for that memory and for the variables that are made from now on */
  ContentVec contents;
  ContentVec unstored; /* with `forgets_memory`: stores that the source has made on top of it, and the target has not */
} Relation;

typedef struct Cut Cut;

Relation relation_like(Proof *p, const Goal *goal);
Node relation_variable(Proof *p, Relation *relation, const Type *type, bool may_be_undef, bool may_be_hidden);

/* The node with the values in place of the relation's variables; NO_NODE if it is more than operations on them. */
Node relation_instance(Proof *p, const Relation *relation, const Node *values, Node node);

/* One of those accesses was to that place, with that tag. */
bool access_was_made(Proof *p, const SourceAccess *access, Location location);

/* The relation must not change afterwards. */
Cut *cut_new(Proof *p, const Relation *relation);
Goal *cut_goal(const Cut *cut);

/* Closes the goal if it is an instance of the cut, with these values for the variables. */
bool cut_arrive(Proof *p, Goal *goal, const Cut *cut, const Node *values);

/* ---- separation.c ---- */

/* Shows that the address of `a` less that of `b` lies outside [low, high], and keeps that for loads and stores. */
bool step_separate(Proof *p, Goal *goal, Node a, Node b, int32_t low, int32_t high);

/* The bytes from `pointer + low` to `pointer + high`, against the range of a scope. */
typedef struct {
  Node pointer;
  int32_t low, high;
  uint32_t scope;
  bool is_inside;
} Placement;

/* Shows that they all lie inside it, or all outside, and keeps that. The first gives the condition, or NO_NODE. */
Node separation_placement(Proof *p, const Goal *goal, Placement placement);
bool step_place(Proof *p, Goal *goal, Placement placement);

/* ---- scopes.c ---- */

typedef struct {
  Node start, length; /* integers */
} ScopeRange;

/* Once for each scope. The range has to be the same throughout a run. */
bool scopes_set_range(Proof *p, uint32_t scope, ScopeRange range);

/* The target makes a load or a store with scopes, which are borne out by where its cover has been placed. */
bool step_scoped_access(Proof *p, Goal *goal, const SourceAccess *cover);

/* ---- foresight.c: what the source is sure to do before its next effect ---- */

typedef struct Foresight Foresight;

/* Reduces the goal. The source alone is then to be stepped from foresight_start(), until one goal is left. */
Foresight *foresight_begin(Proof *p, Goal *goal);
Goal *foresight_start(const Foresight *foresight);

/* Gives the first goal again, with the facts of the one that is left, and where it can, its accesses. If the steps
 * do not bear that out, or for NULL, it is as it was. */
Goal *foresight_end(Proof *p, Foresight *foresight, Goal *ahead);

/* ---- For the checker's own files ---- */

/* setjmp.c. The first sets `returns_twice`, and is false if the pair has more than the second allows for. */
bool setjmp_can_be_checked(Proof *p);
void setjmp_forget_state(Proof *p, Goal *goal); /* both sides have made such a call, and are about to get its result */

Goal *goal_copy(Proof *p, const Goal *goal);
Goal *goal_add_next(Proof *p, Goal *goal);
void goal_jump(Proof *p, Goal *goal, Side side, const Block *to);
void goal_define(Proof *p, Goal *goal, Side side, Node result); /* and goes on to the next instruction */
void goal_assume(Proof *p, Goal *goal, ClaimKind kind, Node node);
bool goal_shows(Proof *p, const Goal *goal, ClaimKind kind, Node node);
bool goal_refines(Proof *p, const Goal *goal, Node source, Node target);
/* The call that this side is at has no UB. For the target, that must have been shown. */
void goal_assume_arguments(Proof *p, Goal *goal, Side side);
Node goal_result(Proof *p, Goal *goal, Node operation);
bool goal_allows_tail(const Proof *p, const Inst *source, const Inst *target);

/* lookahead.c: unless the claim holds, the source is UB before its next effect; it makes that access by then. */
bool lookahead_shows(Proof *p, Goal *goal, Claim claim);

/* If the source does so through the same pointer on every path, that is put into `pointer`. */
bool lookahead_covers(Proof *p, const Goal *goal, const PlainAccess *access, Node *pointer);

/* effects.c: the store is to an alloca that has not been captured, and that the call is not given. */
bool call_cannot_reach(Proof *p, const Goal *goal, Node operation, Location store);

/* progress.c: the goals from `start` on, if the source gets from there to `end` by itself, or is UB. Otherwise none. */
GoalVec progress_paths_to(Proof *p, Goal *start, const Goal *end);

/* accesses.c. A load's value is put into `access`. */
void goal_assume_accessed(Proof *p, Goal *goal, Node pointer, bool is_nonnull);
bool step_source_access(Proof *p, Goal *goal);
bool step_target_access(Proof *p, Goal *goal, const SourceAccess *cover);
bool access_in_source(Proof *p, Goal *goal, PlainAccess *access);
bool access_in_target(Proof *p, Goal *goal, PlainAccess *access, const SourceAccess *cover);
bool access_is_covered(Proof *p, const Goal *goal, const PlainAccess *given, const PlainAccess *access);

/* transient.c. The second takes off the list what the source's memory bears out, and says whether that was all. */
void transient_note(Proof *p, Goal *goal, Location location, Node value, const PlainAccess *cover);
bool transient_settle(Proof *p, Goal *goal, bool may_ask);
void transient_inherit(Proof *p, Goal *merged, const Goal *arm);

/* shared_undef.c, for the source: it reads those slices as one value of `size` bytes; it puts a value into one slice or
 * several; its copy has loaded those pieces. */
bool shared_undef_allows_load(Proof *p, const Goal *goal, Node alloca, const NodeVec *slices, uint64_t size);
bool shared_undef_allows_store(Proof *p, const Goal *goal, Node alloca, Node value, bool is_taken_apart);
bool shared_undef_allows_copy(Proof *p, const Goal *goal, const NodeVec *pieces);

/* loop_bounds.c: the source has just entered a loop. */
void goal_assume_loop_bound(Proof *p, Goal *goal);

/* slices.c */
bool step_alloca(Proof *p, Goal *goal, Side side);
bool step_lone_marker(Proof *p, Goal *goal, Side side);
Node slices_load(Proof *p, const Goal *goal, Side side, Location location, uint64_t align);
uint32_t life_register(const Proof *p, Node alloca); /* of the source. It has a node while a shared alloca is alive */
bool slices_allow_tag(Proof *p, Location location);  /* in the target */
bool slices_store(Proof *p, Goal *goal, Side side, Node pointer, Node value, uint64_t align);

/* pieces.c: the site of the target's intrinsic says no more than that each pointer leads to that many bytes. */
bool call_promises_nothing(Proof *p, const Goal *goal, uint64_t accessed);

/* interface.c: NULL, or why the headers and globals need the check of the whole function. It fills `may_be_tail`. */
const char *interface_check(Proof *p);

/* A store that the matcher puts into a memory need not be one that the source has made. Unless one of `accesses` is to
 * the same place, nothing is concluded from its pointer being in bounds. */
void proof_note_guessed_stores(Proof *p, const SourceAccess *accesses, const ContentVec *stores);
