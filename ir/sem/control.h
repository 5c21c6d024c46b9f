/* Control flow: the walk over a function's blocks, with loops unrolled. */
#pragma once

#include "ir/sem/run.h"

/* A frame for the function, called from the current one if there is one. */
Frame *frame_new(Exec *x, const Function *function);

/* Runs the current frame's function from its entry. The paths that leave it end in the frame's exits. */
void control_run_body(Exec *x);

/* Something to do with loops in place of unrolling them. */
typedef struct {
  void (*run_loop)(void *context, uint32_t head); /* takes every pending edge of that loop */
  bool (*is_done)(const void *context);           /* no more blocks are to be run */
  void *context;
} LoopHandler;

/* Runs the blocks from `position` up to `end`, in Cfg.order, that have pending edges. `handler` may be NULL. */
void control_run_blocks(Exec *x, uint32_t position, uint32_t end, const LoopHandler *handler);

/* Whether it is UB for the loop to go on for ever without an observable effect. */
bool control_must_progress(const Cfg *cfg, uint32_t head, Side side);

/* Runs one block, entered by an edge whose values are those of its phis and then of its carried registers.
 * The edges that leave it are added to the frame. */
void control_run_block(Exec *x, const Block *block, const Edge *entry);
