/* What the rules for undef need to know of a function's stores. */
#pragma once

#include "ir/sem/world.h"

/* By register: whether it is an alloca that is only loaded from and stored to, so that nothing else sees its bytes. */
const bool *stores_private_allocas(Arena *arena, const Function *function);

#define UNIT_IRREGULAR UINT64_MAX

/* The bytes of one store may hold one undef between them, so a later load cannot get every mix of their values.
 * The unit is a power of two such that no such store crosses a multiple of it, or UNIT_IRREGULAR. */
uint64_t stores_unit(Arena *arena, const Function *function, UndefKind kind);

bool stores_may_write(Arena *arena, const Function *function); /* other than by events and to private allocas */
