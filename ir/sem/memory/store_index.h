/* A store index covers a row of short writes in a history whose distances from each other are constants. With it, a
 * read need not visit the writes that it plainly misses. */
#pragma once

#include "ir/sem/memory/contents.h"

/* Gives the newest write of a history its place in a stretch, if it can have one. */
void store_index_add(Exec *x, Mem *write);

/* The newest part of the history that the query, at rest + shift, does not plainly miss. */
const Mem *store_index_skip(Exec *x, const Mem *mem, const Query *query, Term rest, uint64_t shift);
