/* Addresses as integers: which casts a run has made, and where their results can go. */
#pragma once

#include "ir/sem/memory/records.h"

/* Where bits that are computed from a register may end up. Comparisons and branches are not followed. */
typedef enum {
  FLOW_TO_CALLEE = 1,  /* into memory or an argument */
  FLOW_TO_CALLER = 2,  /* into the result */
  FLOW_TO_POINTER = 4, /* into inttoptr */
} AddressFlow;

/* The Flows of an instruction of `function`. */
uint32_t exposure_flows(Exec *x, const Function *function, const Inst *inst);

/* Records that the pointer goes through ptrtoint or ptrtoaddr. The first lets callees reach a tracked parameter, if
 * they can get at the integer. */
void exposure_note_cast(Exec *x, const Inst *inst, const Type *type, Lane pointer);

/* The integer that the inttoptr or the store takes is computed from several values. It is then based on the pointers of
 * all of them, even if they cancel out. */
bool exposure_mixes_values(Exec *x, const Inst *inst);

/* An integer finds whichever block lies at its address. This keeps counterexamples from resting on a block that the
 * source's inttoptr cannot be based on. `pointer` is its result. */
void exposure_flag_spurious_integer(Exec *x, const Inst *inst, const Type *type, Lane pointer);

/* The run gives the block of `place` to ptrtoint. The block is not local. */
Term exposure_of_block(const Run *run, const Place *place);
