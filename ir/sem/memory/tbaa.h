/* LangRef, "'tbaa' Metadata". The pairs of a base type and an offset form a tree under the Parent relation, and a tag
 * names one of its nodes. Two tags under one root alias exactly if one is an ancestor of the other. */
#pragma once

#include "ir/sem/memory/records.h"

/* The tags say that the two accesses do not overlap. NULL is an access without a tag. */
bool tbaa_conflict(const TbaaTag *a, const TbaaTag *b);

/* `general` is `specific` or an ancestor of it. So every tag that conflicts with it conflicts with `specific` too. */
bool tbaa_generalises(const TbaaTag *general, const TbaaTag *specific);

/* The tag is a scalar type right below the root, as C's char is. */
bool tbaa_is_topmost(const TbaaTag *tag);

const char *tbaa_text(Arena *arena, const TbaaTag *tag);

/* The ranges of an access that have tags: itself, or the fields of its !tbaa.struct. Each has its `tbaa` set,
 * which is NULL for a field without a tag. */
uint32_t tbaa_range_count(const Access *access);
Access tbaa_range(Exec *x, const Access *access, uint32_t index);
