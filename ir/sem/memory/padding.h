/* LangRef, "'tbaa.struct' Metadata": the bytes between the fields of a copy "need not be preserved".
 *
 * Each side chooses for each gap whether it is copied or gets other bytes. Those are neither undef nor poison in the
 * source, since the LangRef does not say that reading them is an error. */
#pragma once

#include "ir/sem/memory/contents.h"

/* The ranges of a write that its !tbaa.struct calls padding. */
AccessVec padding_ranges(Exec *x, const Access *write);

/* To be called once the current instruction has written `length` bytes at each of the places. */
void padding_overwrite(Exec *x, const PlaceVec *places, Term length);
