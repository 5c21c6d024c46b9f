/* One check, in a worker of its own, so that a pass or a solver that fails on odd input costs only that trial. */
#pragma once

#include "ir/llvm/passes/pipeline.h"
#include "validator/work/record.h"

/* Both give a record, which the caller releases; it is `unknown` if there was nothing to check. */
json_t *trial_of_pair(const Options *options, IrText source, IrText target);
json_t *trial_of_passes(const Options *options, IrText source, IrPipeline pipeline);

/* Every record of the units, with the IR of those that failed. */
json_t *trial_of_units(const Options *options, const Unit *units, uint32_t count, bool open_here);
