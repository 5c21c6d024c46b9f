/* One run of one function, on one input and one sequence of choices. Tests link this beside ir/sem/, which has the same
 * topics, so the names here begin with oracle_. */
#pragma once

#include "tests/differential/oracle/inputs.h"

enum { MAX_SCOPES = 16, MAX_TAGS = 24, POINTER_BYTES = 8 };

/* ---- What a run starts from: prepare.c ---- */

/* A node of the !tbaa graph, with an offset into it. */
typedef struct {
  const TbaaType *type; /* NULL for no tag */
  uint64_t offset;
} TbaaPlace;

/* What the oracle needs to know about the pair as a whole. */
typedef struct {
  bool big_endian;
  const Global *variables[MAX_VARIABLES];
  uint32_t variable_count;
  uint32_t link; /* the block of @link, the one variable that holds a pointer; or 0 */
  const Global *exception_types[2];
  TbaaPlace tags[MAX_TAGS]; /* those of both functions, and all that lie above them */
  uint32_t tag_count;
  uint32_t unit; /* of the sizes of blocks and of the parameters' offsets */
  bool has_invariant_load, has_nosync, has_returned, restricts_effects;
} Survey;

typedef struct {
  const Survey *survey;
  const Function *function;
  Side side;
  const Operation **operations; /* by register */
  uint32_t scopes[MAX_SCOPES];
  uint32_t scope_count;
  bool has_ptrtoint;
} Code;

bool code_prepare(Arena *arena, const Pair *pair, Code codes[SIDE_COUNT]); /* false if it has something foreign */
uint32_t code_block_of(const Code *code, const Global *global);            /* 0 if it is no known variable */
uint32_t code_scope_index(const Code *code, Scope scope);
bool oracle_is_bulk_operation(const Inst *inst); /* memset, memcpy or memmove */

/* ---- What a run leaves ---- */

typedef struct {
  uint32_t block;
  int64_t offset;
} Place;

typedef struct {
  Place place;
  Set content;
  uint32_t lendings; /* the Machine's, when it was written */
  bool changed;      /* a write has replaced one defined value with another; kept only for !invariant.load */
} Byte;

typedef VEC(Byte) Memory; /* the bytes that were written */

typedef enum { BY_FUNCTION, BY_CALLEE, BY_CALLER } Accessor;

typedef struct {
  Datum pointer;
  uint32_t size;
  uint64_t align;
  bool writes, is_volatile;
  bool is_implicit; /* an attribute stands for it */
  bool is_indirect; /* a callee found the pointer in memory */
  Ordering order;
  Accessor by;
  const Inst *inst;     /* whose metadata applies */
  uint32_t argument;    /* of the present call, that the pointer is based on, plus one */
  TbaaPlace callee_tag; /* a callee uses a type of its own, just below this one */

  /* Filled by oracle_memory_access(). */
  Place place;
  uint32_t time, call, iteration;
  uint8_t scope_instances[MAX_SCOPES];
} Access;

typedef VEC(Access) Accesses;

/* Something that the outside sees: a call that has effects, a volatile access, or what the caller looks at. */
typedef struct {
  const char *name;
  VEC(Set) seen;
  bool may_hang;
} Event;

typedef enum { END_RETURN, END_UNWIND, END_NEVER, END_UNDEFINED } End;

typedef struct {
  End end;
  const char *why; /* for END_UNDEFINED */
  VEC(Event) events;
  Event exit; /* the result or the exception, and then what the caller reads */
  Memory memory;
  uint64_t freed; /* a bit for each of the caller's blocks that a callee has freed */
  Accesses accesses;
  uint32_t steps, atomics;
  uint64_t step_hash;
  bool raced;     /* it wrote what the second thread was using */
  bool restarted; /* a read was made poison after the fact; see aliasing.c */
  Datum observed; /* by a second thread that reads atomically */
} Outcome;

/* ---- The state ---- */

typedef struct {
  int64_t size;
  uint64_t align;
  bool on_heap, freed;
} Local;

/* The attributes of the function, of a callee's declaration, or of a call site. */
typedef struct {
  const FunctionAttrs *attrs;
  const ValueAttrs *parameters[MAX_PARAMETERS];
  const Set *arguments;
  uint32_t count;
} Frame;

typedef enum { PHASE_WAITING, PHASE_RUNNING, PHASE_SIGNALLED, PHASE_DONE } ThreadPhase;

typedef struct {
  ThreadPhase phase;
  Place place;
  uint32_t release_time; /* of the last release fence */
  Place signals[2];      /* the atomics through which it was started and ended */
  uint32_t signal_count;
  Datum own_value; /* what this thread last left at the place */
} ThreadState;

/* A byte that the target reads against a noalias parameter; see aliasing.c. */
typedef struct {
  Place place;
  uint8_t parameter;
} PoisonedByte;

typedef VEC(PoisonedByte) PoisonedBytes;

typedef struct {
  const Code *code;
  Inputs *in;
  Odometer *choices;
  Outcome *out;
  bool ended;
  Set *regs;
  VEC(Local) locals; /* a local's block is FIRST_LOCAL plus its index */

  Frame frames[3]; /* the function's, and two more during a call. The caller runs with none */
  uint32_t frame_count;
  uint32_t time, calls, iteration;
  uint32_t lendings; /* how often others could have written the memory that they reach */
  uint8_t scope_instances[MAX_SCOPES];

  uint64_t escaped, cast; /* a bit for each block: it was stored, passed on or exposed; its address was taken */
  uint64_t devices;       /* likewise: a volatile load has found a device there */
  uint8_t cast_through[MAX_BLOCKS]; /* the Origin.parameter of the pointer that was cast */
  Datum kept;                       /* by a callee */
  Set exception;                    /* that the last call threw, or empty */
  ThreadState thread;
  PoisonedBytes *poisoned;
  bool restart;
} Machine;

static inline bool is_source(const Machine *m) { return m->code->side == SIDE_SOURCE; }
static inline bool stopped(const Machine *m) { return m->ended || m->restart || m->in->gave_up; }

static inline void end_run(Machine *m, End end) {
  if (stopped(m)) return;
  m->out->end = end;
  m->ended = true;
}

static inline void undefined_if(Machine *m, bool condition, const char *why) {
  if (!condition || stopped(m)) return;
  end_run(m, END_UNDEFINED);
  m->out->why = why;
}

/* The oracle has no opinion on this input. */
static inline void give_up_if(Machine *m, bool condition) { m->in->gave_up |= condition && !stopped(m); }

/* For what is UB under one reading of the LangRef only. The target gets the other reading, and the source neither. */
static inline void doubt_if(Machine *m, bool condition) {
  give_up_if(m, condition && is_source(m));
  m->in->partial |= condition;
}

static inline bool same_place(Place a, Place b) { return a.block == b.block && a.offset == b.offset; }
static inline Place place_plus(Place place, int64_t bytes) { return (Place){place.block, place.offset + bytes}; }
static inline uint64_t place_key(Place place) { return (uint64_t)place.block << 16 | (uint16_t)place.offset; }

static inline bool access_overlaps(const Access *a, Place place, uint32_t size) {
  return a->place.block == place.block && a->place.offset < place.offset + size &&
         place.offset < a->place.offset + a->size;
}

static inline bool is_releasing(Ordering order) { return order >= ORDER_RELEASE; }
static inline bool is_acquiring(Ordering order) { return order >= ORDER_ACQUIRE && order != ORDER_RELEASE; }

/* ---- run.c ---- */

Outcome *code_run(const Code *code, Inputs *in, Odometer *choices);
void oracle_event_see(Machine *m, Event *event, Set set);
void oracle_event_record(Machine *m, Event event);

/* ---- pointers.c ---- */

void oracle_blocks_lay_out(const Survey *survey, Inputs *in);
Local *oracle_block_local(const Machine *m, uint32_t block); /* NULL if it is none */
bool oracle_block_is_dead(const Machine *m, uint32_t block);
bool oracle_block_is_read_only(Machine *m, uint32_t block);
Datum oracle_block_allocate(Machine *m, Local local);
void oracle_block_free(Machine *m, Datum pointer);

Datum oracle_pointer_to(const Machine *m, Place place);
Datum oracle_pointer_plus(Datum pointer, int64_t bytes);
Place oracle_pointer_place(const Machine *m, Datum pointer);
Datum oracle_pointer_input(Machine *m,
                           uint32_t index); /* a parameter, or with MAX_PARAMETERS what @link holds at first */
bool oracle_pointer_is_inside(Machine *m, Datum pointer, uint64_t size);
bool oracle_pointer_is_aligned(Machine *m, Datum pointer, uint64_t align);
bool oracle_pointer_is_null(Machine *m, Datum pointer);
Datum oracle_pointer_from_integer(Machine *m, Datum integer);
void oracle_pointer_escape(Machine *m, Datum pointer);

/* A value in the form in which the two sides' are compared. */
Datum oracle_pointer_observe(Machine *m, Datum value);

/* False if the instruction has nothing to do with pointers or their addresses. */
bool oracle_pointer_apply(Machine *m, const Inst *inst, const Datum *args[], Datum *result);

/* ---- memory.c ---- */

bool oracle_memory_permits(Machine *m, const Access *access); /* a guess that it is defined, which changes nothing */
bool oracle_memory_access(Machine *m, Access *access);        /* false if the run has stopped */

/* These follow oracle_memory_access(). */
Set oracle_memory_read_byte(Machine *m, const Access *access, uint32_t index);
Set oracle_memory_read(Machine *m, const Access *access, const Type *type);
Datum oracle_memory_read_pointer(Machine *m, const Access *access);
void oracle_memory_write(Machine *m, const Access *access, const Type *type, Set value);
void oracle_memory_write_pointer(Machine *m, const Access *access, Datum pointer);

/* The contents themselves, without any rule. */
Set oracle_memory_get(Machine *m, Place place);
Datum oracle_memory_get_pointer(Machine *m, Place place);
void oracle_memory_set(Machine *m, Place place, Set content);
const Byte *oracle_memory_find(const Memory *memory, Place place);

/* At the end of a run. It adds the first contents of @link, so that both sides can be compared. */
void oracle_memory_observe(Machine *m);
bool oracle_memory_allows(Inputs *in, const Outcome *source, const Outcome *target);

/* ---- accesses.c: the instructions ---- */

Set oracle_execute_load(Machine *m, const Inst *inst, Datum pointer);
void oracle_execute_store(Machine *m, const Inst *inst, Datum pointer, Set value);
Set oracle_execute_update(Machine *m, const Inst *inst, Datum pointer, const Set *operands); /* atomicrmw, cmpxchg */
void oracle_execute_bulk(Machine *m, const Inst *inst, const Set *arguments);
bool oracle_update_is_known(const Inst *inst);

/* ---- attributes.c ---- */

Set oracle_attributes_apply(Machine *m, Set set, const Type *type, const ValueAttrs *attrs);
Set oracle_attributes_apply_both(Machine *m, Set set, const Type *type, const ValueAttrs *site,
                                 const ValueAttrs *declared);
Frame oracle_frame_of_function(const Function *function, const Set *arguments);
Frame oracle_frame_of_call(const Inst *call, const Set *arguments);
bool oracle_frames_have(const Machine *m, uint32_t flags);             /* some frame has one of these FunctionAttrs */
bool oracle_frames_exclude(const Machine *m, uint32_t effects);        /* some frame rules out one of these Effects */
uint32_t oracle_frame_parameter(uint32_t frame, const Access *access); /* that the access is based on, plus one */

void oracle_attributes_enter(Machine *m);
/* For each frame from `first` on. It drops them. */
void oracle_attributes_leave(Machine *m, uint32_t first, End end, Set result);

bool oracle_attributes_permit(const Machine *m, const Access *access);
void oracle_attributes_check(Machine *m, const Access *access);
bool oracle_attributes_make_poison(Machine *m, const Access *read, Place byte);
void oracle_attributes_capture_address(Machine *m, Datum pointer, bool is_certain);

/* ---- aliasing.c ---- */

void oracle_aliasing_check(Machine *m, const Access *access); /* against the earlier ones */
bool oracle_aliasing_makes_poison(const Machine *m, const Access *read, Place byte);
void oracle_aliasing_note_write(Machine *m, Byte *byte, Set old);
TbaaPlace oracle_aliasing_outside_tag(Machine *m, uint64_t key);
TbaaPlace oracle_tbaa_parent(TbaaPlace place);

/* ---- callee.c ---- */

Set oracle_callee_run(Machine *m, const Inst *call, const Set *arguments);
void oracle_caller_run(Machine *m, Set result);

/* ---- thread.c ---- */

Thread oracle_thread_pick(Random *random, const Outcome *target); /* aimed at what that run did */
bool oracle_thread_counts_steps(const Thread *thread);
void oracle_thread_enter(Machine *m);
void oracle_thread_leave(Machine *m);
void oracle_thread_before_access(Machine *m, const Access *access);
void oracle_thread_after_access(Machine *m, const Access *access);
Set oracle_thread_read(Machine *m, const Access *access, Place byte, Set content);
Set oracle_thread_read_unordered(Machine *m, const Access *access, Set value);
void oracle_thread_fence(Machine *m, const Inst *fence);
void oracle_thread_before_call(Machine *m);
void oracle_thread_after_call(Machine *m);
