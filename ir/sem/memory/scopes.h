/* LangRef, "'noalias' and 'alias.scope' Metadata" and 'llvm.experimental.noalias.scope.decl'.
 *
 * A scope holds within one call of its function. A declaration in a loop renews it in each iteration, and accesses on
 * different sides of a renewal are unrelated. What an inlined callee does has the scopes of its call. */
#pragma once

#include "ir/sem/call/event.h"

ScopeSite scopes_site(Exec *x); /* of the current instruction */

/* The instruction, or a call that it is run from, has !alias.scope or !noalias. */
bool scopes_apply(const ScopeSite *site);

/* Runs a declaration. */
void scopes_declare(Exec *x, const Inst *call);

/* Renews the scopes that the loop declares, for a run that skips some of its iterations. */
void scopes_renew_loop(Exec *x, uint32_t head);

/* The lists keep the two instructions apart, as far as no scope is renewed. */
bool scopes_lists_exclude(const Inst *a, const Inst *b);

/* The same for two executed instructions, under conditions that assume both to be executed. */
typedef struct {
  Term holds;        /* they must not touch the same memory */
  Term approximated; /* `holds` may say less than LLVM's alias analysis takes from the metadata */
} Exclusion;

Exclusion scopes_exclusion(Exec *x, ScopeSite a, ScopeSite b);

/* Alias analysis reads the metadata of the event as that of accesses which the run does not show: a callee's, or for a
 * fence, those of other threads. */
bool scopes_cover_event(const Event *event);

/* The head of the innermost loop that holds the instruction, or NO_BLOCK. */
uint32_t scopes_loop_of(const Frame *frame, const Inst *inst);

/* Some loop of the function declares the scope. */
bool scopes_is_renewed(const Frame *frame, uint32_t scope);

/* Every way to `site` passes the declaration. */
bool scopes_precedes(const ScopeDeclaration *declaration, const ScopeSite *site);
