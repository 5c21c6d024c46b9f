/* What the checked function's attributes promise about its parameters and its effects on memory.
 * A pointer's tag says which parameter it is based on. */
#pragma once

#include "ir/sem/memory/records.h"

/* Whether either side's attributes make it matter where copies of the parameter go. */
bool permission_tracks(const Exec *x, uint32_t parameter);

/* A mask, as in State.captured, of the tracked parameter that the pointer is based on, where `when` holds. */
Term permission_parameters(Exec *x, Lane pointer, Term when);

/* The attributes that the target has on the parameter and the source has not; none for the source. */
uint32_t permission_added(const Exec *x, uint32_t parameter);

void permission_enter(Exec *x);
void permission_access(Exec *x, const Access *access);
void permission_store(Exec *x, const Place *place, Value value);

/* Whether a load of these bytes gives poison, because the function promised not to read what was there. */
Term permission_hides(Exec *x, const Place *place, uint32_t size);

/* The Capture components of the pointer become known outside, where `when` holds. */
void permission_capture(Exec *x, Lane pointer, uint32_t components, Term when);

/* What an icmp captures. */
void permission_compare(Exec *x, const Type *type, IntPredicate predicate, Lane a, Lane b);
void permission_compare_with_null(Exec *x, const Type *type, Lane pointer);

/* A callee gets the pointer, and may have the given Effects on arguments through it. */
void permission_pass(Exec *x, const Type *type, Lane pointer, const ValueAttrs *attrs, uint32_t effects);

/* A callee may have these Effects, other than through its arguments. */
void permission_call(Exec *x, uint32_t effects);

/* An event with these Effects happens where `when` holds, and can find the `held` parameters by itself. */
void permission_event(Exec *x, uint32_t effects, Term held, Term when);

/* A callee with these Effects may load a copy of the `held` parameters from memory, and capture that. */
void permission_find(Exec *x, uint32_t effects, Term held, Term when);

/* `stored` has the parameters of which a copy is left in memory that the caller can see. Gives the result. */
Value permission_leave(Exec *x, Value result, Term stored, bool returns);

/* The run leaves poison in memory that is based on these parameters. The LangRef does not say whether that captures.
 */
void permission_note_stored_poison(Exec *x, Term parameters);
