/* Pointers: a provenance (ir/sem/memory/records.h) and an offset from the start of its block.
 * Null's block starts at address 0, so there the offset is the address. */
#pragma once

#include "ir/sem/memory/records.h"

Lane pointer_to_global(Exec *x, const Global *global);
Lane pointer_null(Exec *x, const Type *type);

/* A pointer that the outside made: an input of that name, applied to the key. It can be to any external block, and
 * with a `reach`, to the locals and based on the parameters that are in there. It is never poison. */
Lane pointer_from_outside(Exec *x, const Type *type, const char *name, const Term key[3], const Footprint *reach);

/* The blocks that the pointer may name, of which exactly one applies. */
PlaceVec pointer_places(Exec *x, const Type *type, Lane pointer);

/* The same for an access: an address without provenance finds the block that lies there, if it may. */
PlaceVec pointer_resolve(Exec *x, const Type *type, Lane pointer);

/* The base of an inbounds step, with its block. It may be the end of that, and the block may be dead. `lowest` is the
 * distance to the lowest address that the step passes, which is inside the block if the step moves at all. */
Lane pointer_resolve_step(Exec *x, const Type *type, Lane pointer, Term lowest);

/* The pointer has no block of its own, and finds one by its address. */
Term pointer_is_bare_address(Exec *x, const Type *type, Lane pointer);

Term pointer_bits(Exec *x, const Type *type, Lane pointer);    /* as ptrtoint gives them */
Term pointer_address(Exec *x, const Type *type, Lane pointer); /* as ptrtoaddr does */
Term pointer_is_null(Exec *x, const Type *type, Lane pointer);
Term pointer_is_aligned(Exec *x, const Type *type, Lane pointer, uint64_t align);
Term pointer_compare(Exec *x, const Type *type, IntPredicate predicate, Lane a, Lane b);
Lane pointer_move(Exec *x, const Type *type, Lane pointer, Term distance);

/* Whether it is to an alloca or a byval copy of the running function. */
Term pointer_is_in_frame(Exec *x, const Type *type, Lane pointer);

/* Whether address 0 can be accessed in the running function. */
bool pointer_null_is_valid(const Exec *x, const Type *type);

/* Notes that the current instruction stores the value, which may be an address that other values went into. */
void pointer_note_stored(Exec *x, Value value);

/* Notes that an integer now holds the address of the pointer's local, from which a pointer can be made again. */
void pointer_expose(Exec *x, const Type *type, Lane pointer);

Value sem_getelementptr(Exec *x, const Inst *inst, const Value *args);
Value sem_pointer_cast(Exec *x, const Inst *inst, Value a);
