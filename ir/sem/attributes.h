/* Attributes and metadata that speak of one value. */
#pragma once

#include "ir/sem/exec.h"

/* The value, made poison where it breaks a promise. UB where it is not dereferenceable or, with noundef, not defined.
 */
Value attributes_apply(Exec *x, const ValueAttrs *attrs, Value value);

/* The same for what the running function returns. */
Value attributes_of_result(Exec *x, Value value);

/* Of the copy that a byval argument gets; 0 for any other. */
uint64_t attributes_slot_alignment(const ValueAttrs *attrs);

Term attributes_dereferenceable(Exec *x, const Type *type, Lane pointer, Term size);

/* UB unless the result refines the argument that is marked 'returned'. */
void attributes_require_returned(Exec *x, Value argument, Value result);

/* The result as a caller may have it who goes by that attribute: poison or undef wherever the argument is. */
Value attributes_taken_for_argument(Exec *x, Value argument, Value result);
