/* Control flow: the walk over a function's blocks, with loops unrolled. */
#pragma once

#include "ir/sem/run.h"

/* A frame for the function, called from the current one if there is one. */
Frame *frame_new(Exec *x, const Function *function);

/* Runs the current frame's function from its entry. The paths that leave it end in the frame's exits. */
void control_run_body(Exec *x);

/* Runs the blocks that have pending edges, and all that follows from them. */
void control_run_pending(Exec *x);

/* Whether it is UB for the loop to go on for ever without an observable effect. */
bool control_must_progress(const Cfg *cfg, uint32_t head, Side side);

/* Runs one block, entered by an edge whose values are those of its phis and then of its carried registers.
 * The edges that leave it are added to the frame. */
void control_run_block(Exec *x, const Block *block, const Edge *entry);
