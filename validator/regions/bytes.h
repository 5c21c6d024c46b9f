/* A value as the bytes that it has in memory. Each function gives NO_NODE where that is not an operation. */
#pragma once

#include "validator/regions/graph.h"

/* The vector has the size of the other type, and each of its lanes lies within one of the other's. So a bitcast to it
 * spreads no poison, and loses nothing of what memory would hold. */
bool bytes_has_finer_lanes(const Type *vector, const Type *other);

/* What a load of `type` finds `offset` bytes into a stored value. With `puns_pointers`, a pointer and an integer may
 * stand for each other. That is the most defined reading of such a load, so it suits the source alone. */
Node bytes_extract(Graph *g, Node value, uint64_t offset, const Type *type, bool puns_pointers);

/* What a load of `type` finds in values that lie side by side. */
Node bytes_join(Graph *g, const NodeVec *parts, const Type *type, bool puns_pointers);

/* What a load of `type` finds where every byte is this i8. */
Node bytes_repeat(Graph *g, Node byte, const Type *type);
