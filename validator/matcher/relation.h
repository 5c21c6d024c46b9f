/* What guessing a loop's relation and weakening it have in common. */
#pragma once

#include "validator/matcher/loops.h"

/* The key in LoopCut.values. */
static inline uint64_t register_key(Side side, uint32_t reg) { return (uint64_t)side << 32 | reg; }

/* What the register or the place holds in the goal, or NO_NODE. */
Node varying_value(Matcher *m, const Goal *goal, const Varying *v);

/* The value as it is if it has that type, and otherwise its extension. */
Node varying_extend(Graph *g, Opcode extension, const Type *type, Node value);

/* Whether `general` may stand for a side's `own`: it refines the source's, and the target's refines it. */
bool varying_fits(Matcher *m, const Goal *goal, Side side, Node own, Node general);

/* Whether the register is the value, or an extension of it. It notes which. */
bool varying_is_member(Matcher *m, const Goal *goal, Varying *v, Node value);

Varying *class_first(const LoopCut *cut, const EqualityClass *class);
Node class_value(Matcher *m, const LoopCut *cut, const Goal *goal, uint32_t class);

/* What the target's memory holds at a location of the relation, when its variables have those values. */
Node relation_content(Matcher *m, const LoopCut *cut, const Goal *goal, const Node *values, Location location);
