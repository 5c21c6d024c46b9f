/* Pointers that a function moves out of their objects without making them poison.
 *
 * LangRef, "Pointer Aliasing Rules": such a pointer is still based on its object, even at address 0, and null is not.
 * So null cannot stand for it. */
#pragma once

#include "ir/ir.h"
#include "support/arena.h"

/* Each includes the one before. */
typedef enum {
  STRAYS_UNSEEN,       /* there is none, or it serves only as the address of loads and stores */
  STRAYS_IN_REGISTERS, /* it may be compared, cast or returned */
  STRAYS_INTO_MEMORY,  /* it may be stored or passed, so a load or a call may give it back */
} Straying;

Straying straying_of(Arena *arena, const Function *function);
