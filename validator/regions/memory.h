/* Memory as nodes: a chain of stores and calls, like LLVM's MemorySSA, and a small alias analysis to look back through
 * it.
 *
 * Every pointer in a chain, and every pointer that is looked up, is one that the source accesses memory through. It is
 * therefore neither poison nor undef, and two of them that !tbaa keeps apart do not overlap, or else the source is UB.
 */
#pragma once

#include "validator/regions/facts.h"
#include "validator/regions/offsets.h"

/* base + terms + offset, modulo the index width. */
typedef struct {
  Node base;
  uint32_t terms; /* a number for the sum of scaled indices; 0 for none */
  int64_t offset;
  bool is_inbounds;  /* each step stays within the object */
  OffsetRange range; /* of terms + offset */
  uint64_t stride;   /* a power of two that divides the terms; 0 for none */
} Address;

typedef struct {
  Node pointer;
  const Type *type;
  const TbaaTag *tag; /* or NULL */
  bool is_aligned;    /* to its size, which is a power of two */
} Location;

typedef struct {
  Location location;
  Node value;
} Content;

typedef VEC(Content) ContentVec;

typedef struct {
  Lemmas *lemmas;
  Graph *graph;
  Map addresses; /* by pointer */
  Map pointers;  /* by address: the first pointer that had it */
  Map copied;    /* the loads that stand for bytes which the source copies: the target has to store them as they are */
  Map found;     /* by memory and location */
  const bool *escapes; /* by the source's register: the alloca's address may get into memory, an integer or a call */
  const uint8_t *captured; /* by the source's register, of an alloca or a `noalias` parameter: its Capture bits */
  Node on_entry;
  uint64_t largest_fresh_object; /* the size of an allocation, or of an alloca that escapes and is not tracked; or 0 */
  uint64_t tracked_sizes[32];    /* by the number of the alloca's bit */
  bool keeps_stores;             /* the target's `initializes` may count on a store that changes nothing */
  Map guessed_bases; /* a chain has a store through it that the source may not have made, and so may not fit its object
                      */
  enum { UNDEF_STORES_UNCOUNTED, UNDEF_STORES_KEPT, UNDEF_STORES_LOST } undef_stores; /* by the target */
  bool has_bare_addresses; /* two pointers with one base may lead into different objects (ir/bare_addresses.h) */
  bool ignores_inbounds;   /* then two loads of one place are one node, even if only one pointer has the flag */
  uint32_t longest_walk;   /* how many stores, calls and merges a load may look back through */
} Memory;

Address address_of(Memory *m, Node pointer);

static inline bool address_equal(Address a, Address b) {
  return a.base == b.base && a.terms == b.terms && a.offset == b.offset;
}

bool address_same_place(Memory *m, Location a, Location b);

/* The two ranges have no byte in common, whatever the tags. A size of 0 stands for the whole object. */
bool address_apart(Memory *m, Node a, uint64_t a_size, Node b, uint64_t b_size);

/* If the source accesses the same byte through both, and writes it, that is UB. */
bool address_noalias_conflict(Memory *m, Node a, Node b);

/* The pointer is into a `noalias readonly` parameter, so a load finds what it would have on entry. */
bool address_is_unchanging(Memory *m, Node pointer);

/* A callee writes what the source accesses there only through the arguments that it may write through. */
bool address_is_written_only_if_given(Memory *m, Node pointer);

/* A rule like those of facts.h: two pointers that are known to be defined are the same sum. */
bool lemma_by_address(Memory *m, const Fact *facts, Claim claim);

/* The pointer is into an alloca that no callee can find unless it is given a pointer to it. */
bool address_is_hidden(Memory *m, Node pointer);

/* The same, or it is into an alloca that had not been captured when that memory came about. */
bool address_is_uncaptured(Memory *m, Node pointer, Node memory);

/* The pointer may lead to bytes that hold undef whatever was stored: uninitialised ones, or those of a constant. */
bool address_may_find_undef(Memory *m, Node pointer, uint64_t size); /* 0 for any size */

/* The global, if the pointer is into a constant whose initialiser that side has. */
const GlobalSide *address_constant(Memory *m, Node pointer, Side side);

/* LangRef, "'tbaa.struct' Metadata": the copy need not preserve some of those bytes. */
bool copy_may_skip(const Inst *copy, uint64_t offset, uint64_t size);

/* One of the two is written. They have no byte in common, or else the source is UB. */
bool memory_places_are_apart(Memory *m, Location a, Location b);

/* What a load finds. */
Node memory_load(Memory *m, Node memory, Location location);
Node memory_load_given(Memory *m, const Fact *facts, Node memory, Location location); /* where those hold */

/* It changes nothing to store what a load finds there. */
bool memory_load_is_exact(Memory *m, const Fact *facts, Node memory, Location place);

/* A load through a phi is the phi of the loads through its arms. From now on it is given in that form, if each of those
 * finds a stored value or is among the `wanted` nodes. */
void memory_split_load(Memory *m, const Fact *facts, Node memory, Location location, const Map *wanted);

/* For such a result that is only a NODE_LOAD because it reads a pointer as an integer, or the reverse: the cast. */
Node memory_punned(Memory *m, Node loaded);

/* The stores may be guesses, so their pointers' flags and alignment count for nothing. NULL stands for none. */
Node memory_with(Memory *m, Node memory, const ContentVec *stores);
Node memory_store(Memory *m, Node memory, Location location, Node value);
Node memory_holds(Memory *m, Node memory, Location location, Node value);

/* A store of it leaves some bits undef. */
bool type_has_padding(const Type *type);

/* What a memory may hold, other than in bytes that were never written. */
typedef enum {
  HOLDS_NO_UNDEF,
  HOLDS_UNDEF_BYTES, /* each byte is one value, or undef in all its bits */
  HOLDS_ANY_UNDEF,
} MemoryUndef;

/* undef.c */
MemoryUndef memory_undef(Lemmas *l, const Fact *facts, Node memory);
bool value_has_whole_bytes(Lemmas *l, const Fact *facts, Node value); /* each is one value, or an undef of its own */

/* The end of one alloca's lifetime; of all, for NO_NODE. */
Node memory_kill(Memory *m, Node memory, Node alloca);

/* Whether its result, or what it writes, may be undef even if memory holds none. A library function or an intrinsic may
 * pass on the undef that it is given. */
bool effect_may_give_undef(Memory *m, const Inst *inst, const NodeVec *args);

/* After the effect `inst`, which has been given the pointers among `args`. */
Node memory_clobber(Memory *m, Node memory, const Inst *inst, const NodeVec *args);

/* A rule like those of facts.h: the memories have the same stores, but for their order and for some that do not show.
 */
bool lemma_by_stores(Memory *m, const Fact *facts, Claim claim);
