/* Generic vector operations that target intrinsics have twins of. Each takes the operands of the generic intrinsic. */
#pragma once

#include "ir/sem/intrinsics/lane/shapes.h"

Value vector_poison(Exec *x, const Type *type);

Value vector_reverse(Exec *x, const Inst *call, const Value *args, uint32_t variant);
Value vector_compress(Exec *x, const Inst *call, const Value *args, uint32_t variant);
Value vector_last_active(Exec *x, const Inst *call, const Value *args, uint32_t variant);
Value vector_active_lanes(Exec *x, const Inst *call, const Value *args, uint32_t op); /* SIGNED */

/* Where the lanes of a masked access lie: one after the other, at a vector of addresses, or with the enabled ones
 * packed together. */
typedef enum { MASKED_CONSECUTIVE, MASKED_SCATTERED, MASKED_PACKED } MaskedLayout;

Value masked_load(Exec *x, const Inst *call, const Value *args, uint32_t layout);  /* address, mask, other lanes */
Value masked_store(Exec *x, const Inst *call, const Value *args, uint32_t layout); /* value, address, mask */
