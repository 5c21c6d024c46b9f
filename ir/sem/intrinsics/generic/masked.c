/* LangRef, 'Masked Vector Load and Store Intrinsics' and the two sections after it: an access for each enabled lane,
 * in order. The alignment is an attribute of the address, which is poison by now if it falls short. */
#include "ir/sem/intrinsics/generic/vector.h"

static Lane *addresses_of(Exec *x, Value address, Value mask, const Type *element, MaskedLayout layout) {
  if (layout == MASKED_SCATTERED) return address.lanes;
  Lane *addresses = ARENA_ARRAY(x->arena, Lane, lane_count(mask)), next = address.lanes[0];
  for (uint32_t i = 0; i < lane_count(mask); i++) {
    addresses[i] = next;
    Lane after = exec_advance(x, next, element->store_size);
    next = layout == MASKED_PACKED ? lanes_choose(x->smt, mask.lanes[i], after, next) : after;
  }
  return addresses;
}

/* The LangRef equates these accesses with a select, so a poison mask gives poison, and the lane must be accessible.
 * LLVM also lowers them to branches, which make it UB; no counterexample rests on the difference. */
static Term may_access(Exec *x, Lane mask) {
  exec_approximate_if(x, mask.poison, "a masked access with a poison mask");
  return smt_or(x->smt, mask.bits, mask.poison);
}

static bool lanes_are_addressable(const Type *element, MaskedLayout layout) {
  return layout == MASKED_SCATTERED || (element->bits % 8 == 0 && element->store_size == element->alloc_size);
}

Value masked_load(Exec *x, const Inst *call, const Value *args, uint32_t layout) {
  const Type *element = call->type->element;
  if (!lanes_are_addressable(element, layout)) return unsupported_type(x, call);
  Value result = shape_identity(x, call, &args[2], 0);
  const Lane *addresses = addresses_of(x, args[0], args[1], element, layout);
  for (uint32_t i = 0; i < lane_count(result); i++) {
    Term enabled = may_access(x, args[1].lanes[i]);
    if (smt_is_false(x->smt, enabled)) continue;
    Lane loaded = exec_load(x, addresses[i], element, 1, enabled).lanes[0];
    result.lanes[i] = lanes_choose(x->smt, args[1].lanes[i], loaded, result.lanes[i]);
  }
  return result;
}

Value masked_store(Exec *x, const Inst *call, const Value *args, uint32_t layout) {
  const Type *element = args[0].type->element;
  if (!lanes_are_addressable(element, layout)) return unsupported_type(x, call);
  const Lane *addresses = addresses_of(x, args[1], args[2], element, layout);
  Lane *stored = lanes_in_a_row(x, args, 1);
  for (uint32_t i = 0; i < lane_count(args[0]); i++) {
    Term enabled = may_access(x, args[2].lanes[i]);
    if (smt_is_false(x->smt, enabled)) continue;
    lane_poison_if(x->smt, &stored[i], args[2].lanes[i].poison);
    exec_store(x, addresses[i], (Value){element, &stored[i]}, 1, enabled);
  }
  return exec_new_value(x, call->type);
}

const Intrinsic masked_intrinsics[] = {{"llvm.masked.load", masked_load, MASKED_CONSECUTIVE, false},
                                       {"llvm.masked.gather", masked_load, MASKED_SCATTERED, false},
                                       {"llvm.masked.expandload", masked_load, MASKED_PACKED, false},
                                       {"llvm.masked.store", masked_store, MASKED_CONSECUTIVE, false},
                                       {"llvm.masked.scatter", masked_store, MASKED_SCATTERED, false},
                                       {"llvm.masked.compressstore", masked_store, MASKED_PACKED, false},
                                       {0}};
