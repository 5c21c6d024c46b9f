/* The alias scopes that say of an inlined body what held of the call: the callee's own scopes under new numbers, a
 * scope for each `noalias` parameter, and the lists of the call itself. */
#pragma once

#include "ir/ir.h"
#include "support/arena.h"

typedef struct {
  ScopeList scopes, noalias;
} ScopeLists;

typedef struct {
  const ScopeLists *lists; /* by the callee's register */
  ScopeList declared;      /* each has to be declared where the body is entered */
} InlinedScopes;

/* `*last` is the highest number that a scope or a domain of the caller has, and is kept up to date. */
InlinedScopes inlined_scopes(Arena *arena, const Inst *call, uint32_t *last);

uint32_t inlined_scopes_last_number(const Function *f);
bool ir_declares_scope(const Inst *inst);
bool ir_lists_scope(ScopeList list, uint32_t id);

/* LangRef, "'noalias' and 'alias.scope' Metadata": there are `scopes` in that domain, and `noalias` has them all. */
bool ir_scopes_exclude(ScopeList scopes, ScopeList noalias, uint32_t domain);
