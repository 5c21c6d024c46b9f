/* Loads, stores and the checks that every access passes. */
#pragma once

#include "ir/sem/memory/contents.h"

typedef enum { ACCESS_INTEGER = 1, ACCESS_POINTER = 2, ACCESS_BYTES = 4, ACCESS_WRITE = 8 } AccessKind;

typedef struct {
  const Type *type; /* of the pointer */
  Lane pointer;
  Term length; /* of World.offset_bits */
  uint64_t align;
  Term enabled;
  uint32_t kind; /* AccessKinds: what is read, or ACCESS_WRITE */
} AccessRequest;

/* Adds the access's UB. Gives the places that it may touch, each with `enabled` in its condition. */
PlaceVec access_check(Exec *x, AccessRequest request);

#define OUTSIDE_BLOCK "access outside a live block"
#define EMPTY_ACCESS "an empty access through a bad pointer"

/* The range lies in a block of that size; in its block; and that is alive too. */
Term access_fits(Smt *s, Term offset, Term length, Term size);
Term access_in_bounds(Exec *x, const Type *type, const Place *place, Term length);
Term access_is_possible(Exec *x, const Type *type, const Place *place, Term length);

Value access_read(Exec *x, const PlaceVec *places, const Type *type);
void access_write(Exec *x, const PlaceVec *places, Value value);

/* A length as wide as offsets are. One that does not fit is larger than any block. */
Term access_length(Exec *x, Term length);
Term access_bytes(Exec *x, uint64_t count);

Value sem_alloca(Exec *x, const Inst *inst, Value count);
Value sem_load(Exec *x, const Inst *inst, const Value *args);
Value sem_store(Exec *x, const Inst *inst, const Value *args);

/* bulk.c: `length` is as access_length() gives it. */
typedef struct {
  const Type *type;
  Lane pointer;
  uint64_t align;
} Span;

PlaceVec bulk_check(Exec *x, Span span, Term length, uint32_t kind);
void bulk_fill(Exec *x, Span to, Lane byte, Term length);
void bulk_copy(Exec *x, Span to, Span from, Term length, bool may_overlap);
void bulk_copy_places(Exec *x, const PlaceVec *to, const PlaceVec *from, Term length);
void bulk_copy_from(Exec *x, const PlaceVec *to, const PlaceVec *from, const State *then, Term length);

/* aliasing.c: adds the UB of an access that breaks noalias, !tbaa or !noalias with an earlier one, and records it. */
void aliasing_record(Exec *x, Access access);
void aliasing_record_possible(Exec *x, Access access);   /* a callee's */
void aliasing_record_life(Exec *x, Place block);         /* its lifetime begins or ends */
bool aliasing_keeps_apart(const Inst *a, const Inst *b); /* by their metadata */
bool aliasing_is_invariant(const Inst *inst);
Term accesses_overlap(Smt *s, const Access *a, const Access *b);

/* Adds the call to Run.inlined_calls, if it has noalias parameters. */
void aliasing_note_inlined_call(Exec *x, const Inst *call, const Value *args);

/* For RunOptions.speculates. The second notes that the load breaks a parameter's noalias where `conflict` holds, and is
 * false if that has to count as UB. */
bool aliasing_may_be_speculated(const Access *access);
bool aliasing_tolerate_load(Run *run, Access *load, Term conflict);

/* For RunOptions.speculates: lets the load whose accesses begin at that index be poison, and says when it may be. */
Value aliasing_spoil_load(Exec *x, uint32_t first_access, Value loaded);
Term aliasing_spoilt_loads_conflict(const Run *run);
