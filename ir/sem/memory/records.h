/* The parts of the memory model that a run keeps lists of. docs/internals/memory.md describes the model. */
#pragma once

#include "ir/sem/state.h"

/* A provenance is, from the top: whether it came from an integer, the parameter that it is based on (plus one; 0 for
 * none), and the block. */
enum { BLOCK_BITS = 16, TAG_BITS = 7, PROVENANCE_BITS = 1 + TAG_BITS + BLOCK_BITS };

/* Block 0 is null's. Pointers from outside can name any block of EXTERNAL_BITS, and the globals come first there.
 * A sealed block is a constant that no such pointer needs to name, since a copy of it would do as well. */
enum { EXTERNAL_BITS = 14, FIRST_SEALED = 1 << EXTERNAL_BITS, FIRST_LOCAL = 1 << 15, NO_LOCAL = UINT32_MAX };

/* One block that a pointer may point into. */
typedef struct {
  Term when;      /* it does */
  Term block;     /* a constant, or an external block */
  uint32_t local; /* or NO_LOCAL */
  Term offset;    /* of World.offset_bits */
  Term tag;
  uint64_t align; /* of the address, wherever the execution is defined */
} Place;

typedef VEC(Place) PlaceVec;

typedef enum {
  LOCAL_STACK,
  LOCAL_BYVAL,
  LOCAL_HEAP,
  LOCAL_RETURNED, /* by a noalias call; its name and address are the callee's to pick */
  LOCAL_SHADOW,   /* no block: which bytes of a parameter have been initialised */
} LocalKind;

typedef struct {
  LocalKind kind;
  const Inst *inst; /* or NULL */
  const Frame *frame;
  const Type *type; /* of a pointer to it */
  const char *family;
  uint32_t block; /* FIRST_LOCAL plus its index, unless RunLimits gives counterparts */
  Term size;
  uint64_t align;
  uint64_t promised_align; /* of a heap block: that which every allocator gives, or this call says it does */
  Term exists;
  Term left_out; /* of a heap block: the source did not call its allocator. NO_TERM for never */

  /* What the outside knows it by. The target's locals have constants, and the source picks names to match them. */
  Term name;
  Term base, base_variable; /* the address, and the variable in it; NO_TERM where a callee picks it */
  Term base_choice;         /* that variable, or an idle one where the address is the counterpart's */
  bool address_used, exposed, may_be_visible;
  bool shown;           /* its address may get out as a number of more than a byte, which names no block */
  bool may_be_captured; /* the outside can learn its address, or keep a pointer to it */
  VEC(State) births;    /* the states in which its lifetime began */
} Local;

typedef VEC(Local) LocalVec;

static inline bool local_is_on_stack(const Local *local) {
  return local->kind == LOCAL_STACK || local->kind == LOCAL_BYVAL;
}

/* A range that was written. As a pointer site: a place that may hold a pointer of the given type. */
typedef struct {
  Place at; /* `when` includes that the write was executed */
  Term length;
  const Type *type;
  uint32_t step;       /* how many steps had been traced */
  uint64_t tie;        /* the writes of one instruction that may share an undef have one number; 0 for none */
  bool tracked;        /* the pointer may be to a local, or be based on a parameter whose copies matter */
  const Mem *contents; /* the history that ends with this write; NULL where a local begins anew */
  Term halted;         /* as in Run, by then */
  Term events;         /* as in State, by then */
} Write;

typedef VEC(Write) WriteVec;

typedef struct {
  Term when, block;
  const char *family; /* NULL where a callee frees it */
} Free;

typedef VEC(Free) FreeVec;

/* Where in a run an instruction was executed, as far as alias scopes care (ir/sem/memory/scopes.h). */
typedef struct {
  const Inst *inst;
  const Frame *frame;
  const Path *path;
  uint32_t declarations; /* how many the run had met */
} ScopeSite;

typedef struct {
  ScopeSite site;
  uint32_t scope;
  uint64_t iteration;
  uint32_t previous; /* the last declaration of that scope in that frame, plus one */
  Term renews;       /* an earlier iteration of its loop has declared the scope */
  Term repeats;      /* something else has */
} ScopeDeclaration;

typedef VEC(ScopeDeclaration) ScopeDeclarationVec;

/* What decides whether another thread may use a place at some moment. The first three are as in State and Run. */
typedef struct {
  Term last_sync, halted, captured;
  Term escaped; /* of a local */
} ThreadSharing;

typedef struct {
  Place at; /* `when` includes that the access was executed */
  Term length;
  const Inst *inst;
  const Frame *frame;
  ScopeSite site;
  const TbaaTag *tbaa; /* only in what tbaa_range() gives */
  Term events;         /* as in State */
  uint32_t life;       /* of a local: how often its lifetime had begun */
  bool writes, reads_integer, reads_pointer;
  bool possible;        /* it counts only against a noalias that the target adds */
  bool changes_life;    /* it is a free or a lifetime marker. It is `possible`, but counts against scopes too */
  bool is_foreseen;     /* a loop proof has run it ahead, so a later access may be this very one */
  bool is_atomic_event; /* stronger than unordered, and not to a private local or a constant */
  Term wild;
  uint32_t step; /* how many steps had been traced */
  ThreadSharing sharing;
  Value stored; /* by an unordered store. With !invariant.group, what was stored or loaded */

  /* With RunOptions.speculates, for a load: it breaks a parameter's noalias, and the choice that makes it poison then.
   */
  Term conflicts, spoilt;
} Access;

typedef VEC(Access) AccessVec;

/* A ptrtoint or a ptrtoaddr. */
typedef struct {
  Place at; /* `when` includes that it was executed */
  const Inst *inst;
  const Frame *frame;
  Term wild;
  uint32_t step; /* how many steps had been traced */
} AddressCast;

typedef VEC(AddressCast) AddressCastVec;

/* A call with noalias parameters whose body was run. */
typedef struct {
  const Inst *inst;
  const Value *args;
  Term executed;
  Term may_alias;    /* the callee may have another way to what one of those parameters points to */
  Term shares_local; /* and that is a local */
} InlinedCall;

typedef VEC(InlinedCall) InlinedCallVec;

typedef enum {
  RACE_READ,     /* another thread stores to these bytes while the instruction reads them */
  RACE_STORE,    /* it stores to them right after this atomic store */
  RACE_OBSERVED, /* an atomic or volatile load finds another value than memory held */
} RaceKind;

/* ir/sem/memory/races.h */
typedef struct {
  RaceKind kind;
  Access access;     /* its `when` says that the race happens */
  State state;       /* right after an atomic or volatile access */
  Value value;       /* what that access loaded or stored */
  uint32_t position; /* how many accesses the run had made, this one included */
} Race;

typedef VEC(Race) RaceVec;

/* With Modes.uninterrupted: a fence, or an atomic access that would have been an event. */
typedef struct {
  Access access;            /* of a fence, only `inst`, `step` and `at.when` are set */
  Term stores;              /* it writes; a cmpxchg only where it succeeds */
  uint32_t start, position; /* how many accesses the run had made before it, and with it */
} AtomicOperation;

typedef VEC(AtomicOperation) AtomicOperationVec;

/* The function looked at bytes that the outside wrote, before the given event or at it. */
typedef struct {
  Term when, event, block, offset;
  uint32_t size;
  const Type *pointer; /* they were read as this; NULL for an integer */
  Lane value;
  const Inst *inst; /* or NULL */
  uint32_t skew;    /* how far into that pointer they lie */
} OutsideRead;

typedef VEC(OutsideRead) OutsideReadVec;

/* A block that is not local and whose address was needed. */
typedef struct {
  Term block;
  const Type *type;
} Addressed;

typedef VEC(Addressed) AddressedVec;

/* The memory that a callee or the caller can get at. */
typedef struct {
  bool everything; /* every block that is not local */
  bool error_number;
  PlaceVec blocks; /* these too, whole */
  const Term *locals;
  uint32_t local_count;
  Term parameters; /* a bit for each parameter that it has a pointer based on; NO_TERM for all of them */
} Footprint;

static inline Term provenance_block(Smt *s, Term provenance) { return smt_trunc(s, provenance, BLOCK_BITS); }
static inline Term provenance_tag(Smt *s, Term provenance) { return smt_extract(s, provenance, BLOCK_BITS, TAG_BITS); }
static inline Term provenance_wild(Smt *s, Term provenance) { return smt_sign(s, provenance); }

static inline Term provenance_of(Smt *s, Term wild, Term tag, Term block) {
  return smt_concat(s, smt_concat(s, wild, tag), smt_zext(s, block, BLOCK_BITS));
}

static inline Term tag_is(Smt *s, Term tag, uint32_t parameter) {
  return smt_eq(s, tag, smt_const(s, TAG_BITS, parameter + 1));
}
