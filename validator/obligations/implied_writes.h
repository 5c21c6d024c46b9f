/* Writes that no instruction makes: `writable` implies one on entry, and `initializes` one on return. */
#pragma once

#include "validator/obligations/obligations.h"

/* LangRef, 'writable': the dereferenceable bytes are loaded and stored back on entry. */
uint64_t param_writable_bytes(const Param *param);

/* That store, for a parameter of this side's. */
Access write_on_entry(Exec *x, uint32_t index);

/* The target's implied writes break none of its attributes. No counterexample rests on them. */
void implied_writes_check(Obligations *o);
