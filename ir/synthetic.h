/* Instructions that no file holds. They come without their one operand. */
#pragma once

#include "ir/ir.h"
#include "support/arena.h"

const Type *synthetic_void(void);
const ValueAttrs *synthetic_no_attributes(void);

/* An empty `sync_scope`. Its address marks a plain access as a piece of a larger one: a lane, or part of a copy. */
const char *synthetic_piece_scope(void);

/* UB unless the operand meets the requirement. */
Inst synthetic_requirement(Requirement requirement);

/* The operand, or poison where it breaks `nonnull`, `align`, `range` or `nofpclass`. False if there is none of those.
 */
bool synthetic_attributes(Arena *arena, const Type *type, const ValueAttrs *attrs, Inst *inst);
bool synthetic_has_attributes(const ValueAttrs *attrs);
