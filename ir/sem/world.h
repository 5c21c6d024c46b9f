/* What the two sides share: the inputs, and the facts about the pair that decide how much has to be modelled. */
#pragma once

#include "ir/cfg.h"
#include "ir/sem/exec.h"
#include "ir/straying.h"
#include "smt/model.h"

typedef VEC(const Inst *) InstVec;

/* Read off both functions, and the bodies imported with them, before either runs. */
typedef struct {
  bool compares_addresses; /* an address can be told from another, so a constant differs from a copy of it */
  bool compares_with_null;
  bool has_inttoptr;
  bool null_is_valid;    /* somewhere, by attribute or address space */
  bool bitwise_poison;   /* vectors of odd-sized elements go through memory, so a byte can be poison in part */
  bool models_unwinding; /* there is more to an unwinding call than the memory that it saw */
  bool has_calls;
  bool uses_outside;   /* some instruction reads memory, or calls something other than a pure intrinsic with a model */
  IndexVec odd_widths; /* of the values that are loaded or stored and do not fill their last byte */
  bool has_atomics;    /* in the source */
  bool has_unordered;  /* accesses, on either side */
  bool has_invariant_loads, has_volatile;
  bool source_loads_lanes;       /* it reads a vector or an aggregate from memory */
  Straying straying[SIDE_COUNT]; /* of the checked functions */
  uint32_t copies[SIDE_COUNT];   /* calls of memcpy and its kin */
  bool has_choices[SIDE_COUNT];  /* freeze or a literal undef */
  bool hides_labels[SIDE_COUNT]; /* it has a blockaddress, and only ever branches to one */
  uint32_t allocation_sites[SIDE_COUNT];
  InstVec calls[SIDE_COUNT];
  InstVec inranges; /* the source's constant getelementptrs of a global that have inrange */
  Map unranged;     /* the globals that the source names in any other way */
} Survey;

/* Which of the callees that have a body are run in place of their calls. */
typedef enum { INLINE_NONE, INLINE_VANISHED /* those that the target calls less often */, INLINE_ALL } InlineMode;

/* How the source's floats are modelled. Each is tried where the one before is inconclusive. */
typedef enum {
  FLOATS_COPIED, /* its choices follow the target's: good for proofs only */
  FLOATS_EXACT,
  /* The rest are good for counterexamples only. */
  FLOATS_LOOSE,     /* an approximated result is anything */
  FLOATS_SAMPLED,   /* in a replay, it is anything nearby: ir/sem/float/tolerance.h */
  FLOATS_REWRITTEN, /* and the target makes use of its flags */
} FloatMode;

/* Whether results carry the mark of the flags that allow them to be rewritten: ir/sem/float/fast_math.h. */
typedef enum { TRACING_OFF, TRACING_ON, TRACING_WITHOUT_CHOICES } FloatTracing;

typedef enum {
  COPIES_PLAIN,    /* as the LangRef has it */
  COPIES_ACCEPTED, /* the target's loads and stores are read as ir/sem/memory/exact_copy.h says. This defines
                      --exact-copies */
  COPIES_ALIKE,    /* the source's too, so that unchanged code gives the same terms. It is good for proofs only */
} CopyReading;

/* What an undef input can be. The first kind includes the second. */
typedef enum {
  UNDEF_SETS,  /* any set of values, such as `and undef, 1` or `select i1 undef, i8 1, i8 2` */
  UNDEF_WHOLE, /* each lane or byte is one value, or the constant undef. LLVM considers only this kind */
} UndefKind;

/* The question that is asked of the pair. It is the same for all of its runs. */
typedef struct {
  bool no_poison_inputs, uninit_poison;
  bool no_outside_poison;     /* ir/sem/outside.h */
  bool accepts_elided_copies; /* --exact-copies: callees may meet in a local that stands for two */
  bool no_threads;            /* no other thread looks on, or stores */
  bool open_vscale;           /* as a number, vscale is an input, whatever size the scalable types were given */
  InlineMode inline_mode;
  struct InlinedCallees *inlined_callees; /* NULL, or where to note the bodies that are run */
} WorldOptions;

/* Runs in which every input is a constant. */
typedef struct {
  Model *inputs;
  bool has_poison, has_undef; /* the outside gave the runs those */
} Replay;

/* How one attempt models the pair. All zero is the first attempt. */
typedef struct {
  CopyReading copies;
  FloatMode floats;
  FloatTracing float_tracing;
  bool new_is_quiet;      /* a builtin operator new touches no visible memory. This is good for counterexamples only */
  bool uninterrupted;     /* atomics find what memory holds, and are no events. This too is for counterexamples only */
  bool inlines_recursion; /* as deep as calls may nest, which only runs along one path can afford */
  /* By parameter, whether it may be undef; then one more entry for the outside (ir/sem/outside.h). NULL if none may. */
  const bool *undef_inputs;
  UndefKind undef_kind;
  const bool *fixed_loads[SIDE_COUNT]; /* by register: the load fixes one draw of what it finds; NULL for none */
  Replay *replay;                      /* or NULL */
} Modes;

/* The variables and unknown functions that the runs have asked for so far. */
typedef struct {
  Map symbols;        /* by the hash of name and widths */
  Map outside_undefs; /* outside.c's own */
  Map base_types;     /* of each function that gives a block's address: the pointer type */
  Map owner_types;    /* the same for each function that gives an address's block */
  Map samples;        /* the choices that only tell whether an undef value varies; if it does not, they play no part */
  bool calls_new;     /* some run has called a builtin operator new */
} WorldInputs;

/* What has been worked out about the pair on demand. None of it depends on the modes. */
typedef struct {
  Map cfgs, uses;
  Map unread_bodies;                       /* the texts that world_unread_body() has made */
  Map source_promises;                     /* call_attrs.c's own */
  bool streams_compared, streams_replaced; /* whether the target has one output function in place of another */
  const struct CopySurvey *copy_survey;
  Map moved_registers;                    /* exact_copy.c's own */
  const struct FloatSurvey *float_survey; /* these two are ir/sem/float/'s own */
  struct RealTable *reals;
  struct Causes *causes; /* poison.c's own */
} WorldCaches;

/* A world never changes its options or modes. Another attempt gets another world, with the same inputs and caches. */
struct World {
  Smt *smt;
  Arena *arena;
  const Pair *pair;
  Survey survey;
  uint32_t offset_bits; /* of every offset into a block's contents */
  const WorldOptions options;
  const Modes modes;
  WorldInputs *inputs;
  WorldCaches *caches;
};

World *world_new(Arena *arena, Smt *s, const Pair *pair, WorldOptions options);
World *world_with_modes(const World *world, Modes modes);

/* The input of that name and those widths: a variable if `a` is NO_TERM, else an unknown function, applied. */
Term world_input(World *world, VarInfo info, Term a, Term b, Term c);

static inline bool world_outside_may_be_undef(const World *world) {
  return world->modes.undef_inputs && world->modes.undef_inputs[world->pair->functions[SIDE_SOURCE]->param_count];
}

/* vscale as a number of 32 bits. */
Term world_vscale(World *world);

const Cfg *world_cfg(World *world, const Function *function);
bool world_is_used(World *world, const Function *function, uint32_t reg);

Survey survey_pair(Arena *arena, const Pair *pair);

/* The reason for an approximation that running the callee's body would remove. It is known by its address. */
const char *world_unread_body(World *world, const char *callee);
bool world_is_unread_body(const World *world, const char *reason);
