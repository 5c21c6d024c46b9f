/* What NEON's families share. */
#pragma once

#include "ir/sem/intrinsics/lane/shapes.h"

/* Whether the result and all operands are made of integers of 8, 16, 32 or 64 bits. */
bool neon_has_integer_lanes(const Inst *call, const Value *args);

/* shape_lanewise and shape_pairwise for those types. */
Value neon_pairwise(Exec *x, const Inst *call, const Value *args, uint32_t op);
Value neon_lanewise(Exec *x, const Inst *call, const Value *args, uint32_t op);
