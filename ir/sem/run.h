/* All that one function can do, as terms over the inputs and its own choices.
 *
 * Blocks are run once each in topological order, loops once for each iteration, so whatever has been recorded by the
 * time an instruction runs either comes before it or lies on another path. That is why `ub`, `halted` and the lists
 * need no copy per path. */
#pragma once

#include "ir/llvm/import.h"
#include "ir/sem/call/event.h"
#include "ir/sem/call/exception.h"
#include "ir/sem/call/heap.h"
#include "ir/sem/memory/exact_copy.h"
#include "ir/sem/memory/records.h"
#include "ir/sem/world.h"

/* Called after each instruction; may replace its result. */
typedef struct {
  Value (*see)(void *context, Exec *x, Value value);
  void *context;
} Watcher;

typedef struct {
  uint32_t unroll; /* iterations of a loop that depend on a condition; the others cost only steps */
  uint64_t steps;  /* instructions, after which every iteration counts */
  double deadline;
} RunLimits;

typedef struct {
  bool trace;
  Watcher watcher;
  const Value *arguments; /* in place of the inputs, or NULL */

  /* For the target alone. */
  const struct PartPlan *parts; /* ir/sem/memory/parts.h; or NULL */
  bool speculates;              /* a load that breaks a parameter's noalias gives poison, and is not UB */
} RunOptions;

/* A function being run: the one under check, or a callee whose body is inlined. */
struct Frame {
  const Cfg *cfg;
  const Frame *caller;
  const Inst *call; /* in the caller, or NULL */
  uint32_t depth;
  Value *values;    /* by register */
  bool *used;       /* by register: its undef variables belong to an earlier use */
  EdgeVec *pending; /* by block */
  EdgeVec returns;  /* each with the result, if there is one */
  EdgeVec unwinds;
  uint64_t instance;  /* names the current call stack and loop iterations, the same way in every run */
  uint64_t iteration; /* names the iterations of the enclosing loops by their numbers alone; 0 where loops are cut */
};

typedef struct {
  Term when; /* false if the function never leaves this way */
  State state;
  Value result;
  Footprint visible; /* the memory that the caller can then look at */
} Exit;

typedef struct BoundsRange BoundsRange; /* ir/sem/memory/bounds_range.h */

/* A condition with its reason. */
typedef struct {
  Term when;
  const char *why;
  const Inst *inst;          /* or NULL */
  uint32_t step;             /* how many steps had been traced */
  const BoundsRange *window; /* the bounds check that raised this UB, or NULL */
} Note;

typedef VEC(Note) NoteVec;

typedef struct {
  const Function *function;
  const Inst *inst;
  Term reached;
  Value value;
} TraceStep;

/* Whether the source makes a call that a pure call of the target refines. NO_TERM is false. */
typedef struct {
  Term made;
  Term nearly; /* it does, but for differences that may be the model's doing */
} PureCallMatch;

/* What the library chose of a result: ir/sem/call/library/magnitude.c. */
typedef struct {
  Term nonzero, choice;
} Magnitude;

typedef VEC(Magnitude) MagnitudeVec;

/* The source has to match the target by its choices: which calls it leaves out, what its locals are called, how it
 * rounds. Hints say what there is to match, so that the run can make those choices at once and the solver need not.
 * They only narrow its choices, and are all that a run knows of another. */
typedef struct {
  const EventVec *events, *pure_calls;
  const AllocationVec *allocations;
  const MagnitudeVec *magnitudes;
  const LocalVec *locals;
  const AccessVec *accesses;
  const struct FloatState *floats; /* or NULL */
  Exec *exec;                      /* for reading the memory and the undef values that those records refer to */

  /* For each of the source's first locals, the one of `locals` that it is to stand for, or NO_LOCAL. The source then
   * has no names to choose, and where the two do the same, their terms are the same. NULL leaves it the choice. */
  const uint32_t *counterparts;
  uint32_t counterpart_count;
} Hints;

/* Where the interpreter stands. */
struct RunState {
  Frame *frame;
  const Inst *inst;
  State state;
  EdgeVec thrown; /* paths on which the instruction unwinds */
  bool undef_operands;
  const char *declined;   /* why its intrinsic has no model after all, or NULL */
  uint32_t slot_capacity; /* 0 while state.slots is shared with a snapshot */
  uint32_t read_depth;

  uint64_t ticks, choices;
  uint32_t summaries;      /* how many loops have been cut */
  uint64_t alignment_used; /* ir/sem/call/heap.c's own */
};

/* What a run keeps so as not to work it out again. */
typedef struct {
  Map last_declarations; /* of each scope, plus one */
  Map flows;             /* ir/sem/memory/exposure.c's own */
  Map steps_in_bounds;
  VEC(BoundsRange *) grown_windows;
  Map constants, targets, reads, round_trips;
} RunCaches;

struct Run {
  /* What goes in. */
  Exec exec;
  RunLimits limits;
  RunOptions options;
  const Hints *hints; /* or NULL */

  RunState now;
  RunCaches caches;

  /* The rest comes out.
   * The behaviour. An execution is undefined, cut off, never ends, returns or unwinds; the first that holds counts. */
  Term ub, cut, halted;
  Term unsteady; /* the part of `ub` where a value had to be defined and could vary */
  Exit returned, unwound;
  Landings landings;
  Value *arguments; /* as the caller passes them */
  EventVec events, pure_calls;
  PureCallMatch *pure_matches; /* for each pure call of the hints; NULL if the run has made none */
  NoteVec ub_notes, approximations;
  Map noted_ub; /* the conditions of `ub_notes` */
  Map windows;  /* its bounds checks: ir/sem/memory/bounds_range.h */
  VEC(TraceStep) trace;
  uint64_t steps;

  /* What it did with memory and floats, for the obligations. */
  LocalVec locals;
  Map locals_by_block; /* plus one */
  WriteVec writes, pointer_sites;
  AllocationVec allocations;
  MagnitudeVec magnitudes;
  FreeVec frees;
  uint32_t allocator_calls, free_calls; /* how many have been run, on any path */
  AccessVec accesses;
  AccessVec dereferenceable; /* the external ranges that attributes and metadata promise */
  ScopeDeclarationVec declarations;
  AddressCastVec casts;
  InlinedCallVec inlined_calls;
  RaceVec races;
  AtomicOperationVec atomics;
  AddressedVec addressed;
  OutsideReadVec outside_reads;
  OutsideReadVec compared_reads; /* those of comparisons of memory, where casts can turn one kind into the other */
  ShortCopyVec short_copies;
  Term addresses_are_given; /* of the source: an input under which it cannot choose where its locals lie; or NO_TERM */
  TermVec compared;         /* the addresses that went into comparisons */
  bool exposes_locals;
  bool has_stored_undef;      /* several bytes of memory may share an undef */
  bool has_conflicting_loads; /* RunOptions.speculates may make a difference */
  bool casts_capture;         /* a ptrtoint has changed State.captured */
  struct PartCopy *part_copies;
  Map bit_poison;       /* ir/sem/memory/bit_poison.h */
  uint32_t *shadows;    /* by parameter: the local that tracks what it has initialised, plus one */
  Term *left_unwritten; /* by parameter with a shadow: a given byte is not initialised on return; or NO_TERM */
  struct FloatState *floats;

  /* Why the run was given up, if it was. */
  const char *unsupported, *exhausted;
  const Inst *failed_at;
};

/* `options` and `hints` may be NULL. Only the source takes hints. */
Run *run_function(World *world, Side side, const RunLimits *limits, const RunOptions *options, const Hints *hints);

/* What a finished run of the target offers, without counterparts. */
Hints *run_hints(Run *target);

/* The parts of run_function(), for callers that walk the function themselves. */
Run *run_new(World *world, Side side, const RunLimits *limits, const RunOptions *options, const Hints *hints);
void run_enter(Exec *x);
void run_leave(Exec *x);

/* Whether the parameter is taken to be neither poison nor undef, because the source would be UB at once. */
bool run_input_is_defined(const Function *source, uint32_t parameter);

/* The input that says so of a lane, where Modes.undef_inputs allows it. */
Term run_input_is_undef(World *world, uint32_t parameter, uint32_t lane);

/* That each such lane can be two values. A proof may assume it, since a set of one value is no undef. */
Term run_undef_inputs_vary(World *world, const bool *undef_inputs);

static inline bool run_failed(const Run *run) { return run->unsupported || run->exhausted; }

/* The current instruction is executed. */
Term run_reached(Exec *x);

/* exec_ub_if(), with the words for a counterexample. */
void run_ub_if(Exec *x, Term condition, const char *why);

/* UB by one reading of the LangRef and not by another. A proof has to hold under both, and so has a counterexample. */
void run_disputed_ub_if(Exec *x, Term condition, const char *why);

/* The same for UB that rests on no approximation. Where it is certain, the path is not followed any further. */
void run_fail_if(Exec *x, Term condition, const char *why);
void run_note_ub(Exec *x, Note note); /* its condition includes the path */

/* The execution goes on for ever, or ends inside a call, where `condition` holds. */
void run_halt_if(Exec *x, Term condition);

/* Gives up for lack of time or room: the verdict is `unknown`. */
void run_exhaust(Exec *x, const char *why);
void run_check_limits(Exec *x);

/* A choice that is made once, whatever the operands hold. */
Term run_choose(Exec *x, VarInfo info);

/* The function under check, as the source has it. Its attributes are what the callers and callees keep to. */
static inline const Function *run_source(const Exec *x) { return x->pair->functions[SIDE_SOURCE]; }
static inline const Function *run_checked(const Exec *x) { return x->pair->functions[x->side]; }
